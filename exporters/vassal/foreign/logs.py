"""Following a saved game or a log: where it begins, what each step does, and where it ends."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from exporters.vassal.commands import (
    BEGIN_SAVE,
    UNDO_BEGINS,
    AddPiece,
    Boards,
    ChangePiece,
    Command,
    MovePiece,
    Player,
    RemovePiece,
    parse_command,
)
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.chance import ChanceFinder
from exporters.vassal.foreign.changes import Change, Placed, Snapshot, change_of, placed
from exporters.vassal.foreign.chat import Line, lines_of, throws_dice
from exporters.vassal.foreign.controls import Controls
from exporters.vassal.foreign.maps import Atlas, Map
from exporters.vassal.foreign.position import Moment, Position, parsed
from exporters.vassal.saves import SavedGame, Step

_MOST_COMPARED = 200_000_000
"""Characters of pieces that the steps may ask to compare: one short command can move a whole stack."""
_LEAST_COST = 400
_COST_OF_A_FORM = 10


@dataclass(frozen=True, slots=True)
class Played:
    """One step of a log."""

    changes: list[Change]
    lines: list[Line]
    undoes: bool
    chances: list[str]
    """Its uses of VASSAL's own chance, other than the rolls among its lines."""
    touched: dict[str, Placed | None]
    """By id, how it leaves each piece that it names."""

    @property
    def used_chance(self) -> bool:
        return bool(self.chances) or any(line.roll for line in self.lines)


class Replay:
    """A file's game, which stands at its opening position until `steps` or `finish` moves it on."""

    def __init__(self, game: SavedGame, maps: Sequence[Map] = (), controls: Controls | None = None) -> None:
        self._steps = iter(game.steps)
        self._compared = 0
        self._position = Position(game.position)
        self.controls = controls or Controls()
        self.table = self._position.table
        self.atlas = Atlas(maps, self.table)

    def moment(self) -> Moment:
        return self._position.moment()

    def snapshot(self) -> Snapshot:
        return self.moment().pieces

    def steps(self) -> Iterator[Played]:
        finder = ChanceFinder(self.controls, self.table, self.atlas)
        for step in self._steps:
            yield self._play(step, finder)

    def finish(self) -> Snapshot:
        for step in self._steps:
            for text in step:
                self._follow(text, parsed(text))
        return self.snapshot()

    def _play(self, step: Step, finder: ChanceFinder) -> Played:
        before: dict[str, Placed | None] = {}
        chances: list[str] = []
        for text in step:
            self._spend(_COST_OF_A_FORM * finder.effort)
            command = parsed(text)
            if isinstance(command, AddPiece | ChangePiece | MovePiece | RemovePiece):
                self._note(command.id, before)
            if isinstance(command, AddPiece):
                finder.learn(command.type)
            chances += finder.in_command(command)
            self._follow(text, command)
        after = {id: placed(self.table, id) for id in before}
        changes = [change for id, old in before.items() if (change := change_of(old, after[id], self.atlas))]
        chances += (chance for id, old in before.items() for chance in finder.in_change(old, after[id]))
        lines = [finder.flagged(line) for line in lines_of(step)]
        if throws_dice(step) and not any(line.roll for line in lines):
            chances.append("dice were rolled, with no report")
        return Played(changes, lines, UNDO_BEGINS in step, list(dict.fromkeys(chances)), after)

    def _follow(self, text: str, command: Command | None) -> None:
        self._position.follow(text, command)
        if isinstance(command, Boards):
            self.atlas.choose(command)

    def _note(self, id: str, before: dict[str, Placed | None]) -> None:
        stack = self.table.stacks.get(id)
        for member in stack.members if stack else (id,):
            old = before.setdefault(member, placed(self.table, member))
            self._spend(_LEAST_COST + (len(old.state) + len(old.type) // 8 if old else 0))

    def _spend(self, cost: int) -> None:
        self._compared += cost
        if self._compared > _MOST_COMPARED:
            raise VassalError("it moves more pieces than any game does")


def without_disguises(game: SavedGame) -> SavedGame:
    """Leave out what VASSAL never writes, and would run as something that is not followed here.

    That is a command in quotes, a step within a step, and a second position.
    """
    kept = game.rewritten(lambda c: "" if c.startswith(("'", "LOG\t")) or c == BEGIN_SAVE else c)
    first = (BEGIN_SAVE,) if BEGIN_SAVE in game.position else ()
    return SavedGame((*first, *kept.position), kept.steps, game.module)


def roster_of(game: SavedGame) -> dict[str, Player]:
    """Who plays which side at the end of the file, by password."""
    roster = {}
    for text in game.commands():
        if text.startswith("PLAYER\t") and isinstance(player := parse_command(text), Player):
            roster[player.password] = player
        elif text.startswith("PYREMOVE\t"):
            roster.pop(text.partition("\t")[2], None)
    return roster
