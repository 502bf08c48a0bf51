"""Every rule of the game, in our own words. All are enforced.

The scenario's text has no numbers, so S1 to S28 count its rules in their printed order. The E rules stand for
the East Front Series rulebook, which we lack.
"""

from pbem.engine.nodes import Rule

_SCENARIO = (
    "The game is nine turns long, GT28 to GT36.",
    "GT28 and GT29 are dry, with no storm.",
    "The Soviets set up first.",
    "Nobody moves by rail or by air, and the Axis converts no railway.",
    "Axis supply comes from main roads on the east and south edges, and from captured ports.",
    "Soviet supply comes only from Soviet ports.",
    "An anchorage supplies 10 stacking points, a minor port 15, and Tallinn any number.",
    "Ships, the flotilla and coast artillery need no supply. There is no Attack Supply.",
    "The Hango and Moonsund Groups land one turn after they are called. The Axis has no sea transport.",
    "Each unit and replacement point of the Hango Group rolls for loss at sea.",
    "There are no amphibious invasions.",
    "Aircraft roll for readiness in every turn from GT29.",
    "Reinforcements and pool groups enter when and where the set-up says.",
    "The one Soviet replacement point comes with the Hango Group, and is spent in Tallinn.",
    "Axis replacement points come with pool group 1, and become RSCs that enter from the south in that turn.",
    "Soviet surrender uses the scenario's own table.",
    "The Kirov and the destroyers never leave Tallinn.",
    "Interdiction of the port does not affect the Kirov or the destroyers.",
    "Only one ship may give its support at a defender's hex.",
    "Both ships start flipped. The Kirov is removed when the Hango Group arrives.",
    "Two Axis hexes in the last ring, at the end of a Soviet Combat Phase, force the evacuation.",
    "The evacuation ends the game. The Axis gains 2 VP, and that turn's award for Tallinn.",
    "A garrison unit is released when an Axis unit moves next to it.",
    "From GT29, a roll of 3 or less in the Reinforcement Phase releases the whole garrison.",
    "From GT30, the Soviets may pay 1 VP to release the whole garrison, instead of rolling.",
    "The KBF HQ has a command range of two hexes.",
    "In the Motorized Movement Phase the KBF HQ cannot activate units that are not motorized.",
    "The flotilla may move in either Soviet movement phase.",
)

_SERIES = (
    "The Axis moves, fights, then moves its motorized units. The Soviets do these in the opposite order.",
    "Each unit sets up within its radius of its starting hex.",
    "A hex holds 10 stacking points.",
    "A unit moves once a phase, within its allowance or one hex, and not into the enemy.",
    "Entering an enemy zone of control costs 1 MP more and ends the move. No zone crosses a major river.",
    "Motorized units have half their allowance in a Motorized Movement Phase.",
    "A Soviet HQ activates one unit for each command point. That unit moves before combat, instead of after.",
    "All attacks are declared before any is fought. A unit attacks once, and never has to.",
    "Motorized defenders within 3 hexes and outside enemy zones may make a half move toward an attack.",
    "Defenders may be ordered No Retreat or Additional Retreat. A Soviet order takes a command point.",
    "Artillery in range adds its support, up to the strength of the units that it supports.",
    "Up to three ready aircraft a side fly to a battle. Each support point shifts the die by 1.",
    "Fighters fire once each, then anti-aircraft units fire at the bombers. Soviet fire adds 2 at most.",
    "An interdicted hex costs Soviets 1 MP more and an HQ 1 command point. Its units cannot react or fire.",
    "Odds round down. TallinnMap, works, air, orders and combined arms shift the d10, by 3 at most.",
    "An untried unit rolls for its quality in its first combat.",
    "The owner chooses losses. Against armour or motorized anti-tank guns, attacking armour goes first.",
    "A retreat is two hexes toward supply. Each empty hex in an enemy zone costs a step.",
    "Attackers may advance into a hex that they have emptied.",
    "Supply runs 7 hexes to a road that leads to a source. Failing twice running puts a unit out of supply.",
    "The Soviets may begin one strongpoint a turn. The Axis levels those that it stands in.",
    "The Axis wins with 10 VP when Tallinn falls or is evacuated, or GT36 ends.",
    "From GT30 a die gives the weather. Mud slows movement and shortens supply lines.",
)

_INVENTED = ("E2", "E12", "E13", "E14", "E16", "E21", "E22", "E23")

RULES = (
    *(Rule(f"S{number}", summary) for number, summary in enumerate(_SCENARIO, 1)),
    *(
        Rule(f"E{number}", summary, source="stand-in" if f"E{number}" in _INVENTED else "unconfirmed")
        for number, summary in enumerate(_SERIES, 1)
    ),
)
