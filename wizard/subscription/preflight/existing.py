"""What the answers call existing: whether it is there, and whether it keeps the rules that hold offline."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from ipaddress import IPv4Network
from typing import Any

from wizard import deployment as d
from wizard import rules
from wizard.azure import express, ids, regions, sources, subscriptions
from wizard.deployment.findings import Finding, SetAnswer, error, warning
from wizard.deployment.values import NotKnown, Unknown, answer, known, seen
from wizard.output import views
from wizard.plan import deployment_of
from wizard.reader.live import live_settings
from wizard.rules.engine import Findings
from wizard.subscription import replies
from wizard.subscription.errors import AzureError
from wizard.subscription.preflight.engine import question
from wizard.subscription.preflight.facts import Facts, unless_absent
from wizard.subscription.replies import Reply, at, understood
from wizard.wording import listing

# Those whose settings the rules read.
_JUDGED = (d.Subnet, d.Network, d.Registry, d.Environment, d.Vault)
_RANGE_RULES = ("subnet-overlap", "subnet-outside-vnet")

# The questions here report these, with the answer that mends each.
_REPORTED_HERE = ("admin-user-off",)


class _State(Reply):
    id: str
    state: str | None = at("properties.provisioningState", None)
    mode: str | None = at("properties.environmentMode", None)


def _named(deployment: d.Deployment) -> list[d.Resource]:
    return [item for item in views.looked_up(deployment) if item.id or isinstance(item, d.ResourceGroup)]


def _existing(*models: type[d.Resource]) -> Any:
    return lambda deployment: [item for item in _named(deployment) if isinstance(item, models)]


def _settings(resource: d.Resource, facts: Facts) -> dict[str, Any]:
    """Empty if it is not there, which is a finding of its own."""
    if (body := unless_absent(facts.live(resource))) is None:
        return {}
    understood(_State, body)
    return live_settings(type(resource), body)


@question("existing-missing", "The {}", _named, subscriptions.NOT_FOUND)
def existing_missing(resource: d.Resource, facts: Facts) -> Findings:
    """Everything that the answers call existing is there, and is ready.

    Otherwise the plan stops at its data source.
    """
    body = unless_absent(facts.live(resource))
    if body is None and facts.deployment.pipeline and facts.deployment.pipeline.group and resource is facts.place.group:
        yield warning(resource.at, f"The {resource.title} is not there yet.", "Apply the bootstrap folder first.")
    elif body is None:
        message = f"The {resource.title} was not found at {facts.place.id(resource)}."
        yield error(resource.at, message, "Correct the answer. On the screens, ctrl+l picks one from a list.")
    elif (state := understood(_State, body).state) not in (None, "Succeeded"):
        yield warning(resource.at, f"The {resource.title} is in the state {state}.", "Wait for it, or have it mended.")


@question("existing-unfit", "Whether the {} is empty", _existing(d.Subnet), sources.NETWORKS)
def subnet_in_use(subnet: d.Subnet, facts: Facts) -> Findings:
    """What exists is what the answers take it for: an empty subnet, a vault with roles, a registry's mode.

    Otherwise the plan stops at a precondition, or the workloads are refused.
    """
    facts.group_contents()
    environments = [item for item in facts.deployment.linked(d.Environment, "subnet", subnet) if not item.existing]
    body = unless_absent(facts.live(subnet))
    if environments and body and understood(replies.Subnet, body).in_use and not facts.is_deployed(environments[0]):
        message = f"The {subnet.title} is in use, and an environment needs a subnet to itself."
        yield warning(subnet.at, message, "Choose an empty subnet.")


@question("existing-unfit", "The region of the {}", _existing(d.Network), sources.NETWORKS)
def network_elsewhere(network: d.Network, facts: Facts) -> Findings:
    location, at = _settings(network, facts).get("location"), answer("location")
    used = facts.deployment.linked(d.Subnet, "network", network)
    if used and isinstance(location, str) and (region := regions.normalise(location)) != facts.region:
        message = f"The {network.title} is in {region}, and what uses its subnets must be there too."
        yield error(at, message, f"Deploy to {region}, or choose another VNet.", SetAnswer(at, region))


@question("existing-unfit", "The settings of the {}", _existing(d.Registry), sources.REGISTRY_ABAC)
def registry_differs(registry: d.Registry, facts: Facts) -> Findings:
    live, abac = _settings(registry, facts), answer("registry", "abac")
    if views.uses_admin_account(facts.deployment):
        if live.get("admin") is False:
            auth = answer("registry", "auth")
            message = f"The admin account of the {registry.title} is off."
            yield error(auth, message, "Pull with a managed identity.", SetAnswer(auth, "identity"))
    elif isinstance(mode := live.get("abac"), bool) and mode != (registry.abac is True):
        message = f"The {registry.title} is {'in' if mode else 'not in'} ABAC mode, so the role to pull has no effect."
        yield error(abac, message, f"Set registry.abac to {str(mode).lower()}.", SetAnswer(abac, mode))


@question("existing-unfit", "The settings of the {}", _existing(d.Vault), sources.VAULT_ROLES)
def vault_ignores_roles(vault: d.Vault, facts: Facts) -> Findings:
    if _settings(vault, facts).get("rbac") is False:
        message = f"The {vault.title} uses access policies, and ignores the roles that the workloads are given."
        yield error(vault.at, message, "Choose a vault that uses Azure roles, or have this one switched.")


@question("existing-unfit", "The settings of the {}", _existing(d.Environment), sources.NETWORKING)
def environment_differs(environment: d.Environment, facts: Facts) -> Findings:
    internal, expected = _settings(environment, facts).get("internal"), environment.expected_internal
    if isinstance(internal, bool) and expected is not None and internal != expected:
        reach, other = ("internet", "vnet") if internal else ("vnet", "internet")
        what = "internal, so the internet cannot reach" if internal else "public, so the internet could reach"
        for index, app in enumerate(facts.answers.apps):
            if app.ingress.reach == reach:
                where = answer("apps", index, "ingress", "reach")
                # Opening an app to the internet is never one key away.
                fix = SetAnswer(where, other) if internal else None
                remedy = f"Choose another environment, or set its reach to {other}."
                yield error(where, f"The {environment.title} is {what} {app.name}.", remedy, fix)


def _beyond_express(deployment: d.Deployment) -> list[d.Environment]:
    return [item for item in deployment.all(d.Environment) if item.existing and item.beyond_express]


@question("existing-unfit", "The mode of the {}", _beyond_express, express.OVERVIEW)
def environment_is_express(environment: d.Environment, facts: Facts) -> Findings:
    reply = facts.get(facts.place.id(environment), express.ENVIRONMENT_TYPE.partition("@")[2])
    if (body := unless_absent(reply)) and understood(_State, body).mode == express.EXPRESS:
        message = f"The {environment.title} is an Express one, which lacks {listing(environment.beyond_express)}."
        yield error(environment.at, message, "Choose another environment, or leave the answer out for a new one.")


def _if_any_is_judged(deployment: d.Deployment) -> list[str]:
    judged = _existing(*_JUDGED)(deployment)
    return [listing(item.title for item in judged)] if judged else []


@question("existing-unfit", "The rules on the {}", _if_any_is_judged, sources.NETWORKS)
def rules_on_what_exists(_: str, facts: Facts) -> Findings:
    """The design once more, with the settings that Azure holds where there were unknown ones."""
    design = deployment_of(facts.answers, facts.review.earlier_pins)
    others: list[d.Resource] = []
    judged: list[d.Resource] = _existing(*_JUDGED)(design)
    taken: list[SetAnswer] = []
    for resource in judged:
        # What cannot be read is listed as not checked by existing-missing.
        with suppress(AzureError, NotKnown):
            _fill(resource, _settings(resource, facts))
            if isinstance(resource, d.Network):
                subnets = list(_other_subnets(resource, design, facts))
                others += subnets
                taken += _range_fix(resource, subnets, facts)
    # What exists may have endpoints and roles that are not seen here.
    whole = replace(design, resources=[*others, *design.resources], complete=False)
    offline = {(item.rule, item.message) for item in facts.review.findings}
    given = {item.at.path for item in judged}
    for finding in rules.check(whole).findings:
        if (finding.rule, finding.message) not in offline and finding.rule not in _REPORTED_HERE:
            yield _with_fix(finding, given, taken)


def _with_fix(finding: Finding, given: set[Any], taken: list[SetAnswer]) -> Finding:
    if finding.rule in _RANGE_RULES and taken:
        remedy = f"Have the answers say what the VNet holds: {listing(_spelled(change) for change in taken)}."
        return finding._replace(at=taken[0].at, remedy=remedy, fix=tuple(taken))
    # A setting of something that exists is no answer, and its place is that of the ID.
    return finding._replace(fix=()) if any(change.at.path in given for change in finding.fix) else finding


def _spelled(change: SetAnswer) -> str:
    value = f"[{', '.join(change.value)}]" if isinstance(change.value, list) else change.value
    return f"`{change.at.path[-1]}: {value}`"


def _fill(resource: d.Resource, live: dict[str, Any]) -> None:
    for name, value in live.items():
        items = value if isinstance(value, list) else [value]
        # The role to pull follows from the answer, and a link would lead out of the design.
        if name != "abac" and not any(isinstance(item, Unknown | d.Resource) for item in items):
            setattr(resource, name, value)
            resource.origins[name] = resource.at
    for part in resource.walk():
        if part is not resource:
            part.at, part.origins = resource.at, {name: resource.at for name, _ in part.settings()}


def _other_subnets(network: d.Network, design: d.Deployment, facts: Facts) -> Iterator[d.Subnet]:
    """Those that share a VNet with subnets that the design creates."""
    ours = [item for item in design.linked(d.Subnet, "network", network) if not item.existing]
    if ours and (body := unless_absent(facts.live(network))):
        for subnet in understood(replies.Network, body).subnets:
            for text in subnet.ranges if not re.search(network.own_subnets, subnet.name) else ():
                with suppress(ValueError):
                    given = ids.parse(subnet.id, ids.SUBNET)
                    cidr = IPv4Network(text)
                    yield d.Subnet(name=subnet.name, existing=True, id=given, at=network.at, network=network, cidr=cidr)


def _range_fix(network: d.Network, others: list[d.Subnet], facts: Facts) -> list[SetAnswer]:
    spaces, given = seen(network.ranges), facts.answers.network
    if not (network.own_subnets and spaces):
        return []
    space = given.space if any(given.space.subnet_of(item) for item in spaces) else spaces[0]
    held = {*given.reserved, *(item.cidr for item in others if known(item.cidr))}
    reserved = [str(cidr) for cidr in sorted(held) if cidr.overlaps(space)]
    changes = [SetAnswer(answer("network", "reserved"), reserved, "Take the ranges from the VNet")]
    return changes if space == given.vnet_cidr else [*changes, SetAnswer(answer("network", "vnet_cidr"), str(space))]
