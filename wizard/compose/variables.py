"""A workload's variables and command, with addresses rewritten and passwords taken out."""

import itertools
import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from wizard.answers.mentions import Sentence
from wizard.compose import built_in, own_address, passwords
from wizard.compose.calls import Call, part_of, stem
from wizard.compose.databases import Database
from wizard.compose.files import Files
from wizard.compose.loading import MAX_ENTRIES
from wizard.compose.notes import MAKE_PUBLIC
from wizard.compose.reach import Network
from wizard.compose.secrets import Secrets
from wizard.compose.service import Service
from wizard.compose.text import Text
from wizard.wording import listing

_NAME = re.compile(r"(?a)[A-Za-z_][\w.:-]{0,200}")
_LOCAL = re.compile(r"(?<![\w.-])(localhost|127\.0\.0\.1)(?![\w.-])")
_OUR_PASSWORD = re.compile(r"(?i)password=\{password\}|:\{password\}")
_CLIENT = re.compile(r"\b(psql|pg_dump\w*|pg_restore|createdb|(redis|valkey)-cli|mysql(dump)?|mariadb) ")
_SHELL = re.compile(r"(.*/)?(ba|a|da|z)?sh")
Edit = tuple[int, int, str]


@dataclass
class Context:
    """What is decided for the whole project before any workload is written."""

    project: str
    names: dict[Service, str]
    databases: dict[Service, Database]
    network: Network
    passwords: passwords.Passwords
    secrets: Secrets
    files: Files


