"""The VNet, its subnets, and private DNS."""

import re
from collections.abc import Sequence

from wizard.answers.project import Answers
from wizard.answers.services import Service
from wizard.azure import addresses, front_ends, ids, limits
from wizard.azure.services import offered
from wizard.deployment import DnsLink, DnsRecord, DnsZone, Environment, Network, PrivateEndpoint, Resource, Subnet
from wizard.deployment.values import UNKNOWN, Attribute, Origin, Unknown, answer
from wizard.kinds import kind_of
from wizard.kinds.parts import AZAPI_PARTS
from wizard.plan.planner import Planner

APPS, FIREWALL, ENDPOINTS, GROUPS = "apps", "firewall", "endpoints", "groups"
GATEWAY = front_ends.GATEWAY_LABEL
ID_KEYS = {
    APPS: "subnet_id",
    ENDPOINTS: "endpoints_subnet_id",
    GROUPS: "groups_subnet_id",
    GATEWAY: "gateway_subnet_id",
}
# The roomy and the smallest size of each subnet whose size does not follow from what is in it.
SUBNET_PREFIXES = {
    FIREWALL: (addresses.FIREWALL_PREFIX, addresses.FIREWALL_PREFIX),
    GATEWAY: front_ends.GATEWAY_PREFIXES,
}
_TTL = 300
_ZONE = "Microsoft.Network/privateDnsZones"
# These look for zones that a policy, out of sight, sees to.
_RULES_FOR_OWN_ZONES = frozenset({"registry-dns", "service-dns"})
_UNSEEN = Unknown("the existing subnet's size and settings are not known; Terraform checks what it can while planning")


def in_own_vnet(answers: Answers) -> bool:
    """Whether the workloads run where they can reach a private endpoint."""
    kind = answers.network.kind
    return kind == "existing" or (kind == "new" and not answers.environment.existing)


def has_endpoint(answers: Answers, spec: Service) -> bool:
    sizes = offered()[spec.kind].private_sizes
    if not sizes or spec.private is not None:
        return bool(sizes and spec.private)
    return in_own_vnet(answers) and not spec.existing and (spec.size or "small") in sizes


def has_shares(answers: Answers) -> bool:
    return any(volume.kind == "files" for workload in answers.hosted for volume in workload.volumes)


def subnets_needed(answers: Answers) -> list[str]:
    new_environment = answers.has_environment and not answers.environment.existing
    needed = {
        APPS: new_environment,
        FIREWALL: new_environment and answers.network.egress == "firewall",
        ENDPOINTS: (answers.registry.kind in ("new", "existing") and answers.registry.private)
        or (answers.key_vault.kind == "new" and in_own_vnet(answers))
        or (has_shares(answers) and answers.network.private_shares)
        or any(has_endpoint(answers, service) for service in answers.services),
        GROUPS: any(group.address == "private" for group in answers.container_groups),
        GATEWAY: new_environment and answers.front_end.kind == "application_gateway",
    }
    return [label for label, wanted in needed.items() if wanted]


def add_subnets(planner: Planner) -> None:
    """Their ranges are laid out later, once the workloads are known."""
    spec, at = planner.answers.network, answer("network")
    if spec.kind == "new":
        origins = {"ranges": at.child("vnet_cidr")}
        planner.network = planner.create(Network, planner.named("vnet"), at, ranges=[spec.space], origins=origins)
        planner.network.dns_servers = list(spec.dns_servers)
    elif spec.kind == "existing" and spec.vnet_id:
        planner.network = planner.refer(Network, spec.vnet_id, ids.NETWORK, at.child("vnet_id"), ranges=[spec.space])
    for label in subnets_needed(planner.answers):
        if spec.kind == "existing" and label in ID_KEYS and (subnet_id := getattr(spec, ID_KEYS[label])):
            planner.subnets[label] = _existing_subnet(planner, label, subnet_id, at.child(ID_KEYS[label]))
        elif planner.network and not (label == FIREWALL and planner.network.existing):
            planner.subnets[label] = _new_subnet(planner, planner.network, label)


def _new_subnet(planner: Planner, network: Network, label: str) -> Subnet:
    at = answer("network", "subnet_cidr" if label == APPS else "vnet_cidr")
    subnet = Subnet(
        name=UNKNOWN,
        label=label,
        at=at,
        origins={"cidr": at},
        network=network,
        delegation=addresses.DELEGATIONS.get(label),
        security_group=None,
        route_table=None,
        nat_gateway=None,
    )
    return planner.add(subnet)


