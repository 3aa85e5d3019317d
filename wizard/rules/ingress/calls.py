"""How one workload calls another."""

import re

from wizard.azure import backing, sources
from wizard.deployment import App, Deployment, Hosted, Ingress, Workload
from wizard.deployment.contents import Address
from wizard.deployment.findings import warning
from wizard.deployment.values import known, need
from wizard.rules.engine import Findings, Topic
from wizard.rules.uses import addresses_of
from wizard.rules.workloads.container_settings import plain, sole_container, variables_of

rule = Topic("Ports and protocols").rule
_LOCALHOST = r"(localhost|127\.0\.0\.1)"
_LOCAL_SERVER = re.compile(rf"(jdbc:)?(postgres(ql)?|mysql|rediss?|amqps?|mongodb)(\+\w+)?://([^@/]*@)?{_LOCALHOST}\b")
_SERVER_VARIABLE = re.compile(r"(\w*_)?(DB|DATABASE|POSTGRES(QL)?|PG|MYSQL|REDIS|MONGO(DB)?|RABBITMQ)_?HOST")


@rule("app-address", Workload, backing.CALLS_SOURCE)
def app_address(workload: Workload, deployment: Deployment) -> Findings:
    """An app is called through its ingress: at http://NAME with no port, or with TCP at NAME:PORT.

    The container's own port is not open to other apps, so the call times out or is refused.
    """
    for address, at in addresses_of(workload, deployment):
        app = address.host.target
        if isinstance(app, App) and app is not workload and not app.existing and known(app.ingress):
            fault = _out_of_reach(address, app, workload) or _misdialled(address, app)
            if fault:
                yield warning(at, *fault)


def _out_of_reach(address: Address, app: App, caller: Workload) -> tuple[str, str] | None:
    if not isinstance(ingress := app.ingress, Ingress):
        return f"This calls the {app.title}, which has no ingress.", "Give it ingress; internal is enough."
    here = caller.environment if isinstance(caller, Hosted) else None
    there = app.environment
    apart = known(there) and not there.existing and (here is None or (known(here) and here is not there))
    if apart and (ingress.external is False or address.host.form == "name"):
        message = f"This address of the {app.title} works only within its environment, and the caller is outside."
        return message, "Make its ingress external and call its full host name, or share the environment."
    if address.host.form == "external" and ingress.external is False:
        message = f"The {app.title} has internal ingress, so its host name has .internal. before the domain."
        return message, "Use the fqdn of its ingress."
    return None


def _misdialled(address: Address, app: App) -> tuple[str, str] | None:
    ingress, port, by_name = app.ingress, address.port, address.host.form == "name"
    assert isinstance(ingress, Ingress)
    name = app.name if known(app.name) else "NAME"
    if not known(port) or port in [need(item.exposed_port or item.port) for item in need(ingress.extra_ports)]:
        return None
    if need(ingress.transport) == "tcp":
        exposed = need(ingress.exposed_port or ingress.port)
        dialled = port or {"http": 80, "https": 443}.get(address.scheme or "")
        if dialled not in (None, exposed):
            return f"This calls port {dialled}, but the {app.title} exposes {exposed}.", f"Call {name}:{exposed}."
        if not by_name and ingress.external is False:
            return f"Internal TCP ingress does not answer at the full host name of the {app.title}.", f"Call {name}."
    elif port not in (None, 80, 443):
        message = f"This calls port {port}, but the HTTP ingress of the {app.title} listens only on 80 and 443."
        return message, f"Call http://{name} with no port, or give the app TCP ingress."
    elif address.scheme == "https" and by_name:
        return f"No certificate covers the bare name of the {app.title}.", f"Call http://{name}, or its full host name."
    elif address.scheme == "http" and not by_name and ingress.allow_insecure is False:
        message = f"The {app.title} answers plain HTTP at its full host name with a redirect, which breaks a POST."
        return message, f"Call it with https, or at http://{name}."
    return None


@rule("server-on-localhost", Workload, sources.CONTAINERS)
def server_on_localhost(workload: Workload, _: Deployment) -> Findings:
    """A workload with one container does not look for its database, cache or broker on localhost.

    That is left from a developer's machine, and nothing listens there.
    """
    if not (container := sole_container(workload)):
        return
    for name, variable in (variables_of(container) or {}).items():
        text = plain(variable.value)
        if _LOCAL_SERVER.match(text) or (_SERVER_VARIABLE.fullmatch(name) and re.fullmatch(_LOCALHOST, text)):
            message = f"{name} points to localhost, but the {workload.title} has no other container."
            yield warning(variable.origin("value"), message, "Give the address of the service, or the app's name.")
