"""Options that several commands take."""

from functools import partial
from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)
FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)

output_format = click.option(
    "--format", "output_format", type=click.Choice(["text", "json"], case_sensitive=False), default="text"
)
plugin_dir_option = partial(click.option, "--plugin-dir", type=FOLDER, envvar="ACA_WIZARD_PLUGIN_DIR", show_envvar=True)
plugin_dir = plugin_dir_option(help="Validate with the providers in this folder, and download none.")
rates = click.option(
    "--rates", type=PATH, envvar="ACA_WIZARD_RATES", show_envvar=True, help="A YAML file of prices that override ours."
)
