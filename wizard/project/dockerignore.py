"""Which ignore file a builder reads, and what that keeps out of a build's context."""

import os
import re
from contextlib import suppress
from pathlib import Path

_TOKEN = re.compile(r"(?:\*{2,}/?)+|\[[^][]+\]|\\?.")


def ignore_file(context: Path, dockerfile: Path, builder: str = "docker") -> Path:
    """A builder reads only the first that it finds. The one that is returned may not exist."""
    preferred = [Path(f"{dockerfile}.dockerignore")]
    if builder == "podman":
        preferred += [Path(f"{dockerfile}.containerignore"), context / ".containerignore"]
    return next(filter(os.path.isfile, preferred), context / ".dockerignore")


class Ignored:
    """The last pattern that fits a path, or a folder above it, decides. Unlike git's, each starts at the root."""

    def __init__(self, text: str) -> None:
        self._patterns: list[tuple[re.Pattern[str], bool]] = []
        for line in text.splitlines():
            if not line.startswith("#") and (pattern := line.strip().removeprefix("!").strip()):
                # The builder reports a malformed one.
                with suppress(re.error):
                    self._patterns.append((_compiled(pattern), not line.strip().startswith("!")))
        self.has_exceptions = not all(ignores for _, ignores in self._patterns)

    def __contains__(self, path: str) -> bool:
        return next((ignores for pattern, ignores in reversed(self._patterns) if pattern.fullmatch(path)), False)


def _compiled(pattern: str) -> re.Pattern[str]:
    pattern = os.path.normpath(pattern).replace(os.sep, "/").lstrip("/")

    def translated(found: re.Match[str]) -> str:
        token = found[0]
        if token.startswith("**"):
            # It stands for folders, except at either end, as in **.pem or logs/**.
            at_an_end = found.start() == 0 or found.end() == len(pattern)
            return ".*" if at_an_end and not token.endswith("/") else "(?:.*/)?"
        if token.startswith("[") and len(token) > 1:
            return token
        return {"*": "[^/]*", "?": "[^/]"}.get(token) or re.escape(token[-1])

    return re.compile(f"{_TOKEN.sub(translated, pattern)}(?:/.*)?", re.DOTALL)
