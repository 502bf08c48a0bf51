"""What a referee does: read a match's records, and rule on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from pbem.app.auditing import Audit, read_records
from pbem.app.comments import checked_comment
from pbem.app.progress import Progress, quietly
from pbem.errors import PbemError
from pbem.files import decode_text, read_file, slug, write_file
from pbem.match.filing import file_of
from pbem.match.forks import audit_together
from pbem.match.home import Home
from pbem.match.own_rulings import OwnRulings
from pbem.match.quoting import names_of
from pbem.match.refereeing import Case
from pbem.match.rulings import describe_ruling
from pbem.next_steps import Action
from pbem.protocol.messages import Ruling, other
from pbem.protocol.signed import LARGEST_MESSAGE, Signed

__all__ = [
    "Case",
    "Ruled",
    "Ruling",
    "award",
    "correct",
    "explain",
    "forfeit",
    "is_referee",
    "open_case",
    "rule",
    "sign",
    "state_of",
    "write_record",
    "write_ruling",
]


@dataclass(frozen=True)
class Ruled:
    file: Path
    """To be sent to both players, who alone can read it."""
    record: Path | None
    """The match's record with the ruling in it, if one of those given has passed."""


def is_referee(home: Home, audit: Audit) -> bool:
    return home.identity_file.exists() and audit.ledger.referee == home.identity.keys.fingerprint


def open_case(home: Home, paths: Sequence[Path], progress: Progress = quietly) -> Case:
    home.require_identity()
    records = read_records(paths)
    return Case(home, audit_together(records, progress, OwnRulings.of(home)), records)


def state_of(case: Case) -> str:
    """What a corrected position is made from."""
    return case.in_force.standing.state


def forfeit(case: Case, loser: str) -> Ruling:
    return case.result("forfeit", other(case.seat_named(loser)))


def award(case: Case, winner: str) -> Ruling:
    return case.result("win", case.seat_named(winner))


def correct(case: Case, position: Path) -> Ruling:
    return case.correction(decode_text(read_file(position, LARGEST_MESSAGE)))


def explain(case: Case, ruling: Ruling) -> tuple[str, list[str]]:
    """What it says, and what it would do."""
    return describe_ruling(ruling, names_of(case.audit.players)), list(case.consequences(ruling))


def rule(case: Case, ruling: Ruling, reason: str, folder: Path) -> Ruled:
    folder.mkdir(parents=True, exist_ok=True)
    sign(case, ruling, reason)
    file = write_ruling(case, ruling.number, folder)
    return Ruled(file, None if case.audit.failure else write_record(case, folder))


def sign(case: Case, ruling: Ruling, reason: str) -> None:
    case.sign(replace(ruling, comment=checked_comment(reason)))


def write_ruling(case: Case, number: int, folder: Path) -> Path:
    """One that was signed on this computer, as a file for both players."""
    ledger, path = case.audit.ledger, folder / f"{_name(case)}-ruling-{number}.pbem"
    for data, ruling in case.own_rulings.on(ledger.match).items():
        if ruling.number == number:
            write_file(path, file_of(Signed(data), ledger).encode())
            return path
    raise PbemError(
        f"No ruling {number} on this match was signed on this computer.",
        Action.AUDIT("See which were.", "RECORD"),
        reason="no-such-file",
    )


def write_record(case: Case, folder: Path) -> Path:
    """The one that the audit follows, with the referee's rulings in it."""
    path = folder / f"{_name(case)}-ruled-record.json"
    write_file(path, case.own_rulings.added_to(case.records[case.audit.record]).parts())
    return path


def _name(case: Case) -> str:
    names = (slug(player.name) for player in case.audit.players)
    return "-".join(filter(None, (*names, case.audit.match_id[:6])))
