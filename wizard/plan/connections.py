"""All that it takes for a workload to reach a service: a path, a role, and the order of creation."""

from collections.abc import Mapping

from wizard.azure.roles import INCLUDED
from wizard.deployment import Identity, Resource, RoleAssignment, Workload
from wizard.deployment.values import UNKNOWN, Origin, Reference, answer, seen
from wizard.deployment.workloads import Connection
from wizard.plan.consistency import report
from wizard.plan.kept import APART, IDENTITY_BY_NAME
from wizard.plan.naming import hyphenated
from wizard.plan.network import vnet as network
from wizard.plan.planner import Planner


def connect(
    planner: Planner,
    workload: Workload | None,
    service: Resource,
    purpose: str,
    identity: Identity | None = None,
    roles: Mapping[str, str] = {},
    scope: Resource | None = None,
    secret: str | None = None,
) -> None:
    """`roles` are by their label, and hold on the service or on a narrower `scope` or `secret` in it.

    Each piece is made once. Without a workload, only the roles are made.
    """
    needs: list[Resource] = []
    if identity:
        for label, role in _needed(roles).items():
            needs += grant(planner, label, scope or service, role, identity, secret)
    if scope and not needs:
        needs.append(scope)
    if workload:
        if (connection := Connection(service, purpose, identity)) not in workload.connections:
            workload.connections.append(connection)
        workload.after += [
            item for item in (*needs, *network.open_path(planner, service)) if item not in workload.after
        ]


def identity_for(planner: Planner, workload: Workload) -> Identity:
    """The one that holds its roles: its own, unless the design has one identity for all."""
    spec = planner.answers.identity
    if spec.existing or spec.shared:
        identity = planner.identity = planner.identity or planner.create(
            Identity, planner.named("id"), answer("identity")
        )
    else:
        own = (item for item in planner.all(Identity) if item.label == workload.label and item is not planner.identity)
        name = planner.named("id", hyphenated(workload.label))
        identity = next(own, None) or planner.create(Identity, name, workload.at, label=workload.label)
        if identity.at != workload.at:  # In a folder that keeps IDENTITY_BY_NAME.
            message = f"By its name, {workload.name} gets {identity.name}, which has access that is not meant for it."
            report(planner, "identity-shared", workload.at.child("name"), message, "Give it another name.")
    if identity not in seen(workload.identities):
        workload.identities = [*seen(workload.identities), identity]
    return identity


def label_apart(planner: Planner, label: str) -> str:
    """For an identity that is no workload's own. One of the same label would get it, with all its access."""
    while any(item.label == label for item in planner.all(Workload)) and not planner.keeps(IDENTITY_BY_NAME):
        label += APART
    return label


def _needed(roles: Mapping[str, str]) -> dict[str, str]:
    """Without those that another of them includes."""
    included = {lesser for role in roles.values() for lesser in INCLUDED.get(role, ())}
    return {label: role for label, role in roles.items() if role not in included}


def grant(
    planner: Planner,
    label: str,
    scope: Resource | Reference,
    role: str,
    identity: Resource,
    secret: str | None = None,
    at: Origin | None = None,
) -> list[RoleAssignment]:
    """Gives the assignment, to wait for, unless an administrator is to make it."""
    slot = identity, scope, role, secret and secret.lower()
    if slot not in planner.grants:
        assignment = planner.grants[slot] = RoleAssignment(
            name=UNKNOWN,
            label=label if identity.label == "this" else f"{identity.label}_{label}",
            at=at or (scope.at if isinstance(scope, Resource) else identity.at),
            scope=scope,
            secret=secret,
            role=role,
            principal=identity,
            principal_type="ServicePrincipal",
        )
        if planner.answers.permissions.assign_roles:
            planner.add(assignment)
        else:
            planner.roles_to_request.append(assignment)
            identity.silenced.add("role-missing")
    return [planner.grants[slot]] if planner.answers.permissions.assign_roles else []
