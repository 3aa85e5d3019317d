"""`aca-wizard init`."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wizard.cli import options
from wizard.cli.printing import Refusal
from wizard.presets import NAMES, preset, text_for
from wizard.wording import count

if TYPE_CHECKING:
    from wizard.compose.conversion import Conversion

_PRESETS = "\n".join(f"  {name:<16} {preset(name).summary}" for name in NAMES)
_PATH = click.Path(path_type=Path)


@click.command(
    "init",
    short_help="Start an answers file from a preset or a Compose file.",
    epilog=f"""\b
Presets:
{_PRESETS}

\b
Examples:
  aca-wizard init --preset locked-down
  aca-wizard init --preset queue-worker --out -
  aca-wizard init --from .
  aca-wizard init --from compose.yaml --from compose.prod.yaml --keep db""",
)
@click.option("--preset", "name", type=click.Choice(NAMES, case_sensitive=False), metavar="NAME")
@click.option(
    "--from",
    "sources",
    type=_PATH,
    multiple=True,
    help="A Compose file, a Dockerfile or a folder with one. Repeat it for override files.",
)
@click.option("--keep", multiple=True, metavar="SERVICE", help="Keep this database or cache as a container.")
@click.option("--manage", multiple=True, metavar="SERVICE", help="Make this Redis a managed one, whoever uses it.")
@click.option("--profile", "profiles", multiple=True, metavar="NAME", help="Take this Compose profile's services too.")
@click.option("--env-file", "env_files", type=_PATH, multiple=True, help="Fill in ${VARIABLES} from this, not .env.")
@click.option(
    "--project-folder", type=options.FOLDER, help="The folder whose files may be read.  [default: that of --from]"
)
@click.option(
    "--out",
    type=click.Path(dir_okay=False, allow_dash=True, path_type=Path),
    default="aca-wizard.yaml",
    show_default=True,
    help="The file to write, or - to print it.",
)
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def command(name: str | None, out: Path, force: bool, sources: tuple[Path, ...] = (), **choices: Any) -> None:
    """Write an answers file to edit and then pass to `generate`."""
    if sources and name:
        raise click.UsageError("Give either --from or --preset.")
    if not sources and any(choices.values()):
        raise click.UsageError("--keep, --manage, --profile, --env-file and --project-folder go with --from.")
    if out.exists() and any(source.exists() and out.samefile(source) for source in sources):
        raise Refusal(f"{out} is the file to import. Name another file with --out.")
    conversion = _convert(sources, choices | {"answers_folder": out.parent}) if sources else None
    text = conversion.text if conversion else text_for(name or NAMES[0], out.parent)
    if str(out) == "-":
        click.echo(text, nl=False)
        if conversion:
            _verdict(conversion, err=True)
        return
    if out.exists() and not force:
        if not out.stat().st_size:
            # The shell creates the file of a redirection before the command starts.
            raise Refusal(
                f"{out} exists already, and is empty. To print the answers, as for `init > FILE`, pass --out -."
            )
        raise Refusal(f"{out} exists already. Name another file with --out, or pass --force.")
    try:
        with click.open_file(out, "w", encoding="utf-8", atomic=True) as file:
            file.write(text)
    except OSError as error:
        raise Refusal(f"{out} cannot be written: {error.strerror}. Name another file with --out.") from None
    if conversion:
        _report(conversion)
    click.echo(f"Wrote {out}. Edit it, then run:\n  aca-wizard generate {shlex.quote(str(out))} --out infra")
    if conversion:
        _verdict(conversion, err=False)


def _convert(sources: tuple[Path, ...], choices: dict[str, Any]) -> "Conversion":
    from wizard.cli.reading import refusals
    from wizard.compose.conversion import convert

    with refusals():
        return convert(sources, **choices)


def _report(conversion: "Conversion") -> None:
    """Warnings come last, where they stay on the screen."""
    for note in sorted(conversion.notes, key=lambda note: note.kind == "warning"):
        kind = click.style(note.kind, fg="yellow" if note.kind == "warning" else "cyan", bold=True)
        remedy = f"\n  {note.remedy}" if note.kind == "warning" or note.by_flag else ""
        click.echo(f"{note.place}: {kind}: {note.message}{remedy}")
    notes = count(len(conversion.notes), "note")
    click.echo(f"\n{conversion.summary} The {notes} above are comments in the answers, each with what to do.")


def _verdict(conversion: "Conversion", *, err: bool) -> None:
    verdict = conversion.verdict
    click.secho(f"\n{verdict.headline}", fg="red" if verdict.obstacles else "green", bold=True, err=err)
    for note in verdict.obstacles:
        click.echo(
            f"{note.place}: {click.style('obstacle', fg='red', bold=True)}: {note.message}\n  {note.remedy}", err=err
        )
    if verdict.steps:
        click.echo(verdict.steps, err=err)
