"""`check` sees what Terraform sees, and says what it could not."""

import json

import pytest
from click.testing import CliRunner

from tests.cases import CLEAN, checked, edited, verdicts
from wizard.cli import main
from wizard.deployment import EnvVar, Node, Secret
from wizard.inspection.folder import inspect
from wizard.rules.unknown_parts import _parts_by_setting

RANGE = '"10.20.0.0/27"'
SOURCE = "acme/shop/azurerm"
CALL = f'\nmodule "shop" {{\n  source  = "{SOURCE}"\n  version = "~> 1.2"\n  range   = {RANGE}\n}}\n'
MODULE = edited(CLEAN["azurerm"], (RANGE, "var.range"), 'variable "range" {}')


@pytest.fixture
def check(tmp_path, monkeypatch):
    (tmp_path / "repository" / ".git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "repository")

    def run(files, *arguments):
        for name, text in files.items():
            path = tmp_path / "repository" / "infra" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        return CliRunner().invoke(main, ["check", "infra", *arguments], catch_exceptions=False)

    return run


def with_range(expression, *more):
    return {"main.tf": edited(CLEAN["azurerm"], (RANGE, expression), *more)}


def downloaded(module=MODULE, **recorded):
    entry = {
        "Key": "shop",
        "Source": f"registry.example/{SOURCE}",
        "Version": "1.3.0",
        "Dir": ".terraform/modules/shop",
    }
    manifest = json.dumps({"Modules": [{"Key": "", "Source": "", "Dir": "."}, entry | recorded]})
    return {"main.tf": CALL, ".terraform/modules/modules.json": manifest, ".terraform/modules/shop/main.tf": module}


def test_a_downloaded_module_is_checked_with_the_callers_values(check):
    assert check(downloaded()).stdout == "Checked 12 resources: nothing found.\n"
    result = check({"main.tf": CALL.replace("/27", "/28")})
    assert result.stdout.startswith("infra/main.tf:5: error [subnet-too-small] module.shop.azurerm_subnet.apps:")


def test_a_fault_inside_a_download_is_at_the_call_and_can_be_silenced_there(check):
    result = check(downloaded(MODULE.replace("min_replicas = 2", "min_replicas = 0")))
    assert result.stdout.startswith("infra/main.tf:2: warning [never-wakes]")
    assert "The module sets it at .terraform/modules/shop/main.tf:" in result.stdout
    assert "nothing found" in check({"main.tf": f"# aca-wizard: ignore never-wakes{CALL}"}).stdout


def test_a_download_may_call_another(check):
    files = downloaded(
        'variable "range" {}\nmodule "inner" {\n source = "github.com/acme/inner"\n range = var.range\n}'
    )
    manifest = json.loads(files[".terraform/modules/modules.json"])
    inner = {"Key": "shop.inner", "Source": "git::https://github.com/acme/inner.git", "Dir": ".terraform\\modules\\i"}
    files[".terraform/modules/modules.json"] = json.dumps({"Modules": [*manifest["Modules"], inner]})
    result = check(files | {".terraform/modules/i/main.tf": MODULE.replace("shop-api", "Shop")})
    assert result.stdout.startswith("infra/main.tf:2: error [name-invalid] module.shop.module.inner.")


@pytest.mark.parametrize(
    "files",
    [
        {"main.tf": CALL},
        downloaded(Version="2.0.0"),
        downloaded(Source="registry.example/acme/other/azurerm"),
        downloaded(Dir="gone"),
        downloaded() | {".terraform/modules/modules.json": '{"Modules": [1]}'},
    ],
)
def test_without_the_download_init_is_advised_and_it_is_no_pass(check, files):
    result = check(files)
    assert result.exit_code == 1 and "terraform init" in result.stdout


def test_an_environment_alone_is_no_pass_unless_it_is_meant(check):
    environment = {"main.tf": 'resource "azurerm_container_app_environment" "a" { name = "cae" }'}
    result = check(environment)
    assert result.exit_code == 1 and "No workload was checked" in result.stdout and "--no-workloads" in result.stdout
    assert check(environment, "--no-workloads").exit_code == 0


def test_the_workspace_is_the_flags_then_the_environments_then_the_selected_one(check, monkeypatch):
    files = with_range(f'{{ dev = "10.20.0.0/28", prod = {RANGE} }}[terraform.workspace]')
    assert "Name the workspace with --workspace" in check(files).stdout
    assert check({".terraform/environment": "dev\n"}).exit_code == 1
    monkeypatch.setenv("TF_WORKSPACE", "prod")
    assert check({}).stdout.endswith("nothing found.\n")
    assert check({}, "--workspace", "dev").exit_code == 1


def test_the_environment_gives_values_that_files_override(check, monkeypatch):
    monkeypatch.setenv("TF_VAR_ranges", '["10.20.0.0/28"]')
    monkeypatch.setenv("TF_VAR_other", "{")
    assert "subnet-too-small" in check(with_range("var.ranges[0]", 'variable "ranges" { type = list(string) }')).stdout
    assert check({"terraform.tfvars": f"ranges = [{RANGE}]"}).exit_code == 0
    monkeypatch.setenv("TF_VAR_ranges", "[hunter2 hunter2]")
    refused = check({})
    assert refused.exit_code == 2 and "TF_VAR_ranges" in refused.stderr and "hunter2" not in refused.output


@pytest.mark.parametrize(
    ("expression", "name", "text", "place"),
    [
        ('yamldecode(file("../stage.yaml")).range', "../stage.yaml", "a: 1\nrange: 10.20.0.0/28", "stage.yaml:2"),
        ('jsondecode(file("${path.module}/s.json"))[0]', "s.json", '[\n"10.20.0.0/28"]', "infra/s.json:2"),
        ('trimspace(file("range"))', "range", "10.20.0.0/28\n", "infra/main.tf:42"),
        ('yamldecode(templatefile("t", { bits = 28 })).r', "t", "r: 10.20.0.0/${bits}", "infra/main.tf:42"),
    ],
)
def test_values_come_from_files_of_the_repository(check, expression, name, text, place):
    assert check(with_range(expression) | {name: text}).stdout.startswith(f"{place}: error [subnet-too-small]")


@pytest.mark.parametrize("name", ["../../outside", "link", "~/outside", "missing", "."])
def test_other_files_stay_unknown(check, tmp_path, name):
    (tmp_path / "outside").write_text("10.20.0.0/28")
    check(with_range(f'file("{name}")'))
    (tmp_path / "repository" / "infra" / "link").symlink_to(tmp_path / "outside")
    result = check({})
    assert result.exit_code == 0 and "file " in result.stdout and "could not be made" in result.stdout


def test_yaml_that_grows_by_aliases_meets_a_limit():
    text = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))
    inspection = inspect(with_range('yamldecode(file("a.yaml")).a0[0]') | {"a.yaml": text})
    assert verdicts(inspection) == {"warning not-read"}


