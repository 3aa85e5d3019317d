"""The command line, as a user meets it."""

import json

from click.testing import CliRunner

from wizard.cli import main


def cli(*arguments, status=0, **options):
    result = CliRunner().invoke(
        main, list(map(str, arguments)), catch_exceptions=False, prog_name="aca-wizard", **options
    )
    assert result.exit_code == status, result.output
    return result


def cli_json(*arguments, status=0):
    return json.loads(cli(*arguments, "--format", "json", status=status).stdout)


def generate(folder, data, *flags, status=0):
    """From an answers file beside the folder."""
    answers = folder.parent / "answers.yaml"
    answers.write_text(data if isinstance(data, str) else json.dumps(data, indent=1), "utf-8")
    return cli("generate", answers, "--out", folder, *flags, status=status)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".terraform" not in str(path))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), "utf-8")
