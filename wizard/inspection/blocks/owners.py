"""Settings that two blocks manage, so that each apply undoes the other's work."""

from collections.abc import Iterator
from typing import NamedTuple

from wizard import hcl
from wizard.inspection.blocks.folder import AzapiBlock, Fault, Folder, Path, ignores, is_given, nodes_at, target_of
from wizard.inspection.blocks.releases import has_argument
from wizard.rules.providers.blocks import TWO_OWNERS, VAULT_POLICIES_MIXED
from wizard.wording import printable

# Azure's paths below `properties`, and azurerm's. azurerm resets an argument that is left out, unless it is computed,
# which a ? marks. Source: azurerm 5.2.0's schemas.
_WORKLOAD = {
    "workloadProfileName": "workload_profile_name",
    "configuration.secrets": "secret",
    "configuration.registries": "registry",
    "template.containers": "template.container",
    "template.initContainers": "template.init_container",
    "template.volumes": "template.volume",
}
SAME_SETTING = {
    "azurerm_container_app": _WORKLOAD
    | {
        "configuration.activeRevisionsMode": "revision_mode",
        "configuration.maxInactiveRevisions": "max_inactive_revisions",
        "configuration.dapr.appId": "dapr.app_id",
        "configuration.dapr.appPort": "dapr.app_port",
        "configuration.ingress.external": "ingress.external_enabled",
        "configuration.ingress.targetPort": "ingress.target_port",
        "configuration.ingress.exposedPort": "ingress.exposed_port",
        "configuration.ingress.transport": "ingress.transport",
        "configuration.ingress.allowInsecure": "ingress.allow_insecure_connections",
        "configuration.ingress.clientCertificateMode": "ingress.client_certificate_mode",
        "configuration.ingress.corsPolicy": "ingress.cors",
        "configuration.ingress.ipSecurityRestrictions": "ingress.ip_security_restriction",
        "configuration.ingress.traffic": "ingress.traffic_weight",
        "template.terminationGracePeriodSeconds": "template.termination_grace_period_seconds",
        "template.scale.minReplicas": "template.min_replicas",
        "template.scale.maxReplicas": "template.max_replicas",
        "template.scale.cooldownPeriod": "template.cooldown_period_in_seconds",
        "template.scale.pollingInterval": "template.polling_interval_in_seconds",
        "template.scale.rules.http": "template.http_scale_rule",
        "template.scale.rules.tcp": "template.tcp_scale_rule",
        "template.scale.rules.custom": "template.custom_scale_rule",
        "template.scale.rules.azureQueue": "template.azure_queue_scale_rule",
    },
    "azurerm_container_app_job": _WORKLOAD
    | {
        "configuration.replicaTimeout": "replica_timeout_in_seconds",
        "configuration.replicaRetryLimit": "replica_retry_limit",
        "configuration.scheduleTriggerConfig": "schedule_trigger_config",
        "configuration.eventTriggerConfig": "event_trigger_config",
    },
    "azurerm_container_app_environment": {
        "workloadProfiles": "workload_profile",
        "publicNetworkAccess": "public_network_access?",
        "appLogsConfiguration.destination": "logs_destination?",
        "peerAuthentication.mtls.enabled": "mutual_tls_enabled",
    },
    "azurerm_subnet": {
        "delegations": "delegation",
        "defaultOutboundAccess": "default_outbound_access_enabled",
        "privateEndpointNetworkPolicies": "private_endpoint_network_policies",
    },
    "azurerm_container_registry": {
        "adminUserEnabled": "admin_enabled",
        "anonymousPullEnabled": "anonymous_pull_enabled",
        "publicNetworkAccess": "public_network_access_enabled",
        "networkRuleSet": "network_rule_set?",
    },
    "azurerm_key_vault": {
        "publicNetworkAccess": "public_network_access_enabled",
        "networkAcls": "network_acls?",
        "accessPolicies": "access_policy?",
    },
    "azurerm_storage_account": {
        "publicNetworkAccess": "public_network_access_enabled",
        "allowSharedKeyAccess": "shared_access_key_enabled",
        "networkAcls": "network_rules?",
    },
    "azurerm_postgresql_flexible_server": {
        "network.publicNetworkAccess": "public_network_access_enabled",
        "highAvailability": "high_availability",
    },
}


class Apart(NamedTuple):
    """Something that may be written inside its parent's block, or in a block of its own."""

    inline: str
    separate: str
    link: str
    """The argument of the separate block that names the parent."""
    rule: str = TWO_OWNERS.id


# Source: the notes at the top of these resources' pages in azurerm's documentation.
APART = {
    "azurerm_virtual_network": (
        Apart("subnet", "azurerm_subnet", "virtual_network_name"),
        Apart("subnet", "microsoft.network/virtualnetworks/subnets", "parent_id"),
        Apart("dns_servers", "azurerm_virtual_network_dns_servers", "virtual_network_id"),
    ),
    "azurerm_network_security_group": (
        Apart("security_rule", "azurerm_network_security_rule", "network_security_group_name"),
    ),
    "azurerm_route_table": (Apart("route", "azurerm_route", "route_table_name"),),
    "azurerm_key_vault": (
        Apart("access_policy", "azurerm_key_vault_access_policy", "key_vault_id", VAULT_POLICIES_MIXED.id),
    ),
    "azurerm_storage_account": (
        Apart("network_rules", "azurerm_storage_account_network_rules", "storage_account_id"),
        Apart("customer_managed_key", "azurerm_storage_account_customer_managed_key", "storage_account_id"),
    ),
    "azurerm_container_app": (
        Apart("ingress.custom_domain", "azurerm_container_app_custom_domain", "container_app_id"),
    ),
    "microsoft.network/virtualnetworks": (
        Apart("body.properties.subnets", "microsoft.network/virtualnetworks/subnets", "parent_id"),
        Apart("body.properties.subnets", "azurerm_subnet", "virtual_network_name"),
    ),
    "microsoft.network/networksecuritygroups": (
        Apart("body.properties.securityRules", "microsoft.network/networksecuritygroups/securityrules", "parent_id"),
    ),
    "microsoft.network/routetables": (
        Apart("body.properties.routes", "microsoft.network/routetables/routes", "parent_id"),
    ),
}
# azapi sends a subnet whole, so it takes away what these have added, whether or not its body names it.
_ASSOCIATIONS = {
    "azurerm_subnet_network_security_group_association": "networkSecurityGroup",
    "azurerm_subnet_route_table_association": "routeTable",
    "azurerm_subnet_nat_gateway_association": "natGateway",
}


