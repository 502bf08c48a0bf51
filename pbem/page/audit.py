"""Checking a whole match again, and the files that show it to others."""

from pbem.app import auditing
from pbem.app.overview import medium_of
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json

routes = Routes()

_LARGEST_DIE = 20
_ENOUGH_DICE = 30


@routes.post("/matches/{match}/audit")
def audit(call: Call) -> Json:
    report = auditing.audit_match(call.match)
    # A bag has another number of faces at each draw, which would give a row for each.
    shown = [d for d in report.luck if d.faces <= _LARGEST_DIE and (d.side or d.dice >= _ENOUGH_DICE)]
    has_rules = medium_of(call.match) == "checked"
    return {
        "passed": report.passed,
        "findings": report.findings(),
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
                if has_rules or chapter.verdict in ("agreed", "ruled", "void")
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
