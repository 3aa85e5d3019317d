"""Database servers: their networks, sizes, sign-in and connections. And the queues that scalers watch."""

import re

from wizard import deployment as d
from wizard.azure import backing
from wizard.deployment.findings import advice, error, warning
from wizard.deployment.values import known, need, seen
from wizard.deployment.wiring import Gate
from wizard.kinds import KINDS, kind_of
from wizard.rules.common import by_azurerm, network_of
from wizard.rules.engine import Findings, Topic
from wizard.rules.network.dns import unlinked
from wizard.rules.uses import addresses_of, scaled_on, type_of
from wizard.rules.workloads.container_settings import plain
from wizard.wording import count, did_you_mean, shown

rule = Topic("Databases, caches and queues").rule
_POOL_SIZE = re.compile(r"(\w*_)?(DB|DATABASE|PG|POSTGRES|SQLALCHEMY|HIKARI)_\w*POOL(_?(SIZE|MAX))?|RAILS_MAX_THREADS")
_USUAL_POOL = 5


@rule("database-network", d.DatabaseServer, backing.DATABASE_NETWORK_SOURCE)
def database_network(server: d.DatabaseServer, deployment: d.Deployment) -> Findings:
    """A server in a subnet has that subnet delegated to it, a private DNS zone of a fitting name, and no public access.

    Azure refuses it with ConflictingPublicNetworkAccessAndVirtualNetworkConfiguration, or its name does not resolve.
    """
    if server.subnet and (known(server.subnet) or server.subnet.given) and need(server.public):
        message = f"The {server.title} is in a subnet, so it cannot also have public network access."
        remedy = "Set public_network_access_enabled = false." if by_azurerm(server, deployment) else "Disable that."
        yield error(server.origin("public"), message, remedy)
    if gate := deployment.wiring.gates.get(server):
        yield from _in_subnet(server, gate, deployment)


def _in_subnet(server: d.DatabaseServer, gate: Gate, deployment: d.Deployment) -> Findings:
    service, at = type_of(server), gate.origin("subnet")
    suffix, delegation = backing.SERVICES[service].suffixes[0], kind_of(server).arm_type
    if gate.subnet is None:
        if isinstance(gate.zone, d.DnsZone):
            message = f"The {server.title} has a private DNS zone, which goes only with a subnet."
            yield warning(gate.origin("zone"), message, "Give the subnet too, or put the zone on a private endpoint.")
        return
    zone = gate.zone
    name = zone.name.lower() if isinstance(zone, d.DnsZone) and known(zone.name) else suffix
    if name == f"{server.name}{suffix}" or not name.endswith((suffix, *backing.OTHER_CLOUDS)):
        message = f"The server's zone must end in {suffix} and not be its own host name, but is {name}."
        verdict = error if server.CHECKS_ITS_ZONE else warning
        yield verdict(gate.origin("zone"), message, f"Name it like shop.private{suffix}.")
    subnet = need(gate.subnet)
    for entry in gate.ranges[:1]:
        message = f"The {server.title} is in a subnet, where it has no firewall rules."
        yield warning(entry.at, message, "Remove the rule.")._replace(resource=entry.address)
    if not subnet.existing and (need(subnet.delegation) or "").lower() != delegation.lower():
        message = f"The {subnet.title} holds the {server.title}, but is not delegated to {delegation}."
        yield error(at, message, "Give the server a subnet of its own, with that delegation.")
    if isinstance(zone, d.DnsZone):
        yield from unlinked([zone], network_of(subnet), deployment)


def size_and_standby(server: d.DatabaseServer, deployment: d.Deployment, examples: str) -> Findings:
    if not (sku := need(server.sku)):
        return
    if not re.fullmatch(r"(B_Standard_B|GP_Standard_D|MO_Standard_E)\w+", sku):
        verdict = error if by_azurerm(server, deployment) else warning
        remedy = f"Write it like {examples}."
        yield verdict(server.origin("sku"), f"{shown(sku)} is not a tier with one of its sizes.", remedy)
    elif server.burstable and need(server.high_availability):
        message = f"{sku} is a Burstable size, which has no high availability."
        yield error(server.origin("high_availability"), message, "Choose a General Purpose size, or go without.")


