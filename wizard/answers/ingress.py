"""Questions about how an app is reached."""

from typing import Annotated, Literal

from wizard.answers import types as t
from wizard.answers.base import Section, ask
from wizard.answers.domains import CertificateName, Domain, SignIn

_REACH = {
    "internet": "The internet",
    "vnet": "The VNet and connected networks",
    "environment": "Other apps in the environment",
    "none": "Nobody",
}
_OPEN = {"reach": ("internet", "vnet", "environment")}
_HTTP = {**_OPEN, "transport": ("auto", "http", "http2")}
_DOMAINS = "Your own domain"
_MOST_DOMAINS = 20
_MORE = "Certificates, sessions, CORS and extra ports"


class Cors(Section):
    origins: t.Words = ask(
        "CORS origins",
        "The sites whose scripts may call this app. Empty turns CORS off.",
        factory=list,
        hint="e.g. https://www.example.com",
    )
    methods: t.Words = ask("CORS methods", "* allows all.", factory=list, hint="e.g. GET")
    headers: t.Words = ask("CORS headers", "* allows all.", factory=list, hint="e.g. Authorization")
    credentials: t.Flag = ask("CORS credentials", "Lets browsers send cookies. Name the origins then.", False)
    max_age: t.Count | None = ask("CORS cache, s", "How long a browser may keep a preflight answer.", None)


class ExtraPort(Section):
    port: t.Port = ask("Container port", "The port that the container listens on.", suggested="9000")
    exposed_port: t.Port | None = ask("Exposed port", "The port that callers use.", None, hint="the same")
    external: t.Flag = ask(
        "External", "Gives it the app's own reach, beyond the environment. That needs your own VNet.", False
    )


class Ingress(Section):
    reach: Annotated[Literal["internet", "vnet", "environment", "none"], t.choice()] = ask(
        "Who can reach it",
        "This decides the load balancer, the external flag and the private DNS. Moving between the internet "
        "and the VNet later replaces the environment.",
        "none",
        choices=_REACH,
    )
    port: t.Port = ask(
        "Container port",
        "The port that your container listens on; callers use 443. With a wrong one the revision never "
        'becomes ready, and Azure only says "Operation expired".',
        80,
        when=_OPEN,
        essential=True,
    )
    transport: Annotated[Literal["auto", "http", "http2", "tcp"], t.choice()] = ask(
        "Transport",
        "gRPC needs http2. TCP from outside the environment needs your own VNet.",
        "auto",
        when=_OPEN,
        choices={"auto": "auto: HTTP/1.1 or 2", "http": "http", "http2": "http2: for gRPC", "tcp": "tcp"},
    )
    exposed_port: t.Port | None = ask(
        "Exposed port",
        "The port that callers use: not 80 or 443.",
        None,
        when={**_OPEN, "transport": ("tcp",)},
        hint="the container port",
    )
    domains: Annotated[list[Domain], t.Listed] = ask(
        "Domains",
        "Names of your own, one a line. Each gets a free certificate, which needs the whole internet to reach the "
        "app. Behind a front end, the names are the front end's.",
        factory=list,
        when=_HTTP,
        fold=_DOMAINS,
        hint="e.g. www.example.com",
        max_length=_MOST_DOMAINS,
        files=("domains.tf", "front-door.tf", "gateway.tf"),
        decides=True,
    )
    certificate: CertificateName | None = ask(
        "Certificate",
        "The name of a certificate in your key vault that covers these domains. It is needed where a free one cannot "
        "be issued: in the VNet, or with allowed addresses.",
        None,
        when=_HTTP,
        fold=_DOMAINS,
        hint="a free one",
        files=("domains.tf", "gateway.tf"),
    )
    sign_in: SignIn = ask(
        "Sign-in",
        "Built-in sign-in with Microsoft Entra ID.",
        factory=SignIn,
        when=_HTTP,
        essential=True,
        fold="Sign-in with Entra ID",
        files=("sign-in.tf",),
    )
    allow_ips: Annotated[list[t.Cidr], t.Listed] = ask(
        "Allow only",
        "Addresses or ranges; all others are shut out. An app has either allowed or denied ranges.",
        factory=list,
        when=_OPEN,
        fold="IP restrictions",
        hint="e.g. 203.0.113.0/24",
    )
    deny_ips: Annotated[list[t.Cidr], t.Listed] = ask(
        "Deny",
        "Addresses or ranges to shut out; all others get in.",
        factory=list,
        when=_OPEN,
        fold="IP restrictions",
        hint="e.g. 198.51.100.7",
    )
    allow_insecure: t.Flag = ask(
        "Allow plain HTTP", "Otherwise port 80 redirects to HTTPS.", False, when=_HTTP, fold=_MORE
    )
    client_certificates: Annotated[Literal["ignore", "accept", "require"], t.choice()] = ask(
        "Client certificates",
        "The certificate is passed on in X-Forwarded-Client-Cert. Your app must verify it.",
        "ignore",
        when=_HTTP,
        essential=True,
        fold=_MORE,
    )
    sticky_sessions: t.Flag = ask(
        "Sticky sessions",
        "A cookie keeps each client on one replica. Needs single revision mode, and azapi.",
        False,
        when=_HTTP,
        essential=True,
        fold=_MORE,
    )
    cors: Cors = ask("CORS", "Calls from other sites' scripts.", factory=Cors, when=_HTTP, fold=_MORE)
    extra_ports: list[ExtraPort] = ask(
        "Extra TCP ports",
        "Up to five beside the main one. Needs azapi.",
        factory=list,
        when=_OPEN,
        fold=_MORE,
    )


class Weight(Section):
    revision: t.Name = ask("Revision", "latest, or the suffix of a revision that exists.", "latest")
    weight: t.Count = ask("Weight, %", "The weights must add up to 100.", 100)
    label: t.Name | None = ask("Label", "Gives the revision a URL of its own.", None)


class Revisions(Section):
    mode: Annotated[Literal["single", "multiple"], t.choice()] = ask(
        "Revision mode",
        "In single mode a new revision takes over once it is ready. In multiple mode old ones keep running, "
        "and keep their addresses, so that traffic can be split.",
        "single",
    )
    suffix: t.Name | None = ask(
        "Revision suffix",
        "Names this revision so that traffic can refer to it. A suffix can be used only once, so change it "
        "with every change to the containers.",
        None,
        hint="chosen by Azure",
    )
    traffic: list[Weight] = ask(
        "Traffic",
        "Left empty, all traffic goes to the latest revision.",
        factory=list,
        when={"mode": ("multiple",)},
        essential=True,
    )
