"""A server's subnet, size, sign-in and zones."""

from wizard import deployment as d
from wizard.azure import regions
from wizard.deployment.findings import advice, error, warning
from wizard.deployment.rule_register import InPlan
from wizard.deployment.values import known, need
from wizard.rules.common import by_azurerm, certain, ignores, repeats
from wizard.rules.databases import rule, size_and_standby
from wizard.rules.engine import Findings, about, also
from wizard.rules.profiles.regions import region_of
from wizard.rules.workloads.container_settings import plain
from wizard.services.postgres import AZURERM_SOURCE
from wizard.services.postgres.model import Postgres, PostgresSetting
from wizard.wording import shown

# Source: AZURERM_SOURCE. Nor may one start with pg_.
_RESERVED_LOGINS = ("azure_superuser", "azure_pg_admin", "admin", "administrator", "root", "guest", "public")


@also("database-network", Postgres)
def postgres_subnet(server: Postgres, deployment: d.Deployment) -> Findings:
    gate = deployment.wiring.gates.get(server)
    if not gate or gate.subnet is None:
        return
    subnet = need(gate.subnet)
    if gate.zone is None:
        remedy = "Give it one named like shop.private.postgres.database.azure.com."
        yield error(gate.origin("subnet"), "A server in a subnet needs a private DNS zone.", remedy)
    if known(subnet.cidr) and subnet.cidr.prefixlen > 28:
        yield about(subnet, error(subnet.origin("cidr"), "A PostgreSQL server needs a /28 or larger.", "Widen it."))
    endpoints = deployment.wiring.service_endpoints.get(subnet)
    drifts = endpoints == [] and by_azurerm(subnet, deployment) and not ignores(subnet, "endpoints", "endpoint")
    if drifts:
        message = "Azure adds the Microsoft.Storage service endpoint to a server's subnet, and azurerm takes it away."
        yield about(subnet, advice(subnet.at, message, "Declare that endpoint on the subnet."))


@rule("postgres-settings", Postgres, AZURERM_SOURCE)
def postgres_size(server: Postgres, deployment: d.Deployment) -> Findings:
    """A new PostgreSQL server has a size, a version and a way to sign in that agree, and no standby if it is Burstable.

    The provider or Azure refuses it only during the apply, after all that it waits for has been created.
    """
    yield from size_and_standby(server, deployment, "B_Standard_B1ms, GP_Standard_D2ds_v5 or MO_Standard_E2ds_v5")


@also("postgres-settings", Postgres)
def postgres_sign_in(server: Postgres, deployment: d.Deployment) -> Findings:
    login, at = plain(server.login).lower(), server.origin("login")
    if login in _RESERVED_LOGINS or login.startswith("pg_"):
        yield error(at, f"PostgreSQL's administrator cannot be called {shown(login)}.", "Choose another name.")
    if need(server.create_mode) not in ("Default", "Create"):
        return
    # azapi may be changing a server that exists.
    verdict = error if by_azurerm(server, deployment) else warning
    wanted = {"sku": "a size", "version": "a version"}
    if need(server.password_auth):
        wanted |= {"login": "an administrator's name", "password": "a password"}
    elif by_azurerm(server, deployment) and (known(server.login) and server.login):
        # Only a server that is being created is refused.
        yield warning(at, "azurerm creates no server with a login and password sign-in off.", "Remove the login.")
    for setting, words in wanted.items():
        if getattr(server, setting) is None:
            yield verdict(server.origin(setting), f"The {server.title} cannot be created without {words}.", "Give one.")


@also("postgres-settings", Postgres)
def postgres_setting_repeated(server: Postgres, deployment: d.Deployment) -> Findings:
    settings = certain(deployment.linked(PostgresSetting, "server", server))
    for again, _ in repeats(settings, lambda item: item.name):
        message = f"{again.name} is set twice for the {server.title}, and each undoes the other."
        yield about(again, warning(again.at, message, "Set it once, with commas between the values."))
    for setting in settings:
        pooled = setting.name == "pgbouncer.enabled" and plain(setting.value).lower() == "true"
        if pooled and need(server.sku) and server.burstable:
            message = "A Burstable server has no PgBouncer."
            yield about(setting, warning(setting.at, message, "Choose a General Purpose size."))


@rule("postgres-zone-drift", Postgres, AZURERM_SOURCE, InPlan.WITH_ITS_FOLDER)
def postgres_zone_drift(server: Postgres, deployment: d.Deployment) -> Findings:
    """With azurerm, a PostgreSQL server names its availability zone, or has it in ignore_changes.

    Azure picks a zone, and the next apply fails trying to take it away.
    """
    if not server.address or not by_azurerm(server, deployment):
        return
    unpinned = server.availability_zone is None and not ignores(server, "zone")
    if unpinned and region_of(server) in regions.WITH_ZONES:
        message = f"Azure picks a zone for the {server.title}, and the next apply fails trying to change it."
        yield warning(server.at, message, "Add lifecycle { ignore_changes = [zone] }, or name the zone.")


@also("postgres-zone-drift", d.Written)
def standby_zone_drift(block: d.Written, _: d.Deployment) -> Findings:
    for standby in block.blocks("high_availability") if block.type == "postgresql_flexible_server" else ():
        if standby.lacks("standby_availability_zone") and not block.ignores("high_availability"):
            message = "Azure picks a zone for the standby, and the next apply tries to change it."
            yield warning(standby.at, message, "Put high_availability[0].standby_availability_zone in ignore_changes.")
