"""Where things live in a folder, and which names may be used there."""

import re
from pathlib import Path, PurePosixPath

from wizard.folder.errors import FolderError

STATE = ".aca-wizard"
RECORD = f"{STATE}/record.json"
GITIGNORE = f"{STATE}/.gitignore"
LOCK = f"{STATE}/lock"
STAGING = f"{STATE}/staging"
JOURNAL = f"{STAGING}/journal.json"
BACKUPS = f"{STATE}/backups"


def stays_inside(name: str) -> bool:
    """Whether a name is a relative path below the folder and outside git's files, on every system."""
    # Windows ignores dots and spaces at the end of a name.
    parts = {part.rstrip(". ").lower() for part in name.split("/")}
    return name.isprintable() and not re.search(r"[\\:]", name) and parts.isdisjoint({"", ".git"})


def can_be_generated(name: str) -> bool:
    return stays_inside(name) and name.split("/")[0].rstrip(". ").lower() != STATE


def writable_path(folder: Path, name: str) -> Path:
    """The path of a name, refused if a symbolic link on the way could lead out of the folder."""
    for parent in PurePosixPath(name).parents[:-1]:
        if (folder / parent).is_symlink():
            raise FolderError(
                f"{folder / parent} is a symbolic link, and nothing is written through one. "
                "Replace it with a real folder."
            )
    return folder / name


def missing_folders(path: Path) -> list[Path]:
    """The folders that creating `path` would make, deepest first."""
    return [candidate for candidate in (path, *path.parents) if not candidate.exists()]


def next_backup_folder(folder: Path) -> str:
    numbers = [int(path.name) for path in (folder / BACKUPS).glob("*") if path.name.isdecimal()]
    return f"{BACKUPS}/{max(numbers, default=0) + 1}"


def backup_name(backup_folder: str, name: str) -> str:
    # The suffix hides the copy from tools that look for *.tf in every subfolder.
    return f"{backup_folder}/{name}.bak"
