"""Which services a workload uses, and what its identities may do there."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wizard import deployment as d
from wizard.azure import backing, dapr, roles
from wizard.deployment.contents import Address, Content, Files, Host, Source, addresses_in
from wizard.deployment.neighbours import DaprComponent
from wizard.deployment.values import Attribute, Maybe, NotKnown, Origin, Unknown, known, need, seen
from wizard.deployment.wiring import Gate
from wizard.kinds import KINDS
from wizard.rules.workloads.container_settings import plain, variables_of

HOST_VARIABLE = re.compile(r"(.*?)(HOST(NAME)?)", re.IGNORECASE)


class Use(NamedTuple):
    service: d.Resource
    at: Origin
    part: str | None = None
    """Of a storage account: blob, file, queue or table."""


class Mounted(NamedTuple):
    container: d.Container
    mount: d.Mount
    volume: d.Volume | None
    """None in a container group."""
    storage: d.EnvironmentStorage | None
    files: Files | None


def type_of(resource: object) -> str:
    """Azure's type in lowercase, as `backing.SERVICES` has it."""
    kind = KINDS.get(type(resource)) if isinstance(resource, d.Resource) else None
    return kind.arm_type.lower() if kind else ""


def named(name: Maybe[str] | None, service: str, deployment: d.Deployment) -> d.Resource | None:
    """The one service of this name. Names that are not known are the same if they are built from the same value."""
    if isinstance(name, Attribute):
        return name.resource if type_of(name.resource) == service else None
    models = [model for model, kind in list(KINDS.items()) if kind.arm_type.lower() == service]
    found = [item for model in models for item in deployment.all(model) if name and _key(item.name) == _key(name)]
    return found[0] if len(found) == 1 else None


def _key(name: Maybe[str]) -> tuple[str, str]:
    return plain(name).lower(), name.reason if isinstance(name, Unknown) else ""


def contents_of(workload: d.Workload) -> Iterator[tuple[Content, Origin]]:
    variables = [variable for container in workload.all_containers() for variable in seen(container.env)]
    secrets = seen(workload.secrets) if isinstance(workload, d.Hosted) else []
    parts: list[d.EnvVar | d.Secret] = [*variables, *secrets]
    return ((part.content, part.at) for part in parts if part.content)


def addresses_of(workload: d.Workload, deployment: d.Deployment) -> Iterator[tuple[Address, Origin]]:
    """Every address of an app or a service that it is given. A variable X_HOST takes its port from X_PORT."""

    def app_named(name: str) -> Host | None:
        apps = deployment.linked(d.App, "name", name.lower())  # type: ignore[arg-type]
        return Host(apps[0], "name") if len(apps) == 1 else None

    for container in workload.all_containers():
        variables = variables_of(container) or {}
        for variable in seen(container.env):
            text, host = plain(variable.value), HOST_VARIABLE.fullmatch(plain(variable.name))
            found = list(variable.content.addresses if variable.content else addresses_in(text, app_named))
            if host and not found and (app := app_named(text)):
                found = [Address(app, None, None, None, False)]
            beside = variables.get(f"{host[1]}PORT") if host else None
            port = int(number) if beside and re.fullmatch(r"\d{1,5}", number := plain(beside.value)) else None
            yield from ((item._replace(port=item.port or port), variable.origin("value")) for item in found)
    for secret in seen(workload.secrets) if isinstance(workload, d.Hosted) else ():
        yield from ((item, secret.at) for item in (secret.content.addresses if secret.content else ()))


def given_to(workload: d.Workload) -> Iterator[Use]:
    """The services whose address, name or key its own code is given."""
    for content, at in contents_of(workload):
        if not content.vault_address:
            yield from _uses_in(content, at)


def _uses_in(content: Content, at: Origin) -> Iterator[Use]:
    found = {address.host.target: address.host.part for address in content.addresses}
    for source in content.sources:
        if source.resource and (source.key or source.attribute == "name"):
            found.setdefault(source.resource, None)
    return (Use(service, at, part) for service, part in found.items() if type_of(service) in backing.SERVICES)


def keys_in(contents: Iterable[Content]) -> list[Source]:
    return [source for content in contents for source in content.sources if source.key and source.resource]


