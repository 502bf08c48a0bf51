"""Servers that refuse, hang up or search in their own way, and two pbems that send at once."""

import re
import threading
from contextlib import closing
from email import message_from_bytes

import pytest
from msgspec.structs import replace

from pbem.app import sending
from pbem.app.syncing import MailSync
from pbem.errors import PbemError, TryAgain
from pbem.mail import checking, lock
from pbem.mail import sending as letters
from pbem.mail.account import load_account, save_account
from pbem.mail.bookmarks import Bookmarks
from pbem.mail.checking import check_account
from pbem.mail.finding import find_turns
from pbem.mail.imap import open_mailbox
from pbem.match.home import Home
from tests.mail.correspondents import begin_by_mail
from tests.mail.letters import numbers, turn_file
from tests.mail.quirks import HANG_UP, REFUSE, Quirky, whole_words
from tests.mail.test_finding import email
from tests.mail.test_imap import turn

pytestmark = pytest.mark.usefixtures("no_vassal_files")

CLUB = b"From: club@example.org\r\nSubject: PBEM ladder\r\n\r\nOur PBEM ladder starts in May.\r\n"
BOUNCE = b"From: MAILER-DAEMON@example.org\r\nSubject: Failure\r\n\r\nSubject: [pbem] Karelia\r\n"


@pytest.fixture
def server(provider):
    with closing(Quirky(provider)) as server:
        yield server


@pytest.fixture
def account(provider, server):
    """With turn 1 in the inbox, 2 pasted there and 3 in Junk."""
    account = replace(provider.account(), imap=server.server)
    provider.deliver(account.address, turn(1))
    provider.deliver(account.address, email(turn_file(2)).as_bytes())
    with provider.client(account.address) as client:
        client.append("Junk", None, None, turn(3))
    return account


def fetch(home, account):
    """The turns found, and the troubles."""
    bookmarks = Bookmarks(home, account)
    with open_mailbox(account) as mailbox:
        messages = [
            m for f in mailbox.arrival_folders() for m in mailbox.unseen(f, bookmarks, ["a@example.org"])
        ]
    bookmarks.save()
    found = [number for message in messages for number in numbers(find_turns(message).turns)]
    return found, [trouble.message for trouble in mailbox.troubles.values()]


@pytest.mark.parametrize(
    ("command", "quirk", "found", "said"),
    [
        ('EXAMINE "Junk"', REFUSE, [1, 2], "The folder Junk was not searched"),
        ('EXAMINE "INBOX"', REFUSE, [3], "The folder INBOX was not searched"),
        ('EXAMINE "INBOX"', HANG_UP, [3], "INBOX was not searched, since the connection was lost"),
        (" LIST ", REFUSE, [1, 2], "Mail outside the inbox was not searched"),
        ("SEARCH .*TEXT", REFUSE, [1, 3], "INBOX could not be searched for turns attached by hand"),
        (r"FETCH 2 .*\[\]", REFUSE, [1, 3], "INBOX has a message that could not be downloaded"),
    ],
)
def test_what_fails_is_named_and_fetched_later(home, account, server, command, quirk, found, said):
    server.quirks[command] = quirk
    first, troubles = fetch(home, account)
    assert first == found
    assert said in troubles[0]
    server.quirks.clear()
    assert fetch(home, account) == (sorted({1, 2, 3} - set(found)), [])


@pytest.mark.parametrize("command", [r"SEARCH .*\bOR\b", "SEARCH UID", "BODYSTRUCTURE"])
def test_a_server_that_takes_only_the_simplest_commands(home, account, server, command):
    server.quirks[command] = REFUSE
    assert fetch(home, account) == ([1, 2, 3], [])


