"""Container groups."""

from wizard.answers import workloads
from wizard.azure import names
from wizard.deployment import Container, ContainerGroup, Port
from wizard.deployment.findings import respelling
from wizard.deployment.values import UNKNOWN, Origin, Unique, answer, seen
from wizard.plan import containers, services
from wizard.plan.consistency import report
from wizard.plan.network import vnet as network
from wizard.plan.planner import Planner, identifier
from wizard.wording import did_you_mean

_RESTART = {"always": "Always", "on_failure": "OnFailure", "never": "Never"}
_FORMAL_PORT = "9998"


def add_container_groups(planner: Planner) -> None:
    for index, spec in enumerate(planner.answers.container_groups):
        _add_group(planner, spec, answer("container_groups", index))


def _add_group(planner: Planner, spec: workloads.ContainerGroup, at: Origin) -> None:
    private = spec.address == "private"
    container = containers.container(planner, spec, at)
    _resolve_secrets(planner, spec, container)
    listed = [] if spec.address == "none" else spec.ports or ([_FORMAL_PORT] if private else [])
    container.ports = _ports(listed, at)
    login = containers.login(planner, [container])
    signs_in = planner.identity and (planner.identity.existing or (login and login.identity))
    group = planner.create(
        ContainerGroup,
        spec.name,
        at,
        label=identifier(spec.name),
        containers=[container],
        logins=[login] if login else [],
        identities=[planner.identity] if signs_in else [],
        reach=(spec.address or "none").title(),
        subnet=planner.subnets.get(network.GROUPS, UNKNOWN) if private else None,
        ports=_ports(listed, at),
        port_is_a_formality=private and not spec.ports,
        dns_label=_dns_label(planner, spec, at),
        dns_servers=list(spec.dns_servers) if private else [],
        restart_policy=_RESTART[spec.restart_policy],
        origins={"reach": at.child("address"), "subnet": at.child("address")},
    )
    if login:
        services.connect_registry(planner, group, planner.identity)


def _ports(listed: list[str], at: Origin) -> list[Port]:
    return [
        Port(at=at.child("ports", index), number=int(number), protocol=protocol.upper() or "TCP")
        for index, (number, _, protocol) in enumerate(port.partition("/") for port in listed)
    ]


def _dns_label(planner: Planner, spec: workloads.ContainerGroup, at: Origin) -> Unique | None:
    if spec.address != "public" or not spec.dns_label:
        return None
    rule = names.APP._replace(shortest=1, longest=names.CONTAINER_GROUP.longest - Unique.SUFFIX_LENGTH - 1)
    if not rule.allows(spec.dns_label):
        remedy = f"Use up to {rule.longest} {rule.words}."
        report(planner, "dns-label", at.child("dns_label"), "This cannot be a DNS label.", remedy)
    return Unique(f"{spec.dns_label}-")


def _resolve_secrets(planner: Planner, spec: workloads.ContainerGroup, container: Container) -> None:
    """A group has no secrets of its own: each becomes a secure variable."""
    values = {}
    for index, item in enumerate(spec.secrets):
        at = container.at.child("secrets", index)
        if item.vault_secret:
            remedy = "Take the value from a variable, or run this as a job."
            message = "A container group cannot read a key vault."
            report(planner, "group-secret", at.child("vault_secret"), message, remedy)
        values[item.name] = UNKNOWN if item.vault_secret else containers.secret(planner, spec, item, at).value
    for variable in seen(container.env):
        if isinstance(name := variable.secret, str):
            if name not in values:
                remedy = f"{did_you_mean(name, values)}Add it to the group's secrets."
                message, fix = f"Secret {name} is not declared.", respelling(variable.at, name, values, cutoff=0.85)
                report(planner, "group-secret", variable.at, message, remedy, fix=fix, names=(name,))
            variable.value, variable.secret, variable.secure = values.get(name, UNKNOWN), None, True
