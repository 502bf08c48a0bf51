"""Whole army lists: from text or a spreadsheet, checked against points, selector and scenario."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, combinations, repeat
from typing import NamedTuple

from msgspec.structs import replace

from pbem.engine.nodes import Key
from pbem.engine.pack import Unit
from pbem.rules.ostfront.charts import Charts
from pbem.rules.ostfront.list_lines import brandenburgers_of, matches, read_line, short_id, slug
from pbem.rules.ostfront.scenario import Force, Limit
from pbem.rules.ostfront.state import DISGUISED, IMPOSTOR, PANZERSCHRECK_CARRIER, Troop

MOST_UNITS = 60
GUISES = ("", "free", "captured", IMPOSTOR, DISGUISED)
"""The words that a line may begin with."""

_SECTION_COST = 50
_MINEFIELDS = re.compile(r"(?:([0-9]{1,4}) ?[x×] )?minefields?", re.IGNORECASE)

_HEADINGS = {
    "unit": ("unit", "units", "name", "unit-name"),
    "quality": ("quality", "experience"),
    "men": ("men", "models", "size", "strength"),
    "count": ("count", "number", "quantity", "qty"),
    "options": ("options", "option", "extras", "upgrades", "equipment", "weapons", "wargear"),
}


class Army(NamedTuple):
    troops: list[Troop]
    faults: list[Key]
    minefields: int = 0
    """The sections that it buys."""

    @property
    def cost(self) -> int:
        return sum(troop.cost for troop in self.troops) + self.minefields * _SECTION_COST


def allowance(charts: Charts, side: str) -> int:
    return charts.scenario.points * charts.scenario.forces[side].times


def may_buy(charts: Charts, side: str, profile: Unit, quality: str, guise: str) -> bool:
    """Whether some list of the side's could hold such a unit."""
    force = charts.scenario.forces[side]
    nations = {owner == side: it.nation for owner, it in charts.scenario.forces.items()}
    is_own, is_allowed = (
        guise not in ("captured", IMPOSTOR),
        charts.lists_tactics or guise not in (IMPOSTOR, DISGUISED),
    )
    if profile.style != nations[is_own] or not is_allowed:
        return False
    troops, faults = read_line(charts, side, f"{guise} {quality} {short_id(profile.id)}")
    return not faults and all(fault == ("unmounted",) for fault in _unit_faults(charts, force, troops[0]))


def may_buy_mines(charts: Charts, side: str) -> bool:
    return charts.option["minefields"] == "bought" and side in charts.scenario.defenders


def ready_list(charts: Charts, side: str) -> str:
    """The first of the scenario's own lists that can be made legal."""
    force = charts.scenario.forces[side]
    allowed = (
        lines for lines in (force.ready, *force.other_lists) if _is_legal_but_for_cost(charts, side, lines)
    )
    fitted = (_cut_to_fit(charts, side, list(lines)) for lines in allowed)
    return next((text for text in fitted if not read_army(charts, side, text).faults), "; ".join(force.ready))


def _cut_to_fit(charts: Charts, side: str, lines: list[str]) -> str:
    """For fewer points a list gives up the last units that it legally can."""
    while read_army(charts, side, "; ".join(lines)).cost > allowance(charts, side):
        backwards = range(len(lines) - 1, -1, -1)
        cuts = (cut for size in (1, 2) for cut in combinations(backwards, size))
        shorter = ([line for index, line in enumerate(lines) if index not in cut] for cut in cuts)
        legal = next((rest for rest in shorter if _is_legal_but_for_cost(charts, side, rest)), None)
        if legal is None:
            break
        lines = legal
    return "; ".join(lines)


def _is_legal_but_for_cost(charts: Charts, side: str, lines: Sequence[str]) -> bool:
    army = read_army(charts, side, "; ".join(lines))
    return len(army.faults) == (army.cost > allowance(charts, side))


def read_army(charts: Charts, side: str, text: str) -> Army:
    """The units of a list whose lines are parted by semicolons, with every fault in it."""
    force, troops, faults = charts.scenario.forces[side], list[Troop](), list[Key]()
    selector = charts.selectors[force.selector]
    lines = [line for part in text.split(";") if (line := part.strip())]
    minefields = 0
    for number, line in enumerate(lines[: MOST_UNITS + 1], 1):
        if charts.lists_tactics and (bought := _MINEFIELDS.fullmatch(line)):
            minefields += int(bought[1] or 1)
            continue
        found, wrong = read_line(charts, side, line)
        if found:
            wrong += _unit_faults(charts, force, found[0])
        faults += [("line", number, line[:50], *fault) for fault in wrong]
        troops += found
    if max(len(troops), len(lines)) > MOST_UNITS:
        return Army([], [("too-long", MOST_UNITS)])
    free = [troop for troop in troops if "free" in troop.flags]
    if len(free) > 1:
        faults.append(("one-free",))
    paid = [troop for troop in troops if "free" not in troop.flags]
    if force.free and not free:
        free = read_line(charts, side, f"free regular {force.free[0]}").troops
    for troop in free:
        troop.cost = 0
    for troop in troops:
        if short_id(troop.profile) in selector.experimental:
            troop.flags.append("experimental")
    army = Army([*paid, *free], faults, minefields)
    if army.cost > (points := allowance(charts, side)):
        faults.append(("cost", army.cost, army.cost - points, points))
    faults += _force_faults(charts, force, [_as_selected(charts, troop) for troop in paid])
    faults += _special_faults(charts, side, army)
    return army