def mounts_of(workload: d.Workload, deployment: d.Deployment) -> Iterator[Mounted]:
    """Those of Azure Files shares."""
    for container in workload.all_containers():
        for mount in seen(container.mounts):
            if mount.files:
                yield Mounted(container, mount, None, None, mount.files)
            for volume in seen(workload.volumes) if isinstance(workload, d.Hosted) else ():
                if volume.name == mount.volume and volume.kind in ("AzureFile", "NfsAzureFile"):
                    storage = storage_of(volume, deployment)
                    files = deployment.wiring.files.get(storage) if storage else None
                    yield Mounted(container, mount, volume, storage, files)


def storage_of(volume: d.Volume, deployment: d.Deployment) -> d.EnvironmentStorage | None:
    workload = deployment.owners[volume]
    if not isinstance(workload, d.Hosted) or not known(workload.environment) or not volume.storage:
        return None
    storages = deployment.linked(d.EnvironmentStorage, "environment", workload.environment)
    return next((item for item in storages if _key(item.name) == _key(volume.storage)), None)


def scaled_on(scale_rule: d.ScaleRule, deployment: d.Deployment) -> d.Resource | None:
    """The service that a rule names in its settings, or whose key it is given."""
    if not known(scale_rule.metadata) or scale_rule.type not in backing.SCALED_ON:
        return None
    service, setting, _, _ = backing.SCALED_ON[need(scale_rule.type)]
    key = scaler_key(scale_rule, deployment)
    opened = key.resource if key and type_of(key.resource) == service else None
    return named(scale_rule.metadata.get(setting), service, deployment) or opened


def scaler_key(scale_rule: d.ScaleRule, deployment: d.Deployment) -> Source | None:
    """The attribute that a rule is given as its connection string."""
    workload = deployment.owners[scale_rule]
    if not isinstance(workload, d.Hosted) or not known(scale_rule.auth) or not known(scale_rule.metadata):
        return None
    name = scale_rule.auth.get("connection")
    if variable := scale_rule.metadata.get("connectionFromEnv"):
        given = (item for container in workload.all_containers() for item in seen(container.env))
        name = name or next((item.secret for item in given if item.name == variable), None)
    secret = next((item for item in seen(workload.secrets) if name and item.name == name), None)
    return secret.content.whole if secret and secret.content else None


def loaders(component: DaprComponent, deployment: d.Deployment) -> list[d.App]:
    """The apps that are known to load it."""
    if not known(component.environment) or not known(component.scopes):
        return []
    apps = deployment.linked(d.App, "environment", component.environment)
    scopes = component.scopes
    return [app for app in apps if isinstance(app.dapr, d.Dapr) and (not scopes or app.dapr.app_id in scopes)]


def component_contents(component: DaprComponent) -> list[Content]:
    return [*(item.content for item in seen(component.metadata)), *(item.content for item in seen(component.secrets))]


def component_uses(component: DaprComponent, deployment: d.Deployment) -> list[Use]:
    facts = dapr.COMPONENTS.get(plain(component.type))
    found = [use for content in component_contents(component) for use in _uses_in(content, component.at)]
    for setting in seen(component.metadata):
        if facts and facts.service and setting.name in facts.needs[0]:
            service = named(setting.value, facts.service, deployment)
            found += [Use(service, setting.at)] if service else []
    return list({use.service: use._replace(part=facts and facts.part) for use in found}.values())


def all_uses(workload: d.Workload, deployment: d.Deployment) -> Iterator[Use]:
    """Also those that Azure reaches on its behalf: vaults, shares, and what its scalers and Dapr components use."""
    yield from given_to(workload)
    yield from _entitled_to(workload, deployment)
    for mounted in mounts_of(workload, deployment):
        if mounted.files and mounted.files.account:
            yield Use(mounted.files.account, mounted.mount.at, "file")
    if not isinstance(workload, d.Hosted):
        return
    yield from (Use(secret.vault, secret.at) for secret in seen(workload.secrets) if isinstance(secret.vault, d.Vault))
    for scale_rule in seen(workload.scale_rules):
        if service := scaled_on(scale_rule, deployment):
            part = {"azure-queue": "queue", "azure-blob": "blob"}.get(plain(scale_rule.type))
            yield Use(service, scale_rule.at, part)
    for component in deployment.all(DaprComponent):
        if workload in loaders(component, deployment):
            yield from component_uses(component, deployment)


