"""What an image is built from, and what must never be among it."""

import os
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from wizard.deploy.errors import Failure, Unusable
from wizard.deployment.build import Build, is_remote
from wizard.project.dockerignore import Ignored, ignore_file
from wizard.wording import shown

MOST_BYTES = 2**30
DOCKERFILE_IN_ARCHIVE = ".aca-wizard.Dockerfile"
_SECRETS = {
    "**/*.tfstate*": ("terraform.tfstate", "terraform.tfstate.backup"),
    "**/.terraform": (".terraform/terraform.tfstate",),
    "**/secrets.auto.tfvars": ("secrets.auto.tfvars",),
}


class Source(NamedTuple):
    build: Build
    context: Path | None
    """None for a repository that the builder fetches."""
    dockerfile: Path | None

    @property
    def where(self) -> str:
        return os.path.relpath(self.dockerfile) if self.dockerfile else self.build.context


def locate(build: Build, projects: list[Path]) -> Source:
    """In the first of the folders that has its Dockerfile."""
    if is_remote(build.context):
        return Source(build, None, None)
    for project in projects:
        context = (project / build.context.replace("\\", "/")).resolve()
        named = [project / build.dockerfile.replace("\\", "/")] if build.dockerfile else []
        for dockerfile in named or [context / "Dockerfile", context / "Containerfile"]:
            if dockerfile.is_file() and context.is_dir():
                return Source(build, context, dockerfile.resolve())
    wanted = shown(os.path.normpath(build.dockerfile or f"{build.context}/Dockerfile"))
    raise Unusable(f"There is no {wanted} in {projects[0].resolve()}. Name your project's folder with --source.")


def _read(file: Path) -> Ignored:
    return Ignored(file.read_text("utf-8-sig", "replace") if file.is_file() else "")


class Gap(NamedTuple):
    """The lines that an ignore file lacks to keep Terraform's secrets out of the image."""

    file: Path
    lines: list[str]

    def close(self) -> None:
        before = self.file.read_bytes() if self.file.exists() else b""
        ending = "\r\n" if b"\r\n" in before else "\n"
        lines = [*([""] if before else []), "# These hold secrets.", *self.lines, ""]
        try:
            with self.file.open("ab") as file:
                file.write(ending.join(lines).encode())
        except OSError as failure:
            raise Failure(f"{self.file} cannot be written: {failure.strerror}.") from None


def gap_in(source: Source, folder: Path, builder: str) -> Gap | None:
    if not (source.context and source.dockerfile and folder.resolve().is_relative_to(source.context)):
        return None
    file = ignore_file(source.context, source.dockerfile, builder)
    ignored, inside = _read(file), folder.resolve().relative_to(source.context)
    lines = [
        line for line, names in _SECRETS.items() if any((inside / name).as_posix() not in ignored for name in names)
    ]
    return Gap(file, lines) if lines else None


def _files(context: Path, ignored: Ignored) -> Iterator[Path]:
    for top, folders, files in os.walk(context):
        here = Path(top).relative_to(context)
        yield from (here / name for name in sorted([*folders, *files]) if (here / name).as_posix() not in ignored)
        # An exception may lie anywhere below what is ignored.
        folders[:] = [name for name in folders if ignored.has_exceptions or (here / name).as_posix() not in ignored]


def pack(source: Source, archive: IO[bytes]) -> None:
    """What Docker would send to its builder, and the Dockerfile, which may lie outside it."""
    assert source.context and source.dockerfile
    try:
        paths = list(_files(source.context, _read(ignore_file(source.context, source.dockerfile))))
        if sum((source.context / path).lstat().st_size for path in paths) > MOST_BYTES:
            raise Failure(f"{source.context} holds over 1 GiB to upload. Leave more out in its .dockerignore.")
        with tarfile.open(fileobj=archive, mode="w:gz", compresslevel=3) as packed:
            for path in paths:
                packed.add(source.context / path, path.as_posix(), recursive=False)
            packed.add(source.dockerfile, DOCKERFILE_IN_ARCHIVE)
    except OSError as failure:
        raise Failure(f"{failure.filename} cannot be read: {failure.strerror}.") from None
    archive.seek(0)
