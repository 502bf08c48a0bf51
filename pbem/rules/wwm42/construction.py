"""Building forts and airfields (33.62, S13)."""

from collections.abc import Iterable, Iterator

from pbem.engine.grid import Hex
from pbem.engine.orders import Ban, Illegal
from pbem.rules.wwm42.kinds import AIRFIELD, FORT, MAJOR_FORT
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.scenario import TURNS
from pbem.rules.wwm42.state import BUILDING, STOCK
from pbem.rules.wwm42.supply import supply_test

RULE = "S13"
MOST_STARTS = 3
MOST_FORTS = 2
TURNS_TO_BUILD = {FORT: 1, AIRFIELD: 1, MAJOR_FORT: 4}


def spare(game: WarRules, kind: str) -> list[str]:
    return game.forces.only(game.forces.friends_at(STOCK, game.phase.side), kind)


def limit_ban(game: WarRules, kind: str) -> Ban | None:
    """Why no work of this kind may be begun anywhere."""
    started = game.state.started
    if len(started) >= MOST_STARTS:
        return Ban("33.62", f"a side may start {MOST_STARTS} works in a turn")
    if kind == FORT and len(game.forces.only(started, FORT)) >= MOST_FORTS:
        return Ban("33.62", f"only {MOST_FORTS} of a turn's works may be regular forts")
    if game.state.turn + TURNS_TO_BUILD[kind] > len(TURNS):
        return Ban(RULE, "the game would end before it was finished")
    return None if spare(game, kind) else Ban(RULE, f"every {kind} counter is in use")


def generate_sites(game: WarRules, kind: str, hexes: Iterable[Hex]) -> Iterator[Hex]:
    """Those of the hexes in which a work may be begun."""
    if not limit_ban(game, kind):
        is_supplied = supply_test(game, game.phase.side)
        yield from (
            h for h in hexes if h in game.map.held and is_supplied(h) and not _site_ban(game, kind, h)
        )


def build(game: WarRules, kind: str, hex: Hex, counter: str = "") -> str:
    side = game.phase.side
    ban = limit_ban(game, kind) or _site_ban(game, kind, hex)
    if not ban and not supply_test(game, side)(hex):
        ban = Ban(RULE, "the hex must be friendly and in supply")
    if ban:
        raise ban.error(f"no {kind} can be begun in {hex}")
    if counter and counter not in spare(game, kind):
        raise Illegal(RULE, f"{counter} is in use", f"`build {kind} at {hex}` takes a spare counter.")
    id = counter or spare(game, kind)[0]
    game.forces.put(id, hex)
    game.forces.mark(id, BUILDING)
    game.state.started.append(id)
    turn = game.state.ready[id] = game.state.turn + TURNS_TO_BUILD[kind]
    text = f"Work begins on the {kind} {id} in {game.board.name(hex)}, to be finished on {TURNS[turn - 1]}."
    game.report("build", text, side, units=[id], path=[hex])
    return f"build {id} at {hex}"


def finish_works(game: WarRules) -> None:
    """As an Administrative Phase begins. A major fort takes the place of the fort that it grew from."""
    forces, side = game.forces, game.phase.side
    game.state.started = []
    for id in [
        id for id, turn in game.state.ready.items() if turn <= game.state.turn and forces.side(id) == side
    ]:
        hex = forces.place(id)
        for fort in forces.only(forces.at(hex), FORT) if forces.kind[id] == MAJOR_FORT else ():
            forces.remove(fort, STOCK)
        del game.state.ready[id]
        forces.mark(id, BUILDING, False)
        game.report("build", f"{id} in {game.board.name(hex)} is finished.", side, units=[id], path=[hex])


def _site_ban(game: WarRules, kind: str, hex: Hex) -> Ban | None:
    forces = game.forces
    rivals = (FORT, MAJOR_FORT) if kind == FORT else (kind,)
    if there := forces.only(forces.at(hex), *rivals):
        return Ban("S2", f"{there[0]} is there already")
    if kind == MAJOR_FORT and not (game.map.is_city(hex) and forces.has_work(hex, FORT)):
        return Ban(RULE, "a major fort grows from a finished fort in a city")
    return None
