"""What a folder's own blocks say of the instances of others."""

import pytest

from wizard.forecast.comparison import forecast
from wizard.inspection.root_module import RootModule

KEYED = 'for_each = toset(["k"])'


def module(folder, label, *lines, beside=""):
    text = "\n".join([f'resource "other_thing" "{label}" {{', *lines, "}", beside])
    return RootModule(folder, {"main.tf": text})


@pytest.mark.parametrize(
    ("before", "old", "after", "new"),
    [
        ("", "a", KEYED, 'b["k"]'),
        (KEYED, 'a["k"]', "", "b"),
        ("count = 1", "a[0]", KEYED, 'b["k"]'),
        ("count = 2", "a", "count = 2", "b"),
        (KEYED, "a", KEYED, "b"),
    ],
)
def test_an_instance_with_a_key_is_moved_and_not_destroyed(tmp_path, before, old, after, new):
    moved = f"moved {{\nfrom = other_thing.{old}\nto = other_thing.{new}\n}}\n"

    assert forecast(module(tmp_path, "a", before), module(tmp_path, "b", after, beside=moved), None, None) == []


def test_each_instance_of_a_block_is_created_first(tmp_path):
    found = module(tmp_path, "a", "count = 2", "lifecycle { create_before_destroy = true }")

    assert found.created_first == {"other_thing.a[0]", "other_thing.a[1]"}


def test_a_provider_block_without_a_name_has_no_alias(tmp_path):
    assert module(tmp_path, "a", beside="provider {}").aliases == {}
