"""What a month costs: from all at its minimum and idle, to all at its maximum and busy."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from wizard import deployment as d
from wizard.azure.prices import AS_OF, HOURS_PER_MONTH
from wizard.azure.skus import Sku
from wizard.deployment.values import NotKnown, known, need, seen
from wizard.insight.rates import DEFAULT_RATES, Rates
from wizard.wording import count


class Item(NamedTuple):
    name: str
    low: float | None
    high: float | None
    note: str = ""

    @property
    def amount(self) -> str:
        return span(self.low, self.high, cents=True)


class Estimate(NamedTuple):
    items: list[Item]
    overridden: bool = False

    @property
    def monthly_min(self) -> float:
        return round(sum(item.low or 0 for item in self.items), 2)

    @property
    def monthly_max(self) -> float:
        return round(sum(item.high or 0 for item in self.items), 2)

    @property
    def complete(self) -> bool:
        return all(item.high is not None for item in self.items)

    @property
    def headline(self) -> str:
        return f"{span(self.monthly_min, self.monthly_max)} a month{'' if self.complete else ' + unknown'}"

    @property
    def caveat(self) -> str:
        return (
            f"An estimate in USD from {'your rates and ' * self.overridden}second-hand rates of {AS_OF}, which vary "
            "by region. The low end is idle at minimum scale, and the high end busy at maximum scale all month. "
            "Requests, traffic and log volume come on top."
        )


def span(low: float | None, high: float | None, *, cents: bool = False) -> str:
    if low is None or high is None:
        return "unknown"
    texts = [f"{'-' * (amount < 0)}${abs(amount):,.{2 * cents}f}" for amount in (low, high)]
    return " to ".join(dict.fromkeys(texts))


class Meter:
    """Prices for a month. Each is None where a rate is unknown."""

    def __init__(self, rates: Rates | None = None, hours: float = HOURS_PER_MONTH) -> None:
        self.rates = rates or DEFAULT_RATES
        self.hours = hours
        self.seconds = hours * 3600

    def price(self, **amounts: float) -> float | None:
        rates = [self.rates[name] for name in amounts]
        if None in rates:
            return None
        return sum((rate or 0) * amount for rate, amount in zip(rates, amounts.values(), strict=True))

    def node(self, sku: Sku) -> float | None:
        if sku.gpu:
            return self.price(dedicated_a100=int(sku.gpu.split()[0]) * self.hours)
        if not sku.general_purpose:
            return self.price(confidential_cpu=sku.cpu * self.hours)
        return self.price(dedicated_cpu=sku.cpu * self.hours, dedicated_memory=sku.memory * self.hours)

    def replicas(self, sku: Sku, size: tuple[float, float], seconds: float, *, idle: bool = False) -> float | None:
        cpu, memory = (amount * seconds for amount in size)
        if sku.kind == "flex":
            return self.price(flex_cpu=cpu, flex_memory=memory)
        gpu = {f"serverless_{sku.gpu.split()[1].lower()}": seconds} if sku.gpu else {}
        state = "idle" if idle and not gpu else "active"
        return self.price(consumption_memory=memory, **{f"consumption_cpu_{state}": cpu}, **gpu)

    def grant(self, cpu_seconds: float, memory_seconds: float, *, idle: bool = False) -> float:
        free = {
            f"consumption_cpu_{'idle' if idle else 'active'}": min(cpu_seconds, self.rates["free_cpu_seconds"] or 0),
            "consumption_memory": min(memory_seconds, self.rates["free_memory_seconds"] or 0),
        }
        return self.price(**free) or 0


def estimate(deployment: d.Deployment, rates: Rates | None = None, hours: float = HOURS_PER_MONTH) -> Estimate:
    meter = Meter(rates, hours)
    parts = (_serverless, _nodes, _groups, _network, _services)
    return Estimate([item for part in parts for item in part(deployment, meter)], meter.rates != DEFAULT_RATES)


def _fixed(name: str, amount: float | None, note: str = "") -> Item:
    return Item(name, amount, amount, note)


def _serverless(deployment: d.Deployment, meter: Meter) -> Iterator[Item]:
    idle, busy = [0.0, 0.0], [0.0, 0.0]
    for workload in deployment.all(d.Hosted):
        try:
            sku, size = need(workload.runs_on().facts), workload.size()
            least, (most, note) = workload.fewest_replicas() * meter.seconds, _busiest(workload, meter)
        except NotKnown as reason:
            yield Item(_title(workload), None, None, str(reason))
            continue
        if not sku.dedicated:
            low, high = meter.replicas(sku, size, least, idle=True), meter.replicas(sku, size, most)
            yield Item(_title(workload), low, high, f"{note}, {size[0]:g} vCPU and {size[1]:g} GiB on {sku.name}")
        for index in (0, 1) if sku.kind == "consumption" else ():
            idle[index] += size[index] * least
            busy[index] += size[index] * most
    if busy[0]:
        low, high = meter.grant(idle[0], idle[1], idle=True), meter.grant(busy[0], busy[1])
        yield Item("Free grant", 0 - low, 0 - high, "shared by everything in the subscription")


def _busiest(workload: d.Hosted, meter: Meter) -> tuple[float, str]:
    """The most replica-seconds in a month, and what that assumes."""
    most = workload.most_replicas()
    if isinstance(workload, d.Job) and workload.trigger != "event":
        daily = _runs_a_day(need(workload.schedule)) if workload.schedule else 1
        seconds = min(daily * meter.hours / 24 * need(workload.timeout), meter.seconds)
        return seconds * most, f"up to {count(daily, 'run')} a day, each to its timeout"
    if isinstance(workload, d.App) and not workload.ingress and not workload.scale_rules:
        fewest = workload.fewest_replicas()
        return fewest * meter.seconds, f"{count(fewest, 'replica')}, as nothing scales it"
    return most * meter.seconds, f"{workload.fewest_replicas()} to {count(most, 'replica')}"


def _runs_a_day(cron: str) -> int:
    """On a day when it runs at all."""
    runs = 1
    for field, size in zip(cron.split(), (60, 24), strict=False):
        times = 0
        for values, _, step in (entry.partition("/") for entry in field.split(",")):
            first, _, last = values.partition("-")
            bounded = first.isdecimal() and last.isdecimal()
            width = int(last[:2]) - int(first[:2]) + 1 if bounded else size if step or first == "*" else 1
            times += math.ceil(width / max(int(step[:2]) if step.isdecimal() else 1, 1))
        runs *= min(max(times, 1), size)
    return runs


def _nodes(deployment: d.Deployment, meter: Meter) -> Iterator[Item]:
    for environment in deployment.all(d.Environment):
        if environment.existing:
            continue
        skus = [(profile, profile.facts) for profile in seen(environment.profiles)]
        for profile, sku in skus:
            fewest, most = profile.min_nodes, profile.max_nodes
            if known(sku) and sku.dedicated and isinstance(fewest, int) and isinstance(most, int):
                each = meter.node(sku)
                low, high = (None if each is None else each * nodes for nodes in (fewest, most))
                yield Item(f"Profile {profile.name}", low, high, f"{fewest} to {count(most, f'{sku.name} node')}")
        if any(known(sku) and sku.kind in ("dedicated", "flex") for _, sku in skus):
            yield _fixed("Management fee", meter.price(management=meter.hours), "once, even with no node running")
        if environment.subnet:
            addresses = 1 if environment.internal else 2
            price = meter.price(load_balancer=meter.hours, public_ip=addresses * meter.hours)
            yield _fixed("Load balancer", price, f"with {count(addresses, 'public IP')}, because of your own VNet")


def _groups(deployment: d.Deployment, meter: Meter) -> Iterator[Item]:
    for group in deployment.all(d.ContainerGroup):
        cpu, memory = group.size()
        price = meter.price(group_cpu=math.ceil(cpu) * meter.hours, group_memory=memory * meter.hours)
        low = price if group.restart_policy == "Always" else 0
        yield Item(_title(group), low, price, f"{cpu:g} vCPU and {memory:g} GB, until it stops")


def _network(deployment: d.Deployment, meter: Meter) -> Iterator[Item]:
    hourly = (
        (d.Firewall, "Azure Firewall", "firewall"),
        (d.NatGateway, "NAT gateway", "nat_gateway"),
        (d.PublicIp, "Outbound public IP", "public_ip"),
        (d.PrivateEndpoint, "Private endpoint", "private_endpoint"),
    )
    for kind, name, rate in hourly:
        if number := len(deployment.all(kind)):
            data = meter.rates.get(f"{rate}_data")
            yield _fixed(name, meter.price(**{rate: number * meter.hours}), f"plus ${data:g} a GB" if data else "")
    if zones := len(deployment.all(d.DnsZone)):
        yield _fixed("Private DNS", meter.price(private_dns_zone=zones), count(zones, "zone"))


def _services(deployment: d.Deployment, meter: Meter) -> Iterator[Item]:
    for resource in deployment.created:
        if isinstance(resource, d.Registry):
            yield _fixed(
                "Registry",
                meter.price(**{f"registry_{resource.sku}".lower(): meter.hours / 24}),
                f"{resource.sku} tier",
            )
        elif isinstance(resource, d.Workspace):
            yield _fixed("Logs", 0, f"5 GB are free, then ${meter.rates['logs']:g} a GB")
        elif isinstance(resource, d.Share):
            high = meter.price(file_share=need(resource.quota))
            yield Item(_title(resource), None if high is None else 0, high, f"by use, up to {resource.quota} GiB")


def _title(resource: d.Resource) -> str:
    return resource.title[0].upper() + resource.title[1:]
