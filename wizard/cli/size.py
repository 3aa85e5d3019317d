"""`aca-wizard size`."""

import click

from wizard.azure import addresses
from wizard.cli import options
from wizard.cli.printing import echo_json
from wizard.deployment.sizing import Demand, capacity

_COUNT = click.IntRange(0, 1_000_000)


@click.command(
    "size",
    short_help="Work out the subnet for some nodes and replicas.",
    epilog="""\b
Examples:
  aca-wizard size --replicas 90
  aca-wizard size --nodes 12 --replicas 40 --format json""",
)
@click.option("--nodes", type=_COUNT, default=0, help="The most dedicated nodes, over all profiles.")
@click.option("--replicas", type=_COUNT, default=0, help="The most Consumption replicas, over all apps and jobs.")
@click.option("--gpu-replicas", type=_COUNT, default=0, help="The most serverless GPU replicas.")
@click.option("--flex", is_flag=True, help="A Flex profile is used.")
@options.output_format
def command(nodes: int, replicas: int, gpu_replicas: int, flex: bool, output_format: str) -> None:
    """Size the subnet of a workload profiles environment. It cannot be changed later."""
    smallest = addresses.SMALLEST_FLEX_PREFIX if flex else addresses.SMALLEST_PREFIX
    demand = Demand(nodes, replicas, gpu_replicas, smallest_prefix=smallest)
    room = capacity(demand.minimum_prefix)
    if output_format == "json":
        echo_json(
            {
                "minimum_prefix": demand.minimum_prefix,
                "recommended_prefix": demand.recommended_prefix,
                "addresses_needed": demand.total,
                "available_addresses": room.available,
                "max_nodes": room.nodes,
                "max_replicas": room.replicas,
            }
        )
        return
    click.echo(f"{demand.total:,} addresses: {demand.arithmetic()}\n")
    for title, prefix in (("Minimum", demand.minimum_prefix), ("Recommended", demand.recommended_prefix)):
        row = capacity(prefix)
        click.echo(f"{title:<12} /{prefix}  {row.available:,} usable: {row.nodes:,} nodes or {row.replicas:,} replicas")
    click.echo("\nA subnet in use cannot be resized, so leave room to grow.")
