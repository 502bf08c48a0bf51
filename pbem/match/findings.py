"""An audit's verdict in plain sentences. None of them begins with a player's text."""

from collections.abc import Iterator, Sequence

from pbem.engine.bidding import AWARD
from pbem.engine.wording import listed
from pbem.match.audit_report import Audit, Chapter, Verdict
from pbem.match.card_events import decline_findings
from pbem.match.evidence import Place
from pbem.match.quoting import names_of, one_line, opening_lines, quoted, referee_named
from pbem.match.rulings import describe_ruling
from pbem.match.time_used import time_findings
from pbem.protocol.messages import Ruling, other

ONLY_A_RESIGNATION = "A match in format 1 has no closing notes, so only a resignation is final."
_MOST_LISTED = 20
_AMENDMENTS = ("agreed", "ruled")
_REMARKS: dict[Verdict, str] = {
    "declared": "declared steps, which a player stated and nothing checked",
    "void": "void by the referee's ruling",
    "agreed, not re-checked": "agreed, not re-checked, since this pbem lacks the rules",
    "not re-checked": "neither agreed nor re-checked, since this pbem lacks the rules",
}


def findings_of(report: Audit) -> list[str]:
    """The main one comes first, and those on the result last. Each is one line."""
    return [finding for findings in findings_by_topic(report).values() for finding in findings]


def findings_by_topic(report: Audit) -> dict[str, list[str]]:
    """The topics on which there is anything to say."""
    names = names_of(report.players)
    topics = {
        "Signatures": [_verdict(report), *_other_records(report)],
        "Play": [*_rules_and_values(report), *_turns(report.chapters[1:])],
        "Cards": list(_cards(report, names)),
        "Dice keeper": list(report.keepers.findings(names)),
        "Time": list(_time(report, names)),
        "Disputes": list(_disputes(report, names)),
        "Referee": list(_rulings(report, names)),
        "Result": list(_ending(report, names)),
    }
    return {topic: list(map(one_line, findings)) for topic, findings in topics.items() if findings}


def describe_evasion(ruling: Ruling) -> str:
    return (
        f"Ruling {ruling.number} was NEVER carried out: the match was closed instead, "
        "on play that it would have undone. The referee can still rule on the result."
    )


def describe_left_out(ruling: Ruling) -> str:
    return f"Ruling {ruling.number} is in NO record that was given. It was added from the referee's own copy."


def what_one_record_may_lack(report: Audit) -> str:
    """Whatever could have been cut from it, and would overturn its final result."""
    words = report.evidence.last_words
    if not report.rests_on_one_record:
        return ""
    if words.deciding_ruling:
        return "a later ruling"
    lacks = []
    if not words.resigned:
        if report.chapters[-1].verdict not in _AMENDMENTS:
            lacks.append("a void of the last turn")
        lacks.append("a resignation")
    elif len(words.resigned) == 1:
        lacks.append("the winner's own resignation")
    if report.referee:
        lacks.append("a ruling")
    return listed(lacks, "or") if lacks else ""


def _verdict(report: Audit) -> str:
    if report.failure:
        return f"The audit FAILS after turn {report.sequence}. {report.failure.message}"
    return f"The audit passes, to file {report.sequence}: every signature and roll is genuine."


def _other_records(report: Audit) -> Iterator[str]:
    followed = quoted(report.record)
    for record in report.others:
        name = f"The record {quoted(record.name)}"
        if record.failure:
            yield f"{name} FAILS after turn {record.sequence}. {record.failure.message}"
        if record.fork is not None:
            yield f"{name} FORKS at number {record.fork} from {followed}, which this audit follows."
        elif not record.failure:
            yield f"{name} agrees with {followed}, to file {record.sequence}."


def _rules_and_values(report: Audit) -> Iterator[str]:
    chapters = report.chapters[1:]
    orders = sum(chapter.orders for chapter in chapters if chapter.verdict == "checked")
    if not report.pack.system:
        yield "The game's rules were NOT checked: this match has no rules engine."
    elif orders == 1:
        yield "1 order was replayed, and breaks no rule that pbem enforces."
    elif orders:
        yield f"{orders:,} orders were replayed, and break no rule that pbem enforces."
    yield from report.values.findings
    if awards := [event.text for chapter in chapters for event in chapter.events if event.kind == AWARD]:
        yield f"By sealed bids: {awards[-1]}"


def _turns(chapters: Sequence[Chapter]) -> Iterator[str]:
    """Those that were not simply checked, and the amendments."""
    for verdict, remark in _REMARKS.items():
        if numbers := [str(chapter.sequence) for chapter in chapters if chapter.verdict == verdict]:
            first = ", ".join(numbers[:_MOST_LISTED]) + (" and more" if len(numbers) > _MOST_LISTED else "")
            yield f"{'Turns' if len(numbers) > 1 else 'Turn'} {first}: {remark}."
    for chapter in chapters:
        if chapter.verdict in _AMENDMENTS:
            yield f"At {chapter.sequence}: {' '.join(event.text for event in chapter.events)}"


