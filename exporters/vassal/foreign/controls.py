"""A module's toolbar: its turn trackers, the properties that players set by hand, and its uses of chance."""

from dataclasses import dataclass, field

from lxml import etree

from exporters.vassal.foreign.automation import RANDOM
from exporters.vassal.foreign.buildfile import Element, children, descendants, kind
from exporters.vassal.foreign.grids import fill
from exporters.vassal.foreign.words import plain
from exporters.vassal.sequence import split

_LEVELS = ("CounterTurnLevel", "ListTurnLevel")
_DICE = ("DiceButton", "InternetDiceButton", "RandomTextButton", "SpecialDiceButton")
_REPORTS = ("reportFormat", "format")
_LONGEST_FORMAT = 2000
_MOST_REPORTS = 500


@dataclass(frozen=True, slots=True)
class TurnLevel:
    """A counter or a list of phases, and the levels within it. A tracker is a level with no format."""

    format: str = ""
    names: tuple[str, ...] = ()
    within: tuple["TurnLevel", ...] = ()

    def words(self, state: str) -> list[str]:
        current, active, _, _, *rest = [*split(state, ";"), "", "", ""]
        names = {str(number): name for number, name in enumerate(self.names)}
        own = plain(fill(self.format, {"value": names.get(current, current)}, current))
        inner = zip(self.within, rest, strict=False)
        chosen = (level.words(text) for n, (level, text) in enumerate(inner) if str(n) == active)
        return [own, *next(chosen, [])]


@dataclass(frozen=True, slots=True)
class Controls:
    trackers: dict[str, TurnLevel] = field(default_factory=dict)
    """By the id that saved games give each."""
    by_hand: frozenset[str] = frozenset()
    """The global properties that have a button, or are a scenario's options."""
    random_reports: frozenset[str] = frozenset()
    random_properties: frozenset[str] = frozenset()

    def turn(self, tracker: str, state: str) -> str:
        """What a turn tracker shows. One that is not known gives the number of its outermost level."""
        active, *states = split(state, "|")
        levels = self.trackers.get(tracker, TurnLevel()).within
        for number, text in enumerate(states):
            if str(number) == active:
                level = levels[number] if number < len(levels) else TurnLevel("$value$")
                return plain(", ".join(filter(None, level.words(text))), 200)
        return ""


def outline_controls(root: Element) -> Element:
    """The little of a module's XML that `read_controls` needs."""
    controls = etree.Element("Controls")
    for tracker in descendants(root, "TurnTracker"):
        _copy_levels(tracker, etree.SubElement(controls, "Turns"))
    reports = []
    for element in root.iterdescendants():
        name, is_random = element.get("name", ""), any(map(RANDOM.search, map(str, element.values())))
        buttons = list(children(element, "ChangePropertyButton")) if kind(element) == "GlobalProperty" else []
        if buttons or kind(element).endswith("ScenarioProperty"):
            etree.SubElement(controls, "ByHand", name=name)
        if any(RANDOM.search(button.get("propChanger", "")) for button in buttons):
            etree.SubElement(controls, "RandomProperty", name=name)
        if is_random or kind(element) in _DICE:
            reports += [element.get(attribute, "").replace("$name$", name) for attribute in _REPORTS]
    for report in dict.fromkeys(filter(None, reports)):
        etree.SubElement(controls, "RandomReport", format=report[:_LONGEST_FORMAT])
    return controls


def read_controls(controls: Element) -> Controls:
    def values(tag: str, attribute: str) -> list[str]:
        return [element.get(attribute, "")[:_LONGEST_FORMAT] for element in children(controls, tag)]

    return Controls(
        {f"TurnTracker{n}": _level(tracker) for n, tracker in enumerate(children(controls, "Turns"))},
        frozenset(values("ByHand", "name")),
        frozenset(values("RandomReport", "format")[:_MOST_REPORTS]),
        frozenset(values("RandomProperty", "name")),
    )


def _copy_levels(element: Element, copy: Element) -> None:
    for level in children(element, *_LEVELS):
        kept = {"format": level.get("turnFormat", "$value$"), "list": level.get("list", "")}
        _copy_levels(level, etree.SubElement(copy, "Level", kept))


def _level(element: Element) -> TurnLevel:
    names = tuple(split(element.get("list", ""), ",")) if element.get("list") else ()
    within = tuple(map(_level, children(element, "Level")))
    return TurnLevel(element.get("format", "")[:_LONGEST_FORMAT], names, within)
