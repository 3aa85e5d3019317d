"""The documents that the facts and rules rest on."""

_LEARN = "https://learn.microsoft.com/azure"
_APPS = f"{_LEARN}/container-apps"
_AZURERM = "https://github.com/hashicorp/terraform-provider-azurerm"

NETWORKS = f"{_APPS}/custom-virtual-networks"
NETWORKING = f"{_APPS}/networking"
PROFILES = f"{_APPS}/workload-profiles-overview"
SERVERLESS_GPU = f"{_APPS}/gpu-serverless-overview"
QUOTAS = f"{_APPS}/quotas"
ZONES = f"{_APPS}/how-to-zone-redundancy"
CONTAINERS = f"{_APPS}/containers"
PROBES = f"{_APPS}/health-probes"
SCALING = f"{_APPS}/scale-app"
JOBS = f"{_APPS}/jobs"
STORAGE = f"{_APPS}/storage-mounts"
SECRETS = f"{_APPS}/manage-secrets"
REVISIONS = f"{_APPS}/revisions"
INGRESS = f"{_APPS}/ingress-overview"
INGRESS_SETTINGS = f"{_APPS}/ingress-how-to"
IP_RESTRICTIONS = f"{_APPS}/ip-restrictions"
STICKY_SESSIONS = f"{_APPS}/sticky-sessions"
CORS = f"{_APPS}/cors"
PRIVATE_DNS = f"{_APPS}/private-endpoints-with-dns"
IDENTITY_PULL = f"{_APPS}/managed-identity-image-pull"
SECURITY_RULES = f"{_APPS}/firewall-integration"
FIREWALL = f"{_APPS}/use-azure-firewall"
ROUTES = f"{_APPS}/user-defined-routes"
BILLING = f"{_APPS}/billing"
FAQ = f"{_APPS}/faq"

REGISTRY_ABAC = f"{_LEARN}/container-registry/container-registry-rbac-abac-repository-permissions"
REGISTRY_ENDPOINTS = f"{_LEARN}/container-registry/container-registry-private-endpoints"
GROUP_NETWORKS = f"{_LEARN}/container-instances/container-instances-virtual-network-concepts"
GROUP_LIMITS = f"{_LEARN}/container-instances/container-instances-resource-and-quota-limits"
NAT_GATEWAY = f"{_LEARN}/nat-gateway/nat-overview"
ROLE_DELAYS = f"{_LEARN}/role-based-access-control/troubleshooting"
NAMES = f"{_LEARN}/azure-resource-manager/management/resource-name-rules"
TAGS = f"{_LEARN}/azure-resource-manager/management/tag-resources"
SUBNETS = f"{_LEARN}/virtual-network/virtual-network-manage-subnet"

REGION_FEATURES = (
    "https://github.com/microsoft/azure-container-apps/blob/main/aca-getting-started/data/region-features.json"
)
AZURERM_APPS = f"{_AZURERM}/tree/v5.2.0/internal/services/containerapps"
AZURERM_CONTAINERS = f"{_AZURERM}/tree/v5.2.0/internal/services/containers"


def apps_issue(number: int) -> str:
    return f"https://github.com/microsoft/azure-container-apps/issues/{number}"


def azurerm_issue(number: int) -> str:
    return f"{_AZURERM}/issues/{number}"
