"""Which blocks Terraform orders after which. Static: every reference counts, evaluated or not."""

from collections.abc import Iterable, Iterator

from wizard.hcl.evaluation.calls import ModuleCall
from wizard.hcl.evaluation.module import Key, Named, named_in

Vertex = tuple[ModuleCall, Key]

# Everything in a module comes after its start and before its end.
_START: Key = ("start",)
_END: Key = ("end",)


class Dependencies:
    def __init__(self) -> None:
        self._bits: dict[Vertex, int] = {}
        # For each vertex seen, the resources it depends on, as a set of bits.
        self._reached: dict[Vertex, int] = {}

    def reaches(self, start: Vertex, goal: Vertex) -> bool:
        if start not in self._reached:
            self._explore(start)
        return goal in self._bits and bool(self._reached[start] >> self._bits[goal] & 1)

    def _explore(self, start: Vertex) -> None:
        """Depth first, on a stack of our own. Terraform refuses cycles, so one merely must not loop."""
        reached = self._reached
        reached[start] = 0
        stack = [(start, edges(start))]
        while stack:
            vertex, remaining = stack[-1]
            target = next(remaining, None)
            if target is None:
                stack.pop()
                if stack:
                    self._absorb(stack[-1][0], vertex)
            elif target in reached:
                self._absorb(vertex, target)
            else:
                reached[target] = 0
                stack.append((target, edges(target)))

    def _absorb(self, vertex: Vertex, target: Vertex) -> None:
        self._reached[vertex] |= self._reached[target]
        if target[1][0] in ("resource", "data") and target != vertex:
            self._reached[vertex] |= 1 << self._bits.setdefault(target, len(self._bits))


def edges(vertex: Vertex) -> Iterator[Vertex]:
    call, key = vertex
    declarations = call.module.declarations
    if key != _START:
        yield call, _START
    if key == _END:
        yield from ((call, other) for other in declarations)
    elif key[0] == "module" and key[1] in call.children:
        yield call.children[key[1]], _END
    elif key == _START or key[0] == "var":
        if call.parent:
            arguments = call.parent.module.declarations["module", call.name].block.body.attributes
            names = ("count", "for_each", "depends_on") if key == _START else key[1:]
            yield call.parent, _START
            yield from _vertices(named_in([arguments.get(name) for name in names]), call.parent)
    elif key in declarations:
        yield from _vertices(call.module.references[key], call)


def _vertices(named: Iterable[Named], call: ModuleCall) -> Iterator[Vertex]:
    for key, path in named:
        if key not in call.module.declarations:
            continue
        if key[0] == "module" and (inner := call.children.get(key[1])):
            repeated = call.module.declarations[key].block.body.attributes.keys() & {"count", "for_each"}
            output = ("output", *map(str, path[3:4] if repeated else path[2:3]))
            if output in inner.module.declarations:
                yield inner, output
                continue
        yield call, key