def _is_for_another(role: d.RoleAssignment, deployment: d.Deployment) -> bool:
    """Of the workloads that share an identity, one that is given the service's address explains the role."""
    holders = deployment.holders_of(role.principal)
    return len(holders) > 1 and any(use.service is role.scope for item in holders for use in given_to(item))


def _entitled_to(workload: d.Workload, deployment: d.Deployment) -> Iterator[Use]:
    """The services for whose data its identities have a role. Their addresses may be in the image."""
    for identity in filter(known, seen(workload.identities)):
        for item in assigned(principal(need(identity), workload), deployment):
            facts, role = backing.SERVICES.get(type_of(item.scope)), plain(item.role)
            if facts and facts.roles and re.fullmatch(facts.roles, role) and not _is_for_another(item, deployment):
                part = next((part for part in ("blob", "queue", "table") if f" {part} " in role.lower()), None)
                yield Use(need(item.scope), item.at, part)


def subnet_of(workload: d.Workload) -> d.Subnet | None:
    if isinstance(workload, d.Hosted):
        return need(need(workload.environment).subnet)
    return need(workload.subnet) if isinstance(workload, d.ContainerGroup) else None


def all_endpoints(service: d.Resource, deployment: d.Deployment) -> list[d.PrivateEndpoint]:
    """Its private endpoints. Raises if it may have more."""
    deployment.need_links(d.PrivateEndpoint, "target")
    return deployment.linked(d.PrivateEndpoint, "target", service)


def admits_nobody(gate: Gate) -> bool:
    """Whether only a private endpoint leads in."""
    return not need(gate.public) or (need(gate.filtered) and not gate.ranges and not gate.subnets)


def principal(identity: d.Principal, owner: d.Resource) -> d.Resource:
    """What roles are assigned to."""
    return identity if isinstance(identity, d.Identity) else owner


def data_role(use: Use) -> tuple[str, str] | None:
    """The usual role for this use, and a pattern for all that will do. None if roles do not govern its data."""
    facts = backing.SERVICES[type_of(use.service)]
    if use.part in ("blob", "queue", "table"):
        return f"Storage {use.part.title()} Data Contributor", rf"Storage {use.part.title()} Data .*"
    if not facts.role or use.part or (isinstance(use.service, d.Vault) and use.service.rbac is not True):
        return None
    return facts.role, facts.roles


def roles_on(holder: d.Resource, service: d.Resource, deployment: d.Deployment) -> list[str]:
    """The roles that it is known to have on the service, on its group, or on a part of it."""
    return [item.role for item in assigned(holder, deployment) if known(item.role) and _covers(item.scope, service)]


def lacks_role(holder: d.Resource, service: d.Resource, pattern: str, deployment: d.Deployment) -> bool:
    """Whether it certainly has no such role. Raises if one may be given out of sight."""
    if any(re.fullmatch(pattern, role, re.I) for role in roles_on(holder, service, deployment)):
        return False
    # Said on an identity, it means that all its roles are given by somebody else.
    if "role-missing" in holder.silenced:
        return False
    if holder.existing:
        raise NotKnown(f"the roles of the {holder.title} are granted elsewhere")
    deployment.need_links(d.RoleAssignment, "principal")
    for item in assigned(holder, deployment):
        elsewhere = known(item.scope) and not item.scope.existing and not _covers(item.scope, service)
        if elsewhere or item.role == roles.ACCESS_POLICY:
            continue
        if re.fullmatch(pattern, role := need(item.role), re.I) or not backing.BUILT_IN_ROLE.fullmatch(role):
            raise NotKnown(f"the role {role} may be enough")
    return True


def assigned(holder: d.Resource, deployment: d.Deployment) -> list[d.RoleAssignment]:
    requested = [item for item in deployment.roles_to_request if item.principal is holder]
    return [*deployment.linked(d.RoleAssignment, "principal", holder), *requested]


def _covers(scope: object, service: d.Resource) -> bool:
    if scope is service or scope is service.group:
        return True
    parent = KINDS[type(scope)].parent if isinstance(scope, d.Resource) and type(scope) in KINDS else None
    return parent not in (None, "group") and getattr(scope, str(parent)) is service
