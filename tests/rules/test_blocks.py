"""The checks of blocks as they are written: types, outputs, owners, meanings and versions."""

import pytest

from tests.cases import CLEAN, checked, edited, verdicts
from tests.rules.edits import after, api, block, judged, nested, part, resource, rm, swap
from wizard.inspection.folder import inspect

APP, ENVIRONMENT = "Microsoft.App/containerApps", "Microsoft.App/managedEnvironments"
BODY, OUTPUT, MEANING = "error azapi-body", "error azapi-output", "error wrong-meaning"
in_app = after('name      = "shop-api"')
in_environment = after('name      = "cae-shop"')
in_ingress = after("targetPort = 8080,")
UNVALIDATED = in_app("schema_validation_enabled = false")
WITH_AZAPI = after("required_providers {")('azapi = { source = "Azure/azapi", version = "~> 2.12" }')
AZURERM_APP, AZURERM_ENVIRONMENT = "azurerm_container_app", "azurerm_container_app_environment.main"
PULL = "azurerm_user_assigned_identity.pull"
VAULT = [resource("key_vault", "kvshop"), swap("~> 4.74", "~> 4.81")]


def azapi(kind, label, body="{}", parent="azapi_resource.group.id", **arguments):
    usual = {"type": f"'{kind}'", "name": f"'{label}'", "parent_id": parent}
    return block(f"resource 'azapi_resource' '{label}'", **usual | arguments, body=body)


def update(properties, target="azapi_resource.api", kind=f"{APP}@2025-01-01", label="more", **arguments):
    head = f"resource 'azapi_{'resource_action' if 'method' in arguments else 'update_resource'}' '{label}'"
    body = f"{{ properties = {properties} }}"
    return block(head, type=f"'{kind}'", resource_id=f"{target}.id", body=body, **arguments)


def output(value):
    return block("output 'it'", value=value)


def exports(*paths):
    return in_environment(f"response_export_values = {list(paths)}".replace("'", '"'))


def ignoring(path):
    return in_app(block("lifecycle", ignore_changes=f"[{path}]"))


def storage(**changes):
    given = {"accountName": "'st'", "shareName": "'files'", "accountKey": "'k'", "accessMode": "'ReadOnly'"} | changes
    keys = ", ".join(f"{key} = {value}" for key, value in given.items() if value)
    body = f"{{ properties = {{ azureFile = {{ {keys} }} }} }}"
    return azapi(f"{ENVIRONMENT}/storages@2025-01-01", "files", body, "azapi_resource.environment.id")


def subnet(label, number, **arguments):
    body = f"{{ properties = {{ addressPrefix = '10.20.{number}.0/27' }} }}"
    return azapi(
        "Microsoft.Network/virtualNetworks/subnets@2024-05-01", label, body, "azapi_resource.vnet.id", **arguments
    )


def variable(name, value):
    return after('memory = "1Gi"')(block("env", name=f"'{name}'", value=value))


def gateway_certificate(url):
    return part("container_app_environment_certificate", "it", block("certificate_key_vault", key_vault_secret_id=url))


LOCKED = {"locks": "[azapi_resource.vnet.id]"}
FIRST_LOCKED = after('name      = "snet-apps"')("locks = [azapi_resource.vnet.id]")
STATIC_IP = "azapi_resource.environment.output.properties.staticIp"
MIN_REPLICAS = "{ template = { scale = { minReplicas = 3 } } }"
STICKY = "{ configuration = { ingress = { stickySessions = { affinity = 'sticky' } } } }"
NEWEST = [swap(f"{ENVIRONMENT}@2025-01-01", f"{ENVIRONMENT}@2026-07-01")]
NEWEST += [in_environment("schema_validation_enabled = false")]
in_properties = after("{ internal = false, infrastructureSubnetId = azapi_resource.subnet.id }")

CALLBACK = "https://shop.example.com/.auth/login/aad/callback"
ISSUER = "https://login.microsoftonline.com/11111111-1111-1111-1111-111111111111/v2.0"
PATCH = {"method": "'PATCH'"}


def sign_in(uri=CALLBACK, id_tokens=True, issuer=ISSUER):
    registration = f"{{ clientId = azuread_application.it.client_id, openIdIssuer = '{issuer}' }}"
    body = f"""{{ properties = {{
      platform = {{ enabled = true }}
      globalValidation = {{ unauthenticatedClientAction = 'RedirectToLoginPage' }}
      identityProviders = {{ azureActiveDirectory = {{ enabled = true, registration = {registration} }} }}
    }} }}"""
    web = nested("web", block("implicit_grant", id_token_issuance_enabled=id_tokens), redirect_uris=f"['{uri}']")
    return [
        azapi(f"{APP}/authConfigs@2025-01-01", "current", body, "azapi_resource.api.id"),
        nested("resource 'azuread_application' 'it'", web),
    ]


