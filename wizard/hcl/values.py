"""Values, what is known about those that are not known, and where each came from."""

from __future__ import annotations

import re
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from unicodedata import normalize

from wizard.hcl.diagnostics import Invalid, Location, Undecided
from wizard.hcl.limits import MAX_NESTING, MAX_STRING_LENGTH, MAX_VALUE_SIZE, LimitMet

if TYPE_CHECKING:
    from wizard.hcl.evaluation.instance import Instance

# "list" and "set" tell those from a tuple, and "map" tells one from an object.
CollectionType = Literal["", "list", "set", "map"]
_CHARACTERS_PER_ELEMENT = 16
# What tells the instances of a block apart in an address.
KEY = r'\[(?:[0-9]{1,9}|"(?:[^"\\]|\\.)*")\]'


class AfterApply(NamedTuple):
    """A value follows from an attribute that Terraform learns only when it applies."""

    address: str
    path: tuple[str | int, ...] | None
    """None for a part that the provider adds to an object which the configuration sets."""
    through: tuple[str, ...] = ()
    """Each `count` or `for_each` on the way, outermost first."""

    @property
    def attribute(self) -> str:
        return f"this part of {self.address}" if self.path is None else self.address + path_text(self.path)

    def __str__(self) -> str:
        way = "".join(f"{argument} is not known: " for argument in self.through)
        return f"{way}{self.attribute} is known only after apply"


class Unknown:
    __slots__ = ("cause",)

    def __init__(self, cause: str | AfterApply) -> None:
        """The cause outlives the functions and loops that a reference does not."""
        self.cause = cause

    @property
    def reason(self) -> str:
        return str(self.cause)

    def __repr__(self) -> str:
        return f"Unknown({self.reason!r})"


class Refused(Unknown):
    """The value of an expression that Terraform fails on."""

    __slots__ = ("fault",)

    def __init__(self, fault: str) -> None:
        self.fault = fault
        super().__init__(f"Terraform would refuse the value: {fault}")


class Unset(Unknown):
    """A variable that is given no value."""

    __slots__ = ("name",)

    def __init__(self, prefix: str, name: str) -> None:
        self.name = name
        super().__init__(f"{prefix}var.{name} has no value")


class AtLeast(Unknown):
    """The greater of a known number and an unknown one."""

    __slots__ = ("floor",)

    def __init__(self, cause: str | AfterApply, floor: object) -> None:
        self.floor = floor
        super().__init__(cause)


class Reference(Unknown):
    """An attribute that the configuration does not set. The empty path is the whole resource."""

    __slots__ = ("instance", "path")

    def __init__(self, instance: Instance, path: tuple[str | int, ...]) -> None:
        self.instance = instance
        self.path = path
        super().__init__(AfterApply(instance.address, path))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Reference) and (self.instance, self.path) == (other.instance, other.path)

    def __hash__(self) -> int:
        return hash((self.instance, self.path))

    def __repr__(self) -> str:
        return f"Reference({self.instance.address}{path_text(self.path)})"


class Template(Unknown):
    """A string of which some parts are known. No two known parts are adjacent."""

    __slots__ = ("parts",)

    def __init__(self, parts: Iterable[str | Unknown]) -> None:
        self.parts = tuple(parts)
        super().__init__(next((part.cause for part in self.parts if isinstance(part, Unknown)), ""))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Template) and self.parts == other.parts

    def __hash__(self) -> int:
        return hash(self.parts)

    def __repr__(self) -> str:
        return f"Template({self.parts!r})"


def path_text(path: Iterable[str | int]) -> str:
    return "".join(f".{step}" if isinstance(step, str) else f"[{step}]" for step in path)


def keyless(address: str) -> str:
    return re.sub(KEY, "", address) if "[" in address else address


def lies_in(path: str, roots: Iterable[str]) -> bool:
    """Whether a path or an address is one of these, or a part of one."""
    return any(f"{path}.".startswith((f"{root}.", f"{root}[")) for root in roots)


def check_length(length: int) -> None:
    if length > MAX_STRING_LENGTH:
        raise LimitMet(MAX_STRING_LENGTH, "characters in a string")


def check_size(size: int) -> None:
    if size > MAX_VALUE_SIZE:
        raise LimitMet(MAX_VALUE_SIZE, "elements in a value")


