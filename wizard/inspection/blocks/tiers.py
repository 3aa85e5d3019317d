"""Features that a service's tier lacks, and that only Terraform written by hand can ask for."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard import hcl
from wizard.azure.backing import BUS, CONFIGURATION, EVENT_HUBS, SEARCH, STORAGE
from wizard.inspection.blocks.folder import Fault, Folder, is_given, nodes_at
from wizard.rules.providers.blocks import TIER
from wizard.wording import printable


class Part(NamedTuple):
    """A type of block, and the path at which it links to the service."""

    type: str
    link: str


class Lack(NamedTuple):
    tiers: str
    remedy: str
    parts: tuple[Part, ...] = ()
    """With none, it is about the service's own block."""
    settings: str = ""
    """The paths that the tier refuses. With none, it refuses the whole part."""
    confirmed: bool = False


class Service(NamedTuple):
    tier: str
    """azurerm's path, and Azure's."""
    lacks: tuple[Lack, ...]
    rule: str = TIER.id


def _in_account(name: str, arm: str) -> tuple[Part, ...]:
    links = ("storage_account_id", "storage_account_name")
    return *(Part(f"azurerm_storage_{name}", link) for link in links), Part(f"{STORAGE}/{arm}", "parent_id")


_ENDPOINTS = (
    Part("azurerm_private_endpoint", "private_service_connection.private_connection_resource_id"),
    Part(
        "microsoft.network/privateendpoints",
        "body.properties.privateLinkServiceConnections.properties.privateLinkServiceId",
    ),
)
_ENTITIES = (
    *(Part(f"azurerm_servicebus_{name}", "namespace_id") for name in ("queue", "topic")),
    *(Part(f"{BUS}/{name}", "parent_id") for name in ("queues", "topics")),
)
# Source: each service's comparison of its tiers. What is confirmed is among azurerm 5.2.0's checks, or is in
# hashicorp/terraform-provider-azurerm#27285 or #28576.
SERVICES = {
    BUS: Service(
        "sku body.sku.name",
        (
            Lack(
                "Basic",
                "Choose Standard.",
                _ENTITIES,
                "requires_session requires_duplicate_detection forward_to auto_delete_on_idle "
                "body.properties.requiresSession body.properties.requiresDuplicateDetection body.properties.forwardTo",
                True,
            ),
            Lack(
                "Basic Standard",
                "Choose Premium, or leave it out.",
                _ENTITIES,
                "max_message_size_in_kilobytes body.properties.maxMessageSizeInKilobytes",
                True,
            ),
            Lack("Premium", "Leave it out.", _ENTITIES, "express_enabled body.properties.enableExpress", True),
            Lack("Basic Standard", "Choose Premium.", (), "network_rule_set.network_rules customer_managed_key"),
        ),
        "bus-tier",
    ),
    EVENT_HUBS: Service(
        "sku body.sku.name",
        (Lack("Basic", "Choose Standard.", _ENDPOINTS), Lack("Basic", "Choose Standard.", (), "network_rulesets")),
    ),
    CONFIGURATION: Service("sku body.sku.name", (Lack("free", "Choose a paid tier.", _ENDPOINTS),)),
    SEARCH: Service("sku body.sku.name", (Lack("free", "Choose basic.", _ENDPOINTS),)),
    "microsoft.cache/redis": Service(
        "sku_name body.properties.sku.name",
        (Lack("Basic Standard", "Use a private endpoint, or Premium.", (), "subnet_id body.properties.subnetId"),),
    ),
    STORAGE: Service(
        "account_kind body.kind",
        (
            Lack("FileStorage", "Use a StorageV2 account.", _in_account("container", "blobservices/containers")),
            Lack(
                "FileStorage BlobStorage BlockBlobStorage",
                "Use a StorageV2 account.",
                _in_account("queue", "queueservices/queues"),
            ),
            Lack(
                "BlobStorage BlockBlobStorage",
                "Use a StorageV2 or FileStorage account.",
                _in_account("share", "fileservices/shares"),
            ),
        ),
    ),
}


def faults(folder: Folder) -> Iterator[Fault]:
    linked: dict[Part, dict[hcl.Instance | None, list[hcl.Instance]]] = {}
    for instance in folder.managed:
        if not (service := SERVICES.get(folder.kind_of(instance) or "")):
            continue
        tiers = (node.data for node in _given(instance, service.tier).values() if not node.sensitive)
        tier = next((item for item in tiers if isinstance(item, str)), "")
        for lack in (lack for lack in service.lacks if tier.lower() in lack.tiers.lower().split()):
            linked |= {part: _by_service(folder, part) for part in lack.parts if part not in linked}
            users = [user for part in lack.parts for user in linked[part].get(instance, ())]
            for user in users if lack.parts else [instance]:
                refused = {path.rpartition(".")[2]: node.where for path, node in _given(user, lack.settings).items()}
                for what, where in (refused if lack.settings else {user.address: user.where}).items():
                    message = f"{instance.address} is {printable(tier)}, which cannot have {what}."
                    yield Fault(service.rule, user, where, message, lack.remedy, lack.confirmed)


def _given(instance: hcl.Instance, paths: str) -> dict[str, hcl.Node]:
    found = ((path, node) for path in paths.split() for node in nodes_at(instance.body, path))
    return {path: node for path, node in found if is_given(node) and node.data not in (False, "false")}


def _by_service(folder: Folder, part: Part) -> dict[hcl.Instance | None, list[hcl.Instance]]:
    found: dict[hcl.Instance | None, list[hcl.Instance]] = {}
    for instance in folder.of_type(part.type):
        for link in nodes_at(instance.body, part.link):
            start = link.data.parts[0] if isinstance(link.data, hcl.Template) else None
            service = start.instance if isinstance(start, hcl.Reference) else link.refers_to
            found.setdefault(service, []).append(instance)
    return found
