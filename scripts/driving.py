"""Presses keys in a headless wizard, for the screenshots and the tests."""

import asyncio
from collections.abc import Awaitable

from textual import events
from textual.keys import key_to_character
from textual.pilot import Pilot

from wizard.presets import NAMES
from wizard.tui.app import Ending, Wizard
from wizard.tui.flow import Flow
from wizard.tui.steps import STEPS


def _wizard(pilot: Pilot[Ending]) -> Wizard:
    assert isinstance(pilot.app, Wizard)
    return pilot.app


def onward(step: str, start: str = "Project") -> tuple[str, ...]:
    """The keys that lead from one step to a later one."""
    names = [item.NAME for item in STEPS]
    return ("ctrl+n",) * (names.index(step) - names.index(start))


async def choose_preset(pilot: Pilot[Ending], name: str | None) -> None:
    """None only waits for the wizard to load, and to reopen its folder if it does."""
    await _wizard(pilot).loaded.wait()
    await press(pilot, *(("down",) * NAMES.index(name) + ("ctrl+n",) if name else ()))


async def press(pilot: Pilot[Ending], *keys: str) -> None:
    await send(pilot, *keys)
    await settle(pilot)


async def send(pilot: Pilot[Ending], *keys: str) -> None:
    """All at once, as over a slow link, without waiting for the screen. A single character stands for itself."""
    app = _wizard(pilot)
    for key in keys:
        await app.on_event(events.Key("space" if key == " " else key, key if len(key) == 1 else key_to_character(key)))
    await _unless_it_ends(app, app.waiting_keys.join())


async def settle(pilot: Pilot[Ending]) -> None:
    """Until all that is under way is on the screen. Pilot's own pause takes much longer."""
    app = _wizard(pilot)
    await send(pilot)
    # One refresh lays the screen out, one scrolls to the focus, and one paints that.
    quiet = 0
    while app.return_code is None and quiet < 3:
        refreshed = asyncio.Event()
        app.call_after_refresh(refreshed.set)
        await _unless_it_ends(app, refreshed.wait())
        quiet = 0 if _is_busy(app) else quiet + 1
        await asyncio.sleep(0 if quiet else 0.02)


async def _unless_it_ends(app: Wizard, waiting: Awaitable[object]) -> None:
    task = asyncio.ensure_future(waiting)
    while app.return_code is None and not task.done():
        await asyncio.wait([task], timeout=0.02)
    task.cancel()


def _is_busy(app: Wizard) -> bool:
    screen = app.screen
    if not isinstance(screen, Flow):
        return False
    keeping = any(worker.group == "keeping" and not worker.is_finished for worker in app.workers)
    return screen.interview.stale or screen.step.is_busy or keeping
