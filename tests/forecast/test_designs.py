"""The forecast from one design to another: each line, and its commands."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from tests.support.samples import DIALECTS, ELSEWHERE, SUBSCRIPTION, resource_id
from wizard.answers.file import parse
from wizard.forecast.comparison import forecast
from wizard.forecast.warnings import warnings_of
from wizard.inspection.root_module import RootModule
from wizard.project.history import History, Run
from wizard.project.review import Review

APP = {"name": "web", "image": "nginx:1.27", "max_replicas": 2, "ingress": {"reach": "internet"}}
HUB = resource_id("Microsoft.Network/virtualNetworks/hub", ELSEWHERE)
LOGS = resource_id("Microsoft.OperationalInsights/workspaces/shared")
VNET, D4 = "network: {kind: new}\n", "profiles: [{name: general, sku: D4}]\n"
EUROPE = "location: northeurope\n"
A100 = "profiles: [{name: gpu, sku: NC24-A100}]"
DNS_READY = {"domains.auto.tfvars": "dns_ready = true\n"}
DOOR, PRIVATE = "front_end: {kind: front_door}\n", VNET + "app: {ingress: {reach: vnet}}"
FILES, USES = VNET + "services: [{name: files, kind: storage%s}]", "\napp: {uses: [files]}"
SCALER = "app: {scale_rules: [{name: load, kind: http, target: %s}]}"
NAT = "network: {kind: new, security_group: true, egress: nat}\n"
FIREWALL = "network: {kind: new, vnet_cidr: %s.0.0/22, egress: firewall}"
SIGN_IN = f"app: {{secrets: [key], ingress: {{reach: internet, sign_in: {{client_id: {ELSEWHERE}%s}}}}}}"
DOMAINS = "app: {ingress: {reach: internet, domains: [%s]}}"
GROUP = "container_groups: [{name: agent, image: 'agent:1', secrets: [key], env: {A: {secret: key}}}]"
SERVER = "app: {uses: [db]}\nservices: [{name: db, kind: postgres%s}]"
COPY = "services: [{name: db, kind: postgres}, {name: copy, kind: postgres%s}]"
OURS = resource_id("Microsoft.DBforPostgreSQL/flexibleServers/psql-shop-db-0a1b2c3d")


def answers(text, dialect):
    given = parse(text or "tags: {}", "").data
    app = APP | given.pop("app", {})
    return {"name": "shop", "location": "swedencentral", "apps": [app], **DIALECTS[dialect], **given}


@cache
def reviews(before, after, dialects):
    first = Review(answers(before, dialects[0]))
    second = Review(answers(after, dialects[-1]), History(Run(first.answers, first.pins)))
    assert not first.has_errors and not second.has_errors, [first.findings, second.findings]
    return first, second


def foreseen(before, after, *dialects):
    first, second = reviews(before, after, dialects or ("azurerm5",))
    old, new = (RootModule(Path(__file__).parent, review.renderer.texts() | DNS_READY) for review in (first, second))
    effects = forecast(old, new, first.deployment, second.deployment)
    return effects, warnings_of(old.deployment, second.deployment, effects, switching=len(dialects) > 1)


CASES = {
    "nothing": ("", "", "azurerm5"),
    "tags": ("", "tags: {a: b}", "azurerm5"),
    "version": ("", "", "azurerm4 azurerm5"),
    "state": ("", "state: {kind: azurerm, storage_account: ststate}", "azurerm5"),
    "switch": ("app: {env: {B: b, A: a}}", "app: {env: {B: b, A: a}}", "azapi azurerm5"),
    "switch and change": ("", "app: {max_replicas: 3}", "azurerm5 azapi"),
    "many settings": ("", "app: {min_replicas: 1, max_replicas: 3, cpu: 1, image: 'nginx:1.28'}", "azapi"),
    "variables": ("app: {env: {A: old, B: b}}", "app: {env: {A: new, B: b}}", "azurerm5"),
    "a variable comes": ("app: {env: {A: a}}", "app: {env: {B: b, C: c}}", "azurerm5"),
    "the pipeline's image": (
        "app: {image_owner: pipeline}",
        "app: {image_owner: pipeline, image: 'nginx:1.28'}",
        "azurerm5",
    ),
    "zones": (VNET, VNET + "environment: {zone_redundant: true}", "azurerm5"),
    "a secret's source": ("app: {secrets: [key]}", "app: {secrets: [{name: key, generate: true}]}", "azurerm5"),
    "new keys": (
        "services: [{name: cache, kind: redis, private: false}]\napp: {uses: [cache]}",
        "services: [{name: cache, kind: redis, private: false, high_availability: true}]\napp: {uses: [cache]}",
        "azurerm5",
    ),
    "closed to the internet": ("", "app: {ingress: {reach: environment}}", "azurerm5"),
    "closed to the internet with azapi": ("", "app: {ingress: {reach: environment}}", "azapi"),
    "a profile goes": (D4 + "app: {profile: general}", "", "azapi"),
    "a profile gives way": (
        D4 + "app: {profile: general}",
        "profiles: [{name: big, sku: D8}]\napp: {profile: big}",
        "azapi",
    ),
    "a job leaves its profile": (
        D4 + "jobs: [{name: task, image: 'task:1', profile: general}]",
        "jobs: [{name: task, image: 'task:1'}]",
        "azapi",
    ),
    "an app leaves a profile that stays": (D4 + "app: {profile: general}", D4, "azapi"),
    "the way out goes": ("network: {kind: new, egress: nat}", VNET, "azapi"),
    "the way out goes with azurerm": ("network: {kind: new, egress: nat}", VNET, "azurerm5"),
    "the hub goes": (
        f"network: {{kind: new, egress: existing_firewall, firewall_ip: 10.100.0.4, hub_vnet_id: {HUB}}}",
        VNET,
        "azurerm5",
    ),
    "a closed account goes": (VNET + "services: [{name: files, kind: storage}]", VNET, "azurerm4"),
    "an open account goes": ("services: [{name: files, kind: storage, private: false}]", "", "azurerm4"),
    "a closed account goes with azurerm 5": (VNET + "services: [{name: files, kind: storage}]", VNET, "azurerm5"),
    "the group is taken over": ("resource_group: {existing: rg-shop}", "", "azurerm5"),
    "a region under a NAT gateway": (NAT, NAT + "location: northeurope", "azapi"),
    "a new name under a NAT gateway": (NAT, NAT + "name: store", "azapi"),
    "a firewall goes": (FIREWALL % "10.1", VNET[:-2] + ", vnet_cidr: 10.1.0.0/22}", "azapi"),
    "ranges move under a firewall": (FIREWALL % "10.1", FIREWALL % "10.2", "azurerm5"),
    "sign-in goes": (SIGN_IN % ", secret: key", "app: {secrets: [key]}", "azurerm5"),
    "sign-in goes with azapi": (SIGN_IN % ", secret: key", "app: {secrets: [key]}", "azapi"),
    "sign-in without a secret goes": (SIGN_IN % "", "app: {secrets: [key]}", "azurerm5"),
    "sign-in stays": (SIGN_IN % ", secret: key", (SIGN_IN % ", secret: key")[:-1] + ", max_replicas: 3}", "azurerm5"),
    "Front Door goes": (VNET + "front_end: {kind: front_door}", VNET, "azurerm5"),
    "a second domain": (DOMAINS % "a.example.com", DOMAINS % "a.example.com, b.example.com", "azapi"),
    "a group with a secret switches": (GROUP, GROUP, "azapi azurerm5"),
    "a group with a secret switches to azapi": (GROUP, GROUP, "azurerm5 azapi"),
    "the pipeline takes the image": ("", "app: {image_owner: pipeline, cpu: 1}", "azurerm5"),
    "many variables come": ("", "app: {env: {A: a, B: b, C: c, D: d, E: e}}", "azurerm5"),
    "a server's user": (SERVER % "", SERVER % ", user: other", "azurerm5"),
    "a server's disk is lowered": (SERVER % ", disk: 64", SERVER % "", "azurerm5"),
    "a rotation": (SERVER % "", SERVER % ", rotated: 2026-12-29", "azurerm5"),
    "a restore is tidied away": (COPY % ", restore: {from: db, at: '2026-12-28T10:00Z'}", COPY % "", "azurerm5"),
    "a server becomes existing": (SERVER % "", SERVER % f", existing: {OURS}", "azurerm5"),
    "Front Door goes with azapi": (VNET + DOOR, VNET, "azapi"),
    "the last extension goes with azapi": (SERVER % ", extensions: [vector]", SERVER % "", "azapi"),
    "Front Door stays": (VNET + DOOR, VNET + DOOR + D4, "azurerm5"),
    "a profile comes": (VNET, VNET + D4, "azurerm5"),
    "version with private DNS": (PRIVATE, PRIVATE, "azurerm4 azurerm5"),
    "switch with private DNS": (PRIVATE, PRIVATE, "azapi azurerm5"),
    "switch and region": ("", EUROPE, "azapi azurerm5"),
    "a closed account stays": (FILES % "", FILES % "" + "\ntags: {a: b}", "azurerm4"),
    "a closed account is replaced": (FILES % "" + USES, FILES % ", high_availability: true" + USES, "azurerm4"),
    "a scaler's settings": (SCALER % 5, SCALER % 6, "azurerm5"),
    "other logs with azapi": ("", f"logs: {{kind: existing, id: {LOGS}}}", "azapi"),
    "four variables come": ("", "app: {env: {A: a, B: b, C: c, D: d}}", "azurerm5"),
}
EXPECTED = parse(Path(__file__).with_name("expected.yaml").read_text("utf-8"), "").data


@pytest.mark.parametrize("name", CASES)
def test_each_line_and_its_commands(name):
    before, after, dialects = CASES[name]

    effects, _ = foreseen(before, after, *dialects.split())

    assert [line for effect in effects for line in (effect.text, *effect.shell)] == EXPECTED[name]


def test_an_effect_says_which_resource_loses_what_and_runs_its_commands_in_its_folder():
    effects, _ = foreseen(*CASES["a closed account goes"])

    [lost] = [replace(effect, folder="dev").as_json() for effect in effects if effect.loses]

    assert (lost["address"], lost["folder"]) == ("azurerm_storage_account.files", "dev") and lost["loses"] in lost[
        "reason"
    ]
    assert lost["subject"].endswith(" in dev") and lost["commands"] == ["terraform -chdir=dev apply -refresh=false"]


@pytest.mark.parametrize(
    ("before", "after", "dialects", "rules"),
    [
        (VNET, VNET + "environment: {zone_redundant: true}", "azurerm5 azapi", ["switch-with-replacement"]),
        (*CASES["zones"], []),
        (EUROPE, EUROPE + A100, "azapi", ["gpu-profile-added"]),
        (EUROPE, EUROPE + D4, "azapi", []),
        (EUROPE + A100, EUROPE + A100 + "\ntags: {a: b}", "azapi", []),
        (*CASES["switch"], []),
        (
            "",
            "app: {name: new, revisions: {mode: multiple, suffix: b, traffic: [{revision: a, weight: 100}]}}",
            "azapi",
            ["revision-not-yet"],
        ),
        ("", "app: {revisions: {mode: multiple, suffix: b, traffic: [{revision: a, weight: 100}]}}", "azapi", []),
    ],
)
def test_warnings_that_depend_on_what_was_there(before, after, dialects, rules):
    assert [finding.rule for finding in foreseen(before, after, *dialects.split())[1]] == rules


@pytest.mark.parametrize("dialect", ["azurerm5", "azapi"])
def test_a_role_on_a_resource_of_no_known_kind_is_replaced_with_its_holder(dialect):
    role = f"app: {{roles: [{{role: Reader, scope: {resource_id('Microsoft.Web/sites/other')}}}]}}\n"

    effects, _ = foreseen(role, role + EUROPE, dialect)

    [assignment] = [effect for effect in effects if effect.subject == "role assignment Reader"]
    assert assignment.text == "replace role assignment Reader: its managed identity is replaced"


JOB = "jobs: [{name: task, image: 'task:1'}]\n"
IN_GROUP = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/%s/providers"
OUR_ENVIRONMENT = f"environment: {{existing: {IN_GROUP}/Microsoft.App/managedEnvironments/%s}}\n"
OUR_SUBNET = (
    f"network: {{kind: existing, subnet_id: {IN_GROUP}"
    "/Microsoft.Network/virtualNetworks/%s/subnets/snet-apps-10.0.0.0_26}\n"
)


@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("app", ["", "app: {max_replicas: 3}"])
def test_an_environment_that_becomes_existing_leaves_its_workloads_alone(app, dialect):
    effects, _ = foreseen(JOB, JOB + OUR_ENVIRONMENT % ("rg-shop", "cae-shop") + app, dialect)

    changed = ["change app web: max replicas from 2 to 3"] if app else []
    assert [effect.text for effect in effects if effect.address] == changed


@pytest.mark.parametrize("dialect", ["azurerm5", "azapi"])
@pytest.mark.parametrize(
    ("answer", "replaced"),
    [
        (OUR_ENVIRONMENT % ("RG-SHOP", "CAE-shop"), []),
        (OUR_ENVIRONMENT % ("rg-shop", "cae-other"), ["app web", "job task"]),
        (OUR_SUBNET % ("rg-shop", "vnet-shop"), []),
        (OUR_SUBNET % ("RG-SHOP", "VNET-shop"), []),
    ],
    ids=["in another case", "another", "our subnet", "our subnet in another case"],
)
def test_only_the_id_of_another_resource_replaces_what_holds_it(answer, replaced, dialect):
    effects, _ = foreseen(VNET + JOB, JOB + answer, dialect)

    assert [item.subject for item in effects if item.action == "replace"] == replaced