def test_rules_behind_a_dynamic_block_on_an_unknown_value_are_listed():
    block = 'dynamic "env" {\n for_each = var.names\n content {\n name = "A"\n secret_name = "none"\n}\n}'
    inspection = checked("azurerm", ('memory = "1Gi"', f'memory = "1Gi"\n{block}'), 'variable "names" {}')
    listed = {(item.subject, item.reason, item.rule) for item in inspection.unchecked}
    for rule in ("secret-missing", "secret-in-plain-text"):
        assert ("azurerm_container_app.api", "var.names has no value", rule) in listed


def test_the_parts_of_every_kind_of_node_can_be_told():
    kinds = [Node]
    for kind in kinds:
        kinds += kind.__subclasses__()
    assert sum(bool(_parts_by_setting(kind)) for kind in kinds) > 10


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_one_line_under_for_each_is_said_once(check, form):
    edits = [('"shop-api"', '"api-${count.index}"\n count = 20'), ('memory = "1Gi"', 'memory = "3Gi"')]
    output = check({"main.tf": edited(CLEAN["azurerm"], *edits)}, "--format", form).stdout
    assert output.count("cpu-memory-pair") == (2 if form == "sarif" else 1)
    assert ('"count": 20' if form == "json" else "the first of 20 instances") in output


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
def test_a_sensitive_value_is_judged_and_never_shown(check, form):
    files = with_range("var.range", 'variable "range" {\n sensitive = true\n default = "10.20.0.0/28"\n}')
    result = check(files, "--format", form)
    assert result.exit_code == 1 and "subnet-too-small" in result.stdout and "10.20" not in result.stdout
    assert check({}, "--var", "range=10.20.0.0/27").stdout.endswith("nothing found.\n")


