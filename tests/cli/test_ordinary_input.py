"""Orders as word processors and spreadsheets leave them, odd bytes in arguments, and an early Ctrl-C."""

import os
import subprocess
import sys

import pytest

from pbem.match.order_file import read_orders
from tests.cli.test_orders import at_soviet_setup, soviet  # noqa: F401
from tests.needs import ROOT
from tests.packs.helpers import workbook
from tests.players import STARTER, Player, begin

pytestmark = pytest.mark.usefixtures("no_vassal_files")

PLACED = ["place 21HQ at 47.01", "place 1Tk at 47.02"]
LATIN_1 = os.fsdecode("Häme".encode("latin-1")) if os.name == "posix" else "H\udce4me"


@pytest.mark.parametrize(
    "bullet",
    [
        *("– ", "—", "•\t", "\uf0b7\t", "o\t", "▪ ", "➢ ", "-", "+ ", "> > - ", "- [x] "),
        *("a) ", "(iv) ", "1.2. ", "1.1\t", "3: ", "12."),
    ],
)
def test_any_bullet_is_dropped(bullet):
    assert read_orders(f"{bullet}end turn") == [(1, "end turn")]


@pytest.mark.parametrize("line", ["2 x squad", "2d6 – weather", "47.05 is held", "say a) this - b) that."])
def test_what_is_no_bullet_stays(line):
    assert read_orders(line) == [(1, line)]


def test_a_letter_of_orders(soviet, tmp_path):  # noqa: F811
    text = "Soviet orders, 10 June\n=====\n– Place 21HQ at 47.01.\nFirst Phase:\n– **place 1Tk at 47.02**;\n"
    (tmp_path / "orders.txt").write_text(text, "utf-8")
    played = soviet.json("play", tmp_path / "orders.txt")
    assert (played["orders"], played["headings"]) == (
        PLACED,
        ["Soviet orders, 10 June", "=====", "First Phase:"],
    )


@pytest.mark.parametrize("line", ["plase them all", "21HQ near the lake", "Everyone 47.01"])
def test_a_mistyped_first_order_is_no_title(soviet, tmp_path, line):  # noqa: F811
    (tmp_path / "orders.txt").write_text(f"{line}\n{PLACED[1]}\n")
    assert [fault["line"] for fault in soviet.refused("play", tmp_path / "orders.txt")["faults"]] == [1]


def test_a_sheet_of_orders_with_a_title_headings_and_notes(soviet, tmp_path):  # noqa: F811
    rows = [
        ["My set-up"],
        [],
        ["#", "Order", "Unit", "Hex", "Notes"],
        [1, "place", "21HQ", "at 47.01", "Safe"],
    ]
    sheet = workbook(tmp_path / "orders.xlsx", {"Turn 1": [*rows, [2, "place", "1Tk", "at 30.30"]]})
    assert [fault["line"] for fault in soviet.refused("play", sheet)["faults"]] == [5]
    workbook(sheet, {"Turn 1": [*rows, [2, "place", "1Tk", "at 47.02"]]})
    assert soviet.json("play", sheet)["orders"] == PLACED


def test_a_full_stop_ends_an_order(soviet):  # noqa: F811
    soviet.json("play", "Auto.")
    assert soviet.refused("play", "Edn.")["reason"] == "unreadable-order"
    assert soviet.json("play", "End.")["orders"] == ["end set-up"]


def test_a_latin_1_byte_in_an_argument_is_its_letter(tmp_path):
    host, guest = begin(tmp_path)
    host.json("say", f"To {LATIN_1}.")
    host.json("roll", "d6", LATIN_1)
    host.send_to(guest, "--comment", LATIN_1)
    log = guest.run("log").output
    assert "To Häme." in log
    assert log.count("Häme") >= 3
    newcomer = Player(tmp_path, "newcomer", init=False)
    newcomer.json("init", f"--name={LATIN_1}", "--email", "a@example.org")
    assert "Häme" in newcomer.run("identity").output


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has such names")
def test_a_file_that_is_really_named_so_is_found(tmp_path):
    (folder := tmp_path / LATIN_1).symlink_to(STARTER)
    assert Player(tmp_path, "player").json("pack", "check", folder)["faults"] == []


@pytest.mark.parametrize(("module", "code"), [("click", 1), ("pbem.engine.packs", 1), ("nothing", 0)])
def test_ctrl_c_during_start_up(module, code):
    script = f"""
import runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(event, details):
    if event == "import" and details[0] == {module!r}:
        signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
runpy.run_module("pbem", run_name="__main__")
"""
    ended = subprocess.run(
        [sys.executable, "-c", script, "games", "-h"], cwd=ROOT, capture_output=True, text=True
    )
    assert (ended.returncode, ended.stderr.strip()) == (code, "Aborted!" if code else "")
