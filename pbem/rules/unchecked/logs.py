"""A turn on someone else's module is a VASSAL file. It must begin where the last one ended."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Literal, NamedTuple

from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.account import Account, compare_opening, give_account
from exporters.vassal.foreign.controls import Controls
from exporters.vassal.foreign.delta import NOTHING
from exporters.vassal.foreign.logs import Replay, without_disguises
from exporters.vassal.foreign.maps import Map
from exporters.vassal.foreign.outline import controls_in, read_outline
from exporters.vassal.foreign.position import Moment
from exporters.vassal.foreign.words import one_line, plain
from exporters.vassal.saves import SavedGame
from pbem.engine.attachments import Attachments
from pbem.engine.nodes import Event
from pbem.engine.orders import Illegal
from pbem.engine.pack import Scenario
from pbem.next_steps import Action
from pbem.rules.unchecked.files import Files, cut_short
from pbem.rules.unchecked.log_events import account_events, begins_elsewhere, mismatch_events, told
from pbem.rules.unchecked.state import ModuleTerms, UncheckedState

MOST_PIECES = 20_000
MOST_FILES_IN_A_ROW = 500

_MOMENTS_HELD = 3

Continuity = Literal["exact", "pieces only", "differs", "unknown"]
"""How far a file is known to begin where the game stood."""


class Reading(NamedTuple):
    continuity: Continuity
    events: list[Event]


class LogReader(ABC):
    """The VASSAL files of one match, on one version of its module."""

    def __init__(self, module: ModuleTerms, scenario: Scenario, attachments: Attachments) -> None:
        self.module = module
        self._scenario = scenario
        self._attachments = attachments
        self._ends: dict[tuple[str, int], Moment] = {}

    @abstractmethod
    def attachment(self, game: SavedGame, state: UncheckedState) -> bytes:
        """A file as an order carries it."""

    @abstractmethod
    def read(self, attachment: bytes, state: UncheckedState, side: str, *, stepped: bool) -> Reading:
        """Move the state on to the end of a log, or else of a saved game; or raise `Illegal`."""

    @abstractmethod
    def file(self, digest: str) -> SavedGame | None:
        """What the attachment with this SHA-256 stands for. With no hash, the set-up."""

    def interruptible(self, state: UncheckedState, side: str) -> list[tuple[str, SavedGame]]:
        """The opponent's files since the side last had the move, in order, each with its hash."""
        raise Illegal(
            "logs",
            "a match that was begun with an earlier pbem has no interruptions",
            Action.PLAY_SAVED_GAME("Stop the replay at that step, move, save the game and play that."),
        )

    def interrupt(self, state: UncheckedState, side: str, step: int) -> int:
        """Go back to just after one of the opponent's steps, counted from 1. Says how many there were."""
        with readable():
            files = self.interruptible(state, side)
        steps = [(digest, n) for digest, game in files for n in range(1, len(game.steps) + 1)]
        if len(steps) < 2:
            raise Illegal("logs", "there is no move of your opponent's to interrupt: that takes two steps")
        if not 1 <= step < len(steps):
            raise Illegal(
                "logs",
                f"the move has {len(steps):,} steps, so it can be interrupted after 1 to {len(steps) - 1:,}",
                Action.INTERRUPT("List them."),
            )
        state.last_log, state.interrupted_at = steps[step - 1]
        state.close_to_interruption()
        return len(steps)

    @cached_property
    def maps(self) -> tuple[Map, ...]:
        return read_outline("".join(self.module.outline))

    @cached_property
    def controls(self) -> Controls:
        return controls_in("".join(self.module.outline))

    def replay(self, game: SavedGame) -> Replay:
        return Replay(without_disguises(game), self.maps, self.controls)

    def latest(self, state: UncheckedState) -> SavedGame | None:
        """The file at whose end the game stands."""
        game = self.file(state.last_log)
        return game and cut_short(game, state.interrupted_at)

    def faults(self) -> list[str]:
        try:
            _ = self.maps, self.controls
        except VassalError as error:
            return [f"the module's maps cannot be read: {error}"]
        try:
            self._agreed(UncheckedState())
        except VassalError as error:
            return [f"the set-up cannot be read: {error}"]
        return []

    def _agreed(self, state: UncheckedState) -> Moment | None:
        key = state.last_log, state.interrupted_at
        if key not in self._ends and (game := self.latest(state)):
            replay = self.replay(game)
            replay.finish()
            self._hold_end(state, replay.moment())
        return self._ends.get(key)

    def _hold_end(self, state: UncheckedState, end: Moment) -> None:
        self._ends[state.last_log, state.interrupted_at] = end
        if len(self._ends) > _MOMENTS_HELD:
            del self._ends[next(iter(self._ends))]

    def _check_kind(self, game: SavedGame, *, stepped: bool) -> None:
        module, used = self.module, game.module
        name, version = one_line(used.name, 100), one_line(used.version, 100)
        if name and (name, version) != (module.name, module.version):
            raise Illegal(
                "logs",
                f"the file is from {name} version {version}, and the match is on {module.title}",
                "Play the turn with the match's own version of the module.",
            )
        if stepped != bool(game.steps):
            raise Illegal("logs", "a log has steps and a saved game has none, but this file differs")

    def _events(self, game: SavedGame, account: Account, side: str) -> list[Event]:
        return account_events(account, side) + told("warning", self._oddities(game, account.end), side)

    def _oddities(self, game: SavedGame, end: Moment) -> Iterator[str]:
        cleaned = without_disguises(game)
        if hidden := len(list(game.commands())) - len(list(cleaned.commands())):
            yield f"The file has commands in a form that VASSAL never writes. They are left out ({hidden:,})."
        if unread := sum(command in end.records.unread for step in cleaned.steps for command in step):
            yield f"Its steps have commands of the module's own Java, which pbem cannot read ({unread:,})."
        if self.module.extensions is not None:
            pinned = {(extension.name, extension.version) for extension in self.module.extensions}
            for name, version in end.records.extensions.items():
                if (one_line(name, 100), one_line(version, 100)) not in pinned:
                    yield f"It was made with an extension that the terms lack: {plain(f'{name} {version}')}."


