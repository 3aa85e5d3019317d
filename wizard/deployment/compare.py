"""Where two deployments differ."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from wizard.deployment.node import Node, Resource
from wizard.deployment.values import (
    AnswerPath,
    Attribute,
    Composed,
    Encoded,
    FromFiles,
    Partly,
    Reference,
    Unique,
    Unknown,
    Variable,
)


class Difference(NamedTuple):
    path: AnswerPath
    before: Any
    after: Any


def key(resource: Resource) -> tuple[type, str, bool]:
    """What makes it the same resource in two plans of one project."""
    return type(resource), resource.label, resource.existing


def is_named(resource: Resource, name: str) -> bool:
    """Whether it may have this name in Azure, which for a global one ends in characters that are not known here."""
    own, name = resource.name, name.lower()
    start = own.stem if isinstance(own, Unique) else own.pieces[0] if isinstance(own, Partly) else None
    if start:
        return name.startswith(start.lower()) and len(name) == len(start) + Unique.SUFFIX_LENGTH
    return isinstance(own, str) and own.lower() == name


def links_of(resource: Resource) -> Iterator[Resource]:
    """The resources that it names, or takes a value from."""
    for _, value in (setting for part in resource.walk() for setting in part.settings()):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(linked := item.resource if isinstance(item, Attribute) else item, Resource):
                yield linked


def _identity(value: Any) -> Any:
    match value:
        case Resource():
            return key(value), value.id or (value.name if value.existing else None)
        case Variable():
            return Variable, value.name
        case Unique():
            return Unique, value.stem
        case Attribute():
            return _identity(value.resource), value.name
        case Reference():
            return Reference, value.address
        case FromFiles():
            return FromFiles, value.paths
        case Encoded():
            return Encoded, _identity(value.value)
        case Composed():
            return tuple(map(_identity, value.parts))
        case dict():
            return {name: _identity(item) for name, item in value.items()}
        case Unknown():
            return Unknown
    return value


def is_reordered(path: AnswerPath, before: list[Any], after: list[Any]) -> bool:
    """Whether these are the same variables, or the same secrets, in another order."""
    if not path or path[-1] not in ("env", "secrets"):
        return False
    old, new = ([getattr(item, "name", None) for item in side] for side in (before, after))
    return (
        all(isinstance(name, str) for name in old + new)
        and old != new
        and sorted(map(str, old)) == sorted(map(str, new))
    )


def differences(before: Any, after: Any, path: AnswerPath = ()) -> Iterator[Difference]:
    """Between two nodes, setting by setting. A link counts as changed only if it leads elsewhere."""
    if isinstance(before, Node) and type(after) is type(before) and not (path and isinstance(before, Resource)):
        for name, value in before.settings():
            yield from differences(value, getattr(after, name), (*path, name))
    elif isinstance(before, list) and isinstance(after, list):
        if len(before) != len(after):
            yield Difference(path, before, after)
            return
        if is_reordered(path, before, after):
            # By position, one variable would seem to have taken another's value.
            yield Difference(path, before, after)
            by_name = {item.name: item for item in before}
            before = [by_name[item.name] for item in after]
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from differences(*pair, (*path, index))
    elif _identity(before) != _identity(after):
        yield Difference(path, before, after)
