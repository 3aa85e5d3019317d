"""Rows with a cursor. Only the rows in view are drawn."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.actions import SkipAction
from textual.binding import Binding, BindingType
from textual.content import Content

from wizard.tui import look
from wizard.tui.widgets.note import Note

Row = tuple[look.Cell, ...]


class Table(Note, can_focus=True):
    """Unlike a DataTable, it shortens columns to fit, shows its cursor without colour, and lets the arrows leave it."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "step(-1)", show=False),
        Binding("down", "step(1)", show=False),
        Binding("pageup", "page(-1)", show=False),
        Binding("pagedown", "page(1)", show=False),
        Binding("home", "point(0)", show=False),
        Binding("end", "point(-1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    def __init__(self, most_rows: int) -> None:
        super().__init__()
        self.most_rows = most_rows
        self.headings: Row = ()
        self.rows: list[Row] = []
        self.cursor = 0
        self.on_point: Callable[[int], object] = lambda index: None
        self.on_pick: Callable[[int], object] = lambda index: None
        self._top = 0
        self.show(self.draw)

    def fill(self, headings: Row, rows: list[Row], cursor: int) -> None:
        if (headings, rows, cursor) != (self.headings, self.rows, self.cursor):
            self.headings, self.rows, self.cursor = headings, rows, cursor
            self.show(self.draw)

    def draw(self, width: int) -> Content:
        if not self.rows:
            return Content()
        self._top = min(max(self._top, self.cursor - self.most_rows + 1), self.cursor, self._rows_out_of_view)
        heading, *lines = look.columns(
            [self.headings, *self.rows], width - 2, slice(self._top, self._top + self.most_rows)
        )
        drawn: list[Content | None] = ["  " + heading if any(self.headings) else None]
        for index, line in enumerate(lines, self._top):
            line = (("› " if index == self.cursor else "  ") + line).truncate(width, pad=True)
            if index == self.cursor:
                line = line.stylize(look.CURSOR if self.is_active else "bold on $block-cursor-blurred-background")
            drawn.append(look.clickable(line, f"click_row({index})"))
        if self._rows_out_of_view:
            arrows = ("↑" if self._top else "") + ("↓" if self._top < self._rows_out_of_view else "")
            drawn.append(Content.styled(f"  {self.cursor + 1} of {len(self.rows)} {arrows}", look.MUTED))
        return look.stacked(*drawn)

    @property
    def is_active(self) -> bool:
        return self.has_focus

    @property
    def _rows_out_of_view(self) -> int:
        return max(len(self.rows) - self.most_rows, 0)

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.show(self.draw)

    def action_point(self, index: int) -> None:
        if self.rows:
            self.fill(self.headings, self.rows, index % len(self.rows))
            self.on_point(self.cursor)

    def action_step(self, by: int) -> None:
        if not 0 <= self.cursor + by < len(self.rows):
            raise SkipAction
        self.action_point(self.cursor + by)

    def action_page(self, direction: int) -> None:
        if not self._rows_out_of_view:
            raise SkipAction
        self._move(direction * self.most_rows)

    def action_choose(self) -> None:
        self.on_pick(self.cursor)

    def action_click_row(self, index: int) -> None:
        self.action_point(index)

    def _move(self, by: int) -> None:
        self.action_point(min(max(self.cursor + by, 0), len(self.rows) - 1))

    def on_mouse_scroll_down(self, event: events.MouseEvent) -> None:
        self._wheel(event, 1)

    def on_mouse_scroll_up(self, event: events.MouseEvent) -> None:
        self._wheel(event, -1)

    def _wheel(self, event: events.MouseEvent, by: int) -> None:
        if self._rows_out_of_view:
            event.stop()
            self._move(by)
