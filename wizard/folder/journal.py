"""The list of steps in a write, from which a later run can undo it."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from wizard.folder.errors import FolderError
from wizard.folder.layout import JOURNAL, can_be_written
from wizard.folder.record import FORMAT, load_versioned


class Step(NamedTuple):
    name: str
    existed: bool
    digest: str | None  # Of the new content; None for a deletion.


class Journal(NamedTuple):
    steps: list[Step]  # Last first, the order of undoing. A step's index names its staged files.
    new_folders: list[str]  # Deepest first.


def digest(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()


def encode_journal(journal: Journal) -> bytes:
    steps = [step._asdict() for step in journal.steps]
    return json.dumps({"format": FORMAT, "steps": steps, "new_folders": journal.new_folders}).encode()


def read_journal(folder: Path) -> Journal:
    path = folder / JOURNAL
    try:
        document = load_versioned(path.read_bytes(), path)
        journal = Journal([Step(**step) for step in document["steps"]], list(document["new_folders"]))
        for name in [*(step.name for step in journal.steps), *journal.new_folders]:
            if not isinstance(name, str) or not can_be_written(name):
                raise ValueError(f"{name!r} is not a file name inside the folder")
    except (ValueError, TypeError, KeyError, RecursionError) as error:
        raise FolderError(
            f"{path} is damaged, so an interrupted write cannot be undone: {error}. "
            f"Check your files against the *.old copies beside it, then delete {path.parent}."
        ) from error
    return journal
