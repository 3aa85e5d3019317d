"""Domains, front ends and sign-in, from the answers to the files."""

import pytest

from tests.support.samples import DIALECTS, SAMPLES, files_of, project, resource_id
from wizard import deployment as d
from wizard.deployment.domains import CustomDomain, ManagedCertificate, PublicRecord
from wizard.deployment.findings import Severity
from wizard.deployment.front_door import FrontDoorDomain, OriginLink
from wizard.deployment.gateway import Gateway, GatewayRoute
from wizard.deployment.sign_in import SignIn
from wizard.deployment.values import dotted
from wizard.insight import reach
from wizard.insight.cost import estimate
from wizard.insight.picture import as_mermaid, as_text
from wizard.inspection.folder import inspect
from wizard.plan.kept import IDENTITY_BY_NAME, kept_in
from wizard.project.history import History, Run
from wizard.project.review import Review
from wizard.reader import read_back

ZONE = {"dns_zone": {"existing": resource_id("Microsoft.Network/dnsZones/Example.com")}}
VAULT = {"key_vault": {"existing": resource_id("Microsoft.KeyVault/vaults/kv-shared")}}
VNET = {"network": {"kind": "new"}}
EXISTING = {"environment": {"existing": resource_id("Microsoft.App/managedEnvironments/cae-shared")}}
STANDARD, PREMIUM = {"front_end": {"kind": "front_door", "private": False}}, {"front_end": "front_door"}
GATEWAY = VNET | VAULT | {"front_end": {"kind": "application_gateway", "certificate": "wildcard"}}
CLIENT = "99999999-2222-3333-4444-555555555555"
WWW = ["www.example.com"]


def site(around=None, app=None, **ingress):
    answers = project(app={"ingress": {"reach": "internet", "port": 8080} | ingress} | (app or {}), **around or {})
    return answers | {"location": "swedencentral"} | (around or {})


def planned(answers):
    review = Review(answers)
    assert faults(review.findings) == []
    return review.deployment


def faults(findings):
    """Without the warning that every Standard Front Door gets."""
    found = (item for item in findings if item.severity is not Severity.ADVICE and item.rule != "origin-bypassed")
    return [(item.rule, dotted(item.at.path)) for item in found]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("WWW.Example.com.", "www.example.com"), (" https://example.com/ ", "example.com"), ("1.xn--p1ai", "1.xn--p1ai")],
)
def test_a_domain_is_taken_as_people_paste_it(typed, meant):
    assert planned(site(domains=typed)).first(CustomDomain).name == meant


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("*.example.com", "wildcard"),
        ("bücher.example", "xn--"),
        ("localhost", "not a domain name"),
        ("example.com/shop", "no port or path"),
        ("203.0.113.7", "not a domain name"),
        ('a"${b}.com', "not a domain name"),
        ("web.calm.swedencentral.azurecontainerapps.io", "Azure gives"),
    ],
)
def test_what_is_no_domain_is_refused_with_its_cause(typed, said):
    [finding] = [item for item in Review(site(domains=[typed])).findings if item.severity is Severity.ERROR]
    assert said in f"{finding.message} {finding.remedy}"


CONFLICT, MISSING, IGNORED = "publishing-conflict", "answer-missing", "answer-ignored"


@pytest.mark.parametrize(
    ("answers", "rule", "path"),
    [
        (site(VNET, reach="vnet", domains=WWW), CONFLICT, "ingress.certificate"),
        (site(domains=WWW, allow_ips=["203.0.113.0/24"]), CONFLICT, "ingress.certificate"),
        (site(domains=WWW, client_certificates="require"), CONFLICT, "ingress.certificate"),
        (site(reach="environment", domains=WWW), CONFLICT, "ingress.domains[0]"),
        (site(domains=WWW * 2), "name-clash", "ingress.domains[1]"),
        (site(domains=WWW, certificate="wildcard"), MISSING, "ingress.certificate"),
        (site({"key_vault": {"kind": "new"}}, domains=WWW, certificate="own"), MISSING, "ingress.certificate"),
        (site(VAULT | EXISTING, domains=WWW, certificate="wildcard"), CONFLICT, "ingress.certificate"),
        (site(VAULT, certificate="wildcard"), IGNORED, "ingress.certificate"),
        (site(ZONE, domains=["example.org"]), IGNORED, "dns_zone.existing"),
        (site(STANDARD, reach="environment"), CONFLICT, "front_end.kind"),
        (site(STANDARD, allow_ips=["203.0.113.0/24"]), CONFLICT, "ingress.allow_ips"),
        (site(STANDARD | VAULT, domains=WWW, certificate="own"), IGNORED, "ingress.certificate"),
        (site(STANDARD, domains=[f"{'a' * 60}.example.com"]), CONFLICT, "ingress.domains[0]"),
        (site(GATEWAY), MISSING, "ingress.domains"),
        (site(GATEWAY | {"front_end": "application_gateway"}, domains=WWW), MISSING, "front_end.certificate"),
        (site(GATEWAY | {"network": {}}, domains=WWW), "needs-vnet", "front_end.kind"),
        (site(sign_in={"kind": "api"}), IGNORED, "sign_in.client_id"),
        (site(sign_in={"client_id": CLIENT, "secret": "entra"}), MISSING, "sign_in.secret"),
        (site(sign_in={"client_id": CLIENT, "tenant_id": CLIENT}), MISSING, "sign_in.secret"),
        (site(VNET, transport="tcp", sign_in=CLIENT), IGNORED, "ingress.sign_in"),
    ],
)
@pytest.mark.parametrize("dialect", ["azurerm5", "azapi"])
def test_what_cannot_work_is_said_once_at_its_answer_and_can_still_be_previewed(answers, rule, path, dialect):
    review = Review(answers | DIALECTS[dialect])

    [(found, at)] = faults(review.findings)

    assert (found, at.endswith(path)) == (rule, True), at
    assert review.renderer.texts()


