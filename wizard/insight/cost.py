"""What a month costs: from all at its minimum and idle, to all at its maximum and busy."""

from typing import NamedTuple

from wizard import deployment as d
from wizard.azure.prices import AS_OF, DEFAULT_RATES, Rates
from wizard.azure.rates import HOURS_PER_MONTH
from wizard.kinds import kind_of, rank
from wizard.kinds.pricing import SECTIONS, Item, Meter, Price, span

__all__ = ["Estimate", "Item", "estimate"]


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
            f"An estimate in USD from {'your rates and ' if self.overridden else ''}"
            f"second-hand rates of {AS_OF}, which vary "
            "by region. The low end is idle at minimum scale, and the high end busy at maximum scale all month. "
            "Requests, traffic and log volume come on top."
        )


def estimate(deployment: d.Deployment, rates: Rates | None = None, hours: float = HOURS_PER_MONTH) -> Estimate:
    meter = Meter(rates, hours)
    priced: dict[Price, list[d.Resource]] = {}
    for resource in deployment.created:
        if price := kind_of(resource).price:
            priced.setdefault(price, []).append(resource)
    used = sorted(priced, key=lambda price: (SECTIONS.index(price.section), min(map(rank, priced[price]))))
    return Estimate(
        [item for price in used for item in price.items(priced[price], meter)], meter.rates != DEFAULT_RATES
    )
