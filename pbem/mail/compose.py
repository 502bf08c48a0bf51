"""The email that carries a turn file."""

import re
import textwrap
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid

from pbem.errors import PbemError
from pbem.files import slug
from pbem.instructions import INVITATION_EMAIL, TURN_EMAIL

TAG = "[pbem]"
"""Starts every subject, so that a mailbox can be searched and filtered for it."""

_POLICY = SMTP.clone(cte_type="7bit")
_ATOM = r"[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_ADDRESS = re.compile(rf"{_ATOM}(?:\.{_ATOM})*@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*")


@dataclass(frozen=True)
class Person:
    name: str
    address: str


@dataclass(frozen=True)
class Letter:
    """An outgoing file, and all that may be said about it in the open."""

    sender: Person
    recipient: Person
    game: str
    """The game's title."""
    thread: str
    """An id that both players share from the invitation on."""
    filename: str
    data: bytes
    invitation: bool = False


def compose(letter: Letter) -> EmailMessage:
    """A message to be sent now. Each has a new id, since providers drop a repeat of one they have seen."""
    message = _write(letter)
    stamp(message)
    return message


def draft(letter: Letter) -> bytes:
    """An `.eml` file that a mail program opens ready to send."""
    message = _write(letter)
    message["X-Unsent"] = "1"
    return message.as_bytes()


def new_message(sender: Person, recipient: Person, subject: str, body: str) -> EmailMessage:
    message = EmailMessage(_POLICY)
    message["From"] = _mailbox(sender)
    message["To"] = _mailbox(recipient)
    message["Subject"] = f"{TAG} {subject}"
    paragraphs = (part if part.startswith(" ") else _wrap(part) for part in body.strip().split("\n\n"))
    message.set_content("\n\n".join(paragraphs) + "\n")
    return message


def match_subject(game: str, thread: str) -> str:
    """Some mail programs keep a thread together only while its subject stays the same."""
    return f"{_one_line(game)} by email, match {slug(thread)[:8]}"


def stamp(message: EmailMessage) -> None:
    """Add the date and an id, neither of which tells where the player's computer is."""
    message["Date"] = formatdate(usegmt=True)
    message["Message-ID"] = make_msgid(domain=message["From"].addresses[0].domain)


def check_address(text: str) -> str:
    """An email address as a mail server wants it."""
    local, _, domain = text.strip().rpartition("@")
    try:
        address = f"{local}@{domain.encode('idna').decode().lower()}"
    except UnicodeError:
        address = ""
    if len(address) > 254 or "=?" in address or not _ADDRESS.fullmatch(address):
        raise PbemError(
            f"{text[:80]!r} is not an email address that pbem can write to.",
            "Give it in the form name@example.org, with no accents before the @.",
            reason="bad-address",
        )
    return address


def _write(letter: Letter) -> EmailMessage:
    game, thread = _one_line(letter.game), slug(letter.thread)
    filename = re.sub(r"[^A-Za-z0-9._-]", "-", letter.filename)
    body = (INVITATION_EMAIL if letter.invitation else TURN_EMAIL).format(
        sender=_one_line(letter.sender.name) or check_address(letter.sender.address),
        game=game,
        filename=filename,
        address=check_address(letter.recipient.address),
    )
    message = new_message(letter.sender, letter.recipient, match_subject(game, thread), body)
    message["In-Reply-To"] = message["References"] = f"<{thread}@pbem.invalid>"
    message.add_attachment(letter.data, "application", "octet-stream", filename=filename)
    return message


def _mailbox(person: Person) -> Address:
    local, _, domain = check_address(person.address).partition("@")
    return Address(_one_line(person.name), local, domain)


def _one_line(text: str) -> str:
    """Anyone's text, made fit for a header: `=?` would start an encoded word, which could hide anything."""
    visible = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(visible.replace("=?", "= ?").split())[:100]


def _wrap(paragraph: str) -> str:
    return textwrap.fill(paragraph, 72, break_long_words=False, break_on_hyphens=False)
