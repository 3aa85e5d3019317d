"""The two keys that contact Azure. Each asks in the background, so that typing goes on."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TYPE_CHECKING, TypeVar

from wizard.answers.questions import AnswerPath
from wizard.deployment.findings import Finding, Unchecked, errors
from wizard.interview.interview import Interview
from wizard.project.checks import AZURE, Check
from wizard.project.review import Review
from wizard.subscription.errors import AzureError
from wizard.subscription.picking import PICKERS, Choice, choices_for
from wizard.subscription.target import subscription_in
from wizard.tui import look
from wizard.tui.dialogs import Offer, Pick
from wizard.wording import count, printable

if TYPE_CHECKING:
    from wizard.subscription.preflight import Report
    from wizard.tui.flow import Flow

_T = TypeVar("_T")


async def _in_background(ask: Callable[[], _T]) -> _T:
    """Unlike with asyncio.to_thread, quitting does not wait for a network that never answers."""
    outcome: Future[_T] = Future()

    def work() -> None:
        if outcome.set_running_or_notify_cancel():
            try:
                outcome.set_result(ask())
            except Exception as failure:
                outcome.set_exception(failure)

    threading.Thread(target=work, daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _subscription(interview: Interview, review: Review) -> str | None:
    return subscription_in(interview.project.folder / review.stage, review)


class Preflight:
    """Azure's verdict on one review. It holds until an answer changes."""

    def __init__(self, interview: Interview, review: Review) -> None:
        self._interview, self._review, self._edition = interview, review, interview.edition
        self.is_running = True
        self.findings: list[Finding] = []
        self.unchecked: list[Unchecked] = []
        self.check = Check(AZURE, "not run", "asking…")

    def is_about(self, review: Review) -> bool:
        return (self._edition, self._review.stage) == (self._interview.edition, review.stage)

    def _ask(self) -> "Report":
        from wizard.subscription.preflight import preflight

        return preflight(self._review, _subscription(self._interview, self._review))

    async def run(self) -> None:
        try:
            report = await _in_background(self._ask)
        except AzureError as failure:
            self.check = Check(AZURE, "not run", str(failure))
        else:
            self.findings, self.unchecked = report.findings, report.unchecked
            detail = f"{report.whereabouts} {count(report.passed, 'check')} passed"
            if report.unchecked:
                detail += f", and {len(report.unchecked)} could not be made"
            self.check = Check(AZURE, "failed" if errors(report.findings) else "passed", detail)
        self.is_running = False


class Picking:
    def __init__(self, flow: "Flow") -> None:
        self._flow = flow
        self.asking: set[AnswerPath] = set()
        self._waiting: dict[AnswerPath, list[Choice]] = {}
        """Lists that came while the user had moved on."""

    @property
    def field(self) -> AnswerPath | None:
        """The focused one, if Azure has a list for it."""
        part = self._flow.part
        return part.path if part and part.path in PICKERS else None

    def start(self) -> None:
        if not (field := self.field):
            self._flow.notify("Azure has no list for this field. It has one for the ID of anything that exists.")
        elif field in self._waiting:
            self._offer(field, self._waiting.pop(field))
        elif field not in self.asking:
            self.asking.add(field)
            self._flow.notify("Asking Azure…", timeout=2)
            self._flow.run_worker(self._ask(field))

    async def _ask(self, field: AnswerPath) -> None:
        flow, noun = self._flow, PICKERS[field].noun
        review, edition = flow.interview.review, flow.interview.edition
        # A subscription that is being replaced must not decide whom to sign in as.
        subscription = None if field == ("subscription",) else _subscription(flow.interview, review)
        try:
            choices = await _in_background(lambda: choices_for(field, subscription, review.deployment))
        except AzureError as failure:
            flow.notify(str(failure), severity="error", markup=False, timeout=15)
            return
        finally:
            self.asking.discard(field)
        if not choices:
            flow.notify(f"Azure lists no {noun} that you may see.", severity="warning")
        elif flow.is_active and (self.field, flow.interview.edition) == (field, edition):
            self._offer(field, choices)
        else:
            self._waiting[field] = choices
            flow.notify(f"Azure's list is here. In the field for the {noun}, ^l opens it.")

    def _offer(self, field: AnswerPath, choices: list[Choice]) -> None:
        def find(typed: str) -> list[Offer]:
            words = typed.lower().split()
            return [
                Offer(str(index), (printable(name), (printable(place), look.MUTED), printable(detail)))
                for index, (name, place, detail, _) in enumerate(choices)
                if all(word in f"{name} {place} {detail}".lower() for word in words)
            ]

        def chosen(index: str | None) -> None:
            if index is None:
                return
            interview, answers = self._flow.interview, choices[int(index)].answers
            region = interview.draft.meaning(("location",))
            with interview.editing() as draft:
                for path, value in answers.items():
                    draft.change(path, value)
            if answers.get(("location",), region) != region:
                self._flow.notify(f"The region is now {answers['location',]}, where that is.", markup=False)

        self._flow.app.push_screen(Pick(f"Choose the {PICKERS[field].noun}", ("Name", "Where", ""), find), chosen)
