"""An audit in brief, as a director needs it: who played, and whether the result can be counted."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct

from pbem.engine.game import BIDDERS
from pbem.match.audit import Audit
from pbem.match.durations import show_date
from pbem.match.findings import names_of
from pbem.match.quoting import one_line, quoted
from pbem.match.time_used import deadline_of, overruns
from pbem.protocol.messages import Seat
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
    game: str
    players: tuple[Entrant, Entrant]
    state: State
    winner: Seat | None
    result: str | None
    claimed_by: Seat | None
    disputes: tuple[str, ...]
    """A match that has any is `final` only by a referee's ruling."""
    notes: tuple[str, ...]
    records: tuple[str, ...]


def summarise(report: Audit) -> Summary:
    result, disputes = report.result, tuple(map(one_line, _disputes(report)))
    is_ruled = report.evidence.last_words.deciding_ruling is not None
    state: State = "unfinished"
    if report.final and (is_ruled or not disputes):
        state = "final"
    elif disputes:
        state = "disputed"
    elif result:
        state = "claimed"
    pack = report.pack
    return Summary(
        match_id=report.match_id,
        game=one_line(f"{pack.title}, {pack.scenario(report.scenario).title}"),
        players=(_entrant(report, 0), _entrant(report, 1)),
        state=state,
        winner=result.winner if result else None,
        result=one_line(result.reason) if result else None,
        claimed_by=report.claimed_by,
        disputes=disputes,
        notes=tuple(map(one_line, _notes(report))),
        records=tuple(sorted((report.record, *(other.name for other in report.others)))),
    )


def _entrant(report: Audit, seat: Seat) -> Entrant:
    player, sides = report.players[seat], list(report.rules.terms.sides or BIDDERS)
    with suppress(CannotJudge):
        sides = report.game().state.seats
    side = next((side.name for side in report.pack.sides if side.id == sides[seat]), "")
    used = report.clock.spent[seat].used if report.clock else None
    return Entrant(one_line(player.name), player.keys.fingerprint, one_line(side), used)


def _disputes(report: Audit) -> Iterator[str]:
    names, evidence = names_of(report.players), report.evidence
    if report.failure:
        yield f"The record {quoted(report.record)} fails: {report.failure.message}"
    for other in report.others:
        if other.failure:
            yield f"The record {quoted(other.name)} fails: {other.failure.message}"
        elif other.fork is not None:
            yield f"The records fork at number {other.fork}."
    for (seat, _), what in evidence.doubles:
        yield f"{names[seat]}'s key signed {what}."
    for service in report.keepers.services:
        yield from (f"{names[receipt.request.seat]} dropped a roll." for receipt in service.dropped)
    for seat, refusal in () if report.final else evidence.refusals:
        is_of_last_turn = refusal.sequence > report.sequence or refusal.head == report.ledger.head
        if is_of_last_turn:
            yield f"{names[seat]} refused turn {refusal.sequence}, saying: {quoted(refusal.reason[:200])}"


def _notes(report: Audit) -> Iterator[str]:
    names, clock, holder = names_of(report.players), report.clock, report.ledger.standing.holder
    if holder is not None and not report.result:
        yield f"{names[holder]} has the move{f', since {show_date(clock.at)}' if clock else ''}."
        if clock and (deadline := deadline_of(clock, holder)):
            yield f"It is due by {show_date(deadline.at)}."
    for name, spent in zip(names, clock.spent if clock else (), strict=False):
        for limit in overruns(spent, clock.limits if clock else None):
            yield f"{name} went over the time limit for the {limit}."
    if report.provisional:
        yield "The winner has sealed values that were never opened."
    if report.values.affect_play:
        yield "It used other values than the bundled game's."
    if report.values.source == "own-game":
        yield "The game's values are the inviter's own."
    if any(chapter.verdict.endswith("not re-checked") for chapter in report.chapters):
        yield "This pbem lacks its rules, and did not check its orders."
