"""What writing would do to a folder, checked and not yet done."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from wizard import ANSWERS_FILE
from wizard.answers.file import Document
from wizard.answers.project import Answers
from wizard.answers.saving import to_yaml
from wizard.answers.shape import shape
from wizard.deployment import Deployment
from wizard.deployment.findings import Finding, errors
from wizard.folder import Action, Choice, FileChange, FolderError, Update, commit, prepare
from wizard.folder.errors import explained
from wizard.insight.effects import Effect, effects
from wizard.project import checks
from wizard.project.checks import Check
from wizard.project.foresight import foresee
from wizard.project.history import History, Run
from wizard.project.review import Review
from wizard.reader import read_back
from wizard.wording import count

if TYPE_CHECKING:
    from wizard.project.folder import Project


class Proposal:
    def __init__(
        self, project: Project, review: Review, source: Document | None, choices: Mapping[str, Choice], elsewhere: bool
    ) -> None:
        self.project = project
        self.review = review
        self.findings: list[Finding] = list(review.findings)
        self.files: dict[str, str] = {}
        self.effects: list[Effect] = []
        self._update: Update | None = None
        self._terraform_findings: list[Finding] = []
        self._checks = {
            name: Check(name, "not run") for name in (checks.SHAPE, checks.RULES, checks.PARSED, checks.READ_BACK)
        }
        self._note(Check(checks.SHAPE, "failed" if review.problems else "passed"))
        if review.answers and review.deployment:
            unchecked = count(len(review.unchecked), "thing") + " could not be seen" if review.unchecked else ""
            broke = [finding for finding in review.findings if finding.rule != "answer-shape"]
            self._note(checks.outcome(checks.RULES, broke, unchecked))
            self.files = review.renderer.texts()
            if not self.blocked and self._verify(review.deployment):
                self._foresee(review.deployment)
                self._merge(review.answers, source, choices, elsewhere)
        self._note(Check(checks.TERRAFORM, "not run", "only on request"))
        self._note(Check(checks.AZURE, "not run", "aca-wizard never contacts it"))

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
    def blocked(self) -> bool:
        return bool(errors(self.findings))

    @property
    def destructive(self) -> bool:
        return any(effect.destructive for effect in self.effects)

    @property
    def up_to_date(self) -> bool:
        return bool(self._update and self._update.up_to_date)

    @property
    def validated(self) -> bool:
        return self._checks[checks.TERRAFORM].outcome == "passed"

    @property
    def next_steps(self) -> list[str]:
        last = self.project.history.last
        init = "terraform init -upgrade" if last else "terraform init"
        steps = [f"cd {shlex.quote(str(self.project.folder))}", init, "terraform apply"]
        return steps if last else [steps[0], "az login", *steps[1:]]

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
        removed = {change.name for change in self.changes if change.after is None}
        run = terraform.validate(self.files, self.project.folder, removed, plugin_dir, progress, cancel)
        self._checks[checks.TERRAFORM], self._terraform_findings = run
        self.findings += self._terraform_findings

    def _note(self, check: Check) -> None:
        self._checks[check.name] = check

    def _run(self, name: str, findings: list[Finding]) -> bool:
        self.findings += findings
        self._note(checks.outcome(name, findings))
        return not errors(findings)

    def _verify(self, deployment: Deployment) -> bool:
        parsed = self._run(checks.PARSED, checks.parse_all(self.files))
        return parsed and self._run(checks.READ_BACK, read_back(deployment, self.files))

    def _foresee(self, deployment: Deployment) -> None:
        history = self.project.history
        before = history.last.deployment if history.last else None
        self.effects = effects(before, deployment) if before else []
        switching = history.switch_from(str(deployment.provider)) is not None
        self.findings += foresee(before, deployment, self.effects, switching=switching)

    def _merge(self, answers: Answers, source: Document | None, choices: Mapping[str, Choice], elsewhere: bool) -> None:
        project, history, saved = self.project, self.project.history, self.project.saved
        own = bool(saved) and (history.own_answers or not elsewhere or self._saved_was_edited())
        generated = {**self.files, ANSWERS_FILE: to_yaml(answers, saved if own else source)}
        memory = History(Run(answers, self.review.pins), history.switch_from(answers.provider), own).as_memory()
        update = prepare(
            project.folder, generated, memory, choices=choices, verbatim=[ANSWERS_FILE], is_sound=checks.is_sound
        )
        if elsewhere and ANSWERS_FILE not in choices and self._would_lose_answers(answers):
            update = replace(update, changes=[_contested(change) for change in update.changes])
        self._update, self.files = update, update.files
        with explained("read", project.folder):
            theirs = checks.users_files(project.folder, {change.name for change in update.changes})
        edited = any(name.endswith(".tf") and update.files.get(name) != text for name, text in generated.items())
        if (edited or theirs) and not update.conflicts:
            self._run(checks.EDITS, checks.inspect_edits(update.files | theirs, self.findings))

    def _saved_was_edited(self) -> bool:
        saved, recorded = self.project.saved, self.project.recorded_answers
        return saved is not None and saved.text.splitlines() != (recorded or "").splitlines()

    def _would_lose_answers(self, answers: Answers) -> bool:
        saved, last = self.project.saved, self.project.history.last
        if saved is None or not self._saved_was_edited():
            return False
        in_folder, problems = shape(saved.data)
        return bool(problems) or in_folder not in (answers, last and last.answers)


def _contested(change: FileChange) -> FileChange:
    if change.name != ANSWERS_FILE:
        return change
    reason = "It holds answers that were never generated, and that the other answers file would replace."
    return replace(change, action=Action.CONFLICT, reason=reason, needs_backup=False)
