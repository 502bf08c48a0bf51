"""What is wrong with a pack, gathered so that all of it is reported at once."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Literal, NamedTuple

from pbem.errors import PbemError

Part = tuple[str | int, ...]
"""The way to a value in a pack, such as `("units", 3, "front")`."""


class Origin(NamedTuple):
    """Where something was written. Line 0 is the file as a whole."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


class Fault(NamedTuple):
    origin: Origin
    problem: str
    fix: str


class Remark(NamedTuple):
    """Something in a sound pack that was not used, or whose meaning was guessed."""

    kind: Literal["unused", "guessed"]
    origin: Origin
    text: str
    advice: str


class Flaw(NamedTuple):
    """A fault in a pack that has been read, and so has parts but no lines."""

    part: Part
    problem: str
    fix: str


class BadValue(Exception):
    """A cell that cannot be used. Whoever read it knows its line."""

    def __init__(self, problem: str, fix: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.fix = fix


class BadPack(PbemError):
    """Files of game data that were refused, with every fault in them."""

    reason = "bad-pack"
    is_listing = True

    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = sorted(dict.fromkeys(faults))
        number = len(self.faults)
        heading = "the game's files have " + ("a fault:" if number == 1 else f"{number:,} faults:")
        super().__init__("\n".join([heading, *entries(self.faults)]), "Correct the files and try again.")


class Faults:
    """The faults and remarks so far, and the origin of each part that has been read."""

    def __init__(self) -> None:
        self.found: list[Fault] = []
        self.remarks: list[Remark] = []
        self.origins: dict[Part, Origin] = {}

    def add(self, origin: Origin, problem: str, fix: str) -> None:
        self.found.append(Fault(origin, problem, fix))

    def leave_out(self, origin: Origin, what: str, advice: str = "") -> None:
        self.remarks.append(Remark("unused", origin, what, advice))

    def guess(self, origin: Origin, meaning: str, advice: str = "") -> None:
        self.remarks.append(Remark("guessed", origin, meaning, advice))

    @contextmanager
    def at(self, origin: Origin) -> Iterator[None]:
        """Record a `BadValue`, which ends the block but not the reading."""
        try:
            yield
        except BadValue as error:
            self.add(origin, error.problem, error.fix)

    def add_flaws(self, flaws: Iterable[Flaw]) -> None:
        for part, problem, fix in flaws:
            self.add(self.origin(part), problem, fix)

    def origin(self, part: Part) -> Origin:
        """Where a part was written, or else the nearest part that holds it."""
        holders = (part[:length] for length in range(len(part), -1, -1))
        return next(
            (self.origins[holder] for holder in holders if holder in self.origins), Origin("the pack")
        )

    def refuse_if_any(self) -> None:
        if self.found:
            raise BadPack(self.found)


def quote(text: object) -> str:
    """Anyone's text, short and free of control characters, for a message."""
    text = str(text)
    return repr(text if len(text) <= 40 else text[:37] + "...")


def choose(text: str, known: Iterable[str]) -> str:
    """The fix for a name that is not known: the nearest that is, or else the first few."""
    names = list(known)
    by_case = {name.lower(): name for name in names[:2000]}
    if near := get_close_matches(text[:60].lower(), by_case, 1, 0.7):
        return f"Did you mean {by_case[near[0]]}?"
    return f"Choose from: {some(names)}." if names else "None is defined."


def some(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def name_columns(columns: Sequence[str]) -> str:
    return f"the column{'s' if len(columns) > 1 else ''} {some(list(map(quote, columns)))}"


def entries(faults: Iterable[tuple[Origin, str, str]]) -> list[str]:
    """One entry for each fault or remark, with the same one on many lines of a file said once."""
    lines: dict[tuple[str, str, str], list[int]] = {}
    for (file, line), problem, fix in faults:
        lines.setdefault((file, problem, fix), []).append(line)
    said = []
    for (file, problem, fix), numbers in lines.items():
        where = (
            f"{file}, lines {some(list(map(str, numbers)), 6)}"
            if len(numbers) > 1
            else Origin(file, numbers[0])
        )
        said.append(f"  {where}: {problem}. {fix}".rstrip())
    return said
