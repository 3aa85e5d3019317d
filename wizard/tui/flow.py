"""The screen that holds the steps, the preview and the help, and moves between them."""

import asyncio
import time
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget

from wizard.answers.partial import STAGES
from wizard.answers.questions import AnswerPath, asked_at
from wizard.interview.interview import Interview
from wizard.interview.outline import nearest_field
from wizard.interview.places import condition, home_of
from wizard.tui import bars, mending
from wizard.tui.manual import help_dialog
from wizard.tui.online import Picking
from wizard.tui.outside_changes import catch_up
from wizard.tui.palette import Palette
from wizard.tui.steps import FORM_STEPS, STEPS, step_of
from wizard.tui.steps.base import FormStep, Step
from wizard.tui.steps.review import ReviewStep
from wizard.tui.typeahead import OrderedKeysApp
from wizard.tui.widgets.field import Field
from wizard.tui.widgets.finding_list import FindingList
from wizard.tui.widgets.form import Items
from wizard.tui.widgets.keybar import KeyBar
from wizard.tui.widgets.note import Note
from wizard.tui.widgets.part import Part, Remarks
from wizard.tui.widgets.preview import Preview

# Another thread sends what was painted to the terminal, and could not while this one is busy.
_WRITER_SECONDS = 0.0002
# By then the consequences of a key have been painted.
_PAINTED_SECONDS = 0.01