def faults(folder: Folder) -> Iterator[Fault]:
    yield from _inline_and_apart(folder)
    yield from _associations(folder)
    for block in folder.azapi.values():
        if block.updates and block.arguments["when"].data != "destroy" and (target := folder.updated_by(block)):
            if target.type in SAME_SETTING:
                yield from _against_azurerm(folder, block, target)
            elif (first := folder.azapi.get(target)) and first.declares:
                yield from _against_azapi(block, first)


def _inline_and_apart(folder: Folder) -> Iterator[Fault]:
    for parent_type, rows in APART.items():
        parents = set(folder.of_type(parent_type))
        for row in rows if parents else ():
            first = {item.body[row.link].refers_to: item for item in reversed(folder.of_type(row.separate))}
            for parent, separate in first.items():
                if parent not in parents or parent is None or ignores(parent, row.inline):
                    continue
                # A plan fills in what the other block has made, so only the source can tell.
                written = row.inline.partition(".")[0] in parent.argument_places
                if written and (inline := _inline(folder, parent, row.inline)):
                    message = f"Both its own {row.inline} and {separate.address} manage this, and undo each other."
                    remedy = "Write them all inside this block, or all in blocks of their own."
                    yield Fault(row.rule, parent, inline.where, message, remedy)


def _inline(folder: Folder, parent: hcl.Instance, path: str) -> hcl.Node | None:
    """azapi sends an empty list too, which removes them all. In azurerm that is what a dynamic block leaves."""
    if block := folder.azapi.get(parent):
        listed = block.body["properties"][path.rpartition(".")[2]]
        return listed if isinstance(listed.data, list) else None
    return next(filter(is_given, nodes_at(parent.body, path)), None)


def _associations(folder: Folder) -> Iterator[Fault]:
    for kind, key in _ASSOCIATIONS.items():
        for association in folder.of_type(kind):
            target = target_of(association.body["subnet_id"])
            subnet = folder.azapi.get(target) if target else None
            if subnet and subnet.declares and not ignores(subnet.instance, f"body.properties.{key}"):
                message = f"{subnet.instance.address} is written whole, so its next update undoes this."
                remedy = f"Put {key} in the subnet's own body, and remove this block."
                yield Fault(TWO_OWNERS.id, association, association.where, message, remedy)


def _against_azurerm(folder: Folder, block: AzapiBlock, target: hcl.Instance) -> Iterator[Fault]:
    paths = {f"properties.{path}": argument for path, argument in SAME_SETTING[target.type].items()}
    for path, marked in (paths | {"tags": "tags", "identity": "identity"}).items():
        argument = marked.removesuffix("?")
        if not (sent := next(nodes_at(block.body, path), None)) or ignores(target, argument):
            continue
        own = next(nodes_at(target.body, argument), None)
        if (own is None and marked != argument) or (own is not None and _agree(sent, own)):
            continue
        if has_argument(folder, target.type, argument):
            message = f"{target.address} manages {path} too, so its next apply undoes this."
            remedy = f"Set it there, or put {argument.replace('.', '[0].')} in that block's ignore_changes."
            yield Fault(TWO_OWNERS.id, block.instance, sent.where, message, remedy, secret="secrets" in path)


def _agree(sent: hcl.Node, own: hcl.Node) -> bool:
    if isinstance(sent.data, list | dict):
        return False
    words = {"enabled": "true", "disabled": "false"}
    one, other = (words.get(str(node.data).lower(), str(node.data).lower()) for node in (sent, own))
    return one == other or not (sent.known and own.known)


def _against_azapi(block: AzapiBlock, first: AzapiBlock) -> Iterator[Fault]:
    kept = tuple(f"{item.data}." for item in first.arguments["ignore_body_changes"].elements() or ())
    for path, sent in _differences(block.body, first.body, ()):
        dotted = printable(".".join(path))
        if not ignores(first.instance, f"body.{dotted}") and not f"{dotted}.".startswith(kept):
            message = f"{first.instance.address} gives {dotted} another value, so each apply undoes the other."
            remedy = f"Set it in one place, or put body.{dotted} in that block's ignore_changes."
            yield Fault(TWO_OWNERS.id, block.instance, sent.where, message, remedy, secret="secrets" in path)


def _differences(sent: hcl.Node, own: hcl.Node, path: Path) -> Iterator[tuple[Path, hcl.Node]]:
    if sent.marked or own.marked or sent.data is None or own.data is None:
        return
    if isinstance(sent.data, dict) and isinstance(own.data, dict):
        for key in sent.data:
            yield from _differences(sent[key], own[key], (*path, key))
    elif sent.known and own.known and not sent.sensitive and sent.value != own.value:
        yield path, sent
