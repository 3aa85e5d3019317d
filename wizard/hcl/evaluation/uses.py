"""Where a module's blocks read the attributes of its resources, whether or not anything evaluates them."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard.hcl.diagnostics import Location
from wizard.hcl.evaluation.module import Declaration, Key, Module, key_of
from wizard.hcl.syntax import tree as syntax
from wizard.hcl.syntax.tree import constant_path

_REPEATING = {"count", "for_each"}
_NEVER_EVALUATED = ("depends_on", "replace_triggered_by")


class Use(NamedTuple):
    path: tuple[str | int, ...]
    """From the attribute on, as far as it is constant."""
    where: Location
    decoded: bool
    """Whether the attribute is given to jsondecode(), and the rest of the path follows that."""
    certain: bool
    """False if a condition or a count may keep it from being evaluated."""


def uses_in(module: Module) -> dict[Key, list[Use]]:
    """Without those in try() or can(), which may be meant to fail."""
    found: dict[Key, list[Use]] = {}
    for declaration in module.declarations.values():
        for traversal, after, certain in _traversals(declaration):
            key = key_of(constant_path(traversal))
            if key[0] not in ("resource", "data") or not (target := module.declarations.get(key)):
                continue
            steps = traversal.steps[1 if key[0] == "resource" else 2 :]
            if _REPEATING & target.block.body.attributes.keys():
                steps = [*steps[0].steps, *steps[1:]] if steps and isinstance(steps[0], syntax.Splat) else steps[1:]
            decoded = after is not None and len(steps) == 1
            whole = traversal._replace(steps=[*steps, *(after if after and decoded else ())])
            if path := tuple(constant_path(whole)[1:]):
                found.setdefault(key, []).append(
                    Use(path, Location(declaration.file, traversal.line), decoded, certain)
                )
    return found


def _traversals(declaration: Declaration) -> Iterator[tuple[syntax.Traversal, list[syntax.Expression] | None, bool]]:
    """Each with the steps after the jsondecode() around it, if there is one."""
    body = declaration.block.body
    pending: list[tuple[object, bool]] = [(body, not declaration.enabled and not _REPEATING & body.attributes.keys())]
    while pending:
        item, certain = pending.pop()
        match item:
            case syntax.Call(name="try" | "can") | syntax.Constant():
                pass
            case syntax.Traversal(root=syntax.Call(_, "jsondecode", [syntax.Traversal(root=str()) as inner])):
                yield inner, item.steps, certain
            case syntax.Call(_, "jsondecode", [syntax.Traversal(root=str()) as inner]):
                yield inner, [], certain
            case syntax.Traversal(root=str()):
                yield item, None, certain
                pending.append((item.steps, certain))
            case dict():
                pending += [(part, certain) for name, part in item.items() if name not in _NEVER_EVALUATED]
            case tuple() | list():
                optional = isinstance(item, syntax.Conditional | syntax.For) or (
                    isinstance(item, syntax.Block) and item.type == "dynamic"
                )
                pending += [(part, certain and not optional) for part in item if isinstance(part, tuple | list | dict)]
