"""A plan gives the findings that its Terraform gives, and says what the apply would take away."""

import json
import random
import re
from copy import deepcopy
from pathlib import Path

import pytest

from tests.plans import FOLDERS, HERE, MOVED, SECRET, inspected, said, stored
from tests.support import terraform
from tests.support.cli import cli
from tests.support.sweep import FULL
from wizard.cli.check_formats import FORMATS, Report
from wizard.hcl import LoadError, limits
from wizard.inspection.folder import inspect

EXPECTED = {
    "azurerm4": {"subnet-too-small", "role-not-awaited", "secret-missing", "cpu-memory-pair", "profile-missing"},
    "azurerm5": {"subnet-too-small", "role-not-awaited", "secret-missing"},
    "azapi": {"subnet-too-small", "profile-missing"},
}


def change_of(document, address):
    return next(item["change"] for item in document["resource_changes"] if item["address"] == address)


def written_as(document, address):
    resources = document["configuration"]["root_module"]["resources"]
    return next(item["expressions"] for item in resources if item["address"] == address)


@pytest.mark.parametrize("dialect", FOLDERS)
def test_a_plan_gives_the_findings_of_its_terraform(dialect):
    found = said(inspected(stored(dialect)))
    assert found == said(inspect(FOLDERS[dialect]))
    assert {rule for rule, *_ in found} >= EXPECTED[dialect]


@pytest.mark.parametrize("beside", [False, True], ids=["alone", "beside its terraform"])
def test_one_error_in_a_block_does_not_hide_another(tmp_path, beside):
    document = stored("azapi")
    change_of(document, "azapi_resource.api")["after"]["body"]["properties"]["template"]["scale"]["minReplica"] = 1
    terraform.write(tmp_path, FOLDERS["azapi"])
    found = said(inspected(document, tmp_path if beside else None))
    assert [rule for rule, _, resource, _ in found if resource == "azapi_resource.api"] == [
        "azapi-body",
        "profile-missing",
    ]


def test_a_mistake_that_two_rules_see_is_reported_once():
    document = stored("azurerm5")
    change = change_of(document, "azurerm_container_app.api")
    change["after"]["registry"][0]["server"] = "https://ghcr.io"
    del change["after_unknown"]["registry"][0]["server"]
    rules = [rule for rule, *_ in said(inspected(document))]
    assert "value-malformed" in rules and "wrong-meaning" not in rules


@pytest.mark.parametrize(("name", "at_once"), [({"constant_value": "b"}, True), ({"references": ["local.b"]}, False)])
def test_only_a_local_value_that_makes_no_cycle_may_order_two_blocks(name, at_once):
    document, first = stored("azapi"), "azapi_resource.subnet"
    assert written_as(document, "azapi_resource.vnet")["location"] == {"references": ["local.location"]}
    for blocks in (document["resource_changes"], document["configuration"]["root_module"]["resources"]):
        subnet = next(item for item in blocks if item["address"] == first)
        blocks.append(deepcopy(subnet) | {"address": "azapi_resource.second", "name": "second"})
    written_as(document, "azapi_resource.second")["name"] = name
    assert ("writes-at-once" in {rule for rule, *_ in said(inspected(document))}) == at_once


def test_what_a_plan_leaves_out_is_listed():
    unchecked = {(item.rule, item.reason) for item in inspected(stored("azapi")).unchecked}
    assert ("secret-missing", "a plan does not hold sensitive_body") in unchecked


def test_beside_its_terraform_a_plan_knows_how_an_unknown_value_is_built(tmp_path):
    def unchecked(folder):
        return {item.rule for item in inspected(stored("azurerm5"), folder).unchecked}

    terraform.write(tmp_path, FOLDERS["azurerm5"])
    assert "image-name" in unchecked(None) - unchecked(tmp_path)


def test_beside_its_terraform_a_plan_has_sensitive_body(tmp_path):
    text = FOLDERS["azapi"]["main.tf"]
    for name, missing in (("queue", False), ("other", True)):
        terraform.write(tmp_path, {"main.tf": text.replace('name = "queue"', f'name = "{name}"')})
        inspection = inspected(stored("azapi"), tmp_path)
        assert ("secret-missing" in {item.rule for item in inspection.findings}) == missing
        assert "secret-missing" not in {item.rule for item in inspection.unchecked}


def test_beside_its_terraform_a_plan_has_lines_and_comments(tmp_path):
    text = FOLDERS["azurerm5"]["main.tf"].replace('"api" {', '"api" { # aca-wizard: ignore role-not-awaited')
    terraform.write(tmp_path, {"main.tf": text, "plan.json": json.dumps(stored("azurerm5"))})
    output = cli("check", tmp_path / "plan.json", status=1).stdout
    assert "main.tf:42: error [subnet-too-small]" in output and "role-not-awaited" not in output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_is_read_from_standard_input_as_any_shell_writes_it(encoding):
    result = cli("check", "-", "--format", "json", input=json.dumps(stored("azapi")).encode(encoding), status=1)
    assert {(item["file"], item["line"]) for item in json.loads(result.stdout)["findings"]} == {(None, None)}


def test_replacing_an_environment_and_losing_data_are_said():
    found = [(rule, resource, message) for rule, _, resource, message in said(inspected(stored("moved")))]
    assert said(inspect(MOVED)) == []
    assert [(rule, resource) for rule, resource, _ in found] == [
        ("data-destroyed", "azurerm_container_registry.main"),
        ("environment-replaced", "azurerm_container_app_environment.main"),
    ]
    assert "its images" in found[0][2] and "infrastructure_resource_group_name cannot be changed" in found[1][2]


