"""Follows a request from a caller to an app, until it gets in or something stops it."""

from collections.abc import Iterator
from ipaddress import IPv4Network
from typing import Literal

from wizard import deployment as d
from wizard.azure import front_ends, sign_in
from wizard.deployment import published
from wizard.deployment.front_door import OriginLink
from wizard.deployment.values import known, need, seen
from wizard.insight import reach
from wizard.insight.exposure import has_public_address
from wizard.insight.hops import Hop
from wizard.wording import listing

Caller = Literal["internet", "vnet", "peered", "app"]
CALLERS: dict[Caller, str] = {
    "internet": "the internet",
    "vnet": "the VNet",
    "peered": "a peered network",
    "app": "another app",
}


def follow(caller: Caller, app: d.App, deployment: d.Deployment) -> list[Hop]:
    """The last hop is the container, or what stops the request. May raise NotKnown."""
    hops = []
    for hop in _Request(caller, app, deployment).hops():
        hops.append(hop)
        if hop.state == "stops":
            break
    return hops


def usual_caller(app: d.App, deployment: d.Deployment) -> Caller:
    """The farthest one that the app is meant for."""
    if not isinstance(app.ingress, d.Ingress) or not app.ingress.external:
        return "app"
    return "internet" if has_public_address(app.environment) or reach.is_fronted(app, deployment) else "vnet"


