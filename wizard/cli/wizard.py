"""`aca-wizard [DIR]`: the screens."""

import gc
import os
import shlex
import sys
from pathlib import Path
from typing import NoReturn

import click

from wizard.cli import options
from wizard.cli.streams import is_terminal
from wizard.wording import count, printable

GARBAGE_THRESHOLD = 50_000


def _refuse(message: str) -> NoReturn:
    # Imported late, since it brings the deployment's model along, and the first paint must not wait for that.
    from wizard.cli.printing import Refusal

    raise Refusal(message)


@click.command(
    "wizard",
    short_help="Walk through the screens (the default).",
    epilog="""\b
Examples:
  aca-wizard              Write infra/, or reopen it
  aca-wizard envs/prod""",
)
@click.argument("folder", metavar="[DIR]", default="infra", type=options.PATH)
@options.plugin_dir
@options.rates
def command(folder: Path, plugin_dir: Path | None, rates: Path | None) -> None:
    """Walk through the screens and write Terraform to DIR (default: infra). Reopens DIR if it was written before."""
    if not is_terminal():
        _refuse(
            "The screens need a terminal. Without one, use:\n"
            "  aca-wizard init\n"
            f"  aca-wizard generate aca-wizard.yaml --out {shlex.quote(printable(str(folder)))}"
        )
    # At Python's default, a collection of all that is loaded stalls every few screens.
    gc.set_threshold(GARBAGE_THRESHOLD)
    from wizard.tui.app import Wizard

    if os.path.exists(folder / "versions.tf"):  # noqa: PTH110 (Path.exists fails on an overlong name)
        from wizard.folder.layout import project_above

        folder = project_above(folder) or folder
    app = Wizard(folder, plugin_dir, rates)
    ending = app.run()
    if ending is None:
        sys.exit(app.return_code)
    if ending.refusal:
        _refuse(ending.refusal)
    where = printable(str(folder))
    if not ending.written:
        resume = f" Your answers are kept: `aca-wizard {shlex.quote(where)}` offers to resume them."
        click.echo(f"Nothing was written.{resume if ending.draft_kept else ''}")
        return
    files = sum(change.writes for change in ending.written.changes)
    click.secho(f"Wrote {count(files, 'file')} to {where}/" if files else f"{where}/ is up to date.", bold=bool(files))
    if ending.backup:
        click.echo(f"Your earlier versions are in {printable(str(ending.backup))}/")
    if ending.deploy is not None:
        from wizard.cli import deploy

        given = {"folder": folder, "stage": ending.deploy or None, "plugin_dir": plugin_dir, "rates": rates}
        click.get_current_context().invoke(deploy.command, **given)
    elif files:
        from wizard.cli.online import deploy_hint

        lines = ["Its README.md has the details. Next:", *ending.written.next_steps]
        click.echo("\n  ".join(lines) + deploy_hint(ending.written))
