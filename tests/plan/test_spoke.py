"""Our subnets in a VNet that exists, and the one size that is asked of a subnet that exists."""

from ipaddress import IPv4Network
from itertools import combinations

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from tests.support.cli import generate
from tests.support.samples import DIALECTS, project, resource_id
from wizard.deployment import Subnet
from wizard.plan import Pins, plan
from wizard.plan.network.layout import first_free
from wizard.plan.network.spoke import answers_of, own_subnets
from wizard.project import across
from wizard.project.review import Review

VNET = resource_id("Microsoft.Network/virtualNetworks/spoke")
SPACE = IPv4Network("10.80.0.0/24")


def spoke(*reserved, app=None, network=None, **answers):
    given = {"kind": "existing", "vnet_id": VNET, "vnet_cidr": str(SPACE), "reserved": list(map(str, reserved))}
    return project(app=app or {}, network=given | (network or {}), **answers)


def ranges(data):
    return Review(data).pins.ranges


def found(data, rule):
    return [finding for finding in Review(data).findings if finding.rule == rule]


def fits(prefixes, taken):
    """By trying every place for each."""
    if not prefixes:
        return True
    free = (cidr for cidr in SPACE.subnets(new_prefix=prefixes[0]) if not any(map(cidr.overlaps, taken)))
    return any(fits(prefixes[1:], [*taken, cidr]) for cidr in free)


TAKEN = st.builds(lambda prefix, at: IPv4Network((SPACE[at], prefix), False), st.integers(25, 30), st.integers(0, 255))


@settings(max_examples=120, phases=[Phase.generate])
@given(st.lists(TAKEN, max_size=7), st.sampled_from([(10, 27), (200, 26), (300, 25)]), st.booleans(), st.booleans())
def test_the_layout_finds_a_fit_whenever_there_is_one(taken, load, with_endpoint, with_group):
    more = {"registry": {"kind": "new", "private": True}} if with_endpoint else {}
    if with_group:
        more["container_groups"] = [{"name": "agent", "image": "a/b:1", "address": "private"}]
    data = spoke(*taken, app={"max_replicas": load[0]}, **more)
    smallest = [load[1], *(29 for wanted in (with_endpoint, with_group) if wanted)]

    placed = list(map(IPv4Network, ranges(data).values()))

    assert (len(placed) == len(smallest)) == fits(smallest, taken) == (not found(data, "vnet-too-small"))
    assert all(cidr.subnet_of(SPACE) and not any(map(cidr.overlaps, taken)) for cidr in placed)
    assert not any(one.overlaps(other) for one, other in combinations(placed, 2))


def test_a_subnet_is_one_size_up_where_there_is_room_and_carries_the_projects_name():
    [subnet] = Review(spoke("10.80.0.0/26", "10.80.0.96/27")).deployment.all(Subnet)

    assert (subnet.name, subnet.widest) == ("snet-shop-apps-10.80.0.128_26", 25)
    assert ranges(spoke("10.80.0.0/26", "10.80.0.96/27", "10.80.0.128/25")) == {"apps": "10.80.0.64/27"}


def test_when_nothing_fits_it_says_what_to_ask_for_and_what_load_would():
    [finding] = found(spoke("10.80.0.0/25", "10.80.0.128/26", app={"max_replicas": 300}), "vnet-too-small")

    assert "a free /25" in finding.remedy
    assert "10.80.0.192/26 holds 25 nodes or 250 Consumption replicas" in finding.remedy


def test_a_new_vnet_is_widened_until_all_fits():
    network = {"kind": "new", "vnet_cidr": "10.0.0.0/27", "egress": "firewall"}

    [finding] = found(project(network=network), "vnet-too-small")

    assert finding.fix[0].value == "10.0.0.0/25"


@pytest.mark.parametrize(("groups", "prefix"), [(1, 29), (2, 28), (5, 28), (6, 27)])
def test_each_container_group_has_two_addresses_for_its_replacement(groups, prefix):
    listed = [{"name": f"group{index}", "image": "a/b:1", "address": "private"} for index in range(groups)]

    def too_small(length):
        network = {"kind": "new", "subnets": {"groups": f"10.0.8.0/{length}"}}
        return bool(found(project(network=network, container_groups=listed), "vnet-too-small"))

    assert (too_small(prefix), too_small(prefix + 1)) == (False, True)


@pytest.mark.parametrize(
    ("network", "rule"),
    [
        ({"vnet_cidr": None}, "answer-missing"),
        ({"vnet_id": None, "vnet_cidr": None}, "answer-missing"),
        ({"egress": "existing_firewall"}, "answer-missing"),
        ({"egress": "firewall"}, "existing-subnet-egress"),
        ({"subnet_id": f"{VNET}/subnets/apps"}, "answer-ignored"),
        ({"subnet_cidr": "10.81.0.0/26"}, "subnet-outside-vnet"),
    ],
)
def test_what_cannot_work_is_an_error(network, rule):
    assert {item.rule for item in Review(spoke(network=network)).findings if item.severity == "error"} == {rule}


