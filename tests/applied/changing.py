"""One change to an applied folder, held to the forecast and to a fresh apply."""

import copy
import difflib
import json
import re
import shutil
import tempfile
from pathlib import Path

from tests.stand_in.workspace import workspace
from tests.support.samples import DIALECTS

# What counts a resource's updates, or what a provider sends back as it read it.
_HISTORY = {"latestRevisionName", "latestReadyRevisionName", "latestRevisionFqdn", "etag", "provisioningState"}


def deploy(azure, answers, dialect):
    azure.generate(answers, dialect)
    azure.push_images()
    azure.apply()


def change(azure, answers, dialect, *flags):
    """Generates again and applies as the forecast says. Gives the forecast's commands."""
    titles, held = azure.titles(), copy.deepcopy(azure.arm.store)
    effects = azure.generate(answers, dialect, "--force", "--rename", *flags)["effects"]
    azure.push_images()
    commands = [command for effect in effects for command in effect["commands"]]
    azure.follow(command for command in commands if command.startswith("echo "))
    options = [word for command in commands for word in command.split() if word.startswith("-re")]
    if "terraform destroy -target=azapi_resource.resource_group" in commands:
        options.append("-replace=terraform_data.group_name")  # Or it would stop the plan of the whole change.
    plan = azure.plan(*options)
    azure.follow(commands) if commands else azure.apply_planned()

    azure.assert_settled()
    _assert_forecast(effects, plan, azure.titles(), titles, _updated(held, azure.arm.store))
    return commands


def _assert_forecast(effects, plan, new_titles, old_titles, updated):
    """Terraform also plans an update where a value is unknown until the apply, and then finds nothing to change."""
    planned, idle = set(), set()
    for address, action in plan.actions.items():
        if title := (new_titles if action in ("add", "change") else old_titles).get(address):
            is_idle = action == "change" and plan.changes[address]["before"]["id"].lower() not in updated
            (idle if is_idle else planned).add((action, title))
    # azurerm keeps what is attached to a subnet in blocks of their own.
    attached = (re.fullmatch(r"azurerm_subnet_\w+_association(\.\w+)", address) for address in plan.actions)
    idle |= {("change", new_titles.get(f"azurerm_subnet{match[1]}")) for match in attached if match}
    forgotten = {address for address, change in plan.changes.items() if change["actions"] == ["forget"]}
    assert {effect["address"] for effect in effects if effect["action"] == "forget"} <= forgotten
    told = {(effect["action"], effect["subject"]) for effect in effects if effect["action"] != "forget"}
    if ("change", "the tags") in told or "move" in dict(told):
        idle |= {item for item in planned if item[0] == "change"}
    # What a command changes by hand is in no plan.
    idle |= {("change", effect["subject"]) for effect in effects if "would leave it closed" in effect["reason"]}
    told = {item for item in told if item[1] in (*new_titles.values(), *old_titles.values())}
    unforeseen, unplanned = planned - idle - told, told - idle - planned
    assert not unforeseen and not unplanned, f"{unforeseen=}\n{unplanned=}"


def _updated(before, after):
    return {key for key in before if _plain(before[key]) != _plain(after.get(key))}


def assert_as_if_new(azure, answers, dialect):
    with tempfile.TemporaryDirectory() as scratch, workspace(Path(scratch)) as fresh:
        # Keys and addresses follow from how often an ID has been created.
        fresh.arm.creations.update({key: number - 1 for key, number in azure.arm.creations.items()})
        fresh.variables = azure.variables
        # The same files, since generating afresh would not keep the ranges that earlier runs chose.
        shutil.copytree(azure.folder, fresh.folder, ignore=shutil.ignore_patterns(".terraform*", "*.tfstate*"))
        fresh.make_existing(answers | DIALECTS[dialect])
        fresh.apply()
        changed, new = _made(azure), _made(fresh)
        assert changed == new, "\n".join(difflib.unified_diff(new, changed, "if new", "once changed", lineterm=""))


def _made(azure):
    """What Terraform made, without what somebody else had put there."""
    made = {key: _plain(item) for key, item in azure.arm.store.items() if key not in azure.given}
    # Azure makes these itself, and the stand-in does not take them away again.
    made = {key: item for key, item in made.items() if "/privateendpointconnections/" not in key}
    text = json.dumps(made, indent=1, sort_keys=True)
    for resource in json.loads((azure.folder / "terraform.tfstate").read_text("utf-8"))["resources"]:
        for instance in resource["instances"] if resource["type"] == "random_password" else []:
            text = text.replace(instance["attributes"]["result"].lower(), resource["name"])
    return text.splitlines()


def _name(item):
    return item["name"]


def _plain(value):
    """Without what means the same as saying nothing."""
    if value == {"type": "None"}:
        return None
    if isinstance(value, dict):
        pairs = ((key.lower(), _plain(item)) for key, item in value.items() if key not in _HISTORY)
        return {key: sorted(item, key=_name) if key == "secrets" else item for key, item in pairs if item}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.lower() if isinstance(value, str) else value
