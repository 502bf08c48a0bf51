"""Before anyone deploys: the table is agreed, the army lists are exchanged, and the ground is chosen."""

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal, Unreadable, fold
from pbem.engine.pack import Shape
from pbem.engine.tabletop.geometry import INCH, Outline, Point, distance
from pbem.engine.tabletop.notation import format_path, format_point, parse_path, parse_point
from pbem.engine.tabletop.table import OPPOSITE
from pbem.next_steps import Action
from pbem.rules.ostfront.army_lists import allowance, command_vehicles, read_army, ready_list
from pbem.rules.ostfront.errata import LARGE_BUILDINGS
from pbem.rules.ostfront.procedures import Pick, Procedure, Question, ask, keyed, roll_all
from pbem.rules.ostfront.secrets import Forfeit, reveal, seal
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import Work
from pbem.rules.ostfront.wording import count_of, word_fault

ARMY = "army"

_MOST_SHAPES = 200
_LARGEST_BUILDING = 8 * INCH
_LINES = ("obstacle", "roadblock")


def muster(skirmish: Skirmish, side: str) -> Procedure[None]:
    state = skirmish.state
    if not (yield from ask(Muster(skirmish, side))):
        state.agenda.insert(0, f"muster {side}")
    elif (
        state.proposal is not None
        and skirmish.option["ground"] == "on"
        and side == skirmish.scenario.smaller_side
    ):
        _settle_terrain(skirmish, side, agreed=True)
    elif state.proposal is not None:
        state.agenda.insert(0, f"agree {skirmish.enemy(side)}")


class Muster(Question[bool]):
    """The answer is whether the list is now sealed."""

    rule = "1.1"
    verbs = ("army", "terrain")

    def __init__(self, skirmish: Skirmish, side: str) -> None:
        self._skirmish = skirmish
        points = allowance(skirmish.charts, side)
        super().__init__(side, f"Seal an army list of {points} points, after any changes to the terrain.")

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, bool]:
        skirmish = self._skirmish
        if verb == "terrain":
            return _change_terrain(skirmish, self.side, rest), False
        text = ready_list(skirmish.charts, self.side) if fold(rest) == "ready" else rest
        if text and (faults := read_army(skirmish.charts, self.side, text).faults):
            listed = "".join(f"\n      {word_fault(fault)}" for fault in faults)
            problem = f"the army list has {count_of(len(faults), 'fault')}:{listed}"
            raise Illegal(self.rule, problem, Action.OPTIONS("See what you can buy.", "units"))
        seal(skirmish, self.side, enclosure, ARMY, text or None)
        skirmish.report("army", f"The {skirmish.side_name(self.side)} army list is sealed.", side=self.side)
        return verb, True

    def options(self, about: str) -> list[Option]:
        charts = self._skirmish.charts
        if not about:
            return [Option("army ready", ready_list(charts, self.side))]
        nation = charts.scenario.forces[self.side].nation
        columns = ("cost", "man", "most", "options", "year")
        return [
            Option(f"army ...; {unit.id.partition('-')[2]}", f"{unit.name}: {facts}")
            for unit in charts.pack.units
            if unit.style == nation
            if (facts := ", ".join(f"{key} {unit.extra[key]}" for key in columns if key in unit.extra))
        ]


def _change_terrain(skirmish: Skirmish, side: str, text: str) -> str:
    state, (word, _, rest) = skirmish.state, text.partition(" ")
    shapes = list(skirmish.tabletop.shapes if state.proposal is None else state.proposal)
    if fold(word) == "remove":
        point = parse_point(rest.removeprefix("at "))
        found = [s for s in shapes if Outline(s.points, s.closed).is_near(point, 0 if s.closed else INCH)]
        if not found:
            raise Illegal("2.1", f"there is no piece of terrain at {format_point(point)}")
        gone = found[-1]
        shapes.remove(gone)
        bounds = [
            b.of for force in skirmish.scenario.forces.values() for area in force.areas for b in area.bounds
        ]
        is_last = gone.kind in bounds and all(shape.kind != gone.kind for shape in shapes)
        if is_last or (gone.name and gone.kind != "building"):
            raise Illegal("2.1", f"the scenario needs that {gone.kind}")
        order, change = f"remove {format_point(point)}", f"removing the {gone.kind} at {format_point(point)}"
    else:
        shapes.append(added := _parse_shape(skirmish, fold(word), rest, shapes))
        order = f"{added.kind} {format_path(added.points)}"
        change = f"adding {order}"
    state.proposal = shapes
    skirmish.report("terrain", f"The {skirmish.side_name(side)} player proposes {change}.", side=side)
    return f"terrain {order}"


def terrain_kinds(skirmish: Skirmish) -> list[str]:
    """Those that a player may add to the table."""
    return [name for name in skirmish.charts.terrain_effects if name != "bunker"]


def _parse_shape(skirmish: Skirmish, kind: str, corners: str, shapes: list[Shape]) -> Shape:
    kinds = terrain_kinds(skirmish)
    if kind not in kinds:
        raise Unreadable(f"{kind[:40]!r} is not a kind of terrain", f"Choose from: {', '.join(kinds)}.")
    points, closed = parse_path(corners), skirmish.charts.terrain_effects[kind].going not in _LINES
    least = 3 if closed else 2
    if len(set(points)) < least or not all(map(skirmish.table.holds, points)):
        raise Illegal("2.1", f"a {kind} needs {least} corners or more, all on the table")
    if len(shapes) >= _MOST_SHAPES:
        raise Illegal("2.1", f"a table holds at most {_MOST_SHAPES} pieces of terrain")
    names = (f"B{number}" for number in range(1, _MOST_SHAPES + 2))
    name = next(name for name in names if all(shape.name != name for shape in shapes))
    return Shape(kind, tuple(points), name if kind == "building" else "", closed)


def agree(skirmish: Skirmish, side: str) -> Procedure[None]:
    prompt = "Agree to the changes to the terrain, or pass to keep the table as it was."
    agreed = yield from ask(Pick(side, "2.1", prompt, {"agree": True, "pass": False}))
    _settle_terrain(skirmish, side, agreed=agreed)


def _settle_terrain(skirmish: Skirmish, side: str, *, agreed: bool) -> None:
    state = skirmish.state
    state.shapes, state.proposal = state.proposal if agreed else state.shapes, None
    skirmish.forget_terrain()
    skirmish.report(
        "terrain", f"The changes to the terrain are {'agreed' if agreed else 'declined'}.", side=side
    )


def open_list(skirmish: Skirmish, side: str) -> Procedure[None]:
    text = (yield from reveal(skirmish, side, [ARMY], "Reveal your army list."))[ARMY]
    army = read_army(skirmish.charts, side, text)
    if army.faults:
        raise Forfeit("illegal-list", side, fault=army.faults[0])
    skirmish.report("army", f"The {skirmish.side_name(side)} list, {army.cost} points: {text}.", side=side)
    if army.minefields:
        skirmish.state.bought[side] = army.minefields
    for troop in army.troops:
        skirmish.enlist(troop)
    for troop in army.troops:
        if "teletank" in troop.flags:
            troop.link = command_vehicles(army.troops)[0].id
    for troop in skirmish.state.troops:
        if "vengeance" in troop.flags and skirmish.fields(skirmish.enemy(troop.side), "ss"):
            troop.flags += [flag for flag in ("fanatics", "tough-fighters") if flag not in troop.flags]


def choose_ground(skirmish: Skirmish, _: str) -> Procedure[None]:
    """The picker takes an edge. Then hills or objectives are placed, and both sides deploy."""
    scenario, state = skirmish.scenario, skirmish.state
    if skirmish.corrects(LARGE_BUILDINGS):
        _divide_buildings(skirmish)
    picker = (yield from roll_off(skirmish)) if scenario.picker == "roll-off" else scenario.picker
    if picker:
        usual = scenario.forces[picker].edge
        edges = {f"edge {edge}": edge for edge in sorted(scenario.edges, key=lambda edge: edge != usual)}
        edge = yield from ask(Pick(picker, "2.2", "Pick your table edge.", edges))
        state.edges = {side: edge if side == picker else OPPOSITE[edge] for side in skirmish.sides}
        skirmish.report("place", f"The {skirmish.side_name(picker)} side takes the {edge} edge.", side=picker)
        state.agenda += [
            f"hill {skirmish.enemy(picker) if index else picker}" for index in range(scenario.hills)
        ]
        state.agenda += [f"objective {picker}"] * scenario.objectives
    first = scenario.first or (skirmish.enemy(picker) if scenario.hills else picker) or skirmish.sides[0]
    for side in (first, skirmish.enemy(first)):
        state.agenda += [f"spades {side}", f"deploy {side}"]
    state.agenda += [*(f"ordeal {side}" for side in skirmish.sides), "turn"]


