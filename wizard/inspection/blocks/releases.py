"""What the selected release of a provider lacks or gets wrong, and the API versions that Azure has retired.

Source: both providers' changelogs, unless a row names another.
"""

from collections.abc import Iterator
from typing import NamedTuple

from wizard import hcl
from wizard.inspection.blocks.folder import AzapiBlock, Fault, Folder, is_stable, nodes_at
from wizard.rules.providers.blocks import API_VERSION, AZAPI_VERSION, PROVIDER_RELEASE

_APP, _JOB = "azurerm_container_app", "azurerm_container_app_job"
_ENVIRONMENT = "azurerm_container_app_environment"
_CONTAINERS = "body.properties.template.containers"
_AZAPI_BODIES = {"sensitive_body": "2.4", "retry": "2.0", "list_unique_id_property": "2.9"}
# The release that an argument came with. The empty path is the resource itself.
SINCE = {
    _APP: {
        "ingress.exposed_port": "3.79",
        "workload_profile_name": "3.85",
        "template.init_container": "3.85",
        "template.http_scale_rule": "3.74",
        "template.tcp_scale_rule": "3.74",
        "template.custom_scale_rule": "3.74",
        "template.azure_queue_scale_rule": "3.74",
        "ingress.ip_security_restriction": "3.87",
        "secret.key_vault_secret_id": "3.98",
        "max_inactive_revisions": "4.6",
        "template.container.readiness_probe.initial_delay": "4.7",
        "template.container.startup_probe.initial_delay": "4.7",
        "template.termination_grace_period_seconds": "4.16",
        "template.container.volume_mounts.sub_path": "4.18",
        "ingress.client_certificate_mode": "4.19",
        "template.volume.mount_options": "4.22",
        "ingress.cors": "4.35",
        "template.cooldown_period_in_seconds": "4.54",
        "template.polling_interval_in_seconds": "4.54",
        "template.custom_scale_rule.identity_id": "4.69",
    },
    _JOB: {
        "": "3.103",
        "secret.key_vault_secret_id": "3.107",
        "template.volume.mount_options": "4.22",
        "template.container.volume_mounts.sub_path": "4.35",
        "event_trigger_config.scale.rules.identity_id": "4.73",
    },
    _ENVIRONMENT: {
        "zone_redundancy_enabled": "3.74",
        "workload_profile": "3.84",
        "infrastructure_resource_group_name": "3.92",
        "mutual_tls_enabled": "3.106",
        "logs_destination": "4.17",
        "identity": "4.37",
        "public_network_access": "4.50",
    },
    f"{_APP}_custom_domain": {"": "3.95"},
    f"{_ENVIRONMENT}_custom_domain": {"": "3.103"},
    f"{_ENVIRONMENT}_certificate": {"certificate_key_vault": "4.55"},
    f"{_ENVIRONMENT}_managed_certificate": {"": "4.69"},
    "azapi_resource": _AZAPI_BODIES
    | {
        "replace_triggers_refs": "2.0",
        "replace_triggers_external_values": "2.0",
        "sensitive_body_version": "2.5",
        "ignore_null_property": "2.5",
        "ignore_other_items_in_list": "2.9",
    },
    "azapi_update_resource": _AZAPI_BODIES | {"replace_triggers_external_values": "2.9"},
    "azapi_resource_action": {"retry": "2.0", "sensitive_response_export_values": "2.3", "ignore_not_found": "2.9"},
}
REMOVED_IN_AZAPI_2 = {
    "removing_special_chars": "Remove those characters from the name yourself.",
    "ignore_body_changes": "Use lifecycle's ignore_changes. From 2.12, azapi_resource has the argument again.",
    "default_naming_prefix": "Put it in each resource's name.",
    "default_naming_suffix": "Put it in each resource's name.",
    "enable_hcl_output_for_data_source": "Remove it: every output is an object now.",
}


class Bug(NamedTuple):
    types: tuple[str, ...]
    first: str
    mended: str
    effect: str
    path: str = ""
    """An argument without which it does not show."""


BUGS = (
    # hashicorp/terraform-provider-azurerm#33433
    Bug((_APP, _JOB, _ENVIRONMENT), "5.5", "5.9", "reports a failure after deleting an app, a job or an environment"),
    # learn.microsoft.com/azure/key-vault/general/migrate-api-version
    Bug(("azurerm_key_vault",), "0", "4.81", "calls a Key Vault API version that stops on 2027-02-27"),
    Bug((_APP, _JOB), "0", "3.103", "cannot remove a secret from an app", "secret"),
    Bug((f"{_APP}_custom_domain",), "3.95", "3.97", "sends the app back without its secrets when it adds a domain"),
    # hashicorp/terraform-provider-azurerm#29244
    Bug((_ENVIRONMENT,), "4.25", "4.27", "updates an environment without its log key", "log_analytics_workspace_id"),
    Bug((_ENVIRONMENT,), "4.37", "4.39", "leaves an environment's identity out of an update", "identity"),
    Bug((_JOB,), "4.7", "4.62", "never sends this delay", "template.container.startup_probe.initial_delay"),
    Bug((_JOB,), "4.7", "4.62", "never sends this delay", "template.container.readiness_probe.initial_delay"),
    # Azure/terraform-provider-azapi#468
    Bug(("azapi_resource",), "1.13.0", "1.13.1", "refuses a fraction of a vCPU", f"{_CONTAINERS}.resources.cpu"),
    Bug(("azapi_resource",), "2.6.0", "2.6.1", "does not retry, and cannot sign in as a managed identity"),
)


