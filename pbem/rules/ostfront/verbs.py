"""The orders, the options of a match and the standing orders."""

from pbem.engine.game import ASK, STANDING
from pbem.engine.nodes import Choice, Menu, Verb


def _verb(usage: str, help: str, *menus: tuple[str, ...], since: int = 1) -> Verb:
    return Verb(usage.partition(" ")[0], usage, help, tuple(Menu(*menu) for menu in menus), since=since)


def _plain(name: str, help: str, label: str = "") -> Verb:
    return _verb(f"{name} UNIT", help, (label or name.capitalize(), f"{name} {{units}}"))


_WITH_A_DIE = (
    _verb(
        "fire UNIT at TARGET [also TARGET] [with WEAPON] [indirect]",
        "Fire at a unit, a building, a minefield, or `any` for the best target.",
        ("Fire", "fire {units} at {target_unit}"),
        ("Fire at the best target", "fire {units} at any"),
        ("Fire at a building or minefield", "fire {units} at {target}"),
        ("Fire indirectly", "fire {units} at {target_unit} indirect"),
        ("Fire one weapon", "fire {units} at {target_unit} with {text}"),
        ("Fire, with small arms at another", "fire {units} at {target_unit} also {text}"),
    ),
    _verb(
        "advance UNIT [to PATH] [facing DEGREES] [at TARGET] [then ambush]",
        "Move, turn, and then fire. It also brings a unit on, or out of its transport.",
        ("Fire", "{drag} at {target_unit}"),
        ("Fire at the best target", "{drag} at any"),
        ("Turn", "{drag} facing {facing}"),
        ("Advance into Ambush", "advance {units} to {path} then ambush"),
    ),
    _verb(
        "run UNIT to PATH [facing DEGREES]",
        "Move twice as far, without firing.",
        ("Run", "run {units} to {path}"),
    ),
    _verb(
        "reverse UNIT to PLACE [at TARGET]", "Back a vehicle up.", ("Reverse", "reverse {units} to {place}")
    ),
    _verb(
        "assault UNIT at UNIT [by PATH] [to PLACE]",
        "Run into close quarters. A tank that attacks foxholes may say where it stops.",
        ("Assault", "assault {units} at {target_unit}"),
        ("Assault", "assault {units} at {target_unit} by {path}"),
        ("Drive over foxholes, to here", "assault {units} at {target_unit} to {place}"),
    ),
    _plain("ambush", "Hold fire until an enemy moves. In the set-up, start a hidden unit so."),
    _plain("rally", "Shed pins, and reload rockets."),
    _plain("down", "Keep low, or stay off the table."),
    _verb(
        "board UNIT on VEHICLE [by PATH]",
        "Get aboard, or limber a gun.",
        ("Board the target", "board {units} on {target_unit}"),
    ),
    _verb(
        "dismount UNIT [to PATH] [at TARGET]",
        "Leave the horses, and Advance on foot.",
        ("Leave the horses", "dismount {units} to {path}"),
    ),
    _verb("exit UNIT [by PATH]", "Run off the enemy's edge.", ("Leave the table", "exit {units}")),
    _plain("arrive", "Test to bring an outflanker on. Its path is asked for if it passes."),
    _verb(
        "call UNIT at PLACE|UNIT",
        "Have an observer call a barrage or an air strike.",
        ("Call a barrage", "call {units} at {target}"),
        ("Call an air strike", "call {units} at {target_unit}"),
    ),
    _plain("clear", "Go Down and try to clear the minefield underfoot.", "Clear mines"),
    _plain("dig", "Go Down and dig in. In the set-up, switch whether a unit starts dug in.", "Dig in"),
    _verb("queue [ORDER]", "Write sealed orders for several units, up to `end`.", ("Queue orders", "queue")),
    _verb("end", "Finish your deployment, or the orders that you are queuing.", ("End", "end")),
)

