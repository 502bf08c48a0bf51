"""A cheat who looks for a place to roll where the opponent's check of the count will not see it."""

import os
import shutil
import subprocess
import sys

import pytest

from pbem.keeper import client, service
from tests.keeper.cheat import call, dropped, end_turn
from tests.keeper.club import begin_in_words, copy_of
from tests.needs import ROOT
from tests.players import STARTER, Player

pytestmark = pytest.mark.usefixtures("no_vassal_files")


@pytest.mark.parametrize("has_rolled", [True, False])
def test_accepting_an_invitation_again_after_a_bad_first_roll(tmp_path, club, has_rolled):
    host, guest = Player(tmp_path, "host"), Player(tmp_path, "guest")
    host.json("new", STARTER, "1", "--side", "red", "--to", guest.email, "--keeper", club.url)
    invitation = host.post()
    trial = Player(tmp_path, "trial", init=False)
    shutil.copytree(guest.folder, trial.folder)
    for home in (trial, guest):
        home.json("receive", "--accept", *invitation)
    if has_rolled:
        call(trial.match, club, 1, 1, os.urandom(32))
    guest.send_to(host)
    host.play("end")
    sent = host.json("send", "--out", tmp_path / "out", code=1 if has_rolled else 0)
    assert sent.get("error", {}).get("reason") == ("dropped-roll" if has_rolled else None)


def offered_a_keeper(tmp_path, club, *, has_rolled):
    """Blue has the move and red's proposal, and has agreed to it in a copy that red will never hear of."""
    blue, red = begin_in_words(tmp_path)
    red.json("propose", "keeper", club.url)
    red.send_to(blue)
    trial = copy_of(blue, "trial")
    trial.json("agree", "--comment", "first try")
    if has_rolled:
        trial.json("roll", "9d6", "attack")
    return blue, red


@pytest.mark.parametrize("has_rolled", [True, False])
def test_signing_an_appointment_again_after_a_bad_roll(tmp_path, club, has_rolled):
    blue, red = offered_a_keeper(tmp_path, club, has_rolled=has_rolled)
    blue.json("agree")
    red.json("receive", *end_turn(blue), code=1 if has_rolled else 0)
    assert dropped(red) == ([(0, 1)] if has_rolled else [])


@pytest.mark.parametrize("has_rolled", [True, False])
def test_declining_an_appointment_after_a_bad_roll(tmp_path, club, has_rolled):
    blue, red = offered_a_keeper(tmp_path, club, has_rolled=has_rolled)
    blue.json("refuse", "I prefer links")
    red.json("receive", *end_turn(blue), code=1 if has_rolled else 0)
    assert dropped(red) == ([(0, 1)] if has_rolled else [])
    red.json("export", "record", "-o", tmp_path / "record.json")
    checker = [sys.executable, ROOT / "tools" / "check_record.py", tmp_path / "record.json"]
    checked = subprocess.run(checker, capture_output=True, text=True)
    assert (checked.returncode, "dropped-roll" in checked.stderr) == (int(has_rolled), has_rolled)


@pytest.mark.parametrize("has_rolled", [True, False])
def test_hiding_a_roll_behind_more_cancellations_than_one_reply_holds(players, club, monkeypatch, has_rolled):
    blue, red = players
    for module in (client, service):
        monkeypatch.setattr(module, "MOST_REQUESTS", 2)
    last = b""
    for number in (1, 2):
        last = call(blue.match, club, number, number, os.urandom(32), last, cancel=True).data
    if has_rolled:
        call(blue.match, club, 3, 3, os.urandom(32), last)
    taken = red.json("receive", *end_turn(blue), code=1 if has_rolled else 0)
    assert taken.get("error", {}).get("reason") == ("dropped-roll" if has_rolled else None)
