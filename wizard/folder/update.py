"""Works out an update to a folder, and then carries it out."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path, PurePosixPath
from types import MappingProxyType
from typing import Any, NamedTuple

from wizard.folder import markers, transaction
from wizard.folder.changes import Action, Choice, FileChange, SoundnessCheck, Versions, decide
from wizard.folder.errors import FolderError, explained
from wizard.folder.layout import (
    GITIGNORE,
    RECORD,
    backup_name,
    can_be_generated,
    can_be_written,
    is_within_reach,
    next_backup_folder,
    path_of,
    repository_file,
    writable_path,
)
from wizard.folder.lock import locked, remove_if_empty
from wizard.folder.record import NO_RECORD, Record, decode_record, encode_record
from wizard.folder.snapshot import Snapshot, take_snapshot
from wizard.folder.text import plain, styled_like
from wizard.folder.transaction import Write

_IGNORE_RULES = b"# Commit record.json: the next run merges your edits against it.\n*\n!.gitignore\n!record.json\n"


class Update(NamedTuple):
    folder: Path
    changes: list[FileChange]
    # Each of our files that will exist, with Unix line endings and no byte order mark, ready to parse.
    files: dict[str, str]
    record: bytes
    record_changed: bool
    snapshots: dict[str, Snapshot]
    # Where each file that moves comes from.
    sources: Mapping[str, str] = MappingProxyType({})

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
    renamed: Mapping[str, str] = MappingProxyType({}),
    moves: Mapping[str, str] = MappingProxyType({}),
    rebased: Mapping[str, str | None] = MappingProxyType({}),
) -> Update:
    """Decide what writing `files` would do to the folder, without touching it.

    `verbatim` files replace what is there without a merge. `is_sound(name, text)` may veto a clean merge.
    `renamed` gives the user's names for generated files. `moves` gives new names for files, generated or not.
    `rebased` gives the names that recorded files have since the folder itself moved, or None for those it has lost.
    """
    for name in [*files, *moves.values()]:
        if not can_be_generated(name):
            raise FolderError(f"{name!r} is not a file name inside {folder}. Choose another name.")
    with explained("read", folder):
        if transaction.half_written(folder):
            raise FolderError(
                f"{folder} is half written: another run is writing to it, or was interrupted. "
                "A run that writes to it will repair it."
            )
    snapshots = {RECORD: take_snapshot(folder / RECORD)}
    recorded = decode_record(snapshots[RECORD]) or NO_RECORD
    last = _after_moves(recorded, {**moves, **rebased})
    dropped = {name for name in {*last.files, *last.deleted} - set(files) if is_within_reach(folder, name)}
    homes = {name: renamed.get(name, name) for name in [*files, *sorted(dropped)]}
    snapshots |= {name: take_snapshot(path_of(folder, name)) for name in [*homes.values(), *moves, *moves.values()]}
    sources = {new: old for old, new in moves.items() if snapshots[old].exists}
    present = _present(folder, snapshots, sources)
    deleted = frozenset(name for name in dropped if not present[homes[name]].exists)
    changes, resulting = {}, {}
    for name in [*files, *sorted(dropped.intersection(last.files) - deleted)]:
        home = homes[name]
        as_is = name in verbatim and name in files
        versions = Versions(
            home,
            base=last.files.get(name),
            current=present[home].text("replace" if as_is else "strict"),
            generated=files.get(name),
            written_before=name in last.files or name in last.deleted,
            verbatim=as_is,
            is_link=present[home].link is not None,
            their_base=(last.theirs or {}).get(name),
        )
        with explained("merge", present[home].path):
            change = changes[home] = decide(versions, choices.get(home) or choices.get(name), is_sound)
            if change.action is Action.DELETE and repository_file(home):
                change = changes[home] = change._replace(needs_backup=True)
            if change.writes:
                writable_path(folder, home)  # So that a dry run reports what a write would.
        text = change.after if change.writes else change.before
        if name in files and text is not None:
            resulting[home] = plain(text)
    for new, old in sources.items():
        changes[new] = _moved(changes.get(new), new, old)
    if recorded.theirs is not None:
        changes[RECORD] = FileChange(RECORD, Action.MERGE, "", "", f"It held {markers.NAME}.")
    record = encode_record(Record(dict(files), dict(memory), deleted))
    changed = record != encode_record(recorded)
    return Update(folder, list(changes.values()), resulting, record, changed, snapshots, sources)


def _after_moves(record: Record, moves: Mapping[str, str | None]) -> Record:
    def moved(files: Mapping[str, str]) -> dict[str, str]:
        # A file that arrives takes the place of whatever was recorded there.
        arriving = {new: files[old] for old, new in moves.items() if new and old in files}
        return {name: text for name, text in files.items() if name not in moves} | arriving

    deleted = frozenset(moved(dict.fromkeys(record.deleted, "")))
    return record._replace(files=moved(record.files), deleted=deleted, theirs=record.theirs and moved(record.theirs))


def _present(folder: Path, snapshots: dict[str, Snapshot], sources: Mapping[str, str]) -> dict[str, Snapshot]:
    """The files as if the moves had been made."""
    for new, old in sources.items():
        if snapshots[new].exists and new not in sources.values():
            raise FolderError(f"{folder / old} has to move to {folder / new}, which exists already. Move that away.")
        if snapshots[old].link:
            raise FolderError(
                f"{folder / old} has to move to {folder / new}, but is a symbolic link. Move it away first."
            )
    vacated = {old: Snapshot(snapshots[old].path) for old in sources.values()}
    return snapshots | vacated | {new: snapshots[old] for new, old in sources.items()}


def _moved(change: FileChange | None, new: str, old: str) -> FileChange:
    if change and change.action in (Action.CONFLICT, Action.DELETE):
        return change
    if change and change.writes:
        return change._replace(reason=f"from {old}")
    # A file of the user's own may be the state or hold secrets, so its text is not shown.
    text = change.before if change else ""
    return FileChange(new, Action.MOVE, text, text, f"from {old}")


def with_lines(update: Update, name: str, lines: Sequence[str], reason: str) -> Update:
    """With those of the lines that an ignore file lacks added at its end. That does not make the file ours."""
    if not can_be_written(name):
        raise FolderError(f"{name!r} is not a file name inside {update.folder}. Choose another name.")
    snapshot = update.snapshots.get(name) or take_snapshot(writable_path(update.folder, name))
    changes = {change.name: change for change in update.changes}
    change = changes.get(name) or FileChange(name, Action.UNCHANGED, snapshot.text(), snapshot.text())
    text = change.after or ""
    held = {line.strip() for line in plain(text).splitlines()}
    missing = "".join(f"{line}\n" for line in lines if line.strip() not in held)
    if not missing or change.action is Action.CONFLICT or snapshot.link:
        return update
    start = plain(text) if text.endswith("\n") or not text else f"{plain(text)}\n"
    action = Action.CREATE if change.before is None else Action.UPDATE
    changes[name] = change._replace(action=action, after=styled_like(text, start + missing), reason=reason)
    return update._replace(changes=list(changes.values()), snapshots=update.snapshots | {name: snapshot})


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
        gone = [*update.sources.values(), *(item.name for item in update.changes if item.action is Action.DELETE)]
        parents = {parent for name in gone if ".." not in name for parent in PurePosixPath(name).parents[:-1]}
        remove_if_empty(folder / parent for parent in sorted(parents, reverse=True))
    return folder / backups if any(change.needs_backup for change in update.changes) else None


def _writes(update: Update, backups: str) -> Iterator[Write]:
    if not take_snapshot(update.folder / GITIGNORE).exists:
        yield Write(GITIGNORE, _IGNORE_RULES)
    written = set()
    for change in (change for change in update.changes if change.name != RECORD):
        old = update.snapshots[update.sources.get(change.name, change.name)]
        if change.needs_backup:
            yield Write(backup_name(backups, change.name), old.data, old.mode)
        if change.action is Action.MOVE:
            yield Write(change.name, old.data, old.mode)
            written.add(change.name)
        elif change.writes and (change.after is not None or change.name not in update.sources):
            yield Write(change.name, None if change.after is None else change.after.encode(), old.mode)
            written.add(change.name)
    yield from (Write(name, None) for name in update.sources.values() if name not in written)
    yield Write(RECORD, update.record, update.snapshots[RECORD].mode)
