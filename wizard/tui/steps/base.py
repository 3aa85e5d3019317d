"""What all steps share."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.widget import Widget

from wizard.answers.project import Answers
from wizard.answers.questions import AnswerPath, questions
from wizard.deployment import Deployment
from wizard.deployment.values import NotKnown
from wizard.interview.fixes import Fix
from wizard.interview.interview import Interview
from wizard.interview.outline import entries
from wizard.tui.widgets.field import Field
from wizard.tui.widgets.form import Form, Items, parts_for
from wizard.tui.widgets.note import Drawing, Note
from wizard.tui.widgets.part import Part


def asked_on(step: str) -> tuple[str, ...]:
    """The outermost questions of a step. Those that name none are asked with the project's name."""
    on_step = (key for key, asked in questions(Answers).items() if (asked.question.step or "Project") == step)
    return tuple(key for key in on_step if key != "version")


class Step(Widget):
    NAME: ClassVar[str]
    BLANK = True

    def __init__(self, interview: Interview) -> None:
        super().__init__()
        self.interview = interview
        self.last_focus: Widget | None = None

    def show(self) -> None:
        raise NotImplementedError

    @property
    def is_busy(self) -> bool:
        """Whether something is still being worked out in the background."""
        return False

    def suggestion(self) -> Fix | None:
        """What `f2` does when the focused field has no finding with a fix."""
        return None

    def paste(self, text: str) -> bool:
        """Whether the step took pasted text as a whole. Otherwise it goes to the focused field."""
        return False

    def stops(self) -> list[Widget]:
        """What can take the focus, from the top. It needs no layout, so it is right at once after a change."""

        def within(widget: Widget) -> list[Widget]:
            inside = [stop for child in widget.children if child.display for stop in within(child)]
            return [widget, *inside] if widget.can_focus else inside

        return within(self)

    def first_stop(self) -> Widget:
        return self.stops()[0]

    def bring_into_view(self, widget: Widget) -> None:
        widget.scroll_visible(animate=False, immediate=True)


class FormStep(Step, VerticalScroll, can_focus=False):
    """Names its answers, and draws what follows from them."""

    LEAD: ClassVar[str]
    KEYS: ClassVar[tuple[str, ...]]
    """The outermost questions that it asks."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "screen.move(-1)", show=False),
        Binding("down", "screen.move(1)", show=False),
    ]

    def __init__(self, interview: Interview) -> None:
        super().__init__(interview)
        self.form = self.make_form()
        self._consequences = Note(classes="consequences")

    def compose(self) -> ComposeResult:
        yield from (Note(Content(self.LEAD), classes="lead"), self.form, self._consequences)

    def make_form(self) -> Form:
        return Form(*self.parts_without())

    def parts_without(self, *keys: str) -> list[Part]:
        """For its questions, but for those that it shows in a way of its own."""
        return parts_for(self.interview, Answers, entries(Answers, (key for key in self.KEYS if key not in keys)))

    @classmethod
    def asks(cls, path: AnswerPath) -> bool:
        return path[0] in cls.KEYS

    def draw(self, deployment: Deployment) -> Drawing | None:
        """May raise NotKnown, while an answer that it rests on has a finding."""
        return None

    def show(self) -> None:
        self.form.show(())
        self.on_items_pointed()

    def on_items_pointed(self) -> None:
        deployment = self.interview.review.deployment
        try:
            self._consequences.show(self.draw(deployment) if deployment else None)
        except NotKnown:
            self._consequences.show(None)

    async def reveal(self, field: AnswerPath) -> Widget:
        return await self.form.reveal(field)

    def bring_into_view(self, widget: Widget) -> None:
        if widget in self.stops()[:1]:
            self.scroll_home(animate=False, immediate=True)
        else:
            region = (widget.parent if isinstance(widget.parent, Field) else widget).region
            # With a little of what lies around it, to show that there is more.
            region = region.translate(self.scroll_offset - self.content_region.offset).grow((1, 0, 2, 0))
            self.scroll_to_region(region, animate=False, immediate=True, x_axis=False)

    @property
    def current_item(self) -> AnswerPath | None:
        return next(part.current for part in self.form.parts if isinstance(part, Items))
