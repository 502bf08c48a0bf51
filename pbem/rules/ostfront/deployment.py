"""A side's deployment, order by order, and the ordeals that come before the first turn."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal, Unreadable, fold, split_clauses, split_list
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront.army_lists import command_vehicles
from pbem.rules.ostfront.arrivals import flanks_of, may_use_sewers
from pbem.rules.ostfront.commands import parse_facing
from pbem.rules.ostfront.damage import lose_men
from pbem.rules.ostfront.deployment_options import (
    generate_boxes,
    generate_every_option,
    generate_places,
    outflanking,
)
from pbem.rules.ostfront.errata import LONG_JUMPERS
from pbem.rules.ostfront.fire_support import bombard
from pbem.rules.ostfront.fortifications import (
    build,
    building_order,
    fields_of,
    lay_mines,
    suggest_mines,
    suggest_work,
)
from pbem.rules.ostfront.morale import check_morale, destroy
from pbem.rules.ostfront.placement import (
    check_zone,
    generate_faults,
    generate_unbuilt,
    may_dig,
    pick_long_jumpers,
    place_unit,
    why_no_jump,
    why_no_room,
)
from pbem.rules.ostfront.procedures import Procedure, Question, ask, keyed, roll_all
from pbem.rules.ostfront.secrets import seal_next
from pbem.rules.ostfront.skirmish import Skirmish, names
from pbem.rules.ostfront.state import LONG_JUMP, OUTFLANKING, POOL, RESERVE, SEWER, TABLE, WAVE, Troop
from pbem.rules.ostfront.suggested_deployment import (
    deploy_rest,
    hold,
    hold_back,
    spell_holding_back,
    spots_for,
)
from pbem.rules.ostfront.transport import check_seats, embark
from pbem.rules.ostfront.victory import mark_objectives


def roll_to_dig_in(skirmish: Skirmish, side: str) -> Procedure[None]:
    if skirmish.scenario.forces[side].dug_in == "roll":
        troops = [troop for troop in skirmish.force_of(side) if troop.is_infantry]
        rolled = yield from roll_all([keyed(("spades", troop.id), side) for troop in troops])
        for troop, dice in zip(troops, rolled, strict=True):
            if dice[0] >= 4:
                troop.flags.append("may-dig")
            skirmish.report("status", f"{troop} may be dug in on 4+: {dice[0]}.", troop, dice=dice)


def deploy(skirmish: Skirmish, side: str) -> Procedure[None]:
    if not (yield from ask(Deployment(skirmish, side))):
        skirmish.state.agenda.insert(0, f"deploy {side}")


class Deployment(Question[bool]):
    """The answer is whether the side has finished."""

    rule = "2.4"
    verbs = (
        *("place", "board", "wave", "reserve", "outflank", "ambush", "dig", "spotter", "control", "jump"),
        *("build", "mines", "conceal", "auto", "end"),
    )
    edits = True

    def __init__(self, skirmish: Skirmish, side: str) -> None:
        self._skirmish, self._force = skirmish, skirmish.scenario.forces[side]
        edge = skirmish.state.edges[side]
        prompt = f"Deploy your force from the {edge} edge, or take the suggestion with `auto`; then `end`."
        super().__init__(side, prompt)

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, bool]:
        skirmish, side = self._skirmish, self.side
        if verb == "end":
            return self._end(rest, enclosure), True
        if verb == "auto":
            deploy_rest(skirmish, side)
            return verb, False
        if verb == "build":
            return build(skirmish, side, rest), False
        if verb in ("mines", "conceal"):
            return lay_mines(skirmish, side, rest, enclosure, concealed=verb == "conceal"), False
        keywords = {"place": ("at", "facing"), "spotter": ("at",), "board": ("on",)}.get(verb, ("by",))
        head, clauses = split_clauses(rest, *keywords)
        if verb in (WAVE, RESERVE):
            troops = [skirmish.find_own(name, side, self.rule) for name in split_list(rest) or [""]]
            self._hold(troops, verb)
            return f"{verb} {names(troops)}", False
        troop = skirmish.find_own(head, side, self.rule)
        return f"{verb} {troop.id} {self._arrange(verb, troop, clauses, enclosure)}".strip(), False

    def _end(self, rest: str, enclosure: Enclosure) -> str:
        skirmish, side = self._skirmish, self.side
        if skirmish.is_format_1:
            hold_back(skirmish, side)
            signed = ""
        else:
            signed = self._empty_pool(
                rest.split(";") if rest else spell_holding_back(skirmish, side), enclosure
            )
        if fault := next(chain(generate_faults(skirmish, side), generate_unbuilt(skirmish, side)), None):
            raise fault
        if not skirmish.corrects(LONG_JUMPERS):
            pick_long_jumpers(skirmish, side)
        skirmish.report("phase", f"The {skirmish.side_name(side)} side has deployed.", side=side)
        return f"end {signed}".strip()

    def _empty_pool(self, orders: Sequence[str], enclosure: Enclosure) -> str:
        """`end` is signed with the orders that found a place for the units left in the pool."""
        signed = []
        for order in orders:
            verb, _, rest = order.strip().partition(" ")
            if verb not in ("board", WAVE, RESERVE):
                raise Unreadable(f"{order.strip()[:40]!r} cannot follow `end`", "Order `end` alone.")
            signed.append(self.read(verb, rest, enclosure)[0])
        if left := [troop for troop in self._skirmish.force_of(self.side) if troop.where == POOL]:
            raise Illegal(self.rule, f"these are not deployed: {names(left)}", "Order `end` alone.")
        return "; ".join(signed)

    def _arrange(self, verb: str, troop: Troop, clauses: dict[str, str], enclosure: Enclosure) -> str:
        """An order for one unit. Gives the clauses that are to be signed."""
        skirmish = self._skirmish
        if verb == "place":
            return self._place(troop, clauses)
        if verb == "outflank":
            return self._outflank(troop, fold(clauses.get("by", "")), enclosure)
        if verb == "board":
            vehicle = skirmish.find_own(clauses.get("on", ""), self.side, "5.6")
            check_seats(skirmish, troop, vehicle)
            troop.order = ""
            embark(skirmish, troop, vehicle)
            return f"on {vehicle.id}"
        if verb == "spotter":
            if "spotter" not in troop.flags:
                raise Illegal("2.7", f"{troop} has no spotter")
            troop.spotter = parse_point(clauses.get("at", ""))
            check_zone(skirmish, troop, troop.spotter, forward=True)
            skirmish.report("place", f"The spotter of {troop} is at {format_point(troop.spotter)}.", troop)
            return f"at {format_point(troop.spotter)}"
        if verb == "control":
            vehicle = skirmish.find_own(clauses.get("by", ""), self.side, "14.3")
            if "teletank" not in troop.flags or not command_vehicles([vehicle]):
                raise Illegal("14.3", "a teletank is controlled from an armoured vehicle that has a crew")
            troop.link = vehicle.id
            skirmish.report("place", f"{troop} is controlled from {vehicle}.", troop)
            return f"by {vehicle.id}"
        self._toggle(verb, troop)
        return ""

    def _place(self, troop: Troop, clauses: dict[str, str]) -> str:
        skirmish, at = self._skirmish, parse_point(clauses.get("at", ""))
        facing = parse_facing(clauses["facing"]) if "facing" in clauses else None
        check_zone(skirmish, troop, at, forward="forward" in troop.flags)
        if problem := why_no_room(skirmish, troop, at):
            raise Illegal("5.3", f"{troop} has no room at {format_point(at)}: {problem}")
        place_unit(skirmish, troop, at, facing)
        return f"at {format_point(at)} facing {troop.facing}"

    def _hold(self, troops: Sequence[Troop], where: str) -> None:
        if where == WAVE and self._force.wave == "none":
            raise Illegal("2.5", "your side has no first wave in this scenario")
        for troop in troops:
            hold(self._skirmish, troop, where)

    def _outflank(self, troop: Troop, edge: str, enclosure: Enclosure) -> str:
        skirmish, flanks = self._skirmish, flanks_of(self._skirmish, self.side)
        if self._force.outflank == "no":
            raise Illegal("5.9", "your units may not outflank in this scenario")
        if edge == SEWER and not may_use_sewers(skirmish, troop):
            raise Illegal("13.3", "only squads, headquarters and snipers use the sewers, and only in a city")
        if edge not in ("", SEWER, *flanks):
            raise Unreadable(f"{edge[:40]!r} is not one of your flanks", f"Choose from: {', '.join(flanks)}.")
        flank = edge if edge == SEWER else seal_next(skirmish, self.side, enclosure, "flank", edge or None)
        hold(skirmish, troop, OUTFLANKING)
        troop.flank = flank
        return f"by {SEWER}" if edge == SEWER else ""

    def _toggle(self, verb: str, troop: Troop) -> None:
        skirmish = self._skirmish
        if verb == "ambush":
            if "hidden" not in troop.marks:
                raise Illegal("2.6", f"{troop} is not hidden, and cannot start in Ambush")
            troop.order = "" if troop.order else verb
            skirmish.report(
                "place", f"{troop} {'starts' if troop.order else 'does not start'} in Ambush.", troop
            )
        elif verb == "jump":
            self._toggle_jump(troop)
        elif not may_dig(skirmish, troop):
            raise Illegal("10.1", f"{troop} may not start dug in")
        else:
            was = "dug-in" in troop.marks
            if was:
                troop.unmark("dug-in")
            else:
                troop.mark("dug-in")
            skirmish.report("place", f"{troop} is {'not dug in' if was else 'dug in'}.", troop)

    def _toggle_jump(self, troop: Troop) -> None:
        if LONG_JUMP in troop.flags:
            troop.flags.remove(LONG_JUMP)
            self._skirmish.report("place", f"{troop} does not make the Long Jump.", troop)
        elif problem := why_no_jump(self._skirmish, troop):
            raise Illegal("14.2", f"{troop} cannot make the Long Jump: {problem}")
        else:
            troop.flags.append(LONG_JUMP)
            self._skirmish.report("place", f"{troop} makes the Long Jump.", troop)

    def _next_step(self) -> Option:
        """What the suggestion still asks for, once works and mines are laid."""
        skirmish, side = self._skirmish, self.side
        trial = skirmish.trial()
        deploy_rest(trial, side)
        if trial.state != skirmish.state:
            return Option("auto")
        if any(generate_unbuilt(skirmish, side)):
            return suggest_mines(skirmish, side, Enclosure()) or Option("auto")
        held = [troop for troop in skirmish.force_of(side) if troop.where in (POOL, RESERVE)]
        if not held or self._force.outflank != "must":
            return Option("end")
        flanks = flanks_of(skirmish, side)
        return outflanking(held[0], flanks[len(held) % len(flanks)])

    def suggest(self, enclosure: Enclosure) -> str:
        skirmish, side = self._skirmish, self.side
        if work := suggest_work(skirmish, side):
            return building_order(work).order
        return (suggest_mines(skirmish, side, enclosure) or self._next_step()).order

    def options(self, about: str) -> list[Option]:
        skirmish, side = self._skirmish, self.side
        if about:
            return list(self._generate_likely(skirmish.find_own(about, side, self.rule)))
        options = []
        with suppress(Illegal):  # The force is too large for the suggestion, and must be placed by hand.
            options.append(self._next_step())
        if work := suggest_work(skirmish, side):
            options.append(building_order(work))
        if not fields_of(skirmish, side) and (mines := suggest_mines(skirmish, side, Enclosure())):
            options.append(mines)
        if waiting := next((troop for troop in skirmish.force_of(side) if troop.where == POOL), None):
            options += self._generate_likely(waiting)
        return list(dict.fromkeys(options))

    def _generate_likely(self, troop: Troop) -> Iterator[Option]:
        for area in self._force.areas:
            yield from islice(
                generate_places(self._skirmish, troop, spots_for(self._skirmish, troop, area)), 2
            )
        yield from generate_boxes(self._skirmish, troop)

    def options_for(self, unit: str) -> Iterable[Option]:
        return generate_every_option(self._skirmish, self._skirmish.troop[unit])

    def drag(self, unit: str, path: Sequence[str]) -> str:
        if path[-1] in (WAVE, RESERVE):
            return f"{path[-1]} {unit}"
        if path[-1] in self._skirmish.charts.pack.boxes:
            hint = "To outflank, right-click the unit and name its edge."
            raise Illegal(self.rule, "a unit starts on the table, in the first wave or in reserve", hint)
        return f"place {unit} at {path[-1]}"


def suffer_opening_losses(skirmish: Skirmish, side: str) -> Procedure[None]:
    """Frostbite, and the preparatory bombardment."""
    force = skirmish.scenario.forces[side]
    if side == skirmish.sides[0]:
        mark_objectives(skirmish)
    for troop in skirmish.force_of(side) if force.frostbite and skirmish.scenario.snow else ():
        outdoors = skirmish.bearer(troop).where == TABLE and not skirmish.building(skirmish.bearer(troop).at)
        for _ in range(force.frostbite if outdoors else 1):
            if troop.is_in_play and (margin := (yield from check_morale(skirmish, troop, "frostbite"))):
                yield from _freeze(skirmish, troop, margin)
    if force.bombarded != "no":
        yield from bombard(skirmish, side)


def _freeze(skirmish: Skirmish, troop: Troop, margin: int) -> Procedure[None]:
    if not troop.is_vehicle:
        yield from lose_men(skirmish, troop, margin)
    elif troop.where == TABLE:
        troop.mark("immobilised")
        skirmish.report("status", f"{troop} is frozen fast, and immobilised.", troop)
    else:
        destroy(skirmish, troop, "is frozen fast off the table, and lost")
