"""What azurerm asks of its own arguments, and checks only in a real plan or part-way through an apply."""

from collections.abc import Callable, Iterator

from wizard.azure import addresses, azurerm, regions, sources
from wizard.azure.azurerm_arguments import ARGUMENTS, ELSEWHERE, RESOURCES
from wizard.deployment import Deployment, Hosted, Written
from wizard.deployment.findings import Finding, advice, error, warning
from wizard.deployment.values import Origin, known, need
from wizard.rules.common import by_azurerm
from wizard.rules.engine import Findings, Topic, also
from wizard.wording import did_you_mean, listing, shown

rule = Topic("The azurerm provider").rule


def _at_path(block: Written, path: str) -> Iterator[tuple[Written, str]]:
    """Each block that could hold the argument at a dotted path, with the argument's name."""
    parent, _, name = path.rpartition(".")
    return ((holder, name) for holder in block.blocks(parent))


@rule("azurerm-version", Written, sources.AZURERM_UPGRADE)
def azurerm_version(block: Written, deployment: Deployment) -> Findings:
    """The arguments suit the azurerm version that the lock file or the constraint selects.

    Version 5 removed some and requires others, and `terraform init` takes the newest version that is allowed.
    """
    majors = deployment.azurerm_majors
    if 5 in majors:
        for at, fault, remedy in _faults_on_5(block):
            if majors == (5,):
                yield error(at, f"azurerm 5 {fault}.", remedy)
            else:
                message = f"azurerm 5 {fault}, and nothing here keeps Terraform from selecting that version."
                yield warning(at, message, f'{remedy} Or stay on version 4, with the constraint "~> 4.0".')
    elif majors:
        for name, remedy in azurerm.NEW_IN_5.get(block.type, {}).items():
            if name in block.spelled:
                yield error(
                    block.spelled[name], f"{name} came with azurerm 5, and this is version {majors[-1]}.", remedy
                )


def _faults_on_5(block: Written) -> Iterator[tuple[Origin, str, str]]:
    for path, remedy in azurerm.REMOVED_IN_5.get(block.type, {}).items():
        for holder, name in _at_path(block, path):
            if name in holder.spelled:
                yield holder.spelled[name], f"no longer has {name}", remedy
    for path, older in azurerm.REQUIRED_IN_5.get(block.type, {}).items():
        for holder, name in _at_path(block, path):
            if holder.lacks(name) and older not in holder.spelled:
                yield holder.at, f"requires {name}", "Set it."
    if block.type == "storage_account" and (tls := block.values.get("min_tls_version")) in azurerm.OLD_TLS:
        yield block.origin("min_tls_version"), f"no longer accepts {tls}", "Use TLS1_2."
    if block.type == "container_app_environment" and block.lacks("logs_destination"):
        if block.has("log_analytics_workspace_id"):
            fault = "refuses a workspace ID without logs_destination, while planning"
            yield block.spelled["log_analytics_workspace_id"], fault, 'Add logs_destination = "log-analytics".'
        elif block.values.get("logs_destination") == "":
            yield block.origin("logs_destination"), "refuses an empty logs_destination", "Leave it out."


@rule("azurerm-arguments", Written, sources.AZURERM_SERVICES)
def azurerm_arguments(block: Written, _: Deployment) -> Findings:
    """Arguments that azurerm wants together are together, those that it wants apart are apart, and all are in range.

    It checks many of these only in a real plan or during the apply, and none that come from variables in `validate`.
    """
    for given, wanted in azurerm.NEEDS.get(block.type, ()):
        for holder, name in _at_path(block, wanted):
            if block.has(given) and holder.lacks(name) and not _has_own_rule(block, given):
                remedy = f"Add {name}." if "." in wanted else f"Give {name}, or leave {given} out (null, not false)."
                yield error(block.spelled[given], f"azurerm takes {given} only together with {name}.", remedy)
    path, options = azurerm.ONE_OF.get(block.type, ("", ()))
    for holder in block.blocks(path) if options else ():
        if sum(map(holder.has, options)) > 1 or all(map(holder.lacks, options)):
            yield error(holder.at, f"azurerm wants exactly one of {listing(options)} here.", "Give one, and only one.")
    for path, (low, high) in azurerm.RANGES.get(block.type, {}).items():
        for holder, name in _at_path(block, path):
            if isinstance(value := need(holder.values.get(name)), int) and not low <= value <= high:
                message = f"{name} is {value:,}, but must be from {low} to {high}."
                yield error(holder.origin(name), message, f"Make it from {low} to {high}.")


