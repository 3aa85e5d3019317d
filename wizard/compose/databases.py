"""Databases and caches that become managed services, and the variables that pointed at them."""

import re
from typing import Any

from wizard.azure import names, services
from wizard.azure.images import parse
from wizard.compose import passwords
from wizard.compose.calls import Call, part_of, squeezed, stem
from wizard.compose.service import Service
from wizard.compose.text import Text

_URL = re.compile(r"(?is)(?P<scheme>[a-z][a-z0-9+.:_-]*)://(?P<login>.*@)?")
_TAIL = re.compile(r"(?:/(?P<database>[^/?\s]*))?/?(?:\?(?P<query>\S*))?")
_GO_DSN = re.compile(r"(?P<scheme>\w+://)?\S*@tcp\(\)/(?P<database>[^?\s]*)(?:\?(?P<query>\S*))?")
_USER = re.compile(r"(?!(admin|administrator|root|guest|public|azure_\w*|pg_\w*)$)[a-z][a-z0-9_]{0,31}")
_KEYS = {
    "host": "host|server|data source|hostname",
    "port": "port",
    "user": "user|username|user id|userid|uid",
    "password": "password|pwd",
    "database": "database|dbname|db",
}


class Database:
    def __init__(self, service: Service, name: str, calls: list[Call]) -> None:
        assert service.software.managed
        self.service, self.name, self.kind = service, name, service.software.managed
        self.record, self.is_cache = services.offered()[self.kind], service.software.is_cache
        assert self.record.images
        self.images = self.record.images
        self.given = {
            part: value
            for part, keys in self.images.settings.items()
            for wanted in reversed(keys)
            for key, value in service.env.items()
            if key == wanted and value.strip()
        }
        self._with_tls: set[Service] = set()
        self._without_tls: list[Service] = []
        """The callers that are known to use TLS now, and those that are not."""
        if flag := re.search(r"--requirepass[ =](\S+)", " ".join(service.words)):
            self.given.setdefault("password", service.words[0].piece(flag[1]))
        in_urls = (_TAIL.fullmatch(call.text, call.end) for call in calls if call.scheme)
        asked_for = next((tail["database"] for tail in in_urls if tail and tail["database"]), None)
        self.database = str(self.given.get("database") or asked_for or self.given.get("user") or self.images.superuser)

    def part(self, part: str) -> dict[str, str]:
        return {"from": f"{self.name}.{part}"}

    def answers(self, secrets: passwords.Passwords, *, creates_extensions: bool) -> dict[str, Any]:
        answers: dict[str, Any] = {"name": self.name, "kind": self.kind}
        service, at, extension = self.service, self.service.at("image"), self.service.software.extension
        if difference := self.images.differences.get(extension):
            remedy = f"If your code depends on that, import with --keep {service.name}."
            service.note("warning", at, f"The managed {self.name} {difference}.", remedy)
        if self.is_cache:
            return answers
        answers |= self._version()
        if self._without_tls:
            answers["require_tls"] = False
            message = f"{self.name} also takes connections without TLS, as {self._without_tls[0].name} may not use it."
            remedy = "They stay in the VNet. Turn TLS on in your database client, and remove require_tls."
            service.note("warning", at, message, remedy)
        usable = names.DATABASE.allows(self.database) and not secrets.spans(self.database)
        if usable and self.database not in self.images.own_databases:
            answers["database"] = self.database
        # Code may have the user's name in it. The password must not come along as one.
        user = self.given.get("user", "")
        if _USER.fullmatch(user) and user != self.given.get("password") and not secrets.spans(user):
            answers["user"] = str(user)
        if allowed := self.images.extensions.get(extension):
            answers["extensions"] = [allowed]
            remedy = f"Run CREATE EXTENSION {allowed} in a migration."
            message = f"{extension} is allowed on {self.name}, but not yet created."
            service.note("changed", at, message, remedy)
        if creates_extensions and self.images.bundled_extensions:
            answers["extensions"] = [*answers.get("extensions", ()), *self.images.bundled_extensions]
            message = f"{self.name} allows the usual extensions, since a migration may create one."
            service.note("guessed", at, message, "Azure refuses any that is not in its extensions.")
        return answers

    def _version(self) -> dict[str, int | str]:
        image, at = self.service.image, self.service.at("image")
        if self.images.versions:
            fitting = (version for pattern, version in self.images.versions.items() if re.fullmatch(pattern, image))
            return {"version": version} if (version := next(fitting, None)) else {}
        tag = parse(image).tag or ""
        if not (major := re.search(r"pg(\d\d)\b", tag) or re.match(r"(\d\d?)\b", tag)):
            return {}
        nearest = min(self.record.versions, key=lambda offered: abs(int(offered) - int(major[1])))
        if nearest != int(major[1]):
            message = f"{self.name} runs {self.record.title} {nearest}, the nearest on offer to {major[1]}."
            self.service.note("changed", at, message, "Check that your code suits it.")
        return {} if nearest == self.record.usual_version else {"version": nearest}

    def ask_for_tls(self, caller: Service, calls: list[Call], env: dict[str, Any]) -> dict[str, str]:
        """The variables that turn TLS on in a known program. For any other caller, a server that can does without."""
        for host, (name, text) in self.images.tls_variables.items():
            given = env.get(name, "")
            if any(call.where == host for call in calls) and isinstance(given, str):
                return {name: given if text in given else f"{given}\n{text}".strip()}
        in_variables = not calls or any(not isinstance(call.where, int) for call in calls)
        if "require_tls" in self.record.asks and in_variables and caller not in self._with_tls:
            self._without_tls.append(caller)
        whole = [call.where for call in calls if call.is_whole and isinstance(call.where, str)]
        by_host = any(env.get(name) != self.part("url") for name in whole)
        if (name := self.images.mode_variable) and by_host and caller not in self._with_tls and name not in env:
            message = f"{self.name} takes only TLS connections, and {name} tells most clients so."
            caller.note("guessed", calls[0].text.at, message, "If yours has a setting of its own, turn that on.")
            return {name: self.images.tls_mode}
        return {}

    def address(self, call: Call) -> dict[str, str] | None:
        """For a text that is this database's address and nothing else."""
        text = call.text
        if call.is_whole and not call.has_port:
            is_url = isinstance(call.where, str) and squeezed(call.where).endswith(("url", "uri"))
            return self.part("url" if is_url and call.port_variable is None else "host")
        url, tail = _URL.fullmatch(text[: call.start].lstrip()), _TAIL.fullmatch(text[call.end :].rstrip())
        if call.is_whole:
            pattern = "{host}:{port}"
        elif url and tail:
            pattern = self._url(call, url["scheme"].lower(), tail["database"], tail["query"])
        elif self.is_cache and re.fullmatch(r"(,\s*\w+=[^,]*)+,?", text[call.end :]) and not call.start:
            options = [item for item in text[call.end :].split(",") if not re.match(r"(?i)\s*(password=|ssl=|$)", item)]
            pattern = ",".join(["{host}:{port}", "password={password}", "ssl=true", *options])
        elif dsn := _GO_DSN.fullmatch(text[: call.start] + text[call.end :]):
            self._with_tls.add(call.caller)
            options = [item for item in (dsn["query"] or "").split("&") if item and not item.startswith("tls=")]
            path = f"{self._database(dsn['database'], text, call.caller)}?{'&'.join([*options, 'tls=true'])}"
            pattern = f"{dsn['scheme'] or ''}{{user}}:{{password}}@tcp({{host}}:{{port}})/{path}"
        elif not self.is_cache and re.match(r"\s*[\w ]+=", text) and not call.scheme:
            pattern = self._connection_string(call)
        else:
            return None
        return {"from": self.name, "format": pattern} if pattern else self.part("url")

    def within(self, calls: list[Call]) -> list[tuple[int, int, str]]:
        """The pattern for each of its addresses in a longer text, and where it goes."""
        return [
            (*call.url_span, "{url}")
            if call.scheme
            else (call.start, call.end, "{host}:{port}" if call.has_port else "{host}")
            for call in calls
        ]

    def _url(self, call: Call, scheme: str, database: str | None, query: str | None) -> str:
        """Empty where the service's own URL will do."""
        if self.is_cache:
            if database and database != "0":
                message = f"{self.name} has only database 0, so this address no longer names another."
                call.caller.note("changed", call.text.at, message, "Give each use a key prefix.")
            return "" if scheme in self.images.schemes else f"{scheme}://:{{password}}@{{host}}:{{port}}/0"
        options = [
            item
            for item in (query or "").split("&")
            if not re.match(r"(?i)(use|require)?ssl[\w-]*=|user=|password=|$", item)
        ]
        database = self._database(database, call.text, call.caller)
        if scheme in self.images.schemes and not options and database == "{database}":
            return ""
        fitting = (option for pattern, option in self.images.tls_in_url.items() if re.fullmatch(pattern, scheme))
        if (option := next(fitting, None)) is not None:
            self._with_tls.add(call.caller)
            options += [option] if option else []
        if not scheme.startswith("jdbc:"):
            return f"{scheme}://{{user}}:{{password}}@{{host}}:{{port}}/{database}?{'&'.join(options)}".rstrip("?")
        login = "user={user}&password={password}"
        return f"{scheme}://{{host}}:{{port}}/{database}?{'&'.join([login, *options])}"

    def _connection_string(self, call: Call) -> str:
        """Npgsql's, with semicolons, or libpq's, with spaces."""
        dotnet = ";" in call.text
        items = re.findall(
            r"""([\w ]+?)\s*=\s*("[^"]*"|'[^']*'|[^;]*)""" if dotnet else r"(\w+)=('[^']*'|\S*)", call.text
        )
        given = {key.strip(): value for key, value in items}
        database = next((value for key, value in given.items() if re.fullmatch(_KEYS["database"], key.lower())), None)
        ours = "|".join([*_KEYS.values(), r"ssl ?mode"])
        others = [f"{key}={value}" for key, value in given.items() if not re.fullmatch(ours, key.lower())]
        database = self._database(database, call.text, call.caller)
        if dotnet:
            start = f"Host={{host}};Port={{port}};Database={database};Username={{user}};Password={{password}}"
            self._with_tls.add(call.caller)
            return ";".join([start, f"SSL Mode={self.images.tls_mode.title()}", *others])
        start = f"host={{host}} port={{port}} dbname={database} user={{user}} password={{password}}"
        return " ".join([start, "sslmode=require", *others])

    def _database(self, asked: str | None, text: Text, caller: Service) -> str:
        if not asked or asked in (self.database, *self.images.own_databases):
            return "{database}"
        message = f"This names a second database on {self.name}, and Terraform creates only the first."
        caller.note("warning", text.at, message, "Create it in a migration.")
        return asked

    def parts_apart(self, caller: Service, calls: list[Call]) -> dict[str, Any]:
        """The variables that hold the port, the user, the password or the database's name on their own."""
        hosts = [call.where for call in calls if call.target is self.service and isinstance(call.where, str)]
        stems = [prefix for name in hosts if (prefix := stem(name))]
        foreign = {stem(name) for name in caller.env if squeezed(name).endswith("host") and name not in hosts}
        found: dict[str, Any] = {}
        for name, value in caller.env.items():
            part = next((part for prefix in stems if (part := part_of(name, prefix))), None)
            if not part and not any(part_of(name, prefix) for prefix in foreign - {""}):
                part = self._by_value(name, value)
            if part and name not in hosts and (made := self._part_apart(part, name, value, caller)) is not None:
                found[name] = made
        return found

    def _by_value(self, name: str, value: str) -> str | None:
        """For a variable that is named unlike the host's, as DB_HOST and POSTGRES_PASSWORD are."""
        letters = squeezed(name)
        if not (telling := list(re.finditer(self.images.words, letters))):
            return None
        parts = (part_of(name, letters[:end]) for end in range(telling[0].end(), len(letters)))
        given = {"port": str(self.service.software.port), **self.given, "database": self.database}
        given.setdefault("user", self.images.superuser)
        return next((part for part in parts if part and given.get(part) == value), None)

    def _part_apart(self, part: str, name: str, value: Text, caller: Service) -> Any:
        if part == "tls":
            self._with_tls.add(caller)
            return self.images.tls_mode if "mode" in name.lower() or value in ("disable", "prefer", "allow") else "true"
        if self.is_cache and part in ("user", "database"):
            if part == "database" and value.isdecimal() and value != "0":
                message = f"{self.name} has only database 0, so {name} is 0."
                caller.note("changed", value.at, message, "Give each use a key prefix.")
                return "0"
            return None
        if part == "database" and self._database(value, value, caller) != "{database}":
            return None
        return self.part(part)

    def missing_parts(self, host_variable: str, env: dict[str, Any]) -> dict[str, Any]:
        """A container took any caller on its usual port. The managed service wants more, under guessed names."""
        wanted = ("port", "password") if self.is_cache else ("user", "password", "database")
        spelled = re.fullmatch(r"(?i)(.+?)(host(?:name)?|server|addr(?:ess)?)", host_variable)
        if not spelled:
            return {}
        there = {part_of(name, stem(host_variable)) for name in env}
        if env[host_variable] != self.part("host"):
            there.add("port")
        case = str.upper if spelled[2].isupper() else str.title if spelled[2].istitle() else str.lower
        return {
            spelled[1] + case(part): self.part(part)
            for part in wanted
            if part not in there and self.part(part) not in env.values()
        }
