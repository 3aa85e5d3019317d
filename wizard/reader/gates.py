"""Who may enter each service: its public access, its firewall, its subnet and its keys."""

import re
from collections.abc import Iterator
from contextlib import suppress
from ipaddress import IPv4Network
from operator import not_
from typing import NamedTuple

from wizard import deployment as d
from wizard import hcl
from wizard.azure import backing
from wizard.deployment.values import Unknown
from wizard.deployment.wiring import Admitted, Gate
from wizard.hcl.values import AfterApply
from wizard.kinds import kind_of
from wizard.reader import parts
from wizard.reader.blocks import Block
from wizard.reader.kinds import readable
from wizard.reader.links import Links
from wizard.reader.views import Setting, View, joined, settle

_OWN = {"public": "public", "shared_keys": "keys"}


class Spelling(NamedTuple):
    public: str = "public_network_access_enabled, public_network_access | properties.publicNetworkAccess"
    keys_on: str = "local_auth_enabled, local_authentication_enabled |"
    keys_off: str = "local_authentication_disabled | properties.disableLocalAuth"
    firewall: str | None = None
    """The block with its default action and its lists."""
    listed_only: bool = False
    """Whether it admits nobody until a rule does."""


_ACLS = "network_acls | properties.networkAcls"
SPELLINGS = {
    backing.STORAGE: Spelling(firewall="network_rules | properties.networkAcls"),
    backing.VAULT: Spelling(firewall=_ACLS),
    backing.SQL: Spelling(listed_only=True),
    backing.COSMOS: Spelling(),
    backing.EVENT_HUBS: Spelling(firewall="network_rulesets |"),
    backing.CONFIGURATION: Spelling(),
    backing.AI: Spelling(firewall=_ACLS),
    backing.SEARCH: Spelling(),
    backing.WORKSPACE: Spelling(
        "internet_ingestion_enabled, internet_ingestion_access_type | properties.publicNetworkAccessForIngestion",
        keys_off="local_authentication_disabled | properties.features.disableLocalAuth",
    ),
}
_SUBNETS = (
    "virtual_network_subnet_ids, network_rules, virtual_network_rule, virtual_network_rules | virtualNetworkRules"
)
_RANGES = "ip_rules, ip_rule, ip_range_filter | ipRules"
_SERVER_RULE = re.compile(
    r"azurerm_(?P<a>[a-z]+_flexible_server|mssql)_(firewall|virtual_network)_rule"
    r"|(?P<b>microsoft\.(dbfor\w+/flexibleservers|sql/servers))/(firewall|virtualnetwork)rules"
)


def gates(blocks: list[Block], links: Links) -> dict[d.Resource, Gate]:
    """For the services that `blocks` create."""
    found: dict[d.Resource, Gate] = {}
    views = [(block, block.view(links)) for block in blocks if _matters(block)]
    for block, view in views:
        if (resource := links.by_instance.get(block.instance)) and _type(resource) in SPELLINGS:
            found[resource] = _gate(view, resource, block.instance)
    for block, view in views:
        if match := _SERVER_RULE.fullmatch(block.type or ""):
            model = readable(match["b"] or f"azurerm_{match['a'].replace('mssql', 'mssql_server')}")
            for gate in _targets(view, "server_id | parent_id", model.model, found) if model else ():
                _add_rule(gate, view, block.instance)
        elif block.type == "azurerm_storage_account_network_rules":
            for gate in _targets(view, "storage_account_id", d.StorageAccount, found):
                _add_firewall(gate, view, block.instance)
        elif parts.is_update(block) and (updated := readable(block.type)):
            for gate in _targets(view, "resource_id", updated.model, found):
                gate.public = gate.filtered = gate.keys = Unknown(f"{block.instance.address} changes it")
    return found


def _matters(block: Block) -> bool:
    kind = readable(name := block.type or "")
    if kind and kind.arm.lower() in SPELLINGS:
        return True
    return name == "azurerm_storage_account_network_rules" or bool(_SERVER_RULE.fullmatch(name))


def _type(resource: d.Resource) -> str:
    return kind_of(resource).arm_type.lower()


def _targets(view: View, path: str, model: type[d.Resource], found: dict[d.Resource, Gate]) -> Iterator[Gate]:
    """The gate that a block adds to. If that cannot be told, every one that it may be is put in doubt."""
    links = view.links
    target = links.by_id(view[path], model).value or links.by_name(view["server_name |"], model).value
    if target in found:
        yield found[target]
    elif not isinstance(target, d.Resource):
        for resource, gate in found.items():
            if isinstance(resource, model):
                gate.filtered = Unknown("a firewall rule may be for it")


