"""The file around a signed message: readable for an invitation, and otherwise encrypted to both players."""

import os
from collections.abc import Callable, Sequence

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from pbem.next_steps import Action
from pbem.protocol.armour import armour, unarmour
from pbem.protocol.faults import ASK_AGAIN, BadFile
from pbem.protocol.keys import Secret
from pbem.protocol.messages import FORMAT, Keys
from pbem.protocol.signed import NO_MATCH, Signed

MOST_MESSAGES = 2000

_MAGIC = b"pbem"
_READABLE = {1: _MAGIC + bytes((1, 0)), 2: _MAGIC + bytes((2, 2))}
_ENCRYPTED = _MAGIC + bytes((1, 1))
_BUNDLE = _MAGIC + bytes((2, 3))
_LENGTH = 4
_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)
_INFO = b"pbem v1 content key"
_WRAPPED = 80
_NONCE = bytes(12)  # Each content key encrypts one file.


def readable_file(signed: Signed, format: int = 1) -> str:
    return armour(_READABLE[format] + signed.data)


def encrypted_file(signed: Signed, readers: tuple[Keys, Keys]) -> str:
    """A file of format 1, which holds one message."""
    return _encrypt(_ENCRYPTED, signed.data, readers)


def bundle_file(messages: Sequence[Signed], readers: tuple[Keys, Keys]) -> str:
    """A file of format 2, which holds one author's messages in order."""
    parts = (len(signed.data).to_bytes(_LENGTH) + signed.data for signed in messages)
    return _encrypt(_BUNDLE, b"".join(parts), readers)


def check_reader(keys: Keys) -> None:
    """Refuse keys that nothing can be encrypted to."""
    _wrap(bytes(32), keys)


def open_file(text: str, secret: Callable[[], Secret]) -> list[Signed]:
    """The messages in a file, with their signatures checked. An invitation needs no secret."""
    data = unarmour(text)
    kind = data[: len(_ENCRYPTED)]
    if kind == _ENCRYPTED:
        return [Signed.read(_decrypt(data, secret()))]
    if kind == _BUNDLE:
        return _unbundle(_decrypt(data, secret()))
    if kind not in _READABLE.values():
        raise unknown_format(data[4] if data.startswith(_MAGIC) and len(data) > 4 else "unknown")
    signed = Signed.read(data[len(kind) :])
    if signed.match != NO_MATCH:
        raise BadFile("The file is not encrypted, and is no invitation.", ASK_AGAIN, reason="malformed")
    return [signed]


def unknown_format(format: int | str) -> BadFile:
    return BadFile(
        f"The file is in format {format}, and is of no kind that this pbem reads in formats 1 to {FORMAT}.",
        "Upgrade pbem.",
        reason="unknown-format",
    )


def _encrypt(kind: bytes, plain: bytes, readers: tuple[Keys, Keys]) -> str:
    key = os.urandom(32)
    head = kind + b"".join(_wrap(key, reader) for reader in readers)
    return armour(head + ChaCha20Poly1305(key).encrypt(_NONCE, plain, head))


def _unbundle(plain: bytes) -> list[Signed]:
    messages: list[Signed] = []
    end = 0
    while end < len(plain):
        if len(messages) == MOST_MESSAGES:
            raise BadFile(
                f"The file holds more than {MOST_MESSAGES:,} messages.", ASK_AGAIN, reason="too-large"
            )
        start = end + _LENGTH
        end = start + int.from_bytes(plain[end:start])
        if end > len(plain):
            raise BadFile("The file ends in the middle of a message.", ASK_AGAIN, reason="malformed")
        messages.append(Signed.read(plain[start:end]))
    if len({(signed.match, signed.author) for signed in messages}) != 1:
        raise BadFile(
            "The file does not hold one player's messages of one match.", ASK_AGAIN, reason="malformed"
        )
    return messages


def _wrap(key: bytes, reader: Keys) -> bytes:
    try:
        return _SUITE.encrypt(key, X25519PublicKey.from_public_bytes(reader.encryption), _INFO)
    except ValueError as error:
        raise BadFile(
            "The sender's encryption key is not a usable one.",
            "Ask them which program wrote the file.",
            reason="malformed",
        ) from error


def _decrypt(data: bytes, secret: Secret) -> bytes:
    body = len(_ENCRYPTED) + 2 * _WRAPPED
    for start in range(len(_ENCRYPTED), body, _WRAPPED):
        try:
            key = _SUITE.decrypt(data[start : start + _WRAPPED], secret.decrypting, _INFO)
        except (InvalidTag, ValueError):
            continue
        try:
            return ChaCha20Poly1305(key).decrypt(_NONCE, data[body:], data[:body])
        except (InvalidTag, ValueError) as error:
            raise BadFile(
                "The file was altered after it was written: its checksum fits, but its encryption does not.",
                ASK_AGAIN,
                reason="altered",
            ) from error
    raise BadFile(
        "The file is not encrypted to your key: it is for another player, or was altered.",
        "Check that it was meant for you."
        + Action.RESTORE_IDENTITY("On a new computer, restore your keys from their backup."),
        reason="not-for-you",
    )
