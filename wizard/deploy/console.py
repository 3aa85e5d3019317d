"""What a run shows and asks, with no secret in it."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Protocol
from urllib.parse import quote, quote_plus

from wizard import secrets
from wizard.deployment.findings import Finding
from wizard.wording import printable

_LONGEST_PAUSE = 10
_REMINDER_SECONDS = 30
# A shorter secret would blot out parts of words, and so give itself away.
_SHORTEST_SECRET = 4
# Go's JSON, and so Terraform's, escapes these too.
_HTML_ESCAPES = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&"}


class Terminal(Protocol):
    def heading(self, text: str) -> None: ...
    def line(self, text: str) -> None: ...
    def finding(self, finding: Finding) -> None: ...
    def agrees(self, question: str) -> bool: ...
    def types(self, question: str, word: str) -> bool: ...
    def secret(self, question: str) -> str | None:
        """None if there is nobody to ask."""


def duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}m{rest:02}s" if minutes else f"{rest}s"


class Console:
    def __init__(self, terminal: Terminal) -> None:
        self.terminal = terminal
        self._secrets: set[str] = set()

    def hide(self, values: Iterable[str]) -> None:
        """Also line by line, and as a URL, JSON or Python would spell them."""
        for value in values:
            as_json = json.dumps(value, ensure_ascii=False)[1:-1]
            forms = {value, *map(str.strip, value.splitlines()), quote(value, safe=""), quote_plus(value)}
            forms |= {as_json, as_json.translate(_HTML_ESCAPES), json.dumps(value)[1:-1], repr(value)[1:-1]}
            self._secrets |= {form for form in forms if len(form) >= _SHORTEST_SECRET}

    def safe(self, text: str, *, foreign: bool = False) -> str:
        """A `foreign` text, such as a log, also loses whatever looks like a secret."""
        for secret in sorted(self._secrets, key=len, reverse=True):
            text = text.replace(secret, secrets.HIDDEN)
        lines = (secrets.masked(line, secrets.LIKELY) if foreign else line for line in text.split("\n"))
        return "\n".join(printable(line.rstrip().expandtabs(4)) for line in lines)

    def say(self, text: str, *, foreign: bool = False) -> None:
        for line in self.safe(text, foreign=foreign).split("\n"):
            self.terminal.line(line)

    def polls(self, seconds: float, state: Callable[[], str]) -> Iterator[None]:
        """Yields at once, and then ever more slowly until the time is up. Now and then it says how things stand."""
        start, pause = time.monotonic(), 0.5
        reminded = start
        while True:
            yield
            now = time.monotonic()
            if now - start >= seconds:
                return
            if now - reminded >= _REMINDER_SECONDS:
                reminded = now
                self.say(f"{state()} ({duration(now - start)})")
            time.sleep(min(pause, start + seconds - now))
            pause = min(pause * 1.5, _LONGEST_PAUSE)
