"""What writing would do to a folder, checked and not yet done."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from wizard import rules
from wizard.answers.file import Document
from wizard.deployment import Deployment
from wizard.deployment.findings import Finding, Unchecked, errors
from wizard.folder import Action, Choice, FileChange, FolderError, Update, commit
from wizard.forecast.effects import Effect, in_order
from wizard.forecast.warnings import repointed, warnings_of
from wizard.project import across, checks, copies, extras, local_state, ownership, staging
from wizard.project.checks import Check
from wizard.project.ignore_files import ignore_lines
from wizard.project.mounted_files import check_files
from wizard.project.outcome import Outcome, files_in
from wizard.project.review import Review
from wizard.project.writing import Writing, with_backups
from wizard.reader.comparison import faults_and_reading
from wizard.wording import count

if TYPE_CHECKING:
    from wizard.project.folder import Project


def _adds_nothing(read: Deployment, review: Review) -> bool:
    assert review.deployment
    if review.deployment.references:
        return False
    found = rules.check(read).findings
    # The same words need no address to be told for the same finding, which saves planning again.
    read_back, planned = (Counter((item.rule, item.message) for item in side) for side in (found, review.findings))
    return read_back <= planned or not checks.without_repeats(found, review.findings_by_address())


class Proposal:
    def __init__(
        self, project: Project, review: Review, source: Document | None, choices: Mapping[str, Choice], elsewhere: bool
    ) -> None:
        self.project = project
        self.review = review
        self.reviews = review.every_stage()
        self.findings: list[Finding] = []
        self.files: dict[str, str] = {}
        self.effects: list[Effect] = []
        self.question = ""
        """To be answered, with `Project.as_new_deployment` or `as_rename`, before writing."""
        self.must_answer = False
        """Whether taking it for a rename, unasked, could destroy the original of a copy."""
        self._update: Update | None = None
        self._extras = extras.Extras()
        self._shared: list[str] = []
        self._ownership = ownership.Ownership(project.folder, project.record)
        self._outcomes: dict[str, Outcome] = {}
        self._clean: set[str] = set()
        """The new stages whose generated files, on their own, draw no finding that their answers did not."""
        self._terraform_findings: list[Finding] = []
        self._checks = {
            name: Check(name, "not run") for name in (checks.SHAPE, checks.RULES, checks.PARSED, checks.READ_BACK)
        }
        if self._check_answers(Path(source.file) if source and elsewhere else None) and self._verify():
            ignored = ignore_lines(self.reviews, project.folder)
            writing = Writing(project, self.reviews, self.files, choices, self._ownership, ignored, self._shared)
            self._update, self._outcomes = writing.prepare(source, elsewhere)
            self.files = self._update.files
            self._forecast(writing.files)
            self._check_owners(writing.files, self._update)
            self._update = with_backups(self._update) if self.destructive else self._update
            if not self.conflicts:
                self._inspect(writing.files)
        self._note(Check(checks.TERRAFORM, "not run", "only on request"))
        self._note(Check(checks.AZURE, "not run", "only on request, with preflight"))

    @property
    def checks(self) -> list[Check]:
        return list(self._checks.values())

    @property
    def changes(self) -> list[FileChange]:
        return self._update.changes if self._update else []

    @property
    def conflicts(self) -> list[FileChange]:
        return self._update.conflicts if self._update else []

    @property
    def unchecked(self) -> list[Unchecked]:
        return list(dict.fromkeys(item for review in self.reviews.values() for item in review.unchecked))

    @property
    def blocked(self) -> bool:
        return bool(errors(self.findings))

    @property
    def malformed(self) -> bool:
        return any(review.problems for review in self.reviews.values())

    @property
    def destructive(self) -> bool:
        return any(effect.destructive for effect in self.effects)

    @property
    def needs_consent(self) -> bool:
        return any(effect.destructive and not effect.agreed for effect in self.effects)

    @property
    def up_to_date(self) -> bool:
        return bool(self._update and self._update.up_to_date)

    @property
    def validated(self) -> bool:
        return self._checks[checks.TERRAFORM].outcome == "passed"

    @property
    def next_steps(self) -> list[str]:
        changed = [stage for stage in self.reviews if stage in self._outcomes and self._outcomes[stage].overlay]
        steps = [f"cd {shlex.quote(str(self.project.folder))}"]
        if self._extras.steps:
            return [*steps, *self._extras.steps]
        if not any(review.history.last for review in self.reviews.values()):
            steps.append("az login")
        for stage in changed or self.reviews:
            terraform = f"terraform -chdir={stage}" if stage else "terraform"
            option = " -reconfigure" if self.project.is_new else " -upgrade" if self.reviews[stage].history.last else ""
            steps += [f"{terraform} init{option}", f"{terraform} apply"]
        return steps

    def write(self) -> Path | None:
        """Returns the folder of the backups, if any were made. Consent is the caller's to get."""
        if self.blocked or not self._update:
            raise FolderError(f"Nothing was written to {self.project.folder}, because there are errors.")
        return commit(self._update)

    def validate(
        self, plugin_dir: Path | None = None, progress: Callable[[str], None] | None = None, cancel: Event | None = None
    ) -> None:
        from wizard.project import terraform

        self.findings = [finding for finding in self.findings if finding not in self._terraform_findings]
        if self.blocked:
            self._note(Check(checks.TERRAFORM, "not run", "there are errors already"))
            return
        found = {}
        for place, outcome in self._outcomes.items():
            files = files_in(place, self.files)
            files |= {name: text for name, text in outcome.overlay.items() if text and name.endswith(".tf")}
            removed = {name for name, change in outcome.changes.items() if change.after is None}
            check, found[place] = terraform.validate(files, outcome.folder, removed, plugin_dir, progress, cancel)
            self._checks[checks.TERRAFORM] = check
            if check.outcome != "passed":
                break
        self._terraform_findings = self._combined(found)
        self.findings += self._terraform_findings

    def _note(self, check: Check) -> None:
        self._checks[check.name] = check

    def _combined(self, found: Mapping[str, list[Finding]]) -> list[Finding]:
        return across.combined(found, self.reviews)

    def _run(self, name: str, findings: list[Finding], detail: str = "") -> bool:
        self.findings += findings
        self._note(checks.outcome(name, findings, detail))
        return not errors(findings)

    def _check_answers(self, answers_elsewhere: Path | None) -> bool:
        self.findings = across.findings(self.reviews)
        folder = self.project.folder
        mounted = {
            stage: list(check_files(review, folder, answers_elsewhere)) for stage, review in self.reviews.items()
        }
        self.findings += self._combined(mounted)
        self._note(Check(checks.SHAPE, "failed" if self.malformed else "passed"))
        if not all(review.deployment for review in self.reviews.values()):
            return False
        unchecked = len(self.unchecked)
        broke = [finding for finding in self.findings if finding.rule != "answer-shape"]
        self._note(
            checks.outcome(checks.RULES, broke, f"{count(unchecked, 'thing')} could not be seen" if unchecked else "")
        )
        if not self.blocked:
            self._add_own_terraform()
        for stage, review in self.reviews.items():
            self.files |= staging.stage_files(stage, review)
        if not self.blocked:
            if self.review.stages:
                self.files |= staging.index_files(self.reviews)
            self._extras = extras.extras(self.reviews, folder, self.project.record.files)
            self.findings += self._extras.findings
            self.files |= self._extras.files
        return not self.blocked

    def _add_own_terraform(self) -> None:
        if self.review.stages or any(item.deployment and item.deployment.pipeline for item in self.reviews.values()):
            from wizard.project.own_terraform import OwnTerraform

            own = OwnTerraform(self.project.folder, self.reviews, self.project.record.files)
            self._shared = list(own.shared)
            self.files |= own.files
            self.findings += self._combined(own.findings)

    def _verify(self) -> bool:
        # A stage is parsed and read back in one go, while its files are still in the parser's cache.
        unparsed, misread = {}, {}
        for stage, review in self.reviews.items():
            assert review.deployment
            unparsed[stage] = checks.parse_all(review.renderer.texts())
            if not unparsed[stage]:
                misread[stage], reading = faults_and_reading(review.deployment, review.renderer.texts())
                if reading and not review.history.last and _adds_nothing(reading.deployment, review):
                    self._clean.add(stage)
        parsed = self._run(checks.PARSED, self._combined(unparsed) + checks.parse_all(self._extras.files))
        return parsed and self._run(checks.READ_BACK, self._combined(misread))

    def _forecast(self, generated: Mapping[str, str]) -> None:
        found = {}
        for place, outcome in self._outcomes.items():
            effects, found[place] = self._forecast_in(outcome, self.reviews.get(place))
            self.effects += [replace(effect, folder=place) for effect in effects]
        if not self.project.is_new:
            folder, history = self.project.folder, self.project.history
            self.effects += staging.effects_of(folder, history, self.reviews)
            self.effects += staging.dropped_folders(folder, self.project.record.files, generated, history)
        self.effects = in_order(self.effects)
        self.findings += self._combined(found)

    def _forecast_in(self, outcome: Outcome, review: Review | None) -> tuple[list[Effect], list[Finding]]:
        project = self.project
        if not review or not review.deployment:
            return [] if project.is_new else outcome.effects(None, None), []
        planned, was = review.deployment, review.history.last.deployment if review.history.last else None
        if project.is_new:
            shared = copies.shared_with_original(outcome.before, outcome.after) if outcome.existed else ()
            return [], [*shared, *warnings_of(None, planned, [], switching=False)]
        effects = outcome.effects(was, planned)
        if project.is_new is None and (question := copies.question(was, planned, effects)):
            self.question = self.question or question
            self.must_answer |= copies.state_moves(effects) or self._ownership.has_twin
            effects = [copies.without_advice(effect) for effect in effects]
        before = None if not (was or outcome.existed) else outcome.before.deployment if outcome.overlay else planned
        switching = review.history.switch_from(str(planned.provider)) is not None
        found = warnings_of(before, planned, effects, switching=switching)
        assert review.unmanaged
        found += [*review.unmanaged.findings(effects), *repointed(was, planned)]
        return review.unmanaged.offered(effects), found

    def _check_owners(self, generated: Mapping[str, str], update: Update) -> None:
        folder = self.project.folder
        if not self.blocked:
            self.findings += self._ownership.findings(generated, self.reviews)
        if self.project.is_new:
            self.findings += local_state.of_the_original(folder)
        else:
            self.findings += local_state.left_behind(folder, self.reviews, update.sources.values())
        deleted = [change.name for change in update.changes if change.action is Action.STAYS_DELETED]
        self.findings += ownership.missing_workflows(deleted)

    def _inspect(self, generated: Mapping[str, str]) -> None:
        outcomes = [
            (place, outcome)
            for place, outcome in self._outcomes.items()
            if place not in self._clean or not outcome.holds_only(self.reviews[place].renderer.texts())
        ]
        findings = self._combined({place: outcome.findings(self.reviews.get(place)) for place, outcome in outcomes})
        if findings or any(outcome.is_edited(files_in(place, generated)) for place, outcome in outcomes):
            self._run(checks.EDITS, findings)
