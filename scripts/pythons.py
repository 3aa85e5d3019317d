"""Runs the main job from a built wheel on the oldest and the newest Python that the project supports.

Each must write the same files as the Python that runs this script.
"""

import asyncio
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from scripts import install_tools

ROOT = Path(__file__).parents[1]
# 3.11.2 is Debian 12's, whose regular expressions have faults that later 3.11 releases mend.
VERSIONS = ("3.11.2", "3.14", "3.15")
SOURCES = ("wizard", "templates", "pyproject.toml", "README.md", "LICENSE")
_SCREENS = """
import asyncio, pathlib
from wizard.tui.app import Wizard

async def short_path():
    app = Wizard(pathlib.Path("screens"))
    async with app.run_test() as pilot:
        while app.return_value is None:
            await pilot.press("ctrl+n")
            await pilot.pause(0.2)

asyncio.run(asyncio.wait_for(short_path(), 120))
"""


def run(*command: str | Path, cwd: Path) -> None:
    result = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    if result.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{result.stdout}{result.stderr}")


def build_wheel(scratch: Path) -> Path:
    """From a copy, so that no earlier build's files get into it."""
    source = scratch / "source"
    source.mkdir()
    for name in SOURCES:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-build-isolation", source, cwd=scratch)
    return next(scratch.glob("*.whl"))


def environment_with(wheel: Path, version: str) -> Path:
    prefix = ROOT / ".tools" / f"python-{version}"
    if not (prefix / "bin" / "pip").exists():
        asyncio.run(install_tools.install(prefix, (f"python {version}.*", "pip")))
    python = prefix / "bin" / "python"
    run(python, "-m", "pip", "uninstall", "--yes", "aca-wizard", cwd=prefix)
    run(python, "-m", "pip", "install", wheel, cwd=prefix)
    return python


def main_job(python: Path, folder: Path) -> dict[Path, bytes]:
    """Imports, generates and checks real designs, and takes the short path through the screens."""
    shutil.copytree(ROOT / "tests" / "compose" / "sample", folder)
    wizard = python.with_name("aca-wizard")
    run(wizard, "init", "--from", ".", "--out", "imported.yaml", cwd=folder)
    for answers in (folder / "imported.yaml", *sorted((ROOT / "tests" / "answers_files").glob("*.yaml"))):
        run(wizard, "generate", answers, "--out", answers.stem, cwd=folder)
    run(wizard, "generate", ROOT / "tests" / "answers_files" / "product.yaml", "--provider", "azapi", cwd=folder)
    for checked in ("infra", "product", ROOT / "tests" / "cases" / "clean" / "azurerm"):
        run(wizard, "check", checked, cwd=folder)
    run(wizard, "explain", "subnet-too-small", cwd=folder)
    run(python, "-c", _SCREENS, cwd=folder)
    run(wizard, "check", "screens", cwd=folder)
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.tf")}


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wheel = build_wheel(scratch)
        expected = main_job(Path(sys.executable), scratch / "reference" / "shop")
        for version in VERSIONS:
            written = main_job(environment_with(wheel, version), scratch / version / "shop")
            if differing := sorted({str(path) for path, _ in written.items() ^ expected.items()}):
                sys.exit(f"Python {version} writes other text in {', '.join(differing)}")
            print(f"Python {version}: the wheel writes the same {len(written)} Terraform files", flush=True)


if __name__ == "__main__":
    main()
