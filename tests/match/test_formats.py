"""What format 2 adds, and that a format-1 match takes none of it."""

import time

from msgspec.structs import replace

from pbem.engine.packs import load_pack
from pbem.match.cheats import honest_turn
from pbem.match.filing import file_of
from pbem.match.receiving import receive
from pbem.match.self_play import SelfPlay
from pbem.protocol.envelope import bundle_file
from pbem.protocol.messages import Step
from pbem.protocol.signed import Signed
from tests.match.cheat import caught, forge
from tests.players import STARTER, Player, begin, in_step


def sign(match, message):
    return Signed.write(match.home.secret, match.header.match, message)


def taken(reader, file):
    return [received.outcome for received in receive(reader.home, [file])]


def test_a_message_has_its_time_in_format_2_and_none_in_format_1(tmp_path, format):
    before = int(time.time())
    blue, red = SelfPlay(tmp_path, load_pack(STARTER), "1").matches
    turn = honest_turn(blue)
    assert turn.time == 0 if format == 1 else before <= turn.time <= time.time()
    wrong = replace(turn, time=0 if turn.time else before)
    assert caught(red, file_of(sign(blue, wrong), blue.ledger)).reason == "malformed"
    assert taken(red, file_of(sign(blue, turn), blue.ledger)) == ["applied"]


def test_format_1_says_at_its_start_and_its_end_that_only_a_resignation_is_final(tmp_path, format):
    ann, bob = Player(tmp_path, "ann"), Player(tmp_path, "bob")
    ann.json("new", "--text", "Ridge", "--side", "Blue", "--to", bob.email)
    invitation = bob.run("receive", "--accept", *ann.post()).stdout
    bob.json("propose", "draw")
    bob.send_to(ann)
    ann.json("agree")
    ann.json("export", "record", "-o", tmp_path / "records" / "ann.json")
    audit, standings = ann.run("audit").stdout, ann.run("standings", tmp_path / "records").stdout
    for told in (invitation, audit, standings):
        assert ("only a resignation" in " ".join(told.lower().split())) == (format == 1)


def test_a_roll_is_signed_by_its_key_and_shown_by_its_label(tmp_path, format):
    blue, red = begin(tmp_path)
    blue.play("roll 2d6: attack", "end")
    blue.send_to(red)
    red.play("end")
    red.send_to(blue)
    (roll,) = blue.json("audit")["rolls"]
    assert roll["label"] == "2d6 for attack"
    assert roll["key"] == {1: "2d6 for attack", 2: "roll 2d6 attack"}[format]


def test_format_2_takes_no_order_that_leaves_a_choice_to_the_reader(tmp_path, format):
    table = SelfPlay(tmp_path, load_pack("tallinn41"), "1")
    turn = honest_turn(table.writer)
    assert (turn.steps[0].order == "auto") == (format == 1)
    bare = forge(table.writer, replace(turn, steps=(Step("auto"), *turn.steps[1:])))
    if format == 2:
        assert "not written out in full" in caught(table.reader, bare).message
    assert taken(table.reader, forge(table.writer, turn)) == ["applied"]


def test_one_file_holds_several_messages_of_one_author(tmp_path):
    blue, red = begin(tmp_path)
    for order in ("move 7 to 0204", "end"):
        blue.play(order)
        blue.post("--now")
    red.json("propose", "draw")
    match, keys = blue.match, blue.match.ledger.keys
    turns = [match.signed(entry.hash) for entry in match.journal.shelf("chain", 1)]
    theirs = red.match.signed(red.match.outbox()[0].hash)
    assert caught(red.match, bundle_file([*turns, theirs], keys)).reason == "malformed"
    assert caught(red.match, bundle_file([], keys)).reason == "malformed"
    assert taken(red.match, bundle_file(turns, keys)) == ["applied", "applied"]
    assert in_step(blue, red)["sequence"] == 2
