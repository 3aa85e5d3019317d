"""How visitors reach an app that has a domain, a front end or sign-in, in words."""

from wizard import deployment as d
from wizard.azure import front_ends, sign_in
from wizard.deployment import published
from wizard.deployment.domains import Certificate, CustomDomain
from wizard.deployment.front_door import FrontDoor
from wizard.deployment.gateway import Gateway
from wizard.deployment.sign_in import SignIn
from wizard.deployment.values import Attribute, known, seen
from wizard.wording import count


def front_end_stops(deployment: d.Deployment) -> list[str]:
    """From the internet to the environment, or nothing if there is no front end."""
    if gateway := deployment.first(Gateway):
        subnet = gateway.subnet
        place = f" in {subnet.cidr}" if known(subnet) and known(subnet.cidr) else ""
        return ["internet", f"{gateway.title} with WAF{place}"]
    if profile := deployment.first(FrontDoor):
        last = "Private Link" if profile.sku == front_ends.PREMIUM else "public load balancer"
        return ["internet", f"{profile.title} with WAF", last]
    return []


def is_internal(environment: d.Environment) -> bool:
    return environment.internal is True or bool(environment.expected_internal)


def is_fronted(app: d.App, deployment: d.Deployment) -> bool:
    return bool(published.endpoint_of(app, deployment) or published.gateway_routes(app, deployment))


def sign_in_of(app: d.App, deployment: d.Deployment) -> SignIn | None:
    return next(iter(deployment.linked(SignIn, "app", app)), None)


def admitted_by(settings: SignIn) -> str:
    clients = seen(seen(settings.providers)[0].clients)
    if settings.action == sign_in.REDIRECT:
        return "people in the directory who sign in"
    if not clients:
        return "every program in the directory"
    return f"{count(len(clients) - 1, 'named client')} with a token" if clients[1:] else "only its own registration"


def facts(app: d.App, deployment: d.Deployment) -> list[tuple[str, str]]:
    """Each with its label. There are none for an app that is reached at its own address by anybody."""
    found, names, fronted = [], published.names_of(app, deployment), is_fronted(app, deployment)
    if fronted or names:
        first = published.public_hosts(app, deployment)[0]
        given = f"<endpoint>{front_ends.ENDPOINT_DOMAIN}" if isinstance(first, Attribute) else first
        found.append(("Address", ", ".join(f"https://{name}" for name in names or [given])))
    if names:
        found += [("Certificate", _certificate(app, deployment)), ("DNS records", _records(names, fronted, deployment))]
    if fronted and any(profile.sku == front_ends.STANDARD for profile in deployment.all(FrontDoor)):
        found.append(("Left open", f"The app's own address, unless its code checks {front_ends.ID_HEADER}"))
    return found


def _certificate(app: d.App, deployment: d.Deployment) -> str:
    own = [domain.certificate for domain in deployment.linked(CustomDomain, "app", app)]
    if own and isinstance(own[0], Certificate):
        return f"{own[0].vault_secret}, from your key vault"
    if published.gateway_routes(app, deployment):
        return "Your own, from your key vault"
    return "Free, issued and renewed by Azure"


def _records(names: list[str], fronted: bool, deployment: d.Deployment) -> str:
    if all(published.zone_of(name, deployment) for name in names):
        return "Written to your Azure DNS zone"
    return "You create them after the first apply" + ("" if fronted else ", and then set dns_ready")
