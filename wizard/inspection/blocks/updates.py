"""azapi_update_resource reads a resource and writes it back whole, without what Azure never returns."""

from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import NamedTuple

from wizard.inspection.blocks.folder import Fault, Folder, nodes_at
from wizard.rules.providers.blocks import DOMAIN_DROPS_SECRETS, UPDATE_DROPS_SECRETS


class Hidden(NamedTuple):
    words: str
    azurerm: str
    arm: str
    resent: str
    """The path at which an update gives it again."""
    confirmed: bool


_SECRETS = "properties.configuration.secrets"
_LOGS = "properties.appLogsConfiguration"
_OF_WORKLOAD = Hidden("the values of its secrets", "secret.value", f"{_SECRETS}.value", _SECRETS, True)
# Source: Azure/terraform-provider-azapi#542, and hashicorp/terraform-provider-azurerm#29244 for the same request.
HIDDEN = {
    "microsoft.app/containerapps": _OF_WORKLOAD,
    "microsoft.app/jobs": _OF_WORKLOAD._replace(confirmed=False),
    "microsoft.app/managedenvironments": Hidden(
        "its workspace's key", "log_analytics_workspace_id", f"{_LOGS}.logAnalyticsConfiguration", _LOGS, False
    ),
}


def faults(folder: Folder) -> Iterator[Fault]:
    for instance, block in folder.azapi.items():
        hidden = HIDDEN.get(block.kind) if instance.type == "azapi_update_resource" else None
        if not hidden or not (target := folder.updated_by(block)) or instance.write_only:
            continue
        first = folder.azapi.get(target)
        held = list(nodes_at(first.body, hidden.arm) if first else nodes_at(target.body, hidden.azurerm))
        if held and reduce(getitem, hidden.resent.split("."), block.body).data is None:
            adds_domain = any(nodes_at(block.body, "properties.configuration.ingress.customDomains"))
            rule = DOMAIN_DROPS_SECRETS if adds_domain else UPDATE_DROPS_SECRETS
            message = f"This update writes {target.address} back without {hidden.words}."
            remedy = 'Use azapi_resource_action with method = "PATCH".'
            yield Fault(rule.id, instance, instance.where, message, remedy, hidden.confirmed)
