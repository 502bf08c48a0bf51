"""The exact chances of a shot."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from itertools import product

from pbem.engine.odds import Modifier, Odds, Outcome, Strength
from pbem.engine.orders import Ban
from pbem.engine.tabletop.geometry import INCH
from pbem.rules.ostfront.aiming import SITE, FireMode, WeaponGroup, aim, hindrance, spotting
from pbem.rules.ostfront.chances import Chances, added, at_least, compound, mean, successes
from pbem.rules.ostfront.charts import Throw
from pbem.rules.ostfront.damage import COLLAPSE, needed_to_damage, shelter
from pbem.rules.ostfront.mines import CLEARING_HITS
from pbem.rules.ostfront.modifiers import explain, total
from pbem.rules.ostfront.skirmish import Skirmish, measure
from pbem.rules.ostfront.state import DISGUISED, Troop
from pbem.rules.ostfront.wording import count_of


def shot_odds(skirmish: Skirmish, firer: Troop, target: Troop, mode: FireMode) -> Odds:
    """Each weapon has two stages: that one shot hits, and that one hit does damage."""
    groups = aim(skirmish, firer, target, mode)
    if not groups:
        why = f"{firer} cannot fire at {target}: {hindrance(skirmish, firer, target, mode)}"
        no_shot = Outcome("no shot", Fraction(1))
        return Odds(target.id, (), outcomes=(no_shot,), notes=(f"{why}.",), ban=Ban("6.1", why))
    stages = []
    for group in groups:
        name, needs = group.weapon.name, needed_to_damage(skirmish, target, group.hit)
        stages.append(Outcome(f"{name} hits", Fraction(group.chance, 36), _needing(group.needs)))
        stages.append(Outcome(f"{name} damages", at_least(needs), f"on {needs}+" if needs <= 6 else "never"))
    return Odds(
        target.id,
        tuple(Strength(firer.id, group.shots, weapon=group.weapon.name) for group in groups),
        modifiers=tuple(
            Modifier(cause, size, group.weapon.name)
            for group in groups
            for cause, size in group.reasons
            if size
        ),
        outcomes=tuple(_outcomes(skirmish, target, groups)),
        stages=tuple(stages),
        notes=(
            f"{firer} at {target}, {measure(firer.gap(target))} away:",
            *_notes(skirmish, firer, target, groups),
        ),
    )


def _needing(needs: int) -> str:
    if needs > 6:
        return "on a 6 and then a 6"
    return f"on {needs}+" if needs else "always"


def _outcomes(skirmish: Skirmish, target: Troop, groups: list[WeaponGroup]) -> Iterable[Outcome]:
    if target.type == SITE:
        return _site_outcomes(skirmish, target, groups)
    damaging = added(_damaging_hits(skirmish, target, group) for group in groups)
    return (Outcome(count_of(count, "damaging hit"), chance) for count, chance in sorted(damaging.items()))


def _damaging_hits(skirmish: Skirmish, target: Troop, group: WeaponGroup) -> Chances:
    hits = successes(group.shots, Fraction(group.chance, 36))
    throw, is_flame = group.weapon.hits, group.hit.kind == "flame"
    if throw and group.bursts and (is_flame or not target.is_vehicle):
        burst = compound(
            _burst(skirmish, target, throw), lambda n: {n if is_flame else n // shelter(target): Fraction(1)}
        )
        hits = compound(hits, lambda shells: added([burst] * shells))
    each = at_least(needed_to_damage(skirmish, target, group.hit))

    def damaging(count: int) -> Chances:
        first = successes(count, each)
        if "white-death" not in group.hit.firer:
            return first
        return compound(first, lambda scored: {scored: Fraction(1)} if scored else first)

    return compound(hits, damaging)


def _burst(skirmish: Skirmish, target: Troop, throw: Throw) -> Chances:
    """The hits of one shell. On ice a low roll is made again."""
    totals = Counter(sum(dice) + throw.plus for dice in product(range(1, throw.faces + 1), repeat=throw.dice))
    plain = {hits: Fraction(ways, totals.total()) for hits, ways in totals.items()}
    if skirmish.going(target.at) != "ice":
        return plain
    return compound(plain, lambda hits: plain if 2 * hits < throw.twice_mean else {hits: Fraction(1)})


def _site_outcomes(skirmish: Skirmish, target: Troop, groups: list[WeaponGroup]) -> Iterable[Outcome]:
    is_building = target.name == "building"
    spared = Fraction(1)
    for group in groups:
        if group.weapon.hits and group.hit.kind == "blast":
            burst = _burst(skirmish, target, group.weapon.hits)
            enough = sum(
                p for hits, p in burst.items() if hits >= (COLLAPSE if is_building else CLEARING_HITS)
            )
            spared *= (1 - Fraction(group.chance, 36) * enough) ** group.shots
    outcomes = Outcome("no effect", spared), Outcome("collapses" if is_building else "cleared", 1 - spared)
    return (outcome for outcome in outcomes if outcome.chance)


def _notes(skirmish: Skirmish, firer: Troop, target: Troop, groups: list[WeaponGroup]) -> Iterable[str]:
    if target.type != SITE:
        expected = sum(mean(_damaging_hits(skirmish, target, group)) for group in groups)
        if_seen = ", if it is spotted in the dark" if skirmish.state.dark else ""
        yield f"Damaging hits to be expected, before any reaction{if_seen}: {expected}."
    if skirmish.state.dark:
        yield spotting_note(skirmish, firer, target)
    if DISGUISED in target.marks:
        yield "From beyond 12 inches the firer must first pass a morale check to see through the disguise."
    if target.type != SITE and skirmish.building(target.at):
        yield "A shell that brings the building down destroys the unit."


def spotting_note(skirmish: Skirmish, viewer: Troop, target: Troop) -> str:
    reasons, gap = spotting(skirmish, viewer, target), viewer.gap(target)
    sights = [max(2, sum(dice) + total(reasons)) * INCH for dice in product(range(1, 7), repeat=2)]
    chance = Fraction(sum(sight >= gap for sight in sights), len(sights))
    return f"It must first be spotted in the dark, with {chance}{explain(reasons)}."
