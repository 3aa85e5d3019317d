"""Workload profile types. Sources: sources.PROFILES and, for what azurerm accepts, sources.AZURERM_APPS."""

from typing import Literal, NamedTuple

from wizard.azure import regions

CONSUMPTION = "Consumption"


class Sku(NamedTuple):
    name: str
    kind: Literal["consumption", "flex", "serverless-gpu", "dedicated"]
    cpu: int
    """Per node when dedicated, otherwise the most that one replica may have."""
    memory: int
    gpu: str = ""
    regions: frozenset[str] = regions.ALL
    azurerm: bool = True
    """Serverless GPU types pass azurerm's validation, but it sends node counts that Azure refuses."""

    @property
    def dedicated(self) -> bool:
        return self.kind == "dedicated"

    @property
    def general_purpose(self) -> bool:
        return self.dedicated and self.regions is regions.ALL


_ALL = (
    Sku(CONSUMPTION, "consumption", 4, 8),
    *(Sku(f"D{cpu}", "dedicated", cpu, cpu * 4) for cpu in (4, 8, 16, 32)),
    *(Sku(f"E{cpu}", "dedicated", cpu, cpu * 8) for cpu in (4, 8, 16, 32)),
    Sku("Flex", "flex", 4, 16, regions=regions.FLEX, azurerm=False),
    Sku("Consumption-GPU-NC8as-T4", "serverless-gpu", 8, 56, "1 T4", regions.SERVERLESS_T4, False),
    Sku("Consumption-GPU-NC24-A100", "serverless-gpu", 24, 220, "1 A100", regions.SERVERLESS_A100, False),
    *(
        Sku(f"NC{24 * gpus}-A100", "dedicated", 24 * gpus, 220 * gpus, f"{gpus} A100", regions.DEDICATED_A100)
        for gpus in (1, 2, 4)
    ),
    # Only DC4 and DC96 are published; the sizes between assume the same 4 GiB per vCPU.
    *(
        Sku(f"DC{cpu}", "dedicated", cpu, cpu * 4, regions=regions.CONFIDENTIAL, azurerm=False)
        for cpu in (4, 8, 16, 32, 48, 64, 96)
    ),
)
SKUS = {sku.name: sku for sku in _ALL}

# The vCPU and GiB totals that a Consumption replica may have. Source: sources.CONTAINERS.
CONSUMPTION_PAIRS = tuple((quarters / 4, quarters / 2) for quarters in range(1, 17))
# The API's error text and the quotas page say 2; one newer page says 4.
CONSUMPTION_ONLY_MAX_CPU = 2


def smallest_pair(cpu: float, memory: float) -> tuple[float, float] | None:
    """The least that Consumption offers with this much of both."""
    return next((pair for pair in CONSUMPTION_PAIRS if pair[0] >= cpu and pair[1] >= memory), None)
