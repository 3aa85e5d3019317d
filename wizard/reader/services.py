"""Environments, and what workloads lean on: registries, roles, vaults, logs and storage."""

import re

from wizard import deployment as d
from wizard import hcl
from wizard.azure import limits, role_names, roles
from wizard.deployment.domains import PublicZone
from wizard.deployment.values import Attribute, Unknown
from wizard.reader import access
from wizard.reader.links import name_key
from wizard.reader.register import reads
from wizard.reader.views import Setting, Settings, View, unknown_of

_ROLES = {name.lower(): name for name in roles.WELL_KNOWN}
_GUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)


@reads(d.ResourceGroup, d.Identity, PublicZone)
def only_named(view: View) -> Settings:
    return {}


@reads(d.Environment)
def environment(view: View) -> Settings:
    links, network = view.links, view.within("properties.vnetConfiguration")
    workspace = view[
        "log_analytics_workspace_id | properties.appLogsConfiguration.logAnalyticsConfiguration.customerId"
    ]
    logs, key = _workspace_of(workspace), view["| properties.appLogsConfiguration.logAnalyticsConfiguration.sharedKey"]
    _mind_managed_group(view)
    return {
        "subnet": links.by_id(network["infrastructure_subnet_id | infrastructureSubnetId"], d.Subnet),
        "internal": network["internal_load_balancer_enabled | internal"].flag(),
        "platform_cidr": network["| platformReservedCidr"].cidr(),
        "platform_dns": network["| platformReservedDnsIP"].word(),
        "docker_cidr": network["| dockerBridgeCidr"].cidr(strict=False),
        "public_access": view["public_network_access | properties.publicNetworkAccess"].switch(None),
        "zone_redundant": view["zone_redundancy_enabled | properties.zoneRedundant"].flag(),
        "profiles": view["workload_profile | properties.workloadProfiles"].each(_profile),
        "workspace": logs,
        "workspace_key": key.secret() if view.azapi else logs.map(lambda found: Attribute(found, "key")),
        "dapr_insights": view[
            "dapr_application_insights_connection_string | properties.daprAIConnectionString"
        ].secret(),
        "infrastructure_group": view[
            "infrastructure_resource_group_name | properties.infrastructureResourceGroup"
        ].word(),
        "mode": view["| properties.environmentMode"].word(),
        "identities": access.identities(view),
        "ingress_profile": view["| properties.ingressConfiguration.workloadProfileName"].word(),
    }


def _workspace_of(view: View) -> Setting:
    """azurerm wants the workspace's resource ID, and Azure its customer ID."""
    data = view.node.data
    if isinstance(data, hcl.Reference) and data.instance.type == "azurerm_log_analytics_workspace":
        wrong, right = ("id", "workspace_id") if view.azapi else ("workspace_id", "id")
        if data.path == (wrong,):
            address, expected = data.instance.address, f"the workspace's {'customer' if view.azapi else 'resource'} ID"
            return view.holding(view.malformed(f"{address}.{wrong}", expected, f"{address}.{right}"))
    return view.links.by_id(view, d.Workspace)


def _mind_managed_group(view: View) -> None:
    """Azure creates this group, and refuses one that exists. Source: sources.apps_issue(811)."""
    given, links = view["infrastructure_resource_group_name | properties.infrastructureResourceGroup"], view.links
    if isinstance(name := given.word().value, str):
        own = view["resource_group_name |"].word().value
        declared = any(not group.existing for group in links.find(d.ResourceGroup, name_key(name)))
        if declared or (isinstance(own, str) and own.lower() == name.lower()):
            given.misdirected(name, "free for the resource group that Azure creates", f"{name}-managed")


def _profile(view: View) -> d.Profile:
    return view.make(
        d.Profile,
        name=view["name"].required(),
        sku=view["workload_profile_type | workloadProfileType"].required(),
        min_nodes=view["minimum_count | minimumCount"].integer(),
        max_nodes=view["maximum_count | maximumCount"].integer(),
    )


@reads(d.EnvironmentStorage)
def storage(view: View) -> Settings:
    links, files = view.links, view.within("properties.azureFile, properties.nfsAzureFile")
    server = view["nfs_server_url | properties.nfsAzureFile.server"]
    host = server.word()
    account = host.map(lambda text: links.named(d.StorageAccount, name_key(text.partition(".")[0]), server.at))
    nfs = host.map(bool).otherwise(False)
    return {
        "environment": links.required(view["container_app_environment_id | parent_id"], d.Environment),
        "share": links.by_name(files["share_name | shareName"], d.Share)
        if nfs.value is False
        else nfs._replace(value=None),
        "key": files["access_key | accountKey"].secret(),
        "read_only": files["access_mode | accessMode"].choice("ReadWrite", "ReadOnly").map("ReadOnly".__eq__),
        "nfs": nfs._replace(value=True) if isinstance(server.node.data, hcl.Template) else nfs,
        "nfs_account": account,
    }


@reads(d.Workspace)
def workspace(view: View) -> Settings:
    retention = view["retention_in_days | properties.retentionInDays"].integer(limits.RETENTION_DAYS[0])
    # Azure has periods of its own for old tiers, which azurerm does not pass on.
    if view.azapi and isinstance(retention.value, int) and retention.value < limits.RETENTION_DAYS[0]:
        retention = retention._replace(value=Unknown("the shortest period depends on the workspace's tier"))
    return {"retention_days": retention, "sku": view["sku | properties.sku.name"].text("PerGB2018")}


