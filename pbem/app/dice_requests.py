"""The dice that a player names where no rules are checked: typed, or in a list or a spreadsheet."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.app.played import Played
from pbem.app.playing import play_lines, play_order, text_of
from pbem.errors import PbemError, WrongUsage
from pbem.match.match import Match
from pbem.match.order_file import NumberedOrder, read_orders

if TYPE_CHECKING:
    from pbem.engine.packs.sheets import Line

_SPREADSHEETS = (".csv", ".tsv", ".xlsx")
_DICE = re.compile(r"[0-9]*[dw]([0-9]+|%|f)(?![a-z]{3})", re.IGNORECASE)


def request(dice: str, purpose: str, cup: str | None = None) -> list[NumberedOrder]:
    """For dice or, with a `cup` of names, for a blind draw of that many."""
    if ":" in dice + (cup or ""):
        raise WrongUsage("The dice and the list to draw from cannot hold a colon.", "Leave it out.")
    return [(0, f"roll {dice}: {purpose}" if cup is None else f"draw {dice} from {cup}: {purpose}")]


def requests_in(source: Path | str) -> list[NumberedOrder]:
    """A roll for each line of a file or a text, or each row of a spreadsheet."""
    if isinstance(source, Path) and source.suffix.lower() in _SPREADSHEETS:
        from pbem.engine.packs.sheets import read_sheets

        lines = _lines_of([line for table in read_sheets(source) for line in table.lines])
    else:
        lines = read_orders(text_of(source) if isinstance(source, Path) else source)
    if not lines:
        raise PbemError(
            "The list has no rolls.", "Write one on each line, such as `4d6: Hood fires on Bismarck`."
        )
    return [
        (number, line if line.lower().startswith(("roll ", "draw ")) else f"roll {line}")
        for number, line in lines
    ]


def add_requests(match: Match, requests: Sequence[NumberedOrder], *, then_wait: bool) -> Played:
    (first_line, first), *_ = requests
    closing = ["wait"] if then_wait else []
    if not first_line:
        return play_order(match, first, *closing)
    with match.changing():
        played = play_lines(match, requests)
        play_order(match, *closing)
    return played


def _lines_of(rows: "Sequence[Line]") -> list[NumberedOrder]:
    """The dice are in the column that has most of them, and the other cells say what they are for."""
    columns = Counter(column for _, row in rows for column, cell in enumerate(row) if _DICE.match(cell))
    column = max(columns, key=columns.__getitem__, default=0)
    lines: list[NumberedOrder] = []
    for number, row in rows:
        dice = row[column] if column < len(row) else ""
        is_heading = not (lines or dice[:1].isdigit() or _DICE.match(dice))
        if any(row) and not is_heading:
            purpose = ", ".join(cell for index, cell in enumerate(row) if cell and index != column)
            lines.append((number, f"{dice}: {purpose}" if purpose else dice))
    return lines
