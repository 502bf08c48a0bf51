"""The lines that a log puts in VASSAL's chat window."""

import html
import re
from dataclasses import dataclass

from exporters.vassal.foreign.words import one_line, plain
from exporters.vassal.saves import Step

TYPED = re.compile(r"(?:&lt;|<)([^<>]{0,80}?)(?:&gt;|>) - (.*)", re.DOTALL)

_LONGEST_LINE = 500
_ROLL_REPORT = re.compile(r"\b[0-9]{0,3}[dD][0-9]{1,4} {0,3}=|\*\*\* {0,3}<|\b[Rr]oll(?:s|ed)\b.{0,30}[0-9]")
_ROLL_COMMAND = re.compile(r"SHOW_RESULTS\t|MutableProperty\t[^\t]*_result\t")


@dataclass(frozen=True, slots=True)
class Line:
    """A line of the chat window, as plain text."""

    text: str
    typed: bool
    """A player typed it; otherwise the module reported it."""
    roll: bool
    """It seems to report one of VASSAL's own rolls, which anyone could have edited."""


def lines_of(step: Step) -> list[Line]:
    chat = [command[4 : 40 * _LONGEST_LINE] for command in step if command.startswith("CHAT")]
    if not chat:
        return []
    rolled = throws_dice(step)
    return [line for text in chat if (line := _line(text, rolled)).text]


def throws_dice(step: Step) -> bool:
    """Whether it holds the result of one of the toolbar's dice, which need not be reported."""
    return any(map(_ROLL_COMMAND.match, step))


def as_shown(text: str) -> str:
    """The words of a report, without its markup."""
    # A number too long for a character is no entity, and `unescape` would refuse to convert it.
    return one_line(html.unescape(re.sub(r"&#[0-9]{9,}", "", plain(text, _LONGEST_LINE))), _LONGEST_LINE)


def _line(text: str, rolled: bool) -> Line:
    if typed := TYPED.match(text):
        return Line(one_line(f"{html.unescape(typed[1])}: {typed[2]}", _LONGEST_LINE), True, False)
    words = as_shown(text)
    roll = rolled or (text.startswith("*") and bool(_ROLL_REPORT.search(f"{words} {text}")))
    return Line(words.lstrip("*-!|?~` ").rstrip("* "), False, roll)
