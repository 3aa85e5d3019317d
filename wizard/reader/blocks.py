"""A resource block of either provider, in one shape."""

import re
from typing import NamedTuple

from wizard import hcl
from wizard.azure.ids import RESOURCE_GROUP
from wizard.kinds import of_type
from wizard.kinds.record import Undeletable
from wizard.reader.links import Links
from wizard.reader.views import Context, View

_AZAPI = ("azapi_resource", "azapi_update_resource", "azapi_resource_action")
_SILENCE = re.compile(r"aca-wizard:\s*ignore\s+([a-z0-9-]+(?:\s*,\s*[a-z0-9-]+)*)")
_OWN_ARGUMENTS = ("name", "parent_id", "resource_id", "location", "tags", "identity")


class Block(NamedTuple):
    instance: hcl.Instance
    type: str | None
    """azurerm's type, or Azure's in lowercase and without its version. None if that is not known."""

    @property
    def azapi(self) -> bool:
        return self.instance.type in _AZAPI

    @property
    def writes(self) -> bool:
        """Whether it is an action that stands for a resource, of a kind that Azure cannot delete."""
        kind = of_type(self.type or "") if self.instance.type == "azapi_resource_action" else None
        undeletable = kind is not None and isinstance(kind.arm, Undeletable)
        return undeletable and self.instance.mode == "managed" and self.instance.body["method"].data == "PUT"

    @property
    def is_script(self) -> bool:
        """Whether a provisioner of it may change anything. That of a group, with azapi, only guards its deletion."""
        return self.instance.runs_commands and self.type != RESOURCE_GROUP.lower()

    def view(self, links: Links) -> View:
        return View(self.content(), Context(self.azapi, links))

    def content(self) -> hcl.Node:
        """With azapi, its body together with the arguments that azapi folds into it."""
        arguments = self.instance.body
        if not self.azapi:
            return arguments
        body = merged(arguments["body"].decoded(), arguments["sensitive_body"])
        entries = body.entries()
        if entries is None:
            unread = (
                body
                if isinstance(body.data, hcl.Unknown)
                else hcl.Node(hcl.Unknown("the body is not read"), body.where)
            )
            entries = dict.fromkeys(("properties", "sku", "zones", "identity"), unread.unknown(body.where))
        own = {name: arguments[name] for name in _OWN_ARGUMENTS if arguments[name].data not in (None, [])}
        if self.writes:
            own |= _name_and_parent(arguments["resource_id"])
        return hcl.Node(entries | own, arguments.where)


def _name_and_parent(given: hcl.Node) -> dict[str, hcl.Node]:
    """From an ID like `"${parent.id}/secrets/name"`."""
    parts = given.data.parts if isinstance(given.data, hcl.Template) else ()
    if len(parts) != 2 or not isinstance(tail := parts[1], str) or tail.count("/") != 2:
        return {}
    return {"parent_id": hcl.Node(parts[0], given.where), "name": hcl.Node(tail.rpartition("/")[2], given.where)}


def block_of(instance: hcl.Instance) -> Block:
    if instance.type not in _AZAPI:
        return Block(instance, instance.type)
    given = instance.body["type"].data
    text = given.parts[0] if isinstance(given, hcl.Template) else given
    known = isinstance(text, str) and (text is given or "@" in text)
    return Block(instance, str(text).partition("@")[0].lower() if known else None)


def silenced(instance: hcl.Instance) -> set[str]:
    comments = instance.comments
    return {name.strip() for text in comments for listed in _SILENCE.findall(text) for name in listed.split(",")}


def merged(body: hcl.Node, secrets: hcl.Node) -> hcl.Node:
    """As azapi lays sensitive_body over body: objects by key, and lists by name or else by position."""
    if secrets.data is None or isinstance(body.data, hcl.Unknown):
        return body
    if isinstance(body.data, dict) and isinstance(secrets.data, dict):
        return hcl.Node({key: merged(body[key], secrets[key]) for key in body.data | secrets.data}, body.where)
    if isinstance(body.data, list) and isinstance(secrets.data, list):
        items, extras = body.elements() or [], secrets.elements() or []
        if all(isinstance(item["name"].data, str) for item in (*items, *extras)):
            by_name = {item["name"].data: item for item in extras}
            items = [merged(item, by_name.pop(item["name"].data, hcl.Node(None, item.where))) for item in items]
            return hcl.Node([*items, *by_name.values()], body.where)
        if any(not item["name"].known for item in (*items, *extras)):
            return hcl.Node(hcl.Unknown("sensitive_body is merged by names that are not known"), body.where)
        if len(items) == len(extras):
            return hcl.Node(list(map(merged, items, extras)), body.where)
    return secrets
