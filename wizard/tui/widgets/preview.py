"""The Terraform that the focused answer shows in, for one provider or for both."""

import re
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widget import Widget

from wizard.answers.questions import AnswerPath
from wizard.deployment import Provider
from wizard.interview.interview import Interview
from wizard.interview.places import planned_service
from wizard.output.renderer import file_of
from wizard.project.review import Review
from wizard.tui import look
from wizard.tui.highlight import changed_lines
from wizard.tui.widgets.code import CodeView

_PROVIDERS: tuple[Provider, ...] = ("azurerm", "azapi")


def _file_about(path: AnswerPath, review: Review) -> str:
    service = planned_service(review.deployment, path[:2]) if review.deployment and path[:1] == ("services",) else None
    return file_of(service) if service else review.file_for(path)


def _line_about(path: AnswerPath, text: str) -> int | None:
    """Terraform mostly calls things what the answers do."""
    position = None
    # The first key only chooses the file, except for profiles, which share the environment's.
    for key in path if path[:1] == ("profiles",) else path[1:]:
        setting = re.compile(rf"(?m)^ *\w*{re.escape(str(key).removesuffix('s'))}\w* +[={{]")
        if isinstance(key, str) and (found := setting.search(text, position or 0)):
            position = found.start()
    return None if position is None else text.count("\n", 0, position)


class Preview(Widget):
    BLANK = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", priority=True, show=False),
        Binding("right", "turn(1)", priority=True, show=False),
        Binding("tab,shift+tab", "other_side", show=False),
    ]

    def __init__(self, interview: Interview) -> None:
        super().__init__()
        self._interview = interview
        self.views = CodeView(), CodeView()
        self.both = False
        self._path: AnswerPath = ()
        self._turned_to: str | None = None
        self._seen: tuple[Review | None, AnswerPath] = None, ()

    def compose(self) -> ComposeResult:
        yield from self.views

    def follow(self, path: AnswerPath) -> None:
        self._path, self._turned_to = path, None
        self._refill()

    def _refill(self) -> None:
        review, before = self._interview.review, self._interview.before_last_answer
        self.views[1].display = self.both
        if not review.answers:
            self.views[0].show("", "There is no code to show until the errors are mended.")
            self.views[1].show("", "")
            return
        name = self._turned_to if self._turned_to in review.file_names else _file_about(self._path, review)
        answered, moved = review is not self._seen[0], self._path != self._seen[1]
        self._seen = review, self._path
        for view, provider in zip(self.views, _PROVIDERS if self.both else (review.answers.provider,), strict=False):
            text = _text(review, name, provider if self.both else None)
            marks: frozenset[int] = frozenset()
            if before.answers and before is not review:
                marks = changed_lines(_text(before, name, provider if self.both else None), text)
            line = min(marks) if marks and (answered or name != view.file_name) else None
            if line is None and (moved or name != view.file_name):
                line = _line_about(self._path, text)
            view.show(name, text, marks, line)
            title = Content.assemble(name, (f" · {provider}", look.MUTED))
            place = f"‹ {review.file_names.index(name) + 1} of {len(review.file_names)} ›"
            if view.border_title != title.markup or view.border_subtitle != place:
                view.border_title, view.border_subtitle = title, place

    def action_turn(self, by: int) -> None:
        names, shown = self._interview.review.file_names, self.views[0].file_name
        if shown in names:
            self._turned_to = names[(names.index(shown) + by) % len(names)]
            self._refill()

    def action_other_side(self) -> None:
        self.screen.set_focus(self.views[self.both and self.views[0].has_focus])


def _text(review: Review, name: str, provider: Provider | None) -> str:
    review = review.in_dialect(provider) if provider else review
    return review.file(name) if name in review.file_names else ""
