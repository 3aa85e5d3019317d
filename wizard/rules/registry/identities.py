"""Managed identities, and the roles that let them pull images and read secrets."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard.azure import roles, sources
from wizard.deployment import (
    SYSTEM,
    Deployment,
    Hosted,
    Identity,
    Login,
    Principal,
    Registry,
    Resource,
    ResourceGroup,
    RoleAssignment,
    Vault,
    VaultSecret,
    Workload,
)
from wizard.deployment.findings import Finding, error, warning
from wizard.deployment.rule_register import InPlan
from wizard.deployment.values import Maybe, NotKnown, Origin, known, need, seen
from wizard.rules.common import certain, repeats
from wizard.rules.engine import Findings, Topic, about, also
from wizard.rules.uses import assigned

rule = Topic("Identities and roles").rule
_USE_USER_ASSIGNED = "Use a user-assigned identity, and grant its role before the workload is created."


class _Access(NamedTuple):
    """An identity's use of a registry or a vault."""

    identity: Maybe[Principal]
    target: Maybe[Registry | Vault]
    at: Origin


def _accesses(workload: Workload) -> Iterator[_Access]:
    for login in seen(workload.logins):
        if login.identity:
            yield _Access(login.identity, login.registry, login.origin("identity"))
    for secret in seen(workload.secrets) if isinstance(workload, Hosted) else ():
        if secret.identity and secret.vault:
            yield _Access(secret.identity, secret.vault, secret.origin("identity"))


@rule("identity-not-attached", Workload, sources.azurerm_issue(20675))
def identity_not_attached(workload: Workload, _: Deployment) -> Findings:
    """An identity that pulls images, reads secrets or signs a scale rule in is attached to the workload.

    Naming it is not enough, and Azure refuses the workload.
    """
    uses = [(access.identity, access.at) for access in _accesses(workload)]
    if isinstance(workload, Hosted):
        uses += [(item.identity, item.origin("identity")) for item in seen(workload.scale_rules) if item.identity]
    # Each identity once, at its first use.
    for identity, at in reversed(dict(reversed(uses)).items()):
        if need(identity) in need(workload.identities):
            continue
        attached = [need(item) for item in need(workload.identities)]
        name = identity.title if isinstance(identity, Identity) else "system-assigned identity"
        message = f"The {name} is used here, but is not attached to the {workload.title}."
        if not isinstance(identity, Identity):
            yield error(at, message, "Add SystemAssigned to its identity type, or name a user-assigned identity.")
            continue
        # Two references to identities made elsewhere may be one, and the environment's identities serve too.
        doubtful = identity.existing and any(isinstance(item, Identity) and item.existing for item in attached)
        if isinstance(workload, Hosted):
            environment = workload.environment
            if known(environment) and identity in seen(environment.identities):
                continue
            doubtful |= identity.existing and (not known(environment) or environment.existing)
        yield (warning if doubtful else error)(
            at, message, "Add it to the identity block, as a user-assigned identity."
        )


@rule("system-identity-too-late", Login, sources.IDENTITY_PULL, InPlan.WHEN_CREATED)
def system_identity_pulls(login: Login, deployment: Deployment) -> Findings:
    """A workload does not pull its first image or read its first secret with its system-assigned identity.

    That identity exists only once the workload does, and the workload cannot start without the role. Azure waits
    about ten minutes, and then says "Operation expired".
    """
    workload = deployment.owners[login]
    if need(login.identity) != SYSTEM or not isinstance(workload, Workload):
        return
    message = f"The {workload.title} signs in to the registry with its system-assigned identity"
    if known(login.registry) and any(item.registry is login.registry for item in workload.all_containers()):
        message += ", which can get its role only after the first pull has succeeded."
        yield error(login.origin("identity"), message, _USE_USER_ASSIGNED)
    else:
        message += ", which has no role at first. That has stalled the first apply even with a public image."
        yield warning(login.origin("identity"), message, _USE_USER_ASSIGNED)


@also("system-identity-too-late", Hosted)
def system_identity_reads(workload: Hosted, _: Deployment) -> Findings:
    secrets = [secret for secret in seen(workload.secrets) if secret.vault]
    if early := [secret for secret in secrets if secret.identity == SYSTEM]:
        which = "this secret" if len(early) == 1 else f"this secret and {len(early) - 1} more"
        message = (
            f"The {workload.title} reads {which} with its system-assigned identity, "
            "which cannot have access to the vault when the workload is first created."
        )
        yield warning(early[0].origin("identity"), message, _USE_USER_ASSIGNED)
    for secret in secrets:
        need(secret.identity)


def _sufficient_roles(target: Registry | Vault) -> frozenset[str]:
    if isinstance(target, Vault):
        by_policy = frozenset({roles.ACCESS_POLICY})
        if not known(target.rbac):
            return roles.READING_SECRETS | by_policy
        return roles.READING_SECRETS if target.rbac else by_policy
    if not known(target.abac):
        return roles.PULLING | roles.PULLING_WITH_ABAC
    return roles.PULLING_WITH_ABAC if target.abac else roles.PULLING


def _service_of(scope: Maybe[Resource]) -> Maybe[Resource]:
    return scope.vault if isinstance(scope, VaultSecret) else scope


def _grants(identity: Identity, target: Registry | Vault, deployment: Deployment) -> list[RoleAssignment]:
    sufficient = _sufficient_roles(target)
    return [
        item
        for item in assigned(identity, deployment)
        if item.role in sufficient and (_service_of(item.scope) is target or item.scope is target.group)
    ]


