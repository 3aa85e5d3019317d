"""`aca-wizard deploy`."""

from pathlib import Path
from typing import Any

import click

from wizard.cli import online, options


@click.command(
    "deploy",
    short_help="Build, apply and wait until each app is healthy. Contacts Azure.",
    help=f"""Deploy DIR (default: infra): preflight, plan, ask, build and push, apply, migrate, roll out, and wait until
    each app is healthy. After any failure or interrupt, run it again and it carries on.

    This changes your subscription, through your own Terraform or OpenTofu. {online.SIGNING_IN}""",
    epilog=f"""\b
Examples:
  aca-wizard deploy
  aca-wizard deploy infra --stage dev --yes
  aca-wizard deploy --builder registry

{online.EXIT_STATUS}""",
)
@online.on_a_folder
@click.option("--yes", is_flag=True, help="Agree to the plan, unless it loses data.")
@online.timeout
@click.option(
    "--builder",
    type=click.Choice(["docker", "podman", "registry"], case_sensitive=False),
    help="By default, the first of these that is there.",
)
@click.option(
    "--source",
    type=options.FOLDER,
    help="The folder that the answers' build paths start from. By default, the one above DIR.",
)
@online.tool
@online.plugin_dir
@options.rates
def command(folder: Path | None, stage: str | None, output_format: str, rates: Path | None, **flags: Any) -> None:
    from wizard.cli.deploying import run
    from wizard.cli.reading import refusals
    from wizard.deploy.runner import Options
    from wizard.insight.rates import load_rates

    with refusals():
        prices = load_rates(rates)
    run("deploy", folder, stage, output_format, Options(rates=prices, **flags))
