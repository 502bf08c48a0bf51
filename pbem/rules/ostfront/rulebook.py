"""The rules that are played, in our own words and under our own numbers. All are enforced."""

from pbem.engine.nodes import Rule

_PRINTED = {
    "1.2": "A list keeps to its theatre selector and to the scenario's limits.",
    "1.4": "By agreement a list may hold captured vehicles and guns; veteran ones are unreliable.",
    "1.5": "By agreement a scenario is played in a variant, or in a later campaign that suggests it.",
    "2.2": "The scenario says who picks an edge, and where its hills or objectives may go.",
    "2.3": "The defender builds the scenario's bunkers and obstacles; two wires count as one wall.",
    "2.4": "The scenario's share of a force sets up in its areas.",
    "2.5": "The first wave is the scenario's share, and must come on with no test.",
    "3.4": "After the scenario's last turn there is one more on 4+.",
    "3.5": "Each scenario has its victory conditions. On points, a win needs a lead of 2.",
    "3.6": "Scenarios 7 and 12 roll for reinforcements at the end of a turn.",
    "4.7": "Within 12 inches of a flag a failed Rally is rolled again, and sheds the better of two dice.",
    "5.10": "Only the attacker of scenarios 2, 9 and 11 may leave the table, by the enemy's edge.",
    "9.1": "Snow is rough ground, except to skis and Soviet tanks.",
    "9.2": "Vehicles and guns roll on the Deep Mud table.",
    "9.3": "Units roll on the Thin Ice table, unless they follow a route that proved solid.",
    "9.4": "Frostbite is a morale check that costs a man for each point failed, or immobilises.",
    "10.1": "Dug-in men count as Down, twice over if they are Down. Foxholes can be taken over.",
    "10.2": "A dug-in vehicle is in hard cover and cannot move.",
    "10.3": "By agreement a unit digs in by passing a test and staying Down for another turn.",
    "10.4": "Dug-in men let a tank pass overhead. If it stops on them, those beneath it are lost.",
    "11.1": "A game may be at night, or have a dawn, a dusk or flares.",
    "11.2": "In the dark a target must be spotted, barrages are at -1 and aircraft do not fly.",
    "11.3": "Infrared sights and searchlights add to spotting.",
    "11.4": "By agreement the kind of night game is rolled for.",
    "12.1": "Minefields keep to the scenario's allowance, which is halved if they are concealed.",
    "12.2": "A minefield attacks a unit that enters it, at any point of the move; with three dice on a Run.",
    "12.3": "Hits, shells, barrages and bombardment can clear a minefield.",
    "12.4": "Five men in a minefield may try to clear it by hand.",
    "12.6": "By agreement a defender has two more sections for each 1,000 points, or buys them at 50.",
    "13.1": "Tracked vehicles roll on the Rubble table in high rubble.",
    "13.2": "Rubble covers infantry according to its order. Open ground in a city adds 1 to damage.",
    "13.3": "In a city, squads, headquarters and snipers may outflank by the sewers.",
    "13.4": "By agreement, in a city one more unit of each side stays Down or on Ambush each turn.",
    "14.1": "The infantry's special rules: Brandenburgers, partisans, riders, Goliaths, the Krumlauf.",
    "14.2": "The special rules of Häyhä, Törni, Zaitsev and Skorzeny.",
    "14.3": "The vehicles' and guns' special rules: experimental, teletank, unreliable, rockets.",
    "14.4": "By agreement Brandenburgers use the enemy's uniforms and vehicles, or disguise a tank.",
    "15.1": "By agreement an outnumbered side multiplies its victory points by the odds.",
    "15.2": "By agreement the turns are divided by the odds, and the outnumbered side wins a draw.",
    "15.3": "By agreement each platoon of the larger side has its own order dice.",
    "15.4": "By agreement the larger side's units run out of ammunition and fuel.",
    "15.5": "By agreement an outnumbered side picks its ground, and has more works and mines.",
}

