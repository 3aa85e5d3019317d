"""`aca-wizard schema`."""

import click

from wizard.cli.printing import echo_json


@click.command(
    "schema",
    short_help="Print the answers file's JSON Schema, for editors.",
    epilog="""\b
Example:
  aca-wizard schema > aca-wizard.schema.json
  # then, as the answers file's first line:
  # yaml-language-server: $schema=aca-wizard.schema.json""",
)
def command() -> None:
    """Print a JSON Schema of the answers file, with each question's help."""
    from wizard.answers.schema import json_schema

    echo_json(json_schema())