class Retired(NamedTuple):
    before: str
    fate: str
    over: bool


# By the start of the type.
RETIRED = {
    # Azure's own list of versions starts with 2022-03-01.
    "microsoft.app/": Retired("2022-03-01", "is no longer served", True),
    # learn.microsoft.com/azure/key-vault/general/migrate-api-version
    "microsoft.keyvault/": Retired("2026-02-01", "stops on 2027-02-27", False),
}
# azapi refuses the newer version for these (internal/azure/loader.go), unless its validation is off.
_BLOCKED_IN_AZAPI = ("microsoft.keyvault/vaults/secrets", "microsoft.keyvault/vaults/keys")


def faults(folder: Folder) -> Iterator[Fault]:
    yield from _too_new(folder)
    yield from _bugs(folder)
    yield from _from_azapi_1(folder)
    for block in folder.azapi.values():
        yield from _api_version(folder, block)


def has_argument(folder: Folder, resource_type: str, path: str) -> bool:
    return folder.requirement(_provider(resource_type)).reaches(SINCE.get(resource_type, {}).get(path, "0"))


def _provider(resource_type: str) -> str:
    return resource_type.partition("_")[0]


def _selected(requirement: hcl.Requirement) -> str:
    if locked := requirement.selected:
        return f"the lock file selects {locked}"
    return f'the constraint is "{requirement.constraint}"'


def _upgrade(version: str) -> str:
    return f"Allow {version} or later, and run terraform init -upgrade."


def _too_new(folder: Folder) -> Iterator[Fault]:
    for instance in folder.managed:
        provider = _provider(instance.type)
        requirement = folder.requirement(provider)
        for path, version in SINCE.get(instance.type, {}).items():
            if not requirement.reaches(version) and (node := next(nodes_at(instance.body, path), None)):
                name, rule = path.rpartition(".")[2], f"{provider}-version"
                message = f"{name or instance.type} came with {provider} {version}, and {_selected(requirement)}."
                where = instance.argument_places.get(path, node.where)
                yield Fault(rule, instance, where, message, _upgrade(version), True, "sensitive" in path)


def _bugs(folder: Folder) -> Iterator[Fault]:
    for bug in BUGS:
        requirement = folder.requirement(provider := _provider(bug.types[0]))
        if requirement.reaches(bug.first) and not requirement.reaches(bug.mended):
            hit = (item for item in folder.managed if item.type in bug.types and any(nodes_at(item.body, bug.path)))
            if instance := next(hit, None):
                message = f"Before {bug.mended}, {provider} {bug.effect}, and {_selected(requirement)}."
                yield Fault(PROVIDER_RELEASE.id, instance, instance.where, message, _upgrade(bug.mended))


def _from_azapi_1(folder: Folder) -> Iterator[Fault]:
    requirement = folder.requirement("azapi")
    is_2, only_2 = requirement.reaches("2"), not requirement.allows_major(1)
    stay = "" if only_2 else ' Nothing here keeps Terraform from selecting it; "~> 1.15" would.'
    for block in folder.azapi.values():
        instance, body = block.instance, block.arguments["body"]
        where = instance.argument_places.get("body", body.where)
        if is_2 and block.body_is_text:
            message = f"From azapi 2, a body is an object, and a JSON string is refused.{stay}"
            yield Fault(AZAPI_VERSION.id, instance, where, message, "Remove jsonencode() around it.", only_2)
        elif isinstance(body.data, dict) and not requirement.reaches("1.13"):
            message = f"Before azapi 1.13, a body is a JSON string, and {_selected(requirement)}."
            yield Fault(AZAPI_VERSION.id, instance, where, message, _upgrade("2.0"), True)
    for instance in (*folder.azapi, *folder.azapi_providers) if is_2 else ():
        for name, where in instance.argument_places.items():
            back = (instance.type, name) == ("azapi_resource", "ignore_body_changes") and requirement.reaches("2.12")
            if name in REMOVED_IN_AZAPI_2 and not back:
                message = f"azapi 2 no longer has {name}.{stay}"
                yield Fault(AZAPI_VERSION.id, instance, where, message, REMOVED_IN_AZAPI_2[name], only_2)


def _api_version(folder: Folder, block: AzapiBlock) -> Iterator[Fault]:
    where, version = block.arguments["type"].where, block.version
    for start, retired in RETIRED.items():
        if block.kind.startswith(start) and version and version < retired.before:
            newest = next((item for item in reversed(block.apis) if is_stable(item)), retired.before)
            remedy = f"Use {newest}."
            if block.validated and block.kind in _BLOCKED_IN_AZAPI:
                remedy = f"Use {newest}, with schema_validation_enabled = false."
            message = f"The API version {version} {retired.fate}."
            yield Fault(API_VERSION.id, block.instance, where, message, remedy, retired.over)
    if block.validated and block.api and not folder.requirement("azapi").reaches("2.13"):
        from wizard.azure import arm_types

        if not arm_types.in_azapi(block.api) or (block.kind in _BLOCKED_IN_AZAPI and version >= "2026-02-01"):
            message = f"azapi refuses the API version {version} here, and {_selected(folder.requirement('azapi'))}."
            yield Fault(API_VERSION.id, block.instance, where, message, "Set schema_validation_enabled = false.", True)
