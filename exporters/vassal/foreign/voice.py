"""Keeping a log's chat lines from passing for another's. VASSAL renders them as HTML."""

import html
import re
import unicodedata

from exporters.vassal.foreign.chat import TYPED, as_shown

_TAG = re.compile(r"</?\s*([A-Za-z!][A-Za-z0-9]*)[^<>]*>?")
_INLINE = frozenset(("b", "i", "u", "em", "strong", "span", "font", "img", "sub", "sup", "a", "small", "big"))
_LOOK_ALIKES = str.maketrans("рρþьвβƅᏏеεєёмμ", "pppbbbbbeeeemm")
_GAPS = re.compile(r"(?:&nbsp;?|&#160;?|&#xa0;?|[^\S ]| ){8,}", re.IGNORECASE)


def as_a_report(line: str, name: str) -> str:
    """A line that begins as a player's or the module's does, stays one line, and does not hold `name`."""
    if _holds(line, name):
        spelt = ".".join(name) + "."
        words = re.sub(name, spelt, as_shown(line), flags=re.IGNORECASE).lstrip("*-!|?~` ")
        return f"* The log says: {html.escape(words, quote=False)}"
    line = _GAPS.sub(" " * 7, line.strip())
    if TYPED.match(line):  # Its tags are shown as they were typed.
        return line
    line = _TAG.sub(_within_the_line, line)
    return line if line.startswith("*") else f"*{line.removeprefix('-')}"


def _within_the_line(tag: re.Match[str]) -> str:
    if tag[1].lower() == "br":
        return "<br>* "
    # What is no tag of HTML's is a name, as in VASSAL's report of dice.
    return tag[0] if tag[1].lower() in _INLINE else html.escape(tag[0], quote=False)


def _holds(line: str, name: str) -> bool:
    """Whether it spells the name, however that is broken up or disguised."""
    shown = unicodedata.normalize("NFKD", as_shown(_TAG.sub("", line))).casefold().translate(_LOOK_ALIKES)
    letters = "".join(character for character in shown if character.isalpha() or character == " ")
    return name in letters or name in line.casefold() or f"[{name}" in shown.replace(" ", "")