@reads(d.Registry)
def registry(view: View) -> Settings:
    arm_tokens = view[
        "azuread_authentication_as_arm_policy_enabled | properties.policies.azureADAuthenticationAsArmPolicy.status"
    ]
    mode = view["role_assignment_mode | properties.roleAssignmentMode"]
    bypass = view["network_rule_bypass_option | properties.networkRuleBypassOptions"]
    return {
        "sku": view["sku | sku.name"].required(),
        "public": view["public_network_access_enabled | properties.publicNetworkAccess"].switch(True),
        "data_endpoints": view["data_endpoint_enabled | properties.dataEndpointEnabled"].flag(),
        "admin": view["admin_enabled | properties.adminUserEnabled"].flag(),
        "abac": mode.switch(False, on=roles.ABAC_MODE),
        "arm_tokens": arm_tokens.switch(True),
        "anonymous_pull": view["anonymous_pull_enabled | properties.anonymousPullEnabled"].flag(),
        "trusted_services": bypass.switch(True, on="AzureServices"),
    }


@reads(d.StorageAccount)
def storage_account(view: View) -> Settings:
    only = view["https_traffic_only_enabled, enable_https_traffic_only | properties.supportsHttpsTrafficOnly"]
    sku = view["| sku.name"].required().map(lambda name: name.partition("_"))
    return {
        "https_only": only.flag(True),
        "tier": sku.map(lambda parts: parts[0]) if view.azapi else view["account_tier"].required(),
        "redundancy": sku.map(lambda parts: parts[2]) if view.azapi else view["account_replication_type"].required(),
        "oldest_tls": view["min_tls_version | properties.minimumTlsVersion"].word(),
        "public_blobs": view["allow_nested_items_to_be_public | properties.allowBlobPublicAccess"].flag(None),
        "public": view["public_network_access_enabled | properties.publicNetworkAccess"].switch(True),
        "shared_keys": view["shared_access_key_enabled | properties.allowSharedKeyAccess"].flag(True),
        # With azapi these belong to the account's services, which are attached later.
        "blob_retention_days": view["blob_properties.delete_retention_policy.days |"].integer(),
        "share_retention_days": view["share_properties.retention_policy.days |"].integer(),
    }


@reads(d.BlobContainer, d.StorageQueue)
def in_an_account(view: View) -> Settings:
    account = view.links.by_id(view["storage_account_id | parent_id"], d.StorageAccount)
    if not account.stated:
        account = view.links.by_name(view["storage_account_name |"], d.StorageAccount)
    return {"account": account.otherwise(Unknown("its account is not given"))}


@reads(d.Share)
def share(view: View) -> Settings:
    return {**in_an_account(view), "quota": view["quota | properties.shareQuota"].integer(limits.SHARE_QUOTA[1])}


@reads(d.RoleAssignment)
def role(view: View) -> Settings:
    scope, holder = view["scope | parent_id"], view["principal_id | properties.principalId"]
    principal = principal_of(holder)
    secret = access.vault_of(scope.node.data.instance, scope) if isinstance(scope.node.data, hcl.Reference) else None
    return {
        "scope": secret or view.links.required(scope),
        "secret": scope.holding(_secret_in(scope.node.data)),
        "role": _role_name(view),
        "principal": holder.holding(principal),
        "principal_type": view["principal_type | properties.principalType"].word(),
    }


def _secret_in(scope: object) -> str | None:
    tail = scope.parts[-1] if isinstance(scope, hcl.Template) else scope
    found = re.search(r"/secrets/([^/]+)$", tail) if isinstance(tail, str) else None
    return found[1] if found else None


def principal_of(view: View) -> d.Resource | Unknown:
    data = view.node.data
    if isinstance(data, hcl.Reference) and data.path:
        instance, own = data.instance, data.path[0] == "identity"
        resource = view.links.by_instance.get(instance)
        if isinstance(resource, d.Identity) or (resource and own):
            return resource
        if own or instance.type.endswith("_client_config"):
            return view.links.foreign(instance.address)
    elif isinstance(data, str) and not view.node.sensitive and _GUID.fullmatch(data):
        return view.links.foreign(data)
    return unknown_of(view.node)


def _role_name(view: View) -> Setting:
    named = view["role_definition_name |"].word()
    if named.value is not None:
        return named.map(lambda name: _ROLES.get(name.lower(), name))
    by_id = view["role_definition_id | properties.roleDefinitionId"]
    data = by_id.node.data
    if isinstance(data, hcl.Template):
        data = data.parts[-1]
    if isinstance(data, hcl.Reference) and data.instance.type == "azurerm_role_definition":
        name = data.instance.body["name"].data if data.instance.mode == "data" else None
        found = _ROLES.get(name.lower()) if isinstance(name, str) else None
    else:
        last = data.rpartition("/")[2].lower() if isinstance(data, str) else ""
        found = role_names.NAMES.get(last, last) if _GUID.fullmatch(last) else None
    return by_id.holding(found or Unknown("the role is given by an ID that is not known here"))
