"""A health check is a command, and a probe is a request. This finds the request in the command."""

import math
import re
from typing import Any, NamedTuple

import durationpy

from wizard.azure import limits
from wizard.compose.dockerfile import expanded
from wizard.compose.passwords import Passwords
from wizard.compose.service import Service
from wizard.compose.text import Place, Text, Tree, is_true, text_in

_CLIENT = re.compile(r"curl|wget|fetch|http|urlopen")
_SOCKET = re.compile(r"(?:localhost|127\.0\.0\.1)[ /](\d{2,5})\b")
_STARTUP_PERIOD = 5


class Target(NamedTuple):
    at: Place
    port: int
    path: str | None


def _check(service: Service) -> Tree:
    """The service's settings go over the Dockerfile's one by one. Empty if the check is off."""
    check = service.dockerfile.healthcheck | service.tree("healthcheck")
    test = check.get("test")
    return check if test and test[0] != "NONE" and not is_true(check.get("disable")) else {}


def target(service: Service) -> Target | None:
    if not (check := _check(service)):
        return None
    last: Text = check["test"][-1]
    line = expanded(last.piece(" ".join(check["test"])), service.variables)
    own = rf"localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|{re.escape(service.name)}(?=[:/])"
    url = re.search(rf"""(?:(https?)://|(?<=[\s"']))(?:{own})(?::(\d{{1,5}}))?(/[^\s"'`|;)\\]*)?(?![\w.:-])""", line)
    if url and (url[1] or url[2] or url[3]) and _CLIENT.search(line):
        port = int(url[2] or (443 if url[1] == "https" else 80))
        # A probe sends no headers and speaks no TLS.
        plain = url[1] != "https" and not re.search(r"""[\s"'](-H|--header|-u|--user|-X)\b""", line)
        return Target(last.at, port, (url[3] or "/") if plain else None) if 1 <= port <= 65535 else None
    socket = _SOCKET.search(line)
    return Target(last.at, int(socket[1]), None) if socket and 1 <= int(socket[1]) <= 65535 else None


def probes(service: Service, port: int | None, secrets: Passwords, *, any_host: bool) -> list[dict[str, Any]]:
    """Compose holds dependants back until a check passes, and restarts nothing. That is a readiness probe.

    A probe names the replica's address as its host, so it can fetch a page only from an app that answers to `any_host`.
    """
    check, found = _check(service), target(service)
    # The Dockerfile's check is for its own command, which a worker replaces.
    if not check or (not port and not service.tree("healthcheck")):
        return []
    at = check["test"][-1].at
    if not found and not port:
        message = f"The health check of {service.name} is a command, and a probe cannot run one."
        service.note("left out", at, message, "Azure restarts the container if it exits.")
        return []
    path = found.path if found and any_host else None
    if path and (not path.isprintable() or secrets.spans(path, (s for word in check["test"] for s in word.secrets))):
        path = None
    if not path:
        message = f"A probe cannot run the health check of {service.name}, so it only connects to the port."
        service.note("changed", at, message, "If it has a page for its health, give that as the probe's path.")
    where = {"path": path, "port": found.port if found and found.port != port else None}
    period, timeout, start = (_seconds(text_in(check, name)) for name in ("interval", "timeout", "start_period"))
    retries = _count(text_in(check, "retries"))
    ready = {
        "period": period and min(period, limits.PROBE_RANGES["period"][1]),
        "timeout": timeout and min(timeout, limits.PROBE_RANGES["timeout"][1]),
        "failures": retries and min(retries, limits.PROBE_MAX_FAILURES["readiness"]),
    }
    if list(ready.values()) != [period, timeout, retries]:
        message = f"The times or retries of this health check are cut to Azure's limits for {service.name}."
        service.note("changed", at, message, "See its probes.")
    made = [{"kind": "readiness", **where, **ready}]
    if start:
        tries = math.ceil((start + (period or 30) * (retries or 3)) / _STARTUP_PERIOD)
        failures = min(tries, limits.PROBE_MAX_FAILURES["startup"])
        made.append({"kind": "startup", **where, "period": _STARTUP_PERIOD, "failures": failures})
    return made


def _seconds(text: Text | None) -> int | None:
    try:
        seconds = durationpy.from_str(text.strip()).total_seconds() if text else 0
    except durationpy.DurationError:
        seconds = -1
    if text and seconds < 0:
        raise text.at.refusal("This is not a duration.", "Write it like 30s or 1m30s.")
    return math.ceil(seconds) or None


def _count(text: Text | None) -> int | None:
    return whole_number(text) or None if text else None


def whole_number(text: Text) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text.strip()):
        raise text.at.refusal("This is not a whole number.", "Write it in digits.")
    return int(text)
