"""The lessons: their list, and the real steps with a task above them."""

import asyncio
import re
from functools import partial
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen

from wizard.explain import explanations
from wizard.insight.rates import load_rates
from wizard.interview.interview import Interview
from wizard.learning import course
from wizard.learning.attempt import Attempt, Verdict
from wizard.learning.glossary import terms_in
from wizard.project.review import Review
from wizard.tui import look
from wizard.tui.dialogs import Ask, Reader, Reply
from wizard.tui.findings import described
from wizard.tui.flow import Flow
from wizard.tui.steps import STEPS, step_of
from wizard.tui.steps.review import ReviewStep
from wizard.tui.widgets.keybar import KeyBar
from wizard.tui.widgets.note import Note
from wizard.tui.widgets.table import Table
from wizard.tui.words import WithWords

_LEAD = "Each takes a few minutes. Nothing is deployed, and nothing is written here."
_MOST_LINES, _MOST_FILES = 12, 4
# Most changes touch these too, and they teach the least.
_BY_THE_WAY = ("outputs.tf", "versions.tf")


class Lessons(Screen[None]):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+n", "start", priority=True),
        Binding("escape", "leave"),
    ]

    def __init__(self, first: str = "") -> None:
        """`first` is the id of a lesson to open at once."""
        super().__init__()
        self._first, self._lessons = course.find(first), course.lessons()
        self._title, self._table = Note(Content(), id="title"), Table(len(self._lessons))
        self._table.on_pick = lambda index: self.call_next(self.open, self._lessons[index])
        self._passed = course.passed()

    def compose(self) -> ComposeResult:
        keys = KeyBar(("enter", "Start"), ("down", "Choose"), ("escape", "Back"), ("ctrl+q", "Quit"))
        yield from (self._title, Note(Content.styled(_LEAD, look.MUTED), id="lead"), self._table, keys)

    def on_mount(self) -> None:
        self._fill(0)
        if self._first:
            self.call_after_refresh(self.open, self._first)

    async def action_leave(self) -> None:
        await self.app.run_action("pop_screen" if len(self.app.screen_stack) > 1 else "quit")

    def on_resize(self) -> None:
        self._table.most_rows = max(self.size.height - 7, 3)
        self._table.show(self._table.draw)

    def _fill(self, start: int) -> None:
        """With the cursor on the next lesson that is still to do."""
        done = [lesson.id in self._passed for lesson in self._lessons]
        rows = [
            (("✓" if passed else " ", look.GOOD), (f"{number:>2}", look.MUTED), item.title, (item.topic, look.MUTED))
            for number, (item, passed) in enumerate(zip(self._lessons, done, strict=True), 1)
        ]
        order = [*range(start, len(rows)), *range(start)]
        self._table.fill(("", "", "Lesson", "Topic"), [*rows], next((index for index in order if not done[index]), 0))
        self._title.show(look.title(f"Lessons: {sum(done)} of {len(done)} passed"))

    async def action_start(self) -> None:
        await self.open(self._lessons[self._table.cursor])

    async def open(self, lesson: course.Lesson) -> None:
        scratch = TemporaryDirectory(prefix="aca-wizard-lesson-")
        attempt = await asyncio.to_thread(Attempt, lesson, Path(scratch.name))
        options = await asyncio.to_thread(attempt.options)
        replies = dict(zip(ascii_lowercase, options, strict=False))

        def predicted(key: str | None) -> None:
            if key:
                text = _prediction_text(lesson, replies[key], options)
                self.app.push_screen(WithWords(lesson.title, text, terms_in(text.plain)), begun)
            else:
                scratch.cleanup()

        def begun(_: None) -> None:
            self.app.push_screen(LessonFlow(attempt, self._passed), ended)

        def ended(_: None) -> None:
            scratch.cleanup()
            self._fill(self._lessons.index(lesson))

        question = look.paragraphs(Content(lesson.story), Content.styled(lesson.prediction.question, "bold"))
        await self.app.push_screen(Ask(lesson.title, question, *(Reply(*item) for item in replies.items())), predicted)


def _prediction_text(lesson: course.Lesson, guess: str, options: dict[str, bool]) -> Content:
    verdict = ("Right. ", f"bold {look.GOOD}") if options[guess] else ("Not that one. ", f"bold {look.CAUTION}")
    lines = (
        Content.assemble(("✓ ", look.GOOD) if right else ("✗ ", look.BAD), (text, "bold" if text == guess else ""))
        for text, right in options.items()
    )
    return look.paragraphs(
        Content.assemble(verdict, lesson.prediction.because),
        look.stacked(*lines),
        Content.assemble(("Now you. ", look.HEADING), lesson.task),
        Content.styled("Close this to begin. Then ^s checks your design, and ^g gives a hint.", look.MUTED),
    )


