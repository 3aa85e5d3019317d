"""Variables that say under which address visitors find the app. On a developer's machine that is localhost."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wizard.azure.images import parse
from wizard.compose.calls import squeezed
from wizard.compose.reach import Network
from wizard.compose.service import Service
from wizard.compose.text import Text
from wizard.secrets import words_of

LOCAL = r"(?:[\w.-]+\.)?localhost|127\.0\.0\.1|\[::1\]|::1|0\.0\.0\.0"
EXAMPLE = (
    r"(?:[\w.-]+\.)?(?:example\.(?:com|org|net)|(?:your|my)-?(?:domain|site)\.\w+|domain\.com"
    r"|\w+\.(?:example|test|local|tld))"
)
_ENTRY = r"""(?i)(?<![^\s,;"'\[|])(?:(?P<scheme>https?|wss?)://)?\.?(?:{hosts})(?::(?P<port>\d*))?(?=$|[\s,;"'\]|/])"""
_ADDRESS_WORD = re.compile(r"\w*(?:ur[li]s?|origins?|domains?|host(?:name)?s?|fqdn|servername|address)|cors|issuer")
# These leave no doubt that the address is the app's own.
_OWN = re.compile(
    r"(allowed|trusted|virtual|overwrite(cli)?)(host|domain|origin|url)|origins?$|cors|servername|nextauth|callback|redirect"
    r"|(app|application|base|site|public|root|external|web|frontend|canonical|home|instance|phx|default|server|self)(base)?(url|uri|host|domain|fqdn)"
    r"|^(url|domain|domainname|fqdn|webhookurl)$"
)
_FOREIGN_WORDS = """
    smtp mail email mailer imap db database postgres pg mysql redis cache mongo statsd otel otlp jaeger sentry metrics
    ldap s3 aws minio elastic elasticsearch broker amqp rabbitmq kafka ollama openai proxy internal bind listen
    aspnetcore health healthcheck debug xdebug oidc keycloak
"""
_FOREIGN = set(_FOREIGN_WORDS.split())
# A variable's name, its value on a developer's machine, and its value in Azure.
_PARTS = (
    (r"(url|public|external|overwrite)(scheme|protocol)$", "http", "https"),
    (r"(url|public|external)port$", r"\d+", "443"),
    (r"protocolusessl$", "false", "true"),
    (r"urladdport$", "true", "false"),
)
LISTS_HOSTS = re.compile(r"(allowed|trusted)(host|domain)")


class Rewritten(NamedTuple):
    app: Service
    """Whose address it is. It may not be public."""
    form: str
    """With {public_url} or {public_host} in it."""


def checks_the_host(service: Service) -> bool:
    """Whether it refuses a request under another name, such as a probe's, which names the replica's address."""
    return any(LISTS_HOSTS.search(squeezed(name)) and "*" not in value for name, value in service.env.items())


def beside_the_host(name: str, value: str) -> str | None:
    """For an app that puts its address together from parts: what the scheme or the port has to be behind ingress."""
    letters = squeezed(name)
    fitting = (new for pattern, old, new in _PARTS if re.search(pattern, letters) and re.fullmatch(old, value.lower()))
    return None if _foreign_words(name) else next(fitting, None)


def subdomains(service: Service) -> list[Text]:
    """The values that name several hosts under localhost, for which one public name cannot stand."""
    hosts = {host: value for value in service.env.values() for host in re.findall(r"[\w.-]+\.localhost\b", value)}
    return list(hosts.values()) if any(one.endswith(f".{other}") for one in hosts for other in hosts) else []


def rewritten(service: Service, name: str, value: Text, network: Network, project: str) -> Rewritten | None:
    words = [word for word in words_of(name) if not word.isdigit()]
    letters, door = "".join(words), network.front_door
    is_address = any(_ADDRESS_WORD.fullmatch(word) for word in words[-2:]) or letters.endswith("servername")
    own_words = {*words_of(service.name), *words_of(parse(service.image).base_name), *words_of(project)}
    after_own_name = (len(words) == 2 and words[0] in own_words) or words[-1:] == ["domain"]
    is_foreign = _foreign_words(name) - own_words and not re.search("callback|redirect", letters)
    is_own = is_address and not is_foreign and bool(_OWN.search(letters) or after_own_name)
    if is_own and door and value.unset and re.fullmatch(r"(https?://)?(:\d*)?(/.*)?", value):
        path = re.sub(r"^(https?://)?(:\d*)?", "", value)
        part = "{public_url}" if "//" in value or "ur" in words[-1] or "origin" in letters else "{public_host}"
        return Rewritten(door, part + path)
    entries = list(re.finditer(_ENTRY.format(hosts=LOCAL), value))
    if not LISTS_HOSTS.search(letters):
        # That is where it listens.
        entries = [entry for entry in entries if "0.0.0.0" not in entry[0]]
    if not entries and is_own:
        entries = list(re.finditer(_ENTRY.format(hosts=EXAMPLE), value))
    published = [app for entry in entries if entry["scheme"] and (app := _publisher(entry["port"], network.reach))]
    if is_foreign and "public" not in words:
        return None
    app = next((app for app in published if network.stands_for(app) is door), published[0] if published else None)
    app = network.stands_for(app) if app else None
    if is_own and (not app or app is service or re.search("origin|cors|host", letters)):
        app = door or app or (service if service.ports else None)
    if not app or not entries or not (is_own or all(entry["scheme"] for entry in entries)):
        return None
    return Rewritten(app, _replaced(value, entries))


def _foreign_words(name: str) -> set[str]:
    return _FOREIGN.intersection([*words_of(name), *name.lower().split("_")])


def _publisher(port: str | None, apps: Mapping[Service, object]) -> Service | None:
    wanted = "80" if port is None else port
    return next((app for app in apps if any(one.published == wanted for one in app.ports)), None)


def _replaced(value: str, entries: list[re.Match[str]]) -> str:
    """Entries that become the same are listed once, and the list keeps its separator."""
    for entry in reversed(entries):
        scheme = (entry["scheme"] or "").lower()
        part = "{public_url}" if scheme.startswith("http") else "wss://{public_host}" if scheme else "{public_host}"
        value = value[: entry.start()] + part + value[entry.end() :]
    seen: set[str] = set()

    def once(item: re.Match[str]) -> str:
        is_repeat = item["entry"] in seen
        seen.add(item["entry"])
        return "" if is_repeat else item[0]

    return re.sub(r"""[\s,;|]*(["']?)(?P<entry>(?:wss://)?\{public_\w+\}[^\s,;|"'\]]*)\1""", once, value)
