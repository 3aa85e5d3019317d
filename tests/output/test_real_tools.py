"""Every sample and combination, judged by Terraform, OpenTofu and the providers' own schemas."""

import pytest

from tests.support import schemas, terraform
from tests.support.combinations import AZAPI_COMBINATIONS, COMBINATIONS
from tests.support.samples import AZAPI_ONLY, SAMPLES, files_of, in_every_dialect, project, resource_id
from tests.support.sweep import FULL
from wizard.output.renderer import TEST_FILE

EVERYTHING = in_every_dialect(SAMPLES | COMBINATIONS | AZAPI_COMBINATIONS, AZAPI_ONLY | set(AZAPI_COMBINATIONS))


@pytest.mark.slow
@pytest.mark.parametrize(("data", "dialect"), EVERYTHING)
def test_it_is_formatted_and_fits_the_schemas(data, dialect, tmp_path):
    files = files_of(data, dialect)

    terraform.check_format(terraform.write(tmp_path, files))

    if dialect != "azurerm4":
        assert list(schemas.provider_problems(files)) == []
    if "Azure/azapi" in files["versions.tf"]:
        assert list(schemas.arm_problems(files)) == []


# Only azurerm 4 can be installed everywhere. The other providers join in where a plugin folder holds them.
WITH_A_PROVIDER = [
    case for case in EVERYTHING if case.values[1] == "azurerm4" or terraform.has_provider(case.values[1])
]


def thinned(step):
    """The samples, and one combination in every `step`. A full run takes them all."""
    left_out = () if FULL else tuple(name for number, name in enumerate(COMBINATIONS) if number % step)
    return [case for case in WITH_A_PROVIDER if not case.id.startswith(left_out)]


@pytest.mark.parametrize(("data", "dialect"), thinned(3))
def test_terraform_validates_it_and_its_own_test_passes(data, dialect, tmp_path):
    terraform.need_provider(dialect)
    files = files_of(data, dialect)
    terraform.need_providers_of(files["versions.tf"])
    terraform.write(tmp_path, files)
    if "command = plan" in files[TEST_FILE]:
        terraform.write(tmp_path, {"tests/applied.tftest.hcl": files[TEST_FILE].replace("command = plan", "")})

    terraform.validate(tmp_path)
    terraform.run_tests(tmp_path)


@pytest.mark.parametrize(("data", "dialect"), thinned(12)[:: 1 if FULL else 2])
def test_its_own_test_passes_under_opentofu(data, dialect, tmp_path):
    terraform.need_provider(dialect)
    files = files_of(data, dialect)
    terraform.need_providers_of(files["versions.tf"])
    terraform.write(tmp_path, files)

    terraform.init(tmp_path, "tofu")
    terraform.run_tests(tmp_path, "tofu")


def test_under_opentofu_an_existing_cache_is_mocked_with_its_key(tmp_path):
    cache = {"name": "cache", "kind": "redis", "existing": resource_id("Microsoft.Cache/redisEnterprise/shared")}

    test_its_own_test_passes_under_opentofu(project(services=[cache], app={"uses": ["cache"]}), "azurerm4", tmp_path)
