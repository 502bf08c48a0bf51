"""What an audit says of disputes, rulings and the result. No sentence begins with a player's text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.errors import PbemError
from pbem.match.evidence import Evidence
from pbem.match.quoting import one_line, opening_lines, quoted, referee_named
from pbem.match.rulings import describe_ruling
from pbem.protocol.endings import Ending, LastWords
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Player, Referee, Ruling, other

_MOST_LISTED = 20


@dataclass(frozen=True)
class OtherRecord:
    """One whose chain an audit does not follow."""

    name: str
    sequence: int
    """Of its last message that passed."""
    fork: int | None
    """The number of its first message that the chain which is followed lacks."""
    failure: PbemError | None


def names_of(players: Sequence[Player]) -> list[str]:
    """Each chose their own. One that could be taken for a sentence, or for the other's, is set apart."""
    names = [one_line(player.name) for player in players]
    is_twin = names[0].casefold() == names[1].casefold()
    names = [name if all(c.isalnum() or c in " -'" for c in name) else quoted(name) for name in names]
    return [
        f"{name} (key {player.keys.fingerprint[:9]})" if is_twin else name
        for name, player in zip(names, players, strict=True)
    ]


def record_findings(followed: str, others: Sequence[OtherRecord]) -> Iterator[str]:
    for record in others:
        name = f"The record {quoted(record.name)}"
        if record.failure:
            yield f"{name} FAILS after turn {record.sequence}. {record.failure.message}"
        if record.fork is not None:
            yield f"{name} FORKS at number {record.fork} from {quoted(followed)}, which this audit follows."
        elif not record.failure:
            yield f"{name} agrees with {quoted(followed)}, to file {record.sequence}."


def evidence_findings(evidence: Evidence, last: int, names: Sequence[str]) -> Iterator[str]:
    """`last` is the number of the chain's last message."""
    for seat, refusal in evidence.refusals:
        yield f"At {refusal.sequence}, {names[seat]} refused a message, saying: {quoted(refusal.reason)}"
    if aside := evidence.set_aside:
        listed = ", ".join(f"{place.sequence} by {names[place.seat]}" for place in aside[:_MOST_LISTED])
        more = f" and {len(aside) - _MOST_LISTED:,} more" if len(aside) > _MOST_LISTED else ""
        yield f"Signed, but OUTSIDE the chain and not checked: turn {listed}{more}."
    if aside and aside[-1].sequence > last:
        yield (
            f"The chain stops at {last}, before turn {aside[-1].sequence}. Either later turns were refused, "
            "or the record was cut short: compare it with the other player's."
        )
    for (seat, _), what in evidence.doubles:
        yield f"DOUBLE SIGNING: {names[seat]}'s key signed {what}. That proves double signing, not intent."


def ruling_findings(
    referee: Referee, evidence: Evidence, waiting: Ruling | None, evaded: Ruling | None, names: Sequence[str]
) -> Iterator[str]:
    rulings = evidence.last_words.rulings
    yield f"The terms name a referee: {referee_named(referee)}."
    for ruling in sorted(rulings, key=lambda it: it.number):
        reason = f" The reason given: {quoted(ruling.comment)}" if ruling.comment else ""
        yield describe_ruling(ruling, names) + reason
        if ruling.end and not evidence.is_in_chain(ruling.head):
            yield f"Ruling {ruling.number} was made on a turn that this chain does not have in force."
    if len({ruling.number for ruling in rulings}) < len(rulings):
        yield "The referee's key signed two different rulings under one number."
    if waiting:
        yield f"Ruling {waiting.number} has NOT been carried out in this record."
    if evaded:
        yield describe_evasion(evaded)


def describe_evasion(ruling: Ruling) -> str:
    return (
        f"Ruling {ruling.number} was NEVER carried out: the match was closed instead, "
        "on play that it would have undone. The referee can still rule on the result."
    )


def ending_findings(
    ending: Ending | None, ledger: Ledger, words: LastWords, names: Sequence[str]
) -> Iterator[str]:
    if ending is None:
        yield "The match is not over in this record."
        return
    result = ending.result
    if result.winner is not None:
        for line in opening_lines(words.openings(ledger, result.winner)):
            yield f"The winner signed a closing note. {line}"
    outcome = "A draw." if result.winner is None else f"{names[result.winner]} wins."
    if ending.claimed_by is None:
        yield f"Final result: {outcome} {result.reason}"
    else:
        yield f"Claimed by {names[ending.claimed_by]}, and NOT final: {outcome} {result.reason}"
        yield _what_a_claim_lacks(ledger, words, names, names[other(ending.claimed_by)])
    if words.unopened(ledger, result.winner):
        yield "The result is provisional: the winner has sealed values that were never opened."


def _what_a_claim_lacks(ledger: Ledger, words: LastWords, names: Sequence[str], opponent: str) -> str:
    if ledger.format == 1:
        return f"A match in format 1 has no closing notes: audit this together with {opponent}'s own record."
    lacking = " and ".join(names[seat] for seat in (0, 1) if not words.has_accepted(seat, ledger))
    return f"It lacks the closing note of {lacking}: audit this together with the other player's record."
