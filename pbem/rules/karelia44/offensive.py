"""Prepared Offensives, with their 2nd Wave and massive barrages."""

from collections.abc import Iterator, Sequence

from pbem.engine.grid import Hex
from pbem.engine.hexwar.spelling import for_units
from pbem.engine.nodes import Option
from pbem.engine.orders import Ban, Illegal
from pbem.engine.wording import agreeing, listed
from pbem.rules.karelia44.rules import KareliaRules
from pbem.rules.karelia44.state import DG, FINNISH, SOVIET, WAVE

PREPARATION = 3
MASSIVE_BARRAGES = 6
MASSIVE_BARRAGES_A_HEX = 2

_NO_OFFENSIVE = "there is no Prepared Offensive in this turn"


def is_ready(game: KareliaRules) -> bool:
    return not game.state.preparation and game.state.offensives > 0


def count_down(game: KareliaRules) -> None:
    """The Prep marker moves as the phase ends, so that only a turn that began at Ready has an offensive."""
    if game.state.preparation and not game.state.is_offensive:
        game.state.preparation -= 1


def late_ban(game: KareliaRules) -> Ban | None:
    """Why no offensive can be announced, when that is not just the phase."""
    if game.state.is_offensive:
        return Ban("2.6b", "this turn's Prepared Offensive is already announced")
    if not game.state.offensives:
        return Ban("2.6c", "no Prepared Offensives are left")
    if game.phase.id != "offensive":
        return Ban("2.6b", "an offensive opens a Soviet turn that began with the Prep marker at Ready")
    return None


def announce(game: KareliaRules) -> str:
    state = game.state
    state.is_offensive, state.offensives, state.preparation = True, state.offensives - 1, PREPARATION
    game.report(
        "offensive", f"The Soviets launch a Prepared Offensive, and have {state.offensives} left.", SOVIET
    )
    return "offensive"


def wave_ban(game: KareliaRules, units: Sequence[str]) -> Ban | None:
    if not game.state.is_offensive:
        return Ban("2.7", _NO_OFFENSIVE, "Order `offensive` first.")
    if game.state.waves >= game.campaign.wave_markers:
        return Ban("2.7a", f"all {game.campaign.wave_markers} markers are in use")
    if len(game.forces.by_place(units)) > 1:
        return Ban("2.7a", "a marker covers units in one hex", "Give an order for each hex.")
    if game.is_in_zoc(units[0]):
        return Ban("2.7a", f"{game.forces.place(units[0])} is in an enemy zone of control")
    for id in units:
        if game.forces.has(id, DG):
            return Ban("1.5a", f"{id} is DG")
        if game.forces.has(id, WAVE):
            return Ban("2.7a", f"{id} is in it already")
    return None


def form_wave(game: KareliaRules, units: Sequence[str]) -> str:
    if ban := wave_ban(game, units):
        raise ban.error(f"{listed(units)} cannot join the 2nd Wave")
    game.state.waves += 1
    for id in units:
        game.forces.mark(id, WAVE)
    hex = game.forces.place(units[0])
    text = f"{listed(units)} in {hex} {agreeing('join', units)} the 2nd Wave."
    game.report("wave", text, SOVIET, units=units, path=[hex])
    return f"wave {', '.join(units)}"


def massive_ban(game: KareliaRules, hex: Hex, earlier: Sequence[Hex]) -> Ban | None:
    if not game.state.is_offensive:
        return Ban("2.6f", _NO_OFFENSIVE, "Order `offensive` first.")
    if len(earlier) >= MASSIVE_BARRAGES:
        return Ban("2.6f", "an offensive has six, and all are aimed")
    if earlier.count(hex) >= MASSIVE_BARRAGES_A_HEX:
        return Ban("2.6f", "at most two may fall on one hex", "Choose another target.")
    if not game.forces.enemies_at(hex, SOVIET):
        return Ban("2.6f", "no Finnish unit is there", "Choose another target.")
    if not any(game.forces.friends_at(beside, SOVIET) for beside in game.grid.neighbours(hex)):
        return Ban("1.6a", "no Soviet unit is next to it to spot", "Choose another target.")
    return None


def aim(game: KareliaRules, hexes: Sequence[Hex]) -> str:
    for n, hex in enumerate(hexes):
        if ban := massive_ban(game, hex, [*game.state.massive, *hexes[:n]]):
            raise Illegal(ban.rule, f"no massive barrage can be aimed at {hex}: {ban.why}", ban.fix)
    game.state.massive += hexes
    for hex in hexes:
        game.report("declare", f"A massive barrage is aimed at {game.board.name(hex)}.", SOVIET, path=[hex])
    return f"massive {' '.join(hexes)}"


def massive_targets(game: KareliaRules) -> list[Hex]:
    return [hex for hex in game.forces.stacks(FINNISH) if not massive_ban(game, hex, game.state.massive)]


def generate_options(game: KareliaRules, unit: str, hex: Hex) -> Iterator[Option]:
    if not game.state.is_offensive:
        yield Option("offensive", f"{game.state.offensives} left")
        return
    if not unit:
        yield from (
            Option(f"massive {target}", target=target)
            for target in massive_targets(game)
            if hex in ("", target)
        )
    for stack in [[unit]] if unit else game.forces.stacks(SOVIET).values():
        if not hex and game.forces.is_on_map(stack[0]) and not wave_ban(game, stack):
            yield for_units("wave", stack)
