"""Keeps what looks like a password out of the draft's file."""

from collections.abc import Callable, Iterator
from typing import Any

from wizard import secrets
from wizard.answers.scalars import WITHHELD
from wizard.interview.draft_file import digest

# Here a name says what its value is. Elsewhere, `secret: db` only names a secret.
_NAMED_VALUES = ("env", "tags", "metadata", "args")
_COMMANDS = ("command", "args")
_NEVER_ASKED = ("value", "password")


def withheld(data: Any, saved: Any) -> Any:
    """A value that the `saved` answers hold anyway leaves a digest, by which it is found there again."""
    in_the_file = set(_texts(saved))

    def replace(text: str, is_secret: bool) -> str:
        if not is_secret:
            return text
        return WITHHELD + digest(text) if text in in_the_file else WITHHELD

    return _mapped(data, replace)


def restored(data: Any, saved: Any) -> Any:
    """What cannot be found again draws a finding."""
    found = {WITHHELD + digest(text): text for text in _texts(saved)}
    return _mapped(data, lambda text, _: found.get(text, WITHHELD) if text.startswith(WITHHELD) else text)


def _mapped(value: Any, change: Callable[[str, bool], str], key: str = "", around: str = "") -> Any:
    """`key` is what the value stands under, and `around` what that stands under."""
    if isinstance(value, dict):
        return {_mapped(name, change, "", key): _mapped(item, change, name, key) for name, item in value.items()}
    if isinstance(value, list) and key in _COMMANDS and all(isinstance(word, str) for word in value):
        return [change(word, bool(judged)) for word, judged in zip(value, secrets.judge_command(value), strict=True)]
    if isinstance(value, list):
        return [_mapped(item, change, key, around) for item in value]
    if not isinstance(value, str):
        return value
    if around in _NAMED_VALUES or key in (*_NAMED_VALUES, *_COMMANDS, "format"):
        return change(value, bool(secrets.judge(value, key if around in _NAMED_VALUES else "")))
    # An ID or an image's tag can be a long word too, so here it takes more.
    return change(value, key in _NEVER_ASKED or secrets.judge(value) >= secrets.POSSIBLE)


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in (*value, *value.values()) if isinstance(value, dict) else value:
            yield from _texts(item)
