"""Soldiers seen from the side, for the wars that came before NATO's symbols.

Each faces right and stands on y = 16, within 21 of the origin across and 17 up and down.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from exporters.art.curves import arc, corners, ellipse, placed, polar, smoothed
from exporters.art.pen import Pen
from exporters.art.records import Point

_Path = Sequence[Point]


@dataclass(frozen=True)
class _Stroke:
    path: _Path
    width: float = 0
    """Of a line; 0 for an outline that is filled."""
    is_cut: bool = False
    """It is in the counter's colour, and parts a shield or a wheel from what is behind."""


Soldier = Sequence[_Stroke]


def draw_soldier(pen: Pen, soldier: Soldier, ink: str, ground: str) -> None:
    for stroke in soldier:
        colour = ground if stroke.is_cut else ink
        if stroke.width:
            pen.line(stroke.path, colour, stroke.width)
        else:
            pen.fill(stroke.path, colour)


def _line(width: float, *path: Point) -> _Stroke:
    return _Stroke(path, width)


def _solid(*outline: Point) -> _Stroke:
    return _Stroke(outline)


def _rounded(*outline: Point) -> _Stroke:
    return _Stroke(smoothed(outline, closed=True))


def _disc(centre: Point, radius: float) -> _Stroke:
    return _Stroke(ellipse(centre, radius, radius))


def _moved(parts: Soldier, x: float, y: float = 0, zoom: float = 1) -> list[_Stroke]:
    return [_Stroke(placed(part.path, (x, y), zoom), part.width * zoom, part.is_cut) for part in parts]


def _rank(man: Soldier, *places: float) -> list[_Stroke]:
    return [part for x in places for part in _moved(man, x)]


def _shield(outline: _Path, boss: Point) -> list[_Stroke]:
    rim = _Stroke([*outline, outline[0]], 1.5, is_cut=True)
    return [rim, _Stroke(outline), _Stroke(ellipse(boss, 1, 1), is_cut=True)]


def _wheel(hub: Point, radius: float) -> list[_Stroke]:
    spokes = [_line(0.8, polar(hub, radius, 0.785 * n), polar(hub, -radius, 0.785 * n)) for n in range(4)]
    behind = _Stroke(ellipse(hub, radius + 1.4, radius + 1.4), is_cut=True)
    return [behind, _Stroke(ellipse(hub, radius, radius), 1.6), *spokes, _disc(hub, 1.6)]


def _spear(butt: Point, tip: Point) -> list[_Stroke]:
    along = complex(tip[0] - butt[0], tip[1] - butt[1])
    blade = (complex(*tip) + along / abs(along) * corner for corner in (0.8, -3 + 1.2j, -4.6, -3 - 1.2j))
    return [_line(0.9, butt, tip), _Stroke([(corner.real, corner.imag) for corner in blade])]


