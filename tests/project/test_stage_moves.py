"""Stages that are added, renamed, reordered and merged keep what belongs to each."""

import json
import re

import pytest

from tests.project.helpers import SHOP, again, append, effects, git, merge_branches, report
from tests.support.cli import contents, edit, generate
from wizard.answers.file import read

ANSWERS, STATE = "aca-wizard.yaml", "terraform.tfstate"
WITH_DATABASE = SHOP + "    uses: [db]\nservices: [{name: db, kind: postgres}]\n"


def state_of(name):
    return json.dumps({"resources": [{"mode": "managed", "instances": [{"attributes": {"name": f"rg-{name}"}}]}]})


def is_ignored(folder, name):
    return git(folder, "check-ignore", name, check=False).returncode == 0


def test_what_git_ignored_stays_ignored_as_stages_come_move_and_go(out):
    generate(out, SHOP)
    git(out, "init")
    append(out / ".gitignore", "key.pem\n/mine.auto.tfvars\n")
    (out / "mine.auto.tfvars").write_text("")

    generate(out, SHOP + "stages: {dev: {name: shop}}\n")
    assert is_ignored(out, "key.pem") and is_ignored(out, "dev/mine.auto.tfvars")

    append(out / "dev/.gitignore", "dev.pem\n")
    generate(out, SHOP + "stages: {test: {name: shop}}\n")
    assert all(is_ignored(out, name) for name in ("dev/dev.pem", "test/dev.pem", "test/mine.auto.tfvars"))

    generate(out, SHOP, "--force")
    assert all(is_ignored(out, name) for name in ("key.pem", "dev/dev.pem", "test/dev.pem", "mine.auto.tfvars"))
    again(out, "--check")


@pytest.mark.parametrize(
    ("stages", "homes"),
    [
        ("{test: {name: shop-dev}, qa: {name: shop-test}}", {"dev": "test", "test": "qa"}),
        ("{dev: {name: shop-test}, test: {name: shop-dev}}", {"dev": "test", "test": "dev"}),
        ("{dev: {name: shop-new}, test: {}, old: {name: shop-dev}}", {"dev": "old", "test": "test"}),
    ],
    ids=["a chain", "a swap", "a new one in the old folder"],
)
def test_a_deployment_follows_its_project_name(stages, homes, out):
    generate(out, WITH_DATABASE + "stages: {dev: {}, test: {}}\n")
    for stage in homes:
        (out / stage / STATE).write_text(stage)
        (out / stage / f"of-{stage}.tf").write_text("locals {\n  mine = 1\n}\n")
        append(out / stage / "main.tf", f"# {stage}\n")
    before = {stage: {n: t for n, t in contents(out / stage).items() if n != "README.md"} for stage in homes}

    actions = [item["action"] for item in report(out, WITH_DATABASE + f"stages: {stages}\n")["effects"]]

    assert set(actions) <= {"add", "move"} and actions.count("move") == sum(old != new for old, new in homes.items())
    for old, new in homes.items():
        assert {name: text for name, text in contents(out / new).items() if name != "README.md"} == before[old]
    assert len(list(out.glob(f"*/{STATE}"))) == 2
    again(out, "--check")


def test_a_deployment_does_not_move_onto_one_that_is_dropped(out):
    generate(out, SHOP + "stages: {dev: {}, test: {}}\n")
    before = contents(out)

    assert "holds shop-test" in generate(out, SHOP + "stages: {test: {name: shop-dev}}\n", "--force", status=2).stderr
    assert contents(out) == before


def test_the_state_of_a_removed_stage_is_not_given_to_another(out):
    generate(out, SHOP + "stages: {dev: {}, prod: {}}\n")
    (out / "dev" / STATE).write_text(state_of("shop-dev"))
    generate(out, SHOP + "stages: {prod: {}}\n", "--yes")

    assert "holds another deployment" in generate(out, SHOP + "stages: {dev: {name: toy}, prod: {}}\n", status=1).stdout
    generate(out, SHOP + "stages: {dev: {}, prod: {}}\n")


def changing(out, old, new):
    return lambda: (edit(out / ANSWERS, old, new), again(out))


@pytest.mark.parametrize("renamer", ["ours", "theirs"])
@pytest.mark.parametrize(
    "stages", ["  qa: {name: shop-dev}\n  test: {}\n", "  test: {name: shop-dev}\n  qa: {name: shop-test}\n"]
)
def test_after_merging_a_rename_nothing_is_destroyed_and_the_states_follow(stages, renamer, out):
    generate(out, SHOP + "stages:\n  dev: {}\n  test: {}\n")
    rename = changing(out, "  dev: {}\n  test: {}\n", stages)
    other = changing(out, "api:1.0", "api:2.0")
    merge_branches(out, *((rename, other) if renamer == "ours" else (other, rename)))
    for stage in ("dev", "test"):
        (out / stage).mkdir(exist_ok=True)
        (out / stage / STATE).write_text(state_of(f"shop-{stage}"))

    assert not [line for line in effects(out) if line.startswith(("destroy", "replace"))]
    again(out)

    for stage, own in read(out / ANSWERS).data["stages"].items():
        name = (own or {}).get("name", f"shop-{stage}")
        assert (out / stage / STATE).read_text() == state_of(name) and f"rg-{name}" in (
            out / stage / "main.tf"
        ).read_text()
        assert "api:2.0" in (out / stage / "app-api.tf").read_text()
    again(out, "--check")


def test_two_branches_that_each_insert_a_stage_keep_prod_last(out):
    generate(out, SHOP + "stages:\n  dev: {}\n  prod: {}\n")
    merge_branches(out, *(changing(out, "  prod:", f"  {stage}: {{}}\n  prod:") for stage in ("uat", "qa")))

    again(out)

    assert list(read(out / ANSWERS).data["stages"]) == ["dev", "uat", "qa", "prod"]


def test_the_paths_to_mounted_files_and_to_the_users_own_follow_a_move_once(out):
    out.mkdir()
    (out / "app.conf").write_text("level = info\n")
    design = SHOP + "    files: [{path: /etc/app.conf, source: app.conf}]\n"
    (out / ANSWERS).write_text(design)
    again(out, "--force")
    append(out / "app-api.tf", '\nlocals {\n  notes = file("${path.module}/notes.txt")\n}\n')
    (out / "notes.txt").write_text("")

    for stages, place, above in (("stages: {dev: {name: shop}}\n", "dev", "../"), ("", "", "")):
        (out / ANSWERS).write_text(design + stages)
        again(out, "--force")

        paths = re.findall(r'path.module}/(?:\./)?(.*?)"', (out / place / "app-api.tf").read_text())
        assert paths == [f"{above}app.conf", f"{above}app.conf", f"{above}notes.txt"]
