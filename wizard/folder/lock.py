"""Keeps two runs from writing to one folder at once."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wizard.folder.errors import FolderError
from wizard.folder.layout import LOCK, missing_folders, writable_path

WAIT_SECONDS = 3.0


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold the folder's lock. Folders made only to hold it are removed afterwards."""
    import filelock  # Slow to load, and only needed to write.

    path = writable_path(folder, LOCK)
    made = missing_folders(path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(path, timeout=WAIT_SECONDS):
            try:
                yield
            finally:
                # Safe while it is held: filelock starts again if the file that it locked has been unlinked.
                with suppress(OSError):
                    path.unlink()
    except filelock.Timeout as error:
        raise FolderError(f"Another run is writing to {folder}. Let it finish, then run again.") from error
    finally:
        remove_if_empty(made)


def remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
