"""War Without Mercy as a player meets it: the orders, and the help with them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pbem.engine.enclosure import Enclosure
from pbem.engine.grid import Hex
from pbem.engine.hexwar.game import refuse_more, split_destination
from pbem.engine.hexwar.verbs import ADVANCES
from pbem.engine.nodes import Menu
from pbem.engine.orders import Ban, Illegal, Unreadable, fold, parse_hex, parse_hexes, split_clauses
from pbem.engine.pack import Pack
from pbem.rules.wwm42 import (
    air,
    construction,
    display,
    layout,
    muster,
    navy,
    operations,
    options,
    partisans,
    player,
    rail,
    replacements,
)
from pbem.rules.wwm42.errata import ERRATA, GUARDED_ADVANCE
from pbem.rules.wwm42.faults import generate_faults
from pbem.rules.wwm42.format1 import FORMAT_1
from pbem.rules.wwm42.kinds import AIRFIELD, PARTISAN, SHIPS, WINGS, WORKS
from pbem.rules.wwm42.phases import WarPhases
from pbem.rules.wwm42.rulebook import RULES
from pbem.rules.wwm42.sequence import ADMINISTRATIVE, REINFORCEMENT
from pbem.rules.wwm42.verbs import POLICIES, VERBS
from pbem.rules.wwm42.victory import ENDINGS, TOURNAMENT


class WarWithoutMercy(WarPhases):
    rules = RULES
    revision = 2
    errata = ERRATA
    endings = ENDINGS
    format_1 = FORMAT_1
    verbs = VERBS
    policies = POLICIES
    former_policies = {GUARDED_ADVANCE: ADVANCES}
    listing = options.WarListing
    prompt = options.prompt
    hex_status = display.hex_status
    marks = display.marks
    facts = display.facts
    bid_terms = TOURNAMENT

    @classmethod
    def pack_faults(cls, pack: Pack) -> list[str]:
        return list(generate_faults(pack))

    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        if verb not in ("plan", "launch", "cancel"):
            return super().obey(side, verb, rest, enclosure)
        self.check_verb(verb)
        if verb == "plan":
            name, clauses = split_clauses(rest, "at", "to")
            target = parse_hex(self.grid, " ".join(clauses.values())) if clauses else None
            return operations.plan(self, self.one_unit(side, name), target, enclosure)
        if verb == "cancel":
            return operations.cancel(self, self.one_unit(side, rest, on_map=False), enclosure)
        name, clauses = self._split_means(rest, "by", "via")
        id = self.one_unit(side, name, on_map=False)
        course = parse_hexes(self.grid, clauses["via"]) if "via" in clauses else []
        return operations.launch(self, id, enclosure, self._carrier_named(side, clauses), course)

    def menus(self) -> Iterable[Menu]:
        return (*super().menus(), options.BY_COURSE)

    # Setting up and reinforcing

    def place(self, units: Sequence[str], hex: Hex) -> None:
        if self.phase.id == REINFORCEMENT:
            replacements.bring_on(self, units, hex)
        else:
            self.state.moved += [id for id in units if id not in self.state.moved]
            super().place(units, hex)

    def auto_orders(self, side: str, enclosure: Enclosure) -> Iterator[str]:
        self.check_verb("auto")
        if self.phase.setup:
            yield from self._orders_for(layout.suggest_layout(self))
        if self.is_partisan_time():
            yield from (f"place {id} at {hex}" for id, hex in partisans.suggest_hexes(self).items())

    def _orders_for(self, where: Mapping[str, Hex]) -> Iterator[str]:
        """Take up all that is to move, and the wings on airfields that do; then fill each hex at one go."""
        forces, placed = self.forces, self.state.moved
        moving = [id for id in placed if forces.kind[id] != PARTISAN and where.get(id) != forces.place(id)]
        fields = [forces.place(id) for id in forces.only(moving, AIRFIELD)]
        moving += [
            id for id in forces.only(placed, *WINGS) if forces.place(id) in fields and id not in moving
        ]
        if moving:
            yield f"aside {', '.join(moving)}"
        yield from (f"place {', '.join(units)} at {hex}" for hex, units in self._changes(where).items())

    def obey_auto(self, side: str, rest: str) -> str:
        """Format 1 signs this bare, so what it does there can never change."""
        refuse_more("auto", rest)
        if self.phase.setup:
            self._adopt(layout.suggest_layout(self))
        for id, hex in (partisans.suggest_hexes(self) if self.is_partisan_time() else {}).items():
            self.place([id], hex)
        return "auto"

    def _adopt(self, where: Mapping[str, Hex]) -> None:
        if spare := [id for id in self.state.moved if id not in where]:
            muster.take_up(self, spare)
        for hex, units in self._changes(where).items():
            self.place(units, hex)

    def _changes(self, where: Mapping[str, Hex]) -> dict[Hex, list[str]]:
        stacks: dict[Hex, list[str]] = {}
        for id, hex in where.items():
            if hex != self.forces.place(id):
                stacks.setdefault(hex, []).append(id)
        return stacks

    def obey_aside(self, side: str, rest: str) -> str:
        return muster.lay_aside(self, self.own_units(side, rest))

    def obey_split(self, side: str, rest: str) -> str:
        return muster.break_down(self, self.one_unit(side, rest, on_map=False))

    def obey_siberian(self, side: str, rest: str) -> str:
        return muster.name_siberians(self, self.own_units(side, rest, on_map=False))

    def obey_replace(self, side: str, rest: str) -> str:
        return replacements.replace(self, self.own_units(side, rest))

    def obey_build(self, side: str, rest: str) -> str:
        name, place = split_destination(rest)
        hex, kind = parse_hex(self.grid, place), fold(name).removeprefix("an ").removeprefix("a ")
        if kind in WORKS:
            return construction.build(self, kind, hex)
        id = self.one_unit(side, name, on_map=False)
        if self.forces.kind[id] not in WORKS:
            raise Unreadable(f"{id} is neither a fort nor an airfield")
        return construction.build(self, self.forces.kind[id], hex, id)

    # Moving

    def obey_move(self, side: str, rest: str) -> str:
        names, places = split_destination(rest)
        units = self.own_units(side, names)
        wings, ships = self.forces.only(units, *WINGS), self.forces.only(units, *SHIPS)
        if (wings or ships) not in ([], units):
            fix = "Give each its own order; `ship` carries ground units by sea."
            raise Illegal("S3", "wings, ships and ground units do not move together", fix)
        if wings:
            return air.rebase(self, wings, parse_hexes(self.grid, places)[-1])
        return super().obey_move(side, rest)

    def obey_rail(self, side: str, rest: str) -> str:
        names, places = split_destination(rest)
        return rail.move_by_rail(self, self.own_units(side, names), parse_hexes(self.grid, places))

    def obey_ship(self, side: str, rest: str) -> str:
        voyage, clauses = split_clauses(rest, "by")
        names, places = split_destination(voyage)
        wanted, units = self._carrier_named(side, clauses), self.own_units(side, names)
        course = (
            [parse_hex(self.grid, places)] if self.edition.is_format_1 else parse_hexes(self.grid, places)
        )
        return navy.transport(self, units, course, wanted)

    def obey_airlift(self, side: str, rest: str) -> str:
        name, clauses = self._split_means(rest, "by")
        return air.airlift(self, self.one_unit(side, name), self._carrier_named(side, clauses))

    def _split_means(self, text: str, *words: str) -> tuple[str, dict[str, str]]:
        """Cut off the clauses that name a carrier or its course. Format 1 signs neither, so takes none."""
        return (text, {}) if self.edition.is_format_1 else split_clauses(text, *words)

    def _carrier_named(self, side: str, clauses: Mapping[str, str]) -> list[str]:
        return [self.one_unit(side, clauses["by"])] if "by" in clauses else []

    # Fighting

    def obey_interdict(self, side: str, rest: str) -> str:
        target, clauses = split_clauses(rest, "with")
        hex = parse_hex(self.grid, target)
        return air.interdict(self, hex, self.own_units(side, clauses.get("with", "")))

    # Help for the player

    def idle_ban(self, units: Sequence[str]) -> Ban:
        wings = self.forces.only(filter(self.forces.is_on_map, units), *WINGS)
        if not wings or "move" not in self.phase.verbs or self.state.pending:
            return super().idle_ban(units)
        flown = (air.mission_ban(self, id, self.forces.place(id)) for id in wings)
        return next(filter(None, flown), Ban(air.RULE, "no base or target that they can share is in range"))

    def drag(self, units: Sequence[str], path: Sequence[str]) -> str:
        names, end = ", ".join(units), path[-1]
        if end not in self.grid.cells:
            return f"aside {names}" if self.phase.setup else super().drag(units, path)
        if self.phase.id == ADMINISTRATIVE and self.forces.only(units, *WORKS):
            return f"build {names} at {end}"
        return f"place {names} at {end}" if "place" in self.phase.verbs else super().drag(units, path)

    def suggest(self, enclosure: Enclosure) -> str:
        return player.suggest(self)

    def tracks(self) -> dict[str, str]:
        return {"month": self.turn_name(), "weather": self.state.weather} if self.state.turn else {}

    def breaches(self) -> list[str]:
        return [*super().breaches(), *display.generate_breaches(self)]
