"""What one key can do about a finding."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wizard.answers.questions import AnswerPath, asked_at, is_within
from wizard.azure.skus import CONSUMPTION_PAIRS, smallest_pair
from wizard.deployment.findings import Finding
from wizard.deployment.values import dotted, gib
from wizard.plan import suggest_subnet
from wizard.plan.network import APPS
from wizard.tui.draft import Draft
from wizard.tui.interview import Interview
from wizard.tui.menus import has_nodes
from wizard.tui.outline import nearest_field
from wizard.wording import printable


class Fix(NamedTuple):
    label: str
    apply: Callable[[Draft], None]


def _setting(label: str, answers: Mapping[AnswerPath, Any]) -> Fix:
    def apply(draft: Draft) -> None:
        for path, value in answers.items():
            draft.set(path, value)

    return Fix(label, apply)


def _switch_provider(finding: Finding, interview: Interview) -> Fix | None:
    return _setting("Switch to azapi", {("provider",): "azapi"})


def _add_vnet(finding: Finding, interview: Interview) -> Fix | None:
    return _setting("Add a VNet", {("network", "kind"): "new"})


def _add_registry(finding: Finding, interview: Interview) -> Fix | None:
    return _setting("Add a new registry", {("registry", "kind"): "new"})


def _suggest_range(finding: Finding, interview: Interview) -> Fix | None:
    answers = interview.review.answers
    if not answers or answers.network.kind != "new":
        return None
    cidr = suggest_subnet(answers, interview.review.earlier_pins)
    # In a VNet that is itself reserved, the suggestion is the range that was refused.
    if not cidr or str(cidr) == interview.review.pins.ranges.get(APPS):
        return None
    return _setting(f"Use {cidr}", {("network", "subnet_cidr"): str(cidr)})


def _legal_pair(finding: Finding, interview: Interview) -> Fix | None:
    """The smallest pair that takes nothing away, made up by the main container."""
    answers, path = interview.review.answers, finding.at.path[:2]
    workload = dict(answers.placed()).get(path) if answers else None  # type: ignore[arg-type]
    if not workload:
        return None
    sidecars = getattr(workload, "sidecars", [])
    their_cpu, their_memory = sum(item.cpu for item in sidecars), sum(item.memory_gib for item in sidecars)
    wanted_cpu, wanted_memory = round(workload.cpu + their_cpu, 6), round(workload.memory_gib + their_memory, 6)
    total_cpu, total_memory = smallest_pair(wanted_cpu, wanted_memory) or CONSUMPTION_PAIRS[-1]
    cpu, memory = round(total_cpu - their_cpu, 6), round(total_memory - their_memory, 6)
    if cpu <= 0 or memory <= 0:
        return None
    size: dict[AnswerPath, Any] = {
        (*path, "cpu"): f"{cpu:g}",
        (*path, "memory"): "" if memory == cpu * 2 else gib(memory),
    }
    return _setting(f"Use {cpu:g} vCPU and {gib(memory)}", size)


def _no_node_counts(finding: Finding, interview: Interview) -> Fix | None:
    profile = finding.at.path[:2]
    if len(profile) < 2 or has_nodes(interview.draft, profile):
        return None
    return _setting("Remove the node counts", {(*profile, key): None for key in ("min_nodes", "max_nodes")})


def _removal(path: AnswerPath) -> Fix:
    return Fix(f"Remove {printable(dotted(path))}", lambda draft: draft.remove(path))


def _remove_ignored(finding: Finding, interview: Interview) -> Fix | None:
    path = finding.at.path
    return _removal(path) if asked_at(path) and interview.draft.waits_for(path) else None


def _remove_malformed(finding: Finding, interview: Interview) -> Fix | None:
    """For what came from a file and has no field in which it could be mended."""
    path, asked = finding.at.path, asked_at(finding.at.path)
    field = nearest_field(path)
    in_a_field = is_within(path, field) and not (asked and asked.section)
    given = interview.draft.get(path)
    return _removal(path) if path and given is not None and not in_a_field else None


FIXES: dict[str, Callable[[Finding, Interview], Fix | None]] = {
    "needs-azapi": _switch_provider,
    **dict.fromkeys(("needs-vnet", "tcp-needs-vnet", "zones-need-vnet"), _add_vnet),
    **dict.fromkeys(
        ("subnet-too-small", "subnet-outgrown", "subnet-reserved", "subnet-overlap", "subnet-outside-vnet"),
        _suggest_range,
    ),
    "registry-missing": _add_registry,
    "node-counts": _no_node_counts,
    "cpu-memory-pair": _legal_pair,
    "answer-ignored": _remove_ignored,
    "answer-shape": _remove_malformed,
}


def fix_for(finding: Finding, interview: Interview) -> Fix | None:
    offer = FIXES.get(finding.rule)
    return offer(finding, interview) if offer else None
