"""Going through the tables that a designer wrote, and gathering every fault with its place."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from pbem.engine.packs.faults import BadValue, Flaw, Part, choose, quote
from pbem.rules.hex.design.forms import Form, split_rule
from pbem.rules.hex.design.words import LONGEST_PHRASE, Words

T = TypeVar("T")

MOST_ENTRIES = 300
"""In any one table or list."""


class Source(NamedTuple):
    """A table, and where in the pack it is."""

    part: Part
    values: dict[str, Any]
    is_family: bool = False


class Reader:
    def __init__(self, words: Words) -> None:
        self.words = words
        self.flaws: list[Flaw] = []

    def fault(self, part: Part, problem: str, fix: str) -> None:
        self.flaws.append(Flaw(part, problem, fix))

    @contextmanager
    def at(self, part: Part, about: str = "") -> Iterator[None]:
        """Record a `BadValue`, which ends the block but not the reading."""
        try:
            yield
        except BadValue as error:
            self.fault(part, f"{about}: {error.problem}" if about else error.problem, error.fix)

    def table(self, source: Source, name: str, *, most: int = MOST_ENTRIES) -> Source:
        part, values = (*source.part, name), source.values.get(name, {})
        if not isinstance(values, dict):
            self.fault(
                part, f"{name} is not a section", f"Write [{name}] on a line, with one pair of brackets."
            )
            values = {}
        elif len(values) > most:
            self.fault(part, f"{name} has more than {most:,} lines", "Use fewer.")
            values = {}
        return Source(part, values, source.is_family)

    def entries(self, source: Source, name: str, *, most: int = MOST_ENTRIES) -> list[Source]:
        part, values = (*source.part, name), source.values.get(name, [])
        if not isinstance(values, list) or not all(isinstance(entry, dict) for entry in values):
            self.fault(
                part, f"{name} is a list of entries", f"Begin each with [[{name}]], in double brackets."
            )
            return []
        if len(values) > most:
            self.fault(part, f"there are more than {most} of [[{name}]]", "Use fewer.")
            return []
        return [Source((*part, index), entry, source.is_family) for index, entry in enumerate(values)]

    def allow(self, source: Source, names: Collection[str]) -> None:
        for name in source.values:
            if name not in names:
                self.fault(
                    (*source.part, name), f"there is no setting {quote(name)} here", choose(name, names)
                )

    def ruled(self, source: Source, name: str, form: Form[T], about: str = "") -> tuple[T, str, str] | None:
        """A value, its text and its rule number; None if it is absent or faulty."""
        if name not in source.values:
            return None
        self.words.is_lenient = source.is_family
        try:
            with self.at((*source.part, name), about or quote(name)[1:-1]):
                text, rule = split_rule(as_text(source.values[name]))
                return form.read(text, self.words), text, rule
            return None
        finally:
            self.words.is_lenient = False

    def get(self, source: Source, name: str, form: Form[T], default: T) -> T:
        found = self.ruled(source, name, form)
        return found[0] if found else default

    def need(self, source: Source, name: str, form: Form[T]) -> T | None:
        if name not in source.values:
            self.fault(source.part, f"this entry has no {name}", f"Add a line that starts `{name} = `.")
        found = self.ruled(source, name, form)
        return found[0] if found else None


def as_text(value: object) -> str:
    """Whatever TOML made of a value, as the words that it stands for."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list) and all(isinstance(item, str | int) for item in value):
        value = ", ".join(map(str, value))
    if not isinstance(value, str | int):
        raise BadValue("it takes one value here, and not a table", "Write it as text in quotes.")
    if len(str(value)) > LONGEST_PHRASE:
        raise BadValue(f"it is longer than {LONGEST_PHRASE:,} characters", "Name parts of it under [places].")
    return re.sub(r"\s+", " ", str(value)).strip()