# A man on foot has his head at (0, -7).
_TRUNK = [_disc((0.3, -7), 2.1), _rounded((-2.6, -5), (2.6, -5), (2.9, 0), (2.4, 6), (-2.6, 6), (-2.4, 0))]
_MARCHING = [
    *_TRUNK,
    _line(2.4, (0.8, 4), (2.4, 9.5), (3, 14.8), (4.4, 15)),
    _line(2.4, (-0.8, 4), (-1.4, 10), (-3.8, 14.4), (-2.8, 15)),
]
_BRACED = [
    *_TRUNK,
    _line(2.5, (0.8, 4), (4.4, 9), (4.4, 14.8), (6, 15)),
    _line(2.5, (-0.8, 4), (-3, 10), (-6.4, 14.8), (-5, 15)),
]
_SHAKO = [
    _solid((-1.8, -8), (-2.4, -13), (2.8, -13), (2.3, -9), (4, -8)),
    _line(1.3, (1.6, -13), (1.9, -15.4)),
]
_BEARSKIN = [_rounded((-2.6, -7), (-3.4, -13), (-1.6, -17), (2.4, -17), (3.4, -13), (2.8, -7.8))]
_ROUND_HAT = [_line(1.1, (-3.6, -8.6), (4.2, -8.6)), _rounded((-2, -8), (-2, -11.6), (2.6, -11.6), (2.6, -8))]
_BICORNE = [_solid((-5, -7.6), (-2.6, -10), *arc((0.3, -10), 2.6, 2.4, 190, 350), (3.2, -10), (5.6, -7.6))]
_CREST = [_disc((0.2, -7.8), 2.4), _Stroke(arc((-0.2, -8), 3.7, 3.9, 150, 305), 1.9)]
_CAP = [_solid((-2.1, -7.4), (0, -12), (2.6, -7.4))]
_COAT = [_solid((-2.4, 1), (-4.4, 8), (-1, 6)), _solid(*corners((-4.8, -4.4, -2, 0.4)))]
_TUNIC = [_solid((-2.4, 1), (2.6, 1), (4, 7.4), (-3.8, 7.4))]
_SHOULDERED = [_line(1.2, (4.6, 3), (4.6, -11)), _line(0.7, (4.8, -11), (4.8, -16.4))]
_SHOULDERED += [_line(1.8, (0.6, -3), (1.8, 1.4), (4.6, 2.4))]
_AIMING = [_line(1.2, (1, -4.4), (14, -5.4)), _line(1.7, (1, -3), (4.6, -1.4), (7.6, -4.4))]
_KNEELING = [
    *_moved([*_TRUNK, *_SHAKO, *_COAT, *_AIMING], 0, 5),
    _line(2.5, (1, 9), (5.4, 9.4), (5, 14.8), (6.6, 15)),
    _line(2.5, (-1, 9), (-1.4, 14.8), (-7, 14.8)),
]
_BOW = [
    _Stroke(arc((4, -4), 5.6, 9.5, -80, 80), 1.2),
    _line(0.5, (5, -13.3), (-1, -4), (5, 5.3)),
    _line(0.8, (-1, -4), (13, -4)),
    _line(1.7, (0, -3.6), (9, -3.6)),
    _line(1.7, (-1, -3.4), (-5.6, -4.6)),
]
_THROWING = _line(1.7, (-1, -3.4), (-5, -5), (-5, -9.6))

_HORSE = [
    _rounded(
        *((-13.4, 0), (-8, -0.6), (-2, 0.8), (3, -0.4), (6.4, -5.4), (10, -8.4), (12.4, -7.6), (17.4, -1.6)),
        *((15.6, 0.2), (11.4, -3), (9.8, 1.6), (9.4, 6.4), (5, 8.4), (-3, 8), (-7, 6.6), (-13.4, 8)),
    ),
    _solid((9.8, -7), (10.6, -10.4), (12, -7)),
    _line(2, (7.4, 5), (12.4, 7.4), (11.4, 12)),
    _line(2, (5.4, 6), (5.6, 11), (5, 15), (5.8, 15.2)),
    _line(2.2, (-9, 5), (-7, 9), (-8.4, 11.4), (-6.4, 15.1)),
    _line(2.2, (-11.4, 5), (-12, 8.6), (-14.6, 11), (-15, 15.1)),
    _rounded((-12, 0), (-16.6, -0.4), (-18, 4), (-19.6, 8.6), (-15.6, 6), (-15, 2)),
]
_SEAT = [_disc((0.3, -7), 2.1), _line(4.6, (0, -2.6), (-0.2, 4))]
_SABRE = [_line(1.7, (0.6, -3.4), (4.6, -4.6), (6.4, -7.6)), _Stroke(arc((1, -9), 5.8, 9, 15, -50), 1)]
_LEVELLED = [_line(1.7, (0.6, -3.4), (6.4, -6)), _line(1, (6.4, -6), (18, -10.6))]
_LANCE = [_line(1.7, (0.6, -3), (4.4, -1)), _line(0.9, (3, 9), (6.4, -14.4))]
_PENNON = _solid((6.4, -14.4), (13.4, -14.2), (10.4, -12.6), (13, -10.6), (5.9, -10.8))
_FLAG = [_line(0.9, (-5, 6), (-6, -14.4)), _solid((-6, -14.4), (-19, -13), (-17.6, -5), (-5.6, -6.4))]
_TRAPPINGS = _solid((-13.6, 2), (9.6, 1), (10.6, 10.4), (4, 11.4), (-2, 10), (-8, 11.4), (-14.4, 10.4))


def _mounted(*kit: _Stroke) -> list[_Stroke]:
    return [*_HORSE, *_moved([*_SEAT, *kit], -1.6, -3.6, 0.88)]


