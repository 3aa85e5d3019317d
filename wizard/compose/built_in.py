"""What an image that the project builds has inside it, where no answer can change it."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from wizard.compose.binds import Binds, walk
from wizard.compose.files import Files, is_file
from wizard.compose.service import Service
from wizard.compose.text import Place, Text
from wizard.project.dockerignore import Ignored, ignore_file

_MANIFESTS = (
    "package.json",
    "requirements.txt",
    "pyproject.toml",
    "Pipfile",
    "Gemfile",
    "composer.json",
    "go.mod",
    "Cargo.toml",
)
_READS_ENV = re.compile(
    r"""(?i)dotenv|django-environ|decouple|pydantic[-_]settings|laravel/framework|nestjs/config"""
    r"""|"next":|(?<![\w.])\.env["']"""
)
_NAMES_ENV = re.compile(r"(?<![\w.])\.env(?![\w.-])")
_SOURCE = re.compile(r".*\.(py|[cm]?js|ts|php|rb|go|rs|exs|prisma|properties|sql)|database\.yml")
_MOST_SOURCES = 150
_SCRIPT = re.compile(r"[\w./-]*?([\w.-]+\.(?:sh|bash)|entrypoint|docker-entrypoint|start)\b(?![\w.-])")


def start_lines(service: Service, binds: Binds) -> list[Text]:
    """The Dockerfile's command, and the scripts of the project that it starts."""
    dockerfile, line = service.dockerfile, service.command_line
    lines = [text for text in (dockerfile.entrypoint, dockerfile.command) if text and text in line]
    read: set[Path] = set()
    # A start script often only calls others.
    for _ in range(2):
        for path in _scripts(service, set(_SCRIPT.findall(" ".join([line, *lines])[:20_000]))):
            if path not in read and binds.files.holds_text(path):
                lines += binds.lines(path)
            read.add(path)
    return lines


def _scripts(service: Service, names: set[str]) -> Iterator[Path]:
    if not service.context or not names:
        return
    # A base image may copy the context by itself.
    for source in (*(copy.source for copy in service.dockerfile.copies), "."):
        path = service.context / source
        yield from [path] if path.name in names else []
        yield from (path / folder / name for folder in (".", "bin", "docker", "scripts") for name in sorted(names))


def take_env_file(service: Service, files: Files) -> None:
    """The build leaves .env out, so that its passwords reach no registry. Code that loads it gets its variables."""
    context = service.context
    if not context or not files.holds(path := context / ".env") or not is_file(path):
        return
    if any(file.source == path for file in service.files):
        return
    copies = [source for source, _ in service.dockerfile.copies if source == "." or fnmatchcase(".env", source)]
    mounted = [mount for mount in service.mounts if mount.kind == "bind" and mount.folder / mount.source == context]
    if not mounted and (not copies or _is_ignored(service, context, files)):
        return
    name, at = files.name(path), copies[0].at if copies else mounted[0].at
    start = f"{name} is kept out of the image of {service.name}"
    reader: Place | None
    if by_name := next((text for text in (*copies, *service.started, *service.words) if _NAMES_ENV.search(text)), None):
        reader, fix = by_name.at, "Remove that from this line, or add the file to its files."
        service.obstacle(by_name.at, f"{start}, but this line needs it there.", fix, "files")
    else:
        reader = mention(_READS_ENV, context, files)
    given = files.variables(path, {}) if reader else {}
    added = {key: value for key, value in given.items() if value is not None and key not in service.env}
    if reader and added:
        service.env = added | service.env
        if not by_name:
            problem = f"{start}, and its code seems to read it from there. It gets its variables from Azure instead."
            service.obstacle(reader, problem, "Check that the code starts without the file.")
    elif not by_name:
        service.note("left out", at, f"{start}, as it may hold passwords.", "The app gets its variables from Azure.")


def _is_ignored(service: Service, context: Path, files: Files) -> bool:
    path = ignore_file(context, context / str(service.tree("build").get("dockerfile") or "Dockerfile"))
    return files.holds_text(path) and ".env" in Ignored(path.read_text("utf-8-sig"))


def mention(pattern: re.Pattern[str], context: Path, files: Files) -> Place | None:
    """The first, in the lists of dependencies or in the code that is nearest to the top."""
    sources = (path for path in islice(walk(context), 20 * _MOST_SOURCES) if _SOURCE.fullmatch(path.name))
    nearest = sorted(sources, key=lambda path: len(path.parts))[:_MOST_SOURCES] if files.holds(context) else []
    for path in (*(context / name for name in _MANIFESTS), *nearest):
        text = path.read_text("utf-8-sig") if files.holds_text(path) else ""
        if found := pattern.search(text):
            return Place(files.name(path), text.count("\n", 0, found.start()) + 1)
    return None
