"""What a module's blocks refer to, and whether the module declares it."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard.hcl.diagnostics import Location, Problem
from wizard.hcl.evaluation.module import Declaration, Key, Module, key_of, spelled
from wizard.hcl.syntax import tree as syntax
from wizard.hcl.syntax.tree import Block, Body, constant_path

BUILT_IN = frozenset({"count", "each", "ephemeral", "path", "self", "terraform", "tofu"})
# By kind of block, the arguments that name a provider, a type or an attribute, and so refer to no value.
_NO_REFERENCES = {
    "resource": ("provider",),
    "data": ("provider",),
    "module": ("providers",),
    "variable": ("type",),
    "lifecycle": ("ignore_changes",),
    "action_trigger": ("actions",),
}
_NESTED = (tuple, list)
_NAMED = ("var", "local", "module", "data")


class Declared(NamedTuple):
    where: Location
    refers_to: frozenset[str]
    """The addresses that it names directly, whether they are declared or not."""


def declared_in(module: Module) -> dict[str, Declared]:
    return {
        spelled(key): Declared(declaration.where, frozenset(spelled(name) for name, _ in _used_by(declaration)))
        for key, declaration in module.declarations.items()
    }


def undeclared(module: Module) -> Iterator[Problem]:
    if module.has_unread_files:
        return
    # Telling a loop's own names from others is slow, and only needed where some name is no declaration.
    doubtful = (
        item
        for key, item in module.declarations.items()
        if any(name not in module.declarations for name, _ in module.references[key])
    )
    for declaration in (*doubtful, *module.providers):
        for key, where in _used_by(declaration):
            # JSON does not always tell a dynamic block from an object, so an iterator can look like a resource.
            if key not in module.declarations and (key[0] in _NAMED or not where.file.endswith(".json")):
                message = f"{spelled(key)} is referred to here, but no file declares it"
                yield Problem(where, message, "undeclared", (spelled(key),))


def _used_by(declaration: Declaration) -> Iterator[tuple[Key, Location]]:
    for name, piece in _pieces(declaration.block):
        for traversal in _free(piece):
            key = key_of(constant_path(traversal))
            if len(key) == (3 if key[0] in ("resource", "data") else 2):
                yield key, Location(declaration.file_of(name), traversal.line)


def _pieces(block: Block) -> Iterator[tuple[str, object]]:
    skipped = _NO_REFERENCES.get(block.type, ())
    yield from ((name, item.expression) for name, item in block.body.attributes.items() if name not in skipped)
    yield from ((inner.produces, inner) for inner in block.body.blocks)


def _free(piece: object) -> Iterator[syntax.Traversal]:
    """The names that no `for` or `dynamic` around them introduces."""
    pending = [(piece, BUILT_IN)]
    while pending:
        item, bound = pending.pop()
        if isinstance(item, syntax.Constant):
            continue
        if isinstance(item, Block):
            inner = bound | {_iterator(item.body) or item.produces} if item.type == "dynamic" else bound
            pending += [(part, inner) for _, part in _pieces(item)]
        elif isinstance(item, syntax.For):
            pending += [(item.collection, bound), ([item.key, item.value, item.condition], bound | set(item.names))]
        elif isinstance(item, syntax.Traversal) and isinstance(item.root, str):
            if item.root not in bound:
                yield item
            pending += [(step, bound) for step in item.steps if not isinstance(step, syntax.Constant)]
        elif isinstance(item, tuple | list):
            pending += [(part, bound) for part in item if isinstance(part, _NESTED)]


def _iterator(body: Body) -> str:
    names = constant_path(body.attributes["iterator"].expression) if "iterator" in body.attributes else []
    return str(names[0]) if names else ""
