"""Proposing each hex's terrain from how it looks in the picture, given some hexes of each kind."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import ceil, dist, log
from statistics import fmean, median
from typing import NamedTuple

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from exporters.art.scans import straightened
from pbem.engine.grid import Grid, Hex
from pbem.engine.packs.anchors import Projection, middle_of

Look = tuple[float, ...]
"""A hex's colours and texture. The first three are its usual brightness and hue, which the light affects."""
Kinds = tuple[str, ...]

_PITCH = 32
_ZONES = (0.46, 0.2)
"""Radii, in hexes: all but the grid's lines, and the middle where a town is drawn."""
_MOST_EXAMPLES = 60
"""Of one kind."""
_PATCH = 7
"""The width, in hexes, over which the light is taken to be even."""
_LEAST_SPREAD = 0.015


class Proposal(NamedTuple):
    terrain: Kinds
    doubt: float
    """From 0, for the twin of an example, to 1 for a hex that is as like another kind."""


def looks_of(picture: Image.Image, projection: Projection, grid: Grid) -> dict[Hex, Look]:
    width, height = (ceil((2 * half + 2) * _PITCH) for half in middle_of(grid))
    upright = straightened(picture, projection.seen_from((0, 0), (1 / _PITCH, 1 / _PITCH)), (width, height))
    grey, blue, red = upright.convert("YCbCr").split()
    grain = ImageChops.difference(grey, grey.filter(ImageFilter.BoxBlur(1)))
    bands, masks = Image.merge("RGBA", (grey, blue, red, grain)), [_disc(radius) for radius in _ZONES]
    looks = {}
    for hex in grid.cells:
        x, y = (round((length - 0.5) * _PITCH) for length in grid.centre(hex))
        square = bands.crop((x, y, x + _PITCH, y + _PITCH))
        looks[hex] = _look([square.histogram(mask) for mask in masks])
    return looks


def propose(grid: Grid, looks: Mapping[Hex, Look], examples: Mapping[Hex, Kinds]) -> dict[Hex, Proposal]:
    """For each hex that is no example, the most doubtful first. It takes examples of two kinds."""
    if len(set(examples.values())) < 2 or len(examples) == len(looks):
        return {}
    first = {hex: it.terrain for hex, it in _nearest_kinds(looks, examples, 8).items()}
    found = _nearest_kinds(_evenly_lit(grid, looks, first | dict(examples)), examples, _MOST_EXAMPLES)
    return dict(sorted(found.items(), key=lambda item: -item[1].doubt))


def _disc(radius: float) -> Image.Image:
    mask = Image.new("1", (_PITCH, _PITCH))
    ImageDraw.Draw(mask).circle((_PITCH / 2 - 0.5, _PITCH / 2 - 0.5), radius * _PITCH, 1)
    return mask


def _look(histograms: Sequence[Sequence[int]]) -> Look:
    """Medians and other quantiles, which a road across the hex hardly moves."""
    zones = [[list(accumulate(it[at : at + 256])) for at in range(0, 1024, 256)] for it in histograms]
    light = _quantile(zones[0][0], 0.5) + 16
    look: list[float] = []
    for share in (0.5, 0.25, 0.75):
        for grey, blue, red, _ in zones:
            hue = [2 * (_quantile(band, share) - 128) / light for band in (blue, red)]
            look += [log((_quantile(grey, share) + 16) / (light if look else 1)), *hue]
    return (*look, *(4 * _quantile(grain, share) / light for *_, grain in zones for share in (0.5, 0.8)))


def _quantile(totals: Sequence[int], share: float) -> float:
    wanted = share * totals[-1]
    level = bisect_left(totals, wanted)
    below = totals[level - 1] if level else 0
    return level - 0.5 + (wanted - below) / (totals[level] - below)


def _nearest_kinds(
    looks: Mapping[Hex, Look], examples: Mapping[Hex, Kinds], most: int
) -> dict[Hex, Proposal]:
    """By the nearest example, where what varies within a kind counts for less."""
    groups: dict[Kinds, list[Hex]] = {}
    for hex, kinds in examples.items():
        groups.setdefault(kinds, []).append(hex)
    means = _means(looks, examples)
    strays = (
        [abs(a - b) for a, b in zip(looks[hex], means[it], strict=True)] for hex, it in examples.items()
    )
    spreads = [fmean(column) + _LEAST_SPREAD for column in zip(*strays, strict=True)]
    scaled = {hex: tuple([a / b for a, b in zip(look, spreads, strict=True)]) for hex, look in looks.items()}
    known = {kinds: [scaled[hex] for hex in it[:: ceil(len(it) / most)]] for kinds, it in groups.items()}
    proposals = {}
    for hex, look in scaled.items():
        if hex not in examples:
            gaps = sorted((min([dist(look, it) for it in group]), kinds) for kinds, group in known.items())
            proposals[hex] = Proposal(gaps[0][1], gaps[0][0] / gaps[1][0] if gaps[1][0] else 1)
    return proposals


def _means(looks: Mapping[Hex, Look], terrain: Mapping[Hex, Kinds]) -> dict[Kinds, Look]:
    groups: dict[Kinds, list[Look]] = {}
    for hex, kinds in terrain.items():
        groups.setdefault(kinds, []).append(looks[hex])
    return {kinds: tuple(map(median, zip(*group, strict=True))) for kinds, group in groups.items()}


def _evenly_lit(grid: Grid, looks: Mapping[Hex, Look], terrain: Mapping[Hex, Kinds]) -> dict[Hex, Look]:
    """Where hexes are darker or yellower than others of their kinds, that is put down to the light."""
    means = _means(looks, terrain)
    patches: dict[tuple[int, int], list[list[float]]] = {}
    for hex, (column, row) in grid.cells.items():
        stray = [a - b for a, b in zip(looks[hex][:3], means[terrain[hex]], strict=False)]
        patches.setdefault((column // _PATCH, row // _PATCH), []).append(stray)
    light = {patch: [median(it) for it in zip(*strays, strict=True)] for patch, strays in patches.items()}
    even = {}
    for hex, (column, row) in grid.cells.items():
        brightness, *hue = light[column // _PATCH, row // _PATCH]
        tint = [brightness, *hue, *[0, *hue] * 5]
        look = looks[hex]
        even[hex] = (*(a - b for a, b in zip(look, tint, strict=False)), *look[len(tint) :])
    return even
