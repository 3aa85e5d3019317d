"""How values and references are spelled, for each provider. Templates reach this as `tf` and through filters."""

from functools import cached_property
from ipaddress import IPv4Network
from typing import Any

from wizard import deployment as d
from wizard.azure import express, role_names
from wizard.deployment.domains import Certificate, CustomDomain
from wizard.deployment.gateway import GatewayCertificate
from wizard.deployment.published import release_label
from wizard.deployment.values import Attribute, Composed, Encoded, FromFiles, Reference, Unique, Unknown, Variable, gib
from wizard.kinds import KINDS, id_local, kind_of, parent_of, provider_of
from wizard.kinds.parts import AZAPI_PARTS, Part
from wizard.kinds.record import Listing, Local, Reported, Undeletable
from wizard.output import quoting, waits
from wizard.output.layout import OMIT
from wizard.output.quoting import Code, joined

_INLINE_WIDTH = 64
SWITCH = Code("var.images_pushed")
SUBSCRIPTION = Code("local.subscription_id")
SUFFIX = Code("local.suffix")
ACTION = "azapi_resource_action"


class Dialect:
    provider_name: d.Provider

    def __init__(self, deployment: d.Deployment) -> None:
        self.deployment = deployment

    def by_azapi(self, resource: d.Resource) -> bool:
        """An azurerm folder, too, writes with azapi what azurerm lacks."""
        return provider_of(resource, self.provider_name) == "azapi"

    @cached_property
    def others(self) -> dict[str, Local | None]:
        """The providers that are needed beside the folder's own. None stands for azapi."""
        found = {provider_of(item, self.provider_name): kind_of(item).arm for item in self.deployment.resources}
        if any(item.is_checked_with_azapi for item in self.deployment.all(d.Environment)):
            found["azapi"] = express.ENVIRONMENT_TYPE
        found.pop(self.provider_name, None)
        return {name: arm if isinstance(arm, Local) else None for name, arm in sorted(found.items())}

    @property
    def uses_azapi(self) -> bool:
        return "azapi" in (self.provider_name, *self.others)

    def type_of(self, resource: d.Resource) -> str:
        if not self.by_azapi(resource):
            return str(kind_of(resource).azurerm_type)
        acts = isinstance(kind_of(resource).arm, Undeletable) or isinstance(resource, CustomDomain)
        return ACTION if acts else "azapi_resource"

    def label(self, resource: d.Resource) -> str:
        if not self.by_azapi(resource):
            return resource.label
        if isinstance(resource, CustomDomain):
            return release_label(resource, self.deployment)
        noun = kind_of(resource).label
        unnamed = resource.label == "this" and not isinstance(resource, d.Workload | d.Share | d.EnvironmentStorage)
        return noun if unnamed else f"{noun}_{resource.label}"

    def _read(self, resource: d.Resource, name: str) -> str:
        if name == "admin_username":
            # The admin account is named after the registry. The name is no secret, and is known before it is turned on.
            return self.attribute(resource, "name")
        found = kind_of(resource).reports.get(name)
        if not self.by_azapi(resource):
            path = f"{self.address(resource)}.{found.azurerm if found else name}"
            # In the folder's test, a mocked data source has none of the blocks that a key is read from.
            return f'try({path}, "")' if resource.existing and found and found.secret and "[0]" in path else path
        assert found, name
        if found.listed_by:
            action = f"data.azapi_resource_action.{self.listing_label(resource, found.listed_by)}"
            return f"{action}.sensitive_output.{found.azapi}"
        return f"{self.address(resource)}.output.properties.{found.azapi}"

    def listing_label(self, resource: d.Resource, listing: Listing) -> str:
        return listing.label if resource.label == "this" else f"{listing.label}_{resource.label}"

    def address(self, resource: d.Resource) -> Code:
        return Code(f"{'data.' if resource.existing else ''}{self.type_of(resource)}.{self.label(resource)}")

    def attribute(self, resource: d.Resource | Unknown, name: str) -> Code:
        """Unknown stands where an answer is missing, and then only a preview is drawn."""
        if isinstance(resource, Unknown):
            return Code(resource.address if isinstance(resource, Reference) else "null")
        if isinstance(resource, d.Foreign):
            return Code(quoting.quote(str(resource.id)))
        if isinstance(resource, d.Registry) and not resource.azure:
            return Code(self.hcl(resource.name))
        if name == "principal_id" and not isinstance(resource, d.Identity):
            return Code(f"{self.address(resource)}.identity[0].principal_id")
        if name in ("id", "name", "location"):
            return Code(f"{self.address(resource)}.{name}")
        return Code(self._read(resource, name))

    def hcl(self, value: Any) -> str:
        match value:
            case Code():
                return value
            case str() | IPv4Network():
                return quoting.quote(str(value))
            case bool():
                return str(value).lower()
            case int() | float():
                return f"{value:.10g}"
            case d.Resource():
                return self.attribute(value, "id")
            case Attribute():
                return self.attribute(value.resource, value.name)
            case Variable():
                return f"var.{value.name}"
            case Reference():
                # azurerm turns a number into text by itself.
                return f"tostring({value.address})" if self.provider_name == "azapi" else value.address
            case FromFiles():
                return _from_files(value)
            case Encoded():
                return f"urlencode({self.hcl(value.value)})"
            case Composed():
                return joined(*(part if isinstance(part, str) else Code(self.hcl(part)) for part in value.parts))
            case Unique():
                return joined(value.stem, SUFFIX)
            case list() | tuple():
                return self._list([self.hcl(item) for item in value])
            case dict() if value:
                lines = (f"  {quoting.key(key)} = {self._nested(self.hcl(item))}" for key, item in value.items())
                return "\n".join(["{", *lines, "}"])
            case dict():
                return "{}"
        return "null"

    def _list(self, items: list[str]) -> str:
        inline = ", ".join(items)
        if len(items) < 2 or (len(inline) <= _INLINE_WIDTH and "\n" not in inline):
            return f"[{inline}]"
        return "\n".join(["[", *(f"  {self._nested(item)}," for item in items), "]"])

    @staticmethod
    def _nested(text: str) -> str:
        return text.replace("\n", "\n  ")

    def if_set(self, value: Any) -> str:
        """The value or, where the provider's default says the same, no line at all."""
        return OMIT if value is None or value is False or value in ([], {}) else self.hcl(value)

    def setting(self, part: d.Node, name: str, prefix: str = "") -> str:
        """Like `if_set`, for a setting that a placeholder may stand in for."""
        value = getattr(part, name)
        if name == "image" and isinstance(part, d.Container) and part.registry:
            value = self.image(part)
        elif prefix and value:
            value = prefix + value
        if name not in part.until_pushed:
            return self.if_set(value)
        stand_in = prefix + part.until_pushed[name] if prefix else part.until_pushed[name]
        real, placeholder = (
            f"[{', '.join(map(self.hcl, item))}]" if isinstance(item, list) else self.hcl(item)
            for item in (value, stand_in)
        )
        return f"{SWITCH} ? {real} : {placeholder}"

    def image(self, container: d.Container) -> Code:
        registry = container.registry
        assert registry
        other = isinstance(registry, d.Registry) and not registry.azure
        host = str(registry.name) if other else self.attribute(registry, "login_server")  # type: ignore[union-attr]
        return joined(host, f"/{container.image}")

    def memory(self, container: d.Container) -> str:
        return self.hcl(gib(container.memory) if isinstance(container.memory, float | int) else None)

    def location(self, resource: d.Resource) -> Code:
        environment = resource.environment if isinstance(resource, d.Hosted) else None
        if isinstance(environment, d.Environment) and environment.existing:
            return self.attribute(environment, "location")
        group = resource.group
        assert isinstance(group, d.ResourceGroup)
        return Code("local.location") if group.existing else self.attribute(group, "location")

    def tags(self, resource: d.Resource) -> str:
        untagged = isinstance(resource, d.DnsZone) and not resource.tagged
        return "local.tags" if self.deployment.tags and not untagged else OMIT

    def vault_url(self, secret: d.Secret | Certificate | GatewayCertificate) -> Code:
        assert secret.vault
        return joined(self.attribute(secret.vault, "uri"), f"secrets/{secret.vault_secret}")

    def storage_name(self, volume: d.Volume) -> Code | None:
        """As a reference, so that the storage exists first."""
        storages = self.deployment.all(d.EnvironmentStorage)
        return next((self.attribute(item, "name") for item in storages if item.name == volume.storage), None)

    def role_name(self, role: d.RoleAssignment) -> Code:
        """Derived, so that it is the same on every machine and with either provider."""
        group = self.deployment.all(d.ResourceGroup)[0]
        ends = [end for end in (role.principal, role.scope) if isinstance(end, d.Resource)]
        seed = "/".join([str(group.name), *(str(end.name).rstrip("…") for end in ends), str(role.role)])
        if isinstance(role.scope, Reference | d.Foreign):
            seed += f"/{role.scope.address if isinstance(role.scope, Reference) else role.scope.id}"
        seed += f"/{role.secret}" if role.secret else ""
        return Code(f'uuidv5("url", {joined(SUBSCRIPTION, "/" + seed.lower())})')

    def role_definition(self, role: d.RoleAssignment) -> Code:
        scope = role.scope.id if isinstance(role.scope, d.Resource) else None
        subscription = scope.subscription if scope and not scope.reference else SUBSCRIPTION
        path = f"/providers/Microsoft.Authorization/roleDefinitions/{role_names.id_of(str(role.role))}"
        return joined("/subscriptions/", subscription, path)

    def next_hop(self, table: d.RouteTable) -> str:
        hop = table.next_hop
        return self.attribute(hop, "private_ip") if isinstance(hop, d.Firewall) else self.hcl(hop)

    def depends_on(self, resource: d.Resource) -> str:
        return self.if_set([Code(address) for address in self._waits_for(resource)])

    def _waits_for(self, resource: d.Resource) -> list[str]:
        pauses = [waits.address(other) for other in resource.after if waits.is_awaited(other, self.deployment)]
        return [*(address for other in resource.after for address in self.addresses(other)), *pauses]

    def addresses(self, resource: d.Resource) -> list[str]:
        """Its own address, and those of the parts that this provider keeps apart from it."""
        return [self.address(resource)]

    def arm_type(self, resource: d.Resource) -> str:
        names_mode = isinstance(resource, d.Environment) and resource.mode
        return quoting.quote(express.ENVIRONMENT_TYPE if names_mode else str(kind_of(resource).arm))

    def given_id(self, resource: d.Resource) -> Code:
        """The ID by which an existing resource is looked up."""
        assert resource.id
        return Code(f"local.{id_local(resource)}" if resource.id.reference else quoting.quote(str(resource.id)))

    def given_name(self, resource: d.Resource, *, group: bool = False) -> Code:
        """Its name, or that of its group, likewise."""
        if not resource.id or not resource.id.reference:
            return Code(self.hcl(resource.id.group if resource.id and group else resource.name))
        position = 4 if group or not resource.id.names else 6 + 2 * len(resource.id.names)
        return Code(f'element(split("/", {self.given_id(resource)}), {position})')

    def child_id(self, resource: d.Resource) -> Code:
        """For what an action writes."""
        step = kind_of(resource).arm_type.rpartition("/")[2]
        return joined(self.parent_id(resource), f"/{step}/{resource.name}")

    def parent_id(self, resource: d.Resource) -> Code:
        parent = self.attribute(parent_of(resource), "id")
        return joined(parent, path) if (path := path_between(resource)) else parent

    def exports(self, resource: d.Resource) -> str:
        paths = (item.azapi.partition("[")[0] for item in reported(resource).values() if item.azapi)
        checks_tier = isinstance(resource, d.Registry) and resource.existing and resource.public is False
        return self.if_set([*(f"properties.{path}" for path in paths), *(["sku.name"] if checks_tier else [])])

    def replace_triggers(self, resource: d.Resource) -> str:
        """The values that Azure will not change in place, or nothing. azapi knows that the parent is one."""
        kind = kind_of(resource)
        values = {
            name: next(getattr(part, name) for part in resource.walk() if hasattr(part, name))
            for name in kind.replaced_by.triggers_of(resource)
            if name != kind.parent
        }
        return self.hcl(values) if values else ""


