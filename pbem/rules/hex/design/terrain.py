"""The terrain effects chart: a row for each kind, and columns of costs and of effects on combat."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pbem.engine.hexwar.paths import MP
from pbem.engine.hexwar.terrain import TerrainChart, kinds_in_hexes
from pbem.engine.pack import Chart, Pack
from pbem.engine.packs.faults import BadValue, Part, choose, quote
from pbem.rules.hex.design.forms import BLANKS, NUMBER, Effect, parse_number, read_effect, spelled_out
from pbem.rules.hex.design.reading import Reader
from pbem.rules.hex.design.units import Units, read_units
from pbem.rules.hex.design.words import key, look_up, plain

_NAMES = ("terrain", "tec", "terrain effects", "terrain effects chart")
_TOPICS = {
    "barrage": ("barrage", "bombardment"),
    "combat": ("combat", "defence", "defense"),
    "move": ("move", "movement", "mp", "mps", "cost"),
}
"""A column is about the first of these that its heading has a word for."""
_FILLERS = ("effect", "effects", "on", "in", "for", "to", "enter", "point", "points", "shift", "modifier")
_REMARKS = ("notes", "note", "remarks", "rule")
_MIXED = re.compile(r"[+&,]| and ")
_CLOSED = ("p", "prohibited", "impassable")
_COSTS = "Write points such as 2, +1 or 1/2; P for prohibited; - for none; or stop, road, open or max 2."


class Cost(NamedTuple):
    """One cell of a column of costs."""

    points: int | None = None
    is_closed: bool = False
    stops: bool = False
    needs_road: bool = False
    """A hex that is entered and left only along a road."""
    opens: bool = False
    """A road, bridge or ford, whatever it costs."""
    is_cap: bool = False


class Column(NamedTuple):
    heading: str
    units: Units | None


def find_chart(pack: Pack, names: Iterable[str]) -> tuple[Part, Chart] | None:
    """The chart that goes by one of these names."""
    ids = {key(id): id for id in pack.charts}
    return next(((("charts", ids[name]), pack.charts[ids[name]]) for name in names if name in ids), None)


def charted_kinds(pack: Pack) -> list[str]:
    """Those that the terrain chart has rows for, whether or not they are on the map yet."""
    found = find_chart(pack, _NAMES)
    return [key(part) for name in (found[1].rows if found else ()) for part in _MIXED.split(name)]


def read_cost(text: str) -> Cost:
    text = spelled_out(text)
    if text in BLANKS or text in _CLOSED:
        return Cost(is_closed=text in _CLOSED)
    words = [
        word.strip(",") for word in text.replace("road only", "road").split() if word not in ("mp", "and")
    ]
    numbers = [word.lstrip("+") for word in words if re.fullmatch(rf"\+?{NUMBER}", word)]
    flags = [flag in words for flag in ("stop", "road", "open", "max")]
    if len(numbers) > 1 or len(numbers) + sum(flags) != len(words) or ("max" in words and not numbers):
        raise BadValue(f"{quote(text)} is not a cost", _COSTS)
    return Cost(round(parse_number(numbers[0]) * MP) if numbers else None, False, *flags)


def _read_heading(heading: str) -> tuple[str, str]:
    """What a column is about, and the units that it names: `Move: cavalry`, `Effect on combat`."""
    words = re.findall(r"[^\s:(),]+|,", plain(heading))
    topic = next((topic for topic, names in _TOPICS.items() if set(names) & set(words)), None)
    if topic is None:
        fix = "Head it Move, Combat, Barrage, Rule or Notes; or for some units, `Move: cavalry`."
        raise BadValue("it is none that the rules read", fix)
    return topic, " ".join(word for word in words if word not in (*_TOPICS[topic], *_FILLERS, "-"))


class DesignedTerrain(TerrainChart):
    """A row for a mixed hex is keyed by its kinds in order, joined by `+`."""

    def __init__(self, reader: Reader) -> None:
        self._reader, pack = reader, reader.words.pack
        self._names = {kind: terrain.name.lower() for kind, terrain in pack.terrain.items()}
        self.rows = {}
        self.movers: list[Column] = []
        self.fighters: list[Column] = []
        """Columns that name units come before the one that does not."""
        self.cells: dict[tuple[str, str], Cost] = {}
        self.effects: dict[tuple[str, str], Effect] = {}
        self.barrage = ""
        self.part: Part = ("data", "rules")
        self.row_parts: dict[str, Part] = {}
        if found := find_chart(pack, _NAMES):
            self.part, chart = found
            self._read_headings(chart)
            self._read_rows(chart)
            self._check_kinds(chart)
            self._check_costs()
        else:
            fix = "Add charts/terrain.csv, headed Terrain, Move, Combat, with a row for each kind."
            reader.fault(self.part, "the game has no terrain chart", fix)

    def cell(self, kind: str, mover: int) -> Cost:
        return self.cells.get((kind, self.movers[mover].heading), Cost())

    def cost(self, kind: str, mover: int) -> int | None:
        cell = self.cell(kind, mover)
        return None if cell.is_closed else cell.points or 0

    def rule(self, kind: str) -> str:
        return next(
            (text for heading, text in self.rows.get(kind, {}).items() if key(heading) == "rule"), ""
        )[:30]

    def describe(self, kind: str) -> str:
        """`Move 2, artillery P, Combat 1L`: a class's cell is told only where it differs."""
        row, parts = self.rows.get(kind, {}), []
        for name, columns in (("Move", self.movers), ("Combat", self.fighters)) if row else ():
            usual = next((row[it.heading] for it in columns if not it.units), "-")
            parts += [] if plain(usual) in BLANKS else [f"{name} {usual}"]
            parts += [
                f"{it.units.text} {row[it.heading]}"
                for it in columns
                if it.units and row[it.heading] != usual
            ]
        return ", ".join(parts) or "no effect"

    def _read_headings(self, chart: Chart) -> None:
        for heading in (heading for heading in chart.columns if key(heading) not in _REMARKS):
            with self._reader.at(self.part, f"the column {quote(heading)}"):
                topic, whom = _read_heading(heading)
                column = Column(heading, read_units(whom, self._reader.words) if whom else None)
                if topic == "barrage":
                    self.barrage = heading
                else:
                    (self.fighters if topic == "combat" else self.movers).append(column)
        for columns in (self.movers, self.fighters):
            columns.sort(key=lambda column: column.units is None)
        if not self.movers or self.movers[-1].units:
            fix = "Head the costs of ordinary units with Move alone."
            self._reader.fault(self.part, "the terrain chart has no column Move", fix)

    def _read_rows(self, chart: Chart) -> None:
        reader = self._reader
        for name in chart.rows:
            kind, part = self._kind(name), (*self.part, "rows", name)
            if kind in self.rows:
                reader.fault(part, f"two rows are for {quote(name)}", "Delete one.")
            row = self.rows[kind] = {heading: chart.cell(name, heading) for heading in chart.columns}
            self.row_parts[kind] = part
            for columns in (self.movers, self.fighters):
                usual = next((row[it.heading] for it in columns if not it.units), "")
                row |= {it.heading: usual for it in columns if not row[it.heading].strip()}
            for heading, _ in self.movers:
                with reader.at(part, heading):
                    self.cells[kind, heading] = read_cost(row[heading])
            for heading in filter(None, (*(column.heading for column in self.fighters), self.barrage)):
                with reader.at(part, heading):
                    self.effects[kind, heading] = read_effect(row[heading], reader.words)

    def _kind(self, name: str) -> str:
        """A row for a kind that the map lacks does no harm, and keeps its name."""
        kinds = self._reader.words.kinds
        if kind := look_up(kinds, name):
            return kind
        parts = [look_up(kinds, part) or key(part) for part in _MIXED.split(name)]
        return "+".join(sorted(parts))

    def _check_costs(self) -> None:
        """A word that means nothing where its kind lies would be passed over in silence."""
        map = self._reader.words.board.map
        hexsides, routes = {it.kind for it in map.hexsides}, {it.kind for it in map.routes}
        ground = set(kinds_in_hexes(map))
        for (kind, heading), cost in self.cells.items():
            for word, is_idle, fix in (
                (
                    "road",
                    cost.needs_road and kind not in ground,
                    "Write P, if only roads cross it.",
                ),
                ("stop", cost.stops and kind not in ground | hexsides, "Leave it out."),
                ("max", cost.is_cap and kind not in routes, "Give the number alone."),
            ):
                if is_idle and kind in ground | hexsides | routes:
                    problem = f"{heading}: `{word}` means nothing for {quote(kind)}, as it lies on the map"
                    self._reader.fault(self.row_parts[kind], problem, fix)

    def _check_kinds(self, chart: Chart) -> None:
        map = self._reader.words.board.map
        ground = kinds_in_hexes(map)
        lines = [route.kind for route in map.routes] + [hexside.kind for hexside in map.hexsides]
        for kind in dict.fromkeys((*ground, *lines)):
            if kind not in self.rows:
                spare = [name for name in chart.rows if self._kind(name) not in self._names]
                near = choose(kind, spare)
                fix = f"{near} Spell it as the map does." if near.startswith("Did") else "Add one."
                self._reader.fault(self.part, f"the terrain chart has no row for {quote(kind)}", fix)
