"""Who reaches each app, on which port and by which transport."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from wizard.answers.mentions import Sentence, key_to
from wizard.azure import limits
from wizard.azure.known_images import CUSTOMARY_PORTS, GRPC_PORTS
from wizard.compose import images, probes, roles
from wizard.compose.calls import Call, port_number
from wizard.compose.dockerfile import expanded
from wizard.compose.forms import Port
from wizard.compose.notes import MAKE_PUBLIC, app_key
from wizard.compose.service import Service
from wizard.compose.text import Place, Text
from wizard.wording import listing

_PORT_VARIABLE = re.compile(r"(?i)((http|app|server|listen|web)_)?(http_)?ports?|aspnetcore_http_ports")
_ADDRESS = re.compile(r"""(?:0\.0\.0\.0|\[::\]|//[+*]):(\d{2,5})\b|--port["',= ]+(\d{2,5})\b""")
_CLOSE = Sentence("set ", key_to(app_key("ingress.reach"), "environment"))
_NOT_HTTP = images.STORE_PORTS | images.OTHER_PORTS


@dataclass
class Reach:
    port: int
    public: bool = False
    tcp: bool = False
    called: bool = False
    extra_ports: list[int] = field(default_factory=list)

    def port_for_callers(self, port: int) -> int:
        return 80 if port == self.port and not self.tcp else port

    def answers(self) -> dict[str, Any]:
        answers: dict[str, Any] = {"reach": "internet" if self.public else "environment", "port": self.port}
        if self.tcp:
            answers["transport"] = "tcp"
        elif self.called and not self.public:
            # Callers say http://, and a redirect to HTTPS can break them. Source: Azure/azure-dev#3021.
            answers["allow_insecure"] = True
        return answers | {"extra_ports": [{"port": port} for port in self.extra_ports]}


def listening_ports(service: Service) -> list[Port]:
    """Every sign of a port, the surest first."""
    found = [*roles.web_ports(service, service.ports), *service.ports]
    labelled = [value for key, value in service.tree("labels").items() if key.endswith("loadbalancer.server.port")]
    labelled += [value for key, value in service.env.items() if key == "VIRTUAL_PORT"]
    found += [port for text in labelled if isinstance(text, Text) for port in _port(text, text.at)]
    if service.software.role == "store" and service.software.port:
        found = sorted([*found, *service.exposed], key=lambda port: port.target != service.software.port)
    found += service.exposed
    variables = service.variables
    command = service.words or [text for text in [service.dockerfile.command] if text]
    if command and (address := _ADDRESS.search(expanded(command[0].piece(" ".join(command)), variables))):
        found += _port(address[1] or address[2], command[0].at)
    # A service with a command of its own is often a worker, which shares these with the web app and listens nowhere.
    if not (service.built and service.words):
        found += _in_variables(service.env)
        found += [*roles.web_ports(service, list(service.dockerfile.ports)), *service.dockerfile.ports]
        found += _in_variables(variables)
        own = (value for name, value in service.env.items() if name.upper().endswith(("_SERVER_PORT", "_LISTEN_PORT")))
        found += [port for value in own for port in _port(value, value.at)]
    if check := probes.target(service):
        found += _port(str(check.port), check.at)
    found += _port(str(service.software.port), service.at("image"))
    unusable = {*images.DEBUG_PORTS, limits.RESERVED_INGRESS_PORT} - {service.software.port}
    return [port for port in found if port.protocol == "tcp" and port.target not in unusable]


def _in_variables(variables: Mapping[Any, Text]) -> Iterator[Port]:
    for name, value in variables.items():
        if address := _ADDRESS.search(value):
            yield from _port(address[1] or address[2], value.at)
        elif _PORT_VARIABLE.fullmatch(name):
            yield from _port(value, value.at)


def _port(text: str, at: Place) -> list[Port]:
    return [Port(at, number, number)] if (number := port_number(text)) else []


class Network:
    def __init__(self, apps: list[Service], everything: list[Service], calls: list[Call]) -> None:
        self._ports = {app: listening_ports(app) for app in apps}
        self._calls: dict[Service, list[Call]] = {service: [] for service in everything}
        by_name = {service.name: service for service in everything}
        self._needs = {one: {by_name[name] for name in one.dependencies if name in by_name} for one in everything}
        for call in calls:
            if call.counts:
                self._calls[call.target].append(call)
                self._needs[call.caller].add(call.target)
        self._alone = len(everything) == 1
        self.candidates = [app for app in apps if self._may_be_public(app)]
        self.front_door = roles.front_door(self.candidates, self._needs)
        self.reach = {app: reach for app in apps if (reach := self._reach(app))}

    def is_needed(self, service: Service) -> bool:
        return any(service in needed for needed in self._needs.values())

    def needs(self, service: Service) -> set[Service]:
        return self._needs[service]

    def is_called(self, service: Service) -> bool:
        """Whether some text names it, which `depends_on` alone does not."""
        return bool(self._calls[service])

    def stands_for(self, app: Service) -> Service:
        """The front door, if that is a proxy before this app."""
        door = self.front_door
        return door if door and door.software.role == "proxy" and app in self._needs[door] else app

    def _may_be_public(self, app: Service) -> bool:
        if roles.is_store(app) or roles.is_tool(app):
            return False
        if not (app.ports or self._alone or roles.is_routed(app)) or not (port := self._public_port(app)):
            return False
        # An unusual port that others call, and never by HTTP, serves a protocol of its own.
        calls = [call for call in self._calls[app] if call.port == port.target]
        return not calls or port.target in CUSTOMARY_PORTS or any(call.is_http for call in calls)

    def _public_port(self, app: Service) -> Port | None:
        ports = app.ports if app.ports and not roles.is_routed(app) else self._ports[app]
        ports = [port for port in ports if port.target != limits.RESERVED_INGRESS_PORT]
        open_ports = [port for port in ports if not port.local or roles.is_routed(app)]
        return next(iter(roles.web_ports(app, open_ports)), None)

    def _reach(self, app: Service) -> Reach | None:
        calls, ports = self._calls[app], self._ports[app]
        callers = [other for other, needed in self._needs.items() if app in needed and other is not app]
        called = Counter(call.port for call in calls if call.port and call.port != limits.RESERVED_INGRESS_PORT)
        if app is self.front_door and (public := self._public_port(app)):
            reach = Reach(public.target, public=True)
            remedy = Sentence("It has no sign-in of Azure's. To close it, ", _CLOSE, ".")
            message = f"{app.name} is public: everybody can reach its port {reach.port}, over HTTPS."
            app.note("guessed", public.at, message, remedy)
            if reach.port in (443, 8443):
                problem = f"{app.name} serves only HTTPS, and ingress passes plain HTTP on."
                app.obstacle(public.at, problem, "Let it serve HTTP, and name that port.", "ingress")
        elif called or (ports and (callers or app.ports or app.exposed or roles.is_store(app) or roles.is_routed(app))):
            port = max(called, key=lambda port: (port == 80, port != 443, called[port])) if called else ports[0].target
            reach = Reach(port, tcp=self._needs_tcp(app, port, bool(callers)), called=bool(callers))
            self._note_private(app, reach, None if called else ports[0])
        else:
            if calls or self._alone:
                message = f"Nothing says which port {app.name} listens on, so nobody can reach it."
                app.obstacle(app.name.at, message, "If it serves, give it ingress with a port.", "ingress")
            elif callers:
                message = f"{app.name} has no ingress, as nothing says that it listens on a port."
                app.note("guessed", app.name.at, message, "If others call it, give it ingress.")
            return None
        others = [port for port in called if port != reach.port and port not in limits.HTTP_PORTS]
        reach.extra_ports = others[: limits.MAX_EXTRA_PORTS]
        self._note_calls(app, reach, callers)
        return reach

    def _needs_tcp(self, app: Service, port: int, has_callers: bool) -> bool:
        """TCP keeps `name:port` working for any protocol, and for addresses that we cannot see to rewrite."""
        if port in limits.HTTP_PORTS:
            return False
        if calls := [call for call in self._calls[app] if call.port in (port, None)]:
            # gRPC's addresses start with http:// too.
            return port in GRPC_PORTS or not all(call.is_http for call in calls)
        return has_callers or port in _NOT_HTTP or roles.is_store(app)

    def _note_private(self, app: Service, reach: Reach, guessed: Port | None) -> None:
        if guessed and not app.ports and not app.exposed:
            message = f"{app.name} seems to listen on port {reach.port}."
            app.note("guessed", guessed.at, message, "If not, change its ingress.port.")
        if not app.ports and not roles.is_routed(app):
            return
        remedy: str
        why, remedy = "it is not plainly the way in", Sentence("To make it public, ", MAKE_PUBLIC, ".")
        if reach.tcp:
            remedy = Sentence("To make it public, ", MAKE_PUBLIC, ", and its transport to auto.")
        if roles.is_store(app) or roles.is_tool(app):
            why = "it holds data" if roles.is_store(app) else "it is a tool for administrators"
            remedy = "Reach it from another app, or with az containerapp exec."
        elif app.ports and all(port.local for port in app.ports):
            why = "Compose publishes it on this machine only"
        elif app not in self.candidates:
            why, remedy = "its port is not one for web sites", "TCP from outside needs a VNet, and reach: internet."
        app.note("changed", app.at("ports"), f"Only other apps can reach {app.name}: {why}.", remedy)

    def _note_calls(self, app: Service, reach: Reach, callers: list[Service]) -> None:
        if reach.extra_ports:
            ports = listing(map(str, [reach.port, *reach.extra_ports]))
            message = f"{app.name} is called on ports {ports}. Only azapi can open several, so that is the provider."
            app.note("changed", app.name.at, message, "For azurerm, remove its extra_ports.")
        for call in self._calls[app]:
            if call.port == 443 or call.port not in (None, reach.port, *reach.extra_ports):
                message = f"This calls {app.name} on port {call.port}, which cannot be passed on to its container."
                remedy = f"Call it on port {reach.port_for_callers(reach.port)}."
                call.caller.obstacle(call.text.at, message, remedy, call.answer)
        explicit = {call.caller for call in self._calls[app] if call.port}
        implicit = [one for one in callers if one not in explicit]
        if implicit and reach.port_for_callers(reach.port) != reach.port:
            message = f"Other apps reach {app.name} on port 80 now, and not on {reach.port}."
            remedy = f"If the code or the settings of {implicit[0].name} name the port, change it there."
            app.note("changed", implicit[0].at("depends_on"), message, remedy)
