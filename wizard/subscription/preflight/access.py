"""Whether the subscription is open, and whether the caller may do what the apply will."""

import re
from collections.abc import Iterator
from typing import Any

from wizard import deployment as d
from wizard.azure import deployer, subscriptions
from wizard.deployment.findings import SetAnswer, error, warning
from wizard.deployment.values import NotKnown, answer
from wizard.kinds import kind_of
from wizard.output import views
from wizard.rules.engine import Findings
from wizard.subscription.errors import AzureError
from wizard.subscription.preflight.engine import once, question
from wizard.subscription.preflight.facts import Facts, unless_absent
from wizard.subscription.replies import Reply, Subscription, at, understood
from wizard.subscription.resources import parent_of
from wizard.wording import count, listing

_VERSION = "2022-04-01"
_ASSIGN = "Microsoft.Authorization/roleAssignments/write"
_NAMED_ACTIONS = 3
_ROLES_ANSWER = answer("permissions", "assign_roles")


class _Permission(Reply):
    actions: list[str]
    not_actions: list[str] = []  # noqa: RUF012 (pydantic copies it)

    def allows(self, action: str) -> bool:
        return _matches(self.actions, action) and not _matches(self.not_actions, action)


class _Assignment(Reply):
    role: str = at("properties.roleDefinitionId")
    condition: str | None = at("properties.condition", None)


class _Provider(Reply):
    registration_state: str


def _matches(patterns: list[str], action: str) -> bool:
    return any(re.fullmatch(".*".join(map(re.escape, item.split("*"))), action, re.I) for item in patterns)


def _permissions(facts: Facts, scope: str) -> Any:
    return facts.listed(f"{scope}/providers/Microsoft.Authorization/permissions", _VERSION)


def _denied(facts: Facts, scope: d.Resource | None, actions: list[str]) -> list[str]:
    """None stands for the subscription, whose rights also hold for a group that is yet to be made."""
    inherited = _permissions(facts, facts.place.scope)
    own = unless_absent(_permissions(facts, facts.place.id(scope))) if scope else None
    if own is None and scope and scope.id:
        raise AzureError(f"The {scope.title} was not found.", 404)
    entries = [understood(_Permission, item) for item in (inherited.result() if own is None else own)]
    if not entries:  # Whoever could ask has some right, so this is not the whole truth.
        raise NotKnown("Azure lists no rights at all.")
    return [action for action in actions if not any(entry.allows(action) for entry in entries)]


def _scope_of(resource: d.Resource, deployment: d.Deployment) -> d.Resource:
    """The nearest thing above it that is there before the first apply, or else the group."""
    above = parent_of(resource)
    if above is None:
        return deployment.all(d.ResourceGroup)[0]
    return above if above.existing and above.id else _scope_of(above, deployment)


def _actions(deployment: d.Deployment) -> Iterator[tuple[d.Resource, str]]:
    """What the apply does, and where, apart from assigning roles."""
    for resource in deployment.created:
        if (arm_type := kind_of(resource).arm_type) and not isinstance(resource, d.RoleAssignment | d.ResourceGroup):
            # Some of our kinds are only a property of their parent, so the outermost type stands for all.
            nested = arm_type if isinstance(resource, d.Subnet) else "/".join(arm_type.split("/")[:2])
            yield _scope_of(resource, deployment), f"{nested}/write"
        for joined in (getattr(resource, "subnet", None), getattr(resource, "environment", None)):
            if isinstance(joined, d.Resource) and joined.existing:
                yield joined, f"{kind_of(joined).arm_type}/join/action"


def _written_scopes(deployment: d.Deployment) -> list[d.Resource]:
    return list(dict.fromkeys(scope for scope, _ in _actions(deployment)))


def _role_scopes(deployment: d.Deployment) -> list[d.Resource]:
    return list(dict.fromkeys(_scope_of(role, deployment) for role in deployment.all(d.RoleAssignment)))


@question("subscription-closed", "The subscription", once, subscriptions.STATES)
def subscription_closed(_: d.Deployment, facts: Facts) -> Findings:
    """The subscription exists for the caller, and is enabled.

    A disabled one can be read, and refuses every change.
    """
    at, body = answer("subscription"), unless_absent(facts.subscription())
    if body is None:
        message = f"The subscription {facts.place.subscription} was not found for {facts.client.caller.name}."
        yield error(at, message, "Sign in to its tenant, or choose one from `az account list --output table`.")
    elif (state := understood(Subscription, body).state) != "Enabled":
        verdict = error if state in ("Disabled", "Deleted") else warning
        yield verdict(at, f"The subscription's state is {state}.", "See to its billing, or choose another.")


