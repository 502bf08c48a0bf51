"""The rows of a designer's unit sheet that are units: not its headings between blocks, nor its sums."""

from collections.abc import Sequence

from pbem.engine.pack import Side
from pbem.engine.packs.faults import Faults, Origin, quote
from pbem.engine.packs.sheets import Line, Row, Table, squash
from pbem.engine.packs.unit_columns import FACTORS, OWN_COLUMNS, own_columns

_LONGEST_SUM = 1000


def unit_rows(table: Table, sides: Sequence[Side], faults: Faults) -> list[Row]:
    """Each has a side if any has: its own, its block's heading, or that of the row above."""
    columns = own_columns(table)
    index, keys = table.header(columns)
    if columns != OWN_COLUMNS:
        faults.guess(Origin(table.file), f"the column {quote(columns['name'][0])} has the units' names")
    headings = _block_headings(table, index, keys, sides)
    body = table._replace(lines=tuple(line for line in table.lines if line.number not in headings))
    rows = _without_sums(body.rows(columns, faults, needs=() if "id" in keys else ("name",)), faults)
    names = {number: side_in(text, sides) or text for number, text in headings.items()}
    if sides:
        names = {number: name for number, name in names.items() if side_in(name, sides)}
    if "side" in keys or (not sides and len(set(names.values())) != 2):
        names = {}
    for number, text in headings.items():
        if number in names:
            faults.guess(Origin(table.file, number), f"{quote(text)} is the side of the units below it")
        else:
            faults.leave_out(Origin(table.file, number), "a heading between the units")
    return _with_sides(rows, names, faults)


def side_in(text: str, sides: Sequence[Side]) -> str:
    """The name of the one side that a title such as `French reinforcements` mentions."""
    words = {squash(word) for word in (text, *text.split())}
    named = [side.name for side in sides if words & {squash(side.id), squash(side.name)}]
    return named[0] if len(named) == 1 else ""


def _block_headings(table: Table, index: int, keys: Sequence[str], sides: Sequence[Side]) -> dict[int, str]:
    """By line, each lone cell that heads a block. One that may be a leader with no factors is left."""
    if sum(map(bool, keys)) < 3:
        return {}
    header, *body = table.lines[index:]
    lone = {line.number: text for line in body if (text := _only_cell(line))}
    if 2 * len(lone) > len(body):
        return {}
    if index and any(line.cells == header.cells for line in body) and _only_cell(table.lines[index - 1]):
        lone = {table.lines[index - 1].number: _only_cell(table.lines[index - 1])} | lone
    filled = {line.number for line in body}
    opening = {number for number in lone if number - 1 not in filled}
    naming = [at for at, key in enumerate(keys) if key in ("id", "name")]
    names = {line.number for line in body if any(any(line.cells[at : at + 1]) for at in naming)}
    return {
        number: text.rstrip(":")
        for number, text in lone.items()
        if number not in names or side_in(text, sides) or (number in opening and len(opening) > 1)
    }


def _only_cell(line: Line) -> str:
    cells = [cell for cell in line.cells if cell]
    return cells[0] if len(cells) == 1 and not cells[0].isdecimal() else ""


def _without_sums(rows: Sequence[Row], faults: Faults) -> list[Row]:
    """A row with no name is a total if one of its figures is the sum of some rows just above it."""
    units = []
    sums = {column: [0] for column in (*FACTORS, "sp", "count", "steps")}
    for row in rows:
        figures = {c: int(text) for c in sums if (text := row.cells.get(c, "")[:9]).isdecimal()}
        is_nameless = not row.cells.keys() & {"id", "name"}
        if is_nameless and any(
            sums[c][-1] - figure in sums[c][-_LONGEST_SUM:-2] for c, figure in figures.items()
        ):
            faults.leave_out(row.origin, "a row of totals")
        else:
            units.append(row)
            for column, figure in figures.items():
                sums[column].append(sums[column][-1] + figure)
    return units


def _with_sides(rows: Sequence[Row], headings: dict[int, str], faults: Faults) -> list[Row]:
    sided, side = [], ""
    waiting = sorted(headings, reverse=True)
    for row in rows:
        while waiting and waiting[-1] < row.origin.line:
            side = headings[waiting.pop()]
        if "side" in row.cells:
            side = row.cells["side"]
        elif side and not headings:
            faults.guess(row.origin, f"a blank side is {quote(side)}, as in the row above")
        sided.append(Row(row.origin, row.cells | {"side": side}) if side else row)
    return sided
