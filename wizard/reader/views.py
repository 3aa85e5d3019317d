"""Evaluated Terraform, read setting by setting.

A path gives both providers' spellings, as in `"min_replicas | scale.minReplicas"`, or one that they share. A side
may be empty, or list alternatives with commas. A step into one of azurerm's single blocks needs no index.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from ipaddress import IPv4Network
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from wizard import hcl
from wizard.azure import outputs
from wizard.deployment import Node
from wizard.deployment.values import Malformed, Origin, Partly, Sensitive, Unknown, Variable, gib, known_pieces
from wizard.hcl.values import AfterApply, null_at, path_text
from wizard.secrets import may_be_misplaced
from wizard.wording import closest, listing

if TYPE_CHECKING:
    from wizard.reader.links import Links

_N = TypeVar("_N", bound=Node)
_DECIMAL = re.compile(r"-?(?:[0-9]{1,30}\.?[0-9]{0,30}|\.[0-9]{1,30})")
_WITH_UNIT = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([A-Za-z%]{1,7})")
_MEMORY = re.compile(r"([0-9]{0,9}\.?[0-9]{1,9}) ?(?:([gm])i?b?)?", re.I)
# Other attributes that the configuration leaves unset may well be null.
_NEVER_NULL = {"id", "versionless_id", "principal_id", "name", "primary_access_key", "result"}
MISSING = Unknown("a required value is missing")


class Setting(NamedTuple):
    value: Any
    at: Origin
    stated: bool = True
    """False if it is only a default."""

    def map(self, change: Callable[[Any], Any]) -> Setting:
        """Changes the value, if there is one and it is known."""
        absent = self.value is None or isinstance(self.value, Unknown)
        return self if absent else Setting(change(self.value), self.at, self.stated)

    def otherwise(self, default: Any) -> Setting:
        return Setting(default, self.at, self.stated) if self.value is None else self


Settings: TypeAlias = dict[str, Setting]


@dataclass
class Context:
    """What the views of one resource share."""

    azapi: bool
    links: Links
    malformed: list[Malformed] = field(default_factory=list)
    write_only: bool = False
    """Whether a secret that seems absent may only be left out of a plan."""


@lru_cache(maxsize=4096)
def origin(where: hcl.Location) -> Origin:
    return Origin((), where.file or None, where.line or None)


def settle(part: _N, settings: Settings) -> _N:
    values, origins = vars(part), part.origins
    for name, setting in settings.items():
        values[name], origins[name], _ = setting
    return part


def unknown_of(node: hcl.Node) -> Unknown:
    data = node.data
    if node.sensitive and isinstance(data, hcl.Unset):
        return Variable(data.name, "")
    if node.sensitive:
        return Sensitive("the value is sensitive", given=isinstance(data, hcl.Template) or (node.known and data != ""))
    if isinstance(data, hcl.Template):
        return partly(data.parts)
    if isinstance(data, hcl.Reference):
        if data.path and (form := outputs.form_of(data.instance.type, str(data.path[-1]))):
            return Partly(data.reason, form)
        return because_of(data, given=bool(data.path) and data.path[-1] in _NEVER_NULL)
    return because_of(data) if isinstance(data, hcl.Unknown) else Unknown("the value is of an unexpected type")


def because_of(source: hcl.Unknown, *, given: bool = False) -> Unknown:
    value = Unknown(source.reason, given=given)
    value.awaits = source.cause.attribute if isinstance(source.cause, AfterApply) else None
    return value


def _credential_in(node: hcl.Node) -> str | None:
    data = node.data
    for part in data.parts if isinstance(data, hcl.Template) else (data,):
        if isinstance(part, hcl.Reference) and outputs.is_credential(part.instance.type, part.path):
            return part.instance.address + path_text(part.path)
    return None


def partly(parts: Sequence[str | hcl.Unknown]) -> Partly:
    return Partly(hcl.Template(parts).reason, known_pieces(parts))


@cache
def _routes(path: str, azapi: bool) -> list[list[str]]:
    side = path.split("|")[-1 if azapi else 0]
    return [route.strip().split(".") for route in side.split(",") if route.strip()]


def _part_of_single_value(node: hcl.Node, name: str) -> hcl.Node:
    if node.data is None or isinstance(node.data, hcl.Unknown):
        return node[name]
    return hcl.Node(hcl.Unknown("the value is of an unexpected type"), node.where)


def _in_any_case(entries: dict[str, hcl.Node], name: str) -> hcl.Node | None:
    """Azure takes its property names in any letter case."""
    name = name.lower()
    return next((item for key, item in entries.items() if key.lower() == name), None)


class View:
    __slots__ = ("absent", "context", "node", "path")

    def __init__(self, node: hcl.Node, context: Context, path: str = "") -> None:
        self.path = path
        self.node = node
        self.context = context
        self.absent = (data := node.data) is None or (type(data) is list and not data)
        if node.marked:
            context.links.conceal(node)

    def __getitem__(self, path: str) -> View:
        found, azapi = None, self.context.azapi
        for route in _routes(path, azapi):
            node = self.node
            for step in route:
                if (data := node.data) is None:
                    break
                if type(data) is list:
                    node = node[0]
                    data = node.data
                if type(data) is not dict:
                    node = _part_of_single_value(node, step)
                elif child := data.get(step) or (azapi and _in_any_case(data, step)):
                    node = node.hand_down(child)
                else:
                    node = null_at(node.where)
            if (data := node.data) is not None and (type(data) is not list or data):
                found = node
                break
            found = found or node
        return View(found or null_at(self.node.where), self.context, f"{self.path}/{path}")

    def within(self, path: str) -> View:
        """What azapi nests under this path, and azurerm has in place."""
        return self[path] if self.context.azapi else self

    def first(self) -> View:
        """The first item of a list. Any other value stands for itself."""
        return next(iter(self.items() or ()), self)

    @property
    def azapi(self) -> bool:
        return self.context.azapi

    @property
    def links(self) -> Links:
        return self.context.links

    @property
    def at(self) -> Origin:
        return origin(self.node.where)

    @property
    def unknown(self) -> bool:
        return isinstance(self.node.data, hcl.Unknown)

    def holding(self, value: Any) -> Setting:
        return Setting(value, origin(self.node.where), not self.absent)

    def unread(self) -> Setting:
        value = self.links.attribute(self.node) or self.links.composed(self.node) or unknown_of(self.node)
        value.credential = _credential_in(self.node)
        return self.holding(value)

    def malformed(self, text: str, expected: str, example: str) -> Unknown:
        self.context.malformed.append(Malformed(self.at, text, expected, example))
        return Unknown(f"the value is not {expected}", given=True)

    def misdirected(self, text: str, expected: str, example: str) -> Unknown:
        """For a value whose fault is in the reference to it, and not where it was set."""
        reference = hcl.Node(None, self.node.read_at or self.node.where)
        return View(reference, self.context).malformed(text, expected, example)

    def _scalar(self, convert: Callable[[Any], Any], default: Any) -> Setting:
        data = self.node.data
        if data is None:
            return self.holding(default)
        is_text = isinstance(data, str)
        if not is_text and isinstance(data, (list, dict)) and data and not self.azapi:
            return self.holding(self.malformed("[…]" if isinstance(data, list) else "{…}", "a single value", '"text"'))
        usable = not self.node.sensitive and (is_text or not isinstance(data, (hcl.Unknown, list, dict)))
        if usable and is_text and may_be_misplaced(data, self.path):
            self._hide(data)
        value = convert(data) if usable else None
        return self.unread() if value is None else self.holding(value)

    def _hide(self, text: str) -> None:
        self.links.conceal(self.node)
        self.links.secrets.add(text)

    def text(self, default: str | None = None) -> Setting:
        return self._scalar(_as_text, default)

    def word(self, default: str | None = None) -> Setting:
        """Text for which empty means absent."""
        text = self.text()
        return text if text.value not in (None, "") else Setting(default, text.at, text.stated)

    def required(self) -> Setting:
        text = self.text()
        return text.otherwise(Unknown("a required value is missing")) if text.value is None else text

    def number(self, default: float | None = None) -> Setting:
        return self._scalar(lambda data: self._numeric(data, _as_number(data)), default)

    def integer(self, default: int | Unknown | None = None) -> Setting:
        return self._scalar(lambda data: self._numeric(data, _as_integer(data)), default)

    def _numeric(self, data: Any, value: float | None) -> float | Unknown | None:
        """Text with a unit, like Kubernetes' 500m, is no number to Terraform or to Azure."""
        if isinstance(data, str) and (match := _WITH_UNIT.fullmatch(data)):
            return self.malformed(
                data, "a plain number", f"{float(match[1]) / 1000:g}" if match[2] == "m" else match[1]
            )
        return value

    def flag(self, default: bool | None = False) -> Setting:
        return self._scalar(lambda data: {"true": True, "false": False}.get(_as_text(data)), default)

    def switch(self, default: bool | None, on: str = "Enabled") -> Setting:
        """A setting that is a flag in one provider and a word in the other."""
        return self.word().map(lambda text: text.lower() in ("true", on.lower())).otherwise(default)

    def choice(self, *options: str, default: str | None = None, closed: bool = False) -> Setting:
        """In the letter case of `options`, which azurerm insists on. Azure's own lists grow, unless `closed`."""

        def chosen(text: str) -> str | Unknown:
            match = next((option for option in options if option.lower() == text.lower()), None)
            if self.azapi and (match or not closed):
                return match or Unknown("the value is not one that is known here")
            if match != text:
                fault = self.malformed(text, listing(options, "or"), match or closest(text, options) or options[0])
            return match or fault

        return self.word().map(chosen).otherwise(default or Unknown("a required value is missing"))

    def cidr(self, *, strict: bool = True) -> Setting:
        """Unless `strict`, any address of the range may stand before the slash."""

        def network(text: str) -> IPv4Network | Unknown:
            if ":" in text:
                return Unknown("the range is IPv6")
            try:
                loose = IPv4Network(text, strict=False)
            except ValueError:
                return self.malformed(text, "an address range", "10.0.0.0/24")
            exact = str(loose) == text or not strict
            return loose if exact else self.malformed(text, "the start of a range", str(loose))

        return self.text().map(network)

    def items(self) -> list[View] | None:
        """None unless it is a list, or absent."""
        elements = self.node.elements()
        return (
            None
            if elements is None
            else [View(item, self.context, self.path) for item in elements if item.data is not None]
        )

    def each(self, read: Callable[[View], Any]) -> Setting:
        if self.absent:
            return self.holding([])
        items = self.items()
        if not self.azapi and isinstance(self.node.data, (str, int)):
            return self.holding(self.malformed("…", "a list", "[…]"))
        return self.unread() if items is None else self.holding([read(item) for item in items])

    def all_known(self, read: Callable[[View], Setting]) -> Setting:
        """A list that is unknown if any item is."""
        listed = self.each(lambda item: read(item).value)
        return listed.map(lambda values: next((item for item in values if isinstance(item, Unknown)), values))

    def texts(self) -> Setting:
        return self.all_known(View.text)

    def entries(self) -> dict[str, View] | None:
        """None unless it is a mapping whose keys may be shown, or absent."""
        entries = None if self.node.marked and self.node.data else self.node.entries()
        return None if entries is None else {key: View(item, self.context) for key, item in entries.items()}

    def mapping(self) -> Setting:
        if (entries := self.entries()) is None:
            return self.unread()
        return self.holding({key: item.text().value for key, item in entries.items() if not item.absent})

    def block(self, read: Callable[[View], Any]) -> Setting:
        """For a block or an object that may be left out."""
        if self.absent or self.unknown:
            return self.holding(None) if self.absent else self.unread()
        return self.holding(read(View(self.node[0], self.context) if isinstance(self.node.data, list) else self))

    def secret(self) -> Setting:
        """A value that is never kept, and whose line is never shown."""
        self.links.conceal(self.node)
        if self.absent and self.context.write_only:
            return self.holding(Sensitive("a plan does not hold sensitive_body"))
        if self.node.data == "":
            # That nothing was given is no secret.
            return self.holding("")
        if isinstance(self.node.data, str):
            self._hide(self.node.data)
        return self.text().map(lambda _: Sensitive("the value is a secret", given=True))

    def make(self, kind: type[_N], /, **settings: Setting) -> _N:
        values: dict[str, Any] = {}
        origins = {}
        for name, setting in settings.items():
            values[name], origins[name], _ = setting
        return kind(at=self.at, origins=origins, **values)


