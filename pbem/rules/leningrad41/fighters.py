"""Patrol attacks, interception and air combat (rules 19 and 21)."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.spelling import aimed_at
from pbem.engine.nodes import Dice, Option, Roll
from pbem.engine.orders import Illegal, split_clauses
from pbem.engine.wording import listed
from pbem.next_steps import Action
from pbem.rules.leningrad41.airbases import check_take_off, destroy, is_fighter, rating
from pbem.rules.leningrad41.missions import flight_path
from pbem.rules.leningrad41.rules import LeningradRules, Plan
from pbem.rules.leningrad41.state import INOPERATIVE, Dogfight, Patrol, Sortie

RESULTS = {"-": "no effect", "R": "returned", "A": "aborted", "K": "eliminated"}


def sortie_of(game: LeningradRules, id: str) -> Sortie | None:
    return next((sortie for sortie in game.state.sorties if sortie.unit == id), None)


def raiders(game: LeningradRules, side: str) -> list[Sortie]:
    """The sorties that `side` has in the air."""
    return [sortie for sortie in game.state.sorties if game.air.side(sortie.unit) == side]


def suffer(game: LeningradRules, id: str, result: str, hex: Hex) -> None:
    """Apply a result of air combat or AA. Any but `-` ends the unit's mission."""
    if result == "-":
        return
    cargo: Sequence[str] = ()
    if sortie := sortie_of(game, id):
        game.state.sorties.remove(sortie)
        cargo = sortie.cargo
    game.air.mark(id, INOPERATIVE, result == "A")
    if result == "K":
        destroy(game, id, hex)
    for passenger in cargo:
        del game.state.bound[passenger]
        if result == "K":
            game.eliminate(passenger)


