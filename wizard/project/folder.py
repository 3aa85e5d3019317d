"""A folder that is, or will be, generated."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from wizard import ANSWERS_FILE
from wizard.answers import stages
from wizard.answers.file import Document, UnusableFile
from wizard.answers.merging import merge_answers
from wizard.folder import Choice, FolderError, Record, read_record, repair
from wizard.folder.errors import explained
from wizard.folder.layout import RECORD, project_above
from wizard.folder.record import NO_RECORD, REMEDY
from wizard.folder.snapshot import Snapshot, take_snapshot
from wizard.inspection.root_module import RootModule
from wizard.project.answers_file import read_answers
from wizard.project.history import History
from wizard.project.outcome import files_in
from wizard.project.own_files import own_namespaces
from wizard.project.proposal import Proposal
from wizard.project.review import Review
from wizard.project.staging import keeping_names
from wizard.project.unmanaged import without_services
from wizard.wording import did_you_mean, shown


class CaughtUp(NamedTuple):
    project: "Project"
    data: dict[str, Any]
    arrived: list[str]
    """The answers that only the other side changed."""
    clashes: list[str]


@dataclass(frozen=True)
class Project:
    folder: Path
    saved: Document | None = None
    history: History = field(default_factory=History)
    repaired: bool = False
    record: Record = NO_RECORD
    opened: tuple[Snapshot, ...] = ()
    """The answers file and the record as they were found."""
    is_new: bool | None = None
    """Whether the folder is a copy that becomes a new deployment, if the user has said."""

    @classmethod
    def open(cls, folder: Path, *, read_only: bool = False, need_answers: bool = True) -> Self:
        """Raises FolderError or UnusableFile. Unless `read_only`, it first repairs an interrupted write.

        Without `need_answers`, an answers file that cannot be read counts as none.
        """
        with explained("use", folder):
            if folder.exists() and not folder.is_dir():
                raise FolderError(f"{folder} is a file. Name a folder to write to.")
        if above := project_above(folder):
            raise FolderError(f"{folder} is written from the answers in {above}, with its other stages. Name {above}.")
        repaired = not read_only and repair(folder)
        opened, record, saved = _look(folder), read_record(folder), None
        with suppress(*() if need_answers else (UnusableFile,)):
            saved = read_answers(folder / ANSWERS_FILE) if opened[0].data is not None else None
        history = _remembered(folder, record, saved) if record else _recovered(folder)
        record = record or NO_RECORD
        history = _with_own_files(history, folder, record)
        return cls(folder, saved, history, repaired, record, opened)

    def catch_up(self, data: Any, *, theirs_win: bool = False) -> CaughtUp | None:
        """`data` with whatever was changed in the folder since it was opened. None if nothing was."""
        if _look(self.folder) == self.opened:
            return None
        now = self.open(self.folder)
        base = self.saved.data if self.saved else {}
        return CaughtUp(now, *merge_answers(base, data, now.saved.data if now.saved else base, theirs_win=theirs_win))

    @property
    def pending_switch(self) -> bool:
        return any(item.before_switch for item in self.history.places.values())

    def finish_switch(self) -> Self:
        """For a switch that has been applied, or a folder that never was: no hand-over is written."""
        return replace(self, history=self.history.switched())

    def as_new_deployment(self) -> Self:
        """For a copy of a folder: the original stays as it is, and nothing here has been deployed."""
        history = History(own_answers=self.history.own_answers, own_namespaces=self.history.own_namespaces)
        return replace(self, history=history, is_new=True)

    def as_rename(self) -> Self:
        return replace(self, is_new=False)

    def stop_managing(self, names: Collection[str], data: Any) -> tuple[Self, Any]:
        """For a run that leaves these stores in Azure. Also gives the answers, without the services among them."""

        def leaving(answers: Any) -> set[str]:
            reviews = self.review(answers).every_stage().values()
            return {name for review in reviews if review.unmanaged for name in review.unmanaged.candidates}

        # One that some stage has dropped already stays in the others.
        if listed := set(names) - leaving(data):
            data = without_services(data, listed)
        known = leaving(data).union(*(item.pins.unmanaged for item in self.history.places.values()))
        if (unknown := set(names) - known) and not self.review(data).has_errors:
            name = min(unknown)
            services = [
                spec.name for item in self.history.places.values() if item.last for spec in item.last.answers.services
            ]
            raise FolderError(
                f"{self.folder} manages no service named {shown(name)}, and drops no other store of that name. "
                f"{did_you_mean(name, sorted({*known, *services}))}A dry run names the stores that can be kept."
            )
        return replace(self, history=replace(self.history, stop_managing=frozenset(names))), data

    def review(self, data: Any, stage: str | None = None) -> Review:
        """With stages, of the one named, or else of the first."""
        return Review(keeping_names(data, self.history) if stages.names(data) else data, self.history, stage)

    def propose(
        self,
        review: Review,
        source: Document | None = None,
        choices: Mapping[str, Choice] | None = None,
        *,
        from_elsewhere: bool = False,
    ) -> Proposal:
        """For every stage. `from_elsewhere` says that the answers were not made by editing the folder's own."""
        with explained("read", self.folder):
            return Proposal(self, review, source, choices or {}, from_elsewhere)


def _look(folder: Path) -> tuple[Snapshot, ...]:
    return take_snapshot(folder / ANSWERS_FILE), take_snapshot(folder / RECORD)


def _with_own_files(history: History, folder: Path, record: Record, place: str = "") -> History:
    with explained("read", folder):
        namespaces = own_namespaces(folder / place, files_in(place, record.files))
    staged = {name: _with_own_files(item, folder, record, name) for name, item in history.stages.items()}
    return replace(history, own_namespaces=namespaces, stages=staged)


def _remembered(folder: Path, record: Record, saved: Document | None) -> History:
    try:
        history = History.from_memory(record.memory)
        if record.their_memory and saved:
            # Where the other branch moved a deployment into a stage's folder, that is what the folder now holds.
            theirs, wanted = History.from_memory(record.their_memory), stages.project_names(saved.data)
            moved = [stage for stage, name in wanted.items() if history.deployed.get(stage) != name]
            taken = {stage: theirs.stages[stage] for stage in moved if theirs.deployed.get(stage, "") == wanted[stage]}
            history = replace(history, stages={**history.stages, **taken})
        return history
    except (ValueError, KeyError, TypeError) as error:
        if record.theirs is not None:
            return _recovered(folder)
        raise FolderError(f"{folder / RECORD} is damaged: its answers cannot be read. {REMEDY}") from error


def _recovered(folder: Path) -> History:
    """Without a record, the Terraform still says which ranges were sized."""

    def found(place: Path) -> History:
        return History(found_pins=RootModule(place, {}).pins) if any(place.glob("*.tf")) else History()

    with explained("read", folder):
        places = [path.parent for path in folder.glob("*/versions.tf") if not stages.name_problem(path.parent.name)]
        return replace(found(folder), stages={place.name: found(place) for place in places})
