"""What a write does to one folder of Terraform: a stage, the bootstrap, or the whole of a design without stages."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from wizard import hcl
from wizard.deployment import Deployment
from wizard.deployment.findings import Finding, errors
from wizard.deployment.values import Origin
from wizard.folder import Action, FileChange, FolderError, Update, markers
from wizard.folder.text import plain
from wizard.forecast.effects import Effect
from wizard.inspection.folder import inspect
from wizard.inspection.root_module import RootModule, terraform_texts
from wizard.project import checks
from wizard.project.references import at_its_answer
from wizard.project.review import Review

_READ = (".tf", ".tfvars", ".json", ".hcl")


def within(place: str, name: str) -> str | None:
    """A file's name as seen from one of the folders, or None if it is elsewhere."""
    if place:
        return name.removeprefix(f"{place}/") if name.startswith(f"{place}/") else None
    return name if "/" not in name or name.startswith("tests/") else None


class Outcome:
    def __init__(self, update: Update, place: str, origin: str, recorded: Mapping[str, str]) -> None:
        """`place` is the folder's name under the update's, and `origin` is its name before the write."""
        self.folder: Path = update.folder / place
        self.changes = {name: item for item in update.changes if (name := within(place, item.name))}
        self._update, self._place, self._origin, self._recorded = update, place, origin, recorded

    @cached_property
    def overlay(self) -> dict[str, str | None]:
        """The files that will differ from those in the folder now. A conflict counts as taken."""
        vacated = (within(self._place, name) for name in self._update.sources.values())
        texts: dict[str, str | None] = {name: None for name in vacated if name and name.endswith(_READ)}
        for name, change in self.changes.items():
            snapshot = self._update.snapshots[self._source(change)]
            if name.endswith(_READ) and (change.writes or (change.action is Action.CONFLICT and snapshot.exists)):
                text = snapshot.text("replace") if change.action is Action.MOVE else change.after
                texts[name] = text and plain(text)
        return texts

    def _source(self, change: FileChange) -> str:
        return self._update.sources.get(change.name, change.name)

    @cached_property
    def before(self) -> RootModule:
        """A file of ours that cannot be parsed counts as our branch has it, or else as it was generated."""
        mended: dict[str, str | None] = {}
        for name, change in self.changes.items():
            if change.before and not checks.is_sound(name, plain(change.before)):
                sides = markers.sides(plain(change.before))
                usable = sides and checks.is_sound(name, sides[0])
                mended[name] = sides[0] if sides and usable else self._recorded.get(self._source(change))
        return _loaded(self._update.folder / self._origin, mended)

    @cached_property
    def after(self) -> RootModule:
        return _loaded(self.folder, self.overlay)

    @property
    def existed(self) -> bool:
        """Whether any of the Terraform that we write is there already, with or without a record."""
        return any(name.endswith(".tf") and change.before for name, change in self.changes.items())

    def effects(self, was: Deployment | None, planned: Deployment | None) -> list[Effect]:
        if not self.overlay or not (was or self.existed):
            return []
        from wizard.forecast.comparison import forecast  # A new folder needs none of it.

        return forecast(self.before, self.after, was, planned)

    def findings(self, review: Review | None) -> list[Finding]:
        """What `check` will find in the folder, beyond what was found in the answers."""
        # The tests hold our own blocks to the types and versions, so that generating need not.
        edited = bool(review and self.is_edited(review.renderer.texts()))
        inspection = inspect(self.folder, overlay=self.overlay, blocks=edited)
        if not review or not inspection.findings:
            return inspection.findings
        new = checks.without_repeats(inspection.findings, review.findings_by_address() if review.findings else [])
        declared = hcl.declarations(self.folder, self.overlay) if errors(new) else {}
        return list(dict.fromkeys(at_its_answer(item, self._line(item.at), declared, review) for item in new))

    def _line(self, at: Origin) -> str:
        """Empty unless the file is one of ours."""
        change = self.changes.get(at.file or "")
        lines = (change.after or "").split("\n") if change else []
        return lines[at.line - 1] if at.line and at.line <= len(lines) else ""

    def holds_only(self, texts: Mapping[str, str]) -> bool:
        """Whether the folder has no Terraform yet, and gets none but these files."""
        return not any(self.folder.glob("*.tf*")) and self.overlay.items() <= texts.items()

    def is_edited(self, generated: Mapping[str, str]) -> bool:
        """Whether the folder will hold any Terraform other than what is `generated`."""
        texts = terraform_texts(self.folder) | self.overlay
        held = {name: plain(text) for name, text in texts.items() if name.endswith(".tf") and text is not None}
        return held != {name: text for name, text in generated.items() if name.endswith(".tf")}


def files_in(place: str, files: Mapping[str, str]) -> dict[str, str]:
    return {name: text for full, text in files.items() if (name := within(place, full))}


def _loaded(folder: Path, overlay: Mapping[str, str | None]) -> RootModule:
    try:
        return RootModule(folder, overlay)
    except hcl.LoadError as refusal:
        raise FolderError(refusal.message) from None