class Variables:
    def __init__(self, service: Service, calls: list[Call], context: Context) -> None:
        self.service, self.context = service, context
        self._named_in_files = {call.target for call in calls if call.where is None}
        calls = [call for call in calls if call.where is not None]
        self._calls: dict[Text | int | None, list[Call]] = defaultdict(list)
        for call in calls:
            self._calls[call.where].append(call)
        self.env: dict[str, Any] = {}
        """Text, a part of a service, or a `Secret`."""
        self.uses: list[str] = []
        self.unset: dict[str, Text] = {}
        """The variables of the project that it uses and that have no value, each with a text that uses it."""
        self._ports: dict[int, list[Edit]] = defaultdict(list)
        """By word: where a managed service's port is written apart from its host."""
        self._moved: dict[str, Text] = {}
        """The passwords that were taken out of the command."""
        targets = {call.target for call in calls}
        needed = [
            one
            for one in context.databases.values()
            if one.service in targets or one.service.name in service.dependencies
        ]
        decided = {call.port_variable: str(self._port(call)) for call in calls if call.port_variable}
        for database in needed:
            decided |= database.parts_apart(service, calls)  # type: ignore[arg-type]
        for name, value in service.env.items():
            if _NAME.fullmatch(name) and not context.passwords.spans(name):
                self.env[str(name)] = decided[name] if name in decided else self._value(name, value)
            else:
                service.note("left out", name.at, "This is not a variable's name.", "Rename it.")
        if any(isinstance(value, dict) and value["from"].endswith(".public_host") for value in self.env.values()):
            self._fit_scheme_and_port()
        self._secret_spans = context.passwords.in_command(service.words)
        words = [self._word(index, word) for index, word in enumerate(service.words)]
        split = len(service.texts("entrypoint"))
        if not split and service.settings.get("entrypoint") is not None:
            # An empty entry point turns the image's own off, so the command is all there is.
            split = len(words)
        self.command, self.args = words[:split], words[split:]
        for database in needed:
            self._connect(database, [call for call in calls if call.target is database.service])

    def _value(self, name: Text, value: Text) -> Any:
        calls, secrets = self._calls[name], self.context.passwords
        managed = [call for call in calls if call.target in self.context.databases and call.counts]
        if managed:
            database = self.context.databases[managed[0].target]
            address = database.address(managed[0]) if len(calls) == 1 else None
            if not address and all(call.target is database.service for call in managed):
                others = [(call.start, call.end, self._address(call)) for call in calls if call not in managed]
                address = {"from": database.name, "format": _edited(value, [*database.within(managed), *others])}
            if address and not secrets.spans(_OUR_PASSWORD.sub("", address.get("format", ""))):
                if address == database.part("url") and database.is_cache and "CELERY" in name.upper():
                    # Without this, Celery's result backend refuses a rediss:// address.
                    return {"from": database.name, "format": "{url}?ssl_cert_reqs=required"}
                return address
            message = f"{name} names {database.name} in a form that could not be rewritten."
            remedy = (
                f'Write it as {{from: {database.name}, format: "…"}}, with {{host}}, {{port}} and {{password}} in it.'
            )
            self.service.obstacle(value.at, message, remedy, f"env.{name}")
        calls = [call for call in calls if call.target not in self.context.databases]
        if secrets.in_variable(name, value):
            for call in calls:
                message = f"The secret in {name} holds the address of {call.target.name}."
                remedy = f"In its value, write that as {self._address(call)}, with the password that you give it."
                self.service.note("warning", value.at, message, remedy)
            return self.context.secrets.declare(self.service, name, value)
        if public := self._public_address(name, value):
            return public
        rewritten = _edited(value, [(call.start, call.end, self._address(call)) for call in calls])
        if rewritten != value:
            self._note_address(value, name, calls)
        if "host.docker.internal" in value:
            problem = f"{name} names your own machine, which is not there in Azure."
            self.service.obstacle(value.at, problem, "Give it an address that Azure reaches.", f"env.{name}")
        elif value.unset:
            self.unset |= dict.fromkeys(value.unset, value)
        elif local := _LOCAL.search(value):
            message = f"{name} names {local[1]}, which is the container itself."
            remedy = "If it stands for an app's public address, write {from: NAME.public_url}."
            self.service.note("warning", value.at, message, remedy)
        return rewritten

    def _public_address(self, name: Text, value: Text) -> Any:
        context = self.context
        if not (found := own_address.rewritten(self.service, name, value, context.network, context.project)):
            return None
        door = context.names[found.app]
        if found.app is not context.network.front_door:
            problem = f"{name} expects visitors of {found.app.name} on localhost, and {found.app.name} is not public."
            part = "public_url" if "public_url" in found.form else "public_host"
            fix = Sentence(f"For {door}, ", MAKE_PUBLIC, f", and write {{from: {door}.{part}}} here.")
            self.service.obstacle(value.at, problem, fix, f"env.{name}")
            return str(value)
        message = f"{name} is the public address of {door} now."
        self.service.note("changed", value.at, message, "Terraform fills it in.")
        whole = re.fullmatch(r"\{(public_\w+)\}", found.form)
        return {"from": f"{door}.{whole[1]}"} if whole else {"from": door, "format": found.form}

    def _fit_scheme_and_port(self) -> None:
        for name, value in self.service.env.items():
            if self.env.get(name) == value and (new := own_address.beside_the_host(name, value)):
                self.env[str(name)] = new
                message = f"{name} is {new} now, as visitors come by HTTPS on port 443."
                self.service.note("changed", value.at, message, "Ingress does the TLS.")

    def _port(self, call: Call) -> int | None:
        reach = self.context.network.reach.get(call.target)
        return reach.port_for_callers(call.port) if reach and call.port else call.port

    def _address(self, call: Call) -> str:
        name, port = self.context.names[call.target], self._port(call)
        return f"{name}:{port}" if call.has_port and port and not (call.is_http and port == 80) else name

    def _note_address(self, text: Text, what: str, calls: list[Call]) -> None:
        addresses = listing(dict.fromkeys(map(self._address, calls)))
        remedy = "Apps find each other by name, and HTTP goes through port 80."
        self.service.note("changed", text.at, f"{what} now names {addresses}.", remedy)

    def _word(self, index: int, word: Text) -> str:
        words, calls = self.service.words, self._calls[index]
        in_shell = index > 1 and bool(_SHELL.fullmatch(words[index - 2]) and re.fullmatch(r"-\w*c", words[index - 1]))
        taken = [
            edit for call in calls if call.target in self.context.databases for edit in self._parts(call, in_shell)
        ]
        taken += self._ports[index]
        spans = self._secret_spans[index]
        if len(spans) + len(self.env) > 2 * MAX_ENTRIES:
            raise word.at.refusal(f"This command holds over {MAX_ENTRIES} secrets.", "Move it into a script.")
        for start, end in spans:
            if not any(first <= start and end <= last for first, last, _ in taken):
                taken = [edit for edit in taken if edit[1] <= start or end <= edit[0]]
                taken.append((start, end, self._reference(self._secret(word, start, end), word, start, in_shell)))
        if taken and not in_shell:
            message = f"The command of {self.service.name} takes a password or an address from a variable, as $(NAME)."
            remedy = "Kubernetes fills that in, and Azure does not document it. If it is not, run it with sh -c."
            self.service.note("warning", word.at, message, remedy)
        others = [call for call in calls if call.target not in self.context.databases]
        others = [call for call in others if not any(start < call.end and call.start < end for start, end, _ in taken)]
        edits = [(call.start, call.end, self._address(call)) for call in others]
        if _edited(word, edits) != word:
            self._note_address(word, "This command", others)
        self.unset |= dict.fromkeys(word.unset, word)
        return _edited(word, [*edits, *taken])

    def _secret(self, word: Text, start: int, end: int) -> str:
        """The name of a variable that holds this password."""
        value = word.piece(word[start:end])
        for name, given in (*self.service.env.items(), *self._moved.items()):
            if given == value and not isinstance(self.env.get(name, ""), str):
                return str(name)
        called = {call.target for calls in self._calls.values() for call in calls}
        for database in self.context.databases.values():
            if database.service in called and database.given.get("password") == value:
                return self._add(f"{database.name}_password", database.part("password"))
        added = self._add(f"{self.context.names[self.service]}_password", None)
        self.env[added] = self.context.secrets.declare(self.service, added, value)
        self._moved[added] = value
        return added

    def _parts(self, call: Call, in_shell: bool) -> list[Edit]:
        database, text = self.context.databases[call.target], call.text

        def reference(part: str, start: int) -> str:
            return self._reference(self._add(f"{database.name}_{part}", database.part(part)), text, start, in_shell)

        if call.scheme not in ("", "tcp"):
            return [(*call.url_span, reference("url", call.url_span[0]))]
        if call.port_apart and isinstance(index := call.where, int):
            (start, end), words = call.port_apart, self.service.words
            while start > len(words[index]):
                start, end, index = start - len(words[index]) - 1, end - len(words[index]) - 1, index + 1
            name = self._add(f"{database.name}_port", database.part("port"))
            self._ports[index].append(
                (start, end, self._reference(name, words[index], start, in_shell and index == call.where))
            )
        port = f":{reference('port', call.start)}" if call.has_port else ""
        return [(call.start, call.end, reference("host", call.start) + port)]

    def _add(self, wanted: str, value: Any) -> str:
        first = wanted.upper().replace("-", "_")
        numbered = (first if number == 1 else f"{first}_{number}" for number in itertools.count(1))
        name = next(name for name in numbered if name not in self.env or (value and self.env[name] == value))
        self.env[name] = value
        return name

    def _reference(self, name: str, word: str, start: int, in_shell: bool) -> str:
        if not in_shell:
            return f"$({name})"
        unclosed = re.sub(r"""\\.|"[^"]*"|'[^']*'""", "", word[:start])
        # A shell fills nothing in between single quotes.
        return f"'\"${{{name}}}\"'" if re.match(r"""[^"]*'""", unclosed) else f"${{{name}}}"

    def _connect(self, database: Database, calls: list[Call]) -> None:
        service, name, line = self.service, database.name, " ".join(self.service.words)
        hosts = [call.where for call in calls if call.is_whole and isinstance(call.where, Text)]
        hosts = [host for host in hosts if self.env.get(host) not in (None, database.part("url"))]
        # A console asks for the login, and must not be given one that skips that.
        for host in hosts if service.software.role != "tool" or database.is_cache else ():
            if added := database.missing_parts(host, self.env):
                self.env |= added
                message = f"{name} needs more than its host now, and the rest is in {listing(added)}."
                fix = "These names are guessed: rename them to what its code reads."
                if database.is_cache or database.part("password") not in added.values() or host == "PGHOST":
                    service.note("guessed", host.at, message, fix)
                else:
                    service.obstacle(host.at, message, fix, "env")
            if database.is_cache and not any(part_of(key, stem(host)) == "tls" for key in self.env):
                message = f"{name} takes only TLS connections, and {host} does not say so."
                fix = f"Turn TLS on in your Redis client, or import with --keep {database.service.name}."
                service.obstacle(host.at, message, fix, "env")
        for call in calls:
            if isinstance(call.where, int) and not call.scheme and _CLIENT.search(line):
                message = f"This command gets the host of {name}, which also wants TLS, its password and its own port."
                service.obstacle(call.text.at, message, "Give the client those, from variables.", call.answer)
        self.env |= database.ask_for_tls(service, calls, self.env)
        for key, written in service.env.items():
            if isinstance(value := self.env.get(key), dict) and value["from"].partition(".")[0] == name:
                message = f"{key} now comes from the managed {name}."
                service.note("changed", written.at, message, "Terraform fills it in.")
        if not calls and database.service not in self._named_in_files:
            self.uses.append(name)
            variable = database.images.variable
            message = f"No variable says where {name} is, so those that depend on it get {variable}."
            remedy = f"If {service.name} has the host {database.service.name} built in, make it read that variable."
            if service.context and built_in.mention(re.compile(variable), service.context, self.context.files):
                service.note("guessed", service.at("depends_on"), message, "The code names that.")
            else:
                service.obstacle(service.at("depends_on"), message, remedy, "env")


def _edited(text: str, edits: list[Edit]) -> str:
    pieces, position = [], 0
    for start, end, new in sorted(edits):
        if start >= position:
            pieces += [text[position:start], new]
        position = max(position, end)
    return "".join([*pieces, text[position:]])
