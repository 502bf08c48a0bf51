"""Checking a whole match from its record: every signature, roll and order."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, zip_longest
from typing import TYPE_CHECKING, Any, Literal

from msgspec.structs import replace

from pbem.engine.bidding import AWARD
from pbem.engine.game import Game
from pbem.engine.nodes import Event, Over, Roll
from pbem.engine.pack import Pack
from pbem.engine.position import Position
from pbem.errors import PbemError
from pbem.match.card_events import decline_findings, declines_in, undoing_events
from pbem.match.evidence import Evidence, Place
from pbem.match.findings import (
    OtherRecord,
    ending_findings,
    evidence_findings,
    names_of,
    record_findings,
    ruling_findings,
)
from pbem.match.keeper_audit import KeeperAudit
from pbem.match.luck import Luck, tally_luck
from pbem.match.opening import check_terms
from pbem.match.proposals import amendment_events, roll_events
from pbem.match.quoting import one_line
from pbem.match.record import Record
from pbem.match.rules import Beat, MatchRules, own_faults
from pbem.match.time_used import time_findings
from pbem.match.values import Values, values_of
from pbem.protocol.amendments import after_amendment, check_ruled_head, touches_cards
from pbem.protocol.chain import after_turn, author_of, cup_of, open_ledger, read_acceptance, read_invitation
from pbem.protocol.clock import Clock
from pbem.protocol.endings import Ending
from pbem.protocol.faults import BadFile, Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import (
    Amendment,
    CardFact,
    Player,
    Proposal,
    Referee,
    Result,
    Rolled,
    Ruling,
    Seat,
    Turn,
)
from pbem.protocol.receipts import Receipt
from pbem.protocol.signed import Signed
from pbem.rules import UNCHECKED, CannotJudge, rules_system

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

    def findings(self) -> list[str]:
        """The verdict in plain sentences, the main one first. Each is one line that pbem's words begin."""
        return list(map(one_line, _findings(self)))


def audit(
    record: Record,
    *,
    positions: bool = False,
    progress: Callable[[str], None] = lambda _: None,
) -> Audit:
    """Check a record, up to its first fault. With `positions`, each chapter has the one that it ends in."""
    invited, accepted = Signed.read(record.invitation), Signed.read(record.chain[0])
    invitation = read_invitation(invited)
    players = (invitation.player, read_acceptance(invited, accepted).player)
    ledger = open_ledger(invited, accepted)
    report = Audit(
        MatchRules(invitation.terms, players=names_of(players)),
        players,
        ledger,
        KeeperAudit(ledger),
        Evidence(ledger, accepted.hash),
        invited.hash,
    )
    try:
        check_terms(invitation, report.rules)
        opening = Chapter(0, 0, "checked", list(report.rules.start()[1]), invitation.comment)
    except CannotJudge:
        opening = Chapter(0, 0, "not re-checked", [], invitation.comment)
    _add(report, opening, positions)
    try:
        _read_rulings(report, record)
        for number, data in enumerate(islice(record.chain, 1, None), 1):
            progress(f"Checking file {number} of {len(record.chain) - 1}")
            signed = Signed.read(data)
            chapter = _follow(report, signed)
            report.evidence.follow(signed)
            _add(report, chapter, positions)
        for signed in map(Signed.read, record.others):
            weigh_message(report, invited, signed)
        for count in record.counts or ():
            report.keepers.weigh(report.ledger, count)
    except PbemError as error:
        report.failure = error
    _mark_agreed(report.chapters)
    return report


def _read_rulings(report: Audit, record: Record) -> None:
    """They are needed before the chain, since they say which of its turns are void."""
    for signed in map(Signed, record.others) if report.ledger.referee else ():
        with suppress(PbemError):  # It is reported in its turn.
            if report.ledger.seat_of(signed.author) is None:
                report.evidence.weigh(Signed.read(signed.data))


def _add(report: Audit, chapter: Chapter, positions: bool) -> None:
    if positions:
        try:
            with own_faults("the position"):
                chapter.position = report.game().position()
        except CannotJudge:
            chapter.position = None
    report.chapters.append(chapter)


