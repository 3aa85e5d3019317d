"""The first screen. It is painted before the answers, the rules or the templates are loaded."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList
from textual.widgets.option_list import Option

from wizard.interview.draft_file import Kept
from wizard.presets import NAMES, preset
from wizard.tui import look
from wizard.tui.widgets.keybar import KeyBar
from wizard.tui.widgets.note import Note
from wizard.wording import printable

DRAFT, SAVED, IMPORT, LEARN = "draft", "saved", "import", "learn"
_LOGO = """\
┌─┐┌─┐┌─┐   ┬ ┬┬┌─┐┌─┐┬─┐┌┬┐
├─┤│  ├─┤───││││┌─┘├─┤├┬┘ ││
┴ ┴└─┘┴ ┴   └┴┘┴└─┘┴ ┴┴└──┴┘"""


def _option(name: str, title: str, summary: str) -> Option:
    return Option(Content.assemble((title, "bold"), (f"\n  {summary}", "not bold")), id=name)


class Start(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+n,enter", "begin", priority=True)]

    def __init__(self, folder: Path, kept: Kept | None, reopening: bool, importable: Path | None) -> None:
        super().__init__()
        self._importable = importable
        self._where = f"{printable(str(folder))}/"
        self._options = OptionList()
        self._question = Note(id="question")
        self.offer(kept, reopening)

    def offer(self, kept: Kept | None, reopening: bool) -> None:
        options = []
        if kept:
            name = printable(str(kept.data.get("name", "unnamed")))[:16]
            summary = f"{name}, left at {kept.step or 'the start'}. Editing another start replaces them."
            options.append(_option(DRAFT, "Resume your unwritten answers", summary))
        if reopening:
            options.append(_option(SAVED, "Open the folder's answers", "As they were last written."))
        else:
            if self._importable:
                summary = "From this folder. It lists each guess, and copies no password."
                options.append(_option(IMPORT, f"Import {self._importable.name}", summary))
            options += [_option(*preset(name)[:3]) for name in NAMES]
            options.append(_option(LEARN, "Learn first", "Short lessons on subnets, profiles, identity and ingress."))
        self._options.set_options(options).highlighted = 0
        self._options.display = len(options) > 1
        question = (
            f"Choose a start for {self._where}. You can change all of it."
            if len(options) > 1
            else f"Opening {self._where}"
        )
        self._question.show(Content(question))

    def compose(self) -> ComposeResult:
        yield Note(look.title("Terraform for Azure Container Apps"), id="title")
        yield Vertical(Note(Content(_LOGO), id="logo"), self._question, self._options)
        yield KeyBar(("ctrl+n", "Start"), ("down", "Choose"), ("ctrl+t", "Light or dark"), ("ctrl+q", "Quit"))

    async def action_begin(self) -> None:
        option = self._options.highlighted_option
        await self.app.run_action(f"begin({option.id if option else SAVED!r})")

    async def on_option_list_option_selected(self) -> None:
        await self.action_begin()
