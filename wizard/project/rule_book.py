"""Every id that a finding can carry, for `explain` and the docs."""

from typing import NamedTuple

from wizard.plan import ANSWER_RULES
from wizard.rules import RULES


class Entry(NamedTuple):
    id: str
    topic: str
    summary: str
    why: str = ""
    source: str = ""


_TERRAFORM = Entry("terraform", "Answers", "With --validate, your own terraform or tofu accepts the folder.")


def rule_book() -> list[Entry]:
    entries = [Entry(rule.id, rule.topic, rule.summary, rule.why, rule.source) for rule in RULES.values()]
    entries += [Entry(name, "Answers", rule.summary) for name, rule in ANSWER_RULES.items()]
    return [*entries, _TERRAFORM]
