"""A rename on the screens follows every reference, and keeps what is deployed."""

import json
from copy import deepcopy

import pytest

from tests.support.samples import project
from tests.tui.user import INFRA, NEXT, answers_file, generated, terraform_in, wizard
from wizard import ANSWERS_FILE
from wizard.answers.file import read
from wizard.interview.design import Design
from wizard.interview.draft import Draft
from wizard.interview.interview import Interview
from wizard.project.folder import Project

DESIGN = {
    "name": "shop",
    "profiles": [{"name": "PROFILE", "sku": "D4"}],
    "services": [
        {"name": "SERVICE", "kind": "postgres"},
        {"name": "copy", "kind": "postgres", "restore": {"from": "SERVICE", "at": "2026-12-28T10:00:00Z"}},
    ],
    "apps": [
        {
            "name": "APP",
            "image": "a:1",
            "uses": ["copy", "SERVICE"],
            "secrets": [{"name": "SECRET"}, {"name": "url", "from": "SERVICE.url"}],
            "env": {"A": {"secret": "SECRET"}, "B": {"from": "SERVICE", "format": "{host}"}},
            "volumes": [{"name": "VOLUME", "path": "/a"}],
            "files": [{"path": "/c", "secret": "SECRET"}],
            "sidecars": [
                {"name": "side", "image": "a:1", "mounts": {"VOLUME": "/b"}, "env": {"C": {"secret": "SECRET"}}},
                {"name": "proxy", "image": "a:1", "files": [{"path": "/d", "secret": "SECRET"}]},
            ],
            "scale_rules": [{"name": "a", "service": "SERVICE", "secret": "SECRET", "auth": {"key": "SECRET"}}],
            "ingress": {"sign_in": {"secret": "SECRET"}},
        },
        {
            "name": "other",
            "image": "a:1",
            "profile": "PROFILE",
            "env": {"D": {"from": "APP.url"}, "E": "http://APP:80/a"},
        },
    ],
    "jobs": [{"name": "JOB", "like": "APP", "env": {"F": {"secret": "SECRET"}}}],
    "pipeline": {"migration": "JOB"},
    "stages": {
        "prod": {
            "apps": [{"name": "APP", "profile": "PROFILE", "uses": ["SERVICE"], "env": {"G": {"secret": "SECRET"}}}]
        }
    },
}
PLACES = {
    "PROFILE": ("profiles", 0),
    "SERVICE": ("services", 0),
    "APP": ("apps", 0),
    "JOB": ("jobs", 0),
    "SECRET": ("apps", 0, "secrets", 0),
    "VOLUME": ("apps", 0, "volumes", 0),
}


def retype(answer, item, name):
    """Key by key, after emptying the field."""
    for length in range(len(name) + 1):
        answer((*item, "name"), name[:length])


@pytest.mark.parametrize("word", PLACES)
@pytest.mark.parametrize("name", ["other-one", "copy2", "url2"])
def test_every_reference_follows_even_through_names_that_are_taken(word, name):
    design = Design(Draft.of_file(DESIGN))

    retype(design.draft.set, PLACES[word], name)

    expected = Design(Draft.of_file(json.loads(json.dumps(DESIGN).replace(word, name))))
    assert design.whole().reviewed() == expected.whole().reviewed()


def test_what_only_looks_alike_stays():
    other = {
        "name": "b",
        "secrets": [{"name": "key"}],
        "env": {"A": {"secret": "key"}, "B": "a http://a.example http://ab"},
    }
    draft = Draft.of_file({"apps": [{"name": "a", "secrets": ["key"]}, deepcopy(other)]})

    draft.set(("apps", 0, "secrets", 0, "name"), "token")
    draft.set(("apps", 0, "name"), "c")

    assert draft.reviewed()["apps"][1] == other


