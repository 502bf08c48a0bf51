"""Where Germany's minor allies may be employed (33.65)."""

from collections.abc import Iterable

from pbem.engine.grid import Hex
from pbem.engine.orders import Ban
from pbem.rules.wwm42.map import SOVIET_UNION
from pbem.rules.wwm42.rules import WarRules

RULE = "33.65"

_SOUTHERN_ALLIES = {
    "rumanian": (("rumania",), "Orel"),
    "hungarian": (("hungary", "poland"), "Vitebsk"),
    "slovak": (("slovakia", "poland"), "Vitebsk"),
}
"""The countries open to each, and the city whose row is its northern limit in the Soviet Union."""

RESTRICTED = ("finnish", *_SOUTHERN_ALLIES, "italian", "spanish")


def area_ban(game: WarRules, id: str, hex: Hex) -> Ban | None:
    """Why a unit may not stand in, pass through or attack a hex. The sea is open to all."""
    nation = game.forces.nation(id)
    if nation not in RESTRICTED or not (country := game.map.country.get(hex)):
        return None
    if nation == "finnish":
        if country == "finland" or (country in SOVIET_UNION and hex in game.map.finnish_reach):
            return None
        return Ban(
            RULE, "Finns serve only in Finland, and in the Soviet Union within 5 hexes of its 1939 border"
        )
    if nation in _SOUTHERN_ALLIES:
        homes, limit = _SOUTHERN_ALLIES[nation]
        if country in homes or (country in SOVIET_UNION and game.map.row(hex) >= game.map.row(limit)):
            return None
        where = f"{', '.join(map(str.capitalize, homes))} and the Soviet Union from {limit}'s row southward"
        return Ban(RULE, f"{nation.capitalize()} units serve only in {where}")
    return (
        Ban(RULE, f"{nation.capitalize()} units may not serve in Finland") if country == "finland" else None
    )


def open_to(game: WarRules, id: str, hexes: Iterable[Hex]) -> list[Hex]:
    return [hex for hex in hexes if not area_ban(game, id, hex)]