_ANSWERS = (
    _verb("pass", "Decline what is offered.", ("Pass", "pass")),
    _verb("escape to PATH", "Move a recce vehicle out of the line of fire.", ("Escape", "escape to {path}")),
    _verb("regroup to PATH", "Move after an assault.", ("Regroup", "regroup to {path}")),
    _verb("lose [MEN]", "Pick casualties, such as `rifle, rifle`.", ("Pick casualties", "lose {text}")),
    _verb(
        "strike [PLACE]",
        "Say where a minefield attacks.",
        ("Mines strike", "strike {text}"),
        ("Mines strike at once", "strike"),
    ),
    _verb(
        "execute UNIT",
        "Have a commissar shoot a man, so that his squad tests again.",
        ("Commissar shoots", "execute {units}", "soviet"),
    ),
    _verb(
        "keep UNITS", "Leave units on Ambush or Down for the next turn.", ("Keep its order", "keep {units}")
    ),
    _verb(
        "take [UNIT]",
        "Pick reinforcements.",
        ("Take reinforcements", "take {text}"),
        ("Take the best reinforcements", "take"),
    ),
    _verb("reveal", "Show what you sealed. This is done for you."),
)

_SET_UP = (
    _verb(
        "army ready|LINE; LINE...",
        "Seal your army list, in lines such as `regular lmg-squad, 10 men, lmg`.",
        ("Take the ready army", "army ready"),
        ("Write an army list", "army {text}"),
    ),
    _verb(
        "terrain KIND CORNERS|remove PLACE",
        "Propose a change to the table.",
        ("Change the terrain", "terrain {text}"),
    ),
    _verb("agree", "Accept the changes to the table.", ("Agree to the terrain", "agree")),
    _verb("edge north|east|south|west", "Pick your table edge.", ("Pick an edge", "edge {text}")),
    _verb(
        "light night|flare|dawn|dusk|day",
        "Choose the kind of night game.",
        ("Choose the light", "light {text}"),
        since=2,
    ),
    _verb("hill at PLACE", "Place a hill.", ("Hill at the target", "hill at {target}")),
    _verb("objective at PLACE", "Place an objective.", ("Objective at the target", "objective at {target}")),
    _verb(
        "build KIND at PLACE",
        "Build a bunker, wall-ew, wall-ns, wire-ew or wire-ns.",
        ("Build at the target", "build {text} at {target}"),
    ),
    _verb(
        "mines KIND at PLACE",
        "Mark a minefield, and seal its kind: anti-personnel, anti-tank, mixed, flamethrower or dummy.",
        ("Mines at the target", "mines {text} at {target}"),
    ),
    _verb(
        "conceal KIND at PLACE|nothing",
        "Seal both the kind of a minefield and its place.",
        ("Concealed mines at the target", "conceal {text} at {target}"),
    ),
    _verb("place UNIT at PLACE [facing DEGREES]", "Set a unit up on the table."),
    _verb("wave UNITS", "Put units in the first wave."),
    _verb("reserve UNITS", "Hold units in reserve."),
    _verb(
        "outflank UNIT by EDGE|sewer",
        "Send a unit round a flank, which is sealed.",
        ("Outflank", "outflank {units} by {text}"),
    ),
    _verb(
        "spotter UNIT at PLACE",
        "Post a unit's spotter.",
        ("Spotter at the target", "spotter {units} at {target}"),
    ),
    _verb(
        "control TELETANK by VEHICLE",
        "Name a teletank's command vehicle.",
        ("Control from the target", "control {units} by {target_unit}"),
    ),
    _verb(
        "jump UNIT",
        "Switch whether outflanking Brandenburgers make Skorzeny's Long Jump.",
        ("Long Jump", "jump {units}", "axis"),
        since=2,
    ),
    _verb("auto", "Take the suggested works and places for whatever is left."),
)

VERBS = (*_WITH_A_DIE, *_ANSWERS, *_SET_UP)

_OFF_OR_ON = ("off", "on")

