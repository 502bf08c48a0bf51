"""The work of `pbem watch`, in a thread, for as long as the page is open."""

import threading
from contextlib import closing
from dataclasses import dataclass, field
from typing import Literal

from pbem.app.accounts import Account, account_of
from pbem.app.homes import Home
from pbem.app.syncing import MailSync, Round
from pbem.app.watching import Outage
from pbem.errors import PbemError
from pbem.page.news import News, fault_news, news_of
from pbem.page.wording import Json, error_json, explained

INTERVAL = 60
"""Seconds between looks, besides when the server tells of new mail."""


class _Stopped(Exception):
    pass


@dataclass
class _Watch:
    account: Account
    state: Literal["connecting", "watching", "retrying", "stopped"] = "connecting"
    fault: PbemError | None = None
    is_wanted: bool = True
    told: set[str] = field(default_factory=set)
    """The errors of the last round, which the next may well meet again."""

    def stop_if_unwanted(self, _: str = "") -> None:
        if not self.is_wanted:
            raise _Stopped


class Watcher:
    def __init__(self, news: News) -> None:
        self._news = news
        self._watch: _Watch | None = None
        self._lock = threading.RLock()

    @property
    def status(self) -> Json | None:
        """None with no account."""
        if (watch := self._watch) is None:
            return None
        fault = watch.fault and error_json(watch.fault)
        return {"address": watch.account.address, "state": watch.state, "error": fault}

    def follow(self, home: Home) -> None:
        """Watch the home's account, if that is not being done. A refused login is not tried again."""
        try:
            account = account_of(home)
            if account:
                home.unlock()
        except (PbemError, OSError):  # The screens for keys and mail say what is wrong.
            account = None
        with self._lock:
            if self._watch and self._watch.account == account:
                return
            self.stop()
            if account:
                self._watch = _Watch(account)
                threading.Thread(target=self._run, args=[home, self._watch], daemon=True).start()

    def stop(self) -> None:
        """A wait for mail cannot be broken off, so the thread ends as it begins its next search."""
        with self._lock:
            if self._watch:
                self._watch.is_wanted = False
            self._watch = None

    def _run(self, home: Home, watch: _Watch) -> None:
        try:
            with closing(MailSync(home, progress=watch.stop_if_unwanted).watch(INTERVAL)) as reports:
                for report in reports:
                    if isinstance(report, Outage):
                        watch.state, watch.fault = "retrying", explained(report.error)
                    else:
                        watch.state, watch.fault = "watching", None
                        self._news.add(*news_of_round(report, watch.told))
                        watch.told = {error.message for error in report.errors}
                    watch.stop_if_unwanted()
        except _Stopped:
            return
        except Exception as error:
            watch.state, watch.fault = "stopped", explained(error)
            if watch.is_wanted:
                self._news.add(fault_news(watch.fault))


def news_of_round(round: Round, told: set[str]) -> list[Json]:
    news = list(news_of(round.incoming))
    for delivery in round.deliveries:
        if delivery.signed and delivery.mailed:
            news.append({"summary": f"A reply needed no decision of yours, and has gone to {delivery.to}."})
    for match, reason in round.unanswered:
        news.append({"summary": f"Your opponent's dice wait for you: {reason}.", "match": match.name})
    news += ({"summary": warning, "match": match.name} for match, warning in round.time_warnings)
    return news + [fault_news(error) for error in round.errors if error.message not in told]
