"""Working out a whole grid from a few of its hexes, for a map whose sheets are not spelt out."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, Literal

from msgspec.structs import replace

from pbem.engine.grid import Grid, Hex, Sheet
from pbem.engine.packs.anchors import MOST_ANCHORS, Anchors, middle_of, projection_of
from pbem.engine.packs.check_map import grid_flaws
from pbem.engine.packs.faults import BadValue, quote

Label = tuple[str, str, str]
"""A hex's name in parts: what comes first, the separator, and what comes second."""

_NAME = re.compile(r"([0-9]{1,4}|([A-Z])\2{0,3})([-.:/_]?)([0-9]{1,4}|([A-Z])\5{0,3})")
_NEAR = 10
_MOST_STRETCH = 1.12
"""Scanned hexes are seldom quite regular; a grid read the wrong way round is stretched by a third or more."""


def grid_between(top_left: Hex, bottom_right: Hex, style: Grid, stated: Mapping[str, Any]) -> Grid:
    """The grid with these corners. `style` has the `stated` settings, and the names give the others."""
    labels = [_label(name, style, stated) for name in (top_left, bottom_right)]
    if len(set(map(_shape, labels))) > 1:
        problem = f"the hexes {quote(top_left)} and {quote(bottom_right)} are not numbered alike"
        raise BadValue(problem, "Write both as they are printed.")
    firsts, separators, seconds = zip(*labels, strict=True)
    columns, rows = (seconds, firsts) if style.row_first else (firsts, seconds)
    letters: Literal["none", "columns", "rows"] = (
        "columns" if columns[0].isalpha() else "rows" if rows[0].isalpha() else "none"
    )
    (left, right), (top, bottom) = map(line_number, columns), map(line_number, rows)
    sheet = Sheet(
        abs(right - left) + 1,
        abs(bottom - top) + 1,
        first_column=left,
        first_row=top,
        column_step=1 if right >= left else -1,
        row_step=1 if bottom >= top else -1,
    )
    grid = replace(
        style,
        sheets=(sheet,),
        separator=separators[0],
        letters=letters,
        column_digits=stated.get("column_digits", min(map(len, columns))),
        row_digits=stated.get("row_digits", min(map(len, rows))),
    )
    for _, problem, fix in grid_flaws(grid):
        raise BadValue(problem, fix)
    return grid


def grid_of_picture(
    anchors: Mapping[Hex, tuple[int, int]], corners: Sequence[Hex], style: Grid, stated: Mapping[str, Any]
) -> Grid:
    """The grid whose hexes are regular in the picture. Without `corners`, the anchors are at the corners."""
    if len(anchors) > 2:
        return _least_distorted(anchors, corners, style, stated)
    if len(anchors) != 2:
        raise BadValue("the picture needs two reference hexes", "Name its top left and bottom right hexes.")
    (a, a_pixel), (b, b_pixel) = sorted(anchors.items(), key=lambda anchor: anchor[1])
    if not corners and a_pixel[1] >= b_pixel[1]:
        fix = 'Use those, or add corners = ["TOP LEFT", "BOTTOM RIGHT"] under [map].'
        raise BadValue("the reference hexes are not the top left and bottom right ones", fix)
    first, last = corners or (a, b)
    ways = [[getattr(style, key)] if key in stated else [False, True] for key in ("row_first", "pointy")]
    grids = [
        grid_between(first, last, replace(style, row_first=row_first, pointy=pointy), stated)
        for row_first, pointy in product(*ways)
    ]
    fitting = [grid for grid in grids if _stretch(grid, anchors) <= _MOST_STRETCH]
    if not fitting and "pointy" not in stated and _stretch(grids[0], anchors):
        fix = "Check the pixels. If the hexes are stretched, say pointy = true or false under [map.grid]."
        raise BadValue("no regular grid has its hexes at these two pixels", fix)
    return (fitting or grids)[0]


def _least_distorted(
    anchors: Anchors, corners: Sequence[Hex], style: Grid, stated: Mapping[str, Any]
) -> Grid:
    """Of all ways to read the anchors' numbers, that by which the picture is most regular and upright."""
    if len(anchors) > MOST_ANCHORS:
        raise BadValue(f"there are more than {MOST_ANCHORS} anchors", "Four are usually enough.")
    choices = {"row_first": (False, True), "pointy": (False, True), "shifted": ("second", "first")}
    ways = [[getattr(style, key)] if key in stated else values for key, values in choices.items()]
    fits, refusals = [], []
    for way in product(*ways):
        tried = replace(style, **dict(zip(choices, way, strict=True)))
        for first, last in [corners] if corners else _outer_corners(list(anchors), tried, stated):
            try:
                grid = grid_between(first, last, tried, stated)
                found = {grid.uncut.find(name) or "": pixel for name, pixel in anchors.items()}
                if "" in found or len(found) < len(anchors):
                    raise BadValue("an anchor is not on the map, or is given twice", "Correct its number.")
                projection, middle = projection_of(grid.uncut, found), middle_of(grid)
            except BadValue as error:
                refusals.append(error)
            else:
                (along, aside), _ = projection.steps(middle)
                fits.append((along < abs(aside), round(projection.distortion(middle), 4), grid))
    if not fits:
        raise refusals[0]
    return min(fits, key=lambda fit: fit[:2])[2]