def _has_own_rule(block: Written, name: str) -> bool:
    """Being internal or zone-redundant without a subnet is Azure's concern, and is reported as such."""
    return block.values[name] is True


@also("azurerm-arguments", Written)
def arguments_agree(block: Written, _: Deployment) -> Findings:
    if test := _BY_TYPE.get(block.type):
        yield from test(block)


@also("azurerm-arguments", Written)
def identity_agrees(block: Written, _: Deployment) -> Findings:
    for identity in block.blocks("identity") if block.type.startswith("container_") else ():
        kind = identity.values.get("type")
        if kind == "SystemAssigned" and identity.has("identity_ids"):
            remedy = 'Write type = "SystemAssigned, UserAssigned", or remove them.'
            yield _clash(identity, "type", "identity_ids are given, but the type is SystemAssigned.", remedy)
        elif kind == "UserAssigned" and identity.lacks("identity_ids"):
            # Whether Azure refuses this is unconfirmed.
            message = "The identity's type is UserAssigned, but identity_ids names none."
            yield warning(identity.origin("type"), message, "Name one, or leave the block out.")


def _clash(block: Written, name: str, message: str, remedy: str) -> Finding:
    return error(block.origin(name), message, remedy)


def _environment(block: Written) -> Findings:
    destination, workspace = need(block.values.get("logs_destination")), "log_analytics_workspace_id"
    if destination == "log-analytics" and block.lacks(workspace):
        yield _clash(block, "logs_destination", f"Logs go to Log Analytics, but {workspace} is not set.", "Set it.")
    if destination == "azure-monitor" and block.has(workspace):
        remedy = "Remove it, and name the workspace in a diagnostic setting."
        yield _clash(block, "logs_destination", f"With azure-monitor, azurerm refuses {workspace}.", remedy)


def _group(block: Written) -> Findings:
    if isinstance(subnets := block.values.get("subnet_ids"), list) and len(subnets) > 1:
        yield _clash(block, "subnet_ids", f"The group has {len(subnets)} subnets, and may have one.", "Keep one.")
    share = ("share_name", "storage_account_name", "storage_account_key")
    for volume in (*block.blocks("container.volume"), *block.blocks("init_container.volume")):
        empty = need(volume.values.get("empty_dir")) in (True, "true")
        given = empty + volume.has("git_repo") + volume.has("secret") + any(map(volume.has, share))
        if given > 1 or (not empty and all(map(volume.lacks, ("git_repo", "secret", *share)))):
            message = "A volume must be exactly one of an empty directory, a Git repository, secrets and a file share."
            yield error(volume.at, message, "Keep the arguments of one kind.")
        elif any(map(volume.has, share)) and (missing := [name for name in share if volume.lacks(name)]):
            yield error(volume.at, f"This file share lacks {listing(missing)}.", "Give the share, its account and key.")


