"""What subnets must look like. Source: sources.NETWORKS unless noted."""

from functools import lru_cache
from ipaddress import IPv4Network

APPS_DELEGATION = "Microsoft.App/environments"
GROUPS_DELEGATION = "Microsoft.ContainerInstance/containerGroups"  # sources.GROUP_NETWORKS
GATEWAY_DELEGATION = "Microsoft.Network/applicationGateways"  # front_ends.GATEWAY_NETWORK
# By what the subnet holds, which is also its label.
DELEGATIONS = {"apps": APPS_DELEGATION, "groups": GROUPS_DELEGATION, "gateway": GATEWAY_DELEGATION}
# What Azure fills in for each delegation; leaving it out shows as a change on every plan.
DELEGATED_ACTIONS = {
    APPS_DELEGATION: "Microsoft.Network/virtualNetworks/subnets/join/action",
    GROUPS_DELEGATION: "Microsoft.Network/virtualNetworks/subnets/action",
    GATEWAY_DELEGATION: "Microsoft.Network/virtualNetworks/subnets/join/action",
}

SMALLEST_PREFIX = 27
SMALLEST_FLEX_PREFIX = 25  # sources.PROFILES
SMALLEST_CONSUMPTION_ONLY_PREFIX = 23
FIREWALL_PREFIX = 26  # sources.FIREWALL
FIREWALL_SUBNET = "AzureFirewallSubnet"
FIREWALL_MANAGEMENT_SUBNET = "AzureFirewallManagementSubnet"

RESERVED_IN_ANY_SUBNET = 5
# The page's prose says 12, but only 14 reproduces its table.
RESERVED_ADDRESSES = 14
# Grows from 60 to 256 as a Consumption-only environment scales.
RESERVED_CONSUMPTION_ONLY = RESERVED_IN_ANY_SUBNET + 60
REPLICAS_PER_ADDRESS = 10
ROLLOUT_FACTOR = 2

RESERVED_RANGES = tuple(map(IPv4Network, ("169.254.0.0/16", "172.30.0.0/16", "172.31.0.0/16", "192.0.2.0/24")))
RESERVED_WITH_PROFILES = tuple(
    map(IPv4Network, ("100.100.0.0/17", "100.100.128.0/19", "100.100.160.0/19", "100.100.192.0/19"))
)
# https://learn.microsoft.com/azure/virtual-network/virtual-networks-faq
NOT_IN_ANY_NETWORK = tuple(
    map(
        IPv4Network,
        ("224.0.0.0/4", "255.255.255.255/32", "127.0.0.0/8", "169.254.0.0/16", "168.63.129.16/32"),
    )
)

AZURE_DNS = "168.63.129.16"  # sources.PRIVATE_DNS
REGISTRY_ZONE = "privatelink.azurecr.io"  # sources.REGISTRY_ENDPOINTS
ENVIRONMENT_DOMAIN = ".azurecontainerapps.io"  # sources.PRIVATE_DNS

# The smallest and largest prefix lengths of a Consumption-only environment's own ranges.
PLATFORM_PREFIXES = (12, 23)
DOCKER_PREFIXES = (12, 28)

# A private endpoint's group IDs. Sources: sources.REGISTRY_ENDPOINTS and sources.PRIVATE_DNS; the pages disagree.
REGISTRY_SERVICES = ("registry",)
ENVIRONMENT_SERVICES = ("managedEnvironments", "managedEnvironment")


def has_port(ports: str, port: int) -> bool:
    """Whether a number, a range like 200-399, or * holds it."""
    low, _, high = ports.strip().partition("-")
    return low == "*" or (low.isdecimal() and (high or low).isdecimal() and float(low) <= port <= float(high or low))


@lru_cache(maxsize=1024)
def parse_range(address: str) -> IPv4Network | None:
    try:
        return IPv4Network(address, strict=False)
    except ValueError:
        return None
