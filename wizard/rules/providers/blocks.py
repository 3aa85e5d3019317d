"""The rules that `wizard.inspection.blocks` judges, listed here so that they can be explained and ignored."""

from wizard.azure import sources
from wizard.deployment.rule_register import InPlan, Rule, declare

_AZAPI = "https://github.com/Azure/terraform-provider-azapi"


def _rule(name: str, summary: str, why: str, source: str) -> Rule:
    return declare(name, "The azapi provider", summary, why, source, in_check=True)


def _between(name: str, summary: str, why: str, source: str, in_plan: InPlan = InPlan.ALWAYS) -> Rule:
    return declare(name, "References, owners and versions", summary, why, source, in_check=True, in_plan=in_plan)


BODY = _rule(
    "azapi-body",
    "Each body, update and action has the keys, types and values of its API version, and none that is read-only.",
    "azapi refuses most of these, but checks no boolean, no update, no action, and nothing with its validation off.",
    f"{_AZAPI}/tree/v2.12.0/internal/azure/types",
)
SETTING_MISSING = _rule(
    "setting-missing",
    "A body has what Azure needs although its types call it optional, and no two keys that exclude each other.",
    "azapi lets it through, and the apply fails.",
    "https://github.com/Azure/azure-quickstart-templates/issues/12880",
)
AZAPI_VERSION = _rule(
    "azapi-version",
    "Bodies, outputs and arguments suit the azapi version that the lock file or the constraint selects.",
    "Version 2 takes and gives objects where version 1 had JSON text, and `terraform init` takes the newest allowed.",
    f"{_AZAPI}/releases/tag/v2.0.1",
)
OUTPUT = _rule(
    "azapi-output",
    "What is read from an azapi block is exported, under a path that Azure reports, and is not read from its body.",
    "Terraform finds out only once the resource exists, and stops in the middle of the apply.",
    f"{_AZAPI}/blob/v2.12.0/docs/resources/resource.md",
)
IGNORE_PATH = _rule(
    "ignore-path",
    "Each path in ignore_changes or ignore_body_changes leads to a part of the body.",
    "One that matches nothing is passed over, and the next apply undoes what was meant to be kept.",
    f"{_AZAPI}/blob/v2.12.0/utils/json.go",
)
WRITES_AT_ONCE = _rule(
    "writes-at-once",
    "Subnets of one VNet, and other parts that Azure changes one at a time, share a lock or wait for each other.",
    "azurerm queues them by itself. With azapi, the second fails with AnotherOperationInProgress.",
    f"{_AZAPI}/issues/503",
)
POSTGRES_WRITES_AT_ONCE = _rule(
    "postgres-writes-at-once",
    "With azapi, a server's databases, settings and firewall rules are written one at a time.",
    "azurerm queues them by itself. A second change at the same time fails with ServerIsBusy.",
    f"{sources.AZURERM_SERVICES}/postgres",
)
UPDATE_DROPS_SECRETS = _rule(
    "update-drops-secrets",
    "azapi_update_resource is not sent to an app or a job with secrets, or to an environment with a workspace's key.",
    "It writes back what it has read, which lacks those values, and Azure refuses that.",
    f"{_AZAPI}/issues/542",
)
DOMAIN_DROPS_SECRETS = _rule(
    "domain-drops-secrets",
    "A domain is not added to an app that has secrets by azapi_update_resource.",
    UPDATE_DROPS_SECRETS.why,
    UPDATE_DROPS_SECRETS.source,
)
REGISTRATION = _between(
    "sign-in-application",
    "The application that an app signs visitors in with issues ID tokens, and lists the app's callback address.",
    "The apply succeeds, and Entra ID then turns every visitor away.",
    "https://learn.microsoft.com/azure/container-apps/authentication-entra",
)
EXPRESSION = _between(
    "expression-fails",
    "Each argument can be evaluated: it reads no attribute of a list or of null, and no key that is not there.",
    "Terraform refuses the plan. Other values for the variables may mend it, so this only warns.",
    sources.TERRAFORM_SYNTAX,
)
MEANING = _between(
    "wrong-meaning",
    "An argument that takes a resource ID, a name, a host, a URL or an identity's ID is given just that, whole.",
    "To Terraform they are all text, and most are not known until the apply, which then fails half-way.",
    sources.AZURERM_SERVICES,
)
ROLE_FOR_CLIENT_ID = _between(
    "role-for-client-id",
    "A role is assigned to an identity's principal ID.",
    "The client ID and the resource ID name no principal, so the identity gets nothing.",
    sources.ROLE_DELAYS,
)
VARIABLE_VALUE = _between(
    "variable-value",
    "A variable that is named for a client ID, a connection string, a URL or a host holds that attribute.",
    "A resource's IDs, keys and addresses look alike, and the wrong one fails only when the app uses it.",
    sources.CONTAINERS,
)
TIER = _between(
    "tier-lacks",
    "A service's tier has the features that are asked of it, such as a private endpoint.",
    "The provider or Azure refuses them during the apply.",
    sources.AZURERM_SERVICES,
)
TWO_OWNERS = _between(
    "two-owners",
    "One block manages each setting: not a resource and an azapi update, nor an inline block and a separate resource.",
    "Each apply undoes what the other has written.",
    sources.azurerm_issue(20631),
    InPlan.WITH_ITS_FOLDER,
)
VAULT_POLICIES_MIXED = _between(
    "vault-policies-mixed",
    "A vault's access policies are all in its own block, or all in blocks of their own.",
    "Otherwise every second apply removes the separate ones, and the workloads lose their secrets.",
    sources.AZURERM_SERVICES,
)
API_VERSION = _between(
    "api-version",
    "An azapi block names an API version that exists, and that Azure has not retired or given an end date.",
    "azapi or Azure refuses every request to it, a refresh included.",
    "https://learn.microsoft.com/azure/key-vault/general/migrate-api-version",
)
PROVIDER_RELEASE = _between(
    "provider-release",
    "The lock file or the constraint selects no release of a provider with a known fault in what this folder uses.",
    "A lock file keeps that release until somebody upgrades it.",
    sources.azurerm_issue(33433),
)
