"""What an audit has found in a match: its chapters, its rolls and how it ended."""

from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pbem.engine.game import Game
from pbem.engine.nodes import Event, Over
from pbem.engine.pack import Pack
from pbem.engine.position import Position
from pbem.errors import PbemError
from pbem.match.evidence import Evidence, Place
from pbem.match.keeper_audit import KeeperAudit
from pbem.match.luck import Luck, tally_luck
from pbem.match.rules import MatchRules
from pbem.match.values import Values, values_of
from pbem.protocol.clock import Clock
from pbem.protocol.endings import Ending
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import (
    CardFact,
    Player,
    Referee,
    Result,
    Rolled,
    Ruling,
    Seat,
)
from pbem.protocol.receipts import Receipt
from pbem.rules import UNCHECKED, CannotJudge

if TYPE_CHECKING:
    from pbem.protocol.cards.history import CardHistory

Verdict = Literal[
    "checked", "declared", "agreed", "ruled", "void", "agreed, not re-checked", "not re-checked"
]
"""`declared` is a turn with a step that the rules do not check, and `agreed` or `ruled` an amendment.

`void` is a turn that a ruling has voided, which need not be legal.
"""


@dataclass(frozen=True)
class Proof:
    """A roll, and what anyone needs besides the match id to work it out again."""

    label: str
    key: str
    """What was signed for it."""
    side: str
    faces: int
    shown: tuple[int, ...]
    draw: int
    ordinal: int
    """Of its first die within the draw, from 0."""
    links: tuple[str, str]
    """In hexadecimal, the inviter's and the invited's; or the roller's nonce and the keeper's share."""
    by_keeper: bool
    """`draw` is then the number of its receipt."""


@dataclass
class Chapter:
    """One message of the chain. Number 0 is the opening."""

    sequence: int
    seat: Seat
    verdict: Verdict
    events: list[Event]
    comment: str = ""
    orders: int = 0
    rolls: list[Proof] = field(default_factory=list)
    position: Position | None = None
    receipt: Receipt | None = None
    link_only: bool = False
    rolled: tuple[Rolled, ...] = ()
    declines: tuple[CardFact, ...] = ()


@dataclass(frozen=True)
class OtherRecord:
    """One whose chain an audit does not follow."""

    name: str
    sequence: int
    """Of its last message that passed."""
    fork: int | None
    """The number of its first message that the chain which is followed lacks."""
    failure: PbemError | None


@dataclass
class Audit:
    rules: MatchRules
    players: tuple[Player, Player]
    ledger: Ledger
    """After the last message that passed."""
    keepers: KeeperAudit
    evidence: Evidence
    invitation: bytes
    """Its hash."""
    chapters: list[Chapter] = field(default_factory=list)
    failure: PbemError | None = None
    record: str = ""
    """The name of the one whose chain it follows."""
    others: list[OtherRecord] = field(default_factory=list)
    """The match's other records, if it was audited from several."""
    own_rulings: list[Ruling] = field(default_factory=list)
    """Those that were signed on this computer."""
    left_out: list[Ruling] = field(default_factory=list)
    """Those of them that no record holds."""
    cards: "CardHistory | None" = None

    @property
    def pack(self) -> Pack:
        return self.rules.pack

    @property
    def scenario(self) -> str:
        return self.rules.terms.scenario

    @property
    def referee(self) -> Referee | None:
        return self.rules.terms.referee

    @property
    def match_id(self) -> str:
        return self.ledger.match.hex()

    @property
    def sequence(self) -> int:
        return self.ledger.sequence

    @property
    def position_hash(self) -> str:
        return self.ledger.position_hash

    @property
    def rules_checked(self) -> bool:
        """No step was declared, and this release has the rules of every turn."""
        has_rules = self.pack.system not in ("", UNCHECKED)
        return has_rules and all(
            chapter.verdict in ("checked", "agreed", "ruled", "void") for chapter in self.chapters
        )

    @property
    def passed(self) -> bool:
        return self.failure is None and not any(other.failure for other in self.others)

    @property
    def doubles(self) -> list[Place]:
        """Who signed two messages that cannot both stand, and under which number."""
        return list(dict.fromkeys(double.place for double in self.evidence.doubles))

    @property
    def open_ruling(self) -> Ruling | None:
        return self.evidence.last_words.open_ruling(self.ledger, self.evidence.is_in_chain)

    @property
    def evaded_ruling(self) -> Ruling | None:
        """One that was never carried out, because the match was closed instead."""
        words = self.evidence.last_words
        if words.imposed or self.open_ruling:
            return None
        return words.due_ruling(self.ledger, self.evidence.is_in_chain)

    @property
    def ending(self) -> Ending | None:
        return self.evidence.last_words.ending(self.ledger, self.chapters[-1].seat, self.evidence.is_in_chain)

    @property
    def final(self) -> bool:
        """Both players have closed it, the loser has resigned, or the referee has ruled."""
        return self.failure is None and self.ending is not None and self.ending.is_final

    @property
    def rests_on_one_record(self) -> bool:
        """The result is final, but whoever handed in the only record may have cut what overturns it."""
        is_alone = bool(self.record) and not self.others
        return self.final and is_alone and self.evidence.last_words.deciding_ruling not in self.own_rulings

    @property
    def claimed_by(self) -> Seat | None:
        """Who signed a result that is not final."""
        return self.ending.claimed_by if self.ending else None

    @property
    def result(self) -> Result | None:
        result = self.ending.result if self.ending else None
        with suppress(CannotJudge):
            if (
                result
                and not self.evidence.last_words.imposed
                and isinstance(node := self.game().node(), Over)
            ):
                return Result(result.winner, node.reason)
        return result

    @property
    def provisional(self) -> bool:
        """The winner has sealed values that were never opened."""
        winner = self.result.winner if self.result else None
        return bool(self.evidence.last_words.unopened(self.ledger, winner))

    @property
    def rolls(self) -> list[Proof]:
        return [roll for chapter in self.chapters for roll in chapter.rolls]

    @property
    def luck(self) -> list[Luck]:
        return tally_luck((roll.side, roll.faces, roll.shown) for roll in self.rolls)

    @cached_property
    def values(self) -> Values:
        return values_of(self.rules)

    @property
    def clock(self) -> Clock | None:
        return self.ledger.clock

    def game(self) -> Game[Any]:
        """The game at the last position that passed. Raises `CannotJudge` if this release lacks its rules."""
        return self.rules.game_at(self.ledger.standing, self.ledger.revision)
