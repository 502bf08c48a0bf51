"""Play on someone else's VASSAL module: logs travel without private notes, and with aliases for passwords."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Literal

from exporters.vassal.archive import LARGEST_MEMBER, Metadata
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.aliases import Aliases, is_alias
from exporters.vassal.foreign.logs import without_disguises
from exporters.vassal.foreign.notes import is_private_note, take_private_notes, with_private_notes
from exporters.vassal.pieces import with_nested_traits
from exporters.vassal.saves import SavedGame, at_end, read_saved_game, write_saved_game
from pbem.app.inspection import ForeignPiece, LogStep, pieces_of, without_secrets
from pbem.app.played import Played, PlayedForeignLog
from pbem.app.turn_files import ForeignFiles, ForeignStart, folder_for
from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.files import read_file, write_file
from pbem.match.draft import drafting
from pbem.match.match import Match
from pbem.protocol.messages import Step, Turn
from pbem.rules.unchecked.game import INTERRUPT, LOG, SAVE, Unchecked
from pbem.vassal.foreign_files import annotate, holder_of, without_replay
from pbem.vassal.unreadable import reading_log

_PASSWORDS = "vassal-passwords"
_NOTES = "vassal-private-notes"

_EventWithFile = tuple[Event, str]
"""An event, and the hash of the log or saved game that it announces, if any."""


@dataclass
class _LogToShow:
    """A file for the player to step through, and what happened around it."""

    game: SavedGame
    before: list[Event] = field(default_factory=list)
    after: list[Event] = field(default_factory=list)


class ForeignModule:
    is_foreign: Literal[True] = True

    def __init__(self, match: Match) -> None:
        self._match = match

    @property
    def title(self) -> str:
        return self._game().logs.module.title

    def play(self, path: Path) -> PlayedForeignLog:
        """Add a `.vlog` or a `.vsav` to the draft, without the player's password and private notes."""
        data = read_file(path, LARGEST_MEMBER)
        with drafting(self._match) as draft, reading_log(path):
            aliases = self._aliases()
            game = read_saved_game(data)
            rules, latest = self._game(), self._latest()
            # An earlier pbem sends its player's private notes, and needs them back.
            travelled = frozenset(filter(is_private_note, latest.commands() if latest else ()))
            own, notes = take_private_notes(without_replay(game).rewritten(with_nested_traits), travelled)
            if game.steps and not own.steps:
                raise PbemError(
                    f"{path} holds no move of yours, only private notes or a replay of what pbem wrote.",
                    "Step to its end in VASSAL, begin a new log, move, end the log, and give that file.",
                )
            concealed = aliases.conceal(own, latest, blank_too=not rules.edition.is_format_1)
            applied = draft.order(LOG if own.steps else SAVE, rules.logs.attachment(concealed, rules.state))
            self.keep_secrets(aliases, notes)
        return PlayedForeignLog(Played.of([applied]), aliases.is_exposed(concealed), bool(notes))

    def keep_secrets(self, aliases: Aliases, private_notes: Sequence[str]) -> None:
        """What is taken out of the player's files, to be put back in those that are written for them."""
        self._match.journal.set_fact(_PASSWORDS, aliases.passwords)
        self._match.journal.set_fact(_NOTES, private_notes)

    def steps_to_interrupt(self) -> list[LogStep]:
        """The steps of the opponent's move, which `interrupt` counts from 1."""
        game = self._game()
        side = self._match.scene.seats[self._match.seat]
        with reading_log(self._match.folder):
            files = game.logs.interruptible(game.state, side)
            return [step for _, file in files for step in game.logs.replay(file).steps()]

    def interrupt(self, step: int) -> Played:
        with drafting(self._match) as draft:
            return Played.of([draft.order(f"{INTERRUPT} {step}")])

    def write_turn_files(self) -> ForeignFiles | ForeignStart:
        """Write what has happened since the player's last log."""
        match, logs = self._match, self._logs_to_show()
        side = match.rules.pack.side_name(match.game().state.seats[match.seat])
        if not logs:
            return ForeignStart(self.title, self._game().scenario.title, side)
        *earlier, last = logs
        name = f"{match.name}-{match.ledger.sequence:04}"
        paths = [folder_for(match) / f"{name}-{number}.vlog" for number in range(1, len(logs))]
        for log, path in zip(earlier, paths, strict=True):
            self._write(log, path, "Open the next one.")
        waiting = not match.is_my_move or (match.draft and match.draft.end.holder != match.seat)
        closing = "There is nothing for you to move." if waiting else "Begin a new log before you move."
        paths.append(folder_for(match) / f"{name}.vlog")
        holder = holder_of(side, self._write(last, paths[-1], closing))
        return ForeignFiles(
            paths, holder if holder and is_alias(holder) else "", side if holder is None else ""
        )

    def position_file(self, *, as_log: bool) -> bytes:
        """A `.vsav` of the game as it stands, with the player's own password in it. There is no log."""
        latest = self._latest()
        if latest is None:
            raise PbemError("No log has been played yet.", "Start the set-up in VASSAL itself.")
        return write_saved_game(self._to_open(at_end(without_disguises(latest))))

    def module_file(self) -> bytes:
        raise PbemError("This match is played on an existing module.", "Open your own copy of it in VASSAL.")

    def pieces(self) -> list[ForeignPiece] | None:
        """Where the last log or the set-up left them, if there is a file of either."""
        latest = self._latest()
        with reading_log(self._match.folder):
            return without_secrets(pieces_of(self._game().logs.replay(at_end(latest)))) if latest else None

    def _write(self, log: _LogToShow, path: Path, closing: str) -> SavedGame:
        game = without_disguises(log.game)
        played: list[LogStep] = []
        with suppress(VassalError):  # Format 1 accepts files that cannot be told in full.
            played.extend(self._game().logs.replay(game).steps())
        with reading_log(path):
            annotated = annotate(self._to_open(game), log.before, log.after, closing, played)
            write_file(path, write_saved_game(annotated), private=True)
        return annotated

    def _logs_to_show(self) -> list[_LogToShow]:
        """The opponent's files since the player's last or, if there are none, the position as it stands."""
        logs: list[_LogToShow] = []
        before_any: list[Event] = []
        for event, digest in self._recent():
            if digest and (file := self._game().logs.file(digest)):
                logs.append(_LogToShow(file, [] if logs else before_any))
            elif event.kind == INTERRUPT:
                logs, before_any = [], [*before_any, *(told for log in logs for told in log.after), event]
            else:
                (logs[-1].after if logs else before_any).append(event)
        if not logs and (latest := self._latest()):
            return [_LogToShow(at_end(without_disguises(latest)), after=before_any)]
        return logs

    def _recent(self) -> list[_EventWithFile]:
        """The events since the player's last file or an amendment."""
        match, draft = self._match, self._match.draft
        recent = _with_files(draft.events, draft.steps) if draft else []
        if _has_file(recent):
            return _after_last_file(recent)
        for entry in reversed(match.journal.shelf("chain")):
            turn = match.signed(entry.hash).message
            if not isinstance(turn, Turn):
                return _with_files(match.events(entry), ()) + recent
            earlier = _with_files(match.events(entry), turn.steps)
            if entry.seat == match.seat and _has_file(earlier):
                return _after_last_file(earlier) + recent
            recent = earlier + recent
        return recent

    def _latest(self) -> SavedGame | None:
        game = self._game()
        with reading_log(self._match.folder):
            return game.logs.latest(game.state)

    def _to_open(self, game: SavedGame) -> SavedGame:
        """With the player's secrets. An old set-up names no module, and VASSAL warns of a blank name."""
        if not game.module.name:
            terms = self._game().logs.module
            game = replace(game, module=Metadata(terms.name, terms.version))
        notes = self._match.journal.fact(_NOTES, list[str]) or []
        return with_private_notes(self._aliases().restore(game), notes)

    def _game(self) -> Unchecked:
        game = self._match.game()
        assert isinstance(game, Unchecked)
        return game

    def _aliases(self) -> Aliases:
        return Aliases(self._match.journal.fact(_PASSWORDS, dict[str, str]) or {})


def _with_files(events: Sequence[Event], steps: Sequence[Step]) -> list[_EventWithFile]:
    files = (sha256(step.attachment).hexdigest() for step in steps if step.attachment)
    return [(event, next(files) if event.kind == LOG else "") for event in events]


def _has_file(events: Sequence[_EventWithFile]) -> bool:
    return any(file for _, file in events)


def _after_last_file(events: list[_EventWithFile]) -> list[_EventWithFile]:
    last = max(index for index, (_, file) in enumerate(events) if file)
    return events[last + 1 :]