def joined(*lists: Setting) -> Setting:
    """Several lists as one, which is unknown if any is."""
    if unknown := next((item for item in lists if isinstance(item.value, Unknown)), None):
        return unknown
    stated = [item for item in lists if item.stated]
    return Setting([value for item in lists for value in item.value], (stated or lists)[0].at, bool(stated))


def _as_text(data: Any) -> str:
    if isinstance(data, bool):
        return str(data).lower()
    return f"{float(data):.15g}" if type(data) is Fraction else str(data)


def _as_number(data: Any) -> float | None:
    usable = _DECIMAL.fullmatch(data) if isinstance(data, str) else not isinstance(data, bool)
    return float(data) if usable else None


def _as_integer(data: Any) -> int | None:
    number = _as_number(data)
    return int(number) if number is not None and number.is_integer() else None


def gibibytes(view: View) -> Setting:
    def amount(text: str) -> float | Unknown:
        if text.endswith("Gi") and (number := _as_number(text[:-2])) is not None:
            return number
        match = _MEMORY.fullmatch(text)
        meant = float(match[1]) / (1024 if (match[2] or "").lower() == "m" else 1) if match else 0.5
        return view.malformed(text, "an amount of memory in Gi", gib(round(meant, 2)))

    return view.word().map(amount)
