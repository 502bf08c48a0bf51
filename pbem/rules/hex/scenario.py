"""All that is worked out from a pack once, however many copies of a game are made."""

from functools import cached_property
from typing import NamedTuple

from pbem.engine.hexwar import verbs
from pbem.engine.hexwar.board import Board
from pbem.engine.hexwar.rules import Phase
from pbem.engine.pack import Pack
from pbem.engine.packs.faults import Flaw
from pbem.errors import PbemError
from pbem.next_steps import Action
from pbem.rules.hex.design.design import RULES, Design
from pbem.rules.hex.design.entries import Step
from pbem.rules.hex.design.switches import Artillery, Combat, Exit, Overrun
from pbem.rules.hex.design.words import MOST_TERMS, MOST_TERMS_IN_A_PACK, TooManyTerms, key
from pbem.rules.hex.map import DataMap

SET_UP, DAWN = "set-up", "dawn"
"""The two kinds of phase that no designer lists. Each turn begins with the second, for its rolls."""

_PACKS_KEPT = 4
_VERBS = {
    "movement": ("move", "exit", "overrun", "attack"),
    "combat": ("attack",),
    "reinforcement": ("place",),
    "replacement": ("replace",),
}


class Plan(NamedTuple):
    """One scenario, ready to be played. `steps` and `phases` run side by side."""

    design: Design
    map: DataMap
    steps: tuple[Step, ...]
    phases: tuple[Phase, ...]


class Designs:
    """The designs of all a pack's scenarios."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.designs: list[Design] = []
        self.systems: dict[type, type] = {}
        """Each rules class, as it has been fitted to this pack."""
        self._plans: dict[str, Plan] = {}
        if pack.map is None:
            self.flaws = [Flaw(RULES, "the game has no map", "Add a [map] to pack.toml.")]
        elif len(pack.sides) != 2:
            fix = "Give allies one side, and tell them apart by a flag or a style."
            self.flaws = [Flaw(("sides",), f"the rules are for two sides, and not {len(pack.sides)}", fix)]
        else:
            self.board = Board(pack.map)
            self.flaws = self._read()

    def _read(self) -> list[Flaw]:
        for index in range(len(self.pack.scenarios)):
            try:
                self.designs.append(Design(self.pack, self.board, index))
            except TooManyTerms:
                fix = "Make them shorter, or give units fewer hexes to choose from in the set-up."
                return [Flaw(RULES, f"the rules have more than {MOST_TERMS:,} terms", fix)]
            if sum(design.words.terms for design in self.designs) > MOST_TERMS_IN_A_PACK:
                problem = f"the scenarios have more than {MOST_TERMS_IN_A_PACK:,} terms between them"
                return [Flaw(RULES, problem, "Put some of them in another pack.")]
        return list(dict.fromkeys(flaw for design in self.designs for flaw in design.flaws))

    @cached_property
    def sound(self) -> list[Design]:
        if self.flaws:
            raise PbemError(
                f"The rules of {self.pack.title} cannot be read: {self.flaws[0].problem}.",
                Action.CHECK_PACK("See every fault, with its file and line."),
                reason="bad-pack",
            )
        return self.designs

    def plan(self, scenario: str) -> Plan:
        if scenario not in self._plans:
            design = self.sound[[it.id for it in self.pack.scenarios].index(scenario)]
            first = design.sets_up_first
            setups = (Step(SET_UP, "Set-up", side) for side in (first, design.words.other(first)))
            steps = (*setups, Step(DAWN, "Start of the turn", design.first), *design.steps)
            phases = tuple(_phase(step, design) for step in steps)
            self._plans[scenario] = Plan(design, DataMap(self.board, design), steps, phases)
        return self._plans[scenario]


_recent: list[Designs] = []


def designs_of(pack: Pack) -> Designs:
    """A pack cannot be hashed, so the last few are known by their identity."""
    found = next((designs for designs in _recent.copy() if designs.pack is pack), None)
    if found is None:
        found = Designs(pack)
        _recent[:] = [found, *_recent[: _PACKS_KEPT - 1]]
    return found


def _phase(step: Step, design: Design) -> Phase:
    name = f"{design.words.pack.side_name(step.side)} {step.name}"
    if step.kind == SET_UP:
        return Phase(SET_UP, name, step.side, (verbs.PLACE.name, verbs.AUTO.name), setup=True)
    if step.kind == DAWN:
        return Phase(DAWN, step.name, step.side)
    orders = [verb for verb in _VERBS.get(step.kind, ()) if step.kind != "movement" or has_verb(design, verb)]
    has_arrivals = any(it.kind == "reinforcement" and it.side == step.side for it in design.steps)
    if step.kind == "movement" and not has_arrivals:
        orders.append("place")
    if orders and design.declared:
        orders.append("declare")
    return Phase(key(step.name).replace(" ", "-"), f"{name} Phase", step.side, tuple(orders))


def has_verb(design: Design, verb: str) -> bool:
    """Whether a design has any use for an order. `attack` is asked of movement phases alone."""
    values = design.settings.values
    uses = {
        "exit": any(places.bound for places in values(Exit.hexes)),
        "overrun": any(units.ids for units in values(Overrun.by)),
        "attack": any(values(Combat.automatic_victory)),
        "support": any(values(Artillery.defensive_fire)),
        "replace": any(step.kind == "replacement" for step in design.steps),
        "declare": bool(design.declared),
    }
    return uses.get(verb, True)
