"""What a folder remembers of its last run."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv4Network
from typing import Any

from wizard.answers.project import Answers
from wizard.answers.saving import as_data
from wizard.deployment import Deployment
from wizard.plan import Pins, plan


@dataclass(frozen=True)
class Run:
    """Enough to plan again exactly what was written."""

    answers: Answers
    pins: Pins

    @cached_property
    def deployment(self) -> Deployment:
        return plan(self.answers, self.pins).deployment

    def as_memory(self) -> dict[str, Any]:
        return {"answers": as_data(self.answers), "ranges": self.pins.ranges, "internal": self.pins.internal}

    @classmethod
    def from_memory(cls, memory: Mapping[str, Any]) -> "Run":
        ranges = {str(label): str(IPv4Network(cidr)) for label, cidr in dict(memory["ranges"]).items()}
        internal = memory["internal"]
        return cls(
            Answers.model_validate(memory["answers"]), Pins(ranges, None if internal is None else bool(internal))
        )


@dataclass(frozen=True)
class History:
    last: Run | None = None
    before_switch: Run | None = None
    """The last run with the other provider, until the switch is said to be applied."""
    own_answers: bool = False
    """The folder's answers file has been worked on in place, so its comments are the ones to keep."""

    def switch_from(self, provider: str) -> Run | None:
        """Handing over twice is harmless, so a switch back need not know whether the first was applied."""
        if self.last and self.last.answers.provider != provider:
            return self.last
        return self.before_switch

    def as_memory(self) -> dict[str, Any]:
        runs = {"last": self.last, "before_switch": self.before_switch}
        return {name: run.as_memory() for name, run in runs.items() if run} | {"own_answers": self.own_answers}

    @classmethod
    def from_memory(cls, memory: Mapping[str, Any]) -> "History":
        """Raises ValueError, KeyError or TypeError if it is damaged."""
        last, before = (Run.from_memory(memory[name]) if name in memory else None for name in ("last", "before_switch"))
        return cls(last, before, bool(memory.get("own_answers")))
