"""What the commands that contact Azure share."""

from __future__ import annotations

import shlex
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from wizard.cli import options
from wizard.wording import printable

if TYPE_CHECKING:
    from wizard.deployment.findings import Finding, Unchecked
    from wizard.project.proposal import Proposal
    from wizard.subscription.target import Target

_F = TypeVar("_F", bound=Callable[..., Any])

SIGNING_IN = (
    "It signs in as Terraform does: by the ARM_* variables, or else through the Azure CLI. It has been tested "
    "against an imitation of Azure, and has never run against Azure itself."
)


def on_a_folder(command: _F) -> _F:
    folder = click.argument("folder", metavar="[DIR]", required=False, type=options.PATH)
    stage = click.option("--stage", metavar="NAME", help="The stage, if the design has stages.")
    return folder(stage(options.output_format(command)))


def opened(folder: Path | None, stage: str | None) -> list[Target]:
    from wizard.cli.reading import refusals
    from wizard.subscription.target import open_targets

    with refusals():
        return open_targets(folder, stage)


def placed(findings: list[Finding], target: Target) -> list[Finding]:
    """With the stage, and the line of the answers file."""
    from wizard.cli.reading import in_order

    stages = (target.review.stage,) if target.review.stage else ()
    return in_order([item._replace(stages=stages) for item in findings], target.document, target.project.folder)


def deploy_hint(proposal: Proposal) -> str:
    """A line to follow the commands by hand. A pipeline has its own way."""
    if any(review.deployment and review.deployment.pipeline for review in proposal.reviews.values()):
        return ""
    stage = f" --stage {proposal.review.stage}" if proposal.review.stage else ""
    return f"\nOr, once signed in: aca-wizard deploy {shlex.quote(printable(str(proposal.project.folder)))}{stage}"


def unchecked_lines(unchecked: list[Unchecked]) -> list[str]:
    """Those with one reason stand together."""
    by_reason: dict[str, list[str]] = {}
    for item in unchecked:
        by_reason.setdefault(item.reason, []).append(item.subject)
    return [printable(f"Not checked: {'; '.join(subjects)}. {reason}") for reason, subjects in by_reason.items()]


EXIT_STATUS = "Exit status: 0 done; 1 failed, or not agreed to; 2 unusable input, or not signed in; 130 interrupted."
tool = click.option(
    "--tool",
    type=click.Choice(["terraform", "tofu"], case_sensitive=False),
    help="By default, the one that wrote the folder's lock file, or else whichever is installed.",
)
plugin_dir = options.plugin_dir_option(help="Use the providers in this folder, and download none.")
timeout = click.option(
    "--timeout",
    type=click.IntRange(min=1),
    metavar="SECONDS",
    help="How long each app may take to become healthy (default: 600), and the migration to end.",
)
