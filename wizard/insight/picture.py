"""Who reaches what, and by which way: drawn once for the terminal and once as Mermaid."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wizard import deployment as d
from wizard.azure import images
from wizard.deployment import published
from wizard.deployment.values import known, seen
from wizard.deployment.workloads import Connection
from wizard.insight import reach
from wizard.wording import count, listing, printable, wrapped

_MOST_SHOWN = 12
_MOST_USERS = 3
_ENDPOINT = "private endpoint"


class Way(NamedTuple):
    purpose: str
    stops: list[str]


class Box(NamedTuple):
    title: str
    way_in: list[str]
    members: list[tuple[str, bool]]
    """Each with whether the way in leads to it."""
    ways_out: list[Way]
    front_end: tuple[str, ...] = ()
    """The way in through a front end. `way_in` is then that from the VNet, if there is one."""
    fronted: tuple[str, ...] = ()
    """The members that it leads to."""


def boxes(deployment: d.Deployment) -> Iterator[Box]:
    for environment in deployment.all(d.Environment):
        workloads = sorted(deployment.hosted_in(environment), key=lambda item: (not _exposed(item), item.label))
        members = [(_member(workload, deployment), _exposed(workload)) for workload in workloads[:_MOST_SHOWN]]
        if len(workloads) > _MOST_SHOWN:
            members.append((f"and {len(workloads) - _MOST_SHOWN} more", False))
        fronted = [item for item in workloads if isinstance(item, d.App) and reach.is_fronted(item, deployment)]
        way_in = _way_in(environment) if any(_exposed(item) and item not in fronted for item in workloads) else []
        ways = [*_services(deployment, list(workloads)), _way_out(deployment, environment.subnet)]
        if isinstance(environment.workspace, d.Workspace):
            ways.insert(-1, Way("logs", [f"workspace {environment.workspace.name}"]))
        behind = tuple(_member(item, deployment) for item in fronted)
        yield Box(_title(environment), way_in, members, ways, tuple(reach.front_end_stops(deployment)), behind)
    for group in sorted(deployment.all(d.ContainerGroup), key=lambda item: item.label)[:_MOST_SHOWN]:
        ports = "" if group.port_is_a_formality else ", ".join(str(port.number) for port in seen(group.ports))
        way_in = [] if not ports else ["internet" if group.reach == "Public" else "VNet"]
        member = f"{group.name}{f', port {ports}' if ports else ''}"
        ways = [*_services(deployment, [group]), _way_out(deployment, group.subnet)]
        yield Box(_title(group), way_in, [(member, bool(way_in))], ways)


def _title(resource: d.Environment | d.ContainerGroup) -> str:
    subnet = resource.subnet
    place = f" in {subnet.cidr if known(subnet.cidr) else subnet.name}" if isinstance(subnet, d.Subnet) else ""
    return f"{'existing ' if resource.existing else ''}{resource.title}{place}"


def _exposed(workload: d.Hosted) -> bool:
    return isinstance(workload, d.App) and isinstance(workload.ingress, d.Ingress) and workload.ingress.external is True


def _member(workload: d.Hosted, deployment: d.Deployment) -> str:
    role = f"{workload.trigger} job" if isinstance(workload, d.Job) else "no ingress"
    if isinstance(workload, d.App) and isinstance(workload.ingress, d.Ingress):
        role = f"port {workload.ingress.port}{'' if _exposed(workload) else ' for other apps'}"
        if reach.sign_in_of(workload, deployment):
            role = f"with sign-in, {role}"
        if names := published.names_of(workload, deployment):
            role = f"at {names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}, {role}"
    return f"{workload.name}, {role}, on {workload.profile}"


def _way_in(environment: d.Environment) -> list[str]:
    if reach.is_internal(environment):
        return ["VNet", "private DNS zone", "internal load balancer"]
    return ["internet", "public load balancer"]


def _services(deployment: d.Deployment, workloads: list[d.Workload]) -> Iterator[Way]:
    users: dict[d.Resource, dict[d.Workload, Connection]] = {}
    for workload in workloads:
        for connection in workload.connections:
            users.setdefault(connection.service, {})[workload] = connection
    yield from (_way_to(deployment, item, users[item]) for item in users if isinstance(item, d.Registry))
    login = next((login for workload in workloads for login in seen(workload.logins)), None)
    if login and known(login.registry) and not login.registry.azure:
        yield Way("pulls by password", [login.registry.title])
    containers = [item for workload in workloads for item in workload.all_containers() if not item.registry]
    if hosts := sorted({images.host(str(container.image)) for container in containers}):
        yield Way("pulls", [", ".join(hosts)])
    yield from (_way_to(deployment, item, users[item]) for item in users if not isinstance(item, d.Registry))
    if any(isinstance(workload, d.Hosted) for workload in workloads):
        accounts = dict.fromkeys(share.account for share in deployment.all(d.Share))
        yield from (Way("mounts", [account.title]) for account in accounts if known(account))


def _way_to(deployment: d.Deployment, service: d.Resource, users: dict[d.Workload, Connection]) -> Way:
    endpoints = deployment.linked(d.PrivateEndpoint, "target", service)
    zones = [f"DNS {zone.name}" for endpoint in endpoints[:1] for zone in seen(endpoint.zones) if known(zone)]
    purpose = next(iter(users.values())).purpose
    identities = list(dict.fromkeys(item.identity for item in users.values() if item.identity))
    if not isinstance(service, d.Registry | d.Vault):
        names = sorted(str(workload.name) for workload in users)
        purpose = f"used by {listing(names) if len(names) <= _MOST_USERS else count(len(names), 'workload')}"
    elif identities:
        purpose += f" as {identities[0].name}" if len(identities) == 1 else " with an identity each"
    else:
        purpose += " by password"
    return Way(purpose, [*zones, *([_ENDPOINT] if endpoints else []), service.title])


def _way_out(deployment: d.Deployment, subnet: object) -> Way:
    stops = ["internet"]
    if isinstance(subnet, d.Subnet) and isinstance(subnet.route_table, d.RouteTable):
        hop = subnet.route_table.next_hop
        stops = [hop.title if isinstance(hop, d.Firewall) else f"firewall {hop if known(hop) else ''}", "allowed hosts"]
    elif isinstance(subnet, d.Subnet) and isinstance(subnet.nat_gateway, d.NatGateway):
        stops.insert(0, subnet.nat_gateway.title)
    elif subnet and (not isinstance(subnet, d.Subnet) or subnet.existing):
        stops = ["existing firewall", "allowed hosts"] if deployment.allowances_to_request else ["its network's routes"]
    return Way("calls out", stops)


def as_text(deployment: d.Deployment, width: int = 76) -> str:
    return "\n\n".join("\n".join(_draw(box, max(width, 30))) for box in boxes(deployment))


def _chain(stops: list[str], first: str, rest: str, width: int) -> list[str]:
    """Broken between stops where it can be."""
    words = " ─▶\xa0".join(printable(stop).replace(" ", "\xa0") for stop in stops)
    lines = wrapped(words, width, first, rest, cut_words=True)
    return [line.replace("\xa0", " ") for line in lines]


def _draw(box: Box, width: int) -> Iterator[str]:
    def fit(text: str, room: int) -> str:
        return text if len(text) <= room else text[: room - 1] + "…"

    title = fit(printable(box.title), width - 8)
    rows = [fit(f"{'▶' if reached else ' '} {printable(name)}", width - 4) for name, reached in box.members]
    inner = max(len(title) + 4, *map(len, rows or [""]))
    ways_in = [list(way) for way in (box.front_end, box.way_in) if way]
    for way_in in ways_in:
        yield from _chain(way_in, "", "  │ ", width)
    yield f"╭─{'▼' if ways_in else '─'}─ {title} {'─' * (inner - len(title) - 3)}╮"
    yield from (f"│ {row:<{inner}} │" for row in rows)
    yield f"╰─┬{'─' * inner}╯"
    for index, way in enumerate(box.ways_out, 1):
        last = index == len(box.ways_out)
        yield from _chain(
            [way.purpose, *way.stops], "  ╰─ " if last else "  ├─ ", f"  {' ' if last else '│'}    ", width
        )


def as_mermaid(deployment: d.Deployment) -> str:
    names: dict[str, str] = {}

    def node(text: str, role: str = "") -> str:
        """Declared where it first appears. The internet as a source and as a target are two nodes."""
        if role + text in names:
            return names[role + text]
        names[role + text] = name = f"n{len(names)}"
        return f'{name}["{_plain(text)}"]'

    lines = ["flowchart LR"]
    for number, box in enumerate(boxes(deployment)):
        lines.append(f'  subgraph box{number}["{_plain(box.title)}"]')
        lines += [f"    {node(name)}" for name, _ in box.members]
        lines.append("  end")
        lines += [
            f"  {node(a, 'in')} --> {node(b, 'in')}" for way in (box.front_end, box.way_in) for a, b in pairwise(way)
        ]
        for name in (name for name, reached in box.members if reached):
            lines.append(f"  {node((box.front_end if name in box.fronted else box.way_in)[-1], 'in')} --> {node(name)}")
        for way in box.ways_out:
            # Each service has an endpoint of its own.
            stops = [(stop, way.stops[-1] if stop == _ENDPOINT else "") for stop in way.stops]
            lines.append(f'  box{number} -->|"{_plain(way.purpose)}"| {node(*stops[0])}')
            lines += [f"  {node(*a)} --> {node(*b)}" for a, b in pairwise(stops)]
    return "\n".join(lines)


def _plain(text: str) -> str:
    return "".join(c if c.isalnum() or c in " .,-/…" else f"#{ord(c)};" for c in text)
