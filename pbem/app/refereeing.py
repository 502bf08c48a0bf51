"""What a referee does: read a match's records, and rule on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from pbem.app.auditing import read_records
from pbem.app.comments import checked_comment
from pbem.app.progress import Progress, quietly
from pbem.files import decode_text, read_file, slug, write_file
from pbem.match.filing import file_of
from pbem.match.forks import audit_together
from pbem.match.home import Home
from pbem.match.own_rulings import OwnRulings
from pbem.match.quoting import names_of
from pbem.match.refereeing import Case
from pbem.match.rulings import describe_ruling
from pbem.protocol.messages import Ruling, other
from pbem.protocol.signed import LARGEST_MESSAGE

__all__ = [
    "Case",
    "Ruled",
    "Ruling",
    "award",
    "correct",
    "explain",
    "forfeit",
    "open_case",
    "rule",
    "state_of",
]


@dataclass(frozen=True)
class Ruled:
    file: Path
    """To be sent to both players, who alone can read it."""
    record: Path | None
    """The match's record with the ruling in it, if one of those given has passed."""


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
    ruling, audit = replace(ruling, comment=checked_comment(reason)), case.audit
    folder.mkdir(parents=True, exist_ok=True)
    signed = case.sign(ruling)
    name = "-".join(filter(None, (*(slug(player.name) for player in audit.players), audit.match_id[:6])))
    file = folder / f"{name}-ruling-{ruling.number}.pbem"
    write_file(file, file_of(signed, audit.ledger).encode())
    if audit.failure:
        return Ruled(file, None)
    path = folder / f"{name}-ruled-record.json"
    write_file(path, case.own_rulings.added_to(case.records[audit.record]).parts())
    return Ruled(file, path)
