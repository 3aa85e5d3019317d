"""What an answer is typed into or chosen with: one control for each shape of question."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar, NamedTuple

from rich.segment import Segment
from textual import events
from textual.actions import SkipAction
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.strip import Strip
from textual.widgets import Input, TextArea

from wizard.interview.notation import one_line
from wizard.tui import look
from wizard.tui.dialogs import Offer, Pick
from wizard.tui.widgets.note import Note
from wizard.tui.widgets.table import Row

Answered = Callable[[str], None]


class Line(Input):
    """Reports only what the user changed, so an answer that it cannot show faithfully survives a visit."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "screen.move(1)", show=False)]

    def __init__(self, placeholder: str, answered: Answered) -> None:
        super().__init__(placeholder=placeholder, compact=True)
        self.cursor_blink = False
        self._answered = answered
        self._reported = ""

    def load(self, text: str) -> None:
        self.value = self._reported = text
        self._show_end()

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self._show_end()

    def on_resize(self) -> None:
        self._show_end()

    def _show_end(self) -> None:
        """IDs and images differ at their ends."""
        if not self.has_focus:
            self.call_after_refresh(self.scroll_to, x=self.max_scroll_x, animate=False, force=True)

    def render_line(self, y: int) -> Strip:
        line = super().render_line(y)
        if self.has_focus or not self.scroll_offset.x:
            return line
        return Strip([Segment("…", self.rich_style), *line.crop(1)])

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        if self.value != self._reported:
            self._reported = self.value
            self._answered(self.value)


class Lines(TextArea):
    def __init__(self, placeholder: str, answered: Answered) -> None:
        super().__init__(placeholder=Content(placeholder), compact=True, highlight_cursor_line=False)
        self.cursor_blink = False
        self._answered = answered
        self._reported = ""

    def load(self, text: str) -> None:
        self._reported = text
        self.load_text(text)
        self.move_cursor(self.document.end)

    def on_text_area_changed(self, event: TextArea.Changed) -> None:
        event.stop()
        if self.text != self._reported:
            self._reported = self.text
            self._answered(self.text)

    def action_cursor_up(self, select: bool = False) -> None:
        if not select and self.navigator.is_first_wrapped_line(self.cursor_location):
            raise SkipAction
        super().action_cursor_up(select)

    def action_cursor_down(self, select: bool = False) -> None:
        if not select and self.navigator.is_last_wrapped_line(self.cursor_location):
            raise SkipAction
        super().action_cursor_down(select)


class Choices(Note, can_focus=True):
    """Every option in view, in as few rows as fit, and chosen with one key. A RadioSet takes a row for each."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", show=False),
        Binding("right,space", "turn(1)", show=False),
        Binding("enter", "screen.move(1)", show=False),
    ]

    def __init__(self, options: Mapping[str, str], answered: Answered) -> None:
        super().__init__()
        self.options = options
        self.chosen: str | None = None
        self._answered = answered
        self.show(self._draw)

    def load(self, chosen: str | None) -> None:
        self.chosen = chosen
        self.show(self._draw)

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.show(self._draw)

    def _option(self, value: str) -> Content:
        if value == self.chosen:
            return Content.styled(f"● {self.options[value]} ", look.CURSOR if self.has_focus else "bold")
        return Content.styled(f"○ {self.options[value]} ", look.MUTED)

    def _draw(self, width: int) -> Content:
        drawn = [look.clickable(self._option(value), f"choose({index})") for index, value in enumerate(self.options)]
        if (in_a_row := Content(" ").join(drawn)).cell_length <= width:
            return in_a_row
        left, right = (max((option.cell_length for option in drawn[side::2]), default=0) for side in (0, 1))
        if left + 1 + right > width:
            return look.stacked(*drawn)
        pairs = (drawn[index : index + 2] for index in range(0, len(drawn), 2))
        return look.stacked(*(Content(" " * (left + 1 - pair[0].cell_length)).join(pair) for pair in pairs))

    def action_turn(self, by: int) -> None:
        values = list(self.options)
        self.action_choose((values.index(self.chosen) + by) % len(values) if self.chosen in values else 0)

    def action_choose(self, index: int) -> None:
        self.load(list(self.options)[index])
        self._answered(list(self.options)[index])


class Checks(Choices):
    """Any number of options. A SelectionList takes a row for each, and shows what is on only by colour."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("space", "flip", show=False)]

    def __init__(self, answered: Answered) -> None:
        self.checked: Sequence[str] = ()
        super().__init__({}, answered)

    def check(self, options: Mapping[str, str], checked: Sequence[str]) -> None:
        self.options, self.checked = options, checked
        self.load(self.chosen if self.chosen in options else next(iter(options), None))

    def _option(self, value: str) -> Content:
        on = value in self.checked
        style = look.CURSOR if self.has_focus and value == self.chosen else "bold" if on else look.MUTED
        return Content.styled(f"{'■' if on else '□'} {self.options[value]} ", style)

    def action_turn(self, by: int) -> None:
        if self.chosen in (values := list(self.options)):
            self.load(values[(values.index(self.chosen) + by) % len(values)])

    def action_flip(self) -> None:
        if self.chosen:
            self._answered(self.chosen)


class Menu(NamedTuple):
    headings: Row
    offers: Sequence[Offer]
    current: str
    summary: Content
    unlisted: str = ""
    """If text that is not in the table is taken too, the remark beside it."""

    def find(self, typed: str) -> list[Offer]:
        sought = typed.lower().replace(" ", "")
        found = [offer for offer in self.offers if sought in offer.value.lower()]
        found.sort(key=lambda offer: (offer.value.lower() != sought, not offer.value.lower().startswith(sought)))
        if self.unlisted and sought and not (found and found[0].value.lower() == sought):
            unknown = ["?"] * (len(self.headings) - 2)
            found.append(Offer(typed.strip(), (one_line(typed.strip()), *unknown, (self.unlisted, look.CAUTION))))
        return found


class Picker(Note, can_focus=True):
    """For a long list. The arrows step through it; enter or any letter opens it as a table.

    Unlike a Select, it shows facts beside each option, narrows as one types, and takes a value that it does not list.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "turn(-1)", show=False),
        Binding("right", "turn(1)", show=False),
        Binding("enter,space", "open", show=False),
    ]

    def __init__(self, heading: str, answered: Answered) -> None:
        super().__init__(Content())
        self._heading, self._answered = heading, answered
        self.menu = Menu((), (), "", Content())

    def load(self, menu: Menu) -> None:
        self.menu = menu
        self.show(lambda width: look.spread(menu.summary, Content.styled("▾ ", look.KEY), width))

    def action_turn(self, by: int) -> None:
        values = [offer.value for offer in self.menu.offers]
        current = self.menu.current
        self._answered(values[min(max(values.index(current) + by, 0), len(values) - 1) if current in values else 0])

    async def action_open(self, typed: str = "") -> None:
        def picked(value: str | None) -> None:
            if value is not None:
                self._answered(value)

        menu = self.menu
        await self.app.push_screen(
            Pick(self._heading, menu.headings, menu.find, current=menu.current, typed=typed), picked
        )

    async def on_click(self) -> None:
        await self.action_open()

    async def on_key(self, event: events.Key) -> None:
        if event.character and event.character.isalnum():
            event.stop()
            await self.action_open(event.character)
