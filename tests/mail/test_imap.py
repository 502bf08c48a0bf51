import shutil
import sys
import threading

import pytest
from imapclient import IMAPClient
from msgspec.structs import replace

from pbem.errors import PbemError, TryAgain
from pbem.mail import checking
from pbem.mail.account import Server
from pbem.mail.bookmarks import Bookmarks
from pbem.mail.checking import check_account
from pbem.mail.compose import compose
from pbem.mail.finding import find_turns
from pbem.mail.imap import INBOX, open_mailbox
from pbem.mail.secret import VARIABLE
from pbem.mail.sending import file_copies, send_letter, waiting_copies
from tests.mail.letters import letter, numbers, turn_file
from tests.mail.servers import HOST, PASSWORD, PASSWORDS
from tests.mail.test_finding import email, zipped

OTHER = b"From: other@example.org\r\nSubject: Lunch\r\n\r\nAt noon?\r\n"


@pytest.fixture
def account(provider):
    return provider.account()


def turn(number):
    return compose(letter(number=number)).as_bytes()


def fetch(home, account, senders=()):
    """The turns in each message that is downloaded."""
    bookmarks = Bookmarks(home, account)
    with open_mailbox(account) as mailbox:
        messages = [m for f in mailbox.arrival_folders() for m in mailbox.unseen(f, bookmarks, senders)]
    bookmarks.save()
    return [numbers(find_turns(message).turns) for message in messages]


def test_each_turn_is_fetched_once_and_nothing_is_marked(provider, account, home):
    for message in (OTHER, turn(1), OTHER):
        provider.deliver(account.address, message)
    assert fetch(home, account) == [[1]]
    assert fetch(home, account) == []
    provider.deliver(account.address, turn(2))
    assert fetch(home, account) == [[2]]
    with provider.client(account.address) as client:
        client.select(readonly=True)
        assert client.search(None, "UNSEEN", "UNDELETED")[1] == [b"1 2 3 4"]


def test_turns_sent_by_hand_are_found(provider, account, home):
    provider.deliver(account.address, email(turn_file(1)).as_bytes())
    provider.deliver(account.address, email(attachment=turn_file(2).encode(), name="move.pbem").as_bytes())
    provider.deliver(account.address, email(attachment=zipped(turn_file(3)), name="move.zip").as_bytes())
    assert fetch(home, account) == [[1], [2]]
    assert fetch(home, account, ["not an address", "host@example.org"]) == [[3]]


def test_a_turn_in_junk_is_found(provider, account, home):
    with provider.client(account.address) as client:
        client.append("Junk", None, None, turn(1))
    assert fetch(home, account) == [[1]]


def test_only_turns_are_downloaded_from_ten_thousand_messages(provider, account, home):
    folder = provider.maildir(account.address) / "cur"
    for number in range(10_000):
        (folder / f"{number}.M1P1.old:2,").write_bytes(OTHER)
    provider.deliver(account.address, turn(1))
    assert fetch(home, account) == [[1]]
    provider.deliver(account.address, turn(2))
    assert fetch(home, account) == [[2]]
    assert (home / "mail" / "bookmarks.json").stat().st_size < 300


def test_a_new_uidvalidity_starts_the_search_afresh(provider, account, home):
    provider.deliver(account.address, turn(1))
    assert fetch(home, account) == [[1]]
    maildir = provider.maildir(account.address)
    for path in [*maildir.glob("dovecot*"), *maildir.glob("new/*"), *maildir.glob("cur/*")]:
        path.unlink()
    (maildir / "dovecot-uidlist").write_text("3 V12345 N1\n")
    shutil.chown(maildir / "dovecot-uidlist", maildir.stat().st_uid)
    provider.deliver(account.address, turn(2))  # It gets the UID that the first had.
    assert fetch(home, account) == [[2]]


def test_a_message_is_bookmarked_only_once_it_has_been_dealt_with(provider, account, home):
    provider.deliver(account.address, turn(1))
    bookmarks = Bookmarks(home, account)
    with open_mailbox(account) as mailbox:
        next(mailbox.unseen(INBOX, bookmarks))
    bookmarks.save()
    assert fetch(home, account) == [[1]]


def test_damaged_bookmarks_cost_only_a_second_look(provider, account, home):
    provider.deliver(account.address, turn(1))
    fetch(home, account)
    (home / "mail" / "bookmarks.json").write_bytes(b"\xff{")
    assert fetch(home, account) == [[1]]


def test_waiting_ends_when_mail_comes(provider, account, home, monkeypatch):
    heard, check = [], IMAPClient.idle_check

    def deliver_and_check(client, timeout):
        threading.Timer(0.05, provider.deliver, (account.address, turn(1))).start()
        heard.extend(check(client, timeout))

    monkeypatch.setattr(IMAPClient, "idle_check", deliver_and_check)
    with open_mailbox(account) as mailbox:
        assert list(mailbox.unseen(INBOX, Bookmarks(home, account))) == []
        mailbox.wait(60)
    assert (1, b"EXISTS") in heard


def test_sent_mail_is_copied_to_the_sent_folder(provider, account, home):
    for number in (1, 2):
        send_letter(home, account, letter(account.address, account.address, number))
        with open_mailbox(account) as mailbox:
            file_copies(home, mailbox)
    assert [numbers(find_turns(m).turns) for m in provider.messages(account.address, "Sent")] == [[1], [2]]
    assert waiting_copies(home) == []


def test_starttls_and_a_password_with_accents(provider, monkeypatch):
    account = replace(provider.account(domain="example.net"), imap=Server(HOST, provider.imap_port, True))
    monkeypatch.setenv(VARIABLE, PASSWORDS["example.net"])
    assert list(check_account(account))[2] == "It arrived in INBOX."


def test_a_token_from_a_command(provider, account):
    command = f'"{sys.executable}" -c "print({PASSWORD!r})"'
    assert len(list(check_account(replace(account, secret="token-command", command=command)))) == 4
    assert provider.smtp.logins[-1] == "XOAUTH2"
    assert "method=XOAUTH2" in (provider.root / "dovecot.log").read_text()


def test_a_check_notices_mail_that_never_arrives(provider, account, monkeypatch):
    monkeypatch.setattr(checking, "PATIENCE", 0)
    provider.smtp.faults.append("lose")
    with pytest.raises(TryAgain, match="has not arrived"):
        list(check_account(account))
    assert list(check_account(account))[2] == "It arrived in INBOX."


@pytest.mark.parametrize("starttls", [False, True])
def test_an_untrusted_certificate_is_refused(provider, account, home, starttls):
    server = Server(HOST, provider.imap_port, True) if starttls else account.imap
    with pytest.raises(PbemError, match=r"is not trusted .*password was not sent"):
        fetch(home, replace(account, imap=server, ca_file=""))
    assert fetch(home, replace(account, imap=server)) == []


def test_tls_on_the_wrong_port_is_explained(provider, account, home):
    with pytest.raises(PbemError, match="offers no encryption there"):
        fetch(home, replace(account, imap=Server(HOST, provider.imap_port, False)))
    assert fetch(home, replace(account, imap=Server(HOST, provider.imap_port, True))) == []