class _Request:
    def __init__(self, caller: Caller, app: d.App, deployment: d.Deployment) -> None:
        self.caller, self.app, self.deployment = caller, app, deployment
        self.environment = need(app.environment)
        self.is_internal = reach.is_internal(self.environment)
        self.is_private = self.is_internal and caller in ("vnet", "peered")
        """Whether the request stays on private addresses."""
        subnet = self.environment.subnet
        self.subnet = subnet if isinstance(subnet, d.Subnet) else None
        self.network = self.subnet.network if self.subnet and known(self.subnet.network) else None

    def hops(self) -> Iterator[Hop]:
        if not (ingress := need(self.app.ingress)):
            yield Hop("Ingress", f"{self.app.name} has none, so it has no name or address", "stops")
            return
        if self.caller == "app":
            port = f":{ingress.exposed_port}" if ingress.transport == "tcp" else ""
            yield Hop("DNS", f"The environment resolves {'' if port else 'http://'}{self.app.name}{port}")
        elif self.is_private:
            yield from self._privately(ingress)
        else:
            yield from self._in_public(ingress)
        if self.caller != "app" and not ingress.external:
            refusal = "are refused" if ingress.transport == "tcp" else "get a 404"
            yield Hop("Ingress", f"Its external flag is off, so callers outside the environment {refusal}", "stops")
        yield from self._restrictions(ingress)
        if ingress.client_certificates == "require":
            yield Hop("Certificate", "The caller must show one, which your code verifies", "depends")
        if settings := reach.sign_in_of(self.app, self.deployment):
            rest = "are sent to Entra ID" if settings.action == sign_in.REDIRECT else "get a 401"
            paths = f", except on {listing(seen(settings.open_paths))}" if settings.open_paths else ""
            yield Hop("Sign-in", f"Admits {reach.admitted_by(settings)}. Others {rest}{paths}", "depends")
        yield Hop("Gets in", f"To port {ingress.port} of {self.app.name}")

    def _host(self, ingress: d.Ingress) -> str:
        host = f"{self.app.name}.<environment's domain>"
        return f"{host}:{ingress.exposed_port}" if ingress.transport == "tcp" else host

    def _in_public(self, ingress: d.Ingress) -> Iterator[Hop]:
        if self.caller != "internet":
            yield Hop("Route", "The environment has no private address, so the request goes by the internet")
        names = published.names_of(self.app, self.deployment)
        if reach.is_fronted(self.app, self.deployment):
            yield self._public_name(names, f"<endpoint>{front_ends.ENDPOINT_DOMAIN}", "the front end")
            yield Hop("Firewall", f"The {reach.front_end_stops(self.deployment)[1]}")
            if self.deployment.first(OriginLink):
                yield Hop("Private Link", "Once you have approved its connection to the environment", "depends")
            elif self.is_internal:
                yield self._private_name(ingress, "vnet")
                yield Hop("Load balancer", "Internal")
            else:
                yield Hop("Load balancer", "Public, so a caller can also skip the firewall")
            return
        if self.is_internal:
            yield Hop("Load balancer", "Internal: it has no address on the internet", "stops")
        yield self._public_name(names, self._host(ingress), "the environment")
        if not has_public_address(self.environment):
            yield Hop("Load balancer", "Its public access is off, and the front end does not serve this app", "stops")
        skipped = self.deployment.allowances_to_request or self.deployment.first(d.Firewall)
        yield Hop("Load balancer", "Public. The request passes no firewall of yours" if skipped else "Public")

    def _public_name(self, names: list[str], given: str, target: str) -> Hop:
        if names and not published.zone_of(names[0], self.deployment):
            return Hop("DNS", f"{names[0]} leads to {target}, once you have created its records", "depends")
        return Hop("DNS", f"{names[0] if names else given} leads to {target}")

    def _hub(self) -> d.Network | None:
        peerings = self.deployment.linked(d.Peering, "network", self.network) if self.network else []
        return next((item.remote for item in peerings if known(item.remote)), None)

    def _privately(self, ingress: d.Ingress) -> Iterator[Hop]:
        yield self._private_name(ingress, self.caller)
        if self.caller == "peered" and (hub := self._hub()):
            yield Hop("Peering", f"With {hub.name}. Its other spokes come by its firewall, if that lets them")
        elif self.caller == "peered":
            yield Hop("Peering", "Nothing here makes one, so the networks' owners must", "depends")
        if self.subnet and self.subnet.existing:
            yield Hop("Rules", "Those of the subnet's security group, if its owner gave it one", "depends")
        elif self.subnet and isinstance(group := self.subnet.security_group, d.SecurityGroup):
            yield Hop("Rules", f"{group.name} admits the VNet and its peers")
        yield Hop("Load balancer", "Internal, with an address in the subnet")

    def _private_name(self, ingress: d.Ingress, caller: Caller) -> Hop:
        host = self._host(ingress)
        zone = next((item for item in self.deployment.all(d.DnsZone) if item.environment), None)
        if self.environment.existing:
            return Hop("DNS", f"{host} resolves if the environment's owner has a private zone for it", "depends")
        if not zone:
            return Hop("DNS", f"{host} resolves once central DNS has its zone. The README asks for that", "depends")
        linked = [link.network for link in self.deployment.linked(d.DnsLink, "zone", zone)]
        asks_servers = self.network and seen(self.network.dns_servers)
        if caller == "vnet" and not asks_servers:
            return Hop("DNS", f"{host} is in a private zone that is linked to the VNet")
        if (hub := self._hub()) in linked and hub:
            return Hop("DNS", f"{host} is in a private zone that is linked to {hub.name}")
        if self.environment.central_dns:
            return Hop("DNS", f"{host} resolves once central DNS is linked to its zone. The README asks", "depends")
        return Hop("DNS", f"The zone of {host} is linked only to this VNet. Link it to the caller's too", "stops")

    def _restrictions(self, ingress: d.Ingress) -> Iterator[Hop]:
        rules = seen(ingress.ip_rules)
        if not rules:
            return
        ranges = [IPv4Network(str(rule.cidr)) for rule in rules]
        listed = listing(map(str, ranges))
        own = seen(self.network.ranges) if self.network and self.is_private and self.caller == "vnet" else []
        if own:
            some = any(item.overlaps(other) for item in ranges for other in own)
            every = all(any(other.subnet_of(item) for item in ranges) for other in own)
        else:
            private = self.is_private or self.caller == "app"
            every = any(item.prefixlen == 0 for item in ranges)
            # Which address another app's request comes from is not documented.
            some = every or self.caller == "app" or any(item.is_private == private for item in ranges)
        allows = rules[0].allow is True
        text = f"{'Allows only' if allows else 'Denies'} {listed}"
        if some and not every:
            yield Hop("IP rules", text, "depends")
        else:
            yield Hop("IP rules", text, "passes" if every == allows else "stops")
