"""What a firewall or a security group must let through, given the features chosen."""

from wizard.azure import addresses, egress, images
from wizard.deployment import Allowance, App, Hosted, Registry, SecurityRule, Share
from wizard.deployment.values import Attribute, Maybe, answer, known, seen
from wizard.plan.site import Site

_HTTPS = "443"


def _public_acr(site: Site) -> Registry | None:
    registry = site.registry
    return registry if registry and registry.azure and registry.public is not False else None


def _signs_in(site: Site) -> bool:
    return bool(site.identity or (site.registry and site.registry.azure))


def _has_logs(site: Site) -> bool:
    return bool(site.environment and (site.environment.workspace or site.environment.dapr_insights))


def allowances(site: Site) -> list[Allowance]:
    workloads, registry = site.all(Hosted), _public_acr(site)
    hosts: dict[str, list[Maybe[str]]] = {"platform": list(egress.PLATFORM_HOSTS)}
    if _signs_in(site):
        hosts["identity"] = list(egress.IDENTITY_HOSTS)
    if registry:
        hosts["registry"] = [Attribute(registry, "login_server"), egress.REGISTRY_LAYER_HOST]
    if site.vault:
        hosts["key-vault"] = [f"{site.vault.name}{egress.VAULT_SUFFIX}".lower()]
    if any(rule.type == "azure-queue" for workload in workloads for rule in seen(workload.scale_rules)):
        hosts["queues"] = [egress.QUEUE_HOST]
    found = [Allowance(name=name, hosts=listed) for name, listed in hosts.items()]
    found += _by_port("images", _image_hosts(site)) + _by_port("workloads", site.answers.network.allow_hosts)
    tags = {
        egress.MONITOR_TAG: _has_logs(site),
        # An existing registry may serve its layers from data endpoints, whose names cannot be seen here.
        egress.REGISTRY_TAG: registry and registry.existing,
        egress.VAULT_TAG: site.vault,
        egress.IDENTITY_TAG: site.vault,
    }
    if needed := [tag for tag, wanted in tags.items() if wanted]:
        found.append(Allowance(name="azure-services", tags=needed))
    if site.all(Share):
        found.append(Allowance(name="file-shares", tags=[egress.STORAGE_TAG], ports=list(egress.FILE_SHARE_PORTS)))
    for allowance in found:
        allowance.at = answer("network", "allow_hosts")
    return found


def _image_hosts(site: Site) -> list[str]:
    containers = [container for workload in site.all(Hosted) for container in workload.all_containers()]
    named = {images.host(str(container.image)) for container in containers if not container.registry}
    if site.registry and not site.registry.azure:
        named.add(str(site.registry.name))
    return [host for name in named for host in egress.PUBLIC_REGISTRIES.get(name, (name,))]


def _by_port(name: str, hosts: list[str]) -> list[Allowance]:
    by_port: dict[str, list[Maybe[str]]] = {}
    for host, _, port in (entry.partition(":") for entry in sorted(set(hosts))):
        by_port.setdefault(port or _HTTPS, []).append(host)
    return [
        Allowance(name=name if port == _HTTPS else f"{name}-{port}", hosts=listed, ports=[port])
        for port, listed in sorted(by_port.items())
    ]


def security_rules(site: Site, subnet: str) -> list[SecurityRule]:
    """Each purpose has a priority of its own, so that a new feature renumbers nothing."""
    internal = bool(site.environment and site.environment.internal is True)
    tcp_ports, registry = _tcp_ports(site), _public_acr(site)
    inbound = [
        ("http", internal, "VirtualNetwork", "Tcp", egress.HTTP_INBOUND_PORTS),
        ("tcp", internal and tcp_ports, "VirtualNetwork", "Tcp", (*tcp_ports, egress.LOAD_BALANCER_PORTS)),
        ("load-balancer", True, "AzureLoadBalancer", "Tcp", (egress.LOAD_BALANCER_PORTS,)),
        ("subnet", True, subnet, "*", ("*",)),
    ]
    https = (_HTTPS,)
    outbound = [
        ("subnet", True, subnet, "*", ("*",)),
        ("dns", True, addresses.AZURE_DNS, "*", ("53",)),
        ("platform-images", True, egress.PLATFORM_TAGS[0], "Tcp", https),
        ("front-door", True, egress.PLATFORM_TAGS[1], "Tcp", https),
        ("identity", _signs_in(site), egress.IDENTITY_TAG, "Tcp", https),
        ("logs", _has_logs(site), egress.MONITOR_TAG, "Tcp", https),
        ("registry", registry, egress.REGISTRY_TAG, "Tcp", https),
        ("registry-layers", registry, egress.STORAGE_TAG, "Tcp", https),
        ("private-registry", site.registry and site.registry.public is False, "VirtualNetwork", "Tcp", https),
        ("key-vault", site.vault, egress.VAULT_TAG, "Tcp", https),
        ("file-shares", site.all(Share), egress.STORAGE_TAG, "Tcp", egress.FILE_SHARE_PORTS),
    ]
    return [
        SecurityRule(
            at=answer("network", "security_group"),
            name=f"{name}-{'in' if is_inbound else 'out'}",
            priority=100 + 10 * position,
            inbound=is_inbound,
            protocol=protocol,
            sources=[peer if is_inbound else subnet],
            destinations=[subnet if is_inbound else peer],
            ports=list(ports),
        )
        for is_inbound, rules in ((True, inbound), (False, outbound))
        for position, (name, wanted, peer, protocol, ports) in enumerate(rules)
        if wanted
    ]


def _tcp_ports(site: Site) -> list[str]:
    ports: set[Maybe[int] | None] = set()
    for app in site.all(App):
        if app.ingress and known(app.ingress) and app.ingress.external:
            ports.add(app.ingress.exposed_port)
            ports.update(extra.exposed_port or extra.port for extra in seen(app.ingress.extra_ports) if extra.external)
    # A rule's port ranges may not overlap.
    first, last = map(int, egress.LOAD_BALANCER_PORTS.split("-"))
    return [str(port) for port in sorted(port for port in ports if isinstance(port, int) and not first <= port <= last)]
