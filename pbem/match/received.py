"""What came of a file."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal

from msgspec import Struct, structs

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match.match import Match
from pbem.protocol.messages import Turn

if TYPE_CHECKING:
    from pbem.match.values import Values

Outcome = Literal["applied", "invitation", "duplicate", "early", "lapsed", "refused"]
"""`invitation` is one that is sound but not accepted. Only `refused` is a failure."""

Rules = Literal["checked", "declared", "unchecked", "agreed", "void"]
"""How far a turn's orders were checked."""


class Tally(Struct, frozen=True):
    """What was checked of one turn, or of the turns of a sitting together."""

    author: str
    first: int
    last: int
    rules: Rules
    orders: int
    link_rolls: int
    keeper_rolls: int
    is_link_only: bool
    goes_on: bool
    """It ends by asking the keeper for dice."""

    @classmethod
    def of(cls, turn: Turn, author: str, rules: Rules) -> "Tally":
        rolls = (len(turn.rolled), 0) if turn.answer else (0, len(turn.rolled))
        place = (turn.sequence, turn.sequence)
        return cls(
            author, *place, rules, len(turn.steps), *rolls, turn.link_only, turn.keeper_draw is not None
        )

    def __add__(self, next: "Tally") -> "Tally":
        return structs.replace(
            next,
            first=self.first,
            rules=next.rules if self.rules == "checked" else self.rules,
            orders=self.orders + next.orders,
            link_rolls=self.link_rolls + next.link_rolls,
            keeper_rolls=self.keeper_rolls + next.keeper_rolls,
        )

    @property
    def summary(self) -> str:
        if self.first == self.last:
            return f"Turn file {self.first} from {self.author}."
        return f"A sitting from {self.author}: turns {self.first} to {self.last}."

    @property
    def checked(self) -> list[str]:
        checked = [
            f"signed by {self.author}",
            f"follows file {self.first - 1}" if self.first > 1 else "opens the match",
        ]
        if self.link_rolls:
            checked.append(f"{_several(self.link_rolls, 'roll')} from both players' committed dice")
        if self.keeper_rolls:
            checked.append(f"{_several(self.keeper_rolls, 'roll')} by the keeper's receipts")
        if self.rules == "void":
            return [*checked, "its orders are VOID by the referee's ruling"]
        if self.rules == "agreed":
            return [*checked, "agreed before, so not re-checked"]
        if self.is_link_only:
            checked.append("it only answers the dice, and does not yet accept your moves")
        elif self.rules == "unchecked":
            checked.append(f"{_several(self.orders, 'order')} replayed, but NO rule of the game checked")
        elif self.orders:
            how = (
                "replayed, but what is marked as declared was NOT checked"
                if self.rules == "declared"
                else "legal"
            )
            checked.append(f"{_several(self.orders, 'order')} {how}")
        return [*checked, "the resulting position is the same here"]


class Received(Struct):
    outcome: Outcome
    summary: str
    match: Match | None = None
    kind: str = ""
    sequence: int = 0
    own: bool = False
    """It is the player's own file, from their sent mail."""
    checked: list[str] = []
    """What was verified, in plain words."""
    details: list[str] = []
    events: list[Event] = []
    comment: str = ""
    error: PbemError | None = None
    kept_as: str = ""
    """Where an invitation waits to be accepted."""
    values: "Values | None" = None
    """For an invitation. Only a check that keeps nothing is sure to list them all in `details`."""
    proposal: str = ""
    """The id of a proposal that is open."""
    tally: Tally | None = None
    """For a turn that was judged."""

    @classmethod
    def early(cls, match: Match) -> "Received":
        missing = match.ledger.sequence + 1
        return cls("early", f"This file is early, which is harmless: turn {missing} must come first.")

    @classmethod
    def refusing(cls, error: PbemError, match: Match | None = None) -> "Received":
        return cls("refused", error.message, match, error=error)


def by_sitting(files: Iterable[Received]) -> Iterator[Received]:
    """The same, with the turns of each sitting told of as one."""
    sitting: Received | None = None
    for file in files:
        if sitting and sitting.tally and file.tally and _follows(sitting, file):
            tally, events = sitting.tally + file.tally, sitting.events + file.events
            sitting = structs.replace(
                file, summary=tally.summary, checked=tally.checked, events=events, tally=tally
            )
            continue
        if sitting:
            yield sitting
        sitting = file
    if sitting:
        yield sitting


def _follows(earlier: Received, later: Received) -> bool:
    is_same_match = earlier.match and later.match and earlier.match.name == later.match.name
    goes_on = earlier.tally and earlier.tally.goes_on and not earlier.comment
    return bool(is_same_match and goes_on and later.sequence == earlier.sequence + 1)


def _several(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
