"""The record of what was last generated, which is the base of the next merge."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from wizard.folder import markers
from wizard.folder.errors import FolderError
from wizard.folder.layout import RECORD, can_be_generated
from wizard.folder.snapshot import Snapshot, take_snapshot

FORMAT = 1
REMEDY = "Restore it from version control, or delete it and choose, file by file, which text to keep."


class Record(NamedTuple):
    files: dict[str, str]
    memory: dict[str, Any]
    # Files that the user deleted and that are not generated now, in case they are generated again.
    deleted: frozenset[str] = frozenset()
    # While git's conflict markers are in the record, the files as the other branch generated them.
    theirs: dict[str, str] | None = None
    their_memory: dict[str, Any] | None = None


NO_RECORD = Record({}, {})


def read_record(folder: Path) -> Record | None:
    """The folder's record, or None if nothing was generated there."""
    return decode_record(take_snapshot(folder / RECORD))


def encode_record(record: Record) -> bytes:
    document = {
        "deleted": sorted(record.deleted),
        "files": {name: text.split("\n") for name, text in record.files.items()},
        "format": FORMAT,
        "memory": record.memory,
    }
    return (json.dumps(document, indent=2, sort_keys=True) + "\n").encode()


def decode_record(snapshot: Snapshot) -> Record | None:
    if snapshot.data is None:
        return None
    sides = markers.sides(snapshot.data.decode(errors="surrogateescape"))
    try:
        if sides:
            return _both(*(_record(load_versioned(side.encode(), snapshot.path)) for side in sides))
        return _record(load_versioned(snapshot.data, snapshot.path))
    except (ValueError, TypeError, RecursionError) as error:
        if sides:
            remedy = f"Run `git checkout --ours {snapshot.path}`, and generate again."
            raise FolderError(
                f"{snapshot.path} holds {markers.NAME}, and cannot be read with them. {remedy}"
            ) from error
        raise FolderError(f"{snapshot.path} is damaged: {error}. {REMEDY}") from error


def _both(ours: Record, theirs: Record) -> Record:
    memory = _united(ours.memory, theirs.memory)
    return Record(theirs.files | ours.files, memory, ours.deleted | theirs.deleted, theirs.files, theirs.memory)


def _united(ours: Any, theirs: Any) -> Any:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return theirs | {key: _united(value, theirs.get(key)) for key, value in ours.items()}
    return ours


def load_versioned(data: bytes, path: Path) -> dict[str, Any]:
    """Parse one of our JSON files. Raises ValueError if it is not one."""
    document = json.loads(data)
    match document:
        case {"format": int(version)} if version > FORMAT:
            raise FolderError(
                f"{path} has format {version}, but this aca-wizard reads only format {FORMAT}. Upgrade aca-wizard."
            )
        case {"format": version} if version == FORMAT:
            return dict(document)
    raise ValueError("it has no valid format number")


def _record(document: dict[str, Any]) -> Record:
    match document:
        case {"files": dict(files), "memory": dict(memory), "deleted": list(deleted)}:
            for name in [*files, *deleted]:
                if not isinstance(name, str) or not can_be_generated(name):
                    raise ValueError(f"{name!r} is not a file name inside the folder")
            return Record({name: _text(lines) for name, lines in files.items()}, memory, frozenset(deleted))
    raise ValueError('it needs "files", "memory" and "deleted"')


def _text(lines: object) -> str:
    if not isinstance(lines, list):
        raise ValueError("a file's text is not a list of lines")
    # JSON can hold half of a surrogate pair, which no file can. Encoding refuses it.
    return "\n".join(lines).encode().decode()
