"""Keeping anyone's text plain, wherever VASSAL would otherwise interpret it."""

import html
import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
_GUARD = "\u200b"
"""A space of no width, which stops a prefix or an ending from being recognised."""


def plain(text: str) -> str:
    """Text for a name, a menu or a property.

    Java renders what starts with `<html>`, VASSAL runs what is wrapped in braces, and a backslash at the
    end of an item would swallow the delimiter after it.
    """
    text = _CONTROLS.sub(" ", text)
    if text.lstrip().startswith(("<", "{", "\\", "'")):
        text = _GUARD + text
    # Any backslash may come to stand last, before a delimiter that is itself part of the text.
    return text.replace("\\", "\\" + _GUARD)


def literal(text: str) -> str:
    """Text for a label or a report format, where `$Name$` would be looked up."""
    return plain(text).replace("$", "\\$")


def chat_line(text: str, *, bold: bool = False, colour: str = "") -> str:
    """What follows `CHAT` to show this text as it is. With no colour, VASSAL shows it in pale grey."""
    line = html.escape(plain(text), quote=False)
    line = f"<b>{line}</b>" if bold else line
    return f'- <font color="{colour}">{line}</font>' if colour else f"- {line}"


def typed_line(name: str, text: str) -> str:
    """The same for a line that shows as a player's own, under their name."""
    return "&lt;" + html.escape(plain(f"{name}> - {text}"), quote=False)