def _follow(report: Audit, signed: Signed) -> Chapter:
    before = report.ledger
    seat, message = author_of(before, signed), signed.message
    if isinstance(message, Amendment):
        amended = after_amendment(before, signed, message)
        check_ruled_head(amended, report.evidence.is_in_chain)
        report.ledger = amended.ledger
        report.keepers.follow_amendment(before, amended)
        events = amendment_events(amended, report.rules, _undone(report, amended.proposal))
        if touches_cards(before, amended.proposal):
            history = _card_history(report)
            events += undoing_events(
                report.rules.side_names, history.follow_amendment(before, amended.proposal)
            )
            report.ledger = replace(report.ledger, cards=history.table.hash)
        return Chapter(
            message.sequence, seat, "ruled" if amended.ruling else "agreed", events, message.comment
        )
    if not isinstance(message, Turn):
        raise BadFile("The record's chain holds a message that is no turn.", reason="malformed")
    after = after_turn(before, signed, message)
    if report.cards or message.has_cards:
        history = _card_history(report)
        history.follow_turn(before, seat, message)
        after = replace(after, cards=history.table.hash)
    asked: list[Roll] = []

    def note_rolls(beat: Beat, _: Game[Any]) -> None:
        asked.extend(roll for roll, _ in beat.rolls)

    chapter = Chapter(message.sequence, seat, "not re-checked", [], message.comment, len(message.steps))
    if report.evidence.voids_next_turn(before):
        chapter.verdict = "void"
        with suppress(Foul, CannotJudge):
            chapter.events = report.rules.judge(before, seat, message, note_rolls)
    elif _has_rules(report.rules, before.revision):
        chapter.events = report.rules.judge(before, seat, message, note_rolls)
        chapter.verdict = "declared" if any(event.declared for event in chapter.events) else "checked"
    chapter.rolls, chapter.rolled = list(_proofs(before, message, asked)), message.rolled
    chapter.declines = declines_in(message)
    chapter.receipt, chapter.link_only = report.keepers.follow_turn(before, message, after), message.link_only
    report.ledger = after
    return chapter


def _card_history(report: Audit) -> "CardHistory":
    from pbem.protocol.cards.history import CardHistory, empty_table

    report.cards = report.cards or CardHistory(empty_table(report.ledger.match, report.players))
    return report.cards


def _undone(report: Audit, proposal: Proposal) -> Iterator[Event]:
    for chapter in report.chapters if proposal.change == "take-back" else ():
        if chapter.sequence > proposal.back_to and chapter.rolled:
            yield from roll_events(chapter.rolled, chapter.events)


def _has_rules(rules: MatchRules, revision: int) -> bool:
    """Only missing rules excuse a turn from being checked. One that the rules trip over does not pass."""
    try:
        rules_system(rules.pack.system, revision)
    except CannotJudge:
        return False
    return True


def _proofs(before: Ledger, turn: Turn, asked: list[Roll]) -> Iterator[Proof]:
    """`asked` is what the rules call each roll, and is empty if this release lacks them."""
    if cup := cup_of(before, turn.dice):
        first, second = cup.halves
        links, ordinal, by_keeper = (first.hex(), second.hex()), 0, turn.keeper_answer is not None
        for roll, named in zip_longest(turn.rolled, asked):
            label, side = (named.label, named.side) if named else (roll.label, "")
            yield Proof(label, roll.label, side, roll.faces, roll.shown, cup.draw, ordinal, links, by_keeper)
            ordinal += len(roll.shown)


def weigh_message(report: Audit, invited: Signed, signed: Signed) -> None:
    """Take as evidence one that need not be in the chain. Raises `BadFile` unless it is of this match."""
    if signed.match == invited.hash and signed.author == report.ledger.keys[1].signing:
        read_acceptance(invited, signed)
        report.evidence.weigh_acceptance(signed)
    else:
        report.evidence.weigh(signed)
        report.keepers.follow_note(report.ledger, signed)


