"""Play on someone else's VASSAL module: whole logs travel, with an alias in place of each password."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from exporters.vassal.archive import LARGEST_MEMBER
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.aliases import Aliases, is_alias
from exporters.vassal.foreign.logs import Replay
from exporters.vassal.saves import SavedGame, read_saved_game, write_saved_game
from pbem.app.inspection import ForeignPiece, pieces_of
from pbem.app.played import Played, PlayedForeignLog
from pbem.app.turn_files import FOLDER, ForeignFiles, ForeignStart
from pbem.engine.nodes import Event
from pbem.engine.pack import Pack
from pbem.errors import PbemError
from pbem.files import read_file, write_file
from pbem.match.draft import drafting
from pbem.match.home import Home
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.messages import Step, Turn
from pbem.rules.unchecked.game import LOG, SAVE, Unchecked
from pbem.rules.unchecked.state import module_of
from pbem.vassal.foreign_files import annotate, at_end, holder_of, without_replay
from pbem.vassal.foreign_terms import check_copy

_PASSWORDS = "vassal-passwords"

_EventWithFile = tuple[Event, bytes]
"""An event, and the log or saved game that it announces, if any."""


@dataclass
class _LogToShow:
    """A file for the player to step through, and what happened around it."""

    game: SavedGame
    before: list[Event] = field(default_factory=list)
    after: list[Event] = field(default_factory=list)


def check_module(home: Home, pack: Pack, path: Path | None) -> None:
    """Check the player's copy of a pack's foreign module. One that was given before need not be again."""
    module = module_of(pack)
    assert module
    note = home.folder / "modules" / module.sha256
    if path is None and note.exists():
        path = Path(note.read_text("utf-8", "surrogateescape"))
        path = path if path.exists() else None
    if path is None:
        raise PbemError(
            f"The match is on the VASSAL module {module.title}, and needs your own copy of it.",
            Action.CHOOSE_MODULE("Try again, and name your copy."),
            reason="needs-module",
        )
    check_copy(pack, path)
    write_file(note, str(path.absolute()).encode("utf-8", "surrogateescape"))


class ForeignModule:
    is_foreign: Literal[True] = True

    def __init__(self, match: Match) -> None:
        self._match = match

    @property
    def title(self) -> str:
        return self._game().logs.module.title

    def play(self, path: Path) -> PlayedForeignLog:
        """Add a `.vlog` or a `.vsav` to the draft, without the player's password."""
        data = read_file(path, LARGEST_MEMBER)
        with drafting(self._match) as draft, _reading(path):
            aliases = self._aliases()
            game = read_saved_game(data)
            own = without_replay(game)
            if game.steps and not own.steps:
                raise PbemError(
                    f"{path} holds no move of yours: it only replays what pbem wrote.",
                    "Step to its end in VASSAL, begin a new log, move, end the log, and give that file.",
                )
            concealed = aliases.conceal(own, self._latest())
            applied = draft.order(LOG if own.steps else SAVE, write_saved_game(concealed))
            self._match.journal.set_fact(_PASSWORDS, aliases.passwords)
        return PlayedForeignLog(Played.of([applied]), aliases.is_exposed(concealed))

    def write_turn_files(self) -> ForeignFiles | ForeignStart:
        """Write what has happened since the player's last log."""
        match, logs = self._match, self._logs_to_show()
        side = match.referee.pack.side_name(match.scene.seats[match.seat])
        if not logs:
            return ForeignStart(self.title, self._game().scenario.title, side)
        *earlier, last = logs
        name = f"{match.name}-{match.ledger.sequence:04}"
        paths = [match.folder / FOLDER / f"{name}-{number}.vlog" for number in range(1, len(logs))]
        for log, path in zip(earlier, paths, strict=True):
            self._write(log, path, "Open the next one.")
        waiting = match.result or (match.draft and match.draft.end.holder != match.seat)
        closing = "There is nothing for you to move." if waiting else "Begin a new log before you move."
        paths.append(match.folder / FOLDER / f"{name}.vlog")
        holder = holder_of(side, self._write(last, paths[-1], closing))
        return ForeignFiles(paths, holder if holder and is_alias(holder) else "")

    def position_file(self, *, as_log: bool) -> bytes:
        """A `.vsav` of the game as it stands, with the player's own password in it. There is no log."""
        latest = self._latest()
        if latest is None:
            raise PbemError("No log has been played yet.", "Start the set-up in VASSAL itself.")
        return write_saved_game(self._aliases().restore(at_end(latest)))

    def module_file(self) -> bytes:
        raise PbemError("This match is played on an existing module.", "Open your own copy of it in VASSAL.")

    def pieces(self) -> list[ForeignPiece] | None:
        """Where the last log left them, if one has been played."""
        latest = self._latest()
        return pieces_of(Replay(at_end(latest), self._game().logs.maps)) if latest else None

    def _write(self, log: _LogToShow, path: Path, closing: str) -> SavedGame:
        with _reading(path):
            annotated = annotate(self._aliases().restore(log.game), log.before, log.after, closing)
            write_file(path, write_saved_game(annotated), private=True)
        return annotated

    def _logs_to_show(self) -> list[_LogToShow]:
        """The opponent's files since the player's last or, if there are none, the position as it stands."""
        logs: list[_LogToShow] = []
        before_any: list[Event] = []
        for event, file in self._recent():
            if file:
                logs.append(_LogToShow(read_saved_game(file), [] if logs else before_any))
            else:
                (logs[-1].after if logs else before_any).append(event)
        if not logs and (latest := self._latest()):
            return [_LogToShow(at_end(latest), after=before_any)]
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
        last = self._game().state.last_log
        data = self._match.attachment(last) if last else None
        return read_saved_game(data) if data else None

    def _game(self) -> Unchecked:
        game = self._match.game()
        assert isinstance(game, Unchecked)
        return game

    def _aliases(self) -> Aliases:
        return Aliases(self._match.journal.fact(_PASSWORDS, dict[str, str]) or {})


def _with_files(events: Sequence[Event], steps: Sequence[Step]) -> list[_EventWithFile]:
    files = (step.attachment for step in steps if step.attachment)
    return [(event, next(files) if event.kind == LOG else b"") for event in events]


def _has_file(events: Sequence[_EventWithFile]) -> bool:
    return any(file for _, file in events)


def _after_last_file(events: list[_EventWithFile]) -> list[_EventWithFile]:
    last = max(index for index, (_, file) in enumerate(events) if file)
    return events[last + 1 :]


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except VassalError as error:
        raise PbemError(
            f"{path} cannot be used: {error}.", "Give a .vlog or .vsav as VASSAL wrote it.", reason="bad-log"
        ) from None
