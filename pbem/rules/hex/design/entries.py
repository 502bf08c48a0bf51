"""The lists of `rules.toml`: phases, points, victories and declared rules."""

from typing import NamedTuple

from pbem.engine.packs.faults import quote
from pbem.rules.hex.design.conditions import ALWAYS, Condition, Tally
from pbem.rules.hex.design.forms import (
    CONDITION,
    DICE,
    MARKER,
    PLACES,
    SIDE,
    TALLY,
    TEXT,
    UNITS,
    DiceForm,
    one_of,
    some_of,
    unless,
    whole,
)
from pbem.rules.hex.design.reading import Reader, Source
from pbem.rules.hex.design.scene import Places
from pbem.rules.hex.design.switches import SECTIONS
from pbem.rules.hex.design.units import Units
from pbem.rules.hex.design.words import key
from pbem.rules.hex.state import DISRUPTED

PHASE_KINDS = ("movement", "combat", "reinforcement", "replacement", "supply", "recovery")
AT_ONCE, EACH_TURN, AT_THE_END = "at once", "each turn", "at the end"
DEEDS = ("move", "eliminate", "reduce", "restore", "mark", "unmark", "roll", "score")


class Step(NamedTuple):
    """One entry of the sequence of play."""

    kind: str
    name: str
    side: str = ""
    units: Units | None = None
    when: Condition = ALWAYS
    removes: str = DISRUPTED
    rule: str = ""
    number: int = 0
    """Its place in the designer's list, from 1. Two entries may have one name."""


class Points(NamedTuple):
    side: str
    """With none, each side scores it."""
    tally: Tally
    each: int = 1
    when: Condition = ALWAYS
    is_banked: bool = False
    rule: str = ""


class Victory(NamedTuple):
    winner: str | None
    when: Condition
    tested: str
    turns_running: int
    name: str
    rule: str


class Declared(NamedTuple):
    """A rule that the players apply themselves."""

    id: str
    name: str
    rule: str
    text: str
    side: str
    when: Condition
    may: tuple[str, ...]
    units: Units
    where: Places
    dice: DiceForm


def phase_name(entry: Source) -> str:
    name = str(entry.values.get("name") or entry.values.get("kind") or "")[:40]
    return name[: -len(" phase")] if name.lower().endswith(" phase") else name


def read_step(reader: Reader, entry: Source, number: int) -> Step:
    reader.allow(entry, ("kind", "name", "side", "units", "when", "removes", "rule", *SECTIONS))
    units, name = reader.ruled(entry, "units", UNITS), phase_name(entry)
    if "name" in entry.values and not key(reader.get(entry, "name", TEXT, "")):
        reader.fault((*entry.part, "name"), "the phase's name has no letters", "Give it a name in words.")
    if key(name) == "turn":
        reader.fault((*entry.part, "name"), "`end turn` could not mean this phase", "Give it another name.")
    return Step(
        reader.need(entry, "kind", one_of(*PHASE_KINDS)) or "movement",
        name[:1].upper() + name[1:],
        reader.get(entry, "side", SIDE, ""),
        units[0] if units else None,
        reader.get(entry, "when", CONDITION, ALWAYS),
        reader.get(entry, "removes", MARKER, DISRUPTED),
        _rule(reader, entry),
        number,
    )


def read_points(reader: Reader, entry: Source) -> Points | None:
    reader.allow(entry, ("side", "for", "each", "when", "scored", "rule"))
    tally, when = reader.need(entry, "for", TALLY), reader.get(entry, "when", CONDITION, ALWAYS)
    side, each = reader.get(entry, "side", SIDE, ""), reader.get(entry, "each", whole(-999, 999), 1)
    is_banked = reader.get(entry, "scored", one_of("once", EACH_TURN), "once") == EACH_TURN
    if tally and any(it.kind == "points" for it in (tally, *when.tallies)):
        reader.fault(entry.part, "points cannot depend on points", "Count something else.")
        return None
    return tally and Points(side, tally, each, when, is_banked, _rule(reader, entry))


def read_victory(reader: Reader, entry: Source) -> Victory:
    reader.allow(entry, ("winner", "when", "tested", "turns_running", "name", "rule"))
    running = reader.get(entry, "turns_running", whole(1, 99), 1)
    usual = EACH_TURN if running > 1 else AT_THE_END
    tested = reader.get(entry, "tested", one_of(AT_THE_END, EACH_TURN, AT_ONCE), usual)
    if running > 1 and tested != EACH_TURN:
        reader.fault((*entry.part, "tested"), "turns_running is tested each turn", "Delete this line.")
    if tested != AT_THE_END and "when" not in entry.values:
        reader.fault(entry.part, "this victory would end the game as it begins", "Add a line `when = `.")
    return Victory(
        reader.need(entry, "winner", unless("draw", SIDE)),
        reader.get(entry, "when", CONDITION, ALWAYS),
        tested,
        running,
        reader.get(entry, "name", TEXT, "")[:60],
        _rule(reader, entry),
    )


def read_declared(reader: Reader, entry: Source) -> Declared:
    reader.allow(entry, ("name", "rule", "text", "side", "when", "may", "units", "where", "dice"))
    name = (reader.need(entry, "name", TEXT) or "")[:40]
    if "name" in entry.values and not key(name):
        reader.fault((*entry.part, "name"), f"{quote(name)} has no letters", "Give it a name in words.")
    return Declared(
        key(name).replace(" ", "-"),
        name,
        _rule(reader, entry) or name,
        reader.get(entry, "text", TEXT, ""),
        reader.get(entry, "side", SIDE, ""),
        reader.get(entry, "when", CONDITION, ALWAYS),
        reader.get(entry, "may", some_of(*DEEDS), ()),
        reader.get(entry, "units", UNITS, UNITS.read("all", reader.words)),
        reader.get(entry, "where", PLACES, PLACES.read("anywhere", reader.words)),
        reader.get(entry, "dice", DICE, DiceForm(1, 6)),
    )


def _rule(reader: Reader, entry: Source) -> str:
    return reader.get(entry, "rule", TEXT, "")[:30]
