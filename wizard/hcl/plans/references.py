"""What the references in a plan's `configuration` lead to, through modules' variables and outputs."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

from wizard.hcl.plans.document import Call, Configured, Module
from wizard.hcl.values import KEY

if TYPE_CHECKING:
    from wizard.hcl.plans.loader import PlannedInstance

Path = tuple[str | int, ...]
_STEP = re.compile(rf"{KEY}|[^.\[]+")
_CALL = re.compile(rf"module\.([^.\[]+)({KEY})?\.")


class Source(NamedTuple):
    """An attribute that a value is made from. With an empty path, it may be any."""

    instance: PlannedInstance
    path: Path


class Traced(NamedTuple):
    sources: list[Source]
    opaque: bool
    """Whether the way leads through a local value or a dynamic block, neither of which a plan describes."""


OPAQUE = Traced([], True)


def references_in(expression: Any) -> list[str]:
    """Those of one expression, or of all in a block."""
    found: list[str] = []
    pending = [expression]
    while pending:
        item = pending.pop()
        if isinstance(item, list):
            pending += reversed(item)
        elif isinstance(item, dict) and isinstance(listed := item.get("references"), list):
            found += [text for text in listed if isinstance(text, str)]
        elif isinstance(item, dict) and "constant_value" not in item:
            pending += reversed(item.values())
    return found


class PlannedModule:
    """One instance of a module."""

    def __init__(self, module: Module, parent: PlannedModule | None = None, call: Call | None = None, key: str = ""):
        self.module, self.parent, self.call, self.key = module, parent, call, key
        self.resources = {item.address: item for item in module.resources}
        self.instances: dict[str, list[PlannedInstance]] = {}
        self._children: dict[str, dict[str, PlannedModule]] = {}

    def descend(self, address: str) -> tuple[PlannedModule, str]:
        """The module that holds a resource, and the resource's address within it."""
        scope = self
        while match := _CALL.match(address):
            name, key = match.groups("")
            address = address[match.end() :]
            scope = scope._instances_of(name).get(key) or scope._add_child(name, key)
        return scope, address

    def _add_child(self, name: str, key: str) -> PlannedModule:
        call = self.module.module_calls.get(name, Call())
        return self._children[name].setdefault(key, PlannedModule(call.module or Module(), self, call, key))

    def _instances_of(self, name: str) -> dict[str, PlannedModule]:
        return self._children.setdefault(name, {})

    def everything(self) -> Iterator[PlannedInstance]:
        pending = [self]
        while pending:
            scope = pending.pop()
            yield from (instance for group in scope.instances.values() for instance in group)
            pending += [child for group in scope._children.values() for child in group.values()]

    def trace(self, references: Sequence[str], block: Configured, key: str, *, order: bool = False) -> Traced:
        """`block` and `key` give `each` its meaning. For `order`, whatever must come first counts."""
        tracer = _Tracer(order)
        tracer.follow(self, references, block, key)
        while tracer.pending:
            tracer.step(*tracer.pending.pop(0))
        return Traced(list(tracer.sources), tracer.opaque)

    def called(self, name: str, key: str | None) -> list[PlannedModule]:
        # A module that creates nothing has no address in the plan, but may pass values on.
        if not self._instances_of(name) and name in self.module.module_calls:
            self._add_child(name, "")
        children = self._instances_of(name)
        return [children[key]] if key in children else list(children.values())


class _Tracer:
    def __init__(self, order: bool) -> None:
        self.sources: dict[Source, None] = {}
        self.opaque = False
        self.pending: list[tuple[PlannedModule, list[str], Configured, str, str | None]] = []
        self._order = order
        self._followed: set[tuple[PlannedModule, str, str | None]] = set()

    def follow(
        self, scope: PlannedModule, references: Sequence[str], block: Configured, key: str, rest: str = ""
    ) -> None:
        # `a[count.index].id` is listed as `a` and `count.index`.
        same_key = key if rest or "count.index" in references or "each.key" in references else None
        for before, text in pairwise(["", *references]):
            # Each reference is followed by its own beginnings.
            if not before.startswith((f"{text}.", f"{text}[")) and (scope, text + rest, same_key) not in self._followed:
                self._followed.add((scope, text + rest, same_key))
                self.pending.append((scope, _STEP.findall(text + rest), block, key, same_key))

    def step(self, scope: PlannedModule, steps: list[str], block: Configured, key: str, same_key: str | None) -> None:
        match steps:
            case ["local", *_]:
                self.opaque = True
            case ["each", "value", *rest]:
                self.follow(
                    scope, block.for_each_expression.references, Configured(), key, ".".join(["", *rest]) or "."
                )
            case ["var", name, *_] if scope.parent and scope.call:
                self.follow(scope.parent, references_in(scope.call.expressions.get(name)), scope.call, scope.key)
            case ["module", name, *rest]:
                given, rest = _key_in(rest)
                for child in scope.called(name, given or same_key):
                    self._outputs(child, rest)
            case ["data", kind, name, *rest]:
                self._resource(scope, f"data.{kind}.{name}", rest, same_key)
            case [kind, name, *rest]:
                self._resource(scope, f"{kind}.{name}", rest, same_key)

    def _outputs(self, child: PlannedModule, rest: list[str]) -> None:
        outputs = child.module.outputs
        if self._order and not rest:
            self.sources.update((Source(instance, ()), None) for instance in child.everything())
        for output in [outputs[rest[0]]] if rest and rest[0] in outputs else outputs.values():
            self.follow(child, output.expression.references, Configured(), "")
            if self._order:
                self.follow(child, output.depends_on, Configured(), "")

    def _resource(self, scope: PlannedModule, address: str, rest: list[str], same_key: str | None) -> None:
        given, rest = _key_in(rest)
        instances = scope.instances.get(address, [])
        meant = [] if self._order else [item for item in instances if item.key == (given or same_key)]
        path = tuple([int(step[1:-1]) if step[0] == "[" and step[1] != '"' else step.strip('["]') for step in rest])
        for instance in meant or instances:
            self.sources[Source(instance, path)] = None


def _key_in(steps: list[str]) -> tuple[str | None, list[str]]:
    return (steps[0], steps[1:]) if steps and steps[0].startswith("[") else (None, steps)
