"""Renaming, restoring, rotating and letting go, as the forecast and the files show them."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.project.helpers import again, effects, report
from tests.support.cli import contents, edit, generate
from tests.support.samples import SUBSCRIPTION, project
from wizard.answers.file import parse, read
from wizard.azure.services import asking, offered

DB, BOOKS = {"name": "db", "kind": "postgres"}, {"name": "books", "kind": "postgres"}
KEY = {"name": "key", "generate": True}
SERVERS = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/rg-shop/providers/Microsoft.DBforPostgreSQL/flexibleServers"


def ago(days):
    return f"{datetime.now(UTC) - timedelta(days=days):%Y-%m-%dT%H:%M:%SZ}"


def design(*services, uses=None, app=None, **more):
    uses = [item["name"] for item in services] if uses is None else uses
    return project(name="shop", services=list(services), app={"uses": uses, "max_replicas": 2} | (app or {}), **more)


def copy_of(source, at=None, **more):
    return {"name": "copy", "kind": "postgres", "restore": {"from": source, "at": at or ago(1)}} | more


def terraform(out):
    return {name: text for name, text in contents(out).items() if name.endswith(".tf")}


def found(result, rule):
    return [item for item in result["findings"] if item["rule"] == rule]


@pytest.mark.parametrize("kind", offered())
@pytest.mark.parametrize("purposes", ["development", "production", "development production", "production development"])
def test_a_renamed_service_changes_no_terraform_however_often_and_once_tidied(kind, purposes, out):
    for purpose in purposes.split():
        more = {"purpose": purpose, "key_vault": {"kind": "new"}}
        generate(out, design({"name": "one", "kind": kind}, **more), "--yes")
    before = terraform(out)

    for name, old in [("two", "one"), ("three", "two"), ("four", "one"), ("four", None), ("one", None)]:
        assert report(out, design({"name": name, "kind": kind, "renamed_from": old}, **more))["effects"] == []
        assert terraform(out) == before


def test_without_a_record_renamed_from_gives_the_same_terraform(out, tmp_path):
    generate(out, design(DB))
    generate(tmp_path / "afresh", design(BOOKS | {"renamed_from": "db"}))

    assert terraform(tmp_path / "afresh") == terraform(out)


def test_a_rename_that_does_not_say_so_is_told_how(out):
    generate(out, design(DB))

    [server] = [line for line in effects(out, design(BOOKS)) if line.startswith("destroy PostgreSQL server")]

    assert "--stop-managing db" in server and "renamed_from: db" in server


def test_a_renamed_app_keeps_its_secrets_and_so_do_those_like_it(out):
    job = {"name": "nightly", "like": "api"}
    generate(out, design(app={"secrets": [KEY, "given"]}, jobs=[job]))

    renamed = {"name": "site", "renamed_from": "api", "secrets": [KEY, "given"]}

    assert effects(out, design(app=renamed, jobs=[job | {"like": "site"}])) == ["destroy app api", "add app site"]


@pytest.mark.parametrize(
    ("services", "rule", "says"),
    [
        ([BOOKS | {"renamed_from": "dbb"}], "renamed-from", "is named dbb"),
        ([DB, BOOKS | {"renamed_from": "db"}], "renamed-from", "Both db and books"),
        ([{"name": "books", "kind": "redis", "renamed_from": "db"}], "renamed-from", "cannot make it redis"),
        ([DB, copy_of("db", ago(-1))], "restore", "in the future"),
        ([DB, copy_of("bd")], "restore", "is named bd"),
        ([DB, copy_of("copy")], "restore", "is named copy"),
        ([DB, {"name": "cache", "kind": "redis"}, copy_of("cache")], "restore", "is named cache"),
        ([BOOKS, copy_of("books", name="db")], "restore", "only into a new server"),
        ([DB, copy_of("db", user="other")], "restore", "has its user"),
        ([DB, copy_of("db", version=16)], "restore", "has its version"),
        ([DB, copy_of("db") | {"restore": {"from": "db"}}], "answer-missing", "the server and the time"),
        ([DB, copy_of("db", kind="redis")], "answer-ignored", ""),
        ([DB, copy_of("db", "2026-12-28 10:00")], "answer-shape", "no time zone"),
        ([DB, copy_of("db", "yesterday")], "answer-shape", "not a date and a time"),
        ([DB | {"rotated": "2026-02-30"}], "answer-shape", "not a date"),
    ],
)
def test_bad_input_is_named_at_its_line_and_nothing_is_written(services, rule, says, out):
    generate(out, design(DB))
    before = contents(out)

    result = report(out, design(*services), "--force", status=2 if rule == "answer-shape" else 1)

    [error] = [item for item in found(result, rule) if item["severity"] == "error"]
    assert says in error["message"] and error["line"] > 1 and contents(out) == before


@pytest.mark.parametrize("spelling", ["2026-12-28T11:00+01:00", " 2026-12-28 10:00:00 utc ", "2026-12-28t10:00:00.5z"])
def test_a_time_may_be_spelled_in_any_unambiguous_way(spelling, out):
    generate(out, design(DB, copy_of("db", spelling)))

    assert '"2026-12-28T10:00:00Z"' in (out / "postgres.tf").read_text()


@pytest.mark.parametrize("provider", ["azurerm", "azapi"])
@pytest.mark.parametrize("kind", asking("database"))
def test_a_copy_takes_after_its_source_and_outlives_the_answer_and_the_source(kind, provider, out):
    more = {"provider": provider, "network": {"kind": "new"}}
    source = DB | {"kind": kind, "user": "owner", "database": "books", "disk": 64, "private": False}
    copy = copy_of("db", kind=kind)
    generate(out, design(source, **more))

    result = report(out, design(source, copy, uses=["copy"], **more))

    text = (out / f"{kind}.tf").read_text()
    assert {item["action"] for item in result["effects"]} == {"add", "change"} and found(result, "variable-repointed")
    assert '"app"' not in text and text.count("random_password.db_password") == 2 and text.count('"books"') == 1
    assert text.count("PointInTimeRestore") == 1

    del copy["restore"]
    result = report(out, design(copy, **more), "--yes")

    assert all("db" in item["address"] for item in result["effects"] if item["action"] != "change")
    assert '"owner"' in (text := (out / f"{kind}.tf").read_text()) and "PointInTimeRestore" not in text
    assert "db_password" in (out / "secrets.tf").read_text() and "/books" in (out / "app-api.tf").read_text()
    assert provider == "azapi" or "source_server_id, point_in_time_restore_time_in_utc]" in text


def test_a_copy_may_state_what_it_inherits_and_be_given_another_version_later(out):
    generate(out.with_name("stated"), design(DB, copy_of("db", version=17, user="app", disk=32)))
    generate(out, design(DB | {"version": 16}, copy := copy_of("db")))
    del copy["restore"]

    generate(out, design(DB | {"version": 16}, copy | {"version": 17}))

    assert "max(17," in (out / "postgres.tf").read_text()
    again(out, "--check")


@pytest.mark.parametrize(
    ("source", "at", "says"),
    [
        (DB, ago(8), "7 at most"),
        (DB | {"rotated": ago(1)[:10]}, ago(2), "the one from before"),
        (DB, ago(6), None),
        (DB | {"backup_days": 20}, ago(19), None),
    ],
    ids=["too-old", "before-a-rotation", "in-time", "longer-backups"],
)
def test_a_restore_that_may_not_work_warns(source, at, says, out):
    generate(out, design(source))

    result = report(out, design(source, copy_of("db", at), uses=["db"]))

    assert not found(result, "service-unused")
    warnings = found(result, "restore")

    assert [says in item["message"] for item in warnings] == ([True] if says else [])


@pytest.mark.parametrize("vault", ["none", "new"])
def test_a_rotation_renews_one_secret_restarts_its_readers_and_can_be_tidied(vault, out):
    def rotated(**date):
        data = design(app={"secrets": [KEY | date | {"shared": True}]}, key_vault={"kind": vault})
        other = {"image": "ghcr.io/example/other:1", "min_replicas": 1}
        data["apps"] += [
            other | {"name": "reader", "secrets": [KEY | {"shared": True}]},
            other | {"name": "bystander", "secrets": [KEY]},
        ]
        return data

    generate(out, rotated())

    changes = report(out, rotated(rotated="2026-12-29"), "--yes")["effects"]

    assert [item["address"] for item in changes if item["action"] != "change"] == ["random_password.key"]
    assert ["2026-12-29" in (out / f"app-{name}.tf").read_text() for name in ("api", "reader", "bystander")] == [
        True,
        True,
        False,
    ]
    assert not any("restart it" in item["reason"] for item in changes)
    assert effects(out, rotated()) == [] and effects(out, rotated(rotated="2026-12-29 15:00"))


def test_reordering_uses_leaves_each_variable_with_its_database(out):
    generate(out, design(DB, BOOKS, uses=["db"]))
    generate(out, design(DB, BOOKS, uses=["books", "db"]))
    before = terraform(out)
    assert b"BOOKS_DATABASE_URL" in before["app-api.tf"]

    for uses in (["db", "books"], ["books", "db"]):
        result = report(out, design(DB, BOOKS, uses=uses))
        assert terraform(out) == before and bool(found(result, "variables-stay")) == (uses[0] == "books")

    [warning] = found(report(out, design(DB, BOOKS, uses=["books"])), "variable-repointed")
    assert warning["message"].startswith("DATABASE_URL led to the PostgreSQL server psql-shop-db-")


@pytest.mark.parametrize("kind", offered())
@pytest.mark.parametrize("is_listed", [True, False])
def test_stop_managing_needs_no_other_consent_and_forgets_the_service(kind, is_listed, out):
    service, more = {"name": "store", "kind": kind}, {"purpose": "development" if is_listed else "production"}
    generate(out, design(service, **more))
    assert "--stop-managing store to keep" in generate(out, design(**more), status=1).stderr

    result = report(out, design(service, **more) if is_listed else design(**more), "--stop-managing", "Store")

    [forgotten] = [item["address"] for item in result["effects"] if item["action"] == "forget"]
    assert f"from = {forgotten}\n" in (out / "unmanaged.tf").read_text()
    assert not [item for item in result["effects"] if item["loses"] and "random_password" not in item["address"]]
    assert not read(out / "aca-wizard.yaml").data.get("services")
    again(out, "--check", "--stop-managing", "store")


def test_stop_managing_agrees_to_nothing_else(out):
    generate(out, design(DB, BOOKS))

    assert "--stop-managing books" in generate(out, design(), "--stop-managing", "db", status=1).stderr
    assert "Did you mean books" in generate(out, design(DB, BOOKS), "--stop-managing", "boks", status=2).stderr
    moved = report(
        out,
        design(BOOKS, naming={"names": {"resource_group": "rg-other"}}),
        "--stop-managing",
        "db",
        "--force",
        status=1,
    )
    assert "deletes the resource group rg-shop" in found(moved, "unmanaged-store")[0]["message"]


@pytest.mark.parametrize(
    ("before", "after", "name"),
    [
        (design(app={"volumes": [{"name": "data", "kind": "files", "path": "/data"}]}), design(), "storage"),
        (design(registry={"kind": "new"}), design(), "registry"),
        (
            design({"name": "files", "kind": "storage", "containers": ["raw", "done"]}),
            design({"name": "files", "kind": "storage", "containers": ["raw"]}),
            "container_files_done",
        ),
    ],
)
def test_any_other_store_can_be_kept_under_the_name_that_is_offered(before, after, name, out):
    generate(out, before)
    offered_name = generate(out, after, status=1).stderr.partition("--stop-managing ")[2].split()[0]

    result = report(out, after, "--stop-managing", offered_name, "--yes")

    assert name.rpartition("_")[2] in offered_name and not any(item["loses"] for item in result["effects"])


def test_a_service_that_one_stage_drops_stays_in_the_others(out):
    generate(out, design(DB, uses=[], stages={"dev": {}, "prod": {}}))
    stages = {"dev": {}, "prod": {"services": [{"name": "db", "remove": True}]}}

    generate(out, design(DB, uses=[], stages=stages), "--stop-managing", "db")

    assert [path.parent.name for name in ("postgres.tf", "unmanaged.tf") for path in out.glob(f"*/{name}")] == [
        "dev",
        "prod",
    ]


def test_a_service_that_comes_back_is_no_longer_forgotten(out):
    generate(out, design(DB))
    again(out, "--stop-managing", "db")

    assert found(report(out, design(DB)), "unmanaged-store") and not (out / "unmanaged.tf").exists()


@pytest.mark.parametrize("more", [{}, {"network": {"kind": "new"}}, {"purpose": "production"}])
def test_a_server_that_becomes_existing_keeps_its_password_and_its_endpoint(more, out):
    generate(out, design(DB, **more))

    result = report(out, design(DB | {"existing": f"{SERVERS}/psql-shop-db-0a1b2c3d"}, **more), "--yes")

    assert all(item["action"] in ("forget", "change") or "alert" in item["address"] for item in result["effects"])
    assert "random_password.db_password" in (out / "app-api.tf").read_text()
    again(out, "--check")
    edit(out / "aca-wizard.yaml", '"postgres"', '"postgres", "rotated": "2026-12-29"')
    assert "no longer sets the server's" in again(out, status=1).stdout


def test_a_server_that_gives_way_to_somebody_elses_stays_too(out):
    generate(out, design(DB))

    result = report(out, design(DB | {"existing": f"{SERVERS}/other", "user": "me", "database": "mine"}), "--yes")

    assert [item["address"] for item in result["effects"] if item["loses"]] == ["random_password.db_password"]
    assert "var.db_password" in (out / "app-api.tf").read_text()


@pytest.mark.parametrize("provider", ["azurerm", "azapi"])
def test_a_moved_address_is_no_replacement(provider, out):
    generate(out, design(DB, provider=provider))
    kinds = {"azurerm": "azurerm_postgresql_flexible_server", "azapi": "azapi_resource"}
    moves = {"random_password": "db_password", kinds[provider]: "db" if provider == "azurerm" else "postgres_db"}
    for path in out.glob("*.tf"):
        text = path.read_text()
        for kind, label in moves.items():
            text = text.replace(f'resource "{kind}" "{label}"', f'resource "{kind}" "mine"')
            for end in ".\n]":
                text = text.replace(f"{kind}.{label}{end}", f"{kind}.mine{end}")
        path.write_text(text)
    blocks = (f"moved {{\n  from = {kind}.mine\n  to = {kind}.{label}\n}}\n" for kind, label in moves.items())
    (out / "moved.tf").write_text("".join(blocks))

    assert (
        effects(
            out, None, *(word for path in out.glob("*.tf") if path.name != "moved.tf" for word in ("--take", path.name))
        )
        == []
    )


@pytest.mark.parametrize("damage", [{"first_name": 'a" {'}, {"inherited": {"name": "x"}}, {"inherited": {"disk": "a"}}])
def test_a_damaged_lineage_is_refused(damage, out):
    generate(out, design(BOOKS | {"renamed_from": "db"}))
    record = json.loads((path := out / ".aca-wizard/record.json").read_text())
    record["memory"]["last"]["lineages"]["services/books"] |= damage
    path.write_text(json.dumps(record))

    assert "is damaged" in again(out, status=2).stderr


def test_the_readmes_runbooks_can_be_followed_and_are_there_only_when_needed(out, tmp_path):
    generate(tmp_path / "plain", design())
    generate(out, design(books := BOOKS | {"renamed_from": "db"}))
    readme = (out / "README.md").read_text()
    [line] = [line for line in readme.splitlines() if "restore: {" in line]
    copy = parse(f"services:\n{line}".replace("YYYY-MM-DDTHH:MM:00Z", ago(1)), "").data["services"][0]

    generate(out, design(books, copy))

    assert "PointInTimeRestore" in (out / "postgres.tf").read_text() and "## Rotate a secret" in readme
    assert "## Ro" not in (plain := (tmp_path / "plain/README.md").read_text()) and "## Restore" not in plain


_IN_GROUP = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/rg-shop/providers"
_NAT = {"network": {"kind": "new", "egress": "nat"}}
_SUBNET = f"{_IN_GROUP}/Microsoft.Network/virtualNetworks/vnet-shop/subnets/snet-apps-10.0.0.0_26"


@pytest.mark.parametrize("provider", ["azurerm", "azapi"])
@pytest.mark.parametrize(
    ("before", "after", "forgotten"),
    [
        ({}, {"resource_group": {"existing": "rg-shop"}}, 1),
        (_NAT, {"environment": {"existing": f"{_IN_GROUP}/Microsoft.App/managedEnvironments/cae-shop"}}, 6),
        (_NAT, {"network": {"kind": "existing", "subnet_id": _SUBNET}}, 4),
    ],
    ids=["group", "environment", "subnet"],
)
def test_what_becomes_existing_stays_with_all_that_it_needs(before, after, forgotten, provider, out):
    generate(out, design(provider=provider, **before))

    changes = report(out, design(provider=provider, **after), "--yes")["effects"]

    assert [item["action"] for item in changes].count("forget") == forgotten
    assert not [item["address"] for item in changes if item["action"] == "destroy" or item["loses"]]


@pytest.mark.parametrize(("provider", "action"), [("azurerm", "destroy"), ("azapi", "forget")])
def test_a_group_that_gives_way_to_another_is_deleted_only_by_a_provider_that_looks_into_it(provider, action, out):
    generate(out, design(DB | {"private": False}, provider=provider))

    changes = report(out, design(provider=provider, resource_group={"existing": "rg-other"}), "--yes")["effects"]

    actions = {item["address"]: item["action"] for item in changes}
    assert [done for address, done in actions.items() if "resource_group" in address] == [action]
    assert list(actions.values()).count("forget") <= 1


@pytest.mark.parametrize("provider", ["azurerm", "azapi"])
def test_the_record_stays_readable_when_an_address_with_a_hyphen_is_forgotten(provider, out):
    generate(out, design(provider=provider, app={"ingress": {"reach": "internet", "domains": ["my-shop.example.com"]}}))
    environment = {"existing": f"{_IN_GROUP}/Microsoft.App/managedEnvironments/cae-shop"}

    generate(out, design(provider=provider, environment=environment), "--yes")

    again(out, "--check")
    assert "certificate_my-shop_example_com" in (out / "unmanaged.tf").read_text()
