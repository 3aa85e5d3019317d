"""Things that templates ask of a deployment, so that they hold no decisions of their own."""

import shlex
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from wizard import deployment as d
from wizard.azure import front_ends, images, limits, management
from wizard.deployment import sizing
from wizard.deployment.domains import PublicZone
from wizard.deployment.values import Attribute, NotKnown, Reference, Unique, known, seen
from wizard.kinds import id_local, kind_of, parent_of
from wizard.kinds.record import IN_GROUP, Lacking, Listing, Reported
from wizard.output import published
from wizard.output.dialect import Dialect, path_between
from wizard.output.preconditions import sees_other_subnets
from wizard.output.quoting import Code, joined
from wizard.wording import listing

_RIGHTS: dict[type, str] = {
    d.Network: "Network Contributor",
    d.Subnet: "Network Contributor",
    d.Environment: "Contributor",
    d.Workspace: "Log Analytics Contributor",
    d.DnsZone: "Private DNS Zone Contributor",
    PublicZone: "DNS Zone Contributor",
    d.Identity: "Managed Identity Operator",
}
_NATIVE_RULES = {
    **{kind: {threshold} for kind, threshold in limits.SCALE_THRESHOLDS.items()},
    "azure-queue": {"queueName", "queueLength"},
}


class Output(NamedTuple):
    name: str
    description: str
    value: Code


def namespaces(deployment: d.Deployment) -> list[str]:
    """The resource providers that the subscription must have registered."""
    used = {kind_of(resource).arm_type.partition("/")[0] for resource in deployment.created} - {""}
    used |= {name for name in deployment.other_namespaces if name.lower() not in map(str.lower, used)}
    if any(not item.existing and item.subnet for item in deployment.all(d.Environment)):
        used.add(management.CLUSTER_NAMESPACE)
    return sorted(management.LISTED_AS.get(name, name) for name in used.difference(management.ALWAYS_REGISTERED))


def lacking(deployment: d.Deployment) -> str:
    """What azurerm cannot do for this deployment."""
    kinds = (kind_of(item).azurerm for item in deployment.resources)
    reasons = [kind.reason for kind in kinds if isinstance(kind, Lacking)]
    reasons += [item.needs_azapi for item in deployment.resources if item.needs_azapi]
    if any(item.is_checked_with_azapi for item in deployment.all(d.Environment)):
        reasons.append("read an existing environment's mode and access")
    return listing(dict.fromkeys(reasons), "or")


def has_unique_names(deployment: d.Deployment) -> bool:
    labels = [group.dns_label for group in deployment.all(d.ContainerGroup)]
    return any(isinstance(name, Unique) for name in [*labels, *(item.name for item in deployment.resources)])


def has_closed_storage(deployment: d.Deployment) -> bool:
    return any(account.serves for account in deployment.all(d.StorageAccount))


def uses_admin_account(deployment: d.Deployment) -> bool:
    return any(isinstance(login.username, Attribute) for login in deployment.all(d.Login))


def is_own_admin_password(value: object) -> bool:
    return isinstance(value, Attribute) and value.name == "admin_password" and not value.resource.existing


@lru_cache(maxsize=1)  # Asked again for each resource.
def listings(deployment: d.Deployment) -> dict[d.Resource, dict[Listing, list[Reported]]]:
    """The actions by which azapi must ask for the keys that are used, each with what is taken from it."""
    found: dict[d.Resource, dict[Listing, list[Reported]]] = {}
    for value in deployment.attributes:
        item = kind_of(value.resource).reports.get(value.name)
        if item and item.listed_by:
            found.setdefault(value.resource, {}).setdefault(item.listed_by, []).append(item)
    return found


def endpoints(target: d.Resource, deployment: d.Deployment) -> list[d.PrivateEndpoint]:
    return deployment.linked(d.PrivateEndpoint, "target", target)


def subnets_in(network: d.Network, deployment: d.Deployment) -> list[d.Subnet]:
    return deployment.linked(d.Subnet, "network", network)


def shared_networks(tf: Dialect) -> list[d.Network]:
    """Those in which Terraform looks at other people's subnets."""
    return [network for network in tf.deployment.all(d.Network) if sees_other_subnets(network, tf)]


def detached_first(deployment: d.Deployment) -> list[d.Resource]:
    """What has create_before_destroy with azapi."""
    # From a route table it would spread to our own firewall and all that its rules name. None could then be replaced.
    has_firewall = any(isinstance(item, d.Firewall) for item in deployment.created)
    kinds = (d.SecurityGroup, d.NatGateway) if has_firewall else (d.SecurityGroup, d.NatGateway, d.RouteTable)
    return [item for item in deployment.created if isinstance(item, kinds)]


def subnet_needed(environment: d.Environment, deployment: d.Deployment) -> str:
    size = f"a /{sizing.longest_prefix(environment, deployment)} or larger"
    try:
        demand = sizing.demand(environment, deployment)
    except NotKnown:
        return size
    return f"{size}, for {demand.total:,} addresses ({demand.arithmetic()})"


def rule_form(rule: d.ScaleRule) -> str:
    """The kind of block for an app's rule: Azure has one of its own for three scalers, in their plain form."""
    if not known(rule.type) or not known(rule.metadata) or rule.identity:
        return "custom"
    counts = [value for name, value in rule.metadata.items() if name != "queueName"]
    plain = set(rule.metadata) == _NATIVE_RULES.get(rule.type) and all(str(value).isdecimal() for value in counts)
    return rule.type if plain and bool(rule.auth) == (rule.type == "azure-queue") else "custom"


def ip_rule_name(rule: d.IpRule) -> str:
    return f"{'allow' if rule.allow else 'deny'}-{str(rule.cidr).replace('/', '-').replace('.', '-')}"


