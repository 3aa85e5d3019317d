"""Rules about what an apply takes away, which only a plan can tell."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard import kinds
from wizard.deployment import Environment
from wizard.deployment.findings import Finding, warning
from wizard.deployment.rule_register import declare
from wizard.deployment.values import Origin
from wizard.wording import listing

_SOURCE = "https://developer.hashicorp.com/terraform/internals/json-format"
_TOPIC = "Reading Terraform"
ENVIRONMENT_REPLACED = declare(
    "environment-replaced",
    _TOPIC,
    "A plan does not replace or destroy an environment.",
    "Its apps and jobs are down meanwhile, and a new environment has another address and default domain.",
    _SOURCE,
    in_check=True,
)
DATA_DESTROYED = declare(
    "data-destroyed",
    _TOPIC,
    "A plan does not replace or destroy anything that holds data.",
    "Terraform copies nothing into the new resource.",
    _SOURCE,
    in_check=True,
)

# Beside the kinds that have a record: azurerm's type without its prefix, Azure's type, and what is lost.
_OTHER_STORES = (
    ("storage_table", "Storage/storageAccounts/tableServices/tables", "its rows"),
    ("mssql_server", "Sql/servers", "its databases"),
    ("mssql_database", "Sql/servers/databases", "its tables"),
    ("cosmosdb_account", "DocumentDB/databaseAccounts", "its databases"),
    ("cosmosdb_sql_database", "DocumentDB/databaseAccounts/sqlDatabases", "its containers"),
    ("cosmosdb_sql_container", "DocumentDB/databaseAccounts/sqlDatabases/containers", "its items"),
    ("eventhub_namespace", "EventHub/namespaces", "its events"),
    ("eventhub", "EventHub/namespaces/eventhubs", "its events"),
    ("managed_disk", "Compute/disks", "its files"),
)
_REASONS = {
    "replace_because_tainted": "it is tainted",
    "replace_by_request": "-replace names it",
    "replace_by_triggers": "its replace_triggered_by says so",
    "delete_because_no_resource_config": "its block is gone",
    "delete_because_no_module": "its module is gone",
    "delete_because_count_index": "its index is beyond the count",
    "delete_because_each_key": "its key is no longer in for_each",
    "delete_because_wrong_repetition": "count or for_each was added or removed",
}


class Removal(NamedTuple):
    address: str
    type: str
    """azurerm's or Azure's."""
    at: Origin
    replaced: bool
    reason: str
    """As the plan's `action_reason`."""
    changed: list[str]
    """The arguments that force a replacement."""


def _names(kind: kinds.Kind) -> list[str]:
    return [name.lower() for name in (kind.azurerm_type, kind.arm_type) if name]


def losses(removals: list[Removal]) -> Iterator[Finding]:
    lost = {name.lower(): loses for rm, arm, loses in _OTHER_STORES for name in (f"azurerm_{rm}", f"Microsoft.{arm}")}
    removed = filter(None, (kinds.of_type(removal.type.lower()) for removal in removals))
    lost |= {name: kind.loses for kind in removed if kind.loses for name in _names(kind)}
    for removal in removals:
        cause = f"{listing(removal.changed)} cannot be changed" if removal.changed else _REASONS.get(removal.reason)
        since = f", since {cause}" if cause else ""
        fate = f"This plan {'replaces' if removal.replaced else 'destroys'} it{since}."
        way_out = "undo the change" if removal.replaced else "restore it, or add a moved block if it was only renamed"
        if removal.type.lower() in _names(kinds.KINDS[Environment]):
            rule = ENVIRONMENT_REPLACED
            message = f"{fate} The environment's apps, address and default domain go with it."
            remedy = f"If that is not meant, {way_out}."
        elif loses := lost.get(removal.type.lower()):
            rule, message = DATA_DESTROYED, f"{fate} That loses {loses}."
            remedy = f"Save what you need first. If that is not meant, {way_out}."
        else:
            continue
        yield warning(removal.at, message, remedy)._replace(rule=rule.id, resource=removal.address)
