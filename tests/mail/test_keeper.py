"""A keeper that has only a mailbox, and dice that go back with nobody present."""

from email import message_from_bytes

import pytest

from pbem.app import keeper_line
from pbem.keeper.calls import Hello, encode
from pbem.mail import keeper_mail
from pbem.match import opening
from tests.keeper.club import Club, copy_of
from tests.mail.correspondents import Correspondent, begin_by_mail
from tests.mail.servers import wait_until
from tests.players import STARTER, Player, in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.fixture
def club(tmp_path, provider):
    return Correspondent(tmp_path, "club", provider)


def test_dice_come_through_a_mailbox_and_wait_for_a_keeper_that_is_down(
    tmp_path, provider, club, monkeypatch
):
    with club.watching(command=("keeper", "watch")) as printed:
        host, guest = begin_by_mail(tmp_path, provider, STARTER, "1", "blue", "--keeper", club.email)
        first = host.json("roll", "2d6", "ambush at the ford")["rolls"]
    assert f"Answered {host.email}" in printed()
    with monkeypatch.context() as impatient:
        impatient.setattr(keeper_line, "MAIL_SECONDS", 0)
        for _ in range(2):
            assert host.refused("roll", "d6", "second", code=3)["reason"] == "keeper-silent"
    with club.watching(command=("keeper", "watch")):
        wait_until(lambda: host.json("sync") and not host.status["needs_dice"], "the late reply")
        assert len(host.json("send")["mailed"]) == 1
        guest.json("sync")
        wait_until(lambda: guest.json("audit")["keepers"][0]["last_count_checked"], "the count")
    assert guest.json("audit")["rolls"][0]["shown"] == first[0]["shown"]
    in_step(host, guest)
    subjects = [message_from_bytes(message)["Subject"] for message in club.inbox]
    assert len(subjects) == len(set(subjects)), "a call that waits is not mailed again and again"
    assert not any(b"ambush" in message for message in club.inbox)


def test_a_keeper_mails_only_the_address_that_asked(provider, club):
    asker, other = (provider.account(name).address for name in ("asker", "other"))

    def call(challenge, data=None, **headers):
        message = keeper_mail.call_message(asker, club.email, data or encode(Hello(challenge * 32)))
        for name, value in headers.items():
            del message[name.replace("_", "-")]
            message[name.replace("_", "-")] = value
        provider.deliver(club.email, message.as_bytes())

    call(b"1", From=f"{asker}, {other}")
    call(b"2", Subject=f"Undeliverable: {keeper_mail.CALL} 2")
    call(b"3", data=b"no call")
    call(b"4", Reply_To=other, Cc=other, Sender=other)
    with club.watching(command=("keeper", "watch")):
        (reply,) = wait_until(lambda: provider.messages(asker), "the reply")
    assert keeper_mail.call_id(encode(Hello(b"4" * 32))) in message_from_bytes(reply)["Subject"]
    assert message_from_bytes(reply)["Auto-Submitted"] == "auto-replied"
    assert provider.messages(other) == []


def test_a_mailbox_keeper_needs_a_mail_account(tmp_path, club):
    error = Player(tmp_path, "host").refused(
        "new", STARTER, "--side", "blue", "--to", "guest@example.org", "--keeper", club.email, code=3
    )
    assert "pbem mail setup" in error["next"]


@pytest.mark.parametrize("closing", ["wait", "end"])
def test_sync_answers_dice_on_an_unchecked_match_and_accepts_no_move(tmp_path, provider, closing):
    host, guest = begin_by_mail(tmp_path, provider)
    host.play("move 7 to 0904", "roll 9d6: attack", closing)
    host.json("send")
    assert len(guest.json("sync")["mailed"]) == 1
    (answer,) = host.json("sync")["files"]
    assert "does not yet accept" in " ".join(answer["checked"])
    assert "9d6 for attack" in answer["events"][0]["text"]
    assert host.status["to_move"] == {"wait": "me", "end": "opponent"}[closing]
    assert "accepts no move" in " ".join(host.json("audit")["findings"])
    assert "propose take-back 1" in guest.refused("refuse", "too far")["next"]
    assert "9d6 for attack" in " ".join(guest.json("propose", "take-back", "1")["details"])
    guest.json("send")
    host.json("sync")
    host.json("agree")
    for player in (host, guest, host):
        player.json("sync")
    host.play("roll 9d6: attack", "wait")
    host.json("send")
    for player in (guest, host):
        player.json("sync")
    first, second = host.json("audit")["rolls"]
    assert set(first["links"]).isdisjoint(second["links"])


@pytest.mark.parametrize(
    ("format", "has_proposed", "why"), [(1, False, "nothing has checked"), (2, True, "proposal")]
)
def test_sync_says_why_it_cannot_answer(tmp_path, provider, monkeypatch, format, has_proposed, why):
    monkeypatch.setattr(opening, "FORMAT", format)
    host, guest = begin_by_mail(tmp_path, provider)
    host.play("move 7 to 0204", "roll d6: attack", "wait")
    host.json("send")
    if has_proposed:
        host.json("propose", "draw")
        host.json("send")
    synced = guest.json("sync")
    assert (synced["mailed"], why in synced["unanswered"][0]["reason"]) == ([], True)


def test_sync_does_not_settle_a_turn_after_a_dropped_roll(tmp_path, provider):
    club = Club(tmp_path)
    host, guest = begin_by_mail(tmp_path, provider, STARTER, "1", "blue", "--keeper", club.url)
    cheat = copy_of(host, "cheat")
    host.json("roll", "d6", "attack")
    cheat.play("roll d6: attack", "wait")
    cheat.json("send", "--links")
    synced = guest.json("sync", code=1)
    club.stop()
    assert (synced["error"]["reason"], synced["mailed"]) == ("dropped-roll", [])
    assert "dropped a roll" in synced["unanswered"][0]["reason"]
