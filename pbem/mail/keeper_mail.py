"""Calls to a dice keeper that has only a mailbox, and its replies."""

import base64
import binascii
import re
from email import message_from_bytes
from email.errors import MessageError
from email.message import EmailMessage
from email.policy import SMTP
from hashlib import sha256
from typing import NamedTuple

from pbem.errors import PbemError
from pbem.mail.compose import Person, check_address, new_message, stamp

CALL = "[pbem-keeper-call]"
REPLY = "[pbem-keeper-reply]"
"""One word each, which a search for turns does not find."""

_ABOUT = "pbem wrote this for a roll of dice. It holds only keys and hashes, and needs nothing from you."
_BLOCK = re.compile(r"BEGIN KEEPER DATA([A-Za-z0-9+/=\s]*)END KEEPER DATA")


class Note(NamedTuple):
    sender: str
    data: bytes


def call_id(call: bytes) -> str:
    """The same call has the same id, so a reply that came late is found when it is next made."""
    return sha256(call).hexdigest()[:24]


def call_message(sender: str, keeper: str, call: bytes) -> EmailMessage:
    return _message(sender, keeper, f"{CALL} {call_id(call)}", call, "auto-generated")


def reply_message(keeper: str, call: Note, reply: bytes) -> EmailMessage:
    """To the address that asked, whatever other headers the call had."""
    return _message(keeper, call.sender, f"{REPLY} {call_id(call.data)}", reply, "auto-replied")


def read_note(data: bytes, tag: str) -> Note | None:
    """What an email carries, unless it is a bounce, a forward or anything else that should get no answer."""
    try:
        message = message_from_bytes(data, policy=SMTP)
        senders = [address for header in message.get_all("From", []) for address in header.addresses]
        body = message.get_body(("plain",))
        block = _BLOCK.search(body.get_content()) if body else None
        if not block or len(senders) != 1 or not str(message["Subject"]).startswith(tag):
            return None
        return Note(check_address(senders[0].addr_spec), base64.b64decode(block[1]))
    except (PbemError, MessageError, binascii.Error, LookupError, ValueError, AttributeError, RecursionError):
        return None


def _message(sender: str, recipient: str, subject: str, data: bytes, how: str) -> EmailMessage:
    lines = ("BEGIN KEEPER DATA", *base64.encodebytes(data).decode().split(), "END KEEPER DATA")
    block = "\n".join(f" {line}" for line in lines)
    message = new_message(Person("", sender), Person("", recipient), "", f"{_ABOUT}\n\n{block}")
    message.replace_header("Subject", subject)
    message["Auto-Submitted"] = how
    stamp(message)
    return message
