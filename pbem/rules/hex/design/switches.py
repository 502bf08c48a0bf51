"""Every switch of `rules.toml`, with its default. A name or a default, once released, never changes."""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from pbem.rules.hex.design.forms import (
    BONUS,
    CODES,
    DICE,
    EFFECT,
    FACTORS,
    GROUND,
    KINDS,
    MULTIPLIER,
    ODDS,
    PLACES,
    POINTS,
    SPAN,
    TALLY,
    TEXT,
    UNITS,
    YES_OR_NO,
    Form,
    one_of,
    some_of,
    unless,
    whole,
)

T = TypeVar("T")

Scope = Literal["unit", "side", "fixed unit", "game"]
"""What a switch may differ by. The last two cannot change in play."""

LONGEST_RETREAT = 6


@dataclass(frozen=True, eq=False)
class Switch(Generic[T]):
    scope: Scope
    form: Form[T]
    default: str
    meaning: str


def _unit(form: Form[T], default: str, meaning: str) -> Switch[T]:
    return Switch("unit", form, default, meaning)


def _side(form: Form[T], default: str, meaning: str) -> Switch[T]:
    return Switch("side", form, default, meaning)


class Counters:
    factors = Switch("fixed unit", unless("usual", FACTORS), "usual", "What the numbers on a counter are")
    non_combat = _side(UNITS, "none", "Pieces that have no zone, do not count for stacking and never attack")


class Movement:
    allowance = _unit(unless("printed", POINTS), "printed", "The movement allowance")
    pace = _unit(MULTIPLIER, "x1", "What the allowance is multiplied by")
    one_hex = _side(YES_OR_NO, "no", "A unit may always move one hex")
    mixed_hex = Switch("game", one_of("dearest", "sum"), "dearest", "The cost of a hex of several kinds")
    roads_bridge = Switch("game", YES_OR_NO, "yes", "A road crosses any hexside at no cost")
    flat_cost = _unit(unless("terrain", POINTS), "terrain", "The cost of every hex")
    only_along = _unit(KINDS, "none", "The routes that a unit must start on and keep to")
    closed = _unit(PLACES, "nowhere", "Hexes that a unit may not enter")
    bonus = _unit(whole(0, 20), "0", "Extra hexes along the bonus roads")
    bonus_roads = _unit(KINDS, "none", "The bonus roads")
    unjoined = _unit(PLACES, "nowhere", "Hexes in which separate roads do not join")
    blockers = _side(UNITS, "none", "Units whose hex no friend may enter, and that enter no friend's")
    captures = _unit(YES_OR_NO, "no", "A unit may move over lone non-combat pieces, which are eliminated")


class Zones:
    exerted_by = _side(UNITS, "all", "Units that have a zone of control")
    not_across = _unit(KINDS, "none", "Hexsides that a zone does not cross, unless they are bridged")
    not_into = _unit(GROUND, "nowhere", "Hexes that a zone does not reach")
    not_out_of = _unit(GROUND, "nowhere", "Hexes from which a unit has no zone")
    into_closed = _unit(YES_OR_NO, "yes", "A zone reaches hexes that the unit could not enter")
    entering = _unit(one_of("stop", "go on", "never"), "stop", "On entering an enemy zone")
    entering_cost = _unit(POINTS, "0", "The extra cost of entering an enemy zone")
    leaving = _unit(one_of("allowed", "never"), "allowed", "Moving out of an enemy zone")
    leaving_cost = _unit(POINTS, "0", "The extra cost of leaving an enemy zone")
    zone_to_zone = _unit(one_of("no", "yes", "another enemy"), "no", "Moving straight from zone to zone")
    retreat = _unit(one_of("barred", "costs a step", "allowed"), "barred", "Retreat into an enemy zone")
    supply = _side(one_of("barred", "allowed"), "barred", "Supply through an enemy zone")
    entry = _unit(one_of("barred", "allowed"), "allowed", "Reinforcements entering in an enemy zone")
    exit = _unit(one_of("barred", "allowed"), "barred", "Leaving the map from an enemy zone")
    friends_cancel = _side(
        some_of("movement", "retreat", "supply"), "none", "What a friend in the hex cancels a zone for"
    )


