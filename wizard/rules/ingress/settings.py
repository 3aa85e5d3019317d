"""An app's ingress: ports, restrictions and sessions."""

from collections.abc import Iterator

from wizard.azure import addresses, limits, sources
from wizard.deployment import App, Cors, Dapr, Deployment, Environment, ExtraPort, Ingress, IpRule
from wizard.deployment.findings import ADD_VNET, SetAnswer, error, warning
from wizard.deployment.values import Maybe, Origin, need, seen
from wizard.rules.common import app_of, certain, own_subnet, repeats, within
from wizard.rules.engine import Findings, Topic, about, also
from wizard.wording import shown

rule = Topic("Ingress").rule


def _is_tcp(ingress: Ingress) -> bool:
    return need(ingress.transport) == "tcp"


def _exposed(part: Ingress | ExtraPort) -> tuple[Maybe[int], Origin]:
    """The port that callers use, which is the container's unless another is given."""
    if part.exposed_port:
        return part.exposed_port, part.origin("exposed_port")
    return part.port, part.origin("port")


@rule("port-range", Ingress, sources.INGRESS)
def port_range(ingress: Ingress, deployment: Deployment) -> Findings:
    """A port is from 1 to 65535, and is not 36985.

    Container Apps keeps 36985 for its own health checks.
    """
    # Azure finds the port of an HTTP app by itself if it is 0, but azurerm does not pass that on.
    if ingress.port != 0 or deployment.provider_of(ingress) == "azurerm":
        yield from _usable_ports(ingress)


@also("port-range", ExtraPort)
def extra_port_range(extra: ExtraPort, _: Deployment) -> Findings:
    yield from _usable_ports(extra)


@also("port-range", Dapr)
def dapr_port_range(dapr: Dapr, _: Deployment) -> Findings:
    if dapr.port:
        yield from within(dapr, "port", "Dapr's app port", *limits.PORTS)


def _usable_ports(part: Ingress | ExtraPort) -> Findings:
    for setting, words in (("port", "The container port"), ("exposed_port", "The exposed port")):
        if setting == "port" or part.exposed_port:
            yield from within(part, setting, words, *limits.PORTS)
        if getattr(part, setting) == limits.RESERVED_INGRESS_PORT:
            message = f"Port {limits.RESERVED_INGRESS_PORT} is reserved by Container Apps."
            yield error(part.origin(setting), message, "Choose another port.")


@rule("tcp-needs-vnet", Ingress, sources.INGRESS)
def tcp_needs_vnet(ingress: Ingress, deployment: Deployment) -> Findings:
    """TCP ports that reach beyond the environment have a VNet of your own.

    Azure refuses them with ContainerAppTcpRequiresVnet.
    """
    places = [extra.origin("external") for extra in need(ingress.extra_ports) if need(extra.external)]
    if _is_tcp(ingress) and need(ingress.external):
        places.append(ingress.origin("transport"))
    if places and not own_subnet(app_of(ingress, deployment).environment):
        message = "A TCP port that reaches beyond the environment needs a VNet of your own."
        remedy = "Give the environment a subnet, or keep the port inside the environment."
        yield from (error(at, message, remedy, ADD_VNET) for at in places)


@rule("exposed-port", Ingress, sources.INGRESS_SETTINGS)
def exposed_port(ingress: Ingress, _: Deployment) -> Findings:
    """Only TCP ingress has an exposed port, and it is not 80 or 443.

    The environment serves HTTP on those two.
    """
    if not _is_tcp(ingress):
        if need(ingress.exposed_port):
            message = f"Exposed port {ingress.exposed_port} is given, but the transport is {ingress.transport}."
            at = ingress.origin("exposed_port")
            yield error(at, message, "Remove it, or set the transport to tcp.", SetAnswer(at, None))
        return
    port, at = _exposed(ingress)
    if need(port) in limits.HTTP_PORTS:
        message = f"TCP ingress cannot be exposed on port {port}: 80 and 443 are kept for HTTP."
        yield error(at, message, "Give another exposed port, or use an HTTP transport.")


@rule("port-taken", Environment, sources.INGRESS)
def port_taken(environment: Environment, deployment: Deployment) -> Findings:
    """Each TCP port that reaches beyond an environment belongs to one app.

    They share the environment's one address, so Azure refuses the second.
    """
    yield from _taken_ports(environment, deployment)


@also("port-taken", Deployment)
def port_taken_in_existing(deployment: Deployment, _: Deployment) -> Findings:
    for environment in deployment.all(Environment):
        if environment.existing:
            yield from _taken_ports(environment, deployment)


def _taken_ports(environment: Environment, deployment: Deployment) -> Findings:
    apps = certain(deployment.linked(App, "environment", environment))
    claims = [(app, *_exposed(part)) for app in apps for part in _outward_ports(app)]
    for (app, port, at), (first, _, _) in repeats(claims, lambda claim: claim[1]):
        message = f"Port {port} is already exposed by the {first.title} in this environment."
        yield about(app, error(at, message, "Give one of them another exposed port."))