@pytest.mark.parametrize(
    ("item", "typed"),
    [
        (("services", 0), {"A": {"from": "db2.url"}, "B": {"secret": "key"}, "C": "http://back", "D": "1"}),
        (("apps", 0, "secrets", 0), {"A": {"from": "db.url"}, "B": {"secret": "key2"}, "C": "http://back", "D": "1"}),
        (("apps", 1), {"A": {"from": "db.url"}, "B": {"secret": "key"}, "C": "http://back2", "D": "1"}),
    ],
)
async def test_variables_that_were_on_the_screen_follow_a_rename(item, typed):
    env = {"A": {"from": "db.url"}, "B": {"secret": "key"}, "C": "http://back"}
    apps = [{"name": "web", "image": "a:1", "secrets": ["key"], "env": env}, {"name": "back", "image": "a:1"}]
    answers_file({"name": "shop", "services": [{"name": "db", "kind": "postgres"}], "apps": apps})

    async with wizard() as user:
        await user.go_to("apps", 0, "env")
        name = (*item, "name")
        user.app.interview.answer({name: f"{user.app.interview.draft.get(name)}2"})
        await user.type("\nD=1")

        assert user.app.interview.draft.get(("apps", 0, "env")) == typed


@pytest.mark.parametrize(
    ("field", "given", "entry", "left"), [("env", {"A": "1", "B": "2"}, "A", "B=2"), ("args", ["a", "b"], 0, "b")]
)
async def test_an_entry_that_a_fix_removes_leaves_its_field(field, given, entry, left):
    answers_file(project(app={field: given}))

    async with wizard() as user:
        await user.go_to("apps", 0, field)
        with user.app.interview.editing() as draft:
            draft.change(("apps", 0, field, entry), None)

        assert user.app.focused.text == left


def deployed():
    generated(project(services=[{"name": "db", "kind": "postgres"}], app={"uses": ["db"], "max_replicas": 2}))


def test_only_what_is_deployed_gets_renamed_from_and_loses_it_on_the_way_back():
    deployed()
    interview = Interview(Project.open(INFRA), {}, None)
    draft = interview.draft

    def answer(path, value):
        interview.answer({path: value})

    retype(answer, ("services", 0), "dbase")
    assert draft.get(("services", 0, "renamed_from")) == "db"
    retype(answer, ("services", draft.add(("services",), draft.get(("services", 0)))), "db2")
    retype(answer, ("services", 0), "db")
    retype(answer, ("apps", 0), "site")

    assert "renamed_from" not in str(draft.reviewed())


async def test_renaming_a_deployed_database_changes_nothing_in_azure():
    deployed()
    before = {name: text for name, text in terraform_in(INFRA).items() if name.endswith(".tf")}

    async with wizard() as user:
        await user.go_to("services", 0, "name")
        await user.press("end", "backspace", "backspace")
        await user.type("books")
        await user.write()

    saved = read(INFRA / ANSWERS_FILE).data
    assert saved["services"][0]["renamed_from"] == "db" and saved["apps"][0]["uses"] == ["books"]
    assert before.items() <= terraform_in(INFRA).items()


async def test_a_renamed_database_keeps_its_layout_and_its_comment_in_the_answers():
    deployed()
    (INFRA / ANSWERS_FILE).write_text(
        "name: shop\nlocation: swedencentral\nservices:\n  - {name: db, kind: postgres} # The accounts.\n"
        "apps: [{name: api, image: 'a/b:1', uses: [db]}]\n"
    )

    async with wizard() as user:
        await user.go_to("services", 0, "name")
        await user.press("end", "ctrl+u", *"books")
        await user.write()

    assert "- {name: books, kind: postgres, renamed_from: db} # The accounts." in (INFRA / ANSWERS_FILE).read_text()


async def test_the_consent_to_destroy_a_database_offers_to_keep_it():
    deployed()

    async with wizard() as user:
        user.app.interview.answer({("services",): None, ("apps", 0, "uses"): None})
        await user.to_review()
        await user.press(NEXT)
        assert "Keep db" in user.reads
        await user.press("k")
        assert "forget PostgreSQL server" in user.reads
        await user.write()

    assert "azurerm_postgresql_flexible_server.db" in (INFRA / "unmanaged.tf").read_text()
