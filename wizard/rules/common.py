"""Questions that rules of several topics ask."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from wizard.azure import limits
from wizard.deployment import App, Deployment, Environment, Ingress, Network, Node, Resource, Subnet
from wizard.deployment.findings import Finding, error
from wizard.deployment.values import Maybe, NotKnown, Origin, Unknown, known, need

_T = TypeVar("_T")
Verdict = Callable[[Origin, str, str], Finding]


def repeats(items: Iterable[_T], key: Callable[[_T], object]) -> Iterator[tuple[_T, _T]]:
    """Each item whose key an earlier one has, with that earlier one. Unknown and absent keys match nothing."""
    first: dict[object, _T] = {}
    for item in items:
        value = key(item)
        if value is None or isinstance(value, Unknown):
            continue
        if value in first:
            yield item, first[value]
        else:
            first[value] = item


def within(
    part: Node, setting: str, words: str, low: int, high: int | None = None, verdict: Verdict = error
) -> Iterator[Finding]:
    value = need(getattr(part, setting))
    if value is not None and (value < low or (high is not None and value > high)):
        digits = "" if (low, high) == limits.PORTS else ","
        allowed = f"at least {low:,}" if high is None else f"from {low:,} to {high:{digits}}"
        yield verdict(
            part.origin(setting), f"{words} is {value:{digits}}, but must be {allowed}.", f"Make it {allowed}."
        )


def certain(resources: Iterable[_T]) -> list[_T]:
    """Only these can be said to collide: two that may not exist may never exist together."""
    return [item for item in resources if isinstance(item, Resource) and item.certain]


def need_all_workloads(environment: Environment, deployment: Deployment) -> None:
    """Before a sum over the workloads is called small enough."""
    deployment.need_links(App, "environment")
    for workload in deployment.hosted_in(environment):
        if not workload.certain:
            raise NotKnown(f"the number of instances of {workload.address} is not known")


def need_unscripted(environment: Environment) -> None:
    """Before something is called missing from it."""
    if environment.scripted:
        raise NotKnown(f"a provisioner may add to the {environment.title}")


def ignores(resource: Resource, *endings: str) -> bool:
    """Whether a setting is in its ignore_changes."""
    return any(path == "all" or path.endswith(endings) for path in resource.ignored)


def own_subnet(environment: Maybe[Environment]) -> Subnet | None:
    return need(need(environment).subnet)


def network_of(subnet: Subnet) -> Network:
    return need(subnet.network)


def is_legacy(environment: Maybe[Environment]) -> bool:
    """Whether it is known to ask for the Consumption-only type."""
    return known(environment) and environment.profiles == []


def ingress_of(app: App) -> Ingress | None:
    return need(app.ingress)


def app_of(part: Node, deployment: Deployment) -> App:
    owner = deployment.owners[part]
    assert isinstance(owner, App)
    return owner


def by_azurerm(part: Node, deployment: Deployment) -> bool:
    return deployment.provider_of(part) == "azurerm"
