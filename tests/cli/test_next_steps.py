"""Next steps are data below the command line, which alone spells commands."""

import ast
import re
import shlex

import click
import pytest

from pbem.cli.commands import SPELLINGS, spell
from pbem.cli.main import COMMANDS, cli
from pbem.errors import PbemError
from pbem.next_steps import Action
from tests.needs import ROOT

NAMES = "|".join(name for section in COMMANDS.values() for name in section)
COMMAND = re.compile(rf"\bpbem ({NAMES})\b|(?<![\w-])(--[a-z]{{2,}}|-m\b)")
MAY_SPELL = ("cli/", "instructions.py", "desktop/")
"""The last holds the flags of each system's own programs."""


def spelt_commands(source):
    """In the strings that a player may be shown, which docstrings are not."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = (node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings)
    return [text for text in constants if isinstance(text, str) and COMMAND.search(text)]


def test_no_string_below_the_command_line_spells_a_command():
    files = {file.relative_to(ROOT / "pbem").as_posix(): file for file in (ROOT / "pbem").rglob("*.py")}
    below = {name: file for name, file in files.items() if not name.startswith(MAY_SPELL)}
    assert "mail/account.py" in below
    spelt = [(name, text) for name, file in below.items() for text in spelt_commands(file.read_bytes())]
    assert spelt == [("app/launching.py", "--load")], "that one is a flag of VASSAL's"


def test_the_search_finds_commands_and_flags_but_not_the_name_of_the_program():
    assert spelt_commands('hint = f"Run `pbem undo {n}`."')
    assert spelt_commands('hint = "Give --setup one."')
    assert not spelt_commands('"""As `pbem undo` does."""\nhint = "Upgrade pbem, which pbem cannot do."')


@pytest.mark.parametrize("action", Action)
def test_every_action_is_spelt_as_a_command_that_exists(action):
    words = shlex.split(SPELLINGS[action])
    context = click.Context(cli)
    command, rest = (cli, words[1:]) if words[0] == "pbem" else (None, words)
    while isinstance(command, click.Group) and rest:
        command = command.get_command(context, rest.pop(0))
        assert command
    takers = [command] if command else [cli.get_command(context, name) for name in NAMES.split("|")]
    takers += [] if command else cli.get_command(context, "cards").commands.values()
    flags = {flag for taker in takers for parameter in taker.params for flag in parameter.opts}
    assert {word for word in rest if word.startswith("-")} <= {*flags, "--help"}


def test_a_step_reads_whole_with_its_commands_and_without():
    error = PbemError("No.", "Too far." + Action.UNDO("Take {them} back,", 2) + "and move again.")
    assert error.hint == "Too far. Take {them} back, and move again."
    assert spell(error.next_step) == "Too far. Take {them} back with `pbem undo 2`, and move again."
    assert error.next_step.actions == [Action.UNDO]
