"""One scenario's rules, read from its family, `rules.toml`, its own file and the charts, in that order."""

import tomllib
from functools import cache
from typing import Any, NamedTuple

from pbem.engine.hexwar.board import Board
from pbem.engine.pack import Pack
from pbem.engine.packs.faults import BadValue, Flaw, Part, choose, quote
from pbem.resources import ASSETS
from pbem.rules.hex.design.conditions import ALWAYS, Condition, read_condition, read_tally
from pbem.rules.hex.design.entries import (
    Declared,
    Points,
    Step,
    phase_name,
    read_declared,
    read_points,
    read_step,
    read_victory,
)
from pbem.rules.hex.design.forms import DICE, SIDE, TEXT, DiceForm, Form, one_of, unless, whole
from pbem.rules.hex.design.paths import MOST_PATHS, NamedPath, read_path
from pbem.rules.hex.design.places import read_places
from pbem.rules.hex.design.reading import Reader, Source
from pbem.rules.hex.design.results import Results
from pbem.rules.hex.design.settings import MOST_SPECIALS, Settings, Special
from pbem.rules.hex.design.starts import read_faces, read_starts
from pbem.rules.hex.design.switches import SECTIONS, Artillery, Combat
from pbem.rules.hex.design.tables import BARRAGE_NAMES, COMBAT_NAMES, DesignedTable
from pbem.rules.hex.design.terrain import DesignedTerrain, charted_kinds, find_chart
from pbem.rules.hex.design.words import Words, items, key, plain

RULES: Part = ("data", "rules")
FAMILIES = ("waterloo", "blue-and-gray", "moscow", "westwall", "standard-combat", "afrika-korps")
END_COLUMN, FORBIDDEN = "end column", "forbidden"

_GAME = ("family", "turns", "labels", "first", "sets_up_first", "tie", "rule")
_TABLES = ("game", "places", "paths", "conditions", "rolls", "results")
_LISTS = ("phases", "special", "points", "victory", "declared")
_TABLE_KEYS = (("game", "family"), ("combat", "odds"), ("combat", "dice"), ("combat", "codes"))
"""They say how the combat table is read. While one is at fault, a sound table could seem so too."""
_MOST_TURNS, _MOST_PHASES, _MOST_ROLLS, _MOST_DECLARED = 200, 30, 10, 30


class Named(NamedTuple):
    """A condition from `[conditions]`."""

    name: str
    condition: Condition
    lasts: bool
    """Once true, it stays so."""


@cache
def family_rules(name: str) -> dict[str, Any]:
    return tomllib.loads((ASSETS / "families" / f"{name}.toml").read_text("utf-8"))


