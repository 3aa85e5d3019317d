"""Presses keys in a headless wizard and reads its screen, for the screenshots and the tests."""

from textual import events
from textual.keys import key_to_character
from textual.pilot import Pilot

from wizard.tui.app import Ending, Wizard
from wizard.tui.flow import Flow
from wizard.tui.steps.review import ReviewStep


async def press(pilot: Pilot[Ending], *keys: str) -> None:
    """All at once, as over a slow link. A single character stands for itself."""
    for key in keys:
        character = key if len(key) == 1 else key_to_character(key)
        pilot.app.post_message(events.Key({" ": "space"}.get(key, key), character))
    await settle(pilot)


async def settle(pilot: Pilot[Ending]) -> None:
    """Until every key has had its effect, and that is on the screen."""
    app = pilot.app
    assert isinstance(app, Wizard)
    await pilot.pause(0)
    await app.waiting_keys.join()
    if isinstance(app.screen, Flow) and isinstance(app.screen.step, ReviewStep):
        await app.screen.step.proposed()
    # One refresh lays the screen out, and the next scrolls to the focus.
    for _ in range(2):
        await pilot.pause(0)


def screen_text(app: Wizard) -> str:
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())
