"""Matches over real mail servers, and what can go wrong with them."""

import sys
import time
from email import message_from_bytes

import pytest

from pbem.mail.finding import find_turns
from pbem.mail.secret import VARIABLE
from tests.desktop.programs import stand_in
from tests.mail.correspondents import Correspondent, begin_by_mail
from tests.mail.servers import PASSWORD, Provider, dovecot_problem, wait_until
from tests.match.crashing import at_each_write, fault_server
from tests.needs import on_demand
from tests.players import STARTER, impatient_boss, in_step


@pytest.fixture
def pair(tmp_path, provider):
    return begin_by_mail(tmp_path, provider)


def turns_in(messages):
    return [turn for message in messages for turn in find_turns(message).turns]


@on_demand
@pytest.mark.usefixtures("no_vassal_files")
def test_karelia_to_the_end_with_one_player_answering_dice_by_watch_alone(tmp_path, provider):
    values = ("--values", impatient_boss(tmp_path))
    soviet, finn = begin_by_mail(tmp_path, provider, "karelia44", "2", "soviet", *values)

    def finn_is_needed():
        status = finn.status
        if status["to_move"] != "me" or status["outbox"]:
            return False
        return bool(finn.json("options")["options"]) and status["sequence"] == finn.status["sequence"]

    with finn.watching() as printed:
        while not (status := soviet.status)["over"]:
            if status["to_move"] == "me":
                soviet.json("play", "--auto")
                soviet.json("send")
            wait_until(
                lambda: soviet.json("sync")["files"] or finn_is_needed() or finn.status["over"], "a file"
            )
            if finn_is_needed():
                finn.json("play", "--auto")
                finn.json("send")
        wait_until(lambda: finn.status["over"], "the last file")
    in_step(soviet, finn)
    assert "needed no decision of yours" in printed()
    assert finn.json("audit")["passed"]


def test_a_match_is_one_thread_that_gives_nothing_away(pair):
    host, guest = pair
    host.json("roll", "2d6", "ambush at the ford")
    host.json("send", "--comment", "good luck")
    guest.json("sync")
    messages = [*guest.inbox, *host.inbox]
    assert (
        len({message_from_bytes(m)["References"] or message_from_bytes(m)["Message-ID"] for m in messages})
        == 1
    )
    assert not [m for m in messages if b"ambush" in m or b"good luck" in m]
    assert not [
        path for path in host.folder.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()
    ]


def test_mail_check_tries_both_directions(tmp_path, provider):
    player = Correspondent(tmp_path, "player", provider)
    assert player.json("mail", "check")["steps"]
    assert len(player.inbox) == 1


@pytest.mark.parametrize("fault", ["451 4.3.0 Try again later", "cut during", "cut after"])
def test_a_failed_send_is_tried_again_with_the_same_bytes(pair, provider, fault):
    host, guest = pair
    host.play("end")
    provider.smtp.faults.append(fault)
    assert "signed and kept" in host.refused("send", code=3)["next"]
    assert host.json("sync")["mailed"]
    assert len(set(turns_in(guest.inbox[1:]))) == 1
    assert [file["outcome"] for file in guest.json("sync")["files"]] == ["applied"]
    assert in_step(host, guest)["sequence"] == 1


@pytest.mark.parametrize("reason", ["login", "certificate"])
def test_a_wrong_password_or_an_untrusted_certificate_loses_nothing(pair, reason):
    host, guest = pair
    host.play("end")
    host.env[VARIABLE] = "wrong" if reason == "login" else PASSWORD
    host.set_up_mail(trusting=reason != "certificate")
    assert [host.refused(command)["reason"] for command in ("send", "sync")] == [reason] * 2
    assert (host.status["outbox"], len(guest.inbox)) == (1, 1)

    host.env[VARIABLE] = PASSWORD
    host.set_up_mail()
    host.json("send")
    guest.json("sync")
    assert in_step(host, guest)["sequence"] == 1


def test_a_lost_turn_is_named_and_sent_again(pair, provider):
    host, guest = pair
    provider.smtp.faults.append("lose")
    for order in ("move 7 to 0204", "end"):
        host.play(order)
        host.json("send", "--now")
    assert guest.json("sync")["files"][0]["outcome"] == "early"
    assert "pbem resend 1" in guest.status["next"]
    host.json("resend", 1)
    guest.json("sync")
    assert in_step(host, guest)["sequence"] == 2


def test_a_turn_among_ten_thousand_messages(pair, provider):
    host, guest = pair
    for number in range(10_000):
        provider.deliver(guest.email, b"From: news@example.com\r\nSubject: %d\r\n\r\nNews.\r\n" % number)
    host.play("end")
    host.json("send")
    guest.json("sync")
    assert in_step(host, guest)["sequence"] == 1
    with provider.client(guest.email) as client:
        client.select(readonly=True)
        assert client.search(None, "SEEN")[1] == [b""]