def _cards(report: Audit, names: Sequence[str]) -> Iterator[str]:
    if report.cards and (decks := report.cards.table.decks):
        yield (
            f"Every shuffle, deal and card shown of {', '.join(decks)} is proved. "
            "Cards that were never shown stay secret."
        )
    for chapter in report.chapters:
        yield from decline_findings(chapter.sequence, names[chapter.seat], chapter.declines)


def _time(report: Audit, names: Sequence[str]) -> Iterator[str]:
    if not report.clock:
        return
    holder = None if report.result else report.ledger.standing.holder
    yield from time_findings(report.clock, holder, names)
    last = report.chapters[-1]
    handing = Place(last.seat if last.sequence else 1, last.sequence)
    if holder is not None and handing.seat != holder:
        file = f"file {handing.sequence}" if handing.sequence else "the acceptance"
        yield (
            f"That wait rests on {names[handing.seat]}'s own date for {file}. "
            f"A record cannot show when it was sent to {names[holder]}, or whether."
        )


def _disputes(report: Audit, names: Sequence[str]) -> Iterator[str]:
    evidence = report.evidence
    last_of_each = {chapter.seat: chapter for chapter in report.chapters[1:]}
    if unsettled := next((chapter for chapter in last_of_each.values() if chapter.link_only), None):
        yield f"File {unsettled.sequence}, by {names[unsettled.seat]}, answers dice, and accepts no move."
    for seat, refusal in evidence.refusals:
        yield f"At {refusal.sequence}, {names[seat]} refused a message, saying: {quoted(refusal.reason)}"
    if aside := evidence.set_aside:
        first = ", ".join(f"{place.sequence} by {names[place.seat]}" for place in aside[:_MOST_LISTED])
        more = f" and {len(aside) - _MOST_LISTED:,} more" if len(aside) > _MOST_LISTED else ""
        yield f"Signed, but OUTSIDE the chain and not checked: turn {first}{more}."
    if aside and aside[-1].sequence > report.sequence:
        yield (
            f"The chain stops at {report.sequence}, before turn {aside[-1].sequence}. "
            "Either later turns were refused, or the record was cut short: "
            "compare it with the other player's."
        )
    for (seat, _), what in evidence.doubles:
        yield f"DOUBLE SIGNING: {names[seat]}'s key signed {what}. That proves double signing, not intent."


def _rulings(report: Audit, names: Sequence[str]) -> Iterator[str]:
    if not report.referee:
        return
    rulings = report.evidence.last_words.rulings
    yield f"The terms name a referee: {referee_named(report.referee)}."
    for ruling in sorted(rulings, key=lambda it: it.number):
        reason = f" The reason given: {quoted(ruling.comment)}" if ruling.comment else ""
        yield describe_ruling(ruling, names) + reason
        if ruling.end and not report.evidence.is_in_chain(ruling.head):
            yield f"Ruling {ruling.number} was made on a turn that this chain does not have in force."
    if len({ruling.number for ruling in rulings}) < len(rulings):
        yield "The referee's key signed two different rulings under one number."
    yield from map(describe_left_out, report.left_out)
    if waiting := report.open_ruling:
        yield f"Ruling {waiting.number} has NOT been carried out in this record."
    if evaded := report.evaded_ruling:
        yield describe_evasion(evaded)


def _ending(report: Audit, names: Sequence[str]) -> Iterator[str]:
    if report.failure:
        return
    if (result := report.result) is None:
        yield "The match is not over in this record."
        return
    if result.winner is not None:
        for line in opening_lines(report.evidence.last_words.openings(report.ledger, result.winner)):
            yield f"The winner signed a closing note. {line}"
    outcome = "A draw." if result.winner is None else f"{names[result.winner]} wins."
    if (claimant := report.claimed_by) is None:
        yield f"Final result: {outcome} {result.reason}"
    else:
        yield f"Claimed by {names[claimant]}, and NOT final: {outcome} {result.reason}"
        yield _what_a_claim_lacks(report, names, names[other(claimant)])
    if lacks := what_one_record_may_lack(report):
        witness = "the referee's copy" if report.evidence.last_words.deciding_ruling else "the other player's"
        yield (
            "One record proves that this was signed, but not that nothing else was. "
            f"It could leave out {lacks}: check it against {witness}."
        )
    if report.provisional:
        yield "The result is provisional: the winner has sealed values that were never opened."


def _what_a_claim_lacks(report: Audit, names: Sequence[str], opponent: str) -> str:
    ledger, words = report.ledger, report.evidence.last_words
    if ledger.format == 1:
        return (
            f"{ONLY_A_RESIGNATION} Audit this together with {opponent}'s own record, to see that they agree."
        )
    lacking = " and ".join(names[seat] for seat in (0, 1) if not words.has_accepted(seat, ledger))
    return f"It lacks the closing note of {lacking}: audit this together with the other player's record."
