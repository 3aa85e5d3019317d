"""What applying with the real azapi has shown, held where that provider is not at hand."""

import re

import pytest

from tests.support.combinations import COMBINATIONS, answers_for
from tests.support.samples import SAMPLES, files_of
from wizard import hcl

# The keys are in users' states. One more, or one less, replaces the resource.
RELEASED_TRIGGERS = {
    "azureFirewalls": "subnet zones",
    "containerApps": "environment",
    "containerGroups": "reach subnet restart_policy cpu memory",
    "firewallPolicies": "",
    "firewallPolicies/ruleCollectionGroups": "",
    "jobs": "environment trigger",
    "managedEnvironments": "subnet internal zone_redundant",
    "managedEnvironments/storages": "share read_only",
    "natGateways": "",
    "networkSecurityGroups": "",
    "privateDnsZones": "",
    "privateDnsZones/A": "",
    "privateDnsZones/virtualNetworkLinks": "network",
    "privateEndpoints": "subnet target",
    "privateEndpoints/privateDnsZoneGroups": "",
    "publicIPAddresses": "zones",
    "registries": "",
    "resourceGroups": "",
    "roleAssignments": "role principal",
    "routeTables": "",
    "storageAccounts": "",
    "storageAccounts/fileServices/shares": "",
    "userAssignedIdentities": "",
    "virtualNetworks": "",
    "virtualNetworks/subnets": "",
    "virtualNetworks/virtualNetworkPeerings": "remote",
    "workspaces": "",
}


def blocks(data):
    return [item for item in hcl.load(files_of(data, "azapi")).instances if item.address.startswith("azapi_resource.")]


@pytest.fixture(scope="module")
def every_block():
    designs = [*SAMPLES.values(), *list(COMBINATIONS.values())[:16], answers_for({"network": "hub"})]
    # A name for the environment's infrastructure group adds a trigger, and so must come only when it is asked for.
    return [block for data in designs for block in blocks({key: data[key] for key in data if key != "naming"})]


def test_the_replace_triggers_are_those_that_were_released(every_block):
    found = {}
    for block in every_block:
        triggers = block.body["replace_triggers_external_values"].data or {}
        found.setdefault(block.body["type"].data.partition("@")[0].partition("/")[2], set()).add(" ".join(triggers))

    assert {name: found[name] for name in RELEASED_TRIGGERS} == {
        name: {keys} for name, keys in RELEASED_TRIGGERS.items()
    }


def test_a_removed_setting_is_a_change_and_no_resource_changes_for_lack_of_a_body(every_block):
    assert re.search(r"ignore_no_op_changes += false", files_of(SAMPLES["quickstart"], "azapi")["versions.tf"])
    assert [block.address for block in every_block if block.body["body"].data is None] == []


@pytest.mark.parametrize(
    ("network", "expected"),
    [
        ("nat", {"security_group_apps", "nat_gateway"}),
        ("hub", {"security_group_apps", "route_table"}),
        ("firewall", {"security_group_apps"}),
    ],
)
def test_a_subnet_lets_go_of_what_is_removed_before_that_is_deleted(network, expected):
    text = "".join(
        files_of(answers_for({"network": network, "reach": "internet", "hardening": "all"}), "azapi").values()
    )
    written = re.findall(r'^resource "azapi_resource" "(\w+)" {(.*?)^}', text, re.MULTILINE | re.DOTALL)

    assert {label for label, body in written if "create_before_destroy = true" in body} == expected
    # That order spreads to the group, whose own check Terraform then skips.
    assert ('"terraform_data" "group_name"' in text) == bool(expected)
