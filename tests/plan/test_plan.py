from ipaddress import IPv4Network
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.combinations import CHOSEN, FEATURES, pairs_of, possible
from tests.support.samples import ELSEWHERE, SAMPLES, SUBSCRIPTION, project, resource_id
from wizard import deployment as d
from wizard.answers.shape import shape
from wizard.plan import ANSWER_RULES, Pins, plan, suggest_subnet
from wizard.plan.network.layout import first_free
from wizard.project.review import Review

VNET = {"kind": "new", "vnet_cidr": "10.0.0.0/22"}
GROUP = {"name": "agent", "image": "ghcr.io/example/agent:1"}
SUBNET = resource_id("Microsoft.Network/virtualNetworks/v/subnets/s")


def planned(data, pins=None):
    answers, problems = shape(data)
    assert problems == []
    return plan(answers, pins)


@pytest.mark.parametrize(
    ("reach", "internal", "external", "zones"),
    [("internet", False, True, 0), ("vnet", True, True, 1), ("environment", False, False, 0)],
)
def test_reach_decides_the_load_balancer_the_flag_and_the_dns(reach, internal, external, zones):
    deployment = planned(project(network=VNET, app={"ingress": {"reach": reach}})).deployment

    assert deployment.first(d.Environment).internal is internal
    assert deployment.first(d.App).ingress.external is external
    assert len(deployment.all(d.DnsZone)) == len(deployment.all(d.DnsLink)) == zones


@pytest.mark.parametrize(("replicas", "subnet"), [(90, "10.0.0.0/26"), (91, "10.0.0.0/25")])
def test_the_subnet_is_sized_one_up_from_the_workload(replicas, subnet):
    assert planned(project(network=VNET, app={"max_replicas": replicas})).pins.ranges == {"apps": subnet}


def test_a_tight_vnet_gets_the_minimum_instead():
    network = {"kind": "new", "vnet_cidr": "10.0.0.0/27"}

    assert planned(project(network=network)).pins.ranges == {"apps": "10.0.0.0/27"}


def test_a_new_subnet_fits_around_those_sized_earlier():
    earlier = planned(project(network=VNET)).pins
    more = project(network=VNET | {"egress": "firewall"}, app={"max_replicas": 300})

    assert planned(more, earlier).pins.ranges == {"apps": "10.0.0.0/26", "firewall": "10.0.0.64/26"}
    assert suggest_subnet(shape(more).answers, Pins(planned(more, earlier).pins.ranges)) == IPv4Network("10.0.1.0/24")


def test_removing_the_last_app_for_the_vnet_keeps_the_environment_internal():
    earlier = planned(project(network=VNET, app={"ingress": {"reach": "vnet"}})).pins

    later = planned(project(network=VNET, app={"ingress": {"reach": "none"}}), earlier)

    assert later.deployment.first(d.Environment).internal is True


@given(st.integers(24, 29), st.lists(st.tuples(st.integers(0, 1023), st.integers(23, 29)), max_size=6))
def test_the_first_free_range_is_the_one_that_a_search_finds(prefix, others):
    space = IPv4Network("10.0.0.0/22")
    taken = [IPv4Network((int(space.network_address) + offset, size), strict=False) for offset, size in others]
    free = (cidr for cidr in space.subnets(new_prefix=prefix) if not any(map(cidr.overlaps, taken)))

    assert first_free(space, prefix, taken) == next(free, None)


def test_the_firewall_allows_what_the_features_need_and_no_more():
    def allowed(**more):
        rules = planned(project(network=VNET | {"egress": "firewall"}, **more)).deployment.first(d.FirewallRules)
        return {str(target) for allowance in rules.allowances for target in allowance.hosts + allowance.tags}

    vault = {"existing": resource_id("Microsoft.KeyVault/vaults/kv-shop")}

    assert {"mcr.microsoft.com", "ghcr.io", "pkg-containers.githubusercontent.com"} <= allowed()
    reading = allowed(key_vault=vault, app={"secrets": [{"name": "key", "vault_secret": "key"}]})
    assert reading - allowed() >= {"kv-shop.vault.azure.net", "AzureKeyVault", "*.identity.azure.net"}


