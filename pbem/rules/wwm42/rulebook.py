"""The rules by number."""

from pbem.engine.nodes import Rule

_PRINTED = {
    "33.5": "Five steps of placement: the Axis front line, the Soviet fronts, the rest of each, Soviet "
    "reserves.",
    "33.51": "Forces keep to their sectors. The Finnish front needs only zones of control, and one corps may "
    "break down there. Panzer groups stand by Smolensk, Orel, Kursk and Stalino.",
    "33.52": "The Soviet forces, six Siberians, Moscow's four forts, the transport under repair, and the "
    "garrisons that watch Turkey and Iran.",
    "33.53": "The Axis forces and their sectors.",
    "33.61": "Railways carry 5 Axis corps, 1 more in Finland, and 12 Soviet less 1 for each replacement city "
    "lost.",
    "33.62": "A side starts at most three works a turn, and at most two regular forts.",
    "33.63": "The Baltic Fleet stays within 3 hexes of a Soviet port, and a German transport within 8 of one "
    "is damaged on a 6. An assault costs an amphibious point. Nothing is planned before JUN 2.",
    "33.65": "Each minor ally keeps to its area; its wings may fly missions beyond it.",
    "33.66": "One Lend Lease route severed halves armour and air points, and both stop all. U-boats roll "
    "monthly.",
    "33.67": "Four partisan units, half north and half south, each interdict as two bombing factors.",
    "33.68": "Zones of control out of and into the Leningrad pocket are limited. Its losses go to "
    "Leningrad's total.",
    "33.69": "Soviet tank corps have no armour bonus before JUL 1.",
    "33.7": "Cities score for the Axis, at half if cut off. 39 points win at the end of DEC 2, and 47 "
    "decisively.",
    "33.8": "In a tournament the higher bidder plays the Axis, and wins by scoring the bid. A die settles a "
    "tie.",
}

_RULINGS = {
    "R1": "The game begins on JUN 1. A hex of the southern sheet has an S before its number.",
    "R2": "Depth is counted from a side's own front-line hexes, and a hex belongs to the nearest sector.",
    "R3": "An SS corps counts as motorized. Smolensk and Orel draw on AGC, and Kursk and Stalino on AGS.",
    "R4": "CAU's ground units may set up on the frontiers. A corps near both counts for both; each is freed "
    "for good.",
    "R5": "A minor ally's ground units may not enter or attack a hex outside its area.",
    "R6": "A Lend Lease route is severed only while the Axis holds both places. U-boats strike after any "
    "halving.",
    "R7": "Partisans that are overrun, or left in a zone of control, move in the next Soviet Administrative "
    "Phase.",
    "R8": "Halves of a victory point are kept until the final total. Bids are sealed.",
    "R9": "An Axis train that starts north of Leningrad's row counts against the Finnish front's capacity.",
}

_STAND_INS = {
    "33.64": "A die gives the weather, on a table that stands in for the campaign game's.",
    "S1": "Weather; then for each side, the Axis first: Reinforcement, Administrative, Movement and Combat "
    "Phases.",
    "S2": "A hex holds three corps, a fort and an airfield. A city or an airfield bases four wings.",
    "S3": "Units pay the terrain chart's costs, and may always move one hex. Mud halves allowances.",
    "S4": "Any enemy zone of control costs 1 to enter. A full one also stops units on foot, and cuts supply.",
    "S5": "Supplied ground units go up to 40 hexes by friendly railway, clear of full enemy zones of "
    "control.",
    "S6": "Supply runs 6 friendly hexes to a railway that reaches a source. Without it, units weaken and "
    "waste.",
    "S7": "Attacks go by odds and one die: terrain cuts strength, forts shift columns, armour and leaders "
    "modify.",
    "S8": "Wings fly once a turn, to bomb, escort, carry supplies or change base. Fighters left idle "
    "intercept.",
    "S9": "Two bombing factors of interdiction add 1 to a hex's cost, and close its railway to trains.",
    "S10": "Reinforcements enter supplied cities. A replacement point restores a step or rebuilds a unit; "
    "a corps takes an infantry point more.",
    "S11": "Ships move by sea, carry corps between ports and lend their guns. They do not fight each other.",
    "S12": "A landing or a drop is planned in secret, and launched or cancelled in the next turn.",
    "S13": "A fort or an airfield takes a turn to build, and a major fort four.",
    "S14": "A retreat is one hex toward supply, at a step's cost in a full zone of control. Attackers may "
    "advance.",
}

RULES = (
    *(Rule(number, text) for number, text in _PRINTED.items()),
    *(Rule(number, text, source="ruling") for number, text in _RULINGS.items()),
    *(Rule(number, text, source="stand-in") for number, text in _STAND_INS.items()),
)

CITES = {
    "sequence": "S1",
    "set-up": "33.5",
    "movement": "S3",
    "play": "S3",
    "control": "S4",
    "supply": "S6",
    "combat": "S7",
    "losses": "S7",
    "retreat": "S14",
    "advance": "S14",
}
