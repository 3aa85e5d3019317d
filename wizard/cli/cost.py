"""`aca-wizard cost`."""

from __future__ import annotations

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wizard.azure.prices import AS_OF, HOURS_PER_MONTH, RATES
from wizard.cli import options, printing

if TYPE_CHECKING:
    from wizard.insight.cost import Estimate


def _list_rates(context: click.Context, _: click.Parameter, wanted: bool) -> None:
    if wanted and not context.resilient_parsing:
        for name, rate in RATES.items():
            price = "" if rate.usd is None else f"{rate.usd:.7f}".rstrip("0").rstrip(".")
            click.echo(f"{'# ' * (rate.usd is None)}{name}: {price}  # per {rate.per}; source: {rate.source}")
        context.exit()


@click.command(
    "cost",
    short_help="Estimate a month's bill for an answers file.",
    epilog="""\b
Examples:
  aca-wizard cost infra/aca-wizard.yaml
  aca-wizard cost --list-rates > rates.yaml
  aca-wizard cost answers.yaml --rates rates.yaml --format json""",
)
@click.argument("answers", type=options.PATH)
@options.rates
@click.option(
    "--list-rates",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_list_rates,
    help="Print the rates, as a file to edit.",
)
@click.option("--hours", type=click.IntRange(1, 744), default=HOURS_PER_MONTH, show_default=True, help="In the month.")
@options.output_format
def command(answers: Path, rates: Path | None, hours: int, output_format: str) -> None:
    """Estimate the monthly cost of ANSWERS in USD, from idle to fully scaled out."""
    from wizard.answers.file import read
    from wizard.cli.reading import in_order, refusals
    from wizard.deployment.findings import errors
    from wizard.insight.cost import estimate
    from wizard.insight.rates import load_rates
    from wizard.project.review import Review

    with refusals():
        document, prices = read(answers), load_rates(rates)
    review = Review(document.data)
    for finding in in_order(errors(review.findings), document):
        click.echo(printing.finding_text(finding), err=True)
    if review.problems or not review.deployment:
        raise click.exceptions.Exit(2)
    result = estimate(review.deployment, prices, hours)
    if output_format == "json":
        _print_json(result)
    else:
        _print_text(result)
    raise click.exceptions.Exit(int(review.has_errors))


def _print_json(result: Estimate) -> None:
    def cents(amount: float | None) -> float | None:
        return None if amount is None else round(amount, 2)

    printing.echo_json(
        {
            "monthly_min": result.monthly_min,
            "monthly_max": result.monthly_max,
            "complete": result.complete,
            "currency": "USD",
            "rates_as_of": AS_OF,
            "caveat": result.caveat,
            "items": [
                {"name": item.name, "monthly_min": cents(item.low), "monthly_max": cents(item.high), "note": item.note}
                for item in result.items
            ],
        }
    )


def _print_text(result: Estimate) -> None:
    names = max((len(item.name) for item in result.items), default=0)
    amounts = max((len(item.amount) for item in result.items), default=0)
    for item in result.items:
        click.echo(f"{item.name:<{names}}  {item.amount:>{amounts}}  {item.note}".rstrip())
    click.echo(f"\n{click.style(result.headline, bold=True)}\n{textwrap.fill(result.caveat, 80)}")
