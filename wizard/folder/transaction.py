"""Changes several files, all or nothing.

New contents and copies of the old ones are staged first, so nothing later needs disk space. A journal is
then put in place and each file is renamed over its target. The last rename decides the outcome: until it
has happened, settling undoes the others. Undoing also consists of renames, so it too can be interrupted.
"""

import os
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wizard.folder.errors import FolderError, explained
from wizard.folder.journal import Journal, Step, digest, encode_journal, read_journal
from wizard.folder.layout import (
    JOURNAL,
    STAGING,
    backup_name,
    next_backup_folder,
    path_of,
    writable_path,
)
from wizard.folder.lock import locked, remove_if_empty
from wizard.folder.snapshot import Snapshot, take_snapshot

_FLUSHED_AT_ONCE = 8


class Write(NamedTuple):
    name: str
    data: bytes | None  # None deletes the file.
    mode: int | None = None


def interrupted(folder: Path) -> bool:
    """Whether a write was started and not cleared up. Only looks."""
    with explained("read", folder):
        return (folder / STAGING).exists()


def repair(folder: Path) -> bool:
    """Finish or undo an interrupted write. An edit that stands in the way is moved to a backup."""
    if not interrupted(folder):
        return False
    with explained("repair", folder), locked(folder):
        return settle(folder)


def half_written(folder: Path) -> bool:
    # The last write waits under number 0, so its presence means that the outcome is still open.
    return (folder / JOURNAL).exists() and _staged(folder, 0, "new").exists()


def write_all(folder: Path, writes: Sequence[Write], expected: Iterable[Snapshot]) -> None:
    """Carry out the writes in order, if the `expected` files are still as they were. Needs the lock.

    The last write must not be a deletion.
    """
    numbered = list(enumerate(reversed(writes)))
    try:
        (folder / STAGING).mkdir()
        steps = [_stage(folder, number, write) for number, write in numbered]
        _flush(list((folder / STAGING).iterdir()))
        _check_unchanged(expected)
        _begin(folder, steps)
        for number, write in reversed(numbered):
            with explained("write to", path_of(folder, write.name).parent):
                _apply(folder, number, write)
    except BaseException:
        # The first error is the one to report. If undoing fails too, the journal stays for the next run.
        with suppress(OSError, FolderError):
            settle(folder)
        raise
    # The write has succeeded, whether or not it can be cleared up now.
    with suppress(OSError):
        settle(folder)


def settle(folder: Path) -> bool:
    """Leave the old files or the new ones, and no staging; False if there was none. Needs the lock."""
    journal = writable_path(folder, JOURNAL)
    if not journal.parent.exists():
        return False
    if half_written(folder):
        _undo(folder, read_journal(folder))
    # The journal goes first, because it gives meaning to the absence of a staged file.
    journal.unlink(missing_ok=True)
    shutil.rmtree(journal.parent)
    return True


def _staged(folder: Path, number: int, suffix: str) -> Path:
    return folder / STAGING / f"{number}.{suffix}"


def _stage(folder: Path, number: int, write: Write) -> Step:
    old = take_snapshot(writable_path(folder, write.name))
    if write.data is not None:
        _create(_staged(folder, number, "new"), write.data, write.mode)
        if old.link is not None:
            _staged(folder, number, "old").symlink_to(old.link)
        elif old.data is not None:
            _create(_staged(folder, number, "old"), old.data, old.mode)
    return Step(write.name, old.exists, digest(write.data))


def _create(path: Path, data: bytes, mode: int | None = None) -> None:
    with path.open("xb") as file:
        if mode is not None:
            path.chmod(mode)
        file.write(data)


def _flush(paths: list[Path]) -> None:
    """A disk takes several files in one go, if they are asked for together."""

    def flush(some: list[Path]) -> None:
        for path in (path for path in some if not path.is_symlink()):
            # Windows flushes only what is open for writing, and elsewhere the file may be read-only.
            with path.open("r+b" if os.name == "nt" else "rb", buffering=0) as file:
                os.fsync(file.fileno())

    threads = min(1 + len(paths) // 10, _FLUSHED_AT_ONCE)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(flush, (paths[first::threads] for first in range(threads))))


def _check_unchanged(expected: Iterable[Snapshot]) -> None:
    for snapshot in expected:
        if take_snapshot(snapshot.path) != snapshot:
            raise FolderError(f"{snapshot.path} changed after it was read, so nothing was written. Run again.")


def _begin(folder: Path, steps: list[Step]) -> None:
    parents = {str(parent) for step in steps for parent in PurePosixPath(step.name).parents}
    new_folders = sorted((name for name in parents if not path_of(folder, name).exists()), reverse=True)
    draft = folder / f"{JOURNAL}.new"
    _create(draft, encode_journal(Journal(steps, new_folders)))
    _flush([draft])
    draft.replace(folder / JOURNAL)


def _apply(folder: Path, number: int, write: Write) -> None:
    target = path_of(folder, write.name)
    if write.data is None:
        target.replace(_staged(folder, number, "old"))
    else:
        _move(_staged(folder, number, "new"), target)


def _undo(folder: Path, journal: Journal) -> None:
    backups = next_backup_folder(folder)
    for number, step in enumerate(journal.steps):
        old = _staged(folder, number, "old")
        if _staged(folder, number, "new").exists() or (step.existed and not os.path.lexists(old)):
            continue  # Never applied, or already undone.
        target = writable_path(folder, step.name)
        current = take_snapshot(target)
        if current.exists and digest(current.data) != step.digest:
            _move(target, writable_path(folder, backup_name(backups, step.name)))
        if step.existed:
            _move(old, target)
        else:
            target.unlink(missing_ok=True)
    remove_if_empty(writable_path(folder, name) for name in journal.new_folders)


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
