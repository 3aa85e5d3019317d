import re
import subprocess
import sys
import tomllib

import pytest

from scripts.pythons import SOURCES
from tests.support.cli import cli, cli_json
from tests.support.tools import ROOT, shared
from wizard import __version__, presets
from wizard.cli import main
from wizard.rule_book import rule_book

# Microsoft's table: prefix, available addresses, nodes, replicas.
TABLE = [(23, 498, 249, 2490), (24, 242, 121, 1210), (25, 114, 57, 570), (26, 50, 25, 250), (27, 18, 9, 90)]


@pytest.mark.parametrize(("prefix", "available", "nodes", "replicas"), TABLE)
def test_size_reproduces_the_published_table_on_both_sides(prefix, available, nodes, replicas):
    for flag, most in (("--nodes", nodes), ("--replicas", replicas)):
        fits, overflows = cli_json("size", flag, most), cli_json("size", flag, most + 1)

        assert (fits["minimum_prefix"], fits["recommended_prefix"]) == (prefix, prefix - 1)
        assert (fits["available_addresses"], fits["max_nodes"], fits["max_replicas"]) == (available, nodes, replicas)
        assert overflows["minimum_prefix"] == prefix - 1


def test_size_counts_nodes_and_replicas_from_one_pool():
    assert cli_json("size", "--nodes", 5, "--replicas", 40)["minimum_prefix"] == 27
    assert cli_json("size", "--nodes", 5, "--replicas", 41)["minimum_prefix"] == 26
    assert cli_json("size", "--gpu-replicas", 10)["minimum_prefix"] == 26
    assert cli_json("size", "--flex")["minimum_prefix"] == 25
    assert "14 reserved + 5 for nodes" in cli("size", "--nodes", 5).stdout
    cli("size", "--nodes", -1, status=2)


def test_the_reference_errors_are_explained():
    for case in tomllib.loads(shared("cases/errors.toml").read_text())["case"]:
        for output in (cli("explain", case["text"]).stdout, cli("explain", "-", input=case["text"]).stdout):
            assert [word for word in case["mentions"] if not re.search(word, output, re.IGNORECASE)] == []


@pytest.mark.slow
def test_every_rule_is_explained_by_its_id():
    book = rule_book()
    assert len({rule.id for rule in book}) == len(book)
    for rule in book:
        assert f"[{rule.id}]" in cli("explain", rule.id).stdout


def test_explain_admits_that_it_has_no_match():
    assert "No match" in cli("explain", "my toaster is on fire", status=1).stderr
    assert "Did you mean subnet-too-small" in cli("explain", "subnet-to-small", status=1).stderr
    assert "limit" in cli("explain", "-", input="x" * 1_000_001, status=1).stderr


@pytest.mark.parametrize("name", presets.NAMES)
def test_each_preset_starts_a_file_that_generates_with_no_warning(name, tmp_path, out):
    cli("init", "--preset", name, "--out", tmp_path / "a.yaml")

    findings = cli_json("generate", tmp_path / "a.yaml", "--out", out)["findings"]

    # Outside a repository, the runners cannot be told which one to watch.
    expected = ["runner-repository"] if name == "runners" else []
    assert [finding["rule"] for finding in findings if finding["severity"] != "advice"] == expected


def test_init_replaces_no_file_unasked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli("init")

    assert "exists already" in cli("init", "--preset", "gpu", status=2).stderr
    assert "name: hello" in (tmp_path / "aca-wizard.yaml").read_text()


def test_version_help_and_completion():
    assert cli("--version").stdout == f"aca-wizard {__version__}\n"
    for name in main.list_commands(None):
        assert "Example" in cli(name, "--help").stdout
    assert "_ACA_WIZARD_COMPLETE" in cli("completion", "zsh").stdout
    asking = {"_ACA_WIZARD_COMPLETE": "bash_complete", "COMP_WORDS": "aca-wizard init --preset lo", "COMP_CWORD": "3"}
    assert cli(env=asking).stdout == "plain,locked-down\n"


def test_a_mistyped_command_is_not_taken_for_a_folder():
    assert "Did you mean generate?" in cli("genrate", status=2).stderr


def test_without_a_terminal_the_wizard_points_to_generate(tmp_path):
    result = subprocess.run([sys.executable, "-m", "wizard"], cwd=tmp_path, input="", capture_output=True, text=True)

    assert result.returncode == 2 and "generate" in result.stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_wheel_holds_every_file_and_works_from_any_folder(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    subprocess.run(["cp", "-r", *SOURCES, source], cwd=ROOT, check=True)
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([*install, "--target", site, source], check=True)

    def files(folder):
        return {path.relative_to(folder) for path in folder.rglob("*.*") if "__pycache__" not in path.parts}

    assert files(ROOT / "wizard") <= files(site / "wizard")
    assert files(ROOT / "templates") == files(site / "wizard" / "templates")
    for arguments in (["init", "--preset", "locked-down"], ["generate", "aca-wizard.yaml"]):
        subprocess.run([sys.executable, "-m", "wizard", *arguments], cwd=site, check=True, capture_output=True)
    assert (site / "infra" / "egress.tf").exists()
