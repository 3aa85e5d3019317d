"""A whole deployment."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import field
from functools import cached_property
from typing import Literal, TypeAlias, TypeVar

from wizard.deployment.network import Allowance
from wizard.deployment.node import NOT_A_SETTING, Node, Resource, node
from wizard.deployment.outputs import Output
from wizard.deployment.pipeline import Pipeline
from wizard.deployment.services import RoleAssignment
from wizard.deployment.values import Attribute, Maybe, NotKnown, Reference, Unknown, Variable, known
from wizard.deployment.wiring import Wiring
from wizard.deployment.workloads import Hosted, Workload
from wizard.deployment.written import Written

_N = TypeVar("_N", bound=Node)
Provider: TypeAlias = Literal["azurerm", "azapi"]


@node
class Backend(Node):
    NOUN = "state backend"

    storage_account: str
    container: str
    key: str


@node
class Deployment(Node):
    """Complete once built: look-ups are indexed on first use."""

    NOUN = "deployment"

    name: str = ""
    resources: list[Resource] = field(default_factory=list)
    tags: Maybe[dict[str, str]] = field(default_factory=dict)
    provider: Provider | None = None
    """None when it was read from Terraform, where each resource has its own."""
    provider_version: int | None = None
    subscription: str | None = None
    """Set when an existing resource leaves no choice."""
    backend: Backend | None = None
    is_production: bool = False
    protects_data: bool = False
    """Whether Terraform refuses to destroy or replace what holds data."""
    registers_providers: bool = True
    roles_to_request: list[RoleAssignment] = field(default_factory=list, metadata=NOT_A_SETTING)
    allowances_to_request: list[Allowance] = field(default_factory=list, metadata=NOT_A_SETTING)
    outputs: list[Output] = field(default_factory=list, metadata=NOT_A_SETTING)
    """Beside those that every deployment has."""
    pipeline: Pipeline | None = field(default=None, metadata=NOT_A_SETTING)
    other_namespaces: frozenset[str] = field(default=frozenset(), metadata=NOT_A_SETTING)
    """The resource providers that the user's own files in its folder need."""
    own_roles: list[RoleAssignment] = field(default_factory=list, metadata=NOT_A_SETTING)
    """Those that the user's own files assign, once a pipeline's rights have been worked out."""
    service_names: list[str] = field(default_factory=list, metadata=NOT_A_SETTING)
    """As the answers have them now. A service's label has its first name."""
    complete: bool = True
    """False if resources may exist that were not seen, so that nothing can be called missing."""
    wiring: Wiring = field(default_factory=Wiring, metadata=NOT_A_SETTING)
    written: list[Written] = field(default_factory=list, metadata=NOT_A_SETTING)
    azurerm_majors: tuple[int, ...] = field(default=(), metadata=NOT_A_SETTING)
    """The major versions that the lock file or the constraint allows, when it was read from Terraform."""

    @cached_property
    def owners(self) -> dict[Node, Resource]:
        """Every node, with the resource that it is a part of."""
        return {part: resource for resource in self.resources for part in resource.walk()}

    @cached_property
    def _by_kind(self) -> dict[type, list[Node]]:
        index = defaultdict[type, list[Node]](list, {Deployment: [self]})
        for part in self.owners:
            for kind in type(part).__mro__[:-1]:
                index[kind].append(part)
        return dict(index)

    @cached_property
    def _links(self) -> dict[tuple[type, str], dict[object, list[Node]]]:
        return {}

    def all(self, kind: type[_N]) -> list[_N]:
        return self._by_kind.get(kind, [])  # type: ignore[return-value]

    def named(self, kind: str) -> list[Resource]:
        """Like `all`, by the name of the class, for templates: a service that is not used is not loaded."""
        models = (model for model in self._by_kind if model.__name__ == kind and issubclass(model, Resource))
        return [resource for model in models for resource in self.all(model)]

    def first(self, kind: type[_N]) -> _N | None:
        return next(iter(self.all(kind)), None)

    def linked(self, kind: type[_N], setting: str, target: Resource) -> list[_N]:
        """The nodes of a kind whose `setting` is known to be `target`."""
        if (kind, setting) not in self._links:
            index = self._links[kind, setting] = {}
            for part in self.all(kind):
                index.setdefault(getattr(part, setting), []).append(part)
        return self._links[kind, setting].get(target, [])  # type: ignore[return-value]

    def hosted_in(self, environment: Resource) -> list[Hosted]:
        return self.linked(Hosted, "environment", environment)

    @cached_property
    def _holders(self) -> dict[object, list[Workload]]:
        index: dict[object, list[Workload]] = {}
        for workload in self.all(Workload):
            for identity in set(workload.identities) if known(workload.identities) else ():
                index.setdefault(identity, []).append(workload)
        return index

    def holders_of(self, identity: object) -> list[Workload]:
        """The workloads that are known to have it."""
        return self._holders.get(identity, [])

    def need_complete(self) -> None:
        if not self.complete:
            raise NotKnown("part of the configuration could not be read")

    @cached_property
    def _loose_links(self) -> dict[tuple[type, str], Unknown | None]:
        return {}

    def need_links(self, kind: type[Node], setting: str) -> None:
        """Raises unless `linked` can miss nothing, so that what it does not list can be called missing."""
        self.need_complete()
        if (kind, setting) not in self._loose_links:
            links = (getattr(part, setting) for part in self.all(kind))
            self._loose_links[kind, setting] = next((link for link in links if isinstance(link, Unknown)), None)
        if loose := self._loose_links[kind, setting]:
            raise NotKnown(loose.reason)

    def provider_of(self, part: Node) -> Provider:
        address = self.owners[part].address or ""
        return self.provider or ("azapi" if "azapi_resource." in address else "azurerm")

    @property
    def created(self) -> list[Resource]:
        return [resource for resource in self.resources if not resource.existing]

    @cached_property
    def _values(self) -> list[Unknown]:
        return [value for part in self.owners for value in part.unknowns()]

    @cached_property
    def variables(self) -> list[Variable]:
        found = {value.name: value for value in self._values if isinstance(value, Variable)}
        return [found[name] for name in sorted(found)]

    @cached_property
    def attributes(self) -> list[Attribute]:
        """What settings take from other resources."""
        return [value for value in self._values if isinstance(value, Attribute)]

    @cached_property
    def references(self) -> list[str]:
        """The addresses in the user's own Terraform that it uses."""
        of_ids = [item.id.reference for item in self.resources if item.id and item.id.reference]
        return sorted({*of_ids, *(value.address for value in self._values if isinstance(value, Reference))})

    @property
    def has_placeholders(self) -> bool:
        return any(part.until_pushed for part in self.owners)
