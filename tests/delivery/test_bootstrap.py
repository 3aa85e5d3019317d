"""The bootstrap folder, and what the planner says about a pipeline."""

import re
import subprocess

import pytest

from tests.delivery.designs import MIGRATE, OWNED, REGISTRY, STAGES, WEB, design, written
from tests.support import cli, schemas, terraform
from tests.support.combinations import COMBINATIONS
from tests.support.samples import DIALECTS, ELSEWHERE, SAMPLES, in_every_dialect, resource_id
from tests.support.sweep import FULL, chosen, only_in_full
from wizard import deployment as d
from wizard.answers.shape import shape
from wizard.azure.deployer import ROLE_IDS
from wizard.inspection.root_module import RootModule
from wizard.kinds import kind_of
from wizard.output import rights
from wizard.output.delivery import bootstrap_files, workflow_file
from wizard.output.stage import Stage
from wizard.plan import Pins, plan
from wizard.project.review import Review

SUBNET = resource_id("Microsoft.Network/virtualNetworks/vnet/subnets/apps")
DESIGNS = {
    "stages": design(tags={"team": "a"}, stages={"dev": {}, "prod": {"subscription": ELSEWHERE}}),
    "borrowed": design(
        registry={"kind": "existing", "id": REGISTRY, "abac": True},
        resource_group={"existing": "rg-given"},
        state={"kind": "azurerm", "storage_account": "ststate"},
        logs={"kind": "existing", "id": resource_id("Microsoft.OperationalInsights/workspaces/logs", ELSEWHERE)},
        apps=[WEB | {"secrets": ["token"]}],
    ),
}


def stage_of(data, dialect="azurerm4"):
    review = Review(data | DIALECTS[dialect])
    return Stage("", review.deployment, review.deployment.pipeline, "main", True)


def found(data):
    return {(finding.severity.value, finding.rule, finding.at.path) for finding in Review(data).findings}


@pytest.mark.parametrize(("data", "dialect"), in_every_dialect(DESIGNS))
def test_it_is_formatted_and_fits_the_schemas(data, dialect, tmp_path):
    folder = written(tmp_path, data, dialect) / "infra" / "bootstrap"
    files = {path.name: path.read_text() for path in folder.glob("*.tf")}

    terraform.check_format(folder)
    assert dialect == "azurerm4" or list(schemas.provider_problems(files)) == []
    assert dialect != "azapi" or list(schemas.arm_problems(files)) == []


@pytest.mark.parametrize(("data", "dialect"), chosen(in_every_dialect(DESIGNS), "borrowed-azurerm4"))
def test_terraform_validates_it(data, dialect, tmp_path):
    terraform.need_provider(dialect)
    terraform.validate(written(tmp_path, data, dialect) / "infra" / "bootstrap")


@only_in_full
@pytest.mark.parametrize("dialect", DIALECTS)
def test_every_folder_of_the_sample_passes_the_real_tools(dialect, tmp_path):
    terraform.need_provider(dialect)
    infra = written(tmp_path, STAGES, dialect) / "infra"

    terraform.check_format(infra)
    terraform.validate(infra / "bootstrap", "tofu")
    for stage in ("dev", "prod"):
        terraform.validate(infra / stage)
        terraform.run_tests(infra / stage)


@pytest.mark.parametrize("dialect", ["azurerm4", "azapi"])
def test_any_design_gets_the_namespaces_that_it_uses_and_may_grant_the_roles_that_it_assigns(dialect):
    for data in [*SAMPLES.values(), *list(COMBINATIONS.values())[:: 1 if FULL else 10]]:
        stage = stage_of(data | {"pipeline": "acme/shop"}, dialect)
        deployment = stage.deployment
        text = "".join(
            bootstrap_files([stage], deployment.provider, deployment.provider_version, "x.yml", stage).values()
        )
        conditions = "".join(re.findall(r"<<-EOT.*?EOT", text, re.DOTALL))

        for role in deployment.all(d.RoleAssignment):
            assert ROLE_IDS[role.role] in conditions and role.principal_type == "ServicePrincipal"
        used = {kind_of(item).arm_type.partition("/")[0].lower() for item in deployment.created}
        registered = set(re.findall(r'"(microsoft\.\w+)"', text.lower()))
        assert used - registered <= {"", "microsoft.resources", "microsoft.authorization"}
        assert "/subscriptions//" not in text
        addresses = re.findall(r"^resource .*", text, re.MULTILINE)
        assert len(addresses) == len(set(addresses))
        assert "deploy-production" in workflow_file("shop", "x.yml", [stage], ".")


