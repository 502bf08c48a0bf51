"""Carrying out combat results: step losses, retreats and advances, by order or by standing order."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from msgspec.structs import replace

from pbem.engine.game import ASK
from pbem.engine.grid import Hex
from pbem.engine.hexwar.retreats import Retreat, legal_retreats, plan_retreat
from pbem.engine.hexwar.rules import HexRules
from pbem.engine.hexwar.spelling import along, for_units
from pbem.engine.hexwar.state import PendingResult
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.queries import PendingChoice
from pbem.engine.wording import counted, listed, with_verb

ANSWERS = {"lose": ("lose",), "retreat": ("retreat", "hold"), "advance": ("advance", "hold", "end")}
"""The verbs that answer each kind of result."""

STEPS_INSTEAD = ", or stop short, or hold: each hex short then costs a step"


class ResultQueue:
    """The queue in `HexState.pending`. A game appends to it, defender first, and this does the rest."""

    def __init__(self, game: HexRules[Any]) -> None:
        self.game = game
        self.forces = game.forces
        self.queue: list[PendingResult] = game.state.pending

    @property
    def asked(self) -> PendingResult | None:
        """The result that a player must decide. In a volley the defender decides all of his first."""
        if not self.queue:
            return None
        ready = self._ready()
        return next((pending for pending in ready if pending.side != self.game.phase.side), ready[0])

    def settle(self) -> None:
        """Do all that is forced or that a standing order decides."""
        while self.queue and any(map(self._settle, self._ready())):
            pass

    def prompt(self, pending: PendingResult) -> str:
        units = listed(pending.units)
        if pending.kind == "lose":
            choice = ", ".join(self.game.loss_candidates(pending))
            steps = counted(pending.count, self.game.loss_measure(pending))
            return f"Lose {steps} for the fight at {pending.hex}, the next from one of: {choice}."
        if pending.kind == "advance":
            return f"Advance any of {units} into {pending.hex}, or hold."
        swap = STEPS_INSTEAD if self.game.steps_for_hexes else ""
        spare = f" ({pending.optional} of them may be ignored)" if pending.optional else ""
        return f"Retreat {units} {counted(pending.count, 'hex', 'hexes')}{spare}{swap}."

    def options(self, pending: PendingResult) -> list[Option]:
        """Every answer for the whole stack, or for one advancing unit; the built-in player's first."""
        if pending.kind == "lose":
            return [self._loss(pending, id) for id in self._by_policy(pending)]
        if pending.kind == "retreat":
            return [it.option for it in legal_retreats(self.game, pending, self._first_stack(pending))]
        advances = (
            along("advance", [id], [self.forces.place(id), pending.hex]) for id in self._advancers(pending)
        )
        return [*advances, Option("hold")]

    def options_for(self, pending: PendingResult, units: Sequence[str]) -> list[Option]:
        """Every answer that these units can give together."""
        if not set(units) <= set(pending.units):
            return []
        if pending.kind == "lose":
            return [option for option in self.options(pending) if option.units == tuple(units)]
        if not self.game.is_stack(units):
            return []
        if pending.kind == "advance":
            paths = self._advance_paths(pending, units, [self.forces.place(units[0]), pending.hex])
            return [along("advance", units, path) for path in paths]
        may_hold = set(units) == set(self._first_stack(pending))
        return [it.option for it in legal_retreats(self.game, pending, units) if may_hold or not it.holds]

    def idle_ban(self, pending: PendingResult, units: Sequence[str]) -> Ban:
        """Why `options_for` has nothing for these units."""
        if not set(units) <= set(pending.units):
            return self.first_ban(pending)
        if pending.kind == "lose":
            return Ban(self._rule(pending), "the next loss cannot fall on it", self.prompt(pending))
        path = [self.forces.place(units[0]), pending.hex]
        ban = self.game.advance_ban(units, path) if pending.kind == "advance" else None
        return ban or Ban(self._rule(pending), f"it has no way to {pending.kind}", self.prompt(pending))

    def first_ban(self, pending: PendingResult) -> Ban:
        """Why nothing else may be done while a result waits."""
        why = f"the fight at {pending.hex} must be settled first"
        return Ban(self.game.cite("sequence"), why, self.prompt(pending))

    def choice(self, pending: PendingResult) -> PendingChoice:
        options = self.options(pending)
        units = pending.units if pending.kind == "retreat" else [id for it in options for id in it.units]
        return PendingChoice(
            pending.kind,
            pending.side,
            pending.hex,
            tuple(units),
            pending.count,
            self.game.loss_measure(pending) if pending.kind == "lose" else "hex",
            tuple(options),
            self._rule(pending),
        )

    def _rule(self, pending: PendingResult) -> str:
        return self.game.cite("losses" if pending.kind == "lose" else pending.kind)

    def _loss(self, pending: PendingResult, id: str) -> Option:
        return for_units("lose", [id], cost=self.game.loss_worth(pending, id))

    def _advance_paths(
        self, pending: PendingResult, units: Sequence[str], first: list[Hex]
    ) -> Iterator[list[Hex]]:
        """A legal path to each hex that a stack can advance to, given its first step."""
        game, ends = self.game, {first[0]}
        paths = [first] if first[1] in game.grid.neighbours(first[0]) else []
        for _ in range(min(game.advance_limit(id, pending) for id in units)):
            paths = [path for path in paths if not game.step_ban(units, path[-2], path[-1])]
            for path in paths:
                if path[-1] not in ends and not self._advance_ban(units, path):
                    ends.add(path[-1])
                    yield path
            paths = [
                [*path, hex] for path in paths for hex in game.grid.neighbours(path[-1]) if hex not in path
            ]

    # Orders

    def lose(self, pending: PendingResult, units: Sequence[str]) -> str:
        """Take one step from each unit, in turn."""
        trial = pending
        for id in units:
            if trial.count <= 0:
                owed = counted(pending.count, self.game.loss_measure(pending))
                raise Illegal(self.game.cite("losses"), f"only {owed} must be lost", "Name fewer units.")
            candidates = self.game.loss_candidates(trial)
            if id not in candidates:
                raise Illegal(
                    self.game.cite("losses"),
                    f"{id} cannot take the next step loss for the fight at {pending.hex}",
                    f"It falls on one of: {', '.join(candidates)}." if candidates else "Name fewer units.",
                )
            taken = trial.hit.count(id) - pending.hit.count(id) + 1
            left = [unit for unit in trial.units if unit != id or self.forces.steps(id) > taken]
            count = trial.count - self.game.loss_worth(pending, id)
            trial = replace(trial, units=left, count=count, hit=[*trial.hit, id])
        for id in units:
            self._lose_step(pending, id)
        return for_units("lose", units).order

    def retreat(self, pending: PendingResult, units: Sequence[str], waypoints: Sequence[Hex]) -> str:
        """Retreat these units, or else the result's first stack. With no waypoints they hold."""
        units = units or self._first_stack(pending)
        self._check_party(pending, units)
        if not waypoints:
            units = self._first_stack(pending)
        retreat = plan_retreat(self.game, pending, units, waypoints)
        self._retreat(pending, retreat)
        return retreat.option.order

    def advance(self, pending: PendingResult, units: Sequence[str], waypoints: Sequence[Hex]) -> str:
        """Advance into the vacated hex, and on through any further hexes given."""
        self._check_party(pending, units)
        hexes = self._advance_path(pending, units, waypoints)
        for start, stack in self.forces.by_place(units).items():
            if ban := self._advance_ban(stack, [start, *hexes], units):
                raise ban.error(f"{listed(stack)} cannot advance from {start} to {hexes[-1]}")
        self._advance(pending, units, hexes)
        return f"advance {', '.join(units)} to {' '.join(hexes)}"

    def hold(self, pending: PendingResult) -> str:
        if pending.kind == "retreat":
            return self.retreat(pending, (), ())
        pending.units = []
        return "hold"

    # Forced steps and standing orders

    def _ready(self) -> list[PendingResult]:
        """The first result of each combat."""
        first: dict[Hex, PendingResult] = {}
        for pending in self.queue:
            first.setdefault(pending.hex, pending)
        return list(first.values())

    def _settle(self, pending: PendingResult) -> bool:
        """Take one step of a result, if nobody need be asked."""
        pending.units = [id for id in pending.units if self.forces.is_on_map(id)]
        if not pending.units or pending.count <= 0:
            self.queue.remove(pending)
            return True
        if pending.kind == "lose":
            return self._settle_loss(pending)
        return self._settle_retreat(pending) if pending.kind == "retreat" else self._settle_advance(pending)

    def _settle_loss(self, pending: PendingResult) -> bool:
        candidates = self._by_policy(pending)
        is_wiped_out = pending.count >= sum(
            self.forces.steps(u) * self.game.loss_worth(pending, u) for u in pending.units
        )
        if len(candidates) > 1 and not is_wiped_out and self.game.policy(pending.side, "losses") == ASK:
            return False
        self._lose_step(pending, candidates[0])
        return True

    def _settle_retreat(self, pending: PendingResult) -> bool:
        units = self._first_stack(pending)
        retreats = legal_retreats(self.game, pending, units)
        if not retreats and len(units) > 1:
            units = units[:1]  # There may be room for them one by one.
            pending.units = [*units, *(id for id in pending.units if id not in units)]
            retreats = legal_retreats(self.game, pending, units)
            if retreats:
                self._retreat(pending, retreats[0])
                return True
        if not retreats:
            self.game.report("retreat", f"{units[0]} has nowhere to retreat to.", pending.side, units=units)
            self.game.eliminate(units[0])
            return True
        policy = self.game.policy(pending.side, "retreat")
        if policy == ASK and len(retreats) > 1:
            return False
        steps = sum(map(self.forces.steps, units))
        holding = [r for r in retreats if policy == "hold" and r.holds and r.steps < steps]
        self._retreat(pending, (holding or retreats)[0])
        return True

    def _settle_advance(self, pending: PendingResult) -> bool:
        policy = "always" if pending.settled else self.game.policy(pending.side, "advance")
        able = [] if policy == "never" else list(self._advancers(pending))
        if not able:
            pending.units = []
        elif policy == ASK:
            return False
        else:
            self._advance(pending, self._vanguard(pending, able), [pending.hex])
        return True

    def _vanguard(self, pending: PendingResult, able: list[str]) -> list[str]:
        """The first to advance, and those next in turn who can come along from the same hex."""
        path, size = [self.forces.place(able[0]), pending.hex], 1
        for id in able[1:]:
            if self.forces.place(id) != path[0] or self.game.advance_ban(able[: size + 1], path):
                break
            size += 1
        return able[:size]

    def _by_policy(self, pending: PendingResult) -> list[str]:
        """Who may take the next loss, the standing order's choice first."""
        weakest = sorted(self.game.loss_candidates(pending), key=lambda id: sum(self.forces.factors(id)[:2]))
        if preferred := self.game.loss_preference(pending):
            return list(dict.fromkeys((*preferred, *weakest)))
        if self.game.policy(pending.side, "losses") == "weakest":
            return weakest
        return sorted(weakest, key=lambda id: -self.forces.steps(id))

    def _advancers(self, pending: PendingResult) -> Iterator[str]:
        """Who may enter the vacated hex, the strongest first."""
        if self.forces.enemies_at(pending.hex, pending.side):
            return
        for id in sorted(pending.units, key=lambda id: -self.forces.factors(id).defence):
            start = self.forces.place(id)
            is_able = self.game.advance_limit(id, pending) and pending.hex in self.game.grid.neighbours(start)
            if is_able and not self.game.advance_ban([id], [start, pending.hex]):
                yield id

    # Checks and changes

    def _first_stack(self, pending: PendingResult) -> list[str]:
        return next(iter(self.forces.by_place(pending.units).values()))

    def _check_party(self, pending: PendingResult, units: Sequence[str]) -> None:
        rule = self.game.cite(pending.kind)
        if strangers := [id for id in units if id not in pending.units]:
            raise Illegal(rule, f"{listed(strangers)} cannot {pending.kind} now", self.prompt(pending))
        if pending.kind == "retreat" and len(self.forces.by_place(units)) > 1:
            raise Illegal(
                rule, "units that retreat together must be in one hex", "Give an order for each hex."
            )

    def _advance_ban(
        self, stack: Sequence[str], path: Sequence[Hex], party: Sequence[str] = ()
    ) -> Ban | None:
        """Why a stack may not advance, alone or as part of a party from several hexes."""
        game, end = self.game, path[-1]
        return game.advance_ban(stack, path) or game.stacking_ban(game.joined(party or stack, end), end)

    def _advance_path(
        self, pending: PendingResult, units: Sequence[str], waypoints: Sequence[Hex]
    ) -> list[Hex]:
        rule, grid = self.game.cite("advance"), self.game.grid
        hexes = [pending.hex, *(waypoints[1:] if waypoints and waypoints[0] == pending.hex else waypoints)]
        for id in units:
            limit = self.game.advance_limit(id, pending)
            ban = None
            if len(hexes) > limit or grid.distance(pending.hex, hexes[-1]) >= limit:
                ban = Ban(
                    rule, f"it may advance {counted(limit, 'hex', 'hexes')}, the first being {pending.hex}"
                )
            elif any(b not in grid.neighbours(a) for a, b in pairwise([self.forces.place(id), *hexes])):
                ban = Ban(rule, "each hex must be next to the last", "Give every hex of the advance.")
            if ban:
                raise ban.error(f"{id} cannot advance to {hexes[-1]}")
        return hexes

    def _lose_step(self, pending: PendingResult, id: str) -> None:
        pending.count -= self.game.loss_worth(pending, id)
        self.game.lose_step(id)
        pending.hit.append(id)

    def _retreat(self, pending: PendingResult, retreat: Retreat) -> None:
        units, path, steps = retreat
        cost = f", at a cost of {counted(steps, 'step')}" if steps else ""
        if not retreat.holds:
            self.game.relocate("retreat", units, path, cost)
        else:
            text = f"{with_verb(units, 'hold')} {path[0]}{cost}."
            self.game.report("retreat", text, pending.side, units=units, path=path)
        pending.units = [id for id in pending.units if id not in units]
        if steps:
            self.queue.insert(
                self.queue.index(pending),
                PendingResult("lose", pending.side, list(units), steps, pending.hex, "retreat"),
            )

    def _advance(self, pending: PendingResult, units: Sequence[str], hexes: Sequence[Hex]) -> None:
        for start, stack in self.forces.by_place(units).items():
            self.game.relocate("advance", stack, [start, *hexes])
        pending.units = [id for id in pending.units if id not in units]