def _likely_grants(identity: Identity, target: Registry | Vault, deployment: Deployment) -> list[RoleAssignment]:
    """The right role on a scope that is not known, or that may be the target by another name."""
    sufficient = _sufficient_roles(target)
    return [
        item
        for item in assigned(identity, deployment)
        if item.role in sufficient and (not known(item.scope) or _may_cover(item.scope, target))
    ]


def _by_role(workload: Workload) -> Iterator[tuple[Identity, Registry | Vault, Origin]]:
    """Each access that a role or an access policy decides, once."""
    asked = set()
    for identity, maybe_target, at in _accesses(workload):
        if isinstance(identity := need(identity), Identity) and (identity, target := need(maybe_target)) not in asked:
            asked.add((identity, target))
            if isinstance(target, Vault) or target.azure:
                yield identity, target, at


@rule("role-missing", Workload, sources.REGISTRY_ABAC)
def role_missing(workload: Workload, deployment: Deployment) -> Findings:
    """An identity that pulls has AcrPull (Repository Reader under ABAC), and one that reads secrets has Secrets User.

    Without the role, or an access policy on a vault that has RBAC off, the workload cannot start. Either may be
    granted elsewhere, so this only warns.
    """
    for identity, target, at in _by_role(workload):
        # Said on the identity, it holds for all that use it.
        if _grants(identity, target, deployment) or "role-missing" in identity.silenced:
            continue
        if identity.existing:
            raise NotKnown(f"the roles of the {identity.title} are granted elsewhere")
        deployment.need_links(RoleAssignment, "principal")
        held = assigned(identity, deployment)
        if isinstance(target, Vault) and target.rbac is False:
            yield _policy_missing(identity, target, at, held)
            continue
        for item in held:
            scope = need(_service_of(item.scope))
            if _may_cover(scope, target) and (need(item.role) not in roles.WELL_KNOWN or scope is not target):
                raise NotKnown(f"the role {item.role} on the {scope.title} may be enough")
        if isinstance(target, Vault):
            need(target.rbac)
        role = roles.SECRETS_USER if isinstance(target, Vault) else roles.pull_role(target.abac is True)
        message = f"The {identity.title} has no {role} role on the {target.title}."
        if useless := next((item.role for item in held if item.scope is target), None):
            mode = " in ABAC mode" if isinstance(target, Registry) and target.abac else ""
            message += f" Its {useless} role is not enough{mode}."
        yield warning(at, message, f"Assign {role} to its principal ID, and make the workload depend on that.")


def _policy_missing(identity: Identity, vault: Vault, at: Origin, held: list[RoleAssignment]) -> Finding:
    for item in held:
        if item.existing:
            need(item.scope)
    message = f"The {vault.title} has RBAC off, and no access policy lets the {identity.title} get secrets."
    if useless := next((item.role for item in held if item.role in roles.READING_SECRETS), None):
        return warning(at, f"{message} Its {useless} role has no effect there.", "Turn RBAC on for the vault.")
    return warning(at, message, f"Turn RBAC on and assign {roles.SECRETS_USER}, or add a policy with Get.")


def _may_cover(scope: Resource, target: Resource) -> bool:
    """Whether a role on `scope` could reach `target`. Two references to things made elsewhere may be one."""
    if scope is target:
        return True
    return scope.existing and target.existing and (isinstance(scope, (type(target), ResourceGroup)))


@rule("role-not-awaited", Workload, sources.apps_issue(646))
def role_not_awaited(workload: Workload, deployment: Deployment) -> Findings:
    """A workload is created after the role that it needs.

    Nothing else orders the two, so the first pull or read can come before the role and fail.
    """
    for identity, target, at in _by_role(workload):
        grants = _grants(identity, target, deployment) or _likely_grants(identity, target, deployment)
        if grants and not any(item in workload.after or item in deployment.roles_to_request for item in grants):
            grant = grants[0].role if grants[0].role == roles.ACCESS_POLICY else f"{grants[0].role} role"
            message = f"The {workload.title} may be created before its {grant} on the {target.title}."
            whose = ", or to that of a module call above it" if (workload.address or "").startswith("module.") else ""
            yield warning(at, message, f"Add {grants[0].address or 'the role assignment'} to its depends_on{whose}.")


@rule("role-repeated", Deployment, sources.ROLE_DELAYS)
def role_repeated(deployment: Deployment, _: Deployment) -> Findings:
    """No two blocks give one principal the same role on a registry or resource group, or a policy on one vault.

    Azure refuses the second role, since the assignment already exists, and azurerm asks to import the second policy.
    """
    for second, first in repeats(certain(deployment.all(RoleAssignment)), _grant):
        if second.address and first.address and second.address != first.address:
            what = "an access policy" if second.role == roles.ACCESS_POLICY else f"the role {second.role}"
            message = f"{first.address} already gives this principal {what} there."
            yield about(second, warning(second.at, message, "Keep one of the two."))


def _grant(item: RoleAssignment) -> object:
    parts = (item.scope, item.role, item.principal)
    # A role on one secret or blob container is read as a role on its parent, so two of those may differ.
    exact = isinstance(item.scope, Registry | ResourceGroup) or item.role == roles.ACCESS_POLICY
    return parts if exact and all(map(known, parts)) else None
