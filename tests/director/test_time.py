"""Time used, limits, pauses and reminders."""

import pytest

from pbem.errors import WrongUsage
from pbem.match.durations import read_duration, read_end
from pbem.match.unattended import answer_unattended
from tests.director.calendar import DAY, START, begin_in_words, move
from tests.keeper.conftest import club  # noqa: F401
from tests.page.client import serve  # noqa: F401
from tools import check_record


@pytest.fixture
def pair(tmp_path, calendar):
    return begin_in_words(tmp_path, "--move-limit", "8d", "--match-limit", "3 weeks")


def days(player, figure="used"):
    """The player's own, and the opponent's."""
    time = player.status["time"]
    return time["me"][figure] / DAY, time["opponent"][figure] / DAY


def findings(player):
    return "\n".join(player.json("audit")["findings"])


def test_both_players_and_the_audit_have_the_same_figures(pair, calendar):
    ann, ben = pair
    for player, reader, wait in ((ann, ben, 2), (ben, ann, 5), (ann, ben, 1)):
        calendar.wait(wait)
        reader.json("receive", *move(player))
    assert (days(ann), days(ben), days(ann, "longest_wait")) == ((3, 5), (5, 3), (2, 5))
    calendar.wait(1.5)
    assert days(ann) == (3, 6.5)
    assert [seat["used"] / DAY for seat in ann.json("audit")["time"]] == [3, 5]
    said = findings(ann)
    assert "Ann used 3 days, with a longest wait of 2 days.\n" in said
    assert "Ben has the move, and no time after 2031-03-09 00:00 UTC is counted" in said
    assert "clock alone" not in said and "was wrong" not in said
    assert "your clock and Ben's" in ann.run("status").stdout


def test_the_invited_player_sees_the_limits(tmp_path, calendar):
    ann, ben = begin_in_words(tmp_path)
    ann.json("new", "--text", "Hill", "--side", "A", "--to", ben.email, "--move-limit", "36h")
    assert "Time limit: 1 day 12 hours for a move" in ben.run("verify", *ann.post("-m", "hill")).stdout


def test_a_warning_comes_before_time_runs_out_and_with_it_a_reminder(pair, calendar, serve):  # noqa: F811
    ann, ben = pair
    calendar.wait(5.9)
    assert not ann.status["time"]["warning"] and "remind" not in ben.status["next"]
    calendar.wait(0.35)
    assert "Your time for the move runs out in 1 day 18 hours." in ann.run("say", "Hm.").stdout
    assert "pbem remind" in ben.status["next"] and "remind" not in ann.status["next"]
    reminder = ben.json("remind")
    assert (reminder["to"], reminder["mailed"]) == (ann.email, False)
    assert "6 days 6 hours" in reminder["body"] and "2031-03-09 00:00 UTC" in reminder["body"]
    assert serve(ben).get(f"/matches/{ben.match.name}/reminder") == reminder
    assert ann.refused("remind")["reason"] == "your-move"
    assert "OVER" not in findings(ben)
    calendar.wait(2.75)
    assert "Ann's time for the move ran out 1 day ago." in ben.run("status", "--all").stdout
    ben.json("receive", *ann.post())
    assert "wait of 9 days. That is OVER the limit for the move." in findings(ben)


def test_the_limit_that_comes_first_is_the_one_due(pair, calendar):
    ann, ben = pair
    for _ in range(2):
        assert ann.status["time"]["due"] == calendar.now + 8 * DAY
        calendar.wait(7)
        ben.json("receive", *move(ann))
        ann.json("receive", *move(ben))
    assert ann.status["time"]["due"] == calendar.now + 7 * DAY
    assert "Your time for the match ends" in ann.run("status").stdout


def test_a_turn_that_is_dated_early_shows_against_the_readers_clock(pair, calendar):
    ann, ben = pair
    calendar.wait(7)
    with calendar.wrong_by(-6):
        files = move(ann)
    ben.json("receive", *files)
    calendar.wait(1)
    ann.json("receive", *move(ben))
    assert (days(ben), days(ben, "unseen")) == ((7, 1), (6, 0))
    assert "By Ben's clock alone, 6 days of Ben's time went before Ann's files" in findings(ann)


def test_a_date_before_the_last_costs_the_opponent_nothing(pair, calendar):
    ann, ben = pair
    with calendar.wrong_by(-400):
        files = move(ann)
    ben.json("receive", *files)
    assert days(ben) == (0, 0)
    assert "A file of Ann's is dated 400 days before" in findings(ben)


