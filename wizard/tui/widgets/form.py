"""Forms, folds and lists, built from the shapes of the questions. Each mounts its inside only when it is needed."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.message import Message
from textual.widget import AwaitMount, Widget

from wizard.answers.base import Section
from wizard.answers.questions import AnswerPath, asked_at, is_within, section_at
from wizard.deployment.findings import Finding
from wizard.interview.interview import Interview
from wizard.interview.notation import one_line
from wizard.interview.outline import Entry, choices_of, entries
from wizard.interview.places import if_empty
from wizard.tui import look
from wizard.tui.dialogs import Ask, Reply
from wizard.tui.findings import tally
from wizard.tui.widgets.field import field_for
from wizard.tui.widgets.item_table import ItemTable
from wizard.tui.widgets.named import naming_parts
from wizard.tui.widgets.note import Note
from wizard.tui.widgets.part import Part
from wizard.tui.widgets.scale_rule import scale_rule_parts
from wizard.tui.widgets.sourced import sourced_parts
from wizard.tui.widgets.table import Row
from wizard.wording import listing


def parts_for(interview: Interview, section: type[Section], asked: Iterable[Entry]) -> list[Part]:
    """The fields in the given order, and then the folds."""
    parts: list[Part] = []
    folds: dict[str, list[Entry]] = {}
    for entry in asked:
        if entry.fold:
            folds.setdefault(entry.fold, []).append(entry._replace(fold=None))
        elif entry.asked.shape == "sections":
            parts.append(Items(interview, entry.asked.question.label, entry.path))
        else:
            special = (maker(interview, section, entry) for maker in (naming_parts, scale_rule_parts, sourced_parts))
            parts += [part for made in special for part in made] or [field_for(interview, section, entry)]
    return [*parts, *(Fold(interview, section, title, inside) for title, inside in folds.items())]


class Form(Widget):
    def __init__(self, *parts: Part) -> None:
        super().__init__(*parts)
        self.parts = parts

    def show(self, section: AnswerPath) -> None:
        for part in self.parts:
            part.show(section)

    async def reveal(self, path: AnswerPath) -> Widget:
        part = next((part for part in self.parts if part.holds(path)), self.parts[0])
        return await part.reveal(path)


class FoldTitle(Note, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,space", "turn", show=False),
        Binding("right", "turn(True)", show=False),
        Binding("left", "turn(False)", show=False),
    ]

    async def action_turn(self, unfolded: bool | None = None) -> None:
        fold = self.query_ancestor(Fold)
        await fold.unfold(not fold.unfolded if unfolded is None else unfolded)
        fold.call_after_refresh(fold.scroll_visible, animate=False)

    async def on_click(self) -> None:
        await self.action_turn()


class Fold(Part):
    def __init__(self, interview: Interview, section: type[Section], heading: str, inside: list[Entry]) -> None:
        super().__init__(interview)
        self.heading, self.unfolded = heading, False
        self._section, self._inside = section, inside
        self._title = FoldTitle(Content())
        self._form: Form | None = None
        self._around: AnswerPath = ()
        self._paths: list[AnswerPath] = []

    def compose(self) -> ComposeResult:
        yield from (self._title, self.remarks)

    def show(self, section: AnswerPath) -> None:
        self._around, self._paths = section, self.paths_in(section)
        self.path = self._paths[0]
        findings = self.interview.findings_within(self._paths)
        self.appear(bool(findings) or self.is_asked())
        overriding = any(map(self.interview.design.overriding, self._paths))
        self._title.show(
            Content.assemble(
                ("▾ " if self.unfolded else "▸ ", look.KEY),
                self.heading,
                (f"  {self.summary()}".rstrip(), look.MUTED),
                (f" {look.OVERRIDE}" if overriding else "", look.STAGE),
                "  ",
                tally(findings),
            )
        )
        self.remarks.report([] if self.unfolded else [item for item in findings[:1] if item.severity != "advice"])
        if self._form and self.unfolded:
            self._form.show(section)

    def paths_in(self, section: AnswerPath) -> list[AnswerPath]:
        return [(*section, *entry.path) for entry in self._inside]

    def is_asked(self) -> bool:
        return not all(map(self.interview.draft.waits_for, self._paths))

    def summary(self) -> str:
        answered = sum(map(self._is_answered, self._paths, self._inside))
        return f"{answered} set" if answered else ""

    def make_form(self) -> Form:
        return Form(*parts_for(self.interview, self._section, self._inside))

    def _is_answered(self, path: AnswerPath, entry: Entry) -> bool:
        draft = self.interview.draft
        if not draft.get(path):
            return False
        return entry.asked.shape not in ("choice", "flag") or draft.meaning(path) != entry.asked.default

    async def unfold(self, unfolded: bool) -> None:
        self.unfolded = unfolded
        fresh = None if self._form or not unfolded else self.make_form()
        self._form = self._form or fresh
        self.show(self._around)
        if self._form:
            self._form.display = unfolded
        if fresh:
            await self.mount(fresh)

    def holds(self, path: AnswerPath) -> bool:
        return any(is_within(path, around) for around in self._paths)

    async def reveal(self, path: AnswerPath) -> Widget:
        await self.unfold(True)
        assert self._form
        return await self._form.reveal(path)

    def help(self) -> tuple[str, str, str]:
        labels = listing(dict.fromkeys(entry.asked.question.label for entry in self._inside))
        return self.heading, f"Optional. Inside: {labels}.", "enter fold or unfold"


class Items(Part):
    """One or more lists as a table, above the form of the item under its cursor."""

    MOST_ROWS = 5
    EDITABLE = True
    VERBS = ("add", "copy", "delete")
    EMPTY = "None. Enter adds one."

    class Pointed(Message):
        """Another item is under the cursor."""

    def __init__(self, interview: Interview, heading: str, *lists: AnswerPath) -> None:
        super().__init__(interview)
        self.heading, self._lists = heading, lists
        self.table = ItemTable(self)
        self.table.on_point = self._pointed
        self._around: AnswerPath = ()
        self._items: list[AnswerPath] = []
        self._cursor = 0
        self._forms: dict[AnswerPath, Form] = {}
        self._mounting: AwaitMount | None = None
        self._composed = False

    @property
    def current(self) -> AnswerPath | None:
        return self._items[self._cursor] if self._items else None

    @property
    def has_choice(self) -> bool:
        return self.EDITABLE or len(self._items) > 1

    def compose(self) -> ComposeResult:
        self._composed = True
        yield from (self.table, self.remarks, *self._forms.values())

    def entries_of(self, section: type[Section]) -> list[Entry]:
        return list(entries(section))

    def findings_of(self, item: AnswerPath) -> list[Finding]:
        return self.interview.findings_within([item])

    def columns(self) -> list[Entry]:
        section = section_at(self.path if self.current is None else self.current)
        assert section
        return [entry for entry in entries(section) if not entry.asked.question.when][:3]

    def headings(self) -> Row:
        return tuple(entry.asked.question.label for entry in self.columns())

    def row(self, item: AnswerPath) -> Row:
        return tuple(self.cell((*item, *entry.path)) for entry in self.columns())

    def cell(self, path: AnswerPath) -> look.Cell:
        asked, draft = asked_at(path), self.interview.draft
        assert asked
        if asked.shape in ("choice", "flag"):
            return choices_of(asked).get(draft.meaning(path), "?")
        return one_line(draft.get(path)) or (if_empty(self.interview, path), look.MUTED)

    def show(self, section: AnswerPath) -> None:
        draft, lists = self.interview.draft, [(*section, *path) for path in self._lists]
        self._items = [(*path, index) for path in lists for index in range(draft.count(path))]
        self._cursor = max(min(self._cursor, len(self._items) - 1), 0) if section == self._around else 0
        self._around, self.path = section, self.current or lists[0]
        own = [finding for path in lists for finding in self.interview.by_field.get(path, [])] if self.EDITABLE else []
        self.appear(bool(self.interview.findings_within(lists)) or not draft.waits_for(lists[0]))
        self.remarks.report(own)
        rows = [(*self.row(item), self._mark(item), tally(self.findings_of(item))) for item in self._items]
        self.table.fill((*self.headings(), "", ""), rows, self._cursor)
        self._show_form()

    def _mark(self, item: AnswerPath) -> look.Cell:
        return look.OVERRIDE if self.interview.design.overriding(item) else "", look.STAGE

    def _show_form(self) -> None:
        item = self.current
        kind = item[len(self._around) : -1] if item else None
        for other, form in self._forms.items():
            form.display = other == kind
        if item and kind:
            fresh = kind not in self._forms
            if fresh:
                section = section_at(item)
                assert section
                self._forms[kind] = Form(*parts_for(self.interview, section, self.entries_of(section)))
            self._forms[kind].show(item)
            if fresh and self._composed:
                self._mounting = self.mount(self._forms[kind])

    def _pointed(self, index: int) -> None:
        self._cursor = index
        self.show(self._around)
        self.post_message(self.Pointed())

    def holds(self, path: AnswerPath) -> bool:
        return any(is_within(path, (*self._around, *around)) for around in self._lists)

    async def reveal(self, path: AnswerPath) -> Widget:
        index = next((index for index, item in enumerate(self._items) if is_within(path, item)), None)
        if index is None and self.table.display:
            return self.table
        index = index or 0
        self._pointed(index)
        if self._mounting:
            await self._mounting
        return await self._forms[self._items[index][len(self._around) : -1]].reveal(path)

    def help(self) -> tuple[str, str, str]:
        asked = asked_at(self.current[:-1] if self.current else self.path)
        assert asked
        return asked.question.label, asked.question.help, "↑ ↓ choose · enter edit" if self.current else ""

    async def open(self) -> None:
        await self.screen.run_action("move(1)")

    async def add(self) -> None:
        path = (*self._around, *self._lists[0])
        await self.append(path, {"kind": "queue"} if path[0] == "jobs" and path[-1] == "scale_rules" else {})

    async def copy(self) -> None:
        assert self.current
        original = self.interview.draft.get(self.current)
        await self.append(self.current[:-1], original if isinstance(original, dict) else {})

    async def append(self, path: AnswerPath, item: Mapping[str, Any]) -> None:
        with self.interview.editing() as draft:
            index = draft.add(path, item)
        self.screen.set_focus(await self.reveal((*path, index)))

    async def delete(self) -> None:
        item = self.current
        assert item
        name = self.table.rows[self._cursor][0]

        def decided(reply: str | None) -> None:
            if reply == "d":
                with self.interview.editing() as draft:
                    draft.remove(item)

        self.screen.set_focus(self.table)
        question = f"Delete {name if isinstance(name, str) else name[0]} from {self.heading.lower()}?"
        await self.app.push_screen(Ask(question, None, Reply("k", "Keep it"), Reply("d", "Delete it")), decided)
