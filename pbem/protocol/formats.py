"""What tells the formats apart. A format-1 match holds nothing that the first release would refuse."""

import time
from typing import TypeVar

from msgspec.structs import replace

from pbem.protocol.faults import ASK_AGAIN, BadFile
from pbem.protocol.messages import Acceptance, Closing, Invitation, Message, Proposal, Ruling, Turn

M = TypeVar("M", bound=Message)

_SINCE_FORMAT_2 = (
    "time",
    "seen",
    "until",
    "keeper",
    "keeper_answer",
    "keeper_draw",
    "link_only",
    "requests",
    "receipts",
)


def stamped(message: M, format: int) -> M:
    """The message with the time on it, in a format that has one."""
    return message if format == 1 else replace(message, time=max(1, int(time.time())))


def check_format(message: Message, format: int) -> None:
    if format > 1 and not message.time:
        raise BadFile("The message does not say when it was written.", ASK_AGAIN, reason="malformed")
    if format == 1 and _needs_format_2(message):
        raise BadFile("The message is in a later format than its match.", ASK_AGAIN, reason="malformed")


def _needs_format_2(message: Message) -> bool:
    if isinstance(message, Closing | Ruling):
        return True
    if isinstance(message, Invitation) and (
        message.terms.keeper or message.terms.limits or message.terms.referee
    ):
        return True
    if isinstance(message, Invitation | Acceptance) and message.player.cards:
        return True
    if isinstance(message, Turn) and message.has_cards:
        return True
    if isinstance(message, Proposal) and message.change in ("keeper", "module", "pause"):
        return True
    return any(getattr(message, field, None) for field in _SINCE_FORMAT_2)
