"""Splits a line of a generated file into the pieces that are coloured differently.

The generated HCL has no heredocs or block comments, so a line can be read alone.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

_HCL = re.compile(
    r"""
      (?P<comment>(?:\#|//).*)
    | (?P<string>"(?:[^"\\$]|\\.|\$\{[^{}]*\}|\$)*")
    | (?P<name>[\w-]+(?=\s*=(?![=>])))
    | (?P<keyword>^\s*[\w-]+(?=(?:\s+"[^"]*")*\s*\{\}?$)|\b(?:for|in|if)\b)
    | (?P<literal>\b(?:true|false|null|\d+(?:\.\d+)?)\b)
    | (?P<function>\w+(?=\())
    | [\w.-]+
    """,
    re.VERBOSE,
)
_YAML = re.compile(r"""(?P<string>"(?:[^"\\]|\\.)*")|(?P<comment>(?<!\S)\#.*)|(?P<name>[\w-]+(?=:(?:\s|$)))|[\w.-]+""")
_MARKDOWN = re.compile(r"(?P<keyword>^#+ .*)|(?P<comment>^```.*)|(?P<string>`[^`]+`)")
_DIFF = re.compile(r"(?P<keyword>^(?:@@|\+\+\+|---|<{7}|={7}|>{7}|\|{7}).*)|(?P<inserted>^\+.*)|(?P<deleted>^-.*)")
_PLAIN = re.compile(r"(?P<comment>^#.*)")
_BY_ENDING = {"tf": _HCL, "hcl": _HCL, "tfvars": _HCL, "yaml": _YAML, "md": _MARKDOWN, "diff": _DIFF}

KINDS = ("comment", "string", "name", "keyword", "literal", "function", "inserted", "deleted")


def pieces(line: str, file_name: str) -> Iterator[tuple[str, str | None]]:
    """Text and its kind. Together the pieces are the whole line."""
    position = 0
    for found in _BY_ENDING.get(file_name.rpartition(".")[2], _PLAIN).finditer(line):
        if found.lastgroup:
            yield line[position : found.start()], None
            yield found[0], found.lastgroup
            position = found.end()
    yield line[position:], None


def changed_lines(before: str, after: str) -> frozenset[int]:
    """The lines of `after` that are new, from 0. A line that was only realigned is not."""
    old, new = ([" ".join(line.split()) for line in text.split("\n")] for text in (before, after))
    if len(old) == len(new):
        differing = frozenset(number for number, line in enumerate(new) if line != old[number])
        if len(differing) < 3:
            return differing
    return frozenset(
        number
        for change, _, _, start, end in SequenceMatcher(None, old, new).get_opcodes()
        if change != "equal"
        for number in range(start, end)
    )
