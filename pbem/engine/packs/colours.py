"""Colours and terrain for a player's own game, where its files name none."""

import re
import zlib

from pbem.engine.pack import Style, Terrain
from pbem.engine.packs.faults import BadValue, quote

COUNTERS = {
    "blue": "#8fb4dc",
    "red": "#c8553d",
    "green": "#8aa86b",
    "grey": "#b4b7b2",
    "tan": "#d2b48c",
    "yellow": "#e8d25c",
    "brown": "#8b5e3c",
    "orange": "#e6994d",
    "purple": "#8667a8",
    "pink": "#e8b4c0",
    "white": "#f5f5f0",
    "black": "#2b2b2b",
}

# For each pattern that the map can be drawn with: its colour, and the other words that mean it.
_AREAS = {
    "clear": ("#efe9cf", "open plain plains field farmland steppe desert"),
    "woods": ("#a9c48a", "wood forest jungle orchard"),
    "swamp": ("#bcd3bb", "marsh bog"),
    "rough": ("#d5c39a", "broken bocage"),
    "hills": ("#d9bf8c", "hill ridge"),
    "mountain": ("#b59a78", "mountains alpine"),
    "water": ("#a7cbe5", "sea lake ocean"),
    "town": ("#e2d6bd", "village"),
    "city": ("#c9bfb4", "urban"),
    "fort": ("#cdbba7", "fortress fortified redoubt castle chateau"),
    "port": ("#1f5682", "harbour harbor"),
    "ice": ("#dcebf2", "glacier"),
    "snow": ("#f1f4f5", ""),
    "mud": ("#a8916e", ""),
    "rubble": ("#b9b2a6", "ruins"),
}
_BARRIERS = {
    "line": ("#b03a2e", ""),
    "trench": ("#7a6248", "entrenchment ditch slope crest escarpment cliff"),
    "wire": ("#3f3d3a", "fence"),
    "hedge": ("#55793f", "hedgerow"),
    "wall": ("#8d8880", ""),
}
_ROUTES = {
    "road": ("#a0522d", "highway pike turnpike"),
    "track": ("#8c7b62", "trail path"),
    "rail": ("#333333", "railway railroad"),
    **_BARRIERS,
    "river": ("#5a9bd0", "stream canal creek brook"),
}
_HEXSIDES = {
    "major-river": ("#3f83bd", ""),
    "river": _ROUTES["river"],
    "water": ("#a7cbe5", "sea lake"),
    "border": ("#8e3b6c", "frontier"),
    "bridge": ("#c9b99c", "pontoon"),
    "ford": ("#8a6a42", ""),
    "ferry": ("#33302b", ""),
    **_BARRIERS,
    "hedge": ("#55793f", "hedgerow woods wood forest"),
}
_SHAPES = {
    "water": _AREAS["water"],
    "land": _AREAS["clear"],
    "river": _HEXSIDES["river"],
    "label": ("#333333", ""),
}
_PATTERNS = {"hexes": _AREAS, "routes": _ROUTES, "hexsides": _HEXSIDES, "shapes": _SHAPES}
_BELONGING = {
    "hexes": tuple(_AREAS),
    "routes": ("road", "track", "rail"),
    "hexsides": ("river", "major-river", "bridge", "ford", "ferry"),
}
"""The patterns that are at home on one sheet. A wall or a border may run through hexes or between them."""
_SHEET_OF_WORD = {
    word: sheet
    for sheet, patterns in _BELONGING.items()
    for pattern in patterns
    for word in (pattern, *_PATTERNS[sheet][pattern][1].split())
}
_PLURALS = (("s", ""), ("ies", "y"), ("es", ""))
_OTHER_PATTERN = {"hexes": "clear", "routes": "line", "hexsides": "border", "shapes": "land"}


def read_colour(text: str) -> str:
    if re.fullmatch(r"#?[0-9a-fA-F]{6}", text):
        return f"#{text[-6:].lower()}"
    if colour := COUNTERS.get(text.lower().replace("gray", "grey")):
        return colour
    raise BadValue(f"{quote(text)} is not a colour", f"Write #rrggbb, or one of: {', '.join(COUNTERS)}.")


def counter_style(colour: str) -> Style:
    red, green, blue = bytes.fromhex(colour[1:])
    return Style(colour, "#000000" if 299 * red + 587 * green + 114 * blue > 128_000 else "#ffffff")


def is_usual_terrain(word: str) -> bool:
    return any(word in (pattern, *others.split()) for pattern, (_, others) in _AREAS.items())


def usual_sheet(kind: str) -> str | None:
    """Where a kind such as `Minor road` belongs, if its last word tells."""
    words = re.findall(r"[^\W_]+", kind.lower())
    return _SHEET_OF_WORD.get(words[-1]) if words else None


def kind_named(title: str) -> str:
    """The kind that a tab such as `Minor roads` lists; nothing if it is named for none."""
    singulars = (re.sub(f"{plural}$", ending, title, flags=re.IGNORECASE) for plural, ending in _PLURALS)
    return next((kind for kind in (title, *singulars) if usual_sheet(kind)), "")


def usual_pattern(kind: str, sheet: str) -> str | None:
    """The pattern that a kind's id suggests."""
    for word in (kind, *reversed(kind.split("-"))):
        for pattern, (_, others) in _PATTERNS[sheet].items():
            if word in (pattern, *others.split()):
                return pattern
    return None


def usual_terrain(kind: str, sheet: str) -> Terrain:
    """How to draw a kind that one of the map's sheets uses and nothing describes."""
    name = kind.replace("-", " ").capitalize()
    if pattern := usual_pattern(kind, sheet):
        colour, others = _PATTERNS[sheet][pattern]
        return Terrain(
            name, colour if kind in (pattern, *others.split()) else _tint(colour, kind, 24), pattern
        )
    pattern = _OTHER_PATTERN[sheet]
    return Terrain(name, _tint(_PATTERNS[sheet][pattern][0], kind, 72), pattern)


def _tint(colour: str, kind: str, most: int) -> str:
    """A little darker, by an amount that tells light woods from heavy woods."""
    shifts = zlib.crc32(kind.encode()).to_bytes(4, "big")
    channels = zip(bytes.fromhex(colour[1:]), shifts, strict=False)
    return "#" + bytes(max(0, channel - 8 - shift % most) for channel, shift in channels).hex()