class Stacking:
    limit = _side(unless("none", whole(1, 99)), "1", "The most that a hex may hold")
    counted_in = _side(one_of("units", "steps", "strength", "points"), "units", "What the limit counts")
    points = _unit(whole(0, 99), "1", "A unit's stacking points")
    exempt = _side(UNITS, "none", "Units that do not count")
    checked = _side(one_of("each move", "end of phase"), "each move", "When the limit applies")
    excess = _side(one_of("refused", "eliminated", "disrupted"), "refused", "Too many at the end of a phase")


class Combat:
    attackers = _side(UNITS, "all", "Units that may attack")
    compulsory = _side(YES_OR_NO, "no", "All in contact must attack, and be attacked")
    contact = _side(one_of("zone", "adjacent"), "zone", "What binds a unit to fight")
    optional_at = _side(PLACES, "nowhere", "Hexes into and out of which no attack is compulsory")
    duties = _side(one_of("fixed", "live"), "fixed", "Whether only contact as the phase opens binds")
    too_weak = _side(one_of("excused", "eliminated"), "excused", "A bound unit that can make no attack")
    across_closed = _unit(YES_OR_NO, "no", "Attacks may cross a closed hexside")
    into_closed = _unit(YES_OR_NO, "yes", "Attacks may go into a hex that the unit could not enter")
    several_hexes = _side(
        YES_OR_NO, "no", "One attack may be on several hexes, if each attacker touches each"
    )
    stacks_attack = _side(one_of("separately", "together"), "separately", "How units in one hex attack")
    once = _side(one_of("both", "attackers", "defenders"), "both", "Who fights only once in a phase")
    declaring = _side(one_of("one by one", "all first"), "one by one", "How attacks are declared and rolled")
    odds = Switch("game", one_of("ratio", "difference"), "ratio", "How strengths give a column")
    rounding = _side(one_of("defender", "nearest"), "defender", "Which way odds are rounded")
    fractions = _side(one_of("kept", "dropped", "rounded up"), "kept", "Fractions of a unit's strength")
    below = _side(TEXT, "end column", "Under the table: `end column`, `forbidden`, `no effect` or a code")
    above = _side(TEXT, "end column", "Over the table: `end column`, or a code that needs no roll")
    cap = _side(one_of("before shifts", "after shifts"), "before shifts", "When odds are cut to the table")
    worse_odds = _side(YES_OR_NO, "no", "The attacker may choose a worse column")
    benefits = _side(one_of("best", "added"), "best", "A defender's several benefits of terrain")
    hexsides = _side(
        one_of("all", "any", "each"),
        "all",
        "Whether a hexside counts if all attackers cross, if any does, or for each",
    )
    attacking = _unit(EFFECT, "none", "What a unit's attacks get")
    defending = _unit(EFFECT, "none", "What attacks on a unit get; a multiplier is of its own strength")
    dice = Switch("game", DICE, "1d6", "The dice")
    codes = Switch("game", one_of("listed", "steps"), "listed", "With `steps`, codes like `A1D2r3` are known")
    automatic_victory = _side(unless("none", ODDS), "none", "Odds that win at once, in a movement phase")
    victim_removed = _side(
        one_of("at once", "combat phase"),
        "at once",
        "When that victory's victim goes; till then it has no zone",
    )


class Overrun:
    by = _side(UNITS, "none", "Units that may attack as the end of their move")
    cost = _side(POINTS, "2", "Its cost")
    from_zone = _side(YES_OR_NO, "no", "They may have started in an enemy zone")
    into = _side(PLACES, "anywhere", "Hexes that may be overrun")
    effect = _side(EFFECT, "none", "What such an attack gets")


