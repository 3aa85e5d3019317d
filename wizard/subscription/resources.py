"""Where a planned resource is in a subscription."""

import hashlib

from wizard import deployment as d
from wizard import kinds
from wizard.deployment.values import NotKnown, Unique, need
from wizard.kinds import kind_of
from wizard.kinds.record import IN_GROUP


class Locator:
    def __init__(self, deployment: d.Deployment, subscription: str) -> None:
        self.subscription = subscription
        self.scope = f"/subscriptions/{subscription}"
        self.group = deployment.all(d.ResourceGroup)[0]

    def name(self, resource: d.Resource) -> str:
        """With the ending that `local.suffix` gives a global name."""
        if isinstance(resource.name, Unique):
            seed = f"{self.subscription}/{self.name(self.group)}"
            return resource.name.stem + hashlib.sha256(seed.encode()).hexdigest()[: Unique.SUFFIX_LENGTH]
        _need_given(resource)
        return need(resource.name)

    def id(self, resource: d.Resource) -> str:
        """Of what has an ID, is a group, or lies directly in a group or under a resource. Otherwise NotKnown."""
        _need_given(resource)
        if resource.id:
            return str(resource.id)
        if isinstance(resource, d.ResourceGroup):
            return f"{self.scope}/resourceGroups/{self.name(resource)}"
        kind, parent = kind_of(resource), parent_of(resource)
        if parent and kind.parent == IN_GROUP:
            return f"{self.id(parent)}/providers/{kind.arm_type}/{self.name(resource)}"
        above, _, collection = kind.arm_type.rpartition("/")
        if parent and above == kind_of(parent).arm_type:
            return f"{self.id(parent)}/{collection}/{self.name(resource)}"
        raise NotKnown(f"the ID of the {resource.title} is not known before the apply")


def _need_given(resource: d.Resource) -> None:
    if resource.id and resource.id.reference:
        raise NotKnown(f"the {resource.NOUN} comes from {resource.id.reference}")


def parent_of(resource: d.Resource) -> d.Resource | None:
    parent = kinds.parent_of(resource)
    return parent if isinstance(parent, d.Resource) else None


def version_of(resource: d.Resource) -> str:
    return str(kind_of(resource).arm).partition("@")[2]
