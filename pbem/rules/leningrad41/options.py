"""Telling a player what can be done now. Likely orders are written out, and the rules sift them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import generate_moves
from pbem.engine.hexwar.options import Listing
from pbem.engine.hexwar.spelling import placed_at
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.nodes import Option
from pbem.engine.queries import Detail
from pbem.rules.leningrad41 import airbases, arrivals, fighters, landings, movement, railways, replacements
from pbem.rules.leningrad41.planning import first_plan, generate_plans
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.sequence import WORK
from pbem.rules.leningrad41.state import SURPRISE

_HINTS = {
    "reinforcement": "`place` what is due, `replace` losses, then `end`. What you leave enters by itself.",
    "movement": "`move`, `admin`, `rail`, `sail`, `overrun` or set units to work, then `end`.",
    "air": "`fly` your missions, then `end`.",
    "combat": "declare each `attack`; then `end`, or `roll` to see the dice and stay in this phase.",
    "deployment": "`place` the aircraft that survived, then `end`. The rest go to their suggested bases.",
    "operations": "`reveal` their targets.",
}


def prompt(game: LeningradRules) -> str | None:
    hint = _HINTS.get(game.phase.id)
    return hint and f"{game.phase.name}: {hint}"


class LeningradListing(Listing[LeningradRules]):
    def __iter__(self) -> Iterator[Option]:
        game, verbs = self.game, self.verbs
        if game.phase.setup:
            yield from self.suggested_set_up()
        if "reveal" in verbs and game.state.planned:
            yield Option("reveal")
        yield from self.attacks()
        if "attack" in verbs and game.state.attacks and self.is_general:
            yield Option("roll", "the dice for all that is declared")
        for id in [self.unit] if self.unit else self.own(game.pack.unit):
            if "place" in verbs:
                yield from self._arrivals(id)
            elif "move" in verbs and game.forces.is_on_map(id):
                yield from self._ground(id)
            elif game.air.is_on_map(id):
                yield from self._air(id)
            elif game.fleet.is_on_map(id) and self._speaks_for_stack(id):
                yield from self._voyages(id)

    def for_stack(self, units: Sequence[str]) -> Iterator[Option]:
        game, names, verbs = self.game, ", ".join(units), self.verbs
        if all(id in game.forces.counters for id in units):
            yield from super().for_stack(units)
        if game.is_stack(units):
            yield from self._legal(f"combine {names} into {division}" for division in game.state.split)
            yield from self._journeys(units) if "rail" in verbs else ()
        if "sail" in verbs and game.arm(units[0]).place(units[0]) in game.map.ports:
            yield from self._legal(f"sail {names} to {hex}" for hex in game.map.land if hex in game.map.coast)
        raiders = fighters.raiders(game, game.enemy(game.side)) if "intercept" in verbs else ()
        yield from self._legal(f"intercept {sortie.unit} with {names}" for sortie in raiders)

    def unlisted(self, units: Sequence[str]) -> Iterator[Option]:
        game, names = self.game, ", ".join(units)
        if all(id in game.forces.counters for id in units) and game.is_stack(units):
            near = game.grid.neighbours(game.forces.place(units[0]))
            yield from self._legal(
                f"overrun {hex} with {names}" for hex in near if game.is_enemy_held(hex, self.side)
            )

    def details(self, option: Option) -> Iterator[Detail]:
        game = self.game
        if option.verb == "fly":
            others = [id for id in airbases.ready(game) if id not in option.units]
            bases = {game.air.place(id) for id in option.units if id in game.air.counters}
            troops = (id for base in sorted(bases) for id in game.forces.at(base) if id not in option.units)
            victims = (
                *game.air.enemies_at(option.target, self.side),
                *game.fleet.enemies_at(option.target, self.side),
            )
            escorts = tuple(id for id in airbases.ready(game) if airbases.is_fighter(game, id))
            yield Detail("Together with", ", {}", (*others, *troops), separator=", ")
            yield Detail("Close escort", " close {}", escorts, separator=", ")
            yield Detail("Escort's range", " {}", ("extended",) if escorts else ())
            yield Detail("Hit first", " hit {}", victims, separator=", ")
            yield Detail("Assemble over", " via {}", kind="place")
        elif option.verb == "intercept":
            others = [id for id in airbases.ready(game) if id not in option.units]
            yield Detail("Then", ", {}", tuple(others), separator=", ")

    def _legal(self, orders: Iterable[str]) -> Iterator[Option]:
        return self.sample(plan.option for plan in generate_plans(self.game, orders))

    def _toward(self, form: str, hexes: Iterable[Hex]) -> Iterator[Option]:
        return self._legal(form.replace("HEX", hex) for hex in self.hexes(hexes))

    def _in_place(self, id: str, *verbs: str) -> Iterator[Option]:
        for verb in () if self.hex else verbs:
            yield from self._legal([f"{verb} {id}"])

    def _speaks_for_stack(self, id: str) -> bool:
        """The short list gives the rarer kinds of move for the top unit of a stack, until it has moved."""
        arm = self.game.arm(id)
        return not self.is_general or (arm.at(arm.place(id))[0] == id and id not in self.game.state.moved)

    def _arrivals(self, id: str) -> Iterator[Option]:
        game = self.game
        is_placed = game.arm(id).is_on_map(id) or (game.phase.setup and id in game.state.bases)
        if self.unit or not is_placed:
            yield from self._toward(f"place {id} at HEX", arrivals.generate_places(game, id))
        if "plan" in game.phase.verbs and game.is_a(id, "commando") and id in landings.commandos(game):
            hexes = self.sample(self.hexes(landings.raid_targets(game)))
            yield from (placed_at("plan", [id], hex, "sealed") for hex in hexes)
        if game.phase.setup or id not in game.forces.counters:
            return
        if game.forces.place(id) == ELIMINATED:
            yield from self._toward(f"replace {id} at HEX", replacements.centres(game))
        elif game.forces.counters[id].losses:
            yield from self._in_place(id, "replace")
        elif is_placed and replacements.is_convertible(game, id):
            yield from self._in_place(id, "convert")

    def _ground(self, id: str) -> Iterator[Option]:
        game, here = self.game, self.game.forces.place(id)
        yield from (move.option for move in self.moves(id))
        stack = [
            it for it in game.forces.at(here) if game.forces.factors(it).attack and not game.move_ban(it)
        ]
        if id in (stack if self.unit else stack[:1]):
            near = (hex for hex in game.grid.neighbours(here) if game.is_enemy_held(hex, game.side))
            yield from self._toward(f"overrun HEX with {', '.join(stack)}", near)
        if game.phase.id != "movement":
            return
        if game.state.turn != SURPRISE and self._speaks_for_stack(id):
            yield from self._journeys([id])
            yield from self._voyages(id) if here in game.map.ports else ()
        yield from self._in_place(id, *self._tasks(id))
        parts = [it for it in game.forces.at(here) if game.is_a(it, "breakdown")][: movement.REGIMENTS]
        if id in (parts if self.unit else parts[:1]):
            yield from self._in_place(", ".join(parts), "combine")

    def _journeys(self, units: Sequence[str]) -> Iterator[Option]:
        """By administrative movement and by rail. What bars one such move that the map allows bars all."""
        game = self.game
        manners = {} if units[0] in game.state.no_admin else {"admin": movement.administratively}
        if railways.has_rail(game, game.forces.place(units[0])):
            manners["rail"] = railways.by_rail
        for verb, manner in manners.items():
            with game.going(partial(manner, game)):
                moves = list(generate_moves(game, units) if len(units) > 1 else self.moves(units[0]))
            if moves and first_plan(game, [moves[0].by(verb).order]):
                priced = (railways.journey(game, units, it.path) if verb == "rail" else it for it in moves)
                yield from (move.by(verb) for move in priced)

    def _tasks(self, id: str) -> Sequence[str]:
        """Any unit may demolish rail and many may break down, so the short list leaves those to a few."""
        game = self.game
        if self.unit:
            return (*WORK, "split", "spend")
        if game.is_a(id, "railroad") or game.is_a(id, "construction"):
            return WORK
        if game.is_a(id, "resource"):
            return ["spend"]
        return ["split"] if game.forces.place(id) in game.map.ports else []

    def _voyages(self, id: str) -> Iterator[Option]:
        """The short list names the nearest port. A unit's own has every port and beach."""
        game, here = self.game, self.game.arm(id).place(id)
        hexes = [hex for hex in game.map.ports if game.owner(hex) == game.side and hex != here]
        if not self.is_general:
            hexes = [hex for hex in game.map.land if hex in game.map.coast]
        hexes.sort(key=lambda hex: game.grid.distance(here, hex))
        return self._toward(f"sail {id} to HEX", self.sample(hexes))

    def _air(self, id: str) -> Iterator[Option]:
        game, verbs = self.game, self.game.phase.verbs
        if game.phase.id == "movement" and self._speaks_for_stack(id):
            yield from self._toward(f"move {id} to HEX", self._nearest(id, airbases.bases(game, game.side)))
        for fight in fighters.unaimed(game) if "aim" in verbs else ():
            for enemy in fight.interceptors if fight.lone == id else ():
                yield from self._legal([f"aim {id} at {enemy}"])
        if airbases.take_off_ban(game, id):
            return
        if not airbases.is_fighter(game, id):
            yield from self._missions(id) if "fly" in verbs else ()
            return
        sorties = [it for it in fighters.raiders(game, game.enemy(game.side)) if self.hex in ("", it.hex)]
        for verb in "intercept", "patrol":
            yield from self._legal(f"{verb} {sortie.unit} with {id}" for sortie in sorties)

    def _missions(self, id: str) -> Iterator[Option]:
        game, enemy = self.game, self.game.enemy(self.game.side)
        if game.phase.interrupts:
            front = (hex for hex in game.forces.stacks(game.side) if game.is_beside_enemy(hex, game.side))
            yield from self._toward(f"fly support HEX with {id}", self._nearest(id, front))
            return
        for cargo in game.forces.at(game.air.place(id)) if airbases.rating(game, id).kind == "T" else ():
            if game.is_a(cargo, "airborne"):
                hexes = airbases.bases(game, enemy) if self.is_general else game.map.land
                yield from self._toward(f"fly drop HEX with {id}, {cargo}", self._nearest(id, hexes))
        targets: dict[str, Iterable[Hex]] = {
            "support": game.forces.stacks(enemy),
            "airbase": game.air.stacks(enemy) if self.is_general else airbases.bases(game, enemy),
            "yard": (hex for hex in game.map.cities if game.owner(hex) == enemy),
            "ships": game.fleet.stacks(enemy),
        }
        for mission, found in targets.items() if airbases.rating(game, id).bombing else ():
            yield from self._toward(f"fly {mission} HEX with {id}", self._nearest(id, found))

    def _nearest(self, id: str, hexes: Iterable[Hex]) -> list[Hex]:
        base = self.game.air.place(id)
        nearest = sorted(hexes, key=lambda hex: self.game.grid.distance(base, hex))
        return nearest[:4] if self.is_general else nearest
