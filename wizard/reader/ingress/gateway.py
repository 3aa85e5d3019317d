"""Application Gateway, whose parts name each other: by name in azurerm, and by ID in Azure."""

from collections.abc import Iterator

from wizard import deployment as d
from wizard import hcl
from wizard.azure import front_ends
from wizard.deployment.gateway import Gateway, GatewayCertificate, GatewayProbe, GatewayRoute, GatewayWaf
from wizard.deployment.values import NotKnown, Unknown, need
from wizard.reader import access
from wizard.reader.ingress import hosts
from wizard.reader.ingress.domains import vault_certificate
from wizard.reader.ingress.front_door import rule_set, unfiltered
from wizard.reader.links import name_key
from wizard.reader.register import reads
from wizard.reader.views import MISSING, Setting, Settings, View, joined

_PROTOCOLS = ("Http", "Https", "Tcp", "Tls")


@reads(GatewayWaf)
def waf(view: View) -> Settings:
    def managed(item: View) -> Setting:
        if not view.azapi and item["type"].absent:
            return item["version"].required().map("OWASP/{}".format)
        return rule_set(item["type | ruleSetType"], item["version | ruleSetVersion"])

    return {
        "mode": view["policy_settings.mode | properties.policySettings.mode"].word("Prevention"),
        "unfiltered": unfiltered(view["managed_rules.exclusion | properties.managedRules.exclusions"]),
        "rule_sets": view["managed_rules.managed_rule_set | properties.managedRules.managedRuleSets"].all_known(
            managed
        ),
    }


@reads(Gateway)
def gateway(view: View) -> Settings:
    links, inner = view.links, view.within("properties")
    subnet = inner["gateway_ip_configuration.subnet_id | gatewayIPConfigurations.properties.subnet.id"]
    addresses = inner["frontend_ip_configuration | frontendIPConfigurations"].each(
        lambda item: links.by_id(item["public_ip_address_id | properties.publicIPAddress.id"], d.PublicIp).value
    )
    scale, tls = inner["autoscale_configuration | autoscaleConfiguration"], inner["ssl_policy | sslPolicy"]
    inline = inner["waf_configuration | webApplicationFirewallConfiguration"]
    return {
        "tier": inner["sku.tier"].required(),
        "subnet": links.required(subnet, d.Subnet),
        "public_ip": addresses.map(lambda found: next(filter(None, found), None)),
        "zones": view["zones"].texts(),
        "min_instances": scale["min_capacity | minCapacity"].integer(),
        "max_instances": scale["max_capacity | maxCapacity"].integer(),
        "waf": links.by_id(inner["firewall_policy_id | firewallPolicy.id"], GatewayWaf),
        "inline_waf": inline.block(lambda _: True).otherwise(False),
        "tls_policy": tls["policy_name, min_protocol_version | policyName, minProtocolVersion"].word(),
        "identities": access.identities(view),
        "certificates": inner["ssl_certificate | sslCertificates"].each(_certificate),
        "routes": _routes(inner),
    }


def _certificate(view: View) -> GatewayCertificate:
    view["data | properties.data"].secret()
    view["password | properties.password"].secret()
    from_vault = vault_certificate(view["key_vault_secret_id | properties.keyVaultSecretId"])
    return view.make(GatewayCertificate, name=view["name"].required(), **from_vault)


def _part(listed: View, pointer: View) -> View | None:
    """The item that `pointer` names, or None if it names none."""
    if pointer.absent:
        return None
    data = pointer.node.data
    if pointer.azapi:
        last = data.parts[-1] if isinstance(data, hcl.Template) else data
        data = last.rpartition("/")[2] if isinstance(last, str) else last
    for item in listed.items() or []:
        if name_key(item["name"].node.data) == name_key(data):
            return item
    raise NotKnown("it cannot be told which part of the gateway a rule names")


def _routes(gateway: View) -> Setting:
    rules = gateway["request_routing_rule | requestRoutingRules"]
    try:
        return rules.each(lambda rule: list(_routes_of(rule, gateway))).map(
            lambda found: [route for routes in found for route in routes]
        )
    except NotKnown as reason:
        return rules.holding(Unknown(str(reason)))


