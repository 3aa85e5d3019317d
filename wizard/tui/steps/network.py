"""The subnet's arithmetic as a bar, and the VNet as a map."""

import json
from ipaddress import IPv4Network
from itertools import cycle

from textual.content import Content

from wizard.azure.addresses import REPLICAS_PER_ADDRESS
from wizard.deployment import Deployment, Environment, Network, Subnet, sizing
from wizard.deployment.values import known, need, seen
from wizard.interview.placement import vnet_answers
from wizard.tui import look
from wizard.tui.steps.base import FormStep, asked_on
from wizard.tui.widgets.note import Drawing
from wizard.wording import count

_FREE = ("░", look.MUTED)
# Shades as well as colours, so that the parts differ without colour too.
_SHADES = (("█", look.INFO), ("▒", "$text-accent"), ("▓", look.GOOD))
_TAKEN = ("▚", look.MUTED)
_MOST_LISTED = 8
_PURPOSES = {
    "apps": "the environment",
    "firewall": "the firewall",
    "endpoints": "private endpoints",
    "groups": "container groups",
    "gateway": "the gateway",
}


class NetworkStep(FormStep):
    NAME = "Network"
    LEAD = "The network and its subnet cannot be changed later."
    KEYS = asked_on(NAME)

    def paste(self, text: str) -> bool:
        """Takes the output of `az network vnet show`."""
        try:
            vnet = json.loads(text.removeprefix("\ufeff"))
        except (ValueError, RecursionError):
            return False
        if not isinstance(vnet, dict):
            return False
        if answers := vnet_answers(self.interview, vnet):
            self.interview.answer(answers)
        else:
            self.notify("This is not what `az network vnet show` prints.", severity="warning", markup=False)
        return True

    def draw(self, deployment: Deployment) -> Drawing | None:
        environment, network = deployment.first(Environment), deployment.first(Network)
        space = next(iter(seen(network.ranges)), None) if network else None
        subnets = {subnet.label: subnet.cidr for subnet in deployment.all(Subnet) if known(subnet.cidr)}
        answers = self.interview.review.answers
        reserved = answers.network.reserved if answers and answers.network.is_laid_out else []
        if network and network.existing and not (answers and answers.network.vnet_cidr):
            space = None
        subnets |= {f"taken {number}": cidr for number, cidr in enumerate(reserved, 1)}
        planned = environment and not environment.existing and environment.subnet
        demand = sizing.demand(environment, deployment) if environment and planned else None
        if not demand and not space:
            if not environment or need(environment.subnet):
                return None
            return lambda width: Content.styled("Azure runs the network, so there is no subnet to size.", look.MUTED)

        def draw(width: int) -> Content:
            return look.paragraphs(
                capacity_bar(demand, subnets.get("apps"), width) if demand else None,
                address_map(space, subnets, width) if space else None,
            )

        return draw


def capacity_bar(demand: sizing.Demand, subnet: IPv4Network | None, width: int) -> Content:
    arithmetic = f"{demand.arithmetic()} = {demand.total:,}"
    sizes = f"a /{demand.minimum_prefix} at least; a /{demand.recommended_prefix} leaves room to grow."
    if subnet is None:
        return look.headed("Addresses needed", arithmetic, f"That takes {sizes}")
    size, spare = subnet.num_addresses, subnet.num_addresses - demand.total
    parts = {"reserved": demand.reserved, "running": demand.running, "rollout": demand.rollout}
    shades = dict(zip(parts, (_SHADES[2], _SHADES[0], _SHADES[1]), strict=True))
    bar: list[look.Cell] = []
    legend: list[look.Cell] = []
    for name, addresses in parts.items():
        if addresses:
            bar += [shades[name]] * max(round(addresses * width / max(size, demand.total)), 1)
            legend += [shades[name], f" {name}  "]
    if subnet.prefixlen > demand.minimum_prefix:
        verdict = Content.styled(f"✗ Too small: it takes {sizes}", look.BAD)
    else:
        more = sizing.capacity(subnet.prefixlen).nodes - demand.running
        room = f"Room for {more * REPLICAS_PER_ADDRESS:,} more Consumption replicas, or {count(more, 'node')}."
        verdict = (
            Content.styled(f"✓ {room}", look.GOOD)
            if more > 0
            else Content.styled("! Full: no room to grow.", look.CAUTION)
        )
    return look.stacked(
        look.spread(
            Content.styled(f"Subnet {subnet}", look.HEADING), Content(f"{demand.total:,} of {size:,} addresses"), width
        ),
        Content.assemble(*(bar + [_FREE] * width)[:width]).simplify(),
        Content.assemble(*legend, _FREE, f" {max(spare, 0):,} free"),
        arithmetic,
        verdict,
    )


def address_map(space: IPv4Network, subnets: dict[str, IPv4Network], width: int) -> Content:
    cells, legend = [_FREE] * width, []
    inside = {label: cidr for label, cidr in subnets.items() if cidr.subnet_of(space)}
    taken_to = 0
    shades = cycle(_SHADES)
    for label, cidr in sorted(subnets.items(), key=lambda pair: pair[1]):
        shade = next(shades) if label in _PURPOSES else _TAKEN
        if label in inside:
            # Even the smallest subnet gets a cell of its own.
            offset = int(cidr.network_address) - int(space.network_address)
            start = min(max(offset * width // space.num_addresses, taken_to), width - 1)
            taken_to = min(start + max(cidr.num_addresses * width // space.num_addresses, 1), width)
            cells[start:taken_to] = [shade] * (taken_to - start)
        outside = ("" if label in inside else ", outside the VNet", look.BAD)
        purpose = _PURPOSES.get(label, "taken"), look.MUTED
        if label in _PURPOSES or len(subnets) <= _MOST_LISTED:
            legend.append(Content.assemble(shade, f" {cidr!s:<19}", purpose, outside))
    if len(subnets) > _MOST_LISTED:
        legend.append(Content.assemble(_TAKEN, (f" {count(len(subnets) - len(legend), 'range')} taken", look.MUTED)))
    free = max(space.num_addresses - sum(cidr.num_addresses for cidr in inside.values()), 0)
    return look.stacked(
        look.spread(
            Content.styled(f"VNet {space}", look.HEADING), Content(f"{free:,} of {space.num_addresses:,} free"), width
        ),
        Content.assemble(*cells).simplify(),
        *legend,
    )