@question("rights-missing", "Your rights on the {}", _written_scopes, subscriptions.PERMISSIONS)
def rights_missing(scope: d.Resource, facts: Facts) -> Findings:
    """The caller may create each resource, and join each existing subnet and environment.

    Otherwise the apply stops part-way with AuthorizationFailed.
    """
    needed = sorted({action for where, action in _actions(facts.deployment) if where is scope})
    if denied := _denied(facts, scope, needed):
        more = [count(len(denied) - _NAMED_ACTIONS, "other action")] if denied[_NAMED_ACTIONS:] else []
        message = f"On the {scope.title} you lack {listing([*denied[:_NAMED_ACTIONS], *more])}."
        role = "Network Contributor" if isinstance(scope, d.Network | d.Subnet) else deployer.CONTRIBUTOR
        where = "it" if scope.existing else "the subscription, or name an existing resource group in which you have it"
        yield error(scope.at, message, f"Ask for the role {role} on {where}.")


@question("cannot-assign-roles", "Your right to assign roles on the {}", _role_scopes, subscriptions.PERMISSIONS)
def cannot_assign_roles(scope: d.Resource, facts: Facts) -> Findings:
    """The caller may assign the roles that the workloads need.

    Contributor may not. The apply would create everything else, and then fail before the first app.
    """
    facts.group_contents()
    roles = [role for role in facts.deployment.all(d.RoleAssignment) if _scope_of(role, facts.deployment) is scope]
    if _denied(facts, scope, [_ASSIGN]):
        names = listing(sorted({str(role.role) for role in roles}))
        message = f"You may not assign roles on the {scope.title}, and the design assigns {names}."
        remedy = (
            f"Ask for {deployer.ROLE_ADMINISTRATOR} there. Or set permissions.assign_roles to false, "
            "and the README has the request to send to an administrator."
        )
        # Workloads wait for their roles, so where all are there, somebody else has assigned them.
        verdict = warning if all(map(facts.is_deployed, facts.deployment.all(d.Workload))) else error
        yield verdict(_ROLES_ANSWER, message, remedy, SetAnswer(_ROLES_ANSWER, False))


@question(
    "cannot-assign-roles",
    "Conditions on your right to assign roles",
    lambda deployment: deployment.all(d.RoleAssignment)[:1],
    subscriptions.PERMISSIONS,
)
def assigns_with_conditions(_: d.RoleAssignment, facts: Facts) -> Findings:
    path = f"{facts.place.scope}/providers/Microsoft.Authorization/roleAssignments"
    held = facts.listed(path, _VERSION, f"assignedTo('{facts.client.caller.object_id}')").result()
    assignments = [understood(_Assignment, item) for item in held]
    granting = [item for item in assignments if item.role.rpartition("/")[2] in subscriptions.ASSIGNING_ROLE_IDS]
    if granting and all(item.condition for item in granting):
        # The usual conditions list either the roles that are allowed, or those that are not.
        allowing = " ".join(str(item.condition) for item in granting if "GuidNotEquals" not in str(item.condition))
        roles = {str(role.role) for role in facts.deployment.all(d.RoleAssignment)}
        if allowing and (left := sorted(name for name in roles if deployer.ROLE_IDS.get(name, name) not in allowing)):
            message = f"Your right to assign roles has a condition, which does not name {listing(left)}."
            remedy = "Have them added to it, or set permissions.assign_roles to false."
            yield warning(_ROLES_ANSWER, message, remedy, SetAnswer(_ROLES_ANSWER, False))


@question("provider-unregistered", "Whether the resource providers are registered", once, subscriptions.REGISTRATION)
def provider_unregistered(deployment: d.Deployment, facts: Facts) -> Findings:
    """Each resource provider that the design uses is registered, or the apply can register it.

    Otherwise the first resource of its kind fails with MissingSubscriptionRegistration.
    """
    replies = {name: facts.provider(name) for name in views.namespaces(deployment)}
    states = {name: understood(_Provider, reply.result()).registration_state for name, reply in replies.items()}
    missing = [name for name, state in states.items() if state not in ("Registered", "Registering")]
    if missing and deployment.registers_providers:
        denied = _denied(facts, None, [f"{name}/register/action" for name in missing])
        missing = [action.partition("/")[0] for action in denied]
    if not missing:
        return
    at, message = answer("permissions", "register_providers"), f"The subscription has not registered {listing(missing)}"
    if deployment.pipeline:
        yield warning(answer("pipeline"), f"{message}.", "Apply the bootstrap folder, which does that.")
    else:
        who = "you may not" if deployment.registers_providers else "the answers say that Terraform may not"
        remedy = f"Have an administrator run this for each: az provider register --namespace {missing[0]}"
        yield error(at, f"{message}, and {who} do it.", remedy)