class _Passed(Reader[bool]):
    KEYS = (("ctrl+n", "More lessons"), ("down", "Scroll"), ("escape", "Stay, and try another way"))
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+n,enter", "dismiss(True)", priority=True)]


class LessonFlow(Flow):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "check", priority=True),
        Binding("ctrl+g", "hint", priority=True),
    ]

    def __init__(self, attempt: Attempt, passed: set[str]) -> None:
        interview = Interview(attempt.project, load_rates(None), attempt.source)
        interview.step = STEPS[step_of(attempt.field)].NAME
        super().__init__(interview, None)
        self._attempt, self._lesson = attempt, attempt.lesson
        self.place = attempt.lesson.title
        self._passed = passed
        self._hints_given = 0

    def compose(self) -> ComposeResult:
        title, *rest = super().compose()
        yield from (title, Note(partial(look.hanging, Content.styled("Task ", look.KEY), self._lesson.task), id="task"))
        yield from rest

    async def begin(self) -> None:
        await self.jump_to(self._attempt.field)

    def _keys_here(self) -> list[tuple[str, str]]:
        usual = [key for key in super()._keys_here() if key[1] != "Write"]
        return [("ctrl+s", "Check"), ("ctrl+g", "Hint"), *usual[:3]]

    async def action_next(self) -> None:
        await (self.action_check() if isinstance(self.step, ReviewStep) else super().action_next())

    async def action_back(self) -> None:
        if self.index:
            await super().action_back()
        else:
            self.dismiss(None)

    def action_hint(self) -> None:
        hints = self._lesson.hints
        self._hints_given = min(self._hints_given + 1, len(hints))
        given = (
            Content.assemble((f"Hint {number} of {len(hints)}. ", look.HEADING), hint)
            for number, hint in enumerate(hints[: self._hints_given], 1)
        )
        text = look.paragraphs(Content.styled(self._lesson.story, look.MUTED), *given)
        self.app.push_screen(WithWords(self._lesson.title, text, terms_in(text.plain)))

    async def action_check(self) -> None:
        self._show()
        review = self.interview.whole_review()
        verdict = self._attempt.judge(review)
        if not verdict.passes:
            text = partial(_not_yet, verdict)
            await self.app.push_screen(WithWords("Not yet", text, terms_in(text(80).plain)))
            return
        self._passed.add(self._lesson.id)
        try:
            course.record_pass(self._lesson)
        except OSError as failure:
            self.notify(f"Your progress cannot be kept: {failure.strerror}.", severity="warning", markup=False)

        def decided(leave: bool | None) -> None:
            if leave:
                self.dismiss(None)

        await self.app.push_screen(_Passed("Passed", partial(_passed, self._attempt, review)), decided)


def _not_yet(verdict: Verdict, width: int) -> Content:
    unmet = (look.hanging(Content.styled("✗ ", look.BAD), reason, width) for reason in verdict.unmet)
    found = (described(finding, width) for finding in verdict.findings)
    return look.paragraphs(*unmet, *found, Content.styled("f8 goes to a finding, and ^g gives a hint.", look.MUTED))


def _passed(attempt: Attempt, review: Review, width: int) -> Content:
    lesson = attempt.lesson
    failure = [Content(lesson.azure)]
    if entry := next((item for item in explanations() if item.id == lesson.error), None):
        failure.append(Content.styled(": ".join([*entry.codes[:1], entry.title]), look.BAD))
        failure.append(Content.styled(f"If you meet it: aca-wizard explain {entry.id}", look.MUTED))
    files = sorted(attempt.changes(review).items(), key=lambda item: (item[0] in _BY_THE_WAY, len(item[1])))
    diffs = [_diff(name, lines, width) for name, lines in files[:_MOST_FILES]]
    if files[_MOST_FILES:]:
        diffs.append(Content.styled(f"Also {', '.join(name for name, _ in files[_MOST_FILES:])}", look.MUTED))
    return look.paragraphs(
        Content.assemble(("✓ ", look.GOOD), lesson.moral),
        look.headed("As it was", *failure),
        look.headed("The Terraform that you changed", *diffs),
    )


def _diff(name: str, lines: list[str], width: int) -> Content:
    styles = {"+": look.GOOD, "-": look.BAD}
    shown = [*lines[:_MOST_LINES], *(["…"] if lines[_MOST_LINES:] else [])]
    rows = (Content.styled(re.sub(" += ", " = ", line), styles.get(line[0], look.MUTED)) for line in shown)
    return look.stacked(Content.styled(name, "bold"), *(row.truncate(width, ellipsis=True) for row in rows))
