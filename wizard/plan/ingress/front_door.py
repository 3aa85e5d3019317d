"""Front Door, with an endpoint for each app that the internet reaches."""

from wizard.azure import front_ends
from wizard.deployment import App, Deployment, EnvVar, Resource, published
from wizard.deployment.domains import PublicZone
from wizard.deployment.findings import SetAnswer, Severity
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
from wizard.deployment.values import Attribute, Origin, answer, need, seen
from wizard.plan.consistency import report
from wizard.plan.ingress.domains import label_of, slug
from wizard.plan.kept import ONCE_CLOSED, STANDARD_FRONT_DOOR
from wizard.plan.naming import hyphenated
from wizard.plan.planner import Planner

_AT, _PRIVATE = answer("front_end", "kind"), answer("front_end", "private")


def choose_tier(planner: Planner) -> None:
    """Answers `private` where the user has not, before anything that depends on it is planned."""
    spec = planner.answers.front_end
    if spec.kind == "front_door" and spec.private is None:
        chosen = spec.model_copy(update={"private": not planner.keeps(STANDARD_FRONT_DOOR)})
        planner.answers = planner.answers.model_copy(update={"front_end": chosen})


def add_front_door(planner: Planner, apps: dict[App, dict[str, Origin]]) -> None:
    spec, environment = planner.answers.front_end, planner.environment
    assert environment
    sku = front_ends.PREMIUM if spec.private else front_ends.STANDARD
    placed = {"at": _AT, "group": planner.group, "location": front_ends.GLOBAL, "sku": sku}
    profile = planner.add(FrontDoor(name=planner.named("afd"), **placed))  # type: ignore[arg-type]
    if len(apps) > (most := front_ends.MOST_ENDPOINTS[sku]):
        message = f"The internet reaches {len(apps)} apps, and this Front Door is documented to take {most} endpoints."
        remedy = "Ask Azure for more, or split the project."
        report(planner, "publishing-conflict", _AT, message, remedy, Severity.WARNING)
    if spec.private and environment.existing:
        environment.expected_internal, environment.linked_only = environment.expected_internal or None, True
    elif spec.private:
        environment.public_access, environment.origins["public_access"] = False, _PRIVATE
        if not environment.internal:
            planner.kept.add(ONCE_CLOSED)
    protected = [item for app, names in apps.items() for item in _serve(planner, profile, app, names)]
    waf = FrontDoorWaf(
        name=planner.names.compact("fdfp", front_ends.WAF_NAME.longest),
        mode=spec.waf.title(),
        rule_sets=list(front_ends.FRONT_DOOR_RULES) if spec.private else [],
        rate_limit=spec.rate_limit,
        **placed,  # type: ignore[arg-type]
    )
    planner.add(FrontDoorSecurity(name="waf", at=_AT, profile=profile, waf=planner.add(waf), protects=list(protected)))


def _serve(planner: Planner, profile: FrontDoor, app: App, names: dict[str, Origin]) -> list[Resource]:
    """Gives the endpoint and the domains, for the firewall to protect."""
    at, name, host = app.at.child("ingress", "reach"), hyphenated(app.label), Attribute(app, "fqdn")
    stem = planner.global_name("fde", front_ends.LONGEST_ENDPOINT, name)
    endpoint = planner.add(
        FrontDoorEndpoint(name=stem, label=app.label, at=at, location=profile.location, profile=profile)
    )
    group = planner.add(OriginGroup(name=name, label=app.label, at=at, profile=profile, probe_path=None))
    origin = FrontDoorOrigin(name=name, label=app.label, at=_AT, origin_group=group, host=host, host_header=host)
    if planner.answers.front_end.private:
        region = front_ends.link_region(planner.answers.location)
        origin.link = OriginLink(at=_PRIVATE, target=need(app.environment), type=front_ends.LINK_TYPE, location=region)
        # The README has the step.
        origin.silenced.add("origin-link-pending")
    else:
        variable = EnvVar(at=_AT, name=front_ends.ID_VARIABLE, value=Attribute(profile, "front_door_id"))
        variables = seen(seen(app.containers)[0].env)
        if all(item.name != variable.name for item in variables):
            variables.append(variable)
        # The rule only advises, since other people's code may well check the header.
        origin.silenced.add("origin-bypassed")
        message = f"Anybody can bypass Front Door Standard and its firewall, by calling {app.name} directly."
        remedy = f"Use Premium, or have the app's code refuse requests without your {front_ends.ID_HEADER}."
        fix = SetAnswer(_PRIVATE, True, "Use Premium, with Private Link")
        report(planner, "origin-bypassed", _PRIVATE, message, remedy, Severity.WARNING, fix)
    origin.after.append(app)
    planner.add(origin)

    def route(route_name: str, label: str, *served: FrontDoorDomain) -> None:
        settings = {"endpoint": endpoint, "origin_group": group, "domains": list(served), "default_domain": not served}
        protocols = {"protocols": ["Http", "Https"], "forwarding": "HttpsOnly"}
        planner.add(FrontDoorRoute(name=route_name, label=label, at=at, after=[origin], **settings, **protocols))  # type: ignore[arg-type]

    route("default", app.label)
    protected: list[Resource] = [endpoint]
    for domain_name, domain_at in names.items():
        if len(domain_name) > front_ends.LONGEST_DOMAIN:
            message = f"Front Door issues no certificate for a name of over {front_ends.LONGEST_DOMAIN} characters."
            report(planner, "publishing-conflict", domain_at, message, "Use a shorter name.")
        zone = published.zone_of(domain_name, Deployment(resources=[*planner.all(PublicZone)]))
        label = label_of(domain_name)
        domain = FrontDoorDomain(
            name=slug(domain_name), label=label, at=domain_at, profile=profile, host=domain_name, zone=zone
        )
        protected.append(planner.add(domain))
        route(slug(domain_name), f"{app.label}_{label}", domain)
    return protected
