"""A match's own VASSAL files: those that it writes for the player, and those that come back as orders."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.cli.output import wants_json, working
from pbem.errors import PbemError
from pbem.files import read_file, slug, write_file
from pbem.match.match import Match
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.engine.nodes import Applied
    from pbem.engine.position import Position

_SUFFIXES = (".vlog", ".vsav", ".vmod")
_LARGEST_FILE = 32 * 2**20
_FOLDER = "vassal"
_PICTURES = "pictures"


@dataclass(frozen=True)
class VassalPlay:
    applied: "list[Applied]"
    notes: list[str]
    fault: PbemError | None
    """Why the rest was refused. The orders that were applied stay in the draft."""


def is_vassal_file(path: Path) -> bool:
    """By its name or, since mail programs rename files, by what it holds."""
    if path.suffix.lower() in _SUFFIXES:
        return True
    with path.open("rb") as file:
        head = file.read(64)
    return head.startswith(b"!VCSK") or (head.startswith(b"PK") and b"savedGame" in head)


def play_vassal_file(match: Match, path: Path) -> VassalPlay:
    from pbem.match.draft import drafting
    from pbem.vassal.incoming import play_file
    from pbem.vassal.places import Places

    data = read_file(path, _LARGEST_FILE)
    with drafting(match) as draft:
        places = Places(draft.game.pack, picture_folders(match), draft.game.tabletop())
        reading = play_file(draft, data, places, _earlier_positions(match))
    notes, faults = reading.notes, reading.faults
    if not reading.applied and not faults:
        notes.append("The file holds no move and no order.")
    if faults:
        notes[:0] = (f"Also: {fault.message}" for fault in faults[1:])
        if draft.is_finished:
            faults[0].next_step = Action.SEND("Send what was accepted,") + Action.UNDO("or take orders back.")
        else:
            faults[
                0
            ].next_step += "What was legal is kept: open the position named above, and go on in a new log."
    return VassalPlay(reading.applied, notes, faults[0] if faults else None)


def write_turn_files(match: Match) -> list[str]:
    """Write the position, and a log of what has led to it. The lines say which to open."""
    folder, name = match.folder / _FOLDER, f"{match.name}-{match.ledger.sequence:04}"
    save, log = folder / f"{name}.vsav", folder / f"{name}.vlog"
    write_file(save, position_file(match))
    lines = [f"In VASSAL, open {save}"]
    if not (match.draft and match.draft.given) and (steps := log_file(match)):
        write_file(log, steps)
        lines = [f"In VASSAL, open {log}", f"  or skip to the position: {save}"]
    for old in folder.glob(f"{match.name}-[0-9][0-9][0-9][0-9].vsav"):
        if old != save:
            old.unlink()  # So that it is not played from by mistake. The logs stay, as the match's history.
    return lines if wants_json() else [*lines, f"  with the module: {_module_for(match)}"]


def position_file(match: Match) -> bytes:
    from pbem.vassal.outgoing import write_position

    suggest = _is_my_move(match)
    return write_position(match.game(), picture_folders(match), suggest=suggest)


def log_file(match: Match) -> bytes | None:
    """A log of all that has happened since the player last gave orders, if anything has."""
    from pbem.match.story import story_of
    from pbem.vassal.outgoing import write_log

    story = story_of(match) if match.is_accepted else None
    if not (story and story.beats):
        return None
    folders, suggest = picture_folders(match), _is_my_move(match)
    return write_log(match.game(), story.start, story.happenings, folders, suggest=suggest)


def keep_pictures(match: Match, folders: Sequence[Path]) -> None:
    """Copy the pack's own pictures into the match, whose files must go on fitting the same map."""
    from pbem.engine.packs import pack_image
    from pbem.vassal.identity import own_pictures

    for name in own_pictures(match.referee.pack):
        if path := pack_image(folders, name):
            write_file(match.folder / _PICTURES / name, path.read_bytes())


def picture_folders(match: Match) -> list[Path]:
    return [match.folder / _PICTURES]


def _module_for(match: Match) -> Path:
    """The match's module. It is drawn once, for all matches with the same pack."""
    from pbem.vassal.identity import module_metadata

    game, folders = match.game(), picture_folders(match)
    version = module_metadata(game.pack, folders, game.tabletop()).version
    path = match.home.folder / "modules" / f"{slug(game.pack.id)}-{version}.vmod"
    if not path.exists():
        from pbem.vassal.module import build_module

        with working("Drawing the module, which is done only once"):
            write_file(path, build_module(game.pack, folders, game))
    return path


def _is_my_move(match: Match) -> bool:
    if not match.is_accepted:
        return False
    draft = match.draft
    return (draft.end if draft else match.ledger.standing).holder == match.seat


def _earlier_positions(match: Match) -> "Iterator[Position]":
    """The position before each order that the player has in the draft, the latest first."""
    from pbem.match.referee import run_draw
    from pbem.match.sealing import SealReader

    draft, ledger = match.draft, match.ledger
    if draft is None or not draft.given:
        return
    game = match.referee.new_game(ledger.revision)
    game.restore(ledger.standing.state.encode())
    if draft.answer:
        list(run_draw(game, ledger, draft.answer.link))
    positions, given = [], set(draft.given)
    for number, step in enumerate(draft.steps):
        if number in given:
            positions.append(game.position())
        game.order(step.order, SealReader(step))
    yield from reversed(positions)
