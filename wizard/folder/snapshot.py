"""What is at a path at one moment."""

import stat
from pathlib import Path
from typing import NamedTuple

from wizard.folder.errors import FolderError, explained


class Snapshot(NamedTuple):
    path: Path
    data: bytes | None = None
    mode: int | None = None
    link: Path | None = None

    @property
    def exists(self) -> bool:
        return self.data is not None or self.link is not None

    def text(self, errors: str = "strict") -> str | None:
        try:
            return None if self.data is None else self.data.decode(errors=errors)
        except UnicodeDecodeError as error:
            raise FolderError(
                f"{self.path} is not UTF-8 text. Save it as UTF-8, or move it out of the folder."
            ) from error


def take_snapshot(path: Path) -> Snapshot:
    with explained("read", path):
        link = path.readlink() if path.is_symlink() else None
        try:
            mode = path.stat().st_mode
        except FileNotFoundError:
            return Snapshot(path, link=link)
        if not stat.S_ISREG(mode):
            kind = "directory" if stat.S_ISDIR(mode) else "special file"
            raise FolderError(f"{path} is a {kind}, but an ordinary file belongs there. Move or rename it.")
        return Snapshot(path, path.read_bytes(), stat.S_IMODE(mode), link)
