"""What happens between the turns: light, strikes, orders that are kept, reinforcements, and the end."""

from collections.abc import Sequence

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal, split_list
from pbem.engine.tabletop.geometry import INCH
from pbem.engine.tabletop.table import EDGES
from pbem.rules.ostfront.aiming import FireMode, best_target
from pbem.rules.ostfront.errata import ABSENT_UNITS, KRUMLAUF
from pbem.rules.ostfront.fire_support import resolve_strikes
from pbem.rules.ostfront.light import roll_light
from pbem.rules.ostfront.list_lines import read_line
from pbem.rules.ostfront.mines import uncover
from pbem.rules.ostfront.movement import crowding
from pbem.rules.ostfront.order_tests import roll_test
from pbem.rules.ostfront.procedures import Pick, Procedure, Question, ask, die
from pbem.rules.ostfront.secrets import reveal
from pbem.rules.ostfront.shooting import fire_orders, shoot
from pbem.rules.ostfront.skirmish import Skirmish, id_of, names
from pbem.rules.ostfront.state import HEADQUARTERS, TABLE, WAVE, Troop
from pbem.rules.ostfront.supply import count_supplies, issue_supplies
from pbem.rules.ostfront.victory import (
    LANDING,
    near,
    take_bunkers,
    take_objectives,
    verdict,
    write_off_absentees,
)
from pbem.rules.ostfront.wording import count_of


def begin_turn(skirmish: Skirmish, _: str) -> Procedure[None]:
    state = skirmish.state
    state.turn += 1
    state.agenda += ["draw", "close"]
    skirmish.report("phase", f"Turn {state.turn}.")
    yield from issue_supplies(skirmish)
    yield from roll_light(skirmish)
    yield from resolve_strikes(skirmish)


def close_turn(skirmish: Skirmish, _: str) -> Procedure[None]:
    state = skirmish.state
    for troop in skirmish.on_table():
        if troop.order == "down" and troop.carries("krumlauf"):
            yield from _fire_krumlauf(skirmish, troop)
    yield from count_supplies(skirmish)
    take_bunkers(skirmish)
    take_objectives(skirmish)
    if state.turn == skirmish.scenario.turns:
        face = yield from die(("extra-turn",), "")
        if face >= 4:
            state.last_turn += 1
        fate = "there is" if face >= 4 else "the game ends"
        skirmish.report("phase", f"There is one more turn on 4+: {face}, {fate}.", dice=(face,))
    if state.turn == state.last_turn:
        state.agenda += [*(f"disclose {side}" for side in skirmish.sides), "verdict"]
    else:
        state.agenda += [f"{stage} {side}" for stage in ("return", "reinforce") for side in skirmish.sides]
        state.agenda.append("turn")


