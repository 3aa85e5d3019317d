"""An ID of what the folder created means the same in any letter case."""

import shutil

import pytest

from tests.support.cli import contents, generate
from tests.support.samples import DIALECTS, SUBSCRIPTION, project
from wizard.folder.layout import RECORD

GROUP = f"/subscriptions/{SUBSCRIPTION}/resourceGroups/rg-shop"
ENVIRONMENT = "Microsoft.App/managedEnvironments/cae-shop"
OURS = {
    "network": {"kind": "new"},
    "registry": {"kind": "new"},
    "services": [{"name": "db", "kind": "postgres"}],
    "app": {"image": "api:1", "registry": True, "uses": ["db"], "max_replicas": 2},
}


def handed_over(spell):
    def of(path):
        return spell(f"{GROUP}/providers/{path}")

    subnets = "Microsoft.Network/virtualNetworks/vnet-shop/subnets"
    network = {"kind": "existing", "subnet_id": of(f"{subnets}/snet-apps-10.0.0.0_26")}
    server = of("Microsoft.DBforPostgreSQL/flexibleServers/psql-shop-db-0a1b2c3d")
    return {
        "group by name": {"resource_group": {"existing": spell("rg-shop")}},
        "group": {"resource_group": {"existing": spell(GROUP)}},
        "environment": {"environment": {"existing": of(ENVIRONMENT)}},
        "subnet": {"network": network | {"endpoints_subnet_id": of(f"{subnets}/snet-endpoints-10.0.0.64_28")}},
        "identity": {"identity": {"existing": of("Microsoft.ManagedIdentity/userAssignedIdentities/id-shop")}},
        "workspace": {"logs": {"kind": "existing", "id": of("Microsoft.OperationalInsights/workspaces/log-shop")}},
        "registry": {
            "registry": {"kind": "existing", "id": of("Microsoft.ContainerRegistry/registries/crshop0a1b2c3d")}
        },
        "service": {"services": [{"name": "db", "kind": "postgres", "existing": server}]},
    }


def terraform(out, dialect, *flags, **answers):
    generate(out, project(name="shop", **answers) | DIALECTS[dialect], "--force", *flags)
    return {name: text.decode() for name, text in contents(out).items() if name.endswith(".tf")}


@pytest.mark.parametrize("dialect", ["azurerm5", "azapi"])
@pytest.mark.parametrize("part", handed_over(str))
def test_what_was_ours_is_looked_up_as_we_spelled_it_in_every_later_run(part, dialect, tmp_path):
    clean, out = tmp_path / "clean", tmp_path / "out"
    ours = OURS | ({"services": [OURS["services"][0] | {"private": False}]} if part == "environment" else {})
    terraform(clean, dialect, **ours)
    shutil.copytree(clean, out)
    expected = terraform(clean, dialect, **ours | handed_over(str)[part])

    for spell in (str.upper, str.upper, str, str.title):
        assert terraform(out, dialect, **ours | handed_over(spell)[part]) == expected


@pytest.mark.parametrize("dialect", ["azurerm5", "azapi"])
@pytest.mark.parametrize("part", ["group by name", "environment", "subnet"])
def test_the_spelling_outlives_the_record(part, dialect, out):
    answers = {"network": {"kind": "new"}, "app": {"max_replicas": 2}}
    terraform(out, dialect, **answers)
    expected = terraform(out, dialect, **answers | handed_over(str.upper)[part])["existing.tf"]
    (out / RECORD).unlink()

    for _ in range(2):
        assert terraform(out, dialect, **answers | handed_over(str.upper)[part])["existing.tf"] == expected
    assert "RG-SHOP" not in expected


def test_the_group_that_a_bootstrap_created_is_ours_too(out):
    terraform(out, "azurerm5", pipeline="acme/shop")

    files = terraform(out, "azurerm5", pipeline="acme/shop", resource_group={"existing": "RG-SHOP"})

    assert '"rg-shop"' in files["existing.tf"]


def test_somebody_elses_id_is_written_as_it_is_given(out):
    for spell, group in ((str.upper, "RG-SHOP"), (str.upper, "RG-SHOP"), (str, "rg-shop")):
        files = terraform(out, "azapi", resource_group={"existing": "rg-apps"}, **handed_over(spell)["environment"])
        assert f"/resourceGroups/{group}/" in files["existing.tf"]
