"""The kinds of value that a switch takes. Each is read from text, or refused with its cure."""

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

from pbem.engine.hexwar.charts import parse_ratio
from pbem.engine.hexwar.paths import MP
from pbem.engine.odds import Number
from pbem.engine.packs.faults import BadValue, choose, quote
from pbem.rules.hex.design.conditions import read_condition, read_tally
from pbem.rules.hex.design.places import read_places
from pbem.rules.hex.design.scene import Places
from pbem.rules.hex.design.units import read_units
from pbem.rules.hex.design.words import Words, items, key, look_up, plain

T = TypeVar("T")

NUMBER = r"[0-9]{1,3}(?:[.,][0-9]{1,2}|/[1-9][0-9]?)?"
BLANKS = ("", "-", "\u2014", "ne", "n/a", "none", "no effect")
FACTOR_NAMES = ("attack", "defence", "strength", "move", "barrage", "fire", "range")

_RULE = re.compile(r"\[([^][]{1,30})\]$")
_SPELLINGS = {"defense": "defence", "movement": "move", "combat": "strength"}
_WORDS = {"doubled": "x2", "tripled": "x3", "halved": "x1/2", "½": "1/2", "\u00d7": "x"}


class Form(NamedTuple, Generic[T]):
    shape: str
    """What it takes, as the manual says it."""
    read: Callable[[str, Words], T]


class Effect(NamedTuple):
    """What something does to a combat. Shifts and the die are as the table reads them."""

    times: Number = 1
    plus: int = 0
    attack_times: Number = 1
    """For terrain, whose `times` is the defender's."""
    shift: int = 0
    die: int = 0
    line: str = ""
    """Another row of headings of the combat table."""


class DiceForm(NamedTuple):
    number: int
    faces: int
    plus: int = 0


def split_rule(text: str) -> tuple[str, str]:
    """`never [6.3]` is a value and its rule number."""
    text = text.strip()
    rule = _RULE.search(text)
    return (text[: rule.start()].strip(), rule[1].strip()) if rule else (text, "")


def spelled_out(text: str) -> str:
    text = plain(text.replace("½", "1/2"))
    for word, meaning in _WORDS.items():
        text = text.replace(word, meaning)
    return text


def parse_number(text: str) -> Number:
    """Of text that fits `NUMBER`."""
    number = Fraction(text.replace(",", "."))
    return number.numerator if number.denominator == 1 else number


def one_of(*values: str) -> Form[str]:
    by_key = {key(value): value for value in values}

    def read(text: str, words: Words) -> str:
        if key(text) not in by_key:
            raise BadValue(f"it cannot be {quote(text)}", choose(text, values))
        return by_key[key(text)]

    return Form(", ".join(f"`{value}`" for value in values), read)


def some_of(*values: str) -> Form[tuple[str, ...]]:
    each = one_of(*values)

    def read(text: str, words: Words) -> tuple[str, ...]:
        return () if plain(text) == "none" else tuple(each.read(item, words) for item in items(text))

    return Form(f"any of {each.shape}", read)


def whole(least: int, most: int) -> Form[int]:
    def read(text: str, words: Words) -> int:
        if not re.fullmatch("[+-]?[0-9]{1,6}", text) or not least <= int(text) <= most:
            raise BadValue(f"it cannot be {quote(text)}", f"Give a whole number from {least} to {most}.")
        return int(text)

    return Form(f"{least} to {most}", read)


def unless(word: str, form: Form[T]) -> Form[T | None]:
    """A form with one more value, which stands for having none."""

    def read(text: str, words: Words) -> T | None:
        try:
            return None if plain(text) == word else form.read(text, words)
        except BadValue as error:
            raise BadValue(error.problem, f"{error.fix} Or write {word}.") from None

    return Form(f"{form.shape}, or `{word}`", read)


def _yes_or_no(text: str, words: Words) -> bool:
    if plain(text) not in ("yes", "no"):
        raise BadValue(f"it cannot be {quote(text)}", 'Write "yes" or "no".')
    return plain(text) == "yes"


def _points(text: str, words: Words) -> int:
    number = spelled_out(text).removeprefix("+")
    if not re.fullmatch(NUMBER, number) or parse_number(number) > 99:
        raise BadValue(f"it cannot be {quote(text)}", 'Give up to 99 movement points, such as 2 or "1/2".')
    return round(parse_number(number) * MP)


def _multiplier(text: str, words: Words) -> Number:
    found = re.fullmatch(f"x ?({NUMBER})", spelled_out(text))
    if not found or parse_number(found[1]) > 9:
        raise BadValue(f"it cannot be {quote(text)}", 'Write a multiplier up to 9, such as "x1/2" or "x2".')
    return parse_number(found[1])


