"""`aca-wizard learn`."""

import sys
from pathlib import Path

import click

from wizard.cli.streams import is_terminal
from wizard.wording import listing, shown


@click.command(
    "learn",
    short_help="Learn by mending small designs, in the real screens.",
    epilog="""\b
Examples:
  aca-wizard learn
  aca-wizard learn --list
  aca-wizard learn the-right-port""",
)
@click.argument("lesson", nargs=-1)
@click.option("--list", "list_all", is_flag=True, help="List the lessons, and mark those that you have passed.")
def command(lesson: tuple[str, ...], list_all: bool) -> None:
    """Open the lessons, or one LESSON by its name or number. They need no account, and write nothing to this folder."""
    from wizard.learning import course

    if list_all:
        passed, width = course.passed(), max(len(item.id) for item in course.lessons())
        for number, item in enumerate(course.lessons(), 1):
            click.echo(
                f"{'✓' if item.id in passed else ' '} {number:>2}  {item.id:{width}}  {item.topic}: {item.title}"
            )
        return
    from wizard.cli.printing import Refusal

    asked = " ".join(lesson)
    found = course.find(asked) if asked else None
    if asked and not found:
        guess = f"Did you mean {listing(near, 'or')}? " if (near := course.nearest(asked)) else ""
        raise Refusal(f"There is no lesson {shown(asked)}. {guess}`aca-wizard learn --list` lists them.")
    if not is_terminal():
        raise Refusal("The lessons need a terminal. Without one, `aca-wizard explain WORD` explains a word.")
    from wizard.tui.app import Wizard

    app = Wizard(Path(), lesson=found.id if found else "")
    if app.run() is None:
        sys.exit(app.return_code)