_RULINGS = {
    "1.3": "Both lists are sealed before either is opened. An illegal one forfeits.",
    "2.1": "The table is the scenario's, unless one player proposes changes and the other agrees.",
    "3.2": "By agreement, orders are sealed in advance and take the dice in turn. An impossible one lapses.",
    "12.5": "All that is sealed is opened by the end. A false or illegal value forfeits.",
}

_UNCONFIRMED = {
    "1.1": "A list keeps to its points, and each unit to its options and years of service.",
    "2.6": "A hidden unit in cover is harder to hit, until it acts, is hit or is approached.",
    "3.1": "The bag holds a die for each unit without an order. They are drawn one at a time.",
    "3.3": "At the end of a turn a unit on Ambush or Down may keep its order.",
    "4.1": "A die gives one unit an order: Fire, Advance, Run, Ambush, Rally or Down.",
    "4.2": "A pinned unit tests on two dice. A pass sheds a pin, and a failure sends it Down.",
    "4.3": "On a double six a unit fires on a friend or flees.",
    "4.4": "A Rally sheds D6 pins.",
    "4.5": "Pins lower morale and rout a unit when they reach it. Losing half to one volley is a check.",
    "5.1": "A unit moves up to its rate; a vehicle goes twice as far on a road.",
    "5.2": "Nothing runs over rough ground or obstacles, and wheels and guns cannot cross them.",
    "5.8": "Reserves come on from turn 2, on a test at -1.",
    "5.9": "Outflankers come on from turn 3, by an edge that was noted in secret.",
    "6.1": "A shot needs range, arc and sight, and hits on 3+ before modifiers.",
    "6.2": "A target without an order may go Down, and a recce vehicle may escape.",
    "6.3": "A hit damages on a roll set by quality or armour, less the weapon's penetration.",
    "6.4": "A unit on Ambush may fire at an enemy during its move.",
    "6.5": "An HE hit becomes several, halved against men who are Down.",
    "6.6": "Indirect fire hits on a 6, one easier each turn, and on 2+ once it has hit.",
    "6.7": "The owner picks casualties, except after two sixes or a sniper's shot.",
    "6.8": "A damaged vehicle is stunned, immobilised, set on fire or destroyed.",
    "8.1": "In an assault each man rolls to damage, and the side that loses more is destroyed.",
}

_STAND_INS = {
    "2.7": "Snipers, observers and spotters may start anywhere in their half, 12 inches from the enemy.",
    "2.8": "The preparatory bombardment pins, and on a 6 hits.",
    "4.6": "A commissar within 6 inches may shoot a man so that a squad tests again.",
    "5.3": "A unit is a disc. Discs do not overlap, and keep an inch from the enemy.",
    "5.4": "A vehicle turns 180 degrees on an Advance and 90 on a Run, and reverses at half rate.",
    "5.5": "A building or bunker holds one unit on foot. Twelve hits from a shell bring a building down.",
    "5.6": "A transport carries men or tows a gun. They board on a Run, and get off unless it has run.",
    "5.7": "Cavalry moves 9 or 18 inches, fights with an extra die, and may dismount for good.",
    "7.1": "An observer calls a barrage or an air strike, which is rolled for at the start of a turn.",
    "8.2": "Infantry assaults a vehicle that has not run, adding its hits to one roll for damage.",
    "8.3": "A tank overruns men, guns and soft vehicles.",
}

RULES = tuple(
    sorted(
        (
            *(Rule(number, text) for number, text in _PRINTED.items()),
            *(Rule(number, text, source="ruling") for number, text in _RULINGS.items()),
            *(Rule(number, text, source="unconfirmed") for number, text in _UNCONFIRMED.items()),
            *(Rule(number, text, source="stand-in") for number, text in _STAND_INS.items()),
        ),
        key=lambda rule: [int(part) for part in rule.number.split(".")],
    )
)
