"""What each value of each switch means, as a sentence for a player.

A switch has one sentence, or one for each of some values and perhaps one for any `OTHER`.
In a sentence, `{text}` is the value as it was written, and `setting_words` fills in the other fields.
"""

from collections.abc import Mapping
from typing import Any

from pbem.rules.hex.design.switches import (
    Advance,
    Air,
    Artillery,
    Combat,
    Counters,
    Exit,
    Holding,
    Losses,
    Movement,
    Overrun,
    Reinforcements,
    Replacements,
    Retreat,
    Stacking,
    Supply,
    Switch,
    Zones,
)

OTHER = "*"


def _may(sentence: str) -> dict[str, str]:
    """For a permission, which `no` denies."""
    return {"yes": sentence, "no": sentence.replace(" may ", " may not ", 1)}


def _barred(sentence: str) -> dict[str, str]:
    return {"allowed": sentence, "barred": _may(sentence)["no"]}


def _units(deed: str) -> dict[str, str]:
    return {"all": f"Any unit {deed}.", "none": f"No unit {deed}.", OTHER: f"Only {{all}} {deed}."}


SENTENCES: Mapping[Switch[Any], str | Mapping[str, str]] = {
    Counters.factors: {
        "usual": "The numbers on a counter are read in the usual order.",
        OTHER: "The numbers on a counter are {text}.",
    },
    Counters.non_combat: {
        "none": "Every piece is a combat unit.",
        OTHER: "These pieces have no zone of control, do not count for stacking and never attack: {text}.",
    },
    Movement.allowance: {
        "printed": "A unit has the movement allowance on its counter.",
        OTHER: "A unit has {points}, whatever its counter says.",
    },
    Movement.pace: "A unit's movement allowance is multiplied by {number}.",
    Movement.one_hex: {
        "yes": "A unit may always move one hex, even if it lacks the movement points.",
        "no": "A unit may not enter a hex that it cannot pay for.",
    },
    Movement.mixed_hex: {
        "dearest": "A hex with several kinds of terrain costs as much as the dearest of them.",
        "sum": "A hex with several kinds of terrain costs their sum.",
    },
    Movement.roads_bridge: {
        "yes": "A road crosses any hexside at no extra cost.",
        "no": "A road does not make a hexside easier to cross.",
    },
    Movement.flat_cost: {
        "terrain": "A unit pays the terrain chart's costs.",
        OTHER: "Every hex costs {points}, whatever its terrain.",
    },
    Movement.only_along: {
        "none": "A unit need not keep to any route.",
        OTHER: "A unit moves only if it starts on {any}, and must keep to that.",
    },
    Movement.closed: {
        "nowhere": "Only terrain and other units close a hex to a unit.",
        OTHER: "A unit may not enter {any}.",
    },
    Movement.bonus: {
        "0": "Roads give a unit no free hexes.",
        OTHER: "A unit may move {hexes} free along roads that give a bonus.",
    },
    Movement.bonus_roads: {"none": "No road gives a bonus.", OTHER: "The bonus is for moving along {any}."},
    Movement.unjoined: {
        "nowhere": "Roads that meet in a hex are joined.",
        OTHER: "Separate roads do not join in {any}: a unit that changes roads there pays for the terrain.",
    },
    Movement.blockers: {
        "none": "A unit may pass through any friend.",
        OTHER: "These units may not enter a friend's hex, nor a friend theirs: {text}.",
    },
    Movement.captures: {
        "yes": "A unit may move over enemy non-combat pieces that are alone, which eliminates them.",
        "no": "A unit may not move over enemy non-combat pieces.",
    },
    Zones.exerted_by: {
        "all": "The six hexes around a combat unit are its zone of control.",
        "none": "No unit has a zone of control.",
        OTHER: "The six hexes around a unit are its zone of control, but only these units have one: {text}.",
    },
    Zones.not_across: {
        "none": "No kind of hexside is a bar to a zone of control.",
        OTHER: "A zone of control does not reach across {any}, except at a bridge.",
    },
    Zones.not_into: {
        "nowhere": "No kind of hex is a bar to a zone of control.",
        OTHER: "A zone of control does not reach into {any}.",
    },
    Zones.not_out_of: {
        "nowhere": "A unit keeps its zone of control wherever it is.",
        OTHER: "A unit in {any} has no zone of control.",
    },
    Zones.into_closed: {
        "yes": "A unit's zone of control reaches even hexes that it could not enter.",
        "no": "A unit's zone of control does not reach hexes that it could not enter.",
    },
    Zones.entering: {
        "stop": "A unit must stop when it enters an enemy zone of control.",
        "go on": "A unit need not stop when it enters an enemy zone of control.",
        "never": "A unit may not move into an enemy zone of control.",
    },
    Zones.entering_cost: "Entering an enemy zone of control costs {points} more.",
    Zones.leaving: {
        "allowed": "A unit may move out of an enemy zone of control.",
        "never": "A unit may not move out of an enemy zone of control.",
    },
    Zones.leaving_cost: "Leaving an enemy zone of control costs {points} more.",
    Zones.zone_to_zone: _may("A unit may move straight from one hex in an enemy zone of control to another.")
    | {"another enemy": "A unit may move straight from one enemy's zone of control only into another's."},
    Zones.retreat: _barred("A unit may retreat into an enemy zone of control.")
    | {"costs a step": "A retreat costs a step for each hex that it enters in an enemy zone of control."},
    Zones.supply: _barred("A line of supply may pass through an enemy zone of control."),
    Zones.entry: _barred("A reinforcement may enter the map in an enemy zone of control."),
    Zones.exit: _barred("A unit may leave the map from an enemy zone of control."),
    Zones.friends_cancel: {
        "none": "A friendly unit in a hex does not cancel an enemy zone of control there.",
        OTHER: "A friendly unit in a hex cancels an enemy zone of control there, for {all}.",
    },
    Stacking.limit: {"none": "A hex may hold any number of units.", OTHER: "A hex may hold at most {load}."},
    Stacking.counted_in: {
        "units": "The stacking limit counts units.",
        "steps": "The stacking limit counts steps.",
        "strength": "The stacking limit counts strength.",
        "points": "The stacking limit counts stacking points.",
    },
    Stacking.points: "A unit counts as {text} in stacking points.",
    Stacking.exempt: {
        "none": "Every combat unit counts toward the stacking limit.",
        OTHER: "The stacking limit does not count {any}.",
    },
    Stacking.checked: {
        "each move": "No move may end over the stacking limit.",
        "end of phase": "A hex may be over the stacking limit until the phase ends.",
    },
    Stacking.excess: {
        "refused": "A side must clear overstacked hexes before a phase ends; if it cannot, it loses units.",
        "eliminated": "Units over the stacking limit as a phase ends are eliminated; their owner picks them.",
        "disrupted": "All the units in a hex that is overstacked as a phase ends are disrupted.",
    },
    Combat.attackers: _units("may attack"),
    Combat.compulsory: {
        "yes": "Every unit in contact with the enemy must attack, and every such enemy must be attacked.",
        "no": "No unit has to attack.",
    },
    Combat.contact: {
        "zone": "A zone of control puts units in contact.",
        "adjacent": "Adjacent enemies are in contact, even with no zone of control.",
    },
    Combat.optional_at: {
        "nowhere": "No terrain excuses a unit from a compulsory attack.",
        OTHER: "No attack into or out of {any} is compulsory.",
    },
    Combat.duties: {
        "fixed": "Only contact at the start of the phase makes an attack compulsory.",
        "live": "Contact that arises during the phase makes an attack compulsory too.",
    },
    Combat.too_weak: {
        "excused": "A unit that must attack, and cannot, is excused.",
        "eliminated": "A unit that must attack, and cannot, is eliminated.",
    },
    Combat.across_closed: _may("A unit may attack across a hexside that it could not cross."),
    Combat.into_closed: _may("A unit may attack into a hex that it could not enter."),
    Combat.several_hexes: {
        "yes": "One attack may be on several hexes, if each attacker is next to each of them.",
        "no": "An attack is on one hex.",
    },
    Combat.stacks_attack: {
        "separately": "Units in one hex may take part in different attacks.",
        "together": "Units in one hex may not be split between attacks.",
    },
    Combat.once: {
        "both": "A unit attacks only once in a phase, and is attacked only once.",
        "attackers": "A unit attacks only once in a phase, but may be attacked again.",
        "defenders": "A unit is attacked only once in a phase, but may attack again.",
    },
    Combat.declaring: {
        "one by one": "Each attack is rolled before the next is declared.",
        "all first": "All the attacks of a phase are declared before any is rolled.",
    },
    Combat.odds: {
        "ratio": "The attackers' strength divided by the defenders' gives the column of the combat table.",
        "difference": "The attackers' strength less the defenders' gives the column of the combat table.",
    },
    Combat.rounding: {
        "defender": "Odds are rounded in the defender's favour.",
        "nearest": "Odds are rounded to the nearest whole ratio.",
    },
    Combat.fractions: {
        "kept": "Fractions of a unit's strength are kept.",
        "dropped": "Fractions of a unit's strength are dropped.",
        "rounded up": "Fractions of a unit's strength are rounded up.",
    },
    Combat.below: {
        "end column": "An attack at worse odds than the table's first column is rolled on that column.",
        "forbidden": "No attack may be made at worse odds than the table's first column.",
        "no effect": "An attack at worse odds than the table's first column has no effect.",
        OTHER: "An attack at worse odds than the table's first column has the result {text}, with no roll.",
    },
    Combat.above: {
        "end column": "An attack at better odds than the table's last column is rolled on that column.",
        OTHER: "An attack at better odds than the table's last column has the result {text}, with no roll.",
    },
    Combat.cap: {
        "before shifts": "Odds beyond the table are brought to its end before any column is shifted.",
        "after shifts": "Odds beyond the table are brought to its end only after columns are shifted.",
    },
    Combat.worse_odds: _may("The attacker may choose a worse column than the odds give."),
    Combat.benefits: {
        "best": "A defender gets only the best of its benefits from terrain.",
        "added": "A defender's benefits from terrain add up.",
    },
    Combat.hexsides: {
        "all": "A hexside helps the defender only if every attacker is across one.",
        "any": "A hexside helps the defender if any attacker is across it.",
        "each": "A hexside counts against each attacker that is across it: its multiplier divides that "
        "unit's strength, and any other effect is counted once for each.",
    },
    Combat.attacking: "A unit attacks with {effect}.",
    Combat.defending: "A unit defends with {effect}.",
    Combat.dice: "An attack is rolled with {dice}.",
    Combat.codes: {
        "listed": "Each result of the combat table means what the list of results says.",
        "steps": "A result such as A1D2r3 means: attacker loses 1 step, defender loses 2 and retreats 3.",
    },
    Combat.automatic_victory: {
        "none": "No odds win without a fight.",
        OTHER: "In a movement phase, an attack at {text} or better eliminates the defenders, with no roll.",
    },
    Combat.victim_removed: {
        "at once": "The victim of an automatic victory is eliminated at once.",
        "combat phase": "An automatic victory only lifts the victim's zone of control, until it is "
        "eliminated as the combat phase opens.",
    },
    Overrun.by: _units("may overrun, which is to attack as the end of a move"),
    Overrun.cost: "An overrun costs {points}.",
    Overrun.from_zone: _may("A unit that starts in an enemy zone of control may overrun."),
    Overrun.into: {
        "anywhere": "No terrain is safe from an overrun.",
        "nowhere": "No hex may be overrun.",
        OTHER: "An overrun may be made only into {any}.",
    },
    Overrun.effect: "An overrun is made with {effect}.",
    Losses.chosen_by: {
        "owner": "A side picks which of its units take its losses.",
        "enemy": "The enemy picks which of a side's units take its losses.",
    },
    Losses.first: {
        "any": "The first loss may fall on any unit in the fight.",
        "strongest": "The first loss falls on the strongest unit in the fight.",
    },
    Losses.spread: {
        "yes": "No unit in a fight loses a second step until each has lost one.",
        "no": "One unit may take all the losses of a fight.",
    },
    Losses.immune: {"none": "Combat can harm any unit.", OTHER: "Combat never harms {any}."},
    Losses.exchange: {
        "printed": "An exchange counts the strengths on the counters.",
        "modified": "An exchange counts strengths as they were modified for the fight.",
    },
    Losses.short: {
        "lose all": "A side that cannot match an exchange loses all that it has in the fight.",
        "no effect": "An exchange that a side cannot match has no effect.",
    },
    Retreat.steered_by: {
        "owner": "A side chooses the path of its own retreats.",
        "winner": "The winner chooses the path of the loser's retreat.",
    },
    Retreat.spared: {
        "yes": "A winner who chooses the path of a retreat must choose one that costs the loser least.",
        "no": "A winner who chooses the path of a retreat may choose a deadly one.",
    },
    Retreat.path: {
        "away": "Each hex of a retreat must be farther from where it began.",
        "any": "A retreat may wind, but may not enter a hex twice.",
    },
    Retreat.toward: {
        "nowhere": "A retreat may go in any direction.",
        OTHER: "A retreat may lead away from {any} only if every other way costs more.",
    },
    Retreat.blocked: {
        "eliminated": "A unit that cannot retreat the whole way is eliminated.",
        "steps": "A retreat that is blocked costs a step for each hex that it falls short.",
    },
    Retreat.steps_instead: _may("A side may choose to lose a step in place of each hex of a retreat."),
    Retreat.stops_in: {
        "nowhere": "No terrain ends a retreat early.",
        OTHER: "A retreat may end early in {any}.",
    },
    Retreat.shortened_in: {
        "nowhere": "No terrain shortens a retreat that begins in it.",
        OTHER: "A retreat that begins in {any} may be shortened.",
    },
    Retreat.shortened_by: "Terrain that shortens a retreat takes off up to {hexes}.",
    Retreat.full_hex: {
        "forbidden": "A retreat may not end in a hex that is full.",
        "further": "A retreat that would end in a full hex goes on to one with room.",
        "displace": "A retreat with no other way may end in a full hex, and displaces a friend from it.",
        "overstack": "A retreat may end in a hex that is full.",
    },
    Retreat.chains: _may("A displaced unit may displace another."),
    Retreat.displaced_fire: _may("A displaced gun may fire in that phase."),
    Retreat.defends_again: {
        "yes": "A unit that has retreated adds its strength if its new hex is attacked.",
        "no": "A unit that has retreated onto others adds no strength if they are attacked in that phase.",
    },
    Retreat.split: _may("A stack may split up as it retreats."),
    Retreat.flees: {
        "none": "No unit retreats without a fight.",
        OTHER: "These units retreat from an enemy zone of control as their combat phase opens: {text}.",
    },
    Advance.by: _units("may advance into a hex that its attack has emptied")
    | {OTHER: "Only {all} may advance into a hex that their attack has emptied."},
    Advance.how_many: {
        "any": "As many units may advance as the stacking limit allows.",
        "one": "Only one unit may advance after a fight.",
        "one a hex": "Only one unit may advance into each emptied hex.",
    },
    Advance.hexes: {
        "1": "An advance ends in the emptied hex.",
        OTHER: "An advance may be of up to {hexes}, the emptied one first.",
    },
    Advance.along_retreat: {
        "yes": "An advance must keep to the path of the retreat.",
        "no": "An advance need not keep to the path of the retreat.",
    },
    Advance.into: {
        "anywhere": "A unit may advance into any terrain that it could enter.",
        "nowhere": "A unit may not advance.",
        OTHER: "A unit may advance only into {any}.",
    },
    Advance.stops_in_zone: {
        "yes": "An advance stops in an enemy zone of control.",
        "no": "An advance ignores enemy zones of control.",
    },
    Advance.defenders: _may("Defenders may advance into a hex that their attackers have left."),
    Advance.then_out: {
        "yes": "A unit that has advanced neither attacks nor is attacked again in that phase.",
        "no": "Advancing does not keep a unit out of the phase's other fights.",
    },
    Artillery.guns: {
        "none": "No unit may fire from afar.",
        OTHER: "Guns ({text}) may fire from afar, and then take no losses.",
    },
    Artillery.range: {
        "printed": "A gun fires from 2 hexes up to the range on its counter.",
        OTHER: "A gun fires at a range of {span}.",
    },
    Artillery.blocked_by: {"nowhere": "Nothing blocks a gun's fire.", OTHER: "A gun cannot fire past {any}."},
    Artillery.alone: _may("Guns may attack with no friendly unit attacking from next to the target."),
    Artillery.several_hexes: {
        "yes": "A gun may join an attack on several hexes, if one of them is in its range.",
        "no": "A gun may not fire from afar into an attack on several hexes.",
    },
    Artillery.in_contact: {
        "must fight": "A gun in contact with the enemy may not fire from afar.",
        "may fire": "A gun may fire from afar even when it is in contact with the enemy.",
    },
    Artillery.over_closed: _may("A gun may fire on an adjacent hex that it cannot otherwise attack."),
    Artillery.may_retreat: _may("Guns that fired from afar may share the attackers' retreat."),
    Artillery.alone_results: {
        "all": "When guns attack alone, the defender suffers any result.",
        OTHER: "When guns attack alone, any result but {any} has no effect.",
    },
    Artillery.hindered_by: {
        "none": "What guns fire over is no help to the defender.",
        OTHER: "Guns that attack alone are hindered if they all fire over {any}.",
    },
    Artillery.hindrance: "Against guns that are hindered by terrain, a unit defends with {effect}.",
    Artillery.own_table: {
        "yes": "Guns that fire from afar do so alone, on the barrage table.",
        "no": "Guns that fire from afar use the combat table.",
    },
    Artillery.defensive_fire: {
        "yes": "A gun may add its fire to a defence, once in a turn.",
        "no": "A gun may not add its fire to a defence.",
    },
    Artillery.most: {
        "any": "Any number of guns may fire in one fight.",
        OTHER: "At most {text} of a side's guns may fire in one fight.",
    },
    Air.points: "A side gets {tally} in air points each turn.",
    Air.effect: "Each air point gives an attack {effect}.",
    Air.most: "At most {text} of a side's air points may join one attack.",
    Air.where: {
        "anywhere": "Air points may be used against any hex.",
        "nowhere": "Air points may not be used.",
        OTHER: "Air points may be used only against hexes that are: {text}.",
    },
    Air.saved: _may("Unused air points may be kept for a later turn."),
    Supply.sources: {"not needed": "Units need no supply.", OTHER: "Units trace their supply to {any}."},
    Supply.length: {
        "any": "A line of supply may be of any length.",
        OTHER: "A unit must be within {hexes} of a source of supply, or of a route that carries it.",
    },
    Supply.roads: {"none": "No route carries supply.", OTHER: "Supply is carried from a source along {any}."},
    Supply.road_length: {
        "any": "A route carries supply any distance.",
        OTHER: "A route carries supply for up to {hexes}.",
    },
    Supply.blocked_by: {
        "nowhere": "Supply passes through any terrain that units can enter.",
        OTHER: "Supply does not pass through {any}.",
    },
    Supply.path: {
        "usual": "A unit traces its supply as the rest of its side does.",
        "anywhere": "A unit is always in supply.",
        OTHER: "A unit is in supply only in hexes that are: {text}.",
    },
    Supply.tested: {
        "each phase": "Supply is tested at the start of every phase.",
        "own turn": "A side's supply is tested at the start of its own turn.",
        "supply phase": "A side's supply is tested in its supply phase.",
    },
    Supply.dies_after: {
        "never": "No unit is eliminated for lack of supply.",
        OTHER: "A unit is eliminated when it has ended {text} of its own turns running out of supply.",
    },
    Supply.counters: {
        "none": "An attack uses up no supply counter.",
        OTHER: "An attack uses up a supply counter ({text}).",
    },
    Supply.counter_range: "The supply counter must be within {hexes} of each attacker.",
    Supply.needed_from: {
        "any odds": "An attack at any odds needs a supply counter.",
        OTHER: "Only an attack at {text} or better needs a supply counter.",
    },
    Reinforcements.cost: {
        "terrain": "A reinforcement pays for the terrain of the hex where it enters, and may then move on.",
        OTHER: "A reinforcement pays {points} to enter the map, and may then move on.",
    },
    Reinforcements.column: "A reinforcement pays {points} more for each that entered in that hex before it.",
    Reinforcements.one_column: {
        "nowhere": "Each entry hex has its own column of reinforcements.",
        "anywhere": "All of a side's reinforcements in a turn count as entering in one hex.",
        OTHER: "Reinforcements that enter in {any} count as entering in one hex.",
    },
    Reinforcements.allowance: {
        "usual": "A reinforcement has its usual movement allowance in the turn that it arrives.",
        OTHER: "A reinforcement has {points} in the turn that it arrives.",
    },
    Reinforcements.empty_hex: {
        "yes": "A reinforcement may not enter the map in a hex with a friend in it.",
        "no": "A reinforcement may enter the map in a hex with a friend in it.",
    },
    Reinforcements.blocked: {
        "wait": "A reinforcement waits if all its entry hexes are barred.",
        "nearest": "A reinforcement whose entry hexes are all barred enters at the nearest open one.",
    },
    Reinforcements.may_wait: _may("A reinforcement may be held back for a later turn."),
    Reinforcements.most: {
        "any": "Any number of reinforcements may arrive in a turn.",
        OTHER: "At most {text} of a side's reinforcements may arrive in a turn.",
    },
    Replacements.points: "A side gets {tally} in replacement points in each of its replacement phases.",
    Replacements.counted_in: {
        "steps": "A replacement point buys one step.",
        "strength": "A replacement point buys one point of strength.",
    },
    Replacements.saved: _may("Unused replacement points may be kept for a later turn."),
    Replacements.to: _units("may take replacements"),
    Replacements.rebuilt_at: {
        "nowhere": "An eliminated unit may not be rebuilt.",
        "anywhere": "An eliminated unit may be rebuilt anywhere.",
        OTHER: "An eliminated unit may be rebuilt in {any}.",
    },
    Replacements.restored_at: {
        "anywhere": "A reduced unit may regain a step anywhere.",
        "nowhere": "A reduced unit may not regain a step.",
        OTHER: "A reduced unit may regain a step only in {any}.",
    },
    Exit.hexes: {"nowhere": "A unit may not leave the map.", OTHER: "A unit may leave the map from {any}."},
    Exit.cost: "Leaving the map costs {points}.",
    Exit.returns_after: {
        "never": "A unit that has left the map does not return.",
        OTHER: "A unit that has left the map may return by the same edge after {turns}.",
    },
    Holding.by: {
        "last to enter": "A hex is held by the side whose combat unit was last in it.",
        "occupying": "A side holds a hex only while it has a unit there.",
    },
    Holding.at_start: {
        "nowhere": "The side begins holding only the hexes that its units are in.",
        "anywhere": "The side begins holding every hex that the enemy is not in.",
        OTHER: "The side begins holding {all}.",
    },
}
