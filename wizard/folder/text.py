"""Separates what a file says from how an editor or a formatter laid it out."""

import re

from wizard.align import align, unalign

_BOM = "\ufeff"
_ALIGNED_SUFFIXES = (".tf", ".hcl")


def plain(text: str) -> str:
    """The text with Unix line endings and no byte order mark."""
    return text.removeprefix(_BOM).replace("\r\n", "\n")


def normalised(name: str, text: str) -> str:
    """The form in which files are compared and merged."""
    text = plain(text)
    if text and not text.endswith("\n"):
        text += "\n"
    return unalign(text) if name.endswith(_ALIGNED_SUFFIXES) else text


def realigned(name: str, text: str) -> str:
    return align(text) if name.endswith(_ALIGNED_SUFFIXES) else text


def styled_like(model: str, text: str) -> str:
    """The text with the model's byte order mark and its more common line ending."""
    text = plain(text)
    if 2 * model.count("\r\n") > model.count("\n"):
        text = text.replace("\n", "\r\n")
    return _BOM + text if model.startswith(_BOM) else text


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Unlike str.splitlines, only a newline ends one."""
    return re.findall(r".*\n|.+", text)


def unified_diff(name: str, before: str | None, after: str | None) -> str:
    import difflib

    lines = difflib.unified_diff(
        split_lines(plain(before or "")),
        split_lines(plain(after or "")),
        "/dev/null" if before is None else f"a/{name}",
        "/dev/null" if after is None else f"b/{name}",
    )
    return "".join(line if line.endswith("\n") else line + "\n\\ No newline at end of file\n" for line in lines)
