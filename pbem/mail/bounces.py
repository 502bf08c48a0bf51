"""Notices that a message could not be delivered."""

import re
from dataclasses import dataclass, replace
from email.message import Message

from pbem.mail.compose import TAG
from pbem.mail.mime import header, text_of
from pbem.next_steps import Action, NextStep

_DAEMON = re.compile(r"(?:^|[<\s\"])(?:mailer-daemon|postmaster)(?:$|[@>\s\"])", re.IGNORECASE)
_REFUSAL = re.compile(r"\b[45]\d\d[ -]#?[45]\.\d+\.\d+.*")
_ARRIVED = ("delivered", "relayed", "expanded")


@dataclass(frozen=True)
class Bounce:
    recipient: str
    reason: str
    """In the words of the mail server. Like the recipient, it may be unknown."""
    delayed: bool
    """The server is still trying."""
    ours: bool
    """It is about a message that pbem wrote, or one that held a turn file."""
    turns: tuple[str, ...] = ()
    """The turn files that came back with it."""

    @property
    def message(self) -> str:
        fate = "has not yet reached" if self.delayed else "did not reach"
        why = f" The mail server said: {self.reason}" if self.reason else ""
        what = "A turn file" if self.ours else "A message"
        return f"Bounce: {what} that you sent {fate} {self.recipient or 'its recipient'}.{why}"

    @property
    def next_step(self) -> NextStep:
        if self.delayed:
            return "The mail server is still trying." + Action.RESEND("If it gives up, send the file again.")
        return "Check the address with your opponent," + Action.RESEND("then send the file again.")


def is_bounce(message: Message) -> bool:
    if message.get_content_type() == "multipart/report":
        return "delivery-status" in header(message, "Content-Type").lower() and not (
            _field(message, "Action").lower().startswith(_ARRIVED)
        )
    if "X-Failed-Recipients" in message:
        return True
    # A player may well be the postmaster of their own domain; a notice has no return path.
    sender = _DAEMON.search(header(message, "From")[:500])
    return sender is not None and ("daemon" in sender[0].lower() or header(message, "Return-Path") == "<>")


def read_bounce(message: Message, turns: tuple[str, ...]) -> Bounce:
    text = "\n".join(text_of(part) for part in message.walk() if part.get_content_maintype() == "text")
    recipient = _field(message, "Final-Recipient") or header(message, "X-Failed-Recipients")
    text = "\n".join([text, *(header(part, "Subject") for part in message.walk())])
    bounce = bounce_in(text, recipient, turns, delayed=_field(message, "Action").lower() == "delayed")
    return replace(bounce, reason=_field(message, "Diagnostic-Code")[:300] or bounce.reason)


def bounce_in(text: str, recipient: str, turns: tuple[str, ...], *, delayed: bool) -> Bounce:
    refusal = _REFUSAL.search(text)
    reason = refusal[0].strip() if refusal else ""
    return Bounce(recipient[:200], reason[:300], delayed, ours=bool(turns) or TAG in text, turns=turns)


def _field(message: Message, name: str) -> str:
    """A field of the delivery report, less the type that it starts with."""
    value = next((header(part, name) for part in message.walk() if name in part), "")
    return value.split(";", 1)[-1].strip()
