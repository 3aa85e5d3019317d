"""Secrets in a vault that the same configuration creates: who writes them, and when."""

from wizard import deployment as d
from wizard.azure import backing, roles, sources
from wizard.deployment.findings import Finding, warning
from wizard.deployment.values import known, need, seen
from wizard.deployment.wiring import StoredSecret
from wizard.rules.common import within
from wizard.rules.engine import Findings, Topic, about, also
from wizard.rules.uses import admits_nobody, all_endpoints
from wizard.wording import count, did_you_mean, shown

rule = Topic("Secrets").rule
_WRITING = ("Key Vault Secrets Officer", "Key Vault Certificates Officer", "Key Vault Administrator")


def _stored_in(vault: d.Vault, deployment: d.Deployment) -> list[StoredSecret]:
    return [item for item in deployment.wiring.stored if item.vault is vault]


@rule("vault-secret-missing", d.Hosted, sources.apps_issue(1174))
def vault_secret_missing(workload: d.Hosted, deployment: d.Deployment) -> Findings:
    """A secret that is read from a new vault is written there first, with a value.

    Azure fetches it while it creates the workload, and otherwise says "Unable to get value using Managed identity".
    """
    by_vault: dict[d.Vault, list[d.Secret]] = {}
    for secret in seen(workload.secrets) if workload.address else ():
        if isinstance(secret.vault, d.Vault) and not secret.vault.existing and secret.vault_secret:
            by_vault.setdefault(secret.vault, []).append(secret)
    for vault, secrets in by_vault.items():
        yield from _unwritten(secrets, vault, workload, deployment)


def _unwritten(secrets: list[d.Secret], vault: d.Vault, workload: d.Hosted, deployment: d.Deployment) -> Findings:
    wiring, wanted = deployment.wiring, {need(secret.vault_secret): secret for secret in secrets}
    blocks = [item.block for item in wiring.stored if need(item.vault) is vault]
    blocks += [item for item in deployment.all(d.VaultSecret) if need(item.vault) is vault]
    written = {need(block.name).lower(): block for block in blocks}
    for name, secret in wanted.items():
        if (block := written.get(str(name).lower())) and not wiring.waits(workload, block):
            message = f"The {workload.title} may be created before its secrets are in the {vault.title}."
            yield warning(secret.at, message, f"Take the address from {block.address}, or add that to depends_on.")
            break
    missing = [str(name) for name in wanted if str(name).lower() not in written]
    if missing and not any(wiring.waits(workload, script) for script in wiring.scripts):
        deployment.need_complete()
        more = f" or {count(len(missing) - 1, 'other secret')}" if len(missing) > 1 else ""
        message = f"The {vault.title} is new, and nothing here puts {shown(missing[0])}{more} in it."
        remedy = f"{did_you_mean(missing[0], written)}Write each secret there before the workload."
        yield warning(wanted[missing[0]].at, message, remedy)


@also("vault-secret-missing", d.Vault)
def vault_secret_empty(vault: d.Vault, deployment: d.Deployment) -> Findings:
    readers = {deployment.owners[secret] for secret in deployment.linked(d.Secret, "vault", vault)}
    for item in _stored_in(vault, deployment):
        if item.empty and any(deployment.wiring.waits(workload, item.block) for workload in readers):
            yield _on(item, "This secret is empty, and no workload can refer to an empty one.", "Give it a value.")


def _on(secret: StoredSecret, message: str, remedy: str) -> Finding:
    return about(secret.block, warning(secret.block.at, message, remedy))


@rule("vault-not-writable", d.Vault, sources.azurerm_issue(17015))
def deployer_without_right(vault: d.Vault, deployment: d.Deployment) -> Findings:
    """Whoever runs Terraform has a right to a new vault's secrets, and a way through its firewall, before writing one.

    azurerm writes as any client does, and Owner is not enough. It fails with ForbiddenByRbac or ForbiddenByFirewall.
    """
    if not (stored := _stored_in(vault, deployment)):
        return
    deployment.need_complete()
    rbac = need(vault.rbac)
    sufficient = _WRITING if rbac else (roles.ACCESS_POLICY,)
    # A principal that is not one of the workloads' own may be the deployer.
    grants = [
        item
        for item in deployment.all(d.RoleAssignment)
        if not (known(item.principal) and not item.principal.existing)
        and (item.role in sufficient or not known(item.role) or (rbac and item.role not in roles.WELL_KNOWN))
        and (item.scope in (vault, vault.group) or not known(item.scope) or item.scope.existing)
    ]
    if not grants:
        right = f"the role {_WRITING[0]}" if rbac else "an access policy with Get and Set"
        message = f"Nothing here lets whoever runs Terraform write secrets in the {vault.title}."
        yield _on(stored[0], message, f"Give that principal {right}, and make the secrets depend on it.")
    elif late := [item for item in stored if not any(deployment.wiring.waits(item.block, grant) for grant in grants)]:
        message = f"This secret may be written before the deployer has its right in the {vault.title}."
        yield _on(late[0], message, f"Add {grants[0].address} to the depends_on of each of the vault's secrets.")


@also("vault-not-writable", d.Vault)
def deployer_shut_out(vault: d.Vault, deployment: d.Deployment) -> Findings:
    gate, stored = deployment.wiring.gates.get(vault), _stored_in(vault, deployment)
    if not gate or not stored or not admits_nobody(gate):
        return
    endpoints = all_endpoints(vault, deployment)
    if late := [item for item in stored if not any(deployment.wiring.waits(item.block, way) for way in endpoints)]:
        message = f"The {vault.title} is closed to the internet, and this secret does not wait for a private endpoint."
        remedy = (
            "Admit the deployer's address, or run Terraform in the VNet and make the secrets depend on the endpoint."
        )
        yield _on(late[0], message, remedy)


@rule("vault-retention", d.Vault, f"{sources.AZURERM_SERVICES}/keyvault")
def vault_retention(vault: d.Vault, _: d.Deployment) -> Findings:
    """A deleted vault is kept for 7 to 90 days.

    The provider and Azure refuse any other period.
    """
    yield from within(vault, "retention_days", "The number of days", *backing.VAULT_RETENTION_DAYS)


@rule("vault-secret-undeletable", d.VaultSecret, "https://github.com/Azure/terraform-provider-azapi/issues/879")
def vault_secret_undeletable(secret: d.VaultSecret, _: d.Deployment) -> Findings:
    """With azapi, a vault's secret is written by an action, and not as a resource.

    Azure Resource Manager cannot delete one, so a destroy fails with DisallowedResourceOperation.
    """
    if "azapi_resource." in (secret.address or ""):
        message = f"Terraform can write the {secret.title} this way, but never destroy it."
        yield warning(secret.at, message, 'Use azapi_resource_action with method = "PUT".')
