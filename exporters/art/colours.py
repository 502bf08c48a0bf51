"""The house colours, and sums on colours written as `#rrggbb`."""

from functools import lru_cache

BLACK = "#000000"
WHITE = "#ffffff"
INK = "#26231e"
PAPER = "#f4efdf"
FRAME = "#30382f"
GOLD = "#f7cf3c"
RED = "#b3261e"
AMBER = "#8a4b00"


@lru_cache(maxsize=1024)
def channels(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


@lru_cache(maxsize=1024)
def mix(colour: str, other: str, share: float) -> str:
    """`colour`, taken `share` of the way to `other`."""
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def lighter(colour: str, share: float) -> str:
    return mix(colour, WHITE, share)


def darker(colour: str, share: float) -> str:
    return mix(colour, BLACK, share)


def contrast(colour: str, other: str) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    low, high = sorted((_luminance(colour), _luminance(other)))
    return (high + 0.05) / (low + 0.05)


@lru_cache(maxsize=1024)
def legible(background: str, wanted: str = BLACK) -> str:
    """The ink wanted if it can be read on `background`, and otherwise black or white."""
    if contrast(background, wanted) >= 4:
        return wanted
    return max(BLACK, WHITE, key=lambda ink: contrast(background, ink))


def _luminance(colour: str) -> float:
    red, green, blue = (
        c / 3294.6 if c <= 10 else float(((c / 255 + 0.055) / 1.055) ** 2.4) for c in channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue
