"""Blocks that are no resource of their own, but add to or change another."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from wizard import deployment as d
from wizard.deployment.values import Unknown
from wizard.reader import egress, networks
from wizard.reader.blocks import Block
from wizard.reader.kinds import readable
from wizard.reader.links import Links, name_key
from wizard.reader.views import Setting, View


class Part(NamedTuple):
    model: type[d.Resource]
    setting: str
    whole: str
    """The path of the ID, or else the name, of the resource that it belongs to."""
    read: Callable[[View], Any]


def _linked(path: str, model: type[d.Resource]) -> Callable[[View], Any]:
    return lambda view: view.links.required(view[path], model).value


def _zones(view: View) -> Any:
    return view["properties.privateDnsZoneConfigs"].each(_linked("properties.privateDnsZoneId", d.DnsZone)).value


def _retention(policy: str) -> Callable[[View], Any]:
    return lambda view: view[f"properties.{policy}.days"].integer().value


_SERVICES = "microsoft.storage/storageaccounts"
_RULE = Part(d.SecurityGroup, "rules", "network_security_group_name | parent_id", lambda v: [networks.security_rule(v)])
_ROUTE = Part(d.RouteTable, "next_hop", "route_table_name | parent_id", egress.next_hop)
PARTS = {
    f"{_SERVICES}/blobservices": Part(
        d.StorageAccount, "blob_retention_days", "| parent_id", _retention("deleteRetentionPolicy")
    ),
    f"{_SERVICES}/fileservices": Part(
        d.StorageAccount, "share_retention_days", "| parent_id", _retention("shareDeleteRetentionPolicy")
    ),
    "azurerm_subnet_network_security_group_association": Part(
        d.Subnet, "security_group", "subnet_id", _linked("network_security_group_id", d.SecurityGroup)
    ),
    "azurerm_subnet_route_table_association": Part(
        d.Subnet, "route_table", "subnet_id", _linked("route_table_id", d.RouteTable)
    ),
    "azurerm_subnet_nat_gateway_association": Part(
        d.Subnet, "nat_gateway", "subnet_id", _linked("nat_gateway_id", d.NatGateway)
    ),
    "azurerm_nat_gateway_public_ip_association": Part(
        d.NatGateway, "public_ip", "nat_gateway_id", _linked("public_ip_address_id", d.PublicIp)
    ),
    "azurerm_nat_gateway_public_ip_prefix_association": Part(
        d.NatGateway, "public_ip", "nat_gateway_id", lambda _: Unknown("it has a prefix of addresses")
    ),
    "azurerm_virtual_network_dns_servers": Part(
        d.Network, "dns_servers", "virtual_network_id", lambda view: view["dns_servers"].texts().value
    ),
    "azurerm_network_security_rule": _RULE,
    "microsoft.network/networksecuritygroups/securityrules": _RULE,
    "azurerm_route": _ROUTE,
    "microsoft.network/routetables/routes": _ROUTE,
    "microsoft.network/privateendpoints/privatednszonegroups": Part(d.PrivateEndpoint, "zones", "parent_id", _zones),
}


def attach(blocks: Iterable[Block], links: Links, complete: bool) -> None:
    """If not `complete`, parts may exist that were not seen."""
    doubts = {} if complete else dict.fromkeys(PARTS.values(), Unknown("part of the configuration could not be read"))
    for block in blocks:
        part, view = PARTS[block.type or ""], block.view(links)
        if block.azapi or "_name" not in part.whole:
            whole = links.required(view[part.whole], part.model).value
        else:
            whole = links.by_name(view[part.whole], part.model, view["resource_group_name"]).value
        if (value := part.read(view)) is None:
            continue
        if not isinstance(whole, d.Resource):
            doubts[part] = Unknown(f"it is not known what {block.instance.address} belongs to")
        elif block.instance.certain:
            _add(whole, part.setting, view.holding(value))
        else:
            _add(whole, part.setting, view.holding(Unknown(f"{block.instance.address} may or may not exist")))
    for part, doubt in doubts.items():
        for resource in links.resources:
            if isinstance(resource, part.model) and (part is _RULE or not getattr(resource, part.setting)):
                setattr(resource, part.setting, doubt)


def _add(whole: d.Resource, name: str, setting: Setting) -> None:
    before = getattr(whole, name)
    if not isinstance(setting.value, list):
        setattr(whole, name, setting.value)
        whole.origins[name] = setting.at
    elif isinstance(before, list):
        before += setting.value


def is_update(block: Block) -> bool:
    instance = block.instance
    if instance.type == "azapi_resource_action":
        return instance.mode == "managed" and instance.body["action"].data in (None, "") and not block.writes
    return instance.type == "azapi_update_resource"


def is_service_setting(block: Block) -> bool:
    """Azure creates a storage account's services with it, so they can only be updated."""
    return is_update(block) and (block.type or "").startswith(f"{_SERVICES}/")


def update(block: Block, links: Links) -> None:
    """A setting that is changed after the resource is created has two values, so it is taken as unknown."""
    if not (kind := readable(block.type)):
        return
    view = block.view(links)
    targets = [links.by_id(view["resource_id"], kind.model).value]
    if not isinstance(targets[0], d.Resource):
        name = view["name"]
        everything = [item for item in links.resources if isinstance(item, kind.model)]
        targets = everything if name.absent or name.unknown else links.find(kind.model, name_key(name.node.data))
    changed = Unknown(f"{block.instance.address} changes it")
    for field, setting in kind.read(view).items():
        if setting.stated and field not in ("name", "network", "environment"):
            # A workload has to start as it is first created, so only what it lacks is in doubt.
            for target in targets:
                before = getattr(target, field, None)
                if before != setting.value and not (isinstance(target, d.Workload) and before):
                    setattr(target, field, changed)
