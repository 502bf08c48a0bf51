"""What came of a file."""

from dataclasses import dataclass, field
from typing import Literal

from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.match.match import Match

Outcome = Literal["applied", "invitation", "duplicate", "early", "lapsed", "refused"]
"""`invitation` is one that is sound but not accepted. Only `refused` is a failure."""


@dataclass
class Received:
    outcome: Outcome
    summary: str
    match: Match | None = None
    kind: str = ""
    sequence: int = 0
    own: bool = False
    """It is the player's own file, from their sent mail."""
    checked: list[str] = field(default_factory=list)
    """What was verified, in plain words."""
    details: list[str] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    comment: str = ""
    error: PbemError | None = None
    kept_as: str = ""
    """Where an invitation waits to be accepted."""

    @classmethod
    def refusing(cls, error: PbemError, match: Match | None = None) -> "Received":
        return cls("refused", error.message, match, error=error)
