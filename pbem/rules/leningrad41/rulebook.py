"""Every rule of the game, in our own words. All are enforced.

The numbers are those of the Scorched Earth rulebook, which the scenario's text uses.
"""

from pbem.engine.nodes import Rule

_PRINTED = {
    "5": "A unit that has lost its ZOC has none for any purpose until it regains it.",
    "6B": "Administrative movement keeps to friendly roads and clear hexes, out of contact, with no ZOC.",
    "7A1": "Trains use hexes owned as the turn began, or cleared. They are free to board, and have no ZOC.",
    "7A4": "Rail capacity is 10 REs for the Axis, and 6 then 12 for the Soviets. A resource point adds 10.",
    "9C": "An AS result stops the attack, with no loss and no retreat.",
    "12C": "Supply is traced inside the playing area, to two Axis hexes or six Soviet ones.",
    "14A2": "Combat engineers who are 1/7 of an attack on a major city, fortress or fort add 1 to its roll.",
    "14A4": "Railroad engineers regauge or demolish for 1 MP, repair for 4, and clear the rails they follow.",
    "15": "Only the counter mix limits breakdowns.",
    "19": "Air units may join up in a group, whose close escorts must be patrol attacked first.",
    "20": "No Soviet air unit flies in the surprise turn, even to escape from a captured base.",
    "20F2a": "A bombing hit lowers an airbase's capacity by 1, and grounds or destroys an air unit there.",
    "21b": "A lone air unit fires on one enemy. They fire on it in turn, and stop at the first result.",
    "22A1": "Intrinsic AA is 1 at an airfield and, until captured, 1 in a major city and 3 in Kronshtadt.",
    "22A3": "Position AA retreats, and is not eliminated for having to.",
    "22B": "Cargo never fires AA, and a strength of less than 1 has no effect.",
    "25A": "Disruption of -1 or less leaves no attack and half the defence, and kills in an enemy hex.",
    "25E": "Airborne units are supported in the player turn of their drop.",
    "25F": "A hex taken by air drop blocks enemy supply once its takers have supply, or a turn later.",
    "26": "There are no group allowances, no available box and no air replacement cycle.",
    "27B": "Of two lost air units one returns and one is a remnant. Of three remnants one returns.",
    "27C": "Air reinforcements enter play at once.",
    "28C1": "The Axis rolls each turn for its naval transports, and has 4 at most.",
    "28C2b": "Cavalry, artillery and motorized units make no landing. Marines land at 1/2, others at 1/4.",
    "29": "The weather is always clear.",
    "31A5a": "Soviet units in Kronshtadt defend as if behind a river.",
    "31A6": "The old border along 1B:1906 and 1B:2006 is a river.",
    "31F2": "The surprise air attack falls on 13 air units, which are held off the map and placed after it.",
    "31L1": "Soviet units on the coast in or next to Tallinn, Kronshtadt or Leningrad are supported.",
    "31L2": "From Jul I, Saaremaa bars Axis ships until it is taken. Nobody marches to it from Courland.",
    "31M": "The Leningrad PVO keeps its bases there, only patrols and intercepts, and is never replaced.",
    "33": "The Axis must garrison Pskov with 1 RE of security, SS or police units.",
    "34A": "Reinforcements enter with some MPs spent, or wait while the enemy owns their entry hexes.",
    "34B1": "The Axis replaces at most 2 REs of engineers, 2 of artillery and one Brandenburger in the game.",
    "34B2": "The Soviets replace only so many of five kinds of unit, no AA, and at most half at Tallinn.",
    "34F4": "From Aug I, one Soviet 3-6 rifle division a turn may become a 4-6.",
    "36": "Sealed bids choose sides. Then the Baltic MD, the Axis and the other Soviets set up, in turn.",
    "37A": "The game runs from Jun II to the end of the Axis Sep II player turn.",
    "37B": "Leningrad, Kronshtadt, Voybokalo, Tallinn, reference cities, ships and the Moscow line give VPs.",
    "37C": "The Soviets win only if their VPs less the Axis's exceed the winning bid.",
    "38C2": "A railroad engineer makes a road a railway for a resource point and 8 MPs, saved over turns.",
}

_SECOND_HAND = {
    "4": "A player turn has an initial, a movement, an air, a combat and an exploitation phase.",
    "6": "Units pay MPs for terrain, and more to leave an enemy ZOC. Only divisions have a ZOC.",
    "8": "A hex holds 3 units of any size, 3 REs of non-divisional units and 2 artillery units.",
    "9A": "Attacks are voluntary. A unit attacks, and a hex is attacked, once a phase. Odds round down.",
    "9F": "A retreat is one hex. Into an enemy ZOC, it reduces each unit to its cadre or eliminates it.",
    "9G": "Attackers may advance into the hex that they have emptied.",
    "10": "Armour and antitank units modify the combat roll, by their share of the REs.",
    "11": "A non-divisional unit with no division or artillery in its hex fights at half.",
    "13": "A moving stack overruns an adjacent hex at 10:1, for 2 MPs more.",
    "31G": "In June a Soviet major city defends as a dot city.",
}

_STAND_IN = {
    "7A": "A train goes 10 hexes for 1 MP, on its own gauge and clear of enemy ZOCs.",
    "12": "Supply goes by rail, road and overland. Without it a unit weakens, and if isolated may give up.",
    "17": "Air units fly from cities and airfields, within their capacity, and may change base once a turn.",
    "18": "An air unit may fly up to twice its range, with lower ratings.",
    "21": "Fighters intercept within half their range, and must engage every escort before any bomber.",
    "25": "An air transport drops 1 RE within its printed range, and in the last turn only by a division. "
    "The unit rolls for disruption, and must attack an enemy in its hex.",
    "28": "Ships sail from port to port, and each rolls for its passage. A transport carries 3 REs.",
    "31F": "The surprise turn is an Axis turn at half the MPs, with no rail, sea or administrative movement.",
}

RULES = (
    *(Rule(number, summary) for number, summary in _PRINTED.items()),
    *(Rule(number, summary, source="unconfirmed") for number, summary in _SECOND_HAND.items()),
    *(Rule(number, summary, source="stand-in") for number, summary in _STAND_IN.items()),
)
