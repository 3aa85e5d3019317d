"""The forecast for Terraform of any kind, argument by argument."""

from pathlib import Path

import pytest

from wizard.forecast.causes import NewSubscription, StateMoves
from wizard.forecast.commands import ImportGroup
from wizard.forecast.comparison import forecast
from wizard.inspection.root_module import RootModule

NOWHERE = Path(__file__).parent


def block(*lines, kind="other_thing", label="a"):
    return "\n".join([f'resource "{kind}" "{label}" {{', *lines, "}\n"])


def effects(before, after):
    return forecast(*(RootModule(NOWHERE, {"main.tf": text}) for text in (before, after)), None, None)


def texts(before, after):
    return [effect.text for effect in effects(before, after)]


@pytest.mark.parametrize(
    ("argument", "action"),
    [
        *((name, "replace") for name in ("keepers", "triggers_replace", "replace_triggers_external_values")),
        *((name, "replace") for name in ("name", "location", "resource_group_name", "parent_id")),
        ("size", "change"),
        ("tags", "change"),
    ],
)
def test_some_arguments_replace_and_the_others_change(argument, action):
    assert texts(block(f'{argument} = "1"'), block(f'{argument} = "2"')) == [f"{action} other_thing.a: {argument}"]


@pytest.mark.parametrize(("ignored", "left"), [("[size]", ["change other_thing.a: size_max"]), ("all", [])])
def test_what_is_ignored_does_not_count(ignored, left):
    sides = (block(f"size = {n}", f"size_max = {n}", "lifecycle {", f"ignore_changes = {ignored}", "}") for n in (1, 2))

    assert texts(*sides) == left


@pytest.mark.parametrize(("number", "words"), [(4, "a0, a1, a2 and a3"), (6, "a0, a1, a2, a3 and 2 more")])
def test_a_few_arguments_are_named_and_never_their_values(number, words):
    sides = (block(*(f'a{n} = ["{value}", "{value}"]' for n in range(number))) for value in ("old", "new"))

    assert texts(*sides) == [f"change other_thing.a: {words}"]


def test_blocks_come_and_go_by_address_and_the_destructive_come_first():
    found = effects(block(label="z"), block(label="b"))

    assert [(item.action, item.address, item.loses) for item in found] == [
        ("destroy", "other_thing.z", None),
        ("add", "other_thing.b", None),
    ]


def test_what_is_moved_or_forgotten_is_not_destroyed():
    def user(label):
        return block(label=label) + block(f"triggers_replace = other_thing.{label}.id", label="user")

    forgotten = "removed {\nfrom = other_thing.a\nlifecycle {\ndestroy = false\n}\n}\n"

    assert texts(user("a"), user("b") + "moved {\nfrom = other_thing.a\nto = other_thing.b\n}\n") == []
    for repetition in ("", "count = 2", 'for_each = toset(["k"])'):
        assert texts(block(repetition), forgotten) == []
    assert texts(block(label="ab"), forgotten) == ["destroy other_thing.ab"]
    assert texts(block(), forgotten.replace("false", "true")) == ["destroy other_thing.a"]


def test_a_trigger_counts_only_if_it_runs_commands():
    running = block('provisioner "local-exec" {', 'command = "true"', "}", kind="terraform_data")

    assert texts("", block(kind="terraform_data") + block(kind="time_sleep")) == []
    assert texts("", running) == ["add terraform_data.a"]


def test_a_reference_counts_by_where_it_leads():
    def using(source):
        return block() + block(label="b") + 'data "other_thing" "a" {}\n' + block(f"size = {source}.size", label="c")

    assert texts(using("other_thing.a"), using("data.other_thing.a")) == []
    assert texts(using("other_thing.a"), using("other_thing.b")) == ["change other_thing.c: size"]


@pytest.mark.parametrize("name", ["other_thing.{}.id", "lower(other_thing.{}.id)", '"rg-${{other_thing.{}.id}}"'])
def test_a_name_that_awaits_the_apply_is_compared_by_its_source(name):
    def named(label, moved=""):
        group = block(f"name = {name.format(label)}", 'location = "westeurope"', kind="azurerm_resource_group")
        return block(label=label) + group + moved

    assert texts(named("a"), named("b", "moved {\nfrom = other_thing.a\nto = other_thing.b\n}\n")) == []
    assert effects(named("a"), named("b"))[0].address == "azurerm_resource_group.a"
    assert effects(named("a"), named("b"))[0].action == "replace"


