"""`aca-wizard explain`."""

import codecs
import io
import os
import re
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from wizard import ANSWERS_FILE
from wizard.cli import options
from wizard.secrets import masked
from wizard.wording import closest, count, listing, printable, shown, wrapped

if TYPE_CHECKING:
    from wizard.deployment.rule_register import Rule

# Most rules have a hyphen in their id. These are words of the glossary too.
_ONE_WORD_RULES = ("tags", "terraform")
_WIDEST = 100
_MAX_PIPED_BYTES = 256 * 2**20
_MAX_QUOTED_ERRORS = 20
_MOST_WORDS = 3
_FILE_NAME = re.compile(r"\S+\.(log|txt|out|json)", re.I)


@click.command(
    "explain",
    short_help="Explain a word, a rule, or an error from Azure.",
    context_settings={"ignore_unknown_options": True},
    epilog="""\b
Examples:
  aca-wizard explain revision
  aca-wizard explain /23
  aca-wizard explain subnet-too-small
  aca-wizard explain 'Operation expired'
  terraform apply 2>&1 | tee apply.log; aca-wizard explain apply.log""",
)
@click.argument("text", nargs=-1)
@click.option("--list", "list_all", is_flag=True, help="List the errors that are known.")
@click.option(
    "--folder", type=options.FOLDER, default=".", help="The generated folder that was applied, if it is not this one."
)
def command(text: tuple[str, ...], list_all: bool, folder: Path) -> None:
    """Say what a word means, or give an error's likely causes, a way to tell them apart, and the fix.

    TEXT is a word, an error, a rule's id, a log file, or - for standard input. Of a long log, the end is read.
    """
    from wizard.learning import glossary

    width, asked = min(shutil.get_terminal_size().columns, _WIDEST), " ".join(text)
    term = None if list_all or os.path.isfile(asked) else glossary.look_up(asked)  # noqa: PTH113 (it may be overlong)
    # The rules and the errors take long to load, so they are left out for what cannot be the id of one.
    if term and "-" not in asked and _name(asked) not in _ONE_WORD_RULES:
        click.echo(term.as_text(width))
        return
    from wizard.cli.printing import Refusal
    from wizard.explain import explanations, match

    if list_all:
        click.echo("\n".join(f"{entry.id}: {entry.title}" for entry in explanations()))
        return
    if not term and _name(asked) not in _rules(asked):
        asked = _read(asked)
    if not asked.strip():
        raise Refusal("There is nothing to explain. Give a word, a rule's id, an error's text or a log file.")
    name, rules = _name(asked), _rules(asked)
    found = [_rule_text(rules[name], width)] if name in rules else []
    found += [entry.as_text(width) for entry in match(asked) if not found or entry.id == name]
    found += [term.as_text(width)] if term else []
    if sections := [*found, *_quoted_errors(asked, width, folder)]:
        click.echo(f"\n\n{'-' * width}\n\n".join(sections))
    if not found:
        ids = [*rules, *(entry.id for entry in explanations())] if rules else []
        words = glossary.nearest(asked) if len(asked.split()) <= _MOST_WORDS else []
        near = [*filter(None, [closest(name, ids, 0.8 if words else 0.6)]), *words]
        guess = f"Did you mean {listing(near, 'or')}? " if near else ""
        click.echo(
            f"No match: this is not a word, a rule or an error that aca-wizard knows. {guess}".rstrip(), err=True
        )
        click.echo("Pass the whole error with its code, or see `aca-wizard explain --list`.", err=True)
        raise click.exceptions.Exit(1)


def _name(asked: str) -> str:
    return asked.strip().strip("[]").lower()


