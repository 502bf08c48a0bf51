"""Telling a player what can be done now."""

from collections.abc import Iterable, Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.options import Listing
from pbem.engine.hexwar.spelling import aimed_at, along, for_units, placed_at
from pbem.engine.nodes import Menu, Option
from pbem.engine.queries import Detail
from pbem.rules.wwm42 import (
    air,
    construction,
    deployment,
    muster,
    navy,
    operations,
    partisans,
    rail,
    replacements,
)
from pbem.rules.wwm42.kinds import (
    AIR_TRANSPORT,
    AIRBORNE,
    BOMBERS,
    GROUND,
    LEADER,
    SHIPS,
    WINGS,
    WORKS,
    Armies,
)
from pbem.rules.wwm42.phases import WarPhases
from pbem.rules.wwm42.sequence import ADMINISTRATIVE, COMBAT, MOVEMENT, REINFORCEMENT
from pbem.rules.wwm42.state import OUT_OF_SUPPLY, SOVIET

BY_COURSE = Menu("By sea, on this course", "ship {units} to {path}")

_STEPS = (
    "forts, airfields, wings, and one ground unit in each front-line hex",
    "each front's forces, but for the few that may be laid aside",
    "all that is left, with the panzer groups by their cities",
    "the forces that were laid aside",
    "the reserves and the partisans",
)


def prompt(game: WarPhases) -> str:
    phase = game.phase
    if phase.setup:
        forces = _STEPS[game.state.phase]
        return f"{phase.name}: `place` {forces}, or take the suggestion with `auto`; then `end`."
    unasked = () if operations.due(game) else ("launch", "cancel")
    verbs = ", ".join(f"`{verb}`" for verb in phase.verbs if verb not in unasked)
    return f"{phase.name}: {verbs}, then `end`{' to roll the dice' if game.state.attacks else ''}."


