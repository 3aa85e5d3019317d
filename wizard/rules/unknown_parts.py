"""The parts that an unknown list or block stands for. No rule meets them, so each would be skipped silently."""

import inspect
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple, get_args

from wizard import deployment as model
from wizard.deployment import Deployment, Node, Resource
from wizard.deployment.values import Origin, Unknown


class UnknownPart(NamedTuple):
    kind: type[Node]
    owner: Resource
    value: Unknown
    at: Origin


def unknown_parts(deployment: Deployment) -> Iterator[UnknownPart]:
    for part, owner in deployment.owners.items():
        if owner.address and not owner.existing:
            values = vars(part)
            for setting, kinds in _parts_by_setting(type(part)).items():  # type: ignore[arg-type]
                if isinstance(value := values[setting], Unknown):
                    yield from (UnknownPart(kind, owner, value, part.origin(setting)) for kind in kinds)


@cache
def _parts_by_setting(kind: type[Node]) -> dict[str, list[type[Node]]]:
    hints = inspect.get_annotations(kind, locals=vars(model), eval_str=True)
    found = {name: list(_parts_in(hint)) for name, hint in hints.items()}
    inherited = (_parts_by_setting(base) for base in kind.__bases__ if issubclass(base, Node))  # type: ignore[arg-type]
    found = {name: parts for settings in inherited for name, parts in settings.items()} | found
    return {name: parts for name, parts in found.items() if parts}


def _parts_in(hint: object) -> Iterator[type[Node]]:
    if isinstance(hint, type) and issubclass(hint, Node) and not issubclass(hint, Resource):
        yield hint
        for parts in _parts_by_setting(hint).values():  # type: ignore[arg-type]
            yield from parts
    for argument in get_args(hint):
        yield from _parts_in(argument)
