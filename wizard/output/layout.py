"""White space, so that templates need not count it.

What `{{ }}` inserts is indented like the line that it is on. A line that gets OMIT, or has nothing else and gets
nothing, is dropped.
"""

import re
from functools import lru_cache

from wizard.align import align

# Quoting and `printable` keep these control characters out of users' text.
OMIT = "\x02"
_BREAK, _EMPTY = "\x01", "\x03"
_NEEDLESS_BLANKS = re.compile(r"(?<=[{\[]\n)\n+|\n+(?=\n *[}\]],?\n)|(?<=\n\n)\n+")


def inserted(value: object) -> str:
    text = str(value)
    if "\n" in text:
        return _resolve(text).strip("\n").replace("\n", _BREAK) or _EMPTY
    return text or _EMPTY


def _resolve(text: str) -> str:
    lines = []
    for line in text.split("\n"):
        if _EMPTY in line and not (line := line.replace(_EMPTY, "")).strip():
            continue
        if _BREAK in line:
            lines.append(line.replace(_BREAK, "\n" + " " * (len(line) - len(line.lstrip(" ")))))
        elif OMIT not in line:
            lines.append(line)
    return "\n".join(lines)


def as_text(rendered: str) -> str:
    text = re.sub(r"(?m) +$", "", _resolve(rendered))
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


@lru_cache(maxsize=256)  # Stages have most of their files in common.
def as_hcl(rendered: str) -> str:
    return align(_NEEDLESS_BLANKS.sub("", as_text(rendered)))
