"""A workload's size, and its number of replicas."""

import re
from typing import Any

from wizard.azure import limits, skus
from wizard.compose.probes import whole_number
from wizard.compose.service import Service
from wizard.compose.text import Text, text_in

_AMOUNT = re.compile(r"(?a)(\d{1,15}\.?\d{0,9}|\.\d{1,9}) ?(?:([kmgt])i?)?b?")
_GIB = {None: 2**-30, "k": 2**-20, "m": 2**-10, "g": 1, "t": 2**10}
_USUAL, _LARGE = (0.5, 1.0), (1.0, 2.0)


def size(service: Service) -> dict[str, Any]:
    deployed = [service.tree("deploy", "resources", kind) for kind in ("limits", "reservations")]
    cpus = [text for text in (service.text("cpus"), *(text_in(tree, "cpus") for tree in deployed)) if text]
    memories = [service.text("mem_limit"), service.text("mem_reservation"), *(text_in(t, "memory") for t in deployed)]
    amounts = [text for text in memories if text]
    cpu = max((_amount(text, "CPU", "0.5")[0] for text in cpus), default=0)
    memory = max((number * _GIB[unit] for number, unit in (_amount(t, "memory", "512M") for t in amounts)), default=0)
    default = _LARGE if service.software.large else _USUAL
    if not cpu and not memory:
        return {"cpu": default[0]}
    # A limit on CPU alone leaves memory unlimited, so it must not shrink that below the usual.
    pair = skus.smallest_pair(cpu, memory or default[1])
    at = (*cpus, *amounts)[0].at
    if pair is None:
        pair = skus.CONSUMPTION_PAIRS[-1]
        message = (
            f"{service.name} asks for more than Consumption's most, and gets that: {pair[0]:g} vCPU, {pair[1]:g} GiB."
        )
        service.note("warning", at, message, "For more, add a dedicated profile.")
    elif pair != (cpu, memory):
        message = f"These limits are rounded up to {pair[0]:g} vCPU and {pair[1]:g} GiB."
        service.note("changed", at, message, "Consumption has only fixed pairs.")
    return {"cpu": pair[0]}


def _amount(text: Text, what: str, example: str) -> tuple[float, str | None]:
    found = _AMOUNT.fullmatch(text.strip().lower())
    if not found or (what == "CPU" and found[0] != found[1]):
        raise text.at.refusal(f"This is not an amount of {what}.", f"Write it like {example}.")
    return float(found[1]), found[2]


def replicas(service: Service) -> int:
    given = text_in(service.tree("deploy"), "replicas") or service.text("scale")
    return min(whole_number(given), limits.AZURERM_MAX_REPLICAS) if given else 1
