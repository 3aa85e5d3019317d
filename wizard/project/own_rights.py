"""What a pipeline's deployer needs for the user's own Terraform: the roles to assign, or else what is missing."""

import re
from collections.abc import Iterator
from hashlib import sha256

from wizard import deployment as d
from wizard import hcl
from wizard.azure import ids, role_names
from wizard.deployment.findings import Finding, warning
from wizard.deployment.values import UNKNOWN, Origin, Reference
from wizard.output.dialect import dialect_of
from wizard.reader.blocks import block_of, silenced
from wizard.reader.views import origin

RULE = "pipeline-rights"
_ROLES = ("azurerm_role_assignment", "microsoft.authorization/roleassignments")
# What Contributor on the resource group does not allow. Source: sources.BUILT_IN_ROLES.
_BEYOND_CONTRIBUTOR = {
    r"azurerm_resource_group|microsoft\.resources/resourcegroups": "Contributor on the subscription",
    r"azurerm_management_lock|microsoft\.authorization/locks": "a role that may write locks",
    r"azurerm_role_definition|microsoft\.authorization/roledefinitions": "a role that may define roles",
    r"azurerm_\w*policy_(assignment|definition|exemption)|microsoft\.authorization/policy\w+": (
        "Resource Policy Contributor"
    ),
    r"azurerm_key_vault_(secret|key|certificate)": "a role on the vault's contents, and a way into it",
    r"azuread_(?!client_config)\w+": "a permission in Microsoft Graph",
}


def needs(
    deployment: d.Deployment, own: list[hcl.Instance], everything: list[hcl.Instance]
) -> tuple[list[d.RoleAssignment], list[Finding]]:
    """`own` are the blocks that the user wrote, and `everything` has the generated ones too."""
    judge = _Needs(deployment)
    written = {instance.address: instance for instance in everything}
    for role in deployment.all(d.RoleAssignment):
        if role.role in role_names.ASSIGNING:
            judge.refuse(role.at, f"The role {role.role}", str(role.role))
        elif isinstance(role.scope, Reference) and (instance := written.get(judge.address(role))):
            judge.assign(instance, str(role.role), role.at, f"The role on {role.scope.address}")
    for instance in (item for item in own if RULE not in silenced(item)):
        if instance.mode == "managed" and block_of(instance).type in _ROLES:
            judge.own_role(instance)
        else:
            judge.own_block(instance)
    return judge.roles, judge.findings


class _Needs:
    def __init__(self, deployment: d.Deployment) -> None:
        self.roles: list[d.RoleAssignment] = []
        self.findings: list[Finding] = []
        self.address = dialect_of(deployment).address
        self._deployment, self._group = deployment, deployment.all(d.ResourceGroup)[0]
        self._looked_up = {str(self.address(item)): item for item in deployment.resources if item.existing}

    def _lacks(self, at: Origin, message: str, right: str) -> None:
        remedy = f"Grant the deployer {right} in a file of your own in bootstrap/, or the pipeline's apply will fail."
        self.findings.append(warning(at, message, remedy)._replace(rule=RULE))

    def refuse(self, at: Origin, what: str, role: str) -> None:
        message = f"{what} is not the deployer's to assign: with {role}, it could give itself any other."
        self.findings.append(warning(at, message, "Have an administrator assign it by hand.")._replace(rule=RULE))

    def own_role(self, instance: hcl.Instance) -> None:
        at, body = origin(instance.where), block_of(instance).content()
        role = _role_in(body)
        kind = body["principal_type"].data or body["properties"]["principalType"].data
        if not role:
            message = f"It cannot be told which role {instance.address} assigns, so the deployer may not assign it."
            self._lacks(at, message, "the right to assign it (or give the role by its ID)")
        elif role in role_names.ASSIGNING:
            self.refuse(at, instance.address, role)
        else:
            self.assign(instance, role, at, instance.address)
            if kind != "ServicePrincipal" and body["skip_service_principal_aad_check"].data is not True:
                message = (
                    f"The deployer may grant roles only to identities, and {instance.address} does not say it is one."
                )
                remedy = "Set its principal type to ServicePrincipal. Have an administrator grant a role to people."
                self.findings.append(warning(at, message, remedy)._replace(rule=RULE))

    def assign(self, instance: hcl.Instance, role: str, at: Origin, what: str) -> None:
        body = instance.body
        if scope := self._scope(body["parent_id" if body["scope"].data is None else "scope"].data):
            self.roles.append(d.RoleAssignment(name=UNKNOWN, role=role, scope=scope))
        else:
            message = f"{what} may lie outside the resource group, which is where the deployer may assign roles."
            self._lacks(at, message, f"the right to assign {role} there (or give the scope by its ID)")

    def _scope(self, given: object) -> d.Resource | None:
        """What is there before the first apply, and has the scope in it."""
        head = given.parts[0] if isinstance(given, hcl.Template) else given
        if isinstance(head, hcl.Reference):
            block = head.instance
            if block.address in self._looked_up:
                return self._looked_up[block.address]
            group = block.body["resource_group_name"].data
            is_inside = self._is_ours(group) or (block.mode == "managed" and not isinstance(group, str))
            return self._group if is_inside else None
        if not isinstance(given, str) or not (parsed := ids.parse_any(given)):
            return None
        if self._is_ours(parsed.group):
            return self._group
        scopes = (role.scope for role in (*self._deployment.all(d.RoleAssignment), *self.roles))
        known = (item for item in (*self._looked_up.values(), *scopes) if isinstance(item, d.Resource))
        label = sha256(str(parsed).lower().encode()).hexdigest()[:6]
        same = next((item for item in known if str(item.id).lower() == str(parsed).lower()), None)
        return same or d.Foreign(name=parsed.name or parsed.subscription, id=parsed, existing=True, label=label)

    def _is_ours(self, group: object) -> bool:
        return isinstance(group, str) and group.lower() == str(self._group.name).lower()

    def own_block(self, instance: hcl.Instance) -> None:
        if right := next(self._rights_for(instance), None):
            message = (
                f"{instance.address} needs more than the deployer has, which is Contributor on {self._group.name}."
            )
            self._lacks(origin(instance.where), message, right)

    def _rights_for(self, instance: hcl.Instance) -> Iterator[str]:
        kind, body, creates = block_of(instance).type or "", instance.body, instance.mode == "managed"
        for pattern, right in _BEYOND_CONTRIBUTOR.items():
            if re.fullmatch(pattern, kind) and (creates or kind.startswith(("azuread_", "azurerm_key_vault_"))):
                yield right
        given = [text for key in ("parent_id", "resource_id") if isinstance(text := body[key].data, str)]
        groups = [body["resource_group_name"].data, *(parsed.group for parsed in map(ids.parse_any, given) if parsed)]
        for group in groups:
            if isinstance(group, str) and group and not self._is_ours(group):
                yield f"{'Contributor' if creates else 'Reader'} on the resource group {group}"


def _role_in(body: hcl.Node) -> str | None:
    """Its name if that is known here, or else its ID."""
    given = body["role_definition_id"].data or body["properties"]["roleDefinitionId"].data
    name = body["role_definition_name"].data
    if isinstance(given, hcl.Template):
        given = given.parts[-1]
    if isinstance(given, hcl.Reference) and given.instance.mode == "data":
        name = given.instance.body["name"].data
    if isinstance(name, str):
        return role_names.BY_LOWERCASE.get(name.lower())
    found = re.search(f"{ids.GUID}$", given.lower()) if isinstance(given, str) else None
    return role_names.NAMES.get(found[0], found[0]) if found else None
