"""The ways out of the VNet, in place before the environment first needs them."""

from wizard.azure import ids
from wizard.deployment import (
    Firewall,
    FirewallPolicy,
    FirewallRules,
    NatGateway,
    Network,
    Peering,
    PublicIp,
    RouteTable,
    SecurityGroup,
    Subnet,
)
from wizard.deployment.values import UNKNOWN, Origin, answer
from wizard.plan.network import traffic
from wizard.plan.network.vnet import APPS, FIREWALL, GROUPS
from wizard.plan.planner import Planner

_AT = answer("network", "egress")
_FIREWALL_TIER = "Standard"
_ALL_ZONES = ("1", "2", "3")


def add_ways_out(planner: Planner) -> None:
    spec, apps = planner.answers.network, planner.subnets.get(APPS)
    if spec.egress == "existing_firewall" and planner.environment:
        planner.allowances_to_request = traffic.allowances(planner)
    if not planner.network:
        return
    own = {label: subnet for label, subnet in planner.subnets.items() if not subnet.existing}
    through_nat = [subnet for subnet in (spec.egress == "nat" and apps, own.get(GROUPS)) if subnet]
    if through_nat:
        address = add_public_ip(planner, "nat", _AT, zonal=False)
        gateway = planner.create(NatGateway, planner.named("ng"), _AT, sku="Standard", public_ip=address)
        for subnet in through_nat:
            subnet.nat_gateway = gateway
    if apps and (spec.egress == "existing_firewall" or FIREWALL in own):
        next_hop = _add_firewall(planner, apps) if spec.egress == "firewall" else spec.firewall_ip or UNKNOWN
        apps.route_table = planner.create(RouteTable, planner.named("rt"), _AT, next_hop=next_hop, learns_routes=False)
        if spec.egress == "existing_firewall" and spec.hub_vnet_id and not planner.network.existing:
            _add_peerings(planner, planner.network, spec.hub_vnet_id)
    for label, subnet in own.items():
        if spec.security_group and label != FIREWALL:
            rules = traffic.security_rules(planner, str(subnet.cidr)) if label == APPS else []
            at = answer("network", "security_group")
            subnet.security_group = planner.create(
                SecurityGroup, planner.named("nsg", label), at, label=label, rules=rules
            )


def add_public_ip(planner: Planner, label: str, at: Origin, *, zonal: bool = True) -> PublicIp:
    zones = list(_ALL_ZONES) if zonal and planner.answers.environment.zone_redundant else []
    name = planner.named("pip", label)
    return planner.create(PublicIp, name, at, label=label, zones=zones, sku="Standard", allocation="Static")


def _add_firewall(planner: Planner, apps: Subnet) -> Firewall:
    address = add_public_ip(planner, "firewall", _AT)
    allowances = traffic.allowances(planner)
    policy = planner.create(FirewallPolicy, planner.named("afwp"), _AT, tier=_FIREWALL_TIER, threat_intelligence="Deny")
    policy.dns_proxy = any(allowance.protocol == "Tcp" for allowance in allowances)
    rules = FirewallRules(
        name="container-apps",
        at=_AT,
        policy=policy,
        priority=200,
        sources=[str(apps.cidr)],
        allowances=allowances,
    )
    planner.add(rules)
    settings = {"subnet": planner.subnets[FIREWALL], "public_ip": address, "policy": policy, "zones": address.zones}
    return planner.create(Firewall, planner.named("afw"), _AT, after=[rules], tier=_FIREWALL_TIER, **settings)


def _add_peerings(planner: Planner, spoke: Network, hub_id: str) -> None:
    at = answer("network", "hub_vnet_id")
    hub = planner.refer(Network, hub_id, ids.NETWORK, at, label="hub")
    assert planner.environment
    planner.environment.after += [
        planner.add(Peering(name="to-hub", label="to_hub", at=at, network=spoke, remote=hub, forwarded_traffic=True)),
        planner.add(
            Peering(
                name=planner.named("to"), label="from_hub", at=at, network=hub, remote=spoke, forwarded_traffic=True
            )
        ),
    ]
