"""The cheapest profiles for a whole design: which types, how many nodes, and which workload goes where."""

import math
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, count
from typing import NamedTuple

from wizard.azure import addresses
from wizard.azure.skus import CONSUMPTION, SKUS, Sku
from wizard.deployment import Deployment, Environment, Hosted, Profile, Subnet, sizing
from wizard.deployment.packing import per_node
from wizard.deployment.values import need
from wizard.insight.load import Nodes, Usage, node_range, nodes_for, on_consumption, on_nodes, usage_of
from wizard.kinds.pricing import Meter

# Up to this many workloads, every arrangement is tried. Beyond it, the best of a few is improved step by step.
EXACT_UP_TO = 7
_STARTS, _ROUNDS = 2, 3
_CONSUMPTION = SKUS[CONSUMPTION]
_DEDICATED = [sku for sku in SKUS.values() if sku.general_purpose]
_PLACES = [_CONSUMPTION, *_DEDICATED]


class Group(NamedTuple):
    """Workloads that share a profile."""

    sku: Sku
    usages: tuple[Usage, ...]
    nodes: Nodes | None
    monthly: float
    addresses: int
    name: str = ""

    @property
    def node_counts(self) -> str:
        return node_range(*self.nodes) if self.nodes else "none"

    @property
    def workloads(self) -> list[str]:
        return [usage.at_rest.name for usage in self.usages]


class Arrangement(NamedTuple):
    groups: tuple[Group, ...]
    fee: float
    """For managing dedicated profiles."""

    @property
    def monthly(self) -> float:
        return round(self.fee + sum(group.monthly for group in self.groups), 2)

    @property
    def addresses(self) -> int:
        return sum(group.addresses for group in self.groups)


class Cheapest(NamedTuple):
    percent: int
    now: float | None
    """None if a workload does not fit where it is."""
    best: Arrangement | None
    """None if no arrangement fits the nodes and the subnet."""
    kept: list[Profile]
    """GPU, Flex and confidential profiles. They are chosen for what they can do, so they are in neither sum."""
    exact: bool

    @property
    def saving(self) -> float | None:
        return round(self.now - self.best.monthly, 2) if self.best and self.now is not None else None

    @property
    def is_better(self) -> bool:
        return self.best is not None and (self.saving is None or self.saving >= 1)

    @property
    def verdict(self) -> str:
        if not self.best:
            return "No profiles hold these workloads within the subnet and the largest node."
        if not self.is_better:
            return f"At {self.percent}% load this costs ${self.now:,.0f} a month, and nothing cheaper was found."
        than = "and every replica fits" if self.saving is None else f"${self.saving:,.0f} less than now"
        return f"At {self.percent}% load these cost ${self.best.monthly:,.0f} a month, {than}."


def cheapest(deployment: Deployment, percent: int, meter: Meter) -> Cheapest | None:
    """None unless the design makes an environment, with workloads to place. Raises NotKnown."""
    environment = deployment.first(Environment)
    if not environment or environment.existing:
        return None
    profiles = need(environment.profiles)
    kept = [item for item in profiles if (sku := need(item.facts)) is not _CONSUMPTION and not sku.general_purpose]
    hosted = deployment.hosted_in(environment)
    usages = [usage_of(workload, percent, meter) for workload in hosted if workload.runs_on() not in kept]
    if not usages:
        return None
    paid_anyway = any(need(item.facts).kind in ("dedicated", "flex") for item in kept)
    fee = 0 if paid_anyway else meter.price(management=meter.hours) or 0
    search = _Search(usages, meter, fee, _addresses_left(environment, kept, hosted))
    exact = len(usages) <= EXACT_UP_TO
    best = min(search.every_arrangement() if exact else search.improved(), key=search.rank, default=None)
    fits = best is not None and best.addresses <= search.room
    now = _as_it_is(usages, [item for item in profiles if item not in kept], meter, fee)
    return Cheapest(percent, now, _named(best, profiles) if best and fits else None, kept, exact)


def _named(best: Arrangement, profiles: list[Profile]) -> Arrangement:
    """A profile keeps its name only if it keeps its type, which Azure cannot change in place."""
    taken, groups = {str(profile.name).lower() for profile in profiles}, []
    for group in best.groups:
        if same := next((profile for profile in profiles if profile.sku == group.sku.name), None):
            name = str(same.name)
        else:
            stem = group.sku.name.lower()
            numbered = (f"{stem}-{number}" for number in count(2))
            name = next(name for name in chain([stem], numbered) if name not in taken)
        groups.append(group._replace(name=name))
    return best._replace(groups=tuple(groups))


def _addresses_left(environment: Environment, kept: list[Profile], hosted: Iterable[Hosted]) -> float:
    """For nodes and replicas, after the kept profiles' share and with room for a rollout."""
    subnet = environment.subnet
    if not isinstance(subnet, Subnet) or not subnet.widest:
        return math.inf
    nodes = sum(need(profile.max_nodes) or 0 for profile in kept)
    replicas = sum(item.most_replicas() for item in hosted if item.runs_on() in kept and not item.runs_on().max_nodes)
    return sizing.capacity(subnet.widest).nodes - nodes - replicas


def _as_it_is(usages: list[Usage], profiles: list[Profile], meter: Meter, fee: float) -> float | None:
    bills = []
    for profile in profiles:
        sku, on_it = need(profile.facts), [usage for usage in usages if usage.workload.runs_on().name == profile.name]
        fewest = need(profile.min_nodes) or 0
        bills.append(on_nodes(on_it, sku, fewest, meter) if sku.dedicated else on_consumption(on_it, meter))
    if None in bills:
        return None
    return round(sum(filter(None, bills)) + (fee if any(need(item.facts).dedicated for item in profiles) else 0), 2)


