"""Matches with a keeper, by the command line."""

import json
import subprocess
import sys

import pytest

from pbem.app import rolling
from pbem.keeper import client
from pbem.match import opening, sitting
from pbem.match.home import Home
from tests.keeper.club import Club, begin_in_words
from tests.match.test_amendments import settle
from tests.match.test_copies import all_mail, restored
from tests.players import STARTER, Player, begin, exchange, in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")


def dice_in(audit):
    return [roll["shown"] for roll in audit["rolls"]]


def test_dice_come_at_once_and_the_sitting_goes_in_one_file(players, tmp_path):
    blue, red = players
    blue.json("say", "Hood to the Denmark Strait")
    (first,) = blue.json("roll", "4d6", "Hood fires")["rolls"]
    assert (first["label"], first["faces"], len(first["shown"])) == ("4d6 for Hood fires", 6, 4)
    assert "rolled for" in blue.refused("undo")["next"]
    assert "final" in blue.run("roll", "d20", "damage", "--wait").output
    assert blue.status["outbox"] == 0
    (file,) = blue.post("--comment", "Ouch")
    assert [turn["outcome"] for turn in red.json("verify", file)["files"]] == ["applied"] * 3
    assert red.status["sequence"] == 0
    said = red.run("receive", file).output
    assert "A sitting from blue: turns 1 to 3" in said
    assert all(
        words in said for words in ("Denmark Strait", "2 rolls by the keeper's", "count is checked", "Ouch")
    )
    assert in_step(red, blue)["to_move"] == "me"
    red.json("export", "record", "-o", tmp_path / "record.json")
    audit = Player(tmp_path, "referee", init=False).json("audit", tmp_path / "record.json")
    (keeper,) = audit["keepers"]
    assert dice_in(audit)[0] == first["shown"]
    assert ([receipt["number"] for receipt in keeper["receipts"]], keeper["last_count_checked"]) == (
        [1, 2],
        True,
    )
    assert blue.post(command="resend")[0].read_text() == file.read_text()


def test_queued_rolls_share_one_receipt(players):
    blue, _ = players
    assert "rolls" not in blue.json("roll", "d6", "one", "--queue")
    blue.json("roll", "1", "two", "--from", "mud, snow, rain", "--queue")
    assert [roll["faces"] for roll in blue.json("roll")["rolls"]] == [6, 3]
    assert blue.refused("roll")["reason"] == "no-dice"
    assert blue.status["sequence"] == 1


@pytest.mark.parametrize("suffix", ["txt", "csv"])
def test_hundreds_of_labelled_dice_are_one_request(players, tmp_path, suffix):
    blue, red = players
    ships = [f"Ship {number} fires" for number in range(300)]
    rows = {
        "txt": [f"3d6: {ship}" for ship in ships],
        "csv": ["Ship,Dice", *(f"{ship},3d6" for ship in ships)],
    }
    (tmp_path / f"round.{suffix}").write_text("\n".join(rows[suffix]))
    rolls = blue.json("roll", "--list", tmp_path / f"round.{suffix}")["rolls"]
    assert [roll["label"] for roll in rolls] == [f"3d6 for {ship}" for ship in ships]
    said = red.run("receive", *blue.post()).output
    assert f"Ship 299 fires: {sum(rolls[-1]['shown'])} (dice" in said


def test_a_bad_line_in_a_list_is_named_and_nothing_is_rolled(players):
    blue, _ = players
    (fault,) = blue.refused("roll", "--list", "-", input="d6: one\n\n2x6: two\n")["faults"]
    assert (fault["line"], blue.status["sequence"], blue.status["draft_orders"]) == (3, 0, 0)
    assert len(blue.json("roll", "--list", "-", input="d6: one\n\n2d6: two\n")["rolls"]) == 2


def test_a_spreadsheet_of_rolls_loses_no_row(players, tmp_path):
    blue, sheet = players[0], tmp_path / "round.csv"
    sheet.write_text("Round one,\nShip,Dice\nHood,4x6\nD4,2d6\nRodney,5d6\n")
    assert [fault["line"] for fault in blue.refused("roll", "--list", sheet)["faults"]] == [3]
    sheet.write_text(sheet.read_text().replace("4x6", "4d6"))
    labels = [roll["label"] for roll in blue.json("roll", "--list", sheet)["rolls"]]
    assert labels == ["4d6 for Hood", "2d6 for D4", "5d6 for Rodney"]


