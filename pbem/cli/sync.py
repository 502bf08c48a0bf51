"""`pbem sync` and `pbem watch`."""

import json
import os
import subprocess
import time
from dataclasses import dataclass, field
from typing import Any

import click

from pbem.cli.commands import spell
from pbem.cli.homes import open_home
from pbem.cli.output import (
    emit,
    error_json,
    json_option,
    match_option,
    say,
    say_next,
    wants_json,
    warn,
    working,
)
from pbem.cli.post import mail
from pbem.cli.receipts import bounced, follow_up, receipts_json, say_receipt
from pbem.errors import PbemError, TryAgain
from pbem.mail.account import Account, require_account
from pbem.mail.bookmarks import Bookmarks
from pbem.mail.finding import find_turns
from pbem.mail.findings import Findings
from pbem.mail.imap import Mailbox, open_mailbox
from pbem.mail.sending import file_copies
from pbem.match.draft import answer_unattended
from pbem.match.home import Home
from pbem.match.match import Match
from pbem.match.pending import pending_notes
from pbem.match.received import Received
from pbem.match.receiving import receive
from pbem.match.status import status_of
from pbem.rules import CannotJudge

_LONGEST_PAUSE = 300


@click.command("sync")
@click.option("--all", "everything", is_flag=True, help="Search every folder again from the start.")
@match_option
@json_option
def sync_command(everything: bool, match_name: str | None) -> None:
    """Fetch and verify new turns, answer dice, and send what waits.

    It accepts nothing for you, and leaves your other mail untouched and unread. With -m it still fetches
    for every match, and sends for that one only.
    """
    home = open_home()
    account = require_account(home.folder)
    home.secret  # noqa: B018 (Asks for any passphrase before a connection is open.)
    with open_mailbox(account) as mailbox:
        round = _Round(home, account, match_name)
        round.run(mailbox, everything=everything)
    report = round.report()
    if not round.receipts:
        say("No new turns.")
        matches = [match for match in round.matches() if not match.result]
        say_next(status_of(matches[0]).next if len(matches) == 1 else "`pbem status` lists your matches.")
    emit(report)
    errors = [*round.errors, *(receipt.error for receipt in round.receipts if receipt.error)]
    if errors:
        click.get_current_context().exit(errors[0].exit_code)


@click.command("watch")
@click.option("--on-move", metavar="COMMAND", help="Run this when a match needs you; PBEM_MATCH names it.")
@click.option(
    "--interval",
    type=click.FloatRange(1, 1500),
    default=60,
    metavar="SECONDS",
    show_default=True,
    help="How often to look, besides when the server tells of new mail.",
)
@match_option
@json_option
def watch_command(on_move: str | None, interval: float, match_name: str | None) -> None:
    """Sync whenever mail comes, so that dice go back with nobody present.

    It never accepts an invitation, a proposal or a declared step. With --json, each report is one line.
    """
    home = open_home()
    account = require_account(home.folder)
    home.secret  # noqa: B018 (Asks for any passphrase while a person is here.)
    say(f"Watching {account.address}. Press Ctrl+C to stop.")
    try:
        _Watch(home, account, match_name, on_move, interval).run()
    except KeyboardInterrupt:
        say("Stopped.")


