"""Whether ingress and probes go where the container listens, in the protocol that it speaks."""

import re
from collections.abc import Iterable, Iterator

from wizard.azure import images, known_images, sources
from wizard.deployment import App, Container, ContainerGroup, Deployment, Ingress, Node, Probe
from wizard.deployment.findings import SetAnswer, warning
from wizard.deployment.values import Origin, known, need, seen
from wizard.rules.common import app_of
from wizard.rules.engine import Findings, Topic, also
from wizard.rules.workloads.container_settings import (
    known_image,
    plain,
    public_path,
    sole_container,
    variables_of,
    words_of,
)
from wizard.wording import listing

rule = Topic("Ports and protocols").rule
_LISTENING = re.compile(r"(HTTP_|SERVER_|UVICORN_)?PORT|ASPNETCORE_(URLS|HTTP_PORTS)")
_MAY_MOVE_PORT = re.compile(r"PORT|LISTEN|ADDR|BIND|URLS|CONFIG", re.I)
_PORT_OPTION = re.compile(r"(?:--port[= ]|(?:--bind[= ]|-b |runserver )[\d.]*:)(\d{1,5})\b")
_LOOPBACK = r"(https?://)?(localhost|127\.0\.0\.1)\b"
_LOOPBACK_OPTION = re.compile(rf"(--host|--bind|--ip|-b|runserver)[= ]{_LOOPBACK}")
_BINDING = ("ASPNETCORE_URLS", "SERVER_ADDRESS", "UVICORN_HOST", "FLASK_RUN_HOST", "OLLAMA_HOST")


def _connections(app: App, container: Container) -> Iterator[tuple[str, int, Origin]]:
    """Who connects to the container, and on which port."""
    parts: list[tuple[str, Ingress | Probe]] = [("Ingress", app.ingress)] if isinstance(app.ingress, Ingress) else []
    parts += [("A probe", probe) for probe in seen(container.probes)]
    yield from ((who, part.port, part.origin("port")) for who, part in parts if known(part.port))


def _may_listen_on(container: Container, port: int) -> bool:
    """Whether its command or a variable may make it listen on this port."""
    words, variables = words_of(container), variables_of(container)
    if words is None or variables is None:
        return True
    values = [plain(item.value) or "…" for name, item in variables.items() if _MAY_MOVE_PORT.search(name)]
    return any(re.search(rf"(?<!\d){port}(?!\d)|…", text) for text in (*words, *values))


@rule("placeholder-port", App, sources.IDENTITY_PULL)
def placeholder_port(app: App, _: Deployment) -> Findings:
    """While a placeholder image runs, ingress and probes go to its port 80.

    On the real image's port nothing answers, so the first revision never becomes ready.
    """
    if not (container := sole_container(app)) or public_path(container) not in known_images.PLACEHOLDERS:
        return
    if words_of(container) != [] or (variables := variables_of(container)) is None:
        return
    for who, port, at in _connections(app, container):
        # Some of these images read PORT.
        if port != images.PLACEHOLDER_PORT and not ("PORT" in variables and _may_listen_on(container, port)):
            message = f"{who} goes to port {port}, but the placeholder image listens on {images.PLACEHOLDER_PORT}."
            yield warning(at, message, "Switch the port together with the image, or start from the real image.")
            return


@rule("port-not-served", App, known_images.SOURCE)
def image_port(app: App, _: Deployment) -> Findings:
    """Ingress and probes go to a port that the container listens on, at an address other than localhost.

    Otherwise the revision never becomes ready, and Azure says that the target port does not match the listening port.
    """
    if (container := sole_container(app)) and public_path(container) not in known_images.PLACEHOLDERS:
        yield from _not_its_port(container, _connections(app, container))


@also("port-not-served", ContainerGroup)
def group_port(group: ContainerGroup, _: Deployment) -> Findings:
    # Unlike Docker, a group maps no port to another. A private one must name a port, even if it listens on none.
    for container in seen(group.containers) if group.reach == "Public" else ():
        ports = [(item.number, item.origin("number")) for item in seen(container.ports)]
        image = known_image(container)
        if image and all(known(number) and number not in image.ports for number, _at in ports):
            yield from _not_its_port(container, [("The group's address", need(number), at) for number, at in ports[:1]])


def _not_its_port(container: Container, connections: Iterable[tuple[str, int, Origin]]) -> Findings:
    # A mounted file or a command of one's own may configure any port.
    if not (image := known_image(container)) or container.command or not known(container.mounts):
        return
    if any(not image.data or not plain(mount.path).startswith(image.data) for mount in container.mounts):
        return
    for who, port, at in connections:
        if port not in image.ports and not _may_listen_on(container, port):
            served = listing(map(str, image.ports[:3]), "or")
            message = f"{who} goes to port {port}, but {public_path(container)} listens on {served}."
            yield warning(at, message, f"Make the port {image.ports[0]}.")