def _gate(view: View, service: d.Resource, block: hcl.Instance) -> Gate:
    spelling, links, own = SPELLINGS[_type(service)], view.links, dict(service.settings())
    keys = view[spelling.keys_on].flag(True)
    if not (off := view[spelling.keys_off]).absent:
        keys = off.flag().map(not_)
    subnet = view["delegated_subnet_id, subnet_id | properties.network.delegatedSubnetResourceId, properties.subnetId"]
    gate = view.make(
        Gate,
        public=view[spelling.public].switch(True),
        keys=keys,
        filtered=view.holding(spelling.listed_only),
        subnet=links.by_id(subnet, d.Subnet),
        zone=links.by_id(view["private_dns_zone_id | properties.network.privateDnsZoneArmResourceId"], d.DnsZone),
    )
    # The kinds that the wizard creates have these among their own settings.
    settle(gate, {ours: Setting(own[name], service.origin(name)) for name, ours in _OWN.items() if name in own})
    if isinstance(service, d.Cache) and isinstance(database := own.get("database"), d.Node):
        settle(gate, {"keys": Setting(dict(database.settings())["access_keys"], database.origin("access_keys"))})
    if spelling.firewall:
        _add_firewall(gate, view[spelling.firewall], block)
    elif _type(service) == backing.COSMOS:
        body = view.within("properties")
        _add_firewall(gate, body, block)
        by_network = body["is_virtual_network_filter_enabled | isVirtualNetworkFilterEnabled"].flag()
        settle(gate, {"filtered": by_network.map(lambda on: on or bool(gate.ranges))})
    if any(re.search("all$|network|ip_rule", path, re.I) for path in block.ignore_changes):
        gate.filtered = gate.filtered and Unknown("its firewall is in ignore_changes, and may be set elsewhere")
    return gate


def _add_firewall(gate: Gate, view: View, block: hcl.Instance) -> None:
    filtered = view["default_action | defaultAction"].word("Allow").map(lambda action: action.lower() == "deny")
    settle(gate, {"filtered": filtered, "subnets": view[_SUBNETS].each(_subnet)})
    settle(gate, {"trusted_services": view["bypass"].word("AzureServices").map("None".__ne__)})
    listed = view[_RANGES].items()
    for item in [view[_RANGES]] if listed is None else listed:
        entry = item["ip_mask | value, ipAddressOrRange"] if isinstance(item.node.data, dict) else item
        gate.ranges.append(_admitted(entry, entry, block))


def _subnet(view: View) -> object:
    return view.links.required(view["subnet_id, id"] if isinstance(view.node.data, dict) else view, d.Subnet).value


def _add_rule(gate: Gate, view: View, block: hcl.Instance) -> None:
    if (subnet := view["subnet_id | properties.virtualNetworkSubnetId"]).absent:
        start, end = (view[f"{side}_ip_address | properties.{side}IpAddress"] for side in ("start", "end"))
        gate.ranges.append(_admitted(start, end, block))
    else:
        before = Setting(gate.subnets, subnet.at, False)
        settle(gate, {"subnets": joined(before, subnet.holding([_subnet(subnet)]))})


def _admitted(start: View, end: View, block: hcl.Instance) -> Admitted:
    entry, data = Admitted("unknown", start.at, block.address), start.node.data
    if isinstance(data, hcl.Unknown):
        path = data.cause.path if isinstance(data.cause, AfterApply) else None
        names = {str(step).replace("_", "").lower() for step in path or ()}
        if names & {"staticipaddress", "staticip"}:
            return entry._replace(what="inbound")
        return entry._replace(what="outbound") if any("outboundipaddresses" in name for name in names) else entry
    with suppress(ValueError):
        first, last = (IPv4Network(str(item.node.data), strict=False) for item in (start, end))
        if not int(first.network_address):
            return entry._replace(what="azure")
        if first.is_private and first.network_address.packed[0] in (10, 172, 192) and last.is_private:
            return entry._replace(what="private")
        # A wide range may hold all of a region's outbound addresses.
        if int(last.broadcast_address) - int(first.network_address) < 256:
            return entry._replace(what="fixed")
    return entry