def test_an_apex_and_a_subdomain_get_their_own_records_and_validation():
    deployment = planned(site(ZONE, domains=["example.com", "a.b.example.com", "example.co.uk"]))

    records = {(item.TYPE, item.name) for item in deployment.all(PublicRecord)}
    assert records == {("TXT", "asuid"), ("A", "@"), ("TXT", "asuid.a.b"), ("CNAME", "a.b")}
    assert [item.validation for item in deployment.all(ManagedCertificate)] == ["HTTP", "CNAME", "HTTP"]


@pytest.mark.parametrize("around", [ZONE, ZONE | PREMIUM, ZONE | GATEWAY], ids=["app", "front door", "gateway"])
@pytest.mark.parametrize("dialect", ["azurerm5", "azapi"])
def test_domains_that_look_alike_or_lie_elsewhere_are_written_apart(around, dialect):
    names = ["a.b.example.com", "a-b.example.com", "1.example.com", "example.com", "example.org", "www.example.org"]
    review = Review(site(around, domains=names, sign_in=CLIENT) | DIALECTS[dialect])
    files = review.renderer.texts()

    assert faults(review.findings) == faults(inspect(files).findings) == read_back(review.deployment, files) == []
    assert ("domains.auto.tfvars" in files) == (around is ZONE)
    assert '"www.example.org"' in files["outputs.tf"] and "| `www.example.org` |" in files["README.md"]


def test_only_a_folder_that_needs_azapi_declares_it():
    needing = [site(domains=WWW), site(sign_in=CLIENT), site(VAULT, domains=WWW, certificate="own")]
    others = [
        site(),
        site(VNET | VAULT, domains=WWW, certificate="own"),
        site(PREMIUM, domains=WWW),
        site(GATEWAY, domains=WWW),
    ]

    assert all("# azurerm cannot" in files_of(answers)["versions.tf"] for answers in needing)
    assert not any("azapi" in files_of(answers)["versions.tf"] for answers in others)


@pytest.mark.parametrize(("around", "conflicts"), [(STANDARD, True), (PREMIUM, False), (GATEWAY, False)])
def test_a_closed_environment_serves_both_the_internet_and_the_vnet(around, conflicts):
    answers = site(VNET | around, domains=WWW)
    answers["apps"].append({"name": "office", "image": "ghcr.io/example/office:1", "ingress": {"reach": "vnet"}})
    review = Review(answers)

    assert ("reach-conflict" in dict(faults(review.findings))) is conflicts
    assert review.deployment.first(d.Environment).internal is not conflicts


def test_front_door_keeps_the_domain_and_links_from_a_region_that_has_private_link():
    deployment = planned(site(PREMIUM | {"location": "polandcentral"}, domains=WWW))

    assert [item.host for item in deployment.all(FrontDoorDomain)] == WWW and not deployment.all(CustomDomain)
    assert deployment.first(OriginLink).location == "germanywestcentral"
    assert deployment.first(d.Environment).public_access is False


def test_the_gateways_subnet_is_guarded_and_bypasses_the_firewall():
    deployment = planned(site(GATEWAY | {"network": {"kind": "new", "egress": "firewall"}}, domains=WWW))

    subnet = deployment.first(Gateway).subnet
    assert subnet.route_table is None and deployment.first(d.Environment).subnet.route_table
    assert {rule.sources[0] for rule in subnet.security_group.rules} == {
        "Internet",
        "GatewayManager",
        "AzureLoadBalancer",
    }


@pytest.mark.parametrize(
    ("probes", "asked", "opened"),
    [
        ([{"kind": "liveness", "path": "/live"}, {"kind": "readiness", "path": "/up"}], ("/up", "200-399"), ["/up"]),
        ([{"kind": "readiness", "path": "/admin"}], ("/", "200-499"), []),
        ([{"kind": "readiness", "path": "/"}], ("/", "200-499"), []),
        ([{"kind": "readiness", "path": "/up", "port": 9090}], ("/", "200-499"), []),
    ],
)
def test_the_gateway_probes_the_apps_own_path_only_if_sign_in_leaves_that_open(probes, asked, opened):
    sign_in = {"client_id": CLIENT, "open_paths": opened}
    deployment = planned(site(GATEWAY, {"probes": probes}, domains=WWW, sign_in=sign_in))

    probe = deployment.first(GatewayRoute).probe
    assert (probe.path, *probe.healthy) == asked
    assert deployment.first(SignIn).open_paths == opened


