import pytest

from tests.folder.helpers import EDITED, MAIN, NEW_PORT, generate, get, put, tree
from wizard.align import unalign
from wizard.folder import Action, Choice, FolderError, commit, prepare, read_record

KEEP = {"main.tf": Choice.KEEP}
TAKE = {"main.tf": Choice.TAKE}


def conflict(folder, files, **options):
    """The only conflict, after checking that it stops the write."""
    before = tree(folder)
    update = prepare(folder, files, {}, **options)
    with pytest.raises(FolderError, match="conflicts in"):
        commit(update)
    assert tree(folder) == before
    assert not update.up_to_date
    [change] = update.conflicts
    return change


def test_first_write(tmp_path):
    folder = tmp_path / "new" / "infra"
    files = {"main.tf": MAIN, "tests/main.tftest.hcl": "run {}\n"}
    update = prepare(folder, files, {})
    assert tree(tmp_path) == {}
    assert update.files == files
    assert update.changes[1].diff == "--- /dev/null\n+++ b/tests/main.tftest.hcl\n@@ -0,0 +1 @@\n+run {}\n"
    assert commit(update) is None
    state = {".aca-wizard", ".aca-wizard/.gitignore", ".aca-wizard/record.json"}
    assert set(tree(folder)) == {*files, "tests", *state}


@pytest.mark.parametrize("text", [MAIN, EDITED, unalign(EDITED).replace("\n", "\r\n")])
def test_same_generated_text_writes_nothing(folder, text):
    put(folder / "main.tf", text)
    times = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    assert prepare(folder, {"main.tf": MAIN}, {}).up_to_date
    assert generate(folder, {"main.tf": MAIN}) == ({"main.tf": Action.UNCHANGED}, None)
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == times


def test_layout_is_not_an_edit(folder, monkeypatch):
    monkeypatch.setenv("PATH", "")
    put(folder / "main.tf", "\ufeff" + unalign(MAIN).replace("\n", "\r\n"))
    assert prepare(folder, {"main.tf": NEW_PORT}, {}).files == {"main.tf": NEW_PORT}
    assert generate(folder, {"main.tf": NEW_PORT}) == ({"main.tf": Action.UPDATE}, None)
    assert get(folder / "main.tf") == "\ufeff" + NEW_PORT.replace("\n", "\r\n")


def test_merge_realigns_and_keeps_line_endings_and_mode(folder):
    mine = unalign(MAIN).replace('"2Gi"\n', '"2Gi"\n  provider = x\n').replace("\n", "\r\n")
    put(folder / "main.tf", mine)
    (folder / "main.tf").chmod(0o600)
    actions, backups = generate(folder, {"main.tf": MAIN.replace('= "web"', '= "api"')})
    assert actions == {"main.tf": Action.MERGE}
    assert '  name     = "api"\r\n  cpu      = 1\r\n' in get(folder / "main.tf")
    assert "  provider = x\r\n" in get(folder / "main.tf")
    assert backups == folder / ".aca-wizard/backups/1"
    assert get(backups / "main.tf.bak") == mine
    assert {path.stat().st_mode & 0o777 for path in (folder / "main.tf", backups / "main.tf.bak")} == {0o600}


@pytest.mark.parametrize(
    ("mine", "generated", "merged"),
    [
        ("aBcd", "abCd", "aBCd"),
        ("abXcd", "abCd", "abXCd"),
        ("abcXd", "abCd", "abCXd"),
        ("acd", "abCd", "aCd"),
        ("AbCd", "aBcD", "ABCD"),
        ("aXcd", "aYcd", None),
        ("abXcd", "abYcd", None),
        ("abXcd", "aBCd", None),
        ("abXcd", "abd", None),
        ("aBcd", "ad", None),
    ],
)
def test_neighbouring_edits_merge_and_overlapping_ones_do_not(tmp_path, mine, generated, merged):
    def lines(letters):
        return "".join(f"{letter}\n" for letter in letters)

    generate(tmp_path, {"notes": lines("abcd")})
    put(tmp_path / "notes", lines(mine))
    [change] = prepare(tmp_path, {"notes": lines(generated)}, {}).changes
    expected = (Action.MERGE, lines(merged)) if merged else (Action.CONFLICT, lines(generated))
    assert (change.action, change.after) == expected


