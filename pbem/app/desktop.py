"""Giving pbem a place on the player's desktop, and telling them there that a match needs them."""

from dataclasses import dataclass

from pbem.app.accounts import account_of
from pbem.app.status import heading_of
from pbem.app.syncing import Round
from pbem.desktop import this_desktop
from pbem.desktop.desktop import Commands, this_program
from pbem.errors import PbemError
from pbem.instructions import DESKTOP_OPENS, DESKTOP_WATCHES
from pbem.match.home import Home
from pbem.next_steps import Action, NextStep


@dataclass(frozen=True)
class OnDesktop:
    is_added: bool
    where: str
    cannot_watch: NextStep | None
    """Why nothing will be fetched at login, as things are."""


def desktop_of(home: Home) -> OnDesktop:
    desktop = this_desktop()
    return OnDesktop(desktop.has_pbem, desktop.where, why_not_watching(home))


def add_to_desktop(home: Home) -> list[str]:
    """Gives each file and registry key that it wrote."""
    commands = ([*this_program(), *words, str(home.folder)] for words in (DESKTOP_OPENS, DESKTOP_WATCHES))
    return this_desktop().add(Commands(*commands))


def remove_from_desktop() -> list[str]:
    return this_desktop().remove()


def why_not_watching(home: Home) -> NextStep | None:
    if not home.identity_file.exists() or account_of(home) is None:
        return NextStep.of("Turns are fetched only with a mail account." + Action.SET_UP_MAIL("Add one."))
    if home.identity.salt:
        return NextStep.of("Your keys have a passphrase, so turns are fetched only while the page is open.")
    return None


def call_the_player(round: Round) -> None:
    """A notice for each match that has come to need them, and for each invitation."""
    desktop = this_desktop()
    for match in round.calling:
        text = f"Your match against {match.header.opponent.name} needs you. Open pbem to see it."
        desktop.notify(heading_of(match).title, text)
    if any(file.outcome == "invitation" for file in round.incoming.files):
        desktop.notify("An invitation has come", "Open pbem to read its terms.")


def tell_of_trouble(error: PbemError) -> None:
    """For a command that the desktop started, and that has no terminal."""
    this_desktop().notify("pbem has stopped", f"{error.message} {error.hint}")
