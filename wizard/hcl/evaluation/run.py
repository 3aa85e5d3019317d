"""What one load shares: its findings, its budget, and values that are computed on first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wizard.hcl.diagnostics import Gap, Invalid, Location, Problem, Undecided
from wizard.hcl.limits import MAX_NESTING, MAX_STEPS, LimitMet
from wizard.hcl.values import Node, Refused, Unknown, Unset

# Beyond this many nested expressions, a value that is needed is computed from an empty stack.
_DEPTH_TO_POSTPONE = 50


class Run:
    def __init__(self, *, reveals: bool = False, fills: bool = False) -> None:
        self.reveals = reveals
        """Whether sensitive values are taken as plain ones."""
        self.fills = fills
        """Whether a resource's argument is taken as unknown where it is a root variable's empty default."""
        self.knows_secrets = False
        self.problems: list[Problem] = []
        self.gaps: list[Gap] = []
        self.complete = True
        self.steps = 0
        self.instance_count = 0
        self.depth = 0
        self.active: list[Lazy] = []
        # Where text comes from a root variable's empty default, with the variable's name.
        self.blanks: dict[Location, str] = {}
        self._reported: set[Problem | Gap | str] = set()

    def report(self, finding: Problem | Gap, *, hides_resources: bool = False) -> None:
        if hides_resources:
            self.complete = False
        if finding in self._reported:
            return
        self._reported.add(finding)
        if isinstance(finding, Problem):
            self.problems.append(finding)
        else:
            self.gaps.append(finding)

    def limit_met(self, where: Location, error: LimitMet) -> Node:
        """Each limit is reported where it is first met, since one cause tends to meet it many times."""
        if str(error) not in self._reported:
            self._reported.add(str(error))
            self.report(Problem(where, str(error), "limit"), hides_resources=True)
        return Node(Unknown(str(error)), where)

    def secret(self, node: Node) -> Node:
        """A value that is declared to be sensitive."""
        if type(node.data) not in (Unknown, Unset) and node.data is not None:
            self.knows_secrets = True
        return node if self.reveals else node.marked_if(True)

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise LimitMet(MAX_STEPS, "evaluation steps")

    def constant(self, value: object, where: Location) -> Node:
        """Most arguments are one, and need no evaluator. Their block has paid for them."""
        return self.guarded(where, Node, value, where)

    def guarded(self, where: Location, compute: Callable[..., Node], *arguments: Any) -> Node:
        """Where a failure stops: the value is unknown, and its neighbours are unaffected."""
        try:
            return compute(*arguments)
        except Invalid as error:
            return Node(Refused(str(error)), where)
        except Undecided as error:
            return Node(Unknown(error.cause), where)
        except LimitMet as error:
            return self.limit_met(where, error)
        except RecursionError:
            # Deep values inside deep expressions inside deep blocks, each within its own limit.
            return self.limit_met(where, LimitMet(MAX_NESTING, "levels of nesting"))


class _Postponed(Exception):
    """Unwinds Python's stack, leaving the chain of values under way in `Run.active`."""


class Lazy:
    """A value computed once. A chain of them may be far longer than Python's stack is deep."""

    __slots__ = ("_compute", "_name", "_result", "_run", "_started", "_where")

    def __init__(self, run: Run, name: str, where: Location, compute: Callable[[], Node]) -> None:
        self._run = run
        self._name = name
        self._where = where
        self._compute = compute
        self._started = False
        self._result: Node | None = None

    def get(self) -> Node:
        if self._result is not None:
            return self._result
        run = self._run
        if self._started:
            return Node(Unknown(f"{self._name} depends on itself"), self._where)
        self._started = True
        run.active.append(self)
        if len(run.active) > 1:
            if run.depth > _DEPTH_TO_POSTPONE:
                raise _Postponed
            return self._attempt()
        while run.active:
            try:
                run.active[-1]._attempt()
            except _Postponed:
                continue
        return self.get()

    def _attempt(self) -> Node:
        run = self._run
        run.depth += 1
        try:
            self._result = run.guarded(self._where, self._compute)
        finally:
            run.depth -= 1
        # Values above this one remain only if the stack overflowed as they began.
        while (finished := run.active.pop()) is not self:
            finished._started = False
        return self._result
