"""Questions about what stands between visitors and an app: DNS, a front end and sign-in."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator

from wizard.answers import types as t
from wizard.answers.base import Section, ask, problem
from wizard.azure import addresses, domains, front_ends, ids
from wizard.wording import shown


def _domain(text: str) -> str:
    """As people paste it: from a browser's address bar, from a zone file, or in its own alphabet."""
    name = text.lower().removeprefix("https://").removeprefix("http://").removesuffix("/").removesuffix(".")
    if name.startswith("*"):
        raise problem(f"{shown(text)} is a wildcard.", "List each name. One wildcard certificate can serve them all.")
    if not name.isascii():
        raise problem(
            f"{shown(text)} has letters that DNS does not.", "Give its xn-- form, as your registrar shows it."
        )
    if not domains.HOST_NAME.fullmatch(name):
        raise problem(f"{shown(text)} is not a domain name.", "Write it like www.example.com, with no port or path.")
    if name.endswith((addresses.ENVIRONMENT_DOMAIN, front_ends.ENDPOINT_DOMAIN)):
        raise problem(f"{shown(text)} is a name that Azure gives.", "The app gets one anyway. List only your own.")
    return name


Domain = Annotated[t.Word, AfterValidator(_domain)]
Guid = Annotated[t.Name, t.matching(ids.GUID, "an ID", "Copy it from the registration's Overview page.")]
CertificateName = Annotated[
    t.Name, t.matching(r"[a-z0-9-]{1,127}", "a certificate's name", "Give only its name in the vault, not its address.")
]

_FRONT_DOOR = {"kind": ("front_door",)}
_GATEWAY = {"kind": ("application_gateway",)}
_ANY = {"kind": ("front_door", "application_gateway")}


class DnsZone(Section):
    existing: Annotated[str, t.id_of(domains.ZONE)] | None = ask(
        "Azure DNS zone",
        "With the ID of your domain's zone, one apply writes the records and turns the domains on. Without it, you "
        "get the records to create at your DNS host.",
        None,
        hint="none: my DNS is elsewhere",
        decides=True,
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"existing": given} if isinstance(given, str) else given


class FrontEnd(Section):
    kind: Annotated[Literal["none", "front_door", "application_gateway"], t.choice()] = ask(
        "Front end",
        "It puts a web application firewall before the apps that the internet reaches. Front Door, about $403 a "
        "month, has Microsoft's attack rules and closes each app's own address. Application Gateway, about $327, does "
        "the same in one region, inside your VNet, with your own certificate.",
        "none",
        choices={"none": "None", "front_door": "Front Door", "application_gateway": "Application Gateway"},
        decides=True,
    )
    private: t.Flag | None = ask(
        "Premium, with Private Link",
        "Makes Front Door the only way in; you approve its connection after the first apply. Automatic is yes, unless "
        "Standard is deployed. No gives Standard, about $35, which only limits rates and which anybody can bypass.",
        None,
        hint="Automatic",
        when=_FRONT_DOOR,
        essential=True,
        decides=True,
    )
    certificate: CertificateName | None = ask(
        "Certificate",
        "The name of a certificate in your key vault that covers the apps' domains. A gateway has no free one.",
        None,
        when=_GATEWAY,
        hint="e.g. wildcard",
    )
    waf: Annotated[Literal["prevention", "detection"], t.choice()] = ask(
        "Firewall mode",
        "Detection lets every request through. Use it while you find out which rules your own traffic trips.",
        "prevention",
        when=_ANY,
        choices={"prevention": "Block attacks", "detection": "Only detect them"},
    )
    rate_limit: t.Positive = ask(
        "Requests a minute",
        "From one address. Front Door blocks those beyond it. Raise it if many users share an address.",
        1000,
        when=_FRONT_DOOR,
    )
    logs: t.Flag | None = ask(
        "Firewall's logs",
        "Sends each request that a rule matched to Log Analytics, which is how you learn why one was blocked.",
        None,
        when=_ANY,
        hint="In production",
        files=("firewall-logs.tf",),
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"kind": given} if isinstance(given, str) else given

    @property
    def closes_environment(self) -> bool:
        """Whether the internet reaches the apps only through it."""
        return self.kind == "application_gateway" or (self.kind == "front_door" and self.private is not False)


class SignIn(Section):
    client_id: Guid | None = ask(
        "Client ID",
        "That of an Entra ID app registration. Azure then lets only people who have signed in reach the app. The "
        "generated README has the request for whoever owns the directory.",
        None,
        hint="none: no sign-in",
        decides=True,
    )
    kind: Annotated[Literal["site", "api"], t.choice()] = ask(
        "Without sign-in",
        "A browser can follow a redirect to the sign-in page. A program needs a 401, and sends a token.",
        "site",
        choices={"site": "Redirect: it is a site", "api": "Answer 401: it is an API"},
    )
    open_paths: Annotated[list[t.Path], t.Listed] = ask(
        "Open paths",
        "Anybody may call these. Probes need none, since Azure sends them straight to the container.",
        factory=list,
        hint="e.g. /webhook",
    )
    clients: Annotated[list[Guid], t.Listed] = ask(
        "Allowed clients",
        "The client IDs of the programs that may call it with a token. Its own registration always may.",
        factory=list,
        hint="only its own",
    )
    any_client: t.Flag = ask(
        "Any client", "Admits a token from every program in the directory, which your code must then check.", False
    )
    tenant_id: Guid | None = ask(
        "Tenant ID",
        "Only if the registration is in another directory. It then needs a client secret.",
        None,
        hint="the subscription's",
    )
    secret: t.Name | None = ask(
        "Client secret",
        "The name of one of the app's secrets. Left empty, the registration trusts a managed identity instead, and "
        "there is no secret to expire.",
        None,
        hint="none needed",
    )

    @classmethod
    def expand(cls, given: Any) -> Any:
        return {"client_id": given} if isinstance(given, str) else given