_VARIANTS = (
    Choice("night", ("agreed", "rolled"), "Roll for the kind of night game, in place of `light`.", 2),
    Choice(
        "minefields", ("scenario", "agreed", "bought"), "The defender is given more mines, or buys them.", 2
    ),
    Choice(
        "tactics", _OFF_OR_ON, "A German list may hold the Brandenburgers' impostors and disguised tanks.", 2
    ),
    Choice("motors", _OFF_OR_ON, "Scenario 1 allows transports, tows and recce vehicles.", 2),
    Choice("table", ("scenario", "small", "large"), "Scenario 3 has a front of 48 or 96 inches.", 2),
    Choice(
        "campaign",
        ("scenario", "barbarossa", "blue", "kursk", "bagration"),
        "Play the scenario as the supplement suggests for a later campaign.",
        2,
    ),
    Choice("roles", ("suggested", "swapped"), "In another campaign, each side takes the other's part.", 2),
    Choice("snow", ("scenario", "off"), "Off, there is no snow, ice or frostbite.", 2),
)

_UNEQUAL_STRUGGLE = (
    Choice(
        "larger",
        ("scenario", "soviet-2", "soviet-3", "axis-2", "axis-3"),
        "The side that has twice or three times the points.",
        2,
    ),
    Choice("bonus", _OFF_OR_ON, "The smaller side's victory points are multiplied by the odds.", 2),
    Choice("hurry", _OFF_OR_ON, "The turns are divided by the odds, and the smaller side wins a draw.", 2),
    Choice("platoons", _OFF_OR_ON, "Each platoon of the larger side has its own order dice.", 2),
    Choice("supply", ("off", "stock", "roll"), "The larger side's units run out of ammunition and fuel.", 2),
    Choice("ground", _OFF_OR_ON, "The smaller side changes the terrain at will, and has more works.", 2),
)

CHOICES = (
    Choice("queue", ("off", "on"), "Let a player write sealed orders for several units at one sitting."),
    STANDING,
    Choice("points", ("scenario", "500", "600", "750", "1000", "1250", "1500"), "The smaller side's points."),
    Choice("light", ("scenario", "day", "night", "dawn", "dusk", "flare"), "The form of night fighting."),
    Choice("mud", ("on", "off"), "Vehicles and guns roll on the Deep Mud table; off, mud is rough ground."),
    Choice("ice", ("on", "off"), "Units roll on the Thin Ice table; off, ice is open ground."),
    Choice("command", ("off", "on"), "In a city, one more unit of each side is out of touch each turn."),
    Choice("digging", ("off", "on"), "Units may dig in during the game."),
    Choice("captured", ("off", "on"), "A list may hold the enemy's vehicles and guns."),
    Choice("motti", ("off", "on"), "Scenario 4 is a night attack on a frozen, dug-in pocket."),
    *_VARIANTS,
    *_UNEQUAL_STRUGGLE,
)

POLICIES = (
    Choice(
        "down", ("danger", "always", "never", ASK), "Whether a unit without an order goes Down under fire."
    ),
    Choice("ambush", ("good", "first", "never", ASK), "Spring an ambush for a good shot, or for any shot."),
    Choice("casualties", ("cheapest", ASK), "Lose riflemen first, and pick the enemy's leaders."),
    Choice("charge", ("fire", "hold", ASK), "Whether a unit without an order fires at a charge."),
    Choice("recce", ("escape", "stay", ASK), "Whether a recce vehicle drives out of sight when it can."),
    Choice("regroup", ("stay", ASK), "Whether the winner of an assault is offered its move."),
    Choice("mines", ("entry", "exit", ASK), "Whether a minefield attacks as an enemy enters or leaves it."),
    Choice("keep", ("none", "ambush", ASK), "Which units keep their orders at the end of a turn."),
    Choice("commissar", ("shoot", "spare", ASK), "Whether a commissar shoots a man when a squad fails."),
    Choice("victim", ("dearest", ASK), "Which enemy suffers friendly fire, or is out of touch in a city."),
    Choice("reinforcements", ("best", ASK), "Take the first choice that the roll allows."),
    Choice("krumlauf", ("best", ASK), "The target of a Krumlauf whose unit is Down.", 2),
)
