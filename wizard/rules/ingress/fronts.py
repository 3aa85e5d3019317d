"""Questions that the rules on domains, front ends and sign-in share."""

from collections.abc import Iterator

from wizard.azure import addresses, roles
from wizard.deployment import App, Deployment, Resource, RoleAssignment, Vault
from wizard.deployment.domains import CustomDomain, DnsSuffix
from wizard.deployment.findings import Finding, warning
from wizard.deployment.front_door import FrontDoorOrigin
from wizard.deployment.gateway import GatewayRoute
from wizard.deployment.values import Attribute, Maybe, NotKnown, Origin, known, need, seen
from wizard.deployment.wiring import Gate
from wizard.rules.uses import assigned

NEEDED_INGRESS = "Give it external HTTP ingress that asks for no client certificate."


def app_at(host: object) -> App | None:
    """The app whose own host name this is."""
    if isinstance(host, Attribute) and isinstance(host.resource, App) and "fqdn" in host.name:
        return host.resource
    return None


def own_app(app: Maybe[App]) -> App:
    """Before its settings are judged."""
    found = need(app)
    if found.existing:
        raise NotKnown(f"the {found.title} is made elsewhere")
    return found


def origins_of(app: App, deployment: Deployment) -> list[FrontDoorOrigin]:
    return [item for item in deployment.all(FrontDoorOrigin) if app_at(item.host) is app]


def routes_to(app: App, deployment: Deployment) -> list[GatewayRoute]:
    return [item for item in deployment.all(GatewayRoute) if app in map(app_at, seen(item.targets))]


def answers_to(app: App, host: Maybe[str] | None, deployment: Deployment) -> bool:
    """Whether the app's ingress may know this Host header. None stands for whatever the visitor sent."""
    if app_at(host):
        return app_at(host) is app
    if host is not None and not isinstance(host, Attribute) and need(host).endswith(addresses.ENVIRONMENT_DOMAIN):
        return True
    if deployment.linked(DnsSuffix, "environment", need(own_app(app).environment)):
        return True
    deployment.need_links(CustomDomain, "app")
    names = [item.name for item in deployment.linked(CustomDomain, "app", app)]
    return bool(names) if host is None else any(need(name) == host or "*" in need(name) for name in names)


def closed_to_proxies(app: App) -> str | None:
    """Why nothing outside the environment can send HTTP to it."""
    ingress = need(own_app(app).ingress)
    if not ingress:
        return "has no ingress"
    if not need(ingress.external):
        return "has an ingress that is not external"
    if ingress.client_certificates == "require":
        return "requires a client certificate"
    return "has TCP ingress" if need(ingress.transport) == "tcp" else None


def vault_access(
    user: Resource, holder: Resource, vault: Maybe[Vault], at: Origin, deployment: Deployment
) -> Iterator[Finding]:
    """Warns unless `holder`, an identity or a resource that has one, may read the vault before `user` is made."""
    usable = [item for item in assigned(holder, deployment) if _may_read(item, need(vault))]
    if usable and not any(item in user.after or item in deployment.roles_to_request for item in usable):
        message = f"The {user.title} may be created before the {holder.title} can read the {need(vault).title}."
        yield warning(at, message, f"Add {usable[0].address or 'the role assignment'} to its depends_on.")
    elif not usable and "role-missing" not in holder.silenced:
        if holder.existing:
            raise NotKnown(f"the roles of the {holder.title} are granted elsewhere")
        deployment.need_links(RoleAssignment, "principal")
        message = (
            f"The {holder.title} may not read secrets in the {need(vault).title}, which the certificate is one of."
        )
        yield warning(at, message, f"Assign {roles.SECRETS_USER} to it, and make the {user.NOUN} depend on that.")


def _may_read(grant: RoleAssignment, vault: Vault) -> bool:
    scope, role = grant.scope, grant.role
    elsewhere = isinstance(scope, Vault) and scope is not vault and not (scope.existing and vault.existing)
    useless = known(role) and role in roles.WELL_KNOWN - roles.READING_SECRETS
    return not elsewhere and not useless


def firewall_of(vault: Vault, deployment: Deployment) -> Gate | None:
    """None if the vault is open, or nothing is known of its firewall."""
    gate = deployment.wiring.gates.get(vault)
    return gate if gate and (not need(gate.public) or need(gate.filtered)) else None
