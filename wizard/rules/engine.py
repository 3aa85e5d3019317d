"""The rules on a deployment, and the loop that applies them."""

from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any, NamedTuple, TypeAlias, TypeVar

from wizard.azure import services
from wizard.deployment import Deployment, Node, Resource, Written
from wizard.deployment.findings import Finding, Severity, Unchecked
from wizard.deployment.rule_register import RULES, InPlan, Rule, declare
from wizard.deployment.values import PASSED_OVER, NotKnown, Origin, Unknown, need
from wizard.rules.unknown_parts import unknown_parts

_N = TypeVar("_N", bound=Node)
Findings: TypeAlias = Iterator[Finding]
_Test: TypeAlias = Callable[[_N, Deployment], Findings]


class Checked(NamedTuple):
    findings: list[Finding]
    unchecked: list[Unchecked]


_TESTS: dict[type[Node], list[tuple[str, _Test[Any]]]] = {}
_OF_SERVICE: dict[str, str] = {}


class Topic(NamedTuple):
    name: str

    def rule(
        self, rule_id: str, subject: type[_N], source: str, in_plan: InPlan = InPlan.ALWAYS
    ) -> Callable[[_Test[_N]], _Test[_N]]:
        """Declares a rule. The docstring's first paragraph is its summary, and the second says why."""

        def declared(test: _Test[_N]) -> _Test[_N]:
            summary, _, why = (test.__doc__ or "").partition("\n\n")
            declare(rule_id, self.name, summary, why, source, in_check=True, in_plan=in_plan)
            _OF_SERVICE[rule_id] = services.owning(test) or ""
            return also(rule_id, subject)(test)

        return declared


def also(rule_id: str, subject: type[_N]) -> Callable[[_Test[_N]], _Test[_N]]:
    """Adds a test to a rule. Each test gives its verdict even if another meets an unknown."""

    def add(test: _Test[_N]) -> _Test[_N]:
        assert rule_id in RULES, rule_id
        _TESTS.setdefault(subject, []).append((rule_id, test))
        return test

    return add


def every_rule() -> dict[str, Rule]:
    """Those of `check`, with those of the services, which `RULES` has only once a deployment has needed them."""
    for service in services.offered():
        services.load(service, "rules")
    # In one order, whichever service was loaded first.
    names = sorted(RULES, key=lambda name: _OF_SERVICE.get(name, ""))
    return {name: RULES[name] for name in names if RULES[name].in_check}


def about(resource: Resource, finding: Finding) -> Finding:
    """For a finding that is mended in another resource than the rule's subject."""
    return finding._replace(resource=resource.address)


def check(deployment: Deployment, ignore: Collection[str] = ()) -> Checked:
    for service in sorted({services.owning(model) or "" for model in set(map(type, deployment.resources))} - {""}):
        services.load(service, "rules")
    findings: dict[Finding, None] = {}
    unchecked: dict[tuple[str, str], Unchecked] = {}
    silenced = {item.address: item.silenced for item in deployment.resources if item.address and item.silenced}
    unknown = list(unknown_parts(deployment))
    unknown_lists = {part.value for part in unknown}
    passed_over: list[Unknown] = []
    token = PASSED_OVER.set(passed_over)
    for kind, every_test in list(_TESTS.items()):
        tests = [item for item in every_test if item[0] not in ignore] if ignore else every_test
        for subject, owner in _subjects(deployment, kind):
            muted = owner.silenced if owner else ()
            for rule_id, test in [item for item in tests if item[0] not in muted] if muted else tests:
                try:
                    for finding in test(subject, deployment):
                        if rule_id not in silenced.get(finding.resource or "", ()):
                            findings[_signed(finding, rule_id, owner)] = None
                    if passed_over:
                        need(next((value for value in passed_over if value in unknown_lists), None))
                        passed_over.clear()
                except NotKnown as reason:
                    passed_over.clear()
                    name = _name(owner)
                    unchecked.setdefault((name, rule_id), Unchecked(name, str(reason), subject.at, rule_id))
        for part in unknown:
            for rule_id, _ in tests if issubclass(part.kind, kind) else ():
                if rule_id not in part.owner.silenced:
                    name = _name(part.owner)
                    unchecked.setdefault((name, rule_id), Unchecked(name, part.value.reason, part.at, rule_id))
    PASSED_OVER.reset(token)
    return Checked(sorted(findings, key=order), sorted(unchecked.values(), key=lambda item: _position(item.at)))


def order(finding: Finding) -> tuple[int, str, int]:
    return finding.severity.rank, *_position(finding.at)


def _position(at: Origin) -> tuple[str, int]:
    return at.file or "", at.line or 0


def _subjects(deployment: Deployment, kind: type[Node]) -> Iterable[tuple[Node, Resource | Written | None]]:
    """With their owners. What exists already is not ours to judge."""
    if kind is Written:
        return zip(deployment.written, deployment.written, strict=True)
    owners = deployment.owners
    return [(part, owner) for part in deployment.all(kind) if not ((owner := owners.get(part)) and owner.existing)]


def _name(owner: Resource | Written | None) -> str:
    if owner is None:
        return Deployment.NOUN
    return owner.address or (owner.title if isinstance(owner, Resource) else owner.type)


def _signed(finding: Finding, rule_id: str, owner: Resource | Written | None) -> Finding:
    if owner and not owner.certain and finding.severity is Severity.ERROR:
        # Azure refuses nothing of a resource that may never be created.
        finding = finding._replace(severity=Severity.WARNING)
    return finding._replace(rule=rule_id, resource=finding.resource or (owner.address if owner else None))
