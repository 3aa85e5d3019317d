"""A database, a cache or a share is private, and a deployed folder keeps what it has."""

import pytest

from tests.support.samples import project, resource_id
from wizard import deployment as d
from wizard.answers.shape import shape
from wizard.insight.cost import estimate
from wizard.plan import Pins, plan

SHARE = {"volumes": [{"name": "data", "path": "/data", "kind": "files"}]}
STORES = {
    "database": {"services": [{"name": "db", "kind": "postgres"}], "app": {"uses": ["db"]}},
    "cache": {"services": [{"name": "db", "kind": "redis"}], "app": {"uses": ["db"]}},
    "share": {"app": SHARE},
}
every_store = pytest.mark.parametrize("store", STORES)
RELEASED = Pins(keeps_all=True)


def planned(store, pins=None, private=None, **more):
    data = project(**STORES.get(store, {}), **more)
    if private is not None and store == "share":
        data["network"] = data.get("network", {}) | {"private_shares": private}
    elif private is not None:
        data["services"] = [data["services"][0] | {"private": private}]
    return plan(shape(data).answers, pins)


def is_public(result):
    [store] = [item for item in result.deployment.created if isinstance(item, (d.DatabaseServer, d.Cache))] or [
        result.deployment.first(d.StorageAccount)
    ]
    assert bool(result.deployment.linked(d.PrivateEndpoint, "target", store)) != store.public
    return store.public


def verdicts(result):
    return [(item.severity, item.rule) for item in result.findings if item.rule in ("service-public", "vnet-added")]


def has_vnet(result):
    return result.deployment.first(d.Environment).subnet is not None


@every_store
def test_with_no_network_named_it_gets_a_vnet_whose_price_is_said(store):
    private, public = planned(store), planned(store, private=False)

    assert has_vnet(private) and not is_public(private)
    [said] = [item.message for item in private.findings if item.rule == "vnet-added"]
    assert f"about ${estimate(private.deployment).monthly_min - estimate(public.deployment).monthly_min:.0f} " in said


@every_store
@pytest.mark.parametrize("network", [{}, {"kind": "new"}])
def test_public_takes_an_answer_and_warns(store, network):
    result = planned(store, private=False, network=network)

    assert is_public(result) and has_vnet(result) == bool(network)
    assert verdicts(result) == [("warning", "service-public")]


@every_store
@pytest.mark.parametrize(
    "more",
    [
        {"network": {"kind": "managed"}},
        {"environment": {"existing": resource_id("Microsoft.App/managedEnvironments/e")}},
    ],
)
def test_where_it_cannot_be_private_it_is_not_made_public_unasked(store, more):
    assert verdicts(planned(store, **more)) == [("error", "service-public")]


@every_store
def test_a_released_folder_keeps_it_public_with_a_warning_whose_fix_closes_it(store):
    kept = planned(store, planned(store, RELEASED).pins)

    assert is_public(kept) and not has_vnet(kept)
    [warning] = [item for item in kept.findings if item.rule == "service-public"]
    assert warning.severity == "warning" and [change.value for change in warning.fix] == ["new", True]

    closed = planned(store, kept.pins, private=True, network={"kind": "new"})
    assert not is_public(closed) and verdicts(closed) == [] and not any("public" in name for name in closed.pins.kept)


def test_a_renamed_database_in_a_released_folder_stays_public_and_adds_no_vnet():
    pins = planned("database", RELEASED).pins

    for renamed in ({"renamed_from": "db"}, {}):
        result = planned(None, pins, services=[{"name": "books", "kind": "postgres"} | renamed])
        pins = result.pins

        assert is_public(result) and not has_vnet(result)


def test_a_second_database_in_a_released_folder_neither_replaces_the_environment_nor_opens():
    services = [{"name": name, "kind": "postgres"} for name in ("db", "more")]

    result = planned(None, planned("database", RELEASED).pins, services=services)

    assert not has_vnet(result)
    assert verdicts(result) == [("warning", "service-public"), ("error", "service-public")]


@every_store
def test_the_vnet_stays_when_what_needed_it_goes(store):
    assert has_vnet(planned(None, planned(store).pins))
    assert not has_vnet(planned(None, planned(store).pins, network={"kind": "managed"}))


def test_a_private_share_waits_for_its_endpoint_and_needs_no_way_out():
    result = planned("share", network={"kind": "new", "security_group": True}).deployment

    assert result.first(d.PrivateEndpoint) in result.first(d.EnvironmentStorage).after
    rules = {rule.name: rule for rule in result.first(d.SecurityGroup).rules}
    assert "445" in rules["private-file-shares-out"].ports and "file-shares-out" not in rules
