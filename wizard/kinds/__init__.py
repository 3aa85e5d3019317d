"""One record for each kind of resource. Every module here that declares a `Kind` is found by itself."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from wizard.azure import services
from wizard.deployment import Foreign, Provider, Resource
from wizard.deployment.values import Attribute
from wizard.kinds.record import Kind as Kind

# Files and cost items are listed in the order of their kinds: these topics first, and the others by name.
_FIRST = ("network", "environment", "dns", "registry", "identity", "storage")

KINDS: dict[type[Resource], Kind] = {}
"""A service's are among them once it is loaded."""
_BY_TYPE: dict[str, Kind] = {}
_RANKS: dict[type[Resource], tuple[int, str, int]] = {}


def register(*kinds: Kind, topic: str = "") -> None:
    for index, kind in enumerate(kinds):
        KINDS[kind.model] = kind
        name = topic or services.owning(kind.model) or ""
        _RANKS[kind.model] = (_FIRST.index(name) if name in _FIRST else len(_FIRST), name, index)
        _BY_TYPE.update((name, kind) for name in (kind.azurerm_type, kind.arm_type.lower()) if name)


def rank(resource: Resource) -> tuple[int, str, int]:
    return _RANKS[type(resource)]


def of_type(resource_type: str) -> Kind | None:
    """By azurerm's type, or by Azure's in lowercase."""
    if service := services.declaring(resource_type):
        services.load(service, "model")
    return _BY_TYPE.get(resource_type)


def every_kind() -> list[Kind]:
    for service in services.offered():
        services.load(service, "model")
    return sorted(KINDS.values(), key=lambda kind: _RANKS[kind.model])


def kind_of(resource: Resource) -> Kind:
    return KINDS[type(resource)]


def parent_of(resource: Resource) -> Any:
    """What it lies under: a resource, a value that is not known, or None."""
    return None if isinstance(resource, Foreign) else getattr(resource, kind_of(resource).parent or "", None)


def with_parents(resource: Resource) -> list[Resource]:
    """The resource, and all that it is known to lie under."""
    parent = parent_of(resource)
    return [resource, *with_parents(parent)] if isinstance(parent, Resource) else [resource]


def provider_of(resource: Resource, folder: Provider | None) -> str:
    """The provider that writes it in a folder of this provider."""
    return "azapi" if resource.needs_azapi else kind_of(resource).provider_in(folder)


def is_secret(value: Attribute) -> bool:
    reported = kind_of(value.resource).reports.get(value.name)
    return bool(reported and reported.secret)


def id_local(resource: Resource) -> str:
    """The local value that holds the ID of something in the user's own Terraform."""
    label = "" if resource.label == "this" else f"_{resource.label}"
    return f"existing_{kind_of(resource).label}{label}_id"


for _topic in sorted(module.name for module in iter_modules(__path__)):
    _values = vars(import_module(f"{__name__}.{_topic}")).values()
    register(*(value for value in _values if isinstance(value, Kind) and value.model not in KINDS), topic=_topic)
