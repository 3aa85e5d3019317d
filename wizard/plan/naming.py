"""Names, by the company's pattern or as given. It works on any kind, from its record and its model's NAMING."""

import re
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from wizard.answers.company import DEFAULT_PATTERN
from wizard.answers.project import Answers
from wizard.deployment import App, ContainerGroup, Environment, FirewallRules, Job, Peering, Resource, Subnet
from wizard.deployment.values import Unique, answer
from wizard.kinds import kind_of
from wizard.kinds.record import IN_GROUP, ON_ITS_OWN

INFRASTRUCTURE_GROUP = "infrastructure_group"
_PATTERN = answer("naming", "pattern")
_WORKLOAD_TYPES: dict[type, str] = {App: "ca", Job: "caj", ContainerGroup: "ci"}
# These lie under another resource, and nothing refers to them by name.
_FREELY_NAMED = (Subnet, Peering, FirewallRules)


class Patterned(str):
    """A name that the pattern made."""


class Claim(NamedTuple):
    key: str
    resource: Resource
    setting: str
    """The one that holds the name."""


def key_of(resource: Resource) -> str:
    """What the answers call a resource, like `subnet_apps`."""
    noun = kind_of(resource).label
    return noun if resource.label == "this" else f"{noun}_{resource.label}"


def hyphenated(label: str) -> str:
    """A label as a part of a name in Azure."""
    return label.strip("_").replace("_", "-")


def with_digest(readable: str, unique: str, longest: int) -> str:
    """A name that is cut to fit, and still differs wherever `unique` does."""
    digest = sha256(unique.encode()).hexdigest()[:6]
    return f"{readable[: longest - len(digest) - 1].rstrip('-')}-{digest}"


@dataclass
class Names:
    answers: Answers
    claims: list[Claim] = field(default_factory=list)
    """Everything in this design that can have a name of its own."""

    def patterned(self, prefix: str, suffix: str = "") -> str:
        return Patterned(self._filled(prefix, self.answers.name, suffix))

    def compact(self, prefix: str, longest: int, suffix: str = "") -> str:
        """Letters and digits only. The project's name is cut to fit, and the rest of the pattern never is."""
        project = self.answers.name.replace("-", "")
        candidates = (self._filled(prefix, project[:length], suffix) for length in range(len(project), 0, -1))
        stems = [re.sub("[^a-z0-9]", "", name.lower()) for name in candidates]
        return Patterned(next((stem for stem in stems if len(stem) <= longest), stems[0]))

    def _filled(self, prefix: str, project: str, suffix: str) -> str:
        pattern = self.answers.naming.pattern or DEFAULT_PATTERN
        name = f"{project}-{suffix}" if suffix else project
        return pattern.format(type=prefix, name=name, region=self.answers.location)

    def settle(self, resource: Resource, key: str = "") -> None:
        """Gives a new resource its own name, if it has one, and notes which answer its name comes from."""
        if resource.existing or not _can_be_named(resource):
            return
        spec, key = self.answers.naming, key or key_of(resource)
        if spec.workloads and (prefix := _WORKLOAD_TYPES.get(type(resource))):
            resource.name = self.patterned(prefix, str(resource.name))
        elif spec.pattern and isinstance(resource, Subnet):
            resource.name = self.patterned("snet", resource.label.replace("_", "-"))
        self._settle(resource, "name", key)
        if isinstance(resource, Environment) and resource.subnet:
            resource.infrastructure_group = self.patterned("rg", "infra") if spec.pattern else None
            self._settle(resource, "infrastructure_group", INFRASTRUCTURE_GROUP)

    def _settle(self, resource: Resource, setting: str, key: str) -> None:
        spec = self.answers.naming
        self.claims.append(Claim(key, resource, setting))
        if key in spec.names:
            setattr(resource, setting, spec.names[key])
            resource.origins[setting] = answer("naming", "names", key)
        elif spec.pattern and isinstance(getattr(resource, setting), Patterned | Unique):
            resource.origins[setting] = _PATTERN


def _can_be_named(resource: Resource) -> bool:
    """Not so a share or a queue, say: the answers name those already, and other settings repeat the name."""
    if isinstance(resource, Subnet) and resource.label == "firewall":
        return False
    stands_alone = kind_of(resource).parent in (IN_GROUP, ON_ITS_OWN)
    ours = isinstance(resource.name, Patterned | Unique) or isinstance(resource, _FREELY_NAMED)
    return resource.NAMING is not None and (stands_alone or ours)
