"""A rename, a restore, a rotation and a hand-over delete no store, go as forecast, and then plan empty."""

from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import pytest

from tests.applied.changing import change, deploy
from tests.support.samples import DIALECTS
from tests.support.sweep import chosen, only_in_full

SERVERS, APPS = "Microsoft.DBforPostgreSQL/flexibleServers", "Microsoft.App/containerApps"
DB, BOOKS = {"name": "db", "kind": "postgres"}, {"name": "books", "kind": "postgres"}
KEY = {"name": "signing-key", "generate": True}
YESTERDAY = f"{datetime.now(UTC) - timedelta(days=1):%Y-%m-%dT%H:%M:%SZ}"


def design(services, uses, key=KEY, app=None, **more):
    web = {"name": "web", "image": "ghcr.io/example/ledger:1.0", "max_replicas": 2, "uses": uses, "secrets": [key]}
    web |= {"env": {"SECRET_KEY": {"secret": "signing-key"}}, "ingress": {"reach": "internet", "port": 8080}}
    return {"name": "ledger", "services": services, "apps": [web | (app or {})], **more}


def secrets(azure):
    [app] = azure.holds(APPS).values()
    return {item["name"]: item.get("value") for item in app["properties"]["configuration"]["secrets"]}


def template(azure):
    return repr(azure.holds(APPS)["web"]["properties"]["template"])


def opened_server(azure):
    """The one that the app's URL leads to, if its password and its database are right."""
    [url] = (urlsplit(value) for name, value in secrets(azure).items() if name.endswith("-url"))
    server = azure.holds(SERVERS)[url.hostname.partition(".")[0]]
    assert url.password == server["properties"]["administratorLoginPassword"]
    assert f"{server['id']}/databases{url.path}".lower() in azure.arm.store
    return server


def assert_each_made_once(azure, number):
    made = {key: count for key, count in azure.arm.creations.items() if "/flexibleservers/" in key}
    assert len(azure.holds(SERVERS)) == number and set(made.values()) == {1}
    assert all(key in azure.arm.store for key in made if "/firewallrules/" not in key)


@pytest.mark.parametrize("dialect", chosen([pytest.param(name, id=name) for name in DIALECTS], "azapi"))
def test_a_rename_a_restore_and_a_rotation_and_then_tidying_them_away(azure, dialect):
    private = {"network": {"kind": "new"}}
    deploy(azure, design([DB], ["db"], **private), dialect)
    first, key = opened_server(azure), secrets(azure)["signing-key"]
    rescued = {"name": "rescued", "kind": "postgres"}
    services = [BOOKS | {"renamed_from": "db"}, rescued | {"restore": {"from": "books", "at": YESTERDAY}}]

    change(azure, design(services, ["rescued"], KEY | {"rotated": "2026-12-29"}, **private), dialect)

    copy, held = opened_server(azure), secrets(azure)
    assert azure.arm.type_of(copy["id"]).restored == {copy["id"].lower(): (first["id"].lower(), YESTERDAY)}
    assert copy["properties"]["network"]["publicNetworkAccess"] == "Disabled"
    assert len(azure.holds("Microsoft.Network/privateEndpoints")) == 2
    assert held["signing-key"] != key and "2026-12-29" in template(azure)

    change(azure, design([BOOKS, rescued], ["rescued"], **private), dialect)

    assert secrets(azure) == held
    assert_each_made_once(azure, 2)


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_rotated_password_reaches_the_server_and_a_renamed_app_keeps_its_secrets(azure, dialect):
    deploy(azure, design([DB], ["db"]), dialect)
    before, revision, rotated = secrets(azure), template(azure), [DB | {"rotated": "2026-12-29"}]

    change(azure, design(rotated, ["db"]), dialect)

    held = secrets(azure)
    assert opened_server(azure) and template(azure) != revision
    assert held["db-url"] != before["db-url"] and held["signing-key"] == before["signing-key"]

    change(azure, design(rotated, ["db"], app={"name": "site", "renamed_from": "web"}), dialect)

    assert list(azure.holds(APPS)) == ["site"] and secrets(azure) == held
    assert_each_made_once(azure, 1)


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_rotation_through_a_vault_makes_a_revision(azure, dialect):
    vault = {"key_vault": {"kind": "new"}}
    deploy(azure, design([], [], **vault), dialect)
    [before], revision = (
        (repr(item) for item in azure.holds("Microsoft.KeyVault/vaults/secrets").values()),
        template(azure),
    )

    change(azure, design([], [], KEY | {"rotated": "2026-12-29"}, **vault), dialect)

    assert [repr(item) for item in azure.holds("Microsoft.KeyVault/vaults/secrets").values()] != [before]
    assert template(azure) != revision


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_service_that_becomes_existing_and_one_that_is_let_go_of_both_stay(azure, dialect):
    files, private = {"name": "files", "kind": "storage", "containers": ["raw"]}, {"network": {"kind": "new"}}
    deploy(azure, design([DB, files], ["db", "files"], **private), dialect)
    server, held = opened_server(azure), secrets(azure)
    services = [DB | {"existing": server["id"]}, files]

    change(azure, design(services, ["db", "files"], **private), dialect, "--stop-managing", "files")

    assert opened_server(azure)["id"] == server["id"] and secrets(azure) == held
    assert len(azure.holds("Microsoft.Network/privateEndpoints")) == 1
    assert "raw" in azure.holds("Microsoft.Storage/storageAccounts/blobServices/containers")
    assert_each_made_once(azure, 1)


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
@pytest.mark.parametrize("spell", [str, str.upper], ids=["as it is", "in capitals"])
def test_an_environment_that_becomes_existing_keeps_its_workloads(azure, dialect, spell):
    job = {"jobs": [{"name": "task", "image": "ghcr.io/example/task:1"}]}
    deploy(azure, design([], [], **job), dialect)
    [environment] = azure.holds("Microsoft.App/managedEnvironments").values()

    change(azure, design([], [], **job, environment={"existing": spell(environment["id"])}), dialect)

    assert set(azure.arm.creations.values()) == {1} and azure.holds(APPS)


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_group_and_a_subnet_that_become_existing_in_capitals_keep_what_is_in_them(azure, dialect):
    deploy(azure, design([], [], network={"kind": "new"}), dialect)
    [subnet] = azure.holds("Microsoft.Network/virtualNetworks/subnets").values()
    network = {"kind": "existing", "subnet_id": subnet["id"].upper()}

    for _ in range(2):
        change(azure, design([], [], network=network, resource_group={"existing": "RG-LEDGER"}), dialect)

    assert set(azure.arm.creations.values()) == {1} and azure.holds(APPS)
