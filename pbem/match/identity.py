"""A player's identity as it is stored. A backup is the same file."""

import os
import unicodedata
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec import Struct

from pbem.errors import PbemError
from pbem.files import decode_text, read_file, write_file
from pbem.match.people import checked_address, checked_name
from pbem.next_steps import Action
from pbem.protocol.keys import Secret, lock, passphrase_key, unlock
from pbem.protocol.messages import Keys

FORMAT = 1

_WRONG_SECRET = "The identity is damaged: its secret does not give its keys."


class _Version(Struct):
    pbem_identity: int


class Identity(Struct, frozen=True, omit_defaults=True):
    pbem_identity: int
    name: str
    email: str
    keys: Keys
    secret: bytes
    salt: bytes = b""
    """Present when `secret` is encrypted under a passphrase."""

    @classmethod
    def create(cls, name: str, email: str, secret: Secret, passphrase: str = "") -> "Identity":
        salt = os.urandom(16) if passphrase else b""
        stored = lock(_key(passphrase, salt), secret.data) if passphrase else secret.data
        return cls(FORMAT, checked_name(name), checked_address(email), secret.keys, stored, salt)

    @classmethod
    def load(cls, path: Path) -> "Identity":
        text = decode_text(read_file(path, 2**20))
        try:
            version = msgspec.json.decode(text, type=_Version).pbem_identity
            if version != FORMAT:
                raise PbemError(
                    f"{path} is an identity in format {version}, which is newer.", "Upgrade pbem."
                )
            return msgspec.json.decode(text, type=cls)
        except (msgspec.DecodeError, RecursionError) as error:
            raise _damaged(f"{path} is not an identity file, or is damaged.") from error

    def save(self, path: Path) -> None:
        write_file(path, msgspec.json.format(msgspec.json.encode(self)) + b"\n", private=True)

    def unlock(self, ask_passphrase: Callable[[], str]) -> Secret:
        data = unlock(_key(ask_passphrase(), self.salt), self.secret) if self.salt else self.secret
        if data is None:
            raise PbemError("That is not your passphrase.", "Try again.", reason="wrong-passphrase")
        secret = Secret(data)
        if secret.author != self.keys.signing:
            raise _damaged(_WRONG_SECRET)
        return secret

    def check(self, ask_passphrase: Callable[[], str]) -> None:
        """Refuse one from outside unless its secret gives both its keys."""
        if self.unlock(ask_passphrase).keys != self.keys:
            raise _damaged(_WRONG_SECRET)


def _key(passphrase: str, salt: bytes) -> bytes:
    return passphrase_key(unicodedata.normalize("NFKC", passphrase), salt)


def _damaged(message: str) -> PbemError:
    return PbemError(message, Action.RESTORE_IDENTITY("Restore your keys from a backup of them."))