class Node:
    """A value with its provenance. Never changed once it has been handed out.

    `data` is a scalar, an Unknown, or a list or dict of nodes. `marked` says that the node is
    sensitive as a whole, `sensitive` that at least a part of it is, and `known` that no part is unknown.
    """

    __slots__ = (
        "chosen", "data", "depth", "encoded", "kind", "known", "marked", "read_at", "refers_to", "sensitive", "size",
        "where",
    )  # fmt: skip

    # Without this, Python would iterate for ever through __getitem__.
    __iter__ = None

    def __init__(self, data: Any, where: Location, kind: CollectionType = "") -> None:
        self.where = where
        self.kind = kind
        self.refers_to: Instance | None = None
        # Where that resource's argument was referred to. `where` is where the argument was set.
        self.read_at: Location | None = None
        self.encoded: Node | None = None
        self.marked = self.sensitive = False
        # Whether it is text that a conditional chose.
        self.chosen = False
        self.known = True
        self.size = self.depth = 1
        if data is None:
            pass
        elif isinstance(data, str):
            check_length(len(data))
            self.size += len(data) // _CHARACTERS_PER_ELEMENT
            data = normalize("NFC", data)
        elif isinstance(data, list):
            self._summarise(data)
        elif isinstance(data, dict):
            self.size += sum(map(len, data)) // _CHARACTERS_PER_ELEMENT
            self._summarise(data.values())
        elif isinstance(data, Unknown):
            self.known = False
            if isinstance(data, Reference):
                self.refers_to = data.instance
            elif isinstance(data, Template):
                length = sum(len(part) for part in data.parts if isinstance(part, str))
                self.size += len(data.parts) + length // _CHARACTERS_PER_ELEMENT
        self.data: Any = data

    def _summarise(self, children: Iterable[Node]) -> None:
        for child in children:
            self.size += child.size
            self.known &= child.known
            self.sensitive |= child.sensitive
            if child.depth >= self.depth:
                self.depth = child.depth + 1
        check_size(self.size)
        if self.depth > MAX_NESTING:
            raise LimitMet(MAX_NESTING, "levels of nesting")

    @property
    def value(self) -> Any:
        """Plain Python, built afresh on each use, in which any part may be an Unknown."""
        data = self.data
        if isinstance(data, list):
            return [child.value for child in data]
        if isinstance(data, dict):
            return {key: child.value for key, child in data.items()}
        return float(data) if type(data) is Fraction else data

    def __getitem__(self, key: str | int) -> Node:
        data = self.data
        if isinstance(data, dict) and key in data:
            return self.hand_down(data[key])
        if isinstance(data, list) and isinstance(key, int) and -len(data) <= key < len(data):
            return self.hand_down(data[key])
        if isinstance(data, Reference):
            return self.hand_down(Node(Reference(data.instance, (*data.path, key)), self.where))
        if isinstance(data, Unknown):
            return self.unknown(self.where)
        return null_at(self.where)

    def elements(self) -> list[Node] | None:
        """None if the value is unknown or no sequence, and empty if it is null."""
        if isinstance(self.data, list):
            return [self.hand_down(child) for child in self.data]
        return [] if self.data is None else None

    def entries(self) -> dict[str, Node] | None:
        """None if the value is unknown or no mapping, and empty if it is null."""
        if isinstance(self.data, dict):
            return {key: self.hand_down(child) for key, child in self.data.items()}
        return {} if self.data is None else None

    def decoded(self) -> Node:
        """What the JSON text in this node stands for, or the node itself if it holds none."""
        from wizard.hcl.json_text import decode  # That module builds nodes.

        if self.encoded is not None:
            return self.encoded.marked_if(self.marked)
        if not isinstance(self.data, str):
            return self
        try:
            return decode(self.data, lambda _: self.where).marked_if(self.sensitive)
        except (Invalid, Undecided, LimitMet):
            return self

    def copy(self) -> Node:
        twin = Node.__new__(Node)  # Far quicker than copy.copy, which goes through pickling hooks.
        twin.data, twin.where, twin.kind, twin.encoded = self.data, self.where, self.kind, self.encoded
        twin.refers_to, twin.read_at, twin.chosen, twin.known = self.refers_to, self.read_at, self.chosen, self.known
        twin.marked, twin.sensitive, twin.size, twin.depth = self.marked, self.sensitive, self.size, self.depth
        return twin

    def marked_if(self, sensitive: bool) -> Node:
        if not sensitive or self.marked:
            return self
        twin = self.copy()
        twin.marked = twin.sensitive = True
        return twin

    def attributed_to(self, instance: Instance | None) -> Node:
        if instance is None or instance is self.refers_to:
            return self
        twin = self.copy()
        # An unknown keeps pointing at the resource that will produce it.
        twin.refers_to = self.data.instance if isinstance(self.data, Reference) else instance
        return twin

    def hand_down(self, child: Node) -> Node:
        """A part of this value, or a conversion of it, with this value's provenance."""
        if self.refers_to is None and not self.marked:
            return child
        return child.attributed_to(self.refers_to).marked_if(self.marked)

    def converted(self, data: Any, kind: CollectionType = "") -> Node:
        return self.hand_down(Node(data, self.where, kind))

    def unknown(self, where: Location) -> Node:
        """Something computed from this value, which is at least partly unknown."""
        node = self
        while not isinstance(node.data, Unknown):
            children = node.data.values() if isinstance(node.data, dict) else node.data
            node = next(child for child in children if not child.known)
        return Node(Unknown(node.data.cause), where).marked_if(self.sensitive)

    def __repr__(self) -> str:
        shown = "(sensitive)" if self.sensitive else repr(self.value)
        return f"Node({shown}, {self.where.file}:{self.where.line})"


@lru_cache(maxsize=64)
def null_at(where: Location) -> Node:
    """A reader asks one block for many arguments that it lacks."""
    return Node(None, where)
