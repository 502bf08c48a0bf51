"""Against real VASSAL: the names of places, and a whole match on a third party's module."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest

from exporters.vassal.commands import Spot
from exporters.vassal.foreign.logs import Replay
from exporters.vassal.foreign.module import read_module
from exporters.vassal.saves import read_saved_game
from tests.anygame.pair import all_held_by, begin_on, deliver, text_of
from tests.needs import SHARED, needs_shared, needs_vassal
from tests.players import Player, in_step
from tests.vassal.probe import Report, run_probe

pytestmark = [needs_vassal, needs_shared]

SAMPLES = SHARED / "samples" / "vassal"
TEMPLATE = SAMPLES / "hex-template" / "jzhex-n-counters-template-v12-379.vmod"
TOUR = SAMPLES / "tour" / "tour.mod"
OURS = SHARED / "vassal" / "samples"


def vassal(module: Path, *arguments: object) -> Report:
    """The third parties' modules have faults of their own, so errors are left to the caller."""
    report = run_probe(module, *arguments)
    assert "pieces" in report, report["errors"]
    return report


def places(pieces: list[Report]) -> dict[str, tuple[object, ...]]:
    return {p["id"]: (p["map"], p["x"], p["y"], p["location"]) for p in pieces if p["map"]}


@pytest.mark.parametrize(
    "module, start",
    [
        (OURS / "sample.vmod", ("--load", OURS / "turn.vlog")),
        (TOUR, ("--load", SAMPLES / "tour" / "tour.log")),
        (TEMPLATE, ()),
    ],
)
def test_places_are_named_as_vassal_names_them(tmp_path: Path, module: Path, start: tuple[Path, ...]) -> None:
    maps, chance = read_module(module).maps, random.Random(1)
    spots = [
        Spot(map.name, chance.randrange(width), chance.randrange(height))
        for map in maps
        for width, height in [board.size for board in map.boards.values() if board.size] * 100
    ]
    asked = [part for spot in spots for part in ("--locate", f"{spot.map}:{spot.x},{spot.y}")]
    seen = vassal(module, *start, *asked, "--save", tmp_path / "end.vsav")
    file = start[1] if start else tmp_path / "end.vsav"
    ours = Player(tmp_path, "reader", init=False).json("inspect", file, "--module", module)
    assert places(ours["pieces"]) == places(seen["pieces"])
    replay = Replay(read_saved_game(file.read_bytes()), maps)
    replay.finish()
    named = [location and location.name for location in map(replay.atlas.locate, spots)]
    wrong = [
        (spot, name, found["location"])
        for spot, name, found in zip(spots, named, seen["located"], strict=True)
        if name != found["location"]
    ]
    assert wrong == []


def test_three_turns_each_on_the_hex_template(tmp_path: Path) -> None:
    host, guest = begin_on(tmp_path, TEMPLATE, "Side1")
    passwords = {host: "first/pass;word", guest: "second pass word"}
    sides = {host: "Side1", guest: "Side2"}
    infantry, armour = "INF-XX-2-3-5_123_456", "AAH-X-0-4-6_654_33"
    turns = [
        (
            ("--draw", f"{infantry}=Main Map:0303", "--move", "INF-lIII-1=Main Map:0404"),
            "Draw -> 0404; masked",
        ),
        (
            ("--draw", f"{armour}=Main Map:0606", "--move", "INF-lIII-2=Main Map:0505"),
            f"{armour}: added at 0606",
        ),
        (("--move", f"{infantry}=0404", "--button", "2d6"), "NOT verifiable"),
        (("--move", f"{armour}=0505", "--key", f"{armour}=Rotate CW"), f"{armour}: 0606 -> 0505; facing"),
        (
            ("--move-stack", f"{infantry}=0304", "--key", "INF-lIII-1=Unmask"),
            "INF-lIII-1: 0404 -> 0304; unmasked",
        ),
        (("--move", "INF-lIII-2=Draw:100,100", "--move", f"{armour}=0504", "--undo"), "0505 -> Draw"),
    ]
    usual = vassal(TEMPLATE)["errors"]
    start: tuple[object, ...] = ("--setup", "Free Setup")
    mover, waiter, rolls = host, guest, []

    def sit_down(player: Player, *acts: object) -> Report:
        who = ("--side", sides[player], "--player", player.name, "--password", passwords[player])
        seen = vassal(TEMPLATE, *start, *who, *acts)
        assert [error for error in seen["errors"] if error not in usual] == []
        assert all(roll in "\n".join(seen["chat"]) for roll in rolls[-2:])
        return seen

    for number, (acts, summary) in enumerate(turns):
        seen = sit_down(mover, *acts, "--log", tmp_path / "turn.vlog")
        if number == 2:
            shown = {piece["name"]: piece["shownName"] for piece in seen["pieces"]}
            assert shown["INF-lIII-1"].startswith("INF-lIII-1")
            assert shown["INF-lIII-2"] == "?"
        mover.run("play", tmp_path / "turn.vlog")
        mover.run("roll", "2d6", f"attack {number}")
        said, [file] = deliver(mover, waiter)
        assert summary in said
        # Concealed pieces are listed without their ids.
        shown = [(p["map"], p["x"], p["y"], p["location"]) for p in waiter.json("show")["pieces"]]
        assert Counter(shown) == Counter(places(seen["pieces"]).values())
        rolls += re.findall(rf"Side\d rolls 2d6 for attack {number}: \d+", said)
        start, mover, waiter = ("--load", file), waiter, mover

    assert len(rolls) == 6
    assert len(sit_down(mover)["players"]) == 2
    assert in_step(host, guest)["sequence"] == 6
    assert passwords[host] not in all_held_by(guest)
    assert passwords[guest] not in all_held_by(host)
    guest.run("audit")


