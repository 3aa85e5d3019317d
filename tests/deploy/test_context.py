"""What is sent to a builder."""

import io
import tarfile

import pytest

from wizard.deploy import context
from wizard.deploy.errors import Failure
from wizard.deployment.build import Build

HERE = Build(".", None, None, {})


def tree(root, *names, ignore=None):
    for name in ("Dockerfile", *names):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("text")
    if ignore is not None:
        (root / ".dockerignore").write_bytes(ignore)
    return context.locate(HERE, [root])


def packed(source):
    context.pack(source, archive := io.BytesIO())
    with tarfile.open(fileobj=archive) as opened:
        return {item.name for item in opened if item.isfile()} - {"Dockerfile", ".dockerignore"}


def test_patterns_start_at_the_root_and_have_exceptions_as_in_docker(tmp_path):
    names = ["a.log", "app/b.log", "app/deep/c.tmp", "docs/a.md", "docs/keep.md", "cache/x", "app/cache/x"]
    ignore = b"\xef\xbb\xbf*.log\r\n  **/*.tmp \r\n# cache\r\n./docs/\r\n!docs/keep.md\r\n/cache\r\n"

    found = packed(tree(tmp_path, *names, ignore=ignore))

    assert found == {"app/b.log", "docs/keep.md", "app/cache/x", context.DOCKERFILE_IN_ARCHIVE}


@pytest.mark.parametrize(
    ("ignore", "sent"),
    [
        (b"*\n!src\n!Dockerfile", {"src/a.py", "src/tls/b.pem"}),
        (b"keys\nsrc\n!src/*", {"a.pem", "src/a.py", "src/tls/b.pem"}),
        (b"**.pem", {"keys/old/id", "src/a.py"}),
        (b"src/**/*.pem\nkeys/**", {"a.pem", "src/a.py"}),
        (b"[a-c].pe?\n[^s]*/old", {"src/a.py", "src/tls/b.pem"}),
        (b"bin\\\n[z-a]\n!\n/\nsrc\nkeys", {"a.pem"}),
    ],
)
def test_a_pattern_covers_all_below_what_it_fits(tmp_path, ignore, sent):
    source = tree(tmp_path, "a.pem", "keys/old/id", "src/a.py", "src/tls/b.pem", ignore=ignore)

    assert packed(source) == sent | {context.DOCKERFILE_IN_ARCHIVE}


@pytest.mark.parametrize(
    "ignore", [None, b"node_modules", b"*.tfstate\r\n", b"infra\n!infra/terraform.tfstate\n", b"infra\n!infra/*\n"]
)
def test_the_state_is_kept_out_once_the_gap_is_closed(tmp_path, ignore):
    secrets = ["infra/terraform.tfstate", "infra/.terraform/aca-wizard/scratch/plan", "infra/secrets.auto.tfvars"]
    source = tree(tmp_path, "main.py", *secrets, ignore=ignore)

    context.gap_in(source, tmp_path / "infra", "docker").close()

    assert packed(source) == {"main.py", context.DOCKERFILE_IN_ARCHIVE}
    assert (tmp_path / ".dockerignore").read_bytes().startswith(ignore or b"")
    assert context.gap_in(source, tmp_path / "infra", "docker") is None


def test_there_is_no_gap_where_the_folder_is_ignored_or_outside(tmp_path):
    assert context.gap_in(tree(tmp_path / "one", ignore=b"infra"), tmp_path / "one/infra", "docker") is None
    assert context.gap_in(tree(tmp_path / "two"), tmp_path / "infra", "docker") is None


def test_too_much_to_upload_is_refused_unread(tmp_path):
    source = tree(tmp_path)
    with (tmp_path / "data").open("wb") as sparse:
        sparse.truncate(context.MOST_BYTES + 1)

    with pytest.raises(Failure, match="over 1 GiB"):
        packed(source)


@pytest.mark.parametrize("name", [".containerignore", "Dockerfile.containerignore"])
def test_the_gap_is_in_the_file_that_the_builder_reads(tmp_path, name):
    source = tree(tmp_path, name, ignore=b"infra")

    assert context.gap_in(source, tmp_path / "infra", "docker") is None
    assert context.gap_in(source, tmp_path / "infra", "podman").file == tmp_path / name
