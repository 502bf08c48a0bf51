"""Combat strengths and die modifiers (rules 9 to 11, 14A2, 25, 28C2b and 31)."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import HALF, halved, scaled
from pbem.engine.odds import Strength
from pbem.rules.leningrad41.charts import Effects
from pbem.rules.leningrad41.rules import LeningradRules
from pbem.rules.leningrad41.scenario import parse_rating
from pbem.rules.leningrad41.state import DISRUPTED, DROPPED, JUN_II, LANDED, SCATTERED, SOVIET

SEVENTH = Fraction(1, 7)


def attacking(game: LeningradRules, id: str, stack: Sequence[str], place: str, hex: Hex) -> Strength:
    """Of a unit that attacks `hex` from `place`, with the rest of `stack`."""
    forces = game.forces
    multipliers = halved(
        {
            "being out of supply": game.turns_unsupplied(id),
            "being disrupted": forces.has(id, DISRUPTED),
            "lacking support": _lacks_support(game, id, place, stack),
        }
    )
    if forces.has(id, SCATTERED):
        multipliers["being badly disrupted"] = 0
    if forces.has(id, LANDED):
        multipliers["landing from the sea"] = HALF if game.is_a(id, "marine") else Fraction(1, 4)
    if not game.is_a(id, "artillery"):
        multipliers["the terrain"] = Fraction(1, max(it.divisor for it in _ground(game, hex)))
        crossing = list(game.map.obstacles(place, hex))
        if hex == game.named.kronshtadt and forces.friends_at(hex, SOVIET):
            crossing.append("river")
        divisors = (game.charts.effects[kind].divisor for kind in crossing)
        multipliers["the crossing"] = Fraction(1, max(divisors, default=1))
    return scaled(id, forces.factors(id).attack, multipliers)


def defending(game: LeningradRules, id: str, hex: Hex) -> Strength:
    causes = {
        "being out of supply": game.turns_unsupplied(id) > 1,
        "being badly disrupted": game.forces.has(id, SCATTERED),
        "lacking support": _lacks_support(game, id, hex, game.forces.at(hex)),
    }
    return scaled(id, game.forces.factors(id).defence, halved(causes))


def air_support(game: LeningradRules, hex: Hex, side: str) -> Iterator[Strength]:
    for sortie in game.state.sorties:
        rating = parse_rating(game.pack.unit[sortie.unit].front)
        if rating and (sortie.mission, sortie.hex, game.air.side(sortie.unit)) == ("support", hex, side):
            causes = {"extended range": sortie.extended, "flying in defence": side != game.side}
            yield scaled(sortie.unit, rating.bombing, halved(causes))


def gunfire(game: LeningradRules, hex: Hex, side: str) -> Iterator[Strength]:
    """What warships in or next to a coastal hex add to its defence."""
    near = game.grid.within(hex, 1) if hex in game.map.coast else ()
    ships = (id for port in near for id in game.fleet.friends_at(port, side))
    return (Strength(id, int(game.pack.unit[id].front)) for id in ships)


def modifiers(game: LeningradRules, hex: Hex, units: Sequence[str]) -> dict[str, int]:
    """What is added to the combat roll, by its cause."""
    ground, defenders = _ground(game, hex), game.forces.at(hex)
    found = {"terrain": min(it.die for it in ground)}
    if all(it.suits_armour for it in ground):
        armour = _share(game, units, "armour")
        found["armour"] = _graded(armour, 1, 2, 3)
        if armour >= HALF:
            found["antitank"] = _graded(_share(game, defenders, "armour", "antitank"), -1, -2, -4)
        else:
            found["defending armour"] = _graded(_share(game, defenders, "armour"), -1, -2, -2)
    if not _is_unready(game, hex) and game.map.is_a(hex, "major-city", "fortress", "fort"):
        engineers = game.size(id for id in units if game.is_a(id, "engineer"))
        found["engineers"] = int(Fraction(engineers, game.size(units)) >= SEVENTH)
    return found


def _is_unready(game: LeningradRules, hex: Hex) -> bool:
    """In June a Soviet major city defends as a dot city."""
    return game.state.turn <= JUN_II and game.owner(hex) == SOVIET and game.map.is_a(hex, "major-city")


def _ground(game: LeningradRules, hex: Hex) -> list[Effects]:
    return [game.charts.effects["city"]] if _is_unready(game, hex) else game.map.effects(hex)


def _lacks_support(game: LeningradRules, id: str, place: str, stack: Sequence[str]) -> bool:
    if game.forces.has(id, DROPPED) or (game.forces.side(id) == SOVIET and place in game.map.defended_coast):
        return False
    return not any(game.is_division(it) or game.is_a(it, "artillery") for it in stack)


def _share(game: LeningradRules, units: Sequence[str], *kinds: str) -> Fraction:
    """By REs, leaving out artillery and what does not count for stacking."""
    counted = [id for id in units if not game.is_stores(id) and not game.is_a(id, "artillery")]
    able = (id for id in counted if any(game.is_a(id, kind) for kind in kinds))
    return Fraction(game.size(able), game.size(counted) or 1)


def _graded(share: Fraction, some: int, half: int, whole: int) -> int:
    return whole if share == 1 else half if share >= HALF else some if share >= SEVENTH else 0