class WarListing(Listing[WarPhases]):
    forces: Armies

    def __iter__(self) -> Iterator[Option]:
        lists = {
            REINFORCEMENT: self.reinforcement,
            ADMINISTRATIVE: self.administrative,
            MOVEMENT: self.movement,
            COMBAT: self.attacks,
        }
        return lists.get(self.game.phase.id, self.set_up)()

    def for_stack(self, units: Sequence[str]) -> Iterator[Option]:
        """Wings, ships and ground units do not move together."""
        game, forces = self.game, self.forces
        if "move" not in self.verbs or len(forces.only(units, *SHIPS)) == len(units):
            yield from super().for_stack(units)
        elif game.is_stack(units) and not forces.only(units, *WINGS, *SHIPS):
            yield from super().for_stack(units)
            yield from self._trains(units)
        elif game.is_stack(units) and len(forces.only(units, *WINGS)) == len(units):
            yield from self._flights(units)

    def details(self, option: Option) -> Iterator[Detail]:
        if option.verb not in ("ship", "launch", "airlift") or self.game.edition.is_format_1:
            return
        forces, unit = self.forces, option.units[0]
        if option.verb == "airlift":
            carriers = forces.in_play(self.side, AIR_TRANSPORT)
        else:
            carriers = forces.only(forces.at(forces.place(unit)), *SHIPS, AIR_TRANSPORT)
        if len(carriers) > 1:
            yield Detail("Carried by", " by {}", tuple(carriers))
        if option.verb == "launch" and forces.kind[unit] != AIRBORNE:
            yield Detail("Course", " via {}", kind="place", separator=" ")

    def set_up(self) -> Iterator[Option]:
        game, due = self.game, deployment.due(self.game)
        waiting = [id for id in due if not self.forces.is_on_map(id)]
        if self.is_general and game.unfinished():
            yield Option("auto", "the suggested set-up for all that this step has yet to place")
        yield from self._placings(due if self.unit else waiting)
        if self.unit in due and self.unit not in waiting and not deployment.lifting_ban(game, [self.unit]):
            yield for_units("aside", [self.unit])
        for id in self.sample(id for id in self.own(due) if not muster.splitting_ban(game, id)):
            yield for_units("split", [id], "break down into divisions")
        troops = self.own(self.forces.of_kind(SOVIET, *GROUND)) if self.side == SOVIET else ()
        for id in self.sample(id for id in troops if not muster.siberian_ban(game, [id])):
            yield for_units("siberian", [id])

    def reinforcement(self) -> Iterator[Option]:
        game = self.game
        yield from self._placings(replacements.waiting(game))
        for id in self.own(self.forces.in_play(self.side, *GROUND, *WINGS)):
            if not self.hex and not replacements.replacing_ban(game, id):
                yield for_units("replace", [id], "regain a step")
            yield from self._aimed("plan", id, operations.generate_targets(game, id))

    def administrative(self) -> Iterator[Option]:
        game = self.game
        if self.side == SOVIET:
            if self.is_general and game.unfinished():
                yield Option("auto", "the suggested hexes for the partisans that wait")
            for id in self.own(partisans.bands(game)):
                hexes = partisans.generate_hexes(game, id, partisans.positions(game))
                yield from self._aimed("place", id, (h for h in hexes if h != self.forces.place(id)))
        hex = self.forces.place(self.unit) if self.unit else self.hex
        for kind in WORKS:
            sites = construction.generate_sites(game, kind, [hex] if hex else self.forces.stacks(self.side))
            yield from (
                Option(f"build {kind} at {site}", units=self.forces.at(site), target=site)
                for site in self.sample(sites)
            )

    def movement(self) -> Iterator[Option]:
        game, forces, side = self.game, self.forces, self.side
        for id in () if self.hex else self.own(operations.due(game)):
            if not operations.launching_ban(game, id):
                yield for_units("launch", [id])
            yield for_units("cancel", [id])
        for id in self.own(forces.in_play(side, *GROUND, LEADER, *SHIPS)):
            yield from (move.option for move in self.moves(id))
        troops, wings = (self.own(forces.in_play(side, *kinds)) for kinds in (GROUND, WINGS))
        bombers = forces.only(wings, *BOMBERS)
        for options in (
            (train for id in troops for train in self._trains([id])),
            (
                along("ship", [id], [forces.place(id), hex])
                for id in troops
                for hex in navy.generate_ports(game, id)
            ),
            (flight for id in wings for flight in self._flights([id])),
            (aimed_at("interdict", hex, [id]) for id in bombers for hex in air.generate_targets(game, id)),
        ):
            yield from self.sample(self.wanted(options))
        for id in () if self.hex else troops:
            if forces.has(id, OUT_OF_SUPPLY) and air.able(game, side, forces.place(id), AIR_TRANSPORT):
                yield for_units("airlift", [id])

    def _trains(self, units: Sequence[str]) -> Iterator[Option]:
        for path in rail.generate_journeys(self.game, units):
            yield Option(f"rail {', '.join(units)} to {path[-1]}", units=tuple(units), path=tuple(path))

    def _flights(self, wings: Sequence[str]) -> Iterator[Option]:
        base = self.forces.place(wings[0])
        return (along("move", wings, [base, hex]) for hex in air.generate_bases(self.game, wings))

    def _aimed(self, verb: str, id: str, hexes: Iterable[Hex]) -> Iterator[Option]:
        return (placed_at(verb, [id], hex) for hex in self.sample(self.hexes(hexes)))

    def _placings(self, units: Iterable[str]) -> Iterator[Option]:
        """The general list has one counter of each kind in each box."""
        units = self.own(units)
        if self.is_general:
            units = list({(self.forces.place(id), self.forces.kind[id]): id for id in units}.values())
        for id in units:
            hexes = placing.generate_places(self.game, id)
            if self.game.phase.setup:
                hexes = (hex for hex in hexes if not muster.placing_ban(self.game, [id], hex))
            yield from self._aimed("place", id, hexes)
