"""A resource's planned values as its author wrote them: without what the provider added, and with references."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any, NamedTuple

from wizard.azure import azurerm
from wizard.hcl.diagnostics import Location
from wizard.hcl.numbers import parse_number
from wizard.hcl.plans.references import OPAQUE, Path, Traced, references_in
from wizard.hcl.plans.source import as_written
from wizard.hcl.values import Node, Reference, Unknown, path_text

if TYPE_CHECKING:
    from wizard.hcl.plans.loader import PlannedInstance

# Unknown and not in the configuration, these are dynamic blocks. Anything else is the provider's to compute.
_NEVER_COMPUTED = re.compile(
    r"secret|env|(init_)?container|volume(_mounts)?|registry|ingress|identity|workload_profile|dapr|template|rules"
    r"|delegation|traffic_weight|image_registry_credential|\w+_(probe|scale_rule|trigger_config)"
)
# Once a resource exists, azurerm lists here what other blocks have added to it.
_MIRRORED = {
    "subnet": "azurerm_subnet",
    "security_rule": "azurerm_network_security_rule",
    "route": "azurerm_route",
    "access_policy": "azurerm_key_vault_access_policy",
}
_EXPRESSION_KEYS = {"references", "constant_value"}
_READ_BACK = ("custom_domain", "network_rule_set", "encryption", "exposed_port")
# azurerm plans a zero for most numbers that are left out, and false for these switches.
_MAY_BE_ZERO = re.compile(r"min_\w+|minimum_count|percentage|initial_delay|replica_retry_limit")
_NEEDS_ANOTHER = {name for pairs in azurerm.NEEDS.values() for name, _ in pairs}


class Planned(NamedTuple):
    """A value, with the two masks that a plan lays over it."""

    value: Any
    unknown: Any = False
    sensitive: Any = False

    def __call__(self, key: str | int) -> Planned:
        value, unknown, sensitive = self
        return Planned(
            _part(value, key),
            unknown and (unknown is True or _part(unknown, key)),
            sensitive and (sensitive is True or _part(sensitive, key)),
        )

    def steps(self) -> list[Any]:
        if isinstance(self.value, list):
            return list(range(len(self.value)))
        return list({**self.value, **(self.unknown if isinstance(self.unknown, dict) else {})})

    def filled(self) -> dict[str, Planned]:
        """The arguments that hold a value or will. A plan lists every one that a block could have."""
        value, unknown, sensitive = self
        later = unknown if isinstance(unknown, dict) else {}
        hidden = sensitive if isinstance(sensitive, dict) else {}
        return {
            key: Planned(item, unknown is True or later.get(key), sensitive is True or hidden.get(key))
            for key, item in (value | dict.fromkeys(later) | value).items()
            if item or (item is not None and type(item) is not list) or unknown is True or later.get(key) is True
        }

    @property
    def is_blocks(self) -> bool:
        return isinstance(self.value, list) and bool(self.value) and all(isinstance(item, dict) for item in self.value)


def _part(whole: Any, key: str | int) -> Any:
    if isinstance(whole, dict):
        return whole.get(key)
    return whole[key] if isinstance(whole, list) and isinstance(key, int) and key < len(whole) else None


def _is_expression(written: Any) -> bool:
    return isinstance(written, dict) and written.keys() <= _EXPRESSION_KEYS


def _constant(written: Any) -> bool:
    return _is_expression(written) and "constant_value" in written


class BodyReader:
    def __init__(self, instance: PlannedInstance) -> None:
        self._instance = instance
        self._plan = instance.plan
        self._azapi = instance.type.startswith("azapi_")

    def block(self, planned: Planned, written: dict[str, Any] | None, path: Path, where: Location) -> Node:
        """`written` is None for a dynamic block."""
        entries = {}
        places = {} if path else self._instance.argument_places
        for name, given in planned.filled().items():
            expression = written.get(name) if written else None
            unwritten = expression is None and (written is not None or (name == "revision_suffix" and given.unknown))
            if not (part := self._dynamic(name, given, path) if unwritten else given):
                continue
            node = self._argument(part, expression, (*path, name), places.get(name, where))
            if node.data is not None and (type(node.data) is not list or node.data):
                entries[name] = node
        return Node(entries, where)

    def _dynamic(self, name: str, planned: Planned, path: Path) -> Planned | None:
        """What may come from dynamic blocks, of a value that the configuration does not show."""
        if planned.unknown is True and (_NEVER_COMPUTED.fullmatch(name) or (path and name == "authentication")):
            return planned
        if not planned.is_blocks or name in _READ_BACK:
            return None
        if path or name not in _MIRRORED:
            return planned
        apart = self._plan.names_of(_MIRRORED[name])
        own = [
            planned(n)
            for n, item in enumerate(planned.value)
            if str(item.get("name", item.get("object_id"))) not in apart
        ]
        return Planned(*map(list, zip(*own, strict=True))) if own else None

    def _argument(self, planned: Planned, written: Any, path: Path, where: Location) -> Node:
        if _constant(written):
            return self._value(planned, None, path, where)
        if planned.is_blocks and not _is_expression(written):
            return self._blocks(planned, written if isinstance(written, list) else [], path, where)
        traced = OPAQUE if written is None else self._instance.trace(references_in(written))
        return self._value(planned, traced, path, where, alone=True)

    def _blocks(self, planned: Planned, written: list[Any], path: Path, where: Location) -> Node:
        written = [block for block in written if isinstance(block, dict)]
        # azurerm calls all of an app's secrets sensitive, even their names.
        by_provider = path == ("secret",) and planned.sensitive is True
        nodes = []
        for index, item in enumerate(planned.value):
            block, part = _written_as(item, written, len(planned.value)), planned(index)
            if by_provider:
                part = part._replace(sensitive={"value": True})
            nodes.append(self.block(part, block, (*path, index), where))
        return Node(nodes, where)

    def _value(self, planned: Planned, traced: Traced | None, path: Path, where: Location, alone: bool = False) -> Node:
        """`traced` is None for a constant."""
        value = planned.value
        if planned.unknown is True:
            written = as_written(self._instance, path, where)
            node = written or self._unknown(traced or Traced([], False), path, where, alone)
        elif isinstance(value, list):
            node = self._listed(planned, traced, path, where)
        elif isinstance(value, dict):
            node = Node({key: self._value(planned(key), traced, (*path, key), where) for key in planned.steps()}, where)
        elif traced and not self._azapi and _left_out(value, path):
            return Node(None, where)
        elif isinstance(value, str):
            node = self._text(value, traced, where)
        else:
            node = Node(parse_number(repr(value)) if type(value) in (int, float) else value, where)
        secret = planned.sensitive is True or (isinstance(value, str) and self._plan.holds_secret(value))
        return self._plan.run.secret(node) if secret and node.data is not None else node

    def _listed(self, planned: Planned, traced: Traced | None, path: Path, where: Location) -> Node:
        parts = [planned(index) for index in planned.steps()]
        nodes = [self._value(part, traced, (*path, index), where) for index, part in enumerate(parts)]
        waiting = [index for index, part in enumerate(parts) if part.unknown is True]
        if traced and len(waiting) > 1 and not traced.opaque:
            sources = self._plan.links.candidates(traced, path, self._instance)
            for index, source in zip(waiting, sources, strict=True) if len(sources) == len(waiting) else ():
                nodes[index] = Node(Reference(*source), where)
        return Node(nodes, where)

    def _text(self, text: str, traced: Traced | None, where: Location) -> Node:
        if traced and (reference := self._plan.links.known(text, self._instance)):
            return Node(reference, where)
        node = Node(text.encode(errors="replace").decode(), where)
        if not traced:
            return node
        sources = traced.sources
        if len(same := {instance for instance, path in sources if instance.at(path or ("name",)).value == text}) == 1:
            node.refers_to = same.pop()
        return node

    def _unknown(self, traced: Traced, path: Path, where: Location, alone: bool) -> Node:
        links, instance = self._plan.links, self._instance
        if alone and str(path[-1]).endswith(("_ids", "records")):
            sources = links.candidates(traced, path, instance)
            # A list is unknown as a whole, and may hold an ID that the block also names as plain text.
            more = traced.opaque or "/userassignedidentities/" in str(instance.planned.value).lower()
            items = [Node(Reference(*source), where) for source in sources if len(sources) == 1 or not traced.opaque]
            if items:
                return Node([*items, Node(self._not_in_plan(path), where)] if more else items, where)
        elif found := links.unknown(traced, path, instance, alone=alone):
            return Node(found, where)
        return Node(self._not_in_plan(path), where)

    def _not_in_plan(self, path: Path) -> Unknown:
        return Unknown(f"the plan does not tell what {self._instance.address}{path_text(path)} will be")


def _left_out(value: Any, path: Path) -> bool:
    name = str(path[-1])
    if value is False:
        return name in _NEEDS_ANOTHER
    return value == "" or (value == 0 and not _MAY_BE_ZERO.fullmatch(name))


def _written_as(item: dict[str, Any], written: list[dict[str, Any]], planned: int) -> dict[str, Any] | None:
    """The block that a planned one comes from. Sets are planned in another order, so constants tell which it is."""

    def agrees(block: dict[str, Any]) -> bool:
        constants = {name: part["constant_value"] for name, part in block.items() if _constant(part)}
        return all(
            str(item.get(name)) == str(constants[name]) for name in constants if name == "name" or not named(block)
        )

    def named(block: dict[str, Any]) -> bool:
        return _constant(block.get("name"))

    fitting = written if len(written) == planned == 1 else list(filter(agrees, written))
    if len(fitting) == 1 and (named(fitting[0]) or len(written) == planned):
        return fitting[0]
    if not fitting or len(written) != planned:
        return None
    names = dict.fromkeys(name for block in fitting for name in block)
    return {name: {"references": references_in([block.get(name) for block in fitting])} for name in names}
