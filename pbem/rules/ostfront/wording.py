"""How players are told of what the rules know by a key: rolls, faults in what is sealed, and endings."""

from collections.abc import Callable
from typing import Any

from pbem.engine.editions import Wording, word
from pbem.engine.game import Game
from pbem.engine.nodes import Key


def count_of(number: int, one: str, many: str = "") -> str:
    return f"{number or 'no'} {one if number == 1 else many or one + 's'}"


def word_fault(fault: Key) -> str:
    return word(_FAULTS, None, fault)


def word_objective(name: str) -> str:
    return f"the {name}" if name in ("crossing", "landing", "roadblock") else name.replace("-", " ")


_CAUSES = {
    "flames": "the flames",
    "losses": "losing half its men",
    "fire": "the fire",
    "tank": "the tank",
    "frostbite": "frostbite",
    "suspicion": "seeing through a disguise",
}

ROLLS: Wording = {
    "roll-off": "The roll-off",
    "night": "The kind of night game",
    "supplies": "The supplies of {0}",
    "ammunition": "{0} runs out of ammunition on a 1",
    "petrol": "{0} runs out of fuel on a 1",
    "spades": "{0} may dig in on 4+",
    "bombardment": "The bombardment comes on {0}+",
    "bombard": "Bombardment of {0}",
    "shell-mines": "Shells fall on {0} on a 6",
    "flare": "A flare goes up on 4+",
    "twilight": "It is {0} on {1}+",
    "extra-turn": "There is one more turn on 4+",
    "reinforcements": "Reinforcements",
    "draw": lambda game, most, side: f"The order die: 1-{most} is {game.pack.side_name(side)}",
    "order-test": "{0} tests to {1}",
    "flag-test": "{0} tests to {1} to the flag",
    "commissar-test": "{0} tests to {1} for the commissar",
    "dig-test": "{0} tests to dig in",
    "sabotage-test": "{0} tests to get past the saboteurs",
    "fubar": "FUBAR for {0}: on 1-2 it fires on a friend",
    "rally": "Pins that {0} sheds",
    "morale": lambda game, unit, cause: f"{unit} checks morale for {_CAUSES[cause]}",
    "green": "{0} is green: 1 panics, 5-6 becomes regular",
    "pins": "Pins on {0}",
    "flame-pins": "Pins on {0} from the flame",
    "reload-pins": "Pins on {0} for reloading",
    "mine-pins": "Pins on {0} from {1}",
    "deep-mud": "{0} on the deep mud table",
    "thin-ice": "{0} on the thin ice table",
    "rubble": "{0} on the rubble table",
    "slide": "Inches that {0} slides",
    "spot": "{0} spots {1}",
    "hit": "{0} {1} at {2}, needing {3}+",
    "second-six": "{0} at {1}, needing another 6",
    "fuel": "{0} runs out of fuel on {1} or less",
    "burst": "Hits on {0}",
    "burst-on-ice": "Hits on {0}, rolled again on ice",
    "damage": "Damage to {0}, needing {1}+",
    "damage-again": "Damage to {0}, needing {1}+, again",
    "exceptional": "Exceptional damage to {0}, on a 6",
    "medic": "Medic for {0}, saving on a 6",
    "damage-result": "Damage result on {0}",
    "wreck": "Hits on {0} in the wreck",
    "ignite": "{0} catches fire on 4+",
    "blows": "{0} strikes {1}, needing {2}+",
    "regroup": "Inches that {0} may regroup",
    "storm": "{0} attacks {1}, needing {2}+",
    "storm-damage": "Damage to {0}, adding {1}",
    "crush": "Men of {0} under the tracks",
    "mines": "{0} attacks {1}, needing {2}+",
    "mines-again": "{0} attacks {1}, needing {2}+, again",
    "mines-ignite": "{0} catches fire on a 6",
    "mines-spent": "{0} is spent on {1}+",
    "clear": "{0} clears {1} on {2}+",
    "barrage": "The barrage called by {0}",
    "air-strike": "The air strike called by {0}",
    "stray-hour": "The hour it strays to",
    "stray-inches": "Inches astray",
    "barrage-reach": "Inches added to the barrage's reach",
    "barrage-hit": "The barrage hits {0} on a 6",
    "flak": "Flak, needing 5+",
}


def _unknown_unit(game: object, nation: str, name: str, *near: str) -> str:
    hint = f" (did you mean {' or '.join(near)}?)" if near else ""
    return f"the {nation.capitalize()} list has no unit called {name!r}{hint}"


def _unknown_option(game: object, name: str, *offered: str) -> str:
    choice = f"its options are {', '.join(offered)}" if offered else "it has no options"
    return f"it cannot have {name!r}: {choice}"


def _source(selector: str) -> str:
    return f"the {selector} selector" if selector else "the scenario"