class DeltaReader(LogReader):
    """Format 2, whose state names the last file and holds nothing of it."""

    @cached_property
    def _files(self) -> Files:
        return Files(self._scenario, self._attachments)

    def attachment(self, game: SavedGame, state: UncheckedState) -> bytes:
        return self._files.attachment(game, state.last_log)

    def file(self, digest: str) -> SavedGame | None:
        game = self._files.find(digest)
        return None if game is NOTHING else game

    def read(self, attachment: bytes, state: UncheckedState, side: str, *, stepped: bool) -> Reading:
        in_a_row = state.files_in_a_row if state.last_author == side else 0
        if in_a_row >= MOST_FILES_IN_A_ROW:
            raise Illegal("logs", f"{in_a_row} files have been played in a row", "Pass the move first.")
        with readable():
            game = self._files.open(attachment, state.last_log)
            self._check_kind(game, stepped=stepped)
            replay, agreed = self.replay(game), self._agreed(state)
            opening = compare_opening(agreed, replay) if agreed else None
            if stepped and opening and opening.pieces:
                raise self._refusal(opening.pieces, state, side)
            at_first = len(replay.snapshot())
            account = give_account(replay)
            if max(at_first, len(account.end.pieces)) > MOST_PIECES:
                raise VassalError(f"it has more than {MOST_PIECES:,} pieces")
            events = self._events(game, account, side)
        state.last_log, state.interrupted_at = self._files.keep(attachment, game), 0
        if not in_a_row:
            state.has_rolled = False
        state.last_author, state.files_in_a_row = side, in_a_row + 1
        self._hold_end(state, account.end)
        if opening is None:
            return Reading("unknown", unchecked_start(at_first, side) + events)
        mismatches = mismatch_events([*opening.pieces, *opening.others], side)
        return Reading("differs" if mismatches else "exact", mismatches + events)

    def interruptible(self, state: UncheckedState, side: str) -> list[tuple[str, SavedGame]]:
        digests, digest = [], state.last_log
        for _ in range(0 if state.last_author == side else state.files_in_a_row):
            digests.append(digest)
            digest = self._files.previous(digest)
        return [(digest, self._files.find(digest)) for digest in reversed(digests)]

    def _refusal(self, mismatches: list[str], state: UncheckedState, side: str) -> Illegal:
        refusal = begins_elsewhere(mismatches)
        if state.files_in_a_row and state.last_author != side:
            refusal.next_step += Action.INTERRUPT("To break into your opponent's move, choose the step.")
        return refusal


def unchecked_start(pieces: int, side: str) -> list[Event]:
    text = f"There is no set-up file to check its opening against. Its pieces number {pieces:,}."
    return told("warning", [text], side)


@contextmanager
def readable() -> Iterator[None]:
    try:
        yield
    except VassalError as error:
        raise Illegal("logs", f"the VASSAL file cannot be read: {error}") from None