def test_a_date_ahead_costs_only_its_author(pair, calendar):
    ann, ben = pair
    with calendar.wrong_by(3):
        files = move(ann)
    ben.json("receive", *files)
    assert days(ben) == (0, 3)
    assert "dated 3 days ahead of this computer's clock" in ben.run("status").stdout


def test_a_sitting_is_one_wait_and_cannot_be_dated_before_its_receipts(tmp_path, calendar, club):  # noqa: F811
    ann, ben = begin_in_words(tmp_path, "--keeper", club.url)
    for _ in range(2):
        calendar.wait(2)
        ann.json("roll", "d6", "attack")
    with calendar.wrong_by(-3):
        files = move(ann)
    ben.json("receive", *files)
    assert (days(ben), days(ben, "longest_wait")) == ((0, 4), (0, 4))
    assert "The keeper's clock gives the earliest date for 2 turns" in findings(ben)


def test_an_automatic_answer_does_not_end_its_players_wait(pair, calendar):
    ann, ben = pair
    ann.json("roll", "d6", "attack")
    ann.send_to(ben)
    calendar.wait(3)
    assert answer_unattended(ben.match)
    ann.json("receive", *ben.post())
    calendar.wait(2)
    assert ann.status["to_move"] == "opponent" and days(ann, "longest_wait") == (0, 5)


@pytest.mark.parametrize("is_agreed", [True, False])
def test_only_an_agreed_pause_stops_the_clocks(pair, calendar, tmp_path, is_agreed):
    ann, ben = pair
    calendar.wait(1)
    ann.json("propose", "pause", "2031-03-11")
    calendar.wait(2)
    summary = ann.send_to(ben)["files"][0]["summary"]
    assert "from 2031-03-02 00:00 UTC until 2031-03-12 00:00 UTC" in summary
    if is_agreed:
        ben.json("agree")
        ben.send_to(ann)
        ann.send_to(ben)
        assert ben.status["time"]["paused_until"] == START + 11 * DAY
    calendar.wait(10)
    assert days(ben) == ((0, 3) if is_agreed else (0, 13))
    assert ben.status["time"]["due"] == START + (18 if is_agreed else 8) * DAY
    ann.play("end")
    ann.send_to(ben, "--now")
    assert days(ben) == ((0, 3) if is_agreed else (0, 13))


def test_a_pause_leaves_dice_that_were_asked_for_and_the_checker_agrees(pair, tmp_path, capsys):
    ann, ben = pair
    ann.json("roll", "d6", "attack")
    ann.send_to(ben)
    ann.json("propose", "pause", "10d")
    ann.send_to(ben)
    ben.json("agree")
    ann.json("receive", *ben.post())
    ann.json("receive", *move(ben))
    assert len(ann.json("audit")["rolls"]) == 1
    ann.json("export", "record", "-o", tmp_path / "record.json")
    check_record.main(tmp_path / "record.json")
    assert "1 dice" in capsys.readouterr().out


def test_a_dispute_over_a_turn_is_not_charged_to_its_author(pair, calendar):
    ann, ben = pair
    calendar.wait(1)
    ben.json("receive", *move(ann))
    calendar.wait(6)
    ben.json("refuse", "That road is closed.")
    ben.send_to(ann)
    ann.json("propose", "void")
    ann.send_to(ben)
    assert "Nobody is charged" not in ben.run("audit").stdout
    ben.json("agree")
    ben.send_to(ann)
    assert days(ann) == (1, 0)
    assert "Nobody is charged for 6 days that went by between Ann's" in ben.run("audit").stdout


@pytest.mark.parametrize(
    ("text", "hours"), [("7d", 168), ("36 Hours", 36), ("1 week, 3 days", 240), ("1,5d", 36), (" 2w ", 336)]
)
def test_a_length_of_time_is_read(text, hours):
    assert read_duration(text) == hours * 3600


@pytest.mark.parametrize("text", ["7", "", "0d", "-1d", "3m", "soon", "9999w", "٧d"])
def test_anything_else_is_refused_with_an_example(text):
    with pytest.raises(WrongUsage) as refusal:
        read_duration(text)
    assert "7d" in str(refusal.value.next_step)


def test_a_pause_ends_in_the_future():
    assert read_end("2031-03-01", START) == START + DAY
    for text in ("2031-02-28", "9999-12-31", "03/04/2031"):
        with pytest.raises(WrongUsage):
            read_end(text, START)
