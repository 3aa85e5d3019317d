"""Functions of strings."""

import posixpath
import re
from collections.abc import Callable

from wizard.hcl.conversion import as_int, as_list, as_string, joined, text_part
from wizard.hcl.diagnostics import Invalid, Undecided
from wizard.hcl.functions.registry import function
from wizard.hcl.values import Node, Template, Unknown, check_length, check_size

# Python also counts these control characters as space.
_SPACE = re.compile(r"[^\S\x1c-\x1f]*")


def characters(text: str) -> list[str]:
    """Terraform counts what a reader sees as one character."""
    if text.isascii() and "\r\n" not in text:
        return list(text)
    import regex  # type: ignore[import-untyped]  # Slow to import, and rarely needed.

    return list(regex.findall(r"\X", text))


def _of_text(name: str, operation: Callable[[str], object]) -> None:
    function(name)(lambda text: operation(as_string(text)))


def _of_two_texts(name: str, operation: Callable[[str, str], object]) -> None:
    function(name)(lambda text, other: operation(as_string(text), as_string(other)))


def _each_letter(text: str, change: Callable[[str], str]) -> str:
    if text.isascii():
        return change(text)
    changed = "".join(map(change, text))
    if len(changed) != len(text):
        raise Undecided("the case of this text is not changed letter by letter")
    return changed


@function("lower")
def _lower(text: Node) -> str | Template:
    """The known pieces of a name stay known."""
    if isinstance(text.data, Template):
        return Template(_each_letter(part, str.lower) if isinstance(part, str) else part for part in text.data.parts)
    return _each_letter(as_string(text), str.lower)


def _title(text: str) -> str:
    if not text.isascii():
        raise Undecided("title() is evaluated for ASCII only")
    return re.sub(r"\b[a-z]", lambda match: match[0].upper(), text)


def _trim_space(text: str) -> str:
    for _ in range(2):
        text = _SPACE.sub("", text, count=1)[::-1]
    return text


def _basename(path: str) -> str:
    return posixpath.basename(path.rstrip("/")) or ("/" if path else ".")


def _dirname(path: str) -> str:
    return posixpath.normpath(re.sub("^/+", "/", posixpath.dirname(path)))


_of_text("upper", lambda text: _each_letter(text, str.upper))
_of_text("title", _title)
_of_text("trimspace", _trim_space)
_of_text("chomp", lambda text: text.rstrip("\r\n"))
_of_text("strrev", lambda text: "".join(reversed(characters(text))))
_of_text("basename", _basename)
_of_text("dirname", _dirname)
_of_two_texts("trim", str.strip)
_of_two_texts("trimprefix", str.removeprefix)
_of_two_texts("trimsuffix", str.removesuffix)
_of_two_texts("startswith", str.startswith)
_of_two_texts("endswith", str.endswith)
_of_two_texts("strcontains", str.__contains__)


@function("split")
def _split(separator: Node, subject: Node) -> list[str]:
    between, text = as_string(separator), as_string(subject)
    check_size(text.count(between))
    return text.split(between) if between else list(text)


@function("join")
def _join(separator: Node, first: Node, *others: Node) -> str | Unknown:
    between = text_part(separator)
    parts = [text_part(element) for sequence in (first, *others) for element in as_list(sequence)]
    return joined([piece for part in parts for piece in (between, part)][1:])


@function("substr")
def _substr(subject: Node, offset: Node, length: Node) -> str:
    start, count = as_int(offset), as_int(length)
    rest = characters(as_string(subject))[start:]
    if start < 0 and count == 0:
        raise Undecided("substr() with a negative offset and no length is not evaluated")
    return "".join(rest if count < 0 else rest[:count])


@function("indent")
def _indent(spaces: Node, subject: Node) -> str:
    width, text = as_int(spaces), as_string(subject)
    if width < 0:
        raise Invalid("indent() needs a width of 0 or more")
    check_length(width * (text.count("\n") + 1))
    return text.replace("\n", "\n" + " " * width)
