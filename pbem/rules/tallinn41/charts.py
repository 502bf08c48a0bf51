"""The pack's charts, as the rules read them."""

from typing import NamedTuple

from pbem.engine.hexwar.charts import DiceTable
from pbem.engine.hexwar.terrain import TerrainChart
from pbem.engine.pack import Pack
from pbem.rules.tallinn41.scenario import GROUPS

PORTS = ("anchorage", "minor-port", "major-port")
ROADS = ("main-road", "road")
MOVERS = ("Foot", "Motorized", "Foot in mud", "Motorized in mud")


class Values(NamedTuple):
    """The chart `values`, whose row names are these with spaces."""

    points_to_win: int
    axis_steps_per_point: int
    stacking_limit: int
    zone_of_control_cost: int
    reaction_range: int
    modifier_limit: int
    retreat_length: int
    supply_range: int
    supply_range_in_mud: int
    strongpoints_per_turn: int


class Group(NamedTuple):
    price: int
    first_turn: int
    replacements: int


VALUE_ROWS = [field.replace("_", " ").capitalize() for field in Values._fields]
GROUP_COLUMNS = ("Price", "First turn", "Replacement points")


class Charts:
    """The charts of a pack in which `pack_faults` finds nothing wrong."""

    def __init__(self, pack: Pack) -> None:
        self._charts = charts = pack.charts
        self.terrain = TerrainChart(pack, MOVERS)
        self.air_combat = DiceTable(charts["air-combat"])
        self.values = Values(*(int(charts["values"].cell(row, "Value")) for row in VALUE_ROWS))
        self.groups = {
            group: Group(*(int(charts["groups"].cell(group, column)) for column in GROUP_COLUMNS))
            for groups in GROUPS.values()
            for group in groups
        }

    def read(self, chart: str, total: int, column: str = "Result") -> str:
        """The result of a die roll; nothing for a dash."""
        result = DiceTable(self._charts[chart]).under(column, total)
        return "" if result == "-" else result

    def air_column(self, advantage: int) -> str:
        return self.air_combat.columns[self.air_combat.column_of(advantage)]

    def capacity(self, port: str) -> int | None:
        """In stacking points; None if it is unlimited."""
        text = self._charts["ports"].cell(port, "Capacity")
        return int(text) if text.isdigit() else None

    def tallinn_points(self, turn: int) -> int:
        return int(self._charts["victory"].cell(str(turn), "Points"))