@also("port-not-served", Ingress)
def stated_port(ingress: Ingress, deployment: Deployment) -> Findings:
    container = sole_container(app_of(ingress, deployment))
    if not container or not known(ingress.port) or known_image(container):
        return
    stated = {int(port): "its command" for port in _PORT_OPTION.findall(" ".join(words_of(container) or []))}
    for name, variable in (variables_of(container) or {}).items():
        if _LISTENING.fullmatch(name) and isinstance(variable.value, str):
            stated |= {int(port): name for port in re.findall(r"(?:^|[:;])(\d{1,5})(?=$|[;/])", variable.value)}
    if stated and not _may_listen_on(container, ingress.port):
        port, source = next(iter(stated.items()))
        message = f"Ingress goes to port {ingress.port}, but {source} makes the container listen on {port}."
        yield warning(ingress.origin("port"), message, "Make the two the same.")


@also("port-not-served", Ingress)
def listens_on_loopback(ingress: Ingress, deployment: Deployment) -> Findings:
    if not (container := sole_container(app_of(ingress, deployment))):
        return
    bound: list[tuple[Node, str]] = [
        (variable, "name")
        for name, variable in (variables_of(container) or {}).items()
        if name in _BINDING and re.fullmatch(rf"{_LOOPBACK}[:\d/]*", plain(variable.value))
    ]
    if _LOOPBACK_OPTION.search(" ".join(words_of(container) or [])):
        bound.append((container, "args" if container.args else "command"))
    for part, setting in bound:
        message = "The container listens on localhost only, which ingress cannot reach."
        yield warning(part.origin(setting), message, "Listen on 0.0.0.0.")


@also("port-not-served", Ingress)
def probe_elsewhere(ingress: Ingress, deployment: Deployment) -> Findings:
    container = sole_container(app_of(ingress, deployment))
    if not container or known_image(container) or not known(ingress.port):
        return
    served = [ingress.port, *(extra.port for extra in seen(ingress.extra_ports))]
    for probe in seen(container.probes):
        port = probe.port
        suspect = port not in served and port in known_images.CUSTOMARY_PORTS
        if suspect and not _may_listen_on(container, need(port)):
            message = f"This probe goes to port {port}, and ingress to {ingress.port}."
            yield warning(probe.origin("port"), message, "Give both the port that the container listens on.")


@rule("wrong-protocol", Ingress, sources.INGRESS_SETTINGS)
def wrong_transport(ingress: Ingress, deployment: Deployment) -> Findings:
    """Ingress and probes speak the container's protocol: TCP to a database or broker, HTTP/2 to gRPC, and never TLS.

    HTTP ingress ends TLS itself and passes on only HTTP, so any other client times out or is reset.
    """
    port, transport, at = need(ingress.port), need(ingress.transport), ingress.origin("transport")
    container = sole_container(app_of(ingress, deployment))
    image = known_image(container) if container else None
    if container and public_path(container) in known_images.PLACEHOLDERS:
        if transport == "http2":
            yield warning(at, "The placeholder image does not speak HTTP/2.", "Use auto until the real image runs.")
    elif transport == "tcp":
        return
    elif port in known_images.TCP_PORTS or (image and port in image.tcp):
        message = (
            f"Port {port} carries {known_images.TCP_PORTS.get(port, 'no HTTP')}, but the transport is {transport}."
        )
        yield warning(at, message, f"Make the transport tcp, and connect to the app's name on port {port}.")
    elif port in known_images.GRPC_PORTS and transport != "http2":
        message = f"Port {port} carries gRPC, but the transport is {transport}."
        yield warning(at, message, "Make it http2.", SetAnswer(ingress.origin("transport"), "http2"))
    elif port in (443, 8443):
        message = f"Port {port} is for HTTPS, but ingress ends TLS and speaks plain HTTP to the container."
        yield warning(ingress.origin("port"), message, "Give the port on which the container serves plain HTTP.")


@also("wrong-protocol", App)
def wrong_probe(app: App, _: Deployment) -> Findings:
    ingress = app.ingress if isinstance(app.ingress, Ingress) else None
    for container in seen(app.containers):
        for probe in seen(container.probes):
            if not known(port := probe.port) or probe.protocol not in ("http", "https"):
                continue
            at = probe.origin("protocol")
            if port in known_images.TCP_PORTS:
                message = f"Port {port} carries {known_images.TCP_PORTS[port]}, which answers no HTTP probe."
                yield warning(at, message, "Use a TCP probe.")
            elif (
                probe.protocol == "https" and ingress and ingress.port == port and ingress.transport in ("auto", "http")
            ):
                message = f"This probe speaks HTTPS to port {port}, where ingress expects plain HTTP."
                yield warning(at, message, "Use an HTTP probe.")
