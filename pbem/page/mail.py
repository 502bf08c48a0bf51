"""The mail account. A login that comes from a command is left to the terminal: the page runs none."""

from typing import Literal

from msgspec import Struct

from pbem.app import accounts
from pbem.app.kept_files import keep_copy
from pbem.app.syncing import MailSync
from pbem.errors import PbemError
from pbem.page.routes import Call, Routes
from pbem.page.watcher import news_of_round
from pbem.page.wording import Json, error_json, step_json

routes = Routes()


class Settings(Struct):
    address: str
    source: Literal["keyring", "environment"] = "keyring"
    password: str = ""
    imap: str = ""
    smtp: str = ""
    user: str = ""
    certificate: str = ""


class Fetch(Struct):
    everything: bool = False


@routes.get("/mail")
def show(call: Call) -> Json | None:
    account = accounts.account_of(call.home)
    if account is None:
        return None
    return {"address": account.address, "imap": str(account.imap), "smtp": str(account.smtp)}


@routes.get("/mail/provider")
def provider(call: Call) -> Json:
    advice = accounts.provider_advice(call.query.get("address", ""))
    return {
        "known": advice is not None,
        "advice": step_json(advice or ""),
        "variable": accounts.PASSWORD_VARIABLE,
    }


@routes.post("/mail")
def set_up(call: Call) -> None:
    given, home = call.body(Settings), call.home
    if given.source == "keyring" and not given.password:
        raise PbemError("No password was given.", "Type your mail password, or the app password for pbem.")
    account = accounts.plan_account(
        home,
        given.address,
        imap=given.imap,
        smtp=given.smtp,
        user=given.user,
        source=given.source,
        ca_file=keep_copy(home, call.upload(given.certificate)) if given.certificate else None,
    )
    accounts.keep_account(home, account, given.password if given.source == "keyring" else None)
    _watch_afresh(call)


@routes.post("/mail/check")
def check(call: Call) -> Json:
    steps: list[str] = []
    try:
        for step in accounts.check_mail(call.home):
            steps.append(step)
    except PbemError as error:
        return {"steps": steps, "error": error_json(error)}
    _watch_afresh(call)
    return {"steps": steps, "error": None}


@routes.post("/mail/fetch")
def fetch(call: Call) -> list[Json]:
    return news_of_round(MailSync(call.home).once(everything=call.body(Fetch).everything), told=set())


@routes.post("/mail/remove")
def remove(call: Call) -> None:
    accounts.remove_mail(call.home)
    _watch_afresh(call)


def _watch_afresh(call: Call) -> None:
    """The settings may be the same, and only the password new."""
    call.window.watcher.stop()
    call.window.keep_watch()
