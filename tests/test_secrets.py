"""One detector serves the import, the draft, the rules and every message, so each case is held to all of them."""

import json
import shlex
import tomllib

import pytest

from tests.compose.helpers import imported
from tests.support.cli import cli
from tests.support.tools import ROOT
from wizard import secrets
from wizard.inspection.folder import inspect
from wizard.interview.redaction import restored, withheld
from wizard.output.quoting import quote
from wizard.project.review import Review

CASES = tomllib.loads((ROOT / "tests/cases/secrets.toml").read_text())
MARK, RULE = "Hunter2", "secret-in-plain-text"
URL = "postgres://app@server:Hunter2xq@db.example.com/shop"
TOKEN = "ghp_Hunter2xq0123456789abcdef"


def design(top=None, **app):
    return {
        "name": "shop",
        "location": "swedencentral",
        "apps": [{"name": "web", "image": "a:1", **app}],
        **(top or {}),
    }


def verdicts(data):
    return [(item.severity, item.at.path) for item in Review(data).findings if item.rule == RULE]


def checked(container):
    text = f'resource "azurerm_container_app" "a" {{\ntemplate {{\ncontainer {{\n{container}\n}}\n}}\n}}\n'
    return [item for item in inspect({"main.tf": text}).findings if item.rule == RULE]


def in_terraform(name, value):
    return checked(f"env {{\nname = {quote(name)}\nvalue = {quote(value)}\n}}")


@pytest.mark.parametrize(("name", "value"), CASES["secret"].items())
def test_a_secret_in_a_variable_is_found_by_all(name, value, tmp_path):
    data = design(env={name: value})
    made = imported(tmp_path, {"web": {"environment": {name: value.replace("$", "$$")}}})

    assert MARK not in made.everything
    assert MARK not in json.dumps(withheld(data, {}))
    assert [path for _, path in verdicts(data)] == [("apps", 0, "env", name)]
    assert MARK not in str(Review(data).findings)
    assert len(in_terraform(name, value)) == 1


@pytest.mark.parametrize(("name", "value"), CASES["plain"].items())
def test_a_plain_setting_is_left_alone_by_all(name, value, tmp_path):
    data = design(env={name: value})

    assert imported(tmp_path, {"web": {"environment": {name: value}}})["web"]["env"] == {name: value}
    assert withheld(data, {}) == data
    assert verdicts(data) == in_terraform(name, value) == []


@pytest.mark.parametrize("line", CASES["command"].values(), ids=CASES["command"])
def test_a_secret_in_a_command_is_found_by_all(line, tmp_path):
    words = shlex.split(line)

    assert MARK not in imported(tmp_path, {"web": {"command": line}}).everything
    assert MARK not in json.dumps(withheld([design(args=words), design(command=line)], {}))
    assert verdicts(design(args=words)) == [("warning", ("apps", 0, "args"))]
    assert len(checked(f"args = [{', '.join(map(quote, words))}]")) == 1


@pytest.mark.parametrize(
    ("case", "args"),
    [
        ("continued", ["sh", "-c", "app --password \\\n  ${WEB_PASSWORD}"]),
        ("continued_bare", ["app", "--password", "$(WEB_PASSWORD)", "--verbose"]),
        ("folded", ["app", "--token", "$(WEB_PASSWORD)"]),
    ],
)
def test_a_continued_line_stays_a_whole_command(case, args, tmp_path):
    assert imported(tmp_path, {"web": {"command": CASES["command"][case]}})["web"]["args"] == args


RULES = [{"name": "mq", "kind": "custom", "type": "rabbitmq", "metadata": {"host": URL}}]
BUILT = {"registry": {"kind": "new"}}
SOURCE = {"repository": "a/b", "wizard_source": f"https://example.com/a.whl?t={TOKEN}"}


