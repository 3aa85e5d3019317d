"""Built-in roles. Sources: sources.REGISTRY_ABAC and sources.SECRETS."""

ACR_PULL = "AcrPull"
ACR_PUSH = "AcrPush"
REPOSITORY_READER = "Container Registry Repository Reader"
REPOSITORY_WRITER = "Container Registry Repository Writer"
SECRETS_USER = "Key Vault Secrets User"
# A vault without RBAC ignores roles, and wants a policy with one of these rights on secrets. Source: sources.SECRETS.
ACCESS_POLICY = "access policy"
POLICY_RIGHTS = frozenset({"get", "all"})

# A registry's roleAssignmentMode.
ABAC_MODE = "AbacRepositoryPermissions"
LEGACY_MODE = "LegacyRegistryPermissions"

IDS = {
    ACR_PULL: "7f951dda-4ed3-4680-a7ca-43fe172d538d",
    REPOSITORY_READER: "b93aa761-3e63-49ed-ac28-beffa264f7ac",
    SECRETS_USER: "4633458b-17de-408a-b874-0445c86b69e6",
}

# The built-in roles that include each right. Sources: sources.REGISTRY_ABAC and sources.VAULT_ROLES.
PULLING = frozenset({ACR_PULL, ACR_PUSH, "Owner", "Contributor", "Reader"})
PULLING_WITH_ABAC = frozenset({REPOSITORY_READER, REPOSITORY_WRITER, "Container Registry Repository Contributor"})
READING_SECRETS = frozenset(
    {SECRETS_USER, "Key Vault Secrets Officer", "Key Vault Administrator", "Key Vault Certificate User"}
)
# Any other name may be a custom role, whose rights cannot be seen.
WELL_KNOWN = (
    PULLING
    | PULLING_WITH_ABAC
    | READING_SECRETS
    | {"AcrDelete", "AcrImageSigner", "Key Vault Reader", "Key Vault Contributor", "Key Vault Crypto User"}
)


def pull_role(abac: bool) -> str:
    return REPOSITORY_READER if abac else ACR_PULL