class Azurerm(Dialect):
    provider_name = "azurerm"
    ATTACHMENTS = ("security_group", "route_table", "nat_gateway")

    def attachments(self, subnet: d.Subnet) -> list[tuple[str, d.Resource]]:
        """What is associated with a subnet, each with the name of its kind."""
        attached = [getattr(subnet, name) for name in self.ATTACHMENTS]
        return [(str(kind_of(item).azurerm), item) for item in attached if isinstance(item, d.Resource)]

    def addresses(self, resource: d.Resource) -> list[str]:
        parts = []
        if isinstance(resource, d.Subnet):
            parts = [f"azurerm_subnet_{kind}_association.{resource.label}" for kind, _ in self.attachments(resource)]
        elif isinstance(resource, d.NatGateway):
            parts = [f"azurerm_nat_gateway_public_ip_association.{resource.label}"]
        return [self.address(resource), *parts]

    def _waits_for(self, resource: d.Resource) -> list[str]:
        subnet = resource.subnet if isinstance(resource, d.Environment | d.ContainerGroup) else None
        holders = [subnet, subnet.nat_gateway] if isinstance(subnet, d.Subnet) else []
        parts = [part for item in holders if isinstance(item, d.Resource) for part in self.addresses(item)[1:]]
        return [*parts, *super()._waits_for(resource)]

    def alias(self, resource: d.Resource) -> str | None:
        """The provider configuration for a resource that may lie in another subscription."""
        if not resource.id or resource.id.reference or resource.id.subscription == self.deployment.subscription:
            return None
        same = [item for item in self.deployment.resources if item.id and item.id[1] == resource.id.subscription]
        return f"{kind_of(same[0]).label}_subscription"

    def aliases(self) -> dict[str, str]:
        found = ((self.alias(item), item.id) for item in self.deployment.resources)
        return {alias: parsed.subscription for alias, parsed in found if alias and parsed}

    def provider(self, resource: d.Resource) -> str:
        alias = self.alias(resource)
        return f"azurerm.{alias}" if alias else OMIT