def test_other_text_is_not_aligned_or_mistaken_for_markers(tmp_path):
    generate(tmp_path, {"README.md": "Title\n=======\none\ntwo\n"})
    put(tmp_path / "README.md", "Title\n=======\none\nx   = 1")
    generate(tmp_path, {"README.md": "Title\n=======\nONE\ntwo\n"})
    assert get(tmp_path / "README.md") == "Title\n=======\nONE\nx   = 1\n"


def test_overlap_shows_the_clash(folder):
    put(folder / "main.tf", MAIN.replace("80", "443"))
    assert conflict(folder, {"main.tf": NEW_PORT}).diff == (
        "<<<<<<< yours\n    port = 443\n||||||| last generated\n    port = 80\n"
        "=======\n    port = 8080\n>>>>>>> generated now\n"
    )


def test_keep_advances_the_base(folder):
    put(folder / "main.tf", MAIN.replace("80", "443"))
    assert generate(folder, {"main.tf": NEW_PORT}, choices=KEEP) == ({"main.tf": Action.KEEP}, None)
    assert get(folder / "main.tf") == MAIN.replace("80", "443")
    assert prepare(folder, {"main.tf": NEW_PORT}, {}).up_to_date


def test_take_makes_a_new_backup_each_time(folder):
    for text in ("one\n", "two\n"):
        put(folder / "main.tf", text)
        generate(folder, {"main.tf": NEW_PORT}, choices=TAKE)
    assert get(folder / "main.tf") == NEW_PORT
    assert [get(folder / f".aca-wizard/backups/{n}/main.tf.bak") for n in (1, 2)] == ["one\n", "two\n"]


def test_merging_without_git_is_a_conflict(folder, monkeypatch):
    put(folder / "main.tf", EDITED)
    monkeypatch.setenv("PATH", "")
    assert "not on PATH" in conflict(folder, {"main.tf": NEW_PORT}).reason


def test_text_that_git_refuses_is_a_conflict(folder):
    put(folder / "main.tf", "\0" + MAIN)
    assert "git could not merge" in conflict(folder, {"main.tf": NEW_PORT}).reason


def test_git_configuration_is_ignored(folder, tmp_path, monkeypatch):
    put(tmp_path / ".gitconfig", "[broken")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GIT_CONFIG_COUNT", "broken")
    put(folder / "main.tf", EDITED)
    assert prepare(folder, {"main.tf": NEW_PORT}, {}).files == {"main.tf": "# mine\n" + NEW_PORT}


def test_unsound_merge_is_a_conflict(folder):
    put(folder / "main.tf", MAIN.replace("  name", "  zone = 1\n  name"))
    files = {"main.tf": MAIN.replace('"2Gi"\n', '"2Gi"\n  zone   = 2\n')}
    assert "valid" in conflict(folder, files, is_sound=lambda name, text: text.count("zone") < 2).reason


def test_file_that_we_did_not_write(tmp_path):
    put(tmp_path / "main.tf", EDITED)
    assert "-# mine\n" in conflict(tmp_path, {"main.tf": MAIN}).diff
    put(tmp_path / "main.tf", MAIN)
    assert generate(tmp_path, {"main.tf": MAIN}) == ({"main.tf": Action.UNCHANGED}, None)
    assert read_record(tmp_path).files == {"main.tf": MAIN}


def test_dropped_file_is_deleted_and_others_are_untouched(folder):
    (folder / "mine.tf").write_bytes(b"\xff")
    assert generate(folder, {}) == ({"main.tf": Action.DELETE}, None)
    assert [path.read_bytes() for path in folder.glob("*.tf")] == [b"\xff"]
    assert generate(folder, {"main.tf": MAIN}) == ({"main.tf": Action.CREATE}, None)


