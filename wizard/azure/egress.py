"""Where an environment must be able to connect. Sources: sources.FIREWALL and sources.SECURITY_RULES."""

PLATFORM_HOSTS = (
    "mcr.microsoft.com",
    "*.data.mcr.microsoft.com",
    "packages.aks.azure.com",
    "acs-mirror.azureedge.net",
)
IDENTITY_HOSTS = (
    "*.identity.azure.net",
    "login.microsoft.com",
    "*.login.microsoft.com",
    "login.microsoftonline.com",
    "*.login.microsoftonline.com",
)
REGISTRY_LAYER_HOST = "*.blob.core.windows.net"

# Hosts that a pull needs, by the host in the image's name. Unconfirmed: auth.docker.io and GitHub's.
PUBLIC_REGISTRIES = {
    "mcr.microsoft.com": (),
    "docker.io": (
        "hub.docker.com",
        "registry-1.docker.io",
        "auth.docker.io",
        "production.cloudflare.docker.com",
    ),
    "ghcr.io": ("ghcr.io", "pkg-containers.githubusercontent.com"),
}

PLATFORM_TAGS = ("MicrosoftContainerRegistry", "AzureFrontDoor.FirstParty")
IDENTITY_TAG = "AzureActiveDirectory"
MONITOR_TAG = "AzureMonitor"
REGISTRY_TAG = "AzureContainerRegistry"
VAULT_TAG = "AzureKeyVault"
STORAGE_TAG = "Storage"

HTTP_INBOUND_PORTS = ("80", "443", "31080", "31443")
LOAD_BALANCER_PORTS = "30000-32767"
FILE_SHARE_PORTS = ("445", "2049")  # sources.STORAGE
