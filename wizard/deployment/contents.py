"""What a value that is handed to a container tells it: whom to call, how, and with whose key.

None of the value's own text is kept, so this may be said of a secret too.
"""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple, TypeAlias

from wizard.deployment.node import Resource
from wizard.deployment.values import Maybe, Origin, Unknown

# Stands in a text for each part that is not known: one of the first hundred characters of Unicode's private use area.
GAPS = "\ue000-\ue063"
LONGEST = 2000
"""No more of a value than this is searched for addresses."""
_ADDRESS = re.compile(
    r"(?:(?<![a-z0-9+])(?P<scheme>[a-z][a-z0-9+]{0,30})://(?:(?P<user>[^\s,;]{0,300})@)?)?"
    rf"(?P<host>[\w.{GAPS}-]+)(?::(?P<port>\d{{1,5}}\b|[{GAPS}]))?(?P<path>/[^\s,;?]*)?",
    re.IGNORECASE,
)

Form: TypeAlias = Literal["name", "reported", "internal", "external", "privatelink"]


class Host(NamedTuple):
    target: Resource
    form: Form = "reported"
    """An app's bare name, what Azure reports, or a name that was put together with or without a certain label."""
    part: str | None = None
    """Of a storage account: blob, file, queue or table."""


class Address(NamedTuple):
    host: Host
    scheme: str | None
    port: Maybe[int] | None
    database: int | None
    """A path that is only a number, as in a Redis URL."""
    user_has_server: bool
    """Whether the user is written as name@server."""


class Source(NamedTuple):
    """An attribute of a Terraform block that a value is built from."""

    address: str
    type: str
    attribute: str
    resource: Resource | None
    """For the key of an access rule, the namespace that it opens."""
    key: bool = False
    manages: Maybe[bool] = True
    """False for the key of an access rule without the Manage right."""


class Content(NamedTuple):
    addresses: tuple[Address, ...] = ()
    sources: tuple[Source, ...] = ()
    whole: Source | None = None
    """Set if the value is nothing but this attribute."""
    tls_off: bool = False
    by_entra: bool = False
    """Whether it is a SQL connection string that signs in as an identity, and does not say which."""
    has_password: bool = False
    """Whether it is a URL whose password is filled in by Terraform."""
    unescaped: str | None = None
    """The address of a generated password that may hold a URL's own characters, and stands in one as it is."""
    vault_address: bool = False
    """Whether it is only the address of a Key Vault secret."""


class Files(NamedTuple):
    """The share that a mount is given, and the key to it."""

    account: Resource | None
    share: Maybe[str]
    """Its name, or with NFS its path."""
    share_source: Source | None
    key: Source | None
    at: Origin
    key_at: Origin


def addresses_in(text: str, resolve: Callable[[str], Host | None]) -> Iterator[Address]:
    # Most values are plain words, which no address is.
    if not re.search(f"[:.{GAPS}]", text):
        return
    for match in _ADDRESS.finditer(text[:LONGEST]):
        scheme, port, user = match["scheme"], match["port"], match["user"] or ""
        host = resolve(match["host"])
        # An app's name is an everyday word, so it counts only where a host must stand.
        if not host or (host.form == "name" and not scheme and not (port and match[0] == text)):
            continue
        number = (match["path"] or "/")[1:]
        yield Address(
            host,
            scheme and scheme.lower(),
            None if not port else int(port) if port.isdecimal() else Unknown("the port is not known"),
            int(number) if number.isdecimal() and len(number) < 4 else None,
            bool(re.search("@|%40", user.partition(":")[0])),
        )
