"""`aca-wizard completion`."""

import click
from click.shell_completion import get_completion_class


@click.command(
    "completion",
    short_help="Print the script that completes commands in a shell.",
    epilog="""\b
Examples:
  eval "$(aca-wizard completion bash)"      # in ~/.bashrc
  eval "$(aca-wizard completion zsh)"       # in ~/.zshrc
  aca-wizard completion fish | source       # in config.fish""",
)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def command(context: click.Context, shell: str) -> None:
    """Print the completion script for a shell."""
    completion = get_completion_class(shell)
    assert completion
    click.echo(completion(context.find_root().command, {}, "aca-wizard", "_ACA_WIZARD_COMPLETE").source())
