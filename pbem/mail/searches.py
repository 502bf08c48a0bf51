"""How a mailbox is searched for turns.

Each search is simple, since some servers refuse an OR and others answer it wrongly. Some match whole words
and ignore punctuation, so what a loose search finds is downloaded only if its outline bears it out.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date, timedelta
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header
from typing import NamedTuple

from pbem.errors import PbemError
from pbem.mail.bounces import is_bounce
from pbem.mail.compose import TAG, check_address

OUTLINE_HEADERS = "SUBJECT FROM CONTENT-TYPE RETURN-PATH X-FAILED-RECIPIENTS"
PASTED_TURN = "BEGIN PBEM"

_RECENT = timedelta(days=30)


class Search(NamedTuple):
    finds: str
    """In a player's words."""
    terms: Sequence[str | date]
    is_loose: bool = False


class Outline(NamedTuple):
    """What a server tells of a message without sending it."""

    headers: bytes
    structure: str
    """The types and names of its parts, and the subjects of messages inside it."""

    @property
    def subject(self) -> str:
        text = str(message_from_bytes(self.headers).get("Subject", ""))
        with suppress(MessageError, ValueError):
            words = (word for word, _ in decode_header(text))
            return "".join(word.decode("latin-1") if isinstance(word, bytes) else word for word in words)
        return text

    @property
    def may_hold_a_turn(self) -> bool:
        is_marked = any(
            sign in text.lower() for sign in (TAG, ".pbem") for text in (self.subject, self.structure)
        )
        return is_marked or is_bounce(message_from_bytes(self.headers))


def searches_for_turns(senders: Sequence[str]) -> list[Search]:
    """Recent mail from `senders` counts whatever it looks like, since a turn may be zipped or renamed."""
    searches = [
        Search("turns that pbem mailed", ["SUBJECT", TAG], is_loose=True),
        Search("turns attached by hand", ["TEXT", "pbem"], is_loose=True),
        Search("pasted turns", ["TEXT", PASTED_TURN]),
    ]
    for sender in senders:
        with suppress(PbemError):
            terms = ("FROM", check_address(sender), "SINCE", date.today() - _RECENT)
            searches.append(Search("an opponent's other mail", terms))
    return searches