def test_a_predefined_setup_and_a_wait_for_dice(tmp_path: Path) -> None:
    module, log = OURS / "sample.vmod", tmp_path / "turn.vlog"
    host, guest = begin_on(tmp_path, module, "Blue", "--setup", "First Clash")
    blue = ("--side", "Blue", "--player", "Alice", "--password", "sample-blue")
    host.run("play", OURS / "turn.vlog")
    host.run("roll", "d10", "assault", "--wait")
    deliver(host, guest)
    _, [file] = deliver(guest, host)
    seen = vassal(module, "--load", file, *blue, "--move", "2 Inf=50.02", "--log", log)
    assert seen["errors"] == []
    assert any("Fair dice: Blue rolls d10 for assault" in line for line in seen["chat"])
    assert "2 Inf: 49.02 -> 50.02" in host.run("play", log).output
    _, files = deliver(host, guest)
    vassal(module, "--load", files[-1], "--refresh", "--save", tmp_path / "fresh.vsav")
    vassal(module, "--load", tmp_path / "fresh.vsav", "--side", "Red", "--move", "11 Gds=2205", "--log", log)
    assert "11 Gds: 2204 on Inset -> 2205 on Inset" in guest.run("play", log).output


def test_an_extension_blank_passwords_decks_and_an_interruption(tmp_path: Path) -> None:
    module, log = SHARED / "faults" / "ext" / "tiny.vmod", tmp_path / "turn.vlog"
    host, guest = begin_on(tmp_path, module, "Blue", "--setup", "Island landing")
    blue, red = (("--side", side, "--player", side, "--password", "") for side in ("Blue", "Red"))

    def log_in_vassal(*arguments: object) -> Report:
        seen = vassal(module, *arguments, "--log", log)
        assert [error for error in seen["errors"] if error["message"] != "No Translation: Shuffle"] == []
        return seen

    drawn = ("--button", "Shuffle", "--move", "Card C=Main:580,200", "--move", "Card A=Main:580,200")
    march = ("--move", "Alpha=Island:3202", "--move", "Alpha=Island:3303")
    log_in_vassal(*blue, "--key", "Bravo=Mask", *drawn, "--move", "Xray=0702", *march)
    host.run("play", log)
    deliver(host, guest)
    last = len(guest.json("interrupt")["steps"])
    [file] = re.findall("Open in VASSAL: (.*)", guest.run("interrupt", last - 1).output)

    seen = log_in_vassal("--load", file, *red, "--move", "Yankee=Island:3202")
    shown = {piece["name"]: (piece["shownName"], piece["location"]) for piece in seen["pieces"]}
    assert (shown["Alpha"], shown["Bravo"][0]) == (("Alpha", "3202"), "Hidden unit")
    assert "that begins where the game stood" in guest.run("play", log).output
    _, [file] = deliver(guest, host)
    assert "PLAYER\t\tBlue" in text_of(file)

    seen = log_in_vassal("--load", file, *blue, "--key", "Bravo=Mask")
    assert any("[pbem] Red interrupts Blue's move" in line for line in seen["chat"])
    said = host.run("play", log).output
    assert "that begins where the game stood" in said
    assert "Bravo at 0102: unmasked" in said
