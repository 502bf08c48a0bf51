"""`pbem desktop`, and what differs when the desktop starts a command."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from pbem.cli.commands import spell
from pbem.cli.homes import open_home
from pbem.cli.output import emit, json_option, say, say_next
from pbem.errors import PbemError, from_os_error

F = TypeVar("F", bound=Callable[..., Any])


@click.group("desktop")
def desktop_command() -> None:
    """Add pbem to your desktop, or take it off."""


@desktop_command.command()
@json_option
def add() -> None:
    """Add a launcher, and open turn files by double-click.

    From login, pbem then fetches turns, and a notice tells you of your move. Run it again if you move pbem.
    """
    from pbem.app.desktop import add_to_desktop, desktop_of

    home = open_home()
    added, desktop = add_to_desktop(home), desktop_of(home)
    emit({"added": added, "watches": desktop.cannot_watch is None})
    say(f"pbem is {desktop.where}, and a double-clicked .pbem file opens in it. It wrote:")
    for place in added:
        say(f"  {place}")
    say(spell(desktop.cannot_watch or "From your next login it fetches turns, and tells you of your move."))
    say_next("`pbem desktop remove` undoes this.")


@desktop_command.command()
@json_option
def remove() -> None:
    """Undo `pbem desktop add`. Your keys and matches stay."""
    from pbem.app.desktop import remove_from_desktop

    removed = remove_from_desktop()
    emit({"removed": removed})
    say(
        "pbem is off your desktop, and will not start at login. It removed:"
        if removed
        else "It was not there."
    )
    for place in removed:
        say(f"  {place}")


def desktop_option(command: F) -> F:
    """Give a command `--desktop HOME`. Launchers hold it, since a shortcut cannot set PBEM_HOME."""
    return click.option("--desktop", "desktop_home", hidden=True)(command)


@contextmanager
def started_by_desktop(home: str | None) -> Iterator[None]:
    """If it was, there is no terminal, and an error is told by a notice."""
    if home is None:
        yield
        return

    from pbem.app.desktop import tell_of_trouble

    os.environ["PBEM_HOME"] = home
    try:
        yield
    except (PbemError, OSError) as error:
        tell_of_trouble(error if isinstance(error, PbemError) else from_os_error(error))
        raise
