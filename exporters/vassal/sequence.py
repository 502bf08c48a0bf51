"""VASSAL's lists: items joined by one character, and nested by using a joined list as an item."""

import re
from collections.abc import Iterable, Sequence
from functools import cache

from exporters.vassal.errors import VassalError

MOST_TRAITS = 2_000
_MOST_PEELING = 50_000_000
"""Characters that one irregular chain may cost to take apart, level by level."""


def join(items: Iterable[object], delimiter: str) -> str:
    texts = ["true" if item is True else "false" if item is False else str(item) for item in items]
    joined = delimiter.join(texts)
    if joined.count(delimiter) < len(texts) and "\\" not in joined and "'" not in joined:
        return joined  # Nothing in it needs escaping.
    return delimiter.join([_escape(text, delimiter) for text in texts])


def split(text: str, delimiter: str) -> list[str]:
    """The items of a list. Empty ones count, trailing ones too."""
    escaped = "\\" + delimiter
    if escaped in text:
        items = [item.replace(escaped, delimiter) for item in _unescaped(delimiter).split(text)]
    else:
        items = text.split(delimiter)
    if "'" in text:
        return [item[1:-1] if len(item) > 1 and item[0] == item[-1] == "'" else item for item in items]
    return items


def chain(items: Sequence[str]) -> str:
    """A piece's traits, or their states, nested two at a time with tabs."""
    if not any("\t" in item or item.startswith(("\\", "'")) for item in items):
        # Each nesting then only puts one more backslash before every tab within it.
        return "".join(item + "\\" * depth + "\t" for depth, item in enumerate(items[:-1])) + items[-1]
    text = items[-1]
    for item in reversed(items[:-1]):
        text = join((item, text), "\t")
    return text


def unchain(text: str) -> list[str]:
    """The items of a chain, outermost first. Builds after 3.8.0 may write it as one flat list."""
    if text.count("\t") > MOST_TRAITS:
        raise VassalError(f"a piece has more than {MOST_TRAITS:,} traits")
    return _regular_items(text) or _peel(text)


def nested(text: str) -> str:
    """A chain in the form that every VASSAL reads."""
    return text if _regular_items(text) else chain(unchain(text))


def cut_flat_lists(text: str) -> str:
    """A chain as it seems to a reader that knows only the nested form, and takes two items at each level."""
    if text.count("\t") > MOST_TRAITS or _regular_items(text):
        return text
    items = _peel(text, most=2)
    if items == _peel(text):
        return text
    text = items.pop()
    for item in reversed(items):  # In quotes, an item may end in a backslash.
        text = "\t".join("'" + part.replace("\t", "\\\t") + "'" for part in (item, text))
    return text


def _regular_items(text: str) -> list[str] | None:
    """The items of a nested chain with no quotes, in one pass; None for any other.

    The tab after item n has exactly n backslashes before it. One with more is part of the item.
    """
    if text.startswith("'") or "\t'" in text:
        return None
    *parts, last = text.split("\t")
    items: list[str] = []
    pending: list[str] = []
    backslashes = ""
    for part in parts:
        if not part.endswith(backslashes):
            return None
        item = part.removesuffix(backslashes)
        if item.endswith("\\"):
            pending.append(item)
            continue
        if pending:
            item, pending = "".join(f"{inner[:-1]}\t" for inner in pending) + item, []
        items.append(item)
        backslashes += "\\"
    if len(items) < len(parts) and len(items) * len(text) > _MOST_PEELING:
        return None
    return [*items, "\t".join((*pending, last))]


def _peel(text: str, most: int | None = None) -> list[str]:
    items = []
    cost = 0
    while len(level := split(text, "\t")) > 1:
        cost += len(text)
        if cost > _MOST_PEELING:
            raise VassalError("a piece's traits are nested too deeply")
        *outer, text = level[:most]
        items += outer
    return [*items, text]


def _escape(item: str, delimiter: str) -> str:
    escaped = item.replace(delimiter, "\\" + delimiter)
    needs_quotes = item.startswith("\\") or (item.startswith("'") and item.endswith("'"))
    return f"'{escaped}'" if needs_quotes else escaped


@cache
def _unescaped(delimiter: str) -> re.Pattern[str]:
    # The delimiter comes first so that the search can skip from one to the next.
    literal = re.escape(delimiter)
    return re.compile(rf"{literal}(?<!\\{literal})")
