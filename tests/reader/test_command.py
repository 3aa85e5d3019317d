"""`aca-wizard check`."""

import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

from tests.cases import CLEAN, edited
from tests.rules.edits import cidr, in_container, size, swap
from wizard.cli import main

SMALL = cidr("10.20.0.0/28")
SLEEPS = ("min_replicas = 2", "min_replicas = 0")
BY_VARIABLE = [('"10.20.0.0/27"', "var.range"), 'variable "range" {}']


@pytest.fixture
def check(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "infra").mkdir()

    def run(*arguments, edits=(), base="azurerm"):
        (tmp_path / "infra" / "main.tf").write_text(edited(CLEAN[base], *edits), "utf-8")
        return CliRunner().invoke(main, ["check", *arguments], catch_exceptions=False)

    return run


def test_working_code_passes(check):
    result = check("infra", "--strict")
    assert (result.exit_code, result.stdout) == (0, "Checked 12 resources: nothing found.\n")


def test_text_shows_the_place_the_line_and_the_way_out(check):
    result = check("infra", edits=[SMALL])
    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        "infra/main.tf:42: error [subnet-too-small] azurerm_subnet.apps: "
        "10.20.0.0/28 is too small: an environment needs a /27 or larger.",
        '  42 | address_prefixes     = ["10.20.0.0/28"]',
        "  Choose a free /27 or larger now; a subnet cannot be resized while it is in use.",
        "",
        "Checked 12 resources: 1 error.",
    ]


@pytest.mark.parametrize(
    ("options", "status"), [([], 0), (["--strict"], 1), (["--strict", "--ignore", "tags,never-wakes"], 0)]
)
def test_a_warning_fails_only_when_strict(check, options, status):
    assert check("infra", *options, edits=[SLEEPS]).exit_code == status


def test_variables_come_from_files_and_then_the_command_line(check, tmp_path):
    unset = check("infra", edits=BY_VARIABLE)
    assert unset.exit_code == 0 and "var.range has no value: subnet-" in unset.stdout and "--var-file" in unset.stdout
    assert "[subnet-outgrown]" in check("infra", "--unchecked", edits=BY_VARIABLE).stdout
    (tmp_path / "prod.tfvars").write_text('\nrange = "10.20.0.0/28"\n')
    assert check("infra", "--var-file", "prod.tfvars", edits=BY_VARIABLE).stdout.startswith("prod.tfvars:2: error")
    assert check("infra", "--var-file", "prod.tfvars", "--var", "range=10.20.0.0/26", edits=BY_VARIABLE).exit_code == 0


def test_json(check):
    [finding] = json.loads(check("infra", "--format", "json", edits=[SMALL]).stdout)["findings"]
    assert finding.keys() == {"rule", "severity", "message", "remedy", "resource", "file", "line"}
    assert [finding[key] for key in ("severity", "resource", "file", "line")] == [
        "error",
        "azurerm_subnet.apps",
        "main.tf",
        42,
    ]


def test_sarif(check):
    [run] = json.loads(check("infra", "--format", "sarif", edits=[SMALL, SLEEPS]).stdout)["runs"]
    assert [(result["ruleId"], result["level"]) for result in run["results"]] == [
        ("subnet-too-small", "error"),
        ("never-wakes", "warning"),
    ]
    assert [rule["id"] for rule in run["tool"]["driver"]["rules"]] == ["never-wakes", "subnet-too-small"]
    place = {"artifactLocation": {"uri": "infra/main.tf"}, "region": {"startLine": 42}}
    assert run["results"][0]["locations"] == [{"physicalLocation": place}]


def test_nobodys_text_starts_a_github_command(check):
    lines = check("infra", "--format", "github", edits=[("shop-api", r"a\n::stop-commands::x %0A")]).stdout.splitlines()
    assert lines[0].startswith("::error file=infra/main.tf,line=97,title=aca-wizard name-invalid::")
    assert r"a\n::stop-commands::x %250A" in lines[0]
    assert lines[1:] == ["::notice title=aca-wizard::Checked 12 resources: 1 error."]


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize(
    "edits",
    [
        [in_container("env = [{ name = 'DB_PASSWORD', value = 'hunter2' }]")],
        [swap("activeRevisionsMode = 'Single'", "secrets = [{ name = 'Bad_Name', value = 'hunter2' }]")],
        [
            swap(
                "activeRevisionsMode = 'Single'",
                "secrets = [{ name = 'a', keyVaultUrl = 'hunter2', identity = 'system' }]",
            )
        ],
        [size("local.app.cpu", "1Gi"), 'locals {\n  app = { cpu = 3, password = "hunter2" }\n}'],
        ['locals {\n  password = "hunter2\n}'],
    ],
)
def test_a_secret_is_never_printed(check, edits, form):
    result = check("infra", "--strict", "--format", form, base="azapi", edits=edits)
    assert result.exit_code == 1 and "hunter2" not in result.output


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_folder_with_nothing_to_check_is_no_pass(check, form):
    result = check("--format", form)
    assert result.exit_code == 1 and "Nothing was checked" in result.output


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["nowhere"], "nowhere is not a folder"),
        (["infra/main.tf"], "is not a folder"),
        (["infra", "--var-file", "none.tfvars"], "does not exist"),
        (["infra", "--var", "hunter2"], "no equals sign"),
        (["infra", "--var", "other=hunter2"], '"other", which is not declared'),
        (["infra", "--ignore", "subnet-to-small"], "Did you mean subnet-too-small?"),
    ],
)
def test_unusable_arguments_are_refused(check, arguments, words):
    result = check(*arguments)
    assert result.exit_code == 2 and words in result.stderr and "hunter2" not in result.output


def test_it_loads_nothing_that_only_the_wizard_needs(check):
    check("infra")
    code = (
        "import sys; from wizard.cli import main; main(['check', 'infra'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "wizard.rules" in loaded and not loaded & {"pydantic", "jinja2", "textual", "ruamel.yaml"}
