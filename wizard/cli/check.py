"""`aca-wizard check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wizard.cli.printing import Refusal
from wizard.deployment.findings import Severity
from wizard.wording import did_you_mean, printable, shown

if TYPE_CHECKING:
    from wizard.inspection.folder import Inspection


@click.command(
    "check",
    short_help="Find what Azure would refuse in any Terraform folder or plan.",
    epilog="""\b
Examples:
  aca-wizard check infra
  aca-wizard check infra --var-file prod.tfvars --strict
  aca-wizard check infra --format sarif > results.sarif
  aca-wizard check infra --ignore core-quota,image-unpinned
  terraform show -json tfplan | aca-wizard check -

\b
To silence a rule for one resource, put this above it or inside it:
  # aca-wizard: ignore RULE, RULE

\b
Exit status: 0 no error; 1 an error, or no workload to check; 2 unusable input or usage.""",
)
@click.argument("folder", metavar="[DIR | PLAN.json]", default=".", type=click.Path(path_type=Path))
@click.option(
    "--var-file",
    "var_files",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Values for variables, read after terraform.tfvars and *.auto.tfvars. Can be repeated.",
)
@click.option(
    "--var", "assignments", multiple=True, metavar="NAME=VALUE", help="One variable's value. Can be repeated."
)
@click.option("--workspace", metavar="NAME", help="The value of terraform.workspace.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "sarif", "github"]),
    default="text",
    help="For people, for programs, for code scanning, or as annotations in GitHub Actions.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@click.option("--ignore", multiple=True, metavar="RULE", help="Leave out a rule, or several with commas between.")
@click.option("--unchecked", "list_all", is_flag=True, help="List everything that could not be checked, and why.")
@click.option("--no-workloads", is_flag=True, help="Let a folder pass that holds an environment and nothing in it.")
def command(
    folder: Path,
    var_files: tuple[Path, ...],
    assignments: tuple[str, ...],
    workspace: str | None,
    form: str,
    strict: bool,
    ignore: tuple[str, ...],
    list_all: bool,
    no_workloads: bool,
) -> None:
    """Check the Terraform in DIR against Azure's rules for Container Apps and container groups.

    It reads azurerm and azapi, with variables, local modules and those that `terraform init` has downloaded. It runs
    nothing and needs no network or credentials. What cannot be known offline is listed as unchecked.

    A plan from `terraform show -json` also has data sources, remote state and what the apply would destroy. Give its
    file, or - for standard input.
    """
    from wizard.cli import check_formats
    from wizard.folder.layout import RECORD, project_above
    from wizard.hcl import LoadError
    from wizard.inspection.folder import inspect

    plan = folder if str(folder) == "-" or _is_file(folder) else None
    if plan and plan.name.endswith((".tf", ".tf.json", ".tfvars")):
        raise Refusal(printable(f"{plan} is not a folder. Terraform reads all files together, so name their folder."))
    if plan and (var_files or assignments or workspace):
        raise Refusal("A plan has its values already. Give --var-file, --var and the workspace to `terraform plan`.")
    if not plan and (folder / RECORD).exists() and (copies := sorted(folder.glob("*/shared_*.tf"))):
        message = f"{folder} holds what its stages share. Name a stage's folder, such as {copies[-1].parent}."
        raise Refusal(printable(message))
    folder = plan.parent if plan else folder
    try:
        if plan:
            inspection = _inspect_plan(plan, _rule_ids(ignore))
        else:
            inspection = inspect(folder, var_files, _variables(assignments), _rule_ids(ignore), workspace=workspace)
    except LoadError as refusal:
        raise Refusal(printable(refusal.message)) from None
    # In a folder that the wizard wrote, a lack of workloads is what its answers ask for.
    no_workloads |= inspection.deployment.complete and ((folder / RECORD).exists() or bool(project_above(folder)))
    report = check_formats.Report(inspection, folder, list_all, not no_workloads, plan)
    click.echo(check_formats.FORMATS[form](report))
    if not report.checked_something and form in ("json", "sarif"):
        click.echo(report.nothing_found(), err=True)
    failing = (Severity.ERROR, Severity.WARNING) if strict else (Severity.ERROR,)
    if not report.checked_something or any(finding.severity in failing for finding in inspection.findings):
        raise SystemExit(1)


def _is_file(path: Path) -> bool:
    """A pipe counts too. A path that cannot be looked at is reported when it is read as a folder."""
    try:
        return (path.exists() or path.suffix == ".json") and not path.is_dir()
    except OSError:
        return False


def _inspect_plan(plan: Path, ignore: set[str]) -> "Inspection":
    from wizard.inspection.plan import inspect_plan

    try:
        with click.open_file(plan, "rb") as stream:
            return inspect_plan(stream, "" if str(plan) == "-" else plan.name, plan.parent, ignore)
    except OSError as error:
        raise Refusal(printable(f"{plan} cannot be read: {error.strerror}.")) from None


def _variables(assignments: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in assignment for assignment in assignments):
        # Not repeated, since it may be a secret whose name was forgotten.
        raise Refusal("A --var has no equals sign. Write it like --var region=westeurope.")
    return {name: value for name, _, value in (assignment.partition("=") for assignment in assignments)}


def _rule_ids(given: tuple[str, ...]) -> set[str]:
    from wizard.rules import RULES, every_rule

    names = {name.strip() for listed in given for name in listed.split(",")} - {""}
    for name in sorted(names):
        if not (name in RULES and RULES[name].in_check) and name not in every_rule():
            guess = did_you_mean(name, every_rule())
            raise Refusal(f"There is no rule {shown(name)}. {guess}Each finding names its rule.")
    return names
