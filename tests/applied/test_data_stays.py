"""What happens outside Terraform, and a destroy, cost no data that could have been kept."""

import pytest

from tests.applied.changing import change, deploy
from tests.support.samples import DIALECTS, project, resource_id
from tests.support.sweep import chosen, only_in_full

SERVERS = "Microsoft.DBforPostgreSQL/flexibleServers"
EVERY_DIALECT = [pytest.param(dialect, id=dialect) for dialect in DIALECTS]


def with_a_server(**answers):
    service = {"name": "db", "kind": "postgres", "private": False, **answers}
    return project(services=[service], app={"uses": ["db"], "max_replicas": 2})


@pytest.mark.parametrize("dialect", chosen(EVERY_DIALECT, "azurerm4"))
def test_a_server_that_grew_in_the_portal_stays_and_can_grow_further(azure, dialect):
    def server():
        [found] = azure.holds(SERVERS).values()
        return found["properties"]

    deploy(azure, with_a_server(), dialect)
    server()["storage"] |= {"storageSizeGB": 128, "tier": "P10"}
    server()["version"] = "18"

    assert azure.plan().actions == {}

    azure.generate(with_a_server(disk=64), dialect)
    assert azure.plan().actions == {}

    change(azure, with_a_server(disk=256), dialect)
    assert (server()["storage"]["storageSizeGB"], server()["version"]) == (256, "18")

    assert azure.generate(with_a_server(), dialect)["effects"] == []
    assert set(azure.arm.creations.values()) == {1}


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_mysql_beside_a_private_share_settles_and_keeps_a_disk_that_grew_by_itself(azure, dialect):
    app = {"uses": ["db"], "volumes": [{"name": "data", "path": "/data", "kind": "files"}]}
    deploy(azure, project(services=[{"name": "db", "kind": "mysql"}], app=app), dialect)
    [server] = azure.holds("Microsoft.DBforMySQL/flexibleServers").values()
    assert server["properties"]["network"]["publicNetworkAccess"] == "Disabled"

    server["properties"]["storage"]["storageSizeGB"] = 37

    azure.assert_settled()


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_destroy_does_not_purge_the_vault(azure, dialect):
    deploy(azure, project(key_vault={"kind": "new"}), dialect)

    azure.run("destroy", "-auto-approve")

    calls = [request for request, _ in azure.arm.log if "vaults/" in request.path.lower()]
    assert not azure.holds("Microsoft.KeyVault/vaults")
    assert [request.path for request in calls if request.path.endswith("/purge")] == []
    # azurerm 4.74 stands in for 4.81, the first to call the new version.
    assert dialect == "azurerm4" or {request.query["api-version"] for request in calls} == {"2026-02-01"}


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_blobs_and_shares_can_be_undeleted(azure, dialect):
    app = {"uses": ["files"], "volumes": [{"name": "data", "path": "/data", "kind": "files"}]}
    deploy(azure, project(services=[{"name": "files", "kind": "storage"}], app=app), dialect)

    policies = {
        name: (policy.get("enabled"), policy.get("days"))
        for key, service in azure.arm.store.items()
        if key.endswith("services/default")
        for name, policy in service["properties"].items()
        if name.endswith("RetentionPolicy") and policy.get("enabled")
    }

    names = ("deleteRetentionPolicy", "containerDeleteRetentionPolicy", "shareDeleteRetentionPolicy")
    assert policies == dict.fromkeys(names, (True, 14))
    azure.assert_settled()


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_existing_cache_without_a_key_stops_the_plan(azure, dialect):
    existing = resource_id("Microsoft.Cache/redisEnterprise/shared")
    cache = {"name": "cache", "kind": "redis", "existing": existing}
    azure.generate(project(services=[cache], app={"uses": ["cache"]}), dialect)
    assert azure.plan().actions

    azure.arm.get(f"{existing}/databases/default")["properties"]["accessKeysAuthentication"] = "Disabled"

    result = azure.run("plan", check=False)
    # azapi asks for the key itself, and is refused.
    assert result.returncode and ("redis_keys" if dialect == "azapi" else "has no access key") in result.stderr


@only_in_full
@pytest.mark.parametrize("tool", ["terraform", "tofu"])
def test_with_azapi_a_destroy_stops_at_a_group_that_holds_somebody_elses_resource(azure, tool):
    azure.tool = tool
    deploy(azure, project(), "azapi")
    [group] = azure.holds("Microsoft.Resources/resourceGroups").values()
    theirs = f"{group['id']}/providers/Microsoft.Compute/disks/theirs"
    azure.arm.put(theirs, {"location": group["location"]})

    refused = azure.run("destroy", "-auto-approve", check=False)

    assert refused.returncode and "disks/theirs" in refused.stderr
    assert set(azure.arm.store) == {group["id"].lower(), theirs.lower()}

    azure.arm.delete(theirs)
    azure.run("destroy", "-auto-approve")
    assert not azure.arm.store


@only_in_full
@pytest.mark.parametrize("tool", ["terraform", "tofu"])
def test_with_azapi_no_apply_deletes_a_renamed_group_unchecked(azure, tool):
    azure.tool, network = tool, {"kind": "new", "security_group": True}
    deploy(azure, project(network=network), "azapi")
    [group] = azure.holds("Microsoft.Resources/resourceGroups").values()
    theirs = f"{group['id']}/providers/Microsoft.Compute/disks/theirs"
    azure.arm.put(theirs, {"location": group["location"]})
    held = set(azure.arm.store)
    azure.generate(project(network=network, name="store"), "azapi", "--rename", "--yes")

    refused = azure.apply(check=False)
    assert refused.returncode and "-target=azapi_resource.resource_group" in refused.stderr
    assert set(azure.arm.store) == held

    destroy = ("destroy", "-auto-approve", "-target=azapi_resource.resource_group")
    assert azure.run(*destroy, check=False).returncode and theirs.lower() in azure.arm.store

    azure.arm.delete(theirs)
    azure.run(*destroy)
    azure.apply()
    assert list(azure.holds("Microsoft.Resources/resourceGroups")) == ["rg-store"]
    azure.assert_settled()


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_group_that_becomes_existing_stays_with_all_that_is_in_it(azure, dialect):
    deploy(azure, project(), dialect)
    held = set(azure.arm.store)

    deploy(azure, project(resource_group={"existing": f"rg-{project()['name']}"}), dialect)

    assert set(azure.arm.store) == held and set(azure.arm.creations.values()) == {1}
