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

_Result = TypeVar("_Result")


class Dialog(ModalScreen[_Result | None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", priority=True)]

    def __init__(self, heading: str) -> None:
        super().__init__()
        self.box = Vertical(id="box")
        self.box.border_title = Content(heading)

    def action_close(self) -> None:
        self.dismiss(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.dismiss(None)


class Reader(Dialog[None]):
    AUTO_FOCUS = "VerticalScroll"

    def __init__(self, heading: str, text: Drawing | Content) -> None:
        super().__init__(heading)
        self._text = text

    def compose(self) -> ComposeResult:
        with self.box:
            yield VerticalScroll(Note(self._text))
            yield KeyBar(("escape", "Close"), ("pagedown", "More"))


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
                yield VerticalScroll(Note(self._text), can_focus=False)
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
        offers: Sequence[Offer],
        current: str,
        typed: str = "",
        unlisted: Callable[[str], Offer] | None = None,
    ) -> None:
        """`unlisted` makes an offer of text that is not in the table."""
        super().__init__(heading)
        self._headings, self._offers, self._current, self._unlisted = headings, offers, current, unlisted
        self._typed = typed
        self._matches: list[Offer] = []
        self._table = _Offers(most_rows=12)
        self._table.on_pick = self._picked

    def compose(self) -> ComposeResult:
        with self.box:
            yield Input(self._typed, placeholder="Type to narrow the list", compact=True, select_on_focus=False)
            yield self._table
            yield KeyBar(("enter", "Choose"), ("escape", "Cancel"))

    def on_mount(self) -> None:
        self._table.most_rows = max(self.app.size.height - 10, 3)
        self._narrow(self._typed)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow(event.value)

    def _narrow(self, typed: str) -> None:
        sought = typed.lower().replace(" ", "")
        found = [offer for offer in self._offers if sought in offer.value.lower()]
        found.sort(key=lambda offer: (offer.value.lower() != sought, not offer.value.lower().startswith(sought)))
        if self._unlisted and sought and not (found and found[0].value.lower() == sought):
            found.append(self._unlisted(typed.strip()))
        values = [offer.value for offer in found]
        self._matches = found
        cursor = values.index(self._current) if not sought and self._current in values else 0
        self._table.fill(self._headings, [offer.row for offer in found], cursor)

    def _picked(self, index: int) -> None:
        if self._matches:
            self.dismiss(self._matches[index].value)

    async def action_table(self, action: str) -> None:
        await self._table.run_action(action)