def _mark_agreed(chapters: list[Chapter]) -> None:
    """A message is settled once the other player has signed a later one."""
    last = {chapter.seat: chapter.sequence for chapter in chapters if not chapter.link_only}
    for chapter in chapters:
        answered = chapter.sequence == 0 or last.get(0 if chapter.seat else 1, 0) > chapter.sequence
        if chapter.verdict == "not re-checked" and answered:
            chapter.verdict = "agreed, not re-checked"


def _unsettled(chapters: list[Chapter]) -> Chapter | None:
    """A player's last message, if it only answered a draw."""
    last = {chapter.seat: chapter for chapter in chapters}
    return next((chapter for chapter in last.values() if chapter.link_only), None)


def _handing_over(report: Audit) -> Place:
    """The chain's last message."""
    last = report.chapters[-1]
    return Place(last.seat if last.sequence else 1, last.sequence)


def _findings(report: Audit) -> Iterator[str]:
    names = names_of(report.players)
    chapters = report.chapters[1:]
    if report.failure:
        yield f"The audit FAILS after turn {report.ledger.sequence}. {report.failure.message}"
    else:
        yield f"The audit passes, to file {report.ledger.sequence}: every signature and roll is genuine."
    yield from record_findings(report.record, report.others)
    if not report.rules.pack.system:
        yield "The game's rules were NOT checked: this match has no rules engine."
    elif orders := sum(chapter.orders for chapter in chapters if chapter.verdict == "checked"):
        replayed = (
            "1 order was replayed, and breaks"
            if orders == 1
            else f"{orders:,} orders were replayed, and break"
        )
        yield f"{replayed} no rule that pbem enforces."
    yield from report.values.findings
    if awards := [event.text for chapter in chapters for event in chapter.events if event.kind == AWARD]:
        yield f"By sealed bids: {awards[-1]}"
    remarks: dict[Verdict, str] = {
        "declared": "declared steps, which a player stated and nothing checked",
        "void": "void by the referee's ruling",
        "agreed, not re-checked": "agreed, not re-checked, since this pbem lacks the rules",
        "not re-checked": "neither agreed nor re-checked, since this pbem lacks the rules",
    }
    for verdict, remark in remarks.items():
        if numbers := [str(chapter.sequence) for chapter in chapters if chapter.verdict == verdict]:
            listed = ", ".join(numbers[:20]) + (" and more" if len(numbers) > 20 else "")
            yield f"{'Turns' if len(numbers) > 1 else 'Turn'} {listed}: {remark}."
    for chapter in chapters:
        if chapter.verdict in ("agreed", "ruled"):
            yield f"At {chapter.sequence}: {' '.join(event.text for event in chapter.events)}"
    if report.cards and (decks := report.cards.table.decks):
        yield (
            f"Every shuffle, deal and card shown of {', '.join(decks)} is proved. "
            "Cards that were never shown stay secret."
        )
    for chapter in chapters:
        yield from decline_findings(chapter.sequence, names[chapter.seat], chapter.declines)
    yield from report.keepers.findings(names)
    if report.clock:
        holder = None if report.result else report.ledger.standing.holder
        yield from time_findings(report.clock, holder, names)
        handing = _handing_over(report)
        if holder is not None and handing.seat != holder:
            file = f"file {handing.sequence}" if handing.sequence else "the acceptance"
            yield (
                f"That wait rests on {names[handing.seat]}'s own date for {file}. "
                f"A record cannot show when it was sent to {names[holder]}, or whether."
            )
    if unsettled := _unsettled(chapters):
        yield f"File {unsettled.sequence}, by {names[unsettled.seat]}, answers dice, and accepts no move."
    yield from evidence_findings(report.evidence, report.sequence, names)
    if referee := report.referee:
        yield from ruling_findings(referee, report.evidence, report.open_ruling, report.evaded_ruling, names)
    if not report.failure:
        ending = Ending(report.result, report.claimed_by) if report.result else None
        yield from ending_findings(ending, report.ledger, report.evidence.last_words, names)
