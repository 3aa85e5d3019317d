"""How many addresses an environment needs."""

from math import ceil
from typing import NamedTuple

from wizard.azure import addresses
from wizard.deployment.environment import Environment
from wizard.deployment.values import NotKnown, need
from wizard.deployment.whole import Deployment
from wizard.deployment.workloads import Hosted


class Demand(NamedTuple):
    nodes: int = 0
    replicas: int = 0
    """On Consumption, where ten share an address."""
    single_replicas: int = 0
    """With an address each: serverless GPU, Consumption-only and, to be safe, Flex, which is unpublished."""
    reserved: int = addresses.RESERVED_ADDRESSES
    smallest_prefix: int = addresses.SMALLEST_PREFIX

    @property
    def shared(self) -> int:
        return ceil(self.replicas / addresses.REPLICAS_PER_ADDRESS)

    @property
    def running(self) -> int:
        return self.nodes + self.shared + self.single_replicas

    @property
    def rollout(self) -> int:
        """Held by the old revision while the new one starts."""
        return self.running * (addresses.ROLLOUT_FACTOR - 1)

    @property
    def total(self) -> int:
        return self.reserved + self.running + self.rollout

    @property
    def minimum_prefix(self) -> int:
        return min(self.smallest_prefix, prefix_for(self.total))

    @property
    def recommended_prefix(self) -> int:
        """One size up, since a subnet in use cannot grow."""
        return max(self.minimum_prefix - 1, 0)

    def arithmetic(self) -> str:
        terms = [
            f"{self.nodes} for nodes" if self.nodes else "",
            f"{self.shared} for {self.replicas} Consumption replicas" if self.replicas else "",
            f"{self.single_replicas} for replicas with an address each" if self.single_replicas else "",
            f"{self.rollout} more during a rollout" if self.rollout else "",
        ]
        return " + ".join([f"{self.reserved} reserved", *filter(None, terms)])


class Capacity(NamedTuple):
    """A row of Microsoft's table. Nodes and replicas are alternatives."""

    available: int
    nodes: int
    replicas: int


def prefix_for(count: int) -> int:
    return max(32 - (count - 1).bit_length(), 0)


def capacity(prefix: int) -> Capacity:
    available = max(2 ** (32 - prefix) - addresses.RESERVED_ADDRESSES, 0)
    nodes = available // addresses.ROLLOUT_FACTOR
    return Capacity(available, nodes, nodes * addresses.REPLICAS_PER_ADDRESS)


def smallest_prefix(environment: Environment) -> int:
    profiles = need(environment.profiles)
    if not profiles:
        return addresses.SMALLEST_CONSUMPTION_ONLY_PREFIX
    flex = any(profile.sku == "Flex" for profile in profiles)
    return addresses.SMALLEST_FLEX_PREFIX if flex else addresses.SMALLEST_PREFIX


def longest_prefix(environment: Environment, deployment: Deployment) -> int:
    """The size that the screens, the README and Terraform's check all ask of a subnet."""
    try:
        return demand(environment, deployment).minimum_prefix
    except NotKnown:
        return addresses.SMALLEST_PREFIX


def demand(environment: Environment, deployment: Deployment, *, at_rest: bool = False) -> Demand:
    """At full scale, or with `at_rest` at the minimum counts."""
    return demand_of(deployment.hosted_in(environment), environment, at_rest=at_rest)


def demand_of(workloads: list[Hosted], environment: Environment, *, at_rest: bool = False) -> Demand:
    profiles = need(environment.profiles)
    nodes = sum(
        need((profile.min_nodes if at_rest else profile.max_nodes) or 0)
        for profile in profiles
        if need(profile.facts).dedicated
    )
    shared = single = 0
    for workload in workloads:
        sku = need(workload.runs_on().facts)
        if sku.dedicated:
            continue
        count = workload.fewest_replicas() if at_rest else workload.most_replicas()
        if sku.kind == "consumption" and profiles:
            shared += count
        else:
            single += count
    reserved = addresses.RESERVED_ADDRESSES if profiles else addresses.RESERVED_CONSUMPTION_ONLY
    return Demand(nodes, shared, single, reserved, smallest_prefix(environment))
