"""Consumption against each dedicated size, or one GPU type against another, for the same workloads."""

import math
from typing import NamedTuple

from wizard.azure.skus import CONSUMPTION, SKUS, Sku
from wizard.deployment import Hosted, Profile, packing
from wizard.deployment.packing import Load
from wizard.deployment.values import NotKnown, need
from wizard.insight.load import Usage, node_range, nodes_for, on_consumption, usage_of
from wizard.insight.rates import Rates
from wizard.kinds.compute import billed_nodes
from wizard.kinds.pricing import Meter, span


class Option(NamedTuple):
    sku: str
    nodes: str
    low: float | None
    high: float | None
    verdict: str
    cheaper_from: int | None = None
    """The average load, in percent of the maximum replicas being busy, from which it always beats Consumption."""

    @property
    def amount(self) -> str:
        return span(self.low, self.high)


def options(workloads: list[Hosted], rates: Rates | None = None, profile: Profile | None = None) -> list[Option]:
    """Only those that fit, and nothing if a size is unknown. The row of their own `profile` is the estimate's."""
    meter, found = Meter(rates), []
    try:
        usages = [usage_of(workload, 100, meter) for workload in workloads]
        full = [packing.load_of(workload) for workload in workloads]
    except NotKnown:
        return []

    def own_nodes(sku: Sku) -> tuple[int, int] | None:
        return billed_nodes(profile, sku, workloads) if profile and profile.sku == sku.name else None

    if any(map(_on_gpu, workloads)):
        at_rest = [usage.at_rest for usage in usages]
        return [_gpu_option(meter, sku, at_rest, full, own_nodes(sku)) for sku in SKUS.values() if sku.gpu]
    peak = on_consumption(usages, meter)
    if workloads and peak is not None:
        rest = on_consumption([usage._replace(busy=0) for usage in usages], meter)
        found.append(Option(CONSUMPTION, "none", rest, peak, "billed by the second"))
    curve = [] if peak is None else _curve(meter, usages)
    fee = meter.price(management=meter.hours) or 0
    for sku in SKUS.values():
        if sku.general_purpose and (most := packing.nodes_needed(full, sku)):
            fewest, allowed = own_nodes(sku) or nodes_for(usages, sku) or (0, most)
            node = meter.node(sku) or 0
            bills = (fee + node * max(fewest, math.ceil(most * percent / 100)) for percent in range(1, 101))
            wins = [percent for percent, (a, b) in enumerate(zip(bills, curve, strict=False), 1) if a < b]
            # Each further node is a step up in price, so an early win may not last.
            cheaper = next((percent for index, percent in enumerate(wins) if len(wins) - index == 101 - percent), None)
            nodes = node_range(fewest, allowed)
            verdict = _verdict(cheaper, wins, fits_consumption=peak is not None)
            found.append(Option(sku.name, nodes, fee + node * fewest, fee + node * allowed, verdict, cheaper))
    return found


def _on_gpu(workload: Hosted) -> bool:
    try:
        return bool(need(workload.runs_on().facts).gpu)
    except NotKnown:
        return False


def _gpu_option(meter: Meter, sku: Sku, at_rest: list[Load], full: list[Load], own: tuple[int, int] | None) -> Option:
    """A replica is given a whole GPU, so on a smaller type it is priced at that type's size."""
    fewest, most = (sum(load.replicas for load in loads) for loads in (at_rest, full))
    if sku.dedicated:
        fewest, most = own or (math.ceil(replicas / int(sku.gpu.split()[0])) for replicas in (fewest, most))
        node, fee = meter.node(sku), meter.price(management=meter.hours) or 0
        low, high = (None if node is None else fee + node * nodes for nodes in (fewest, most))
        return Option(sku.name, node_range(fewest, most), low, high, "billed by the node")

    def bill(loads: list[Load]) -> float | None:
        sizes = [((min(load.cpu, sku.cpu), min(load.memory, sku.memory)), load.replicas) for load in loads]
        prices = [meter.replicas(sku, size, replicas * meter.seconds) for size, replicas in sizes]
        return None if None in prices else sum(filter(None, prices))

    return Option(sku.name, "none", bill(at_rest), bill(full), "billed by the second")


def _verdict(cheaper_from: int | None, wins: list[int], *, fits_consumption: bool) -> str:
    if not fits_consumption:
        return "too large for Consumption"
    if cheaper_from:
        return f"cheaper from {cheaper_from}% of peak load"
    return "cheaper only while its nodes are full" if wins else "never cheaper"


def _curve(meter: Meter, at_peak: list[Usage]) -> list[float]:
    """Consumption's bill at each percent of load."""
    loaded = ([usage._replace(busy=usage.busy * percent / 100) for usage in at_peak] for percent in range(1, 101))
    return [on_consumption(usages, meter) or 0 for usages in loaded]
