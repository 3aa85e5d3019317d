"""Follows one pull of an image: who asks, as whom, with which role, and by which way."""

from collections.abc import Iterator

from wizard import deployment as d
from wizard.azure import images
from wizard.deployment.registry_cache import CacheRule
from wizard.deployment.values import known, need, seen
from wizard.insight.hops import Hop


def most_telling(deployment: d.Deployment) -> list[Hop]:
    """A pull from the project's registry if there is one, and of those one with a link missing."""
    containers = deployment.all(d.Container)
    registry = deployment.first(d.Registry)
    chosen = [item for item in containers if item.registry]
    if registry and not chosen:
        nobody = Hop("Who asks", 'Nobody yet. Turn on "From my registry" under Workloads, or the cache here', "stops")
        return [nobody, Hop("Registry", str(registry.name))]
    # Workloads of one kind pull in the same way.
    unlike = {(type(deployment.owners[item]), _kind_of_image(item)): item for item in reversed(chosen or containers)}
    pulls = [list(follow(item, deployment)) for item in reversed(unlike.values())]
    return max(pulls, key=_gravity, default=[])


def _kind_of_image(container: d.Container) -> object:
    return (container.upstream is None) if container.registry else images.host(str(container.image))


def _gravity(hops: list[Hop]) -> tuple[int, int]:
    states = [hop.state for hop in hops]
    return states.count("stops"), states.count("depends")


def follow(container: d.Container, deployment: d.Deployment) -> Iterator[Hop]:
    """Every link, even after one that is missing."""
    workload = deployment.owners[container]
    assert isinstance(workload, d.Workload)
    yield Hop("Who asks", f"The {workload.title}, for {container.upstream or container.image}")
    registry = container.registry
    if registry is None:
        host = images.host(str(container.image))
        yield Hop("As whom", "Nobody: the image is public")
        yield _way_out(workload, deployment)
        limited = host == images.DOCKER_HUB
        text = "Docker Hub, which limits pulls from Azure's shared addresses. A registry's cache avoids that"
        yield Hop("Registry", text, "depends") if limited else Hop("Registry", host)
    elif not known(registry):
        yield Hop("Registry", "None is chosen", "stops")
    else:
        yield from _credentials(workload, registry, deployment)
        if registry.public is False:
            yield from _privately(workload, registry, deployment)
        else:
            yield _way_out(workload, deployment)
        yield _image(container, registry, deployment)


def _credentials(workload: d.Workload, registry: d.Registry, deployment: d.Deployment) -> Iterator[Hop]:
    identity = seen(workload.logins)[0].identity
    if not isinstance(identity, d.Identity):
        yield Hop("As whom", "The admin account, by password" if registry.azure else "Your user, by password")
        if registry.azure:
            yield Hop("Role", "None is needed: that account may also push and delete")
        return
    yield Hop("As whom", f"The {identity.title}")
    for role in (*deployment.all(d.RoleAssignment), *deployment.roles_to_request):
        if role.principal is identity and role.scope is registry:
            if role in deployment.roles_to_request:
                yield Hop("Role", f"{role.role} is missing until an administrator grants it. The README asks", "stops")
            else:
                yield Hop("Role", f"{role.role}, granted before any workload starts")


def _privately(workload: d.Workload, registry: d.Registry, deployment: d.Deployment) -> Iterator[Hop]:
    endpoint = next(iter(deployment.linked(d.PrivateEndpoint, "target", registry)), None)
    if isinstance(workload, d.ContainerGroup):
        yield Hop("Way", "As a trusted service, which a registry admits unless told not to")
    elif not endpoint:
        yield Hop("Way", "The private endpoint is missing: it needs a subnet in a VNet of your own", "stops")
    else:
        zone = next(iter(seen(endpoint.zones)), None)
        if not zone:
            yield Hop("DNS", "Once a policy has registered the endpoint in central DNS", "depends")
        elif deployment.linked(d.DnsLink, "zone", need(zone)):
            yield Hop("DNS", f"{need(zone).name}, linked to the VNet")
        else:
            yield Hop("DNS", f"The hub's {need(zone).name}, if the VNet resolves it", "depends")
        yield Hop("Way", f"The {endpoint.title}")


def _way_out(workload: d.Workload, deployment: d.Deployment) -> Hop:
    if isinstance(workload, d.Hosted) and deployment.allowances_to_request:
        return Hop("Way", "The firewall's rule is missing until its owners add it. The README asks", "stops")
    if isinstance(workload, d.Hosted) and (firewall := deployment.first(d.Firewall)):
        return Hop("Way", f"The {firewall.title}, which has a rule for it")
    return Hop("Way", "To the registry's public address")


def _image(container: d.Container, registry: d.Registry, deployment: d.Deployment) -> Hop:
    if container.upstream:
        host = images.host(container.upstream)
        signs_in = any(rule.credentials for rule in deployment.all(CacheRule)) and host == images.DOCKER_HUB
        return Hop("Registry", f"{registry.name}, which fetches it from {host}{' as your user' if signs_in else ''}")
    if not registry.existing:
        return Hop("Registry", f"{registry.name} starts empty, so a placeholder runs until you push", "depends")
    return Hop("Registry", str(registry.name))
