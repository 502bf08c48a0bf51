"""A match's record: writing it, checking it again, and making a web page of it."""

from collections.abc import Sequence
from pathlib import Path

from pbem.app.progress import Progress, quietly
from pbem.files import write_file
from pbem.match.audit import audit
from pbem.match.audit_report import Audit
from pbem.match.findings import findings_by_topic, findings_of
from pbem.match.forks import audit_together
from pbem.match.home import Home
from pbem.match.keeper_audit import KeeperService
from pbem.match.match import Match
from pbem.match.own_rulings import OwnRulings
from pbem.match.record import Record, read_record, record_of
from pbem.match.values import Values
from pbem.protocol.receipts import Receipt

__all__ = [
    "Audit",
    "KeeperService",
    "Receipt",
    "Values",
    "audit_match",
    "audit_records",
    "export_record",
    "export_report",
    "findings_by_topic",
    "findings_of",
    "is_disputed",
]


def audit_match(match: Match | Path, progress: Progress = quietly) -> Audit:
    """Check one of the player's matches, or anyone's record, from the start."""
    return audit(_record(match), both_cores=True, progress=progress)


def audit_records(paths: Sequence[Path], progress: Progress = quietly, home: Home | None = None) -> Audit:
    """Check one match from the records of one player or both, with any rulings that `home` has signed."""
    own = OwnRulings.of(home) if home else None
    return audit_together(read_records(paths), progress, own, both_cores=True)


def is_disputed(report: Audit) -> bool:
    """Whether the standings would list the match among the disputes."""
    from pbem.match.summary import summarise

    return summarise(report).state == "disputed"


def read_records(paths: Sequence[Path]) -> dict[str, Record]:
    return {str(path): read_record(path) for path in paths}


def export_record(match: Match, out: Path | None = None) -> Path:
    """Write every signed message, not encrypted, to a file or into a folder."""
    path = out or Path()
    if path.is_dir():
        path /= f"{match.name}-record.json"
    write_file(path, _record(match).parts())
    return path


def export_report(
    match: Match | Path, out: Path | None = None, progress: Progress = quietly
) -> tuple[Path, Audit]:
    """Write a page of a match or a record: its map, its rolls and the verdict."""
    from pbem.app.own_module import picture_folders_of
    from pbem.app.report import write_report

    name, folders = (match.stem, []) if isinstance(match, Path) else (match.name, picture_folders_of(match))
    checked = audit(_record(match), positions=True, progress=progress)
    checked.record = match.name if isinstance(match, Path) else ""
    progress("Drawing the map")
    out = out or Path(f"{name}-report.html")
    write_file(out, write_report(checked, folders))
    return out, checked


def _record(match: Match | Path) -> Record:
    """Of the player's own match, with its keeper's latest count. Nothing in another's record is contacted."""
    if isinstance(match, Path):
        return read_record(match)
    if match.appointments:
        from pbem.app.keeper_checks import check_keepers

        check_keepers(match, afresh=True)
    return record_of(match, streamed=True)
