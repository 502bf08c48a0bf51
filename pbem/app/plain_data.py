"""A game's answers as plain dicts, lists and numbers, in the one shape that every front end gives as JSON."""

from fractions import Fraction
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from pbem.engine.odds import Odds, Strength
from pbem.engine.orders import Ban
from pbem.next_steps import NextStep


def plain_data(value: object) -> Any:
    """A `NextStep` is left as it is, for the front end to word."""
    match value:
        case Fraction() | float():
            return int(value) if value == int(value) else float(value)
        case Ban(rule, why, fix):
            return {"rule": rule, "why": why, "next": NextStep.of(fix)}
        case Struct():
            return {name: plain_data(part) for name, part in (asdict(value) | _totals(value)).items()}
        case list() | tuple():
            return [plain_data(item) for item in value]
    return value


def _totals(record: Struct) -> dict[str, object]:
    """What a reader would otherwise have to add up."""
    if isinstance(record, Odds):
        return {name: getattr(record, name) for name in ("attack", "defence", "shift", "modifier")}
    return {"value": record.value} if isinstance(record, Strength) else {}