def granted(data, to=rights.to_apply, dialect="azurerm4"):
    stage = stage_of(data, dialect)
    grants = to(stage.deployment, stage.pipeline)
    return {(grant.role, grant.scope.NOUN, *grant.may_assign, *grant.actions) for grant in grants}


def test_the_deployer_gets_rights_only_on_what_the_design_names():
    assert granted(DESIGNS["borrowed"] | {"network": {"kind": "existing", "subnet_id": SUBNET}}) == {
        ("Contributor", "resource group"),
        ("Reader", "VNet"),
        ("Network Contributor", "subnet"),
        ("Log Analytics Contributor", "Log Analytics workspace"),
        ("Reader", "registry"),
        ("Key Lister", "registry", "Microsoft.ContainerRegistry/registries/listCredentials/action"),
        ("Container Registry Repository Writer", "registry"),
        ("Role Based Access Control Administrator", "registry", "Container Registry Repository Reader"),
    }


def test_the_deployer_may_list_the_keys_of_a_service_that_it_only_reads():
    account = {"name": "files", "kind": "storage", "existing": resource_id("Microsoft.Storage/storageAccounts/stold")}

    lister = ("Key Lister", "storage account", "Microsoft.Storage/storageAccounts/listKeys/action")
    assert lister in granted(design(services=[account]))


def test_it_may_grant_nothing_where_the_design_assigns_nothing():
    assert granted(design(permissions={"assign_roles": False})) == {
        ("Contributor", "resource group"),
        ("Storage Blob Data Contributor", "storage account"),
    }


def test_a_plan_with_azapi_lists_only_the_keys_that_the_files_use():
    assert granted(design(), rights.to_plan, "azapi") == {
        ("Reader", "resource group"),
        ("Key Lister", "resource group", "Microsoft.OperationalInsights/workspaces/sharedKeys/action"),
        ("Storage Blob Data Reader", "storage account"),
    }


def test_on_an_existing_spoke_the_deployer_cannot_change_the_vnet():
    network = {"kind": "existing", "subnet_id": SUBNET, "endpoints_subnet_id": f"{SUBNET}-2"}
    on_the_vnet = {item for item in granted(design(**PRIVATE | {"network": network})) if item[1] == "VNet"}

    assert on_the_vnet == {
        ("Reader", "VNet"),
        ("Network User", "VNet", "Microsoft.Network/virtualNetworks/join/action"),
    }


def test_where_it_adds_subnets_to_a_spoke_it_has_rights_on_those_alone(tmp_path):
    vnet = SUBNET.partition("/subnets")[0]
    data = design(network={"kind": "existing", "vnet_id": vnet, "vnet_cidr": "10.80.0.0/22"})
    folder = written(tmp_path, data) / "infra"
    [name] = re.findall(r'"azurerm_subnet" "apps" {\n +name += "(.*)"', (folder / "network.tf").read_text())

    text = (folder / "bootstrap" / "stage-shop.tf").read_text()

    assert re.findall(r'scope += "(.*)"\n.*"Network Contributor"', text) == [f"{vnet}/subnets/{name}"]
    assert {item for item in granted(data) if item[1] == "VNet"} == {("Reader", "VNet")}
    assert "do not exist yet" in (folder / "bootstrap" / "README.md").read_text()


def subjects(tmp_path, data, dialect):
    folder = written(tmp_path, data, dialect) / "infra" / "bootstrap"
    return {path.stem.removeprefix("stage-shop-"): path.read_text() for path in folder.glob("stage-*.tf")}


@pytest.mark.parametrize("dialect", ["azurerm4", "azapi"])
@pytest.mark.parametrize(
    ("answers", "planned"),
    [
        ({}, []),
        ({"stages": ["dev", "staging", "qa", "live"]}, ["dev", "qa"]),
        ({"stages": ["eu", "prod-test", "test"]}, []),
        ({"stages": ["dev", "prod"], "state": {"kind": "azurerm", "storage_account": "ststate"}}, []),
        (
            {
                "stages": ["dev", "prod"],
                "key_vault": {"existing": resource_id("Microsoft.KeyVault/vaults/kv-all")},
                "apps": [WEB | {"secrets": [{"name": "a", "vault_secret": "a"}]}],
            },
            [],
        ),
        ({"stages": {"dev": {"pipeline": {"plan_pull_requests": False}}, "prod": {}}}, []),
    ],
)
def test_only_a_test_stage_that_shares_nothing_is_open_to_pull_requests(answers, planned, dialect, tmp_path):
    texts = subjects(tmp_path, design(**answers), dialect)

    assert sorted(name for name, text in texts.items() if ':pull_request"' in text) == planned