def test_mail_that_only_says_pbem_is_not_downloaded(home, account, server, provider):
    server.quirks["SEARCH"] = whole_words
    attached = email(attachment=turn_file(4).encode(), name="Move.PBEM")
    for message in (CLUB, BOUNCE, attached.as_bytes(), email(attachment=attached).as_bytes()):
        provider.deliver(account.address, message)
    assert fetch(home, account) == ([1, 2, 4, 4, 3], [])
    downloaded = re.findall(r"FETCH (\d+) \(BODY.PEEK\[\]", "\n".join(server.commands))
    assert downloaded == ["1", "2", "4", "5", "6", "1"]


def test_a_check_tries_the_real_searches(account, server, monkeypatch):
    monkeypatch.setattr(checking, "INDEXING", 0)
    assert list(check_account(account))[-1] == "Every search for turns finds it."
    server.quirks = {'EXAMINE "Junk"': REFUSE, "BEGIN PBEM": lambda command: command + " DELETED"}
    steps = list(check_account(account))
    assert steps[1].startswith("Warning: The folder Junk was not searched")
    assert steps[-1].endswith("so these may be missed: pasted turns.")
    server.quirks = {"SEARCH": REFUSE}
    with pytest.raises(PbemError, match=r"No search of .* finds the message"):
        list(check_account(account))


@pytest.fixture
def pair(tmp_path, provider):
    return begin_by_mail(tmp_path, provider)


def test_dice_are_answered_automatically_past_a_folder_that_will_not_open(pair, server):
    host, guest = pair
    save_account(guest.folder, replace(load_account(guest.folder), imap=server.server))
    server.quirks = {'EXAMINE "Junk"': REFUSE, " APPEND ": REFUSE}
    host.json("roll", "d6", "weather")
    host.json("send")
    with closing(MailSync(Home(guest.folder)).watch(0.01)) as reports:
        first, copy, second, third = (next(reports) for _ in range(4))
    assert "The folder Junk was not searched" in first.incoming.skipped[0]
    assert "will not keep a copy" in copy.errors[0].message
    assert not second.has_news
    assert not third.has_news
    assert message_from_bytes(host.inbox[-1])["Auto-Submitted"] == "auto-replied"
    assert message_from_bytes(guest.inbox[-1])["Auto-Submitted"] is None

    server.quirks = {'EXAMINE "INBOX"': REFUSE}
    assert "INBOX was not searched" in guest.refused("sync", code=3)["message"]
    server.quirks = {'EXAMINE "Junk"': REFUSE}
    assert "Junk was not searched" in guest.json("sync")["skipped"][0]


def test_a_file_is_mailed_once_by_two_that_send_together(pair, provider, monkeypatch):
    host, guest = pair
    host.json("say", "I advance.")
    provider.smtp.faults.append("451 4.3.0 Later")
    host.refused("send", code=3)
    before, account, files = len(guest.inbox), load_account(host.folder), host.match.outbox()
    deliveries, send, take, is_waiting = [], letters.send_message, lock._take, threading.Event()
    other = threading.Thread(target=lambda: deliveries.append(sending.mail_files(host.match, files, account)))

    def send_once_the_other_waits(*arguments):
        other.start()
        assert is_waiting.wait(30)
        send(*arguments)

    monkeypatch.setattr(letters, "send_message", send_once_the_other_waits)
    monkeypatch.setattr(lock, "_take", lambda held: take(held) or is_waiting.set())
    assert sending.mail_files(host.match, files, account).mailed == files
    other.join()
    assert (deliveries[0].mailed, deliveries[0].overtaken, len(guest.inbox)) == ([], files, before + 1)
    monkeypatch.setattr(letters, "send_message", send)
    host.json("resend")
    assert len(guest.inbox) == before + 2


def test_a_sender_that_never_ends_is_not_waited_for_for_ever(home, monkeypatch):
    monkeypatch.setattr(lock, "PATIENCE", 0)
    with lock.sending_alone(home), pytest.raises(TryAgain, match="Another pbem"), lock.sending_alone(home):
        pass
    with lock.sending_alone(home):
        pass
