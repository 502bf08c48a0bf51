"""Tiny games, to try one rule at a time. Blue moves first, on a map of 9 by 9 whose even columns are lower.

So 0303 touches 0302, 0304, 0202, 0203, 0402 and 0403; and 0403 touches 0402, 0404, 0303, 0304, 0503 and 0504.
"""

import tempfile
from pathlib import Path

from pbem.app.packs import check_pack
from pbem.engine.packs import load_pack
from pbem.rules.hex import GAME
from tests.games.drilling import Drilling

TERRAIN = """Terrain,Move,Combat
Clear,1,-
Woods,2,-
Town,1,x2
Hill,1,1L
Lake,P,-
Road,1/2,-
Rail,-,-
River,P,-
Stream,+1,x2
Bridge,open,-
"""
AE, AR, NOTHING, EX, DR, DE = range(1, 7)
"""The roll that gives each result, on any column."""
COMBAT = "Die,1:2,1:1,2:1,3:1,4:1\n" + "".join(
    f"{roll},{','.join([code] * 5)}\n" for roll, code in enumerate(("AE", "AR", "-", "EX", "DR", "DE"), 1)
)
RESULTS = {
    "AE": "attacker is eliminated",
    "AR": "attacker retreats 1",
    "EX": "defender is eliminated; attacker matches",
    "DR": "defender retreats 1",
    "DE": "defender is eliminated",
}
_SPARES = {"blue": "1-1 @0109", "red": "1-1 @0909"}
"""In far corners, so that no movement phase is skipped."""
_SETTINGS = '[[sides]]\nid = "blue"\nname = "Blue"\n[[sides]]\nid = "red"\nname = "Red"\n'


class Drill(Drilling, GAME):
    def to_phase(self, side, kind, turn=0):
        """End phases until this one."""
        while (self.phase.side, self.step.kind) != (side, kind) or self.state.turn < turn:
            self.do("end")
        return self

    def fight(self, order="", roll=None):
        """End Blue's movement; then attack, and roll."""
        self.to_phase("blue", "combat")
        if order:
            self.do(f"attack {order}")
        if roll:
            self.dice(roll)
        return self

    def column(self, attack):
        return self.work_out_odds(attack).column

    def strengths(self, attack):
        odds = self.work_out_odds(attack)
        return odds.attack, odds.defence

    def cost(self, id, hex):
        """Of the cheapest move there, or None."""
        move = self.unit_options([id]).destinations.get(hex)
        return move and move.cost

    def ways(self):
        """Where the retreat or advance that waits may end."""
        return {option.path[-1] for option in self.options() if option.path}

    def losses(self, id):
        return self.forces.counters[id].losses

    @property
    def dead(self):
        return set(self.forces.at("eliminated"))

    @property
    def winner(self):
        return self.state.outcome.winner or "draw" if self.state.outcome else None


def unit_line(id, text):
    """From `4-4/2-4 cavalry guard @0303`, or `4-4 @turn 2: west edge`. Ids from `r` on are Red's."""
    counter, _, start = text.partition(" @")
    faces, type, *flags = (*counter.split(), "infantry")[: max(2, len(counter.split()))]
    front, _, back = faces.partition("/")
    turn, _, where = start.rpartition(": ")
    side, place = (
        "Red" if id >= "r" else "Blue",
        f',"{turn.removeprefix("turn ")}","{where}"' if turn else f'"{where}",,',
    )
    return f"{id},{side},{type},{' '.join(flags)},{front},{back},{place}\n"


def files(rules="", *, hexes="", routes="", hexsides="", results=None, more=None, **units):
    """`rules` are in dotted keys, and then any lists. `more` holds whole files, by name."""
    codes = {} if "game.family" in rules else RESULTS | (results or {})
    usual = {f"results.{code}": f'"{effects}"' for code, effects in codes.items()}
    opening = "".join(
        f"{key} = {value}\n" for key, value in ({"game.turns": 3} | usual).items() if key not in rules
    )
    return {
        "pack.toml": f'{_SETTINGS}[map]\ncorners = ["0101", "0909"]\n',
        "rules.toml": opening + rules.replace("; ", "\n"),
        "units.csv": "Id,Side,Type,Flags,Factors,Reduced,Hex,Turn,Entry\n"
        + "".join(unit_line(id, text) for id, text in (units | _SPARES).items()),
        "hexes.csv": "Hex,Terrain,Name,Stars\n0901,clear,Prize,1\n" + hexes.replace("; ", "\n"),
        "routes.csv": "Kind,Hexes\n" + routes.replace("; ", "\n"),
        "hexsides.csv": "Kind,Hexes\n" + hexsides.replace("; ", "\n"),
        "charts/terrain.csv": TERRAIN,
        "charts/combat.csv": COMBAT,
    } | (more or {})


def _read(texts, reader):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "charts").mkdir()
        Path(folder, "scenarios").mkdir()
        for name, text in texts.items():
            if text is not None:
                Path(folder, name).write_text(text, "utf-8")
        return reader(folder)


def pack_of(*rules, **rest):
    return _read(files(*rules, **rest), load_pack)


def checked(*rules, **rest):
    """As `pbem pack check` does it."""
    return _read(files(*rules, **rest), check_pack)


def drill(*rules, options=None, **rest):
    """A game that has begun, in which every decision is asked unless `options` say otherwise."""
    game = Drill(pack_of(*rules, **rest), "1", {"standing": "off"} if options is None else options)
    game.start()
    return game


def chart(name, text):
    return {f"charts/{name}.csv": text.replace("; ", "\n")}
