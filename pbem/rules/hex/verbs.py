"""The orders and standing orders, and those of them that one pack's rules have a use for."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from pbem.engine.game import ASK, STANDING
from pbem.engine.hexwar import verbs
from pbem.engine.nodes import Choice, Menu, Verb
from pbem.rules.hex.design.design import Design
from pbem.rules.hex.design.entries import Declared
from pbem.rules.hex.design.switches import Advance, Air, Artillery, Combat
from pbem.rules.hex.scenario import has_verb

ATTACK = replace(verbs.ATTACK, help="Attack an enemy hex. Guns that are not adjacent fire from afar.")
EXIT = Verb(
    "exit",
    "exit UNITS [via HEX...]",
    "Move off the map.",
    (Menu("Leave the map", "exit {units}"),),
    ("leave",),
)
OVERRUN = Verb(
    "overrun",
    "overrun HEX with UNITS [via HEX...]",
    "Attack as the end of a move.",
    (Menu("Overrun the target", "overrun {target} with {units}"),),
)
SUPPORT = Verb(
    "support",
    "support GUNS",
    "Add the fire of guns to a defence; `hold` adds none.",
    (Menu("Fire in defence", "support {units}"),),
)
REPLACE = Verb(
    "replace",
    "replace UNIT [at HEX]",
    "Give a reduced unit a step, or rebuild an eliminated one.",
    (Menu("Take a replacement", "replace {units}"),),
)
DECLARE = Verb(
    "declare",
    "declare RULE [DEED] [: REMARK]",
    "Apply a rule that is not checked. It is signed, and shown as declared.",
    (Menu("Declare a special rule", "declare {text}"),),
    takes_remark=True,
)
VERBS = (*verbs.COMMON_VERBS, ATTACK, EXIT, OVERRUN, SUPPORT, REPLACE, DECLARE)

VOLLEYS = Choice(
    "volleys",
    ("rules", "on"),
    "Whether attacks are rolled as the game's rules say, or always all together, which saves emails.",
)
CHOICES = (VOLLEYS, STANDING)

ADVANCES = replace(verbs.ADVANCES, values=(ASK, "always", "never"))
PURSUE = Choice("pursue", ("never", "always", ASK), "Whether a defender who wins advances.")
FIRE = Choice(
    "fire", ("always", "never", ASK), "Whether guns in range fire in defence against the next attack."
)
WITHDRAW = Choice("withdraw", ("never", ASK), "Whether guns that fired from afar share a retreat.")
POLICIES = (verbs.LOSSES, verbs.RETREATS, ADVANCES, PURSUE, FIRE, WITHDRAW)

_DEEDS = {
    "move": "move {units} to {target}",
    "eliminate": "eliminate {units}",
    "reduce": "reduce {units}",
    "restore": "restore {units}",
    "roll": "roll",
}


def verbs_for(designs: Sequence[Design], every: Sequence[Verb]) -> tuple[Verb, ...]:
    rules = {id: rule for design in designs for id, rule in design.declared.items()}
    fitted = {
        ATTACK: _attack(designs),
        DECLARE: replace(
            DECLARE, menus=(*DECLARE.menus, *(it for rule in rules.values() for it in _menus(rule)))
        ),
    }
    used = (
        verb for verb in every if verb is ATTACK or any(has_verb(design, verb.name) for design in designs)
    )
    return tuple(fitted.get(verb, verb) for verb in used)


def _attack(designs: Sequence[Design]) -> Verb:
    settings = [design.settings for design in designs]
    hexes = " [HEX...]" if any(any(it.values(Combat.several_hexes)) for it in settings) else ""
    air = (
        " [air POINTS]"
        if any(points.text != "0" for it in settings for points in it.values(Air.points))
        else ""
    )
    odds = " [at ODDS]" if any(any(it.values(Combat.worse_odds)) for it in settings) else ""
    extras = (
        (hexes, Menu("Attack the target and other hexes", "attack {target} {text} with {units}")),
        (air, Menu("Attack with air points", "attack {target} with {units} air {text}")),
        (odds, Menu("Attack at worse odds", "attack {target} with {units} at {text}")),
    )
    menus = (*ATTACK.menus, *(menu for usage, menu in extras if usage))
    return replace(ATTACK, usage=f"attack HEX{hexes} with UNITS{air}{odds}", menus=menus)


def _menus(rule: Declared) -> Iterator[Menu]:
    for deed in (deed for deed in rule.may if deed in _DEEDS):
        yield Menu(f"{rule.name}: {deed}", f"declare {rule.id} {_DEEDS[deed]}")


def policies_for(designs: Sequence[Design]) -> tuple[Choice, ...]:
    switches = {PURSUE: Advance.defenders, FIRE: Artillery.defensive_fire, WITHDRAW: Artillery.may_retreat}
    return tuple(
        policy
        for policy in POLICIES
        if policy not in switches or any(any(design.settings.values(switches[policy])) for design in designs)
    )
