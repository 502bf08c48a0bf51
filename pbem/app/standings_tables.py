"""The standings as tables of words, which the terminal, the page and the web page all show; and as CSV."""

import re
from collections import Counter
from pathlib import Path

from exporters.report.standings import Column, Table, write_standings
from pbem.app.standings import Placing, Standings
from pbem.engine.packs.sheets import as_text, write_csv
from pbem.engine.wording import counted
from pbem.files import write_file
from pbem.match.durations import HOUR, show_duration
from pbem.match.quoting import one_line
from pbem.match.summary import State, Summary

__all__ = ["Table", "as_csv", "as_web_page", "files_to_write", "summary_of", "tables_of", "write_files"]

_SECTIONS: dict[State, tuple[str, str, str]] = {
    "final": ("results", "Results", "Each was closed by both players, resigned, or ruled on by its referee."),
    "disputed": ("disputes", "Disputes", "Not counted, until the match's referee rules on the result."),
    "claimed": ("claims", "Claims", "Not counted: one player alone has signed each result."),
    "unfinished": ("unfinished", "Unfinished", "As far as these records go. A player may hold later turns."),
}
_NOT_PLAIN_TEXT = re.compile(r"[\W\d]|(true|false)$|[a-z]{3,9}[ /-]\d+$", re.IGNORECASE)
"""What a spreadsheet might read as a formula, a number, a truth value or a date."""


def summary_of(standings: Standings) -> str:
    count = Counter(match.state for match in standings.matches)
    states = ", ".join(f"{count[state]:,} {state}" for state in _SECTIONS if count[state])
    matches = counted(len(standings.matches), "match", "matches")
    return f"{counted(len(standings.players), 'player')}, {matches}: {states}."


def tables_of(standings: Standings) -> list[Table]:
    """Those that have a row."""
    names = {player.fingerprint: player.name for player in standings.players}
    columns = (
        Column("Inviter", "name"),
        Column("Invited", "name"),
        Column("Game"),
        Column("Outcome", "outcome"),
    )
    tables = [_players(standings)]
    for state, heading in _SECTIONS.items():
        rows = [_match_row(match, names) for match in standings.matches if match.state == state]
        tables.append(Table(*heading, columns, rows))
    skipped = [(one_line(it.file), it.problem) for it in standings.skipped]
    about = "Nothing in them is counted."
    tables.append(Table("skipped", "Files skipped", about, (Column("File"), Column("Why")), skipped))
    return [table for table in tables if table.rows]


def as_csv(standings: Standings) -> bytes:
    counts = ("won", "drawn", "lost", "disputed", "claimed", "unfinished")
    rows = (
        (
            str(player.place),
            _cell_of(player.name),
            player.fingerprint,
            f"{player.points:g}",
            *(str(getattr(player, name)) for name in counts),
            "" if player.time_used is None else str(player.time_used // HOUR),
        )
        for player in standings.players
    )
    return write_csv([("place", "player", "fingerprint", "points", *counts, "hours used"), *rows])


def _cell_of(name: str) -> str:
    """A formula gets its apostrophe as the file is written."""
    return f"'{name}" if _NOT_PLAIN_TEXT.match(name) and as_text(name) == name else name


def as_web_page(standings: Standings, title: str) -> bytes:
    return write_standings(title.strip() or "Standings", summary_of(standings), tables_of(standings))


def files_to_write(folder: Path) -> tuple[Path, Path]:
    return folder / "standings.csv", folder / "standings.html"


def write_files(standings: Standings, title: str, folder: Path) -> None:
    spreadsheet, page = files_to_write(folder)
    write_file(page, as_web_page(standings, title))
    write_file(spreadsheet, as_csv(standings))


def _players(standings: Standings) -> Table:
    columns = (
        Column("Place", "number"),
        Column("Player", "name"),
        Column("Points", "points"),
        *(Column(heading, "number") for heading in ("Won", "Drawn", "Lost", "Open")),
        Column("Time used"),
        Column("Key", "key"),
    )
    about = "A win is 1 point and a draw half. Time used rests on the players' own clocks."
    return Table("players", "Standings", about, columns, list(map(_player_row, standings.players)))


def _player_row(it: Placing) -> tuple[str, ...]:
    counts = (it.won, it.drawn, it.lost, it.disputed + it.claimed + it.unfinished)
    time = "not recorded" if it.time_used is None else show_duration(it.time_used)
    return str(it.place), it.name, f"{it.points:g}", *map(str, counts), time, it.fingerprint


def _match_row(match: Summary, known_as: dict[str, str]) -> tuple[str, ...]:
    names = [known_as[player.fingerprint] for player in match.players]
    outcome = []
    if match.state in ("final", "claimed"):
        claim = "" if match.claimed_by is None else f"Claimed by {names[match.claimed_by]}: "
        result = "A draw." if match.winner is None else f"{names[match.winner]} wins."
        outcome.append(f"{claim}{result} {match.result}")
    outcome += (*match.disputes, *match.notes)
    if match.state != "final":
        outcome.append(f"See {' and '.join(map(one_line, match.records))}.")
    players = (
        f"{name} ({it.side})" if it.side else name for name, it in zip(names, match.players, strict=True)
    )
    return *players, match.game, "\n".join(outcome)