def read_effect(text: str, words: Words) -> Effect:
    effect = Effect()
    for part in re.split(r"[;]|,(?![0-9])| and ", spelled_out(text)):
        if (part := part.strip()) in BLANKS:
            continue
        if found := re.fullmatch(f"(attack(?:er)? |defen[cs]e |defender )?x ?({NUMBER})", part):
            is_attack, times = (found[1] or "").startswith("attack"), parse_number(found[2])
            if times > 9:
                raise BadValue(f"{quote(part)} multiplies by more than 9", "Give a smaller number.")
            effect = effect._replace(attack_times=times) if is_attack else effect._replace(times=times)
        elif found := re.fullmatch("(?:shift )?([0-9]) ?(?:columns? )?(l|r|left|right)", part):
            effect = effect._replace(shift=int(found[1]) * (1 if found[2].startswith("r") else -1))
        elif found := re.fullmatch("(die|strength) ([+-][0-9]{1,2})", part):
            amount = int(found[2])
            effect = effect._replace(die=amount) if found[1] == "die" else effect._replace(plus=amount)
        elif part.startswith("line "):
            effect = effect._replace(line=key(part.removeprefix("line ")))
        else:
            fix = "Write x2, x1/2, 1L, 2R, die +1, strength +2 or - for none; part several with commas."
            raise BadValue(f"{quote(part)} is not an effect on combat", fix)
    return effect


def _own_effect(text: str, words: Words) -> Effect:
    effect = read_effect(text, words)
    if effect.line or effect.attack_times != 1:
        raise BadValue(
            f"{quote(text)} is for the terrain chart alone", "Write x1/2, 1L, die +1 or strength +2."
        )
    return effect


def _bonus(text: str, words: Words) -> Effect:
    effect = _own_effect(text, words)
    if effect.times != 1 or effect.plus < 0:
        raise BadValue(f"a point cannot give {quote(text)}", "Write strength +1, 1R or die +1.")
    return effect


def _dice(text: str, words: Words) -> DiceForm:
    found = re.fullmatch(r"([1-3])?d([2-9]|1[0-9]|20)([+-][0-9])?", plain(text).replace(" ", ""))
    if not found:
        raise BadValue(
            f"{quote(text)} is not dice", 'Write up to three dice of up to 20 faces: "1d6", "2d6".'
        )
    return DiceForm(int(found[1] or 1), int(found[2]), int(found[3] or 0))


def _kinds(text: str, words: Words) -> frozenset[str]:
    names = [] if plain(text) == "none" else items(text)
    known = (name for name in names if look_up(words.kinds, name) or not words.is_lenient)
    return frozenset(words.one_of(words.kinds, name, "terrain") for name in known)


def _unsupplied_places(text: str, words: Words) -> Places:
    places = read_places(text, words)
    if places.asks_supply:
        raise BadValue(
            "supply depends on this, so it cannot depend on supply", "Leave out `supplied` and named paths."
        )
    return places


def _factor_names(text: str, words: Words) -> tuple[str, ...]:
    names = tuple(_SPELLINGS.get(name, name) for name in key(text).split())
    for name in names or ("",):
        if name not in FACTOR_NAMES:
            raise BadValue(f"there is no factor {quote(name)}", choose(name, FACTOR_NAMES))
    return names


def _span(text: str, words: Words) -> range:
    found = re.fullmatch("([1-9]|1[0-9]|20)(?: ?(?:-|to) ?([1-9]|1[0-9]|20))?", plain(text))
    if not found or int(found[2] or found[1]) < int(found[1]):
        raise BadValue(f"it cannot be {quote(text)}", 'Give up to 20 hexes, such as 2 or "2-3".')
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def _odds(text: str, words: Words) -> Fraction:
    if not (ratio := parse_ratio(text)):
        raise BadValue(f"{quote(text)} is not odds", 'Write odds such as "7:1".')
    return ratio


YES_OR_NO = Form("`yes`, `no`", _yes_or_no)
POINTS = Form("movement points", _points)
MULTIPLIER = Form("such as `x1/2`", _multiplier)
EFFECT = Form("an effect", _own_effect)
BONUS = Form("an effect with no multiplier", _bonus)
DICE = Form("such as `2d6`, `1d10-1`", _dice)
KINDS = Form("kinds of terrain", _kinds)
UNITS = Form("units", read_units)
PLACES = Form("places", read_places)
GROUND = Form("places", _unsupplied_places)
CONDITION = Form("a condition", read_condition)
TALLY = Form("a number or a count", read_tally)
FACTORS = Form("such as `attack-defence-move`", _factor_names)
SPAN = Form("such as `2`, `2-3`", _span)
ODDS = Form("such as `7:1`", _odds)
TEXT = Form("text", lambda text, words: text)
CODES = Form("result codes", lambda text, words: tuple(items(text)))
SIDE = Form("a side", lambda text, words: words.side(plain(text)))
MARKER = Form("a marker", lambda text, words: words.one_of(words.markers, text, "marker"))
