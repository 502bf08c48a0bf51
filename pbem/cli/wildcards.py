"""Windows' shells leave `*`, `~` and `%NAME%` to the program. Only the names of files are expanded here.

Click would expand every argument, and a comment would then be signed as other text than was typed.
"""

import glob
import os
from copy import copy
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

from pbem.cli.completion import complete_file, complete_game
from pbem.errors import WrongUsage


def expanding(command: click.Command) -> click.Command:
    """A copy of the command, whose parameters that may name a file are expanded before it runs."""
    command = copy(command)
    if isinstance(command, click.Group):
        command.commands = {name: expanding(inner) for name, inner in command.commands.items()}
    command.params = [copy(parameter) for parameter in command.params]
    for parameter in filter(_may_be_a_file, command.params):
        parameter.callback = partial(_expand, parameter.callback)
    return command


def _may_be_a_file(parameter: click.Parameter) -> bool:
    completion = parameter._custom_shell_complete
    is_path = isinstance(parameter.type, click.Path)
    return is_path or "FILE" in (parameter.metavar or "") or completion in (complete_file, complete_game)


def _expand(then: Any, context: click.Context, parameter: click.Parameter, given: Any) -> Any:
    if isinstance(given, tuple):
        given = _several(given)
    elif given:
        given = _one(given, is_a_file=isinstance(given, Path) or isinstance(parameter, click.Option))
    return then(context, parameter, given) if then else given


def _several(words: tuple[Any, ...]) -> tuple[Any, ...]:
    """They may be the words of an order, which stay as they are unless every one is a file."""
    found = list(takewhile(bool, map(_files, words)))
    return tuple(file for files in found for file in files) if len(found) == len(words) else words


def _one(word: Any, *, is_a_file: bool) -> Any:
    file, *others = _files(word) or [_spelt_out(word) if is_a_file else word]
    if others:
        raise WrongUsage(f"{word} fits {len(others) + 1} files, and one is wanted.", "Give its whole name.")
    return file


def _files(word: str | Path) -> list[str | Path]:
    if word == "-" or os.path.exists(word):  # noqa: PTH110 - It may be any text, which Path would raise on.
        return [word]
    names = glob.glob(str(_spelt_out(word)), recursive=True)  # noqa: PTH207 - The pattern may be absolute.
    return [type(word)(name) for name in sorted(names)]


def _spelt_out(word: str | Path) -> str | Path:
    return type(word)(os.path.expandvars(os.path.expanduser(word)))  # noqa: PTH111 - It raises on `~nobody`.