def _read(asked: str) -> str:
    """The text itself, or that of the file that it names, cut to what can be matched."""
    from wizard.cli.printing import Refusal
    from wizard.explain import MAX_CHARACTERS

    try:
        if asked == "-":
            asked = _end_of(sys.stdin.buffer, 4 * MAX_CHARACTERS) if sys.stdin else ""
        elif os.path.lexists(asked) or _FILE_NAME.fullmatch(asked):
            with Path(asked).open("rb") as log:
                asked = _end_of(log, 4 * MAX_CHARACTERS)
    except OSError as error:
        raise Refusal(
            f"{shown(asked)} cannot be read: {error.strerror}. Give a log file, or the error's text."
        ) from None
    if len(asked) > MAX_CHARACTERS:
        click.echo(f"This is over the limit of {MAX_CHARACTERS:,} characters, so only its end is read.", err=True)
    return asked[-MAX_CHARACTERS:]


def _end_of(log: BinaryIO, size: int) -> str:
    from wizard.cli.printing import Refusal

    end = log.read(size)
    # Windows PowerShell writes a redirected log as UTF-16.
    encoding = "utf-16-le" if end.startswith(codecs.BOM_UTF16_LE) else "utf-8"
    if len(end) == size and log.seekable():
        log.seek(max(log.seek(0, io.SEEK_END) - size, size))
    taken = len(end)
    while more := log.read(size):
        if (taken := taken + len(more)) > _MAX_PIPED_BYTES:
            raise Refusal(f"This is over the limit of {_MAX_PIPED_BYTES // 2**20} MiB for a pipe. Name a file instead.")
        end = end[-size:] + more
    return end.decode(encoding, errors="replace").removeprefix("\N{BYTE ORDER MARK}")


def _fill(text: str, width: int, lead: str = "") -> str:
    return "\n".join(wrapped(text, width, lead))


def _quoted_errors(asked: str, width: int, folder: Path) -> list[str]:
    """The innermost cause of each error, since only that names the value at fault."""
    from wizard.explain import match
    from wizard.explain.report import reports

    every = list(reports(asked).items())
    sections, answers = [], None
    for report, error in every[-_MAX_QUOTED_ERRORS:]:
        known = bool(match(error))
        if known and not report.resource and len(report.code + report.sentence) * 2 > len(error.strip()):
            # This would only repeat what was asked.
            continue
        parts = zip(("Code", "Resource", "Message"), report, strict=True)
        lines = ["The error's innermost cause:" if known else "An error that aca-wizard does not know:"]
        lines += [_fill(printable(masked(part)), width, f"  {label + ':':10}") for label, part in parts if part]
        if report.resource:
            answers = _answers(folder) if answers is None else answers
            address, name = report.resource.partition("[")[0], report.resource.rpartition("/")[2].lower()
            lines += answers.get(address) or answers.get(name, [])
        sections.append("\n".join(lines))
    if sections and (more := len(every) - _MAX_QUOTED_ERRORS) > 0:
        sections.append(f"Only the last errors are quoted; {count(more, 'other')} came before them.")
    return sections


def _answers(folder: Path) -> dict[str, list[str]]:
    from wizard.folder.layout import project_above

    if not ((project_above(folder) or folder) / ANSWERS_FILE).is_file():
        return {}
    from wizard.project.answers_behind import answers_behind

    return {
        resource: [
            f"  It is written from these answers, at {printable(file)}:{line}:",
            *(f"    {printable(masked(row))}" for row in text.splitlines()),
        ]
        for resource, (file, line, text) in answers_behind(folder).items()
    }


def _rules(asked: str) -> dict[str, "Rule"]:
    """By their ids, if what was asked could be one."""
    if len(asked.split(maxsplit=1)) != 1:
        return {}
    from wizard.rule_book import rule_book

    return {rule.id: rule for rule in rule_book()}


def _rule_text(rule: "Rule", width: int) -> str:
    from wizard.explain import predicted_by

    paragraphs = [_fill(text, width) for text in (f"{rule.summary} [{rule.id}]", rule.why) if text]
    if failures := predicted_by(rule.id):
        titles = (f"{entry.title} [{entry.id}] {', '.join(entry.codes)}".strip() for entry in failures)
        paragraphs.append("\n".join(["It predicts:", *(_fill(title, width, "  - ") for title in titles)]))
    return "\n\n".join([*paragraphs, *([f"Source: {rule.source}"] if rule.source else [])])