def _registry(block: Written) -> Findings:
    values, sku = block.values, need(block.values.get("sku"))
    premium = [name for name in azurerm.PREMIUM_REGISTRY_SWITCHES if values.get(name) is True]
    premium += [name for name in azurerm.PREMIUM_REGISTRY_SETTINGS if block.has(name) and values[name] != 0]
    if any(item.values.get("enabled") is not False for item in block.blocks("encryption")):
        premium.append("encryption")
    if values.get("trust_policy_enabled") is True:
        premium.append("trust_policy_enabled")
    if values.get("export_policy_enabled") is False:
        premium.append("export_policy_enabled")
        if values.get("public_network_access_enabled") in (None, True):
            message = "Export can be turned off only when public network access is off."
            yield _clash(block, "export_policy_enabled", message, "Turn public access off too.")
    for name in premium if sku in ("Basic", "Standard") else ():
        message = f"As it is set, {name} needs the Premium tier, and the registry is {sku}."
        yield error(block.spelled[name], message, "Choose Premium, or leave it out.")
    if sku == "Basic" and values.get("anonymous_pull_enabled") is True:
        yield _clash(block, "anonymous_pull_enabled", "A Basic registry has no anonymous pull.", "Choose Standard.")
    for replica in block.blocks("georeplications"):
        home, there = (regions.normalise(str(need(item.values.get("location")))) for item in (block, replica))
        if home == there:
            yield _clash(replica, "location", f"The registry is in {home} already.", "Replicate to another region.")


def _subnet(block: Written) -> Findings:
    if block.has("sharing_scope") and need(block.values.get("default_outbound_access_enabled")) in (None, True):
        remedy = "Set default_outbound_access_enabled = false."
        yield _clash(block, "sharing_scope", "A shared subnet cannot have default outbound access.", remedy)


def _nat_gateway(block: Written) -> Findings:
    if block.has("zones") and need(block.values.get("sku_name")) == "StandardV2":
        yield _clash(block, "zones", "A StandardV2 NAT gateway is in every zone, and takes no zones.", "Remove them.")


def _public_ip(block: Written) -> Findings:
    sku = need(block.values.get("sku"))
    if sku in ("Standard", "StandardV2") and need(block.values.get("allocation_method")) == "Dynamic":
        yield _clash(block, "allocation_method", f"A {sku} address cannot be Dynamic.", "Make it Static.")
    if block.values.get("sku_tier") == "Global" and sku not in (None, "Standard"):
        yield _clash(block, "sku_tier", f"The Global tier needs the Standard SKU, and this is {sku}.", "Use Standard.")


def _firewall(block: Written) -> Findings:
    configurations = list(block.blocks("ip_configuration"))
    with_subnet = sum(item.has("subnet_id") for item in configurations)
    if with_subnet > 1 or (configurations and all(item.lacks("subnet_id") for item in configurations)):
        message = f"Exactly one ip_configuration must have a subnet_id, and {with_subnet} have."
        yield error(configurations[0].at, message, "Give it in the first one only.")
    for management in block.blocks("management_ip_configuration"):
        if known(name := management.values.get("name")) and any(
            name == item.values.get("name") for item in configurations
        ):
            yield _clash(management, "name", f"An ip_configuration is named {name} too.", "Choose another name.")


def _endpoint(block: Written) -> Findings:
    for connection in block.blocks("private_service_connection"):
        manual = need(connection.values.get("is_manual_connection"))
        if (manual is True and connection.lacks("request_message")) or (
            manual is False and connection.has("request_message")
        ):
            message = "A connection has a request_message if it is manual, and only then."
            yield _clash(connection, "is_manual_connection", message, "Add one." if manual else "Remove it.")


def _workspace(block: Written) -> Findings:
    capacity, reserved = "reservation_capacity_in_gb_per_day", need(block.values.get("sku")) == "CapacityReservation"
    if block.lacks(capacity) if reserved else block.has(capacity):
        message = f"A workspace has {capacity} if its SKU is CapacityReservation, and only then."
        yield _clash(block, "sku", message, "Set it." if reserved else "Remove it.")


def _storage_account(block: Written) -> Findings:
    kind = need(block.values.get("account_kind", "StorageV2"))
    if block.has("access_tier") and kind not in azurerm.TIERED_STORAGE:
        yield _clash(block, "access_tier", f"A {kind} account has no access tier.", "Remove it.")
    if block.values.get("is_hns_enabled") is True and kind not in azurerm.HIERARCHICAL_STORAGE:
        yield _clash(block, "is_hns_enabled", f"A {kind} account has no hierarchical namespace.", "Use StorageV2.")


