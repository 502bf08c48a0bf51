"""Checking a whole match from its record: every signature, roll and order."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, zip_longest
from typing import TYPE_CHECKING

from msgspec.structs import replace

from pbem.engine.nodes import Event, Roll
from pbem.errors import PbemError
from pbem.match.audit_report import Audit, Chapter, Proof
from pbem.match.card_events import declines_in, undoing_events
from pbem.match.evidence import Evidence
from pbem.match.keeper_audit import KeeperAudit
from pbem.match.opening import check_terms
from pbem.match.proposals import amendment_events, roll_events
from pbem.match.quoting import names_of
from pbem.match.record import Record
from pbem.match.rules import MatchRules, own_faults
from pbem.match.second_judge import Judged, judge_turn, judging_ahead
from pbem.protocol.amendments import after_amendment, check_ruled_head, touches_cards
from pbem.protocol.chain import after_turn, author_of, cup_of, open_ledger, read_acceptance, read_invitation
from pbem.protocol.faults import BadFile, Foul
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Amendment, Invitation, Proposal, Turn
from pbem.protocol.signed import Signed
from pbem.rules import UNCHECKED, CannotJudge, rules_system

if TYPE_CHECKING:
    from pbem.protocol.cards.history import CardHistory


def audit(
    record: Record,
    *,
    positions: bool = False,
    both_cores: bool = False,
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
    is_shared = both_cores and report.pack.system not in ("", UNCHECKED)  # A log is read from earlier ones.
    with judging_ahead(record.invitation, record.chain if is_shared else ()) as judged:
        _add(report, _opening(invitation, report.rules), positions)
        if is_shared:
            _ = report.values  # The findings will want them, and the second judge gets ahead meanwhile.
        try:
            _read_rulings(report, record)
            for number, data in enumerate(islice(record.chain, 1, None), 1):
                progress(f"Checking file {number} of {len(record.chain) - 1}")
                signed = Signed.read(data)
                chapter = _follow(report, signed, judged.get(signed.hash))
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


def _opening(invitation: Invitation, rules: MatchRules) -> Chapter:
    try:
        check_terms(invitation, rules)
        return Chapter(0, 0, "checked", list(rules.start()[1]), invitation.comment)
    except CannotJudge:
        return Chapter(0, 0, "not re-checked", [], invitation.comment)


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


def _follow(report: Audit, signed: Signed, judged: Judged | None) -> Chapter:
    """`judged` is what came of its orders, if those are known to be legal."""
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
    chapter = Chapter(message.sequence, seat, "not re-checked", [], message.comment, len(message.steps))
    if report.evidence.voids_next_turn(before):
        chapter.verdict = "void"
        with suppress(Foul, CannotJudge):
            judged = judged or judge_turn(report.rules, before, seat, signed)
    elif _has_rules(report.rules, before.revision):
        judged = judged or judge_turn(report.rules, before, seat, signed)
        chapter.verdict = "declared" if any(event.declared for event in judged.events) else "checked"
    chapter.events, asked = (judged.events, judged.asked) if judged else ([], [])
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
