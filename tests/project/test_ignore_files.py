"""States, plans and .env files reach neither git nor an image."""

import subprocess

import pytest

from tests.support import cli, terraform
from tests.support.tools import program

WEB = {"name": "web", "image": "shop/web:1", "registry": True, "ingress": {"reach": "internet"}}
DESIGN = {"name": "shop", "location": "swedencentral", "registry": {"kind": "new"}, "apps": [WEB]}
DOCKERFILE = {"Dockerfile": "FROM python:3.13\nCOPY . /app\n"}


def generated(tmp_path, files, data=DESIGN, folder="infra", repository=True):
    root = tmp_path / "project"
    terraform.write(root, files | ({".git/HEAD": ""} if repository else {}))
    (root / folder).parent.mkdir(parents=True, exist_ok=True)
    cli.generate(root / folder, data)
    return root


def lines(path):
    return path.read_text("utf-8").splitlines()


@pytest.mark.parametrize("repository", [True, False])
@pytest.mark.parametrize("data", [DESIGN, DESIGN | {"registry": None, "apps": [WEB | {"registry": False}]}])
def test_a_dockerfile_above_the_folder_does_not_take_it_in(data, repository, tmp_path):
    root = generated(tmp_path, DOCKERFILE, data, repository=repository)

    assert {"infra", "**/*.tfstate*", "**/.env"} <= set(lines(root / ".dockerignore"))
    cli.cli("generate", root / "infra" / "aca-wizard.yaml", "--out", root / "infra", "--check")


def test_a_pipelines_contexts_are_covered_before_they_have_a_dockerfile(tmp_path):
    apps = [WEB, {"name": "api", "image": "shop/api:1", "registry": True, "build": {"context": "src/api"}}]
    root = generated(tmp_path, {"src/api/main.py": ""}, DESIGN | {"pipeline": "acme/shop", "apps": apps}, "ops/a[1]")

    assert r"ops/a\[1]" in lines(root / ".dockerignore")
    assert lines(root / "src/api/.dockerignore") == ["**/.env", "**/.env.local", "**/.env.*.local"]


def test_what_the_user_wrote_stays_and_is_respected(tmp_path):
    files = {"Dockerfile": "FROM a\nCOPY infra/nginx.conf /\n", ".gitignore": ".env*\n"}
    (tmp_path / "project").mkdir()
    (tmp_path / "project" / "Dockerfile.dockerignore").write_bytes(b"node_modules\r\n!.env")
    root = generated(tmp_path, files)

    text = (root / "Dockerfile.dockerignore").read_bytes()
    assert text.startswith(b"node_modules\r\n!.env\r\n") and b"**/*.tfstate*\r\n" in text
    assert b"**/.env\r" not in text and b"infra" not in text
    assert not (root / ".dockerignore").exists() and lines(root / ".gitignore") == [".env*"]


def test_a_containerfile_counts_as_the_dockerfile(tmp_path):
    root = generated(tmp_path, {"Containerfile": "FROM a\nCOPY infra/nginx.conf /\n", "Containerfile.dockerignore": ""})

    found = lines(root / "Containerfile.dockerignore")
    assert "**/*.tfstate*" in found and "infra" not in found


def test_the_file_that_podman_prefers_gets_the_lines_too(tmp_path):
    root = generated(tmp_path, DOCKERFILE | {".containerignore": "node_modules\n"})

    assert lines(root / ".containerignore")[0] == "node_modules"
    assert all("**/*.tfstate*" in lines(root / name) for name in (".containerignore", ".dockerignore"))


def test_a_project_with_nothing_to_leak_gets_no_file_outside_the_folder(tmp_path):
    root = generated(tmp_path, {"main.py": ""})

    assert {path.name for path in root.iterdir()} == {".git", "answers.yaml", "infra", "main.py"}


def test_a_context_outside_the_project_is_left_alone(tmp_path):
    terraform.write(tmp_path / "other", DOCKERFILE)

    generated(tmp_path, {}, DESIGN | {"apps": [WEB | {"build": {"context": "../other"}}]})

    assert [path.name for path in (tmp_path / "other").iterdir()] == ["Dockerfile"]


def test_git_takes_no_state_plan_or_env_file(tmp_path):
    root = tmp_path / "project"
    subprocess.run([program("git"), "init", "--quiet", root], check=True)
    generated(
        tmp_path, {".env": "A=b"}, DESIGN | {"pipeline": "acme/shop", "stages": ["dev", "prod"]}, repository=False
    )
    secret = [".env", "src/.env", "infra/.env", "infra/bootstrap/terraform.tfstate", "infra/dev/errored.tfstate"]
    secret += [
        f"infra/prod/{name}" for name in ("tfplan", "plan.out", "tfplan.json", "a.tfplan", "secrets.auto.tfvars")
    ]
    wanted = ["infra/dev/.terraform.lock.hcl", "infra/bootstrap/terraform.tfvars", ".env.example"]

    ignored = subprocess.run(
        [program("git"), "check-ignore", *secret, *wanted], cwd=root, capture_output=True, text=True
    )

    assert ignored.stdout.splitlines() == secret
