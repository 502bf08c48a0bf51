"""What a message commits its author to. To sign a stance and its opposite is double signing."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from pbem.protocol.messages import Agreement, Amendment, Closing, Message, Refusal
from pbem.protocol.signed import Signed


class Stance(Struct, frozen=True):
    question: Literal["proposal", "closing"]
    """Whether to agree to the proposal with this hash, or to close the match at the message with it."""
    hash: bytes
    is_for: bool
    sequence: int = 0
    """For a closing. An amendment that voids a request follows whatever hash its proposer has named."""

    @property
    def opposite(self) -> "Stance":
        return replace(self, is_for=not self.is_for)

    @property
    def contradiction(self) -> str:
        """Words to follow "has signed"."""
        if self.question == "proposal":
            return "both a refusal of a proposal and their consent to it"
        return "both a closing note and an amendment that follows it"


def stances_of(message: Message) -> list[Stance]:
    if isinstance(message, Refusal):
        return [Stance("proposal", message.head, False)]
    if isinstance(message, Agreement):
        return [Stance("proposal", message.proposal, True)]
    if isinstance(message, Closing):
        return [Stance("closing", message.head, True, message.sequence)]
    if isinstance(message, Amendment):
        consent = Stance("proposal", Signed(message.proposal).hash, True)
        return [consent, Stance("closing", message.previous, False, message.sequence - 1)]
    return []
