"""`aca-wizard init`."""

import shlex
from pathlib import Path

import click

from wizard.cli.printing import Refusal
from wizard.presets import NAMES, preset

_PRESETS = "\n".join(f"  {name:<16} {preset(name).summary}" for name in NAMES)


@click.command(
    "init",
    short_help="Start an answers file from a preset.",
    epilog=f"""\b
Presets:
{_PRESETS}

\b
Examples:
  aca-wizard init --preset locked-down
  aca-wizard init --preset queue-worker --out -""",
)
@click.option("--preset", "name", type=click.Choice(NAMES, case_sensitive=False), default=NAMES[0], metavar="NAME")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="aca-wizard.yaml",
    show_default=True,
    help="The file to write, or - to print it.",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(name: str, out: Path, force: bool) -> None:
    """Write an answers file to edit and then pass to `generate`."""
    text = preset(name).text
    if str(out) == "-":
        click.echo(text, nl=False)
        return
    if out.exists() and not force:
        raise Refusal(f"{out} exists already. Name another file with --out, or pass --force.")
    try:
        with click.open_file(out, "w", encoding="utf-8", atomic=True) as file:
            file.write(text)
    except OSError as error:
        raise Refusal(f"{out} cannot be written: {error.strerror}. Name another file with --out.") from None
    click.echo(f"Wrote {out}. Edit it, then run:\n  aca-wizard generate {shlex.quote(str(out))} --out infra")
