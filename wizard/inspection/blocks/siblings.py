"""Parts of one resource that Azure changes one at a time. azurerm queues them by itself, and azapi does not."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from wizard import hcl
from wizard.inspection.blocks.folder import AzapiBlock, Fault, Folder
from wizard.rules.providers.blocks import POSTGRES_WRITES_AT_ONCE, WRITES_AT_ONCE

_MOST_COMPARED = 50


class Queue(NamedTuple):
    parts: str
    noun: str
    rule: str = WRITES_AT_ONCE.id


# By the parent's type. Source: the locks that azurerm 5.2.0 takes, and Azure/terraform-provider-azapi#503.
QUEUES = {
    "microsoft.network/virtualnetworks": Queue("subnets virtualnetworkpeerings", "VNet"),
    "microsoft.network/networksecuritygroups": Queue("securityrules", "security group"),
    "microsoft.network/routetables": Queue("routes", "route table"),
    "microsoft.network/firewallpolicies": Queue("rulecollectiongroups", "firewall policy"),
    "microsoft.managedidentity/userassignedidentities": Queue("federatedidentitycredentials", "identity"),
    "microsoft.dbformysql/flexibleservers": Queue("configurations administrators", "server"),
    "microsoft.dbforpostgresql/flexibleservers": Queue(
        "configurations databases firewallrules administrators", "server", POSTGRES_WRITES_AT_ONCE.id
    ),
}
_UPDATES = Queue("", "resource")


def faults(folder: Folder) -> Iterator[Fault]:
    groups: dict[tuple[object, Queue], list[AzapiBlock]] = {}
    # By address, since a plan and a folder list their blocks in different orders.
    for block in sorted(folder.azapi.values(), key=lambda block: block.instance.address):
        if not block.instance.certain or block.arguments["when"].data == "destroy":
            continue
        family, _, part = block.kind.rpartition("/")
        if (queue := QUEUES.get(family)) and part in queue.parts.split() and (block.whole or block.updates):
            if parent := _parent(block):
                groups.setdefault((parent, queue), []).append(block)
        elif block.updates and block.kind.startswith("microsoft.app/") and (target := folder.updated_by(block)):
            groups.setdefault((target, _UPDATES), []).append(block)
    for (_, queue), blocks in groups.items():
        if pair := next((pair for pair in combinations(blocks[:_MOST_COMPARED], 2) if _may_collide(*pair)), None):
            one, other = (block.instance for block in pair)
            message = f"This may be written at the same time as {one.address}, while the {queue.noun} is busy."
            yield Fault(queue.rule, other, other.where, message, f"Give each of them locks = [the {queue.noun}'s ID].")


def _parent(block: AzapiBlock) -> object:
    """Equal for blocks under one parent."""
    parent, own = block.arguments["parent_id"].data, block.arguments["resource_id"].data
    parent = parent or (own.parts[0] if isinstance(own, hcl.Template) and len(own.parts) == 2 else None)
    return parent if isinstance(parent, str | hcl.Unknown) else None


def _may_collide(one: AzapiBlock, other: AzapiBlock) -> bool:
    if one.instance.depends_on(other.instance) or other.instance.depends_on(one.instance):
        return False
    locked = all(block.arguments["locks"].data not in (None, []) for block in (one, other))
    return not locked and any(block.arguments["retry"].data is None for block in (one, other))
