"""The older shapes that a deployed folder keeps, and how each shows in its Terraform. See `Planner.keeps`."""

from collections.abc import Iterable, Iterator

from wizard.azure import front_ends
from wizard.deployment import (
    App,
    Cache,
    DatabaseServer,
    Deployment,
    DnsLink,
    DnsZone,
    Environment,
    Foreign,
    Identity,
    Resource,
    RoleAssignment,
    ScaleRule,
    ServerSetting,
    Share,
    StorageAccount,
    Vault,
)
from wizard.deployment.express import lacking_in_express
from wizard.deployment.front_door import FrontDoor
from wizard.deployment.sign_in import SignIn
from wizard.deployment.values import Maybe, seen
from wizard.kinds import KINDS, kind_of, parent_of

STANDARD_FRONT_DOOR = "standard-front-door"
UNNAMED_MODE = "unnamed-mode"
ENVIRONMENT_BY_AZAPI = "environment-by-azapi"
UNLINKED_HUB = "unlinked-hub"
WHOLE_VAULT = "whole-vault"
SHARED_SCALERS = "shared-scalers"
AUTOMATIC_VNET = "automatic-vnet"
PUBLIC_SHARES = "public-shares"
PUBLIC_SERVICES = "public-services"
NAMED_PRODUCTION = "named-production"
PURGE_PROTECTION = "purge-protection"
ONCE_CLOSED = "once-closed"
IDENTITY_BY_NAME = "identity-by-name"
# Each of these is followed by a service's name or label.
PUBLIC_SERVICE = "public-service:"
ZONES = "zones:"
ONE_ZONE = "one-zone:"
# This is followed by a server's label, a slash and the name of a setting.
ONCE_SET = "once-set:"
# Each of these is followed by an app's name.
ANY_CLIENT = "any-client:"
PAST_SIGN_IN = "past-sign-in:"
# This is followed by a kind's label, a colon, and the names in its ID, with slashes between them.
SPELLED = "spelled:"
APART = "_own"
"""Ends the label of an identity that would otherwise be that of a workload."""
# How the address of the project's one identity ends, with each provider.
_SHARED = (".this", ".identity")


def kept_in(deployment: Deployment) -> Iterator[str]:
    """For a folder whose record is lost."""
    if any(profile.sku == front_ends.STANDARD for profile in deployment.all(FrontDoor)):
        yield STANDARD_FRONT_DOOR
    if any(isinstance(item, DatabaseServer | Cache) and item.public is True for item in deployment.created):
        yield PUBLIC_SERVICES
    if any(isinstance(share.account, StorageAccount) and share.account.public for share in deployment.all(Share)):
        yield PUBLIC_SHARES
    yield from _zones(deployment)
    for setting in deployment.all(ServerSetting):
        if isinstance(setting.server, DatabaseServer):
            yield f"{ONCE_SET}{_label(setting.server)}/{setting.name}"
    if any(vault.purge_protection is True for vault in deployment.all(Vault)):
        yield PURGE_PROTECTION
    for sign_in in deployment.all(SignIn):
        if isinstance(sign_in.app, App):
            yield f"{PAST_SIGN_IN}{sign_in.app.name}"
            if any(provider.clients == [] for provider in seen(sign_in.providers)):
                yield f"{ANY_CLIENT}{sign_in.app.name}"
    for environment in (item for item in deployment.all(Environment) if not item.existing):
        if environment.internal is False and isinstance(environment.public_access, bool):
            yield ONCE_CLOSED
        if deployment.provider_of(environment) == "azurerm":
            yield from [UNNAMED_MODE] if lacking_in_express(environment, deployment) else []
        elif any(str(item.address).startswith("azurerm_") for item in deployment.created):
            yield ENVIRONMENT_BY_AZAPI
    zones = [zone for zone in deployment.all(DnsZone) if zone.environment]
    if any(len(deployment.linked(DnsLink, "zone", zone)) == 1 for zone in zones):
        yield UNLINKED_HUB
    shared = [item for item in deployment.all(Identity) if item.existing or str(item.address).endswith(_SHARED)]
    for role in deployment.all(RoleAssignment):
        if role.principal in shared and isinstance(role.scope, Vault) and role.scope.existing and not role.secret:
            yield WHOLE_VAULT
    if any(rule.identity in shared for rule in deployment.all(ScaleRule)):
        yield SHARED_SCALERS
    if not any(str(item.address).endswith(APART) for item in deployment.all(Identity)):
        yield IDENTITY_BY_NAME
    for item in deployment.resources:
        if item.existing and not isinstance(item, Foreign):
            yield spelling_pin(type(item), (str(part) for part in names_in_id(item)))


def spelling_pin(kind: type[Resource], names: Iterable[str]) -> str:
    return f"{SPELLED}{KINDS[kind].label}:{'/'.join(names)}"


def names_in_id(resource: Resource) -> list[Maybe[str]]:
    """From its group's to its own."""
    if resource.id:
        return [resource.id.group, *resource.id.names]
    parent = parent_of(resource)
    return [*(names_in_id(parent) if isinstance(parent, Resource) else ()), resource.name]


def _zones(deployment: Deployment) -> Iterator[str]:
    for item in deployment.created:
        if isinstance(item, Environment):
            yield f"{ZONES if item.zone_redundant is True else ONE_ZONE}this"
        elif isinstance(item, DatabaseServer | Cache | StorageAccount):
            label = _label(item)
            spread = item.redundancy == "ZRS" if isinstance(item, StorageAccount) else bool(item.high_availability)
            if label != "this":
                yield f"{ZONES if spread else ONE_ZONE}{label}"


def _label(item: Resource) -> str:
    label = str(item.address).rpartition(".")[2]
    return label.removeprefix(f"{kind_of(item).label}_") if str(item.address).startswith("azapi_") else label
