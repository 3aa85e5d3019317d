"""Well-formed stand-ins for what Azure would report, so that the folder's test needs no account."""

from collections.abc import Iterator
from typing import Any

from wizard import deployment as d
from wizard.azure import addresses, roles
from wizard.deployment.domains import CustomDomain, PublicRecord
from wizard.deployment.sign_in import SignIn
from wizard.deployment.values import known
from wizard.kinds import KINDS, kind_of, rank
from wizard.kinds.record import GUID, Local
from wizard.output.arm_ids import id_parts
from wizard.output.dialect import SUBSCRIPTION, Dialect, reported
from wizard.output.quoting import Code
from wizard.output.switch import Switch
from wizard.output.views import listings, looked_up

_SELDOM_REFERRED_TO = (
    d.Workload,
    d.RoleAssignment,
    d.DnsLink,
    d.DnsRecord,
    d.FirewallRules,
    d.Peering,
    d.EnvironmentStorage,
    PublicRecord,
    CustomDomain,
    SignIn,
)


def subscription(deployment: d.Deployment) -> str:
    """That of the resource group, or the folder's check of the subscription would stop the test."""
    group = deployment.all(d.ResourceGroup)[0]
    return group.id.subscription if group.id and not group.id.reference else GUID


def mock_id(resource: d.Resource, tf: Dialect) -> str:
    stand_ins = {tf.given_id(item): str(item.id.made_up(GUID)) for item in tf.deployment.resources if item.id}
    stand_ins[SUBSCRIPTION] = subscription(tf.deployment)
    return "".join(stand_ins.get(part, "mock") if isinstance(part, Code) else part for part in id_parts(resource, tf))


def overrides(tf: Dialect, switch: Switch | None) -> Iterator[tuple[str, dict[str, Any]]]:
    deployment = tf.deployment
    linked = {value for part in deployment.owners for _, value in part.settings() if isinstance(value, d.Resource)}
    for resource in [*looked_up(deployment), *sorted(deployment.created, key=tf.address)]:
        if isinstance(kind_of(resource).arm, Local):
            continue
        values = _values(resource, tf)
        if len(values) > 1 or resource in linked or not isinstance(resource, _SELDOM_REFERRED_TO):
            yield tf.address(resource), values
    yield from _actions(tf)
    if switch and switch.domain_of:
        domain = KINDS[d.Environment].reports["default_domain"].mock
        yield "data.azapi_resource.environment_before", {"output": {"properties": {"defaultDomain": domain}}}


def _actions(tf: Dialect) -> Iterator[tuple[str, dict[str, Any]]]:
    used = listings(tf.deployment)
    for resource in filter(tf.by_azapi, sorted(used, key=rank)):
        for listing, items in used[resource].items():
            output: dict[str, Any] = {}
            for item in items:
                _put(output, str(item.azapi).split("."), item.mock)
            yield f"data.azapi_resource_action.{tf.listing_label(resource, listing)}", {"sensitive_output": output}


def _values(resource: d.Resource, tf: Dialect) -> dict[str, Any]:
    values: dict[str, Any] = {"id": mock_id(resource, tf)}
    if resource.existing and isinstance(resource, d.Network | d.Environment):
        values["location"] = next((item.location for item in tf.deployment.created if item.location), None)
    if resource.id and tf.by_azapi(resource):
        values["name"] = resource.name
    for name, item in reported(resource).items():
        mock = _depending(resource) if item.mock is None else item.mock
        if name == "range" and isinstance(resource, d.Subnet) and known(resource.cidr):
            mock = [resource.cidr]
        if tf.by_azapi(resource) and item.azapi:
            _put(values, ["output", "properties", *item.azapi.split(".")], mock)
        elif not tf.by_azapi(resource) and item.azurerm and "." not in item.azurerm:
            values[item.azurerm] = mock
    for listing, items in listings(tf.deployment).get(resource, {}).items():
        if listing.of_part and resource.existing and not tf.by_azapi(resource):
            *block, name = str(items[0].azurerm).split(".")
            for attribute, mock in {name: items[0].mock, **items[0].mocked_with}.items():
                _put(values, [*block, attribute], mock)
    return values


def _depending(resource: d.Resource) -> Any:
    if isinstance(resource, d.Environment):
        return bool(resource.expected_internal)
    if isinstance(resource, d.Network):
        return resource.ranges
    if isinstance(resource, d.Registry):
        return roles.ABAC_MODE if resource.abac else roles.LEGACY_MODE
    service = addresses.DELEGATIONS.get(resource.label)
    return [{"properties": {"serviceName": service}}] if service else []


def _put(holder: dict[str, Any], path: list[str], value: Any) -> None:
    for step in path[:-1]:
        name = step.removesuffix("[0]")
        holder = holder.setdefault(name, {}) if name == step else holder.setdefault(name, [{}])[0]
    holder[path[-1]] = value