_CANNON = [
    _solid((-8, -3.4), (18, -7.6), (18.4, -8.4), (20, -8.6), (20.6, -3.6), (19, -3.6), (-7, 2.6)),
    _disc((-8.6, -0.2), 1.7),
    _line(3, (2, 2), (-8, 6), (-17, 14.4), (-19.4, 14.4)),
    *_wheel((3, 6.6), 8.6),
]
_MORTAR = [
    _solid((-8, 4), (2, -11), (1.4, -12.4), (3, -14), (13.4, -6.6), (12.4, -4.6), (10.6, -4.6), (1, 10)),
    _solid((-15, 16), (-15, 11), (-7, 6), (7, 8), (14, 12), (14, 16)),
    _Stroke(ellipse((-2, 7), 2, 2), is_cut=True),
]
_TOOLS = [
    _line(1.8, (-12, 14), (9, -10)),
    _Stroke(placed([*arc((0, 4), 12, 7, 200, 340), *arc((0, 4), 11.3, 3.4, 325, 215)], (8, -9), 1, 0.72)),
    _line(1.8, (12, 14), (-6, -6.6)),
    _rounded((-2, -8), (-8, -16), (-14.6, -16.4), (-15, -10), (-8, -2.6), (-7, -3)),
]
_WAGON = [
    _rounded((-18, 2), (-19.4, -13), (-3, -10.6), (13.4, -13), (12, 2)),
    _Stroke([(-19, -0.6), (13, -0.6)], 1, is_cut=True),
    _solid((-17.4, 0), (12.4, 0), (11, 7), (-16, 7)),
    _line(1.3, (10, 6), (20, 8)),
    *_wheel((-10, 9.4), 5.8),
    *_wheel((6, 10.4), 4.8),
]
_SAILING_SHIP = [
    _solid((-19, 5), (-11, 6), (-10, 8), (13, 8), (21, 3), (16, 9), (12, 15), (-15, 15)),
    *(_line(0.9, (x, 8), (x, top)) for x, top in ((-11, -12), (-1, -17), (9, -14))),
    *(
        _solid((x - half + 0.8, y), (x + half - 0.8, y), (x + half + 0.6, y + 5.4), (x - half, y + 5.4))
        for x, top in ((-11, -6), (-1, -12.6), (9, -12.6))
        for y, half in ((0.6, 4.2), (-6, 3.6), (-12.6, 2.8))
        if y >= top
    ),
    *(_Stroke(corners((x, 10.4, x + 1.6, 12)), is_cut=True) for x in range(-12, 11, 4)),
]
_GALLEY = [
    _solid((-16, 6), (14, 6), (16.4, 0), (17.6, 0), (17, 9), (21, 11.4), (-11, 11.4)),
    _Stroke(arc((-13, 2), 6.4, 8, 80, 250), 2),
    _line(1, (0, 6), (0, -16)),
    _solid((-10, -14), (10, -14), (11.6, -6), (10, 2), (-10, 2), (-8.6, -6)),
    *(_line(0.8, (x, 10), (x - 3.6, 16)) for x in range(-8, 14, 3)),
]
_CATAPULT = [
    _line(2.6, (-18, 10), (17, 10)),
    _line(2.2, (4, 10), (4, -5)),
    _line(1.8, (4, -3), (15, 10)),
    _line(1.8, (1, 9), (-13, -8)),
    _Stroke(arc((-15, -10.4), 4.2, 4.2, 45, 225)),
    _disc((-12.6, -13), 2.3),
    *_wheel((-11, 11.6), 3.6),
    *_wheel((11, 11.6), 3.6),
]
_ELEPHANT = [
    _rounded((-16, -3), (-8, -7), (3, -6), (7, -9), (14, -8), (16, 0), (9, 4), (6, 9), (-15, 9)),
    *(_line(4.2, (x, 5), (x + lean, 13.9)) for x, lean in ((-12.6, -1), (-7.6, 1), (0, -0.6), (5, 1.4))),
    _Stroke(smoothed([(13.6, -3), (16, 4), (15, 11), (18.4, 12.4)]), 2.6),
    _line(1, (13, 2), (18, 3.6), (21, 1)),
    _line(0.9, (-15, -1), (-18, 6)),
    _Stroke(arc((8, -2.4), 3.6, 4.6, 70, 260), 0.8, is_cut=True),
    _solid(*corners((-10.6, -13.4, 0.6, -6))),
    *(_solid(*corners((x, -16, x + 2.4, -13))) for x in (-10.6, -6.2, -1.8)),
]
_CHARIOT = [
    *_moved(_HORSE, 8.4, 4.2, 0.74),
    *_moved([*_SEAT, *_CAP, _line(1.7, (0, -3), (6, -1))], -13.4, -3),
    _line(0.6, (-7.4, -4), (17, 1)),
    _solid((-19, 9), (-18, 3), (-8, -1), (-7, 9)),
    _line(1.2, (-8, 8.4), (1, 7)),
    *_wheel((-13.4, 10.2), 5),
]
_STANDARD = [
    _line(1.4, (0, 16), (0, -12)),
    *_spear((0, -8), (0, -16.4)),
    _line(1.3, (-9.4, -10), (9.4, -10)),
    _solid((-8, -9), (8, -9), (8, 6), (4, 3.6), (0, 6), (-4, 3.6), (-8, 6)),
    _Stroke(ellipse((0, -3), 3.4, 3.4), 1.2, is_cut=True),
]
_SPEARMAN = [*_BRACED, *_TUNIC, *_CREST]
_ROUND_SHIELD = _shield(ellipse((3, 0.6), 4.8, 5.4), (3.4, 0.6))
_LEGIONARY = [
    *_MARCHING,
    *_TUNIC,
    *_CREST,
    *_spear((-4.6, 15), (-4.6, -16)),
    *_shield(corners((0.6, -3.6, 6.4, 9)), (3.5, 2.7)),
]

