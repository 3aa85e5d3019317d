"""`aca-wizard generate`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from wizard import ANSWERS_FILE
from wizard.cli import online, options
from wizard.cli.printing import Refusal
from wizard.cli.streams import is_terminal
from wizard.wording import count, did_you_mean, printable

if TYPE_CHECKING:
    from wizard.answers.file import Document
    from wizard.cli.generate_report import Report
    from wizard.project.proposal import Proposal


@click.command(
    "generate",
    short_help="Write Terraform from an answers file, with no screens.",
    epilog="""\b
Examples:
  aca-wizard generate answers.yaml --out infra --validate
  aca-wizard generate infra/aca-wizard.yaml --out infra --dry-run
  aca-wizard generate infra/aca-wizard.yaml --out infra --provider azapi
  aca-wizard generate infra/aca-wizard.yaml --out infra --keep app-api.tf""",
)
@click.argument("answers", type=options.PATH)
@click.option("--out", type=options.PATH, default="infra", show_default=True, help="The folder to write.")
@click.option("--provider", type=click.Choice(["azurerm", "azapi"], case_sensitive=False), help="Overrides the file.")
@click.option("--provider-version", type=click.Choice(["4", "5"]), help="Of azurerm. Overrides the file.")
@click.option("--validate", is_flag=True, help="Also run your terraform or tofu on a scratch copy.")
@options.plugin_dir
@click.option("--dry-run", is_flag=True, help="Show the diff and what Terraform would do. Write nothing.")
@click.option("--check", is_flag=True, help="Exit 1 if the folder is out of date. Write nothing.")
@click.option("--yes", is_flag=True, help="Agree to changes that replace or destroy resources.")
@click.option("--keep", multiple=True, metavar="FILE", help="Keep your version of this file.")
@click.option("--take", multiple=True, metavar="FILE", help="Take the generated version, and back yours up.")
@click.option("--force", is_flag=True, help="--yes, and --take for every conflict.")
@click.option("--new-deployment", is_flag=True, help="The folder is a copy, and the original deployment stays.")
@click.option("--rename", is_flag=True, help="The folder is no copy: the new answers replace its deployment.")
@click.option(
    "--stop-managing", multiple=True, metavar="NAME", help="Take this service out of the design, and leave it in Azure."
)
@click.option("--switch-done", is_flag=True, help="The provider switch is applied, or not needed: drop its file.")
@options.output_format
def command(answers: Path, out: Path, output_format: str, **flags: Any) -> None:
    """Check ANSWERS and write them as Terraform. Edits made in the folder since the last run are merged."""
    from wizard.cli.generate_report import Report
    from wizard.cli.reading import refusals
    from wizard.project.answers_file import read_answers

    as_json = output_format == "json"
    with refusals():
        document = read_answers(answers, settle=_is_folders_own(answers, out))
        proposal = _propose(document, out, flags)
        if _must_ask(proposal, flags) and _can_ask(as_json):
            reply = click.prompt(printable(proposal.question), type=click.Choice(["new", "rename"]))
            flags["new_deployment" if reply == "new" else "rename"] = True
            proposal = _propose(document, out, flags)
        if flags["validate"] and not proposal.conflicts:
            proposal.validate(flags["plugin_dir"], lambda step: click.echo(step, err=True))
        report = Report(proposal, document, as_json=as_json)
        report.begin(diffs=flags["dry_run"])
        status, verdict = _refusal(proposal, flags) or _finish(proposal, report, flags)
    report.end(verdict, failed=bool(status))
    raise click.exceptions.Exit(status)


def _is_folders_own(answers: Path, out: Path) -> bool:
    return os.path.realpath(answers) == os.path.realpath(out / ANSWERS_FILE)


def _propose(document: Document, out: Path, flags: dict[str, Any]) -> Proposal:
    from wizard.answers import stages
    from wizard.answers.base import clean_key
    from wizard.answers.mounted_files import moved
    from wizard.folder import Choice
    from wizard.project.folder import Project

    overrides = {key: flags[key] for key in ("provider", "provider_version") if flags[key]}
    data = {key: value for key, value in document.data.items() if clean_key(key) not in overrides} | overrides
    data = moved(data, Path(document.file).parent, out)
    for stage in stages.names(data):
        if (own := stages.override_of(data, stage)).keys() & overrides.keys():
            data = stages.with_override(data, stage, {key: own[key] for key in own if key not in overrides})
    project = Project.open(out, read_only=flags["dry_run"] or flags["check"], need_answers=False)
    if project.repaired:
        click.echo(f"An interrupted write to {out} was repaired.", err=True)
    project = project.finish_switch() if flags["switch_done"] else project
    if flags["new_deployment"] and flags["rename"]:
        raise Refusal("--new-deployment and --rename say opposite things. Choose one.")
    project = project.as_new_deployment() if flags["new_deployment"] else project
    project = project.as_rename() if flags["rename"] else project
    if flags["stop_managing"]:
        project, data = project.stop_managing([name.strip().lower() for name in flags["stop_managing"]], data)
    review = project.review(data)
    if both := set(flags["keep"]) & set(flags["take"]):
        raise Refusal(f"{min(both)} is given to both --keep and --take. Choose one.")
    choices = dict.fromkeys(flags["keep"], Choice.KEEP) | dict.fromkeys(flags["take"], Choice.TAKE)
    elsewhere = not _is_folders_own(Path(document.file), out)
    proposal = project.propose(review, document, choices, from_elsewhere=elsewhere)
    names = [change.name for change in proposal.changes]
    for name in choices if names else ():
        if name not in names:
            raise Refusal(f"{name} is not a generated file. {did_you_mean(name, names)}Name it as it is in {out}.")
    if flags["force"] and proposal.conflicts:
        choices |= {change.name: Choice.TAKE for change in proposal.conflicts}
        proposal = project.propose(review, document, choices, from_elsewhere=elsewhere)
    return proposal


def _refusal(proposal: Proposal, flags: dict[str, Any]) -> tuple[int, str] | None:
    if proposal.blocked:
        return 2 if proposal.malformed else 1, "Nothing was written, because there are errors."
    if proposal.conflicts:
        return 1, "Nothing was written. For each conflict pass --keep FILE or --take FILE, or --force to take all."
    if flags["validate"] and not proposal.validated:
        return 2, "Nothing was written, because Terraform could not be run. See to that, or leave out --validate."
    return None


def _finish(proposal: Proposal, report: Report, flags: dict[str, Any]) -> tuple[int, str]:
    folder = proposal.project.folder
    if flags["check"] and not proposal.up_to_date:
        return 1, f"{folder} is out of date. Run this again without --check."
    if flags["check"]:
        return 0, f"{folder} is up to date."
    if flags["dry_run"]:
        return 0, "Nothing was written, as this is a dry run."
    if _must_ask(proposal, flags):
        how = "Pass --new-deployment if this folder is a copy, or else --rename --yes."
        return 1, f"Nothing was written. {printable(proposal.question)} {how}"
    if proposal.needs_consent and not (flags["yes"] or flags["force"] or _agrees(report.as_json)):
        names = dict.fromkeys(effect.keep_as for effect in proposal.effects if effect.keep_as)
        keep = f", or {' '.join(f'--stop-managing {name}' for name in names)} to keep the data" if names else ""
        return 1, f"Nothing was written: this replaces or destroys resources. Pass --yes to agree{keep}."
    backups = proposal.write()
    if proposal.up_to_date:
        return 0, f"{folder} is up to date."
    report.written = True
    obstacles = sum(finding.rule == "import-obstacle" for finding in proposal.findings)
    left = f" It will not run yet: see the {count(obstacles, 'obstacle')} above." if obstacles else ""
    kept = f" Your earlier versions are in {backups}." if backups else ""
    lines = [f"Wrote {folder}.{kept}{left} Its README.md has the details. Next:", *proposal.next_steps]
    return 0, "\n  ".join(lines) + online.deploy_hint(proposal)


def _must_ask(proposal: Proposal, flags: dict[str, Any]) -> bool:
    """--yes means a rename, unless there are signs of a copy whose original that would destroy."""
    writing = not (flags["check"] or flags["dry_run"] or proposal.blocked)
    return writing and bool(proposal.question) and (proposal.must_answer or not (flags["yes"] or flags["force"]))


def _can_ask(as_json: bool) -> bool:
    return not as_json and is_terminal()


def _agrees(as_json: bool) -> bool:
    return _can_ask(as_json) and click.confirm("Write files that replace or destroy these?")
