"""References that lead back to where they start, which Terraform refuses whatever their values."""

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter

from wizard.hcl.diagnostics import Problem
from wizard.hcl.evaluation.calls import ModuleCall
from wizard.hcl.evaluation.dependencies import Vertex, edges
from wizard.hcl.evaluation.module import Declaration, named_in, spelled

_MOST_REPORTED = 5
_MOST_NAMED = 6
# These are evaluated once the resource exists, or name its attributes without referring to them.
_MAY_NAME_ITSELF = ("lifecycle", "provisioner", "connection")


def cycles(root: ModuleCall) -> Iterator[Problem]:
    graph = _graph(root)
    for _ in range(_MOST_REPORTED):
        try:
            TopologicalSorter(graph).prepare()
        except CycleError as error:
            # graphlib lists each vertex before the one that refers to it.
            cycle: list[Vertex] = error.args[1][:0:-1]
            graph[cycle[-1]].remove(cycle[0])
            yield _problem([vertex for vertex in cycle if vertex[1] in vertex[0].module.declarations])
        else:
            return


def _graph(root: ModuleCall) -> dict[Vertex, list[Vertex]]:
    graph: dict[Vertex, list[Vertex]] = {}
    pending: list[Vertex] = [(root, key) for key in reversed(root.module.declarations)]
    while pending:
        vertex = call, key = pending.pop()
        if vertex in graph:
            continue
        # Two modules may use each other's outputs, so nothing can be said of one that was not read.
        unread = key[0] == "module" and key[1] not in call.children
        targets = () if unread or key in call.module.untrusted else dict.fromkeys(edges(vertex))
        graph[vertex] = [target for target in targets if target != vertex or _uses_itself(vertex)]
        pending += graph[vertex]
    return graph


def _uses_itself(vertex: Vertex) -> bool:
    body = _declaration(vertex).block.body
    own = body._replace(blocks=[block for block in body.blocks if block.type not in _MAY_NAME_ITSELF])
    return any(key == vertex[1] for key, _ in named_in(own))


def _declaration(vertex: Vertex) -> Declaration:
    return vertex[0].module.declarations[vertex[1]]


def _problem(cycle: list[Vertex]) -> Problem:
    """It is placed in the outermost module that it passes through."""
    start = cycle.index(min(cycle, key=lambda vertex: (len(vertex[0].folders), _declaration(vertex).where)))
    first, *others = (call.address + spelled(key) for call, key in cycle[start:] + cycle[:start])
    through = ", ".join(others[:_MOST_NAMED]) + (" and more" if len(others) > _MOST_NAMED else "")
    message = f"{first} depends on itself" + (f", through {through}" if others else "")
    return Problem(_declaration(cycle[start]).where, message, "cycle", (first, *others))
