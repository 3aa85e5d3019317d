"""Everything that follows from one set of answers. Each part is worked out when first asked for."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from wizard import rules
from wizard.answers import stages
from wizard.answers.mounted_files import with_prefix
from wizard.answers.project import Answers
from wizard.answers.questions import decides, files_showing, is_within, whole_answer
from wizard.answers.shape import shape
from wizard.deployment import Deployment, Provider, Workload
from wizard.deployment.findings import Finding, Unchecked, error, errors
from wizard.deployment.values import AnswerPath, Origin, Unknown
from wizard.insight.picture import as_mermaid
from wizard.output.dialect import dialect_of
from wizard.output.renderer import Renderer, file_of
from wizard.plan import deployment_of, plan
from wizard.project.fixes import Fixer
from wizard.project.history import History
from wizard.project.plain_secrets import plain_secrets
from wizard.project.production import pins_for, production_findings
from wizard.project.unmanaged import Unmanaged

_BROKEN = Unknown("its answer is not usable")


class Review:
    def __init__(self, data: Any, history: History | None = None, stage: str | None = None) -> None:
        """Plans one stage of a design: the one named, or else the first. "" stands for the shared answers alone."""
        self.design = data
        self.stages = stages.names(data)
        self.stage = stage if stage is not None and stage in ("", *self.stages) else next(iter(self.stages), "")
        self.data = stages.of_stage(data, self.stage)
        if self.stage:
            # A stage's Terraform is one folder below the answers.
            self.data = with_prefix(self.data, "..")
        self.answers: Answers | None
        self.answers, problems = shape(self.data)
        self.problems = [*stages.problems(data), *stages.stray_removals(data, self.stage), *problems]
        self._whole_history = history = history or History()
        self._of_stage = {self.stage: self}
        name = self.answers.name if self.answers else None
        self.origin = history.origin_of(self.stage, name, lambda: stages.project_names(data))
        """The stage whose deployment this one continues. It differs when stages are added, renamed or removed."""
        self.history = History() if self.origin is None else history.places[self.origin]
        self.earlier_pins = pins_for(self.stage, self.history.pins, is_new=self.origin is None)
        self._planned = plan(self.answers, self.earlier_pins) if self.answers else None
        self.deployment: Deployment | None = self._planned.deployment if self._planned else None
        if self.deployment:
            self.deployment.other_namespaces = self.history.own_namespaces
        self.pins = self._planned.pins if self._planned else self.earlier_pins
        self.unmanaged = Unmanaged(self.history, self.deployment, history.stop_managing) if self.deployment else None
        if self.unmanaged:
            self.pins = replace(self.pins, unmanaged=self.unmanaged.addresses)

    def of_stage(self, stage: str) -> "Review":
        if stage not in self._of_stage:
            self._of_stage[stage] = Review(self.design, self._whole_history, stage)
        return self._of_stage[stage]

    def every_stage(self) -> dict[str, "Review"]:
        """By name. The empty name stands for a design without stages."""
        return {stage: self.of_stage(stage) for stage in self.stages or [""]}

    @property
    def findings(self) -> list[Finding]:
        return self._checked[0]

    @property
    def unchecked(self) -> list[Unchecked]:
        return self._checked[1]

    @property
    def has_errors(self) -> bool:
        return bool(errors(self.findings))

    @cached_property
    def _checked(self) -> tuple[list[Finding], list[Unchecked]]:
        fixer = Fixer(self.data, self.answers, self.earlier_pins, self.pins)
        findings = [
            error(Origin(item.path), item.message, item.remedy, fixer.of_problem(item))._replace(rule="answer-shape")
            for item in self.problems
        ]
        if not self.answers or not self._planned:
            return findings, []
        # One bad entry takes its whole list or mapping with it.
        broken = [whole_answer(item.meant or item.path) for item in self.problems]
        deployment = self._planned.deployment
        if broken:
            deployment = _without(broken, deployment_of(self.answers, self.earlier_pins))
        checked = rules.check(deployment)
        # One answer names both a workload and its container, and one complaint about it is enough.
        names = [item for item in checked.findings if item.rule == "name-invalid"]
        first = {item.at: item for item in reversed(names)}
        others = [*self._planned.findings, *(item for item in checked.findings if item not in names), *first.values()]
        others += [] if broken else production_findings(self.stage, self.answers, self._planned)
        if typed := list(plain_secrets(self.answers)):
            # The rule warns of the same value, at it or at the command around it.
            found = {(item.rule, path) for item in typed for path in (item.at.path, whole_answer(item.at.path))}
            others = [*typed, *(item for item in others if (item.rule, item.at.path) not in found)]
        # With a stand-in for the answer that decides it, "missing" or "ignored" could be untrue.
        findings += [
            fixer.completed(item)
            for item in others
            if not _within(item.at.path, broken) and not (item in self._planned.findings and _doubtful(item, broken))
        ]
        return sorted(findings, key=lambda finding: finding.severity.rank), checked.unchecked

    def findings_by_address(self) -> list[Finding]:
        """What the rules find, with each resource named as `check` will name it in the Terraform."""
        assert self.answers
        deployment = deployment_of(self.answers, self.earlier_pins)
        dialect = dialect_of(deployment)
        for resource in deployment.created:
            resource.address = str(dialect.address(resource))
        return rules.check(deployment).findings

    @cached_property
    def renderer(self) -> Renderer:
        assert self.answers and self.deployment, "there is nothing to render"
        deployment, earlier = self.deployment, self.history.switch_from(self.answers.provider)
        before = earlier.deployment if earlier else None
        unmanaged = sorted({address for same in self.pins.unmanaged.values() for address in same})
        return Renderer(deployment, switch_from=before, picture=lambda: as_mermaid(deployment), unmanaged=unmanaged)

    def register_too(self, namespaces: frozenset[str]) -> None:
        """The resource providers of the user's files that this stage shares with the others."""
        if self.deployment and not namespaces <= self.deployment.other_namespaces:
            self.deployment.other_namespaces |= namespaces
            vars(self).pop("renderer", None)

    @property
    def file_names(self) -> list[str]:
        return self.renderer.names if self.deployment else []

    def file(self, name: str) -> str:
        return self.renderer.text(name)

    def file_for(self, path: AnswerPath) -> str:
        workloads = self.deployment.all(Workload) if self.deployment else []
        if own := next((item for item in workloads if path and item.at.path[: len(path)] == path[:2]), None):
            return file_of(own)
        return next((name for name in files_showing(path) if name in self.file_names), "main.tf")

    def in_dialect(self, provider: Provider) -> "Review":
        if not self.answers or self.answers.provider == provider:
            return self
        return Review(self.answers.model_copy(update={"provider": provider}), self.history)


def _within(path: AnswerPath, roots: list[AnswerPath]) -> bool:
    return any(is_within(path, root) for root in roots)


def _doubtful(finding: Finding, broken: list[AnswerPath]) -> bool:
    return any(
        decides(root) and (root[0] not in ("apps", "jobs") or finding.at.path[:2] == root[:2] or root[-1] == "name")
        for root in broken
        if root
    )


def _without(broken: list[AnswerPath], deployment: Deployment) -> Deployment:
    """Makes the settings that come from stand-ins unknown, so that no rule gives a verdict on them."""
    for part in list(deployment.owners):
        for name, _ in list(part.settings()):
            if _within(part.origin(name).path, broken) and name not in ("existing", "group"):
                setattr(part, name, _BROKEN)
    return Deployment(**dict(deployment.settings()), roles_to_request=deployment.roles_to_request)
