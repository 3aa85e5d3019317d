"""Which resources a value points to or opens. It reads secrets too, and keeps none of their text."""

import re
from collections.abc import Iterator
from functools import partial

from wizard import deployment as d
from wizard import hcl
from wizard.azure import backing
from wizard.deployment.contents import GAPS, LONGEST, Content, Files, Form, Host, Source, addresses_in
from wizard.deployment.values import Maybe, Unknown
from wizard.hcl.values import path_text
from wizard.kinds import KINDS, of_type
from wizard.reader.links import Links, name_key
from wizard.reader.views import Setting, View

_GAP = re.compile(f"([{GAPS}])")
_FIRST_GAP = ord(GAPS[0])
_MOST_GAPS = ord(GAPS[-1]) - _FIRST_GAP + 1
_HOST = re.compile(r"fqdn|fully_?qualified|host|endpoint|ur[il]$|connection_?string", re.I)
_KEY = re.compile(r"(access|primary|secondary|master|readonly|shared)_?key|connection_?string|keys\[", re.I)
_TLS_OFF = re.compile(r"ssl-?_?mode=disabled?\b|ssl mode=disable\b|\b(use)?ssl=false\b", re.I)
_BY_ENTRA = re.compile(r"authentication=\W?active ?directory ?(default|managed ?identity|msi)", re.I)
_PASSWORD_IN_URL = re.compile(rf"://[^\s/:@]{{0,200}}:([{GAPS}])@")
_SECRET_URL = re.compile(
    rf"(https://[\w{GAPS}-]+\.vault\.azure\.net|[{GAPS}])/*secrets/[\w/{GAPS}-]+|(@Microsoft\.KeyVault\(|keyvaultref:).*",
    re.I,
)
_URL_CHARACTERS = set("@#?/%[]")
_PARENTS = ("namespace_id", "queue_id", "topic_id", "resource_id", "parent_id")
_DEEPEST = 4
_VAULT_SECRET = "azurerm_key_vault_secret"
_SUFFIXES = [(suffix, name) for name, facts in backing.SERVICES.items() for suffix in facts.suffixes]


def content(view: View) -> Setting:
    return view.holding(_content(view.node, view.links))


def secret_content(value: View, vault_address: View) -> Setting:
    """A secret that this configuration puts into a vault is followed there."""
    data = vault_address.node.data
    if isinstance(data, hcl.Reference) and data.instance.type == _VAULT_SECRET:
        body = data.instance.body
        return value.holding(_content(body["value" if body["value"].data else "value_wo"], value.links))
    return content(value)


def files(account: View, share: View, key: View) -> Files:
    """`account` gives the storage account's name, or its host name."""
    links = account.links
    key.secret()
    hosts = [address.host.target for address in _content(account.node, links).addresses]
    found = [*hosts, *links.find(d.StorageAccount, name_key(account.node.data))]
    return Files(
        found[0] if len(found) == 1 and isinstance(found[0], d.StorageAccount) else None,
        share.required().value,
        _content(share.node, links).whole,
        _content(key.node, links).whole,
        share.at,
        key.at,
    )


def _content(node: hcl.Node, links: Links) -> Content:
    data = node.data
    if not isinstance(data, str | hcl.Unknown):
        return Content()
    parts = data.parts[:_MOST_GAPS] if isinstance(data, hcl.Template) else (data,)
    gaps = {chr(_FIRST_GAP + index): part for index, part in enumerate(parts) if isinstance(part, hcl.Unknown)}
    pieces = (_GAP.sub("?", part) if isinstance(part, str) else chr(_FIRST_GAP + n) for n, part in enumerate(parts))
    text = "".join(pieces)[:LONGEST]
    sources = [_source(part, links) for part in gaps.values() if isinstance(part, hcl.Reference) and part.path]
    whole = sources[0] if sources and isinstance(data, hcl.Reference) else _named(node, links)
    password = _PASSWORD_IN_URL.search(text)
    return Content(
        addresses=tuple(addresses_in(text, partial(_host, gaps=gaps, links=links))),
        sources=tuple(dict.fromkeys([*sources, *filter(None, [whole])])),
        whole=whole,
        by_entra=bool(_BY_ENTRA.search(text)) and not re.search(r"\b(user ?id|uid)=", text, re.I),
        tls_off=bool(_TLS_OFF.search(text)),
        has_password=bool(password),
        unescaped=_unescaped(gaps[password[1]]) if password else None,
        vault_address=bool(_SECRET_URL.fullmatch(text))
        or bool(whole and whole.type == _VAULT_SECRET and whole.attribute.endswith("id")),
    )


