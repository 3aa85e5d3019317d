"""Which services run once or never sleep, which hold data or are tools, and which one is the front door."""

import re

from wizard.answers.mentions import Sentence
from wizard.azure.images import parse
from wizard.azure.known_images import ENDING, path_of
from wizard.compose import images
from wizard.compose.forms import Port
from wizard.compose.notes import MAKE_PUBLIC
from wizard.compose.service import Service
from wizard.secrets import words_of
from wizard.wording import listing

_ONCE = re.compile(r"migrat\w*|seed\w*|init|setup|bootstrap|prestart|collectstatic|createbuckets?|fixtures|provision")
_ENDLESS = re.compile(r"\w*workers?|celery\w*|sidekiq|beat|cron|scheduler|consumer|queue|jobs|watch\w*|serve|server")
_STORE = re.compile(r"db|database|postgres\w*|pg|mysql|mariadb|mongo\w*|redis|cache|broker|rabbit\w*|kafka|elastic\w*")
_TOOL = re.compile(r"\w*admin\w*|debug\w*|metrics|monitor\w*|exporter|flower|mail\w*|smtp|tests?|e2e|storybook|studio")
_TOOL_COMMAND = re.compile(r"\b(flower|storybook|prisma studio|rq-dashboard|jupyter|code-server)\b")
_CONSOLES = {"ui", "gui", "web", "console", "dashboard", "manager", "viewer", "browser"}
_FRONT = {"web", "www", "frontend", "front", "ui", "site", "website", "webapp", "client", "gateway", "proxy", "app"}
_NOT_WEB = images.STORE_PORTS | images.DEBUG_PORTS | images.OTHER_PORTS
_COMMAND_LINE_TOOL = re.compile(
    r"composer|npm|npx|yarn|pnpm|artisan|wp-?cli|drush|maven|mvn|gradle|terraform|(aws|azure)-cli|mc|curl|certbot|k6"
    r"|phpunit|pytest|cypress|playwright|lint\w*|cli|shell|console|bash|manage|rake|tools?|toolbox|workspace|devcontainer"
)
_WAITS = re.compile(r"tail -[fF] /dev/null|sleep (infinity|inf|\d{5,})")
_BACKGROUND = re.compile(
    r"(?i)(?<![&>])&(?![&>])|supervisor|s6-|runsv|foreman|honcho|overmind|pm2|concurrently|cron|schedul|celery|sidekiq"
    r"|solid_?queue|good_?job|queue[: _]work|horizon|qcluster|huey|dramatiq|\b(rq|beat|consumer?|(?<!-)worker)\b"
)
_BACKGROUND_NAME = re.compile(r"\w*workers?|cron|scheduler|bot")
_BACKGROUND_VARIABLE = re.compile(
    r"(?i)cron|schedul|solid_queue|good_job|background|poll\w*_(freq|interval)|(bot|telegram|discord)_token"
)
_ALWAYS = ("always", "unless-stopped", "any")
DOCKER_SOCKET = "docker.sock"


def _is_named(service: Service, pattern: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(word) for word in words_of(service.name))


def is_store(service: Service) -> bool:
    if service.software.role != "app":
        return service.software.role == "store"
    ports = {port.target for port in (*service.ports, *service.exposed)}
    last = [word for word in words_of(service.name) if not word.isdigit()][-1:]
    return bool((last and _STORE.fullmatch(last[0])) or (ports and ports <= images.STORE_PORTS))


def is_tool(service: Service) -> bool:
    first, *rest = words_of(service.name) or [""]
    if _STORE.fullmatch(first) and _CONSOLES.intersection(rest):
        return True
    by_command = _TOOL_COMMAND.search(" ".join(service.words))
    return service.software.role == "tool" or _is_named(service, _TOOL) or bool(by_command)


def runs_once(service: Service, everything: list[Service]) -> str | None:
    """Why it seems to, for a service that nothing calls."""
    for other in everything:
        if other.tree("depends_on", service.name).get("condition") == "service_completed_successfully":
            return f"{other.name} waits for it to finish"
    restart = service.restart
    serves = service.ports or service.exposed or service.software.role in ("store", "proxy")
    if serves or restart in _ALWAYS or _is_named(service, _ENDLESS):
        return None
    if _is_named(service, _ONCE):
        return "its name says that it runs once"
    endless = any(_ENDLESS.fullmatch(word) for text in service.words for word in words_of(text))
    is_client = service.software == images.Software("tool") and service.words and "while" not in " ".join(service.words)
    if (is_client or _is_command_line_tool(service)) and not endless and service.texts("command"):
        return "it runs a command to its end"
    if restart in ("no", "none", "false") and not endless and (service.words or not service.dockerfile.ports):
        return "it is never restarted and has no port"
    return None


