"""Lengths of time and dates, as players type and read them."""

import re
from datetime import UTC, date, datetime, timedelta

from pbem.engine.wording import counted
from pbem.errors import WrongUsage

HOUR = 3600
DAY = 24 * HOUR
_LONGEST = 3650 * DAY

_UNITS = {"hours": HOUR, "hrs": HOUR, "days": DAY, "weeks": 7 * DAY, "wks": 7 * DAY}
_PART = r"([0-9]{1,6}(?:[.,][0-9]{1,2})?) ?([a-z]+),? ?"
_EXAMPLES = "36h, 7d or 2w, for hours, days or weeks"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


def read_duration(text: str) -> int:
    """The seconds in `7d`, `36 hours` or `1 week 3 days`."""
    seconds = _seconds(text)
    if seconds is None:
        raise WrongUsage(f"{text[:40]!r} is not a length of time.", f"Write it like {_EXAMPLES}.")
    if not HOUR <= seconds <= _LONGEST:
        raise WrongUsage(f"{text[:40]!r} is not from an hour to ten years.", f"Write it like {_EXAMPLES}.")
    return seconds


def read_end(text: str, now: int) -> int:
    """When something ends that lasts so long from `now`, or through that day in UTC."""
    if _seconds(text) is not None:
        return now + read_duration(text)
    try:
        end = (date.fromisoformat(text.strip()) - _EPOCH.date()).days * DAY + DAY
    except ValueError:
        problem = f"{text[:40]!r} is neither a length of time nor a date." if text else "For how long?"
        raise WrongUsage(problem, f"Write it like {_EXAMPLES}, or its last day as year-month-day.") from None
    if not now < end <= now + _LONGEST:
        raise WrongUsage(f"{text.strip()} is past, or over ten years away.", "Give the last day.")
    return end


def show_duration(seconds: int) -> str:
    """In whole hours, rounded down."""
    days, hours = divmod(seconds // HOUR, 24)
    parts = (counted(number, unit) for number, unit in ((days, "day"), (hours, "hour")) if number)
    return " ".join(parts) or "under an hour"


def show_date(time: int) -> str:
    return f"{_EPOCH + timedelta(seconds=time):%Y-%m-%d %H:%M} UTC"  # Windows has no timestamps past 3000.


def _seconds(text: str) -> int | None:
    text = " ".join(text.lower().split())
    if not re.fullmatch(f"(?:{_PART}){{1,3}}", text):
        return None
    total = 0.0
    for number, word in re.findall(_PART, text):
        unit = next((seconds for name, seconds in _UNITS.items() if name.startswith(word)), None)
        if unit is None:
            return None
        total += float(number.replace(",", ".")) * unit
    return round(total)
