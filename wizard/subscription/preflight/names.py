"""Whether the names that must be unique in all of Azure are free."""

from wizard import deployment as d
from wizard.azure import regions, services, sources, subscriptions
from wizard.deployment.findings import advice, error
from wizard.deployment.values import answer
from wizard.kinds import kind_of
from wizard.rules.engine import Findings
from wizard.subscription.errors import AzureError
from wizard.subscription.preflight.engine import question
from wizard.subscription.preflight.facts import Facts
from wizard.subscription.replies import Reply, at, understood
from wizard.subscription.resources import version_of

_RENAME = "Change the project's name, or its naming pattern."


class _Availability(Reply):
    name_available: bool
    reason: str | None = None
    message: str | None = None


class _DeletedVault(Reply):
    name: str
    location: str = at("properties.location")
    purged: str = at("properties.scheduledPurgeDate")


def _name_check(resource: d.Resource) -> str | None:
    if service := services.with_arm_type(kind_of(resource).arm_type):
        return service.name_check
    return subscriptions.NAME_CHECK if isinstance(resource, d.Registry | d.Vault) else None


def _global(deployment: d.Deployment) -> list[d.Resource]:
    return [item for item in deployment.created if _name_check(item)]


def _deleted(vault: d.Resource, facts: Facts) -> _DeletedVault | None:
    listed = facts.listed(f"{facts.place.scope}/providers/Microsoft.KeyVault/deletedVaults", version_of(vault))
    found = (understood(_DeletedVault, item) for item in listed.result())
    return next((item for item in found if item.name.lower() == facts.place.name(vault).lower()), None)


@question("name-taken", "The name of the {}", _global, sources.NAMES)
def name_taken(resource: d.Resource, facts: Facts) -> Findings:
    """A name that must be unique in all of Azure is free, or is this deployment's own.

    Otherwise the apply stops part-way.
    """
    arm_type, name = kind_of(resource).arm_type, facts.place.name(resource)
    path = f"{facts.place.scope}/providers/{arm_type.partition('/')[0]}/{_name_check(resource)}"
    facts.group_contents()
    reply = facts.ask(path.format(region=facts.region), version_of(resource), {"name": name, "type": arm_type})
    verdict = understood(_Availability, reply.result())
    if verdict.name_available or facts.is_deployed(resource):
        return
    try:
        if isinstance(resource, d.Vault) and _deleted(resource, facts):
            return
    except AzureError as failure:
        raise AzureError(f"It is in use, perhaps by a deleted vault of yours. {failure}", failure.status) from None
    why = "is taken" if verdict.reason == "AlreadyExists" else f"is refused: {(verdict.message or '').rstrip('.')}"
    yield error(answer("name"), f"The {resource.NOUN}'s name, {name}, {why}.", _RENAME)


def _new_vaults(deployment: d.Deployment) -> list[d.Vault]:
    return [item for item in deployment.all(d.Vault) if not item.existing]


@question("vault-deleted", "Whether the {} was deleted before", _new_vaults, subscriptions.DELETED_VAULTS)
def vault_deleted(vault: d.Vault, facts: Facts) -> Findings:
    """No deleted vault holds the new one's name, unless the provider can recover it.

    A deleted vault keeps its name until it is purged. azurerm recovers one of the same region, and azapi does not.
    """
    if not (deleted := _deleted(vault, facts)):
        return
    message = f"A deleted key vault holds the name {deleted.name} until {deleted.purged[:10]}."
    if facts.deployment.provider == "azurerm" and regions.normalise(deleted.location) == facts.region:
        yield advice(vault.at, message, "Terraform will recover it, with the secrets that it had.")
    else:
        remedy = f"Run `az keyvault recover --name {deleted.name}` and import it, or purge it. {_RENAME}"
        yield error(vault.at, message, remedy)
