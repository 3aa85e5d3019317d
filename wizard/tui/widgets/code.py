"""Shows a file with line numbers, colours and marks on what changed. A TextArea knows neither HCL nor marks."""

import re
from functools import lru_cache
from itertools import zip_longest
from typing import ClassVar, NamedTuple

from rich.cells import cell_len, chop_cells
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from wizard.tui.highlight import KINDS, pieces
from wizard.wording import printable

_GUTTER = 5
_CONTEXT = 3


class _Row(NamedTuple):
    line: str
    number: int
    start: int
    end: int
    indent: int
    marked: bool


@lru_cache(maxsize=4096)
def _fitted(line: str, width: int) -> str:
    """A line that is too long first gives up the spaces that align its `=`."""
    line = printable(line.removesuffix("\r").expandtabs(2))
    return line if len(line) <= width else re.sub(r"^([+-]? *[\w-]+) +(?= = )", r"\1", line)


@lru_cache(maxsize=4096)
def _wrapped(line: str, width: int) -> tuple[tuple[int, int, int], ...]:
    """The start, end and indent of each row, broken after a space or a dot where there is one."""
    rows: list[tuple[int, int, int]] = []
    start = indent = 0
    while True:
        room = width - indent
        ahead = line[start : start + room + 1]
        end = start + (len(ahead) if cell_len(ahead) <= room else len(chop_cells(ahead, room)[0]))
        if end >= len(line):
            return (*rows, (start, len(line), indent))
        earliest = start + room // 3
        gap = line.rfind(" ", earliest, end + 1)
        gap = gap if gap > 0 else max(line.rfind(sign, earliest, end) for sign in "./,(")
        end = gap + 1 if gap > 0 else end
        rows.append((start, end, indent))
        start, indent = end, min(len(line) - len(line.lstrip()) + 2, width // 3)


class CodeView(ScrollView, can_focus=True):
    COMPONENT_CLASSES: ClassVar[set[str]] = {f"code--{kind}" for kind in (*KINDS, "gutter", "marked", "mark")}
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.file_name = ""
        self.text = ""
        self.marks: frozenset[int] = frozenset()
        self._rows: list[_Row] = []
        self._wanted_line: int | None = None

    def show(self, file_name: str, text: str, marks: frozenset[int] = frozenset(), line: int | None = None) -> None:
        """Brings `line` into view."""
        if (file_name, text, marks) == (self.file_name, self.text, self.marks) and line is None:
            return
        if file_name != self.file_name:
            self.refresh()
            line = line or 0
        self.file_name, self.text, self.marks, self._wanted_line = file_name, text, marks, line
        self._lay_out()

    def _lay_out(self) -> None:
        width = self.scrollable_content_region.width
        if width <= _GUTTER + 4:
            return
        if width != self.virtual_size.width and self._wanted_line is None:
            self._wanted_line = min(self.marks, default=None)
        lines = (_fitted(line, width - _GUTTER) for line in self.text.removesuffix("\n").split("\n"))
        before = self._rows
        self._rows = [
            _Row(line, number, *row, number in self.marks)
            for number, line in enumerate(lines)
            for row in _wrapped(line, width - _GUTTER)
        ]
        self.virtual_size = Size(width, len(self._rows))
        for index, (old, new) in enumerate(zip_longest(before, self._rows)):
            if old != new:
                self.refresh_line(index)
        if self._wanted_line is not None:
            self._bring_into_view(self._wanted_line)
            self._wanted_line = None

    def _bring_into_view(self, line: int) -> None:
        first = next((index for index, row in enumerate(self._rows) if row.number >= line), 0)
        top, height = self.scroll_offset.y, self.scrollable_content_region.height
        if not top <= first < top + height - _CONTEXT or not line:
            self.scroll_to(y=max(first - _CONTEXT, 0), animate=False, immediate=True)

    def on_resize(self) -> None:
        self._lay_out()

    def on_show(self) -> None:
        self._lay_out()

    def render_line(self, y: int) -> Strip:
        index, width = y + self.scroll_offset.y, self.scrollable_content_region.width
        return self._strip(self._rows[index], width) if index < len(self._rows) else Strip.blank(width, self.rich_style)

    def _style(self, kind: str | None) -> Style:
        return self.get_component_rich_style(f"code--{kind}") if kind else self.rich_style

    def _strip(self, row: _Row, width: int) -> Strip:
        ground = self._style("marked" if row.marked else None)

        def piece(text: str, kind: str | None) -> Segment:
            return Segment(text, self._style(kind) + ground.background_style)

        segments = [
            piece(f"{'' if row.start else (row.number + 1) % 1000:>3}", "gutter"),
            piece("▌ " if row.marked else "  ", "mark"),
            piece(" " * row.indent, None),
        ]
        position = 0
        for text, kind in pieces(row.line, self.file_name):
            if part := text[max(row.start - position, 0) : max(row.end - position, 0)]:
                segments.append(piece(part, kind))
            position += len(text)
        return Strip(segments).adjust_cell_length(width, ground)
