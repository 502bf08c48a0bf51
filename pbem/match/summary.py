"""An audit in brief, as a director needs it: who played, and whether the result can be counted."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from pbem.engine.game import BIDDERS
from pbem.match.audit_report import Audit
from pbem.match.durations import show_date
from pbem.match.findings import (
    ONLY_A_RESIGNATION,
    describe_evasion,
    describe_left_out,
    what_one_record_may_lack,
)
from pbem.match.quoting import names_of, one_line, quoted, referee_named
from pbem.match.time_used import deadline_of, generate_doubts, overruns
from pbem.protocol.messages import Seat, other
from pbem.rules import CannotJudge

State = Literal["final", "disputed", "claimed", "unfinished"]


class Entrant(Struct, frozen=True):
    name: str
    fingerprint: str
    side: str
    """Empty while the sides are being bid for."""
    time_used: int | None


class Summary(Struct, frozen=True):
    match_id: str
    invitation: str
    """Its hash."""
    is_taken_up: bool
    """Whether the inviter or the referee has signed anything in it. Anyone can accept an invitation."""
    game: str
    players: tuple[Entrant, Entrant]
    state: State
    winner: Seat | None
    result: str | None
    claimed_by: Seat | None
    disputes: tuple[str, ...]
    """A match that has any is `final` only by a referee's ruling, or if all are its loser's own faults."""
    notes: tuple[str, ...]
    records: tuple[str, ...]


def summarise(report: Audit) -> Summary:
    result, disputes, words = report.result, list(_disputes(report)), report.evidence.last_words
    loser = other(result.winner) if result and result.winner is not None else None
    is_beyond_doubt = all(culprit is not None and culprit == loser for culprit, _ in disputes)
    state: State = "unfinished"
    if report.final and (words.deciding_ruling or is_beyond_doubt):
        state = "final"
    elif disputes:
        state = "disputed"
    elif result:
        state = "claimed"
    pack = report.pack
    return Summary(
        match_id=report.match_id,
        invitation=report.invitation.hex(),
        is_taken_up=0 in report.evidence.signers or bool(words.rulings),
        game=one_line(f"{pack.title}, {pack.scenario(report.scenario).title}"),
        players=(_entrant(report, 0), _entrant(report, 1)),
        state=state,
        winner=result.winner if result else None,
        result=one_line(result.reason) if result else None,
        claimed_by=report.claimed_by,
        disputes=tuple(one_line(text) for _, text in disputes),
        notes=tuple(map(one_line, _notes(report))),
        records=tuple(sorted((report.record, *(record.name for record in report.others)))),
    )


def _entrant(report: Audit, seat: Seat) -> Entrant:
    player, sides = report.players[seat], list(report.rules.terms.sides or BIDDERS)
    with suppress(CannotJudge):
        sides = report.game().state.seats
    side = next((side.name for side in report.pack.sides if side.id == sides[seat]), "")
    used = report.clock.spent[seat].used if report.clock else None
    return Entrant(one_line(player.name), player.keys.fingerprint, one_line(side), used)


def _disputes(report: Audit) -> Iterator[tuple[Seat | None, str]]:
    """Each with the player whose fault it is, if the followed chain is in no doubt for it."""
    names, evidence = names_of(report.players), report.evidence
    if report.failure:
        yield None, f"The record {quoted(report.record)} fails: {report.failure.message}"
    for record in report.others:
        if record.failure:
            yield None, f"The record {quoted(record.name)} fails: {record.failure.message}"
        elif record.fork is not None:
            yield None, f"The records fork at number {record.fork}."
    for (seat, _), what in evidence.doubles:
        yield seat, f"{names[seat]}'s key signed {what}."
    if ruling := report.evaded_ruling:
        yield None, describe_evasion(ruling)
    for service in report.keepers.services:
        for seat in (receipt.request.seat for receipt in service.dropped):
            yield seat, f"{names[seat]} dropped a roll."
    for seat, refusal in () if report.final else evidence.refusals:
        is_of_last_turn = refusal.sequence > report.sequence or refusal.head == report.ledger.head
        if is_of_last_turn:
            yield (
                None,
                f"{names[seat]} refused turn {refusal.sequence}, saying: {quoted(refusal.reason[:200])}",
            )


def _notes(report: Audit) -> Iterator[str]:
    names, clock, holder = names_of(report.players), report.clock, report.ledger.standing.holder
    if report.referee and report.evidence.last_words.rulings:
        yield f"It was ruled on by {referee_named(report.referee)}."
    yield from map(describe_left_out, report.left_out)
    if report.claimed_by is not None and report.ledger.format == 1:
        yield ONLY_A_RESIGNATION
    if 0 not in report.evidence.signers:
        yield f"{names[0]} has signed nothing but the invitation, which anyone could accept."
    if holder is not None and not report.result:
        dated = f" The last file is dated {show_date(clock.at)}." if clock else ""
        yield f"{names[holder]} has the move.{dated}"
        if clock and (deadline := deadline_of(clock, holder)):
            yield f"The move is due by {show_date(deadline.at)}."
    for name, spent in zip(names, clock.spent if clock else (), strict=False):
        for limit in overruns(spent, clock.limits if clock else None):
            yield f"{name} went over the time limit for the {limit}."
    if clock and any(overruns(spent, clock.limits) for spent in clock.spent):
        yield from generate_doubts(clock, names)
    if report.provisional:
        yield "The winner has sealed values that were never opened."
    if report.values.affect_play:
        yield "It used other values than the bundled game's."
    if report.values.source == "own-game":
        yield "The game's values are the inviter's own."
    if any(chapter.verdict.endswith("not re-checked") for chapter in report.chapters):
        yield "This pbem lacks its rules, and did not check its orders."
    if lacks := what_one_record_may_lack(report):
        yield f"It rests on one record, which could leave out {lacks}."
