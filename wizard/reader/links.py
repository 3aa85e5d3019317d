"""Which resource a value stands for: by a reference, by its ID, or by its name."""

import re
from typing import Any, TypeAlias

from wizard import deployment as d
from wizard import hcl
from wizard.azure import ids
from wizard.deployment.values import UNKNOWN, Attribute, Composed, Origin, Unknown
from wizard.hcl.values import path_text
from wizard.kinds import kind_of
from wizard.reader.kinds import readable
from wizard.reader.views import Setting, View, because_of, unknown_of

# A name's parts, so that two names can be told to be the same even if neither is known.
NameKey: TypeAlias = tuple[str | hcl.Unknown, ...]

_ID = re.compile(r"/subscriptions/([^/]+)/resourceGroups/([^/]+)(?:/providers/([^/]+)((?:/[^/]+/[^/]+)+))?/?", re.I)
_ID_ATTRIBUTES = (("id",), ("resource_manager_id",), ("output", "id"))


def name_key(data: Any) -> NameKey:
    parts = data.parts if isinstance(data, hcl.Template) else (data,)
    return tuple(part if isinstance(part, hcl.Unknown) else str(part).lower() for part in parts)


def is_plain(key: NameKey) -> bool:
    return all(isinstance(part, str) for part in key)


class Links:
    def __init__(self) -> None:
        self.resources: list[d.Resource] = []
        self.by_instance: dict[hcl.Instance, d.Resource] = {}
        self.concealed: set[hcl.Location] = set()
        self.secrets: set[str] = set()
        self._named: dict[tuple[type, NameKey], list[tuple[d.Resource, tuple[NameKey, ...]]]] = {}
        self._vaguely_named: set[type] = set()
        self._foreign: dict[object, d.Foreign] = {}

    def add(self, resource: d.Resource, name: NameKey, *places: NameKey) -> None:
        """`places` are the names of its resource group and its parent, as far as they are given."""
        self.resources.append(resource)
        self._named.setdefault((type(resource), name), []).append((resource, places))
        if not resource.existing and not is_plain(name):
            self._vaguely_named.add(type(resource))

    def find(self, model: type[d.Resource], name: NameKey, *places: NameKey, surely: bool = False) -> list[d.Resource]:
        """Those of this name that may be in these places or, if `surely`, are known to be."""
        return [
            resource
            for resource, theirs in self._named.get((model, name), ())
            if (theirs == places if surely else not any(map(_differ, places, theirs)))
        ]

    def named(self, model: type[d.Resource], name: NameKey, at: Origin, *places: NameKey) -> d.Resource | Unknown:
        """The one resource of this name. If none is declared here, it exists already."""
        found = self.find(model, name, *places)
        if len(found) == 1:
            return found[0]
        if found:
            return Unknown(f"more than one {model.NOUN} has this name", given=True)
        if not is_plain(name):
            return because_of(hcl.Template(name))
        if model in self._vaguely_named:
            return Unknown(f"it cannot be told which {model.NOUN} is meant", given=True)
        resource = elsewhere(model(name=str(name[0]), at=at))
        self.add(resource, name, *places)
        return resource

    def by_name(self, view: View, model: type[d.Resource], group: View | None = None) -> Setting:
        node = view.node
        if node.data in (None, ""):
            return view.holding(None)
        if node.refers_to and isinstance(found := self.by_instance.get(node.refers_to), model):
            return view.holding(found)
        if node.sensitive or isinstance(node.data, (list, dict)):
            return view.unread()
        places = [name_key(group.node.data)] if group and not group.absent else []
        return view.holding(self.named(model, name_key(node.data), view.at, *places))

    def by_id(self, view: View, model: type[d.Resource] = d.Resource) -> Setting:
        data = view.node.data
        if data in (None, ""):
            return view.holding(None)
        if mistake := self._mistaken_id(view, model):
            return view.holding(mistake)
        found: object = None
        if isinstance(data, hcl.Reference):
            found = self._referred(data, model)
        elif isinstance(data, hcl.Template):
            found = self._beneath(data)
        elif isinstance(data, str) and not view.node.sensitive:
            found = self._identified(data, model, view.at) or Unknown(
                "the value is no ID that is known here", given=True
            )
        return view.holding(found if isinstance(found, (model, Unknown)) else unknown_of(view.node))

    def _mistaken_id(self, view: View, model: type[d.Resource]) -> Unknown | None:
        """A resource's name in place of its ID, or the ID of a resource of another kind."""
        data, source = view.node.data, view.node.refers_to
        if not source or not (resource := self.by_instance.get(source)):
            return None
        if isinstance(data, hcl.Reference) and data.instance is source and data.path in _ID_ATTRIBUTES:
            if isinstance(resource, model):
                return None
            attribute = "id"
        elif data in (source.body["name"].data, hcl.Reference(source, ("name",))):
            attribute = "name"
        else:
            return None
        expected = "a resource ID" if model is d.Resource else f"the ID of {_one(model.NOUN)}"
        fitting = (item for item, found in self.by_instance.items() if isinstance(found, model))
        right = source if isinstance(resource, model) else next(fitting, None)
        return view.misdirected(
            f"{source.address}.{attribute}", expected, f"{right.address if right else '<address>'}.id"
        )

    def required(self, view: View, model: type[d.Resource] = d.Resource) -> Setting:
        return self.by_id(view, model).otherwise(Unknown("a required value is missing"))

    def _referred(self, reference: hcl.Reference, model: type[d.Resource]) -> d.Resource | None:
        instance, is_id = reference.instance, reference.path in _ID_ATTRIBUTES
        if instance in self.by_instance:
            # A workspace is also named by its customer ID.
            return self.by_instance[instance] if is_id or model is d.Workspace else None
        if is_id and instance.mode == "managed" and instance.type.startswith("azurerm_"):
            # An association has the ID of its subnet.
            if instance.type.startswith("azurerm_subnet_") and instance.type.endswith("_association"):
                subnet = instance.body["subnet_id"].data
                return self.by_instance.get(subnet.instance) if isinstance(subnet, hcl.Reference) else None
            return None if instance.type == "azurerm_management_group" else self.foreign(instance.address)
        return None

    def _beneath(self, template: hcl.Template) -> object:
        """An ID that is built on another resource's."""
        head, *rest = template.parts
        if not isinstance(head, hcl.Reference) or len(rest) != 1 or not isinstance(tail := rest[0], str):
            return None
        parent = self._referred(head, d.Resource)
        if isinstance(parent, d.Network) and (match := re.fullmatch(r"/subnets/([^/]+)", tail)):
            subnets = self.find(d.Subnet, name_key(match[1]))
            return next((item for item in subnets if isinstance(item, d.Subnet) and item.network is parent), None)
        return parent if isinstance(parent, (d.StorageAccount, d.Vault)) else None

    def _identified(self, text: str, model: type[d.Resource], at: Origin) -> object:
        if not (parsed := parse_id(text)):
            return None
        if parsed.type.lower().startswith(f"{ids.VAULT.lower()}/"):
            # As in `_beneath`, a secret's ID stands for its vault.
            parsed = parsed._replace(type=ids.VAULT, names=parsed.names[:1])
        if not (kind := readable(parsed.type.lower())):
            return self.foreign(text)
        if not issubclass(kind.model, model):
            return None
        name, *places = keys_of(parsed)
        found = self.named(kind.model, name, at, *places)
        if isinstance(found, d.Resource) and found not in self.find(kind.model, name, *places, surely=True):
            return Unknown(f"it cannot be told whether this ID is that of the {found.title}", given=True)
        if isinstance(found, d.Resource) and found.existing:
            found.id = found.id or parsed._replace(type=kind.arm)
        return found

    def foreign(self, name: str) -> d.Foreign:
        return self._foreign.setdefault(name, d.Foreign(name=name, existing=True))

    def attribute(self, node: hcl.Node) -> Attribute | None:
        """What Azure reports about one of the resources, in no provider's spelling."""
        if not isinstance(reference := node.data, hcl.Reference) or not reference.path:
            return None
        instance, path = reference.instance, path_text(reference.path).lstrip(".")
        if instance.type == "azapi_resource_action":
            target = instance.body["resource_id"].data
            # The keys may be those of a part, whose ID is built on that of the whole.
            target = target.parts[0] if isinstance(target, hcl.Template) else target
            instance = target.instance if isinstance(target, hcl.Reference) else instance
        if not (resource := self.by_instance.get(instance)):
            return None
        if path in ("location", "admin_username") or (path == "name" and instance.mode == "data"):
            return Attribute(resource, path)
        for name, item in kind_of(resource).reports.items():
            # What azapi exports may stand under any prefix, or under a name of the user's choice.
            ends = [end if item.listed_by else end.rpartition(".")[2] for end in (item.azurerm, item.azapi) if end]
            if not item.for_checks and any(f".{path}".endswith(f".{end}") for end in ends):
                return Attribute(resource, name)
        return None

    def composed(self, node: hcl.Node) -> Composed | None:
        """Text that holds what Azure reports about the resources."""
        if node.sensitive or not isinstance(node.data, hcl.Template):
            return None
        parts = [
            part if isinstance(part, str) else self.attribute(hcl.Node(part, node.where)) or Unknown(part.reason)
            for part in node.data.parts
        ]
        if not any(isinstance(part, Attribute) for part in parts):
            return None
        whole = Composed(*parts)
        whole.reason = node.data.reason
        return whole

    def conceal(self, node: hcl.Node) -> None:
        if node.data is not None:
            self.concealed.add(node.where)


def _one(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def _differ(one: NameKey, other: NameKey) -> bool:
    return is_plain(one) and is_plain(other) and one != other


def parse_id(text: str) -> ids.ResourceId | None:
    if not (match := _ID.fullmatch(text)):
        return None
    subscription, group, namespace, path = match.groups("")
    steps = path.split("/")[1:]
    kind = "/".join([namespace, *steps[::2]]) if namespace else ids.RESOURCE_GROUP
    return ids.ResourceId(kind, subscription.lower(), group, tuple(steps[1::2]))


def keys_of(parsed: ids.ResourceId) -> list[NameKey]:
    """Its name, and then those of its group and its parents."""
    *places, name = parsed.group, *parsed.names
    return [name_key(part) for part in (name, *places)]


def elsewhere(resource: d.Resource) -> d.Resource:
    """Marks a resource as made elsewhere, which is why its settings are unknown."""
    resource.existing = True
    unknown = Unknown(f"{resource.address or 'the ' + resource.title} is made elsewhere")
    for name, value in resource.settings():
        if value is UNKNOWN:
            setattr(resource, name, unknown)
    return resource
