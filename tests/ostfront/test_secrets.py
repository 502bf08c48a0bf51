"""Secrets, through real turn files."""

import re

import msgspec
import pytest
from msgspec.structs import replace

from exporters.vassal.pieces import basic_name
from exporters.vassal.saves import read_saved_game
from pbem.match.audit import audit
from pbem.match.draft import Draft, drafting, sign_turn
from pbem.match.own_seals import own_secrets
from pbem.match.receiving import receive
from pbem.match.record import record_of
from pbem.match.self_play import SelfPlay
from pbem.protocol.signed import Signed
from pbem.vassal.incoming.screen import Screen
from pbem.vassal.places import Places
from tests.ostfront.drill import PACK
from tests.players import begin

BERLIN = PACK.scenario("12")
SHORT = replace(PACK, scenarios=(replace(BERLIN, data=BERLIN.data | {"turns": 1}),))
"""The Battle of Berlin in one turn, or two."""


def write(match, *orders):
    writer = match.writer
    with drafting(writer) as draft:
        for order in orders:
            draft.order(order)
    sign_turn(writer)
    (file,) = writer.outbox()
    writer.mark_sent(file)
    (received,) = receive(next(other for other in match.matches if other is not writer).home, [file.text])
    assert received.outcome == "applied"


@pytest.mark.parametrize("honest", [True, False])
def test_12_5_a_player_who_denies_a_minefield_is_exposed_and_forfeits(tmp_path, monkeypatch, honest):
    match = SelfPlay(tmp_path, SHORT, "12")
    write(match, "army lieutenant; 2 x heer-squad")
    write(match, "army lieutenant; 2 x lmg-squad")
    while match.writer.game().position().phase != "Deployment":
        match.exchange()
    write(match, "conceal anti-tank at 59,24", "auto", "end")
    write(match, "wave S2", "reserve S1, S3", "end")
    while not match.is_over:
        writer = match.writer
        with monkeypatch.context() as modified:
            if not honest:
                modified.setattr("pbem.rules.ostfront.mines.lies_on", lambda path, value: False)
            draft = Draft(writer)
            if not writer.seat and not draft.is_finished and draft.game.skirmish.troop["S2"].where == "wave":
                write(match, "run S2 to 61,24")
            else:
                match.exchange()
    results = [player.result for player in match.matches]
    assert results[0] == results[1]
    assert ("denied that M1 lay in the path of S2 on turn 1, and forfeits" in results[0].reason) != honest
    assert honest or results[0].winner == 0
    assert audit(record_of(match.matches[0])).passed
    match.close()


def test_neither_the_opponents_files_nor_their_exports_hold_a_secret(tmp_path):
    soviet, axis = begin(tmp_path, "ostfront", "10", "soviet")
    sheet = tmp_path / "army.csv"
    sheet.write_text(
        "Unit,Quality,Men,Options\nlieutenant,regular,,\nheer-squad,veteran,7,lmg\nheer-squad,,,\n"
    )
    axis.json("play", sheet)
    axis.send_to(soviet)
    assert "heer-squad" not in seen_by(soviet, tmp_path / "first")
    soviet.play("lieutenant", "3 x lmg-squad")
    soviet.send_to(axis)
    axis.send_to(soviet)
    assert "heer-squad" in seen_by(soviet, tmp_path / "second")
    soviet.play("edge east", "conceal flamethrower at 31.37,17.73", "outflank S4 by north", "auto", "end")
    assert set(own_secrets(soviet.match).values()) == {"flamethrower 31.37,17.73", "north"}
    soviet.send_to(axis)
    seen = seen_by(axis, tmp_path / "third")
    assert "Minefield M1 is concealed" in seen
    assert "outflank S4" in seen
    seen = seen.replace("north to south", "")  # A kind of wall.
    assert [secret for secret in ("31.37", "3137", "north", "flamethrower") if secret in seen] == []


def seen_by(player, folder):
    """Every message of the match as decrypted, the state, and each export."""
    folder.mkdir()
    player.run("export", "report", "-o", folder / "match.html")
    player.run("export", "position", "-o", folder / "now.vsav")
    texts = [player.run(*command).output for command in (["log"], ["show"], ["show", "--state"])]
    texts += (msgspec.json.encode(Signed(data).message).decode() for data in record_of(player.match).chain)
    report = (folder / "match.html").read_text("utf-8")
    texts.append(re.sub(r"<(style|script|svg)\b.*?</\1>|<[^>]*>", " ", report, flags=re.DOTALL))
    screen = Screen(Places(PACK, (), player.match.game().tabletop()), player.match.game().units())
    screen.open(read_saved_game((folder / "now.vsav").read_bytes()).commands())
    texts += (basic_name(piece.traits).lower() for piece in screen.table.pieces.values())
    return "\n".join(texts)
