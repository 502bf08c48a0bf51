"""Names, addresses, and the keys pinned to them."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct

from pbem.errors import PbemError, WrongUsage
from pbem.files import write_file
from pbem.next_steps import Action
from pbem.protocol.messages import Referee

_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)*")


def checked_name(name: str) -> str:
    name = " ".join(name.split())
    if not name or len(name) > 80 or not name.isprintable():
        raise PbemError(
            f"{name[:80]!r} cannot be a player's name.", "A name is 1 to 80 characters that can be printed."
        )
    return name


def checked_address(email: str) -> str:
    email = email.strip()
    if len(email) > 254 or not _ADDRESS.fullmatch(email):
        raise PbemError(f"{email[:80]!r} is not an email address.", "Write it like player@example.org.")
    return email


def read_referee(text: str) -> Referee:
    """A fingerprint, after a name and an address or either or neither."""
    found = re.fullmatch(
        r"(|.*?[\s>,:])((?:[0-9a-f][\s:-]*){32})", " ".join(text.split())[:600].rstrip("."), re.I
    )
    who = re.sub(r"\W*\b(your )?fingerprint\W*$", "", found[1], flags=re.I) if found else ""
    if not found or re.search(r"(^|\s)[0-9a-f]{4}\s$", who):
        raise WrongUsage(
            f"{text[:80]!r} does not end in a fingerprint, which has 32 digits.",
            Action.SHOW_FINGERPRINTS("The referee can look theirs up.")
            + "Write it like: Club referee <referee@example.org> 1a2b 3c4d 5e6f 7a8b 9c0d 1e2f 3a4b 5c6d",
        )
    address = _ADDRESS.search(who)
    name = (who.replace(address[0], "") if address else who).strip(' <>,:"')
    fingerprint = bytes.fromhex(re.sub(r"[\s:-]", "", found[2])).hex(" ", 2)
    return Referee(name and checked_name(name), checked_address(address[0]) if address else "", fingerprint)


class Contact(Struct, frozen=True):
    email: str
    name: str
    fingerprint: str
    verified: bool = False
    """Whether the players have compared the fingerprint by another channel."""


class Contacts:
    """One file for each address, so that two commands at once cannot lose each other's change."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, email: str) -> Contact | None:
        path = self._path(email)
        return self._read(path) if path.exists() else None

    def all(self) -> list[Contact]:
        return sorted(map(self._read, self._folder.glob("*.json")), key=lambda contact: contact.email)

    def is_verified(self, fingerprint: str) -> bool:
        return any(contact.verified and contact.fingerprint == fingerprint for contact in self.all())

    def check(self, email: str, fingerprint: str) -> None:
        known = self.get(email)
        if known and known.fingerprint != fingerprint:
            raise PbemError(
                f"The file is signed with other keys than {email} used before.",
                f"Ask them, not by email, whether their fingerprint is now {fingerprint}."
                + Action.FORGET_KEYS("If it is, drop their old keys,", email)
                + "and try again.",
                reason="changed-keys",
            )

    def pin(self, email: str, name: str, fingerprint: str) -> None:
        self.check(email, fingerprint)
        if not self.get(email):
            self._write(Contact(email, name, fingerprint))

    def trust(self, fingerprint: str) -> Contact:
        """Record that an opponent has read out this fingerprint."""
        digits = re.sub(r"[\s:-]", "", fingerprint).lower()
        for contact in self.all():
            if contact.fingerprint.replace(" ", "") == digits:
                self._write(msgspec.structs.replace(contact, verified=True))
                return contact
        raise PbemError(
            "None of your opponents has that fingerprint.",
            "Check all 32 digits. If they are right, someone else is between you: do not play that match.",
            reason="wrong-fingerprint",
        )

    def forget(self, email: str) -> None:
        if not self._path(email).exists():
            raise PbemError(
                f"No keys are pinned for {email}.", Action.SHOW_FINGERPRINTS("List your opponents.")
            )
        self._path(email).unlink()

    def _read(self, path: Path) -> Contact:
        try:
            return msgspec.json.decode(path.read_bytes(), type=Contact)
        except msgspec.DecodeError as error:
            raise PbemError(f"{path} is damaged.", "Delete it, then compare fingerprints again.") from error

    def _write(self, contact: Contact) -> None:
        write_file(self._path(contact.email), msgspec.json.encode(contact), private=True)

    def _path(self, email: str) -> Path:
        """The first release filed a@straße.de as a@strasse.de. Such a file is moved when either is named."""
        shared = self._file(email.strip().casefold())
        if "ss" in email.casefold() or not email.isascii():
            with suppress(OSError, PbemError):
                shared.rename(self._file(self._read(shared).email.strip().lower()))
        return self._file(email.strip().lower())

    def _file(self, address: str) -> Path:
        return self._folder / f"{hashlib.sha256(address.encode()).hexdigest()[:32]}.json"
