"""Play on a module that pbem draws: positions go to VASSAL, and logs come back as orders."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pbem.app.played import Played, PlayedLog
from pbem.app.progress import Progress, quietly
from pbem.app.turn_files import OwnFiles, folder_for
from pbem.files import read_file, slug, write_file
from pbem.match.draft import drafting
from pbem.match.match import Match
from pbem.match.story import positions_before_orders, story_of
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.vassal.incoming import Reading

_LARGEST_FILE = 32 * 2**20
_PICTURES = "pictures"


class OwnModule:
    is_foreign: Literal[False] = False

    def __init__(self, match: Match) -> None:
        self._match = match
        self._folders = picture_folders_of(match)

    def play(self, path: Path) -> PlayedLog:
        from pbem.vassal.incoming import play_file
        from pbem.vassal.places import Places

        data = read_file(path, _LARGEST_FILE)
        with drafting(self._match) as draft:
            places = Places(draft.game.pack, self._folders, draft.game.tabletop())
            reading = play_file(draft, data, places, positions_before_orders(self._match))
        wants_keeper = draft.needs_dice and self._match.keeper is not None
        return _played(reading, is_finished=draft.is_finished, wants_keeper=wants_keeper)

    def write_turn_files(self) -> OwnFiles | None:
        match, draft = self._match, self._match.draft
        if match.is_my_move and not self._is_to_decide():
            return None
        folder, name = folder_for(match), f"{match.name}-{match.ledger.sequence:04}"
        position, log = folder / f"{name}.vsav", None
        write_file(position, self.position_file(as_log=False))
        if not (draft and draft.given) and (steps := self._log()):
            log = folder / f"{name}.vlog"
            write_file(log, steps)
        for old in folder.glob(f"{match.name}-[0-9][0-9][0-9][0-9].vsav"):
            if old != position:
                old.unlink()  # So that it is not played from by mistake. The logs stay, as its history.
        return OwnFiles(position, log)

    def position_file(self, *, as_log: bool) -> bytes:
        from pbem.vassal.outgoing import write_position

        if as_log and (log := self._log()):
            return log
        return write_position(self._match.game(), self._folders, suggest=self._is_to_decide())

    def module_file(self) -> bytes:
        """With the values that the match is played by."""
        from pbem.vassal.module import build_module

        game = self._match.game()
        return build_module(game.pack, self._folders, game)

    def _log(self) -> bytes | None:
        """All that has happened since the player last gave orders, if anything has."""
        from pbem.vassal.outgoing import write_log

        story = story_of(self._match) if self._match.is_accepted else None
        if not (story and story.beats):
            return None
        game = self._match.game()
        return write_log(
            game, story.start, story.happenings, self._folders, story.comments, suggest=self._is_to_decide()
        )

    def _is_to_decide(self) -> bool:
        match = self._match
        if not match.is_accepted or match.awaits_keeper:
            return False
        draft = match.draft
        return (draft.end if draft else match.ledger.standing).holder == match.seat


def drawn_module(match: Match, progress: Progress = quietly) -> Path:
    """The module that the match's files are for. It is drawn once, for all matches with the same pack."""
    from pbem.vassal.identity import module_metadata

    game = match.game()
    version = module_metadata(game.pack, picture_folders_of(match), game).version
    path = (match.home.shown_folder or match.home.folder) / "modules" / f"{slug(game.pack.id)}-{version}.vmod"
    if not path.exists():
        progress("Drawing the module, which is done only once")
        write_file(path, OwnModule(match).module_file())
    return path


def keep_pictures(match: Match, folders: Sequence[Path]) -> None:
    """Copy the pack's own pictures into the match, whose files must go on fitting the same map."""
    from pbem.engine.packs import pack_image
    from pbem.engine.packs.images import image_names

    for name in {name for _, name in image_names(match.rules.pack)}:
        if path := pack_image(folders, name):
            write_file(match.folder / _PICTURES / name, path.read_bytes())


def picture_folders_of(match: Match) -> list[Path]:
    return [match.folder / _PICTURES]


def _played(reading: "Reading", *, is_finished: bool, wants_keeper: bool) -> PlayedLog:
    played = Played.of(reading.applied)
    notes = [*(f"Left out: {words}" for words in reading.left_out), *reading.notes]
    notes += (f"Your opponent will read, with this turn: {words}" for words in reading.remarks)
    if not reading.faults:
        nothing = [] if reading.applied else ["The file holds no move and no order."]
        return PlayedLog(played, notes + nothing, None)
    fault, *others = reading.faults
    if wants_keeper:
        fault.next_step = Action.ROLL("Get the dice for what was accepted,") + Action.UNDO(
            "or take orders back."
        )
    elif is_finished:
        fault.next_step = Action.SEND("Send what was accepted,") + Action.UNDO("or take orders back.")
    else:
        fault.next_step += "What was legal is kept: open the position named above, and go on in a new log."
    if count := reading.given_since_phase_of_fault:
        fault.next_step += Action.UNDO("To go back to the phase of that refusal, take orders back.", count)
    return PlayedLog(played, [f"Also: {other.message}" for other in others] + notes, fault)
