"""A player's keys, which all come from one secret."""

import os
from functools import cached_property

from cryptography.exceptions import InvalidSignature, InvalidTag
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from pbem.protocol.messages import Keys

_NONCE = 12


class Secret:
    """The 32 bytes that a player backs up."""

    def __init__(self, data: bytes | None = None) -> None:
        self.data = os.urandom(32) if data is None else data

    def derive(self, purpose: bytes) -> bytes:
        return HKDF(SHA256(), 32, None, b"pbem v1 " + purpose).derive(self.data)

    def sign(self, data: bytes) -> bytes:
        return self._signing.sign(data)

    @cached_property
    def decrypting(self) -> X25519PrivateKey:
        return X25519PrivateKey.from_private_bytes(self.derive(b"encryption key"))

    @cached_property
    def keys(self) -> Keys:
        return Keys(self.author, self.decrypting.public_key().public_bytes_raw())

    @cached_property
    def author(self) -> bytes:
        """The public signing key, which is much quicker to work out than both `keys`."""
        return self._signing.public_key().public_bytes_raw()

    @cached_property
    def _signing(self) -> Ed25519PrivateKey:
        return Ed25519PrivateKey.from_private_bytes(self.derive(b"signing key"))


def is_signed_by(key: bytes, signature: bytes, data: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, data)
    except (InvalidSignature, ValueError):
        return False
    return True


def passphrase_key(passphrase: str, salt: bytes) -> bytes:
    return Scrypt(salt, 32, n=2**17, r=8, p=1).derive(passphrase.encode("utf-8", "surrogatepass"))


def lock(key: bytes, data: bytes) -> bytes:
    """Encrypt something for oneself."""
    nonce = os.urandom(_NONCE)
    return nonce + ChaCha20Poly1305(key).encrypt(nonce, data, None)


def unlock(key: bytes, locked: bytes) -> bytes | None:
    """What `lock` was given, or None for the wrong key."""
    try:
        return ChaCha20Poly1305(key).decrypt(locked[:_NONCE], locked[_NONCE:], None)
    except (InvalidTag, ValueError):
        return None
