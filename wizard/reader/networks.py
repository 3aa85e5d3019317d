"""VNets, subnets, security groups, private endpoints and private DNS."""

from wizard import deployment as d
from wizard.deployment.values import Attribute, Unknown
from wizard.reader.register import reads
from wizard.reader.views import Setting, Settings, View


def _ipv4_ranges(listed: list[View] | None, whole: View) -> Setting:
    if listed is None:
        return whole.unread()
    ranges = [item.cidr() for item in listed if not (isinstance(item.node.data, str) and ":" in item.node.data)]
    if not ranges:
        return whole.holding(Unknown("no IPv4 range is given"))
    unknown = next((item for item in ranges if isinstance(item.value, Unknown)), None)
    return unknown or ranges[0]._replace(value=[item.value for item in ranges])


@reads(d.Network)
def network(view: View) -> Settings:
    spaces = view["address_space | properties.addressSpace.addressPrefixes"]
    return {
        "ranges": _ipv4_ranges(spaces.items(), spaces),
        "dns_servers": view["dns_servers | properties.dhcpOptions.dnsServers"].texts(),
    }


def network_above(view: View) -> Setting:
    links = view.links
    if view.azapi:
        parent = links.by_id(view["parent_id"], d.Network)
    else:
        parent = links.by_name(view["virtual_network_name"], d.Network, view["resource_group_name"])
    return parent.otherwise(Unknown("its VNet is not given"))


@reads(d.Subnet)
def subnet(view: View) -> Settings:
    return {"network": network_above(view), **subnet_settings(view)}


def subnet_settings(view: View) -> Settings:
    """Of a subnet resource, or of one that is written inside its VNet."""
    links, plural = view.links, view["address_prefixes | properties.addressPrefixes"]
    singular = view["address_prefix | properties.addressPrefix"]
    ranges = _ipv4_ranges(plural.items() if singular.node.data in (None, "") else [singular], plural)
    delegations = view["delegation | properties.delegations"]
    services = delegations.all_known(lambda item: item["service_delegation.name | properties.serviceName"].required())
    group = view["security_group, network_security_group_id_wo | properties.networkSecurityGroup.id"]
    table = view["route_table_id, route_table_id_wo | properties.routeTable.id"]
    return {
        "cidr": ranges.map(lambda found: found[0] if len(found) == 1 else Unknown("the subnet has several ranges")),
        "delegation": services.map(lambda names: names[0] if names else None),
        "security_group": links.by_id(group, d.SecurityGroup),
        "route_table": links.by_id(table, d.RouteTable),
        "nat_gateway": links.by_id(view["| properties.natGateway.id"], d.NatGateway),
    }


@reads(d.Peering)
def peering(view: View) -> Settings:
    remote = view["remote_virtual_network_id | properties.remoteVirtualNetwork.id"]
    return {
        "network": network_above(view),
        "remote": view.links.required(remote, d.Network),
        "forwarded_traffic": view["allow_forwarded_traffic | properties.allowForwardedTraffic"].flag(),
    }


@reads(d.SecurityGroup)
def security_group(view: View) -> Settings:
    return {"rules": view["security_rule | properties.securityRules"].each(security_rule)}


def security_rule(view: View) -> d.SecurityRule:
    def texts(one: str, many: str) -> Setting:
        single = view[one].word()
        return view[many].texts() if single.value is None else single.map(lambda text: [text])

    return view.make(
        d.SecurityRule,
        name=view["name"].required(),
        priority=view["priority | properties.priority"].integer(Unknown("a priority is missing")),
        inbound=view["direction | properties.direction"].required().map(lambda text: text.lower() == "inbound"),
        allow=view["access | properties.access"].required().map(lambda text: text.lower() == "allow"),
        protocol=view["protocol | properties.protocol"].required(),
        sources=texts(
            "source_address_prefix | properties.sourceAddressPrefix",
            "source_address_prefixes | properties.sourceAddressPrefixes",
        ),
        destinations=texts(
            "destination_address_prefix | properties.destinationAddressPrefix",
            "destination_address_prefixes | properties.destinationAddressPrefixes",
        ),
        ports=texts(
            "destination_port_range | properties.destinationPortRange",
            "destination_port_ranges | properties.destinationPortRanges",
        ),
    )


@reads(d.PrivateEndpoint)
def endpoint(view: View) -> Settings:
    connection = view[
        "private_service_connection | "
        "properties.privateLinkServiceConnections, properties.manualPrivateLinkServiceConnections"
    ]
    target = connection["private_connection_resource_id | properties.privateLinkServiceId"]
    zones = view["private_dns_zone_group.private_dns_zone_ids |"]
    return {
        "subnet": view.links.required(view["subnet_id | properties.subnet.id"], d.Subnet),
        "services": connection["subresource_names | properties.groupIds"].texts(),
        "target": view.links.required(target),
        "zones": zones.each(lambda item: view.links.required(item, d.DnsZone).value),
    }


def _environment_behind(value: object, attribute: str) -> d.Environment | None:
    if isinstance(value, Attribute) and value.name == attribute and isinstance(value.resource, d.Environment):
        return value.resource
    return None


@reads(d.DnsZone)
def zone(view: View) -> Settings:
    name = view["name"].required()
    return {"name": name, "environment": name._replace(value=_environment_behind(name.value, "default_domain"))}


def _zone_of(view: View) -> Setting:
    found = view.links.by_id(view["private_dns_zone_id | parent_id"], d.DnsZone)
    if not found.stated:
        found = view.links.by_name(view["private_dns_zone_name, zone_name |"], d.DnsZone, view["resource_group_name"])
    return found.otherwise(Unknown("its zone is not given"))


@reads(d.DnsLink)
def link(view: View) -> Settings:
    return {
        "zone": _zone_of(view),
        "network": view.links.required(view["virtual_network_id | properties.virtualNetwork.id"], d.Network),
        "registers": view["registration_enabled | properties.registrationEnabled"].flag(),
    }


@reads(d.DnsRecord)
def record(view: View) -> Settings:
    listed = view["records | properties.aRecords"].items() or []
    addresses = [item.within("ipv4Address").text().value for item in listed]
    environment = _environment_behind(addresses[0], "static_ip") if len(addresses) == 1 else None
    return {
        "zone": _zone_of(view),
        "environment": view.holding(environment),
        "ttl": view["ttl | properties.ttl"].integer(Unknown("a TTL is missing")),
    }