def _as_selected(charts: Charts, troop: Troop) -> Troop:
    """An impostor takes the place of a Brandenburger squad."""
    squad = brandenburgers_of(charts, troop.side) if IMPOSTOR in troop.flags else None
    return replace(troop, profile=squad.id, slot=squad.extra["slot"], type=squad.type) if squad else troop


def _special_faults(charts: Charts, side: str, army: Army) -> Iterator[Key]:
    troops = army.troops
    squads, disguises = (sum(flag in t.flags for t in troops) for flag in ("behind-lines", DISGUISED))
    if disguises > squads:
        yield "disguises", squads, disguises
    carrier = next((troop for troop in troops if PANZERSCHRECK_CARRIER in troop.flags), None)
    if carrier and not any(troop.carries("panzerschreck") for troop in troops):
        yield "panzerschrecks", carrier.name
    if army.minefields and not may_buy_mines(charts, side):
        yield ("mines-off",)
    elif army.minefields * _SECTION_COST > (tenth := allowance(charts, side) // 10):
        yield "mines-cost", army.minefields * _SECTION_COST, tenth


def _unit_faults(charts: Charts, force: Force, troop: Troop) -> Iterator[Key]:
    selector = charts.selectors[force.selector]
    if "captured" in troop.flags:
        if charts.option["captured"] == "off":
            yield ("captured-off",)
    elif not matches(_as_selected(charts, troop), selector.units):
        yield "not-offered", selector.name
    if "free" in troop.flags and not (
        matches(troop, force.free) and troop.quality == "regular" and troop.full == 1
    ):
        yield "not-free", *force.free
    if force.mounted and troop.is_infantry and "mounted" not in troop.marks:
        yield ("unmounted",)


def _force_faults(charts: Charts, force: Force, troops: list[Troop]) -> Iterator[Key]:
    selector = charts.selectors[force.selector]
    platoons = max(1, _count(selector.limits[0], troops))
    for source, limits in ((selector.name, selector.limits), ("", force.limits)):
        for limit in limits:
            if limit.name not in force.waived:
                yield from _limit_faults(source, limit, force, troops, 1 if limit.in_all else platoons)
    for name, count in Counter(troop.name for troop in troops if "unique" in troop.flags).items():
        if count > 1:
            yield "unique", name
    if force.mounted and sum(t.is_gun for t in troops) > sum("tows" in t.flags for t in troops):
        yield ("limbers",)
    if any("teletank" in t.flags for t in troops) and not command_vehicles(troops):
        yield ("teletank",)


def command_vehicles(troops: Sequence[Troop]) -> list[Troop]:
    return [troop for troop in troops if troop.is_armoured and "teletank" not in troop.flags]


def _limit_faults(source: str, limit: Limit, force: Force, troops: list[Troop], times: int) -> Iterator[Key]:
    """`source` is the selector's name, or empty for the scenario."""
    count, least = _count(limit, troops), limit.least * times
    if count < least:
        yield "too-few", limit.name, source, least, count
    if limit.most is None:
        return
    plus = (*limit.plus, *force.plus.get(limit.name, "").split())
    most = limit.most * times + sum(matches(troop, plus) for troop in troops)
    if count > most:
        yield "too-many", limit.name, source, most, count
    elif count < most and limit.name in force.full:
        yield "not-full", limit.name, most, count


def _count(limit: Limit, troops: list[Troop]) -> int:
    return sum(
        matches(troop, limit.of) and not matches(troop, limit.but) and limit.quality in ("", troop.quality)
        for troop in troops
    )


def lines_from_rows(rows: Sequence[Sequence[str]]) -> list[str]:
    """A list's lines from the rows of a spreadsheet, or of a text file as one cell each.

    A row of headings names the columns, and any others (points, notes) are left out. Without one, a row's
    cells are read in order as the parts of a line.
    """
    cells = [[" ".join(cell.replace(";", ",").split()) for cell in row] for row in rows]
    cells = [row for row in cells if any(row) and not next(filter(None, row)).startswith("#")]
    for index, row in enumerate(cells):
        if columns := columns_of(row):
            # Options that were typed without quotes run on past the last heading.
            lines = (
                _line_from(list(zip(chain(columns, repeat("options")), row, strict=False)))
                for row in cells[index + 1 :]
            )
            return [line for line in lines if line]
    return [", ".join(filter(None, row)) for row in cells]


def columns_of(row: Sequence[str]) -> list[str]:
    """What each cell is the heading of; nothing if this is no row of headings."""
    columns = [next((key for key, names in _HEADINGS.items() if slug(c) in names), "") for c in row]
    return columns if "unit" in columns else []


def _line_from(row: list[tuple[str, str]]) -> str:
    cell = {column: re.sub(r"^([0-9]+)(?:[.,]0+)?(?:[Ee]\+?0+)?$", r"\1", text) for column, text in row}
    unit, options = cell.get("unit", ""), [text for column, text in row if column == "options"]
    says = slug(" ".join((unit, cell.get("quality", ""), *options)))
    if not slug(unit) and (not re.search("[a-z]", says) or says.startswith("total")):
        return ""
    if slug(unit) in ("total", *_HEADINGS["unit"]):
        return ""
    head = f"{cell['count']} x" if cell.get("count") else "", cell.get("quality", ""), unit or "(unnamed)"
    men = cell.get("men", "")
    parts = " ".join(filter(None, head)), f"{men} men" if men.isdecimal() else men, *options
    return ", ".join(filter(None, parts))
