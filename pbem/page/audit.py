"""Checking a whole match again, and the files that show it to others."""

from msgspec import Struct

from pbem.app import auditing
from pbem.app.refereeing import is_referee
from pbem.engine.packs.check import has_rules
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json

routes = Routes()

_LARGEST_DIE = 20
_ENOUGH_DICE = 30


class Records(Struct):
    records: str


@routes.post("/matches/{match}/audit")
def audit(call: Call) -> Json:
    return _audit_json(call, auditing.audit_match(call.match))


@routes.post("/records/audit")
def audit_records(call: Call) -> Json:
    """Of anyone's match, from the record of one player or both."""
    report = auditing.audit_records(call.uploads(call.body(Records).records), home=call.home)
    return _audit_json(call, report) | {
        "may_rule": is_referee(call.home, report),
        "own_rulings": [ruling.number for ruling in report.own_rulings],
    }


def _audit_json(call: Call, report: auditing.Audit) -> Json:
    # A bag has another number of faces at each draw, which would give a row for each.
    shown = [d for d in report.luck if d.faces <= _LARGEST_DIE and (d.side or d.dice >= _ENOUGH_DICE)]
    is_checked = has_rules(report.pack.system)
    return {
        "title": report.pack.title,
        "passed": report.passed,
        "is_disputed": auditing.is_disputed(report),
        "findings": {
            topic: list(map(call.window.uploads.without_folders, findings))
            for topic, findings in auditing.findings_by_topic(report).items()
        },
        "differences": report.values.groups if report.values.source == "changed" else [],
        "players": [
            {"name": p.name, "email": p.email, "fingerprint": p.keys.fingerprint} for p in report.players
        ],
        "luck": [
            {
                "side": report.pack.side_name(dice.side) or "Neither side",
                "dice": dice.dice,
                "mean": dice.mean,
                "expected": dice.expected,
                "chance": dice.chance,
                "counts": [dice.counts.get(face, 0) for face in range(1, dice.faces + 1)],
            }
            for dice in shown
        ],
        "turns": [
            {
                "sequence": chapter.sequence,
                "author": report.players[chapter.seat].name,
                "orders": chapter.orders,
                "rolls": [f"{roll.label}: {' '.join(map(str, roll.shown))}" for roll in chapter.rolls],
                "verdict": chapter.verdict
                if is_checked or chapter.verdict in ("agreed", "ruled", "void")
                else "signed; no rule checked",
            }
            for chapter in report.chapters
            if chapter.sequence
        ],
    }


@routes.get("/matches/{match}/record")
def record(call: Call) -> File:
    return File.written_by(lambda folder: auditing.export_record(call.match, folder))


@routes.get("/matches/{match}/report")
def report(call: Call) -> File:
    name = f"{call.match.name}-report.html"
    return File.written_by(lambda folder: auditing.export_report(call.match, folder / name)[0])