class Azapi(Dialect):
    provider_name = "azapi"

    def addresses(self, resource: d.Resource) -> list[str]:
        part = AZAPI_PARTS.get(type(resource))
        # An endpoint has no part where a policy sees to its DNS.
        has_part = part and not resource.existing and getattr(resource, "zones", True)
        return [self.address(resource), *([f"{self.address(resource)}_{part.label}"] if part and has_part else [])]

    def part_of(self, resource: d.Resource) -> Part:
        return AZAPI_PARTS[type(resource)]


def _from_files(value: FromFiles) -> str:
    paths = [joined(Code("path.module"), f"/{path}") for path in value.paths]
    if not value.hashed:
        return f"file({paths[0]})"
    hashes = [f"filesha256({path})" for path in paths]
    return hashes[0] if len(hashes) == 1 else f'sha256(join("", [{", ".join(hashes)}]))'


def reported(resource: d.Resource) -> dict[str, Reported]:
    """The properties that the configuration may read from this resource."""
    listed = kind_of(resource).reports
    requested = {name: listed[name] for name in sorted(resource.requested)}
    if isinstance(resource, d.App) and not resource.ingress:
        return requested
    if isinstance(resource, d.ContainerGroup) and resource.reach == "None":
        return {}
    usual = ((name, item) for name, item in listed.items() if not item.listed_by and not item.on_request)
    return {name: item for name, item in usual if resource.existing or not item.for_checks} | requested


def path_between(resource: d.Resource) -> str:
    """From its parent's ID to its own type: a share, for one, lies under /fileServices/default."""
    if isinstance(resource, d.RoleAssignment) and resource.secret:
        return f"/secrets/{resource.secret}"
    kind = kind_of(resource)
    above = KINDS.get(type(parent_of(resource)))
    if not above or not kind.arm_type.startswith(f"{above.arm_type}/"):
        return ""
    return "".join(f"/{step}/default" for step in kind.arm_type.removeprefix(above.arm_type).split("/")[1:-1])


def dialect_of(deployment: d.Deployment) -> Dialect:
    return Azapi(deployment) if deployment.provider == "azapi" else Azurerm(deployment)
