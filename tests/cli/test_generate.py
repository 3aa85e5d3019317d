import os
import re
from pathlib import Path

import pytest

from tests.support import terraform
from tests.support.cli import cli, cli_json, contents, edit, generate
from tests.support.samples import ANSWERS, project
from tests.support.tools import program
from wizard.answers.project import MAX_WORKLOADS

DEDICATED = (ANSWERS / "dedicated.yaml").read_text()


def test_it_says_which_checks_ran_and_never_that_azure_did(out):
    checks = {
        item["name"]: item["outcome"]
        for item in cli_json("generate", ANSWERS / "quickstart.yaml", "--out", out)["checks"]
    }

    assert list(checks.values()) == ["passed"] * 4 + ["not run"] * 2
    assert list(checks)[-2:] == ["terraform validate", "Azure itself"]
    assert {"README.md", ".gitignore", "aca-wizard.yaml", "app-web.tf"} <= set(contents(out))


def test_every_problem_comes_at_once_with_its_line_and_remedy(out):
    text = DEDICATED.replace("max_replicas", "max_replica").replace("50.0/27", "50.0/28").replace("8080", "http")

    lines = generate(out, text.replace("memory: 6Gi", "memory: 40Gi"), status=2).stdout.splitlines()

    found = [re.search(r"answers.yaml:(\d+): error \[(.*?)\]", line) for line in lines]
    assert [(int(match[1]), match[2]) for match in found if match] == [
        (12, "subnet-too-small"),
        (27, "replica-too-large"),
        (29, "answer-shape"),
        (33, "answer-shape"),
    ]
    assert "  Did you mean max_replicas?" in lines
    assert not out.exists()


def test_a_malformed_answer_causes_no_findings_about_its_stand_in(out):
    findings = generate(out, project(app={"cpu": "lots", "memory": "4Gi"}), status=2).stdout

    assert findings.count("error [") == 1


def test_a_bad_name_is_reported_once_although_the_container_shares_it(out):
    assert generate(out, project(app={"name": "my_api"}), status=1).stdout.count("[name-invalid]") == 1


def test_a_broken_rule_writes_nothing(out):
    assert "/27" in generate(out, DEDICATED.replace("50.0/27", "50.0/28"), "--force", status=1).stdout
    assert not out.exists()


def test_flags_override_the_file_and_are_recorded(out):
    generate(out, DEDICATED, "--provider", "azapi")

    assert "provider: azapi" in (out / "aca-wizard.yaml").read_text()
    assert not any(b"azurerm_" in text for name, text in contents(out).items() if name.endswith(".tf"))
    cli("generate", out / "aca-wizard.yaml", "--out", out, "--check")


def test_what_azurerm_cannot_express_offers_the_switch(out):
    data = project(app={"ingress": {"reach": "internet", "sticky_sessions": True}})

    assert "azapi" in generate(out, data, status=1).stdout
    generate(out, data, "--provider", "azapi")


def test_a_dry_run_writes_nothing(out):
    assert '+resource "azurerm_subnet" "apps" {' in generate(out, DEDICATED, "--dry-run").stdout
    assert not out.exists()


def test_somebody_elses_file_is_replaced_only_by_force_and_with_a_backup(out):
    out.mkdir()
    (out / "main.tf").write_text("# mine\n")

    assert "did not write it" in generate(out, project(), status=1).stdout
    assert contents(out) == {"main.tf": b"# mine\n"}

    generate(out, project(), "--force")
    assert contents(out)[".aca-wizard/backups/1/main.tf.bak"] == b"# mine\n"


def test_a_secret_value_is_refused_and_not_repeated(out):
    output = generate(out, project(app={"secrets": [{"name": "db", "value": "hunter2"}]}), status=2).output

    assert "variable or a key vault" in output and "hunter2" not in output


def test_unusable_paths_are_refused_clearly(out, tmp_path):
    assert "Cannot be read" in cli("generate", tmp_path / "none.yaml", "--out", out, status=2).stderr
    out.write_text("")
    assert "is a file" in generate(out, project(), status=2).stderr


def many_apps(number):
    return project() | {
        "apps": [{"name": f"app{index}", "image": "ghcr.io/a/b:1", "max_replicas": 1} for index in range(number)]
    }


def test_the_most_workloads_generate_and_one_more_is_refused(out):
    assert f"limit is {MAX_WORKLOADS}" in generate(out, many_apps(MAX_WORKLOADS + 1), status=2).stdout

    generate(out, many_apps(MAX_WORKLOADS))

    assert len(list(out.glob("app-*.tf"))) == MAX_WORKLOADS


@pytest.fixture(params=["terraform", "tofu"])
def tool(request, tmp_path, monkeypatch):
    """With only that program on the PATH."""
    terraform.need_provider("azurerm4")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / request.param).symlink_to(program(request.param))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setenv("TF_CLI_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("ACA_WIZARD_PLUGIN_DIR", str(terraform.plugin_dir()))
    return request.param


def test_validate_runs_the_users_tool_in_a_scratch_copy(tool, out):
    assert f"passed   {tool} validate" in generate(out, DEDICATED, "--validate").stdout
    assert list(out.glob(".terraform*")) == []

    edit(out / "registry.tf", "admin_enabled", "admin_on")
    output = generate(out, DEDICATED, "--validate", status=1).stdout

    assert re.search(r"registry.tf:\d+: error \[terraform\] Unsupported argument", output)


def test_a_validation_that_cannot_run_is_no_pass(tool, out, tmp_path):
    assert "init failed" in generate(out, DEDICATED, "--validate", "--plugin-dir", tmp_path, status=2).stdout

    Path(tmp_path / "bin" / tool).unlink()

    assert "neither terraform nor tofu" in generate(out, DEDICATED, "--validate", status=2).stdout
    assert not out.exists()