def test_the_readme_notes_which_branches_github_admits(tmp_path):
    folder = written(tmp_path, design(stages=["dev", "prod"])) / "infra" / "bootstrap"
    [script] = [block for block in (folder / "README.md").read_text().split("```") if "cat > terraform.tfvars" in block]
    stubs = """az() { echo 1234; }; terraform() { :; }
    gh() { case "$2" in */sub) echo repo:acme/shop ;; */dev/*) echo main ;; *) echo "main *" ;; esac; }"""

    subprocess.run(["bash", "-euc", stubs + script.removeprefix("sh")], cwd=folder, check=True, capture_output=True)

    assert (folder / "terraform.tfvars").read_text().splitlines() == [
        *('subject_prefix = "repo:acme/shop"', 'subscription_id = "1234"'),
        *("environment_branches = {", '  "dev" = "main"', '  "prod" = "main *"', "}"),
    ]


def test_opening_production_to_branches_is_possible_and_warned_of(out):
    data = design({"plan_pull_requests": True, "environments": False}, apps=[WEB | {"secrets": ["token"]}])

    said = " ".join(cli.generate(out, data).output.split())

    assert "can read the state and the secrets of production" in said and "any branch can read the secrets" in said
    text = (out / "bootstrap" / "stage-shop.tf").read_text()
    assert ':pull_request"' in text and "environment:" not in text


def test_its_state_stays_in_one_account_and_a_backend_of_the_users_own_is_left_alone(tmp_path):
    folder = written(tmp_path, design(stages=["dev", "prod"])) / "infra" / "bootstrap"
    backend = (folder / "backend.tf").read_text()
    assert '"stshopprod' in backend

    written(tmp_path, design(stages=["dev", "prod", "asia"]))
    assert (folder / "backend.tf").read_text() == backend

    own = tmp_path / "other" / "repository" / "infra" / "bootstrap"
    terraform.write(own, {"mine.tf": 'terraform {\n  backend "azurerm" {}\n}\n'})
    assert not (written(tmp_path / "other", design()) / "infra" / "bootstrap" / "backend.tf").exists()


@pytest.mark.parametrize(
    ("answers", "built"),
    [
        ({}, ["shop/web"]),
        ({"apps": [WEB | {"image_owner": "terraform"}]}, []),
        ({"registry": {"kind": "existing", "id": REGISTRY}}, []),
        (
            {
                "registry": {"kind": "existing", "id": REGISTRY},
                "apps": [WEB | {"image_owner": None, "build": {"context": "."}}],
            },
            ["shop/web"],
        ),
    ],
)
def test_the_pipeline_owns_the_images_that_are_the_projects_own(answers, built):
    stage = stage_of(design(apps=[WEB | {"image_owner": None}], jobs=[]) | answers)

    assert [image.repository for image in stage.release.images] == built and not stage.deployment.has_placeholders


def test_only_a_released_folder_goes_on_running_a_job_that_was_guessed():
    answers = shape(design(jobs=[MIGRATE | {"name": "db-migrate"}])).answers
    released = plan(answers, Pins(keeps_all=True))
    again = plan(answers, released.pins)

    assert plan(answers).deployment.pipeline.migration is None
    assert again.deployment.pipeline.migration.name == "db-migrate"
    assert [item.severity for item in again.findings if item.at.path == ("pipeline", "migration")] == ["warning"]


@pytest.mark.parametrize("more", [{"ingress": None}, {"revisions": {"suffix": "a"}}])
def test_a_canary_that_cannot_work_is_refused_and_nothing_is_written(more, out):
    said = cli.generate(out, design(apps=[WEB | {"release": {"canary": 10}} | more]), status=1).output

    assert "canary" in said.lower() and not out.exists()


def test_it_keeps_its_provider_and_addresses_through_a_switch_and_new_stages(tmp_path):
    folder = written(tmp_path, design()) / "infra" / "bootstrap"

    def addresses():
        return set(re.findall(r"^resource .*", (folder / "stage-shop.tf").read_text(), re.MULTILINE))

    before = addresses()
    written(tmp_path, design(stages={"prod": {"name": "shop"}, "dev": {}}), "azapi")

    assert addresses() == before and "~> 4." in (folder / "versions.tf").read_text()


