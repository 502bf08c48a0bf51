"""What counters show in place of a NATO symbol: aircraft, ships, leaders, and the soldiers of older wars."""

from collections.abc import Sequence

from exporters.art.curves import corners, ellipse, mirrored, star
from exporters.art.records import Point
from exporters.art.soldiers import ANCIENT, HORSE_AND_MUSKET, Soldier
from exporters.art.symbols import marks_of, words

Outlines = Sequence[Sequence[Point]]

_FIGHTER = mirrored(
    [
        *((0, -15), (1.6, -13), (2.3, -7), (15, -5.4), (17.5, -4), (17.5, -2), (15, -0.8), (2.3, 1.8)),
        *((1.1, 9.5), (6.5, 11), (6.8, 13.2), (0.8, 13.4), (0, 15)),
    ]
)
_BOMBER = mirrored(
    [
        *((0, -15), (1.6, -14), (2.3, -10), (2.3, -6.5), (21, -3), (23, -1.6), (22, 0.4), (2.3, 2.4)),
        *((1.1, 10), (8, 11.4), (8, 13.6), (0.8, 14), (0, 15)),
    ]
)
_JET = mirrored(
    [
        *((0, -17), (1.6, -12), (2.2, -6), (3.6, -3), (14, 6), (14, 8.6), (3.2, 7), (3, 10), (7.4, 14)),
        *((7.4, 16), (1.6, 14.6), (0, 15.4)),
    ]
)
_ENGINES = [ellipse((x, -5.5), 1.8, 5.4) for x in (-7.5, 7.5)]
_HULL = [(-25, 3), (26, 1.5), (22, 9), (-23, 9)]
_WARSHIP: Outlines = [
    _HULL,
    [(-9, 3), (-9, -1), (4, -1), (4, -6), (8, -6), (9, -2), (11, -2), (11, 3)],
    [(-6.5, 0), (-7.5, -6), (-4.5, -6), (-3.5, 0)],
    [(-1, 0), (-2, -7), (1, -7), (2, 0)],
    corners((5.4, -13, 6.4, -5)),
    corners((3.5, -10.5, 8.3, -9.7)),
    [(12.5, 3), (12.5, -0.8), (16.5, -0.8), (22, -2.4), (22, -1.5), (17, 0.4), (17, 3)],
    [(-11.5, 3), (-11.5, 0), (-15.5, 0), (-21, -1.6), (-21, -0.7), (-16, 1.2), (-16, 3)],
]
_DESTROYER: Outlines = [
    [(-23, 4.5), (8, 4.5), (8, 3), (24, 2), (20, 9), (-22, 9)],
    [(6, 5), (6, -2.5), (10, -2.5), (11.5, 3)],
    *([(x, 5), (x - 1.4, -2), (x + 1.4, -2), (x + 2.8, 5)] for x in (-7, -0.5)),
    [(5.4, 4), (4, -10), (4.9, -10), (6.4, 4)],
    *(corners((x, y, x + 3.5, 5)) for x, y in ((14, 0.4), (-17, 2))),
]
_FREIGHTER: Outlines = [
    [(-23, 0), (-17, 0), (-16, 2), (16, 2), (17, 0), (24, -0.5), (21, 9), (-21, 9)],
    corners((-6, -3, 6, 3)),
    corners((-2.5, -9, 1, -2)),
    *(corners((x, -10, x + 1, 3)) for x in (-13, 12)),
]
_SUBMARINE: Outlines = [
    ellipse((0, 4), 24, 3.6),
    [(-4, 2), (-3, -4), (4, -4), (4, 2)],
    corners((1, -9, 2, -3)),
]
_CARRIER: Outlines = [
    [(-25, 0), (26, 0), (26, 2), (23, 2.6), (20, 9), (-21, 9), (-22, 2.6), (-25, 2)],
    [(1, 1), (1, -6), (4, -6), (4, -4), (9, -4), (10, 1)],
    corners((5.4, -12, 6.4, -3)),
]

# The first entry that shares a word with the type is taken.
_SILHOUETTES: list[tuple[str, Outlines]] = [
    ("jet jets", [_JET]),
    ("carrier carriers", _CARRIER),
    ("bomber bombers", [_BOMBER, *_ENGINES]),
    ("fighter fighters stuka", [_FIGHTER]),
    ("submarine", _SUBMARINE),
    ("destroyer destroyers frigate corvette flotilla gunboat", _DESTROYER),
    ("freighter convoy shipping", _FREIGHTER),
    ("ship warship cruiser battleship fleet naval", _WARSHIP),
    ("air aircraft plane", [_FIGHTER]),
    ("leader general commander", [star((0, 1), 15)]),
]

_PERIODS = {"horse-and-musket": HORSE_AND_MUSKET, "ancient": ANCIENT}
# The other words for what those two tables name. A plural is read as its singular.
_SOLDIER_WORDS = {
    "infantry": "inf foot line fusilier musketeer legion legionary cohort swordsmen warband",
    "guard": "grenadier",
    "militia": "landwehr levy",
    "skirmisher": "rifle riflemen jaeger jager jäger voltigeur sharpshooter javelin peltast velite",
    "cavalry": "cav horse hussar dragoon chasseur mounted",
    "heavy cavalry": "cuirassier carabinier cataphract knight",
    "lancer": "uhlan cossack",
    "artillery": "arty art gun cannon battery howitzer catapult ballista onager",
    "engineer": "sapper pioneer",
    "supply": "wagon baggage train depot",
    "sail": "ship frigate fleet",
    "galley": "trireme quinquereme ship fleet",
    "leader": "general commander hq headquarter",
    "archer": "bow bowmen longbow crossbow",
    "pike": "pikemen phalanx",
    "spear": "spearmen hoplite",
}


def soldier(type: str, symbols: str) -> Soldier:
    """The picture for a type among a period's `symbols`; none if it takes a silhouette or a NATO symbol.

    A type that only one period knows, such as an elephant, has that period's picture in any game.
    """
    periods = [symbols] if symbols in _PERIODS else []
    if not marks_of(type) and not silhouette(type):
        periods += _PERIODS
    return next(filter(None, (_soldier_of(period, type) for period in periods)), ())


def periods_with(type: str) -> list[str]:
    """The `symbols` that have a picture for a type."""
    return [period for period in _PERIODS if _soldier_of(period, type)]


def _soldier_of(period: str, type: str) -> Soldier:
    said = {form for word in words(type) for form in (word, word.removesuffix("s"))}
    if "light" in said:
        said.add("skirmisher")
    if "mounted" in said:
        said.add("horse")
    said.update(*(name.split() for name, others in _SOLDIER_WORDS.items() if said & set(others.split())))
    return next((it for name, it in _PERIODS[period].items() if said >= set(name.split())), ())


def silhouette(type: str) -> Outlines:
    """The outlines for a type, about the origin; none if it takes a NATO symbol."""
    said, marks = set(words(type)), marks_of(type)
    if marks == ["transport"]:
        if said & {"air", "aircraft", "plane"}:
            return [_BOMBER, *_ENGINES]
        return _FREIGHTER if said & {"ship", "naval", "sea", "fleet"} else ()
    if set(marks) - {"heavy"}:
        return ()
    return next((outlines for names, outlines in _SILHOUETTES if said & set(names.split())), ())
