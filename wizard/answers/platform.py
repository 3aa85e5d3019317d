"""Questions about what the workloads stand on."""

from typing import Annotated, Any, Literal

from pydantic import Field

from wizard.answers import types as t
from wizard.answers.base import Section, ask

_OWN = {"kind": ("new",)}
_EXISTING = {"kind": ("existing",)}
_ID = "/subscriptions/…"


class ResourceGroup(Section):
    existing: t.GroupName | None = ask(
        "Resource group",
        "The name or ID of a resource group to deploy into. An ID also fixes the subscription. Terraform "
        "will neither change nor delete the group.",
        None,
        hint="a new one",
        decides=True,
    )


class Environment(Section):
    existing: t.EnvironmentId | None = ask(
        "Environment ID",
        "The ID of an environment to deploy into. Its network and profiles stay as they are; list its "
        "profiles here only so that replicas can be checked against them.",
        None,
        hint="a new one",
    )
    zone_redundant: t.Flag | None = ask(
        "Zone redundant",
        "Spreads replicas over availability zones at no extra charge. It needs your own VNet and cannot be "
        "changed later.",
        None,
        hint="In production",
        when={"existing": (None,)},
    )
    mode: Annotated[Literal["workload_profiles", "any"], t.choice()] | None = ask(
        "Mode",
        "Azure may create an environment as Express, which has no jobs, shares or calls between apps. Automatic rules "
        "that out where it matters, with azapi if need be. Some student subscriptions get only Express.",
        None,
        hint="Automatic",
        choices={"workload_profiles": "Never Express", "any": "Leave it to Azure"},
    )
    dapr_insights: t.Flag = ask(
        "Dapr telemetry",
        "Sends Dapr's traces to Application Insights. The connection string comes from a sensitive variable, "
        "and is set when the environment is created.",
        False,
        when={"existing": (None,)},
    )


class Logs(Section):
    kind: Annotated[Literal["new", "existing", "none"], t.choice()] = ask(
        "Logs",
        "Without a Log Analytics workspace, logs can only be watched live, and a crash leaves no trace.",
        "new",
        choices={"new": "New workspace", "existing": "Existing workspace", "none": "Live stream only"},
    )
    id: t.WorkspaceId | None = ask(
        "Workspace ID", "It may be in another subscription.", None, when=_EXISTING, essential=True, hint=_ID
    )
    retention_days: Annotated[int, Field(ge=30, le=730), t.Stripped] = ask(
        "Days to keep logs", "From 30 to 730. Keeping them longer than a month is charged.", 30, when=_OWN
    )


class Identity(Section):
    existing: t.IdentityId | None = ask(
        "Existing identity",
        "The ID of a user-assigned identity to pull images and read secrets with. A system-assigned one "
        "cannot do this: it exists only after the app, too late for the first pull.",
        None,
        hint="a new one, if needed",
        decides=True,
    )
    shared: t.Flag | None = ask(
        "One for all",
        "Each workload gets an identity of its own for its secrets, services and scalers, and so no other's access. "
        "Yes grants all those roles to the project's one identity.",
        None,
        hint="Automatic",
        when={"existing": (None,)},
    )


class KeyVault(Section):
    kind: Annotated[Literal["none", "new", "existing"], t.choice()] = ask(
        "Key vault",
        "Without one, each app holds its own secrets. A new vault is filled with them, and each app may read only "
        "its own. An existing vault must use Azure roles, and hold the secrets before the apply.",
        "none",
        choices={"none": "None", "new": "New key vault", "existing": "Existing key vault"},
    )
    existing: t.VaultId | None = ask(
        "Key vault ID",
        "It may be in another subscription.",
        None,
        when=_EXISTING,
        essential=True,
        hint=_ID,
    )

    whole: t.Flag | None = ask(
        "Read all of it",
        "Each workload may read just the secrets that it names. Yes lets the project's one identity read every secret "
        "in the vault instead. Automatic is no, unless that is what is deployed.",
        None,
        when=_EXISTING,
        hint="Automatic",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"kind": "existing", **given} if isinstance(given, dict) and given.get("existing") else given


class Permissions(Section):
    assign_roles: t.Flag = ask(
        "I may assign roles",
        "Contributor is not enough to assign a role. Turn this off, and the README has the request to send "
        "to an administrator.",
        True,
    )
    register_providers: t.Flag = ask(
        "I may register",
        "A fresh subscription must register the Microsoft.App provider, which takes rights on all of it. Turn "
        "this off, and the README has the request to send to an administrator.",
        True,
    )


