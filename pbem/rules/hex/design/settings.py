"""The values that a design gives its switches, and the special rules that override them."""

from collections.abc import Collection, Iterator
from typing import Any, Generic, NamedTuple, TypeVar

from pbem.engine.packs.faults import Part, choose, quote
from pbem.rules.hex.design.conditions import ALWAYS, Condition
from pbem.rules.hex.design.forms import CONDITION, TEXT, UNITS
from pbem.rules.hex.design.reading import Reader, Source
from pbem.rules.hex.design.scene import Scene
from pbem.rules.hex.design.switches import SECTION_OF, SECTIONS, Switch
from pbem.rules.hex.design.units import Units, read_units
from pbem.rules.hex.design.words import look_up

T = TypeVar("T")

MOST_SPECIALS = 100
_MOST_SETTINGS = 3000
_MOST_VALUES = 150
"""Of one switch. Some add up, and every question about a unit goes through them all."""


class Special(NamedTuple):
    """While a condition holds, some switches have other values."""

    name: str
    when: Condition


class Setting(NamedTuple, Generic[T]):
    """One value of a switch, for whom, and when."""

    value: T
    text: str
    rule: str = ""
    units: tuple[Units, ...] = ()
    """A unit must fit all of these."""
    sides: tuple[str, ...] = ()
    special: int | None = None
    cause: str = ""
    """What the odds call it."""
    part: Part = ()
    """Where it was written. A default has none."""

    def applies(self, scene: Scene, who: str) -> bool:
        """To a unit or a side, as the switch's scope has it."""
        return (
            (self.special is None or self.special in scene.state.specials)
            and all(side == who for side in self.sides)
            and all(units.has(scene, who) for units in self.units)
        )

    def replaces(self, earlier: "Setting[T]") -> bool:
        """A value for all replaces any. One for some units replaces another file's for the same units."""
        if self.special is not None or self.sides:
            return False
        if not self.units:
            return True
        is_elsewhere = bool(earlier.units) and earlier.part[:-1] != self.part[:-1]
        return is_elsewhere and self.units[0].is_same_as(earlier.units[0])


class Settings:
    """Each switch has a list of settings, of which the last that applies is the one in force."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._count = 0
        self.specials: list[Special] = []
        self.cites = {section: section for section in SECTIONS}
        self._settings: dict[Switch[Any], list[Setting[Any]]] = {
            switch: [Setting(switch.form.read(switch.default, reader.words), switch.default)]
            for switch in SECTION_OF
        }

    def of(self, switch: Switch[T]) -> list[Setting[T]]:
        return self._settings[switch]

    def fixed(self, switch: Switch[T]) -> T:
        """The value of a switch that is the same for the whole game."""
        return self.of(switch)[-1].value

    def values(self, switch: Switch[T]) -> Iterator[T]:
        """All that it may ever be."""
        return (setting.value for setting in self.of(switch))

    def is_set(self, switch: Switch[T]) -> bool:
        return any(setting.part for setting in self.of(switch))

    def rule(self, switch: Switch[T], setting: Setting[T]) -> str:
        return setting.rule or self.cites[SECTION_OF[switch]]

    def read_sections(self, source: Source) -> None:
        for section in SECTIONS:
            table = self._reader.table(source, section)
            self.cites[section] = self._reader.get(table, "rule", TEXT, "")[:30] or self.cites[section]
            self._read_section(section, table, Setting(None, ""), ("rule",))

    def read_special(self, entry: Source) -> None:
        reader = self._reader
        reader.allow(entry, ("name", "rule", "when", "units", *SECTIONS))
        when = reader.get(entry, "when", CONDITION, ALWAYS)
        units = reader.ruled(entry, "units", UNITS)
        name = reader.get(entry, "name", TEXT, "") or when.text or (units[1] if units else "a special rule")
        if not entry.values.keys() & SECTIONS.keys():
            fix = 'Add a line such as movement.pace = "x1/2".'
            reader.fault(entry.part, "this special rule changes nothing", fix)
        self.add_special(entry, Special(name, when), units[0] if units else None)

    def add_special(self, entry: Source, special: Special, units: Units | None = None) -> None:
        """Take the switches that an entry sets, as overrides."""
        if not entry.values.keys() & SECTIONS.keys():
            return
        rule = self._reader.get(entry, "rule", TEXT, "")[:30]
        shared = Setting(None, "", rule, (units,) if units else (), (), len(self.specials), special.name)
        self.specials.append(special)
        for section in SECTIONS:
            self._read_section(section, self._reader.table(entry, section), shared, ())

    def _read_section(
        self, section: str, table: Source, shared: Setting[Any], others: Collection[str]
    ) -> None:
        reader = self._reader
        for name, value in table.values.items():
            switch, about = SECTIONS[section].get(name), f"{section}.{name}"
            if switch is None:
                if name not in others:
                    reader.fault(
                        (*table.part, name), f"[{section}] has no {quote(name)}", _find(name, section)
                    )
            elif not isinstance(value, dict):
                self._add(switch, table, name, about, shared)
            else:
                for who in (by_unit := reader.table(table, name)).values:
                    reader.words.is_lenient = table.is_family
                    with reader.at((*by_unit.part, who), about):
                        units = (*shared.units, read_units(who, reader.words))
                        self._add(
                            switch,
                            by_unit,
                            who,
                            about,
                            shared._replace(units=units, cause=shared.cause or who),
                        )
                    reader.words.is_lenient = False

    def _add(self, switch: Switch[Any], table: Source, name: str, about: str, shared: Setting[Any]) -> None:
        reader, part = self._reader, (*table.part, name)
        self._count += 1
        if self._count > _MOST_SETTINGS:
            reader.fault(table.part[:2], f"the rules set more than {_MOST_SETTINGS:,} switches", "Use fewer.")
        elif len(self.of(switch)) > _MOST_VALUES:
            reader.fault(table.part[:2], f"{about} has more than {_MOST_VALUES} values", "Use fewer.")
        elif problem := self._scope_problem(switch, shared):
            reader.fault(part, f"{about} {problem[0]}", problem[1])
        elif found := reader.ruled(table, name, switch.form, about):
            value, text, rule = found
            setting = shared._replace(value=value, text=text, rule=rule or shared.rule, part=part)
            if switch.scope == "side":
                sides = tuple(reader.words.side(units.text) for units in shared.units)
                setting = setting._replace(units=(), sides=sides)
            self._settings[switch] = [*(it for it in self.of(switch) if not setting.replaces(it)), setting]

    def _scope_problem(self, switch: Switch[Any], shared: Setting[Any]) -> tuple[str, str] | None:
        if switch.scope in ("game", "fixed unit") and shared.special is not None:
            return "cannot change in play", "Set it in its own section."
        if switch.scope == "game" and shared.units:
            return "is the same for all units", "Give it one value."
        if switch.scope == "fixed unit" and not all(units.is_fixed for units in shared.units):
            return "cannot change in play", "Name the units by side, type or flag."
        sides = self._reader.words.sides
        if switch.scope == "side" and not all(look_up(sides, units.text) for units in shared.units):
            return "can differ by side, but not by unit", "Name a side alone, or nobody."
        return None


def _find(name: str, section: str) -> str:
    """The cure for a switch that a section lacks."""
    near = choose(name, SECTIONS[section])
    homes = [f"[{other}]" for other, switches in SECTIONS.items() if name in switches]
    return f"It belongs under {' or '.join(homes)}." if homes and not near.startswith("Did") else near
