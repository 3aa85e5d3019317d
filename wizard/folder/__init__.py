"""Writes generated files into a folder, again and again, without losing what people changed there."""

from wizard.folder.changes import Action, Choice, FileChange
from wizard.folder.errors import FolderError
from wizard.folder.record import Record, read_record
from wizard.folder.transaction import interrupted, repair
from wizard.folder.update import Update, commit, prepare

__all__ = [
    "Action",
    "Choice",
    "FileChange",
    "FolderError",
    "Record",
    "Update",
    "commit",
    "interrupted",
    "prepare",
    "read_record",
    "repair",
]
