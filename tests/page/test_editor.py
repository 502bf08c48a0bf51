"""The map editor through the page: by its calls, and once by mouse and keyboard."""

import io

import pytest
from PIL import Image

from pbem.app.editor.canvas import to_pixel
from pbem.engine.packs import load_pack
from tests.editor.games import write_vale
from tests.page.hands import expect, press
from tests.players import Player

ASKS_BEFORE_CLOSING = '!dispatchEvent(new Event("beforeunload", { cancelable: true }))'


def test_values_go_on_to_practice_and_an_invitation_without_their_picture(serve, tmp_path):
    ann = Player(tmp_path, "ann")
    client, grid = serve(ann), load_pack("tallinn41").map.grid
    name = client.post("/projects", basis="tallinn41")["name"]
    path = f"/projects/{name}"
    Image.new("RGB", (500, 400), "#123456").save(tmp_path / "scan.png")
    client.post(f"{path}/scan", upload=client.upload(tmp_path / "scan.png"))
    assert "no hex" in client.refused(f"{path}/anchor", name="Z99", pixel=[1, 1])["message"]
    for hex in ("B1001", "B3301", "B1016"):
        client.post(f"{path}/anchor", name=hex[1:], pixel=[round(20 * n) for n in grid.centre(hex)])
    key = client.post(f"{path}/straighten")["view"]["canvas"]
    tile = client.call("GET", f"{path}/tiles/0/0?canvas={key}").data
    assert Image.open(io.BytesIO(tile)).getpixel((500, 500)) == pytest.approx((0x12, 0x34, 0x56), abs=3)
    assert client.call("GET", f"{path}/tiles/0/0?canvas=old").status == 400
    view = client.post(f"{path}/draw", kind="marsh", pixels=[to_pixel(grid.centre("B1505"))])["view"]
    assert view["map"]["hexes"]["B1505"] == {"terrain": ["marsh"], "source": "entered"}

    practice = client.post(f"{path}/practice", scenario="1", side="axis")["name"]
    assert "Marsh" in str(client.get(f"/practice/{practice}/board/features?place=B1505"))
    client.post("/matches", project=name, side="axis", to="bob@example.org")
    map = ann.match.rules.pack.map
    assert (map.terrain("B1505"), map.picture.file) == (("marsh",), "map.png")


def test_a_folder_that_is_no_game_is_not_listed(serve, tmp_path):
    client = serve(Player(tmp_path, "ann", init=False))
    (tmp_path / "empty").mkdir()
    for folder, problem in (("vale", "where the folder is"), (tmp_path / "empty", "no spreadsheet")):
        assert problem in client.refused("/projects", folder=str(folder))["message"]
    vale = write_vale(tmp_path / "vale")
    assert "not empty" in client.refused("/projects", basis="starter", folder=str(vale))["message"]
    client.post("/projects", folder=f'"{vale}"')
    assert [it["title"] for it in client.get("/projects")["projects"]] == ["The Vale"]


def test_a_map_is_drawn_by_mouse_and_keyboard(open_page, tmp_path):
    tab = open_page(Player(tmp_path, "ann", init=False), "#/editor")
    folder = write_vale(tmp_path / "vale")
    grid = load_pack(folder).map.grid

    def at(hex):
        box, (x, y) = tab.locator(".map svg").bounding_box(), to_pixel(grid.centre(hex))
        scale = box["width"] / int(tab.locator(".map svg").get_attribute("viewBox").split()[2])
        return box["x"] + x * scale, box["y"] + y * scale

    tab.get_by_label("The folder's whole path").fill(str(folder))
    press(tab, "Open")
    press(tab, "Terrain")
    tab.get_by_label("Lake").check()
    tab.mouse.move(*at("1401"))
    tab.mouse.down()
    tab.mouse.move(*at("1403"), steps=3)
    tab.mouse.up()
    press(tab, "Lines")
    tab.get_by_label("Road").check()
    for hex in ("1106", "1108", "1108", "0202", "0203"):
        tab.mouse.click(*at(hex))
    tab.keyboard.press("Control+z")
    press(tab, "Places")
    tab.mouse.click(*at("1510"))
    tab.get_by_label("Name", exact=True).fill("<b>Ash")
    tab.get_by_label("Terrain").select_option("town")
    press(tab, "Save")
    expect(tab.get_by_role("button", name="1510 <b>Ash")).to_be_visible()
    press(tab, "Units")
    tab.get_by_label("front of A").fill("9-9")
    tab.keyboard.press("Tab")
    press(tab, "Settings")
    text = tab.get_by_label("The file's text")
    expect(text).not_to_be_empty()
    text.fill(typed := f"{text.input_value()}# Not finished\n")
    tab.get_by_role("link", name="Your games").click()
    tab.get_by_label("The folder's whole path").wait_for()
    assert tab.evaluate(ASKS_BEFORE_CLOSING)
    tab.go_back()
    press(tab, "Settings")
    expect(text).to_have_value(typed)
    press(tab, "Save")
    expect(tab.get_by_text("Not saved yet.")).to_be_hidden()
    assert not tab.evaluate(ASKS_BEFORE_CLOSING)
    press(tab, "Check and play")
    expect(tab.get_by_role("heading", name="No faults")).to_be_visible()
    pack = load_pack(folder)
    assert [pack.map.terrain(f"140{row}")[0] for row in (1, 2, 3, 4)] == ["lake", "lake", "lake", "clear"]
    assert [route.hexes for route in pack.map.routes] == [tuple(f"110{row}" for row in range(1, 9))]
    assert (pack.unit["A"].front, pack.map.terrain("1510")) == ("9-9", ("town",))
