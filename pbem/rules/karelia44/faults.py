"""Whether a pack, perhaps with an owner's values in it, can be played under these rules."""

import re
from collections.abc import Iterator

from pbem.engine.hexwar.charts import BLANK, parse_first_number
from pbem.engine.hexwar.factors import factor_faults
from pbem.engine.hexwar.forms import COST, Cell, Form, chart_faults, matching
from pbem.engine.hexwar.results import parse_result
from pbem.engine.hexwar.terrain import kinds_in_hexes, parse_effect
from pbem.engine.pack import Map, Pack
from pbem.rules.karelia44.scenario import scenario_faults
from pbem.rules.karelia44.state import FINNISH, SOVIET

EFFECT = Cell(parse_effect, "a shift such as 1L or 1R, a multiplier such as x2, or -")
BARRAGE = Cell(
    lambda text: text.upper() in BLANK or re.fullmatch("DG|[0-9]", text.upper()),
    "DG, a number of steps, or -",
)

_DIGIT = matching("[0-9]|-?", "a number from 0 to 9")
_FORMS = {
    "combat": Form("odds", Cell(parse_result, "a result such as A1, [A2] D1 or D2r3, or -")),
    "barrage": Form("dice", BARRAGE, least_columns=2),
    "air": Form("dice", _DIGIT, least_columns=3),
    "boss": Form("dice", _DIGIT),
    "reinforcement": Form("dice", _DIGIT),
}


def pack_faults(pack: Pack) -> list[str]:
    if pack.map is None or sorted(side.id for side in pack.sides) != [FINNISH, SOVIET]:
        return ["The pack needs a map, and the two sides soviet and finnish."]
    return [*factor_faults(pack.units), *_chart_faults(pack, pack.map), *scenario_faults(pack)]


def _chart_faults(pack: Pack, map: Map) -> Iterator[str]:
    yield from chart_faults(pack, _FORMS)
    barrage, terrain = pack.charts.get("barrage"), pack.charts.get("terrain")
    if barrage and any(parse_first_number(heading) is None for heading in barrage.columns[:-1]):
        yield "Chart barrage: its columns must be strengths such as 5-7, and last the massive barrage."
    if terrain is None or len(terrain.columns) != 3:
        yield "The chart terrain must have three columns: Leg, Motorized and Combat."
        return
    kinds = [
        *kinds_in_hexes(map),
        *(route.kind for route in map.routes),
        *(side.kind for side in map.hexsides),
    ]
    yield from chart_faults(
        pack, {"terrain": Form("name", COST, rows=kinds, special={terrain.columns[2]: EFFECT})}
    )
