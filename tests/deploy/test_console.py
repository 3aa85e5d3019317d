"""No spelling of a secret is shown."""

import sys

import pytest

from wizard.deploy.console import Console
from wizard.deploy.errors import Failure
from wizard.deploy.folder import RunFolder
from wizard.deploy.terraform import Terraform
from wizard.secrets import HIDDEN


@pytest.mark.parametrize(
    ("secret", "spelling"),
    [
        ('one"two', r"one\"two"),
        ('één"two', r"één\"two"),
        ("één two", r"\u00e9\u00e9n two"),
        ("one<&>two", r"one\u003c\u0026\u003etwo"),
        ("one\\two", r"one\\two"),
        ("one two!", "one%20two%21"),
        ("one two!", "one+two%21"),
    ],
)
def test_a_secret_is_hidden_as_json_or_a_url_spells_it(secret, spelling):
    console = Console(None)
    console.hide([secret])

    assert console.safe(f"got {spelling}.") == f"got {HIDDEN}."


@pytest.mark.parametrize("command", ["init", "plan"])
def test_shortening_a_line_leaves_no_part_of_a_secret(command, tmp_path):
    secret, console = "correct horse " * 40 + "staple", Console(None)
    console.hide([secret])
    # Python stands in for Terraform, and runs the file that is named like the command.
    (tmp_path / command).write_text(f"raise SystemExit('Error: {secret} is wrong')")
    terraform = Terraform(sys.executable, tmp_path, RunFolder(tmp_path), console)

    with pytest.raises(Failure) as raised:
        terraform.init(None) if command == "init" else terraform.plan()

    assert raised.value.details == [f"Error: {HIDDEN} is wrong"]
