"""Everything that follows from one set of answers. Each part is worked out when first asked for."""

from functools import cached_property
from typing import Any

from wizard import rules
from wizard.answers.project import Answers
from wizard.answers.questions import is_within
from wizard.answers.shape import ShapeProblem, shape
from wizard.deployment import Deployment, Provider, Workload
from wizard.deployment.findings import Finding, Severity, Unchecked, errors
from wizard.deployment.values import AnswerPath, Origin, Unknown
from wizard.insight.picture import as_mermaid
from wizard.output.renderer import Renderer, file_of
from wizard.plan import Pins, plan
from wizard.project.history import History

_BROKEN = Unknown("its answer is not usable")
# Where an answer shows, by the start of its path: the first of these files that exists.
_FILES: dict[AnswerPath, tuple[str, ...]] = {
    **{(key,): ("versions.tf",) for key in ("provider", "provider_version", "state", "permissions")},
    **{(key,): ("environment.tf", "existing.tf") for key in ("profiles", "environment", "logs")},
    **{(key,): ("identity.tf", "existing.tf") for key in ("identity", "key_vault")},
    **{
        ("network", key): ("egress.tf", "network.tf") for key in ("egress", "firewall_ip", "hub_vnet_id", "allow_hosts")
    },
    ("network",): ("network.tf", "existing.tf", "environment.tf"),
    ("registry",): ("registry.tf", "existing.tf"),
}


class Review:
    def __init__(self, data: Any, history: History | None = None) -> None:
        self.history = history or History()
        self.answers: Answers | None
        self.answers, self.problems = shape(data)
        self.earlier_pins = self.history.last.pins if self.history.last else Pins()
        self._planned = plan(self.answers, self.earlier_pins) if self.answers else None
        self.deployment: Deployment | None = self._planned.deployment if self._planned else None
        self.pins = self._planned.pins if self._planned else self.earlier_pins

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
        findings = [
            Finding(Severity.ERROR, Origin(item.path), item.message, item.remedy, "answer-shape")
            for item in self.problems
        ]
        if not self.answers or not self._planned:
            return findings, []
        broken = [path for item in self.problems for path in _affected(item)]
        deployment = self._planned.deployment
        if broken:
            deployment = _without(broken, plan(self.answers, self.earlier_pins).deployment)
        checked = rules.check(deployment)
        # One answer names both a workload and its container, and one complaint about it is enough.
        names = [item for item in checked.findings if item.rule == "name-invalid"]
        first = {item.at: item for item in reversed(names)}
        others = [*self._planned.findings, *(item for item in checked.findings if item not in names), *first.values()]
        # With a stand-in for the answer that decides it, "missing" or "ignored" could be untrue.
        findings += [
            item
            for item in others
            if not _within(item.at.path, broken) and not (item in self._planned.findings and _doubtful(item, broken))
        ]
        return sorted(findings, key=lambda finding: finding.severity.rank), checked.unchecked

    @cached_property
    def renderer(self) -> Renderer:
        assert self.answers and self.deployment, "there is nothing to render"
        deployment, earlier = self.deployment, self.history.switch_from(self.answers.provider)
        before = earlier.deployment if earlier else None
        return Renderer(deployment, switch_from=before, picture=lambda: as_mermaid(deployment))

    @property
    def file_names(self) -> list[str]:
        return self.renderer.names if self.deployment else []

    def file(self, name: str) -> str:
        return self.renderer.text(name)

    def file_for(self, path: AnswerPath) -> str:
        workloads = self.deployment.all(Workload) if self.deployment else []
        if own := next((item for item in workloads if path and item.at.path[: len(path)] == path[:2]), None):
            return file_of(own)
        candidates = _FILES.get(path[:2]) or _FILES.get(path[:1]) or ()
        return next((name for name in candidates if name in self.file_names), "main.tf")

    def in_dialect(self, provider: Provider) -> "Review":
        if not self.answers or self.answers.provider == provider:
            return self
        return Review(self.answers.model_copy(update={"provider": provider}), self.history)


def _affected(problem: ShapeProblem) -> list[AnswerPath]:
    """The answers for which a stand-in was used."""
    path = problem.meant or problem.path
    # One bad entry takes its whole list or mapping with it.
    for depth, key in enumerate(path):
        if key in ("env", "mounts", "metadata", "auth", "ports", "allow_ips", "deny_ips", "tags", "command", "args"):
            return [path[: depth + 1]]
    return [path]


def _within(path: AnswerPath, roots: list[AnswerPath]) -> bool:
    return any(is_within(path, root) for root in roots)


def _doubtful(finding: Finding, broken: list[AnswerPath]) -> bool:
    deciders = ("kind", "egress", "existing", "reach", "transport", "trigger", "mode", "address", "name")
    return any(
        root[-1] in deciders
        and (root[0] not in ("apps", "jobs") or finding.at.path[:2] == root[:2] or root[-1] == "name")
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
