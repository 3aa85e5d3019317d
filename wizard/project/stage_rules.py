"""Rules about what stages share, and about what a stage is for."""

from collections.abc import Hashable, Iterator, Mapping
from ipaddress import IPv4Network
from itertools import combinations
from typing import NamedTuple

from wizard import deployment as d
from wizard.answers.addresses import given_as_reference
from wizard.answers.mentions import Key, Sentence, beside, key_to
from wizard.answers.services import Service
from wizard.azure import backing, ids, services, sources
from wizard.deployment.findings import Finding, SetAnswer, error, warning
from wizard.deployment.rule_register import Rule, declare
from wizard.deployment.values import Origin, Unique, answer, known, need, seen
from wizard.kinds import kind_of, parent_of
from wizard.project.review import Review

_TOPIC = "Stages"
_STATE = declare(
    "stages-share-state", _TOPIC, "Each stage has its own state.", "Applying one would destroy the other.", ""
)
_NAME = declare(
    "stages-share-name",
    _TOPIC,
    "No two stages create the same resource, or take a name that is unique in all of Azure.",
    "The second apply fails, or takes the resource from the first stage.",
    sources.NAMES,
)
_SUBNET = declare(
    "stages-share-subnet",
    _TOPIC,
    "Each stage's environment has a subnet to itself.",
    "Azure refuses the second environment.",
    sources.NETWORKS,
)
_DOMAIN = declare(
    "stages-share-domain",
    _TOPIC,
    "A host name leads to one stage, and a VNet is linked to one private zone of each name.",
    "DNS can answer for only one of them.",
)
_RANGES = declare(
    "stages-overlap",
    _TOPIC,
    "VNets that are peered with the same hub do not overlap, nor do the subnets of stages that share a VNet.",
    "Azure refuses the second peering or subnet.",
    sources.SUBNETS,
)
_SIZE = declare(
    "production-on-development-size",
    _TOPIC,
    "A stage whose purpose is production has no burstable database, and no cache without a replica.",
    "The first is throttled once its CPU credits are spent, and the second is lost when its one node fails.",
    backing.DATABASE_SIZES_SOURCE,
)
_SERVICE = declare(
    "stages-share-service",
    _TOPIC,
    "No two stages use one existing database, cache, queue or container, unless the answers say that it is shared.",
    "Whatever one stage writes, migrates or takes from a queue, it does to the other's data.",
)

_APART = Sentence("set ", key_to(Key(("naming", "workloads")), True), ".")
_NO_ROLES = Sentence("set ", key_to(Key(("permissions", "assign_roles")), False))

# Each of these is reached at a host name made from its own name. Source: sources.NAMES, where the scope is global.
_GLOBAL = {
    ids.REGISTRY,
    ids.VAULT,
    *(service.arm_type for service in services.offered().values() if service.name_is_global),
}


class _Claim(NamedTuple):
    """Something that only one stage can have."""

    rule: Rule
    key: Hashable
    at: Origin
    what: str
    remedy: str


def check(reviews: Mapping[str, Review]) -> list[Finding]:
    planned = {stage: item.deployment for stage, item in reviews.items() if item.deployment and not item.problems}
    claims = {stage: [*_claims(deployment), *_hosts(reviews[stage])] for stage, deployment in planned.items()}
    return [
        *_shared(claims),
        *_shared_services(reviews),
        *_overlaps(planned),
        *_subnets_overlap(planned, reviews),
        *_development_sizes(planned),
    ]


def _signed(finding: Finding, rule: Rule, *stages: str) -> Finding:
    return finding._replace(rule=rule.id, stages=stages)


def _shared(claims: Mapping[str, list[_Claim]]) -> Iterator[Finding]:
    holders: dict[Hashable, str] = {}
    for stage, own in claims.items():
        # With one resource group, all that is in it clashes too, and one finding is enough.
        reported = set()
        for claim in own:
            holder = holders.setdefault((claim.rule, claim.key), stage)
            if claim.key and holder != stage and claim.rule not in reported:
                reported.add(claim.rule)
                message = f"Both {holder} and {stage} {claim.what}. {claim.rule.why}"
                yield _signed(error(claim.at, message, claim.remedy), claim.rule, stage)


