"""What `purpose: production` answers where the user has not. It replaces nothing that is deployed."""

from typing import Any

from wizard import deployment as d
from wizard.answers.gpus import gpu_of
from wizard.answers.mentions import Key, Sentence, beside, key_to
from wizard.answers.services import Service
from wizard.answers.workloads import App
from wizard.azure import limits, regions
from wizard.azure.services import offered
from wizard.deployment.findings import ADD_VNET, SetAnswer
from wizard.deployment.values import Origin, answer
from wizard.kinds import kind_of
from wizard.plan.consistency import report
from wizard.plan.kept import AUTOMATIC_VNET, NAMED_PRODUCTION, ONE_ZONE, PURGE_PROTECTION, ZONES
from wizard.plan.planner import Planner, identifier
from wizard.wording import listing

_ENVIRONMENT = "this"


def answer_for_production(planner: Planner) -> list[str]:
    """Fills in `planner.answers`, and gives what it chose, in words."""
    answers = planner.answers
    if answers.purpose is None and NAMED_PRODUCTION in planner.pins.kept:
        planner.kept.add(NAMED_PRODUCTION)
        answers = planner.answers = answers.model_copy(update={"purpose": "production"})
    chosen: list[str] = []
    update = _environment(planner, chosen)
    update["services"] = [
        spec.model_copy(update=_service(planner, spec, answer("services", index), chosen))
        for index, spec in enumerate(answers.services)
    ]
    if answers.purpose == "production":
        raised = [app.name for app in answers.apps if _gets_replicas(planner, app)]
        two = {"min_replicas": limits.ZONE_REPLICAS}
        update["apps"] = [app.model_copy(update=two) if app.name in raised else app for app in answers.apps]
        if raised:
            chosen.insert(0, f"at least two replicas of {listing(raised)}")
        update |= _safeguards(planner, chosen)
    planner.answers = answers.model_copy(update=update)
    return chosen


def _gets_replicas(planner: Planner, app: App) -> bool:
    """Not so an app that must run alone, nor one whose idle GPUs would cost thousands."""
    on_gpu = gpu_of(app, planner.answers.profiles)
    return app.min_replicas is None and app.max_replicas >= limits.ZONE_REPLICAS and not on_gpu


def _safeguards(planner: Planner, chosen: list[str]) -> dict[str, Any]:
    answers, update = planner.answers, dict[str, Any]()
    if answers.protect_data is None:
        update["protect_data"] = True
        chosen.append("protection against deleting data")
    if answers.alerts.databases is None and any(_is_database(spec) for spec in answers.services):
        update["alerts"] = answers.alerts.model_copy(update={"databases": True})
        chosen.append("alerts for the databases")
    if not answers.alerts.email:
        at = answer("alerts", "email")
        remedy = Sentence("Give an address in ", Key(at.path), ".")
        report(planner, "alerts-unheard", at, "Production's alerts show in the portal, and reach nobody.", remedy)
    if answers.front_end.kind != "none" and answers.front_end.logs is None:
        update["front_end"] = answers.front_end.model_copy(update={"logs": True})
        chosen.append("the firewall's logs")
    return update


def _is_database(spec: Service) -> bool:
    return "database" in offered()[spec.kind].asks and not spec.existing


def _environment(planner: Planner, chosen: list[str]) -> dict[str, Any]:
    answers, at = planner.answers, answer("environment", "zone_redundant")
    spec, kind = answers.environment, answers.network.kind
    if spec.zone_redundant is not None or spec.existing or not answers.has_environment or kind == "managed":
        return {}
    fix = [SetAnswer(at, True, "Use zones"), *([] if kind else [ADD_VNET])]
    if not _in_zones(planner, _ENVIRONMENT, at, "the environment, with its apps and its address", fix):
        return {}
    chosen.append("zones for the environment" if kind else "zones for the environment in a new VNet")
    if kind is None:
        planner.kept.add(AUTOMATIC_VNET)
    return {"environment": spec.model_copy(update={"zone_redundant": True})}


def _service(planner: Planner, spec: Service, at: Origin, chosen: list[str]) -> dict[str, Any]:
    record, production = offered()[spec.kind], planner.answers.purpose == "production"
    if spec.existing:
        return {}
    update: dict[str, Any] = {}
    is_fit = spec.size or spec.sku or (spec.private and "medium" not in record.private_sizes)
    if production and record.production_size and not is_fit:
        update["size"] = record.production_size
        chosen.append(f"a {record.production_size} {spec.name}")
    burstable = _is_database(spec) and (spec.sku.startswith("B_") if spec.sku else spec.size == "small")
    if "high_availability" in record.asks and spec.high_availability is None and not burstable:
        at, label = at.child("high_availability"), identifier(planner.lineage("services", spec.name).first_name)
        fix = [SetAnswer(at, True, "Use zones")]
        if _in_zones(planner, label, at, f"{spec.name}, with its data", fix, in_place=record.adds_zones_in_place):
            update["high_availability"] = True
            chosen.append(f"a second zone for {spec.name}")
    if production and "backup_days" in record.asks and spec.backup_days is None:
        update["backup_days"] = limits.BACKUP_DAYS[1]
        chosen.append(f"{limits.BACKUP_DAYS[1]} days of backups for {spec.name}")
    return update


def _in_zones(
    planner: Planner, label: str, at: Origin, what: str, fix: list[SetAnswer], *, in_place: bool = False
) -> bool:
    """Where zones are chosen at creation, what is deployed keeps what it has, whatever becomes of the purpose."""
    wanted = planner.answers.purpose == "production" and planner.answers.location in regions.WITH_ZONES
    if in_place:
        return wanted
    deployed = _deployed_in_zones(planner, label)
    if ZONES + label in planner.pins.kept or (wanted and deployed is not False):
        planner.kept.add(ZONES + label)
        return True
    if wanted:
        planner.kept.add(ONE_ZONE + label)
        message = f"This stays in one zone, since zones would replace {what}."
        remedy = Sentence("To replace it, set ", key_to(beside(at.path), True), ". Otherwise set it to false.")
        report(planner, "production-in-one-zone", at, message, remedy, fix=fix)
    return False


def _deployed_in_zones(planner: Planner, label: str) -> bool | None:
    """None for what is not deployed."""
    if ONE_ZONE + label in planner.pins.kept:
        return False
    wanted = planner.answers.purpose == "production"
    for item in planner.pins.last_run.deployment.created if wanted and planner.pins.last_run else ():
        if item.label == label and isinstance(item, d.Environment):
            return bool(item.zone_redundant)
        if item.label == label != _ENVIRONMENT and kind_of(item).access:
            return bool(getattr(item, "high_availability", None)) or getattr(item, "redundancy", "") == "ZRS"
    return None


def protects_the_vault(planner: Planner) -> bool:
    """Azure never takes purge protection off again."""
    if planner.answers.protect_data or PURGE_PROTECTION in planner.pins.kept:
        planner.kept.add(PURGE_PROTECTION)
    return PURGE_PROTECTION in planner.kept
