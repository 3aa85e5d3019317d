"""A database server with one database, whatever its engine."""

from collections.abc import Mapping
from typing import NamedTuple

from wizard import deployment as d
from wizard.answers.services import Service
from wizard.azure import backing, names, regions
from wizard.azure.services import Size, offered
from wizard.deployment.findings import Severity
from wizard.deployment.values import Attribute, Maybe, Origin, Variable
from wizard.plan.consistency import report
from wizard.plan.kept import ONCE_SET
from wizard.plan.lineage import is_restore, login_of
from wizard.plan.offers import Offer, filled
from wizard.plan.planner import Lineage, Planner, identifier
from wizard.plan.secrets import generated
from wizard.plan.service import child, present_name, provide, size_of

# azurerm replaces a server when these change, as they do when the answer is tidied away.
_ONLY_AT_CREATION = ("create_mode", "source_server_id", "point_in_time_restore_time_in_utc")


class Engine(NamedTuple):
    server: type[d.DatabaseServer]
    database: type[d.Database]
    setting: type[d.ServerSetting]
    firewall_rule: type[d.ServerFirewallRule]
    prefix: str
    """How a server's name starts."""
    skus: Mapping[Size, str]
    port: int
    own_databases: tuple[str, ...]
    """Every server has these, so none of them can be created."""
    forms: Mapping[str, str]
    """The whole addresses that it offers."""


def add_server(
    planner: Planner, spec: Service, at: Origin, engine: Engine, settings: Mapping[str, tuple[str, Origin]]
) -> Offer:
    """It is opened by a password, since an image that expects one cannot sign in with a token."""
    lineage = planner.lineage("services", present_name(planner, at))
    user, database = login_of(planner, spec).values()
    password = _password(planner, spec, at, lineage, user)
    for key in ("database", "user") if spec.existing else ():
        if not getattr(spec, key):
            message = f"{key.title()} is needed, as the server exists already."
            report(planner, "answer-missing", at.child(key), message, f"Give {key}.")
    standby = "ZoneRedundant" if planner.answers.location in regions.WITH_ZONES else "SameZone"
    server = provide(
        planner,
        engine.server,
        spec,
        at,
        planner.host_name(engine.prefix, names.DATABASE_SERVER, spec.name),
        sku=spec.sku or engine.skus[size_of(spec, "medium" if spec.high_availability else "small")],
        version=spec.version or offered()[spec.kind].usual_version,
        backup_days=spec.backup_days,
        disk=spec.disk,
        login=user,
        password=password,
        high_availability=standby if spec.high_availability else None,
    )
    if not spec.existing:
        server.origins["login"] = at.child("user")
        server.ignored = list(_ONLY_AT_CREATION) if lineage.restored else []
        # Its label leaves the name out, so that a new name shows as what it is: a replacement.
        if database not in engine.own_databases and not lineage.restored:
            child(planner, engine.database, spec, database, at.child("database"), server=server).label = server.label
        for key, (value, origin) in settings.items():
            once_set = f"{ONCE_SET}{server.label}/{key}"
            # azurerm empties a setting when its block goes. azapi sends nothing, so its block has to stay.
            if value or (planner.answers.provider == "azapi" and once_set in planner.pins.kept):
                child(planner, engine.setting, spec, key, origin, server=server, value=value)
                planner.kept.add(once_set)
        if server.public:
            anywhere = {"first": backing.ALL_OF_AZURE, "last": backing.ALL_OF_AZURE}
            child(planner, engine.firewall_rule, spec, "azure", at.child("private"), server=server, **anywhere)
    parts: dict[str, Maybe[str]] = {
        "host": Attribute(server, "host"),
        "port": str(engine.port),
        "database": database,
        "user": user,
        "password": password,
    }
    addresses = {part: filled(form, parts) for part, form in engine.forms.items()}
    return Offer(server, addresses | parts, {"DATABASE_URL": "url"})


def _password(planner: Planner, spec: Service, at: Origin, lineage: Lineage, user: str) -> Maybe[str]:
    """A restore copies the password with the data, so a server and its copies have the same one."""
    owner = lineage.password_of or spec.name
    name = f"{owner}-password"
    if spec.existing and not lineage.password_of:
        return Variable(identifier(name), f"The password of {user} on the server {present_name(planner, at)}.")
    lineages = ((item, planner.lineage("services", item.name)) for item in planner.answers.services)
    dates = [item.rotated for item, its in lineages if (its.password_of or its.first_name) == owner]
    password = generated(planner, name, at, f"services/{owner}", dates)
    rotated = str(getattr(password.resource, "rotated", None) or "")
    if spec.existing and rotated != planner.pins.rotated.get(identifier(name), ""):
        message = "This would change the workloads' password, and Terraform no longer sets the server's."
        remedy = "Take the new date back, and change the password in Azure."
        report(planner, "answer-ignored", at.child("rotated"), message, remedy, Severity.ERROR)
    if is_restore(spec) and spec.restore.at and rotated[:10] >= spec.restore.at[:10]:
        message = f"The password was rotated on {rotated}, and the copy may get the one from before."
        remedy = "Once it is restored, remove restore, and give rotated a new date. That sets it on both servers."
        report(planner, "restore", at.child("restore", "at"), message, remedy, Severity.WARNING)
    return password


def restore(server: d.Resource, source: d.Resource, time: str) -> None:
    if isinstance(server, d.DatabaseServer) and isinstance(source, d.DatabaseServer):
        server.create_mode, server.source, server.restore_time = "PointInTimeRestore", source, time
        server.origins |= dict.fromkeys(("create_mode", "source", "restore_time"), server.at.child("restore"))
