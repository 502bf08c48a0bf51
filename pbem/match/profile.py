"""Who plays on this computer: their keys, and those of their opponents."""

import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.errors import PbemError
from pbem.match.people import Contacts
from pbem.next_steps import Action

if TYPE_CHECKING:
    from pbem.match.identity import Identity
    from pbem.protocol.keys import Secret


def passphrase_from_environment() -> str:
    if passphrase := os.environ.get("PBEM_PASSPHRASE"):
        return passphrase
    raise PbemError(
        "Your identity has a passphrase, and there is no terminal to ask for it.",
        "Set PBEM_PASSPHRASE, or run the command in a terminal.",
        reason="wrong-passphrase",
    )


class Profile:
    def __init__(
        self,
        folder: Path | None = None,
        ask_passphrase: Callable[[], str] = passphrase_from_environment,
    ) -> None:
        """By default `$PBEM_HOME`, or else the system's folder for a user's data."""
        self.folder = (folder or _default_folder()).absolute()
        self.contacts = Contacts(self.folder / "contacts")
        self.identity_file = self.folder / "identity.json"
        self._ask_passphrase = ask_passphrase

    @cached_property
    def shown_folder(self) -> Path | None:
        """Where the files go that a player opens, if the home is the system's, which its dialogs hide."""
        from platformdirs import user_documents_path

        if self.folder != _system_folder():
            return None
        return (user_documents_path() if user_documents_path().is_dir() else Path.home()) / "pbem-matches"

    def require_identity(self) -> None:
        if not self.identity_file.exists():
            raise PbemError(
                "You have no identity yet.",
                Action.CREATE_IDENTITY("Make one,") + Action.RESTORE_IDENTITY("or restore it."),
                reason="no-identity",
            )

    @cached_property
    def identity(self) -> "Identity":
        from pbem.match.identity import Identity

        self.require_identity()
        return Identity.load(self.identity_file)

    @cached_property
    def secret(self) -> "Secret":
        return self.identity.unlock(self._ask_passphrase)

    def unlock(self) -> "Secret":
        """Ask for any passphrase now, and not when something is first signed."""
        return self.secret

    def adopt(self, identity: "Identity") -> None:
        """Make this the home's identity. Other keys are never overwritten."""
        if self.identity_file.exists() and self.identity.keys != identity.keys:
            raise PbemError(
                f"{self.folder} already has the identity of {self.identity.name} <{self.identity.email}>.",
                "Keep it: your matches depend on it. For a second player, set PBEM_HOME to another folder.",
                reason="identity-exists",
            )
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        identity.save(self.identity_file)
        self.__dict__["identity"] = identity


def _default_folder() -> Path:
    if chosen := os.environ.get("PBEM_HOME"):
        return Path(chosen).expanduser()
    return _system_folder()


def _system_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("pbem", appauthor=False)
