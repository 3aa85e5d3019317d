"""What a folder remembers of its last run."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from ipaddress import IPv4Network
from typing import Any

from wizard.answers.partial import adapter_of
from wizard.answers.project import Answers
from wizard.answers.saving import as_data
from wizard.answers.services import WITH_THE_DATA, Service
from wizard.answers.shape import shape
from wizard.answers.stages import name_problem
from wizard.deployment import Deployment
from wizard.plan import Pins, deployment_of, plan
from wizard.plan.planner import Lineage


@dataclass(frozen=True)
class Run:
    """The answers of a run, and what it decided. What it wrote is known only from the Terraform."""

    answers: Answers
    pins: Pins

    @cached_property
    def deployment(self) -> Deployment:
        return deployment_of(self.answers, self.pins)

    def as_memory(self) -> dict[str, Any]:
        pins = {"ranges": self.pins.ranges, "internal": self.pins.internal, "kept": sorted(self.pins.kept)}
        lineages = {key: item._asdict() for key, item in self.pins.lineages.items()}
        rare = {"lineages": lineages, "rotated": self.pins.rotated, "unmanaged": self.pins.unmanaged}
        return {"answers": as_data(self.answers), **pins, **{key: value for key, value in rare.items() if value}}

    @classmethod
    def from_memory(cls, memory: Mapping[str, Any]) -> "Run":
        ranges = {str(label): str(IPv4Network(cidr)) for label, cidr in dict(memory["ranges"]).items()}
        internal = memory["internal"]
        # An earlier release may have accepted an answer that is refused today.
        if (answers := shape(dict(memory["answers"])).answers) is None:
            raise ValueError("these are not answers")
        pins = Pins(
            ranges,
            None if internal is None else bool(internal),
            lineages={key: _lineage(item) for key, item in dict(memory.get("lineages", {})).items()},
            rotated={label: str(date) for label, date in dict(memory.get("rotated", {})).items()},
            unmanaged={name: _addresses(items) for name, items in dict(memory.get("unmanaged", {})).items()},
        )
        kept = memory["kept"] if "kept" in memory else plan(answers, replace(pins, keeps_all=True)).pins.kept
        return cls(answers, replace(pins, kept=frozenset(map(str, kept))))


def _lineage(memory: Mapping[str, Any]) -> Lineage:
    """What a record holds reaches the Terraform, so it is checked as answers are."""
    lineage = Lineage(**memory)
    inherited = dict(lineage.inherited)
    names = (lineage.first_name, lineage.password_of or lineage.first_name)
    if not all(re.fullmatch(r"[\w.-]+", name) for name in names) or inherited.keys() - set(WITH_THE_DATA):
        raise ValueError("this is no lineage")
    return lineage._replace(
        inherited={key: adapter_of(Service, key).validate_python(inherited[key]) for key in inherited}
    )


def _addresses(memory: Any) -> list[str]:
    if not all(re.fullmatch(r"(?a)\w+\.[\w-]+", address) for address in memory):
        raise ValueError("these are not addresses")
    return list(memory)


@dataclass(frozen=True)
class History:
    last: Run | None = None
    before_switch: Run | None = None
    """The last run with the other provider, until the switch is said to be applied."""
    own_answers: bool = False
    """The folder's answers file has been worked on in place, so its comments are the ones to keep."""
    stages: Mapping[str, "History"] = field(default_factory=dict)
    """With stages, each has a history, and the folder has no run of its own."""
    found_pins: Pins = field(default_factory=Pins)
    """Read from the Terraform, where the record is lost."""
    own_namespaces: frozenset[str] = frozenset()
    """The resource providers that the user's own files need."""
    stop_managing: frozenset[str] = frozenset()
    """The stores that this run is to leave in Azure, in any stage that drops them."""

    @property
    def pins(self) -> Pins:
        return replace(self.last.pins, last_run=self.last) if self.last else self.found_pins

    @property
    def places(self) -> Mapping[str, "History"]:
        """By stage. The empty name stands for a folder without stages."""
        return self.stages if self.stages and not self.last else {**self.stages, "": self}

    def origin_of(self, stage: str, name: str | None, names: Callable[[], Mapping[str, str | None]]) -> str | None:
        """The place whose deployment a stage continues. That goes by project name first, and then by folder.

        `names` gives the project name of every stage.
        """
        deployed = self.deployed
        if not deployed or deployed.get(stage) == name:
            return stage if stage in self.places else None
        wanted = names()
        for place in deployed:
            if deployed[place] == name and wanted.get(place) != name:
                return place
        taken_by_another = stage in deployed and deployed[stage] in wanted.values()
        return stage if stage in self.places and not taken_by_another else None

    @property
    def deployed(self) -> dict[str, str]:
        """The project name in each place."""
        return {place: item.last.answers.name for place, item in self.places.items() if item.last}

    def switched(self) -> "History":
        return replace(self, before_switch=None, stages={name: item.switched() for name, item in self.stages.items()})

    def switch_from(self, provider: str) -> Run | None:
        """Handing over twice is harmless, so a switch back need not know whether the first was applied."""
        if self.last and self.last.answers.provider != provider:
            return self.last
        return self.before_switch

    def as_memory(self) -> dict[str, Any]:
        runs = {"last": self.last, "before_switch": self.before_switch}
        memory = {name: run.as_memory() for name, run in runs.items() if run} | {"own_answers": self.own_answers}
        return memory | (
            {"stages": {name: item.as_memory() for name, item in self.stages.items()}} if self.stages else {}
        )

    @classmethod
    def from_memory(cls, memory: Mapping[str, Any]) -> "History":
        """Raises ValueError, KeyError or TypeError if it is damaged."""
        last, before = (Run.from_memory(memory[name]) if name in memory else None for name in ("last", "before_switch"))
        stages = {name: cls.from_memory(dict(item)) for name, item in dict(memory.get("stages", {})).items()}
        if any(map(name_problem, stages)):
            raise ValueError("a stage's name cannot be a folder's")
        return cls(last, before, bool(memory.get("own_answers")), stages)