def test_apps_wait_for_the_role_the_endpoint_and_its_dns():
    app = planned(SAMPLES["locked-down"]).deployment.first(d.App)

    assert [type(item) for item in app.after] == [d.RoleAssignment, d.PrivateEndpoint, d.DnsLink]


@pytest.mark.parametrize(("abac", "role"), [(False, "AcrPull"), (True, "Container Registry Repository Reader")])
def test_the_role_follows_the_registrys_mode(abac, role):
    registry = {"kind": "existing", "id": resource_id("Microsoft.ContainerRegistry/registries/crshop"), "abac": abac}

    assert planned(project(registry=registry)).deployment.first(d.RoleAssignment).role == role


@pytest.mark.parametrize(
    ("app", "fewest"),
    [
        ({}, 0),
        ({"ingress": {}}, 1),
        ({"scale_rules": [{"name": "busy", "kind": "cpu"}]}, 1),
        ({"ingress": {}, "scale_rules": [{"name": "bus", "kind": "custom", "type": "kafka"}]}, 0),
    ],
)
def test_an_app_sleeps_only_if_something_can_wake_it(app, fewest):
    assert planned(project(app=app)).deployment.first(d.App).min_replicas == fewest


def test_a_silent_private_group_gets_a_port_a_subnet_and_a_gateway():
    group = planned(SAMPLES["container-groups"]).deployment.all(d.ContainerGroup)[1]

    assert len(group.ports) == 1 and group.port_is_a_formality
    assert group.subnet.delegation == "Microsoft.ContainerInstance/containerGroups"
    assert group.subnet.nat_gateway.sku == "Standard"


def test_the_longest_project_name_still_gives_valid_names():
    volumes = [{"name": "db", "path": "/db", "kind": "files"}]
    data = SAMPLES["locked-down"] | {"name": "a" * 40, "apps": project(app={"volumes": volumes, "ingress": {}})["apps"]}

    review = Review(data | {"network": data["network"] | {"security_group": True}})

    assert not review.has_errors
    assert len(review.deployment.first(d.StorageAccount).name.stem) == 24 - 8


def two_apps(first, second):
    return project(network=VNET) | {"apps": [project(app=first)["apps"][0], project(app=second)["apps"][0]]}