def _outward_ports(app: App) -> Iterator[Ingress | ExtraPort]:
    if isinstance(ingress := app.ingress, Ingress) and ingress.external is True:
        if ingress.transport == "tcp":
            yield ingress
        yield from (extra for extra in seen(ingress.extra_ports) if extra.external is True)


@rule("tcp-settings", Ingress, sources.apps_issue(375))
def tcp_settings(ingress: Ingress, _: Deployment) -> Findings:
    """TCP ingress has none of HTTP's settings: insecure connections, traffic labels, sticky sessions or CORS.

    Azure refuses the first three, and has nowhere to apply CORS.
    """
    if not _is_tcp(ingress):
        return
    remedy = "Remove it, or use an HTTP transport."
    for setting, words in (
        ("allow_insecure", "Allowing insecure connections"),
        ("sticky_sessions", "Session affinity"),
    ):
        if getattr(ingress, setting) is True:
            at = ingress.origin(setting)
            yield error(at, f"{words} does not apply to TCP ingress.", remedy, SetAnswer(at, None))
    if isinstance(ingress.cors, Cors):
        yield warning(ingress.cors.at, "CORS does not apply to TCP ingress.", remedy)
    for weight in need(ingress.traffic):
        if need(weight.label):
            yield error(weight.origin("label"), "A traffic label does not apply to TCP ingress.", remedy)


@rule("extra-ports", Ingress, sources.INGRESS)
def extra_ports(ingress: Ingress, _: Deployment) -> Findings:
    """An app has at most five extra ports, each with a container port of its own, and external only if the app is.

    Azure refuses the app otherwise.
    """
    extras = need(ingress.extra_ports)
    if len(extras) > limits.MAX_EXTRA_PORTS:
        message = f"There are {len(extras)} extra ports, and an app may have {limits.MAX_EXTRA_PORTS}."
        yield error(
            extras[limits.MAX_EXTRA_PORTS].at, message, "Remove some, split the app, or ask Azure support for more."
        )
    parts: list[Ingress | ExtraPort] = [ingress, *extras]
    for part, _first in repeats(parts, lambda part: part.port):
        yield error(part.origin("port"), f"Container port {part.port} is used twice.", "List each port once.")
    for part, first in repeats(parts if ingress.transport == "tcp" else parts[1:], lambda part: _exposed(part)[0]):
        if part.port != first.port:
            port, at = _exposed(part)
            yield error(at, f"Port {port} is exposed twice.", "Give one of them another exposed port.")
    for extra in extras:
        port, at = _exposed(extra)
        if need(extra.external) and not need(ingress.external):
            message = f"Port {port} is external, but the app's own ingress is not."
            yield error(extra.origin("external"), message, "Make the app external, or keep this port internal.")
        elif extra.external and port in limits.HTTP_PORTS:
            yield error(at, f"Port {port} is kept for the environment's HTTP traffic.", "Give another exposed port.")


@rule("ip-rules-mixed", Ingress, sources.IP_RESTRICTIONS)
def ip_rules_mixed(ingress: Ingress, _: Deployment) -> Findings:
    """An app's IP restrictions all allow, or all deny.

    Azure refuses a mixture.
    """
    rules = need(ingress.ip_rules)
    if odd := next((item for item in rules if need(item.allow) != need(rules[0].allow)), None):
        remedy = "Keep one kind. Allow rules already shut out everybody else."
        yield error(odd.origin("allow"), "The IP restrictions mix Allow and Deny rules.", remedy)


@rule("ip-rule-range", IpRule, sources.IP_RESTRICTIONS)
def ip_rule_range(restriction: IpRule, _: Deployment) -> Findings:
    """An IP restriction holds an IPv4 address or range.

    Azure takes no IPv6, host names or service tags there.
    """
    if not addresses.parse_range(text := need(restriction.cidr)):
        remedy = "Write it like 203.0.113.0/24, with /32 for one host."
        yield error(restriction.origin("cidr"), f"{shown(text)} is not an IPv4 range.", remedy)


@rule("sticky-sessions", Ingress, sources.STICKY_SESSIONS)
def sticky_sessions(ingress: Ingress, deployment: Deployment) -> Findings:
    """Sticky sessions are used only in single-revision mode.

    Azure refuses them with multiple revisions.
    """
    if need(ingress.sticky_sessions) and need(app_of(ingress, deployment).multiple_revisions):
        message = "Sticky sessions work only in single-revision mode."
        at = ingress.origin("sticky_sessions")
        yield error(at, message, "Turn them off, or use single-revision mode.", SetAnswer(at, False))


@rule("cors-origins", Cors, sources.CORS)
def cors_origins(cors: Cors, _: Deployment) -> Findings:
    """A CORS policy has origins, and names them if it allows credentials.

    Browsers refuse an answer that allows both credentials and every origin.
    """
    origins, at = need(cors.allowed_origins), cors.origin("allowed_origins")
    if not origins:
        yield warning(at, "The CORS policy allows no origin.", "Name at least one, or remove the policy.")
    if "*" in origins and cors.credentials is True:
        message = "CORS allows credentials from every origin, which browsers refuse."
        yield warning(at, message, "Name the origins, or do not allow credentials.")
    yield from within(cors, "max_age", "The CORS cache time", 0)