class _Way(NamedTuple):
    monthly: float
    addresses: int
    groups: tuple[Group, ...]


class _Search:
    """A set of workloads is a number with one bit for each, and a place is an index into `_PLACES`."""

    def __init__(self, usages: list[Usage], meter: Meter, fee: float, room: float) -> None:
        self.usages, self.meter, self.fee, self.room = usages, meter, fee, room
        self.group = cache(self._group)
        self.on_nodes = cache(self._on_nodes)

    def _group(self, members: int, place: int) -> Group | None:
        sku = _PLACES[place]
        usages = tuple(usage for index, usage in enumerate(self.usages) if members >> index & 1)
        if not sku.dedicated:
            monthly, replicas = on_consumption(usages, self.meter), sum(use.workload.most_replicas() for use in usages)
            shared = math.ceil(replicas / addresses.REPLICAS_PER_ADDRESS)
            return None if monthly is None else Group(sku, usages, None, monthly, shared)
        if not (nodes := nodes_for(usages, sku)):
            return None
        monthly = on_nodes(usages, sku, nodes.fewest, self.meter)
        return None if monthly is None else Group(sku, usages, nodes, monthly, nodes.most)

    def arrangement(self, groups: Iterable[Group]) -> Arrangement:
        used = tuple(group for group in groups if group.usages)
        return Arrangement(used, self.fee if any(group.nodes for group in used) else 0)

    def rank(self, arrangement: Arrangement) -> tuple[float, ...]:
        """Of equally cheap ones, the simplest wins, and then the one that scales in the smallest steps."""
        too_many = max(arrangement.addresses - self.room, 0)
        cores = sum(group.sku.cpu for group in arrangement.groups)
        return too_many, arrangement.monthly, len(arrangement.groups), cores

    def every_arrangement(self) -> Iterator[Arrangement]:
        everyone = (1 << len(self.usages)) - 1
        for serverless in _subsets(everyone):
            if first := self.group(serverless, 0):
                yield from (self.arrangement((first, *way.groups)) for way in self.on_nodes(everyone - serverless, 1))

    def _on_nodes(self, members: int, place: int) -> list[_Way]:
        """The cheapest way onto this type and those after it, and each dearer way that takes fewer addresses."""
        if not members or place == len(_PLACES):
            return [] if members else [_Way(0, 0, ())]
        found = list(self.on_nodes(members, place + 1))
        for here in _subsets(members):
            if here and (group := self.group(here, place)):
                found += [
                    _Way(group.monthly + rest.monthly, group.addresses + rest.addresses, (group, *rest.groups))
                    for rest in self.on_nodes(members - here, place + 1)
                ]
        kept: list[_Way] = []
        for way in sorted(found, key=lambda way: (round(way.monthly, 2), len(way.groups), -way.addresses)):
            if not kept or (kept[-1].addresses > way.addresses and self.room < math.inf):
                kept.append(way)
        return kept

    def improved(self) -> Iterator[Arrangement]:
        starts = [[_PLACES.index(need(usage.workload.runs_on().facts)) for usage in self.usages]]
        starts += [start for sku in _DEDICATED for start in self._filling(sku)]
        ranked = [(self.rank(found), start) for start in starts if (found := self._placed(start))]
        for rank, places in sorted(ranked, key=lambda pair: pair[0])[:_STARTS]:
            if found := self._placed(self._moved(places, rank)):
                yield found

    def _moved(self, places: list[int], rank: tuple[float, ...]) -> list[int]:
        """Moves one workload at a time, for as long as that helps."""
        for _ in range(_ROUNDS):
            before = rank
            for index in range(len(places)):
                for place in range(len(_PLACES)):
                    tried = [*places[:index], place, *places[index + 1 :]]
                    if (found := self._placed(tried)) and self.rank(found) < rank:
                        places, rank = tried, self.rank(found)
            if rank == before:
                break
        return places

    def _placed(self, places: list[int]) -> Arrangement | None:
        members: dict[int, int] = {}
        for index, place in enumerate(places):
            members[place] = members.get(place, 0) | 1 << index
        groups = [self.group(those, place) for place, those in sorted(members.items())]
        return self.arrangement(filter(None, groups)) if all(groups) else None

    def _filling(self, sku: Sku) -> Iterator[list[int]]:
        """From all on Consumption, moves to this type first those that save the most for the room that they take."""
        places = [0 if usage.pair else _PLACES.index(self._cheapest_node(usage)) for usage in self.usages]
        fitting = [index for index, usage in enumerate(self.usages) if per_node(usage.at_rest, sku)]
        yield list(places)
        for index in sorted(fitting, key=lambda index: -self._saved_by_a_node(self.usages[index], sku)):
            places[index] = _PLACES.index(sku)
            yield list(places)

    def _cheapest_node(self, usage: Usage) -> Sku:
        return min(_DEDICATED, key=lambda sku: (self.meter.node(sku) or 0) / (per_node(usage.at_rest, sku) or 1e-9))

    def _saved_by_a_node(self, usage: Usage, sku: Sku) -> float:
        if not usage.pair:
            return math.inf
        used = usage.busy / max(usage.at_rest.replicas, math.ceil(usage.busy), 1)
        return usage.pair[0] * used * per_node(usage.at_rest, sku)


def _subsets(members: int) -> Iterator[int]:
    subset = members
    while subset:
        yield subset
        subset = (subset - 1) & members
    yield 0
