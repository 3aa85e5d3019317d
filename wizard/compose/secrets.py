"""Declares a secret for each password. The values serve only to tell which variables must stay equal."""

import re
from dataclasses import dataclass, field

from wizard.compose import passwords, roles
from wizard.compose.naming import Namespace
from wizard.compose.notes import Notes
from wizard.compose.service import Service
from wizard.compose.text import Text
from wizard.secrets import by_name

_LONGEST = 60
# These only have to be random. Others with such names, like STRIPE_SECRET_KEY, are given out by somebody.
_SIGNING_KEY = re.compile(r"((DJANGO|FLASK|APP)_)?SECRET_KEY(_BASE)?|(SESSION|COOKIE|NEXTAUTH)_SECRET")
_FOR_A_STORE = re.compile(r"db|database|datasource|sql|mongo|postgres|^pg|redis|rabbit|amqp|broker|elastic|minio")


@dataclass(eq=False)
class Secret:
    name: str
    value: Text = field(repr=False)
    uses: list[tuple[Service, str, Text]] = field(default_factory=list, repr=False)
    store: Service | None = None
    """The container whose own password it is."""
    generate: bool = False


def take_files_as_variables(service: Service, notes: Notes) -> None:
    """A secret that NAME_FILE points to becomes NAME, so that it can come from a managed service. Others stay files."""
    granted = service.tree("secrets")
    unused = dict(granted)
    for name, value in list(service.env.items()):
        if (value in granted or value.startswith("/run/secrets/")) and name.upper().endswith("_FILE"):
            plain = name.piece(re.sub(r"(?i)_+file$", "", name) or name)
            del service.env[name]
            service.env[plain] = Text(passwords.unknown(granted.get(value) or value.rpartition("/")[2]), value.at)
            unused.pop(value, None)
            message = f"{plain} holds the secret itself, and not the path of a file."
            notes.add("changed", value.at, message, "Check that the image reads it so.", service.name)
    service.secret_files = unused


class Secrets:
    def __init__(self, containers: list[Service], managed: list[str]) -> None:
        # The credentials of managed services travel as secrets of these names.
        self._names = Namespace(*(f"{name}-{part}" for name in managed for part in ("url", "password")))
        self._secrets: dict[object, Secret] = {}
        self._stores = {
            str(value): service
            for service in containers
            if roles.is_store(service)
            for name, value in service.env.items()
            if by_name(name, value) and "pass" in name.lower()
        }

    def declare(self, service: Service, variable: str, value: Text) -> Secret:
        """Equal values are one secret if that is plainly meant. `changeme` alone is no such sign."""
        store = self._stores.get(value)
        if store is not service and not _FOR_A_STORE.search(variable.lower()):
            store = None
        key = str(value) if store or passwords.is_unknown(value) else (str(variable), str(value))
        if key not in self._secrets:
            self._secrets[key] = Secret(self._names.take(variable, _LONGEST, "secret"), value)
        secret = self._secrets[key]
        secret.store = secret.store or store
        secret.uses.append((service, variable, value))
        return secret

    def settle(self) -> None:
        """Makes up those that nobody has to know, and says what became of each."""
        secrets = list(self._secrets.values())
        for secret in secrets:
            variables = {variable for _, variable, _ in secret.uses}
            shared = secret.store and len({service for service, _, _ in secret.uses}) > 1
            if shared or all(_SIGNING_KEY.fullmatch(name) for name in variables):
                secret.generate = not any(secret.value in other.value for other in secrets if other is not secret)
            remedy = "Terraform makes up a new value." if secret.generate else "Terraform asks for its value."
            if twin := next((one for one in secrets if one.value == secret.value and one is not secret), None):
                remedy += f" If it has to equal {twin.name}, as it did, give both the same."
            for service, variable, value in secret.uses:
                message = f"{variable} is the secret {secret.name}. Its value was not copied."
                service.note("changed", value.at, message, remedy)