@pytest.mark.parametrize("form", ["text", "json", "sarif", "github"])
@pytest.mark.parametrize("secret", ["hunter2", "P@ssHunter2!", "Server=db;Password=hunter2", "hunter2" + "3fa9c0" * 20])
@pytest.mark.parametrize("place", ['secret_name = "queue"', 'name  = "queue"'])
def test_a_secret_where_a_name_belongs_is_not_repeated(check, place, secret, form):
    result = check({"main.tf": edited(CLEAN["azurerm"], (place, place.replace("queue", secret)))}, "--format", form)
    assert result.exit_code == 1 and "hunter2" not in result.output.lower()


@pytest.mark.parametrize("old", ["shop-api", "D4", "1Gi", "10.20.0.0/27", "snet-apps"])
@pytest.mark.parametrize("secret", ["postgres://app:hunter2@db/app", "Xq7!hunter2$Zk9"])
def test_nor_is_a_credential_in_any_other_place(check, old, secret):
    text = CLEAN["azurerm"].replace(f'"{old}"', f'"{secret}"')
    assert "hunter2" not in check({"main.tf": text}, "--unchecked").output


@pytest.mark.parametrize("tail", [f"_Tail{number}" for number in range(8)])
def test_a_secret_that_holds_another_is_masked_whole(tail):
    inner = "Xq7!hunter2$Zk9"
    edits = ('secret_name = "queue"', f'secret_name = "{inner}{tail}"'), ("var.queue_connection", f'"{inner}"')

    found = inspect({"main.tf": edited(CLEAN["azurerm"], *edits)}).findings

    assert [item.message for item in found] == ['The app shop-worker has no secret named "…".']


def test_a_mistyped_name_is_still_shown(check):
    result = check({"main.tf": edited(CLEAN["azurerm"], ('secret_name = "queue"', 'secret_name = "queue-2"'))})
    assert '"queue-2"' in result.stdout and "Did you mean queue?" in result.stdout


def test_what_only_an_empty_default_causes_is_no_error():
    volume = (
        'volume {\n name = "v"\n mount_path = "/v"\n share_name = "s"\n storage_account_key = var.queue_connection\n'
        "storage_account_name = var.account\n}"
    )
    edit = ("memory = 2", f"memory = 2\n{volume}")
    [finding] = checked("azurerm", edit, 'variable "account" { default = "" }').findings
    assert finding.severity == "warning" and "var.account was left at its empty default" in finding.remedy
    assert verdicts(checked("azurerm", edit, 'variable "account" {}', variables={"account": ""})) == {
        "error azurerm-arguments"
    }


def test_a_value_is_followed_through_another_resources_output():
    carrier = 'resource "terraform_data" "range" { input = "10.20.0.0/28" }'
    assert verdicts(inspect(with_range("terraform_data.range.output", carrier))) == {"error subnet-too-small"}
    reported = ('"shop-api"', "azapi_resource.subnet.output.properties.addressPrefix")
    assert '"10.20.0.0/27"' in checked("azapi", reported).findings[0].message
    named_by_id = ('"shop-api"', "azurerm_resource_group.main.id")
    assert verdicts(checked("azurerm", named_by_id)) == {"error name-invalid"}


