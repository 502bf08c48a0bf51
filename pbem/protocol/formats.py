"""What tells the formats apart. A format-1 match holds nothing that the first release would refuse."""

import time
from typing import TypeVar

from msgspec.structs import replace

from pbem.protocol.faults import ASK_AGAIN, BadFile
from pbem.protocol.messages import Message

M = TypeVar("M", bound=Message)

_SINCE_FORMAT_2 = ("time",)


def stamped(message: M, format: int) -> M:
    """The message with the time on it, in a format that has one."""
    return message if format == 1 else replace(message, time=max(1, int(time.time())))


def check_format(message: Message, format: int) -> None:
    if format > 1 and not message.time:
        raise BadFile("The message does not say when it was written.", ASK_AGAIN, reason="malformed")
    if format == 1 and any(getattr(message, field, None) for field in _SINCE_FORMAT_2):
        raise BadFile("The message is in a later format than its match.", ASK_AGAIN, reason="malformed")