def test_sign_in_needs_no_secret_and_refuses_an_apis_strangers():
    files = files_of(site(sign_in={"client_id": CLIENT.upper(), "kind": "api"}))

    assert '"Return401"' in files["sign-in.tf"] and "sensitive" not in files["variables.tf"]
    assert f"az ad app federated-credential create --id {CLIENT}" in files["README.md"]


@pytest.mark.parametrize(
    ("name", "drawn", "prices"),
    [
        ("domain", "web, at example.com and 1 more", {"Managed certificates": 0}),
        ("front-door", "Front Door afd-news with WAF ─▶ Private Link", {"Front Door Premium": 330, "Private Link": 73}),
        ("gateway", "internet ─▶ application gateway agw-bank with WAF", {"Application Gateway": 323}),
    ],
)
def test_each_design_shows_in_the_picture_and_the_cost(name, drawn, prices):
    deployment = planned(SAMPLES[name])

    assert drawn in as_text(deployment, 120)
    assert prices.items() <= {item.name: round(item.low) for item in estimate(deployment).items}.items()


def test_the_picture_leads_the_internet_only_to_the_published_app():
    lines = as_mermaid(planned(SAMPLES["gateway"])).splitlines()
    node = {line.split('"')[1].partition(",")[0]: line.split("[")[0].strip() for line in lines[2:4]}

    ways_in = {name: [line.split()[0] for line in lines if line.endswith(f"--> {node[name]}")] for name in node}

    assert len(ways_in["portal"]) == len(ways_in["office"]) == 1 and ways_in["portal"] != ways_in["office"]


def test_the_facts_say_what_standard_leaves_open_and_nothing_of_a_plain_app():
    def facts(answers):
        deployment = Review(answers).deployment
        return dict(reach.facts(deployment.first(d.App), deployment))

    assert facts(site()) == {}
    assert "X-Azure-FDID" in facts(site(STANDARD))["Left open"] and "Left open" not in facts(site(PREMIUM))
    assert "dns_ready" in facts(site(domains=WWW))["DNS records"]


@pytest.mark.parametrize(
    ("around", "ingress", "reader"), [(VAULT, {"certificate": "wildcard"}, "certificates"), (GATEWAY, {}, "gateway")]
)
def test_workloads_can_read_a_certificates_vault_only_if_they_take_a_secret_from_it(around, ingress, reader):
    def readers(**app):
        answers = site(around | {"registry": {"kind": "new"}}, {"image": "api:1", "registry": True} | app, **ingress)
        answers["apps"][0]["ingress"]["domains"] = WWW
        deployment = Review(answers).deployment
        return {item.principal.label for item in deployment.all(d.RoleAssignment) if isinstance(item.scope, d.Vault)}

    assert readers() == {reader}
    assert readers(secrets=[{"name": "db", "vault_secret": "db"}]) == {reader, "api"}


READER = {"roles": [{"role": "Reader", "scope": "resource_group"}]}
NAMESAKES = {
    "gateway": site(GATEWAY, {"name": "gateway"} | READER, domains=WWW),
    "certificates": site(VAULT, {"name": "certificates"} | READER, domains=WWW, certificate="wildcard"),
    "api_sign_in": site(sign_in={"client_id": CLIENT}) | {"jobs": [{"name": "api-sign-in", "image": "a:1"} | READER]},
}


def roles_held(review, label):
    [workload] = [item for item in review.deployment.all(d.Workload) if item.label == label]
    [identity] = workload.identities
    holders = review.deployment.holders_of(identity)
    return len(holders), sorted(role.role for role in review.deployment.linked(d.RoleAssignment, "principal", identity))


@pytest.mark.parametrize("label", NAMESAKES)
@pytest.mark.parametrize("dialect", DIALECTS)
def test_no_name_gives_a_workload_anothers_identity(label, dialect):
    review = Review(NAMESAKES[label] | DIALECTS[dialect])

    assert faults(review.findings) == [] and roles_held(review, label) == (1, ["Reader"])
    assert read_back(review.deployment, review.renderer.texts()) == []
    assert IDENTITY_BY_NAME not in kept_in(inspect(review.renderer.texts()).deployment)


def test_a_released_folder_keeps_the_identity_that_it_shares_and_is_warned():
    answers = NAMESAKES["gateway"]
    review = Review(answers, History(Run.from_memory({"answers": answers, "ranges": {}, "internal": None})))

    assert ("identity-shared", "apps[0].name") in faults(review.findings)
    assert roles_held(review, "gateway") == (1, ["Key Vault Secrets User", "Reader"])
    assert IDENTITY_BY_NAME in kept_in(inspect(review.renderer.texts()).deployment)


def test_an_existing_identity_is_not_said_to_get_the_gateways_role():
    identity = {"identity": {"existing": resource_id("Microsoft.ManagedIdentity/userAssignedIdentities/id-team")}}

    assert "role-may-exist" not in [item.rule for item in Review(site(GATEWAY | identity, domains=WWW)).findings]
