"""Reading the lines that players type."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from pbem.engine.grid import Grid, Hex
from pbem.engine.pack import Unit
from pbem.errors import PbemError
from pbem.next_steps import Action, Hint

LONGEST_ORDER = 20_000

_BETWEEN_ITEMS = re.compile(r"[,;+&]| and ", re.IGNORECASE)
_BETWEEN_HEXES = re.compile(r"[\s,;>→–-]+")


class BadOrder(PbemError):
    """An order that was not obeyed. The game is as it was."""

    rule = ""


class Unreadable(BadOrder):
    reason = "unreadable-order"


class Ambiguous(BadOrder):
    reason = "ambiguous-order"


class Illegal(BadOrder):
    """An order that breaks a rule."""

    reason = "illegal-order"

    def __init__(self, rule: str, message: str, hint: Hint = "") -> None:
        super().__init__(f"{rule}: {message}" if rule else message, hint)
        self.rule = rule
        self.details = {"rule": rule}
        self.ban = Ban(rule, message, hint)


class Ban(NamedTuple):
    """Why something may not be done. Rules return one where a search may ask thousands of times."""

    rule: str
    why: str
    fix: Hint = ""

    def error(self, attempt: str = "") -> Illegal:
        return Illegal(self.rule, f"{attempt}: {self.why}" if attempt else self.why, self.fix)


def fold(text: str) -> str:
    """Text without letter case or accents, so that `hame` finds Häme."""
    if text.isascii():
        return text.lower()
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)).casefold()


def resembling(word: str, known: Iterable[str], most: int = 3, likeness: float = 0.6) -> list[str]:
    """What a player may have meant, the likeliest first."""
    from difflib import get_close_matches

    return get_close_matches(word, known, most, likeness)


def split_clauses(text: str, *keywords: str) -> tuple[str, dict[str, str]]:
    """Cut an order at its keywords: `47.05 with A, B air 2` gives `47.05` and two clauses."""
    head: list[str] = []
    clauses: dict[str, list[str]] = {}
    words = head
    for word in text.split():
        keyword = word.lower()
        if keyword not in keywords:
            words.append(word)
        elif keyword in clauses:
            raise Unreadable(f"the order says {keyword!r} twice", "Give one order on each line.")
        else:
            words = clauses[keyword] = []
    return " ".join(head), {keyword: " ".join(words) for keyword, words in clauses.items()}


def without_words(text: str, *words: str) -> str:
    return " ".join(word for word in text.split() if fold(word) not in words)


def split_list(text: str) -> list[str]:
    """The items of `A, B and C`."""
    return [item for part in _BETWEEN_ITEMS.split(text) if (item := part.strip())]


def parse_number(text: str, what: str, least: int = 0, most: int = 999) -> int:
    if not re.fullmatch(r"[+-]?[0-9]{1,9}", text.strip()) or not least <= int(text) <= most:
        raise Unreadable(f"{text!r} is not {what}", f"Give a whole number from {least} to {most}.")
    return int(text)


def parse_hex(grid: Grid, text: str) -> Hex:
    hex = grid.find(text)
    if hex is None:
        problem = f"there is no hex {text!r} on the map" if text else "the order names no hex"
        raise Unreadable(problem, f"Write it as it is printed, such as {next(iter(grid.cells))}.")
    return hex


def parse_hexes(grid: Grid, text: str) -> list[Hex]:
    """One hex or more, parted by spaces, commas, dashes or arrows."""
    names = list(filter(None, _BETWEEN_HEXES.split(text))) or [""]
    return [name if name in grid.cells else parse_hex(grid, name) for name in names]


class Roster:
    """Finds units by id, or by any words on the counter that pick out just one."""

    def __init__(self, units: Iterable[Unit]) -> None:
        self._units = {fold(unit.id): unit for unit in units}

    def find(self, text: str, side: str | None = None) -> Unit:
        """The unit called `text`. Where names repeat across the table, those of `side` come first."""
        if unit := self._units.get(fold(text.strip())):
            return unit
        found = self._matches(text)
        found = [unit for unit in found if unit.side == side] or found
        asked = _words(text)
        named = [unit for unit in found if _words(unit.name) == asked]
        named = named or [unit for unit in found if _words(unit.name) <= asked]
        found = named or found
        if len(found) == 1:
            return found[0]
        if found:
            candidates = ", ".join(describe(unit) for unit in found[:12]) + (
                ", ..." if len(found) > 12 else ""
            )
            raise Ambiguous(f"{text!r} could be any of: {candidates}", f"Name one, such as {found[0].id}.")
        near = ", ".join(self._units[id].id for id in resembling(fold(text)[:60], self._units))
        hint = f"Did you mean {near}?" if near else Action.SHOW("See the units.")
        raise Unreadable(f"no unit is called {text!r}" if text else "the order names no unit", hint)

    def find_all(self, text: str, side: str | None = None) -> list[Unit]:
        """The units in a list such as `381, 456 and 602`, each once."""
        found = [self.find(name, side) for name in split_list(text) or [""]]
        return list({unit.id: unit for unit in found}.values())

    def _matches(self, text: str) -> list[Unit]:
        asked = _words(text)
        if not asked:
            return []
        return [u for u in self._units.values() if asked <= _words(f"{u.id} {u.name} {u.parent} {u.type}")]


def describe(unit: Unit) -> str:
    """A unit's id, with what its counter shows."""
    return f"{unit.id} ({' '.join(filter(None, (unit.front, unit.type)))})"


_SHORT = {"inf": "infantry", "arty": "artillery", "art": "artillery", "eng": "engineer", "gds": "gd"}
_SIZES = {"div", "division", "rgt", "regt", "regiment", "bde", "brigade", "bn", "battalion", "grp", "group"}


def _words(text: str) -> set[str]:
    return {_SHORT.get(word, word) for word in re.findall(r"\d+|[^\W\d_]+", fold(text))} - _SIZES