@pytest.mark.parametrize(("actions", "lost"), [(["delete"], True), (["forget"], False), (["no-op"], False)])
def test_only_what_is_deleted_is_lost(actions, lost):
    document = stored("azapi")
    before = {"type": "Microsoft.Sql/servers/databases@2023-08-01"}
    change = {"actions": actions, "before": before, "after": before if actions == ["no-op"] else None}
    item = {"address": "azapi_resource.db", "mode": "managed", "type": "azapi_resource", "name": "db", "change": change}
    document["resource_changes"].append(item)
    assert ("data-destroyed" in {rule for rule, *_ in said(inspected(document))}) == lost


def test_a_data_source_that_the_plan_has_read_is_known():
    document, subnet = stored("azurerm5"), "azurerm_subnet.apps"
    values = change_of(document, subnet)["after"] | {"id": "/subscriptions/1/resourceGroups/hub/providers/x/y/z"}
    del values["delegation"]
    document["resource_changes"] = [item for item in document["resource_changes"] if item["address"] != subnet]
    read = {"address": f"data.{subnet}", "mode": "data", "type": "azurerm_subnet", "name": "apps", "values": values}
    document["prior_state"] = {"values": {"root_module": {"resources": [read]}}}
    change = change_of(document, "azurerm_container_app_environment.main")
    change["after"]["infrastructure_subnet_id"] = values["id"]
    del change["after_unknown"]["infrastructure_subnet_id"]
    rules = {rule for rule, *_ in said(inspected(document))}
    assert "subnet-too-small" in rules and not any("delegat" in rule for rule in rules)


@pytest.mark.parametrize("form", FORMATS)
@pytest.mark.parametrize("marked", [True, False])
def test_a_sensitive_value_is_judged_and_never_shown(form, marked):
    document, app = stored("azurerm5"), "azurerm_container_app.worker"
    value = "Not--A-Name" if marked else f"{SECRET}--"
    change_of(document, app)["after"]["name"] = value
    change_of(document, app)["after_sensitive"]["name"] = marked
    written_as(document, app)["name"] = {"references": ["local.name"]}
    output = cli("check", "-", "--unchecked", "--format", form, input=json.dumps(document), status=1).output
    assert "name-invalid" in output and value.lower() not in output.lower() and SECRET not in output


@pytest.mark.parametrize("flaw", [{"errored": True}, {"complete": False}])
def test_a_partial_plan_calls_nothing_missing(flaw):
    inspection = inspected(stored("azurerm5") | flaw)
    assert not inspection.deployment.complete and "the plan" in {item.subject for item in inspection.unchecked}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"PK\x03\x04", "binary plan"),
        (b'{"type": "version"}\n{"hunter2": 1}', "not valid JSON at line 2"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"format_version": "1.0", "terraform_version": "1.9.0", "values": {}}', "a state, and not a plan"),
        (b'{"format_version": "2.0", "configuration": {}}', "format of plan that is not known"),
        (b'{"format_version": "1.2", "configuration": {}, "resource_changes": ["hunter2"]}', "resource_changes"),
    ],
    ids=range(7),
)
def test_what_is_no_plan_is_refused_without_being_quoted(content, cause):
    refusal = cli("check", "-", input=content, status=2).stderr
    assert cause in refusal and "hunter2" not in refusal


def test_a_plan_past_the_limit_is_refused_unparsed(tmp_path):
    with (tmp_path / "plan.json").open("wb") as file:
        file.truncate(limits.MAX_PLAN_BYTES * 100)
    assert f"limit of {limits.MAX_PLAN_BYTES:,} bytes" in cli("check", tmp_path / "plan.json", status=2).stderr


def test_values_for_variables_are_refused_with_a_plan():
    assert "terraform plan" in cli("check", HERE / "azapi.json", "--var", "a=b", status=2).stderr


ODD = [
    None,
    True,
    False,
    0,
    -1,
    1e308,
    float("nan"),
    10**200,
    "",
    "x",
    "\ud800",
    "a[",
    "module.a.",
    "each.value",
    "var",
]
ODD += [[], {}, [None], [[]], [{}], [True], {"references": ["a"]}, {"references": 1}, {"constant_value": {}}]


def _places(value):
    for key, part in value.items() if isinstance(value, dict) else enumerate(value):
        yield value, key
        if isinstance(part, dict | list):
            yield from _places(part)


@pytest.mark.parametrize("seed", range(40 if FULL else 2))
@pytest.mark.parametrize("name", [*FOLDERS, "moved"])
def test_mutated_plans_give_no_traceback_and_no_secret(name, seed):
    dice, checked = random.Random(seed), 0
    for _ in range(12):
        document = stored(name)
        read = [item["change"][part] for item in document["resource_changes"] for part in ("after", "after_unknown")]
        places = list(_places(dice.choice([read, read, document["configuration"], document["resource_changes"]])))
        for holder, key in dice.sample(places, dice.randint(1, 12)):
            other, its = dice.choice(places)
            holder[key] = json.loads(json.dumps(other[its] if dice.random() < 0.4 else dice.choice(ODD)))
        try:
            report = Report(inspected(document), Path(), list_all=True)
        except LoadError:
            continue
        checked += 1
        for write in FORMATS.values():
            assert not re.search(f"{SECRET}|Unknown\\(|object at 0x", output := write(report)), output
    assert checked


def test_a_write_only_list_of_ignored_paths_is_taken_from_the_plans_configuration():
    plan = stored("azapi")
    [app] = [item for item in plan["configuration"]["root_module"]["resources"] if item["name"] == "api"]
    app["expressions"]["ignore_body_changes"] = {"constant_value": ["properties.configuration"]}

    [read] = [item for item in inspected(plan).configuration.instances if item.name == "api"]

    assert read.body["ignore_body_changes"].value == ["properties.configuration"]