def _divide_buildings(skirmish: Skirmish) -> None:
    shapes = []
    for shape in skirmish.tabletop.shapes:
        parts = Outline(shape.points).divide(_LARGEST_BUILDING) if shape.kind == "building" else []
        if len(parts) < 2:
            shapes.append(shape)
            continue
        shapes += (Shape(shape.kind, tuple(part), f"{shape.name}-{n}") for n, part in enumerate(parts, 1))
        skirmish.report("terrain", f"{shape.name} is large, and counts as {len(parts)} buildings.")
    if len(shapes) > len(skirmish.tabletop.shapes):
        skirmish.state.shapes = shapes
        skirmish.forget_terrain()


def roll_off(skirmish: Skirmish) -> Procedure[str]:
    while True:
        (first,), (second,) = yield from roll_all([keyed(("roll-off",), side) for side in skirmish.sides])
        names = [skirmish.side_name(side) for side in skirmish.sides]
        skirmish.report(
            "place", f"The roll-off: {names[0]} {first}, {names[1]} {second}.", dice=(first, second)
        )
        if first != second:
            return skirmish.sides[0] if first > second else skirmish.sides[1]


def place_hill(skirmish: Skirmish, side: str) -> Procedure[None]:
    at = yield from ask(_Marker(skirmish, side, "hill"))
    name = f"H{len(skirmish.state.works) + 1}"
    skirmish.state.works.append(Work("hill", at, name=name))
    skirmish.forget_terrain()
    skirmish.report("place", f"Hill {name} is at {format_point(at)}.", side=side)


def place_objective(skirmish: Skirmish, side: str) -> Procedure[None]:
    at = yield from ask(_Marker(skirmish, side, "objective"))
    number = len(skirmish.state.objectives) + 1
    skirmish.add_objective(f"objective-{number}", at)
    skirmish.report("place", f"The marker for objective {number} is at {format_point(at)}.", side=side)


class _Marker(Question[Point]):
    rule = "2.2"

    def __init__(self, skirmish: Skirmish, side: str, verb: str) -> None:
        self._skirmish, self.verbs = skirmish, (verb,)
        if verb == "hill":
            self._where = "more than 18 inches from your edge, and 6 inches clear of the others"
        elif skirmish.state.objectives:
            self._where = "in a far quarter of the table that has none"
        else:
            self._where = "within 6 inches of the centre"
        super().__init__(side, f"Place one {verb} {self._where}.")

    def _fits(self, at: Point) -> bool:
        skirmish, table = self._skirmish, self._skirmish.table
        if self.verbs == ("hill",):
            apart = skirmish.charts.size_of("hill")[0] + 6 * INCH
            is_clear = all(distance(at, work.at) >= apart for work in skirmish.state.works)
            return is_clear and table.depth_from(skirmish.state.edges[self.side], at) > 18 * INCH
        if not skirmish.state.objectives:
            return distance(at, table.centre) <= 6 * INCH
        _central, *far = skirmish.state.objectives
        is_taken = any(table.quarter(objective.at) == table.quarter(at) for objective in far)
        return not skirmish.is_in_half(self.side, at) and not is_taken

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, Point]:
        at = parse_point(rest.removeprefix("at "))
        if not (self._skirmish.table.holds(at) and self._fits(at)):
            raise Illegal(self.rule, f"the {verb} must be on the table, {self._where}")
        return f"{verb} at {format_point(at)}", at

    def options(self, about: str) -> list[Option]:
        skirmish, (x, y) = self._skirmish, self._skirmish.table.centre
        ideals = [(x, y), (x // 2, y), (x * 3 // 2, y)] if self.verbs == ("hill",) else [(x, y)]
        ideals += [(x * across // 2, y * down // 2) for across in (1, 3) for down in (1, 3)]
        spots = [spot for spot in ideals if self._fits(spot)] or [s for s in skirmish.grid if self._fits(s)][
            :4
        ]
        return [Option(f"{self.verbs[0]} at {place}", path=(place,)) for place in map(format_point, spots)]
