"""The order that a die gives one unit, as it is written and signed."""

from typing import NamedTuple

from pbem.engine.orders import Illegal, Unreadable, fold, parse_number, split_clauses, split_list
from pbem.engine.tabletop.geometry import Point
from pbem.engine.tabletop.notation import format_path, format_point, parse_path, parse_point
from pbem.rules.ostfront.aiming import FireMode, site
from pbem.rules.ostfront.errata import FOXHOLES
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import Troop

ANY = "any"
"""As a target: whichever enemy would suffer most when the unit comes to fire."""

_FIRING = ("at", "also", "with")
_CLAUSES = {
    "fire": (*_FIRING, "indirect"),
    "advance": ("to", "facing", *_FIRING, "then"),
    "reverse": ("to", *_FIRING),
    "dismount": ("to", "facing", *_FIRING),
    "run": ("to", "facing"),
    "exit": ("by",),
    "assault": ("at", "by"),
    "board": ("on", "by"),
    "call": ("at",),
    **dict.fromkeys(("ambush", "rally", "down", "clear", "dig", "arrive"), ()),
}
_NEEDS = {"fire": "at", "reverse": "to", "run": "to", "assault": "at", "board": "on", "call": "at"}
CLAUSE_WORDS = ("to", "by", "on", "facing", *_FIRING, "indirect", "then")

VERBS = tuple(_CLAUSES)
MOVES = ("advance", "reverse", "dismount", "run", "exit")

_DIE = {"reverse": "advance", "dismount": "advance", "call": "fire", "clear": "down", "dig": "down"}
_DIE |= dict.fromkeys(("exit", "assault", "board", "arrive"), "run")


class Command(NamedTuple):
    verb: str
    troop: Troop
    corners: tuple[Point, ...] = ()
    facing: int | None = None
    target: str = ""
    """A unit, a building, a minefield or `ANY`; for a barrage, a place."""
    also: str = ""
    """The target of the small arms, when the heavy weapons fire at `target`."""
    only: tuple[str, ...] = ()
    indirect: bool = False
    lurks: bool = False
    """It ends an Advance in Ambush."""
    stop: Point | None = None
    """Where a tank that assaults foxholes ends."""

    def __str__(self) -> str:
        clauses = _CLAUSES[self.verb]
        parts = {
            "to": "to" in clauses and format_path(self.corners),
            "facing": self.facing is not None and str(self.facing),
            "on" if "on" in clauses else "at": self.target,
            "by": "by" in clauses and format_path(self.corners),
            "also": self.also,
            "with": ", ".join(self.only),
            "then": self.lurks and "ambush",
        }
        words = [f"{keyword} {text}" for keyword, text in parts.items() if text]
        if self.stop:
            words.append(f"to {format_point(self.stop)}")
        if self.indirect:
            words.append("indirect")
        return " ".join((self.verb, self.troop.id, *words))

    @property
    def die(self) -> str:
        """Which of the six orders it is."""
        return _DIE.get(self.verb, self.verb)

    @property
    def mode(self) -> FireMode:
        return FireMode(self.verb != "fire", False, self.indirect, self.only, "heavy" if self.also else "")


def parse_facing(text: str) -> int:
    return parse_number(text, "a facing in degrees clockwise from north", 0, 360) % 360


def parse_command(skirmish: Skirmish, side: str, verb: str, rest: str) -> Command:
    if verb not in _CLAUSES:
        raise Unreadable(f"{verb[:40]!r} is not an order for a unit", f"Choose from: {', '.join(VERBS)}.")
    head, clauses = split_clauses(rest, *CLAUSE_WORDS)
    troop = skirmish.find_own(head, side, "4.1")
    stop = clauses.pop("to", None) if verb == "assault" and skirmish.corrects(FOXHOLES) else None
    if stray := next((keyword for keyword in clauses if keyword not in _CLAUSES[verb]), None):
        raise Unreadable(f"`{verb}` does not take `{stray}`")
    needed = _NEEDS.get(verb) or ("at" if "also" in clauses or "with" in clauses else "")
    if needed and needed not in clauses:
        raise Unreadable(f"the order needs `{needed}`")
    if clauses.get("indirect") or fold(clauses.get("then", "ambush")) != "ambush":
        raise Unreadable("nothing follows `indirect`, and only `ambush` follows `then`")
    route, aim = (clauses.get(one, clauses.get(other)) for one, other in (("to", "by"), ("at", "on")))
    only = tuple(fold(name) for name in split_list(clauses.get("with", "")))
    if unknown := next((name for name in only if name not in skirmish.charts.weapons), None):
        raise Unreadable(f"there is no weapon called {unknown[:40]!r}", "The Weapons chart names them.")
    return Command(
        verb,
        troop,
        () if route is None else tuple(parse_path(route)),
        parse_facing(clauses["facing"]) if "facing" in clauses else None,
        "" if aim is None else _parse_target(skirmish, troop, verb, aim),
        _parse_target(skirmish, troop, verb, clauses["also"]) if "also" in clauses else "",
        only,
        "indirect" in clauses,
        "then" in clauses,
        None if stop is None else parse_point(stop),
    )


def _parse_target(skirmish: Skirmish, troop: Troop, verb: str, text: str) -> str:
    if verb == "board":
        return skirmish.find_own(text, troop.side, "5.6").id
    if verb == "call" and "calls-barrage" in troop.flags:
        return format_point(parse_point(text) if "," in text else _foe(skirmish, troop, text).at)
    if verb in ("assault", "call"):
        return _foe(skirmish, troop, text).id
    if fold(text) == ANY:
        return ANY
    return (
        _site_at(skirmish, troop, text) or site(skirmish, text, troop.side) or _foe(skirmish, troop, text)
    ).id


def _site_at(skirmish: Skirmish, troop: Troop, text: str) -> Troop | None:
    if "," not in text:
        return None
    point = parse_point(text)
    fields = [field.id for field in skirmish.state.minefields if field.at and field.outline.contains(point)]
    found = site(skirmish, fields[0] if fields else skirmish.table.surface(point).name, troop.side)
    if found is None:
        raise Illegal("6.1", f"there is no building or minefield at {format_point(point)}", "Name a unit.")
    return found


def _foe(skirmish: Skirmish, troop: Troop, text: str) -> Troop:
    foe = skirmish.find(text, skirmish.enemy(troop.side))
    if foe.side == troop.side:
        raise Illegal("6.1", f"{foe} is not an enemy")
    return foe


def target_named(skirmish: Skirmish, firer: Troop, name: str) -> Troop | None:
    """The unit or site that a command names. A building that has fallen is none."""
    return skirmish.troop.get(name) or site(skirmish, name, firer.side)
