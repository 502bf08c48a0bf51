"""A plain map to try one rule at a time on, with the real counters and charts.

It is woods but for what is listed here. The MLR is row 10, the VT line row 20 and the VKT line row 30.
"""

from collections.abc import Mapping
from copy import copy
from typing import Any

from msgspec.structs import replace

from pbem.engine.editions import Edition
from pbem.engine.hexwar.state import Counter
from pbem.engine.pack import Entry, Hexside, Pack, Place, Route
from pbem.engine.packs import load_pack
from pbem.rules.karelia44.game import Karelia
from tests.games.drilling import Drilling

PACK = load_pack("karelia44")
assert PACK.map


def row(number: int, last: int = 62) -> tuple[str, ...]:
    return tuple(f"{column}.{number:02}" for column in range(1, last + 1))


def column(number: int) -> tuple[str, ...]:
    return tuple(f"{number}.{row:02}" for row in range(1, 36))


DRILL = replace(
    PACK,
    map=replace(
        PACK.map,
        places={
            **dict.fromkeys(("10.10", "12.10", "10.20", "12.20"), Place(stars=1)),
            "10.25": Place(stars=16),
            "10.33": Place(stars=19),
            **dict.fromkeys(("5.31", "6.30"), Place(("city",))),
            "40.05": Place(("marsh",)),
            "42.05": Place(("clear", "town")),
            **dict.fromkeys(("44.05", "20.15"), Place(("water",))),
        },
        routes=(
            Route("MLR", row(10)),
            Route("VT", row(20)),
            Route("VKT", row(30)),
            Route("road", column(20)),
            Route("rail", column(30)),
            Route("track", column(60)),
            Route("road", row(25, last=20)),
        ),
        hexsides=(Hexside("river", ("46.04", "46.05")), Hexside("major-river", ("48.04", "48.05"))),
    ),
)

RIFLES = ("381/109", "456/109", "602/109", "14/72", "133/72", "187/72")
"""4-3-5 regiments of 21 Army, with two steps."""
GUARDS = ("129/45Gd", "131/45Gd", "134/45Gd")
"""5-4-5, with three steps."""


def with_cell(pack: Pack, chart: str, row: str, column: str, text: str) -> Pack:
    old = pack.charts[chart]
    cells = tuple(
        Entry(text) if name == column else e for name, e in zip(old.columns, old.rows[row], strict=True)
    )
    return replace(pack, charts=pack.charts | {chart: replace(old, rows=old.rows | {row: cells})})


class Drill(Drilling, Karelia):
    """A game that can be put in any position."""

    def enter(self, phase: str) -> None:
        """Jump to a phase such as `soviet movement`, and hold it open even if there is nothing to do."""
        side, _, id = phase.rpartition(" ")
        self.enter_phase(next(n for n, p in enumerate(self.phases) if p.id == id and side in ("", p.side)))
        self.state.ended = not self.phase.verbs

    def but(self, places=None, *, unmarked="", phase="", **state):
        """A twin that differs in where units are, in one unit's markers, in its phase or in its state."""
        twin = self.copy()
        for id, place in (places or {}).items():
            twin.forces.put(id, place)
        if unmarked:
            twin.state.counters[unmarked].marks = ()
        if phase:
            twin.enter(phase)
        for name, value in state.items():
            setattr(twin.state, name, value)
        return twin


def drill(
    phase: str,
    stacks: Mapping[str, str | tuple[str, ...]],
    marks: Mapping[str, str] | None = None,
    options: Mapping[str, str] | None = None,
    pack: Pack = DRILL,
    scenario: str = "1",
    edition: Edition | None = None,
    **state: Any,
) -> Drill:
    """Turn 1 with only these units in play, by hex or box."""
    game = Drill(pack, scenario, options, edition)
    game.start()
    game.state.turn = 1
    game.state.counters = {
        id: Counter(place, marks=tuple((marks or {}).get(id, "").split()))
        for place, stack in stacks.items()
        for id in ((stack,) if isinstance(stack, str) else stack)
    }
    soviet = game.state.counters.items()
    taken = list(dict.fromkeys(c.place for id, c in soviet if pack.unit[id].side == "soviet"))
    game.state.held = [hex for hex in taken if hex in game.map.stars]
    game.state.breached = [hex for hex in taken if hex in game.map.line]
    for name, value in state.items():
        setattr(game.state, name, copy(value))
    game.restored()
    game.enter(phase)
    return game


def set_up(scenario: str, options: Mapping[str, str] | None = None) -> Drill:
    """The real map with the suggested set-up, waiting for the first roll."""
    game = Drill(PACK, scenario, options)
    game.start()
    game.do("auto", "end", "auto", "end")
    return game
