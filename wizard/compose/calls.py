"""Finds the addresses of services in other services' variables and commands."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from wizard.azure import images
from wizard.compose.service import Service
from wizard.compose.text import Text
from wizard.secrets import by_name, words_of

MAX_MENTIONS = 200
_HOST = re.compile(r"(?<![\w.-])([\w.-]+)(?::(\d{2,5}))?(?![\w.@-]|:[^\s,;])")
_URL_START = re.compile(r"(?i)([a-z][a-z0-9+.:_-]{0,40}):///?(?:\S*@|(?:[\w.:-]+,)*)$")
_HOST_KEY = re.compile(r"""(?i)(?:(?:host(?:name)?|server|data source|addr(?:ess)?)["']?\s?[=:]\s?["']?|@tcp\()$""")
_HOST_FLAG = re.compile(
    r"(?:^|\s)(?:-h\s?|(?:--host(?:name)?|\S*wait-?for\S*|telnet|nslookup|getent hosts)\s+"
    r"|(?:nc|ncat|netcat|ping)(?: -\w+(?: \d+)?){0,4}\s+)$|/dev/tcp/$"
)
_UPSTREAM = re.compile(r"\b(?:server|\w+_pass|reverse_proxy|php_fastcgi)\s+(?:\S+\s+)?$")
_PORT_AFTER = re.compile(r"(?i)(?:[,\s/]|[^;&|]{0,80}?\s(?:-p\s?|--port[ =])|.{0,200}?[;\s]port\s?=\s?)(\d{2,5})\b")
_HOST_WORD = re.compile(
    r"\w*hosts?|hostname|servers?|addr|address(es)?|endpoints?|ur[li]s?|brokers?|nodes|upstream|seeds"
)
_PART_WORDS = {
    "port": r"port|portnumber",
    "user": r"user|username|login|uid",
    "password": r"password|passwd|pass|pwd|pw|auth",
    "database": r"database|db|dbname|name|databasename",
    "tls": r"ssl|tls|sslmode|usessl|usetls|sslenabled|tlsenabled",
}
# These list the names that a service answers to. They call nobody.
_NOT_CALLING = {"allowed", "trusted", "cors", "origins", "virtual", "no", "whitelist", "image"}
_SCHEME_PORTS = {"http": 80, "ws": 80, "https": 443, "wss": 443}


class Call(NamedTuple):
    caller: Service
    target: Service
    where: Text | int | None
    """The variable's name, or the position in the entry point and command. None in a file that we cannot rewrite."""
    text: Text
    start: int
    end: int
    """Of the host and, if it follows with a colon, the port."""
    port: int | None
    scheme: str = ""
    port_variable: Text | None = None
    counts: bool = True
    """Whether it shows that the target has to be reachable."""
    port_apart: tuple[int, int] | None = None
    """Where the port is, if it is written apart from the host. Past the text's end, it is in a later word."""

    @property
    def answer(self) -> str:
        """The caller's answer that holds it."""
        if isinstance(self.where, int):
            return "command" if self.where < len(self.caller.texts("entrypoint")) else "args"
        return "" if self.where is None else f"env.{self.where}"

    @property
    def is_http(self) -> bool:
        return self.scheme in ("http", "ws")

    @property
    def has_port(self) -> bool:
        return ":" in self.text[self.start : self.end]

    @property
    def url_span(self) -> tuple[int, int]:
        """Of the URL that the host is in."""
        starts = [found.start() for found in re.finditer(f"(?i){re.escape(self.scheme)}://", self.text[: self.start])]
        after = re.split(r"""[\s"';,]""", self.text[self.end :], maxsplit=1)[0]
        return max(starts, default=self.start), self.end + len(after)

    @property
    def is_whole(self) -> bool:
        return self.text[self.start : self.end] == self.text.strip()


def stem(host_variable: str) -> str:
    """What the variables of one connection start with: `db` for DB_HOST, and `pg` for PGHOST."""
    return re.sub(r"(host(name|s)?|servers?|addr(ess)?|endpoint|ur[li])$", "", squeezed(host_variable))


def squeezed(name: str) -> str:
    return "".join(words_of(name))


def part_of(name: str, prefix: str) -> str | None:
    """Which part of the connection with this stem a variable holds."""
    letters = squeezed(name)
    rest = letters[len(prefix) :] if letters.startswith(prefix) else ""
    return next((part for part, words in _PART_WORDS.items() if re.fullmatch(words, rest)), None)


def can_move_to_tls(caller: Service, calls: list[Call]) -> bool:
    """Whether its variables can send it to another host, by TLS. Code that the project builds can be taught the TLS."""
    named = [call for call in calls if not isinstance(call.where, int)]
    if not calls or any(call.where is None for call in named):
        return False
    hosts = [
        str(call.where) for call in named if call.is_whole and not squeezed(str(call.where)).endswith(("url", "uri"))
    ]
    return caller.built or all(any(part_of(name, stem(host)) == "tls" for name in caller.env) for host in hosts)


def hosts_of(services: list[Service]) -> dict[str, Service]:
    """Every name that a service answers to."""
    named = {str(service.name): service for service in services}
    hosts: dict[str, Service] = {}
    for service in services:
        aliases = [service.text("container_name"), service.text("hostname")]
        for network in service.tree("networks").values():
            aliases += network["aliases"] if isinstance(network.get("aliases"), list) else []
        hosts |= {alias.lower(): service for alias in aliases if isinstance(alias, str)}
        for name, _, alias in (link.partition(":") for link in service.texts("links")):
            if alias and name in named:
                hosts[alias.lower()] = named[name]
    return hosts | {name.lower(): service for name, service in named.items()}


def calls_of(service: Service, hosts: dict[str, Service]) -> list[Call]:
    calls = [call for name, value in service.env.items() for call in _in_variable(service, name, value, hosts)]
    words = service.words
    for index, word in enumerate(words):
        before = " ".join(words[max(index - 4, 0) : index]) + " "
        calls += _in_text(service, index, word, hosts, before, " " + " ".join(words[index + 1 : index + 8]))
    if service.software.role == "proxy":
        # With no scheme the port is kept, by TCP ingress, which also lets a proxy pass its visitor's Host on.
        calls = [call._replace(scheme="") if call.is_http else call for call in calls]
    return calls + fixed_calls(service, service.routes, hosts)


def fixed_calls(service: Service, lines: list[Text], hosts: dict[str, Service]) -> list[Call]:
    """Those in text that cannot be rewritten."""
    groups = {found[1].lower() for line in lines if (found := re.match(r"\s*upstream\s+([\w.-]+)", line))}
    calls = (call for line in lines for call in _in_text(service, None, line, hosts))
    # nginx may name a group of servers after the one that is in it.
    return [
        call._replace(scheme="")
        for call in calls
        if not (call.scheme and call.text[call.start : call.end].lower() in groups)
    ]


def _in_variable(service: Service, name: Text, value: Text, hosts: dict[str, Service]) -> Iterator[Call]:
    if by_name(name, value) and "://" not in value:
        return
    words = words_of(name)
    named_so = any(_HOST_WORD.fullmatch(word) for word in words[-2:]) and not part_of("".join(words[-1:]), "")
    if (target := hosts.get(value.strip().lower())) and words:
        named_so = named_so or _stands_for(words[-1], target, value.strip().lower())
    for call in _in_text(service, name, value, hosts, names_hosts=named_so):
        call = call._replace(counts=call.counts and not _NOT_CALLING.intersection(words))
        if call.is_whole and not call.port and stem(name):
            port = next((other for other in service.env if part_of(other, stem(name)) == "port"), None)
            if port and (number := port_number(service.env[port])):
                call = call._replace(port=number, port_variable=port)
        yield call


def _stands_for(word: str, target: Service, value: str) -> bool:
    """As in SEARCH=search_index or REDIS=cache. DB=postgres may as well name the kind of database."""
    image = words_of(images.parse(target.text("image") or "").base_name)
    if target.software.role == "store" and any(value.startswith(kind) for kind in image):
        return False
    return word in (*words_of(target.name), *image, "backend", "api", "target", "master", "primary")


def _in_text(
    service: Service,
    where: Text | int | None,
    text: Text,
    hosts: dict[str, Service],
    before: str = "",
    after: str = "",
    names_hosts: bool = False,
) -> Iterator[Call]:
    mentions = [found for found in _HOST.finditer(text) if found[1].lower() in hosts]
    if len(mentions) > MAX_MENTIONS:
        raise text.at.refusal(f"This names services over {MAX_MENTIONS} times.", "Move it into a file in the image.")
    for found in mentions:
        target = hosts[found[1].lower()]
        left, right = text[max(found.start() - 600, 0) : found.start()], text[found.end() : found.end() + 300]
        url, port = _URL_START.search(left), port_number(found[2] or "")
        if url and re.match(r"[^\s/,;]*@", right):
            continue
        keyed = _HOST_KEY.search(left) or _HOST_FLAG.search(before + left) or (where is None and _UPSTREAM.search(left))
        listed = names_hosts and re.search(r"""(^|[,;\s"'\[])$""", left) and re.match(r"""$|[,;\s"'\]]""", right)
        if url or keyed or listed or (port and port > 20 and not left.endswith(("/", ":"))):
            scheme = url[1].lower() if url else ""
            later = _PORT_AFTER.match(right + after) if keyed and not port else None
            apart = (found.end() + later.start(1), found.end() + later.end(1)) if later else None
            port = port or _SCHEME_PORTS.get(scheme) or (port_number(later[1]) if later else None)
            counts = target is not service
            yield Call(service, target, where, text, *found.span(), port, scheme, counts=counts, port_apart=apart)


def port_number(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*[0-9]{1,5}\s*", text) and 1 <= int(text) <= 65535 else None