@dataclass
class _Round:
    """One fetch, and the sending that follows."""

    home: Home
    account: Account
    match_name: str | None
    held: set[bytes] = field(default_factory=set)
    """Files that the server has refused for good, which are not offered to it again."""
    receipts: list[Received] = field(default_factory=list)
    mailed: list[str] = field(default_factory=list)
    errors: list[PbemError] = field(default_factory=list)

    def matches(self) -> list[Match]:
        return [self.home.match(self.match_name)] if self.match_name else self.home.matches()

    def run(self, mailbox: Mailbox, *, everything: bool = False) -> None:
        self._fetch(mailbox, everything)
        for match in self.matches():
            self._send(match)
        file_copies(self.home.folder, mailbox)

    def report(self) -> dict[str, Any]:
        report = receipts_json(self.receipts) | follow_up(self.receipts) | {"mailed": self.mailed}
        return report | ({"error": error_json(self.errors[0])} if self.errors else {})

    def _fetch(self, mailbox: Mailbox, everything: bool) -> None:
        bookmarks, matches = Bookmarks(self.home.folder, self.account), self.home.matches()
        if everything:
            bookmarks.forget()
        rebuilding = everything or not matches or not all(m.is_live or m.result for m in matches)
        # Sent mail shows whether another copy of a match has signed something.
        folders = mailbox.all_folders() if rebuilding else mailbox.arrival_folders() + mailbox.sent_folders()
        senders = sorted({match.address for match in matches if not match.result})
        findings = Findings()
        for folder in dict.fromkeys(folders):
            with working(f"Searching {folder}"):
                for message in mailbox.unseen(folder, bookmarks, senders):
                    findings.add(find_turns(message, f"a message in {folder}"))
        receipts = receive(self.home, findings.turns) + [bounced(b) for b in findings.bounces if b.ours]
        bookmarks.save()
        self.receipts = [receipt for receipt in receipts if receipt.outcome != "duplicate"]
        for problem in findings.skipped:
            warn(problem)
        for receipt in self.receipts:
            say_receipt(receipt, brief=len(self.receipts) > 6)

    def _send(self, match: Match) -> None:
        files = []
        try:
            if answer_unattended(match):
                say(f"Turn {match.ledger.sequence} needed no decision of yours, so it is signed.")
        except CannotJudge:
            pass  # Its outbox may hold the proposal that moves it to newer rules.
        except PbemError as error:
            self._fail(error)
        try:
            files = [file for file in match.outbox() if file.hash not in self.held]
            self.mailed += mail(match, files, self.account)
        except PbemError as error:
            if error.reason == "mail-refused":
                self.held.update(file.hash for file in files)
            self._fail(error)

    def _fail(self, error: PbemError) -> None:
        """One match's trouble does not hold up the others."""
        self.errors.append(error)
        warn(f"Error: {error.message}\nNext: {spell(error.next_step)}")


@dataclass
class _Watch:
    home: Home
    account: Account
    match_name: str | None
    on_move: str | None
    interval: float
    pause: float = 1
    held: set[bytes] = field(default_factory=set)
    announced: dict[str, object] = field(default_factory=dict)
    commands: list["subprocess.Popen[bytes]"] = field(default_factory=list)

    def run(self) -> None:
        while True:
            try:
                with open_mailbox(self.account) as mailbox:
                    while True:
                        mailbox.wait(self._sync(mailbox))
            except (PbemError, OSError) as error:
                # Trying a refused password again and again would have the account locked.
                if isinstance(error, PbemError) and not _may_pass(error):
                    raise
                pause = self._back_off()
                warn(f"{error} Trying again in {pause:.0f} s.")
                time.sleep(pause)

    def _sync(self, mailbox: Mailbox) -> float:
        """Run a round, and say how long to wait for the next."""
        round = _Round(self.home, self.account, self.match_name, self.held)
        round.run(mailbox)
        if round.receipts or round.mailed or round.errors:
            report = round.report()
            if wants_json():
                click.echo(json.dumps(report))
        self._announce(round.matches())
        if refused := next((e for e in round.errors if e.reason == "login"), None):
            raise refused
        if any(map(_may_pass, round.errors)):
            return min(self._back_off(), self.interval)
        self.pause = 1
        return self.interval

    def _back_off(self) -> float:
        pause, self.pause = self.pause, min(self.pause * 2, _LONGEST_PAUSE)
        return pause

    def _announce(self, matches: list[Match]) -> None:
        self.commands = [command for command in self.commands if command.poll() is None]
        for match in matches if self.on_move else ():
            call = _call_for_a_person(match)
            if call and self.announced.get(match.name) != call and self.on_move:
                self.announced[match.name] = call
                environment = os.environ | {"PBEM_MATCH": match.name}
                self.commands.append(
                    subprocess.Popen(self.on_move, shell=True, stdin=subprocess.DEVNULL, env=environment)
                )


def _may_pass(error: PbemError) -> bool:
    """A public network's sign-in page gives an untrusted certificate for a while."""
    return isinstance(error, TryAgain) or error.reason == "certificate"


def _call_for_a_person(match: Match) -> object:
    """Nothing if the match needs nobody, and otherwise a value that changes with each new need."""
    if not match.is_accepted or match.result:
        return None
    pending, ledger = pending_notes(match), match.ledger
    if pending.offered or pending.objection:
        return ledger.head, pending.offered, pending.objection
    return ledger.head if ledger.standing.holder == match.seat else None
