"""Whether a workload's own code and its scalers are let into the services that they use."""

import re

from wizard import deployment as d
from wizard.azure import backing, roles, sources
from wizard.deployment.contents import Content
from wizard.deployment.findings import error, warning
from wizard.deployment.neighbours import Cosmos, DaprComponent, SqlServer
from wizard.deployment.values import Origin, known, need
from wizard.rules import uses
from wizard.rules.common import by_azurerm
from wizard.rules.engine import Findings, Topic, also
from wizard.rules.workloads.container_settings import plain
from wizard.wording import listing

rule = Topic("Identities and roles").rule


def _variable_names(workload: d.Workload) -> str:
    return " ".join(need(item.name) for container in workload.all_containers() for item in need(container.env))


def _keyless(workload: d.Workload) -> list[uses.Use]:
    """The services that it is told of and has no key to, so that it must come as its identity."""
    opened = {key.resource for key in uses.keys_in(content for content, _ in uses.contents_of(workload))}
    found = {(use.service, use.part): use for use in uses.given_to(workload) if use.service not in opened}
    by_application = found and re.search("CLIENT_?(SECRET|CERTIFICATE)", _variable_names(workload), re.I)
    return [] if by_application else list(found.values())


def _keys_off(service: d.Resource | None, deployment: d.Deployment) -> bool:
    gate = deployment.wiring.gates.get(service) if service else None
    return gate is not None and gate.keys is False


@rule("client-id-missing", d.Hosted, backing.IDENTITY_SOURCE)
def client_id_missing(workload: d.Hosted, deployment: d.Deployment) -> Findings:
    """A workload whose code uses a user-assigned identity is told that identity's client ID.

    Azure's libraries otherwise ask for the system-assigned identity, and get no token or one without the roles.
    """
    for use in _keyless(workload):
        role = uses.data_role(use)
        attached = [need(item) for item in need(workload.identities)]
        holders = [
            item
            for item in attached
            for held in uses.roles_on(uses.principal(item, workload), use.service, deployment)
            if held == roles.ACCESS_POLICY or (role and re.fullmatch(role[1], held, re.I))
        ]
        if not role and (_keys_off(use.service, deployment) or _is_meant_for_identity(use, workload)):
            holders = attached
        if holders and d.SYSTEM not in holders and not _is_told_client_id(workload):
            message = (
                f"The {workload.title} uses the {use.service.title} as a user-assigned identity, but is not told which."
            )
            yield warning(use.at, message, "Set the variable AZURE_CLIENT_ID to the identity's client ID.")
            return


def _is_meant_for_identity(use: uses.Use, workload: d.Hosted) -> bool:
    """For the databases that have roles of their own, which are not read."""
    if isinstance(use.service, Cosmos):
        return workload.secrets == [] and "KEY" not in _variable_names(workload).upper()
    return isinstance(use.service, SqlServer) and any(content.by_entra for content, _ in uses.contents_of(workload))


def _is_told_client_id(workload: d.Workload) -> bool:
    given = [source.attribute for content, _ in uses.contents_of(workload) for source in content.sources]
    return bool(re.search("client_?id|identity", " ".join([_variable_names(workload), *given]), re.I))


@also("client-id-missing", d.EnvVar)
def client_id_of_another(variable: d.EnvVar, deployment: d.Deployment) -> Findings:
    workload, source = deployment.owners[variable], variable.content and variable.content.whole
    if variable.name != "AZURE_CLIENT_ID" or not source or not isinstance(identity := source.resource, d.Identity):
        return
    attached = [need(item) for item in need(workload.identities)] if isinstance(workload, d.Workload) else []
    if identity not in attached and not identity.existing:
        message = f"AZURE_CLIENT_ID names the {identity.title}, which is not attached to the {workload.title}."
        yield warning(variable.origin("value"), message, "Add it to the identity block.")


@rule("data-role-missing", d.Workload, sources.BUILT_IN_ROLES)
def data_role_missing(workload: d.Workload, deployment: d.Deployment) -> Findings:
    """A workload that uses a service without a key has an identity with a role for that service's data.

    Owner, Contributor and Reader give no access to data, so calls fail with AuthorizationPermissionMismatch.
    """
    for use in _keyless(workload):
        if not (role := uses.data_role(use)):
            continue
        holders = [uses.principal(need(item), workload) for item in need(workload.identities)]
        held = [name for holder in holders for name in uses.roles_on(holder, use.service, deployment)]
        # With keys on, the app may have one that is not seen here, unless a role shows that it is meant to go without.
        meant = _keys_off(use.service, deployment) or isinstance(use.service, d.Vault) or held
        if meant and all(uses.lacks_role(holder, use.service, role[1], deployment) for holder in holders):
            message = f"The {workload.title} has no role for the data in the {use.service.title}."
            message += f" {listing(dict.fromkeys(held))} is not enough." if held else ""
            whom = "its identity" if holders else "a user-assigned identity, and attach that"
            yield warning(use.at, message, f"Assign a role such as {role[0]} to {whom}.")


