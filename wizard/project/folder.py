"""A folder that is, or will be, generated."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from wizard import ANSWERS_FILE
from wizard.answers.file import Document, read
from wizard.folder import Choice, FolderError, interrupted, read_record, repair
from wizard.folder.layout import RECORD
from wizard.project.history import History
from wizard.project.proposal import Proposal
from wizard.project.review import Review


@dataclass(frozen=True)
class Project:
    folder: Path
    saved: Document | None = None
    history: History = History()  # noqa: RUF009
    recorded_answers: str | None = None
    """The answers file as it was last written."""
    repaired: bool = False

    @classmethod
    def open(cls, folder: Path, *, read_only: bool = False) -> Self:
        """Raises FolderError or UnusableFile. Unless `read_only`, it first repairs an interrupted write."""
        if folder.exists() and not folder.is_dir():
            raise FolderError(f"{folder} is a file. Name a folder to write to.")
        repaired = not read_only and interrupted(folder)
        if repaired:
            repair(folder)
        record = read_record(folder)
        try:
            history = History.from_memory(record.memory) if record else History()
        except (ValueError, KeyError, TypeError) as error:
            remedy = "Restore it from version control, or delete it and choose, file by file, which text to keep."
            raise FolderError(f"{folder / RECORD} is damaged: its answers cannot be read. {remedy}") from error
        saved = read(folder / ANSWERS_FILE) if (folder / ANSWERS_FILE).exists() else None
        return cls(folder, saved, history, record.files.get(ANSWERS_FILE) if record else None, repaired)

    @property
    def pending_switch(self) -> bool:
        return self.history.before_switch is not None

    def finish_switch(self) -> Self:
        """For a switch that has been applied, or a folder that never was: no hand-over is written."""
        return replace(self, history=replace(self.history, before_switch=None))

    def review(self, data: Any) -> Review:
        return Review(data, self.history)

    def propose(
        self,
        review: Review,
        source: Document | None = None,
        choices: Mapping[str, Choice] | None = None,
        *,
        from_elsewhere: bool = False,
    ) -> Proposal:
        """`from_elsewhere` says that the answers were not made by editing the folder's own."""
        return Proposal(self, review, source, choices or {}, from_elsewhere)
