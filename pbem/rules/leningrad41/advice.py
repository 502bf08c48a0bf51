"""Telling a player what can be done now. Likely orders are written out, and the rules sift them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from pbem.engine.grid import Hex
from pbem.engine.hexwar.movement import Move, generate_moves, sample_move
from pbem.engine.hexwar.paths import StepCost, show_mp
from pbem.engine.hexwar.player import contacts
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.nodes import Option
from pbem.rules.leningrad41 import airbases, arrivals, fighters, landings, marches, railways, replacements
from pbem.rules.leningrad41.ground import Ground
from pbem.rules.leningrad41.planning import generate_plans
from pbem.rules.leningrad41.sequence import WORK
from pbem.rules.leningrad41.state import SURPRISE, UNDER_WAY

_HINTS = {
    "reinforcement": "`place` what is due, `replace` losses, then `end`. What you leave enters by itself.",
    "movement": "`move`, `admin`, `rail`, `sail`, `overrun` or set units to work, then `end`.",
    "air": "`fly` your missions, then `end`.",
    "combat": "declare each `attack`; then `end`, or `roll` to see the dice and stay in this phase.",
    "deployment": "`place` the aircraft that survived, then `end`. The rest go to their suggested bases.",
    "operations": "`reveal` their targets.",
}


def prompt(game: Ground) -> str | None:
    hint = _HINTS.get(game.phase.id)
    return hint and f"{game.phase.name}: {hint}"


class Listing:
    """All the orders for one unit, or all that lead to one hex, or else one of each kind for each unit."""

    def __init__(self, game: Ground, unit: str, hex: Hex) -> None:
        self.game, self.unit, self.hex = game, unit, hex
        self.most = None if unit or hex else 1
        self.units = [unit] if unit else [it.id for it in game.pack.units if it.side == game.side]

    def __iter__(self) -> Iterator[Option]:
        game, verbs = self.game, self.game.phase.verbs
        if "reveal" in verbs and game.state.planned:
            yield Option("reveal")
        if "attack" in verbs:
            yield from self._attacks()
        for id in self.units:
            if "place" in verbs:
                yield from self._arrivals(id)
            elif "move" in verbs and game.forces.is_on_map(id):
                yield from self._ground(id)
            elif game.air.is_on_map(id):
                yield from self._air(id)
            elif game.fleet.is_on_map(id) and self._speaks_for_stack(id):
                yield from self._voyages(id)

    def _legal(self, orders: Iterable[str]) -> Iterator[Option]:
        plans = generate_plans(self.game, orders)
        return (Option(plan.order, plan.note) for plan in islice(plans, self.most))

    def _toward(self, form: str, hexes: Iterable[Hex]) -> Iterator[Option]:
        return self._legal(form.replace("HEX", hex) for hex in hexes if self.hex in ("", hex))

    def _in_place(self, id: str, *verbs: str) -> Iterator[Option]:
        for verb in () if self.hex else verbs:
            yield from self._legal([f"{verb} {id}"])

    def _speaks_for_stack(self, id: str) -> bool:
        """The short list gives the rarer kinds of move for the top unit of a stack, until it has moved."""
        arm = self.game.arm(id)
        return not self.most or (arm.at(arm.place(id))[0] == id and id not in self.game.state.moved)

    def _arrivals(self, id: str) -> Iterator[Option]:
        game = self.game
        is_placed = game.arm(id).is_on_map(id) or (game.phase.setup and id in game.state.bases)
        if self.unit or not is_placed:
            yield from self._toward(f"place {id} at HEX", arrivals.generate_places(game, id))
        if "plan" in game.phase.verbs and game.is_a(id, "commando") and id in landings.commandos(game):
            hexes = (hex for hex in landings.raid_targets(game) if self.hex in ("", hex))
            yield from (Option(f"plan {id} at {hex}", "sealed") for hex in islice(hexes, self.most))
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
        yield from (Option(move.order, show_mp(move.cost)) for move in self._moves(id, game.marching))
        stack = [
            it for it in game.forces.at(here) if game.forces.factors(it).attack and not game.move_ban(it)
        ]
        if id in (stack if self.unit else stack[:1]):
            near = (hex for hex in game.grid.neighbours(here) if game.is_enemy_held(hex, game.side))
            yield from self._toward(f"overrun HEX with {', '.join(stack)}", near)
        if game.phase.id != "movement":
            return
        if game.state.turn != SURPRISE and self._speaks_for_stack(id):
            yield from self._journeys(id)
        yield from self._in_place(id, *self._tasks(id))
        parts = [it for it in game.forces.at(here) if game.is_a(it, "breakdown")][: marches.REGIMENTS]
        if id in (parts if self.unit else parts[:1]):
            yield from self._in_place(", ".join(parts), "combine")

    def _journeys(self, id: str) -> Iterator[Option]:
        game, here = self.game, self.game.forces.place(id)
        manners = {"admin": partial(marches.administratively, game)} if id not in game.state.no_admin else {}
        manners |= {"rail": partial(railways.by_rail, game)} if railways.has_rail(game, here) else {}
        for verb, manner in manners.items():
            moves = self._moves(id, manner)
            yield from self._legal(f"{verb} {id} to {' '.join(move.path[1:])}" for move in moves)
        if here in game.theatre.ports:
            yield from self._voyages(id)

    def _tasks(self, id: str) -> Sequence[str]:
        """Any unit may demolish rail and many may break down, so the short list leaves those to a few."""
        game = self.game
        if self.unit:
            return (*WORK, "split", "spend")
        if game.is_a(id, "railroad") or game.is_a(id, "construction"):
            return WORK
        return (
            ["spend"]
            if game.is_a(id, "resource")
            else ["split"] * (game.forces.place(id) in game.theatre.ports)
        )

    def _moves(self, id: str, manner: Callable[[str], StepCost]) -> list[Move]:
        game = self.game
        with game.going(manner):
            if self.most:
                move = sample_move(game, id, game.state.turn + len(game.state.moved))
                return [move] if move else []
            return [move for move in generate_moves(game, [id]) if self.hex in ("", move.path[-1])]

    def _voyages(self, id: str) -> Iterator[Option]:
        """The short list names the nearest port. A unit's own has every port and beach."""
        game, here = self.game, self.game.arm(id).place(id)
        hexes = [hex for hex in game.theatre.ports if game.owner(hex) == game.side and hex != here]
        if not self.most:
            hexes = [hex for hex in game.theatre.land if hex in game.theatre.coast]
        hexes.sort(key=lambda hex: game.grid.distance(here, hex))
        return self._toward(f"sail {id} to HEX", hexes[: self.most])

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
                hexes = airbases.bases(game, enemy) if self.most else game.theatre.land
                yield from self._toward(f"fly drop HEX with {id}, {cargo}", self._nearest(id, hexes))
        targets: dict[str, Iterable[Hex]] = {
            "support": game.forces.stacks(enemy),
            "airbase": game.air.stacks(enemy) if self.most else airbases.bases(game, enemy),
            "yard": (hex for hex in game.theatre.cities if game.owner(hex) == enemy),
            "ships": game.fleet.stacks(enemy),
        }
        for mission, found in targets.items() if airbases.rating(game, id).bombing else ():
            yield from self._toward(f"fly {mission} HEX with {id}", self._nearest(id, found))

    def _nearest(self, id: str, hexes: Iterable[Hex]) -> list[Hex]:
        base = self.game.air.place(id)
        return sorted(hexes, key=lambda hex: self.game.grid.distance(base, hex))[: self.most and 4]

    def _attacks(self) -> Iterator[Option]:
        game = self.game
        found = contacts(game, game.side)
        for id in game.forces.at(UNDER_WAY):
            found.setdefault(game.state.bound[id], []).append(id)
        for hex, units in found.items():
            if self.unit in ("", *units):
                yield from self._toward("attack HEX", [hex])
        if game.state.attacks and self.most:
            yield Option("roll", "the dice for all that is declared")
