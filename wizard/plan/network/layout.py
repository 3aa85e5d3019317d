"""Gives each new subnet a range. One that was sized earlier moves only to make way for a given or reserved one."""

from collections.abc import Iterable
from ipaddress import IPv4Network

from wizard.answers.mentions import Sentence, beside
from wizard.azure import addresses
from wizard.deployment import ContainerGroup, Hosted, PrivateEndpoint, Subnet, sizing
from wizard.deployment.findings import SetAnswer, respelling
from wizard.deployment.values import NotKnown, Origin, answer, known
from wizard.plan.consistency import report
from wizard.plan.network.spoke import own_subnets, subnet_name
from wizard.plan.network.vnet import APPS, ENDPOINTS, FIREWALL, GROUPS, SUBNET_PREFIXES
from wizard.plan.planner import Planner
from wizard.wording import did_you_mean, listing

_ENDPOINTS_PREFIX = 28
_GROUPS_PREFIX = 27
_ROOMY, _TIGHT, _SMALLEST = 0, 1, 2
_OFF_LIMITS = (*addresses.RESERVED_RANGES, *addresses.RESERVED_WITH_PROFILES)


def lay_out(planner: Planner) -> dict[str, str]:
    spec, network = planner.answers.network, planner.network
    if not network or (network.existing and not spec.vnet_cidr):
        return {}
    subnets = {label: subnet for label, subnet in planner.subnets.items() if not subnet.existing}
    prefixes, settled = _prefixes(planner, subnets), _settled(planner, subnets)
    _check_reserved(planner, spec.space)
    _check_sizes(planner, settled)
    for choice in (_ROOMY, _TIGHT, _SMALLEST):
        wanted = {label: sizes[choice] for label, sizes in prefixes.items() if label not in settled}
        ranges = _place(spec.space, settled, wanted, spec.reserved)
        if len(ranges) == len(subnets):
            break
    else:
        _report_no_room(planner, settled, wanted, ranges)
    if network.existing:
        network.own_subnets = own_subnets(planner.answers.name, [subnet.name for subnet in subnets.values()])
        if subnets:
            network.requested |= {"ranges", "subnets"}
    for label, cidr in ranges.items():
        subnet = subnets[label]
        subnet.cidr = cidr
        if label == FIREWALL:
            subnet.name = addresses.FIREWALL_SUBNET
        elif not known(subnet.name):
            subnet.name = subnet_name(planner.answers.name if network.existing else "", label, cidr)
    if apps := subnets.get(APPS):
        others = [*spec.reserved, *(cidr for label, cidr in ranges.items() if label != APPS)]
        widest = settled.get(APPS) or largest_gap(spec.space, others)
        apps.widest = widest.prefixlen if widest else 32
    return {label: str(cidr) for label, cidr in ranges.items()}


def _demand(planner: Planner) -> sizing.Demand:
    try:
        if planner.environment and APPS in planner.subnets:
            return sizing.demand_of(planner.all(Hosted), planner.environment)
    except NotKnown:
        pass  # A profile that does not exist, which has a finding of its own.
    return sizing.Demand()


def _given(planner: Planner, subnets: dict[str, Subnet]) -> dict[str, tuple[IPv4Network, Origin]]:
    spec = planner.answers.network
    given = {label: (cidr, answer("network", "subnets", label)) for label, cidr in spec.subnets.items()}
    for label in [label for label in given if label not in subnets]:
        remedy = f"{did_you_mean(label, subnets)}Its subnets are: {listing(subnets) or 'none'}."
        at, message = given.pop(label)[1], f"This design has no {label} subnet."
        report(planner, "answer-ignored", at, message, remedy, fix=respelling(at, label, subnets))
    if spec.subnet_cidr and APPS in subnets:
        if APPS in given and given[APPS][0] != spec.subnet_cidr:
            message = Sentence(
                f"The environment's subnet is {spec.subnet_cidr}, as ", beside(("network", "subnet_cidr")), " says."
            )
            report(planner, "answer-ignored", given[APPS][1], message, "Keep one of the two.")
        given[APPS] = spec.subnet_cidr, answer("network", "subnet_cidr")
    return given


def _settled(planner: Planner, subnets: dict[str, Subnet]) -> dict[str, IPv4Network]:
    reserved, settled = planner.answers.network.reserved, {}
    for label, (cidr, at) in _given(planner, subnets).items():
        settled[label], subnets[label].origins["cidr"] = cidr, at
        if kept := next(filter(cidr.overlaps, reserved), None):
            message = f"{cidr} overlaps {kept}, which is reserved."
            report(planner, "range-reserved", at, message, "Choose another range, or leave it to be laid out.")
    for label, text in planner.pins.ranges.items():
        cidr = IPv4Network(text)
        free = label not in settled and not any(cidr.overlaps(other) for other in (*settled.values(), *reserved))
        if label in subnets and free and cidr.subnet_of(planner.answers.network.space):
            settled[label] = cidr
    return settled


