"""A long match on a made-up module as large as Paths of Glory: 830 pieces, and 14 MB in each log."""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from benchmarks.measuring import Cost, floor, measure, median_of
from exporters.vassal.commands import (
    BEGIN_SAVE,
    END_SAVE,
    AddPiece,
    ChangePiece,
    MovePiece,
    SetProperty,
    Spot,
)
from exporters.vassal.pieces import add_stack
from exporters.vassal.saves import SavedGame, format_commands, write_saved_game
from exporters.vassal.sequence import chain
from pbem.match.draft import drafting, sign_turn
from pbem.match.match import Match
from pbem.match.receiving import receive
from pbem.rules.unchecked.game import LOG, Unchecked
from tests.anygame.pair import begin_on
from tests.anygame.tiny import ABOUT, build_file, write_module

LOGS = 700
MOVES = 12
MEASURED = 16
"""At each end of the match: a whole round of the deltas that a log is rebuilt from."""
UNITS, MARKERS, PROPERTIES = 200, 630, 225


class Table:
    """Writes logs as VASSAL does, each with the whole position."""

    def __init__(self) -> None:
        self._chance = chance = random.Random(1)
        macros = [f"macro;;;;{{{chance.randbytes(45).hex()}}};{n},0,Key{n};false" for n in range(2400)]
        kinds = [chance.sample(macros, 190) for _ in range(12)] + [
            chance.sample(macros, 25) for _ in range(90)
        ]
        forms = [_forms(macros) for macros in kinds]
        self._forms = [forms[n % 12] if n < UNITS else forms[12 + n % 90] for n in range(UNITS + MARKERS)]
        self._stacks = iter(range(10**12, 10**13, 1237))
        self._lying: dict[int, tuple[Spot, int, tuple[str, str]]] = {}
        for number in range(UNITS + MARKERS):
            self._put(number, self._free_spot(), 1)
        self._values = dict.fromkeys(range(PROPERTIES), "0")

    def log(self, moves: int) -> SavedGame:
        pieces, stacks = zip(*(commands for _, _, commands in self._lying.values()), strict=True)
        values = (str(SetProperty(f"Value{name}", value)) for name, value in self._values.items())
        position = (BEGIN_SAVE, *pieces, *stacks, *values, END_SAVE)
        return SavedGame(position, tuple(tuple(self._move()) for _ in range(moves)), ABOUT)

    def _move(self) -> Iterator[str]:
        number, to = self._chance.randrange(UNITS), self._free_spot()
        origin, level, _ = self._lying[number]
        states = (self._state(number, origin, step) for step in (3 - level, level))
        yield str(ChangePiece(str(number), *states))
        yield str(MovePiece(str(number), to, None, origin, None, "alias-0123456789ab"))
        yield self._put(number, to, 3 - level)
        for name in self._chance.sample(range(PROPERTIES), 4):
            old, self._values[name] = self._values[name], str(self._chance.randrange(1000))
            yield str(SetProperty(f"Value{name}", self._values[name], old))
        yield f"CHAT* Unit {number} marches from {origin.x} to {to.x}"

    def _put(self, number: int, spot: Spot, level: int) -> str:
        stack = str(add_stack(str(next(self._stacks)), spot, [str(number)]))
        self._lying.pop(number, None)
        type = f"{self._forms[number][0]}piece;;;{number}.png;Unit {number}"
        piece = str(AddPiece(str(number), type, self._state(number, spot, level)))
        self._lying[number] = spot, level, (piece, stack)
        return stack

    def _state(self, number: int, spot: Spot, level: int) -> str:
        return f"{level}{self._forms[number][1]}Field;{spot.x};{spot.y};{number};1;OldX;{spot.x}"

    def _free_spot(self) -> Spot:
        return Spot("Field", self._chance.randrange(5000), self._chance.randrange(4000))


def _forms(macros: list[str]) -> tuple[str, str]:
    """A piece's type up to its basic piece, and its state between its layer's and its place."""
    layer = "emb2;;2;;Flip;2;;;2;;;;1;false;0;0;,back.png;,+ (reduced);true;Step"
    return chain([layer, *macros, ""]), chain([""] * (len(macros) + 2))


def turn_file(writer: Match, log: SavedGame) -> str:
    with drafting(writer) as draft:
        game = draft.game
        assert isinstance(game, Unchecked)
        draft.order(LOG, game.logs.attachment(log, game.state))
        draft.order("end")
    sign_turn(writer)
    [file] = writer.outbox()
    writer.mark_sent(file)
    return file.text


def run(logs: int = LOGS) -> None:
    early, late = range(2, 2 + MEASURED), range(logs - MEASURED + 1, logs + 1)
    costs: dict[int, tuple[Cost, Cost]] = {}
    with tempfile.TemporaryDirectory() as name:
        folder, table = Path(name), Table()
        start = table.log(0)
        (folder / "start.vsav").write_bytes(write_saved_game(start))
        module = write_module(folder / "large.vmod", build_file(board='width="5000" height="4000"'))
        host, guest = begin_on(folder, module, "blue", "--setup", folder / "start.vsav")
        writer, reader = host.match, guest.match
        print(f"A position: {len(format_commands(start)) / 1e6:.1f} MB decoded.")
        print(f"The invitation: {len(writer.own_files()[0].text) / 1e3:.0f} KB.")
        sizes = []
        for number in range(1, logs + 1):
            text = turn_file(writer, table.log(1 if number == 1 else MOVES))
            sizes.append(len(text) / 1e3)
            if number in early or number in late:
                (folder / "turn.pbem").write_text(text)
                costs[number] = floor(), measure("receive", folder / "turn.pbem", home=reader.home.folder)
            else:
                receive(reader.home, [text], only=reader)
            writer, reader = reader, writer
        for span in early, late:
            base, cost = map(median_of, zip(*(costs[number] for number in span), strict=True))
            floors = cost.seconds / base.seconds
            print(f"receive of logs {span[0]} to {span[-1]}: {cost}, {floors:.1f} times the floor")
        one, *longer = sizes
        print(
            f"KB in a turn: {one:.1f} for 1 move; {mean(longer):.1f} for {MOVES}, {max(longer):.1f} at most"
        )
        record = folder / "record.json"
        measure("export", "record", "-o", record, home=host.folder)
        print(f"The record: {record.stat().st_size / 1e6:.1f} MB. Its audit: {measure('audit', record)}")