def restarts_when_pushed(workload: d.Hosted) -> bool:
    """An image that Terraform ignores can leave the placeholder only by a new start."""
    return workload.pipeline_owns_image and "image" in seen(workload.containers)[0].until_pushed


def private_images(deployment: d.Deployment) -> list[str]:
    return sorted({str(item.image) for item in deployment.all(d.Container) if item.is_pushed})


def looked_up(deployment: d.Deployment) -> list[d.Resource]:
    """What exists already in Azure. Another vendor's registry is only a host name."""
    return [item for item in deployment.resources if item.existing and getattr(item, "azure", True)]


def variables(container: d.Container, secure: bool) -> dict[object, object]:
    return {item.name: item.value for item in seen(container.env) if item.secure == secure}


def right_on(resource: d.Resource, deployment: d.Deployment) -> str:
    if isinstance(resource, d.Registry) and uses_admin_account(deployment):
        return "Contributor"
    return _RIGHTS.get(type(resource), "Reader")


def role_ends(deployment: d.Deployment) -> list[d.Resource]:
    """What must be created, or looked up, before an administrator can grant the roles."""
    ends = [end for role in deployment.roles_to_request for end in (role.principal, role.scope)]
    ends = [end.vault if isinstance(end, d.VaultSecret) and end.existing else end for end in ends]
    return [end for end in dict.fromkeys(ends) if isinstance(end, d.Resource) and (not end.existing or _referred(end))]


def _referred(resource: d.Resource) -> bool:
    return bool(resource.id and resource.id.reference)


def _az_id(resource: d.Resource) -> str:
    if _referred(resource):
        return f'"$(echo local.{id_local(resource)} | terraform console | tr -d \'"\')"'
    return shlex.quote(str(resource.id))


def az_group(resource: d.Resource) -> str:
    group = resource.group
    assert isinstance(group, d.ResourceGroup)
    name = '"$(terraform output -raw resource_group)"' if _referred(group) else shlex.quote(str(group.name))
    return f"--resource-group {name}"


def az_selector(resource: d.Resource) -> str:
    if resource.id:
        return f"--ids {_az_id(resource)}"
    return f"{az_group(resource)} --name {shlex.quote(str(resource.name))}"


def az_role_scope(role: d.RoleAssignment) -> str:
    if isinstance(role.scope, Reference):
        return f'"$(echo {shlex.quote(role.scope.address)} | terraform console | tr -d \'"\')"'
    assert isinstance(role.scope, d.Resource)
    return az_scope(role.scope) + (shlex.quote(path_between(role)) if role.secret else "")


def az_scope(scope: d.Resource) -> str:
    if scope.id:
        return _az_id(scope)
    kind = kind_of(scope)
    if kind.parent != IN_GROUP:
        path = f"{path_between(scope)}/{kind.arm_type.rpartition('/')[2]}/{scope.name}"
        return az_scope(parent_of(scope)) + shlex.quote(path)
    match = f"name=='{scope.name}'"
    if isinstance(scope.name, Unique):
        # One stem may start with another.
        match = f"starts_with(name, '{scope.name.stem}') && length(name) == length('{scope.name.stem}12345678')"
    command = "acr list" if isinstance(scope, d.Registry) else f"resource list --resource-type {kind.arm_type}"
    return f'"$(az {command} {az_group(scope)} --query "[?{match}].id" --output tsv)"'


def host_text(host: object) -> str:
    return f"{host.resource.name}{images.ACR_SUFFIX}" if isinstance(host, Attribute) else str(host)


def outputs(tf: Dialect) -> Iterator[Output]:
    deployment = tf.deployment
    group = deployment.all(d.ResourceGroup)[0]
    yield Output("resource_group", "The resource group's name.", tf.attribute(group, "name"))
    if (registry := deployment.first(d.Registry)) and registry.azure:
        yield Output("registry_name", "For `az acr` commands.", tf.attribute(registry, "name"))
        yield Output("registry_login_server", "The host to push images to.", tf.attribute(registry, "login_server"))
    for identity in (item for item in deployment.all(d.Identity) if not published.is_for_publishing(item, deployment)):
        name = "identity" if identity.label == "this" else f"{identity.label}_identity"
        whose = "Every workload that holds it gets its roles." if identity.label == "this" else "Grant roles to this."
        yield Output(f"{name}_principal_id", whose, tf.attribute(identity, "principal_id"))
        description = "Set AZURE_CLIENT_ID to this for your code to sign in."
        yield Output(f"{name}_client_id", description, tf.attribute(identity, "client_id"))
    for address in (item for item in deployment.all(d.PublicIp) if item.label != front_ends.GATEWAY_LABEL):
        yield Output(f"{address.label}_outbound_ip", "Where traffic leaves from.", tf.attribute(address, "ip_address"))
    for workload in sorted(deployment.all(d.Workload), key=lambda item: item.label):
        if output := _address_of(workload, tf):
            yield output
    yield from (Output(*output) for output in published.outputs(tf))


def _address_of(workload: d.Workload, tf: Dialect) -> Output | None:
    if isinstance(workload, d.App) and isinstance(ingress := workload.ingress, d.Ingress):
        host, description = tf.attribute(workload, "fqdn"), f"Where {workload.name} answers."
        if ingress.transport == "tcp":
            return Output(f"{workload.label}_address", description, joined(host, f":{ingress.exposed_port}"))
        return Output(f"{workload.label}_url", description, published.app_url(tf, workload))
    if isinstance(workload, d.ContainerGroup) and workload.reach != "None" and not workload.port_is_a_formality:
        host = tf.attribute(workload, "fqdn" if workload.dns_label else "ip_address")
        return Output(f"{workload.label}_address", f"Where {workload.name} listens.", host)
    return None