# By the words that ask for each. The first entry whose words are all in a unit's type is taken.
HORSE_AND_MUSKET: dict[str, Soldier] = {
    "horse artillery": [*_moved(_HORSE, -8, -7, 0.64), *_moved(_CANNON, 6, 4.4, 0.72)],
    "mortar": _MORTAR,
    "artillery": _CANNON,
    "engineer": _TOOLS,
    "supply": _WAGON,
    "sail": _SAILING_SHIP,
    "leader": _mounted(*_BICORNE, *_FLAG, _line(1.7, (0.6, -3.4), (9, -7.6))),
    "lancer": _mounted(*_SHAKO[:1], *_LANCE, _PENNON),
    "heavy cavalry": _mounted(*_CREST, *_LEVELLED),
    "cavalry": _mounted(*_SHAKO, *_SABRE),
    "skirmisher": [*_moved([*_BRACED, *_SHAKO, *_COAT, *_AIMING], -11), *_moved(_KNEELING, 6)],
    "guard": _rank([*_MARCHING, *_BEARSKIN, *_COAT, *_SHOULDERED], -12, 0, 12),
    "militia": _rank([*_MARCHING, *_ROUND_HAT, *_SHOULDERED], -7, 7),
    "infantry": _rank([*_MARCHING, *_SHAKO, *_COAT, *_SHOULDERED], -12, 0, 12),
}
ANCIENT: dict[str, Soldier] = {
    "elephant": _ELEPHANT,
    "chariot": _CHARIOT,
    "artillery": _CATAPULT,
    "engineer": _TOOLS,
    "supply": _WAGON,
    "galley": _GALLEY,
    "leader": _STANDARD,
    "horse archer": _mounted(*_CAP, *_moved(_BOW, 0, -2.4, 0.9)),
    "heavy cavalry": [_TRAPPINGS, *_mounted(*_CREST, *_spear((-12, 1), (24, -10.4)))],
    "cavalry": _mounted(*_CAP, _THROWING, *_spear((-15, -8.6), (11, -12.4))),
    "archer": _rank([*_BRACED, *_TUNIC, *_CAP, *_BOW], -12, 8),
    "slinger": _rank(
        [*_BRACED, *_TUNIC, _THROWING, _line(0.6, (-5, -9.6), (1, -15)), _disc((2, -15), 1.6)], -7, 9
    ),
    "skirmisher": _rank([*_BRACED, *_TUNIC, _THROWING, *_spear((-9.6, -8.6), (8, -15))], -9, 9),
    "pike": _rank([*_MARCHING, *_TUNIC, *_CAP, *_spear((-2, 8), (12.4, -16))], -14, -3, 8),
    "spear": _rank([*_SPEARMAN, _THROWING, *_spear((-9, -12), (11, -11)), *_ROUND_SHIELD], -10, 9),
    "infantry": _rank(_LEGIONARY, -14, 0, 14),
}
