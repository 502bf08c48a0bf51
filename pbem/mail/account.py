"""A player's mail account, as kept in the home folder. It says where the secret is, and never holds it."""

import re
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from pbem.errors import PbemError, WrongUsage
from pbem.files import decode_text, read_file, write_file
from pbem.mail.providers import Provider, provider_at, provider_of
from pbem.next_steps import Action

_SERVER = re.compile(r"(?:(?P<scheme>[a-z]+)://)?(?P<host>[a-z0-9][a-z0-9.-]*)(?::(?P<port>[0-9]{1,5}))?/?")
_PORTS = {"imaps": 993, "imap": 143, "smtps": 465, "smtp": 587}

SecretSource = Literal["keyring", "environment", "password-command", "token-command"]


class Server(Struct, frozen=True, forbid_unknown_fields=True):
    host: str
    port: int
    starttls: bool
    """Whether TLS starts after the greeting rather than at once. There is no way to do without it."""

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


class Account(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    address: str
    user: str
    imap: Server
    smtp: Server
    secret: SecretSource
    command: str = ""
    ca_file: str = ""
    """Certificates to trust in place of the system's."""

    @property
    def provider(self) -> Provider | None:
        return provider_at(self.smtp.host) or provider_of(self.address)

    @property
    def uses_token(self) -> bool:
        return self.secret == "token-command"


def parse_server(text: str, protocol: Literal["imap", "smtp"]) -> Server:
    """Read `host` or `host:port`. On an unusual port, `imaps://` or `imap://` says when TLS starts."""
    found = _SERVER.fullmatch(text.strip().lower())
    if (
        not found
        or found["scheme"] not in (None, protocol, f"{protocol}s")
        or not 0 < int(found["port"] or 1) < 2**16
        or not all(0 < len(label) < 64 for label in found["host"].removesuffix(".").split("."))
    ):
        raise WrongUsage(
            f"{text!r} is not the name of an {protocol.upper()} server.",
            f"Write it like {protocol}.example.org or {protocol}.example.org:{_PORTS[protocol + 's']}.",
        )
    port = int(found["port"] or _PORTS[found["scheme"] or {"imap": "imaps", "smtp": "smtp"}[protocol]])
    starttls = found["scheme"] == protocol if found["scheme"] else port != _PORTS[f"{protocol}s"]
    return Server(found["host"], port, starttls)


def mail_folder(home: Path) -> Path:
    return home / "mail"


def load_account(home: Path) -> Account | None:
    path = _path(home)
    try:
        return msgspec.json.decode(decode_text(read_file(path, 2**20)), type=Account)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise PbemError(
            f"The mail settings in {path} cannot be read: {error}.",
            Action.SET_UP_MAIL("Set the account up again."),
            reason="bad-account",
        ) from error


def require_account(home: Path) -> Account:
    account = load_account(home)
    if account is None:
        raise PbemError(
            "No mail account is set up.",
            Action.SET_UP_MAIL("Set one up,")
            + Action.SEND("or send your files by hand")
            + Action.RECEIVE("and take in your opponent's."),
            reason="no-account",
        )
    return account


def save_account(home: Path, account: Account) -> None:
    write_file(_path(home), msgspec.json.format(msgspec.json.encode(account)) + b"\n", private=True)


def remove_account(home: Path) -> None:
    _path(home).unlink(missing_ok=True)


def _path(home: Path) -> Path:
    return mail_folder(home) / "account.json"