def _claims(deployment: d.Deployment) -> Iterator[_Claim]:
    if state := deployment.backend:
        remedy = "Give each stage its own key, or leave the key out: it then follows the project's name."
        blob = state.storage_account, state.container, state.key
        yield _Claim(_STATE, blob, answer("state", "key"), f"keep their state in {state.key}", remedy)
    bootstrap = deployment.pipeline.resources if deployment.pipeline else []
    for resource in (*deployment.created, *bootstrap):
        remedy = "Give each stage its own name, resource group or subscription."
        if isinstance(resource, d.Workload):
            remedy = Sentence("Give each stage its own resource group, or ", _APART)
        elif isinstance(resource, d.RoleAssignment):
            remedy = Sentence("Give each stage its own identity, or ", _NO_ROLES, " in all but one.")
        elif kind_of(resource).arm_type in _GLOBAL:
            remedy = "Give it another name in each stage, or leave its name out."
        where = _identity(resource, deployment)
        yield _Claim(_NAME, where, resource.origin("name"), f"create the {resource.title}", remedy)
    for hosted in deployment.all(d.Hosted):
        if home := _identity(hosted.environment, deployment):
            what = f"put the {hosted.title} in one environment"
            remedy = Sentence("Give each stage its own environment, or ", _APART)
            yield _Claim(_NAME, (home, hosted.name), hosted.origin("name"), what, remedy)
    for group in deployment.all(d.ContainerGroup):
        if isinstance(label := group.dns_label, str):
            what, remedy = f"take the DNS label {label}", "Give each stage its own label."
            yield _Claim(_NAME, (label, group.location), group.origin("dns_label"), what, remedy)
    for environment in deployment.all(d.Environment):
        if not environment.existing and isinstance(subnet := environment.subnet, d.Subnet) and subnet.existing:
            what, remedy = f"put an environment in the {subnet.title}", "Give each stage its own subnet."
            yield _Claim(_SUBNET, _identity(subnet, deployment), subnet.at, what, remedy)
        if isinstance(managed := environment.infrastructure_group, str):
            key, at = _identity(d.ResourceGroup(name=managed), deployment), environment.origin("infrastructure_group")
            yield _Claim(_NAME, key, at, f"have Azure create the resource group {managed}", "Name it in each stage.")
    for link in deployment.all(d.DnsLink):
        zone, network = link.zone, link.network
        if isinstance(zone, d.DnsZone) and isinstance(zone.name, str) and isinstance(network, d.Network):
            remedy = "Give each stage its own VNet, or let them use one zone that exists already."
            what, key = f"link a zone named {zone.name} to the {network.title}", _identity(network, deployment)
            yield _Claim(_DOMAIN, key and (key, zone.name), network.at, what, remedy)


def _shared_services(reviews: Mapping[str, Review]) -> Iterator[Finding]:
    holders: dict[tuple[str, str], tuple[str, Service]] = {}
    for stage, review in reviews.items():
        for index, spec in enumerate(review.answers.services if review.answers and not review.problems else []):
            others = (holders.setdefault(data, (stage, spec)) for data in _data_in(spec))
            holder, theirs = next((other for other in list(others) if other[0] != stage), (stage, spec))
            if holder != stage and not (spec.shared or theirs.shared):
                at, is_database = answer("services", index), "database" in services.offered()[spec.kind].asks
                message = f"Both {holder} and {stage} use the existing {spec.name}, so each changes the other's data."
                fix = SetAnswer(at.child("shared"), True, "It is meant to be shared")
                remedy = Sentence("Give each stage its own, or set ", key_to(beside(fix.at.path), True), ".")
                verdict = error if is_database else warning
                yield _signed(verdict(at.child("existing"), message, remedy, fix), _SERVICE, stage)


def _data_in(spec: Service) -> list[tuple[str, str]]:
    """What it holds of an existing service. Telemetry is told apart by its sender, and a reference may be anything."""
    if not spec.existing or given_as_reference(spec.existing) or not services.offered()[spec.kind].asks:
        return []
    parts = [*spec.containers, *spec.queues] or [spec.database or ""]
    return [(spec.existing.lower(), part.lower()) for part in parts]


