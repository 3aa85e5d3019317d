"""Registries, and how workloads sign in to them."""

from wizard.azure import addresses, images, roles, sources
from wizard.deployment import (
    ContainerGroup,
    Deployment,
    DnsRecord,
    DnsZone,
    Hosted,
    Identity,
    Login,
    PrivateEndpoint,
    Registry,
    RoleAssignment,
    Workload,
)
from wizard.deployment.findings import SetAnswer, advice, error, warning
from wizard.deployment.values import Attribute, Unknown, known, need, seen
from wizard.rules.common import ignores, network_of, own_subnet
from wizard.rules.engine import Findings, Topic, about, also
from wizard.rules.network.dns import unlinked
from wizard.rules.workloads.container_settings import public_path

rule = Topic("Registries").rule


def _given(value: object) -> bool:
    return value.given or isinstance(value, Attribute) if isinstance(value, Unknown) else bool(value)


@rule("login-credentials", Login, sources.AZURERM_APPS)
def login_credentials(login: Login, _: Deployment) -> Findings:
    """A registry login has an identity, or else both a user name and a password.

    The provider refuses anything else, part-way through the apply.
    """
    password = login.password_secret or login.password
    if _given(login.identity) and (_given(login.username) or _given(password)):
        message = "This registry login has both an identity and a user name or password."
        yield error(login.at, message, "Keep the identity, and remove the rest.")
    elif login.identity is None and (login.username is None or password is None):
        message = "This registry login has no identity, and lacks a user name or a password."
        missing = "username" if login.username is None else "password_secret"
        yield error(login.origins.get(missing, login.at), message, "Name a user-assigned identity, or give both.")


@rule("login-missing", Workload, sources.CONTAINERS)
def login_missing(workload: Workload, _: Deployment) -> Findings:
    """A workload with an image in an Azure registry has a login for that registry.

    A role alone is not used, so the pull is anonymous and fails with UNAUTHORIZED.
    """
    for container in workload.all_containers():
        registry, verdict = container.registry, warning
        if isinstance(registry, Registry):
            if not registry.azure or registry.anonymous_pull is True:
                continue
            logins = [need(login.registry) for login in need(workload.logins)]
            if any(item is registry or not (known(item.name) and known(registry.name)) for item in logins):
                continue
            name = f"the {registry.title}"
            # A login for another Azure registry may be for this one under a second host name.
            closed = registry.anonymous_pull is False and not any(item.azure for item in logins)
            if closed and not ignores(workload, "registry", "registries", "configuration", "body"):
                verdict = error
        else:
            name = images.host(container.image) if isinstance(container.image, str) else ""
            if not name.endswith(images.ACR_SUFFIX) or need(workload.logins):
                continue
        message = f"This image is in {name}, but the {workload.title} has no login for it."
        remedy = "Add a registry login with an identity, unless the registry allows anonymous pulls."
        yield verdict(container.origin("image"), message, remedy)


@also("login-missing", Hosted)
def role_without_login(workload: Hosted, deployment: Deployment) -> Findings:
    """An image that a variable or a pipeline gives is not seen here, but the identity's role tells where it is."""
    if workload.logins != [] or ignores(workload, "registry", "registries", "configuration", "body"):
        return
    containers = workload.all_containers()
    unknown = any(not known(item.image) and not public_path(item) for item in containers)
    if not (unknown or workload.pipeline_owns_image) or any(item.registry for item in containers):
        return
    identities = [item for item in seen(workload.identities) if isinstance(item, Identity)]
    for principal in (*identities, workload):
        for role in deployment.linked(RoleAssignment, "principal", principal):
            if role.role == roles.ACR_PULL and isinstance(role.scope, Registry):
                message = f"The {workload.title} may pull from the {role.scope.title}, but has no login for it."
                remedy = "Add a registry login with that identity. A role alone is not used."
                if principal is workload:
                    remedy = "Add a registry login or, if a pipeline adds it, ignore its changes."
                yield warning(workload.at, message, remedy)


@rule("password-pull", Login, sources.IDENTITY_PULL)
def password_pull(login: Login, _: Deployment) -> Findings:
    """Images in an Azure registry are pulled with a managed identity.

    A password ends up in the state and has to be rotated, and the admin user's can push as well.
    """
    if login.identity is None and login.username and known(login.registry) and login.registry.azure:
        message = f"Images are pulled from the {login.registry.title} with a password."
        yield advice(login.at, message, "Prefer a user-assigned identity with the AcrPull role.")


@rule("admin-user-off", Login, sources.AZURERM_CONTAINERS)
def admin_user_off(login: Login, _: Deployment) -> Findings:
    """A registry whose admin credentials are used has its admin user on.

    Otherwise they are empty, and the login is refused.
    """
    user = login.username
    if isinstance(user, Attribute) and isinstance(user.resource, Registry) and user.resource.admin is False:
        message = f"This login uses the admin user of the {user.resource.title}, which is off."
        yield error(login.origin("username"), message, "Pull with a managed identity, or turn the admin user on.")