SHARED = {"existing": resource_id("Microsoft.App/managedEnvironments/cae")}
CONTRADICTIONS = [
    ("answer-ignored", ("network", "kind"), project(network=VNET, environment=SHARED)),
    ("registry-unused", ("registry", "kind"), project(registry={"kind": "new"})),
    (
        "role-may-exist",
        ("key_vault", "existing"),
        project(
            app={"secrets": [{"name": "key", "vault_secret": "key"}]},
            identity={"existing": resource_id("Microsoft.ManagedIdentity/userAssignedIdentities/id-shop")},
            key_vault={"existing": resource_id("Microsoft.KeyVault/vaults/kv-shop")},
        ),
    ),
    ("answer-missing", ("registry", "id"), project(registry={"kind": "existing"})),
    ("answer-missing", ("apps", 0, "probes", 0, "port"), project(app={"ingress": {}, "probes": [{}]})),
    ("answer-ignored", ("network", "egress"), project(network={"egress": "firewall"})),
    ("needs-vnet", ("apps", 0, "ingress", "reach"), project(app={"ingress": {"reach": "vnet"}})),
    (
        "needs-vnet",
        ("registry", "private"),
        project(registry={"kind": "new", "private": True}, app={"registry": True, "image": "api:1"}),
    ),
    (
        "vnet-too-small",
        ("network", "vnet_cidr"),
        project(network=VNET | {"vnet_cidr": "10.0.0.0/26", "egress": "firewall"}),
    ),
    ("reach-conflict", ("apps", 1, "ingress", "reach"), two_apps({}, {"name": "b2", "ingress": {"reach": "vnet"}})),
    ("name-clash", ("apps", 1, "name"), two_apps({}, {})),
    (
        "name-clash",
        ("apps", 1, "secrets", 0, "name"),
        two_apps({"secrets": ["b-c"]}, {"name": "api-b", "secrets": ["c"]}),
    ),
    (
        "existing-subnet-egress",
        ("network", "egress"),
        project(network={"kind": "existing", "subnet_id": SUBNET, "egress": "nat"}),
    ),
    (
        "group-bypasses-firewall",
        ("container_groups", 0, "address"),
        project(network=VNET | {"egress": "firewall"}, container_groups=[GROUP]),
    ),
    ("registry-missing", ("apps", 0, "registry"), project(app={"registry": True, "image": "api:1"})),
    ("image-host", ("apps", 0, "image"), project(registry={"kind": "new"}, app={"registry": True})),
    (
        "group-secret",
        ("container_groups", 0, "env", "A"),
        project(container_groups=[GROUP | {"env": {"A": {"secret": "a"}}}]),
    ),
    (
        "dns-label",
        ("container_groups", 0, "dns_label"),
        project(container_groups=[GROUP | {"address": "public", "ports": [80], "dns_label": "a_b"}]),
    ),
    (
        "subscription-mismatch",
        ("network", "subnet_id"),
        project(
            resource_group={"existing": f"/subscriptions/{ELSEWHERE}/resourceGroups/rg"},
            network={"kind": "existing", "subnet_id": SUBNET},
        ),
    ),
]


@pytest.mark.parametrize(("rule", "path", "data"), CONTRADICTIONS, ids=[case[0] for case in CONTRADICTIONS])
def test_a_contradiction_is_named_at_its_answer_and_the_preview_still_draws(rule, path, data):
    # Every case has a public app, and some have a firewall.
    found = [item for item in planned(data).findings if item.rule != "inbound-skips-firewall"]
    assert [(finding.rule, finding.at.path) for finding in found] == [(rule, path)]
    assert rule in ANSWER_RULES
    for provider in ("azurerm", "azapi"):
        assert "terraform {" in Review(data | {"provider": provider}).renderer.texts()["versions.tf"]


def test_an_existing_subnet_fixes_the_subscription_and_is_said_to_be_unseen():
    review = Review(project(network={"kind": "existing", "subnet_id": SUBNET.upper()}))

    assert review.deployment.subscription == SUBSCRIPTION
    assert "subnet-too-small" in {item.rule for item in review.unchecked}


def test_the_combinations_hold_every_pair_that_azure_allows():
    covered = set().union(*map(pairs_of, CHOSEN))
    easy = {feature: next(iter(levels)) for feature, levels in FEATURES.items()}
    for first, second in combinations(FEATURES, 2):
        for one, other in product(FEATURES[first], FEATURES[second]):
            if possible(easy | {"network": "new", "reach": "internet", first: one, second: other}):
                assert ((first, one), (second, other)) in covered


@pytest.mark.parametrize(
    ("kinds", "reach", "why"),
    [
        (["cpu", "memory"], "internet", "CPU or memory rules"),
        (["cpu", "memory", "http", "tcp"], "none", "no ingress"),
        (["cpu", "memory", "http"], "internet", None),
    ],
)
def test_what_can_wake_an_app_does_not_depend_on_how_many_kinds_of_rule_it_has(kinds, reach, why):
    app = {"min_replicas": 0, "ingress": {"reach": reach}, "scale_rules": [{"name": k, "kind": k} for k in kinds]}

    found = [item.message for item in Review(project(app=app)).findings if item.rule == "never-wakes"]

    assert [why in message for message in found] == ([True] if why else [])
