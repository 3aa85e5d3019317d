"""One question: its label, its control, and its findings."""

from collections.abc import Callable
from typing import Any

from textual.app import ComposeResult
from textual.content import Content
from textual.widget import Widget

from wizard.answers.base import Section
from wizard.answers.platform import Profile
from wizard.answers.project import Answers
from wizard.answers.questions import AnswerPath, asked_at
from wizard.answers.services import Service
from wizard.answers.types import Split
from wizard.answers.workloads import Hosted
from wizard.interview import notation
from wizard.interview.draft import Draft
from wizard.interview.fixes import has_nodes
from wizard.interview.interview import Interview
from wizard.interview.notation import spelled
from wizard.interview.outline import Entry, choices_of
from wizard.interview.places import if_empty
from wizard.tui import look, menus
from wizard.tui.widgets.controls import Choices, Line, Lines, Menu, Picker
from wizard.tui.widgets.note import Note
from wizard.tui.widgets.part import Part
from wizard.wording import listing


class Field(Part):
    KEYS = ""
    control: Widget

    def __init__(self, interview: Interview, entry: Entry) -> None:
        super().__init__(interview)
        self.entry, self.asked = entry, entry.asked
        self.label = Note(Content(entry.asked.question.label), classes="label")
        self._loaded: tuple[AnswerPath, Any] | None = None

    def compose(self) -> ComposeResult:
        yield from (self.label, self.control, self.remarks)

    def show(self, section: AnswerPath) -> None:
        self.path = (*section, *self.entry.path)
        findings = self.interview.by_field.get(self.path, [])
        self.appear(bool(findings) or self.is_asked())
        self.remarks.report(findings)
        self.follow()
        mark = f" {look.OVERRIDE}" if self.overriding() else ""
        self.label.show(Content.assemble(self.caption(), (mark, look.STAGE)))

    def caption(self) -> str:
        return self.asked.question.label

    def overriding(self) -> list[str]:
        return self.interview.design.overriding(self.path) if asked_at(self.path) else []

    def is_asked(self) -> bool:
        return not self.interview.draft.waits_for(self.path)

    def follow(self) -> None:
        """Load the control if the draft holds something that it did not report itself."""
        held = self.path, self.interview.draft.get(self.path)
        if held != self._loaded:
            self._loaded = held
            self.load(held[1])

    def load(self, raw: Any) -> None:
        raise NotImplementedError

    def typed(self, value: Any) -> None:
        self._loaded = self.path, value or None
        self.interview.answer({self.path: value}, typing_in=self.path)

    def chosen(self, value: str) -> None:
        self.interview.answer({self.path: value})

    def holds(self, path: AnswerPath) -> bool:
        return path == self.path

    async def reveal(self, path: AnswerPath) -> Widget:
        self.display = True
        return self.control

    def help(self) -> tuple[str, str, str]:
        keys = self.KEYS
        if overriding := self.overriding():
            keys = f"{look.OVERRIDE} overridden in {listing(overriding)}"
            keys += " · ^r revert" if self.interview.design.stage else ""
        return self.caption(), self.asked.question.help, keys

    def on_descendant_focus(self) -> None:
        self.label.add_class("-focused")

    def on_descendant_blur(self) -> None:
        self.label.set_class(self.has_focus_within, "-focused")

    def on_click(self) -> None:
        if not self.has_focus_within:
            self.control.focus()

    def on_resize(self) -> None:
        if self.has_focus_within:
            self.scroll_visible(animate=False)


class TextField(Field):
    control: Line

    def __init__(self, interview: Interview, entry: Entry) -> None:
        super().__init__(interview, entry)
        self.control = Line("", self.typed)

    def follow(self) -> None:
        super().follow()
        self.control.placeholder = if_empty(self.interview, self.path)

    def load(self, raw: Any) -> None:
        self.control.load(notation.value_to_text(raw))


class LinesField(Field):
    KEYS = "enter new line"
    control: Lines

    def __init__(self, interview: Interview, entry: Entry) -> None:
        super().__init__(interview, entry)
        self.control = Lines(entry.asked.question.hint, self._read)

    def load(self, raw: Any) -> None:
        write = notation.pairs_to_text if self.asked.shape == "pairs" else notation.lines_to_text
        self.control.load(write(raw))

    def _read(self, text: str) -> None:
        if self.asked.shape == "pairs":
            self.typed(notation.text_to_pairs(text, references=self.asked.key == "env"))
        else:
            self.typed(notation.text_to_lines(text))