def test_watch_leaves_invitations_proposals_and_declared_steps_to_a_person(pair, tmp_path, monkeypatch):
    host, guest = pair
    calls = tmp_path / "calls"
    (tmp_path / "call.py").write_text(
        f"import os; print(os.environ['PBEM_MATCH'], file=open({str(calls)!r}, 'a'))"
    )
    name = host.status["match"]
    notices = stand_in(tmp_path, monkeypatch, "notify-send")
    on_move = ("--on-move", f'"{sys.executable}" "{tmp_path / "call.py"}"')
    with guest.watching(*on_move, "--desktop", guest.folder) as printed:
        host.json("propose", "draw")
        host.json("send")
        wait_until(lambda: calls.exists() and calls.read_text(), "the call for a person")
        host.play("move 7 to 0204", "end")
        host.json("send", "--now")
        host.json("new", STARTER, "--side", "red", "--to", guest.email)
        host.json("sync")
        wait_until(lambda: "receive --accept" in printed(), "the invitation")
        wait_until(lambda: "An invitation has come" in notices()[-1], "its notice")
    assert "against host needs you" in notices()[0][-1]
    assert set(calls.read_text().split()) == {name}
    assert (guest.status["match"], guest.status["sequence"], guest.status["over"]) == (name, 1, False)
    assert len(host.inbox) == 1


@pytest.mark.skipif(dovecot_problem() is not None, reason=str(dovecot_problem()))
def test_watch_outlasts_a_restart_of_the_servers_and_polls_where_there_is_no_idle(tmp_path):
    with Provider() as provider:
        host, guest = begin_by_mail(tmp_path, provider)
        with guest.watching("--interval", "1") as printed:
            wait_until(printed, "watch to start")
            provider.stop()
            host.json("roll", "d6", "weather", "--wait")
            assert host.refused("send", code=3)
            wait_until(lambda: "Trying again" in printed(), "watch to notice")
            provider.start("imap_capability = IMAP4rev1 NAMESPACE\n")
            wait_until(lambda: host.json("sync")["files"], "the dice")
        assert in_step(host, guest)["sequence"] == 2


def test_a_match_is_rebuilt_from_a_backup_and_the_mailbox(pair, provider, tmp_path):
    host, guest = pair
    host.json("identity", "backup", tmp_path / "backup.json")
    host.json("seal", "plan", "go north")
    host.json("send")
    guest.json("sync")
    guest.play("end")
    guest.json("send")

    again = Correspondent(tmp_path, "again", provider, email=host.email, init=False)
    again.json("identity", "restore", tmp_path / "backup.json")
    again.set_up_mail()
    again.json("sync")
    assert in_step(again, guest)["sequence"] == 2
    assert not again.status["live"]
    again.json("reveal", "plan")
    assert "pbem confirm" in again.refused("send")["next"]
    again.json("confirm")
    again.json("send")
    assert "go north" in guest.run("sync").output


@on_demand
@pytest.mark.usefixtures("no_vassal_files")
@pytest.mark.parametrize("fault", ["kill", "full"])
def test_sync_killed_or_out_of_disk_at_each_write(pair, provider, tmp_path, fault):
    host, guest = pair
    host.json("roll", "20d6", "attack", "--wait")
    host.json("send")

    def unsend():
        for box in (provider.maildir(host.email), provider.maildir(guest.email) / ".Sent"):
            for path in (*box.glob("new/*"), *box.glob("cur/*")):
                if b"acceptance" not in path.read_bytes():
                    path.unlink()

    escapes = set()
    with fault_server(tmp_path) as server:
        for _ in at_each_write(server, fault, guest, ["sync"], unsend):
            escapes.add(len(host.inbox) > 1)
            guest.json("sync")
            assert len(set(turns_in(host.inbox[1:]))) == 1
            assert (guest.status["sequence"], guest.status["outbox"]) == (2, 0)
    assert escapes == {True, False}


@pytest.mark.usefixtures("no_vassal_files")
def test_sync_warns_of_time_and_a_reminder_goes_by_the_account(tmp_path, provider, monkeypatch):
    host, guest = begin_by_mail(tmp_path, provider, STARTER, "1", "blue", "--move-limit", "4h")
    assert guest.json("sync")["time_warnings"] == []
    later = time.time() + 5 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    assert "host's time for the move ran out" in guest.json("sync")["time_warnings"][0]["warning"]
    assert not guest.json("remind", "--text")["mailed"] and len(host.inbox) == 1
    assert guest.json("remind")["mailed"]
    acceptance, reminder = map(message_from_bytes, host.inbox)
    assert reminder["Subject"] == acceptance["Subject"] and "your move" in reminder.get_payload()
    assert host.json("sync")["files"] == []


def test_sync_closes_a_match_with_nobody_present(pair):
    host, guest = pair
    guest.json("propose", "draw")
    guest.json("send")
    host.json("sync")
    host.json("agree")
    host.json("send")
    assert guest.json("sync")["matches"][0]["final"]
    assert host.json("sync")["matches"][0]["final"]
