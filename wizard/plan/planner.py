"""The deployment while it is being put together."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeVar

from wizard.answers.addresses import given_as_reference
from wizard.answers.project import Answers
from wizard.azure import ids
from wizard.azure.names import NameRule
from wizard.deployment import (
    Allowance,
    Deployment,
    Environment,
    Identity,
    Network,
    Registry,
    Resource,
    ResourceGroup,
    RoleAssignment,
    Subnet,
    Vault,
)
from wizard.deployment.findings import Finding
from wizard.deployment.outputs import Output
from wizard.deployment.values import AnswerPath, Maybe, Origin, Unique
from wizard.plan.kept import names_in_id, spelling_pin
from wizard.plan.naming import Names
from wizard.plan.offers import Offer

_R = TypeVar("_R", bound=Resource)


class Lineage(NamedTuple):
    """Where a service or a workload came from. It outlives the answers that said so."""

    first_name: str
    """Its labels, its secrets and a service's name in Azure follow from this."""
    restored: bool = False
    password_of: str | None = None
    """The first name of the server for which its password was made."""
    inherited: Mapping[str, Any] = {}
    """Answers that it has without giving them."""


class LastRun(Protocol):
    @property
    def answers(self) -> Answers: ...

    @property
    def deployment(self) -> Deployment: ...


@dataclass(frozen=True)
class Pins:
    """What an earlier run decided, and a later one must not change unasked."""

    ranges: dict[str, str] = field(default_factory=dict)
    internal: bool | None = None
    kept: frozenset[str] = frozenset()
    """The shapes that the folder has, where today's default would replace something, shut somebody out or cost more."""
    keeps_all: bool = False
    """Plans as the releases before 0.3 did, which finds the shapes that one of their folders has."""
    lineages: Mapping[str, Lineage] = field(default_factory=dict)
    """By `services/NAME` or `workloads/NAME`, for those that are not simply what the answers say."""
    rotated: Mapping[str, str] = field(default_factory=dict)
    """By each generated secret's label, the date of its last rotation."""
    unmanaged: Mapping[str, list[str]] = field(default_factory=dict)
    """By the name of each store that was left in Azure, the addresses that Terraform forgets."""
    last_run: LastRun | None = field(default=None, compare=False)
    """None where nothing has been written."""


