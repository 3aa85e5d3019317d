"""What a subscription can be asked before an apply, and the documents that say so."""

from typing import NamedTuple

from wizard.azure.role_names import IDS

_LEARN = "https://learn.microsoft.com/azure"
STATES = f"{_LEARN}/cost-management-billing/manage/subscription-states"
PERMISSIONS = f"{_LEARN}/role-based-access-control/role-definitions"
REGISTRATION = f"{_LEARN}/azure-resource-manager/management/resource-providers-and-types"
NOT_FOUND = f"{_LEARN}/azure-resource-manager/troubleshooting/error-not-found"
POLICY = f"{_LEARN}/governance/policy/concepts/effect-deny"
DATABASE_CAPACITY = f"{_LEARN}/postgresql/flexible-server/how-to-resolve-capacity-errors"
DELETED_VAULTS = f"{_LEARN}/key-vault/general/soft-delete-overview"

ASSIGNING_ROLE_IDS = tuple(
    IDS[name] for name in ("Owner", "User Access Administrator", "Role Based Access Control Administrator")
)

# Under a resource provider, at the API version of the resource. Source: hashicorp/go-azure-sdk, resource-manager.
NAME_CHECK = "checkNameAvailability"
REGIONAL_NAME_CHECK = "locations/{region}/checkNameAvailability"
CAPABILITIES = "locations/{region}/capabilities"


class Offered(NamedTuple):
    """What a region lets a subscription have of a database. Without versions, it is closed."""

    versions: list[str]
    sizes: list[str]
    zone_redundant_sizes: list[str]
    confirmed: bool = True
    """Whether this reading has been held to a real reply."""