def declared_a_job(service: Service) -> bool:
    return service.is_job or str(service.tree("deploy").get("mode")).endswith("-job")


def _is_command_line_tool(service: Service) -> bool:
    image = parse(service.image)
    of_image = [] if service.built else [image.base_name, (image.tag or "").partition("-")[0]]
    names = ["-".join(words_of(service.name)), *of_image]
    return any(_COMMAND_LINE_TOOL.fullmatch(name) for name in names if name)


def is_for_a_terminal(service: Service) -> bool:
    """It is there for `docker compose run` or `exec`. As an app it would end at once, or wait for ever."""
    if service.ports or service.exposed or declared_a_job(service):
        return False
    if _WAITS.fullmatch(" ".join(service.words)):
        return True
    on_the_code = any(
        mount.kind == "bind" and mount.source.rstrip("/") in (".", "./src", "./app") for mount in service.mounts
    )
    if service.texts("command"):
        return on_the_code and _is_command_line_tool(service) and not _ENDLESS.search(" ".join(service.words))
    is_bare = not service.built and ENDING.fullmatch(path_of(service.image)) and not service.words
    has_script = len(service.words) > 2 or (service.restart in _ALWAYS and service.words)
    return bool(is_bare or (_is_command_line_tool(service) and not has_script and not service.dockerfile.ports))


def works_unasked(service: Service) -> str | None:
    """Why it seems to have work to do when no request comes."""
    if _BACKGROUND.search(" ".join([*service.words, *service.started])) or _is_named(service, _BACKGROUND_NAME):
        return "it seems to have work in the background"
    for name, value in service.variables.items():
        if _BACKGROUND_VARIABLE.search(name) and value.lower() not in ("", "0", "false"):
            return f"{name} suggests work in the background"
    if not service.built and service.restart in _ALWAYS and service.software.role != "proxy":
        return "Compose keeps it running, and its image may have work in the background"
    return None


def routes_by_docker(service: Service) -> bool:
    """A proxy that learns its routes from the Docker engine. Ingress does its job."""
    return service.software.role == "proxy" and any(DOCKER_SOCKET in mount.source for mount in service.mounts)


def is_routed(service: Service) -> bool:
    """Whether such a proxy lets everybody through to it."""
    labels = {key: value for key, value in service.tree("labels").items() if isinstance(value, str)}
    guarded = any(key.endswith("middlewares") and re.search("auth|allow|white", value) for key, value in labels.items())
    routed = (
        any(key.startswith("traefik.") and key.endswith(".rule") for key in labels) or "VIRTUAL_HOST" in service.env
    )
    return routed and not guarded and labels.get("traefik.enable") != "false"


def web_ports(service: Service, ports: list[Port]) -> list[Port]:
    """Those that may serve a web site, the likeliest first. Ingress does the TLS, so 443 comes last."""
    unfit = _NOT_WEB - (images.DEBUG_PORTS & {service.software.port})
    # A port that also takes UDP is for DNS, media or a game, unless it is that of HTTP/3.
    unfit |= {port.target for port in service.ports if port.protocol == "udp"} - {80, 443}
    fit = [port for port in ports if port.protocol == "tcp" and port.target not in unfit and port.last == port.target]
    return sorted(fit, key=lambda port: (port.target in (443, 8443), port.published not in ("80", "443")))


def front_door(candidates: list[Service], needs: dict[Service, set[Service]]) -> Service | None:
    """Of the services that Compose lets others reach, the one that plainly stands before the rest."""
    outer = [
        one for one in candidates if not any(one in needs[other] and other not in needs[one] for other in candidates)
    ]
    for narrow in (
        lambda one: any(port.published in ("80", "443") for port in one.ports),
        lambda one: one.software.role == "proxy",
        lambda one: bool(_FRONT.intersection(words_of(one.name)[-1:])),
    ):
        outer = [one for one in outer if narrow(one)] or outer
    if len(outer) > 1:
        message = f"Nothing is public: {listing(one.name for one in outer[:6])} could each be the way in."
        fix = Sentence("For each that is, ", MAKE_PUBLIC, ".")
        outer[0].obstacle(outer[0].at("ports"), message, fix, "ingress.reach")
    return outer[0] if len(outer) == 1 else None
