"""The roles of a pipeline's identities. They follow from what the deployment creates, assigns and refers to."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard import deployment as d
from wizard.azure import deployer, ids, role_names, roles
from wizard.deployment.domains import PublicZone
from wizard.deployment.pipeline import Pipeline
from wizard.kinds import kind_of, provider_of, with_parents
from wizard.kinds.parts import AZAPI_PARTS
from wizard.output import views

NETWORK_USER = "Network User"
_KEYLESS = (d.Network, d.Subnet, d.DnsZone, PublicZone)
# https://learn.microsoft.com/azure/role-based-access-control/permissions/networking#microsoftnetwork
_NETWORK_ACTIONS: dict[type, tuple[str, ...]] = {
    d.DnsLink: ("join/action",),
    d.Peering: ("peer/action", "virtualNetworkPeerings/write", "virtualNetworkPeerings/delete"),
}


class Grant(NamedTuple):
    role: str
    scope: d.Resource
    """The deployment's group, the state's account, or something that exists already."""
    may_assign: tuple[str, ...] = ()
    """The only roles that its holder can hand out."""
    actions: tuple[str, ...] = ()
    """If any, it is a custom role that allows just these."""


def to_apply(deployment: d.Deployment, pipeline: Pipeline) -> Iterator[Grant]:
    group = _group(deployment)
    yield Grant(deployer.CONTRIBUTOR, group)
    listers = _key_listers(deployment)
    for resource in _outside(deployment):
        yield Grant(right := _right_on(resource, deployment), resource)
        if right == deployer.READER and resource in listers:
            yield listers[resource]
        if isinstance(resource, d.Network) and (actions := _in_network(resource, deployment)):
            yield Grant(NETWORK_USER, resource, actions=actions)
        if isinstance(resource, d.Registry) and pipeline.releases:
            yield Grant(roles.REPOSITORY_WRITER if resource.abac is True else roles.ACR_PUSH, resource)
    yield from (Grant(views.right_on(subnet, deployment), subnet) for subnet in added_subnets(deployment))
    assigned: dict[d.Resource, set[str]] = {}
    # Whoever may hand out a role that assigns roles can give itself any other.
    for role in (*deployment.all(d.RoleAssignment), *deployment.own_roles):
        if role.role not in role_names.ASSIGNING:
            assigned.setdefault(_scope_of(role, deployment), set()).add(str(role.role))
    for scope, names in assigned.items():
        yield Grant(deployer.ROLE_ADMINISTRATOR, scope, may_assign=tuple(sorted(names)))
    if pipeline.state_account:
        yield Grant(deployer.STATE_WRITER, pipeline.state_account)


def to_plan(deployment: d.Deployment, pipeline: Pipeline) -> Iterator[Grant]:
    for resource in (_group(deployment), *_outside(deployment)):
        yield Grant(deployer.READER, resource)
    # Reading a role assignment takes a right on its scope.
    scopes = (_scope_of(role, deployment) for role in (*deployment.all(d.RoleAssignment), *deployment.own_roles))
    yield from (Grant(deployer.READER, scope) for scope in dict.fromkeys(scopes) if isinstance(scope, d.Foreign))
    yield from _key_listers(deployment).values()
    if pipeline.state_account:
        yield Grant(deployer.STATE_READER, pipeline.state_account)


def _group(deployment: d.Deployment) -> d.ResourceGroup:
    return deployment.all(d.ResourceGroup)[0]


def _outside(deployment: d.Deployment) -> list[d.Resource]:
    return [item for item in views.looked_up(deployment) if _is_placed(item) and item is not _group(deployment)]


def _is_placed(resource: d.Resource) -> bool:
    """What the user's own Terraform supplies is taken to be in the group."""
    return bool(resource.id and not resource.id.reference)


def _scope_of(resource: d.Resource, deployment: d.Deployment) -> d.Resource:
    """The nearest of it and what it lies under that is there before the first apply."""
    return next(filter(_is_placed, with_parents(resource)), _group(deployment))


def _right_on(resource: d.Resource, deployment: d.Deployment) -> str:
    if isinstance(resource, d.Network):
        # The right to use a subnet is granted on the subnet.
        return deployer.READER
    right = views.right_on(resource, deployment)
    inside = (item for item in deployment.created if not isinstance(item, d.RoleAssignment))
    written_to = any(_scope_of(item, deployment) is resource for item in inside)
    # Connecting an endpoint without waiting for an approval is a change to its target.
    changed = written_to or views.endpoints(resource, deployment)
    return deployer.CONTRIBUTOR if right == deployer.READER and changed else right


def added_subnets(deployment: d.Deployment) -> list[d.Subnet]:
    """Those that it creates in somebody else's VNet, each with the ID that it will have.

    A role can be assigned on a subnet that does not exist yet: https://github.com/Azure/azure-powershell/issues/3771.
    """
    found = []
    for subnet in deployment.all(d.Subnet):
        network = subnet.network
        if not subnet.existing and isinstance(network, d.Network) and network.id and _is_placed(network):
            will_be = network.id._replace(type=ids.SUBNET, names=(*network.id.names, str(subnet.name)))
            found.append(d.Subnet(name=subnet.name, label=subnet.label, id=will_be))
    return found


def _in_network(network: d.Network, deployment: d.Deployment) -> tuple[str, ...]:
    """No built-in role allows these without also allowing any change to the VNet, and its deletion."""
    actions: set[str] = set()
    for item in deployment.created:
        if getattr(item, "network", None) is network:
            actions.update(_NETWORK_ACTIONS.get(type(item), ()))
        elif isinstance(item, d.Peering) and item.remote is network:
            actions.add("peer/action")
    return tuple(sorted(f"{kind_of(network).arm_type}/{action}" for action in actions))


def shares_secrets(deployment: d.Deployment, pipeline: Pipeline) -> bool:
    """Whether its planner could read a state, a key or a password that is not this deployment's alone."""
    keyed = any(not isinstance(item, (*_KEYLESS, d.Registry)) for item in _outside(deployment))
    return keyed or views.uses_admin_account(deployment) or not (pipeline.group and pipeline.state_account)


def _key_listers(deployment: d.Deployment) -> dict[d.Resource, Grant]:
    listed: dict[d.Resource, set[str]] = {}
    for resource, action in _listings(deployment):
        listed.setdefault(_scope_of(resource, deployment), set()).add(f"{kind_of(resource).arm_type}/{action}/action")
    return {scope: Grant("Key Lister", scope, actions=tuple(sorted(actions))) for scope, actions in listed.items()}


def _listings(deployment: d.Deployment) -> Iterator[tuple[d.Resource, str]]:
    """The keys and secrets that a plan asks Azure for."""
    for resource, listings in views.listings(deployment).items():
        for listing in listings:
            # In a path like /databases/default, every second step is a name.
            below = AZAPI_PARTS[type(resource)].path.split("/")[1::2] if listing.of_part else []
            if provider_of(resource, deployment.provider) == "azapi":
                yield resource, "/".join([*below, listing.action])
    for resource in [*deployment.created, *_outside(deployment)]:
        kind = kind_of(resource)
        action = deployer.LISTED_BY_AZURERM.get(kind.arm_type)
        # A registry is asked only if its admin account is on, which for an existing one cannot be seen.
        if action and getattr(resource, "admin", True) and provider_of(resource, deployment.provider) == "azurerm":
            yield resource, action
