"""What a player may ask chance for: a dice expression, or a blind draw from a list."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from pbem.engine.nodes import Dice, Key, Roll
from pbem.engine.orders import Illegal, Unreadable, parse_number

MOST_DICE = 100
MOST_FACES = 1000
MOST_TERMS = 8
MOST_CHITS = 500
LONGEST_PURPOSE = 300
MOST_ROLLS = 2000
MOST_ROLLS_IN_FORMAT_1 = 200
MOST_DICE_IN_EXCHANGE = 20_000
"""As many as a turn file holds."""

_FORMS = "Write dice such as d10, 2d6, 3d6+1, d100, d66, d6-d6, 4d6kh3 or 6d6>=5."
_DICE = r"([0-9]{0,4})[dw]([0-9]{1,5}|%|f)(?:k([hl])([0-9]{1,4}))?"
_TERM = rf"(?:{_DICE}|[0-9]{{1,4}})"
_EXPRESSION = re.compile(
    rf"(?P<sum>{_TERM}(?: ?[+-] ?{_TERM})*)(?: ?(?P<test>[<>]=?|=) ?(?P<target>[0-9]{{1,4}}))?(?=:| |$)",
    re.IGNORECASE | re.ASCII,
)


class Term(Struct, frozen=True):
    """Like dice that are added together, or with `sign` -1 taken away."""

    sign: int
    count: int
    kind: str
    """The number of faces; or `66` for two dice read as tens and units; or `f` for -1, 0 and 1."""
    keep: int
    """How many count: the highest if positive, the lowest if negative."""

    def roll(self, label: str, side: str, key: Key) -> Roll:
        if self.kind == "66":
            return Roll(label, 2 * self.count, 6, side, key)
        return Roll(label, self.count, 3 if self.kind == "f" else int(self.kind), side, key)

    def read(self, dice: Dice) -> list[int]:
        if self.kind == "66":
            return [10 * tens + units for tens, units in zip(dice[::2], dice[1::2], strict=True)]
        return [face - 2 if self.kind == "f" else face for face in dice]

    def kept(self, values: Sequence[int]) -> list[int]:
        return sorted(values, reverse=self.keep > 0)[: abs(self.keep)]


class Throw(Struct, frozen=True):
    """A dice expression, and what it is for."""

    expression: str
    purpose: str
    terms: tuple[Term, ...]
    modifier: int
    test: str
    """With a test such as `>=`, the result is the number of dice that pass it."""
    target: int

    @property
    def order(self) -> str:
        return f"roll {self.expression}: {self.purpose}"

    @property
    def title(self) -> str:
        return f"{self.expression} for {self.purpose}"

    def rolls(self, side: str) -> list[Roll]:
        return [term.roll(self.title, side, ("roll", self.expression, self.purpose)) for term in self.terms]

    def outcome(self, dice: Sequence[Dice]) -> str:
        values = [term.read(faces) for term, faces in zip(self.terms, dice, strict=True)]
        shown = "; ".join(", ".join(map(str, group)) for group in values)
        kept = [
            term.sign * value
            for term, group in zip(self.terms, values, strict=True)
            for value in term.kept(group)
        ]
        if self.test:
            passed = sum(self._passes(value + self.modifier) for value in kept)
            return f"{passed} of {len(kept)} (dice {shown})"
        total = str(sum(kept) + self.modifier)
        return total if total == shown else f"{total} (dice {shown})"

    def _passes(self, value: int) -> bool:
        return ("=" if value == self.target else ">" if value > self.target else "<") in self.test


class Draw(Struct, frozen=True):
    """Things taken blind from a cup, and not put back."""

    count: int
    chits: tuple[str, ...]
    purpose: str

    @property
    def order(self) -> str:
        return f"draw {self.count} from {', '.join(self.chits)}: {self.purpose}"

    @property
    def title(self) -> str:
        return f"{self.count} from {', '.join(self.chits)} for {self.purpose}"

    def rolls(self, side: str) -> list[Roll]:
        sizes = range(len(self.chits), len(self.chits) - self.count, -1)
        return [
            Roll(f"draw for {self.purpose}", 1, size, side, ("draw", self.purpose))
            for size in sizes
            if size > 1
        ]

    def outcome(self, dice: Sequence[Dice]) -> str:
        cup = list(self.chits)
        drawn = [cup.pop(face - 1) for (face,) in dice]
        return ", ".join((drawn + cup)[: self.count])  # The last one in the cup needs no die.


class Requests:
    """The throws and draws that wait for the next exchange of dice. It keeps `orders` up to date."""

    def __init__(self, orders: list[str], *, is_format_1: bool) -> None:
        self._orders = orders
        self._is_format_1 = is_format_1

    def __iter__(self) -> Iterator[Throw | Draw]:
        return iter(self._tally.requests)

    def add(self, request: Throw | Draw) -> None:
        tally, rolls = self._tally, request.rolls("")
        most = MOST_ROLLS_IN_FORMAT_1 if self._is_format_1 else MOST_ROLLS
        if tally.rolls + len(rolls) > most:
            raise Illegal("dice", f"one exchange has at most {most:,} rolls", "Send these first.")
        if not self._is_format_1 and tally.dice + sum(roll.dice for roll in rolls) > MOST_DICE_IN_EXCHANGE:
            raise Illegal(
                "dice", f"one exchange has at most {MOST_DICE_IN_EXCHANGE:,} dice", "Send these first."
            )
        tally.add(request)
        self._orders.append(request.order)

    def clear(self) -> None:
        self._orders.clear()
        self._tally = _Tally([])

    @cached_property
    def _tally(self) -> "_Tally":
        tally = _Tally([])
        for order in self._orders:
            tally.add(parse_request(order))
        return tally


class _Tally(Struct):
    requests: list[Throw | Draw]
    rolls: int = 0
    dice: int = 0

    def add(self, request: Throw | Draw) -> None:
        rolls = request.rolls("")
        self.requests.append(request)
        self.rolls += len(rolls)
        self.dice += sum(roll.dice for roll in rolls)


def parse_throw(text: str) -> Throw:
    """Read `2d6+1: attack on 2204`. The colon may be left out."""
    head, colon, _ = text.partition(":")
    found = _EXPRESSION.match(text)
    rest = text[found.end() :].lstrip() if found else ""
    if not found or rest.startswith(("+", "-", "*", "/", "<", ">", "=")):
        raise Unreadable(f"{(head if colon else text)[:40]!r} is not a dice expression", _FORMS)
    expression = found[0].replace(" ", "").lower().replace("w", "d")
    parts = re.findall(r"([+-]?)([^+-]+)", found["sum"].replace(" ", "").lower())
    terms = tuple(_term(sign, part) for sign, part in parts if not part.isdigit())
    if not terms:
        raise Unreadable(f"{expression[:40]!r} has no dice in it", _FORMS)
    if len(parts) > MOST_TERMS or sum(term.count for term in terms) > MOST_DICE:
        raise Unreadable(f"a roll has at most {MOST_DICE} dice in {MOST_TERMS} terms", "Ask for two rolls.")
    modifier = sum(int(sign + part) for sign, part in parts if part.isdigit())
    test, target = found["test"] or "", int(found["target"] or 0)
    return Throw(expression, _purpose(rest.removeprefix(":")), terms, modifier, test, target)


def parse_draw(text: str) -> Draw:
    """Read `2 from A, B, C: activation`."""
    found = re.fullmatch(r"(?:(\S+) )?from ([^:]*)(?::(.*))?", text, re.IGNORECASE)
    if not found:
        raise Unreadable("the order does not say what to draw from")
    chits = tuple(chit for part in found[2].split(",") if (chit := part.strip()))
    if not 2 <= len(chits) <= MOST_CHITS:
        raise Unreadable(f"a draw is made from 2 to {MOST_CHITS} things", "Part them with commas.")
    count = parse_number(found[1] or "1", "a number to draw", 1, min(len(chits), MOST_DICE))
    return Draw(count, chits, _purpose(found[3] or ""))


def parse_request(order: str) -> Throw | Draw:
    verb, _, rest = order.partition(" ")
    return parse_throw(rest) if verb == "roll" else parse_draw(rest)


def _term(sign: str, text: str) -> Term:
    found = re.fullmatch(_DICE, text)
    assert found is not None  # The whole expression has matched.
    count = parse_number(found[1] or "1", "a number of dice", 1, MOST_DICE)
    kind = "100" if found[2] == "%" else found[2]
    if kind != "f":
        kind = str(parse_number(kind, "a number of faces", 2, MOST_FACES))
    keep = parse_number(found[4], "a number of dice to keep", 1, count) if found[3] else count
    return Term(-1 if sign == "-" else 1, count, kind, -keep if found[3] == "l" else keep)


def _purpose(text: str) -> str:
    """A roll with no stated purpose could be put to any use once it was known."""
    purpose = text.strip()
    if not purpose:
        raise Unreadable("the order does not say what the dice are for", "Add that, so that it is signed.")
    if len(purpose) > LONGEST_PURPOSE:
        raise Unreadable(f"the purpose is longer than {LONGEST_PURPOSE} characters", "Shorten it.")
    return purpose