def test_a_checked_game_rolls_by_its_own_sequence(tmp_path, club):
    host, guest = begin(tmp_path, "karelia44", "2", "soviet", "--keeper", club.url, "--option", "volleys=off")
    for _ in range(6):
        taken = exchange(host, guest)
        assert {check["answered"] for check in taken["keeper_checks"]} == {True}
    in_step(host, guest)
    audit = guest.json("audit")
    assert len(audit["rolls"]) > 10
    assert all(roll["by_keeper"] for roll in audit["rolls"])
    assert {turn["verdict"] for turn in audit["turns"]} == {"checked"}


def test_sending_gets_the_dice_that_a_turn_ends_on(players):
    blue, red = players
    blue.play("roll d6: first", "wait")
    assert "pbem roll" in blue.status["next"]
    sent = blue.json("send")
    assert (len(sent["rolls"]), sent["files"]) == (1, [])
    blue.play("roll d6: second", "end")
    blue.send_to(red)
    assert len(dice_in(red.json("audit"))) == 2
    assert in_step(red, blue)["to_move"] == "me"


def test_a_long_sitting_goes_on_in_a_second_file(players, monkeypatch):
    blue, red = players
    monkeypatch.setattr(sitting, "MOST_MESSAGES", 4)
    for _ in range(3):
        blue.json("roll", "d6", "again")
    files = blue.post()
    assert len(files) == 2
    red.json("receive", *files)
    assert in_step(red, blue)["sequence"] == 4


# Appointing


def test_the_guest_sees_the_keeper_and_contacts_it_only_after_accepting(tmp_path, club, monkeypatch):
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    host.json("new", STARTER, "--side", "red", "--to", guest.email, "--keeper", club.url)
    files = host.post()
    with monkeypatch.context() as offline:
        offline.setattr(client, "_call", lambda *_: pytest.fail("the keeper was called"))
        terms = " ".join(guest.json("receive", *files)["files"][0]["details"])
        guest.json("receive", "--accept", *files)
    assert all(part in terms for part in ("club", club.url, club.keeper.keys.fingerprint))
    assert guest.json("audit")["keepers"][0]["last_count_checked"]


def test_a_keeper_is_neither_player(tmp_path, club):
    guest = Player(tmp_path, "guest")
    terms = ("new", STARTER, "--side", "blue", "--keeper", club.url, "--to")
    assert club.refused(*terms, guest.email)["reason"] == "bad-terms"
    guest.json(*terms, club.email)
    files = guest.post()
    assert club.refused("receive", "--accept", *files)["reason"] == "bad-terms"
    assert Home(club.folder).matches() == []
    Player(tmp_path, "third").json("receive", "--accept", *files)


def test_a_match_gains_changes_and_drops_a_keeper_by_agreement(tmp_path, club):
    blue, red = begin_in_words(tmp_path)
    assert "no dice keeper" in blue.refused("roll", code=2)["message"]
    other = Club(tmp_path, "league")
    for keeper in (club, other):
        assert keeper.url in " ".join(red.json("propose", "keeper", keeper.url)["details"])
        settle(red, blue)
        assert blue.status["keeper"] == keeper.url
        blue.json("roll", "d6", "with the keeper")
        assert blue.refused("propose", "draw")["reason"] == "unfinished"
        blue.send_to(red, "--now")
    blue.json("propose", "keeper", "none")
    settle(blue, red)
    assert "rolls" not in blue.json("roll", "d6", "by links")
    blue.send_to(red)
    keepers = red.json("audit")["keepers"]
    other.stop()
    assert [(k["name"], len(k["receipts"]), k["last_count_checked"]) for k in keepers] == [
        ("club", 1, True),
        ("league", 1, True),
    ]