def bus(sku, **queue):
    return [
        resource("servicebus_namespace", "sbshop", sku=f"'{sku}'"),
        part("servicebus_queue", "jobs", name="'jobs'", namespace_id="azurerm_servicebus_namespace.sbshop.id", **queue),
    ]


def scoped(scope, **more):
    return part("role_assignment", "b", scope=scope, principal_id=f"{PULL}.principal_id", **more)


def queue(tail):
    kind = "Microsoft.Storage/storageAccounts"
    return [
        azapi(f"{kind}@2023-05-01", "stshop", "{ kind = 'StorageV2', sku = { name = 'Standard_LRS' } }"),
        azapi(f"{kind}/queueServices/queues@2023-05-01", "jobs", parent=f"'${{azapi_resource.stshop.id}}{tail}'"),
    ]


UNIGNORED = ("[body.properties.subnets]", "[]")
CASES = [
    rm("warning expression-fails", variable("A", '["a"].name')),
    rm("", variable("A", 'try(["a"].name, "b")')),
    rm("error value-malformed", swap("value = var.queue_connection", "value = [var.queue_connection]")),
    rm("error value-malformed", after('memory = "1Gi"')('args = "serve"')),
    rm("warning wrong-meaning", scoped("'${azurerm_resource_group.main.id}/Microsoft.Web/sites/a'")),
    rm("", scoped("'${azurerm_resource_group.main.id}/providers/Microsoft.Web/sites/a'")),
    rm("warning wrong-meaning", scoped("'/subscriptions/${azurerm_resource_group.main.id}'")),
    rm("warning wrong-meaning", scoped("azurerm_resource_group.main.id", role_definition_id="'Reader'")),
    rm("warning wrong-meaning", variable("A", "'${azurerm_resource_group.main.id}providers'")),
    api("", queue("/queueServices/default")),
    api("warning wrong-meaning", queue("/queueServices")),
    api("warning wrong-meaning", queue("/blobServices/default")),
    api(
        "warning two-owners", after('addressSpace = { addressPrefixes = ["10.20.0.0/22"] }')("subnets = []"), UNIGNORED
    ),
    api("warning perpetual-diff", swap("'1Gi'", "'1.0Gi'")),
    api("warning perpetual-diff", in_ingress("exposedPort = null")),
    api("", in_ingress("exposedPort = null"), in_app("ignore_null_property = true")),
    api("warning provider-release", swap("~> 2.12", "1.13.0")),
    api("", sign_in()),
    api("warning sign-in-application", sign_in(uri="https://shop.example.com/")),
    api("warning sign-in-application", sign_in(id_tokens=False)),
    api("warning wrong-meaning", sign_in(issuer="https://login.microsoftonline.com/v2.0")),
    rm("error update-drops-secrets", WITH_AZAPI, update(STICKY, f"{AZURERM_APP}.worker")),
    rm("", WITH_AZAPI, update(STICKY, f"{AZURERM_APP}.worker", **PATCH)),
    rm("warning update-drops-secrets", WITH_AZAPI, update("{}", AZURERM_ENVIRONMENT, f"{ENVIRONMENT}@2025-01-01")),
    rm("error bus-tier", bus("Standard", max_message_size_in_kilobytes=2048)),
    rm("", bus("Basic", requires_session=False)),
    rm("warning image-name", swap("mcr.microsoft.com/k8se/quickstart:latest", "crshop7f3a/api:1")),
    rm("warning wrong-meaning", variable("API", f"'https://${{{AZURERM_ENVIRONMENT}.default_domain}}'")),
    api(BODY, in_ingress("allowInsecur = false")),
    api(BODY, in_ingress("AllowInsecure = false")),
    api("warning azapi-body", in_ingress("AllowInsecure = false"), UNVALIDATED),
    api(BODY, in_ingress("allow_insecure = false"), UNVALIDATED),
    api("warning azapi-body", in_ingress("moonPhase = 1"), UNVALIDATED),
    api(BODY, in_ingress('fqdn = "a.example.com"')),
    api("warning azapi-body", in_ingress('fqdn = "a.example.com"'), UNVALIDATED),
    api(BODY, swap("targetPort = 8080", "targetPort = '8080'")),
    api(BODY, swap("cpu = 0.5, memory = '1Gi' }", "cpu = 0.5, memory = '1Gi' }\nargs = 'serve'")),
    api(BODY, swap("external = true", "external = 'yes'")),
    api("", swap("external = true", "external = 'true'")),
    api("warning azapi-body", in_ingress('clientCertificateMode = "required"')),
    api("", in_ingress('clientCertificateMode = "Ignore"')),
    api(BODY, azapi("Microsoft.Storage/storageAccounts@2023-05-01", "stshop", "{ kind = 'StorageV2' }")),
    api(BODY, azapi("Microsoft.ManagedIdentity/userAssignedIdentity@2023-01-31", "own")),
    api(BODY, ("properties = {\n      environmentId", 'location = "swedencentral"\nproperties = {\nenvironmentId')),
    api(BODY, update("{ configuration = { stickySessions = { affinity = 'sticky' } } }")),
    api("", update(STICKY)),
    api("", NEWEST, in_properties('environmentMode = "WorkloadProfiles"')),
    api(BODY, NEWEST, in_properties('enviromentMode = "WorkloadProfiles"')),
    api(BODY, in_properties('environmentMode = "WorkloadProfiles"')),
    api("", azapi("Microsoft.Moon/phases@2025-01-01", "full", "{ anything = 1 }")),
    api("", swap(f"{APP}@2025-01-01", f"{APP}@2031-01-01"), in_ingress("moonPhase = 1")),
    api("error setting-missing", storage(accessMode=None)),
    api("", storage()),
    api("error api-version", swap(f"{APP}@2025-01-01", f"{APP}@2024-01-01")),
    api("error api-version", swap(f"{APP}@2025-01-01", APP)),
    api("error api-version", NEWEST[0], swap("~> 2.12", "2.12.0")),
    api("error azapi-version", in_app("removing_special_chars = true")),
    api("warning azapi-version", in_app("removing_special_chars = true"), swap("~> 2.12", ">= 1.13")),
    api("error azapi-version", in_app("sensitive_body = {}"), swap("~> 2.12", "~> 2.3.0")),
    api("error azapi-version", swap("~> 2.12", "1.12.1")),
    api("", output(STATIC_IP)),
    api("", output(STATIC_IP), exports("properties")),
    api("", output(STATIC_IP), exports("*")),
    api(OUTPUT, output(STATIC_IP), exports("properties.defaultDomain")),
    api("", output(f"try({STATIC_IP}, null)"), exports("properties.defaultDomain")),
    api(OUTPUT, output(STATIC_IP), in_environment('response_export_values = { ip = "properties.staticIp" }')),
    api(OUTPUT, output(STATIC_IP), block("provider 'azapi'", disable_default_output=True)),
    api(OUTPUT, output("azapi_resource.environment.output.properties.zoneRedundant")),
    api(OUTPUT, output("azapi_resource.environment.output.properties.staticIP")),
    api(OUTPUT, output("azapi_resource.environment.body.properties.staticIp")),
    api("", output("azapi_resource.environment.body.properties.vnetConfiguration.internal")),
    api("", in_app(block("lifecycle", replace_triggered_by="[azapi_resource.environment.body.moon]"))),
    api("", azapi("Microsoft.Network/routeTables@2021-02-01", "old")),
    api("warning azapi-output", exports("properties.staticIP")),
    api("", ignoring("body.properties.template.containers[0].image")),
    api("warning ignore-path", ignoring("body.properties.template.containers.image")),
    api("warning ignore-path", ignoring("body.properties.template.container[0].image")),
    api("warning ignore-path", ignoring("body.template.containers[0].image")),
    api("", in_app('ignore_body_changes = ["properties.template.containers"]')),
    api("warning ignore-path", in_app('ignore_body_changes = ["properties.template.containers[0].image"]')),
    api("warning ignore-path", in_app('ignore_body_changes = ["body.properties.template"]')),
    api("warning ignore-path", in_app('ignore_body_changes = ["properties.configuration.ingress.traffic"]')),
    api("warning writes-at-once", subnet("b", 1, **LOCKED)),
    api("", subnet("b", 1, **LOCKED), FIRST_LOCKED),
    api("warning writes-at-once", update(STICKY), update(STICKY, label="again")),
    api("warning two-owners", update(MIN_REPLICAS)),
    api("", update(MIN_REPLICAS), ignoring("body.properties.template.scale")),
    api("", update(MIN_REPLICAS), in_app('ignore_body_changes = ["properties.template.scale.minReplicas"]')),
    api(
        "warning two-owners, warning ignore-path",
        update(MIN_REPLICAS),
        in_app('ignore_body_changes = ["properties.template.scale.min"]'),
    ),
    rm("warning two-owners", WITH_AZAPI, update(MIN_REPLICAS, f"{AZURERM_APP}.api")),
    rm("", WITH_AZAPI, update(MIN_REPLICAS.replace("3", "1"), f"{AZURERM_APP}.api")),
    rm("", WITH_AZAPI, update(STICKY, f"{AZURERM_APP}.api")),
    rm(
        "warning two-owners",
        after('address_space       = ["10.20.0.0/22"]')(
            block("subnet", name="'b'", address_prefixes="['10.20.1.0/27']")
        ),
    ),
    rm(MEANING, part("linux_web_app", "b", block("identity", identity_ids=f"[{PULL}.client_id]"))),
    rm("error role-for-client-id", part("role_assignment", "b", scope="'/'", principal_id=f"{PULL}.id")),
    rm(MEANING, part("private_dns_zone", "b", name="'a.b'", resource_group_name="azurerm_resource_group.main.id")),
    rm(MEANING, part("private_dns_zone", "b", name="'a.b'", resource_group_name=f"{PULL}.name")),
    rm("", part("private_dns_zone", "b", name="'a.b'", resource_group_name=f"{PULL}.resource_group_name")),
    rm(
        MEANING,
        part("private_dns_cname_record", "b", name="'b'", record=f"'https://${{{AZURERM_APP}.api.ingress[0].fqdn}}'"),
    ),
    rm(MEANING, VAULT, gateway_certificate("'${azurerm_key_vault.kvshop.vault_uri}shop'")),
    rm("warning variable-value", variable("API_URL", "azurerm_container_group.agent.fqdn")),
    rm("warning wrong-meaning", variable("A", "'${azurerm_container_registry.main.login_server}api'")),
    api(MEANING, update(STICKY, "azapi_resource.environment")),
    rm(
        "warning tier-lacks",
        resource("storage_account", "stshop", account_kind="'FileStorage'"),
        part("storage_queue", "jobs", name="'jobs'", storage_account_id="azurerm_storage_account.stshop.id"),
    ),
    rm("error azurerm-version", swap("~> 4.74", "4.16.0")),
    rm("warning provider-release", swap("~> 4.74", "5.6.0")),
    rm("", swap("~> 4.74", "~> 5.6")),
]
test_verdicts = judged(CASES, ignore=())


