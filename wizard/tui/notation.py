"""Lists and mappings as lines of text. What a line cannot hold as it is stands in double quotes, as in JSON."""

import json
import re
from typing import Any

from wizard.wording import printable

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_REFERENCE = re.compile(r"\{\s*secret\s*:\s*(.*?)\s*\}")
_PAIR = re.compile(rf"\s*({_QUOTED}(?=\s*=)|[^=]*)\s*=?(.*)")


def one_line(value: Any) -> str:
    """Any answer, however malformed, as text that is safe to show."""
    if value is None:
        return ""
    return printable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def lines_to_text(items: Any) -> str:
    if not isinstance(items, list):
        return one_line(items)
    return "\n".join(_written(item) or '""' for item in items)


def text_to_lines(text: str) -> list[str]:
    return [_read(line) for line in text.split("\n") if line.strip()]


def pairs_to_text(pairs: Any) -> str:
    if not isinstance(pairs, dict):
        return one_line(pairs)
    return "\n".join(f"{_written_name(name)}={_written_value(value)}" for name, value in pairs.items())


def text_to_pairs(text: str, *, references: bool) -> dict[str, Any]:
    """With `references`, a value written {secret: name} refers to a secret."""
    pairs: dict[str, Any] = {}
    for line in filter(str.strip, text.split("\n")):
        pair = _PAIR.fullmatch(line)
        assert pair
        name, reference = _read(pair[1]), _REFERENCE.fullmatch(pair[2].strip())
        # Names are compared without their spaces, so a second one stays and draws its finding.
        while name in pairs:
            name += " "
        pairs[name] = {"secret": reference[1]} if references and reference else _read(pair[2])
    return pairs


def _written_name(name: str) -> str:
    return _quoted(name.strip()) if "=" in name or name.lstrip().startswith('"') else _written(name.strip())


def _written_value(value: Any) -> str:
    if isinstance(value, dict) and list(value) == ["secret"]:
        return f"{{secret: {one_line(value['secret'])}}}"
    return _quoted(value) if isinstance(value, str) and _REFERENCE.fullmatch(value) else _written(value)


def _written(value: Any) -> str:
    if not isinstance(value, str):
        return one_line(value)
    return value if value.isprintable() and _read(value) == value else _quoted(value)


def _quoted(text: str) -> str:
    return '"' + "".join(json.dumps(sign, ensure_ascii=not sign.isprintable())[1:-1] for sign in text) + '"'


def _read(written: str) -> str:
    written = written.strip()
    try:
        return str(json.loads(written)) if re.fullmatch(_QUOTED, written) else written
    except ValueError:
        return written
