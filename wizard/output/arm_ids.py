"""The ID that a resource will have, as text and code to be joined."""

from wizard import deployment as d
from wizard.deployment.values import Attribute, Unique
from wizard.output.dialect import SUBSCRIPTION, SUFFIX, Dialect
from wizard.output.kinds import KINDS


def id_parts(resource: d.Resource, tf: Dialect) -> list[str]:
    if resource.id:
        return [str(resource.id)]
    if isinstance(resource, d.ResourceGroup):
        return ["/subscriptions/", SUBSCRIPTION, f"/resourceGroups/{resource.name}"]
    kind = KINDS[type(resource)]
    parent = getattr(resource, kind.parent or "group")
    path = f"providers/{kind.arm_type}"
    if kind.parent and not isinstance(resource, d.RoleAssignment):
        path = "fileServices/default/shares" if isinstance(resource, d.Share) else kind.arm_type.rpartition("/")[2]
    return [*(id_parts(parent, tf) if isinstance(parent, d.Resource) else []), f"/{path}/", *_name(resource, tf)]


def _name(resource: d.Resource, tf: Dialect) -> list[str]:
    if isinstance(resource, d.RoleAssignment):
        return [tf.role_name(resource)]
    if isinstance(resource.name, Unique):
        return [resource.name.stem, SUFFIX]
    if isinstance(resource.name, Attribute):
        return [tf.attribute(resource.name.resource, resource.name.name)]
    return [str(resource.name)]