def _outer_corners(names: Sequence[Hex], style: Grid, stated: Mapping[str, Any]) -> list[Sequence[Hex]]:
    """Each pair of opposite corners, either way round, of the smallest grid that has these hexes."""
    firsts, separators, seconds = zip(*(_label(name, style, stated) for name in names), strict=True)
    ends = [(min(part, key=line_number), max(part, key=line_number)) for part in (firsts, seconds)]
    return [
        [separators[0].join(pair) for pair in zip(across, down, strict=True)]
        for across in (ends[0], ends[0][::-1])
        for down in (ends[1], ends[1][::-1])
    ]


def grid_around(names: Iterable[str], nearby: Iterable[str], style: Grid, stated: Mapping[str, Any]) -> Grid:
    """The smallest grid that has these hexes, with its lowest numbers at the top left.

    It has those of `nearby` too, unless they lie so far out that they are more likely mistyped.
    """
    names = [re.sub(r"(?<=\d),(?=\d)", ".", name) for name in names]
    width = max((len(name) for name in names if name.isdecimal()), default=0)
    labels = list(_labels(names, width, style, stated))
    if not labels:
        raise BadValue("the map's size is not given", 'Add corners = ["0101", "2015"] under [map].')
    shapes = list(map(_shape, labels))
    usual = max(dict.fromkeys(shapes), key=shapes.count)
    labels = [label for label in labels if _shape(label) == usual]
    spans = [sorted(line_number(label[part]) for label in labels) for part in (0, 2)]
    labels += [
        label
        for label in _labels(nearby, width, style, stated)
        if _shape(label) == usual
        and all(
            span[0] - _NEAR <= line_number(part) <= span[-1] + _NEAR
            for part, span in zip(label[::2], spans, strict=True)
        )
    ]
    firsts, _, seconds = zip(*labels, strict=True)
    if usual[1] == "." and any(second.startswith("0") for second in seconds):
        # A spreadsheet has dropped the last zero of 47.10.
        seconds = tuple(second.ljust(2, "0") for second in seconds)
    low, high = (
        usual[1].join(pick(part, key=line_number) for part in (firsts, seconds)) for pick in (min, max)
    )
    return grid_between(low, high, style, stated)


def _labels(names: Iterable[str], width: int, style: Grid, stated: Mapping[str, Any]) -> Iterator[Label]:
    for name in names:
        with suppress(BadValue):  # It is reported at its own line, once there is a grid.
            yield _label(name.zfill(width + width % 2) if name.isdecimal() else name, style, stated)


def _shape(label: Label) -> tuple[bool, str, bool]:
    first, separator, second = label
    return first.isalpha(), separator, second.isalpha()


def _label(name: str, style: Grid, stated: Mapping[str, Any]) -> Label:
    name = name.upper()
    if re.fullmatch("[0-9]{2,8}", name):
        second_key = "column_digits" if style.row_first else "row_digits"
        cut = len(name) - stated.get(second_key, (len(name) + 1) // 2)
        if 0 < cut < len(name):
            return name[:cut], "", name[cut:]
    elif (parts := _NAME.fullmatch(name)) and not (parts[2] and parts[5]):
        return parts[1], parts[3], parts[4]
    fix = "Names such as 0101, 1.01, A1 and AA12 are understood; describe any other under [map.grid]."
    raise BadValue(f"{quote(name)} is not the name of a hex", fix)


def line_number(part: str) -> int:
    """Of a column or a row, whether it has a number or letters."""
    return int(part) if part.isdecimal() else 26 * (len(part) - 1) + ord(part[0]) - ord("A") + 1


def _stretch(grid: Grid, anchors: Mapping[Hex, tuple[int, int]]) -> float:
    """How far from regular the picture's hexes would be, from 1 up; 0 if there is no telling."""
    hexes = [grid.uncut.find(name) for name in anchors]
    if hexes[0] is None or hexes[1] is None:
        return 0
    across = [
        abs(p - q) for p, q in zip(grid.uncut.centre(hexes[0]), grid.uncut.centre(hexes[1]), strict=True)
    ]
    pixels = [abs(p - q) for p, q in zip(*anchors.values(), strict=True)]
    wide, high = pixels[0] * across[1], pixels[1] * across[0]
    return max(wide / high, high / wide) if wide and high else 0