def _existing_subnet(planner: Planner, label: str, subnet_id: str, at: Origin) -> Subnet:
    subnet = planner.refer(Subnet, subnet_id, ids.SUBNET, at, label=label, cidr=_UNSEEN, delegation=_UNSEEN)
    if label == APPS and (cidr := planner.answers.network.subnet_cidr):
        subnet.cidr, subnet.widest, subnet.origins["cidr"] = cidr, cidr.prefixlen, answer("network", "subnet_cidr")
    assert subnet.id
    parent, networks = subnet.id.parent, planner.all(Network)
    subnet.network = next((item for item in networks if str(item.id).lower() == str(parent).lower()), None) or (
        planner.refer(Network, parent, ids.NETWORK, at, label=label if networks else "this")
    )
    return subnet


def add_environment_dns(planner: Planner, environment: Environment) -> None:
    if planner.answers.network.private_dns == "policy":
        environment.silenced.add("internal-dns")
        return
    at = environment.origin("internal")
    zone = _zone(planner, Attribute(environment, "default_domain"), "apps", at)
    zone.environment = environment
    for label, name in (("wildcard", "*"), ("apex", "@")):
        planner.add(DnsRecord(name=name, label=label, at=at, zone=zone, environment=environment, ttl=_TTL))
    _link(planner, zone)


def add_private_registry(planner: Planner) -> None:
    """The registry and the vault can be reached before any workload uses them."""
    for service in (planner.registry, planner.vault):
        if service and getattr(service, "azure", True):
            open_path(planner, service)


def is_private(service: Resource) -> bool:
    return getattr(service, "public", None) is False


def open_path(planner: Planner, service: Resource, inside: Sequence[Resource] = ()) -> list[Resource]:
    """What a workload needs of a service: what is `inside` it, and the endpoints and links that lead there.

    Firewall and security rules follow from `planner.paths`.
    """
    if service in planner.paths:
        return planner.paths[service]
    access, subnet, at = kind_of(service).access, planner.subnets.get(ENDPOINTS), service.origin("public")
    assert access, f"a {service.NOUN} is no service"
    path = planner.paths[service] = list(inside)
    links = access.private_links(service) if subnet and is_private(service) else ()
    # A service takes one change at a time, and connecting an endpoint is one.
    busy = [*inside, *([service] if type(service) in AZAPI_PARTS and not service.existing else [])]
    for link in links:
        name = kind_of(service).label if service.label == "this" else service.label
        label = f"{name}_{link.service}" if link.one_of_several else name
        zones = private_zones(planner, link.zone, link.label, at)
        settings = {"label": label, "subnet": subnet, "target": service, "services": [link.service], "zones": zones}
        silenced = set() if zones else set(_RULES_FOR_OWN_ZONES)
        name = planner.named("pep", label.replace("_", "-"))
        path.append(planner.create(PrivateEndpoint, name, at, silenced=silenced, after=list(busy), **settings))
        path += [item for item in planner.all(DnsLink) if item.zone in zones]
    return path


def private_zones(planner: Planner, name: str, label: str, at: Origin) -> list[DnsZone]:
    """The zone for an endpoint to join, made or looked up once. There is none where a policy sees to that."""
    spec, network = planner.answers.network, planner.network
    if spec.private_dns == "policy":
        return []
    if zone := next((zone for zone in planner.all(DnsZone) if zone.name == name), None):
        return [zone]
    if group := spec.private_dns == "existing" and ids.parse(spec.dns_group_id or "", ids.RESOURCE_GROUP):
        zone_id, at = group._replace(type=_ZONE, names=(name,)), answer("network", "dns_group_id")
        zone = planner.refer(DnsZone, zone_id, _ZONE, at, label=label, tagged=_takes_tags(planner))
    else:
        zone = _zone(planner, name, label, at)
    # A hub's zone serves a VNet that asks the hub's DNS servers, and is linked to an existing VNet by its owner.
    if not zone.existing or (network and not network.existing and not network.dns_servers):
        _link(planner, zone)
    return [zone]


def _zone(planner: Planner, name: str | Attribute, label: str, at: Origin) -> DnsZone:
    return planner.add(DnsZone(name=name, label=label, at=at, group=planner.group, tagged=_takes_tags(planner)))


def _takes_tags(planner: Planner) -> bool:
    """DNS zones take fewer tags than other resources, and stricter names."""
    tags = planner.answers.tags
    return len(tags) <= limits.MAX_DNS_TAGS and all(re.fullmatch(limits.DNS_TAG_NAME, tag) for tag in tags)


def _link(planner: Planner, zone: DnsZone) -> None:
    for network in planner.all(Network):
        label = zone.label if network.label == "this" else f"{zone.label}_{network.label}"
        name = planner.named("link", "" if network.label == "this" else network.label)
        planner.add(DnsLink(name=name, label=label, at=zone.at, zone=zone, network=network))
