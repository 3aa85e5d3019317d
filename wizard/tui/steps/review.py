"""Everything that will be written, what Terraform will do with it, and what was checked."""

import asyncio
import threading
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from wizard.deployment.findings import errors
from wizard.folder import Choice, FolderError
from wizard.interview.interview import Interview
from wizard.interview.reminders import reminders
from wizard.project import terraform
from wizard.project.proposal import Proposal
from wizard.tui import look, outside_changes, summary
from wizard.tui.dialogs import Ask, Reply
from wizard.tui.online import Preflight
from wizard.tui.steps.base import Step
from wizard.tui.widgets.files import Files
from wizard.tui.widgets.finding_list import FindingList
from wizard.tui.widgets.note import Note
from wizard.wording import listing, printable

_PAGES = ("Summary", "Files", "Cost")


class ReviewStep(Step):
    NAME = "Review"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", priority=True, show=False),
        Binding("right", "turn(1)", priority=True, show=False),
        Binding("f5", "validate", show=False),
        Binding("f9", "preflight", show=False),
        Binding("ctrl+d", "deploy", show=False),
        Binding("a", "switch_applied", show=False),
    ]

    class Changed(Message):
        """The keys that work here are different now."""

    class Written(Message):
        def __init__(self, proposal: Proposal, backup: Path | None, deploy: str | None) -> None:
            super().__init__()
            self.proposal, self.backup, self.deploy = proposal, backup, deploy

    def __init__(self, interview: Interview, plugin_dir: Path | None) -> None:
        super().__init__(interview)
        self.proposal: Proposal | None = None
        self._plugin_dir = plugin_dir
        self._choices: dict[str, Choice] = {}
        self._is_new: bool | None = None
        self._kept: list[str] = []
        self._proposed_for: int | None = None
        self._proposing: asyncio.Task[None] | None = None
        self._trouble = ""
        self._progress = ""
        self._cancel: threading.Event | None = None
        self._preflight: Preflight | None = None
        self._then_deploy = False
        self._page = 0
        self._tabs, self._verdict = Note(id="tabs"), Note(id="verdict")
        self._details, self._cost = Note(), Note(id="bill")
        self.findings = FindingList(interview)
        self.files = Files(self._choose)
        self._pages: tuple[Widget, ...] = (
            VerticalScroll(self.findings, self._details, id="summary"),
            self.files,
            VerticalScroll(self._cost),
        )

    def compose(self) -> ComposeResult:
        yield from (self._verdict, self._tabs, *self._pages)

    def show(self) -> None:
        if self._proposed_for != self.interview.edition:
            self._choices, self._is_new, self._kept = {}, None, []
            self._propose()
        self._draw()

    def _propose(self) -> None:
        self.stop_validating()
        interview, self.proposal = self.interview, None
        # Catching up shows this step again, which must not start a second proposal.
        self._proposed_for = interview.edition + 1
        self._trouble = outside_changes.catch_up(interview)
        self._proposed_for = interview.edition
        self._proposing = None if self._trouble else asyncio.create_task(self._make_proposal())

    async def _make_proposal(self) -> None:
        interview, proposal, trouble = self.interview, None, ""
        project, review = interview.project, interview.whole_review()
        if self._is_new is not None:
            project = project.as_new_deployment() if self._is_new else project.as_rename()
            review = project.review(review.design)
        try:
            if self._kept:
                project, design = project.stop_managing(self._kept, review.design)
                review = project.review(design)
            proposal = await asyncio.to_thread(project.propose, review, interview.source, dict(self._choices))
        except FolderError as failure:
            trouble = str(failure)
        if asyncio.current_task() is self._proposing and self.is_running:
            self.proposal, self._trouble = proposal, trouble
            self._draw()
            if proposal and proposal.blocked and self.has_focus_within and not self._page:
                self.screen.set_focus(self.findings)

    @property
    def is_busy(self) -> bool:
        return self._cancel is not None or bool(self._proposing and not self._proposing.done())

    async def proposed(self) -> Proposal | None:
        if self._proposing:
            await self._proposing
        return self.proposal

    def _draw(self) -> None:
        interview, proposal, asked = self.interview, self.proposal, self._asked
        verdict = summary.verdict(interview.project.folder, proposal, self._trouble, self._progress, asked)
        self._verdict.show(Content("In a lesson, ^n checks your design.") if interview.is_practice else verdict)
        self._tabs.show(self._draw_tabs)
        # A reminder is at two fields, and one of them is enough here.
        reminded = [item for item in reminders(interview.draft) if item.at.path[-1] == "port"]
        offline = proposal.findings if proposal else interview.review.findings
        self.findings.report([*offline, *(asked.findings if asked else ()), *reminded])
        self._details.show(lambda width: summary.details(interview, proposal, asked, width))
        self._cost.show(lambda width: summary.costs(interview, width))
        if proposal:
            self.files.report(proposal, self._choices)
        for index, page in enumerate(self._pages):
            page.display = index == self._page
        if self.is_mounted and self.display and self.screen.focused not in self.stops():
            self.screen.set_focus(self.first_stop())
        self.post_message(self.Changed())

    def first_stop(self) -> Widget:
        return self.findings if self.findings in self.stops() and errors(self.findings.findings) else self.stops()[0]

    def _draw_tabs(self, width: int) -> Content:
        tabs = (
            look.clickable(
                Content.styled(f" {name} ", look.CURSOR if index == self._page else ""), f"screen.page({index})"
            )
            for index, name in enumerate(_PAGES)
        )
        online = Content("  ").join([look.key_hint("f9", "Ask Azure"), look.key_hint("ctrl+d", "Write and deploy")])
        if self.interview.is_practice:
            online = Content()
        return look.spread(Content.assemble(Content(" ").join(tabs), ("  ← → turn", look.MUTED)), online, width)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not (self.interview.is_practice and action in ("preflight", "deploy"))

    def keys(self) -> list[tuple[str, str]]:
        validate = ("f5", "Stop" if self._cancel else "Validate")
        stage = [("f6", "Stage")] if self.interview.design.stages else []
        of_files = self.files.keys() if self._page == 1 else []
        return [("ctrl+n", "Write"), ("escape", "Back"), validate, *stage, *of_files]

    def turn_to(self, page: int) -> None:
        self._page = page % len(_PAGES)
        self._draw()

    def action_turn(self, by: int) -> None:
        self.turn_to(self._page + by)

    def on_finding_list_chosen(self, event: FindingList.Chosen) -> None:
        at = event.finding.at
        if at.file and not at.path:
            self.turn_to(1)
            self.files.point_at(at.file, at.line)

    def _choose(self, name: str, choice: Choice) -> None:
        self._choices[name] = choice
        self._propose()
        self._draw()

    def action_switch_applied(self) -> None:
        if self.interview.project.pending_switch:
            self.interview.use(self.interview.project.finish_switch())

    async def action_validate(self) -> None:
        if self._cancel:
            self.stop_validating()
            self._draw()
            return
        # The folder may have been edited since, perhaps to mend what the last run found.
        self._propose()
        proposal = await self.proposed()
        if proposal and (proposal.blocked or proposal.conflicts):
            self.notify("Mend the errors and conflicts first.", severity="warning")
        elif proposal:
            self._cancel, self._progress, self._page = threading.Event(), "Starting…", 0
            self.run_worker(self._validate_with_terraform(proposal, self._cancel))
        self._draw()

    async def _validate_with_terraform(self, proposal: Proposal, cancel: threading.Event) -> None:
        def report(progress: str) -> None:
            if not cancel.is_set():
                self._progress = progress
                self._draw()

        def report_from_thread(progress: str) -> None:
            self.call_later(report, progress)

        await asyncio.to_thread(proposal.validate, self._plugin_dir, report_from_thread, cancel)
        if not cancel.is_set():
            self.stop_validating()
            self._draw()
            for check in (check for check in proposal.checks if check.name.endswith("validate")):
                self.notify(summary.check_text(check).plain, markup=False)

    @property
    def _asked(self) -> Preflight | None:
        preflight = self._preflight
        return preflight if preflight and preflight.is_about(summary.in_view(self.interview)) else None

    def action_preflight(self) -> None:
        review = summary.in_view(self.interview)
        if review.has_errors:
            self.notify("Mend the errors first.", severity="warning")
        elif not (self._asked and self._asked.is_running):
            self._preflight = Preflight(self.interview, review)
            self.run_worker(self._ask_azure(self._preflight))
            self.turn_to(0)

    async def _ask_azure(self, preflight: Preflight) -> None:
        await preflight.run()
        if preflight is self._asked:
            self._draw()
            self.notify(summary.check_text(preflight.check).plain, markup=False, timeout=8)

    async def action_deploy(self) -> None:
        await self.write(then_deploy=True)

    def stop_validating(self) -> None:
        if self._cancel:
            self._cancel.set()
        self._cancel, self._progress = None, ""

    def on_unmount(self) -> None:
        self.stop_validating()

    async def write(self, *, then_deploy: bool = False) -> None:
        """Writes if nothing stands in the way, and otherwise shows what does."""
        self._then_deploy = then_deploy
        arrived = len(self.interview.arrived)
        if outside_changes.catch_up(self.interview) or self._trouble or self._may_have_been_mended():
            self._propose()
        proposal = await self.proposed()
        if self._trouble == outside_changes.CLASH:
            self._draw()
            await outside_changes.ask_whose(self.app, self.interview)
        elif proposal is None:
            self._draw()
        elif len(self.interview.arrived) > arrived:
            self.turn_to(0)
            self.notify("The folder's answers have changed, and were merged. Look, and press ^n again.")
        elif self._cancel:
            self.notify("Validation is running. Wait for it, or stop it with f5.", severity="warning")
        elif proposal.question and not proposal.blocked:
            await self._ask_if_new(proposal.question)
        elif proposal.blocked:
            self.turn_to(0)
            self.screen.set_focus(self.findings)
            self.app.bell()
        elif proposal.conflicts:
            self.turn_to(1)
            self.files.point_at(proposal.conflicts[0].name)
            self.app.bell()
        elif proposal.needs_consent:
            await self._ask_for_consent(proposal)
        else:
            self._commit(proposal)

    async def _ask_for_consent(self, proposal: Proposal) -> None:
        stores = list(dict.fromkeys(effect.keep_as for effect in proposal.effects if effect.keep_as))

        def decided(reply: str | None) -> None:
            if reply == "y":
                self._commit(proposal)
            elif reply == "k":
                self._kept += stores
                self._propose()
                self._draw()

        replies = [Reply("n", "No, go back"), Reply("y", "Yes, write it", "nothing happens in Azure until you apply")]
        if stores:
            replies.insert(1, Reply("k", f"Keep {listing(stores)}", "it stays in Azure, and is no longer managed"))
        question = Ask("Applying this will destroy things", lambda width: summary.losses(proposal, width), *replies)
        await self.app.push_screen(question, decided)

    async def _ask_if_new(self, question: str) -> None:
        def decided(reply: str | None) -> None:
            if reply:
                self._is_new = reply == "n"
                self._propose()
                self._draw()

        replies = (
            Reply("n", "A new deployment", "this folder is a copy; the original stays"),
            Reply("r", "The same one", "its resources are replaced"),
        )
        await self.app.push_screen(Ask("A copy, or a change?", Content(printable(question)), *replies), decided)

    def _may_have_been_mended(self) -> bool:
        """In an editor, while this screen waited. What Terraform refused stands until it is asked again."""
        if self.proposal is None or any(finding.rule == terraform.RULE for finding in self.proposal.findings):
            return False
        return bool(self.proposal.conflicts) or (self.proposal.blocked and not self.interview.whole_review().has_errors)

    def _commit(self, proposal: Proposal) -> None:
        try:
            stage = summary.in_view(self.interview).stage if self._then_deploy else None
            self.post_message(self.Written(proposal, proposal.write(), stage))
        except FolderError as failure:
            self._trouble = str(failure)
            self._draw()