def _check_reserved(planner: Planner, space: IPv4Network) -> None:
    for index, cidr in enumerate(planner.answers.network.reserved):
        if not cidr.overlaps(space):
            message = f"{cidr} is outside the VNet, {space}, so reserving it has no effect."
            report(planner, "answer-ignored", answer("network", "reserved", index), message, "Correct or remove it.")


def _prefixes(planner: Planner, subnets: dict[str, Subnet]) -> dict[str, tuple[int, int, int]]:
    """The roomy, the tight and the smallest size of each subnet."""
    demand, needed = _demand(planner), _needed(planner)
    prefixes = {label: (roomy, least, least) for label, (roomy, least) in SUBNET_PREFIXES.items()}
    prefixes[APPS] = demand.recommended_prefix, demand.minimum_prefix, demand.minimum_prefix
    for label, usual in ((ENDPOINTS, _ENDPOINTS_PREFIX), (GROUPS, _GROUPS_PREFIX)):
        prefixes[label] = min(usual, needed[label]), min(usual, needed[label]), needed[label]
    return {label: prefixes[label] for label in subnets}


def _needed(planner: Planner) -> dict[str, int]:
    """The longest prefix of the subnets whose size follows from a count. Azure's rules judge the others."""
    # A group that is being replaced holds two addresses, and a registry's endpoint always does.
    counts = {GROUPS: 2 * len(planner.all(ContainerGroup)), ENDPOINTS: len(planner.all(PrivateEndpoint)) + 1}
    return {label: sizing.prefix_for(addresses.RESERVED_IN_ANY_SUBNET + count) for label, count in counts.items()}


def _check_sizes(planner: Planner, settled: dict[str, IPv4Network]) -> None:
    for label, longest in _needed(planner).items():
        if label in settled and settled[label].prefixlen > longest:
            message = f"{settled[label]} is too small: the {label} subnet needs a /{longest} or larger."
            at = answer("network", "subnets", label)
            report(planner, "vnet-too-small", at, message, f"Give {label} a wider range under network.subnets.")


def _place(
    space: IPv4Network, settled: dict[str, IPv4Network], wanted: dict[str, int], reserved: list[IPv4Network]
) -> dict[str, IPv4Network]:
    """Largest first, which finds a fit whenever there is one, since every size is a power of two."""
    ranges = dict(settled)
    for label in sorted(wanted, key=wanted.__getitem__):
        taken = [*ranges.values(), *reserved]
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


def largest_gap(space: IPv4Network, taken: list[IPv4Network]) -> IPv4Network | None:
    return next(filter(None, (first_free(space, prefix, taken) for prefix in range(space.prefixlen, 33))), None)


def _report_no_room(
    planner: Planner, settled: dict[str, IPv4Network], wanted: dict[str, int], placed: dict[str, IPv4Network]
) -> None:
    spec, at = planner.answers.network, answer("network", "vnet_cidr")
    label = next(label for label in wanted if label not in placed)
    taken = [*map(str, settled.values()), *(f"the reserved {cidr}" for cidr in spec.reserved[:3])]
    beside = f" beside {', '.join(taken)}" if taken else ""
    message = f"{spec.space} has no room for the /{wanted[label]} that the {label} subnet needs{beside}."
    gap, less = largest_gap(spec.space, [*placed.values(), *spec.reserved]), ""
    if label == APPS and gap and gap.prefixlen <= _demand(planner).smallest_prefix:
        room = sizing.capacity(gap.prefixlen)
        less = f" Or lower the maximum counts: {gap} holds {room.nodes} nodes or {room.replicas} Consumption replicas."
    if spec.kind == "existing":
        prefix = sizing.prefix_for(sum(2 ** (32 - prefix) for prefix in wanted.values()))
        report(planner, "vnet-too-small", at, message, f"Ask the VNet's owner for a free /{prefix}.{less}")
        return
    wider = (spec.space.supernet(new_prefix=prefix) for prefix in range(spec.space.prefixlen - 1, -1, -1))
    fitting = (space for space in wider if _place(space, settled, wanted, spec.reserved).keys() >= wanted.keys())
    space = next(fitting, spec.space)
    remedy = f"Widen the VNet, to {space} or more.{less}"
    report(planner, "vnet-too-small", at, message, remedy, fix=SetAnswer(at, str(space)))
