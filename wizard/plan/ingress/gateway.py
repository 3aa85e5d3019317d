"""Application Gateway, before an internal environment."""

from wizard.answers.ingress import Ingress
from wizard.azure import front_ends
from wizard.azure.front_ends import GATEWAY_LABEL as GATEWAY
from wizard.deployment import App, DnsLink, DnsRecord, SecurityGroup, SecurityRule
from wizard.deployment.gateway import Gateway, GatewayCertificate, GatewayProbe, GatewayRoute, GatewayWaf
from wizard.deployment.values import UNKNOWN, Attribute, Origin, answer, need, seen
from wizard.plan.consistency import report, report_needs_vnet
from wizard.plan.ingress.domains import certificate_name, slug, vault_of_certificates, vault_reader
from wizard.plan.network.egress import add_public_ip
from wizard.plan.planner import Planner

_AT, _CERTIFICATE = answer("front_end", "kind"), answer("front_end", "certificate")
_INSTANCES = {"min_instances": 0, "max_instances": 3}
_PROBE_KINDS = ("readiness", "liveness", "startup")


def add_gateway(planner: Planner, apps: dict[App, dict[str, Origin]], ingresses: dict[App, Ingress]) -> None:
    answers = planner.answers
    if answers.environment.existing:
        message = "A gateway needs an internal environment and its private DNS, which the wizard must create."
        report(planner, "publishing-conflict", _AT, message, "Use a new environment, or Front Door.")
        return
    if answers.network.kind == "managed":
        report_needs_vnet(planner, _AT, "A gateway")
        return
    chosen = {app: ingresses[app].certificate or answers.front_end.certificate for app in apps}
    if not all(chosen.values()):
        message = "A gateway serves HTTPS with a certificate of your own, and none is named."
        report(planner, "answer-missing", _CERTIFICATE, message, "Give the name of one in your key vault.")
    address = add_public_ip(planner, GATEWAY, _AT)
    mode, rules = answers.front_end.waf.title(), list(front_ends.GATEWAY_RULES)
    gateway = planner.create(
        Gateway,
        planner.named("agw"),
        _AT,
        tier=front_ends.WAF_TIER,
        subnet=planner.subnets.get(GATEWAY, UNKNOWN),
        public_ip=address,
        zones=address.zones,
        waf=planner.create(GatewayWaf, planner.named("waf"), _AT, mode=mode, rule_sets=rules),
        tls_policy=front_ends.TLS_POLICY,
        routes=[route for app, names in apps.items() for route in _routes(planner, app, names, chosen[app])],
        **_INSTANCES,
    )
    gateway.after += [item for item in planner.all(DnsRecord) if item.environment]
    gateway.after += [item for item in planner.all(DnsLink) if need(item.zone).environment]
    if any(chosen.values()) and (vault := vault_of_certificates(planner, _CERTIFICATE)):
        identity, grants = vault_reader(planner, vault, GATEWAY, _CERTIFICATE)
        gateway.identities = [identity]
        gateway.certificates = [
            GatewayCertificate(at=_CERTIFICATE, name=certificate_name(name), vault=vault, vault_secret=name)
            for name in dict.fromkeys(filter(None, chosen.values()))
        ]
        gateway.after += grants


def _routes(planner: Planner, app: App, names: dict[str, Origin], certificate: str | None) -> list[GatewayRoute]:
    spec = planner.answers.apps[int(app.at.path[1])]
    if not spec.ingress.domains:
        message = f"The gateway finds {app.name} by its domain, and it has none."
        report(planner, "answer-missing", app.at.child("ingress", "domains"), message, "Give one that you own.")
    if spec.min_replicas is None:
        # The gateway's probe keeps it awake anyway.
        app.min_replicas = 1
    return [
        GatewayRoute(
            at=at,
            name=slug(name),
            domains=[name],
            certificate=certificate_name(certificate) if certificate else None,
            targets=[Attribute(app, "fqdn")],
            probe=_probe(app, spec.ingress),
        )
        for name, at in names.items()
    ]


def _probe(app: App, spec: Ingress) -> GatewayProbe:
    """The app's own. Without one, any answer but a server's error shows that it is up."""
    own = {item.kind: item for item in seen(seen(app.containers)[0].probes) if item.path and item.port == spec.port}
    probe = next((own[kind] for kind in _PROBE_KINDS if kind in own), None)
    path = str(probe.path).partition("?")[0] if probe else "/"
    # The gateway does not sign in, so a refusal is the best that it can get from a path that is not open.
    if probe and path != "/" and (not spec.sign_in.client_id or path in spec.sign_in.open_paths):
        return GatewayProbe(at=probe.at, path=probe.path)
    return GatewayProbe(at=app.at, path="/", healthy=[front_ends.ANY_ANSWER])


def guard_gateway_subnet(planner: Planner) -> None:
    """Gives the gateway's security group what Azure insists on, and the way in for visitors."""
    for gateway in planner.all(Gateway):
        subnet = planner.subnets.get(GATEWAY)
        if not subnet or subnet.existing:
            continue
        if not isinstance(group := subnet.security_group, SecurityGroup):
            group = subnet.security_group = planner.create(
                SecurityGroup, planner.named("nsg", GATEWAY), _AT, label=GATEWAY
            )
        inbound = [
            ("visitors", "Internet", "Tcp", [str(front_ends.HTTP_PORT), str(front_ends.HTTPS_PORT)]),
            ("gateway-manager", front_ends.MANAGER_TAG, "Tcp", [front_ends.MANAGER_PORTS]),
            ("load-balancer", "AzureLoadBalancer", "*", ["*"]),
        ]
        group.rules = [
            SecurityRule(
                at=_AT,
                name=f"allow-{name}-in",
                priority=100 + 10 * index,
                inbound=True,
                protocol=protocol,
                sources=[source],
                destinations=["*"],
                ports=ports,
            )
            for index, (name, source, protocol, ports) in enumerate(inbound)
        ]
        gateway.after.append(subnet)