_BY_TYPE: dict[str, Callable[[Written], Findings]] = {
    "container_app_environment": _environment,
    "container_group": _group,
    "container_registry": _registry,
    "firewall": _firewall,
    "log_analytics_workspace": _workspace,
    "nat_gateway": _nat_gateway,
    "private_endpoint": _endpoint,
    "public_ip": _public_ip,
    "storage_account": _storage_account,
    "subnet": _subnet,
}


@also("perpetual-diff", Written)
def written_diffs(block: Written, _: Deployment) -> Findings:
    for delegation in block.blocks("delegation.service_delegation") if block.type == "subnet" else ():
        action = addresses.DELEGATED_ACTIONS.get(str(delegation.values.get("name")))
        actions = delegation.values.get("actions", [])
        if action and not block.ignores("delegation") and isinstance(actions, list) and actions != [action]:
            for item in actions:
                need(item)
            message = f"Azure reports this delegation's actions as {action} alone, so each plan shows a change."
            yield warning(delegation.origin("actions"), message, f'Write actions = ["{action}"].')
    for secret in block.blocks("secret") if block.type in ("container_app", "container_app_job") else ():
        if secret.has("value") and secret.has("key_vault_secret_id") and not block.ignores("secret"):
            message = "This secret has a value beside its key vault address. The value is ignored, and never read back."
            yield warning(secret.at, message, "Remove the value.")


@rule("group-volume-repeated", Written, sources.AZURERM_CONTAINERS)
def group_volume_repeated(block: Written, _: Deployment) -> Findings:
    """In a container group, each mount of a share, repository or secret has a volume name of its own.

    azurerm merges only empty directories, and sends the other kinds once for each mount.
    """
    names: set[object] = set()
    for volume in block.blocks("container.volume") if block.type == "container_group" else ():
        name = volume.values.get("name")
        if isinstance(name, str) and need(volume.values.get("empty_dir")) not in (True, "true"):
            if name in names:
                yield warning(
                    volume.origin("name"), f"The volume {name} is sent twice.", "Name each mount differently."
                )
            names.add(name)


@rule("provider-registration", Written, sources.AZURERM_SERVICES)
def provider_registration(block: Written, deployment: Deployment) -> Findings:
    """The provider block registers Microsoft.App.

    None of azurerm's own sets includes it, so the first apply fails on a subscription that has never used it.
    """
    if block.type != "provider" or "alias" in block.values or not set(deployment.azurerm_majors) & {4, 5}:
        return
    opted_out = block.values.get("resource_provider_registrations") == "none"
    listed = need(block.values.get("resource_providers_to_register", []))
    if (opted_out and not listed) or not isinstance(listed, list) or azurerm.APPS_NAMESPACE in listed:
        return
    if any(not item.existing and by_azurerm(item, deployment) for item in deployment.all(Hosted)):
        message = f"azurerm does not register {azurerm.APPS_NAMESPACE}, which a new subscription needs."
        yield advice(block.at, message, f'Add "{azurerm.APPS_NAMESPACE}" to resource_providers_to_register.')


@rule("argument-unknown", Written, sources.AZURERM_APPS)
def argument_unknown(block: Written, _: Deployment) -> Findings:
    """An app, a job or an environment has only arguments that azurerm knows, which often differ from Kubernetes's.

    Terraform refuses any other as an unsupported argument. A newer azurerm may have more, so this only warns.
    """
    if block.type in RESOURCES:
        yield from _unknown_in(block, block.type)


def _unknown_in(block: Written, kind: str) -> Findings:
    for name in block.values:
        if name not in ARGUMENTS[kind]:
            usual = ELSEWHERE.get(name)
            guess = f"Did you mean {usual}? " if usual in ARGUMENTS[kind] else did_you_mean(name, ARGUMENTS[kind])
            message = f"azurerm has no {shown(name)} in {kind}."
            at = block.spelled.get(name, block.at)
            yield warning(at, message, f"{guess}terraform validate tells whether your version has it.")
        elif name in ARGUMENTS:
            for nested in block.blocks(name):
                yield from _unknown_in(nested, name)
