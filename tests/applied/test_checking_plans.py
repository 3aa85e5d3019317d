"""Plans from the real providers give the findings that their Terraform gives."""

import re

import pytest

from tests.cases import MISTAKES, mistaken
from tests.plans import inspected, said
from tests.support import terraform
from tests.support.cli import edit
from tests.support.samples import AZAPI_ONLY, SAMPLES, in_every_dialect, project
from tests.support.sweep import chosen, only_in_full
from wizard.inspection.folder import inspect

CASES = [
    pytest.param(case, dialect, id=f"{case['name']}-{dialect}")
    for case in MISTAKES
    for dialect in (("azapi",) if case["base"] == "azapi" else ("azurerm4", "azurerm5"))
    # Version 5 spells a zone's link in another way, and has no single server.
    if dialect != "azurerm5" or not re.search("private_dns_zone_name|postgresql_configuration", case.get("append", ""))
    # A provider's version is settled once there is a plan.
    if not case["name"].startswith("azapi-2-")
]


@pytest.mark.parametrize(("case", "dialect"), chosen(CASES, CASES[0].id))
def test_a_mistake_is_found_in_its_plan(azure, case, dialect):
    terraform.need_provider(dialect)
    files = {"main.tf": mistaken(case).replace("~> 4.74", "~> 5.2" if dialect == "azurerm5" else "~> 4.74")}
    terraform.write(azure.folder, files)
    azure.variables = dict.fromkeys(re.findall(r'variable "(\w+)" {[^}]*default += ""', files["main.tf"]), "")
    plan, expected = azure.plan().document, said(inspect(files))

    assert said(inspected(plan, azure.folder)) == expected
    alone = inspected(plan)
    needs_source = {item.rule for item in alone.unchecked if "ignore_changes" in item.reason}
    assert said(alone) == [item for item in expected if item[0] not in needs_source]


@only_in_full
@pytest.mark.parametrize(("data", "dialect"), in_every_dialect(SAMPLES, AZAPI_ONLY))
def test_the_plans_of_a_generated_folder_have_no_fault(azure, data, dialect):
    def faults():
        return [item for item in said(inspected(azure.plan().document, azure.folder)) if item[1] != "advice"]

    azure.generate(data, dialect)
    assert faults() == []
    azure.apply_planned()
    azure.push_images()
    assert faults() == []


def test_a_plan_tells_a_placeholder_that_is_switched_off_from_one_that_stays(azure):
    def rules():
        return {item[0] for item in said(inspected(azure.plan().document, azure.folder)) if item[1] != "advice"}

    app = {"image": "api:1", "registry": True, "uses": ["files"]}
    azure.generate(
        project(registry={"kind": "new"}, services=[{"name": "files", "kind": "storage"}], app=app), "azurerm4"
    )
    assert rules() == set()

    path = azure.folder / "app-api.tf"
    path.write_text(re.sub(r'var.images_pushed \? "[^"]*" : ', "", path.read_text("utf-8")), "utf-8")
    edit(azure.folder / "versions.tf", "data_plane_available = false", "")
    assert rules() == {"placeholder-returns", "keys-off"}
