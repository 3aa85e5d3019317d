"""How text is marked. Each colour comes with a sign or a word, so nothing depends on seeing it."""

from textual.content import Content
from textual.style import Style

MUTED = "$foreground 65%"
GOOD = "$text-success"
BAD = "$text-error"
CAUTION = "$text-warning"
INFO = "$text-primary"
HEADING = "bold $text-primary"
KEY = "bold $text-accent"
CURSOR = "bold $block-cursor-foreground on $block-cursor-background"
STAGE = "$text-secondary"
OVERRIDE = "◆"

_KEY_NAMES = {"escape": "esc", "down": "↑↓", "right": "←→", "pagedown": "pgdn"}

SIGNS = {"error": "✗", "warning": "!", "advice": "i"}
COLOURS = {"error": BAD, "warning": CAUTION, "advice": INFO}


def clickable(content: Content, action: str) -> Content:
    return content.stylize(Style.from_meta({"@click": action}))


def key_hint(key: str, label: str, action: str | None = None) -> Content:
    """A click presses the key, or runs `action`."""
    shown = _KEY_NAMES.get(key, key.replace("ctrl+", "^"))
    return clickable(Content.assemble((shown, KEY), f" {label}"), action or f"app.simulate_key('{key}')")


def title(subject: str) -> Content:
    return Content.assemble(("aca-wizard", HEADING), (f"  {subject}", MUTED))


def spread(left: Content, right: Content, width: int) -> Content:
    """On one line, with the left part shortened if need be."""
    room = max(width - right.cell_length - 1, 1)
    return Content.assemble(left.truncate(room, ellipsis=True, pad=True), " ", right).truncate(width)


def hanging(lead: Content | str, text: Content | str, width: int) -> Content:
    """Wrapped so that every line starts below the end of `lead`."""
    lead, text = Content.assemble(lead), Content.assemble(text)
    wrapped = text.wrap(max(width - lead.cell_length, 10))
    return lead + Content("\n" + " " * lead.cell_length).join(line.rstrip() for line in wrapped)


def stacked(*lines: Content | str | None) -> Content:
    return Content("\n").join(line for line in lines if line is not None)


def headed(heading: str, *lines: Content | str | None) -> Content:
    return stacked(Content.styled(heading, HEADING), *lines)


def paragraphs(*blocks: Content | None) -> Content:
    return Content("\n\n").join(filter(None, blocks))


Cell = str | tuple[str, str]
"""Text, or text and its style."""


def _fitted(cell: Content, size: int) -> Content:
    """IDs and images differ at their ends, so they lose their start."""
    if len(cell) > size > 1 and "/" in cell.plain and " " not in cell.plain:
        cell = "…" + cell[len(cell) - size + 1 :]
    return cell.truncate(size, ellipsis=True, pad=True)


def columns(rows: list[tuple[Cell, ...]], width: int, window: slice = slice(None)) -> list[Content]:
    """The first row is the heading, and `window` picks from the others. The widest column gives way."""
    texts = [[cell if isinstance(cell, str) else cell[0] for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    gaps = 2 * (sum(map(bool, widths)) - 1)
    widths = [min(size, width) for size in widths]
    while sum(widths) + gaps > width and max(widths) > 1:
        widths[widths.index(max(widths))] -= 1

    def line(row: tuple[Cell, ...]) -> Content:
        cells = zip(row, widths, strict=True)
        return Content("  ").join(_fitted(Content.assemble(cell), size) for cell, size in cells if size)

    return [line(rows[0]).stylize(MUTED), *map(line, rows[1:][window])]


def facts(heading: str, width: int, *pairs: tuple[str, str]) -> Content:
    indent = max(len(name) for name, _ in pairs) + 2
    lines = (hanging(Content.styled(name.ljust(indent), MUTED), text, width) for name, text in pairs)
    return headed(heading, *lines)