class Losses:
    chosen_by = _side(one_of("owner", "enemy"), "owner", "Who picks a side's losses")
    first = _side(one_of("any", "strongest"), "any", "Who takes the first loss")
    spread = _side(YES_OR_NO, "no", "No unit loses a second step until each has lost one")
    immune = _side(UNITS, "none", "Units that combat never harms")
    exchange = _side(one_of("printed", "modified"), "printed", "The strengths that an exchange counts")
    short = _side(one_of("lose all", "no effect"), "lose all", "If a side cannot match an exchange")


class Retreat:
    steered_by = _side(one_of("owner", "winner"), "owner", "Who steers a side's retreats")
    spared = _side(YES_OR_NO, "yes", "The winner must steer by a way that costs least")
    path = _side(one_of("away", "any"), "away", "Whether each hex must be farther from the first")
    toward = _side(PLACES, "nowhere", "Where a retreat must not lead away from, unless that is safer")
    blocked = _side(one_of("eliminated", "steps"), "eliminated", "With no way: all, or a step for each hex")
    steps_instead = _side(YES_OR_NO, "no", "A step may always be lost in place of a hex")
    stops_in = _side(PLACES, "nowhere", "Hexes in which a retreat may end early")
    shortened_in = _side(PLACES, "nowhere", "Hexes from which a retreat may be shorter")
    shortened_by = _side(whole(1, LONGEST_RETREAT), "1", "By how many hexes")
    full_hex = _side(
        one_of("forbidden", "further", "displace", "overstack"), "forbidden", "Ending in a hex that is full"
    )
    chains = _side(YES_OR_NO, "yes", "A displaced unit may displace another")
    displaced_fire = _side(YES_OR_NO, "no", "A displaced gun may still fire in that phase")
    defends_again = _side(YES_OR_NO, "yes", "A retreated unit adds its strength if its new hex is attacked")
    split = _side(YES_OR_NO, "yes", "A stack may split")
    flees = _side(UNITS, "none", "Units that retreat from an enemy zone as their combat phase opens")


class Advance:
    by = _side(UNITS, "all", "Units that may advance")
    how_many = _side(one_of("any", "one", "one a hex"), "any", "How many advance, within the stacking limit")
    hexes = _unit(whole(1, LONGEST_RETREAT), "1", "How far, the emptied hex first")
    along_retreat = _side(YES_OR_NO, "no", "An advance keeps to the path of the retreat")
    into = _unit(PLACES, "anywhere", "Hexes that may be advanced into")
    stops_in_zone = _unit(YES_OR_NO, "no", "An advance stops in an enemy zone")
    defenders = _side(YES_OR_NO, "no", "Defenders who win may advance")
    then_out = _side(YES_OR_NO, "yes", "An advanced unit neither attacks nor is attacked again in the phase")


class Artillery:
    guns = _side(UNITS, "none", "Units that may fire from afar")
    range = _unit(unless("printed", SPAN), "2", "Their range in hexes")
    blocked_by = _unit(PLACES, "nowhere", "Hexes that block the line of sight")
    alone = _side(YES_OR_NO, "yes", "Guns may attack with no unit adjacent")
    several_hexes = _side(YES_OR_NO, "yes", "Guns may join an attack on several hexes, if one is in range")
    in_contact = _unit(one_of("must fight", "may fire"), "must fight", "A gun in contact with the enemy")
    over_closed = _unit(YES_OR_NO, "no", "A gun may fire on an adjacent hex that it cannot attack")
    may_retreat = _side(YES_OR_NO, "no", "Guns that fired from afar may share a retreat")
    alone_results = _side(unless("all", CODES), "all", "The results that count when guns attack alone")
    hindered_by = _side(
        KINDS, "none", "Hexsides and hexes that help the defender if guns alone fire over them"
    )
    hindrance = _side(EFFECT, "x2", "What the defender then gets, as a benefit of terrain")
    own_table = _side(YES_OR_NO, "no", "Guns fire only alone, on the `barrage` chart")
    defensive_fire = _side(YES_OR_NO, "no", "Guns may add to a defence, once a turn")
    most = _side(unless("any", whole(1, 99)), "any", "A side's guns in one battle")


