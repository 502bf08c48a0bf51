"""One setting of a switch in words: its sentence, with the value filled in."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from pbem.engine.hexwar.paths import MP
from pbem.engine.wording import counted, listed, show_number
from pbem.rules.hex.design.forms import Effect
from pbem.rules.hex.design.settings import Setting
from pbem.rules.hex.design.switches import Switch
from pbem.rules.hex.design.words import plain
from pbem.rules.hex.sentences import OTHER, SENTENCES

_MEASURES = {
    "units": "unit",
    "steps": "step",
    "strength": "strength point",
    "points": "stacking point",
}


def word_setting(switch: Switch[Any], setting: Setting[Any], stacked_in: str) -> str:
    """`stacked_in` is what the stacking limit counts, if that is always the same."""
    sentences = SENTENCES[switch]
    if not isinstance(sentences, str):
        sentences = sentences.get(plain(setting.text)) or sentences[OTHER]
    measure = _MEASURES.get(stacked_in)
    fields = _FIELDS | {"load": lambda it: counted(it.value, measure) if measure else f"{it.value} in all"}
    return re.sub(r"\{(\w+)\}", lambda field: fields[field[1]](setting), sentences)


def _joined(text: str, conjunction: str) -> str:
    """Give a bare list its last `and` or `or`. A longer phrase is left as the designer wrote it."""
    if re.search(r"\b(and|or|except|that)\b", plain(text)):
        return text
    return listed(map(str.strip, text.split(",")), conjunction)


def _effect(effect: Effect) -> str:
    parts = []
    if effect.times != 1:
        parts.append(f"its strength multiplied by {show_number(effect.times)}")
    if effect.plus:
        parts.append(f"{effect.plus:+} strength")
    if effect.shift:
        way = "right" if effect.shift > 0 else "left"
        parts.append(f"a shift of {counted(abs(effect.shift), 'column')} to the {way}")
    if effect.die:
        parts.append(f"{effect.die:+} on the roll")
    return listed(parts or ["no modifier"])


def _points(setting: Setting[Any]) -> str:
    points = Fraction(setting.value, MP)
    return f"{show_number(points)} movement {'point' if 0 < points <= 1 else 'points'}"


def _dice(setting: Setting[Any]) -> str:
    number, faces, plus = setting.value
    return counted(number, f"{faces}-sided die", f"{faces}-sided dice") + (f", {plus:+}" if plus else "")


def _span(setting: Setting[Any]) -> str:
    least, most = setting.value[0], setting.value[-1]
    return counted(most, "hex", "hexes") if least == most else f"{least} to {most} hexes"


_FIELDS: dict[str, Callable[[Setting[Any]], str]] = {
    "text": lambda it: it.text,
    "any": lambda it: _joined(it.text, "or"),
    "all": lambda it: _joined(it.text, "and"),
    "number": lambda it: show_number(it.value),
    "hexes": lambda it: counted(it.value, "hex", "hexes"),
    "turns": lambda it: counted(it.value, "turn"),
    "tally": lambda it: it.text if it.text.isdigit() else f"the number of {it.text}",
    "effect": lambda it: _effect(it.value),
    "points": _points,
    "dice": _dice,
    "span": _span,
}
