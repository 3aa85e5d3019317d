"""What the checks of blocks share: the blocks by type, and what one has to say."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from wizard import hcl
from wizard.reader.blocks import block_of, merged
from wizard.reader.kinds import readable

if TYPE_CHECKING:
    from wizard.azure.arm_types import Api

Path: TypeAlias = tuple[str, ...]
_UNCONSTRAINED = hcl.Requirement(None, "", hcl.Location("", 0))


class Fault(NamedTuple):
    rule: str
    instance: hcl.Instance
    where: hcl.Location
    message: str
    remedy: str
    certain: bool = False
    """Whether Terraform, the provider or Azure is known to refuse it."""
    secret: bool = False
    """Whether its line may hold a secret."""


class AzapiBlock:
    def __init__(self, instance: hcl.Instance, kind: str) -> None:
        self.instance, self.arguments = instance, instance.body
        self.kind = kind
        """Azure's type in lowercase."""
        given = self.arguments["type"]
        self.spelled, _, self.version = (given.data if isinstance(given.data, str) else kind).partition("@")
        self.action = self.arguments["action"].data or None
        self.method = self.arguments["method"].data or "POST"
        self.managed = instance.mode == "managed"
        self.declares = self.managed and instance.type == "azapi_resource"
        sends = self.managed and instance.type == "azapi_resource_action" and not self.action
        self.whole = self.declares or (sends and self.method == "PUT")
        """Whether its body is all of a resource."""
        self.updates = instance.type == "azapi_update_resource" or (sends and self.method == "PATCH")
        self.validated = self.declares and self.arguments["schema_validation_enabled"].data in (None, True, "true")
        """Whether azapi itself holds the body to its types."""

    @cached_property
    def body(self) -> hcl.Node:
        given = self.arguments["body"]
        # Encoding marks the whole text as sensitive, and the original only the parts that are.
        return merged(given.encoded or given.decoded(), self.arguments["sensitive_body"])

    @property
    def body_is_text(self) -> bool:
        given = self.arguments["body"]
        return given.encoded is not None or isinstance(given.data, str | hcl.Template)

    @cached_property
    def apis(self) -> dict[str, Api]:
        from wizard.azure import arm_types

        return arm_types.apis(self.kind)

    @property
    def api(self) -> Api | None:
        return self.apis.get(self.version.lower())

    @cached_property
    def nearest_api(self) -> Api | None:
        """For a version that the table lacks, the last stable one before it."""
        earlier = [api for version, api in self.apis.items() if version < self.version and is_stable(version)]
        return self.api or (earlier[-1] if earlier else None)


class Folder:
    def __init__(self, configuration: hcl.Configuration) -> None:
        self.configuration = configuration
        self.managed = [item for item in configuration.instances if item.mode == "managed"]
        self.azapi_providers = [item for item in configuration.providers if item.type == "azapi"]
        self.azapi: dict[hcl.Instance, AzapiBlock] = {}
        self._by_type: dict[str, list[hcl.Instance]] = {}
        for instance in configuration.instances:
            if (block := block_of(instance)).azapi and block.type and not instance.body["type"].sensitive:
                self.azapi[instance] = AzapiBlock(instance, block.type)
            if instance.mode == "managed" and (not block.azapi or instance.type == "azapi_resource"):
                self._by_type.setdefault(block.type or "", []).append(instance)

    def of_type(self, name: str) -> list[hcl.Instance]:
        """The resources of one of azurerm's types, or of Azure's in lowercase."""
        return self._by_type.get(name, [])

    def requirement(self, provider: str) -> hcl.Requirement:
        return self.configuration.requirements.get(provider, _UNCONSTRAINED)

    def kind_of(self, instance: hcl.Instance) -> str | None:
        """Azure's type in lowercase, if it is known."""
        if block := self.azapi.get(instance):
            return block.kind
        return (found.arm.lower() or None) if (found := readable(instance.type)) else None

    def updated_by(self, block: AzapiBlock) -> hcl.Instance | None:
        """The resource of this folder that an update is sent to."""
        target = target_of(block.arguments["resource_id"]) or block.arguments["name"].refers_to
        return target if target and target.mode == "managed" and self.kind_of(target) == block.kind else None


def target_of(node: hcl.Node) -> hcl.Instance | None:
    """The block whose ID a value is."""
    return node.data.instance if isinstance(node.data, hcl.Reference) and node.data.path == ("id",) else None


def is_stable(version: str) -> bool:
    return not version[-1:].isalpha()


def nodes_at(node: hcl.Node, path: str) -> Iterator[hcl.Node]:
    """The values at a dotted path that are known to be given, through every item of the lists on the way."""
    if isinstance(node.data, list) and path:
        for item in node.data:
            yield from nodes_at(item, path)
    elif not path:
        if node.data not in (None, []):
            yield node
    elif isinstance(node.data, dict):
        name, _, rest = path.partition(".")
        if name in node.data:
            yield from nodes_at(node[name], rest)


def is_given(node: hcl.Node) -> bool:
    """An unknown value may turn out to be null, unless it is built from text or is an ID."""
    data = node.data
    if isinstance(data, hcl.Unknown):
        return isinstance(data, hcl.Template) or target_of(node) is not None
    return data not in (None, [], "")


def ignores(instance: hcl.Instance, path: str) -> bool:
    """Whether a dotted path without indexes, a part of it or something around it is in ignore_changes."""
    wanted = path.split(".")
    for ignored in instance.ignore_changes:
        steps = [step.partition("[")[0] for step in ignored.split(".") if not step.isdigit()]
        if ignored == "all" or steps[: len(wanted)] == wanted[: len(steps)]:
            return True
    return False
