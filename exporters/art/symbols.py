"""NATO unit symbols. A unit's type is read word by word, and each word that is known adds its mark."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from math import sin

from exporters.art.curves import arc, corners, ellipse, rounded
from exporters.art.lettering import Fonts
from exporters.art.pen import Pen
from exporters.art.records import Point

ACROSS, DOWN = 18, 11
"""From the middle of the symbol's box to its edges."""

_Path = Sequence[Point]


@dataclass(frozen=True)
class _Mark:
    lines: Sequence[_Path] = ()
    solids: Sequence[_Path] = ()
    letters: str = ""


_X, _Y = ACROSS - 1, DOWN - 1
_SLASH = [(-_X, _Y), (_X, -_Y)]
_CROSS = [_SLASH, [(-_X, -_Y), (_X, _Y)]]
_TRACK = [*rounded((-12, -5.5, 12, 5.5), 5.5), (-12, 0)]
_SHOT = ellipse((0, 0), 3.4, 3.4)
_WHEELS = [ellipse((x, 7.4), 1.9, 1.9) for x in (-5, 5)]
ANCHOR: list[_Path] = [
    [(0, -6), (0, 7)],
    [(-4, -3), (4, -3)],
    arc((0, 1), 7, 6, 10, 170),
    ellipse((0, -7), 1.3, 1.3),
]
_WALL = [(-11, 5), (-11, -4), (-6.5, -4), (-6.5, 0), (-2.5, 0), (-2.5, -4)]

_MARKS = {
    "infantry": _Mark(_CROSS),
    "armour": _Mark([_TRACK]),
    "mechanized": _Mark([*_CROSS, _TRACK]),
    "cavalry": _Mark([_SLASH]),
    "artillery": _Mark(solids=[_SHOT]),
    "assault-gun": _Mark([_TRACK], [ellipse((0, 0), 2.8, 2.8)]),
    "rocket": _Mark([[(-5, -2), (0, -7), (5, -2)], [(-5, 2), (0, -3), (5, 2)]], [ellipse((0, 4.5), 3, 3)]),
    "mortar": _Mark([[(0, 3), (0, -7)], [(-4, -3), (0, -7), (4, -3)], ellipse((0, 5), 2.4, 2.4)]),
    "anti-tank": _Mark([[(-_X, _Y), (0, -_Y), (_X, _Y)]]),
    "anti-aircraft": _Mark([arc((0, _Y), _X, 11, 180, 360)]),
    "engineer": _Mark([[(-9, 4), (-9, -4), (9, -4), (9, 4)], [(0, -4), (0, 4)]]),
    "bridging": _Mark([[(-11, y * 2), (-7, y), (7, y), (11, y * 2)] for y in (-2.6, 2.6)]),
    "machine-gun": _Mark([*_CROSS], [corners((-_X, -_Y, -_X + 5, _Y))]),
    "mountain": _Mark(solids=[[(-5.5, _Y), (0, 3), (5.5, _Y)]]),
    "airborne": _Mark([arc((x, 9), 3.2, 3.6, 180, 360) for x in (-3.2, 3.2)]),
    "glider": _Mark([[(-6, 6.5), (6, 6.5)]]),
    "marine": _Mark(ANCHOR),
    "coastal": _Mark([[(x / 2, 6.8 + 1.3 * sin(x / 2.6)) for x in range(-24, 25)]]),
    "ski": _Mark([[(-4, 4.5), (4, 9)], [(4, 4.5), (-4, 9)]]),
    "bicycle": _Mark([ellipse((x, 7), 2, 2) for x in (-3.6, 3.6)]),
    "motorized": _Mark(solids=_WHEELS),
    "rail": _Mark(solids=[ellipse((x, 7.4), 1.7, 1.7) for x in (-11, -7, 7, 11)]),
    "heavy": _Mark(solids=[corners((-_X, -_Y, -_X + 4, _Y))]),
    "fortress": _Mark([[*_WALL, *((-x, y) for x, y in reversed(_WALL)), _WALL[0]]]),
    "supply": _Mark([[(-_X, 4), (_X, 4)]]),
    "transport": _Mark([ellipse((0, 0), 7, 7), [(-5, -5), (5, 5)], [(5, -5), (-5, 5)], [(0, -7), (0, 7)]]),
    "signals": _Mark([[(-_X, -_Y), (0, 4), (0, -4), (_X, _Y)]]),
    "medical": _Mark([[(-_X, 0), (_X, 0)], [(0, -_Y), (0, _Y)]]),
    "airfield": _Mark([ellipse((0, 0), 7.5, 7.5), [(-12, 3), (12, -3)], [(-5, -8), (5, 8)]]),
    "helicopter": _Mark(solids=[[(0, 0), (x, -4.5), (x, 4.5)] for x in (-10, 10)]),
    "air-assault": _Mark([[(-4.5, 4.5), (0, 9), (4.5, 4.5)]]),
    "missile": _Mark([[(-3.4, 7), *arc((0, -4), 3.4, 3.6, 180, 360), (3.4, 7)], [(0, 7), (0, -4)]]),
    "drone": _Mark(solids=[[(-12, -6), (0, 0), (12, -6), (12, -3), (0, 6), (-12, -3)]]),
    "maintenance": _Mark([[(-7, 0), (7, 0)], arc((-11, 0), 4, 4, -90, 90), arc((11, 0), 4, 4, 90, 270)]),
    "headquarters": _Mark(letters="HQ"),
    "special-forces": _Mark(letters="SF"),
    "electronic-warfare": _Mark(letters="EW"),
    "chemical": _Mark(letters="NBC"),
    "security": _Mark(letters="SEC"),
    "police": _Mark(letters="POL"),
    "nkvd": _Mark(letters="NKVD"),
    "militia": _Mark(letters="MIL"),
    "garrison": _Mark(letters="GAR"),
    "border": _Mark(letters="BDR"),
    "partisan": _Mark(letters="P"),
    "replacement": _Mark(letters="RPL"),
}
_ON_FOOT = ("mountain", "airborne", "air-assault", "glider", "ski", "bicycle", "motorized")
"""With no arm of service beside them, these are kinds of infantry."""
_QUALIFIERS = (*_ON_FOOT, "heavy")

