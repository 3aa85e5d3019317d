"""Values that may be unknown, and where each one came from."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    from wizard.deployment.node import Resource

T = TypeVar("T")
AnswerPath: TypeAlias = tuple[str | int, ...]


class Origin(NamedTuple):
    """An answer, a line of a file, or both."""

    path: AnswerPath = ()
    file: str | None = None
    line: int | None = None

    def child(self, *keys: str | int) -> Origin:
        return Origin(self.path + keys, None, self.line) if self.file is None else self


def answer(*path: str | int) -> Origin:
    return Origin(path)


def dotted(path: AnswerPath) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")


class Unknown:
    """A value that cannot be known offline."""

    credential: str | None = None
    """The address of a key, password or connection string that the value is or holds."""
    awaits: str | None = None
    """The attribute that it follows from, if that is one which Terraform learns only when it applies."""

    def __init__(self, reason: str = "not known before the apply", *, given: bool = False) -> None:
        self.reason = reason
        self.given = given
        """Whether it is at least certain not to be null."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.reason!r})"


class Variable(Unknown):
    """A secret that the user passes to Terraform."""

    def __init__(self, name: str, description: str) -> None:
        super().__init__(f"comes from var.{name}")
        self.name = name
        self.description = description


class Attribute(Unknown):
    """Something that Azure reports about a resource once it exists, such as its login server."""

    def __init__(self, resource: Resource, name: str) -> None:
        super().__init__()
        self.resource = resource
        self.name = name


class Unique(Unknown):
    """A global name: a stem, then characters that Terraform derives from the subscription."""

    SUFFIX_LENGTH = 8

    def __init__(self, stem: str) -> None:
        super().__init__("ends in characters derived from the subscription")
        self.stem = stem

    def __str__(self) -> str:
        return f"{self.stem}…"


class Partly(Unknown):
    """Text of which some pieces are known. Something unknown lies between each piece and the next."""

    def __init__(self, reason: str, pieces: tuple[str, ...]) -> None:
        super().__init__(reason, given=True)
        self.pieces = pieces

    def __str__(self) -> str:
        return "…".join(self.pieces)


class Reference(Unknown):
    """A value in the user's own Terraform."""

    def __init__(self, address: str) -> None:
        super().__init__(f"comes from {address}", given=True)
        self.address = address


class FromFiles(Unknown):
    """The text of a file of the project, which Terraform reads, or else a hash of several."""

    def __init__(self, *paths: str, hashed: bool = False) -> None:
        """The paths start at the folder of the Terraform."""
        super().__init__("is read from a file", given=True)
        self.paths, self.hashed = paths, hashed


class Encoded(Unknown):
    """A value with every character escaped that has a meaning in a URL."""

    def __init__(self, value: Unknown) -> None:
        super().__init__(value.reason, given=True)
        self.value = value


class Composed(Partly):
    """Text of which it is known where each unknown piece comes from, such as a database's URL."""

    def __init__(self, *parts: str | Unknown) -> None:
        self.parts: list[str | Unknown] = []
        for part in parts:
            self.parts += part.parts if isinstance(part, Composed) else [part]
        super().__init__(UNKNOWN.reason, known_pieces(self.parts))


def known_pieces(parts: Iterable[object]) -> tuple[str, ...]:
    """The text before, between and after the parts that are not text."""
    pieces = [""]
    for part in parts:
        if isinstance(part, str):
            pieces[-1] += part
        elif pieces[-1] or len(pieces) == 1:
            pieces.append("")
    return tuple(pieces)


def composed(*parts: str | Unknown) -> str | Unknown:
    """The parts as one value, of the plainest class that holds it."""
    given = [part for part in parts if part != ""]
    texts = [part for part in given if isinstance(part, str)]
    return "".join(texts) if texts == given else given[0] if len(given) == 1 else Composed(*given)


def ingredients(value: object) -> Iterator[object]:
    """The value itself, or those that it is made of."""
    if isinstance(value, (Composed, dict)):
        for part in value.parts if isinstance(value, Composed) else value.values():
            yield from ingredients(part)
    else:
        yield value.value if isinstance(value, Encoded) else value


class Sensitive(Unknown):
    """A value that Terraform treats as a secret. It is never kept, so it cannot be shown."""


class Malformed(NamedTuple):
    """Text that is not of the form that its setting takes."""

    at: Origin
    text: str
    expected: str
    example: str


UNKNOWN = Unknown()
Maybe: TypeAlias = T | Unknown


class NotKnown(Exception):
    """Raised by `need`. A rule that meets it gives no verdict, and is listed as unchecked."""


PASSED_OVER: ContextVar[list[Unknown]] = ContextVar("passed_over")
"""Collects the lists that `seen` took as empty, so that the rule which asked can be listed as unchecked."""


def known(value: Maybe[T]) -> TypeIs[T]:
    return not isinstance(value, Unknown)


def need(value: Maybe[T]) -> T:
    if isinstance(value, Unknown):
        raise NotKnown(value.reason)
    return value


def seen(values: Maybe[list[T]]) -> list[T]:
    """The items that are known to be there, for questions that no unseen item could change."""
    if not isinstance(values, Unknown):
        return values
    PASSED_OVER.get([]).append(values)
    return []


def gib(memory: float) -> str:
    return f"{memory:.10g}Gi"
