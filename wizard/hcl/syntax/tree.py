"""The shapes of expressions and bodies, without the parse tree's punctuation."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple


class Constant(NamedTuple):
    line: int
    value: bool | int | Fraction | str | None


class Unreadable(NamedTuple):
    line: int
    reason: str


class Splat(NamedTuple):
    """`[*]` takes all the steps after it; the older `.*` only the dotted ones."""

    line: int
    steps: list[Expression]


class Traversal(NamedTuple):
    """A name or an expression, then attributes, indexes and splats."""

    line: int
    root: str | Expression
    steps: list[Expression]


class Call(NamedTuple):
    line: int
    name: str
    arguments: list[Expression]
    spread: bool


class TupleOf(NamedTuple):
    line: int
    elements: list[Expression]


class ObjectOf(NamedTuple):
    line: int
    entries: list[tuple[Expression, Expression]]


class Unary(NamedTuple):
    line: int
    operator: str
    operand: Expression


class Operations(NamedTuple):
    """Binary operators to apply from left to right. Flat, so that a long sum is not deep."""

    line: int
    first: Expression
    rest: list[tuple[str, Expression]]


class Conditional(NamedTuple):
    line: int
    condition: Expression
    if_true: Expression
    if_false: Expression


class For(NamedTuple):
    line: int
    names: list[str]
    collection: Expression
    key: Expression | None
    value: Expression
    condition: Expression | None
    grouped: bool


class Interpolation(NamedTuple):
    line: int
    parts: list[Expression]


Expression = (
    Constant | Unreadable | Splat | Traversal | Call | TupleOf | ObjectOf | Unary | Operations | Conditional
    | For | Interpolation
)  # fmt: skip


class Attribute(NamedTuple):
    line: int
    expression: Expression


class Body(NamedTuple):
    attributes: dict[str, Attribute]
    blocks: list[Block]


class Block(NamedTuple):
    line: int
    last_line: int
    type: str
    labels: list[str]
    body: Body

    @property
    def produces(self) -> str:
        """The type of the block, or of those that a dynamic block makes."""
        return self.labels[0] if self.type == "dynamic" and self.labels else self.type


class Comment(NamedTuple):
    line: int
    last_line: int
    text: str
    alone: bool


def constant_path(expression: Expression) -> list[str | int]:
    """The part of `a.b[0][c]` that needs no evaluation: a, b, 0. Empty for other expressions."""
    if type(expression) is not Traversal:
        return [expression.value] if type(expression) is Constant and type(expression.value) is str else []
    if type(expression.root) is not str:
        return []
    path: list[str | int] = [expression.root]
    for step in expression.steps:
        if type(step) is not Constant or not isinstance(step.value, (str, int)):
            break
        path.append(step.value)
    return path


def constant(body: Body, name: str) -> object:
    """The value of an attribute that Terraform requires to be literal, or None."""
    attribute = body.attributes.get(name)
    return attribute.expression.value if attribute and isinstance(attribute.expression, Constant) else None


def references(syntax: object) -> Iterator[list[str | int]]:
    """The constant paths of all names used anywhere in a piece of syntax."""
    pending = [syntax]
    while pending:
        item = pending.pop()
        if type(item) is Body:
            pending += [value for _, value in item.attributes.values() if type(value) is not Constant]
            pending += [block.body for block in item.blocks]
        elif type(item) is Traversal and isinstance(item.root, str):
            yield constant_path(item)
            pending += [step for step in item.steps if type(step) is not Constant]
        elif type(item) is not Constant and isinstance(item, (tuple, list)):
            pending += item
