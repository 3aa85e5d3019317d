"""What the network security group of an environment's subnet must let through."""

from typing import NamedTuple

from wizard.azure import addresses, backing, egress, sources
from wizard.deployment import (
    Deployment,
    Environment,
    EnvironmentStorage,
    PrivateEndpoint,
    SecurityGroup,
    SecurityRule,
    Subnet,
)
from wizard.deployment.findings import Finding, advice, warning
from wizard.deployment.values import NotKnown, known, need
from wizard.rules.common import is_legacy, own_subnet
from wizard.rules.engine import Findings, Topic, about
from wizard.rules.network.needs import needs_of, service_of
from wizard.rules.uses import all_uses, type_of

rule = Topic("Network security groups").rule
_SUBNET, _CLIENTS, _PRIVATE = "the subnet", "its clients", "a private address"


class _Flow(NamedTuple):
    """Traffic between the subnet and a peer: a service tag, the subnet itself, or any client."""

    inbound: bool
    peer: str
    port: int
    purpose: str
    protocol: str = "Tcp"


def _guarded(environment: Environment) -> tuple[Subnet, SecurityGroup] | None:
    subnet = own_subnet(environment)
    group = need(subnet.security_group) if subnet and not subnet.existing else None
    return (subnet, group) if subnet and group else None


@rule("nsg-blocks", Environment, sources.SECURITY_RULES)
def nsg_blocks(environment: Environment, deployment: Deployment) -> Findings:
    """The subnet's security group denies nothing that the platform, the pulls or the clients need.

    Otherwise the environment fails to start, or its apps time out, with no word of the cause.
    """
    if not (guarded := _guarded(environment)):
        return
    subnet, group = guarded
    if all(item.allow is True for item in need(group.rules)):
        return
    rules = sorted(need(group.rules), key=lambda item: need(item.priority))
    denied: dict[SecurityRule, dict[str, str]] = {}
    try:
        for flow in _flows(environment, deployment):
            first = next((item for item in rules if _matches(item, flow, subnet)), None)
            if first and not need(first.allow):
                traffic = f"{flow.protocol.upper()} {flow.port} {'from' if flow.inbound else 'to'} {flow.peer}"
                denied.setdefault(first, {}).setdefault(traffic, flow.purpose)
    except NotKnown:
        yield from (about(group, _denial(item, flows, environment)) for item, flows in denied.items())
        raise
    yield from (about(group, _denial(item, flows, environment)) for item, flows in denied.items())


def _denial(item: SecurityRule, purposes: dict[str, str], environment: Environment) -> Finding:
    name = f"The rule {item.name}" if known(item.name) else "This rule"
    needed = "; ".join(f"{traffic}, for {purpose}" for traffic, purpose in purposes.items())
    message = f"{name} denies what the {environment.title} needs: {needed}."
    return warning(item.at, message, f"Allow that with a lower priority number than this rule's {item.priority}.")


def _flows(environment: Environment, deployment: Deployment) -> list[_Flow]:
    probed = int(egress.LOAD_BALANCER_PORTS.partition("-")[0])
    flows = [
        _Flow(True, egress.LOAD_BALANCER_TAG, probed, f"health probes (ports {egress.LOAD_BALANCER_PORTS})"),
        _Flow(False, egress.PLATFORM_DNS_TAG, 53, "DNS", "Udp"),
        _Flow(False, _SUBNET, 443, "traffic between its nodes"),
    ]
    flows += [_Flow(False, tag, 443, item.purpose) for item in needs_of(environment, deployment) for tag in item.tags]
    if environment.internal is True:
        ports = egress.HTTPS_INBOUND_PORTS[: 1 if is_legacy(environment) else None]
        flows += [_Flow(True, _CLIENTS, port, "HTTPS") for port in ports]
    if is_legacy(environment):
        flows += [_Flow(False, tag, port, "its nodes", kind) for tag, kind, port in egress.CONSUMPTION_ONLY_FLOWS]
    for storage in deployment.linked(EnvironmentStorage, "environment", environment):
        smb, nfs = map(int, egress.FILE_SHARE_PORTS)
        flows.append(_Flow(False, egress.STORAGE_TAG, nfs if need(storage.nfs) else smb, "file shares"))
    used = (use.service for workload in deployment.hosted_in(environment) for use in all_uses(workload, deployment))
    for service in dict.fromkeys(used):
        gate, port = deployment.wiring.gates.get(service), backing.PORTS.get(type_of(service))
        if port and gate and (isinstance(gate.subnet, Subnet) or deployment.linked(PrivateEndpoint, "target", service)):
            flows.append(_Flow(False, _PRIVATE, port, f"the {service.title}"))
    return flows


def _matches(item: SecurityRule, flow: _Flow, subnet: Subnet) -> bool:
    """An allow rule matches if it may apply, and a deny rule only if it must."""
    if need(item.inbound) != flow.inbound or need(item.protocol).lower() not in ("*", flow.protocol.lower()):
        return False
    if not any(addresses.has_port(ports, flow.port) for ports in need(item.ports)):
        return False
    allows = need(item.allow)
    near, far = (item.destinations, item.sources) if flow.inbound else (item.sources, item.destinations)
    return any(_is_peer(address, flow.peer, subnet, allows) for address in need(far)) and any(
        _is_peer(address, _SUBNET, subnet, allows) for address in need(near)
    )


def _is_peer(address: str, peer: str, subnet: Subnet, loosely: bool) -> bool:
    service, cidr = service_of(address), addresses.parse_range(address)
    if peer == egress.PLATFORM_DNS_TAG:
        # Azure's DNS passes every rule that does not name it.
        named = service == peer.lower() or address.removesuffix("/32") == addresses.AZURE_DNS
        return named or (loosely and service == "*")
    if service == "*":
        return True
    if peer == _SUBNET:
        if cidr:
            return cidr.overlaps(need(subnet.cidr)) if loosely else cidr.supernet_of(need(subnet.cidr))
        return service == "virtualnetwork"
    if peer == _PRIVATE:
        return service == "virtualnetwork" or (loosely and cidr is not None)
    if peer == _CLIENTS:
        return loosely and service != egress.LOAD_BALANCER_TAG.lower()
    if peer == egress.LOAD_BALANCER_TAG:
        return service == peer.lower() or address.removesuffix("/32") == addresses.AZURE_DNS
    if loosely and peer == egress.STORAGE_TAG and (cidr or service == "virtualnetwork"):
        return True  # A share may be behind a private endpoint.
    return service in (service_of(peer), "internet") or (loosely and service == egress.AZURE_TAG.lower())


@rule("nsg-bypassed", Environment, sources.SECURITY_RULES)
def nsg_bypassed(environment: Environment, _: Deployment) -> Findings:
    """Public traffic to an external environment is filtered by the apps' IP restrictions.

    With workload profiles it does not pass through the subnet, so a security group never sees it.
    """
    if environment.internal is not False or environment.public_access is False or is_legacy(environment):
        return
    if guarded := _guarded(environment):
        for item in need(guarded[1].rules):
            from_outside = {"*", "internet"} & {service_of(address) for address in need(item.sources)}
            on_https = any(addresses.has_port(ports, 443) for ports in need(item.ports))
            if item.inbound is True and item.allow is False and from_outside and on_https:
                message = f"This rule does not keep the internet from the {environment.title}, which is external."
                yield about(guarded[1], advice(item.at, message, "Use IP restrictions, or an internal environment."))
