"""The pack's charts, as the rules read them."""

from typing import NamedTuple

from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.hexwar.terrain import TerrainChart
from pbem.engine.pack import Pack


class Effects(NamedTuple):
    """A row of the terrain chart, but for its costs."""

    divisor: int
    die: int
    suits_armour: bool
    drop: int
    airbase: int


class Figures(NamedTuple):
    """The numbers that the base rules would give, in the order of `FIGURES`."""

    leave_zoc: int
    zoc_to_zoc: int
    overrun_cost: int
    overrun_odds: int
    rail_hexes: int
    demolition: int
    overland: int
    axis_road: int
    soviet_road: int
    salvage: int
    airfield: int
    patrol_zone: int
    extended_penalty: int
    sea_lift: int
    air_lift: int
    raid_reach: int


FIGURES = (
    "MPs to leave an enemy ZOC",
    "MPs to go from ZOC to ZOC",
    "MPs to overrun",
    "Odds to overrun",
    "Rail hexes for 1 MP",
    "MPs for others to demolish rail",
    "Overland supply line",
    "Axis road supply line",
    "Soviet road supply line",
    "Strength lost for 1 special replacement point",
    "Airfield capacity",
    "Patrol zone",
    "Air rating lost at extended range",
    "REs that a naval transport carries",
    "REs that an air transport carries",
    "Reach of a special operation",
)


class Charts:
    def __init__(self, pack: Pack) -> None:
        charts = pack.charts
        self.patrol, self.air_combat, self.aa, self.bombing, self.rolls = (
            DiceTable(charts[id]) for id in ("patrol", "air-combat", "aa", "bombing", "rolls")
        )
        self.terrain = TerrainChart(pack, ("Foot", "Motorized"))
        self.effects = {
            kind: Effects(
                int(row["Attack"]),
                int(row["Die"]),
                row["Armour"] == "yes",
                int(row["Drop"]),
                int(row["Airbase"]),
            )
            for kind, row in self.terrain.rows.items()
        }
        self.figures = Figures(*(int(charts["figures"].cell(name, "Value")) for name in FIGURES))