class CommandField(LinesField):
    KEYS = "as in a shell: 'quote' to keep spaces"

    def load(self, raw: Any) -> None:
        self.control.load(notation.command_to_text(raw))

    def _read(self, text: str) -> None:
        self.typed(notation.text_to_command(text))


def options_of(entry: Entry) -> dict[str, str]:
    asked = entry.asked
    unset = {"": asked.question.hint} if asked.default is None and not asked.info.is_required() else {}
    return unset | {spelled(choice): label for choice, label in choices_of(asked).items()}


class ChoiceField(Field):
    KEYS = "← → choose"
    control: Choices

    def __init__(self, interview: Interview, entry: Entry) -> None:
        super().__init__(interview, entry)
        self.control = Choices(options_of(entry), self.chosen)

    def load(self, raw: Any) -> None:
        self.control.load(spelled(self.interview.draft.meaning(self.path)))


class PickedField(Field):
    KEYS = "enter list · ← → step · or just type"
    control: Picker

    def __init__(self, interview: Interview, entry: Entry, menu: Callable[[Draft, AnswerPath], Menu]) -> None:
        super().__init__(interview, entry)
        self._menu = menu
        self.control = Picker(entry.asked.question.label, self.chosen)

    def follow(self) -> None:
        # A menu depends on other answers too.
        self.control.load(self._menu(self.interview.draft, self.path))


class ProfileField(PickedField):
    def chosen(self, value: str) -> None:
        if value != menus.NEW_PROFILE:
            super().chosen(value)
            return
        with self.interview.editing() as draft:
            draft.set(self.path, draft.get(("profiles", draft.add(("profiles",), {}), "name")))


class CpuField(Field):
    """Any number on a dedicated profile; on Consumption, one of the legal pairs of CPU and memory."""

    def __init__(self, interview: Interview, entry: Entry) -> None:
        super().__init__(interview, entry)
        self._number = Line("", self.typed)
        self._pairs = Picker("CPU and memory on Consumption", self._pair_chosen)
        self.control = self._number

    def compose(self) -> ComposeResult:
        yield from (self.label, self._number, self._pairs, self.remarks)

    def follow(self) -> None:
        super().follow()
        paired = menus.comes_in_pairs(self.interview.draft, self.path[:-1])
        self.control = self._pairs if paired else self._number
        self.KEYS = PickedField.KEYS if paired else ""
        self._number.placeholder = if_empty(self.interview, self.path)
        if paired:
            self._pairs.load(menus.pair_menu(self.interview.draft, self.path[:-1]))
        for control in (self._number, self._pairs):
            control.display = control is self.control

    def load(self, raw: Any) -> None:
        self._number.load(notation.one_line(raw))

    def _pair_chosen(self, cpu: str) -> None:
        self.interview.answer({self.path: cpu, (*self.path[:-1], "memory"): None})

    def caption(self) -> str:
        return "CPU and memory" if self.control is self._pairs else super().caption()


class MemoryField(TextField):
    def is_asked(self) -> bool:
        return not menus.comes_in_pairs(self.interview.draft, self.path[:-1])


class NodesField(TextField):
    def is_asked(self) -> bool:
        draft = self.interview.draft
        return has_nodes(draft, self.path[:-1]) or draft.get(self.path) is not None


def field_for(interview: Interview, section: type[Section], entry: Entry) -> Field:
    hosted = issubclass(section, Hosted)
    match entry.path:
        case ("location",) if section is Answers:
            return PickedField(interview, entry, menus.region_menu)
        case ("sku",) if section is Profile:
            return PickedField(interview, entry, menus.sku_menu)
        case ("version",) if section is Service:
            return PickedField(interview, entry, menus.version_menu)
        case ("min_nodes",) | ("max_nodes",) if section is Profile:
            return NodesField(interview, entry)
        case ("kind",) if section is Service:
            return PickedField(interview, entry, menus.choice_menu)
        case ("profile",) if hosted:
            return ProfileField(interview, entry, menus.profile_menu)
        case ("cpu",) if hosted:
            return CpuField(interview, entry)
        case ("memory",) if hosted:
            return MemoryField(interview, entry)
    if Split in entry.asked.info.metadata:
        return CommandField(interview, entry)
    kinds = {"text": TextField, "lines": LinesField, "pairs": LinesField, "choice": ChoiceField, "flag": ChoiceField}
    return kinds[entry.asked.shape](interview, entry)
