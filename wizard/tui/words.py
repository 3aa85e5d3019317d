"""The glossary on the screens."""

from collections.abc import Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.content import Content

from wizard.learning.glossary import Term
from wizard.tui import look
from wizard.tui.dialogs import Reader
from wizard.tui.widgets.keybar import KeyBar
from wizard.tui.widgets.note import Drawing, Note

_DIGITS = "123456789"


class WithWords(Reader[None]):
    """A text, and below it the words that it uses. A digit or a click opens one."""

    def __init__(self, heading: str, text: Drawing | Content, words: Sequence[Term]) -> None:
        super().__init__(heading, text)
        self._words = dict(zip(_DIGITS, words, strict=False))

    def compose(self) -> ComposeResult:
        # The box is at most 80 cells wide inside, and no wider than the screen.
        rows = self._links(min(self.app.size.width - 8, 80)).plain.count("\n") + 2 if self._words else 0
        with self.box:
            yield self.scrolling(self._text, rows, can_focus=True)
            yield Note(self._links if self._words else None, id="words")
            digits = [(f"1-{len(self._words)}".removesuffix("-1"), "Explain a word")] if self._words else []
            yield KeyBar(*self.KEYS, *digits)

    def _links(self, width: int) -> Content:
        lines = [Content()]
        for digit, term in self._words.items():
            link = look.key_hint(digit, term.name)
            if lines[-1] and lines[-1].cell_length + link.cell_length > width:
                lines.append(Content())
            lines[-1] += link + "  "
        return look.stacked(*(line.rstrip() for line in lines))

    def on_key(self, event: events.Key) -> None:
        if event.key in self._words:
            event.stop()
            self.app.push_screen(term_dialog(self._words[event.key]))


def term_dialog(term: Term) -> WithWords:
    return WithWords(term.name, partial(_term_text, term), term.related)


def _term_text(term: Term, width: int) -> Content:
    what, *rest = (Content.assemble((lead, "bold"), text) for lead, text in term.paragraphs)
    rows = (Content.styled(row, look.INFO).truncate(width, ellipsis=True) for row in term.picture.splitlines())
    return look.paragraphs(what, look.stacked(*rows), *rest, Content.styled(term.source, look.MUTED))
