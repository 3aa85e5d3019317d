"""What every part of a deployment has in common."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, dataclass_transform

from wizard.azure import names
from wizard.azure.ids import ResourceId
from wizard.deployment.values import Malformed, Maybe, Origin, Partly, Unique, Unknown, ingredients

_Class = TypeVar("_Class", bound=type)
_PARTS: set[type] = set()


@dataclass_transform(kw_only_default=True, eq_default=False, field_specifiers=(field,))
def node(cls: _Class) -> _Class:
    """Nodes link to each other, so they are compared by identity and have no deep repr.

    They share one `__init__`, since compiling one for each class took a fifth of a short run.
    """
    cls.__doc__ = cls.__doc__ or cls.__name__  # Or dataclass would spell out the signature.
    return dataclass(init=False, kw_only=True, eq=False, repr=False)(cls)  # type: ignore[return-value]


# Marks bookkeeping. Every value that Azure holds is a setting: it is read back, and counts as a change.
NOT_A_SETTING = {"setting": False}


@node
class Node:
    NOUN: ClassVar[str]
    NAMING: ClassVar[names.NameRule | None] = None
    IS_PART: ClassVar[bool] = True
    """It belongs to the node that holds it. A resource is only linked to."""

    at: Origin = field(default=Origin(), metadata=NOT_A_SETTING)
    origins: dict[str, Origin] = field(default_factory=dict, metadata=NOT_A_SETTING)
    """Only for settings whose origin is not the answer of the same name under `at`."""
    until_pushed: dict[str, Any] = field(default_factory=dict, metadata=NOT_A_SETTING)
    """Settings that stand in while a new registry is still empty."""

    def __init_subclass__(cls) -> None:
        if cls.IS_PART:
            _PARTS.add(cls)

    if not TYPE_CHECKING:  # The type checker derives each class's signature from its fields.

        def __init__(self, **given: Any) -> None:
            values, factories, required = _defaults(type(self))
            own = self.__dict__ = values | given
            if len(own) > len(values) or not required <= given.keys():
                raise TypeError(f"{type(self).__name__} cannot be made from {sorted(given)}")
            for name, make in factories:
                if name not in given:
                    own[name] = make()

    def origin(self, setting: str) -> Origin:
        return self.origins.get(setting) or self.at.child(setting)

    def settings(self) -> Iterator[tuple[str, Any]]:
        for name in _setting_names(type(self)):  # type: ignore[arg-type]
            yield name, getattr(self, name)

    def unknowns(self) -> list[Unknown]:
        """What its own settings are, or are made of, that Terraform has to work out."""
        values = [value for value in self._setting_values() if isinstance(value, (Unknown, dict))]
        return [item for value in values for item in ingredients(value) if isinstance(item, Unknown)]

    def walk(self) -> list[Node]:
        """This node and its parts, without following links to other resources."""
        found = [self]
        for value in self._setting_values():
            if type(value) in _PARTS:
                found += value.walk()
            elif type(value) is list:
                for item in value:
                    if type(item) in _PARTS:
                        found += item.walk()
        return found

    def _setting_values(self) -> Iterator[Any]:
        """Without those that are empty."""
        return filter(None, map(self.__dict__.__getitem__, _setting_names(type(self))))  # type: ignore[arg-type]


@cache
def _defaults(cls: type[Node]) -> tuple[dict[str, Any], list[tuple[str, Any]], set[str]]:
    """Every field with its default, those whose default is made anew, and those that have none."""
    values = {item.name: item.default for item in fields(cls)}
    factories = [(item.name, item.default_factory) for item in fields(cls) if item.default_factory is not MISSING]
    return values, factories, {name for name, value in values.items() if value is MISSING} - dict(factories).keys()


@cache
def _setting_names(cls: type[Node]) -> tuple[str, ...]:
    return tuple(item.name for item in fields(cls) if item.metadata.get("setting", True))


@node
class Resource(Node):
    IS_PART = False

    name: Maybe[str]
    group: Maybe[ResourceGroup] | None = None
    location: Maybe[str] | None = None
    existing: bool = False
    """Made elsewhere and only referred to, so most of its settings are unknown."""

    id: ResourceId | None = field(default=None, metadata=NOT_A_SETTING)
    """The ID that an existing resource was given by."""
    label: str = field(default="this", metadata=NOT_A_SETTING)
    """Tells it from others of its kind, and stays the same from run to run."""
    address: str | None = field(default=None, metadata=NOT_A_SETTING)
    """Its Terraform address, when it was read from Terraform."""
    after: list[Resource] = field(default_factory=list, metadata=NOT_A_SETTING)
    """Resources that are finished before this one starts."""
    silenced: set[str] = field(default_factory=set, metadata=NOT_A_SETTING)
    """Ids of rules that do not apply to it."""
    requested: set[str] = field(default_factory=set, metadata=NOT_A_SETTING)
    """What is wanted of the attributes that azapi exports only on request."""
    needs_azapi: str = field(default="", metadata=NOT_A_SETTING)
    """Why an azurerm folder writes this one with azapi, though not its whole kind. Completes "azurerm cannot …"."""
    certain: bool = field(default=True, metadata=NOT_A_SETTING)
    """False if it stands for any number of instances, perhaps none."""
    ignored: list[str] = field(default_factory=list, metadata=NOT_A_SETTING)
    """The paths in its ignore_changes."""
    own_tags: Maybe[dict[str, Maybe[str]]] | None = field(default=None, metadata=NOT_A_SETTING)
    """The tags that it was read with."""
    malformed: list[Malformed] = field(default_factory=list, metadata=NOT_A_SETTING)

    @property
    def title(self) -> str:
        name = self.name
        return f"{self.NOUN} {name}" if isinstance(name, str | Unique | Partly) else self.NOUN


@node
class Foreign(Resource):
    """Something that is referred to, and is known to be of no kind that is described here."""

    NOUN = "resource"


@node
class ResourceGroup(Resource):
    NOUN = "resource group"
    NAMING = names.RESOURCE_GROUP
