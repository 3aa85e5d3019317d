"""The resources that are read: what each provider calls them, and the function that reads their settings."""

from collections.abc import Callable
from typing import NamedTuple

from wizard import deployment as d
from wizard.azure import ids
from wizard.reader import egress, groups, hosted, networks, services
from wizard.reader.views import Settings, View


class Kind(NamedTuple):
    model: type[d.Resource]
    azurerm: str
    arm: str
    read: Callable[[View], Settings] = lambda _: {}
    grouped: bool = True
    """False if it lies under another resource, and not directly in a resource group."""


_NETWORK = "Microsoft.Network"
_ZONE = f"{_NETWORK}/privateDnsZones"
_STORAGE = "Microsoft.Storage/storageAccounts"
KINDS = (
    Kind(d.ResourceGroup, "resource_group", ids.RESOURCE_GROUP, grouped=False),
    Kind(d.Network, "virtual_network", ids.NETWORK, networks.network),
    Kind(d.Subnet, "subnet", ids.SUBNET, networks.subnet, False),
    Kind(d.Peering, "virtual_network_peering", f"{ids.NETWORK}/virtualNetworkPeerings", networks.peering, False),
    Kind(d.SecurityGroup, "network_security_group", f"{_NETWORK}/networkSecurityGroups", networks.security_group),
    Kind(d.PrivateEndpoint, "private_endpoint", f"{_NETWORK}/privateEndpoints", networks.endpoint),
    Kind(d.DnsZone, "private_dns_zone", _ZONE, networks.zone),
    Kind(d.DnsLink, "private_dns_zone_virtual_network_link", f"{_ZONE}/virtualNetworkLinks", networks.link, False),
    Kind(d.DnsRecord, "private_dns_a_record", f"{_ZONE}/A", networks.record, False),
    Kind(d.PublicIp, "public_ip", f"{_NETWORK}/publicIPAddresses", egress.public_ip),
    Kind(d.NatGateway, "nat_gateway", f"{_NETWORK}/natGateways", egress.nat_gateway),
    Kind(d.RouteTable, "route_table", f"{_NETWORK}/routeTables", egress.route_table),
    Kind(d.Firewall, "firewall", f"{_NETWORK}/azureFirewalls", egress.firewall),
    Kind(d.FirewallPolicy, "firewall_policy", f"{_NETWORK}/firewallPolicies", egress.policy),
    Kind(
        d.FirewallRules,
        "firewall_policy_rule_collection_group",
        f"{_NETWORK}/firewallPolicies/ruleCollectionGroups",
        egress.rules,
        False,
    ),
    Kind(d.Workspace, "log_analytics_workspace", ids.WORKSPACE, services.workspace),
    Kind(d.Registry, "container_registry", ids.REGISTRY, services.registry),
    Kind(d.Identity, "user_assigned_identity", ids.IDENTITY),
    Kind(d.RoleAssignment, "role_assignment", "Microsoft.Authorization/roleAssignments", services.role, False),
    Kind(d.Vault, "key_vault", ids.VAULT, services.vault),
    Kind(d.StorageAccount, "storage_account", _STORAGE, services.storage_account),
    Kind(d.Share, "storage_share", f"{_STORAGE}/fileServices/shares", services.share, False),
    Kind(d.Environment, "container_app_environment", ids.ENVIRONMENT, services.environment),
    Kind(
        d.EnvironmentStorage,
        "container_app_environment_storage",
        f"{ids.ENVIRONMENT}/storages",
        services.storage,
        False,
    ),
    Kind(d.App, "container_app", "Microsoft.App/containerApps", hosted.app),
    Kind(d.Job, "container_app_job", "Microsoft.App/jobs", hosted.job),
    Kind(d.ContainerGroup, "container_group", "Microsoft.ContainerInstance/containerGroups", groups.group),
)
# By azurerm's type, and by Azure's in lowercase.
BY_TYPE = {name: kind for kind in KINDS for name in (f"azurerm_{kind.azurerm}", kind.arm.lower())}
