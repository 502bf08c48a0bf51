"""The six ways that a counter can face on a map of hexes."""

from pbem.engine.pack import Pack

_UPRIGHT = {"N": 0, "NE": 60, "SE": 120, "S": 180, "SW": 240, "NW": 300}
_ASLANT = {"NE": 30, "E": 90, "SE": 150, "SW": 210, "W": 270, "NW": 330}
_LETTERS = {"north": "N", "south": "S", "east": "E", "west": "W", "-": "", " ": ""}


def facings(pack: Pack) -> dict[str, int]:
    """Each point of the compass, with its degrees clockwise from the top; none if the game has no facing."""
    if not pack.facing or not pack.map:
        return {}
    return _UPRIGHT if pack.map.grid.pointy == (pack.facing == "corner") else _ASLANT


def read_facing(pack: Pack, text: str) -> str | None:
    """The point of the compass that `NE`, `north-east` or `60` means, if a counter can face it."""
    text = text.lower()
    for word, letter in _LETTERS.items():
        text = text.replace(word, letter)
    return next(
        (name for name, degrees in facings(pack).items() if text.upper() in (name, str(degrees))), None
    )
