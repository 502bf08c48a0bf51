"""`pbem audit`."""

import textwrap
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click
import msgspec

from pbem.app.auditing import (
    Audit,
    KeeperService,
    Receipt,
    audit_match,
    audit_records,
    findings_of,
)
from pbem.app.timing import PlayerTime
from pbem.cli.completion import PATH
from pbem.cli.event_text import values_json
from pbem.cli.homes import open_home
from pbem.cli.output import (
    emit,
    error_json,
    json_option,
    match_option,
    progress,
    say,
    say_next,
    say_table,
    wants_json,
)
from pbem.errors import PbemError

_LARGEST_DIE = 20
_ENOUGH_DICE = 30
_LONGEST_DICE = 70


@click.command("audit")
@click.argument("records", type=PATH, nargs=-1, metavar="[RECORD]...")
@match_option
@json_option
def audit_command(records: tuple[Path, ...], match_name: str | None) -> None:
    """Check a whole match again, with dice statistics.

    RECORD is a file from `pbem export record`, which anyone can audit, with no key. Give both
    players' to find where they differ, and who has signed twice.
    """
    with progress() as show:
        home = open_home()
        report = audit_records(records, show, home) if records else audit_match(home.match(match_name), show)
    if wants_json():
        emit(_audit_json(report))
    else:
        say_audit(report)
    if not report.passed:
        say_next("keep the record: it is the evidence. Compare it with the other player's.")
        click.get_current_context().exit(PbemError.exit_code)
    say_next(
        "compare the fingerprints above with the players' own."
        if records
        else "`pbem export record` writes the match for anyone to audit."
    )


def say_audit(report: Audit, most_receipts: int | None = None) -> None:
    pack = report.pack
    say(f"Match {report.match_id[:16]}: {pack.title}, scenario {report.scenario}.")
    say_table(
        ((player.name, f"<{player.email}>", player.keys.fingerprint) for player in report.players), "  "
    )
    # A bag has another number of faces at each draw, which would give a row for each.
    shown = [d for d in report.luck if d.faces <= _LARGEST_DIE and (d.side or d.dice >= _ENOUGH_DICE)]
    if shown:
        say()
        rows = [
            (
                f"{pack.side_name(dice.side) or 'Neither side'} d{dice.faces}",
                str(dice.dice),
                f"{dice.mean:.2f}",
                f"{dice.expected:.2f}",
                f"{dice.chance:.0%}",
                " ".join(str(dice.counts.get(face, 0)) for face in range(1, dice.faces + 1)),
            )
            for dice in shown
        ]
        say_table([("", "dice", "mean", "fair", "as far off by chance", "count of each face"), *rows], "  ")
    _say_receipts(report, most_receipts)
    say()
    for finding in findings_of(report):
        say(finding)


def _audit_json(report: Audit) -> dict[str, Any]:
    result, evidence, referee = report.result, report.evidence, report.referee
    failure = report.failure or next((other.failure for other in report.others if other.failure), None)
    return {
        "passed": report.passed,
        "error": error_json(failure) if failure else None,
        "match_id": report.match_id,
        "game": report.pack.id,
        "scenario": report.scenario,
        "players": [
            {"name": p.name, "email": p.email, "fingerprint": p.keys.fingerprint} for p in report.players
        ],
        "sequence": report.sequence,
        "position_hash": report.position_hash,
        "over": result is not None,
        "winner": result.winner if result else None,
        "result": result.reason if result else None,
        "provisional": report.provisional,
        "final": report.final,
        "claimed_by": report.claimed_by,
        "referee": msgspec.to_builtins(referee),
        "rulings": [
            {
                "number": it.number,
                "sequence": it.sequence,
                "decision": it.decision,
                "winner": it.winner,
                "reason": it.comment,
            }
            for it in evidence.last_words.rulings
        ],
        "forks": [{"record": it.name, "sequence": it.fork} for it in report.others if it.fork is not None],
        "set_aside": [place._asdict() for place in evidence.set_aside],
        "orders": sum(chapter.orders for chapter in report.chapters),
        "turns": [{"sequence": c.sequence, "seat": c.seat, "verdict": c.verdict} for c in report.chapters],
        "rolls": [asdict(roll) for roll in report.rolls],
        "dice": [asdict(d) | {"mean": d.mean, "expected": d.expected} for d in report.luck],
        "double_signed": [{"seat": seat, "sequence": sequence} for seat, sequence in report.doubles],
        "keepers": [_keeper_json(service) for service in report.keepers.services],
        "values": values_json(report.values),
        "time": [msgspec.to_builtins(PlayerTime.of(s)) for s in report.clock.spent] if report.clock else None,
        "findings": findings_of(report),
    }


def _say_receipts(report: Audit, most: int | None) -> None:
    rows = [
        (
            str(chapter.receipt.request.number),
            _time(chapter.receipt),
            report.players[chapter.receipt.request.seat].name,
            str(chapter.receipt.request.sequence),
            _brief(f"{roll.label}: {' '.join(map(str, roll.shown))}" for roll in chapter.rolls) or "no dice",
        )
        for chapter in report.chapters
        if chapter.receipt
    ]
    if rows:
        say()
        say_table([("receipt", "by the keeper's clock", "asked by", "turn", "dice"), *rows[:most]], "  ")
        if most is not None and len(rows) > most:
            say(f"  ... and {len(rows) - most} more.")


def _brief(rolls: Iterable[str]) -> str:
    return textwrap.shorten("; ".join(rolls), _LONGEST_DICE, placeholder=" ...")


def _time(receipt: Receipt) -> str:
    return f"{datetime.fromtimestamp(receipt.time, UTC):%Y-%m-%d %H:%M:%S} UTC"


def _keeper_json(service: KeeperService) -> dict[str, Any]:
    def listed(receipts: list[Receipt]) -> list[dict[str, Any]]:
        return [
            {
                "number": receipt.request.number,
                "seat": receipt.request.seat,
                "sequence": receipt.request.sequence,
                "share": receipt.share.hex() if receipt.share else None,
                "time": receipt.time,
            }
            for receipt in receipts
        ]

    keeper = service.keeper
    return {
        "name": keeper.name,
        "address": keeper.address,
        "fingerprint": keeper.keys.fingerprint,
        "receipts": listed(service.receipts),
        "voided": listed(service.voided),
        "dropped": listed(service.dropped),
        "count_checked_at": service.checked_at,
        "last_count_checked": service.is_last_count_checked,
    }
