"""What once needed a file's path: extensions, saved games, an owner's values, and a game's own files."""

import io
import zipfile

import pytest
from openpyxl import load_workbook

from exporters.vassal.saves import read_saved_game, write_saved_game
from tests.anygame.test_versions import write_extension
from tests.anygame.tiny import CLASH, drag, write_log, write_module
from tests.players import Player, begin


@pytest.fixture
def host(tmp_path):
    return Player(tmp_path, "host")


@pytest.fixture
def module(tmp_path):
    return write_module(tmp_path / "tiny.vmod")


def test_both_players_give_a_modules_extension_under_its_own_name(tmp_path, serve, host, module):
    extension = write_extension(module).rename(tmp_path / "The Island.vmdx")
    guest = Player(tmp_path, "guest")
    ours, theirs = serve(host), serve(guest)
    files = {"module": ours.upload(module), "extensions": ours.upload(extension)}
    assert "Battles/Landing" not in ours.get(f"/modules/{files['module']}")["setups"]
    assert (
        "Battles/Landing" in ours.get("/modules/{module}?extensions={extensions}".format(**files))["setups"]
    )
    ours.post("/matches", side="Blue", to=guest.email, setup="Battles/Landing", **files)

    (news,) = theirs.post("/receive", files=[theirs.upload(*host.post())])
    accept, copy = f"/invitations/{news['invitation']}/accept", theirs.upload(module)
    assert "needs the extension The Island" in theirs.refused(accept, module=copy)["message"]
    assert theirs.post(accept, module=copy, extensions=theirs.upload(extension))["name"] == host.match.name


def test_an_extensions_name_must_be_a_plain_file_name(serve, host, module):
    client, data = serve(host), write_extension(module).read_bytes()
    for name, status in ("maps/island.vmdx", 400), ("island.vmdx", 200):
        extension = client.call("POST", f"/uploads?name={name}", data).data.decode().strip('"')
        assert client.call("GET", f"/modules/{client.upload(module)}?extensions={extension}").status == status


def test_a_match_starts_from_a_saved_game(tmp_path, serve, host, module):
    client, saved = serve(host), tmp_path / "so far.vsav"
    saved.write_bytes(write_saved_game(CLASH))
    terms = {"side": "Blue", "to": "guest@example.org", "module": client.upload(module)}
    assert "not a saved game" in client.refused("/matches", saved_game=terms["module"], **terms)["message"]
    name = client.post("/matches", saved_game=client.upload(saved), **terms)["name"]
    assert "saved game" in client.get(f"/matches/{name}")["scenario_title"]


def test_an_owner_corrects_the_spreadsheet_and_invites_with_it(tmp_path, serve, host):
    client = serve(host)
    book = load_workbook(io.BytesIO(client.call("GET", "/games/tallinn41/values").data))
    headings, first, *_ = book["units"].rows
    cells = {heading.value: cell for heading, cell in zip(headings, first, strict=True)}
    cells["front"].value = "9-9-9"
    book.save(tmp_path / "mine.xlsx")
    client.post(
        "/matches",
        game="tallinn41",
        side="axis",
        to="b@example.org",
        values=client.upload(tmp_path / "mine.xlsx"),
    )
    assert host.match.rules.pack.unit[cells["id"].value].front == "9-9-9"


def test_a_games_rules_and_files_need_no_identity(tmp_path, serve):
    client = serve(Player(tmp_path, "newcomer", init=False))
    about = client.get("/games/tallinn41/rules")
    assert any(tally["stand_in"] for tally in about["data"]) and about["rules"][0]["summary"]
    assert client.call("GET", "/games/tallinn41/files/charts.pdf?paper=letter").data.startswith(b"%PDF")
    for wrong in (
        "tallinn41/files/charts.pdf?paper=a3",
        "tallinn41/files/charts.png",
        "starter/files/charts.pdf",
    ):
        assert b"Choose from" in client.call("GET", f"/games/{wrong}").data


def test_a_matchs_position_is_saved_for_vassal(tmp_path, serve):
    host, _ = begin(tmp_path, "tallinn41", "1", "soviet")
    saved = serve(host).call("GET", f"/matches/{host.match.name}/files/position").data
    assert zipfile.is_zipfile(io.BytesIO(saved)) and "Tallinn" in read_saved_game(saved).module.name


def test_a_stranger_audits_a_record(tmp_path, serve):
    host, _ = begin(tmp_path, "amsel", "1", "blue")
    client, record = serve(Player(tmp_path, "stranger", init=False)), tmp_path / "record.json"
    host.run("export", "record", "-o", record)
    assert client.post("/records/audit", records=client.upload(record))["passed"]
    record.write_text("{}")
    assert "record.json" in client.refused("/records/audit", records=client.upload(record))["message"]


def test_a_game_from_the_editor_is_printed(serve, host):
    client = serve(host)
    name = client.page.window.shelf.start("starter", "Mine").name
    assert client.get(f"/projects/{name}/rules")["data"]
    assert client.call("GET", f"/projects/{name}/files/charts.pdf").data.startswith(b"%PDF")


def test_a_log_is_looked_into(tmp_path, serve, host, module):
    client, log = serve(host), write_log(tmp_path / "move.vlog", CLASH, drag("Guards", "0101", "0102"))
    found = client.get(f"/inspect?file={client.upload(log)}&module={client.upload(module)}")
    assert "Guards: 0101 -> 0102" in found["lists"]["Steps"][0]
    assert client.get(f"/inspect?file={client.upload(module)}")["lists"]["Sides"] == [
        "Blue",
        "Red Army",
        "Solo",
    ]
