"""Breaking into the opponent's move at a step."""

from tests.anygame.pair import deliver, text_of
from tests.anygame.tiny import CLASH, drag, game_of, piece, write_log
from tests.players import in_step

MARCH = drag("Guards", "0101", "0102"), drag("Guards", "0102", "0103"), drag("Guards", "0103", "0104")


def written(said):
    [line] = [line for line in said.splitlines() if line.startswith("Open in VASSAL: ")]
    return line.removeprefix("Open in VASSAL: ")


def test_play_goes_on_from_the_step(pair, log, tmp_path):
    host, guest = pair
    host.run("play", write_log(log, CLASH, *MARCH))
    deliver(host, guest)
    midway = game_of(piece("Guards", "0103"), piece("Rifles", "0202"), piece("Tanks", "0504"))
    interception = write_log(log, midway, drag("Rifles", "0202", "0103"))
    assert "pbem interrupt" in guest.refused("play", interception)["next"]
    assert "    2  Guards: 0102 -> 0103" in guest.run("interrupt").output

    file = tmp_path / written(guest.run("interrupt", 2).output)
    assert text_of(file).count("M/Guards") == 2
    guest.run("play", interception)
    said, [file] = deliver(guest, host)
    assert "Red Army interrupts Blue's move after step 2 of 3." in said
    assert "could already see" not in said
    assert "interrupts Blue's move" in text_of(file)
    assert (
        "Guards: 0103 -> 0203"
        in host.run("play", write_log(log, file, drag("Guards", "0103", "0203"))).output
    )
    deliver(host, guest)
    in_step(host, guest)
    guest.run("audit")


def test_steps_are_counted_across_the_logs_of_one_move_and_its_dice_are_pointed_out(pair, log, tmp_path):
    host, guest = pair
    host.run("play", write_log(log, CLASH, *MARCH[:2]))
    host.run("play", write_log(tmp_path / "more.vlog", log, MARCH[2]))
    host.run("roll", "d6", "attack")
    deliver(host, guest)
    assert len(guest.json("interrupt")["steps"]) == 3
    assert "could already see the dice" in guest.run("interrupt", 1).output
    _, [file] = deliver(guest, host)
    assert text_of(file).count("M/Guards") == 1
    assert host.json("show")["pieces"][0]["location"] == "0102"


def test_only_the_opponents_unanswered_move_can_be_interrupted(pair, log):
    host, guest = pair
    host.run("play", write_log(log, CLASH, *MARCH))
    assert "no move of your opponent's" in host.refused("interrupt", 1)["message"]
    deliver(host, guest)
    for step in (0, 3):
        assert guest.refused("interrupt", step)["reason"] in ("illegal-order", "unreadable-order")
    guest.run("interrupt", 2)
    assert "no move of your opponent's" in guest.refused("interrupt", 1)["message"]
    guest.run("undo")
    guest.play("end")
    deliver(guest, host)
    host.play("end")
    deliver(host, guest)
    assert "no move of your opponent's" in guest.refused("interrupt", 2)["message"]
