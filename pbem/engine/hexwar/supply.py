"""Tracing supply, and any other line that the enemy can cut."""

from collections.abc import Iterable

from msgspec import Struct

from pbem.engine.hexwar.regions import Region, Regions, Walls


class Leg(Struct, frozen=True):
    """One part of a line, such as the railway or the way overland from it."""

    walls: Walls | None = None
    """The hexsides that it cannot cross. `Board.along` gives those that keep it to routes."""
    limit: int | None = None
    """The most hexes that it may run."""
    through: Region = -1
    """The hexes that it keeps to, beyond the one that it starts in."""


def trace(regions: Regions, sources: Region, open_ground: Region, legs: Iterable[Leg]) -> Region:
    """Every hex that a line from a source reaches, by these legs in turn, each of which may be left out.

    `HexRules.traceable` gives the ground that the enemy leaves open.
    """
    reached = sources & open_ground
    for leg in legs:
        reached = regions.flood(reached, open_ground & leg.through | reached, leg.limit, leg.walls)
    return reached
