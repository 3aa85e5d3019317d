"""Access that no role assignment gives: a vault's access policies, and membership of a directory group.

Each is read as a role assignment that is not among the resources created, so the same rules judge it.
"""

from collections.abc import Iterable, Iterator

from wizard import deployment as d
from wizard import hcl
from wizard.azure import roles
from wizard.deployment.values import Unknown
from wizard.reader.blocks import Block
from wizard.reader.links import Links
from wizard.reader.services import principal_of
from wizard.reader.views import View

_MEMBERS = {"azuread_group": "members", "azuread_group_member": "member_object_id"}
_VAULTS = ("azurerm_key_vault", "microsoft.keyvault/vaults")
_POLICIES = ("azurerm_key_vault_access_policy", "microsoft.keyvault/vaults/accesspolicies")


def grants(blocks: Iterable[Block], links: Links) -> Iterator[tuple[d.RoleAssignment, hcl.Instance]]:
    for block in blocks:
        if block.type in (*_MEMBERS, *_VAULTS, *_POLICIES):
            view = block.view(links)
            for grant in _memberships(block, view) if block.type in _MEMBERS else _policies(block, view):
                grant.existing, grant.address, grant.at = True, block.instance.address, view.at
                yield grant, block.instance


def _memberships(block: Block, view: View) -> Iterator[d.RoleAssignment]:
    members = view[_MEMBERS[block.instance.type]]
    through = Unknown(f"{block.instance.address} may give it the roles of a group")
    listed = members.items()
    for member in [members] if listed is None else listed:
        yield d.RoleAssignment(name=through, scope=through, role=through, principal=principal_of(member))


def _policies(block: Block, view: View) -> Iterator[d.RoleAssignment]:
    instance, links = block.instance, view.links
    if block.type in _VAULTS and instance.type in ("azurerm_key_vault", "azapi_resource"):
        vault = links.by_instance[instance]
    else:
        vault = links.required(view["key_vault_id | parent_id, resource_id"], d.Vault).value
    if isinstance(vault, d.Vault) and vault.rbac is True:
        return
    listed = view["access_policy | properties.accessPolicies"]
    policies = [view] if instance.type == _POLICIES[0] else listed.items()
    if policies is None or any("access" in path.lower() for path in instance.ignore_changes):
        unknown = Unknown(f"not all access policies of {instance.address} are known")
        yield d.RoleAssignment(name=unknown, scope=vault, role=roles.ACCESS_POLICY, principal=unknown)
    for policy in policies or ():
        rights = policy["secret_permissions | permissions.secrets"].texts().value
        if isinstance(rights, Unknown) or roles.POLICY_RIGHTS & {right.lower() for right in rights}:
            holder = principal_of(policy["object_id | objectId"])
            yield d.RoleAssignment(name=roles.ACCESS_POLICY, scope=vault, role=roles.ACCESS_POLICY, principal=holder)
