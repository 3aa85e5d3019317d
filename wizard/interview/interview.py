"""The draft, what follows from it, and its copy on disk. Every screen reads and answers through this."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import deepcopy
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from wizard import ANSWERS_FILE
from wizard.answers.file import Document, UnusableFile, parse
from wizard.answers.partial import STAGES
from wizard.answers.questions import AnswerPath, asked_at, is_within
from wizard.deployment.findings import Finding
from wizard.insight.cost import estimate
from wizard.insight.rates import Rates
from wizard.interview.design import Design
from wizard.interview.draft import Draft
from wizard.interview.draft_file import DraftFile, Kept, digest
from wizard.interview.outline import WORKLOADS, nearest_field
from wizard.interview.redaction import restored, withheld
from wizard.interview.reminders import reminders
from wizard.presets import NAMES, text_for
from wizard.project.folder import Project
from wizard.project.review import Review

if TYPE_CHECKING:
    from wizard.compose.conversion import Conversion


class Interview:
    def __init__(self, project: Project, rates: Rates, start: "Kept | Conversion | Document | str | None") -> None:
        """Starts from a kept draft, from an import, from a preset's name, or from the folder's own answers.

        A document is a lesson's design, of which no draft is kept.
        """
        self.project, self.rates = project, rates
        kept = start if isinstance(start, Kept) else None
        conversion = None if isinstance(start, Kept | Document | str) else start
        self._preset = kept.preset if kept else start if isinstance(start, str) else ""
        self._imported = kept.imported if kept else conversion.text if conversion else ""
        self.import_notes = conversion.notes if conversion else []
        self._saved_answers = digest(project.saved.text if project.saved else "")
        self.is_practice = isinstance(start, Document)
        self.source = start if isinstance(start, Document) else project.saved or self._preset_document()
        self._source_data = self.source.data if self.source else {}
        if kept:
            self.design = Design(Draft(Draft(restored(kept.data, self._source_data)).keepable()), kept.stage)
            if kept.of_stage and self.design.stage:
                self.design.draft = Draft(Draft(restored(kept.of_stage, self._source_data)).keepable())
        else:
            self.design = Design(Draft.of_file(self._source_data))
        self.step = kept.step if kept else ""
        self.unwritten = kept is not None
        self.overtaken = kept is not None and kept.saved_answers != self._saved_answers
        """The folder's answers changed after the draft began."""
        self._base = withheld(Draft.of_file(project.saved.data).keepable(), self._source_data) if project.saved else {}
        if kept and self.overtaken and project.saved:
            # As if the folder had been open all along, so that `catch_up` merges what came since.
            self._saved_answers, self._base = kept.saved_answers, kept.base or {}
            as_it_was = project.saved._replace(data=restored(self._base, self._source_data))
            self.project = replace(project, saved=as_it_was, opened=())
        self.arrived: list[str] = []
        """The answers that somebody else changed meanwhile."""
        self.edition = 0
        """Rises with each change to the design."""
        self.is_typing = False
        self._whole_review: Review | None = None
        self.keeping_failed = ""
        self.on_change: Callable[[bool], None] = lambda typing: None
        self._file = DraftFile(project.folder)
        self._typing_in: AnswerPath | None = None
        self._new_items: dict[int, Any] = {}
        self.reconsider()
        self.before_last_answer = self.review

    @property
    def draft(self) -> Draft:
        """The shared answers, or those of the stage on the screens."""
        return self.design.draft

    def _preset_document(self) -> Document | None:
        text = text_for(self._preset, self.project.folder) if self._preset in NAMES else self._imported
        with suppress(UnusableFile):
            return parse(text, ANSWERS_FILE) if text else None
        return None

    def reconsider(self) -> None:
        self.review: Review = self._review_of(self.draft)
        self.estimate = estimate(self.review.deployment, self.rates) if self.review.deployment else None
        self.stale = False
        self.by_field: dict[AnswerPath, list[Finding]] = {}
        for finding in sorted(
            [*self.review.findings, *reminders(self.draft)], key=lambda finding: finding.severity.rank
        ):
            field = nearest_field(finding.at.path)
            if finding.at.path and not self._is_moot(field):
                self.by_field.setdefault(field, []).append(finding)

    def _is_moot(self, field: AnswerPath) -> bool:
        """Whether it is a shared answer that no stage uses."""
        design, asked = self.design, asked_at(field)
        is_whole = asked is not None and asked.shape not in ("pairs", "sections") and field != ("name",)
        return is_whole and not design.stage and bool(design.stages) and design.overriding(field) == design.stages

    def _review_of(self, draft: Draft) -> Review:
        return self.project.review(self.design.alone(draft), self.design.stage)

    def whole_review(self) -> Review:
        """Of the first stage, and through it of the others. It is what gets written."""
        if not self.design.stages and not self.stale:
            return self.review
        self._whole_review = self._whole_review or self.project.review(self.design.whole().reviewed())
        return self._whole_review

    def trial(self, path: AnswerPath, value: Any) -> Review:
        """What would follow from an answer that is not given."""
        draft = Draft(deepcopy(self.draft.data))
        draft.set(path, value)
        return self._review_of(draft)

    def findings_within(self, paths: Iterable[AnswerPath]) -> list[Finding]:
        """The gravest first."""
        found = [
            finding
            for around in paths
            for path, findings in self.by_field.items()
            if is_within(path, around)
            for finding in findings
        ]
        return sorted(found, key=lambda finding: finding.severity.rank)

    @contextmanager
    def editing(self, typing_in: AnswerPath | None = None) -> Iterator[Draft]:
        """Keys typed into one field in a row count as one answer."""
        if typing_in is None or typing_in != self._typing_in:
            self.before_last_answer = self.review
        self._typing_in = typing_in
        yield self.draft
        if STAGES in self.draft.data:
            self.design = Design(self.draft)
        self.unwritten = True
        self._changed(typing=typing_in is not None)

    def _changed(self, *, typing: bool = False) -> None:
        self.edition += 1
        self._whole_review = None
        self._notify(typing)

    def _notify(self, typing: bool) -> None:
        self.stale, self.is_typing = True, typing
        # A typed key is painted first. The screens keep the draft once they have caught up with it.
        if not typing:
            self.keep()
        self.on_change(typing)

    def switch_to(self, stage: str) -> None:
        """The preview then marks where the two differ."""
        self.before_last_answer, self._typing_in = self.review, None
        self.design = Design(self.design.whole(), stage)
        self._notify(False)

    def restage(self, change: Callable[[Any, str], dict[str, Any]], stage: str) -> None:
        """Adds or removes a stage."""
        whole = self.design.whole()
        # The review gives a deployment that exists to one of the stages, by name.
        design = self.project.review(change(whole.reviewed(), stage)).design
        shared = {key: value for key, value in whole.data.items() if key != STAGES}
        self.design = Design(Draft(shared | {STAGES: design.get(STAGES)}), self.design.stage)
        self.unwritten = True
        self._changed()

    def use(self, project: Project) -> None:
        self.project = project
        self._changed()

    def catch_up(self, theirs_win: bool | None = None) -> list[str]:
        """Merges what was changed in the folder meanwhile. Raises FolderError or UnusableFile.

        Until it is said whose win, answers that both sides changed are returned, and nothing is merged.
        """
        caught = self.project.catch_up(self.design.whole().reviewed(), theirs_win=bool(theirs_win))
        if not caught or (caught.clashes and theirs_win is None):
            return caught.clashes if caught else []
        taken = [*caught.arrived, *(caught.clashes if theirs_win else ())]
        if taken:
            self.design = Design(Draft.of_file(caught.data), self.design.stage)
            self.arrived += taken
        if saved := caught.project.saved:
            self.source, self._source_data, self._saved_answers = saved, saved.data, digest(saved.text)
            self._base = withheld(Draft.of_file(saved.data).keepable(), saved.data)
        self.use(caught.project)
        return []

    def answer(self, answers: Mapping[AnswerPath, Any], typing_in: AnswerPath | None = None) -> None:
        with self.editing(typing_in) as draft:
            for path, value in answers.items():
                old = draft.known_as(path[:-1]).lower() if path[-1] == "name" else ""
                draft.set(path, value)
                if old and len(path) == 3:
                    self._note_rename(path[:-1], old)

    def _note_rename(self, item: AnswerPath, old: str) -> None:
        """What is deployed keeps its data under a new name."""
        draft, place = self.draft, (*item, "renamed_from")
        runs = [history.last.answers for history in self.project.history.places.values() if history.last]
        if item[0] == "services":
            deployed = {spec.name for run in runs for spec in run.services}
        elif item[0] in WORKLOADS:
            deployed = {spec.name for run in runs for spec in run.workloads if spec.secrets}
        else:
            return
        first = draft.get(place) or (old if old in deployed and id(draft.get(item)) not in self._new_items else None)
        if not first:
            # On the way to its name, a new one may pass through that of something which was removed.
            self._new_items[id(draft.get(item))] = draft.get(item)
        elif first == draft.known_as(item).lower():
            first = None
        draft.set(place, first)

    def as_kept(self) -> Kept:
        data, of_stage = withheld(list(self.design.keepable()), self._source_data)
        return Kept(
            data, self.step, self._preset, self._saved_answers, self.design.stage, self._base, of_stage, self._imported
        )

    def keep(self) -> None:
        try:
            if self.unwritten and not self.is_practice:
                self._file.write(self.as_kept())
            self.keeping_failed = ""
        except OSError as failure:
            self.keeping_failed = f"The draft cannot be kept in {self._file.path.parent}: {failure.strerror}."

    def drop_draft(self) -> None:
        self.unwritten = False
        # A draft that cannot be removed is offered again, which loses nothing.
        with suppress(OSError):
            self._file.remove()