_FAULTS: Wording = {
    "line": lambda game, number, line, *fault: f"unit {number} ({line!r}): {word(_FAULTS, game, fault)}",
    "copies": "a line holds from 1 to {0} units",
    "unknown-unit": _unknown_unit,
    "quality": lambda game, asked, *offered: f"it cannot be {asked}, only {' or '.join(offered)}",
    "unit-year": "it is not in service until {0}, and this is {1}",
    "unknown-option": _unknown_option,
    "no-men": "it has no men to count",
    "men": lambda game, least, most, men: (
        f"it has {f'{least} to {most}' if most > least else least} men, not {men}"
    ),
    "option-year": "{0} is not to be had until {1}, and this is {2}",
    "option-count": "it may have {0} {1} at most, not {2}",
    "no-swap": "it has not a {0} to give up for {1} {2}",
    "no-bearer": "it has not men enough for {0} {1}",
    "captured-men": "only a vehicle or a gun can be captured",
    "captured-off": "captured units need the match option captured=on",
    "not-offered": "the {0} selector does not offer it",
    "not-free": lambda game, *free: (
        f"only a lone regular {' or '.join(free)} is free" if free else "no unit is free here"
    ),
    "unmounted": "it must be mounted in this scenario",
    "too-long": "a list holds at most {0} units",
    "one-free": "only one unit is free",
    "cost": "the list costs {0} points, {1} more than the {2} allowed",
    "unique": "there is only one {0}",
    "limbers": "every gun needs a limber in this scenario",
    "teletank": "a teletank needs another armoured vehicle to command it",
    "too-few": lambda game, name, selector, least, count: (
        f"{name}: {_source(selector)} needs {least}, and the list has {count}"
    ),
    "too-many": lambda game, name, selector, most, count: (
        f"{name}: {_source(selector)} allows {most or 'none'}, and the list has {count}"
    ),
    "not-full": "{0}: the scenario needs the full allocation of {1}, and the list has {2}",
    "tactics-off": "the Brandenburgers' tactics need the match option tactics=on",
    "no-brandenburgers": "only an army that may field Brandenburgers has their tactics",
    "impostor-men": "men in enemy uniforms are veteran infantry",
    "impostor-vehicle": "an enemy vehicle with a Brandenburger crew cannot be veteran",
    "disguised-men": "only a vehicle of your own can be disguised",
    "disguises": "each disguised vehicle needs a Brandenburger squad, and the list has {0} for {1}",
    "panzerschrecks": "a {0} is bought for Panzerschreck teams, and the list has none",
    "mines-off": "minefields are bought only by a defender, and with the match option minefields=bought",
    "mines-cost": "the minefields cost {0} points, and at most {1} may go on them",
    "mine-kind": "{0!r} is not a kind of minefield",
    "mine-place": lambda game, text: f"{text[:40]!r} is not one place",
    "mine-table": "the centre of a minefield must be on the table, and {0} is not",
    "mine-area": "the centre of a minefield must be in {0}, and {1} is not",
    "mine-zone": "{0} is in the enemy's set-up zone, where this minefield may not lie",
    "mine-water": "only anti-tank mines and dummies can lie in water",
    "mine-overlap": "the minefield at {0} would overlap {1}",
    "marked-allowance": lambda game, most: f"that is more than the {count_of(most, 'section')} allowed",
    "concealed-allowance": lambda game, most: (
        f"that is more than the {count_of(most, 'section')} allowed when concealed"
    ),
}


def _of_side(sentence: str) -> Callable[..., str]:
    """For a key that has a side first."""
    return lambda game, side, *about: sentence.format(game.pack.side_name(side), *about)


def _tally(caption: str) -> Callable[..., str]:
    def sentence(game: Game[Any], *scores: int) -> str:
        pairs = zip(game.pack.sides, scores, strict=True)
        return f"{caption}: {', '.join(f'{side.name} {score}' for side, score in pairs)}."

    return sentence


ENDINGS: Wording = {
    "points": _tally("Victory points"),
    "objectives": _tally("Objectives held"),
    "bunkers": lambda game, side, taken, built: (
        f"The {game.pack.side_name(side)} side took {count_of(taken, 'bunker')} of {built}."
    ),
    "landing-taken": _of_side("The {0} side holds the landing stage."),
    "landing-under-fire": _of_side("The {0} side holds the landing stage, but under fire."),
    "landing-open": _of_side("The {0} side has failed to close the landing stage."),
    "held-out": _of_side("The outnumbered {0} side has held out until the turn limit."),
    "illegal-list": _of_side("The {0} player sealed an illegal army list, and forfeits."),
    "illegal-mines": _of_side("The {0} player sealed an illegal minefield as {1}, and forfeits."),
    "illegal-flank": _of_side("The {0} player sealed an edge that is no flank for {1}, and forfeits."),
    "denied-mines": _of_side(
        "The {0} player denied that {1} lay in the path of {2} on turn {3}, and forfeits."
    ),
}
