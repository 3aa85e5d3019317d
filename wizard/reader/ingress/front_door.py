"""Front Door and its parts."""

from wizard.azure import front_ends, regions
from wizard.deployment.domains import PublicZone
from wizard.deployment.front_door import (
    FrontDoor,
    FrontDoorDomain,
    FrontDoorEndpoint,
    FrontDoorOrigin,
    FrontDoorRoute,
    FrontDoorSecurity,
    FrontDoorWaf,
    OriginGroup,
    OriginLink,
)
from wizard.deployment.values import Unknown
from wizard.reader.ingress import hosts
from wizard.reader.register import reads
from wizard.reader.views import MISSING, Setting, Settings, View


def _global(view: View) -> Settings:
    """azurerm has no argument for it."""
    return {"location": view["location"].holding(front_ends.GLOBAL)}


def _profile(view: View) -> Settings:
    return {"profile": view.links.required(view["cdn_frontdoor_profile_id | parent_id"], FrontDoor)}


@reads(FrontDoor)
def front_door(view: View) -> Settings:
    return {**_global(view), "sku": view["sku_name | sku.name"].required()}


@reads(FrontDoorEndpoint)
def endpoint(view: View) -> Settings:
    return _global(view) | _profile(view)


@reads(OriginGroup)
def origin_group(view: View) -> Settings:
    probe = view["health_probe | properties.healthProbeSettings"]
    return {**_profile(view), "probe_path": probe.block(lambda item: item["path | probePath"].word("/").value)}


@reads(FrontDoorOrigin)
def origin(view: View) -> Settings:
    checks = view["certificate_name_check_enabled | properties.enforceCertificateNameCheck"]
    return {
        "origin_group": view.links.required(view["cdn_frontdoor_origin_group_id | parent_id"], OriginGroup),
        "host": hosts.host(view["host_name | properties.hostName"]).otherwise(MISSING),
        "host_header": hosts.host(view["origin_host_header | properties.originHostHeader"]),
        "http_port": view["http_port | properties.httpPort"].integer(front_ends.HTTP_PORT),
        "https_port": view["https_port | properties.httpsPort"].integer(front_ends.HTTPS_PORT),
        "checks_name": checks.flag(True),
        "link": view["private_link | properties.sharedPrivateLinkResource"].block(_link),
    }


def _link(view: View) -> OriginLink:
    return view.make(
        OriginLink,
        target=view.links.required(view["private_link_target_id | privateLink.id"]),
        type=view["target_type | groupId"].word(),
        location=view["location | privateLinkLocation"].required().map(regions.normalise),
    )


@reads(FrontDoorDomain)
def domain(view: View) -> Settings:
    certificate = view["tls.certificate_type | properties.tlsSettings.certificateType"]
    return {
        **_profile(view),
        "host": hosts.own_host(view["host_name | properties.hostName"]).otherwise(MISSING),
        "zone": view.links.by_id(view["dns_zone_id | properties.azureDnsZone.id"], PublicZone),
        "managed": certificate.word("Managed").map(lambda kind: kind.startswith("Managed")),
    }


@reads(FrontDoorRoute)
def route(view: View) -> Settings:
    links, rule_sets = view.links, view["cdn_frontdoor_rule_set_ids | properties.ruleSets"]
    listed = view["cdn_frontdoor_custom_domain_ids | properties.customDomains"]
    protocols = view["supported_protocols | properties.supportedProtocols"]
    forwarding = view["forwarding_protocol | properties.forwardingProtocol"]
    return {
        "endpoint": links.required(view["cdn_frontdoor_endpoint_id | parent_id"], FrontDoorEndpoint),
        "origin_group": links.required(view["cdn_frontdoor_origin_group_id | properties.originGroup.id"], OriginGroup),
        "domains": listed.each(lambda item: links.required(item.within("id"), FrontDoorDomain).value),
        "default_domain": view["link_to_default_domain | properties.linkToDefaultDomain"].switch(not view.azapi),
        "protocols": protocols.holding(["Http", "Https"]) if protocols.absent else protocols.texts(),
        "https_redirect": view["https_redirect_enabled | properties.httpsRedirect"].switch(not view.azapi),
        "forwarding": forwarding.choice("HttpOnly", "HttpsOnly", "MatchRequest", default="MatchRequest"),
        "has_rules": rule_sets.holding(not rule_sets.absent),
    }


def rule_set(kind: View, version: View) -> Setting:
    number = version.required()
    return number if isinstance(number.value, Unknown) else kind.required().map(lambda name: f"{name}/{number.value}")


def unfiltered(exclusions: View) -> Setting:
    return exclusions.all_known(lambda item: item["selector"].required())


@reads(FrontDoorWaf)
def waf(view: View) -> Settings:
    managed = view["managed_rule | properties.managedRules.managedRuleSets"]
    own = view["custom_rule | properties.customRules.rules"]
    limits = own.each(
        lambda item: (
            item["rate_limit_threshold | rateLimitThreshold"].integer().value
            if item["type | ruleType"].text().value == "RateLimitRule"
            else None
        )
    )
    return {
        **_global(view),
        "sku": view["sku_name | sku.name"].required(),
        "mode": view["mode | properties.policySettings.mode"].required(),
        "rule_sets": managed.all_known(
            lambda item: rule_set(item["type | ruleSetType"], item["version | ruleSetVersion"])
        ),
        "unfiltered": unfiltered(managed["exclusion | exclusions"]),
        "rate_limit": limits.map(lambda found: next(filter(None, found), None)),
    }


@reads(FrontDoorSecurity)
def security_policy(view: View) -> Settings:
    links, firewall = view.links, view["security_policies.firewall | properties.parameters"]
    protected = firewall["association.domain | associations.domains"]
    return {
        **_profile(view),
        "waf": links.required(firewall["cdn_frontdoor_firewall_policy_id | wafPolicy.id"], FrontDoorWaf),
        "protects": protected.each(lambda item: links.required(item["cdn_frontdoor_domain_id | id"]).value),
    }
