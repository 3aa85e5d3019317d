"""What each kind of resource is called by each provider, and what Azure reports about it."""

from typing import Any, NamedTuple

from wizard import deployment as d


class Kind(NamedTuple):
    azurerm: str
    azapi: str
    """The start of its label: with azapi every resource has one type."""
    arm: str
    parent: str | None = None
    """The setting that leads to the resource that it lies under, if that is not its group."""

    @property
    def arm_type(self) -> str:
        return self.arm.partition("@")[0]


def _app(path: str) -> str:
    return f"Microsoft.App/{path}@2025-07-01"


def _network(path: str) -> str:
    return f"Microsoft.Network/{path}@2025-07-01"


def _dns(path: str = "") -> str:
    return f"Microsoft.Network/privateDnsZones{path}@2024-06-01"


def _storage(path: str = "") -> str:
    return f"Microsoft.Storage/storageAccounts{path}@2026-04-01"


KINDS: dict[type[d.Resource], Kind] = {
    d.ResourceGroup: Kind("resource_group", "resource_group", "Microsoft.Resources/resourceGroups@2025-04-01"),
    d.Network: Kind("virtual_network", "network", _network("virtualNetworks")),
    d.Subnet: Kind("subnet", "subnet", _network("virtualNetworks/subnets"), "network"),
    d.Peering: Kind(
        "virtual_network_peering", "peering", _network("virtualNetworks/virtualNetworkPeerings"), "network"
    ),
    d.SecurityGroup: Kind("network_security_group", "security_group", _network("networkSecurityGroups")),
    d.PublicIp: Kind("public_ip", "public_ip", _network("publicIPAddresses")),
    d.NatGateway: Kind("nat_gateway", "nat_gateway", _network("natGateways")),
    d.FirewallPolicy: Kind("firewall_policy", "firewall_policy", _network("firewallPolicies")),
    d.FirewallRules: Kind(
        "firewall_policy_rule_collection_group",
        "firewall_rules",
        _network("firewallPolicies/ruleCollectionGroups"),
        "policy",
    ),
    d.Firewall: Kind("firewall", "firewall", _network("azureFirewalls")),
    d.RouteTable: Kind("route_table", "route_table", _network("routeTables")),
    d.PrivateEndpoint: Kind("private_endpoint", "endpoint", _network("privateEndpoints")),
    d.DnsZone: Kind("private_dns_zone", "dns_zone", _dns()),
    d.DnsLink: Kind("private_dns_zone_virtual_network_link", "dns_link", _dns("/virtualNetworkLinks"), "zone"),
    d.DnsRecord: Kind("private_dns_a_record", "dns_record", _dns("/A"), "zone"),
    d.Workspace: Kind("log_analytics_workspace", "workspace", "Microsoft.OperationalInsights/workspaces@2025-07-01"),
    d.Registry: Kind("container_registry", "registry", "Microsoft.ContainerRegistry/registries@2025-11-01"),
    d.Identity: Kind(
        "user_assigned_identity", "identity", "Microsoft.ManagedIdentity/userAssignedIdentities@2024-11-30"
    ),
    d.RoleAssignment: Kind("role_assignment", "role", "Microsoft.Authorization/roleAssignments@2022-04-01", "scope"),
    d.Vault: Kind("key_vault", "vault", "Microsoft.KeyVault/vaults@2025-05-01"),
    d.StorageAccount: Kind("storage_account", "storage_account", _storage()),
    d.Share: Kind("storage_share", "share", _storage("/fileServices/shares"), "account"),
    d.Environment: Kind("container_app_environment", "environment", _app("managedEnvironments")),
    d.EnvironmentStorage: Kind(
        "container_app_environment_storage", "environment_storage", _app("managedEnvironments/storages"), "environment"
    ),
    d.App: Kind("container_app", "app", _app("containerApps")),
    d.Job: Kind("container_app_job", "job", _app("jobs")),
    d.ContainerGroup: Kind(
        "container_group", "container_group", "Microsoft.ContainerInstance/containerGroups@2025-09-01"
    ),
}
ZONE_GROUP = _network("privateEndpoints/privateDnsZoneGroups")


class Reported(NamedTuple):
    azurerm: str | None
    azapi: str | None
    """A path under `properties`."""
    mock: Any = None
    """What stands in for it in the folder's test. None where that depends on the deployment."""
    for_checks: bool = False
    """Read only from resources that exist already."""


GUID = "00000000-0000-0000-0000-000000000000"
REPORTED: dict[type[d.Resource], dict[str, Reported]] = {
    d.Subnet: {
        "range": Reported("address_prefixes", "addressPrefixes", ["10.0.0.0/16"], True),
        "single_range": Reported(None, "addressPrefix", "10.0.0.0/16", True),
        "delegations": Reported(None, "delegations", None, True),
    },
    d.PublicIp: {"ip_address": Reported("ip_address", "ipAddress", "203.0.113.1")},
    d.Firewall: {
        "private_ip": Reported(
            "ip_configuration[0].private_ip_address", "ipConfigurations[0].properties.privateIPAddress", "10.0.0.4"
        )
    },
    d.Workspace: {"customer_id": Reported(None, "customerId", GUID)},
    d.Registry: {
        "login_server": Reported("login_server", "loginServer", "mock.azurecr.io"),
        "admin": Reported("admin_enabled", "adminUserEnabled", True, True),
        "role_mode": Reported(None, "roleAssignmentMode", None, True),
    },
    d.Identity: {
        "principal_id": Reported("principal_id", "principalId", GUID),
        "client_id": Reported("client_id", "clientId", GUID),
    },
    d.Vault: {
        "uri": Reported("vault_uri", "vaultUri", "https://mock.vault.azure.net/"),
        "rbac": Reported("rbac_authorization_enabled", "enableRbacAuthorization", True, True),
    },
    d.Environment: {
        "default_domain": Reported("default_domain", "defaultDomain", "mock.azurecontainerapps.io"),
        "static_ip": Reported("static_ip_address", "staticIp", "10.0.0.10"),
        "internal": Reported("internal_load_balancer_enabled", "vnetConfiguration.internal", None, True),
    },
    d.App: {"fqdn": Reported("ingress[0].fqdn", "configuration.ingress.fqdn", "app.mock.azurecontainerapps.io")},
    d.ContainerGroup: {
        "ip_address": Reported("ip_address", "ipAddress.ip", "10.0.0.20"),
        "fqdn": Reported("fqdn", "ipAddress.fqdn", "mock.azurecontainer.io"),
    },
}


def reported(resource: d.Resource) -> dict[str, Reported]:
    """What the configuration may read from this resource."""
    if isinstance(resource, d.App) and not resource.ingress:
        return {}
    if isinstance(resource, d.ContainerGroup) and resource.reach == "None":
        return {}
    listed = REPORTED.get(type(resource), {})
    return {name: item for name, item in listed.items() if resource.existing or not item.for_checks}
