"""A tournament's standings, from its match records."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pbem.app.batch_audit import Files, Skipped, audit_files
from pbem.app.progress import Progress, quietly
from pbem.errors import PbemError
from pbem.match.home import Home
from pbem.match.own_rulings import OwnRulings
from pbem.match.quoting import one_line
from pbem.match.summary import Summary
from pbem.next_steps import Action

_ASK_FOR_RECORDS = Action.EXPORT_RECORD("Ask each player for their record.")


class Placing(Struct, frozen=True):
    """One key's results. Only final ones score."""

    place: int
    name: str
    fingerprint: str
    points: float
    won: int
    drawn: int
    lost: int
    disputed: int
    claimed: int
    unfinished: int
    time_used: int | None


class Standings(Struct, frozen=True):
    players: list[Placing]
    matches: list[Summary]
    skipped: list[Skipped]


def files_in(folder: Path, but: Collection[Path] = ()) -> Files:
    """With its subfolders, since both players' records of a match have one name."""
    if not folder.is_dir():
        raise PbemError(
            f"{folder} is not a folder.", "Name the one that holds the records.", reason="no-folder"
        )
    left_out = {path.resolve() for path in but}
    found = {}
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        is_hidden = any(part.startswith((".", "~$")) for part in name.parts)
        is_file = path.is_file() or not path.exists()  # A broken link is named, and a pipe is never read.
        if is_file and not is_hidden and path.resolve() not in left_out:
            found[name.as_posix()] = path
    return found


def standings_of(home: Home, files: Files, progress: Progress = quietly) -> Standings:
    """The rulings that `home` has signed count, even if the records leave them out."""
    matches, skipped = audit_files(files, OwnRulings.of(home), progress)
    if not matches:
        problems = "".join(f"\n  {one_line(it.file)}: {it.problem}" for it in skipped[:10])
        raise PbemError(f"There is no match record there.{problems}", _ASK_FOR_RECORDS, reason="no-record")
    matches = _spending_invitations_once(matches)
    played: dict[str, list[tuple[Summary, int]]] = defaultdict(list)
    for match in matches:
        for seat, player in enumerate(match.players):
            played[player.fingerprint].append((match, seat))
    players = _told_apart([_tally(fingerprint, games) for fingerprint, games in played.items()])
    players.sort(key=lambda it: (-it.points, it.name.casefold(), it.fingerprint))
    scores = [player.points for player in players]
    return Standings([replace(it, place=scores.index(it.points) + 1) for it in players], matches, skipped)


def _spending_invitations_once(matches: list[Summary]) -> list[Summary]:
    """Every record holds its invitation, and a friend who accepts that again and resigns gives no point."""
    uses = Counter(match.invitation for match in matches)
    doubt = "Its invitation was also accepted with another key."
    return [
        replace(match, state="disputed", disputes=(*match.disputes, doubt))
        if uses[match.invitation] > 1 and not match.is_taken_up
        else match
        for match in matches
    ]


def _tally(fingerprint: str, games: Sequence[tuple[Summary, int]]) -> Placing:
    """A key that has gone by several names has its most usual."""
    entries = [match.players[seat] for match, seat in games]
    ((name, _),) = Counter(entry.name for entry in entries).most_common(1)
    times = [entry.time_used for entry in entries if entry.time_used is not None]
    count = Counter(_outcome(match, seat) for match, seat in games)
    return Placing(
        place=0,
        name=name,
        fingerprint=fingerprint,
        points=count["won"] + count["drawn"] / 2,
        won=count["won"],
        drawn=count["drawn"],
        lost=count["lost"],
        disputed=count["disputed"],
        claimed=count["claimed"],
        unfinished=count["unfinished"],
        time_used=sum(times) if times else None,
    )


def _outcome(match: Summary, seat: int) -> str:
    if match.state != "final":
        return match.state
    return "drawn" if match.winner is None else "won" if match.winner == seat else "lost"


def _told_apart(players: list[Placing]) -> list[Placing]:
    uses = Counter(player.name.casefold() for player in players)
    return [
        replace(it, name=f"{it.name} (key {it.fingerprint[:9]})") if uses[it.name.casefold()] > 1 else it
        for it in players
    ]
