"""Why a file is refused. The reasons are part of the specification, and each test vector names one."""

from pbem.errors import PbemError
from pbem.next_steps import Action

ASK_AGAIN = Action.RESEND("Ask your opponent to send it again.")
MODIFIED = "No unmodified pbem writes this. Keep the file, and talk to your opponent."


class BadFile(PbemError):
    """A file that cannot be tied to a player of the match, so it proves nothing about anyone."""


class Foul(PbemError):
    """A message that a player really signed, and that breaks the protocol or the rules."""

    def __init__(self, reason: str, message: str, *, step: int = 0, rule: str = "") -> None:
        super().__init__(message, MODIFIED, reason=reason)
        self.step = step
        """The order at fault, counted from 1, or 0."""
        self.rule = rule
        self.details = {"step": step, "rule": rule}
