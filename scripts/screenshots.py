"""Makes screenshots/ from the running wizard. The snapshot tests replay some of the same scenes."""

import asyncio
import os
import re
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from textual.pilot import Pilot

from scripts.driving import choose_preset, press
from wizard.tui.app import Ending, Wizard

FOLDER = Path(__file__).parents[1] / "screenshots"
NARROW, WIDE = (80, 24), (120, 40)
_NEXT = ("ctrl+n",)


class Scene(NamedTuple):
    preset: str | None
    keys: tuple[str, ...] = ()
    size: tuple[int, int] = WIDE
    reopened: bool = False
    """The preset is written first, and the keys are pressed on reopening the folder."""


SCENES = {
    "start": Scene(None),
    "project": Scene("dedicated", ("down",) * 4 + tuple("team=payments")),
    "profiles": Scene("dedicated", (*_NEXT, "down", "down")),
    "profile-types": Scene("dedicated", (*_NEXT, "down", "down", "enter")),
    "workloads": Scene("locked-down", (*_NEXT * 2, "a", "w", "escape", "up", *("tab",) * 5, "right")),
    "network": Scene("locked-down", (*_NEXT * 3, "down", "down")),
    "finding": Scene("dedicated", (*_NEXT * 3, "down", "down", *"10.20.0.0/28"), NARROW),
    "registry": Scene("locked-down", _NEXT * 4),
    "ingress": Scene("dedicated", (*_NEXT * 5, "down", "down", "right", "right")),
    "side-by-side": Scene("dedicated", (*_NEXT * 5, "f4")),
    "review": Scene("locked-down", _NEXT * 6),
    "files": Scene("locked-down", (*_NEXT * 6, "right", *("down",) * 3)),
    "cost": Scene("locked-down", (*_NEXT * 6, "left")),
    "reopened": Scene("dedicated", (*_NEXT * 3, "down", "down", *"10.20.1.0/25", *_NEXT * 3), NARROW, reopened=True),
    "search": Scene("prototype", ("ctrl+p", *"operation expired"), NARROW),
    "light": Scene("consumption", (*_NEXT * 3, "ctrl+t")),
}


async def write_preset(name: str) -> None:
    async with Wizard(Path("infra")).run_test() as pilot:
        await choose_preset(pilot, name)
        await press(pilot, *_NEXT * 7)


async def play(scene: Scene, pilot: Pilot[Ending]) -> None:
    await choose_preset(pilot, None if scene.reopened else scene.preset)
    await press(pilot, *scene.keys)


def self_contained(svg: str) -> str:
    """Without the fonts that Rich links to."""
    svg = re.sub(r"\s*@font-face \{.*?\}|\s*<!--.*?-->", "", svg, flags=re.DOTALL)
    return svg.replace("Fira Code, monospace", "Fira Code, DejaVu Sans Mono, Menlo, Consolas, monospace")


async def _shoot(scene: Scene) -> str:
    if scene.reopened and scene.preset:
        await write_preset(scene.preset)
    app = Wizard(Path("infra"))
    async with app.run_test(size=scene.size) as pilot:
        await play(scene, pilot)
        return self_contained(app.export_screenshot(simplify=True))


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    FOLDER.mkdir(exist_ok=True)
    for name, scene in SCENES.items():
        with TemporaryDirectory() as home, chdir(home):
            os.environ["XDG_STATE_HOME"] = home
            (FOLDER / f"{name}.svg").write_text(asyncio.run(_shoot(scene)), encoding="utf-8")
        print(f"{FOLDER.name}/{name}.svg")


if __name__ == "__main__":
    main()
