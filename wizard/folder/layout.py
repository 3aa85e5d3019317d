"""Where things live in a folder, and which names may be used there."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from wizard.folder.errors import FolderError

STATE = ".aca-wizard"
RECORD = f"{STATE}/record.json"
GITIGNORE = f"{STATE}/.gitignore"
LOCK = f"{STATE}/lock"
STAGING = f"{STATE}/staging"
JOURNAL = f"{STAGING}/journal.json"
BACKUPS = f"{STATE}/backups"
WORKFLOWS = ".github/workflows"

# The only names that lead out of the folder: a workflow of the repository around it, and that workflow's folders.
_IN_REPOSITORY = re.compile(r"((?:\.\./)+)\.github(/workflows(/\w[\w.-]*\.ya?ml)?)?", re.ASCII)
# And the user's ignore files around the folder, to which lines are only ever added.
_IGNORE_FILE = re.compile(r"((?:\.\./)+)(.*\.(?:docker|container|git)ignore)")
_NOT_SEARCHED = frozenset({"node_modules", "__pycache__", "site-packages", "vendor"})
_DEEPEST_SEARCHED = 6


def stays_inside(name: str) -> bool:
    """Whether a name is a relative path below the folder and outside git's files, on every system."""
    # Windows ignores dots and spaces at the end of a name.
    parts = {part.rstrip(". ").lower() for part in name.split("/")}
    return name.isprintable() and not re.search(r"[\\:]", name) and parts.isdisjoint({"", ".git"})


def can_be_written(name: str) -> bool:
    ignore_file = _IGNORE_FILE.fullmatch(name)
    return stays_inside(ignore_file[2] if ignore_file else name) or bool(_IN_REPOSITORY.fullmatch(name))


def can_be_generated(name: str) -> bool:
    return bool(_IN_REPOSITORY.fullmatch(name)) or (
        stays_inside(name) and name.split("/")[0].rstrip(". ").lower() != STATE
    )


def repository_file(name: str) -> str | None:
    """For a generated file that belongs to the repository and not to the folder, its path from the root."""
    rest = re.sub(r"^(\.\./)+", "", name)
    return rest if rest.startswith(f"{WORKFLOWS}/") else None


def project_above(folder: Path) -> Path | None:
    """The generated folder of which this one is a part, such as a stage."""
    # The record is searched as text, which also works while git's conflict markers are in it.
    with suppress(OSError, ValueError):
        real = folder.resolve()
        if (
            not (folder / STATE).exists()
            and f'"{real.name}/versions.tf": ['.encode() in (real.parent / RECORD).read_bytes()
        ):
            return Path(os.path.normpath(folder / ".."))
    return None


def repository_of(folder: Path) -> Path | None:
    """The root of the git repository that holds the folder, or will hold it."""
    real = Path(os.path.realpath(folder))
    return next((path for path in (real, *real.parents) if (path / ".git").exists()), None)


def path_in_repository(folder: Path) -> str | None:
    root = repository_of(folder)
    return Path(os.path.realpath(folder)).relative_to(root).as_posix() if root else None


def generated_around(folder: Path) -> Iterator[Path]:
    """The other generated folders of its repository or, outside one, those beside it."""
    real, root = Path(os.path.realpath(folder)), repository_of(folder)
    top, deepest = (root, _DEEPEST_SEARCHED) if root else (real.parent, 1)
    for parent, folders, files in os.walk(top):
        path = Path(parent)
        is_other_repository = root and path != root and (".git" in folders or ".git" in files)
        if STATE in folders and path != real and not is_other_repository:
            yield path
        if is_other_repository or len(path.parts) - len(top.parts) >= deepest:
            folders.clear()
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _NOT_SEARCHED)


def _anchored(folder: Path, name: str) -> tuple[Path, str]:
    """The folder that a name starts from once it has climbed, and the rest of the name."""
    if match := _IN_REPOSITORY.fullmatch(name) or _IGNORE_FILE.fullmatch(name):
        return Path(os.path.normpath(Path(os.path.realpath(folder), match[1]))), name.removeprefix(match[1])
    return folder, name


def is_within_reach(folder: Path, name: str) -> bool:
    """False for a name that climbs to anywhere but the repository's root, as it does after the folder has moved."""
    start, _ = _anchored(folder, name)
    if _IGNORE_FILE.fullmatch(name):
        return start.is_relative_to(repository_of(folder) or Path(os.path.realpath(folder)).parent)
    return start == folder or start == repository_of(folder)


def path_of(folder: Path, name: str) -> Path:
    return Path(*_anchored(folder, name))


def writable_path(folder: Path, name: str) -> Path:
    """The path of a name, refused if a symbolic link on the way could lead out of the folder."""
    if not is_within_reach(folder, name):
        raise FolderError(f"{name} is outside {folder} and its repository, so it is not written.")
    start, rest = _anchored(folder, name)
    for parent in PurePosixPath(rest).parents[:-1]:
        if (start / parent).is_symlink():
            raise FolderError(
                f"{start / parent} is a symbolic link, and nothing is written through one. "
                "Replace it with a real folder."
            )
    return start / rest


def missing_folders(path: Path) -> list[Path]:
    """The folders that creating `path` would make, deepest first."""
    return [candidate for candidate in (path, *path.parents) if not candidate.exists()]


def next_backup_folder(folder: Path) -> str:
    numbers = [int(path.name) for path in (folder / BACKUPS).glob("*") if path.name.isdecimal()]
    return f"{BACKUPS}/{max(numbers, default=0) + 1}"


def backup_name(backup_folder: str, name: str) -> str:
    # The suffix hides the copy from tools that look for *.tf in every subfolder.
    return f"{backup_folder}/{name.replace('../', '')}.bak"
