"""What an import made of a Compose file or a Dockerfile, before its answers go through the steps."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, VerticalScroll
from textual.content import Content
from textual.message import Message
from textual.screen import Screen

from wizard.answers.file import UnusableFile
from wizard.compose import notes
from wizard.compose.conversion import Conversion, convert
from wizard.interview.labels import with_labels
from wizard.tui import look
from wizard.tui.widgets.controls import Choices
from wizard.tui.widgets.keybar import KeyBar
from wizard.tui.widgets.note import Note
from wizard.wording import printable

_KINDS = {
    "obstacle": ("✗", "What stops it from running", look.BAD),
    "warning": ("!", "Needs your attention", look.CAUTION),
    "guessed": ("?", "Guessed", look.INFO),
    "changed": ("~", "Changed", look.INFO),
    "left out": ("–", "Left out", look.MUTED),
}


def notes_text(found: Sequence[notes.Note], width: int) -> Content:
    def note_text(note: notes.Note) -> Content:
        sign, _, style = _KINDS[note.kind]
        # The screen itself offers what the flag does.
        remedy = "" if note.by_flag else with_labels(note.remedy)
        text = Content.assemble(
            (printable(f"{note.place} "), look.MUTED),
            printable(note.message),
            (printable(f" {remedy}"), look.MUTED),
        )
        return look.hanging(Content.styled(f"{sign} ", f"bold {style}"), text, width)

    groups = {heading: [note for note in found if note.kind == kind] for kind, (_, heading, _) in _KINDS.items()}
    return look.paragraphs(
        *(
            look.headed(f"{heading} ({len(group)})", *map(note_text, group))
            for heading, group in groups.items()
            if group
        )
    )


class Import(Screen[None]):
    class Accepted(Message):
        def __init__(self, conversion: Conversion) -> None:
            super().__init__()
            self.conversion = conversion

    AUTO_FOCUS = "Choices, #notes"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+n,enter", "accept", priority=True),
        Binding("escape,ctrl+b", "app.pop_screen"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
        Binding("pagedown", "page(1)"),
        Binding("pageup", "page(-1)"),
    ]

    def __init__(self, path: Path, folder: Path) -> None:
        """Converts the file into answers for the `folder`, which takes a moment."""
        super().__init__()
        self._path, self._folder = path, folder
        self._choices: dict[str, str] = {}
        """By database: managed or kept."""
        self._summary, self._notes = Note(id="summary"), Note()
        self._page = VerticalScroll(self._notes, id="notes")
        self.conversion: Conversion | None = None
        self._convert()

    def _convert(self) -> None:
        kept = {name for name, choice in self._choices.items() if choice == "kept"}
        managed = self._choices.keys() - kept
        try:
            self.conversion = conversion = convert([self._path], keep=kept, manage=managed, answers_folder=self._folder)
        except UnusableFile as refusal:
            self.conversion = None
            self._summary.show(Content.styled("✗ It cannot be imported, and nothing was written.", f"bold {look.BAD}"))
            self._notes.show(Content(printable(str(refusal))))
        else:
            verdict = conversion.verdict
            sign, style = ("✗", look.BAD) if verdict.obstacles else ("✓", look.GOOD)
            details = Content(printable(f"{conversion.summary} {verdict.steps}".strip()))
            self._summary.show(look.stacked(Content.styled(f"{sign} {verdict.headline}", f"bold {style}"), details))
            self._notes.show(partial(notes_text, [*verdict.obstacles, *conversion.notes]))

    def compose(self) -> ComposeResult:
        yield from (Note(look.title(f"from {printable(self._path.name)}"), id="title"), self._summary)
        databases = self.conversion.databases if self.conversion else []
        with VerticalScroll(id="databases", can_focus=False):
            for item in databases:
                options = {"managed": f"{item.title}, {item.cost}", "kept": f"Container, {item.container_cost}"}
                choices = Choices(options, partial(self._chosen, item.name))
                choices.load("managed" if item.managed else "kept")
                yield Horizontal(Note(Content(printable(item.name)), classes="label"), choices)
        yield self._page
        onward = [("ctrl+n", "Continue")] if self.conversion else []
        choose = [("right", "Managed or container")] if databases else []
        yield KeyBar(*onward, ("escape", "Back"), *choose, ("pagedown", "Read on"), ("ctrl+q", "Quit"))

    def _chosen(self, name: str, choice: str) -> None:
        self._choices[name] = choice
        self._convert()

    def action_accept(self) -> None:
        if self.conversion:
            self.app.post_message(self.Accepted(self.conversion))

    def action_move(self, by: int) -> None:
        if by > 0:
            self.focus_next()
        else:
            self.focus_previous()

    def action_page(self, direction: int) -> None:
        self._page.scroll_relative(y=direction * (self._page.size.height - 1), animate=False)