def test_a_format_1_match_takes_no_keeper(tmp_path, club, monkeypatch):
    monkeypatch.setattr(opening, "FORMAT", 1)
    blue, _ = begin(tmp_path)
    assert "format 1" in blue.refused("propose", "keeper", club.url)["message"]
    blue.json("propose", "draw")


def test_serve_is_one_command(tmp_path):
    keeper = Player(tmp_path, "keeper")
    command = [sys.executable, "-m", "pbem", "keeper", "serve", "--port", "0", "--json"]
    with subprocess.Popen(command, env=keeper.environment, stdout=subprocess.PIPE) as serving:
        try:
            url = json.loads(serving.stdout.readline())["url"]
            assert url.startswith("http://127.0.0.1:")
            assert begin_in_words(tmp_path, "--keeper", url)[0].json("roll", "d6", "first")["rolls"]
        finally:
            serving.terminate()
    moved = Player(tmp_path, "moved", init=False)
    keeper.folder.joinpath("keeper", "live").write_text("as after a restore")
    keeper.folder.rename(moved.folder)
    assert "pbem keeper confirm" in moved.refused("keeper", "serve", "--port", "0")["next"]
    assert moved.json("keeper", "confirm") == {"confirmed": True}


# When things go wrong


def test_with_the_keeper_down_nothing_is_signed_and_links_are_offered(players, club):
    blue, red = players
    club.stop()
    error = blue.refused("roll", "2d6", "attack", code=3)
    assert ("pbem send --links" in error["next"], blue.status["sequence"]) == (True, 0)
    taken = blue.send_to(red, "--links")
    assert taken["keeper_checks"][0]["answered"] is False
    red.send_to(blue)
    audit = blue.json("audit")
    assert [roll["by_keeper"] for roll in audit["rolls"]] == [False]
    assert "NEVER checked" in " ".join(audit["findings"])
    club.start()
    assert blue.json("audit")["keepers"][0]["last_count_checked"]


@pytest.fixture
def line_breaks(monkeypatch):
    """Roll once over a line that fails before the keeper has the request, or after."""

    def roll(player, *, heard):
        ask, given = client.ask, []

        def failing(*call):
            given.extend([ask(*call)] if heard else [])
            raise client.KeeperSilent("The line broke.")

        with monkeypatch.context() as broken:
            broken.setattr(rolling.client, "ask", failing)
            assert "signed" in player.refused("roll", "9d6", "attack", code=3)["message"]
        return given

    return roll


@pytest.mark.parametrize("heard", [False, True])
def test_a_lost_request_or_reply_loses_nothing(players, club, line_breaks, heard):
    blue, red = players
    given = line_breaks(blue, heard=heard)
    club.stop()
    assert blue.status["needs_dice"]
    assert blue.refused("say", "more")["reason"] == "needs-dice"
    assert blue.refused("send", "--links", code=3)["reason"] == "keeper-silent"
    club.start()
    assert blue.refused("roll", "d6", "something else")["reason"] == "needs-dice"
    assert blue.json("roll", "9d6", "attack")["rolls"]
    blue.send_to(red)
    (receipt,) = red.json("audit")["keepers"][0]["receipts"]
    assert [receipt["share"]] == [it.share.hex() for it in given] or not heard


def test_a_roll_is_cancelled_by_agreement_and_its_orders_come_back(players, club, line_breaks):
    blue, red = players
    blue.json("roll", "d6", "earlier")
    blue.json("seal", "plan", "north")
    line_breaks(blue, heard=False)
    club.stop()
    blue.json("propose", "void")
    club.start()
    unsent = blue.match.ledger.head
    assert "may know the dice" in " ".join(blue.send_to(red)["files"][-1]["details"])
    assert red.match.journal.entry(unsent) is None, "its nonce stays secret"
    red.json("agree")
    assert "has given no dice, and never will" in red.send_to(blue)["files"][0]["events"][-1]["text"]
    assert blue.json("roll")["rolls"][0]["label"] == "9d6 for attack"
    blue.json("reveal", "plan")
    blue.send_to(red)
    audit = red.json("audit")
    assert ([len(k["receipts"]) for k in audit["keepers"]], audit["double_signed"]) == ([1, 1], [])
    assert not any(k["dropped"] or k["voided"] for k in audit["keepers"])


