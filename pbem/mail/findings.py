"""What a search for turn files comes to."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pbem.mail.bounces import Bounce

LARGEST = 48 * 2**20
"""The most bytes read of one file or message, and the most unpacked from it. An mbox may be any size."""


@dataclass
class Findings:
    turns: list[str] = field(default_factory=list)
    """Each turn file once, in the order found. None has been checked."""
    bounces: list["Bounce"] = field(default_factory=list)
    """Notices of undelivered mail. The turn files inside them are not among `turns`."""
    skipped: list[str] = field(default_factory=list)
    """What could not be searched, and why, a sentence each."""

    @property
    def is_empty(self) -> bool:
        return not (self.turns or self.bounces)

    def add(self, more: "Findings") -> None:
        self.turns = list(dict.fromkeys(self.turns + more.turns)) if more.turns else self.turns
        self.bounces += more.bounces
        self.skipped += more.skipped
