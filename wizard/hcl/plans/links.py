"""Which attribute of which resource a planned value is.

A plan lists what a whole argument refers to, and not where in the value each reference lies. So an unknown value is
matched with a source by their names, and stays unknown unless just one fits. A known ID is found by its text.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from wizard.azure import outputs
from wizard.hcl.plans.references import Path, Source, Traced
from wizard.hcl.values import Reference, Template, Unknown

if TYPE_CHECKING:
    from wizard.hcl.plans.loader import PlannedInstance

# Attributes that tell one resource from all others.
_REPORTED = re.compile(
    r"(versionless_|resource_manager_|principal_|client_|workspace_)?id|login_server|vault_uri|default_domain"
    r"|(latest_revision_)?fqdn|(static_|private_)?ip_address|custom_domain_verification_id"
    r"|(principal|client|customer|customDomainVerification)Id|loginServer|vaultUri|defaultDomain|staticIp"
    r"|privateIPAddress"
)
# With azapi, `output` is unknown as a whole.
_AZAPI_OUTPUTS = {"userassignedidentities": "principalId", "registries": "loginServer", "vaults": "vaultUri"}
_ANY_ID = ("scope", "parent id", "resource id", "private link service id")
_ALSO_NAMED = {
    "image": ("login server",),
    "key vault url": ("vault uri", "secret id", "versionless id", "secret uri"),
    "key vault secret id": ("vault uri", "secret id", "versionless id", "secret uri"),
    "object id": ("principal id",),
    "ipv4 address": ("static ip",),
    "record": ("ip address", "static ip", "fqdn"),
    **dict.fromkeys(("host", "host name", "origin host header", "fqdn", "cname"), ("fqdn", "host name")),
    "server": ("login server",),
}
# Text is often built on these, and a plan does not show that.
_BUILT_ON = re.compile(r".*(virtual network id|resource group id|vault id|vault uri|login server|fqdn|endpoint|domain)")
_COMPUTED = ("principal id", "tenant id", "fqdn", "private ip address")


@cache
def _words(name: str) -> tuple[str, ...]:
    words = re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", name)
    return tuple(re.sub(r"(?<=ss)es$|(?<![su])s$", "", word.lower().replace("ies", "y")) for word in words)


@cache
def _name_of(path: Path) -> str:
    """The last name in a path, with the one before it if that is only `id`."""
    names = [step for step in path if isinstance(step, str) and step not in ("body", "properties")]
    words = (word for name in names[-2 if names[-1:] == ["id"] else -1 :] for word in _words(name))
    return " ".join(words).replace(" id id", " id")


def _described(source: Source) -> str:
    return _attribute_words(source.instance.kind, source.path)


@cache
def _attribute_words(kind: str, path: Path) -> str:
    last = next((step for step in reversed(path) if isinstance(step, str)), "")
    return " ".join((*_words(kind.rpartition("/")[2]), *_words(last)))


@cache
def _fit(wanted: str, offered: str, is_id: bool) -> int:
    """How many last words the names share. `id` alone says nothing."""
    if wanted in _ALSO_NAMED:
        return int(offered.endswith(_ALSO_NAMED[wanted]))
    if wanted.endswith(_ANY_ID):
        return int(is_id and ("link" not in wanted or not offered.endswith("subnet id")))
    words, others = wanted.split(), offered.split()
    if others[-1:] == ["id"] != words[-1:]:
        words.append("id")
    shared = next((n for n in range(len(words), 0, -1) if words[-n:] == others[-n:]), 0)
    return shared - (words[-1:] == ["id"]) if shared else 0


@cache
def _is_telling(resource_type: str, path: Path) -> bool:
    distinctive = _REPORTED.fullmatch(str(path[-1])) and (path[-1] != "id" or len(path) == 1)
    return bool(distinctive) or outputs.is_credential(resource_type, path)


def _reported(instance: PlannedInstance) -> Iterator[tuple[Path, object]]:
    """With its value, which is None if it is not known yet."""
    yield from ((path, value) for path, value in instance.computed() if _is_telling(instance.type, path))
    if instance.is_unknown(("output",)) and (name := _AZAPI_OUTPUTS.get(instance.kind.rpartition("/")[2].lower())):
        yield ("output", "properties", name), None


def _is_distinct(text: str, path: Path) -> bool:
    """The ID of a subscription, a role or a random name says more as text."""
    return "/resourcegroups/" in text or text.startswith("https://") if path == ("id",) else len(text) > len("1.1.1.1")


class PlanLinks:
    def __init__(self, instances: Iterable[PlannedInstance]) -> None:
        self._unknown: dict[PlannedInstance, list[Source]] = {}
        self._known: dict[str, Source] = {}
        self._anywhere: dict[str, list[Source]] = {}
        for instance in instances:
            # These have the ID of the resource that they change.
            if not instance.type.endswith(("_association", "_update_resource", "_resource_action")):
                self._index(instance)

    def _index(self, instance: PlannedInstance) -> None:
        for path, value in _reported(instance):
            if value is None:
                self._unknown.setdefault(instance, []).append(Source(instance, path))
            elif isinstance(value, str) and _is_distinct(value.lower(), path) and not instance.type.endswith("_config"):
                self._known.setdefault(value.lower(), Source(instance, path))

    def known(self, text: str, owner: PlannedInstance) -> Reference | None:
        source = self._known.get(text.lower())
        return Reference(*source) if source and source.instance is not owner else None

    def candidates(self, traced: Traced, path: Path, owner: PlannedInstance) -> list[Source]:
        """The sources that fit an unknown value best."""
        wanted, pending = _name_of(path), self._pending(traced)
        found = _best(wanted, pending)
        if found or not traced.opaque or wanted.endswith(_ANY_ID) or not _is_link(wanted, path):
            return found
        # Whatever is not known yet comes from a resource of this plan.
        if wanted not in self._anywhere:
            self._anywhere[wanted] = _best(wanted, [item for group in self._unknown.values() for item in group])
        return [source for source in self._anywhere[wanted][:3] if source.instance is not owner]

    def _pending(self, traced: Traced) -> list[Source]:
        found: list[Source] = []
        for source in traced.sources:
            if not source.path:
                found += self._unknown.get(source.instance, [])
            elif source.instance.is_unknown(source.path):
                found.append(source)
        return list(dict.fromkeys(found))

    def unknown(self, traced: Traced, path: Path, owner: PlannedInstance, *, alone: bool) -> Unknown | None:
        """`alone` says that the value is a whole argument, and so is made from all that is traced."""
        wanted, pending = _name_of(path), self._pending(traced)
        if wanted != "value" and len(found := self.candidates(traced, path, owner)) == 1:
            reference = Reference(*found[0])
            if wanted == "image" or _described(found[0]).endswith("vault uri"):
                return Template([reference, "/" if wanted == "image" else "secrets/", Unknown(reference.cause)])
            return reference
        if not alone or not pending or not all(source.path for source in traced.sources):
            return None
        references = [Reference(*source) for source in pending]
        if len(pending) == 1 and _described(pending[0]).endswith("default domain"):
            return _under_domain(references[0], traced, wanted)
        plain = not _BUILT_ON.fullmatch(_described(pending[0]))
        # Another resource's ID in a name has been hashed or cut.
        if len(pending) == 1 and plain and not traced.opaque and (pending[0].path != ("id",) or _is_link(wanted, path)):
            return references[0]
        unknown = Unknown(references[0].cause)
        if wanted != "value":
            return Template([unknown, *references])
        # In a variable or a secret, each may be a host. Its scheme and port stay open.
        return Template([unknown, *(part for item in references for part in (" ", item, ":", unknown))])


def _under_domain(domain: Reference, traced: Traced, wanted: str) -> Unknown:
    """An environment's default domain is a zone's name, or else the end of an app's host name."""
    if wanted.endswith(("zone name", "domain")) or (wanted == "name" and len(traced.sources) == 1):
        return domain
    names = [source.instance.at(source.path).value for source in traced.sources if source.path == ("name",)]
    whole = len(names) == 1 and isinstance(names[0], str) and wanted in _ALSO_NAMED
    return Template([f"{names[0]}." if whole else Unknown(domain.cause), domain])


def _is_link(wanted: str, path: Path) -> bool:
    computed = len(path) > 1 and path[0] != "body" and (wanted.endswith(_COMPUTED) or path[-1] == "id")
    return not computed and wanted.endswith((" id", "identity", "server"))


def _best(wanted: str, sources: list[Source]) -> list[Source]:
    fits = [_fit(wanted, _described(source), source.path == ("id",)) for source in sources]
    best = max(fits, default=0)
    return [source for source, fit in zip(sources, fits, strict=True) if fit == best > 0]