@dataclass
class Planner:
    answers: Answers
    pins: Pins
    resources: list[Resource] = field(default_factory=list, init=False)
    _by_kind: dict[type, list[Any]] = field(default_factory=dict, init=False)
    findings: list[Finding] = field(default_factory=list)
    roles_to_request: list[RoleAssignment] = field(default_factory=list)
    allowances_to_request: list[Allowance] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)

    group: ResourceGroup | None = None
    network: Network | None = None
    subnets: dict[str, Subnet] = field(default_factory=dict)
    environment: Environment | None = None
    registry: Registry | None = None
    vault: Vault | None = None
    identity: Identity | None = None
    paths: dict[Resource, list[Resource]] = field(default_factory=dict)
    """The services that workloads reach, each with the endpoints and links that lead to it."""
    reads_whole_vault: bool = False
    shares_scalers: bool = False
    """Whether the project's one identity does these, in place of each workload's own."""
    grants: dict[tuple[Resource, object, str, str | None], RoleAssignment] = field(default_factory=dict)
    offers: dict[str, Offer] = field(default_factory=dict)
    """What each service gives, by its name in the answers."""
    secret_values: dict[str, Maybe[str]] = field(default_factory=dict)
    """Those that several workloads may have, by a name that tells whose they are."""
    inherited: dict[AnswerPath, AnswerPath] = field(default_factory=dict)
    kept: set[str] = field(default_factory=set)
    """What the next run finds in `Pins.kept`."""
    lineages: dict[str, Lineage] = field(default_factory=dict)

    def lineage(self, section: str, name: str) -> Lineage:
        """`section` is "services" or "workloads"."""
        return self.lineages.get(f"{section}/{name}") or Lineage(name)

    def keeps(self, shape: str) -> bool:
        """Whether the folder has this older shape. Ask only where it would apply: one that is not asked for lapses."""
        if self.pins.keeps_all or shape in self.pins.kept:
            self.kept.add(shape)
        return shape in self.kept

    @cached_property
    def names(self) -> Names:
        return Names(self.answers)

    def add(self, resource: _R) -> _R:
        self.names.settle(resource)
        self.resources.append(resource)
        for kind in type(resource).__mro__:
            self._by_kind.setdefault(kind, []).append(resource)
        return resource

    def create(self, kind: type[_R], name: Any, at: Origin, **settings: Any) -> _R:
        """A resource in the project's group and region."""
        resource = self.add(kind(name=name, at=at, group=self.group, location=self.answers.location, **settings))
        resource.origins["location"] = Origin(("location",))
        return resource

    def refer(
        self, kind: type[_R], id_text: str | ids.ResourceId, resource_type: str, at: Origin, **settings: Any
    ) -> _R:
        """A resource that exists already, or that the user's own Terraform makes."""
        if isinstance(id_text, ids.ResourceId):
            parsed: ids.ResourceId | None = id_text
        elif address := given_as_reference(id_text):
            parsed = ids.referred(address, resource_type)
        else:
            parsed = ids.parse(id_text, resource_type)
        assert parsed, "the answers' shape was checked"
        if not parsed.reference:
            group, *names = self.as_deployed(kind, parsed.group, *parsed.names)
            parsed = parsed._replace(group=group, names=tuple(names))
        resource = self.add(kind(name=parsed.name, at=at, existing=True, id=parsed, **settings))
        resource.origins.update((name, at) for name, _ in resource.settings())
        return resource

    def as_deployed(self, kind: type[Resource], *names: str) -> list[str]:
        """The names in an existing resource's ID, in the letter case that they had when this folder created it.

        Azure ignores case, and the portal changes it. The providers compare it, and replace whatever holds the ID.
        """
        given, last = spelling_pin(kind, names), self.pins.last_run
        created = [item for item in last.deployment.all(kind) if not item.existing] if last else []
        if last and kind is ResourceGroup and last.deployment.pipeline and last.deployment.pipeline.group:
            created.append(last.deployment.pipeline.group)
        ours = (spelling_pin(kind, map(_completed, names_in_id(item), names)) for item in created)
        pin = next((pin for pin in (*sorted(self.pins.kept), *ours) if pin.lower() == given.lower()), None)
        # Without a record, it may be somebody else's, whose spelling the user must stay free to correct.
        if pin and (last or pin != given):
            self.kept.add(pin)
        return pin.rpartition(":")[2].split("/") if pin else list(names)

    def source(self, at: Origin) -> Origin:
        """Where an answer was given, which for an inherited one is in another workload."""
        return Origin(self.inherited.get(at.path, at.path))

    def all(self, kind: type[_R]) -> list[_R]:
        return list(self._by_kind.get(kind, ()))

    def named(self, prefix: str, suffix: str = "") -> str:
        """By the naming pattern, which unless given is the Cloud Adoption Framework's, like `cae-shop`."""
        return self.names.patterned(prefix, suffix)

    def global_name(self, prefix: str, longest: int, suffix: str = "") -> Unique:
        return Unique(self.names.compact(prefix, longest - Unique.SUFFIX_LENGTH, suffix))

    def host_name(self, prefix: str, naming: NameRule, suffix: str) -> Unique:
        """A global name that keeps its hyphens where it has room for them."""
        stem = f"{self.named(prefix, suffix)}-"
        fits = naming.allows(stem + "0" * Unique.SUFFIX_LENGTH)
        return Unique(stem) if fits else self.global_name(prefix, naming.longest, suffix)


def _completed(name: Maybe[str], given: str) -> str:
    """A global name ends in lowercase characters that only the given one shows."""
    return name.stem + given[-Unique.SUFFIX_LENGTH :].lower() if isinstance(name, Unique) else str(name)


def identifier(name: str) -> str:
    """A name as Terraform takes it for a label or a variable."""
    return re.sub(r"[^a-z0-9]|^(?=[0-9])", "_", name)
