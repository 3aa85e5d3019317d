"""Follows services and workloads through renames, restores and hand-overs, so that each stays what it is in Azure."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from wizard.answers.questions import applies, questions
from wizard.answers.references import source_of
from wizard.answers.services import WITH_THE_DATA, Service
from wizard.answers.workloads import Workload
from wizard.azure import ids, limits
from wizard.azure.services import offered
from wizard.deployment import DatabaseServer
from wizard.deployment.compare import is_named
from wizard.deployment.findings import SetAnswer, Severity, respelling
from wizard.deployment.values import Origin, answer
from wizard.plan.consistency import report
from wizard.plan.network import vnet as network
from wizard.plan.planner import LastRun, Lineage, Planner
from wizard.wording import did_you_mean

_SIZE = {"size", "sku"}
_Named = TypeVar("_Named", Service, Workload)


def trace_lineages(planner: Planner) -> None:
    """Fills `planner.lineages`, and gives the services in `planner.answers` what they inherit."""
    answers, last = planner.answers, planner.pins.last_run
    workloads = [(answer(*path), spec) for path, spec in answers.placed()]
    _follow_renames(planner, "workloads", workloads, last.answers.workloads if last else None)
    placed = [(answer("services", index), spec) for index, spec in enumerate(answers.services)]
    earlier = _follow_renames(planner, "services", placed, last.answers.services if last else None)
    done: dict[str, Service] = {}
    # A source comes before its copy.
    for at, spec in sorted(placed, key=lambda item: bool(source_of(item[1].restore))):
        lineage, was = planner.lineage("services", spec.name), earlier.get(spec.name)
        if was and was.kind != spec.kind:
            if was.name != spec.name:
                message = f"{was.name} is of the kind {was.kind}, and a rename cannot make it {spec.kind}."
                report(planner, "renamed-from", at.child("renamed_from"), message, "Remove this, or keep the kind.")
            lineage, was = Lineage(lineage.first_name), None
        if spec.existing:
            lineage = _handed_over(planner, spec, was, lineage)
        elif was and was.existing:
            lineage = Lineage(lineage.first_name, password_of=lineage.password_of)
        if is_restore(spec):
            lineage = _restored(planner, spec, at.child("restore"), was, lineage, done, earlier)
        planner.lineages[f"services/{spec.name}"] = lineage
        done[spec.name] = _completed(spec, lineage)
    services = [_completed(spec, planner.lineage("services", spec.name)) for spec in answers.services]
    planner.answers = answers.model_copy(update={"services": services})


def is_restore(spec: Service) -> bool:
    return bool(source_of(spec.restore) or spec.restore.at) and _applies("restore", spec)


def _applies(key: str, spec: Service) -> bool:
    return applies(questions(Service)[key].question, spec.__dict__)


def _completed(spec: Service, lineage: Lineage) -> Service:
    given = {key for key in spec.model_fields_set if getattr(spec, key) is not None}
    if given & _SIZE:
        given |= _SIZE
    taken = {key: value for key, value in lineage.inherited.items() if key not in given and _applies(key, spec)}
    return spec.model_copy(update=taken) if taken else spec


def _follow_renames(
    planner: Planner, section: str, placed: Sequence[tuple[Origin, _Named]], last: Sequence[_Named] | None
) -> dict[str, _Named]:
    """Gives, by each present name, what it was in the last run."""

    def pinned(name: str) -> Lineage:
        return planner.pins.lineages.get(f"{section}/{name}") or Lineage(name)

    before = {spec.name: spec for spec in last or ()}
    present = {spec.name for _, spec in placed}
    gone = [spec for spec in before.values() if spec.name not in present]
    by_old_name = {name: spec for spec in gone for name in (pinned(spec.name).first_name, spec.renamed_from) if name}
    earlier: dict[str, _Named] = {}
    for at, spec in placed:
        old, was = spec.renamed_from, before.get(spec.name)
        if not was or old not in (None, spec.name, was.renamed_from, pinned(spec.name).first_name):
            was = before.get(old or "") or by_old_name.get(old or spec.name)
        if was:
            earlier[spec.name], lineage = was, pinned(was.name)
        elif last is None:
            lineage = planner.pins.lineages.get(f"{section}/{spec.name}") or Lineage(old or spec.name)
        else:
            lineage = Lineage(spec.name)
            if old and old != spec.name:
                at, names = at.child("renamed_from"), [item.name for item in gone]
                message = f"None of the {section} that this folder was last written with is named {old}."
                remedy = f"{did_you_mean(old, names)}Give the name that it had, or remove this if it is new."
                report(planner, "renamed-from", at, message, remedy, fix=respelling(at, old, names))
        planner.lineages[f"{section}/{spec.name}"] = lineage
    _refuse_two_heirs(planner, section, placed)
    return earlier


def _refuse_two_heirs(planner: Planner, section: str, placed: Sequence[tuple[Origin, _Named]]) -> None:
    heirs: dict[str, _Named] = {}
    for at, spec in placed:
        first = planner.lineage(section, spec.name).first_name
        other = heirs.setdefault(first, spec)
        # Workloads have only their secrets from it, and a clash of those is found by itself.
        if other.name != spec.name and (section == "services" or first in (spec.renamed_from, other.renamed_from)):
            message = f"Both {other.name} and {spec.name} would be what was first deployed as {first}."
            remedy = "Only one can continue it. Remove the other, or give it a name that was never used."
            report(planner, "renamed-from", at.child("renamed_from" if spec.renamed_from else "name"), message, remedy)


def _handed_over(planner: Planner, spec: Service, was: Service | None, lineage: Lineage) -> Lineage:
    """A service of ours that is now given by its ID is reached as before, and with the same password."""
    last = planner.pins.last_run
    if not last or (was and str(was.existing).lower() == str(spec.existing).lower()):
        return lineage
    given = ids.parse(str(spec.existing), offered()[spec.kind].arm_type)
    at = answer("services", last.answers.services.index(was)) if was and not was.existing else None
    ours = (item for item in last.deployment.created if given and item.at == at and is_named(item, given.name))
    if not was or not (same := next(ours, None)):
        return Lineage(lineage.first_name)
    was = _completed(was, lineage)
    inherited = {"private": network.is_private(same) or None, **login_of(planner, was)}
    password_of = lineage.password_of or lineage.first_name
    return Lineage(lineage.first_name, password_of=password_of, inherited=_given(inherited))


def login_of(planner: Planner, spec: Service) -> dict[str, str]:
    return {"user": spec.user or "app", "database": spec.database or planner.answers.name.replace("-", "_")}


def _given(answers: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in answers.items() if value not in (None, [])}


def _restored(
    planner: Planner,
    spec: Service,
    at: Origin,
    was: Service | None,
    lineage: Lineage,
    done: Mapping[str, Service],
    earlier: Mapping[str, Service],
) -> Lineage:
    name, time = source_of(spec.restore), spec.restore.at
    if not name or not time:
        key = "at" if name else "from"
        message = "A restore needs both the server and the time."
        report(planner, "answer-missing", at.child(key), message, f"Give {key}.")
        return lineage
    servers = {item.name: item for item in done.values() if item.kind == spec.kind and not item.existing}
    if not (source := servers.get(name)):
        message = f"No other {offered()[spec.kind].title} server that this design creates is named {name}."
        if lineage.restored:
            remedy = f"If {spec.name} has been restored, remove this. That replaces nothing."
            report(planner, "restore", at.child("from"), message, remedy, fix=SetAnswer(at, None))
        else:
            remedy, fix = f"{did_you_mean(name, servers)}Name one.", respelling(at.child("from"), name, servers)
            report(planner, "restore", at.child("from"), message, remedy, fix=fix)
        return lineage
    if was and not lineage.restored:
        message = f"{was.name} is deployed already, and Azure restores only into a new server."
        report(planner, "restore", at, message, "Add a service under a new name, and restore into that.")
        return lineage
    if not was or was.restore.at != time:
        _check_time(planner, spec, source, at.child("at"), was=earlier.get(name))
    if was and was.restore.at != time:
        message = f"If {spec.name} has been restored already, another time changes nothing."
        report(planner, "restore", at.child("at"), message, "To restore again, add another service.", Severity.WARNING)
    if lineage.restored:
        return lineage
    _check_likeness(planner, spec, source, Origin(at.path[:-1]))
    theirs = planner.lineage("services", name)
    inherited = _given({key: getattr(source, key) for key in WITH_THE_DATA})
    return Lineage(lineage.first_name, True, theirs.password_of or theirs.first_name, inherited)


def _check_time(planner: Planner, spec: Service, source: Service, at: Origin, *, was: Service | None) -> None:
    time, last = str(spec.restore.at), planner.pins.last_run
    age = datetime.now(UTC) - datetime.fromisoformat(time)
    if age < timedelta():
        report(planner, "restore", at, f"{time} is in the future.", "Give a time before the damage was done.")
    elif not last:
        # Without a record, this may be a restore that was done long ago.
        return
    elif not was:
        message = f"{source.name} is new too, so it has no backups from then."
        report(planner, "restore", at, message, "Restore from a server that is deployed.", Severity.WARNING)
    elif age > timedelta(days=(days := _backup_days(last, was))):
        message = f"{time} is {age.days} days ago, and the backups of {source.name} go back {days} at most."
        report(planner, "restore", at, message, "Give a later time.", Severity.WARNING)


def _backup_days(last: LastRun, was: Service) -> int:
    """Of a server as it is deployed."""
    usual, most = limits.BACKUP_DAYS
    at = answer("services", last.answers.services.index(was))
    days = next((server.backup_days for server in last.deployment.all(DatabaseServer) if server.at == at), most)
    return days if isinstance(days, int) else usual


def _check_likeness(planner: Planner, spec: Service, source: Service, at: Origin) -> None:
    """Azure copies these whatever it is asked, and the next apply would then replace the copy."""
    wanted = {
        "user": login_of(planner, source)["user"],
        "version": source.version or offered()[source.kind].usual_version,
        "disk": source.disk,
    }
    for key, value in wanted.items():
        own = getattr(spec, key) if key in spec.model_fields_set else None
        if own is not None and (own < value if key == "disk" else own != value):
            message = f"A copy of {source.name} has its {key}, {value}."
            remedy = "Leave this out. What can be changed, you can change once it is restored."
            report(planner, "restore", at.child(key), message, remedy, fix=SetAnswer(at.child(key), None))
