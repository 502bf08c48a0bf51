"""Auditing one match from several records, which may fork."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from itertools import islice

from pbem.errors import PbemError
from pbem.match.audit import audit, weigh_message
from pbem.match.audit_report import Audit, OtherRecord
from pbem.match.own_rulings import OwnRulings
from pbem.match.record import Record
from pbem.protocol.messages import Ruling
from pbem.protocol.signed import Signed


def audit_together(
    records: Mapping[str, Record],
    progress: Callable[[str], None] = lambda _: None,
    own: OwnRulings | None = None,
    *,
    both_cores: bool = False,
) -> Audit:
    """Check records of one match, by their names, and weigh all that they hold against one chain.

    Where they fork, that is the chain which both players have gone on with. A referee's `own` rulings
    count, whether or not a record holds them.
    """
    reports = {
        name: audit(own.added_to(record) if own else record, both_cores=both_cores, progress=progress)
        for name, record in records.items()
    }
    if len({record.invitation for record in records.values()}) > 1:
        raise PbemError(
            f"{' and '.join(records)} are not records of one match.",
            "Give one match's records at a time.",
            reason="other-match",
        )
    chosen, *rivals = reports
    for rival in rivals:  # Two at a time, since what an older record lacks is on both sides of a fork.
        if _weight(reports[rival], reports[chosen]) > _weight(reports[chosen], reports[rival]):
            chosen = rival
    report = reports.pop(chosen)
    report.others = [_compared(name, other, report) for name, other in reports.items()]
    for name, other in reports.items():
        _weigh_record(report, records[name], len(other.chapters))
    report.record = chosen
    if own:
        _note_own_rulings(report, own.on(report.ledger.match), records.values())
    return report


def _note_own_rulings(report: Audit, rulings: dict[bytes, Ruling], records: Iterable[Record]) -> None:
    held = {data for record in records for data in record.others if data in rulings} if rulings else set()
    report.own_rulings = list(rulings.values())
    report.left_out = [ruling for data, ruling in rulings.items() if data not in held]


def _weight(report: Audit, rival: Audit) -> tuple[bool, int, bool, bool, int]:
    """Where only one player stands behind each side of a fork, a claimed result does not prevail."""
    evidence = report.evidence
    backers = evidence.backers(evidence.beyond(rival.evidence))
    is_ruled_on = report.match_id != rival.match_id and bool(evidence.last_words.rulings)
    return report.passed, len(backers), is_ruled_on, report.claimed_by is None, report.sequence


def _compared(name: str, other: Audit, report: Audit) -> OtherRecord:
    beyond = other.evidence.beyond(report.evidence)
    fork = min((other.evidence.chain[hash] for hash in beyond), default=None)
    return OtherRecord(name, other.sequence, fork, other.failure)


def _weigh_record(report: Audit, record: Record, passed: int) -> None:
    """Its faults are its own audit's to tell. What a player signed in it counts all the same."""
    invited = Signed(record.invitation)
    for part in (islice(record.chain, passed + 1), record.others):
        with suppress(PbemError):
            for data in part:
                with suppress(PbemError):
                    weigh_message(report, invited, Signed.read(data))
    for count in record.counts or ():
        with suppress(PbemError):
            report.keepers.weigh(report.ledger, count)
