"""Questions and texts that cover the screen until they are dealt with."""

from collections.abc import Callable, Sequence
from typing import ClassVar, NamedTuple, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical, VerticalScroll
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input

from wizard.tui import look
from wizard.tui.widgets.keybar import KeyBar
from wizard.tui.widgets.note import Drawing, Note
from wizard.tui.widgets.table import Row, Table
from wizard.wording import printable

_Result = TypeVar("_Result")
_FRAME_ROWS = 6


class _Copyable(Note):
    ALLOW_SELECT = True


class Dialog(ModalScreen[_Result | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", priority=True)]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.box = Vertical(id="box")
        self.box.border_title = Content(heading)

    def scrolling(self, text: Drawing | Content, other_rows: int, *, can_focus: bool) -> VerticalScroll:
        """As tall as the text, or as the screen allows beside the dialog's other rows."""
        area = VerticalScroll(_Copyable(text), can_focus=can_focus)
        area.styles.max_height = max(self.app.size.height - _FRAME_ROWS - other_rows, 1)
        return area

    def action_close(self) -> None:
        self.dismiss(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)


class Reader(Dialog[_Result]):
    AUTO_FOCUS = "VerticalScroll"
    KEYS: ClassVar[tuple[tuple[str, str], ...]] = (("escape", "Close"), ("down", "Scroll"))

    def __init__(self, heading: str, text: Drawing | Content) -> None:
        super().__init__(heading)
        self._text = text

    def compose(self) -> ComposeResult:
        with self.box:
            yield self.scrolling(self._text, 0, can_focus=True)
            yield KeyBar(*self.KEYS)


class Reply(NamedTuple):
    key: str
    label: str
    detail: str = ""


class _Replies(Table):
    def action_click_row(self, index: int) -> None:
        self.on_pick(index)


class Ask(Dialog[str]):
    """Returns the key of the reply. The cursor starts on the first one, which should be harmless."""

    AUTO_FOCUS = "Table"

    def __init__(self, heading: str, text: Drawing | Content | None, *replies: Reply) -> None:
        super().__init__(heading)
        self._text, self._replies = text, replies

    def compose(self) -> ComposeResult:
        table = _Replies(len(self._replies))
        table.fill(
            ("", "", ""), [((key, look.KEY), label, (detail, look.MUTED)) for key, label, detail in self._replies], 0
        )
        table.on_pick = lambda index: self.dismiss(self._replies[index].key)
        with self.box:
            if self._text:
                yield self.scrolling(self._text, len(self._replies) + 2, can_focus=False)
            yield table
            yield KeyBar(("enter", "Choose"), ("escape", "Cancel"))

    def on_key(self, event: events.Key) -> None:
        if event.key in (reply.key for reply in self._replies):
            event.stop()
            self.dismiss(event.key)
        elif event.key in ("pageup", "pagedown"):
            for text in self.query(VerticalScroll):
                text.scroll_relative(y=text.size.height * (1 if event.key == "pagedown" else -1), animate=False)


class Offer(NamedTuple):
    value: str
    row: Row


class _Offers(_Replies, can_focus=False):
    @property
    def is_active(self) -> bool:
        return True


class _Search(Input):
    def on_paste(self, event: events.Paste) -> None:
        """Input would keep only the first line of a pasted error."""
        event.stop().prevent_default()
        self.insert_text_at_cursor(printable(" ".join(event.text.split())))


class Pick(Dialog[str]):
    """One value from a table that narrows as one types."""

    AUTO_FOCUS = "Input"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(key, f"table('{action}')", priority=True)
        for key, action in (
            ("up", "step(-1)"),
            ("down", "step(1)"),
            ("pageup", "page(-1)"),
            ("pagedown", "page(1)"),
            ("enter", "choose"),
        )
    ]

    def __init__(
        self,
        heading: str,
        headings: Row,
        find: Callable[[str], Sequence[Offer]],
        *,
        current: str = "",
        typed: str = "",
        hint: str = "Type to narrow the list",
    ) -> None:
        super().__init__(heading)
        self._headings, self._find, self._current = headings, find, current
        self._matches: Sequence[Offer] = []
        self._search = _Search(typed, placeholder=hint, compact=True, select_on_focus=False)
        self._search.cursor_blink = False
        self._table = _Offers(most_rows=12)
        self._table.on_pick = self._picked
        self._nothing = Note()

    def compose(self) -> ComposeResult:
        with self.box:
            yield from (self._search, self._table, self._nothing, KeyBar(("enter", "Choose"), ("escape", "Cancel")))

    def on_mount(self) -> None:
        self._table.most_rows = max(self.app.size.height - _FRAME_ROWS - 4, 3)
        self._narrow()

    def on_input_changed(self) -> None:
        self._narrow()

    def _narrow(self) -> None:
        typed = self._search.value
        self._matches = self._find(typed)
        values = [offer.value for offer in self._matches]
        cursor = values.index(self._current) if not typed and self._current in values else 0
        self._table.fill(self._headings, [offer.row for offer in self._matches], cursor)
        self._nothing.show(None if values else Content.styled("  Nothing matches.", look.MUTED))

    def _picked(self, index: int) -> None:
        if self._matches:
            self.dismiss(self._matches[index].value)

    async def action_table(self, action: str) -> None:
        await self._table.run_action(action)