class Air:
    points = _side(TALLY, "0", "Air points each turn")
    effect = _side(BONUS, "strength +1", "What each point gives an attack")
    most = _side(whole(1, 99), "99", "Points in one attack")
    where = _side(PLACES, "anywhere", "Hexes that they can be used against")
    saved = _side(YES_OR_NO, "no", "Unused points are kept")


class Supply:
    sources = _side(unless("not needed", GROUND), "not needed", "Where supply comes from")
    length = _side(unless("any", whole(0, 99)), "any", "Hexes from a unit to a source, or to a road")
    roads = _side(KINDS, "none", "Routes that carry it on to a source")
    road_length = _side(unless("any", whole(1, 300)), "any", "Hexes along those routes")
    blocked_by = _side(GROUND, "nowhere", "Hexes that it cannot pass, besides closed ones and the enemy")
    path = _unit(
        unless("usual", PLACES), "usual", "A named path, or other places, that supply a unit instead"
    )
    tested = _side(one_of("each phase", "own turn", "supply phase"), "each phase", "When units are marked")
    dies_after = _unit(unless("never", whole(1, 9)), "never", "Own turns ended without it that eliminate")
    counters = _side(UNITS, "none", "Pieces of which an attack uses one up")
    counter_range = _side(whole(0, 99), "5", "Hexes from each attacker to that piece")
    needed_from = _side(unless("any odds", ODDS), "any odds", "The odds from which an attack needs one")


class Reinforcements:
    cost = _unit(unless("terrain", POINTS), "terrain", "The cost of entering the map")
    column = _unit(POINTS, "0", "More for each unit that came on in that hex before")
    one_column = _unit(PLACES, "nowhere", "Entry hexes that count as one hex for that")
    allowance = _unit(unless("usual", POINTS), "usual", "The movement allowance in the turn of arrival")
    empty_hex = _unit(YES_OR_NO, "no", "A unit enters only in a hex with no friend in it")
    blocked = _unit(one_of("wait", "nearest"), "wait", "If every entry hex is barred")
    may_wait = _unit(YES_OR_NO, "yes", "A unit may be held back")
    most = _unit(unless("any", whole(0, 99)), "any", "How many such units arrive in a turn")


class Replacements:
    points = _side(TALLY, "0", "Points in each replacement phase")
    counted_in = _side(one_of("steps", "strength"), "steps", "What a point buys")
    saved = _side(YES_OR_NO, "no", "Unused points are kept")
    to = _side(UNITS, "all", "Units that may have them")
    rebuilt_at = _unit(PLACES, "nowhere", "Where an eliminated unit returns")
    restored_at = _unit(PLACES, "anywhere", "Where a reduced unit may regain a step")


class Exit:
    hexes = _unit(PLACES, "nowhere", "Where a unit may leave the map")
    cost = _unit(POINTS, "1", "Its cost")
    returns_after = _unit(unless("never", whole(1, 99)), "never", "Turns until it may return by that edge")


class Holding:
    by = Switch("game", one_of("last to enter", "occupying"), "last to enter", "Who holds a hex")
    at_start = _side(PLACES, "nowhere", "The hexes that a side holds as the game begins")


_SECTIONS = (
    *(Counters, Movement, Zones, Stacking, Combat, Overrun, Losses, Retreat, Advance, Artillery),
    *(Air, Supply, Reinforcements, Replacements, Exit, Holding),
)
SECTIONS: dict[str, dict[str, Switch[Any]]] = {
    section.__name__.lower(): {name: it for name, it in vars(section).items() if isinstance(it, Switch)}
    for section in _SECTIONS
}
SECTION_OF = {switch: section for section, switches in SECTIONS.items() for switch in switches.values()}
