"""Gives each new subnet a range. A range that was given or sized earlier never moves."""

from collections.abc import Iterable
from ipaddress import IPv4Network

from wizard.azure import addresses
from wizard.deployment import ContainerGroup, Deployment, sizing
from wizard.deployment.values import NotKnown, answer
from wizard.plan.consistency import report
from wizard.plan.network import APPS, ENDPOINTS, FIREWALL, GROUPS
from wizard.plan.site import Site

_ENDPOINTS_PREFIX = 28
_GROUPS_PREFIX = 27
_OFF_LIMITS = (*addresses.RESERVED_RANGES, *addresses.RESERVED_WITH_PROFILES)


def lay_out(site: Site) -> dict[str, str]:
    if not site.network:
        return {}
    space, demand = site.answers.network.vnet_cidr, _demand(site)
    settled = _settled(site, space)
    for prefix in (demand.recommended_prefix, demand.minimum_prefix):
        wanted = {label: size for label, size in _prefixes(site, prefix).items() if label not in settled}
        ranges = _place(space, settled, wanted)
        if len(ranges) == len(site.subnets):
            break
    else:
        _report_no_room(site, space, settled, {label: wanted[label] for label in wanted if label not in ranges})
    for label, cidr in ranges.items():
        subnet = site.subnets[label]
        subnet.cidr = cidr
        # With the range in the name, a new range plans as the replacement that Azure would insist on.
        named = f"snet-{label}-{cidr.network_address}_{cidr.prefixlen}"
        subnet.name = addresses.FIREWALL_SUBNET if label == FIREWALL else named
    return {label: str(cidr) for label, cidr in ranges.items()}


def _demand(site: Site) -> sizing.Demand:
    try:
        if site.environment and APPS in site.subnets:
            return sizing.demand(site.environment, Deployment(resources=site.resources))
    except NotKnown:
        pass  # A profile that does not exist, which has a finding of its own.
    return sizing.Demand()


def _settled(site: Site, space: IPv4Network) -> dict[str, IPv4Network]:
    given = site.answers.network.subnet_cidr
    settled = {APPS: given} if given and APPS in site.subnets else {}
    for label, text in site.pins.ranges.items():
        cidr = IPv4Network(text)
        free = label not in settled and not any(cidr.overlaps(other) for other in settled.values())
        if label in site.subnets and free and cidr.subnet_of(space):
            settled[label] = cidr
    return settled


def _prefixes(site: Site, apps_prefix: int) -> dict[str, int]:
    # A group that is being replaced holds two addresses.
    group_addresses = addresses.RESERVED_IN_ANY_SUBNET + 2 * len(site.all(ContainerGroup))
    prefixes = {
        APPS: apps_prefix,
        FIREWALL: addresses.FIREWALL_PREFIX,
        ENDPOINTS: _ENDPOINTS_PREFIX,
        GROUPS: min(_GROUPS_PREFIX, sizing.prefix_for(group_addresses)),
    }
    return {label: prefixes[label] for label in site.subnets}


def _place(space: IPv4Network, settled: dict[str, IPv4Network], wanted: dict[str, int]) -> dict[str, IPv4Network]:
    ranges = dict(settled)
    for label in sorted(wanted, key=wanted.__getitem__):
        taken = list(ranges.values())
        # A VNet wholly inside a reserved range still gets its subnet, so that the rule can name the cause.
        if cidr := first_free(space, wanted[label], [*taken, *_OFF_LIMITS]) or first_free(space, wanted[label], taken):
            ranges[label] = cidr
    return ranges


def first_free(space: IPv4Network, prefix: int, taken: Iterable[IPv4Network]) -> IPv4Network | None:
    size, start = 2 ** (32 - prefix), int(space.network_address)
    for used in sorted(taken):
        if int(used.network_address) < start + size and int(used.broadcast_address) >= start:
            start = (int(used.broadcast_address) // size + 1) * size
    fits = prefix >= space.prefixlen and start + size - 1 <= int(space.broadcast_address)
    return IPv4Network((start, prefix)) if fits else None


def _report_no_room(site: Site, space: IPv4Network, settled: dict[str, IPv4Network], left: dict[str, int]) -> None:
    label, prefix = next(iter(left.items()))
    wider = space.supernet(new_prefix=max(min(space.prefixlen, prefix) - 1, 0))
    beside = f" beside {', '.join(map(str, settled.values()))}" if settled else ""
    message = f"{space} has no room for the /{prefix} that the {label} subnet needs{beside}."
    report(site, "vnet-too-small", answer("network", "vnet_cidr"), message, f"Widen the VNet, to {wider} or more.")