class Design:
    """It may be played only if it has no `flaws`."""

    def __init__(self, pack: Pack, board: Board, scenario: int) -> None:
        self.words = Words(pack, board, charted_kinds(pack))
        self.scenario = pack.scenarios[scenario].id
        self._reader = reader = Reader(self.words)
        own = Source(("scenarios", scenario), pack.scenarios[scenario].data)
        self._sources = self._gather(reader.table(Source(("data",), pack.data), "rules"), own)
        self._read_game()
        phases = self._latest("phases", _MOST_PHASES)
        names = [phase_name(entry) for entry in phases] or ["movement", "combat"]
        self.words.phases = {key(name): key(name) for name in names}
        self._read_names()
        self.settings = Settings(reader)
        for source in self._sources:
            self.settings.read_sections(source)
        self.steps = self._read_sequence(phases)
        for entry in self._every("special", MOST_SPECIALS):
            self.settings.read_special(entry)
        self._read_victory()
        self._read_declared()
        self._read_charts()
        self.faces = read_faces(reader, self.settings)
        self.starts = read_starts(reader, own)

    @property
    def flaws(self) -> list[Flaw]:
        return self._reader.flaws

    def _gather(self, rules: Source, scenario: Source) -> list[Source]:
        reader = self._reader
        reader.allow(rules, (*_TABLES, *_LISTS, *SECTIONS))
        reader.allow(scenario, (*_TABLES, *_LISTS, *SECTIONS, "setup"))
        self.family = ""
        for source in (rules, scenario):
            self.family = reader.get(reader.table(source, "game"), "family", one_of(*FAMILIES), self.family)
        family = Source((*RULES, "game", "family"), family_rules(self.family) if self.family else {}, True)
        return [family, rules, scenario]

    def _every(self, name: str, most: int) -> list[Source]:
        return [entry for source in self._sources for entry in self._reader.entries(source, name, most=most)]

    def _latest(self, name: str, most: int = 100) -> list[Source]:
        """A scenario's list takes the place of the game's."""
        lists = [self._reader.entries(source, name, most=most) for source in self._sources]
        return next(filter(None, reversed(lists)), [])

    def _read_game(self) -> None:
        reader = self._reader
        self.turns, self.first, self.rule = 0, self.words.pack.sides[0].id, "sequence"
        self.tie: str | None = None
        labels, sets_up_first = "", ""
        tables = [reader.table(source, "game") for source in self._sources]
        for game in tables:
            reader.allow(game, _GAME)
            self.turns = reader.get(game, "turns", whole(1, _MOST_TURNS), self.turns)
            self.first = reader.get(game, "first", SIDE, self.first)
            self.tie = reader.get(game, "tie", unless("draw", SIDE), self.tie)
            self.rule = reader.get(game, "rule", TEXT, self.rule)[:30]
            labels = reader.get(game, "labels", TEXT, labels)
            sets_up_first = reader.get(game, "sets_up_first", SIDE, sets_up_first)
        self.labels = [label.strip()[:40] for label in labels.split(",")] if labels else []
        self.sets_up_first = sets_up_first or self.words.other(self.first)
        if not any("turns" in game.values for game in tables):
            reader.fault((*RULES, "game"), "the game has no length", "Under [game], add a line: turns = 10.")

    def _read_names(self) -> None:
        """A name may be used by any that comes after it, so none can depend on itself."""
        reader, words = self._reader, self.words
        self.rolls: dict[str, DiceForm] = {}
        self.paths: dict[str, NamedPath] = {}
        conditions: list[tuple[Source, str]] = []
        for source in self._sources:
            rolls, places = reader.table(source, "rolls", most=_MOST_ROLLS), reader.table(source, "places")
            for name in rolls.values:
                words.rolls[key(name)] = key(name)
                self.rolls[key(name)] = reader.get(rolls, name, DICE, DiceForm(1, 6))
            for name in places.values:
                form = Form("", lambda text, words: read_places(text, words, watch=False))
                words.places[key(name)] = reader.get(places, name, form, read_places("anywhere", words))
            paths = reader.table(source, "paths", most=MOST_PATHS)
            for name in paths.values:
                path = self.paths[key(name)] = read_path(reader, name, reader.table(paths, name))
                words.places[key(name)] = path.as_places(words.board.regions.everywhere)
            table = reader.table(source, "conditions", most=MOST_SPECIALS)
            conditions += [(table, name) for name in table.values]
        named: dict[str, Named] = {}
        for table, name in conditions:
            condition, lasts = reader.get(table, name, Form("", _lasting), (ALWAYS, False))
            named[key(name)] = Named(name, condition, lasts)
            words.conditions[key(name)] = key(name)
        self.conditions = named

    def _read_sequence(self, entries: list[Source]) -> list[Step]:
        """Each side plays the list in turn; unless every entry names its side, when it is played as it is."""
        steps = [read_step(self._reader, entry, number) for number, entry in enumerate(entries, 1)]
        for step, entry in zip(steps, entries, strict=True):
            self.settings.add_special(entry, Special(f"the {step.name} Phase", _during(step)))
        steps = steps or [Step("movement", "Movement"), Step("combat", "Combat")]
        if all(step.kind in ("supply", "recovery") for step in steps):
            self._reader.fault(entries[0].part, "no phase takes orders", "Add a movement or a combat phase.")
        if all(step.side for step in steps):
            return steps
        sides = (self.first, self.words.other(self.first))
        return [step._replace(side=side) for side in sides for step in steps if step.side in ("", side)]

    def _read_victory(self) -> None:
        reader = self._reader
        self.victories = [read_victory(reader, entry) for entry in self._latest("victory")]
        entries = self._latest("points")
        self.points = [points for entry in entries if (points := read_points(reader, entry))]
        if not entries and self.words.board.stars:
            self.points = [Points("", read_tally("stars held", self.words))]
        if not entries and not self.points and not self.victories:
            fix = "Give some hexes stars in the hexes sheet, or add [[points]] or [[victory]]."
            reader.fault(RULES, "nothing says who wins", fix)

    def _read_declared(self) -> None:
        entries = self._every("declared", _MOST_DECLARED)
        self.declared: dict[str, Declared] = {}
        for entry in entries:
            rule = read_declared(self._reader, entry)
            if rule.id in self.declared:
                self._reader.fault(
                    entry.part, f"two declared rules are called {quote(rule.name)}", "Rename one."
                )
            self.declared[rule.id] = rule

    def _read_charts(self) -> None:
        reader, settings = self._reader, self.settings
        self.terrain = DesignedTerrain(reader)
        self.results = Results(reader, self._sources, knows_steps=settings.fixed(Combat.codes) == "steps")
        self.tables: dict[str, DesignedTable] = {}
        if any(flaw.part[-2:] in _TABLE_KEYS for flaw in self.flaws):
            return
        self._read_table(COMBAT_NAMES, "odds", is_ratio=settings.fixed(Combat.odds) == "ratio")
        if any(settings.values(Artillery.own_table)):
            self._read_table(BARRAGE_NAMES, "strengths", is_ratio=False)
        for switch, words in ((Combat.below, (END_COLUMN, FORBIDDEN)), (Combat.above, (END_COLUMN,))):
            for setting in settings.of(switch):
                if plain(setting.value) not in words:
                    self._check_code(setting.value, setting.part, words)
        lines = self.tables["combat"].lines if "combat" in self.tables else {}
        is_endless = any(line[-1].most is None for line in lines.values())
        for setting in (
            settings.of(Combat.above) if is_endless and settings.fixed(Combat.odds) != "ratio" else ()
        ):
            if plain(setting.value) != END_COLUMN:
                fix = "Give its last column an end, such as +9-11."
                reader.fault(setting.part, "no difference is over the table", fix)
        for codes in settings.of(Artillery.alone_results):
            for code in codes.value or ():
                self._check_code(code, codes.part)
        for (kind, _), effect in self.terrain.effects.items():
            if effect.line and effect.line not in lines:
                fix = choose(effect.line, filter(None, lines))
                reader.fault(
                    self.terrain.row_parts[kind], f"the combat chart has no line {quote(effect.line)}", fix
                )

    def _read_table(self, names: tuple[str, ...], headings: str, *, is_ratio: bool) -> None:
        found = find_chart(self.words.pack, names)
        if not found:
            fix = f"Add charts/{names[0]}.csv, with {headings} across the top and rolls down the side."
            self._reader.fault(RULES, f"the game has no {names[0]} chart", fix)
            return
        dice = self.settings.fixed(Combat.dice)
        table = self.tables[names[0]] = DesignedTable(self._reader, *found, dice, is_ratio=is_ratio)
        first_rows = {entry.text: name for name, row in reversed(table.rolls.items()) for entry in row}
        for code, name in first_rows.items():
            self._check_code(code, (*table.part, "rows", name))

    def _check_code(self, code: str, part: Part, others: tuple[str, ...] = ()) -> None:
        is_family_lost = any(flaw.part[-2:] == ("game", "family") for flaw in self.flaws)
        if self.results.find(code) is None and not is_family_lost:
            near = choose(code, (*others, *self.results.codes))
            opening = f"{near} If not, say" if near.startswith("Did") else "Say"
            fix = f"{opening} what it does in charts/results.csv, headed Code, Effects."
            self._reader.fault(part, f"the result {quote(code)} has no meaning", fix)


def _lasting(text: str, words: Words) -> tuple[Condition, bool]:
    if not items(text):
        raise BadValue("the condition is blank", "Write such as: turn 9.")
    return read_condition(plain(text).removeprefix("once "), words), plain(text).startswith("once ")


def _during(step: Step) -> Condition:
    return Condition("", lambda scene, side: scene.is_in_entry(step.number))
