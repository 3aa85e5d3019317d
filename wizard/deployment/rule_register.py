"""Every id that a finding can carry is declared here, whichever package judges it."""

from enum import Enum, auto
from typing import NamedTuple


class InPlan(Enum):
    """When a finding of the rule holds, if it was made from a plan."""

    ALWAYS = auto()
    WITH_ITS_FOLDER = auto()
    """ignore_changes mends it, and a plan does not show that."""
    WHEN_CREATED = auto()


class Rule(NamedTuple):
    id: str
    topic: str
    summary: str
    """What must hold."""
    why: str
    """What happens otherwise."""
    source: str
    in_check: bool
    """Whether `check` can find it in Terraform."""
    in_plan: InPlan


RULES: dict[str, Rule] = {}
"""Those of the modules that have been loaded. `wizard.rule_book` loads all."""


def declare(
    rule_id: str,
    topic: str,
    summary: str,
    why: str = "",
    source: str = "",
    *,
    in_check: bool = False,
    in_plan: InPlan = InPlan.ALWAYS,
) -> Rule:
    assert rule_id not in RULES, rule_id
    RULES[rule_id] = Rule(rule_id, topic, " ".join(summary.split()), " ".join(why.split()), source, in_check, in_plan)
    return RULES[rule_id]
