"""The built-in player. It keeps no memory, and plays toward whatever the victory conditions count."""

from msgspec.structs import replace

from pbem.engine.hexwar.player import reinforcement
from pbem.engine.hexwar.state import POOL, PendingResult
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban
from pbem.rules.hex import replacements, stacking
from pbem.rules.hex.aims import Aims
from pbem.rules.hex.overruns import DataOverruns
from pbem.rules.hex.phases import DataPhases
from pbem.rules.hex.player_moves import Marshal

_FAR = 99


def next_order(game: DataPhases) -> str:
    if pending := game.results.asked:
        return _answer(game, pending).order
    if game.phase.setup:
        return game.options()[0].order if game.unfinished() else f"end {game.phase.id}"
    if relief := stacking.relief(game):
        return relief.order
    choose = {"movement": _move, "combat": _attack, "reinforcement": _arrival, "replacement": _replacement}
    order = choose[game.step.kind](game) if game.step.kind in choose else None
    return order or f"end {game.phase.id}"


def _answer(game: DataPhases, pending: PendingResult) -> Option:
    """It advances to take a prize; or when it is behind, and leaves none open."""
    options = game.results.options(pending)
    if pending.kind != "advance":
        return options[0]
    prizes, is_attacker = Aims(game, pending.side).prizes, pending.side == game.phase.side

    def worth(option: Option) -> float:
        if not option.path:
            return 0
        near = [
            id
            for hex in game.grid.neighbours(option.path[-1])
            for id in game.forces.enemies_at(hex, pending.side)
        ]
        is_safe = is_attacker and sum(map(game.strength, near)) <= 1.5 * game.strength(option.units[0])
        is_gun = game.is_gun(option.units[0])
        return (
            prizes.get(option.path[-1], 0)
            - prizes.get(option.path[0], 0)
            + (0.1 if is_safe and not is_gun else -0.1)
        )

    return max(options, key=worth)


def _arrival(game: DataPhases) -> str | None:
    prizes = game.map.regions.of(Aims(game, game.phase.side).prizes)
    way = game.map.measure_from(prizes or game.occupied(game.enemy(game.phase.side)))
    units, zone = game.forces.friends_at(POOL, game.phase.side), game.enemy_zoc(game.phase.side)
    return reinforcement(game, units, lambda hex: -way.get(hex, _FAR) - (_FAR if hex in zone else 0))


def _replacement(game: DataPhases) -> str | None:
    side = game.phase.side
    way = game.map.measure_from(game.occupied(game.enemy(side)))
    units = [id for id in game.forces.counters if game.forces.side(id) == side]
    for id in sorted(units, key=lambda id: (not game.forces.is_on_map(id), -game.strength(id))):
        if options := list(replacements.generate_options(game, id)):
            return min(options, key=lambda it: way.get(it.place, _FAR) if it.place else 0).order
    return None


def _move(game: DataPhases) -> str | None:
    arrival = _arrival(game) if "place" in game.phase.verbs else None
    return arrival or _overrun(game) or Marshal(game).order()


def _overrun(game: DataPhases) -> str | None:
    if "overrun" not in game.phase.verbs:
        return None
    aims, overruns = Aims(game, game.phase.side), DataOverruns(game, game.combat)
    for stack in game.forces.stacks(game.phase.side).values():
        for overrun in overruns.generate(stack):
            odds = game.combat.work_out_odds(overrun.lineup)
            if not odds.ban and aims.gain(overrun.lineup, odds) > aims.unit / 2:
                return overrun.option().order
    return None


def _attack(game: DataPhases) -> str | None:
    """The best attack first, with all the air points that it can take."""
    combat, aims = game.combat, Aims(game, game.phase.side)
    attacks = list(combat.generate_attacks(game.phase.side))
    for lineup, _ in attacks.copy():
        guns = [id for id in combat.guns_for(lineup.side, lineup.hexes) if id not in lineup.named]
        if guns and not isinstance(attack := combat.weigh(lineup.hexes, [*lineup.named, *guns]), Ban):
            attacks.append(attack)
    if not attacks:
        return None
    lineup, odds = max(attacks, key=lambda attack: aims.gain(*attack))
    if aims.gain(lineup, odds) <= 0:
        if not game.unfinished():
            return None
        lineup, odds = max(combat.generate_duties(), key=lambda attack: aims.gain(*attack))
    supported = replace(lineup, points=combat.air_for(lineup))
    with_air = combat.work_out_odds(supported)
    return (combat.option(lineup, odds) if with_air.ban else combat.option(supported, with_air)).order