@pytest.mark.parametrize(
    ("data", "path"),
    [
        (design(env={"A": URL}), ("apps", 0, "env", "A")),
        (design(args=["--url", URL]), ("apps", 0, "args", 1)),
        (design(command=["sh", "-c", f"clone {TOKEN}"]), ("apps", 0, "command", 2)),
        (design(sidecars=[{"name": "b", "image": "b:1", "env": {"A": TOKEN}}]), ("apps", 0, "sidecars", 0, "env", "A")),
        (design(BUILT, registry=True, build={"args": {"A": TOKEN}}), ("apps", 0, "build", "args", "A")),
        (design(scale_rules=RULES), ("apps", 0, "scale_rules", 0, "metadata", "host")),
        (design({"pipeline": SOURCE}), ("pipeline", "wizard_source")),
        (design({"tags": {"note": URL}}), ("tags", "note")),
    ],
)
def test_a_certain_secret_stops_the_write_wherever_it_stands(data, path, tmp_path):
    (tmp_path / "a.yaml").write_text(json.dumps(data))

    arguments = ("generate", tmp_path / "a.yaml", "--out", tmp_path / "infra", "--format")

    assert verdicts(data) == [("error", path)]
    assert not any(MARK in cli(*arguments, form, status=1).output for form in ("text", "json"))
    assert not (tmp_path / "infra").exists()
    assert MARK not in json.dumps(withheld(data, {}))


def test_the_fix_declares_a_secret_in_place_of_the_value():
    (finding,) = (item for item in Review(design(env={"DB_URL": URL}, secrets=["old"])).findings if item.rule == RULE)

    assert [(change.at.path[2:], change.value) for change in finding.fix] == [
        (("env", "DB_URL"), {"secret": "db-url"}),
        (("secrets", 1), {"name": "db-url"}),
    ]


def test_a_guess_from_the_name_of_a_build_argument_warns():
    data = design(BUILT, registry=True, build={"args": {"NPM_TOKEN": "Hunter2xq"}})

    assert verdicts(data) == [("warning", ("apps", 0, "build", "args", "NPM_TOKEN"))]
    assert MARK not in json.dumps(withheld(data, {}))


@pytest.mark.parametrize(
    "password", ["${PASSWORD}", "$PASSWORD", "$(PASSWORD)", "{password}", "{{ pw }}", "<password>"]
)
def test_what_only_stands_for_a_password_is_none(password):
    assert (
        secrets.judge(f"postgres://app:{password}@db.example.com/a?password={password.replace(' ', '')}")
        == secrets.NONE
    )


@pytest.mark.parametrize(
    "line",
    [
        "pipeline: {repository: a/b, wizard_source: 'git+https://x-access-token:Hunter2xq@github.com/a/b'}",
        "pipeline: {repository: a/b, wizard_source: 'git+https://Hunter2xq@github.com/a/b'}",
        f"pipeline: {{repository: 'https://{TOKEN}@github.com/a/b'}}",
        f"apps: [{{name: a, image: '{URL}'}}]",
        f"subscription: {TOKEN}",
        "tags: {password: *Hunter2xq}",
    ],
)
def test_no_error_repeats_a_secret(line, tmp_path):
    (tmp_path / "a.yaml").write_text(f"name: shop\nlocation: swedencentral\n{line}\n")

    assert MARK not in cli("generate", tmp_path / "a.yaml", "--out", tmp_path / "infra", status=2).output


def test_a_name_that_looks_like_a_secret_comes_back_too():
    data = design(env={"AzureAdB2CSignUpSignInPolicyId": "a", "Office365GraphApiV2BaseUrl": "b"})

    assert restored(withheld(data, data), data) == data


def test_a_withheld_value_that_the_saved_answers_hold_comes_back():
    data = design(env={"DB_PASS": "Hunter2xq"}, args=["--password", "other"], image=f"a:{'0a' * 20}")

    kept = withheld(data, data)

    assert kept["apps"][0]["image"] == data["apps"][0]["image"]
    assert "other" not in json.dumps(kept)
    assert restored(kept, data) == data
