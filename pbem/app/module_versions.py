"""Moving a match to another version of its foreign module, or to other extensions."""

from pathlib import Path

from pbem.app.module_copies import own_copy, remember_copy
from pbem.errors import PbemError
from pbem.match.match import Match
from pbem.match.proposals import corrected
from pbem.rules.unchecked.game import Unchecked
from pbem.rules.unchecked.state import ModuleTerms, module_of
from pbem.rules.unchecked.versions import moved_to
from pbem.vassal.foreign_terms import check_version, terms_of


def state_on(match: Match, path: Path) -> str:
    """The signed state as it would be on this file, with the extensions that are active beside it."""
    first = module_of(match.rules.pack)
    if first is None:
        raise PbemError("This match is not played on an existing VASSAL module.", "It has none to change.")
    if match.ledger.format == 1:
        raise PbemError(
            "This match is in format 1, which cannot change its module.",
            "Start a new match on the new version, from a saved game of this one.",
        )
    game, new = _game_in(match, match.ledger.standing.state), terms_of(path)
    now = game.logs.module
    if new.name != now.name:
        raise PbemError(
            f"{path} is {new.title}, which is no version of {now.name}.", "Start a new match to play that."
        )
    if (new.sha256, new.extensions) == (now.sha256, now.extensions):
        raise PbemError(f"The match is on {path} already.", "Give the file of the other version.")
    remember_copy(match.home, new, path)
    game.state.module = moved_to(new, first)
    return game.save().decode()


def check_proposed_module(match: Match, state: str, path: Path | None) -> None:
    """If a proposed state is on another module, check the player's own copy of that."""
    proposed = _module_in(match, state)
    if proposed != _module_in(match, match.ledger.standing.state):
        with own_copy(match.home, proposed, path) as copy:
            check_version(proposed, copy)


def _module_in(match: Match, state: str) -> ModuleTerms:
    return _game_in(match, corrected(match, state).state).logs.module


def _game_in(match: Match, state: str) -> Unchecked:
    game = match.rules.new_game(match.ledger.revision)
    assert isinstance(game, Unchecked)
    game.restore(state.encode())
    return game
