"""All that the internet can reach, in words."""

from collections.abc import Iterator

from wizard import deployment as d
from wizard.deployment.sign_in import SignIn
from wizard.deployment.values import known, seen
from wizard.insight import reach
from wizard.kinds import kind_of
from wizard.wording import listing


def open_to_internet(deployment: d.Deployment) -> list[str]:
    """Of what the design creates. The apps come first, since they ask nothing of a caller."""
    apps = (line for app in deployment.all(d.App) for line in _app(app, deployment))
    return [*apps, *_groups(deployment), *_services(deployment)]


def has_public_address(environment: object) -> bool:
    if not isinstance(environment, d.Environment) or reach.is_internal(environment):
        return False
    return environment.public_access is not False and not environment.linked_only


def _app(app: d.App, deployment: d.Deployment) -> Iterator[str]:
    ingress = app.ingress
    if not isinstance(ingress, d.Ingress) or ingress.external is not True:
        return
    direct, fronted = has_public_address(app.environment), reach.is_fronted(app, deployment)
    if not direct and not fronted:
        return
    way = f"on TCP port {ingress.exposed_port}" if ingress.transport == "tcp" else "over HTTPS"
    if ingress.allow_insecure is True:
        way += " and plain HTTP"
    if fronted:
        way = f"through {reach.front_end_stops(deployment)[1]}{', and past it at its own address' if direct else ''}"
    yield f"The app {app.name}, {way}: {_who(ingress, reach.sign_in_of(app, deployment))}."
    for port in seen(ingress.extra_ports) if direct else []:
        if port.external:
            number = port.exposed_port or port.port
            yield f"The app {app.name}, on TCP port {number}: {_who(ingress, None, http=False)}."


def _who(ingress: d.Ingress, sign_in: SignIn | None, *, http: bool = True) -> str:
    allowed = [str(rule.cidr) for rule in seen(ingress.ip_rules) if rule.allow]
    denied = [str(rule.cidr) for rule in seen(ingress.ip_rules) if not rule.allow]
    who = reach.admitted_by(sign_in) if sign_in else "anybody"
    if allowed:
        who += f" at {listing(allowed, 'or')}"
    elif denied:
        who += f" outside {listing(denied)}"
    if http and ingress.client_certificates == "require":
        who += ", with a client certificate"
    if sign_in and (paths := seen(sign_in.open_paths)):
        who += f", and anybody on {listing(paths)}"
    return who


def _groups(deployment: d.Deployment) -> Iterator[str]:
    for group in deployment.all(d.ContainerGroup):
        if group.reach == "Public":
            ports = listing(f"{port.protocol} port {port.number}" for port in seen(group.ports))
            yield f"The container group {group.name}, on {ports or 'no port yet'}: anybody."


def _services(deployment: d.Deployment) -> Iterator[str]:
    for service in deployment.created:
        if not kind_of(service).access or getattr(service, "public", None) is not True:
            continue
        who = "anybody with a role or a key"
        if isinstance(service, d.DatabaseServer):
            who = "anybody in Azure, other customers included, who has its password"
        elif isinstance(service, d.Registry) and service.admin is True:
            who = "anybody with a role or the admin password"
        elif isinstance(service, d.Registry | d.Vault) or getattr(service, "shared_keys", None) is False:
            who = "anybody with a role"
        yield f"The {service.title}: {who}."
    if deployment.pipeline and (account := deployment.pipeline.state_account) and known(account):
        yield f"The {account.title}, which holds the state: anybody with a role."