def _fire_krumlauf(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    mode = FireMode(only=("krumlauf",))
    foe = best_target(skirmish, troop, mode)
    if foe and skirmish.corrects(KRUMLAUF):
        choices = fire_orders(skirmish, troop, mode)
        standing = skirmish.standing(troop.side, "krumlauf", best=f"fire {troop.id} at {foe.id}")
        prompt = f"{troop} is Down, and may fire its Krumlauf."
        foe = yield from ask(
            Pick(troop.side, "14.1", prompt, choices, standing, unit=troop.id, target_of=id_of)
        )
    if foe:
        yield from shoot(skirmish, troop, foe, mode, reacts=False)


def return_dice(skirmish: Skirmish, side: str) -> Procedure[None]:
    """A side's dice go back in the bag, but for those of units that stay on Ambush or Down."""
    yield from _dig(skirmish, side)
    lying = [troop for troop in skirmish.on_table(side) if troop.order in ("ambush", "down")]
    liable = [troop for troop in skirmish.on_table(side) if troop.slot not in HEADQUARTERS]
    broken = skirmish.scenario.city and skirmish.option["command"] == "on"
    owed = min(skirmish.state.turn, len(liable)) if broken else 0
    kept = (yield from ask(_Keep(skirmish, side, lying, owed))) if lying else []
    for _ in range(owed - sum(troop.slot not in HEADQUARTERS for troop in kept)):
        kept.append((yield from _cut_off(skirmish, side, [troop for troop in liable if troop not in kept])))
    if kept:
        skirmish.report("order", f"These stay on Ambush or Down: {names(kept)}.", *kept)
    skirmish.state.queue.pop(side, None)
    for troop in skirmish.force_of(side):
        troop.note, stung = "", "stung" in troop.marks
        troop.unmark("stung", "must-move")
        if stung:
            troop.mark("must-move")
        if troop not in kept:
            troop.order = ""
            troop.unmark("digging")
        elif troop.order == "down":
            troop.pins = max(0, troop.pins - 1)


def _dig(skirmish: Skirmish, side: str) -> Procedure[None]:
    for troop in skirmish.on_table(side):
        digging, starting = (mark in troop.marks and troop.order == "down" for mark in ("digging", "to-dig"))
        troop.unmark("digging", "to-dig")
        if digging:
            troop.mark("dug-in")
            skirmish.report("status", f"{troop} is dug in.", troop)
        elif starting and (yield from roll_test(skirmish, troop, "dig-test", []))[0]:
            troop.mark("digging")


def _cut_off(skirmish: Skirmish, side: str, troops: Sequence[Troop]) -> Procedure[Troop]:
    enemy = skirmish.enemy(side)
    ranked = sorted(troops, key=lambda troop: -troop.cost)
    choices = {f"{order} {troop.id}": (troop, order) for troop in ranked for order in ("down", "ambush")}
    standing = skirmish.standing(enemy, "victim", dearest=next(iter(choices)))
    prompt = "Pick the enemy unit that is out of touch, and stays Down or on Ambush."
    pick = Pick(enemy, "13.4", prompt, choices, standing, target_of=lambda answer: answer[0].id)
    troop, order = yield from ask(pick)
    skirmish.reorder(troop, order)
    if troop.order == "ambush":
        troop.pins = max(0, troop.pins - 1)
    return troop


def _keeping(troops: Sequence[Troop]) -> Option:
    return Option(f"keep {names(troops)}", units=tuple(map(id_of, troops))) if troops else Option("pass")


class _Keep(Question[list[Troop]]):
    rule = "3.3"
    verbs = ("keep", "pass")

    def __init__(self, skirmish: Skirmish, side: str, lying: list[Troop], owed: int) -> None:
        self._skirmish, self._lying = skirmish, lying
        self._liable = [troop for troop in lying if troop.slot not in HEADQUARTERS]
        self._owed = min(owed, len(self._liable))
        least = f" At least {self._owed} must, not counting headquarters." if self._owed else ""
        super().__init__(side, f"Say which of {names(lying)} keep their orders next turn.{least}")

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, list[Troop]]:
        named = [self._skirmish.find(name, self.side) for name in split_list(rest) if verb == "keep"]
        if stray := next((troop for troop in named if troop not in self._lying), None):
            raise Illegal(self.rule, f"{stray} is not one of your units on Ambush or Down")
        if sum(troop in named for troop in self._liable) < self._owed:
            raise Illegal(
                "13.4", f"{count_of(self._owed, 'unit')} of {names(self._liable)} must keep an order"
            )
        kept = [troop for troop in self._lying if troop in named]
        return _keeping(kept).order, kept

    def _usual(self, ambushes: bool) -> Option:
        kept = [t for t in self._lying if "digging" in t.marks or (ambushes and t.order == "ambush")]
        spare = sorted(self._liable, key=lambda troop: (troop not in kept, troop.order == "down", troop.cost))
        kept += (troop for troop in spare[: self._owed] if troop not in kept)
        return _keeping(kept)

    def options(self, about: str) -> list[Option]:
        return list(dict.fromkeys((self._usual(False), self._usual(True), _keeping(self._lying))))

    def standing(self) -> str | None:
        policy = self._skirmish.policy(self.side, "keep")
        # A side that kept every die could never change this standing order.
        has_a_die = any(t.is_in_play and t.order != "ambush" for t in self._skirmish.force_of(self.side))
        return None if policy == "ask" else self._usual(policy == "ambush" and has_a_die).order


def reinforce(skirmish: Skirmish, side: str) -> Procedure[None]:
    force, stage = skirmish.scenario.forces[side], skirmish.table.named(LANDING)
    if not force.reinforced_from or skirmish.state.turn < force.reinforced_from:
        return
    if stage and (skirmish.inmates(stage) or near(skirmish, LANDING, 6 * INCH, skirmish.enemy(side))):
        skirmish.report("reinforcement", "The landing stage is not clear, so nothing lands.", side=side)
        return
    face = yield from die(("reinforcements",), side)
    has_tank = any(
        "reinforcement" in t.flags and t.is_vehicle and t.is_in_play for t in skirmish.force_of(side)
    )
    offers = {
        f"take {line.replace(',', '')}": troops
        for row in reversed(force.reinforcements[:face])
        for line in row
        if (troops := read_line(skirmish.charts, side, line).troops)
        and not (has_tank and troops[0].is_vehicle)
    }
    skirmish.report(
        "reinforcement", f"Reinforcements: {face}{'' if offers else ', none'}.", side=side, dice=(face,)
    )
    if not offers:
        return
    standing = skirmish.standing(side, "reinforcements", best=next(iter(offers)))
    for troop in (yield from ask(Pick(side, "3.6", "Pick your reinforcements.", offers, standing))):
        skirmish.enlist(troop)
        troop.flags.append("reinforcement")
        troop.where = WAVE
        if stage:
            spots = [(x, stage.centre[1]) for x in range(stage.west + INCH, stage.east, INCH // 2)]
            troop.at = next((spot for spot in spots if not crowding(skirmish, troop, spot)), spots[-1])
            troop.where, troop.pins, troop.facing = TABLE, 1, EDGES[skirmish.state.edges[side]]
        skirmish.report(
            "reinforcement", f"{troop} {'lands, with a pin' if stage else 'is coming up'}.", troop
        )


def disclose(skirmish: Skirmish, side: str) -> Procedure[None]:
    """Everything that is still sealed is opened before there is a result."""
    if items := skirmish.state.sealed.get(side):
        opened = yield from reveal(
            skirmish, side, items, "The game is over: reveal all that is still sealed."
        )
        for field in skirmish.state.minefields:
            if field.id in opened:
                uncover(skirmish, field, opened[field.id])


def give_verdict(skirmish: Skirmish, _: str) -> Procedure[None]:
    if skirmish.corrects(ABSENT_UNITS) and skirmish.scenario.contest == "points":
        write_off_absentees(skirmish)
    skirmish.state.result = verdict(skirmish)
    yield from ()