def plan_patrol(game: LeningradRules, text: str) -> Plan:
    sortie, fighters = _read_engagement(game, text, "19")
    if len(fighters) > 1:
        raise Illegal("19", "each patrol attack is made by one fighter", "Give an order for each.")
    fighter = fighters[0]
    base, zone = game.air.place(fighter), min(game.figures.patrol_zone, rating(game, fighter).range // 2)
    path, joined = flight_path(game, sortie)
    step = next((n for n, hex in enumerate(path) if game.grid.distance(base, hex) <= zone), None)
    if step is None:
        raise Illegal("19", f"{sortie.unit} does not pass within {zone} hexes of {fighter} in {base}")
    attacked = [patrol.target for patrol in game.state.patrols]
    guards = [it.unit for it in game.state.sorties if it.group == sortie.group and it.close]
    guards = [id for id in guards if id not in attacked]
    if guards and step >= joined and sortie.unit not in guards:
        why = f"{sortie.unit} has a close escort, which must be patrol attacked first"
        raise Illegal("19", why, f"Order: patrol {guards[0]} with {fighter}")

    def carry_out() -> None:
        game.state.patrols.append(Patrol(fighter, sortie.unit, path[step]))
        game.state.flown.append(fighter)
        text = f"{fighter} patrols against {sortie.unit} over {path[step]}."
        game.report("air", text, game.side, units=[fighter, sortie.unit], path=[path[step]])

    return Plan(aimed_at("patrol", sortie.unit, fighters, f"over {path[step]}"), carry_out)


def patrol_rolls(game: LeningradRules) -> list[Roll]:
    return [
        Roll(
            f"Patrol by {it.fighter} on {it.target}",
            side=game.air.side(it.fighter),
            key=("patrol", it.fighter, it.target),
        )
        for it in game.state.patrols
    ]


def resolve_patrols(game: LeningradRules, dice: Sequence[Dice]) -> None:
    patrols, game.state.patrols = game.state.patrols, []
    for patrol, roll in zip(patrols, dice, strict=True):
        side, sortie = game.air.side(patrol.fighter), sortie_of(game, patrol.target)
        if sortie is None:
            game.report("air", f"{patrol.fighter} finds {patrol.target} gone.", side, units=[patrol.fighter])
            continue
        own = rating(game, sortie.unit)
        is_far = sortie.close or flight_path(game, sortie)[0].index(patrol.hex) > own.range
        defence = own.defence - (game.figures.extended_penalty if sortie.extended and is_far else 0)
        edge = rating(game, patrol.fighter).attack - defence
        result = game.charts.patrol.at_strength(edge, roll[0])
        text = f"{patrol.fighter} patrol attacks {sortie.unit} at {edge:+}"
        text += f" and rolls {roll[0]}: {RESULTS[result]}."
        game.report("air", text, side, units=[patrol.fighter, sortie.unit], path=[patrol.hex], dice=roll)
        suffer(game, sortie.unit, result, patrol.hex)


def plan_intercept(game: LeningradRules, text: str) -> Plan:
    """The fighters will fire in the order in which they are named."""
    sortie, fighters = _read_engagement(game, text, "21")
    hex, dogfights = sortie.hex, game.state.dogfights
    for id in fighters:
        if game.grid.distance(game.air.place(id), hex) > (reach := rating(game, id).range // 2):
            raise Illegal("21", f"{id} intercepts within {reach} hexes of its base, and {hex} is farther")
    if not is_fighter(game, sortie.unit) and (free := _free_escorts(game, hex)):
        why = f"every escort over {hex} must be engaged before {sortie.unit} can be"
        raise Illegal("21", why, f"Order: intercept {free[0]} with {fighters[0]}")

    def carry_out() -> None:
        game.state.flown += fighters
        _engage(dogfights, sortie, fighters)
        text = f"{listed(fighters)} will intercept {sortie.unit} over {game.board.name(hex)}."
        game.report("air", text, game.side, units=[*fighters, sortie.unit], path=[hex])

    return Plan(aimed_at("intercept", sortie.unit, fighters), carry_out)


def regroup(game: LeningradRules) -> None:
    """Interceptors whose opponent was turned back by a patrol take the least engaged one that is left."""
    dogfights = game.state.dogfights
    for fight in [it for it in dogfights if not sortie_of(game, it.lone)]:
        dogfights.remove(fight)
        engaged = {it.lone: len(it.interceptors) for it in dogfights}
        left = [it for it in raiders(game, game.air.side(fight.lone)) if it.hex == fight.hex]
        if left:
            next_up = min(left, key=lambda it: (engaged.get(it.unit, 0), not is_fighter(game, it.unit)))
            _engage(dogfights, next_up, fight.interceptors)


def unaimed(game: LeningradRules) -> list[Dogfight]:
    return [fight for fight in game.state.dogfights if len(fight.interceptors) > 1 and not fight.aim]


def plan_aim(game: LeningradRules, text: str) -> Plan:
    names, clauses = split_clauses(text, "at")
    lone = game.own(names)
    target = game.units_of(game.enemy(game.side), clauses.get("at", ""))
    fight = next((it for it in unaimed(game) if [it.lone] == lone), None)
    if fight is None or len(target) > 1 or target[0] not in fight.interceptors:
        raise Illegal("21b", f"{listed(lone)} has no such choice to make", Action.OPTIONS("See the choices."))

    def carry_out() -> None:
        fight.aim = target[0]
        game.report(
            "air", f"{fight.lone} will fire on {fight.aim}.", game.side, units=[fight.lone, fight.aim]
        )

    return Plan(Option(f"aim {fight.lone} at {target[0]}", units=(fight.lone,), target=target[0]), carry_out)


def take_aim(game: LeningradRules) -> None:
    for fight in game.state.dogfights:
        fight.aim = fight.aim or easiest(game, fight)


def easiest(game: LeningradRules, fight: Dogfight) -> str:
    """The interceptor that is fired on unless another is chosen."""
    return min(fight.interceptors, key=lambda id: rating(game, id).defence)


def combat_rolls(game: LeningradRules) -> list[Roll]:
    """The next shots of every dogfight. A later one is asked for only if these miss."""
    shots = (shot for fight in game.state.dogfights for shot in _next_shots(fight))
    return [
        Roll(f"{firer} fires on {target}", 2, side=game.air.side(firer), key=("shot", firer, target))
        for firer, target in shots
    ]


def resolve_combat(game: LeningradRules, dice: Sequence[Dice]) -> None:
    rolls = iter(dice)
    for fight in list(game.state.dogfights):
        *reply, result = [_fire(game, *shot, fight.hex, next(rolls)) for shot in _next_shots(fight)]
        fight.reply = reply[0] if reply else fight.reply
        fight.shots += 1
        if result == "-" and fight.shots < len(fight.interceptors):
            continue
        if idle := fight.interceptors[fight.shots :]:
            game.report(
                "air", f"The firing stops before {listed(idle)} can fire.", units=idle, path=[fight.hex]
            )
        game.state.dogfights.remove(fight)
        suffer(game, fight.aim, fight.reply, fight.hex)
        suffer(game, fight.lone, result, fight.hex)


def _next_shots(fight: Dogfight) -> list[tuple[str, str]]:
    """Each as the firer and its target. The lone unit fires once, with the first interceptor."""
    shot = fight.interceptors[fight.shots], fight.lone
    return [shot] if fight.shots else [(fight.lone, fight.aim), shot]


def _fire(game: LeningradRules, firer: str, target: str, hex: Hex, roll: Dice) -> str:
    def penalty(id: str) -> int:
        sortie = sortie_of(game, id)
        return game.figures.extended_penalty if sortie and sortie.extended else 0

    edge = rating(game, firer).attack - penalty(firer) - rating(game, target).defence + penalty(target)
    result = game.charts.air_combat.at_strength(edge, sum(roll))
    text = f"{firer} fires on {target} at {edge:+} and rolls {sum(roll)}: {RESULTS[result]}."
    game.report("air", text, game.air.side(firer), units=[firer, target], path=[hex], dice=roll)
    return result


def _read_engagement(game: LeningradRules, text: str, rule: str) -> tuple[Sortie, list[str]]:
    name, clauses = split_clauses(text, "with")
    target, *others = game.units_of(game.enemy(game.side), name)
    sortie, fighters = sortie_of(game, target), game.own(clauses.get("with", ""))
    if others or sortie is None:
        raise Illegal(
            rule, "name one enemy air unit that is flying a mission", Action.OPTIONS("See which they are.")
        )
    check_take_off(game, fighters)
    if unfit := [id for id in fighters if not is_fighter(game, id)]:
        raise Illegal(rule, f"only fighters patrol and intercept, and not {listed(unfit)}")
    return sortie, fighters


def _free_escorts(game: LeningradRules, hex: Hex) -> list[str]:
    engaged = [fight.lone for fight in game.state.dogfights]
    over = (it.unit for it in raiders(game, game.enemy(game.side)) if it.hex == hex)
    return [id for id in over if is_fighter(game, id) and id not in engaged]


def _engage(dogfights: list[Dogfight], sortie: Sortie, fighters: Sequence[str]) -> None:
    if fight := next((it for it in dogfights if it.lone == sortie.unit), None):
        fight.interceptors += fighters
    else:
        dogfights.append(Dogfight(sortie.unit, sortie.hex, list(fighters)))
