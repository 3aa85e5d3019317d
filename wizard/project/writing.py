"""Lays the generated files of every stage over what the folder holds, as one update."""

import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from wizard import ANSWERS_FILE
from wizard.answers.file import Document
from wizard.answers.saving import partial_to_yaml, to_yaml
from wizard.folder import Action, Choice, FileChange, Update, prepare
from wizard.folder.text import plain
from wizard.folder.update import with_lines
from wizard.project import answers_file, checks, own_files, renamed, staging
from wizard.project.history import History, Run
from wizard.project.outcome import Outcome, files_in
from wizard.project.ownership import Ownership
from wizard.project.review import Review

if TYPE_CHECKING:
    from wizard.project.folder import Project

_UNGENERATED = "It holds answers that were never generated, and that the other answers file would replace."
_OVERTAKEN = "Its answers were changed after the folder was opened, and writing would undo that."


@dataclass
class Writing:
    project: "Project"
    reviews: Mapping[str, Review]
    files: Mapping[str, str]
    choices: Mapping[str, Choice]
    ownership: Ownership
    ignore_lines: Mapping[str, Sequence[str]]
    shared: Collection[str]
    """The user's files that stay above the stages."""

    def prepare(self, source: Document | None, elsewhere: bool) -> tuple[Update, dict[str, Outcome]]:
        """With what it does to each folder of Terraform."""
        project, recorded = self.project, self.project.record.files
        own = bool(project.saved) and (project.history.own_answers or not elsewhere or self._saved_was_edited())
        generated = {**self.files, ANSWERS_FILE: self._answers_text(project.saved if own else source)}
        for stage in self.reviews:
            files = own_files.giving_way(
                files_in(stage, self.files), project.folder, self._origin(stage), project.record
            )
            generated |= {posixpath.join(stage, name): text for name, text in files.items()}
        moves = staging.moves(project.folder, project.history, self.reviews, recorded)
        moves = {old: new for old, new in moves.items() if old not in self.shared}
        # Only a file that was once written can have been renamed. Any other likeness is a clash of names.
        homes = renamed.find_renamed(project.folder, recorded, generated.keys() | recorded.keys())
        homes = {moves.get(name, name): moves.get(home, home) for name, home in homes.items()}
        update = prepare(
            project.folder,
            generated,
            replace(self._history(), own_answers=own).as_memory() | self.ownership.memory(self.files),
            choices={**staging.ignore_files_that_stay(project.folder, self.files, recorded), **self.choices},
            verbatim=[ANSWERS_FILE],
            is_sound=checks.is_sound,
            renamed=homes,
            moves=moves,
            rebased=self.ownership.rebased(),
        )
        update = staging.still_ignored(update, self.reviews, recorded)
        for name, lines in self.ignore_lines.items():
            update = with_lines(update, name, lines, "so that states and secrets stay out")
        update = _changed(staging.relinked(update, self.files), lambda change: self._guarded(change, elsewhere))
        places = dict.fromkeys(
            [*self.reviews, *(posixpath.dirname(name) for name in self.files if name.endswith(".tf"))]
        )
        outcomes = {place: Outcome(update, place, self._origin(place), recorded) for place in places}
        return self._minding_deleted(update, outcomes), outcomes

    def _origin(self, place: str) -> str:
        origin = self.reviews[place].origin if place in self.reviews else None
        return place if origin is None else origin

    def _saved_was_edited(self) -> bool:
        saved, recorded = self.project.saved, self.project.record.files.get(ANSWERS_FILE, "")
        return saved is not None and saved.text.splitlines() != recorded.splitlines()

    def _answers_text(self, like: Document | None) -> str:
        review = next(iter(self.reviews.values()))
        assert review.answers
        if review.stages:
            return partial_to_yaml(review.design, *filter(None, [like]))
        return to_yaml(review.answers, like)

    def _history(self) -> History:
        histories = {
            stage: History(Run(review.answers, review.pins), review.history.switch_from(review.answers.provider))
            for stage, review in self.reviews.items()
            if review.answers
        }
        return histories.get("") or History(stages=histories)

    def _guarded(self, change: FileChange, elsewhere: bool) -> FileChange:
        if change.name != ANSWERS_FILE:
            return change
        project, change = self.project, answers_file.backed_up(change)
        as_opened = project.opened[0].text("replace") if project.opened else change.before
        if self.choices.get(ANSWERS_FILE):
            return change._replace(needs_backup=change.needs_backup or (change.writes and change.before != as_opened))
        if change.before != as_opened:
            return answers_file.guarded(change, [as_opened], _OVERTAKEN)
        if elsewhere and project.saved:
            settled = change._replace(before=project.saved.text)
            guarded = answers_file.guarded(settled, [project.record.files.get(ANSWERS_FILE)], _UNGENERATED)
            return guarded._replace(before=change.before)
        if change.writes and change.before is not None and not project.saved:
            return change._replace(needs_backup=True, reason=change.reason or "It could not be read.")
        return change

    def _minding_deleted(self, update: Update, outcomes: Mapping[str, Outcome]) -> Update:
        """An answer must not go unnoticed into a file that the user has deleted."""
        recorded, listed = self.project.record.files, {change.name: change for change in update.changes}
        for name, base in recorded.items():
            outcome, text = outcomes.get(posixpath.dirname(name)), self.files.get(name)
            snapshot = update.snapshots.get(name)
            if outcome and snapshot and not snapshot.exists and name not in self.choices and plain(base) != text:
                change = listed.get(name, FileChange(name, Action.STAYS_DELETED, None, None))
                if change.action is Action.STAYS_DELETED and name.endswith(".tf"):
                    change = renamed.missed(change, base, text, outcome.before)
                    listed |= {name: change} if name in listed or change.action is Action.CONFLICT else {}
        return update._replace(changes=list(listed.values()))


def _changed(update: Update, change: Callable[[FileChange], FileChange]) -> Update:
    return update._replace(changes=[change(item) for item in update.changes])


def with_backups(update: Update) -> Update:
    """Where resources go, the Terraform and the answers that described them are kept."""

    def kept(change: FileChange) -> FileChange:
        described = change.name.endswith((".tf", ANSWERS_FILE)) and change.before is not None
        return change._replace(needs_backup=True) if described and change.writes else change

    return _changed(update, kept)
