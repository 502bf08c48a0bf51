"""What a search for turn files comes to."""

from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from pbem.mail.bounces import Bounce

LARGEST = 48 * 2**20
"""The most bytes read of one file or message, and the most unpacked from it. An mbox may be any size."""


class Findings(Struct):
    turns: list[str] = []
    """Each turn file once, in the order found. None has been checked."""
    bounces: list["Bounce"] = []
    """Notices of undelivered mail. The turn files inside them are not among `turns`."""
    skipped: list[str] = []
    """What could not be searched, and why, a sentence each."""

    @property
    def is_empty(self) -> bool:
        return not (self.turns or self.bounces)

    def add(self, more: "Findings") -> None:
        self.turns = list(dict.fromkeys(self.turns + more.turns)) if more.turns else self.turns
        self.bounces += more.bounces
        self.skipped += more.skipped
