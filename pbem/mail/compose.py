"""The email that carries a turn file."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid

from pbem.errors import PbemError
from pbem.files import slug
from pbem.instructions import INVITATION_EMAIL, PASTED_INVITATION, PASTED_TURN_EMAIL, TURN_EMAIL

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
    automatic: bool = False
    """It was signed with nobody present."""


def compose(letter: Letter) -> EmailMessage:
    """A message to be sent now. Each has a new id, since providers drop a repeat of one they have seen."""
    message = _write(letter)
    stamp(message)
    if letter.automatic:  # So that an out-of-office notice does not answer it. Exchange heeds the second.
        message["Auto-Submitted"] = "auto-replied"
        message["X-Auto-Response-Suppress"] = "OOF, AutoReply"
    return message


def draft(letter: Letter) -> bytes:
    """An `.eml` file that Outlook and Thunderbird open ready to send."""
    message = _write(letter)
    message["X-Unsent"] = "1"
    return message.as_bytes()


def pasteable(letters: Sequence[Letter]) -> str:
    """The body of a message that holds the files themselves, for where a draft cannot be opened."""
    text = PASTED_INVITATION if letters[0].invitation else PASTED_TURN_EMAIL
    return "\n".join([_wrap_body(_fill(text, letters[0])), *(letter.data.decode() for letter in letters)])


def subject_of(letter: Letter) -> str:
    return f"{TAG} {match_subject(letter.game, letter.thread)}"


def new_message(sender: Person, recipient: Person, subject: str, body: str) -> EmailMessage:
    message = EmailMessage(_POLICY)
    message["From"] = _mailbox(sender)
    message["To"] = _mailbox(recipient)
    message["Subject"] = f"{TAG} {subject}"
    message.set_content(_wrap_body(body))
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
        address = f"{local}@{_ascii_domain(domain)}"
    except UnicodeError:
        address = ""
    if len(address) > 254 or "=?" in address or not _ADDRESS.fullmatch(address):
        raise PbemError(
            f"{text[:80]!r} is not an email address that pbem can write to.",
            "Give it in the form name@example.org, with no accents before the @.",
            reason="bad-address",
        )
    return address


def _ascii_domain(domain: str) -> str:
    """Python's own codec follows the rules of 2003, by which straße.de is strasse.de, which is another's."""
    if domain.isascii():
        return domain.encode("idna").decode().lower()

    import idna

    return idna.encode(domain, uts46=True).decode()


def _fill(text: str, letter: Letter) -> str:
    return text.format(
        sender=_one_line(letter.sender.name) or check_address(letter.sender.address),
        game=_one_line(letter.game),
        filename=_filename(letter),
        address=check_address(letter.recipient.address),
    )


def _filename(letter: Letter) -> str:
    return re.sub(r"[^A-Za-z0-9._-]", "-", letter.filename)


def _write(letter: Letter) -> EmailMessage:
    body, thread = _fill(INVITATION_EMAIL if letter.invitation else TURN_EMAIL, letter), slug(letter.thread)
    message = new_message(letter.sender, letter.recipient, match_subject(letter.game, thread), body)
    message["In-Reply-To"] = message["References"] = f"<{thread}@pbem.invalid>"
    message.add_attachment(letter.data, "application", "octet-stream", filename=_filename(letter))
    return message


def _mailbox(person: Person) -> Address:
    local, _, domain = check_address(person.address).partition("@")
    return Address(_one_line(person.name), local, domain)


def _one_line(text: str) -> str:
    """Anyone's text, made fit for a header: `=?` would start an encoded word, which could hide anything."""
    visible = "".join(letter if letter.isprintable() else " " for letter in text)
    return " ".join(visible.replace("=?", "= ?").split())[:100]


def _wrap_body(body: str) -> str:
    """An indented paragraph stays as it is."""
    wrap = textwrap.TextWrapper(72, break_long_words=False, break_on_hyphens=False).fill
    return (
        "\n\n".join(part if part.startswith(" ") else wrap(part) for part in body.strip().split("\n\n"))
        + "\n"
    )
