"""Azure resource IDs."""

import re
from typing import NamedTuple

RESOURCE_GROUP = "Microsoft.Resources/resourceGroups"
NETWORK = "Microsoft.Network/virtualNetworks"
SUBNET = f"{NETWORK}/subnets"
ENVIRONMENT = "Microsoft.App/managedEnvironments"
REGISTRY = "Microsoft.ContainerRegistry/registries"
WORKSPACE = "Microsoft.OperationalInsights/workspaces"
IDENTITY = "Microsoft.ManagedIdentity/userAssignedIdentities"
VAULT = "Microsoft.KeyVault/vaults"
STORAGE_ACCOUNT = "Microsoft.Storage/storageAccounts"

GUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
"""A pattern, for lowercase text."""
_SEGMENT = r"([\w.()-]+)"


class ResourceId(NamedTuple):
    type: str
    subscription: str
    group: str
    names: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.names[-1] if self.names else self.group

    @property
    def reference(self) -> str | None:
        """The address that stands for an ID which only Terraform will know. See `referred`."""
        return None if self.subscription else self.group

    def made_up(self, subscription: str) -> "ResourceId":
        """A well-formed ID to stand in for a referred one."""
        return self._replace(subscription=self.subscription or subscription)

    @property
    def parent(self) -> "ResourceId":
        return self._replace(type=self.type.rpartition("/")[0], names=self.names[:-1])

    def __str__(self) -> str:
        """In the letter case that azurerm insists on."""
        if not self.group:
            return f"/subscriptions/{self.subscription}"
        text = f"/subscriptions/{self.subscription}/resourceGroups/{self.group}"
        if not self.names:
            return text
        namespace, *kinds = self.type.split("/")
        path = "/".join(f"{kind}/{name}" for kind, name in zip(kinds, self.names, strict=True))
        return f"{text}/providers/{namespace}/{path}"


def example(resource_type: str) -> ResourceId:
    depth = 0 if resource_type == RESOURCE_GROUP else resource_type.count("/")
    return ResourceId(resource_type, "<guid>", "<group>", ("<name>",) * depth)


def parse(text: str, resource_type: str) -> ResourceId | None:
    """The ID, in any letter case, if it names a resource of this type."""
    pattern = re.escape(str(example(resource_type))).replace("<guid>", f"({GUID})")
    match = re.fullmatch(re.sub("<group>|<name>", lambda _: _SEGMENT, pattern) + "/?", text, re.IGNORECASE)
    if not match:
        return None
    subscription, group, *names = match.groups()
    return ResourceId(resource_type, subscription.lower(), group, tuple(names))


def parse_any(text: str) -> ResourceId | None:
    """The ID of a subscription, of a resource group, or of anything in one."""
    inside = rf"(?:/providers/{_SEGMENT}((?:/[\w.()$-]+/[\w.()$-]+)+))?"
    match = re.fullmatch(rf"/subscriptions/({GUID})(?:/resourceGroups/{_SEGMENT}{inside})?/?", text, re.IGNORECASE)
    if not match:
        return None
    subscription, group, namespace, path = match.groups("")
    steps = path.split("/")[1:]
    kind = "/".join([namespace, *steps[::2]]) if namespace else RESOURCE_GROUP
    return ResourceId(kind, subscription.lower(), group, tuple(steps[1::2]))


def referred(address: str, resource_type: str) -> ResourceId:
    """Has no subscription, and the address in place of every name."""
    return ResourceId(resource_type, "", address, (address,) * len(example(resource_type).names))
