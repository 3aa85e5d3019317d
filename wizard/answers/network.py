"""Questions about the VNet, the way out of it, and its DNS."""

from ipaddress import IPv4Network
from typing import Annotated, Literal

from pydantic import BeforeValidator

from wizard.answers import types as t
from wizard.answers.base import Section, ask
from wizard.azure import ids

_OWN = {"kind": ("new",)}
_EXISTING = {"kind": ("existing",)}
# The wizard lays the subnets out, in a new VNet or in one that exists.
_LAID_OUT = {"kind": ("new", "existing"), "subnet_id": (None,)}
MAX_RESERVED = 100
_NEW_RANGE = IPv4Network("10.0.0.0/20")
_ID = "/subscriptions/…"


_EGRESS = {
    "direct": "Direct",
    "nat": "NAT gateway: one fixed address",
    "firewall": "New Azure Firewall",
    "existing_firewall": "Existing firewall",
}
_EGRESS_FILE = ("egress.tf",)
_WAY_OUT = "Outbound traffic and filtering"
_COMPANY = "Own ranges and central DNS"
_MORE_SUBNETS = "More subnets that exist"


class Network(Section):
    kind: Annotated[Literal["managed", "new", "existing"], t.choice()] | None = ask(
        "Network",
        "Azure's own network is free and needs no planning, but cannot reach private resources or be reached "
        "privately. Automatic takes it, unless a database, a cache or a share needs a new VNet to be private. This "
        "cannot be changed later without replacing the environment.",
        None,
        hint="Automatic",
        choices={"new": "New VNet", "existing": "Existing VNet", "managed": "Managed by Azure"},
    )
    subnet_id: t.SubnetId | None = ask(
        "Subnet ID",
        "An empty subnet in the same region, delegated to Microsoft.App/environments. Terraform checks its size "
        "while planning. Leave it empty to have subnets laid out in the VNet below.",
        None,
        when=_EXISTING,
        essential=True,
        hint="only if one was made for you",
    )
    vnet_id: t.NetworkId | None = ask(
        "VNet ID",
        "The wizard adds subnets of its own to this VNet, and changes no other. Paste all that `az network vnet "
        "show` prints to fill in its range and what is taken too.",
        None,
        when={**_EXISTING, "subnet_id": (None,)},
        essential=True,
        hint="an ID, or paste az network vnet show",
    )
    vnet_cidr: t.Cidr | None = ask(
        "VNet range",
        "Every subnet is laid out inside it. For a new VNet, choose a range that no network you may peer with "
        "uses. For one that exists, give its range, or the part that you may use.",
        None,
        when=_LAID_OUT,
        hint=f"{_NEW_RANGE}, if it is new",
    )
    reserved: Annotated[list[t.Cidr], t.Listed] = ask(
        "Ranges taken",
        "Parts of the VNet that other subnets hold, or that are kept for others, one a line. No subnet is laid "
        "out in them.",
        factory=list,
        max_length=MAX_RESERVED,
        when=_LAID_OUT,
        hint="none",
    )
    subnet_cidr: t.Cidr | None = ask(
        "Subnet range",
        "The environment takes the whole subnet, and it cannot be resized later. Left empty, a new one is sized "
        "from your workloads, one size up for room to grow. For one that exists, give its range to have it checked.",
        None,
        when={"kind": ("new", "existing")},
        hint="sized for you",
    )
    endpoints_subnet_id: t.SubnetId | None = ask(
        "Endpoint subnet ID",
        "For the private endpoints of a registry, a vault or services, which cannot share the environment's subnet.",
        None,
        when=_EXISTING,
        fold=_MORE_SUBNETS,
        hint="only for private endpoints",
    )
    groups_subnet_id: t.SubnetId | None = ask(
        "Group subnet ID",
        "For private container groups: delegated to Microsoft.ContainerInstance/containerGroups, with a NAT gateway.",
        None,
        when=_EXISTING,
        fold=_MORE_SUBNETS,
        hint="only for private container groups",
    )
    gateway_subnet_id: t.SubnetId | None = ask(
        "Gateway subnet ID",
        "For an Application Gateway: delegated to Microsoft.Network/applicationGateways, with no route to a firewall.",
        None,
        when=_EXISTING,
        fold=_MORE_SUBNETS,
        hint="only for an Application Gateway",
    )
    egress: Annotated[Literal["direct", "nat", "firewall", "existing_firewall"], t.choice()] = ask(
        "Way out",
        "Direct traffic leaves from addresses that can change. A NAT gateway fixes the address. A firewall "
        "also limits where traffic may go; its rules follow from what you chose.",
        "direct",
        when={"kind": ("new", "existing")},
        essential=True,
        choices=_EGRESS,
        fold=_WAY_OUT,
        files=_EGRESS_FILE,
    )
    firewall_ip: t.Address | None = ask(
        "Firewall address",
        "The private address that all outbound traffic is routed to. The README lists the rules to request.",
        None,
        when={**_LAID_OUT, "egress": ("existing_firewall",)},
        fold=_WAY_OUT,
        hint="e.g. 10.100.0.4",
        files=_EGRESS_FILE,
    )
    hub_vnet_id: t.NetworkId | None = ask(
        "Firewall's VNet ID",
        "Peers the two networks before the environment is created, which needs the firewall from its first "
        "minute. Leave it empty if somebody else peers them.",
        None,
        when={**_OWN, "egress": ("existing_firewall",)},
        fold=_WAY_OUT,
        hint=_ID,
        files=_EGRESS_FILE,
    )
    allow_hosts: Annotated[list[t.Host], t.Listed] = ask(
        "Hosts to allow",
        "What your own code calls. Add :PORT for anything but HTTPS, as in db.example.com:5432. Whatever Azure "
        "and your images need is added for you.",
        factory=list,
        when={"egress": ("firewall", "existing_firewall")},
        fold=_WAY_OUT,
        hint="e.g. api.example.com",
        files=_EGRESS_FILE,
    )
    private_shares: t.Flag | None = ask(
        "Private shares",
        "File shares are mounted through a private endpoint. Otherwise their account is open to the internet, and "
        "guarded only by its key. Automatic is private.",
        None,
        hint="Automatic",
        fold=_WAY_OUT,
        files=("storage.tf",),
    )
    security_group: t.Flag = ask(
        "Security group",
        "Adds a network security group with the rules that the platform needs, to which you can add denials. "
        "It cannot filter public traffic, which bypasses the subnet.",
        False,
        when=_LAID_OUT,
        essential=True,
        fold=_WAY_OUT,
    )
    subnets: Annotated[dict[t.Word, t.Cidr], BeforeValidator(t.by_key)] = ask(
        "Own ranges",
        "One subnet=range a line, for a subnet such as apps, endpoints, firewall or groups. The rest are laid out "
        "around them.",
        factory=dict,
        when=_LAID_OUT,
        fold=_COMPANY,
        hint="e.g. endpoints=10.0.8.0/27",
    )
    private_dns: Annotated[Literal["create", "existing", "policy"], t.choice()] = ask(
        "Private DNS",
        "Companies often keep one set of privatelink zones in a hub. Endpoints can join those, or be left for an "
        "Azure Policy to register, and then no zone is created at all.",
        "create",
        when={"kind": ("new", "existing")},
        choices={"create": "Created here", "existing": "Existing, in a hub", "policy": "Filled in by policy"},
        fold=_COMPANY,
        files=("dns.tf",),
    )
    dns_group_id: Annotated[str, t.id_of(ids.RESOURCE_GROUP)] | None = ask(
        "Zones' group ID",
        "The ID of the resource group that holds the hub's zones. It may be in another subscription.",
        None,
        when={"private_dns": ("existing",)},
        essential=True,
        fold=_COMPANY,
        hint=_ID,
        files=("existing.tf",),
    )
    dns_servers: Annotated[list[t.Address], t.Listed] = ask(
        "DNS servers",
        "The hub's resolvers, one a line. Without them the VNet asks Azure's DNS, which sees only linked zones.",
        factory=list,
        when={**_OWN, "private_dns": ("existing", "policy")},
        fold=_COMPANY,
        hint="Azure's own",
    )

    @property
    def is_laid_out(self) -> bool:
        """Whether the wizard makes the subnets."""
        return self.kind == "new" or (self.kind == "existing" and self.vnet_id is not None)

    @property
    def space(self) -> IPv4Network:
        return self.vnet_cidr or _NEW_RANGE
