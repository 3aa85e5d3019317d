"""The generated README, followed from its first line to its last."""

import re
import sys
from pathlib import Path

import pytest

from tests.stand_in.sign_in import SUBSCRIPTION
from tests.support.combinations import answers_for
from tests.support.samples import SAMPLES, in_every_dialect
from tests.support.sweep import chosen

# These two only note how they were called. az also answers a query for one value.
_NOTING = '#!/bin/sh\necho "${0##*/} $*" >> "$HOME/calls"\ncase "$*" in "resource list"*) ;; *tsv) echo %s;; esac\n'
DESIGNS = {
    # With no mode named it needs azurerm alone, which every run has.
    "job": SAMPLES["preset-scheduled-job"] | {"environment": {"mode": "any"}},
    "asking-others": answers_for(
        {"network": "hub", "registry": "new", "reach": "internet", "secrets": "vault", "around": "few-rights"}
    ),
    "private-registry": answers_for({"network": "new", "registry": "private", "reach": "internet", "job": "manual"}),
}


@pytest.mark.parametrize(("data", "dialect"), chosen(in_every_dialect(DESIGNS), "job-azurerm4"))
def test_every_command_succeeds_in_turn_and_the_last_leaves_nothing(azure, tmp_path, data, dialect):
    azure.generate(data, dialect)
    programs = tmp_path / "bin"
    programs.mkdir()
    for name in ("az", "docker"):
        (programs / name).write_text(_NOTING % SUBSCRIPTION)
        (programs / name).chmod(0o755)
    (programs / "aca-wizard").symlink_to(Path(sys.executable).with_name("aca-wizard"))
    script = "".join(re.findall(r"```sh\n(.*?)```", (azure.folder / "README.md").read_text("utf-8"), re.DOTALL))
    # There is no error to explain, which `explain` counts as a failure.
    script = script.replace("aca-wizard explain - < apply.log", "test -s apply.log")

    printed = azure.shell(f"IMAGE=ghcr.io/example/new:2\n{script}", programs).stdout

    calls = (tmp_path / "calls").read_text().splitlines()
    assert calls[0] == "az login"
    assert azure.arm.creations.keys() > azure.arm.store.keys() == azure.given
    for job in data.get("jobs", []):
        assert f"az containerapp job start --resource-group rg-{data['name']} --name {job['name']}" in calls
    if "terraform console" in script:
        assert re.search(r'^"crshop\w{8}\.azurecr\.io"$', printed, re.MULTILINE)
    if data.get("registry", {}).get("private"):
        assert any(re.match(r"az acr import --name crshop\w{8} --image example/api:1.0 ", call) for call in calls)
