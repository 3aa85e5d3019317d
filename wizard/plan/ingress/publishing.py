"""How each app is published: under its own domains or behind a front end, and with sign-in or without."""

from wizard.answers.addresses import given_as_reference
from wizard.answers.ingress import Ingress
from wizard.azure import domains as facts
from wizard.azure.sign_in import REDIRECT, SIGN_IN_VALUES
from wizard.deployment import App, Workspace
from wizard.deployment.domains import PublicZone
from wizard.deployment.findings import SetAnswer
from wizard.deployment.front_door import FrontDoor, FrontDoorWaf
from wizard.deployment.gateway import Gateway, GatewayWaf
from wizard.deployment.neighbours import DiagnosticSetting
from wizard.deployment.sign_in import SignIn
from wizard.deployment.values import Origin, answer
from wizard.plan.consistency import report
from wizard.plan.environment import add_workspace
from wizard.plan.ingress import domains, front_door, gateway, sign_in
from wizard.plan.planner import Planner

_KIND = answer("front_end", "kind")
# Source: https://learn.microsoft.com/azure/web-application-firewall/afds/waf-front-door-monitor. The gateway's is
# unconfirmed.
_LOG_CATEGORIES = {FrontDoor: "FrontDoorWebApplicationFirewallLog", Gateway: "ApplicationGatewayFirewallLog"}


def publish(planner: Planner) -> None:
    answers, front = planner.answers, planner.answers.front_end
    planned = {app.at.path: app for app in planner.all(App)}
    served = {planned["apps", index]: spec.ingress for index, spec in enumerate(answers.apps)}
    apps = {app: spec for app, spec in served.items() if spec.reach != "none" and spec.transport != "tcp"}
    names = _names(planner, apps)
    if zone_id := answers.dns_zone.existing:
        _refer_to_zone(planner, zone_id, [name for listed in names.values() for name in listed])
    fronted = {app: spec for app, spec in apps.items() if spec.reach == "internet" and front.kind != "none"}
    _check_front_end(planner, served, fronted)
    if fronted and front.kind == "front_door":
        front_door.add_front_door(planner, {app: names[app] for app in fronted})
    elif fronted:
        gateway.add_gateway(planner, {app: names[app] for app in fronted}, fronted)
    for app, spec in apps.items():
        if app not in fronted:
            domains.add_domains(planner, app, spec, names[app])
        sign_in.add_sign_in(planner, app, spec.sign_in, fronted=app in fronted)
    if any(item.action == REDIRECT and item.app in fronted for item in planner.all(SignIn)):
        policies: list[FrontDoorWaf | GatewayWaf] = [*planner.all(FrontDoorWaf), *planner.all(GatewayWaf)]
        for waf in policies:
            waf.unfiltered = list(SIGN_IN_VALUES) if waf.rule_sets else []
    if any(names.values()):
        domains.add_records(planner)
    _add_firewall_logs(planner)


def _names(planner: Planner, apps: dict[App, Ingress]) -> dict[App, dict[str, Origin]]:
    """Each app's usable domains, with their answers."""
    owners: dict[str, App] = {}
    names: dict[App, dict[str, Origin]] = {app: {} for app in apps}
    for app, spec in apps.items():
        for index, name in enumerate(spec.domains):
            at = app.at.child("ingress", "domains", index)
            if spec.reach == "environment":
                message = f"{name} would lead nowhere: only other apps reach {app.name}, and they use its name."
                report(planner, "publishing-conflict", at, message, "Let the internet or the VNet reach it.")
            elif name in owners:
                message = f"{name} is a domain of {owners[name].name} already."
                report(planner, "name-clash", at, message, "Give each domain once, to one app.")
            else:
                owners[name], names[app][name] = app, at
        if spec.certificate and not spec.domains:
            at = app.at.child("ingress", "certificate")
            report(planner, "answer-ignored", at, "A certificate has no effect without a domain.", "Add one.")
    return names


def _refer_to_zone(planner: Planner, zone_id: str, names: list[str]) -> None:
    at, zone = answer("dns_zone", "existing"), zone_id.rpartition("/")[2].lower()
    if given_as_reference(zone_id):
        message = "A reference hides the zone's name, which decides the records' names and which domains it holds."
        report(planner, "publishing-conflict", at, message, "Give the zone's ID.")
        return
    # Even with no domain in it, since azurerm needs the zone's provider to delete the last one's records.
    planner.refer(PublicZone, zone_id, facts.ZONE, at)
    if not any(facts.is_within(name, zone) for name in names):
        message = f"No app has a domain in the zone {zone}, so it gets no records."
        remedy = f"Give an app one such as www.{zone}, or remove the zone once this is applied."
        report(planner, "answer-ignored", at, message, remedy)


def _check_front_end(planner: Planner, served: dict[App, Ingress], fronted: dict[App, Ingress]) -> None:
    front = planner.answers.front_end
    if front.kind != "none" and not fronted:
        message = "The front end has nothing to serve: the internet reaches no app over HTTP."
        report(planner, "publishing-conflict", _KIND, message, "Let the internet reach an app, or choose no front end.")
    for app, spec in served.items():
        at = app.at.child("ingress")
        if front.closes_environment and spec.reach == "internet":
            tcp = "transport" if spec.transport == "tcp" else "extra_ports"
            if spec.transport == "tcp" or any(port.external for port in spec.extra_ports):
                message = "The front end is the only way in from the internet, and it carries no TCP."
                remedy = "Use HTTP, or let only the VNet reach it."
                report(planner, "publishing-conflict", at.child(tcp), message, remedy)
        if app not in fronted:
            continue
        for key in (key for key in ("allow_ips", "deny_ips") if getattr(spec, key)):
            message = "Behind a front end, the app sees the front end's addresses and not its visitors'."
            remedy = "Remove these, and add a custom rule for them to the WAF policy in the generated files."
            report(planner, "publishing-conflict", at.child(key), message, remedy)
        if spec.certificate and front.kind == "front_door":
            message = "Front Door issues the certificates for its domains itself."
            fix = SetAnswer(at.child("certificate"), None)
            report(planner, "answer-ignored", fix.at, message, "Remove this answer.", fix=fix)


def _add_firewall_logs(planner: Planner) -> None:
    """Azure keeps the web application firewall's log only if a diagnostic setting sends it somewhere."""
    if not planner.answers.front_end.logs:
        return
    for front in (*planner.all(FrontDoor), *planner.all(Gateway)):
        workspace = next(iter(planner.all(Workspace)), None) or add_workspace(planner, needed=True)
        at, logs = answer("front_end", "logs"), [_LOG_CATEGORIES[type(front)]]
        planner.add(
            DiagnosticSetting(name="firewall", label="firewall", at=at, target=front, logs=logs, workspace=workspace)
        )