def _routes_of(rule: View, gateway: View) -> Iterator[GatewayRoute]:
    listener = _part(gateway["http_listener | httpListeners"], rule["http_listener_name | properties.httpListener.id"])
    paths = _part(gateway["url_path_map | urlPathMaps"], rule["url_path_map_name | properties.urlPathMap.id"])
    choices = (
        [paths, *need(paths["path_rule | properties.pathRules"].each(lambda item: item).value)] if paths else [rule]
    )
    for choice in choices:
        pool = _part(gateway["backend_address_pool | backendAddressPools"], _pointer(choice, "backend_address_pool"))
        settings = _part(
            gateway["backend_http_settings | backendHttpSettingsCollection"], _pointer(choice, "backend_http_settings")
        )
        rewrites = _part(gateway["rewrite_rule_set | rewriteRuleSets"], _pointer(choice, "rewrite_rule_set"))
        if listener and pool and settings:
            yield settings.make(
                GatewayRoute,
                name=choice["name"].required(),
                targets=_targets(pool),
                forwards_host=_forwards_host(rewrites) if rewrites else choice.holding(False),
                **_listener(listener, gateway),
                **_backend(settings, gateway),
            )


def _pointer(view: View, kind: str) -> View:
    """A path map's own pointers are the defaults for its rules."""
    title = kind.title().replace("_", "")
    return view[f"{kind}_name, default_{kind}_name | properties.{title}.id, properties.default{title}.id"]


def _targets(pool: View) -> Setting:
    if pool.azapi:
        return pool["properties.backendAddresses"].each(lambda item: hosts.host(item["fqdn, ipAddress"]).value)
    return joined(*(pool[name].each(lambda item: hosts.host(item).value) for name in ("fqdns", "ip_addresses")))


def _forwards_host(rewrites: View) -> Setting:
    names = rewrites["rewrite_rule | properties.rewriteRules"].all_known(
        lambda rule: rule["request_header_configuration | actionSet.requestHeaderConfigurations"].all_known(
            lambda header: header["header_name | headerName"].required().map(str.lower)
        )
    )
    return names.map(lambda rules: any(front_ends.FORWARDED_HOST.lower() in headers for headers in rules))


def _listener(view: View, gateway: View) -> Settings:
    one = view["host_name | properties.hostName"].word()
    port = _part(gateway["frontend_port | frontendPorts"], view["frontend_port_name | properties.frontendPort.id"])
    pointer = view["ssl_certificate_name | properties.sslCertificate.id"]
    certificate = _part(gateway["ssl_certificate | sslCertificates"], pointer)
    return {
        "domains": one.map(lambda name: [name]) if one.value else view["host_names | properties.hostNames"].texts(),
        "listener_port": port["port | properties.port"].integer(MISSING) if port else view.holding(MISSING),
        "certificate": certificate["name"].required() if certificate else pointer.holding(None),
    }


def _backend(view: View, gateway: View) -> Settings:
    probe = _part(gateway["probe | probes"], view["probe_name | properties.probe.id"])
    return {
        "protocol": view["protocol | properties.protocol"].choice(*_PROTOCOLS),
        "port": view["port | properties.port"].integer(MISSING),
        "host_header": hosts.host(view["host_name | properties.hostName"]),
        "picks_host": view["pick_host_name_from_backend_address | properties.pickHostNameFromBackendAddress"].flag(),
        "probe": probe.block(_probe) if probe else view.holding(None),
    }


def _probe(view: View) -> GatewayProbe:
    picks = view["pick_host_name_from_backend_http_settings | properties.pickHostNameFromBackendHttpSettings"]
    healthy = view["match.status_code | properties.match.statusCodes"].texts()
    return view.make(
        GatewayProbe,
        path=view["path | properties.path"].word(),
        protocol=view["protocol | properties.protocol"].choice(*_PROTOCOLS),
        port=view["port | properties.port"].integer(),
        host=hosts.host(view["host | properties.host"]),
        picks_host=picks.flag(),
        healthy=healthy.map(lambda codes: codes or [front_ends.HEALTHY]),
    )
