"""The order in which the parts are planned."""

from dataclasses import replace
from ipaddress import IPv4Network
from typing import NamedTuple

from wizard.answers.project import Answers
from wizard.deployment import Backend, Deployment, Password
from wizard.deployment.findings import Finding
from wizard.deployment.values import answer
from wizard.plan import backing, consistency, environment, groups, hosted, inheritance, placeholders, services, supply
from wizard.plan.company import apply_company_rules
from wizard.plan.express import choose_mode
from wizard.plan.ingress.front_door import choose_tier
from wizard.plan.ingress.gateway import guard_gateway_subnet
from wizard.plan.ingress.publishing import publish
from wizard.plan.lineage import trace_lineages
from wizard.plan.network import closing, egress, layout
from wizard.plan.network import vnet as network
from wizard.plan.network.hub import open_to_the_hub
from wizard.plan.offers import Offer
from wizard.plan.pipeline import backend_of, plan_pipeline
from wizard.plan.planner import Lineage, Pins, Planner
from wizard.plan.production import answer_for_production
from wizard.plan.registry_cache import add_cache_rules
from wizard.plan.rotation import restart_readers


class Planned(NamedTuple):
    deployment: Deployment
    findings: list[Finding]
    """About answers that contradict each other. Azure's rules are checked on the deployment."""
    pins: Pins
    for_production: list[str]
    """What its purpose chose, in words."""


def plan(answers: Answers, pins: Pins | None = None) -> Planned:
    planner = Planner(answers, pins or Pins())
    deployment, ranges, for_production = _assemble(planner)
    consistency.check(planner, deployment)
    internal = planner.environment.internal if planner.environment and planner.environment.subnet else None
    internal = internal if isinstance(internal, bool) else None
    lineages = {key: item for key, item in planner.lineages.items() if item != Lineage(key.partition("/")[2])}
    rotated = {item.label: str(item.rotated) for item in planner.all(Password) if item.rotated}
    pins = Pins(ranges, internal, frozenset(planner.kept), lineages=lineages, rotated=rotated)
    return Planned(deployment, list(dict.fromkeys(planner.findings)), pins, for_production)


def deployment_of(answers: Answers, pins: Pins) -> Deployment:
    """The same deployment, without the search for answers that contradict each other."""
    return _assemble(Planner(answers, pins))[0]


def _assemble(planner: Planner) -> tuple[Deployment, dict[str, str], list[str]]:
    answers = planner.answers
    inheritance.complete_workloads(planner)
    trace_lineages(planner)
    for_production = answer_for_production(planner)
    choose_tier(planner)
    vnet_is_for = closing.choose_network(planner)
    services.add_group(planner)
    network.add_subnets(planner)
    environment.add_environment(planner)
    services.add_registry(planner)
    services.add_identity(planner)
    network.add_private_registry(planner)
    backing.add_services(planner)
    hosted.add_apps_and_jobs(planner)
    groups.add_container_groups(planner)
    add_cache_rules(planner)
    publish(planner)
    supply.supply_workloads(planner)
    restart_readers(planner)
    placeholders.add_placeholders(planner)
    choose_mode(planner)
    ranges = layout.lay_out(planner)
    egress.add_ways_out(planner)
    guard_gateway_subnet(planner)
    closing.price_the_vnet(planner, vnet_is_for)
    open_to_the_hub(planner)
    pipeline = plan_pipeline(planner)
    apply_company_rules(planner)
    deployment = Deployment(
        name=answers.name,
        resources=planner.resources,
        tags=dict(answers.tags),
        provider=answers.provider,
        provider_version=answers.provider_version if answers.provider == "azurerm" else None,
        subscription=consistency.subscription_of(planner),
        backend=_backend(answers) or backend_of(planner, pipeline),
        registers_providers=answers.permissions.register_providers and not pipeline,
        pipeline=pipeline,
        is_production=planner.answers.purpose == "production",
        protects_data=bool(planner.answers.protect_data),
        outputs=planner.outputs,
        service_names=[spec.name for spec in answers.services],
        roles_to_request=planner.roles_to_request,
        allowances_to_request=planner.allowances_to_request,
    )
    return deployment, ranges, for_production


def offers_of(answers: Answers) -> dict[str, Offer]:
    """What each of the services gives, by its name."""
    planner = Planner(answers, Pins())
    backing.add_services(planner)
    return planner.offers


def suggest_subnet(answers: Answers, pins: Pins | None = None) -> IPv4Network | None:
    """A free range for the environment, with room to grow, or None if the VNet has none."""
    pins = pins or Pins()
    unsized = answers.model_copy(update={"network": answers.network.model_copy(update={"subnet_cidr": None})})
    others = {label: cidr for label, cidr in pins.ranges.items() if label != network.APPS}
    cidr = plan(unsized, replace(pins, ranges=others)).pins.ranges.get(network.APPS)
    return IPv4Network(cidr) if cidr else None


def _backend(answers: Answers) -> Backend | None:
    state = answers.state
    if state.kind == "local" or not state.storage_account:
        return None
    key = state.key or f"{answers.name}.tfstate"
    return Backend(at=answer("state"), storage_account=state.storage_account, container=state.container, key=key)