@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_subnet_that_is_not_ours_gets_nothing_attached(dialect, out):
    network = {"endpoints_subnet_id": f"{VNET}/subnets/shared", "security_group": True, "egress": "nat"}
    data = spoke(network=network, registry={"kind": "new", "private": True}) | DIALECTS[dialect]

    generate(out, data)

    subnets = Review(data).deployment.all(Subnet)
    assert [(item.label, item.existing) for item in subnets] == [("apps", False), ("endpoints", True)]
    assert "nsg-shop-endpoints" not in (out / "network.tf").read_text("utf-8")


def test_stages_in_one_vnet_keep_out_of_each_others_ranges():
    data = spoke(stages={"dev": {}, "test": {}})

    [finding] = [item for item in across.findings(Review(data).every_stage()) if item.severity == "error"]
    data["stages"]["test"] = {"network": {"reserved": finding.fix[0].value}}

    assert (finding.rule, finding.fix[0].value) == ("stages-overlap", ["10.80.0.0/26"])
    assert not [item for item in across.findings(Review(data).every_stage()) if item.severity == "error"]


def test_an_existing_subnet_is_asked_for_one_size_everywhere():
    data = project(app={"max_replicas": 200}, network={"kind": "existing", "subnet_id": f"{VNET}/subnets/apps"})
    review = Review(data)

    assert ")[1]) <= 26" in review.file("environment.tf")
    assert "needs a /26 or larger" in review.file("README.md")
    data["network"]["subnet_cidr"] = "10.80.0.0/27"
    assert found(data, "subnet-outgrown")
    assert '== "10.80.0.0/27"' in Review(data).file("environment.tf")


def test_a_vnet_is_read_from_the_cli_and_from_the_api_without_our_own_subnets():
    subnets = [
        {"name": "theirs", "addressPrefix": "10.80.0.0/26", "addressPrefixes": None},
        {"name": "both", "addressPrefixes": ["10.80.0.96/27", "fd00::/64"]},
        {"name": "snet-shop-apps-10.80.0.128_26", "addressPrefix": "10.80.0.128/26"},
        {"name": "snet-shop-api-apps-10.80.0.192_27", "addressPrefix": "10.80.0.192/27"},
    ]
    space = {"addressPrefixes": ["fd00::/48", "10.90.0.0/16", "10.80.0.0/24"]}
    nested = [{"name": subnet["name"], "properties": subnet} for subnet in subnets]
    expected = {"vnet_id": VNET, "vnet_cidr": str(SPACE)}
    expected["reserved"] = ["10.80.0.0/26", "10.80.0.96/27", "10.80.0.192/27"]

    ours = own_subnets("shop")

    assert answers_of({"id": VNET, "addressSpace": space, "subnets": subnets}, ours) == expected
    assert answers_of({"id": VNET, "properties": {"addressSpace": space, "subnets": nested}}, ours) == expected
    assert answers_of({"id": VNET, "addressSpace": space}, ours)["vnet_cidr"] == "10.90.0.0/16"
    assert [answers_of(other, ours) for other in ({}, {"id": 1}, {"id": VNET}, [])] == [None] * 4


@pytest.mark.parametrize(
    ("pinned", "reserved", "expected"),
    [
        ("10.80.0.192/27", [], "10.80.0.192/27"),
        ("10.80.0.192/27", ["10.80.0.192/28"], "10.80.0.0/26"),
        ("10.81.0.0/27", [], "10.80.0.0/26"),
    ],
)
def test_a_subnet_keeps_its_range_while_that_is_free_and_in_the_vnet(pinned, reserved, expected):
    pins = Pins({"apps": pinned, "gone": "10.80.0.0/28"})

    assert plan(Review(spoke(*reserved)).answers, pins).pins.ranges == {"apps": expected}


def test_a_subnet_may_take_the_whole_range():
    assert ranges(spoke(network={"vnet_cidr": "10.80.0.0/27"})) == {"apps": "10.80.0.0/27"}
    [finding] = found(spoke(network={"vnet_cidr": "10.80.0.0/27"}, app={"max_replicas": 91}), "vnet-too-small")
    assert "holds 9 nodes or 90" in finding.remedy


@pytest.mark.parametrize(("databases", "fits_in_a_29"), [(2, True), (3, False)])
def test_the_endpoints_subnet_has_an_address_to_spare(databases, fits_in_a_29):
    services = [{"name": f"db{index}", "kind": "postgres"} for index in range(databases)]
    data = spoke(network={"subnets": {"endpoints": "10.80.0.248/29"}}, services=services)

    assert (not found(data, "vnet-too-small")) == fits_in_a_29


def test_one_taken_address_is_enough_to_move_a_subnet():
    assert first_free(SPACE, 27, [IPv4Network("10.80.0.0/32")]) == IPv4Network("10.80.0.32/27")


@pytest.mark.parametrize(("space", "prefix"), [("10.80.0.0/24", 28), ("10.80.0.0/26", 28)])
def test_the_endpoints_subnet_has_its_usual_size_while_there_is_room(space, prefix):
    data = spoke(network={"vnet_cidr": space}, services=[{"name": "db", "kind": "postgres"}])

    assert IPv4Network(ranges(data)["endpoints"]).prefixlen == prefix
