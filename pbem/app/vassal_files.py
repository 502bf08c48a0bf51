"""A match's files for VASSAL, on whichever kind of module it is played."""

from pathlib import Path
from typing import TYPE_CHECKING

from pbem.errors import PbemError
from pbem.files import write_file
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.rules import is_on_foreign_module

if TYPE_CHECKING:
    from pbem.app.foreign_module import ForeignModule
    from pbem.app.own_module import OwnModule
    from pbem.app.turn_files import ToOpen

PLAYED_IN_VASSAL = "played-in-vassal"

_SUFFIXES = (".vlog", ".vsav", ".vmod")


def module_for(match: Match) -> "OwnModule | ForeignModule":
    """What the match is played on. The two kinds do the same things, each in its own way."""
    if is_on_foreign_module(match.rules.pack):
        from pbem.app.foreign_module import ForeignModule

        return ForeignModule(match)

    from pbem.app.own_module import OwnModule

    return OwnModule(match)


def check_has_module(match: Match) -> None:
    if match.header.is_in_words:
        raise PbemError("This match is played in words, and has nothing for VASSAL.", Action.LOG("Read it."))


def is_played_in_vassal(match: Match) -> bool:
    """Whether the player has given it a log, and so will want a new position after each roll."""
    return bool(match.journal.fact(PLAYED_IN_VASSAL, bool))


def foreign_module_for(match: Match) -> "ForeignModule":
    module = module_for(match)
    if not module.is_foreign:
        raise PbemError(
            "This match is not played on an existing VASSAL module.",
            Action.PROPOSE("Ask your opponent to take orders back.", "take-back"),
        )
    return module


def is_vassal_file(path: Path) -> bool:
    """By its name or, since mail programs rename files, by what it holds."""
    if path.suffix.lower() in _SUFFIXES:
        return True
    with path.open("rb") as file:
        head = file.read(64)
    return head.startswith(b"!VCSK") or (head.startswith(b"PK") and b"savedGame" in head)


def write_turn_files(match: Match) -> "ToOpen | None":
    """When the player has something to look at, write it for VASSAL."""
    if match.header.is_in_words or match.is_bidding:
        return None
    if not (match.is_my_move or (match.is_accepted and (match.result or _has_new_start(match)))):
        return None
    return module_for(match).write_turn_files()


def export_position(match: Match, out: Path | None = None) -> Path:
    """Write the position with the draft played on it: a `.vsav` or, where one can be made, a `.vlog`."""
    check_has_module(match)
    out = out or Path(f"{match.name}.vsav")
    write_file(out, module_for(match).position_file(as_log=out.suffix.lower() == ".vlog"))
    return out


def _has_new_start(match: Match) -> bool:
    """Whether the player has just accepted a match whose invitation carries its saved game."""
    pack = match.rules.pack
    return match.ledger.sequence == 0 and is_on_foreign_module(pack) and "start" in pack.scenarios[0].data
