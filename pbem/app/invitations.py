"""Invitations that have arrived, and wait for the player to accept them."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pbem.app.receiving import Incoming, Received, receive_files, verify_files
from pbem.errors import PbemError
from pbem.match.home import Home
from pbem.match.rules import MatchRules
from pbem.match.terms import Term, generate_terms
from pbem.match.values import Group, values_of
from pbem.next_steps import Action
from pbem.protocol.chain import read_invitation
from pbem.protocol.envelope import open_file
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Invitation
from pbem.rules import is_on_foreign_module


@dataclass(frozen=True)
class WaitingInvitation:
    id: str
    host: str
    title: str
    needs_module: bool


def waiting_invitations(home: Home) -> list[WaitingInvitation]:
    found = []
    for path in _files(home).values():
        with suppress(PbemError):  # A damaged one hides no other.
            found.append(_read(path))
    return found


@dataclass(frozen=True)
class FullTerms:
    terms: list[Term]
    differences: list[Group]
    checked: list[str]
    comment: str


def read_terms(home: Home, id: str) -> tuple[WaitingInvitation, FullTerms]:
    """Check it again, and give its terms in full."""
    path = _file(home, id)
    (received,) = verify_files(home, [path]).files
    if received.error:
        raise received.error
    invitation = _invitation_in(path)
    rules = MatchRules(invitation.terms)
    values = received.values or values_of(rules)
    terms = list(generate_terms(invitation, rules, values))
    return _read(path), FullTerms(terms, values.groups, received.checked, received.comment)


def accept_invitation(home: Home, id: str, module: Path | None = None) -> Incoming:
    return receive_files(home, [_file(home, id)], accept=True, module=module)


def discard_invitation(home: Home, id: str) -> None:
    """Nothing is sent. Taking in its file again brings it back."""
    _file(home, id).unlink()


def id_of(received: Received) -> str:
    """Of the invitation that was kept, if one was."""
    return Path(received.kept_as).stem


def _files(home: Home) -> dict[str, Path]:
    return {path.stem: path for path in sorted((home.folder / "invitations").glob("*.pbem"))}


def _file(home: Home, id: str) -> Path:
    if path := _files(home).get(id):
        return path
    raise PbemError(
        "That invitation is no longer waiting.", Action.STATUS("See your matches."), reason="no-match"
    )


def _invitation_in(path: Path) -> Invitation:
    return read_invitation(open_file(path.read_text("ascii", "replace"), Secret)[0])


def _read(path: Path) -> WaitingInvitation:
    invitation = _invitation_in(path)
    pack = MatchRules(invitation.terms).pack
    return WaitingInvitation(path.stem, invitation.player.name, pack.title, is_on_foreign_module(pack))
