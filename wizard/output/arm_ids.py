"""The ID that a resource will have, as text and code to be joined."""

from wizard import deployment as d
from wizard.deployment.values import Attribute, Reference, Unique
from wizard.kinds import kind_of, parent_of
from wizard.output.dialect import SUBSCRIPTION, SUFFIX, Dialect, path_between
from wizard.output.quoting import Code


def id_parts(resource: d.Resource, tf: Dialect) -> list[str]:
    if resource.id:
        return [tf.given_id(resource) if resource.id.reference else str(resource.id)]
    if isinstance(resource, d.ResourceGroup):
        return ["/subscriptions/", SUBSCRIPTION, f"/resourceGroups/{resource.name}"]
    kind, parent = kind_of(resource), parent_of(resource)
    if isinstance(parent, Reference):
        return [Code(parent.address), f"/providers/{kind.arm_type}/", *_name(resource, tf)]
    if not isinstance(parent, d.Resource):
        return [f"/providers/{kind.arm_type}/", *_name(resource, tf)]
    nested = not isinstance(parent, d.Foreign) and kind.arm_type.startswith(f"{kind_of(parent).arm_type}/")
    step = kind.arm_type.rpartition("/")[2] if nested else f"providers/{kind.arm_type}"
    return [*id_parts(parent, tf), f"{path_between(resource)}/{step}/", *_name(resource, tf)]


def _name(resource: d.Resource, tf: Dialect) -> list[str]:
    if isinstance(resource, d.RoleAssignment):
        return [tf.role_name(resource)]
    if isinstance(resource.name, Unique):
        return [resource.name.stem, SUFFIX]
    if isinstance(resource.name, Attribute):
        return [tf.attribute(resource.name.resource, resource.name.name)]
    return [str(resource.name)]