class State(Section):
    kind: Annotated[Literal["local", "azurerm"], t.choice()] = ask(
        "Terraform state",
        "State holds keys and secrets, and a team needs one shared copy. The storage account must exist "
        "already, and you need Storage Blob Data Contributor on it.",
        "local",
        choices={"local": "Local file", "azurerm": "Azure storage account"},
    )
    storage_account: t.StorageAccountName | None = ask(
        "Storage account", "The account's name.", None, when={"kind": ("azurerm",)}, essential=True
    )
    container: t.BlobContainerName = ask(
        "Blob container", "It must exist already.", "tfstate", when={"kind": ("azurerm",)}
    )
    key: t.BlobName | None = ask(
        "Blob name", "One for each deployment.", None, when={"kind": ("azurerm",)}, hint="<project>.tfstate"
    )


class Profile(Section):
    name: t.Word = ask(
        "Name", "Workloads choose a profile by this name: 2 to 15 characters.", suggested="general", decides=True
    )
    sku: t.SkuName = ask(
        "Type",
        "D sizes have 4 GiB per vCPU and E sizes 8. Dedicated nodes are billed while they run, used or not.",
        "D4",
    )
    min_nodes: t.Count | None = ask(
        "Minimum nodes",
        "These always run and are always billed. With 0, the first replica waits for a node to start.",
        None,
        hint="1",
    )
    max_nodes: t.Positive | None = ask(
        "Maximum nodes",
        "Replicas that fit on no node stay pending, and a release needs room for both revisions. Only nodes that "
        "run are billed. Each takes an address.",
        None,
        hint="3",
    )


_ACR = {"kind": ("new", "existing")}
_SecretName = Annotated[
    t.Name, t.matching(r"[a-z0-9-]{1,127}", "a secret's name", "Give only its name in the vault, and not its value.")
]
_CACHE = {**_ACR, "cache": (True,)}
_REGISTRIES = {
    "none": "None: public images",
    "new": "New Azure Container Registry",
    "existing": "Existing Azure Container Registry",
    "other": "Another registry, by password",
}


class Registry(Section):
    kind: Annotated[Literal["none", "new", "existing", "other"], t.choice()] = ask(
        "Registry",
        "Where your private images live. A new registry is empty, so an apply by hand runs a placeholder "
        "until you have pushed them.",
        "none",
        choices=_REGISTRIES,
    )
    sku: Annotated[Literal["Basic", "Standard", "Premium"], t.choice()] | None = ask(
        "Tier",
        "Basic includes 10 GiB, Standard 100 and Premium 500. Only Premium can be private. Automatic is Basic, or "
        "Premium if private.",
        None,
        when=_OWN,
        hint="Automatic",
    )
    id: t.RegistryId | None = ask(
        "Registry ID", "It may be in another subscription.", None, when=_EXISTING, essential=True, hint=_ID
    )
    private: t.Flag = ask(
        "Private",
        "Pulls go through a private endpoint in your VNet, with the DNS that this needs, which takes the Premium tier. "
        "A new registry then has no public address, so you push from inside the network.",
        False,
        when=_ACR,
        essential=True,
    )
    abac: t.Flag = ask(
        "ABAC mode",
        "Turn on if the registry uses repository permissions (roleAssignmentMode is "
        "AbacRepositoryPermissions). AcrPull has no effect there, so another role is granted.",
        False,
        when=_EXISTING,
    )
    auth: Annotated[Literal["identity", "admin"], t.choice()] = ask(
        "Pull with",
        "An identity has no password to leak or rotate, and can only pull. The admin account can also push "
        "and delete, but needs no role assignment.",
        "identity",
        when=_ACR,
        choices={"identity": "Managed identity", "admin": "Admin account's password"},
    )
    cache: t.Flag = ask(
        "Cache public images",
        "The registry fetches them by itself, and workloads pull them from it. That avoids Docker Hub's limit on "
        "shared addresses, and a firewall needs no rules for public registries.",
        False,
        when=_ACR,
        decides=True,
        files=("registry-cache.tf",),
    )
    docker_hub_user_secret: _SecretName = ask(
        "Docker Hub user in",
        "The vault's secret that holds the user name with which the cache signs in to Docker Hub. A new vault is "
        "filled from a variable.",
        "docker-hub-user",
        when=_CACHE,
        files=("registry-cache.tf",),
    )
    docker_hub_token_secret: _SecretName = ask(
        "Docker Hub token in",
        "Likewise for that user's access token, which needs only to read public repositories.",
        "docker-hub-token",
        when=_CACHE,
        files=("registry-cache.tf",),
    )
    server: t.Host | None = ask(
        "Server", "The registry's host.", None, when={"kind": ("other",)}, essential=True, hint="e.g. ghcr.io"
    )
    username: t.Word | None = ask(
        "User name", "The password comes from a sensitive variable.", None, when={"kind": ("other",)}
    )
