"""`aca-wizard [DIR]`: the screens."""

import shlex
import sys
from pathlib import Path

import click

from wizard.wording import count, printable


class _Refusal(click.ClickException):
    exit_code = 2


@click.command(
    "wizard",
    short_help="Walk through the screens (the default).",
    epilog="""\b
Examples:
  aca-wizard              Write infra/, or reopen it
  aca-wizard envs/prod""",
)
@click.argument("folder", metavar="[DIR]", default="infra", type=click.Path(file_okay=False, path_type=Path))
@click.option(
    "--plugin-dir",
    envvar="ACA_WIZARD_PLUGIN_DIR",
    show_envvar=True,
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
    help="Validate with the providers in this folder, and download none.",
)
@click.option(
    "--rates",
    envvar="ACA_WIZARD_RATES",
    show_envvar=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Estimate costs with the prices in this file.",
)
def command(folder: Path, plugin_dir: Path | None, rates: Path | None) -> None:
    """Walk through the screens and write Terraform to DIR (default: infra). Reopens DIR if it was written before."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise _Refusal(
            "The screens need a terminal. Without one, use:\n"
            "  aca-wizard init\n"
            f"  aca-wizard generate aca-wizard.yaml --out {shlex.quote(printable(str(folder)))}"
        )
    from wizard.tui.app import Wizard

    app = Wizard(folder, plugin_dir, rates)
    ending = app.run()
    if ending is None:
        sys.exit(app.return_code)
    if ending.refusal:
        raise _Refusal(ending.refusal)
    where = printable(str(folder))
    if not ending.written:
        resume = f" Your answers are kept: `aca-wizard {shlex.quote(where)}` offers to resume them."
        click.echo(f"Nothing was written.{resume if ending.draft_kept else ''}")
        return
    files = sum(change.writes for change in ending.written.changes)
    click.secho(f"Wrote {count(files, 'file')} to {where}/" if files else f"{where}/ is up to date.", bold=True)
    if ending.backup:
        click.echo(f"What was replaced is kept in {printable(str(ending.backup))}/")
    click.echo("\n".join(ending.written.next_steps))