@also("data-role-missing", d.RoleAssignment)
def role_of_another_system(assignment: d.RoleAssignment, _: d.Deployment) -> Findings:
    if plain(assignment.role).startswith("Cosmos DB Built-in Data"):
        message = f"{assignment.role} is one of Cosmos DB's own roles, which Azure's role assignments do not know."
        yield error(assignment.origin("role"), message, "Assign it with azurerm_cosmosdb_sql_role_assignment.")


@rule("keys-off", d.Workload, "https://learn.microsoft.com/azure/storage/common/shared-key-authorization-prevent")
def keys_off(workload: d.Workload, deployment: d.Deployment) -> Findings:
    """A service whose key or connection string is handed out has key access turned on.

    Otherwise the key is empty, or is refused with KeyBasedAuthenticationNotPermitted or 401.
    """
    for content, at in uses.contents_of(workload):
        yield from _useless_keys([content], at, deployment)


@also("keys-off", DaprComponent)
def component_keys_off(component: DaprComponent, deployment: d.Deployment) -> Findings:
    yield from _useless_keys(uses.component_contents(component), component.at, deployment)


@also("keys-off", d.StorageAccount)
def provider_uses_key(account: d.StorageAccount, deployment: d.Deployment) -> Findings:
    # Version 5 no longer calls the account itself.
    if account.shared_keys is not False or 5 in deployment.azurerm_majors or not by_azurerm(account, deployment):
        return
    providers = [block for block in deployment.written if block.type == "provider"]
    if providers and all(_reads_storage_by_key(block) for block in providers):
        message = f"The {account.title} has its keys off, and azurerm itself uses one while it creates the account."
        yield warning(account.origin("shared_keys"), message, "Set storage_use_azuread = true in the provider block.")


def _reads_storage_by_key(provider: d.Written) -> bool:
    offline = any(item.values.get("data_plane_available") is False for item in provider.blocks("features.storage"))
    return not offline and not provider.values.get("storage_use_azuread")


def _useless_keys(contents: list[Content], at: Origin, deployment: d.Deployment) -> Findings:
    for key in uses.keys_in(contents):
        if key.resource and _keys_off(key.resource, deployment):
            message = f"This uses a key of the {key.resource.title}, whose access keys are turned off."
            yield warning(at, message, "Turn key access on, or sign in with an identity.")


@rule("scaler-rights", d.ScaleRule, sources.apps_issue(1138))
def scaler_key_too_weak(scale_rule: d.ScaleRule, deployment: d.Deployment) -> Findings:
    """A scaler may count what waits: a Service Bus key has Manage, and an identity has a role that reads the queue.

    With less the app deploys, and never scales. The system log shows KEDAScalerFailed.
    """
    if scale_rule.type not in backing.SCALED_ON or not (key := uses.scaler_key(scale_rule, deployment)):
        return
    at = scale_rule.origin("auth")
    if key.key and "connection" not in key.attribute.lower():
        message = f"The scaler wants a connection string, and its secret holds only {key.attribute}."
        yield warning(at, message, "Give it the primary connection string.")
    elif scale_rule.type == "azure-servicebus" and not need(key.manages):
        message = "The scaler's key lacks the Manage right, without which it cannot count messages."
        yield warning(
            at, message, "Give the scaler an authorization rule with manage, listen and send, or an identity."
        )


@also("scaler-rights", d.ScaleRule)
def scaler_role(scale_rule: d.ScaleRule, deployment: d.Deployment) -> Findings:
    workload, service = deployment.owners[scale_rule], uses.scaled_on(scale_rule, deployment)
    if not service or not scale_rule.identity or not isinstance(workload, d.Hosted):
        return
    _, _, role, enough = backing.SCALED_ON[need(scale_rule.type)]
    holder = uses.principal(need(scale_rule.identity), workload)
    if uses.lacks_role(holder, service, enough, deployment):
        message = f"The scaler's identity has no role that lets it see what waits in the {service.title}."
        if held := uses.roles_on(holder, service, deployment):
            message += f" {listing(dict.fromkeys(held))} is not enough."
        yield warning(scale_rule.origin("identity"), message, f"Assign it {role}.")


@also("scaler-rights", d.ScaleRule)
def scaler_without_identities(scale_rule: d.ScaleRule, _: d.Deployment) -> Findings:
    # Source: sources.apps_issue(1786).
    if scale_rule.identity and known(scale_rule.identity) and not (kind := need(scale_rule.type)).startswith("azure-"):
        message = f"Azure gives no identity to a {kind} scaler, and drops the rule's settings if it names one."
        yield warning(scale_rule.origin("identity"), message, "Remove the identity, and pass a secret.")