@rule("registry-refuses-identity", Login, sources.REGISTRY_ARM_TOKENS)
def registry_refuses_identity(login: Login, deployment: Deployment) -> Findings:
    """A registry that identities pull from accepts ARM audience tokens, and trusted services for container groups.

    Those are the ways in which the platform signs in.
    """
    if not (login.identity and known(registry := login.registry)):
        return
    if isinstance(deployment.owners[login], Hosted) and registry.arm_tokens is False:
        message = f"The {registry.title} refuses ARM audience tokens, which pulls by managed identity use."
        yield about(registry, warning(registry.origin("arm_tokens"), message, "Turn authentication as ARM back on."))
    if isinstance(deployment.owners[login], ContainerGroup) and registry.trusted_services is False:
        message = f"The {registry.title} does not let trusted services in, which a container group's identity needs."
        yield about(registry, warning(registry.origin("trusted_services"), message, "Allow Azure services to bypass."))


@rule("registry-needs-premium", Registry, sources.REGISTRY_ENDPOINTS)
def registry_needs_premium(registry: Registry, deployment: Deployment) -> Findings:
    """A registry with a private endpoint, no public access or another Premium feature is on the Premium tier.

    The provider or Azure refuses it on Basic and Standard.
    """
    endpoints = deployment.linked(PrivateEndpoint, "target", registry)
    if (endpoints or not need(registry.public)) and (sku := need(registry.sku)).lower() != "premium":
        feature = "A private endpoint" if endpoints else "Turning public access off"
        verdict = error if registry.public is False or any(item.certain for item in endpoints) else warning
        message = f"{feature} needs the Premium tier, and the {registry.title} is {sku}."
        at = registry.origin("sku")
        yield verdict(at, message, "Choose Premium, or keep the registry public.", SetAnswer(at, "Premium"))


@rule("registry-unreachable", Login, sources.REGISTRY_ENDPOINTS)
def registry_unreachable(login: Login, deployment: Deployment) -> Findings:
    """Apps and jobs reach a registry without public access from a VNet, through a private endpoint.

    There is no other way in, so the pull times out or is denied.
    """
    workload, registry = deployment.owners[login], login.registry
    if not isinstance(workload, Hosted) or not known(registry) or registry.public is not False:
        return
    message = f"The {registry.title} has no public access"
    if not own_subnet(workload.environment):
        remedy = "Give the environment a subnet and the registry a private endpoint, or allow public access."
        yield warning(login.at, f"{message}, and the {workload.title} is not in a VNet of your own.", remedy)
    elif not deployment.linked(PrivateEndpoint, "target", registry):
        deployment.need_links(PrivateEndpoint, "target")
        remedy = f"Add a private endpoint, with the private DNS zone {addresses.REGISTRY_ZONE}."
        yield about(registry, warning(registry.origin("public"), f"{message} and no private endpoint.", remedy))


@rule("registry-dns", PrivateEndpoint, sources.REGISTRY_ENDPOINTS)
def registry_dns(endpoint: PrivateEndpoint, deployment: Deployment) -> Findings:
    """A registry's private endpoint is in the zone privatelink.azurecr.io, which is linked to the workloads' VNet.

    Otherwise the registry's names resolve to its public address, which refuses the pull.
    """
    if not isinstance(endpoint.target, Registry):
        return
    wanted, zones = addresses.REGISTRY_ZONE, [need(zone) for zone in need(endpoint.zones)]
    if any(need(zone.name).lower() == wanted for zone in zones):
        return
    if zones:
        message = f"The {endpoint.title} is in the zone {zones[0].name}, but a registry resolves only through {wanted}."
        yield warning(endpoint.origin("zones"), message, f"Name the zone {wanted}.")
    elif not _has_own_records(deployment):
        message = f"The {endpoint.title} is in no private DNS zone, so the registry resolves to its public address."
        remedy = f"Add a DNS zone group with the zone {wanted}, and link that zone to the VNet."
        yield warning(endpoint.at, message, remedy)


def _has_own_records(deployment: Deployment) -> bool:
    zones = [zone for zone in deployment.all(DnsZone) if zone.name == addresses.REGISTRY_ZONE]
    return any(deployment.linked(DnsRecord, "zone", zone) for zone in zones)


@also("registry-dns", Login)
def registry_zone_linked(login: Login, deployment: Deployment) -> Findings:
    workload = deployment.owners[login]
    if not isinstance(workload, Hosted) or not known(login.registry):
        return
    endpoints = deployment.linked(PrivateEndpoint, "target", login.registry)
    zones = [need(zone) for endpoint in endpoints for zone in need(endpoint.zones)]
    if zones and (subnet := own_subnet(workload.environment)):
        yield from unlinked(zones, network_of(subnet), deployment)
