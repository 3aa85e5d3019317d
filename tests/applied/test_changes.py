"""Changes after the first apply, with the real providers."""

import json
import tomllib

import pytest
from ruamel.yaml import YAML

from tests.applied.changing import assert_as_if_new, change, deploy
from tests.support.cli import generate
from tests.support.combinations import FEATURES, answers_for, possible
from tests.support.samples import DIALECTS, SUBSCRIPTION
from tests.support.sweep import FULL, chosen
from tests.support.tools import ROOT

_DIALECTS = {"4": "azurerm4", "5": "azurerm5", "azapi": "azapi"}
CASES = [
    pytest.param(case, [_DIALECTS[name] for name in dialects.split(" to ")], id=f"{case['name']}-{dialects}")
    for case in tomllib.loads((ROOT / "tests" / "cases" / "changes.toml").read_text("utf-8"))["case"]
    for dialects in case["dialects"]
]

_PLAIN = {feature: next(iter(levels)) for feature, levels in FEATURES.items()} | {"network": "new", "reach": "internet"}
# These can replace the environment, which would hide what is left behind in an app.
_AROUND = ("network", "reach", "around", "hardening", "dns", "names")
# It takes a bootstrap folder too, with which tests/delivery applies it.
_PIPELINE = ("operations", "pipeline")


def _keeps_history(levels):
    """By design, an image that a pipeline owns stays as it is when the registry changes."""
    return levels.get("releases") == "pipeline" and "registry" in levels


def _bundles(features):
    """Sets of levels that go together, such that each level of these features is in one."""
    left = [(name, level) for name in features for level in FEATURES[name] if level != _PLAIN[name]]
    left = [item for item in left if item != _PIPELINE]
    while left:
        bundle = {}
        for name, level in list(left):
            wider = bundle | {name: level}
            if name not in bundle and possible(_PLAIN | wider) and not _keeps_history(wider):
                bundle[name] = level
                left.remove((name, level))
        yield bundle


BUNDLES = [
    pytest.param(bundle, dialect, id=f"{'+'.join(bundle.values())}-{dialect}")
    for features in (_AROUND, [name for name in FEATURES if name not in _AROUND])
    for bundle in _bundles(features)
    for dialect in DIALECTS
]
_QUICK = {"ingress": "browser", "secrets": "variable", "scaling": "traffic", "containers": "probes", "job": "schedule"}


def _answers_of(case):
    load = YAML(typ="safe").load
    before = {"name": "shop", "location": "swedencentral"} | load(case["before"])
    after = {"name": "shop", "location": "swedencentral"} | load(case["after"]) if "after" in case else before
    return before, after | load(case.get("edit", "{}"))


@pytest.mark.parametrize(("case", "dialects"), CASES)
def test_the_forecast_has_the_commands_that_were_seen_to_work(out, case, dialects):
    before, after = _answers_of(case)
    generate(out, before | DIALECTS[dialects[0]])

    report = json.loads(generate(out, after | DIALECTS[dialects[-1]], "--yes", "--format", "json").stdout)

    assert [command for effect in report["effects"] for command in effect["commands"]] == case.get("commands", [])


@pytest.mark.parametrize(
    ("case", "dialects"),
    chosen(CASES, "region-changes-4", "registry-login-changes-4", "settings-are-removed-azapi"),
)
def test_a_change_that_once_failed(azure, case, dialects):
    before, after = _answers_of(case)
    deploy(azure, before, dialects[0])

    commands = change(azure, after, dialects[-1])

    assert commands == case.get("commands", [])
    held = json.dumps(azure.arm.store).replace(" ", "").lower()
    assert [text for text in case.get("gone", []) if text.replace(" ", "").lower() in held] == []


@pytest.mark.parametrize(
    ("levels", "dialect"), BUNDLES if FULL else [pytest.param(_QUICK, name, id=name) for name in ("azurerm4", "azapi")]
)
def test_features_are_added_and_taken_away(azure, levels, dialect):
    plain, with_them = answers_for(_PLAIN), answers_for(_PLAIN | levels)
    # That of the existing resources, with which the deployment would otherwise move.
    azure.variables["subscription_id"] = SUBSCRIPTION
    deploy(azure, plain, dialect)

    for answers in (with_them, plain):
        change(azure, answers, dialect)
        if dialect == "azapi" and "resource_group" in answers:
            # The first group is left for its owner to delete.
            group = azure.holds("Microsoft.Resources/resourceGroups")["rg-shop"]["id"]
            assert not azure.arm.listed(f"{group}/resources")
            azure.arm.delete(group)
        assert_as_if_new(azure, answers, dialect)
