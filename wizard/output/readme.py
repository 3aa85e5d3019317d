"""What the sections of the generated README ask of a deployment."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from shlex import quote

from wizard import deployment as d
from wizard.azure import images
from wizard.deployment.values import Attribute, Composed, Reference, seen
from wizard.kinds import kind_of, parent_of
from wizard.output import views
from wizard.output.dialect import Dialect
from wizard.wording import listing

_SECTIONS = "common/readme"
_GRANTER = "Role Based Access Control Administrator, or Owner,"


def sections() -> list[str]:
    """The templates of the sections, in order."""
    return sorted(f"{_SECTIONS}/{item.name}" for item in files("wizard.templates").joinpath(_SECTIONS).iterdir())


def rights(deployment: d.Deployment) -> list[str]:
    """Each on a scope that exists before the first apply."""
    group = deployment.all(d.ResourceGroup)[0]
    home = _scope(group) if group.existing else "the subscription"
    found = [f"Contributor on {home}."]
    if deployment.registers_providers and group.existing:
        found.append("The right to register resource providers on the subscription, unless that has been done.")
    granted: dict[str, set[str]] = {}
    for role in deployment.created:
        if isinstance(role, d.RoleAssignment) and isinstance(role.scope, d.Resource):
            holder = role.scope.vault if isinstance(role.scope, d.VaultSecret) else role.scope
            scope = _scope(holder) if isinstance(holder, d.Resource) and holder.existing else home
            granted.setdefault(scope, set()).add(str(role.role))
        elif isinstance(role, d.RoleAssignment) and isinstance(role.scope, Reference):
            granted.setdefault(f"what `{role.scope.address}` names", set()).add(str(role.role))
    for scope, names in granted.items():
        found.append(f"{_GRANTER} on {scope}, to grant {listing(sorted(names))}.")
    found += [_right_on(item, deployment) for item in deployment.resources if item.id and item is not group]
    if deployment.backend:
        found.append("Storage Blob Data Contributor on the storage account that holds the state.")
    return found


def _scope(resource: d.Resource) -> str:
    referred = resource.id and resource.id.reference
    return f"the {resource.NOUN} {'that comes from ' if referred else ''}`{resource.name}`"


def _right_on(resource: d.Resource, deployment: d.Deployment) -> str:
    right = views.right_on(resource, deployment)
    has_keys = any(item.listed_by for item in kind_of(resource).reports.values())
    if right == "Reader":
        # azurerm lists a service's keys whenever it looks it up.
        by_azurerm = has_keys and deployment.provider == "azurerm" and not isinstance(resource, d.Registry)
        lists_keys = resource in views.listings(deployment) or by_azurerm
        inside = (item for item in deployment.created if not isinstance(item, d.RoleAssignment))
        written_to = any(parent_of(item) is resource for item in inside)
        if lists_keys or written_to or views.endpoints(resource, deployment):
            right = "Contributor"
    if isinstance(resource, d.Registry) and right == "Reader" and deployment.provider == "azurerm":
        return f"Reader on {_scope(resource)}, or Contributor if its admin user is on: azurerm then reads the password."
    return f"{right} on {_scope(resource)}."


def az_principal(holder: d.Resource) -> str:
    """The command that prints its principal ID."""
    if isinstance(holder, d.Identity):
        return f"az identity show {views.az_selector(holder)} --query principalId --output tsv"
    return f"az resource show --ids {views.az_scope(holder)} --query identity.principalId --output tsv"


def own_targets(deployment: d.Deployment) -> str:
    """What the user's own Terraform must make before an administrator can grant a role on it."""
    paths = [role.scope.address.split(".") for role in deployment.roles_to_request if isinstance(role.scope, Reference)]
    blocks = (".".join(path[: 3 if path[0] == "data" else 2]) for path in paths if path[0] not in ("var", "local"))
    return "".join(f" -target={quote(block)}" for block in dict.fromkeys(blocks))


def targets(resources: Iterable[d.Resource], tf: Dialect) -> str:
    return " ".join(f"-target={address}" for address in dict.fromkeys(map(tf.address, resources)))


def _named_after(host: object) -> d.Resource | None:
    """The resource that must be there before this host's name is known."""
    parts = host.parts if isinstance(host, Composed) else [host]
    resource = next((part.resource for part in parts if isinstance(part, Attribute)), None)
    has_name = isinstance(resource, d.Registry) and resource.id and not resource.id.reference
    return None if has_name else resource


def hosts_to_come(deployment: d.Deployment) -> list[tuple[d.Resource, object]]:
    hosts = (host for allowance in deployment.allowances_to_request for host in seen(allowance.hosts))
    return [(resource, host) for host in hosts if (resource := _named_after(host))]


def destinations(allowance: d.Allowance) -> str:
    texts = (
        f"the {resource.NOUN} (see below)" if (resource := _named_after(item)) else f"`{views.host_text(item)}`"
        for item in (*seen(allowance.hosts), *seen(allowance.tags))
    )
    return ", ".join(dict.fromkeys(texts))


def tags_to_push(deployment: d.Deployment) -> list[str]:
    return list(dict.fromkeys(images.parse(image).without_digest for image in views.private_images(deployment)))


def extra_steps(tf: Dialect) -> Iterator[tuple[str, str]]:
    """The changes to this design that need a command of their own, which the forecast gives too."""
    deployment = tf.deployment
    firewall = next((item for item in deployment.created if isinstance(item, d.Firewall)), None)
    subnets = [item for item in deployment.created if isinstance(item, d.Subnet)]
    if firewall and isinstance(firewall.subnet, d.Subnet):
        yield "A new range for the firewall's subnet", f"terraform apply -replace={tf.address(firewall.subnet)}"
    if deployment.provider == "azapi":
        if firewall:
            routed = [subnet for subnet in subnets if subnet.route_table]
            yield "No firewall any more", f"terraform apply {targets(routed, tf)}"
        if any(item.security_group or item.nat_gateway or (item.route_table and not firewall) for item in subnets):
            yield "Another region", "terraform destroy"


def losses(deployment: d.Deployment) -> list[str]:
    lost = {item.NOUN: f"{item.NOUN}: {loss}" for item in deployment.created if (loss := kind_of(item).loses)}
    return [text[0].upper() + text[1:] for text in lost.values()]