@pytest.mark.parametrize("dialect", ["azurerm4", "azapi"])
def test_adding_a_pipeline_is_forecast_to_destroy_nothing(dialect, tmp_path):
    out = written(tmp_path, design() | {"pipeline": None}, dialect) / "infra"

    said = cli.generate(out, design() | DIALECTS[dialect]).output

    assert not re.search(r"^ +(destroy|replace) ", said, re.MULTILINE)


def test_a_pipeline_that_comes_with_another_provider_lets_go_of_the_old_group_too(tmp_path):
    out = written(tmp_path, design() | {"pipeline": None}) / "infra"

    cli.generate(out, design() | DIALECTS["azapi"], "--yes")

    assert RootModule(out, {}).forgets("azurerm_resource_group.this")


@pytest.mark.parametrize("key", ["infrastructure_group", "state_account", "pipeline_group", "resource_group"])
def test_stages_cannot_share_an_own_name(key, out):
    data = design(network={"kind": "new"}, naming={"names": {key: "mine"}}, stages=["dev", "prod"])

    assert "stages-share-name" in cli.generate(out, data, status=1).output


def test_stages_share_one_repository(tmp_path):
    data = design(stages={"dev": {}, "prod": {"pipeline": {"repository": "acme/other"}}})

    assert "one workflow serves all stages" in cli.generate(tmp_path / "infra", data, status=1).output


@pytest.mark.parametrize(
    "typed",
    ["acme/shop", " https://github.com/acme/shop ", "git@github.com:acme/shop.git", "github.com/acme/shop/"],
)
def test_a_repository_is_taken_as_people_copy_it(typed):
    assert stage_of(design() | {"pipeline": typed}).pipeline.repository == "acme/shop"


PRIVATE = {"network": {"kind": "new"}, "registry": {"kind": "new", "private": True}}
BUILT = MIGRATE | {"build": {"context": "a"}}
OTHERWISE = {"name": "b", "build": {"target": "b"}}
OTHER = {"name": "admin"} | OWNED | {"image": "shop/admin:1"}


@pytest.mark.parametrize(
    ("data", "severity", "rule", "path"),
    [
        (design() | {"pipeline": "github"}, "error", "answer-missing", "pipeline.repository"),
        (design({"repository": "https://gitlab.com/a/b"}), "error", "answer-shape", "pipeline.repository"),
        (design({"branch": "main'; echo"}), "error", "answer-shape", "pipeline.branch"),
        (design({"wizard_source": "aca-wizard"}), "error", "answer-shape", "pipeline.wizard_source"),
        (design({"wizard_source": "https://me:pw@a.com/b"}), "error", "answer-shape", "pipeline.wizard_source"),
        (design(apps=[WEB | {"build": {"context": "../x"}}]), "error", "pipeline-image", "apps.0.build.context"),
        (design(jobs=[BUILT, BUILT | OTHERWISE]), "error", "pipeline-image", "jobs.1.build"),
        (design({"migration": "migrat"}), "error", "answer-missing", "pipeline.migration"),
        (design(jobs=[MIGRATE | {"name": "migrate-rollback"}]), "error", "answer-missing", "pipeline.migration"),
        (design(apps=[WEB, OTHER]), "warning", "pipeline-image", "apps.1.build.context"),
        (design(jobs=[MIGRATE | {"image_owner": "terraform"}]), "warning", "pipeline-image", "jobs.0.image"),
        (design(jobs=[MIGRATE | {"registry": False}]), "warning", "pipeline-image", "jobs.0.image_owner"),
        (design(jobs=[MIGRATE | {"image": f"a@sha256:{'0' * 64}"}]), "error", "pipeline-image", "jobs.0.image"),
        (design(**PRIVATE), "warning", "runner-cannot-reach", "pipeline.runner"),
        (design(resource_group={"existing": {"ref": "var.id"}}), "error", "pipeline-rights", "resource_group.existing"),
        (design(identity={"existing": {"ref": "var.id"}}), "advice", "pipeline-rights", "identity.existing"),
        (DESIGNS["borrowed"], "advice", "runner-cannot-reach", "pipeline.runner"),
        (design(naming={"names": {"state_account": "St-1"}}), "error", "name-invalid", "naming.names.state_account"),
    ],
)
def test_what_cannot_work_is_said_at_its_answer(data, severity, rule, path):
    keys = tuple(int(key) if key.isdecimal() else key for key in path.split("."))

    assert (severity, rule, keys) in found(data)


def test_a_sound_pipeline_gets_no_finding_of_its_own():
    for data in (design(), design({"runner": "self-hosted"}, **PRIVATE), design({"migration": "none"})):
        assert found(data) == found(data | {"pipeline": None})