def test_dropped_file_with_edits_can_be_kept(folder):
    put(folder / "main.tf", EDITED)
    assert "no longer generated" in conflict(folder, {}).reason
    generate(folder, {}, choices=KEEP)
    assert prepare(folder, {}, {}).changes == []
    assert get(folder / "main.tf") == EDITED


def test_dropped_file_with_edits_is_backed_up(folder):
    put(folder / "main.tf", EDITED)
    _, backups = generate(folder, {}, choices=TAKE)
    assert not (folder / "main.tf").exists()
    assert get(backups / "main.tf.bak") == EDITED


def test_deleted_file_stays_deleted_until_taken(folder):
    (folder / "main.tf").unlink()
    for files in ({"main.tf": MAIN}, {"main.tf": NEW_PORT}, {}, {}, {"main.tf": MAIN}):
        assert generate(folder, files)[0] == dict.fromkeys(files, Action.STAYS_DELETED)
        assert not (folder / "main.tf").exists()
    generate(folder, {"main.tf": MAIN}, choices=TAKE)
    assert get(folder / "main.tf") == MAIN


def test_verbatim_file_is_backed_up_only_if_an_edit_would_go(tmp_path):
    def write(text):
        _, backups = generate(tmp_path, {"a.yaml": text}, verbatim=["a.yaml"])
        assert get(tmp_path / "a.yaml") == text
        return backups

    assert write("a: 1\n") is None
    assert write("a: 2\n") is None
    put(tmp_path / "a.yaml", "a: 3\n")
    assert write("a: 3\n") is None
    put(tmp_path / "a.yaml", "a: 4\n")
    assert get(write("a: 3\n") / "a.yaml.bak") == "a: 4\n"
    (tmp_path / "a.yaml").unlink()
    assert write("a: 3\n") is None


def test_linked_file_is_never_written_through(folder, tmp_path):
    (folder / "main.tf").rename(tmp_path / "common.tf")
    (folder / "main.tf").symlink_to(tmp_path / "common.tf")
    assert prepare(folder, {"main.tf": MAIN}, {}).up_to_date
    assert "symbolic link" in conflict(folder, {"main.tf": NEW_PORT}).reason
    generate(folder, {"main.tf": NEW_PORT}, choices=TAKE)
    assert (get(folder / "main.tf"), get(tmp_path / "common.tf")) == (NEW_PORT, MAIN)


@pytest.mark.parametrize("link", ["tests", ".aca-wizard"])
def test_linked_folder_is_refused(tmp_path, link):
    for name in ("infra", "elsewhere"):
        (tmp_path / name).mkdir()
    (tmp_path / "infra" / link).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(FolderError, match=f"{link} is a symbolic link"):
        generate(tmp_path / "infra", {"tests/a.hcl": MAIN})
    assert tree(tmp_path / "elsewhere") == {}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("directory.tf", "directory.tf is a directory"),
        ("latin.tf", "latin.tf is not UTF-8"),
        ("main.tf/a.tf", "A file is where a folder should be"),
        ("../a.tf", "not a file name inside"),
    ],
)
def test_unusable_paths_are_explained(folder, name, message):
    (folder / "directory.tf").mkdir()
    (folder / "latin.tf").write_bytes(b"\xe9")
    with pytest.raises(FolderError, match=message):
        prepare(folder, {name: MAIN}, {})


@pytest.mark.parametrize("name", ["main.tf", "new.tf", ".aca-wizard/record.json"])
def test_change_after_prepare_is_refused(folder, name):
    update = prepare(folder, {"main.tf": NEW_PORT, "new.tf": MAIN}, {})
    put(folder / name, "changed")
    before = tree(folder)
    with pytest.raises(FolderError, match=f"{name} changed"):
        commit(update)
    assert tree(folder) == before
