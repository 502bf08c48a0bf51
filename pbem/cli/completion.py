"""Tab completion: `pbem completion`, and what the other commands' arguments offer."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

PATH = click.Path(path_type=Path, readable=False)
"""A file or folder that the shell completes. The command itself says what is wrong with it."""


@click.command("completion")
@click.argument("shell", type=click.Choice(("bash", "zsh", "fish", "powershell"), case_sensitive=False))
def completion_command(shell: str) -> None:
    """Print a script that makes the Tab key complete commands.

    Add the line for your shell to its start-up file:

    \b
      ~/.bashrc      eval "$(pbem completion bash)"
      ~/.zshrc       eval "$(pbem completion zsh)"
      config.fish    pbem completion fish | source
      $PROFILE       pbem completion powershell | Out-String | Invoke-Expression
    """
    from click.shell_completion import get_completion_class

    completion = get_completion_class(shell)
    assert completion
    root = click.get_current_context().find_root().command
    click.echo(completion(root, {}, "pbem", "_PBEM_COMPLETE").source())


def complete_file(context: click.Context, parameter: click.Parameter, typed: str) -> list["CompletionItem"]:
    return PATH.shell_complete(context, parameter, typed)


def complete_game(context: click.Context, parameter: click.Parameter, typed: str) -> list["CompletionItem"]:
    """A bundled game, or else the folder of the player's own."""
    from pbem.engine.packs import bundled_packs

    games = click.Choice(bundled_packs()).shell_complete(context, parameter, typed)
    return games or complete_file(context, parameter, typed)


def complete_match(_: click.Context, __: click.Parameter, typed: str) -> list[str]:
    from pbem.app.homes import Home

    return [match.name for match in Home().matches() if match.name.startswith(typed)]
