"""The script that keeps azapi from deleting a resource group with other people's resources in it."""

import re
import subprocess
import textwrap

import pytest

from tests.support.samples import project
from wizard.project.review import Review

# It gives one line of $HOME/replies for each call, and fails at the word "refused".
_AZ = """#!/bin/sh
echo "$*" >> "$HOME/calls"
reply=$(sed -n "$(wc -l < "$HOME/calls")p" "$HOME/replies")
[ "$reply" != refused ] && echo $reply
"""


def guard(tmp_path, replies, **variables):
    [script] = re.findall(r"<<-EOT\n(.*?) *EOT", Review(project(provider="azapi")).renderer.text("main.tf"), re.DOTALL)
    for name, text in {"az": _AZ, "sleep": "#!/bin/sh\n", "replies": "\n".join(replies), "calls": ""}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    environment = {"PATH": f"{tmp_path}:/usr/bin:/bin", "HOME": str(tmp_path), "GROUP": "rg-(a)", "SUBSCRIPTION": "s"}
    result = subprocess.run(
        ["sh", "-c", textwrap.dedent(script)], env=environment | variables, capture_output=True, text=True
    )
    return result, (tmp_path / "calls").read_text().splitlines()


@pytest.mark.parametrize(
    ("replies", "status"),
    [([""], 0), (["ours", "ours", ""], 0), (["theirs"] * 3, 1), (["refused"], 1), (["ours", "refused"], 1)],
)
def test_only_a_group_that_is_seen_to_be_empty_may_go(tmp_path, replies, status):
    result, calls = guard(tmp_path, replies)

    assert (result.returncode, len(calls)) == (status, len(replies))
    assert "--subscription s --resource-group rg-(a) " in calls[0]
    assert ("theirs" in result.stdout) == ("theirs" in replies)


@pytest.mark.parametrize("variable", ["DELETE_WHOLE_GROUP", "MOCKED"])
@pytest.mark.parametrize(("word", "status"), [("true", 0), ("false", 1)])
def test_it_does_not_look_when_told_not_to_or_under_a_mock(tmp_path, variable, word, status):
    assert guard(tmp_path, ["refused"], **{variable: word})[0].returncode == status
