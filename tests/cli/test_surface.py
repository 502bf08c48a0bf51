"""What holds for every command."""

import os
import subprocess
import sys

import click
import pytest

from pbem.cli.main import cli
from tests.needs import ROOT
from tests.players import STARTER, Player, begin


def commands(group=cli, words=()):
    for name in group.list_commands(click.Context(group)):
        command = group.get_command(click.Context(group), name)
        if isinstance(command, click.Group):
            yield from commands(command, (*words, name))
        if not isinstance(command, click.Group) or command.invoke_without_command:
            yield " ".join((*words, name)), command


COMMANDS = dict(commands())


@pytest.mark.parametrize("name", [name for name in COMMANDS if name != "completion"])
def test_a_command_has_help_and_json(name):
    assert not COMMANDS[name].get_short_help_str(70).endswith("...")
    assert any("--json" in parameter.opts for parameter in COMMANDS[name].params)


@pytest.mark.parametrize("name", ["show", "log", "play", "send", "undo", "audit", "sync", "agree", "resend"])
def test_before_init_a_command_says_how_to_begin(tmp_path, name):
    assert "pbem " in Player(tmp_path, "new", init=False).refused(name)["next"]


def test_games_lists_those_bundled(tmp_path):
    games = {game["id"]: game for game in Player(tmp_path, "new", init=False).json("games")}
    assert sorted(games) == ["amsel", "karelia44", "leningrad41", "ostfront", "tallinn41", "wwm42"]
    assert [scenario["id"] for scenario in games["karelia44"]["scenarios"]] == ["1", "2", "3"]
    assert games["karelia44"]["sides"] == ["soviet", "finnish"]


def test_a_console_that_lacks_a_players_letters(tmp_path):
    host, _ = begin(tmp_path, names=("host", "guest"))
    host.json("identity", "backup", tmp_path / "Жуков.json")
    command = [sys.executable, "-m", "pbem", "identity", "backup", tmp_path / "Жуков.json"]
    output = subprocess.check_output(command, env=host.environment | {"PYTHONIOENCODING": "cp437"}, cwd=ROOT)
    assert b"?????.json" in output


def test_status_loads_no_heavy_library(tmp_path):
    host, _ = begin(tmp_path)
    command = [sys.executable, "-X", "importtime", "-m", "pbem", "status"]
    imports = subprocess.run(command, env=host.environment, cwd=ROOT, capture_output=True, text=True).stderr
    assert "pbem.app.status" in imports
    assert not [name for name in ("PIL", "lxml", "cryptography", "pbem.rules.") if name in imports]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pbem rec", ["receive"]),
        ("pbem new ka", ["karelia44"]),
        ("pbem rules t", ["tallinn41"]),
        ("pbem demo --game w", ["wwm42"]),
        ("pbem status -m bl", ["blue"]),
        ("pbem receive ", [""]),
    ],
)
def test_the_shell_completes(tmp_path, typed, offered):
    host, _ = begin(tmp_path)
    host.match.folder.rename(host.match.folder.with_name("blue"))
    host.env |= {"_CLI_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert [line.partition(",")[2] for line in host.run().output.splitlines()] == offered


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_completion_has_a_script_for_each_shell(tmp_path, shell):
    assert "_PBEM_COMPLETE" in Player(tmp_path, "new", init=False).run("completion", shell).stdout


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("what", "file"), [("map", "m.pdf"), ("counters", "c.pdf"), ("vassal", "v.vmod")])
def test_slow_work_is_announced_on_a_terminal_and_nowhere_else(tmp_path, what, file):
    export = ["export", what, STARTER, "-o", tmp_path / file]
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb", 0) as shown, os.fdopen(terminal, "wb") as errors:
        subprocess.run([sys.executable, "-m", "pbem", *export], stderr=errors, cwd=ROOT, check=True)
        assert b"Drawing" in shown.read(1000)
    assert Player(tmp_path, "new", init=False).run(*export).stderr == ""
