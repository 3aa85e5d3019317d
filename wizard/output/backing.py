"""What the templates ask about the services and the secrets."""

from wizard import deployment as d
from wizard.azure.services import offered, with_arm_type
from wizard.deployment.values import Reference, Variable, ingredients
from wizard.kinds import is_secret, kind_of
from wizard.output.dialect import Dialect
from wizard.wording import listing


def services(deployment: d.Deployment) -> list[d.Resource]:
    """Those that the answers list, and a new vault."""
    return [
        item
        for item in deployment.resources
        if kind_of(item).access and (item.at.path[:1] == ("services",) or item.at.path == ("key_vault",))
    ]


def name(service: d.Resource, deployment: d.Deployment) -> str:
    path = service.at.path
    return deployment.service_names[int(path[1])] if path[0] == "services" else service.label


def servers(deployment: d.Deployment) -> list[tuple[str, str]]:
    """The name and the kind of each database server that it creates."""
    created = (item for item in services(deployment) if isinstance(item, d.DatabaseServer) and not item.existing)
    return [
        (name(item, deployment), record.kind) for item in created if (record := with_arm_type(kind_of(item).arm_type))
    ]


def users(service: d.Resource, deployment: d.Deployment) -> str:
    linked = (item for item in deployment.all(d.Workload) if any(link.service is service for link in item.connections))
    return listing(f"`{item.name}`" for item in linked) or "Nothing yet"


def reach(service: d.Resource) -> str:
    if service.existing:
        return "Whoever could before"
    if getattr(service, "public", True) is False:
        return "Only the VNet"
    record = with_arm_type(kind_of(service).arm_type)
    return _sentence(record.open_to if record else "the internet")


def guard(service: d.Resource) -> str:
    record = with_arm_type(kind_of(service).arm_type)
    return _sentence(record.guarded_by if record else "an identity with a role")


def _sentence(words: str) -> str:
    return words[0].upper() + words[1:]


def created_kinds(deployment: d.Deployment) -> list[str]:
    """The kinds of service that it creates, each of which may have sections in `common/services/`."""
    types = {kind_of(item).arm_type for item in services(deployment) if not item.existing}
    return [kind for kind, record in offered().items() if record.arm_type in types]


def in_the_state(deployment: d.Deployment) -> list[str]:
    """Nothing for a design that has neither services, nor references, nor secrets of Terraform's making."""
    keyed = {value.resource for value in deployment.attributes if is_secret(value)} & set(services(deployment))
    held = [f"The generated secret `{item.name}`" for item in deployment.all(d.Password)]
    held += [f"The key of `{name(item, deployment)}`" for item in deployment.resources if item in keyed]
    # azurerm has no write-only form of an app's secret.
    given = [secret.value for secret in deployment.all(d.Secret)] if deployment.provider == "azurerm" else []
    held += dict.fromkeys(f"`{value.address}`" for value in given if isinstance(value, Reference))
    variables = (item for value in given for item in ingredients(value) if isinstance(item, Variable))
    return [*held, *dict.fromkeys(f"`var.{item.name}`" for item in variables)] if held else []


def retention_blocks(resource: d.Resource, tf: Dialect) -> dict[str, str]:
    """With azapi, the blocks that update a storage account's services, each with the service's name."""
    if not isinstance(resource, d.StorageAccount) or not tf.by_azapi(resource):
        return {}
    days = {"blob": resource.blob_retention_days, "file": resource.share_retention_days}
    return {f"azapi_update_resource.{tf.label(resource)}_{name}s": name for name in days if days[name]}


def has_protection(deployment: d.Deployment) -> bool:
    stores = (item for item in deployment.created if isinstance(item, d.DatabaseServer | d.StorageAccount))
    return deployment.protects_data and any(stores)
