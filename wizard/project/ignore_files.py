"""The lines that keep states, plans and .env files out of the user's images, and .env files out of git."""

import os
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

from wizard.deployment import Container, Deployment
from wizard.deployment.build import Build, is_remote
from wizard.folder.layout import STATE, can_be_written, is_within_reach, repository_of
from wizard.project.dockerignore import ignore_file
from wizard.project.review import Review

_TERRAFORMS = ("*.tfstate*", "*.tfplan", "tfplan*", "secrets.auto.tfvars", ".terraform", STATE)
# Not .env.production and the like, which frameworks read while they build, and which are meant to be committed.
_ENV_FILES = (".env", ".env.local", ".env.*.local")
_USUAL = Build(".", None, None, {})


def ignore_lines(reviews: Mapping[str, Review], folder: Path) -> dict[str, list[str]]:
    """By the name of an ignore file, as seen from the output folder."""
    folder = Path(os.path.realpath(folder))
    root = repository_of(folder)
    deployments = [review.deployment for review in reviews.values() if review.deployment]
    builds = dict.fromkeys(pair for item in deployments for pair in _builds(item, folder, root))
    # Both builders mostly read the same file.
    read_for = {ignore_file(*build, builder): build for build in builds for builder in ("docker", "podman")}
    files = {path: _build_lines(path, *build, folder) for path, build in read_for.items()}
    project = root or folder.parent
    places = (project, folder.parent, *(context for context, _ in builds))
    if folder != root and (any((place / ".env").is_file() for place in places) or (root and builds)):
        files[project / ".gitignore"] = _env_lines(project / ".gitignore", "")
    named = {Path(os.path.relpath(path, folder)).as_posix(): lines for path, lines in files.items()}
    return {name: lines for name, lines in named.items() if can_be_written(name) and is_within_reach(folder, name)}


def _builds(deployment: Deployment, folder: Path, root: Path | None) -> Iterator[tuple[Path, Path]]:
    """Each context with its Dockerfile. One above the folder takes the state in, whoever builds it."""
    piped = [item.build for item in deployment.pipeline.releases] if deployment.pipeline else []
    named = [item.build for item in deployment.all(Container) if item.build]
    for project in dict.fromkeys((folder.parent, root or folder) if folder != root else (folder,)):
        for build in (item for item in (*piped, *named, _USUAL) if not is_remote(item.context)):
            context = Path(os.path.realpath(project / build.context.replace("\\", "/")))
            given = build.dockerfile and Path(os.path.realpath(project / build.dockerfile.replace("\\", "/")))
            usual = next(filter(os.path.isfile, (context / "Dockerfile", context / "Containerfile")), None)
            dockerfile = given or usual or context / "Dockerfile"
            expected = build in piped and project == root
            found = any(map(os.path.isfile, (dockerfile, context / "Containerfile")))
            if (found or expected) and os.access(context, os.X_OK):
                yield context, dockerfile


def _build_lines(path: Path, context: Path, dockerfile: Path, folder: Path) -> list[str]:
    lines = _env_lines(path, "**/")
    if folder.is_relative_to(context):
        lines += [f"**/{pattern}" for pattern in _TERRAFORMS]
        inside = folder.relative_to(context).as_posix()
        # A plan can have any name. But a build that names the folder needs something in it.
        if folder != context and inside.isprintable() and inside.partition("/")[0] not in _text(dockerfile):
            lines.append(re.sub(r"[*?[\\]|^[!#]", r"\\\g<0>", inside))
    return lines


def _env_lines(path: Path, anywhere: str) -> list[str]:
    """Those of which the file says nothing yet. So `!.env` keeps one that is meant to ship."""
    lines = (line.strip() for line in _text(path).splitlines() if "env" in line)
    # To Docker, a plain .env means only the one at the top.
    patterns = [line.lstrip("!/").removeprefix("**/") for line in lines if line.startswith(("!", anywhere))]
    return [anywhere + name for name in _ENV_FILES if not any(fnmatchcase(name, pattern) for pattern in patterns)]


def _text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig", "replace")
    except OSError:
        return ""