def test_a_roll_is_not_cancelled_once_the_keeper_answers(players, line_breaks):
    blue, _ = players
    line_breaks(blue, heard=False)
    assert blue.refused("propose", "void")["reason"] == "dice-came"
    assert not blue.status["needs_dice"]


def test_a_voided_turn_leaves_the_receipt_before_it_binding(players, club):
    blue, red = players
    seen = blue.json("roll", "9d6", "attack")["rolls"][0]["shown"]
    blue.json("say", "an illegal move")
    blue.send_to(red)
    red.json("refuse", "too far")
    red.send_to(blue)
    blue.json("propose", "void")
    settle(blue, red)
    club.stop()
    blue.json("say", "a legal move")
    blue.send_to(red)
    assert dice_in(red.json("audit")) == [seen]


def test_a_match_rebuilt_after_an_unsent_sitting_makes_no_double_signer(players, club, tmp_path):
    blue, red = players
    for _ in range(2):
        blue.json("roll", "d6", "lost with the computer")
    again = restored(blue, tmp_path)
    again.json("receive", *all_mail(tmp_path))
    club.stop()
    again.json("confirm")
    again.json("say", "anew")
    assert again.refused("send", code=3)["reason"] == "not-caught-up"
    club.start()
    assert "propose void" in again.refused("send")["next"]
    assert "propose void" in again.status["next"]
    again.json("propose", "void")
    assert len(again.send_to(red)["keeper_checks"][0]["warnings"]) == 2
    red.json("agree")
    red.send_to(again)
    again.json("roll", "d6", "anew")
    again.send_to(red)
    audit = red.json("audit")
    assert (audit["double_signed"], [len(k["voided"]) for k in audit["keepers"]]) == ([], [2, 0])
    assert not any(keeper["dropped"] for keeper in audit["keepers"])
    in_step(again, red)


def test_a_take_back_lists_the_rolls_that_it_undoes(players):
    blue, red = players
    blue.json("roll", "d6", "regretted")
    blue.send_to(red)
    assert "regretted" in " ".join(blue.json("propose", "take-back", "1")["details"])
    settle(blue, red)
    assert any("A roll is undone" in line and "regretted" in line for line in red.json("audit")["findings"])


# Matches in words


def test_a_match_in_words_needs_no_keeper_and_has_nothing_for_vassal(tmp_path):
    blue, red = begin_in_words(tmp_path, "--against", "Ось")
    assert "pbem say" in blue.status["next"]
    blue.json("say", input="Hood <b>to</b> the North Sea\n\nRodney stays\n")
    blue.json("roll", "2d6", "speed")
    said = red.run("receive", *blue.post()).output
    assert all(
        words in said
        for words in ("Hood <b>to</b> the", "Rodney stays", "rolls 2d6 for speed", "Ось to move")
    )
    assert "asks for" not in said
    assert "in words" in red.refused("export", "position")["message"]
    assert red.json("export", "report", "-o", tmp_path / "report.html")


@pytest.mark.parametrize(
    ("title", "side", "against", "code"),
    [
        ("戦争", "連合", "枢軸", 0),
        (" ", "Allies", "", 2),
        ("War", "Axis", "axis", 2),
        ("War", "Opponent", "", 0),
    ],
)
def test_the_names_of_a_match_in_words(tmp_path, title, side, against, code):
    terms = ("--text", title, "--side", side, "--against", against, "--to", "red@example.org")
    assert ("error" in Player(tmp_path, "blue").json("new", *terms, code=code)) == bool(code)


def test_a_signed_file_is_delivered_even_if_the_turn_cannot_be_signed(tmp_path):
    blue, red = begin_in_words(tmp_path)
    blue.json("propose", "draw")
    blue.match.folder.joinpath("live").write_text("as after a restore")
    blue.json("say", "more")
    assert blue.refused("send", "--now", "--out", tmp_path / "out")["reason"] == "not-live"
    assert red.json("receive", tmp_path / "out")["files"][0]["kind"] == "proposal"
