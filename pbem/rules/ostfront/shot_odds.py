"""The exact chances of a shot."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import product

from pbem.engine.odds import Modifier, Odds, Outcome, Strength
from pbem.engine.tabletop.geometry import INCH
from pbem.rules.ostfront.aiming import SITE, Manner, Volley, aim, hindrance, spotting
from pbem.rules.ostfront.battle import Battle, measure
from pbem.rules.ostfront.book import Throw
from pbem.rules.ostfront.chances import Chances, added, at_least, compound, mean, successes
from pbem.rules.ostfront.damage import COLLAPSE, needed_to_damage, shelter
from pbem.rules.ostfront.mines import CLEARING_HITS
from pbem.rules.ostfront.modifiers import explain, total
from pbem.rules.ostfront.state import DISGUISED, Troop
from pbem.rules.ostfront.wording import count_of


def shot_odds(battle: Battle, firer: Troop, target: Troop, manner: Manner) -> Odds:
    """Each weapon has two stages: that one shot hits, and that one hit does damage."""
    volleys = aim(battle, firer, target, manner)
    if not volleys:
        why = f"{firer} cannot fire at {target}: {hindrance(battle, firer, target, manner)}."
        return Odds(target.id, (), outcomes=(Outcome("no shot", Fraction(1)),), notes=(why,))
    stages = []
    for volley in volleys:
        name, needs = volley.weapon.name, needed_to_damage(battle, target, volley.hit)
        stages.append(Outcome(f"{name} hits", Fraction(volley.chance, 36), _needing(volley.needs)))
        stages.append(Outcome(f"{name} damages", at_least(needs), f"on {needs}+" if needs <= 6 else "never"))
    return Odds(
        target.id,
        tuple(Strength(firer.id, volley.shots, weapon=volley.weapon.name) for volley in volleys),
        modifiers=tuple(
            Modifier(cause, size, volley.weapon.name)
            for volley in volleys
            for cause, size in volley.reasons
            if size
        ),
        outcomes=tuple(_outcomes(battle, target, volleys)),
        stages=tuple(stages),
        notes=(
            f"{firer} at {target}, {measure(firer.gap(target))} away:",
            *_notes(battle, firer, target, volleys),
        ),
    )


def _needing(needs: int) -> str:
    if needs > 6:
        return "on a 6 and then a 6"
    return f"on {needs}+" if needs else "always"


def _outcomes(battle: Battle, target: Troop, volleys: list[Volley]) -> Iterable[Outcome]:
    if target.type == SITE:
        return _site_outcomes(battle, target, volleys)
    damaging = added(_damaging_hits(battle, target, volley) for volley in volleys)
    return (Outcome(count_of(count, "damaging hit"), chance) for count, chance in sorted(damaging.items()))


def _damaging_hits(battle: Battle, target: Troop, volley: Volley) -> Chances:
    hits = successes(volley.shots, Fraction(volley.chance, 36))
    throw, is_flame = volley.weapon.hits, volley.hit.kind == "flame"
    if throw and volley.bursts and (is_flame or not target.is_vehicle):
        burst = compound(
            _burst(battle, target, throw), lambda n: {n if is_flame else n // shelter(target): Fraction(1)}
        )
        hits = compound(hits, lambda shells: added([burst] * shells))
    each = at_least(needed_to_damage(battle, target, volley.hit))

    def damaging(count: int) -> Chances:
        first = successes(count, each)
        if "white-death" not in volley.hit.firer:
            return first
        return compound(first, lambda scored: {scored: Fraction(1)} if scored else first)

    return compound(hits, damaging)


def _burst(battle: Battle, target: Troop, throw: Throw) -> Chances:
    """The hits of one shell. On ice a low roll is made again."""
    totals = Counter(sum(dice) + throw.plus for dice in product(range(1, throw.faces + 1), repeat=throw.dice))
    plain = {hits: Fraction(ways, totals.total()) for hits, ways in totals.items()}
    if battle.going(target.at) != "ice":
        return plain
    return compound(plain, lambda hits: plain if 2 * hits < throw.twice_mean else {hits: Fraction(1)})


def _site_outcomes(battle: Battle, target: Troop, volleys: list[Volley]) -> Iterable[Outcome]:
    is_building = target.name == "building"
    spared = Fraction(1)
    for volley in volleys:
        if volley.weapon.hits and volley.hit.kind == "blast":
            burst = _burst(battle, target, volley.weapon.hits)
            enough = sum(
                p for hits, p in burst.items() if hits >= (COLLAPSE if is_building else CLEARING_HITS)
            )
            spared *= (1 - Fraction(volley.chance, 36) * enough) ** volley.shots
    outcomes = Outcome("no effect", spared), Outcome("collapses" if is_building else "cleared", 1 - spared)
    return (outcome for outcome in outcomes if outcome.chance)


def _notes(battle: Battle, firer: Troop, target: Troop, volleys: list[Volley]) -> Iterable[str]:
    if target.type != SITE:
        expected = sum(mean(_damaging_hits(battle, target, volley)) for volley in volleys)
        if_seen = ", if it is spotted in the dark" if battle.state.dark else ""
        yield f"Damaging hits to be expected, before any reaction{if_seen}: {expected}."
    if battle.state.dark:
        yield spotting_note(battle, firer, target)
    if DISGUISED in target.marks:
        yield "From beyond 12 inches the firer must first pass a morale check to see through the disguise."
    if target.type != SITE and battle.building(target.at):
        yield "A shell that brings the building down destroys the unit."


def spotting_note(battle: Battle, viewer: Troop, target: Troop) -> str:
    reasons, gap = spotting(battle, viewer, target), viewer.gap(target)
    sights = [max(2, sum(dice) + total(reasons)) * INCH for dice in product(range(1, 7), repeat=2)]
    chance = Fraction(sum(sight >= gap for sight in sights), len(sights))
    return f"It must first be spotted in the dark, with {chance}{explain(reasons)}."