def test_a_generated_secret_is_replaced_once_by_any_keeper():
    sides = (
        block("length = 8", f"keepers = {{ day = {n} }}", f"upper = {n > 1}".lower(), kind="random_password")
        for n in (1, 2)
    )

    assert texts(*sides) == ["replace generated secret a: keepers.day and upper; its value will be lost"]


@pytest.mark.parametrize(
    ("before", "after", "told"),
    [("a", "b", ["replace every resource"]), (None, "b", ["change the subscription"]), ("a", "A", []), ("a", None, [])],
)
def test_another_subscription_replaces_everything(before, after, told):
    sides = (f'provider "azurerm" {{\nsubscription_id = "{name}"\n}}\n' if name else "" for name in (before, after))

    assert [text.partition(":")[0] for text in texts(*sides)] == told


def test_a_trigger_makes_a_replacement_of_what_would_be_a_change():
    def workspace(days, trigger):
        lines = 'name = "logs"', f"retention_in_days = {days}", f"triggers_replace = {trigger}"
        return block(*lines, kind="azurerm_log_analytics_workspace")

    assert [effect.action for effect in effects(workspace(30, 1), workspace(60, 1))] == ["change"]
    both = effects(workspace(30, 1) + block("size = 1"), workspace(60, 2) + block("size = 2"))
    assert [(effect.action, bool(effect.loses)) for effect in both] == [("replace", True), ("change", False)]


def test_new_tags_hide_no_other_change():
    def group(value):
        lines = 'name = "rg"', 'location = "westeurope"', f'tags = {{ a = "{value}" }}', f'managed_by = "{value}"'
        return block(*lines, kind="azurerm_resource_group")

    assert texts(group(1), group(2)) == [
        "change the tags: on every resource, in place",
        "change resource group rg: managed_by",
    ]


def test_a_list_that_comes_to_await_the_apply_is_a_change():
    def network(ranges):
        return block('name = "vnet"', f"address_space = {ranges}", kind="azurerm_virtual_network") + block()

    [effect] = effects(network('["10.0.0.0/16"]'), network("other_thing.a.ranges"))

    assert effect.text == "change VNet vnet: ranges from another value to other_thing.a.ranges"


def test_a_constraint_counts_as_the_newest_version_that_it_allows():
    def requiring(version):
        provider = f'azurerm = {{ source = "hashicorp/azurerm", version = "{version}" }}'
        return f"terraform {{\nrequired_providers {{\n{provider}\n}}\n}}\n"

    assert texts(requiring(">= 4.0"), requiring("~> 5.0")) == []
    assert texts(requiring("~> 4.0"), requiring(">= 4.0")) == [
        "change azurerm's version: from 4 to 5; run terraform init -upgrade"
    ]


def test_a_resource_that_no_plan_has_is_destroyed_with_its_block():
    assert texts(block('name = "rg"', kind="azurerm_resource_group"), "") == ["destroy resource group rg"]


def test_what_is_forgotten_is_found_again_only_among_data_sources_of_its_kind():
    kind = "azurerm_log_analytics_workspace"
    before = block('name = "shop"', kind=kind) + block(f"logs = {kind}.a.id")
    after = "".join(f'data "{item}" "b" {{\nname = "shop"\n}}\n' for item in ("azurerm_resource_group", kind))
    after += f"removed {{\nfrom = {kind}.a\nlifecycle {{\ndestroy = false\n}}\n}}\n"

    assert texts(before, after + block(f"logs = data.{kind}.b.id")) == []


def test_the_words_of_a_cause_and_a_command_follow_from_their_data():
    assert "from a to b" in str(NewSubscription("a", "b")) and "now b" in str(NewSubscription(None, "b"))
    assert ["-migrate-state" in str(StateMoves(perhaps_a_copy=flag)) for flag in (False, True)] == [True, False]
    assert ImportGroup("a.b", "rg (1)", "s").shell("dev") == (
        "terraform -chdir=dev import a.b \"/subscriptions/s\"'/resourceGroups/rg (1)'"
    )
