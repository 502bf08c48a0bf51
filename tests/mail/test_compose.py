from dataclasses import replace
from email import message_from_bytes, policy
from hashlib import sha256
from pathlib import Path

import pytest

from pbem.errors import PbemError
from pbem.mail.compose import Person, check_address, compose, draft
from pbem.match.people import Contacts
from tests.mail.letters import letter
from tests.players import STARTER, Player


def read(data):
    return message_from_bytes(data, policy=policy.default)


def test_the_attachment_is_the_file_and_the_body_says_what_to_run():
    message = read(compose(letter()).as_bytes())
    (attachment,) = message.iter_attachments()
    assert (attachment.get_filename(), attachment.get_content()) == ("karelia44-0001.pbem", letter().data)
    assert "    pbem receive karelia44-0001.pbem" in message.get_body().get_content()


def test_both_players_write_in_one_thread():
    ours = compose(letter(invitation=True))
    theirs = compose(letter("guest@example.org", "host@example.org", 2))
    assert ours["Subject"] == theirs["Subject"] == "[pbem] Karelia '44 by email, match 01234567"
    assert ours["References"] == theirs["References"] != compose(letter(thread="fedcba"))["References"]


def test_a_file_sent_again_is_a_new_message():
    assert compose(letter())["Message-ID"] != compose(letter())["Message-ID"]


def test_an_invitation_explains_itself():
    body = " ".join(compose(letter(invitation=True)).get_body().get_content().split())
    assert "Host invites you to play Karelia '44 by email. The match is played with pbem, a free" in body
    assert "--email guest@example.org" in body
    assert "pbem receive karelia44-0001.pbem --accept" in body


def test_a_draft_opens_unsent():
    message = read(draft(letter()))
    assert (message["X-Unsent"], message["To"], message["Date"]) == ("1", "Guest <guest@example.org>", None)


@pytest.mark.parametrize(
    "name",
    [
        "Häme, Игрок",
        'A "B" <c@example.net>',
        "x\r\nBcc: c@example.net",
        "=?utf-8?q?=0ABcc:_c?=",
        "{game}\udc80",
    ],
)
def test_names_stay_text(name):
    data = compose(letter(game=name, filename=name)).as_bytes()
    named = replace(letter(), recipient=Person(name, "guest@example.org"))
    for message in (read(data), read(compose(named).as_bytes())):
        assert [to.addr_spec for to in message["To"].addresses] == ["guest@example.org"]
        assert message.keys() == compose(letter()).keys()
    assert data.isascii()


def test_an_address_is_put_as_servers_want_it():
    assert check_address(" First.Last+war@Häme.Example ") == "First.Last+war@xn--hme-qla.example"
    assert check_address("a@Straße.example") == "a@xn--strae-oqa.example"
    assert check_address("a@ελλάς.example") == "a@xn--hxarsa0b.example"


def test_two_addresses_that_differ_in_a_sharp_s_have_keys_of_their_own(tmp_path):
    filed_before = tmp_path / f"{sha256(b'a@strasse.example').hexdigest()[:32]}.json"
    filed_before.write_text('{"email": "a@stra\\u00dfe.example", "name": "A", "fingerprint": "1"}')
    contacts = Contacts(tmp_path)
    contacts.pin("a@strasse.example", "B", "2")
    assert [contacts.get(f"A@{name}.example").name for name in ("straße", "strasse")] == ["A", "B"]


def test_a_stranger_can_begin_from_the_text_to_paste(tmp_path):
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    host.json("new", STARTER, "1", "--side", "blue", "--to", guest.email)
    text = Path(host.json("send")["to_paste"]).read_text("utf-8")
    assert "3. Copy all of this message, and paste it" in text
    assert guest.json("receive", "-", input=text)["files"][0]["outcome"] == "invitation"


@pytest.mark.parametrize(
    ("text", "twin"),
    [
        ("", "a@example.org"),
        ("guest", "guest@example.org"),
        ("a@b@example.org", "a.b@example.org"),
        ("a b@example.org", "a_b@example.org"),
        ("a@example.org\nBcc: b", "a@example.org"),
        ("ä@example.org", "a@example.org"),
    ],
)
def test_a_bad_address_is_refused(text, twin):
    with pytest.raises(PbemError, match="not an email address"):
        check_address(text)
    assert check_address(twin) == twin
