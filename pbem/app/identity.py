"""A player's keys, and those of their opponents."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pbem.errors import PbemError
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.match.people import Contact
from pbem.next_steps import Action
from pbem.protocol.keys import Secret


@dataclass(frozen=True)
class Keyring:
    """All that may be shown of an identity."""

    name: str
    email: str
    fingerprint: str
    has_passphrase: bool
    folder: Path
    opponents: list[Contact]


def keyring_of(home: Home) -> Keyring:
    me = home.identity
    return Keyring(me.name, me.email, me.keys.fingerprint, bool(me.salt), home.folder, home.contacts.all())


def create_identity(home: Home, name: str, email: str, passphrase: str = "") -> Keyring:
    home.adopt(Identity.create(name, email, Secret(), passphrase))
    return keyring_of(home)


def back_up_identity(home: Home, file: Path) -> Path:
    """Write the keys to a file, or into a folder. Nothing else is ever overwritten."""
    identity = home.identity
    if file.is_dir():
        file /= "pbem-identity.json"
    if file.exists() and not _holds(file, identity):
        raise PbemError(f"{file} exists, and is not a backup of these keys.", "Choose another name.")
    identity.save(file)
    return file


def restore_identity(home: Home, file: Path, ask_passphrase: Callable[[], str]) -> Keyring:
    """Take the keys from a backup. A damaged identity in their place is set aside."""
    identity = Identity.load(file)
    identity.check(ask_passphrase)
    if home.identity_file.exists() and not _load(home.identity_file):
        home.identity_file.replace(home.identity_file.with_suffix(f".damaged-{os.urandom(3).hex()}"))
    home.adopt(identity)
    return keyring_of(home)


def change_passphrase(home: Home, choose: Callable[[], str]) -> None:
    """Once the old one has been checked, `choose` gives the new one, or nothing to do without."""
    old, secret = home.identity, home.secret
    home.adopt(Identity.create(old.name, old.email, secret, choose()))


def trust_fingerprint(home: Home, fingerprint: str) -> Contact:
    """Record the fingerprint that an opponent has read out."""
    digits = "".join(filter(str.isalnum, fingerprint)).lower()
    if digits == home.identity.keys.fingerprint.replace(" ", ""):
        raise PbemError(
            "That is your own fingerprint.",
            "Read it to your opponent," + Action.TRUST("and give the one that they read to you."),
            reason="wrong-fingerprint",
        )
    return home.contacts.trust(fingerprint)


def forget_keys(home: Home, email: str) -> None:
    home.contacts.forget(email)


def _holds(file: Path, identity: Identity) -> bool:
    found = _load(file)
    return found is not None and found.keys == identity.keys


def _load(file: Path) -> Identity | None:
    try:
        return Identity.load(file)
    except PbemError:
        return None