def _hosts(review: Review) -> Iterator[_Claim]:
    for index, app in enumerate(review.answers.apps if review.answers else []):
        for host in app.ingress.domains:
            at = answer("apps", index, "ingress", "domains")
            yield _Claim(_DOMAIN, host, at, f"serve {host}", "Give each stage its own domains, or [] for none.")


def _identity(resource: object, deployment: d.Deployment) -> Hashable:
    """Equal for two stages' resources that Azure takes for one. None if that cannot be told."""
    if not isinstance(resource, d.Resource):
        return None
    if resource.id:
        # A reference is to each stage's own Terraform, where it may have any value.
        return None if resource.id.reference else str(resource.id).lower()
    name = resource.name
    if isinstance(resource, d.RoleAssignment):
        parts = [resource.role, _identity(resource.scope, deployment), _identity(resource.principal, deployment)]
    elif not isinstance(name, str | Unique):
        return None
    elif isinstance(resource, d.ResourceGroup):
        parts = [str(name).lower(), (deployment.subscription or "whichever is signed in to").lower()]
    elif isinstance(name, str) and kind_of(resource).arm_type in _GLOBAL:
        parts = [name.lower()]
    else:
        parts = [str(name).lower(), _identity(parent_of(resource), deployment)]
    return (type(resource), *parts) if all(parts) else None


def _subnets_overlap(planned: Mapping[str, d.Deployment], reviews: Mapping[str, Review]) -> Iterator[Finding]:
    taken: dict[Hashable, dict[IPv4Network, str]] = {}
    for stage, deployment in planned.items():
        subnets = [item for item in deployment.all(d.Subnet) if not item.existing and known(item.cidr)]
        answers = reviews[stage].answers
        if not subnets or not answers or not answers.network.vnet_id:
            continue
        earlier = taken.setdefault(_identity(subnets[0].network, deployment) or stage, {})
        ranges = [need(subnet.cidr) for subnet in subnets]
        if clash := next(((cidr, other) for cidr in ranges for other in earlier if cidr.overlaps(other)), None):
            at = answer("network", "reserved")
            message = f"{clash[0]} overlaps {clash[1]}, which {earlier[clash[1]]} has in the same VNet."
            fix = SetAnswer(at, list(map(str, sorted({*answers.network.reserved, *earlier}))), "Avoid its ranges")
            remedy = f"In {stage}, list the other stages' ranges as taken, or give it another part of the VNet."
            yield _signed(error(at, message, remedy, fix=fix), _RANGES, stage)
        earlier |= {cidr: stage for cidr in ranges if cidr not in earlier}


def _overlaps(planned: Mapping[str, d.Deployment]) -> Iterator[Finding]:
    spokes = [
        (stage, peering.network, peering.remote, cidr)
        for stage, deployment in planned.items()
        for peering in deployment.all(d.Peering)
        if isinstance(peering.network, d.Network) and isinstance(peering.remote, d.Network)
        if peering.remote.id and not peering.remote.id.reference
        for cidr in seen(peering.network.ranges)
    ]
    reported: set[str] = set()
    for (first, _, hub, taken), (stage, network, remote, cidr) in combinations(spokes, 2):
        if stage not in (first, *reported) and str(hub.id).lower() == str(remote.id).lower() and cidr.overlaps(taken):
            reported.add(stage)
            message = f"{cidr} overlaps {taken} of {first}, and both are peered with the {hub.title}."
            remedy = "Give each stage a range of its own."
            yield _signed(error(network.origin("ranges"), message, remedy), _RANGES, stage)


def _development_sizes(planned: Mapping[str, d.Deployment]) -> Iterator[Finding]:
    for stage in (stage for stage in planned if planned[stage].is_production):
        for item in planned[stage].created:
            if isinstance(item, d.DatabaseServer) and item.burstable:
                message = f"The {item.title} is burstable, a size for development: steady load is throttled."
                at, remedy = item.at.child("size"), f"Give it size: medium in {stage}."
                yield _signed(warning(at, message, remedy), _SIZE, stage)
            elif isinstance(item, d.Cache) and item.high_availability is False:
                message = f"The {item.title} has one node, which suits development: a failure empties it."
                at = item.at.child("high_availability")
                remedy = Sentence("Set ", key_to(beside(at.path), True), f" in {stage}.")
                yield _signed(warning(at, message, remedy), _SIZE, stage)