SYNONYMS = {
    "infantry": "inf rifle rifles jaeger jager jäger grenadier foot grenadiers fusiliers musketeers",
    "armour": "armor armoured armored tank tanks panzer",
    "mechanized": "mechanised mech panzergrenadier motor-rifle",
    "cavalry": "cav recon reconnaissance cossack cossacks horse hussars dragoons lancers cuirassiers",
    "artillery": "arty art howitzer gun guns battery cannon",
    "assault-gun": "assaultgun self-propelled sp stug",
    "rocket": "rockets katyusha nebelwerfer mlrs",
    "anti-tank": "antitank at tank-destroyer atgm",
    "anti-aircraft": "antiaircraft aa flak air-defence air-defense sam",
    "engineer": "engineers pioneer pioneers sapper construction",
    "bridging": "bridge pontoon",
    "machine-gun": "machinegun mg",
    "airborne": "parachute para paratroop",
    "marine": "marines naval-infantry amphibious",
    "coastal": "coast",
    "motorized": "motorised mot motorcycle",
    "rail": "railway railroad train",
    "fortress": "fort fortified fortification",
    "supply": "depot",
    "airfield": "airbase aerodrome",
    "transport": "truck trucks",
    "helicopter": "helicopters aviation",
    "air-assault": "airmobile air-mobile",
    "missile": "missiles",
    "drone": "drones uav",
    "headquarters": "hq",
    "special-forces": "sf commando commandos ranger rangers spetsnaz",
    "electronic-warfare": "ew",
    "chemical": "nbc cbrn",
    "partisan": "partisans",
}
_WORDS = {name: name for name in _MARKS} | {
    w: name for name, words in SYNONYMS.items() for w in words.split()
}


def words(type: str) -> list[str]:
    return re.findall(r"[^\W_]+", type.casefold())


def marks_of(type: str) -> list[str]:
    """The marks that a type's words ask for; none if it has no known word."""
    rest, found = words(type), []
    while rest:
        length = 2 if "-".join(rest[:2]) in _WORDS else 1
        if (name := _WORDS.get("-".join(rest[:length]))) and name not in found:
            found.append(name)
        del rest[:length]
    if {"rocket", "mortar", "missile", "assault-gun"} & set(found) and "artillery" in found:
        found.remove("artillery")
    if "marine" in found and "infantry" in found:
        found.remove("infantry")
    if found == ["coastal"]:
        return ["coastal", "artillery"]
    if all(name in _QUALIFIERS for name in found) and any(name in _ON_FOOT for name in found):
        found.append("infantry")
    return found


def draw_symbol(pen: Pen, fonts: Fonts, type: str, fill: str, ink: str, *, frame: float = 1.4) -> None:
    """The symbol in its box, about the pen's origin. An unknown type shows its initials."""
    box = (-ACROSS, -DOWN, ACROSS, DOWN)
    pen.rectangle(box, fill)
    marks = [_MARKS[name] for name in marks_of(type)] or [_Mark(letters=_initials(type))]
    for mark in marks:
        for line in mark.lines:
            pen.line(line, ink, 1.5)
        for solid in mark.solids:
            pen.fill(solid, ink)
    if letters := next((mark.letters for mark in marks if mark.letters), ""):
        crowded = any(mark.lines or mark.solids for mark in marks)
        size, halo = (8, fill) if crowded else (11, "")
        pen.text(letters, (0, 0), fonts.bold, size, ink, width=2 * ACROSS - 6, halo=halo)
    pen.frame(box, ink, frame)


def _initials(type: str) -> str:
    parts = words(type)
    return (parts[0][:3] if len(parts) == 1 else "".join(part[0] for part in parts[:4])).upper()