@rule("database-connections", d.DatabaseServer, backing.DATABASE_LIMITS_SOURCE)
def database_connections(server: d.DatabaseServer, deployment: d.Deployment) -> Findings:
    """At full scale, the replicas that use a database server need no more connections than its size allows.

    Each replica has a pool of its own. Past the limit new ones are refused, just when the load is highest.
    """
    users = [item for item in deployment.all(d.Hosted) if _connects(item, server, deployment)]
    if not users or not (limit := _limit(server, deployment)):
        return
    pools = [(item.most_replicas(), _pool(item)) for item in users]
    replicas = count(sum(most for most, _ in pools), "replica")
    start = f"The {server.title} allows {limit:,} connections, and up to {replicas}"
    remedy = "Lower the maximum replicas or the size of each one's pool, or choose a larger server."
    if (least := sum(most * (pool or 1) for most, pool in pools)) > limit:
        yield warning(server.origin("sku"), f"{start} need at least {least:,}.", remedy)
    elif sum(most * (pool or _USUAL_POOL) for most, pool in pools) > limit:
        yield advice(server.origin("sku"), f"{start} use it, too many for a usual pool of {_USUAL_POOL} each.", remedy)


def _limit(server: d.DatabaseServer, deployment: d.Deployment) -> int | None:
    for setting in deployment.linked(d.ServerSetting, "server", server):
        if need(setting.name) == "max_connections" and re.fullmatch(r"\d{1,5}", value := need(setting.value) or ""):
            return int(value) - server.RESERVED_CONNECTIONS
    size = (need(server.sku) or "").partition("Standard_")[2]
    return next((most for sizes, most in server.CONNECTIONS.items() if re.fullmatch(sizes, size)), None)


def _connects(workload: d.Hosted, server: d.DatabaseServer, deployment: d.Deployment) -> bool:
    ports = [item.port for item, _ in addresses_of(workload, deployment) if item.host.target is server]
    planned = any(link.service is server for link in workload.connections)
    return planned or (bool(ports) and backing.POOLER_PORT not in ports)


def _pool(workload: d.Hosted) -> int | None:
    """The size of a replica's pool, if a variable gives it."""
    variables = (item for container in seen(workload.containers) for item in seen(container.env))
    sizes = (plain(item.value) for item in variables if _POOL_SIZE.fullmatch(plain(item.name)))
    return next((int(size) for size in sizes if re.fullmatch(r"\d{1,4}", size)), None)


@rule("queue-missing", d.ScaleRule, "https://github.com/kedacore/keda/issues/6005")
def queue_missing(scale_rule: d.ScaleRule, deployment: d.Deployment) -> Findings:
    """A scale rule on a namespace or a storage account that is created here watches a queue that is created too.

    A scaler that cannot find its queue fails, and that stops all of the workload's scaling.
    """
    service = scaled_on(scale_rule, deployment)
    if not service or service.existing or not service.address:
        return
    for model in dict.fromkeys(type(queue) for queue in deployment.all(d.Queue)):
        (kind, setting), parent = model.WATCHED_AS, str(KINDS[model].parent)
        if scale_rule.type == kind and (name := need(need(scale_rule.metadata).get(setting))):
            deployment.need_links(model, parent)
            declared = [need(item.name) for item in deployment.linked(model, parent, service)]
            # With none at all, they are plainly made by other means.
            if declared and name.lower() not in map(str.lower, declared):
                message = f"The scaler watches {shown(name)}, which nothing here creates in the {service.title}."
                yield warning(scale_rule.origin("metadata"), message, f"{did_you_mean(name, declared)}Create it.")
