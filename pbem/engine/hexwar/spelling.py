"""The shapes of order that hex games share, each written once, as an `Option` with its data."""

from collections.abc import Sequence

from pbem.engine.grid import Hex
from pbem.engine.nodes import Option


def for_units(verb: str, units: Sequence[str], note: str = "", cost: float | None = None) -> Option:
    """`lose A, B`."""
    return Option(f"{verb} {', '.join(units)}", note, units=tuple(units), cost=cost)


def placed_at(verb: str, units: Sequence[str], hex: Hex, note: str = "", cost: float | None = None) -> Option:
    """`place A, B at 47.05`."""
    return Option(f"{verb} {', '.join(units)} at {hex}", note, units=tuple(units), path=(hex,), cost=cost)


def along(
    verb: str, units: Sequence[str], path: Sequence[Hex], note: str = "", cost: float | None = None
) -> Option:
    """`move A, B to 47.05 47.06`. The path begins where they are; for a leap it has only the two ends."""
    order = f"{verb} {', '.join(units)} to {' '.join(path[1:])}"
    return Option(order, note, units=tuple(units), path=tuple(path), cost=cost)


def overrun(
    target: Hex, units: Sequence[str], path: Sequence[Hex], note: str = "", cost: float | None = None
) -> Option:
    """`overrun 47.05 with A, B via 46.04`. The path runs from where they are to where they strike from."""
    via = f" via {' '.join(path[1:])}" if len(path) > 1 else ""
    order = f"overrun {target} with {', '.join(units)}{via}"
    return Option(order, note, units=tuple(units), path=tuple(path), cost=cost, target=target)


def aimed_at(verb: str, target: str, units: Sequence[str], note: str = "") -> Option:
    """`attack 47.05 with A, B`."""
    return Option(f"{verb} {target} with {', '.join(units)}", note, units=tuple(units), target=target)
