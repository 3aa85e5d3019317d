"""Alerts for server errors, restarts, failed jobs and full databases. Azure takes one rule for each resource."""

from collections.abc import Iterator

from wizard.answers.company import Alerts
from wizard.azure import monitor
from wizard.deployment import App, DatabaseServer, Hosted, Ingress, Resource
from wizard.deployment.alerts import ActionGroup, MetricAlert
from wizard.deployment.values import answer
from wizard.kinds import kind_of
from wizard.plan.consistency import report
from wizard.plan.naming import hyphenated
from wizard.plan.planner import Planner
from wizard.wording import count

_AT = answer("alerts", "email")


def add_alerts(planner: Planner) -> None:
    spec = planner.answers.alerts
    if not spec.email and planner.answers.purpose != "production":
        if spec != spec.unanswered():
            report(planner, "answer-ignored", _AT, "There are no alerts while they have no address.", "Give one.")
        return
    rules: list[tuple[Resource, str, monitor.Metric, int, str]]
    rules = [(workload, *rule) for workload in planner.all(Hosted) for rule in _rules(spec, workload)]
    for server in (item for item in planner.all(DatabaseServer) if spec.databases and not item.existing):
        rules.append((server, "disk", monitor.DISK_USED, 80, f"The disk of {server.label} is at least 80% full."))
        rules.append((server, "cpu", monitor.CPU_USED, 90, f"The CPU of {server.label} has been at least 90% busy."))
    if not rules and spec.email:
        report(planner, "answer-ignored", _AT, "No app or job has anything to alert on.", "Remove the address.")
        return
    short_name = planner.answers.name[: monitor.LONGEST_SHORT_NAME].rstrip("-")
    emails = list({address.lower(): address for address in spec.email}.values())
    group = None
    if emails:
        name = planner.named("ag")
        group = planner.add(ActionGroup(name=name, at=_AT, group=planner.group, short_name=short_name, emails=emails))
    for watched, fault, metric, threshold, description in rules:
        label = f"{watched.label}_{fault}"
        alert = MetricAlert(
            name=planner.named("alert", hyphenated(label)),
            label=label,
            at=_AT,
            group=planner.group,
            watched=watched,
            description=description,
            namespace=kind_of(watched).arm_type,
            metric=metric.name,
            aggregation=metric.aggregation,
            window=metric.window,
            dimension=metric.dimension,
            values=[metric.value] if metric.value else [],
            threshold=threshold,
            action_group=group,
        )
        planner.add(alert)


def _rules(spec: Alerts, workload: Hosted) -> Iterator[tuple[str, monitor.Metric, int, str]]:
    name = workload.name
    if not isinstance(workload, App):
        if spec.failed_jobs:
            yield "failures", monitor.FAILED_RUNS, 1, f"A run of {name} failed."
        return
    if spec.server_errors and isinstance(workload.ingress, Ingress) and workload.ingress.transport != "tcp":
        errors = count(spec.server_errors, "server error")
        yield "errors", monitor.SERVER_ERRORS, spec.server_errors, f"{name} gave at least {errors} in five minutes."
    if spec.restarts:
        times = count(spec.restarts, "time")
        yield "restarts", monitor.RESTARTS, spec.restarts, f"A replica of {name} has restarted at least {times}."