class Flow(Screen[None]):
    CSS_PATH = "flow.tcss"
    AUTO_FOCUS = ""
    BLANK = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+n", "next", priority=True),
        Binding("escape", "out", priority=True),
        Binding("ctrl+b", "back", priority=True),
        Binding("tab", "move(1, True)"),
        Binding("shift+tab", "move(-1, True)"),
        Binding("ctrl+p", "search"),
        Binding("f1", "help"),
        Binding("f2", "fix"),
        Binding("f3", "code"),
        Binding("f4", "compare"),
        Binding("f6", "next_stage", priority=True),
        Binding("ctrl+r", "inherit"),
        Binding("f8", "next_finding"),
        Binding("ctrl+l", "pick", priority=True),
    ]

    def __init__(self, interview: Interview, plugin_dir: Path | None) -> None:
        super().__init__()
        self.interview, self._plugin_dir = interview, plugin_dir
        self.index = next((index for index, step in enumerate(STEPS) if interview.step == step.NAME), 0)
        self.place = f"{interview.project.folder}/"
        self._steps: dict[int, Step] = {}
        self._visited = set(range(self.index))
        self._in_code = False
        self._title, self._progress = Note(Content(), id="title"), Note(Content(), id="progress")
        self._stage, self.preview = Widget(id="stage"), Preview(interview)
        self._help, self._keys = Note(Content(), id="help"), KeyBar()
        self.picking = Picking(self)
        interview.on_change = self._answered

    def compose(self) -> ComposeResult:
        yield from (self._title, self._progress, Horizontal(self._stage, self.preview), self._help, self._keys)

    async def begin(self) -> None:
        await self.action_go(self.index)

    async def on_mount(self) -> None:
        await self.begin()
        if self.interview.project.repaired:
            self.notify("The last write to this folder was interrupted, and has been repaired.")
        if self.interview.overtaken:
            trouble = catch_up(self.interview)
            what = "Review asks what to keep." if trouble else "The two have been merged."
            self.notify(f"The folder's answers changed after this draft began. {what}", severity="warning")

    def on_resize(self) -> None:
        # By then the classes for the new size are set.
        self.call_next(self._show_focus)

    @property
    def step(self) -> Step:
        return self._steps[self.index]

    @property
    def part(self) -> Part | None:
        """The field, fold or list that has the focus, or had it before the preview did."""
        focus = self.step.last_focus
        return next((node for node in focus.ancestors if isinstance(node, Part)), None) if focus else None

    def _answered(self, typing: bool) -> None:
        """A typed key is painted at once, and what follows from it just after."""
        if typing:
            self.run_worker(self._show_after_typing(), group="typing")
        else:
            self._show()

    async def _show_after_typing(self) -> None:
        assert isinstance(self.app, OrderedKeysApp)
        await self.app.waiting_keys.join()
        self.call_after_refresh(self._show_if_stale)

    def _show_if_stale(self) -> None:
        if self.interview.stale:
            time.sleep(_WRITER_SECONDS)
            self._show()

    async def _keep_what_was_typed(self) -> None:
        failed_before = self.interview.keeping_failed
        try:
            await asyncio.sleep(_PAINTED_SECONDS)
        finally:  # Also if the screens are closed meanwhile.
            self.interview.keep()
        if self.interview.keeping_failed != failed_before:
            self._show_focus()

    def _show(self) -> None:
        if self.interview.stale:
            self.interview.reconsider()
            if self.interview.is_typing:
                self.run_worker(self._keep_what_was_typed(), group="keeping")
        self.step.show()
        self._title.show(bars.title_bar(self.interview, self.place))
        self._progress.show(bars.step_bar(self.interview, self.index, self._visited))
        self._show_focus()

    def _show_focus(self) -> None:
        if self.index not in self._steps:
            return
        self._arrange()
        if part := self.part:
            title, text, keys = part.help()
            if self._help.display:
                self._help.show(partial(bars.help_panel, title, text, keys, self.interview.keeping_failed))
            if self.preview.display:
                self.preview.follow(part.path)
        self._keys.offer(*self._keys_here(), ("ctrl+p", "Search"), ("ctrl+q", "Quit"), ("f1", "Help"))

    def _keys_here(self) -> list[tuple[str, str]]:
        if isinstance(self.step, ReviewStep):
            return self.step.keys()
        compare = "f4", "One provider" if self.preview.both else "Compare"
        if self._in_code:
            return [("escape", "Form"), ("right", "Files"), compare]
        keys = [("ctrl+n", "Next"), ("escape", "List" if self._list_around_focus() else "Back"), ("f3", "Code")]
        if self.picking.field:
            return [*keys, ("ctrl+l", "List from Azure")]
        if self.interview.design.stages:
            keys.append(("f6", "Stage"))
        if self.has_class("-wide") or not (self.interview.by_field or self.interview.design.stages):
            keys.append(compare)
        return [*keys, ("f8", "Finding")] if self.interview.by_field else keys

    def set_focus(self, widget: Widget | None, scroll_visible: bool = True, from_app_focus: bool = False) -> None:
        super().set_focus(widget, False, from_app_focus)
        if widget and self.index in self._steps and self.step in widget.ancestors:
            self.step.last_focus = widget
            if scroll_visible:
                self.call_after_refresh(self.step.bring_into_view, widget)
        if widget:
            self._show_code(self.preview in widget.ancestors)

    def _show_code(self, shown: bool, both: bool | None = None) -> None:
        self.preview.both = shown and (self.preview.both if both is None else both)
        self._in_code = shown
        self._show_focus()

    def _arrange(self) -> None:
        # Not by a class on the screen, whose change restyles every field of every step.
        wide, asking = self.has_class("-wide"), isinstance(self.step, FormStep)
        beside = wide and asking and not self.preview.both
        self.preview.set_class(beside, "-beside")
        self.preview.display = beside or self._in_code
        self._stage.display = beside or not self._in_code
        self._help.display = asking and (wide or not self._in_code)

    def paste(self, text: str) -> bool:
        return self.step.paste(text)

    def on_items_pointed(self) -> None:
        self._show_focus()

    def on_review_step_changed(self) -> None:
        self._show_focus()

    def on_screen_resume(self) -> None:
        self._show_focus()

    async def action_go(self, index: int) -> None:
        with self.app.batch_update():
            fresh = index not in self._steps
            if fresh:
                is_form = index < len(FORM_STEPS)
                self._steps[index] = (
                    FORM_STEPS[index](self.interview) if is_form else ReviewStep(self.interview, self._plugin_dir)
                )
            self.index, self.interview.step = index, STEPS[index].NAME
            self._visited.add(index)
            self._in_code = self.preview.both = self.interview.is_typing = False
            for other, step in self._steps.items():
                step.display = other == index
            self._show()
            if fresh:
                await self._stage.mount(self.step)
            self._focus_step()
        self.interview.keep()

    def _focus_step(self) -> None:
        step = self.step
        self.set_focus(step.last_focus if step.last_focus in step.stops() else step.first_stop())

    async def action_next(self) -> None:
        if isinstance(self.step, ReviewStep):
            await self.step.write()
        else:
            await self.action_go(self.index + 1)

    def _list_around_focus(self) -> Widget | None:
        lists = (node for node in (self.focused.ancestors if self.focused else ()) if isinstance(node, Items))
        return next((items.table for items in lists if items.table is not self.focused and items.has_choice), None)

    async def action_out(self) -> None:
        """From the code to the form, from an item to its list, or else a step back."""
        if self._in_code:
            self._focus_step()
        elif table := self._list_around_focus():
            self.set_focus(table)
        else:
            await self.action_back()

    async def action_back(self) -> None:
        if self.index:
            await self.action_go(self.index - 1)
        else:
            await self.app.run_action("start_over")

    def action_move(self, by: int, around: bool = False) -> None:
        if self.interview.stale:
            self._show()
        stops = self.step.stops()
        index = stops.index(self.focused) + by if self.focused in stops else 0
        if around or 0 <= index < len(stops):
            self.set_focus(stops[index % len(stops)])
        else:
            # Past the last field there may be more to read.
            self.step.scroll_relative(y=by * 3, animate=False)

    async def action_page(self, page: int) -> None:
        await self.action_go(len(FORM_STEPS))
        assert isinstance(self.step, ReviewStep)
        self.step.turn_to(page)

    async def action_code(self, both: bool = False) -> None:
        if isinstance(self.step, ReviewStep):
            await self.action_page(1)
        elif self._in_code and self.preview.both == both:
            self._focus_step()
        else:
            self._show_code(True, both)
            self.set_focus(self.preview.views[0])

    async def action_compare(self) -> None:
        await self.action_code(both=True)

    async def jump_to(self, field: AnswerPath) -> None:
        """A field that is not asked just now leads to the answer that it waits for."""
        waiting = None if field in self.interview.by_field else self.interview.draft.waits_for(field)
        if waiting and (asked := asked_at(waiting)):
            self.notify(condition(waiting) if asked.question.when else "There are none here.", markup=False)
            await self.jump_to((*waiting[:-1], list(asked.question.when or ["name"])[-1]))
            return
        await self.action_go(step_of(field))
        assert isinstance(self.step, FormStep)
        self.set_focus(await self.step.reveal(field))

    async def on_finding_list_chosen(self, event: FindingList.Chosen) -> None:
        if event.finding.at.path:
            stage, path = home_of(event.finding, self.interview)
            if stage != self.interview.design.stage:
                self.interview.switch_to(stage)
            await self.jump_to(nearest_field(path))

    async def action_next_stage(self) -> None:
        design = self.interview.design
        if not design.stages:
            await self.jump_to((STAGES,))
            return
        # The review has no page for the shared answers.
        on_review = isinstance(self.step, ReviewStep)
        order = design.stages if on_review else ["", *design.stages]
        here = order.index(design.stage or order[0])
        self.interview.switch_to(order[(here + 1) % len(order)])
        if not self._in_code and not on_review:
            self._focus_step()

    def action_inherit(self) -> None:
        design, field = self.interview.design, self.part
        if design.stage and isinstance(field, Field) and field.overriding():
            self.interview.answer({field.path: deepcopy(design.inherited(field.path))})

    async def action_next_finding(self) -> None:
        self._show()
        if field := mending.next_field(self):
            await self.jump_to(field)
        else:
            self.notify("There are no findings.")

    async def action_fix(self) -> None:
        self._show()
        if fix := mending.fix_in_view(self):
            await mending.apply(self, fix)
        else:
            self.notify("No finding here offers a fix.", timeout=3)

    async def on_remarks_fix_chosen(self, event: Remarks.FixChosen) -> None:
        await mending.apply(self, event.fix)

    async def action_help(self) -> None:
        part = self.part
        findings = part.remarks.findings if part else mending.findings_in_view(self)[:1]
        self._show()
        await self.app.push_screen(help_dialog(part, [finding.rule for finding in findings]))

    def action_pick(self) -> None:
        self._show()
        self.picking.start()

    async def action_search(self) -> None:
        await Palette(self).open()
