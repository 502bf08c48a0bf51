"""Making a module's or a player's text one short, plain line."""

import re

LONGEST_NAME = 80

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str, longest: int = LONGEST_NAME) -> str:
    """One short line, without the tags of an HTML label."""
    first, *tagged = text[: 40 * longest].split("<")
    words = [first, *(part.partition(">")[2] if ">" in part else f"<{part}" for part in tagged)]
    return one_line(" ".join(words), longest)


def one_line(text: str, longest: int) -> str:
    line = " ".join(_CONTROLS.sub(" ", text).split())
    return line if len(line) <= longest else f"{line[: longest - 3]}..."
