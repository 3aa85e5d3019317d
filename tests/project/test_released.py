"""What earlier releases wrote and offered. Add to `tests/fixtures/`; never edit what is there."""

import json
import re
import shutil

import pytest

from tests.support.cli import cli, cli_json, contents
from tests.support.tools import ROOT
from wizard.cli import main
from wizard.project.rule_book import rule_book

FIXTURES = ROOT / "tests" / "fixtures"
FOLDERS = sorted(path.parent for path in FIXTURES.glob("*/*/aca-wizard.yaml"))


def terraform_in(folder):
    return "".join(path.read_text("utf-8") for path in sorted(folder.glob("*.tf")))


def addresses(text):
    return {".".join(pair) for pair in re.findall(r'(?m)^resource "(\w+)" "(\w+)"', text)}


def test_there_are_folders_to_open():
    assert len(FOLDERS) >= 4


@pytest.mark.parametrize("released", FOLDERS, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_a_released_folder_regenerates_with_its_addresses_and_edits(released, out):
    shutil.copytree(released, out)
    before = terraform_in(out)

    report = cli_json("generate", out / "aca-wizard.yaml", "--out", out)

    after = terraform_in(out)
    assert addresses(before) <= addresses(after) | set(re.findall(r"moved {\n +from += (\S+)", after))
    assert report["effects"] == []
    assert re.findall(r".*# mine", after) == re.findall(r".*# mine", before)
    for pattern in (r'"[\d.]+/\d+"', r"sha256\(.*", r"uuidv5\(.*"):
        assert set(re.findall(pattern, after)) == set(re.findall(pattern, before))
    assert contents(out)["aca-wizard.yaml"] == contents(released)["aca-wizard.yaml"]
    cli("check", out)


@pytest.mark.parametrize("released", sorted(FIXTURES.glob("*/interface.json")), ids=lambda path: path.parent.name)
def test_released_rule_ids_and_flags_still_exist(released):
    interface = json.loads(released.read_text())

    assert set(interface["rules"]) <= {rule.id for rule in rule_book()}
    for name, flags in interface["commands"].items():
        assert set(flags) <= {flag for parameter in main.get_command(None, name).params for flag in parameter.opts}