@pytest.mark.parametrize("comment", [b"# caf\xe9\n", b"// caf\xe9\n", b"/* caf\xe9\n*/\n"])
def test_a_latin_1_comment_is_only_a_comment(check, tmp_path, comment):
    check({"main.tf": ""})
    text = CLEAN["azurerm"].encode().replace(RANGE.encode() + b"]\n", b'"10.20.0.0/28"] ' + comment)
    (tmp_path / "repository/infra/main.tf").write_bytes(comment + text)
    (tmp_path / "repository/infra/terraform.tfvars").write_bytes(comment)
    output = check({}).stdout
    assert "[subnet-too-small]" in output and output.endswith(": 1 error.\n")


@pytest.mark.parametrize(
    ("value", "credential"),
    [
        ("azurerm_log_analytics_workspace.main.primary_shared_key", "primary_shared_key"),
        ('"u:${azurerm_container_registry.main.admin_password}"', "admin_password"),
        ("azurerm_container_registry.main.login_server", None),
    ],
)
def test_a_reference_to_a_credential_is_known_as_one(value, credential):
    [variable] = checked("azurerm", ('secret_name = "queue"', f"value = {value}")).deployment.all(EnvVar)
    assert (variable.value.credential and variable.value.credential.rpartition(".")[2]) == credential


@pytest.mark.parametrize("awaited", [True, False])
def test_a_role_on_an_unknown_scope_is_to_be_awaited_too(awaited):
    edits = [("= azurerm_container_registry.main.id", "= var.scope"), 'variable "scope" {}']
    edits += [] if awaited else [("depends_on = [azurerm_role_assignment.pull]", "")]
    assert verdicts(checked("azurerm", *edits)) == (set() if awaited else {"warning role-not-awaited"})


def test_a_vault_is_known_by_a_name_that_is_built_alike_and_its_faults_are_said_once():
    vault = 'resource "azurerm_key_vault" "main" {\n name = "kv-${var.stage}"\n rbac_authorization_enabled = true\n}'
    address = "https://KV-${var.stage}.vault.azure.net/secrets"
    secrets = "".join(
        f'secret {{\n name = "{name}"\n identity = "System"\n key_vault_secret_id = "{address}/{name}"\n}}\n'
        for name in ("one", "two")
    )
    inspection = checked("azurerm", ("  secret {", secrets + "secret {"), vault, 'variable "stage" {}')
    assert [item.vault.address for item in inspection.deployment.all(Secret)[:2]] == ["azurerm_key_vault.main"] * 2
    rules = [finding.rule for finding in inspection.findings]
    assert rules.count("identity-not-attached") == rules.count("system-identity-too-late") == 1


def test_a_module_that_drops_nulls_and_patches_its_app_hides_nothing():
    """Azure's verified module builds its body in these ways."""
    text = """
    variable "secret" { sensitive = true }
    variable "mode" {}
    locals {
      secrets = [merge({ name = "queue" }, var.secret != null ? { value = var.secret } : {})]
      env     = { for k, v in { name = "A", secretRef = "other", value = var.mode } : k => v if v != null }
    }
    resource "azapi_resource_action" "patch" {
      type        = azapi_resource.api.type
      resource_id = azapi_resource.api.id
      body        = { properties = { template = { scale = { minReplicas = 0 } } } }
    }
    """
    edits = [
        ('"Single"', '"Single"\n secrets = local.secrets != null ? local.secrets : null'),
        ('name      = "api"', 'name = "api"\n env = [local.env]'),
        ("minReplicas = 1", "minReplicas = 0"),
        ('ingress             = { external = true, targetPort = 8080, transport = "auto" }', ""),
    ]
    inspection = checked("azapi", *edits, text)
    assert verdicts(inspection) == {"error secret-missing", "warning never-wakes"}
    assert '"other"' in inspection.findings[0].message
