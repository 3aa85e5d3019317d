"""Works out an update to a folder, and then carries it out."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any

from wizard.folder import transaction
from wizard.folder.changes import Action, Choice, FileChange, SoundnessCheck, Versions, decide
from wizard.folder.errors import FolderError, explained
from wizard.folder.layout import (
    GITIGNORE,
    RECORD,
    backup_name,
    can_be_generated,
    next_backup_folder,
    writable_path,
)
from wizard.folder.lock import locked
from wizard.folder.record import Record, decode_record, encode_record
from wizard.folder.snapshot import Snapshot, take_snapshot
from wizard.folder.text import plain
from wizard.folder.transaction import Write

_IGNORE_RULES = b"# Commit record.json: the next run merges your edits against it.\n*\n!.gitignore\n!record.json\n"


@dataclass(frozen=True)
class Update:
    folder: Path
    changes: list[FileChange]
    # Each of our files that will exist, with Unix line endings and no byte order mark, ready to parse.
    files: dict[str, str]
    record: bytes
    record_changed: bool
    snapshots: dict[str, Snapshot]

    @property
    def conflicts(self) -> list[FileChange]:
        return [change for change in self.changes if change.action is Action.CONFLICT]

    @property
    def up_to_date(self) -> bool:
        return not self.conflicts and not any(change.writes for change in self.changes)


def prepare(
    folder: Path,
    files: Mapping[str, str],
    memory: Mapping[str, Any],
    *,
    choices: Mapping[str, Choice] = MappingProxyType({}),
    verbatim: Collection[str] = (),
    is_sound: SoundnessCheck | None = None,
) -> Update:
    """Decide what writing `files` would do to the folder, without touching it.

    `verbatim` files replace what is there without a merge. `is_sound(name, text)` may veto a clean merge.
    """
    for name in files:
        if not can_be_generated(name):
            raise FolderError(f"{name!r} is not a file name inside {folder}. Choose another name.")
    with explained("read", folder):
        if transaction.half_written(folder):
            raise FolderError(
                f"{folder} is half written: another run is writing to it, or was interrupted. "
                "A run that writes to it will repair it."
            )
    snapshots = {RECORD: take_snapshot(folder / RECORD)}
    last = decode_record(snapshots[RECORD]) or Record()
    dropped = {*last.files, *last.deleted} - set(files)
    snapshots |= {name: take_snapshot(folder / name) for name in [*files, *dropped]}
    deleted = frozenset(name for name in dropped if not snapshots[name].exists)
    changes, resulting = [], {}
    for name in [*files, *sorted(dropped.intersection(last.files) - deleted)]:
        snapshot = snapshots[name]
        versions = Versions(
            name,
            base=last.files.get(name),
            current=snapshot.text(),
            generated=files.get(name),
            written_before=name in last.files or name in last.deleted,
            verbatim=name in verbatim and name in files,
            is_link=snapshot.link is not None,
        )
        with explained("merge", snapshot.path):
            change = decide(versions, choices.get(name), is_sound)
            if change.writes:
                writable_path(folder, name)  # So that a dry run reports what a write would.
        changes.append(change)
        text = change.after if change.writes else change.before
        if name in files and text is not None:
            resulting[name] = plain(text)
    record = encode_record(Record(dict(files), dict(memory), deleted))
    return Update(folder, changes, resulting, record, record != encode_record(last), snapshots)


def commit(update: Update) -> Path | None:
    """Write the update, all or nothing. Returns the folder that holds the backups, if any were made."""
    folder = update.folder
    if update.conflicts:
        names = ", ".join(change.name for change in update.conflicts)
        raise FolderError(
            f"Nothing was written to {folder}, because of conflicts in {names}. "
            "For each, keep your file or take the generated one."
        )
    if update.up_to_date and not update.record_changed:
        return None
    with explained("write to", folder), locked(folder):
        transaction.settle(folder)
        backups = next_backup_folder(folder)
        transaction.write_all(folder, list(_writes(update, backups)), update.snapshots.values())
    return folder / backups if any(change.needs_backup for change in update.changes) else None


def _writes(update: Update, backups: str) -> Iterator[Write]:
    if not take_snapshot(update.folder / GITIGNORE).exists:
        yield Write(GITIGNORE, _IGNORE_RULES)
    for change in update.changes:
        old = update.snapshots[change.name]
        if change.needs_backup:
            yield Write(backup_name(backups, change.name), old.data, old.mode)
        if change.writes:
            yield Write(change.name, None if change.after is None else change.after.encode(), old.mode)
    yield Write(RECORD, update.record, update.snapshots[RECORD].mode)
