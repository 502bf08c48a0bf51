"""Taking a long text apart only once, though one log after another repeats it."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

T = TypeVar("T")

_ENTRY = 200
"""What even the shortest text costs to keep."""


def remembered(characters: int) -> Callable[[Callable[[str], T]], Callable[[str], T]]:
    """A cache that starts afresh past so many characters. A count would not do: one piece can be 100 KB."""

    def decorate(read: Callable[[str], T]) -> Callable[[str], T]:
        known: dict[str, T] = {}
        held = 0

        @wraps(read)
        def recall(text: str) -> T:
            nonlocal held
            try:
                return known[text]
            except KeyError:
                pass
            result = read(text)
            if held > characters:
                known.clear()
                held = 0
            known[text] = result
            held += len(text) + _ENTRY
            return result

        return recall

    return decorate
