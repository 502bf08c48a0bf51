"""What a position shows besides its units."""

from collections.abc import Iterator

from msgspec.structs import replace

from pbem.engine.grid import Hex
from pbem.engine.hexwar.areas import area
from pbem.engine.position import Mark
from pbem.engine.queries import Area, Feature
from pbem.engine.wording import listed
from pbem.rules.hex.design.switches import Exit
from pbem.rules.hex.phases import DataPhases


def marks(game: DataPhases) -> list[Mark]:
    attacked = (Mark("attack", hex) for attack in game.state.attacks for hex in attack.hexes)
    beaten = game.forces.by_place(filter(game.forces.is_on_map, game.state.beaten))
    laid = (Mark(marker, hex) for marker, hex in game.state.laid)
    return [*laid, *attacked, *(Mark("attack", hex) for hex in beaten)]


def tracks(game: DataPhases) -> dict[str, str]:
    """A track called `turn` follows the turn, whatever its boxes say."""
    turn = game.state.turn
    return {
        it.id: it.boxes[turn - 1] for it in game.pack.tracks if it.id == "turn" and 0 < turn <= len(it.boxes)
    }


def facts(game: DataPhases) -> dict[str, str]:
    state, design = game.state, game.design

    def by_side(numbers: dict[str, int]) -> str:
        return ", ".join(f"{game.pack.side_name(side)} {number}" for side, number in numbers.items())

    turn = f"{game.turn_name().removeprefix('Turn ')} of {design.turns}"
    found = {"Turn": turn} if state.turn else {"Turns": str(design.turns)}
    if design.points or state.scored:
        found["Score"] = by_side({side: game.points(side) for side in game.sides})
    for victory in design.victories:
        for tally in (it for it in victory.when.tallies if it.kind not in ("", "points")):
            found[tally.text.capitalize()] = str(tally.total(game, victory.winner or design.first))
    found["In force"] = ", ".join(design.conditions[name].name for name in state.true)
    found["Beaten, with no zone"] = ", ".join(state.beaten)
    found["Air points"] = by_side(state.air)
    found["Replacement points"] = by_side({side: it for side, it in state.replacements.items() if it})
    found["Waiting for dice"] = "; ".join(
        f"{listed(it.hexes)} at {it.heading or it.code}" for it in state.attacks
    )
    if not state.outcome and not state.pending and not state.ended:
        found["Must attack"] = ", ".join(game.combat.duties.units)
        found["Must be attacked"] = ", ".join(game.combat.duties.hexes)
    return {caption: text for caption, text in found.items() if text}


def exits(game: DataPhases) -> Iterator[Area]:
    for side in game.pack.sides:
        region = 0
        for id in game.forces.on_map(side.id):
            region |= game.get(Exit.hexes, id).find(game, side.id)
        if region:
            yield replace(area(game, "range", f"{side.name} exits", side.id, region), rule=game.cite("exit"))


def paths(game: DataPhases) -> Iterator[Area]:
    for named in game.design.paths.values():
        for side in (it for it in game.pack.sides if named.side in ("", it.id)):
            region = game.traced(named.path, side.id) & game.map.play_area
            found = area(game, "range", f"{named.name} ({side.name})", side.id, region)
            yield replace(found, rule=named.rule or game.cite("supply"))


def hex_status(game: DataPhases, hex: Hex) -> Iterator[Feature]:
    for side in game.pack.sides:
        if game.map.is_in(game.held(side.id) & game.design.words.watched, hex):
            yield Feature("status", "holder", f"Held by the {side.name} side")
