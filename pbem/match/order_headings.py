"""What players write around their orders: a title, a phase's name, and the headings of a sheet's columns."""

import re
from collections.abc import Collection, Sequence

from pbem.engine.orders import fold, resembling
from pbem.engine.pack import Pack
from pbem.match.order_file import NumberedOrder, bare, read_orders

NumberedRow = tuple[int, Sequence[str]]

MOST_TITLE_LINES = 3
MOST_TITLE_WORDS = 10

_KEYWORDS = ("to", "with", "via")
_ASIDES = ("#", "no", "no.", "note", "notes", "comment", "comments", "remark", "remarks", "why", "phase")
_HEADINGS = (
    *_KEYWORDS,
    *_ASIDES,
    *(
        "order",
        "orders",
        "action",
        "verb",
        "command",
        "unit",
        "units",
        "hex",
        "hexes",
        "target",
        "destination",
    ),
)
_PHASE = re.compile(r".*(:|\b(phase|segment)\W*)|([-=_*~] ?){3,}")


def orders_in_rows(rows: Sequence[NumberedRow]) -> list[NumberedOrder]:
    """Each row as one order, without a row of headings, a row's number or a column of notes."""
    orders: list[NumberedOrder] = []
    headings: list[str] = []
    for number, cells in rows:
        if all(fold(cell) in _HEADINGS for cell in cells if cell):
            headings = [fold(cell) for cell in cells]
            continue
        said, words = {fold(word) for cell in cells for word in cell.split()}, []
        is_title = sum(map(bool, cells)) == 1
        for heading, cell in zip([*headings, *[""] * len(cells)], cells, strict=False):
            if not cell or (heading in _ASIDES and not is_title):
                continue
            words += [heading, cell] if heading in _KEYWORDS and heading not in said else [cell]
        if len(words) > 1 and words[0].isdecimal() and words[1][0].isalpha():
            del words[0]
        orders += [(number, order) for _, order in read_orders(" ".join(words))]
    return orders


def split_headings(
    lines: Sequence[NumberedOrder], verbs: Collection[str], pack: Pack
) -> tuple[list[NumberedOrder], list[NumberedOrder]]:
    """The orders, and the headings. A line that may be a mistyped order is never taken for a heading."""
    orders: list[NumberedOrder] = []
    headings: list[NumberedOrder] = []
    for line in lines:
        is_title = not orders and len(headings) < MOST_TITLE_LINES
        is_heading = (is_title or _PHASE.fullmatch(fold(line[1]))) and not _may_be_order(line[1], verbs, pack)
        (headings if is_heading else orders).append(line)
    return (orders, headings) if orders else (headings, [])


def _may_be_order(text: str, verbs: Collection[str], pack: Pack) -> bool:
    words = [word.strip(":,.") for word in fold(bare(text)).split()]
    if len(words) > MOST_TITLE_WORDS or resembling("".join(words[:1]), verbs, 1, 0.7):
        return True
    units = {fold(id) for id in pack.unit if len(id) > 2 or not id.isdecimal()}
    hexes = pack.map.grid.cells if pack.map else {}
    return any(word in units or word.upper() in hexes or word in _KEYWORDS for word in words)
