"""`aca-wizard explain`."""

import shutil
import sys
import textwrap

import click

from wizard.cli.printing import Refusal
from wizard.wording import did_you_mean

_WIDEST = 100


@click.command(
    "explain",
    short_help="Explain a rule, or an error from Azure.",
    context_settings={"ignore_unknown_options": True},
    epilog="""\b
Examples:
  aca-wizard explain subnet-too-small
  aca-wizard explain 'Operation expired'
  terraform apply 2>&1 | tee apply.log; aca-wizard explain - < apply.log""",
)
@click.argument("text", nargs=-1)
@click.option("--list", "list_all", is_flag=True, help="List the errors that are known.")
def command(text: tuple[str, ...], list_all: bool) -> None:
    """Give the likely causes of TEXT, a way to tell them apart, and the fix. With -, read standard input."""
    from wizard.explain import MAX_CHARACTERS, explanations, match

    if list_all:
        click.echo("\n".join(f"{entry.id}: {entry.title}" for entry in explanations()))
        return
    asked = " ".join(text)
    if asked == "-":
        asked = sys.stdin.buffer.read(4 * MAX_CHARACTERS + 1).decode("utf-8-sig", errors="replace")
    if len(asked) > MAX_CHARACTERS:
        raise Refusal(f"This is over the limit of {MAX_CHARACTERS:,} characters. Pass only the error.")
    if not asked.strip():
        raise Refusal("There is nothing to explain. Give a rule's id or an error's text.")
    width = min(shutil.get_terminal_size().columns, _WIDEST)
    name = asked.strip().strip("[]").lower()
    rules = _rules(width) if len(name.split()) == 1 else {}
    found = [rules[name]] if name in rules else []
    found += [entry.as_text(width) for entry in match(asked) if not found or entry.id == name]
    if not found:
        guess = did_you_mean(name, [*rules, *(entry.id for entry in explanations())]) if rules else ""
        click.echo(f"No match: this is not a rule or an error that aca-wizard knows. {guess}".rstrip(), err=True)
        click.echo("Pass the whole error with its code, or see `aca-wizard explain --list`.", err=True)
        raise click.exceptions.Exit(1)
    click.echo(f"\n\n{'-' * width}\n\n".join(found))


def _rules(width: int) -> dict[str, str]:
    from wizard.project.rule_book import rule_book

    def text(*paragraphs: str) -> str:
        return "\n\n".join(
            textwrap.fill(paragraph, width, break_on_hyphens=False) for paragraph in paragraphs if paragraph
        )

    return {
        rule.id: text(f"{rule.summary} [{rule.id}]", rule.why) + (f"\n\nSource: {rule.source}" if rule.source else "")
        for rule in rule_book()
    }