def _named(node: hcl.Node, links: Links) -> Source | None:
    """A resource's name is known from its block, and so is no reference by the time that it gets here."""
    block = node.refers_to
    if block and node.data == block.body["name"].data:
        return Source(f"{block.address}.name", block.type, "name", links.by_instance.get(block))
    return None


def _source(reference: hcl.Reference, links: Links) -> Source:
    block, path = reference.instance, path_text(reference.path)
    attribute = next((step for step in reversed(reference.path) if isinstance(step, str)), "")
    source = Source(block.address + path, block.type, attribute, links.by_instance.get(block))
    if not _KEY.search(path):
        return source
    chain = list(_upwards(block))
    opened = next((found for item in chain if (found := links.by_instance.get(item)) and _has_address(found)), None)
    manages = next((right for right in map(_manages, chain) if right is not None), True)
    return source._replace(resource=opened or source.resource, key=True, manages=manages)


def _upwards(block: hcl.Instance) -> Iterator[hcl.Instance]:
    """A block, and those that it lies under."""
    for _ in range(_DEEPEST):
        yield block
        above = (block.body[name].data for name in _PARENTS)
        if not (parent := next((item for item in above if isinstance(item, hcl.Reference)), None)):
            return
        block = parent.instance


def _manages(block: hcl.Instance) -> Maybe[bool] | None:
    """Whether an access rule has the Manage right. None for any other block."""
    if block.mode != "managed":
        return None
    if block.type.endswith("_authorization_rule"):
        manage = block.body["manage"].data
        return Unknown(manage.reason) if isinstance(manage, hcl.Unknown) else manage in (True, "true")
    if block.type == "azapi_resource" and "/authorizationrules@" in str(block.body["type"].data).lower():
        rights = block.body["body"].decoded()["properties"]["rights"]
        return "manage" in str(rights.value).lower() if rights.known else Unknown("its rights are not known")
    return None


def _unescaped(password: hcl.Unknown) -> str | None:
    if not isinstance(password, hcl.Reference) or password.instance.type != "random_password":
        return None
    body = password.instance.body
    special, chosen = body["special"].data, body["override_special"].data
    risky = chosen in (None, "") or (isinstance(chosen, str) and _URL_CHARACTERS & set(chosen))
    return password.instance.address if special in (None, True, "true") and risky else None


def _host(word: str, gaps: dict[str, hcl.Unknown], links: Links) -> Host | None:
    parts = [gaps.get(piece, piece) for piece in _GAP.split(word.lower()) if piece]
    first, last = parts[0], parts[-1]
    path = path_text(first.path) if isinstance(first, hcl.Reference) else ""
    target = _source(first, links).resource if isinstance(first, hcl.Reference) and _HOST.search(path) else None
    if target and _has_address(target):
        return Host(target, part=_part(path) if isinstance(target, d.StorageAccount) else None)
    in_domain = isinstance(last, hcl.Reference) and last.path[-1:] in (("default_domain",), ("defaultDomain",))
    if in_domain and len(parts) > 1 and isinstance(label := parts[-2], str):
        stem = label.removesuffix(".")
        name = [*parts[:-2], stem.removesuffix(".internal")]
        return _one(links, d.App, name, "internal" if stem.endswith(".internal") else "external")
    for suffix, service in _SUFFIXES if isinstance(last, str) else ():
        if (stem := str(last).removesuffix(suffix)) != last and (kind := of_type(service)):
            form: Form = "privatelink" if stem.endswith(".privatelink") else "reported"
            if host := _one(links, kind.model, [*parts[:-1], stem.removesuffix(".privatelink")], form):
                return host._replace(part=_part(suffix) if kind.model is d.StorageAccount else None)
    return _one(links, d.App, parts, "name")


def _has_address(resource: d.Resource) -> bool:
    kind = KINDS.get(type(resource))
    return isinstance(resource, d.App) or (kind is not None and kind.arm_type.lower() in backing.SERVICES)


def _part(text: str) -> str | None:
    return next((part for part in backing.STORAGE_PARTS if part in text.lower()), None)


def _one(links: Links, model: type[d.Resource], name: list[str | hcl.Unknown], form: Form) -> Host | None:
    found = links.find(model, name_key(hcl.Template([part for part in name if part != ""])))
    return Host(found[0], form) if len(found) == 1 else None