@pytest.mark.parametrize(
    ("edit", "remedy"),
    [
        (in_ingress("allow_insecure = false"), "Did you mean allowInsecure?"),
        (after('activeRevisionsMode = "Single"')("targetPort = 80"), "It belongs in properties.configuration.ingress."),
        (in_ingress('targetPortHttpScheme = "http"'), "Only previews have it"),
        (in_properties('publicNetworkAccess = "Enabled"'), "use the API version 2025-07-01"),
    ],
)
def test_the_remedy_says_what_was_meant(edit, remedy):
    [finding] = checked("azapi", edit, ignore=()).findings

    assert remedy in finding.remedy


@pytest.mark.parametrize(("locked", "expected"), [("4.80.0", {"warning provider-release"}), ("4.81.0", set())])
def test_the_lock_file_decides_which_release_is_judged(locked, expected):
    lock = nested('provider "registry.terraform.io/hashicorp/azurerm"', version=f"'{locked}'")
    files = {"main.tf": edited(CLEAN["azurerm"], VAULT[0]), ".terraform.lock.hcl": lock}

    assert verdicts(inspect(files)) == expected


def test_depends_on_is_a_list_that_is_written_out():
    computed = swap("[azurerm_role_assignment.pull]", "concat([azurerm_role_assignment.pull], [])")

    assert verdicts(checked("azurerm", computed)) == {"error syntax"}


def test_a_comment_silences_a_check_of_blocks():
    assert not checked("azapi", in_ingress("moon = 1 # aca-wizard: ignore azapi-body"), ignore=()).findings


def test_a_line_that_may_hold_a_secret_is_not_shown():
    patch = update("{ configuration = { secrets = [{ name = 'a', val = 'hunter' }] } }", method="'PATCH'")
    inspection = checked("azapi", patch, ignore=())

    assert inspection.findings and not any(map(inspection.source_line, inspection.findings))
