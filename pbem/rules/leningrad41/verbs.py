"""The orders, options and standing orders of the game."""

from pbem.engine.bids import BID_VERBS, BidTerms
from pbem.engine.game import ASK, STANDING, VOLLEYS
from pbem.engine.hexwar.verbs import COMMON_VERBS
from pbem.engine.nodes import Choice, Menu, Verb
from pbem.rules.leningrad41.state import SOVIET

BIDDING = BidTerms(SOVIET, -99, 99, 45, "36", "The Soviet lead in victory points must then exceed that bid.")


def _on_units(name: str, label: str, help: str, usage: str = "UNIT", *, side: str = "") -> Verb:
    return Verb(name, f"{name} {usage}", help, (Menu(label, f"{name} {{units}}", side),))


def _mission(label: str, mission: str, more: str = "") -> Menu:
    return Menu(label, f"fly {mission} {{target}} with {{units}}{more}")


VERBS = (
    *BID_VERBS,
    *COMMON_VERBS,
    Verb(
        "plan",
        "plan UNIT at HEX",
        "Seal the target of a Brandenburger unit's special operation.",
        (Menu("Special operation at the target", "plan {units} at {target}"),),
    ),
    _on_units("replace", "Replace or rebuild", "Replace a lost unit, or rebuild a cadre.", "UNIT [at HEX]"),
    _on_units("convert", "Convert to 4-6", "Convert a Soviet 3-6 rifle division to a 4-6.", side=SOVIET),
    Verb(
        "admin",
        "admin UNITS to HEX [HEX...]",
        "Move at half the cost, away from the enemy, by roads and clear hexes.",
        (Menu("That move was administrative", "admin {units} to {path}"),),
    ),
    Verb(
        "rail",
        "rail UNITS to HEX [HEX...]",
        "Move by rail.",
        (Menu("That move was by rail", "rail {units} to {path}"),),
    ),
    Verb(
        "sail",
        "sail UNITS to HEX",
        "Send ships or troops from a port to another, or troops to land on a coast.",
        (Menu("That move was by sea", "sail {units} to {place}"),),
    ),
    Verb(
        "overrun",
        "overrun HEX with UNITS [via HEX...]",
        "Destroy a far weaker enemy while moving, with no dice.",
        (Menu("Overrun the target", "overrun {target} with {units} via {path}"),),
    ),
    _on_units("split", "Break down", "Break a division down into three regiments."),
    _on_units("combine", "Assemble", "Assemble three regiments into a division.", "UNITS [into DIVISION]"),
    _on_units("spend", "Spend on rail capacity", "Spend resource points for 10 REs of rail each.", "UNITS"),
    _on_units("regauge", "Regauge the railway", "Change the railway in the unit's hex to standard gauge."),
    _on_units("repair", "Repair the railway", "Repair the broken railway in the unit's hex."),
    _on_units("demolish", "Demolish the railway", "Break the railway in the unit's hex."),
    _on_units("upgrade", "Upgrade the road", "Work on making the road in the unit's hex a railway."),
    _on_units("build", "Build an airfield", "Build an airfield in a construction unit's hex."),
    Verb(
        "fly",
        "fly support|airbase|yard|ships|drop HEX with UNITS"
        " [via HEX] [close [FIGHTERS]] [hit UNITS] [extended]",
        "Fly a mission as one group. Fighters in it are escorts, and ground units are dropped.",
        (
            _mission("Ground support at the target", "support"),
            _mission("Ground support with close escort", "support", " close extended"),
            _mission("Bomb the target airbase", "airbase"),
            _mission("Bomb the target air unit", "airbase", " hit {target_unit}"),
            _mission("Bomb the target marshalling yard", "yard"),
            _mission("Bomb the target ships", "ships"),
            _mission("Air drop at the target", "drop"),
        ),
    ),
    Verb(
        "patrol",
        "patrol ENEMY with FIGHTER",
        "Attack an air unit that passes near the fighter's base.",
        (Menu("Patrol attack the target", "patrol {target_unit} with {units}"),),
    ),
    Verb(
        "intercept",
        "intercept ENEMY with FIGHTERS",
        "Fight an air unit over its target. The fighters fire in the order named.",
        (Menu("Intercept the target", "intercept {target_unit} with {units}"),),
    ),
    Verb(
        "aim",
        "aim UNIT at ENEMY",
        "Choose which of several interceptors an air unit fires on.",
        (Menu("Fire on the target", "aim {units} at {target_unit}"),),
    ),
    Verb(
        "attack",
        "attack HEX [with UNITS]",
        "Attack an adjacent hex; with no units named, by all that may.",
        (
            Menu("Attack the target", "attack {target} with {units}"),
            Menu("Attack the target with all that may", "attack {target}"),
        ),
    ),
    Verb(
        "roll",
        "roll",
        "Ask for the dice for the attacks declared so far, and then declare more.",
        (Menu("Roll now, and stay in this phase", "roll"),),
    ),
)

_POINTS = dict.fromkeys(map(str, (BIDDING.usual, *range(0, 65, 5))))

CHOICES = (
    VOLLEYS,
    STANDING,
    Choice(
        "point", tuple(_POINTS), "With no bidding, the lead in victory points that the Soviets must exceed."
    ),
)

POLICIES = (
    Choice(
        "losses",
        ("cheapest", "weakest", ASK),
        "Who pays a loss: the units that meet it with the least strength to spare, or the weakest first.",
    ),
    Choice("retreat", ("safest", ASK), "Retreat clear of enemy ZOCs if that can be done, and toward supply."),
    Choice(
        "advance",
        ("guarded", "always", "never", ASK),
        "Whether attackers enter a hex that they empty. If guarded, those in Leningrad, Kronshtadt or "
        "Tallinn move only to another such hex.",
    ),
    Choice(
        "air",
        ("defend", "fighters", "none", ASK),
        "Against enemy missions: use fighters and defensive ground support, fighters alone, or nothing.",
    ),
    Choice(
        "aim", ("easiest", ASK), "An air unit that meets several interceptors fires on the easiest to hit."
    ),
)
