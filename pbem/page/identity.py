"""The player's keys, and those of their opponents."""

from dataclasses import asdict

from msgspec import Struct

from pbem.app import identity
from pbem.app.homes import Home
from pbem.errors import PbemError
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json, error_json

routes = Routes()


class Passphrase(Struct):
    passphrase: str = ""


class NewIdentity(Struct):
    name: str
    email: str
    passphrase: str = ""


class Backup(Struct):
    file: str
    passphrase: str = ""


class Change(Struct):
    old: str = ""
    new: str = ""


class Trust(Struct):
    fingerprint: str


class Forget(Struct):
    email: str


@routes.get("/identity")
def show(call: Call) -> Json:
    try:
        keyring = identity.keyring_of(Home(call.home.folder))  # A command may have changed it.
    except PbemError as error:
        return {
            "me": None,
            "locked": False,
            "error": None if error.reason == "no-identity" else error_json(error),
        }
    return {
        "me": asdict(keyring) | {"folder": str(keyring.folder)},
        "locked": _is_locked(call.home),
        "error": None,
    }


@routes.post("/identity")
def create(call: Call) -> None:
    new = call.body(NewIdentity)
    identity.create_identity(call.home, new.name, new.email, new.passphrase)
    call.window.unlock(new.passphrase)


@routes.post("/identity/unlock")
def unlock(call: Call) -> None:
    call.window.unlock(call.body(Passphrase).passphrase)


@routes.get("/identity/backup")
def back_up(call: Call) -> File:
    return File.written_by(lambda folder: identity.back_up_identity(Home(call.home.folder), folder))


@routes.post("/identity/restore")
def restore(call: Call) -> None:
    backup = call.body(Backup)
    try:
        identity.restore_identity(Home(call.home.folder), call.upload(backup.file), lambda: backup.passphrase)
    finally:
        call.window.uploads.discard(backup.file)
    call.window.unlock(backup.passphrase)


@routes.post("/identity/passphrase")
def change_passphrase(call: Call) -> None:
    change = call.body(Change)
    identity.change_passphrase(Home(call.home.folder, lambda: change.old), lambda: change.new)
    call.window.unlock(change.new)


@routes.post("/identity/trust")
def trust(call: Call) -> object:
    return identity.trust_fingerprint(call.home, call.body(Trust).fingerprint)


@routes.post("/identity/forget")
def forget(call: Call) -> None:
    identity.forget_keys(call.home, call.body(Forget).email)


def _is_locked(home: Home) -> bool:
    try:
        home.unlock()
    except PbemError as error:
        if error.reason != "wrong-passphrase":
            raise
        return True
    return False
