"""The board's calls, with no browser: practice, offers, pictures and replay."""

import io
from urllib.parse import quote

import pytest
from PIL import Image, ImageChops

from pbem.engine.packs import load_pack
from pbem.vassal.artwork import Artwork
from tests.players import Player, begin

TALLINN = "/practice/tallinn41/board"


@pytest.fixture
def newcomer(tmp_path):
    return Player(tmp_path, "newcomer", init=False)


@pytest.fixture
def client(newcomer, serve):
    """At the Axis player's first move in a practice game of Tallinn."""
    client = serve(newcomer)
    client.post("/practice", game="tallinn41", scenario="1", side="axis")
    view = client.post(f"{TALLINN}/order", order="auto")["view"]
    while "Movement" not in view["heading"]:
        view = client.post(f"{TALLINN}/order", order="end")["view"]
    return client


def places(view):
    return {token["unit"]: token["place"] for token in view["tokens"] if token["unit"]}


def a_move(client):
    return next(offer for offer in client.get(TALLINN)["view"]["offers"] if offer["verb"] == "move")


def test_practice_needs_no_identity_and_outlives_the_page(client, newcomer, serve):
    move = a_move(client)
    moved = client.post(f"{TALLINN}/order", order=move["order"])["view"]
    assert places(moved)[move["units"][0]] == move["path"][-1]
    assert not (newcomer.folder / "identity.json").exists()
    assert serve(newcomer).get(TALLINN)["view"] == moved


def test_practice_starts_again_on_the_same_side(newcomer, serve):
    client, board = serve(newcomer), "/practice/amsel/board"
    client.post("/practice", game="amsel", scenario="1", side="blue")
    first = client.get(board)["view"]
    move = next(offer for offer in first["offers"] if offer["verb"] == "move")
    assert client.post(f"{board}/order", order=move["order"])["view"] != first
    client.post("/practice/amsel/again")
    assert client.get(board)["view"] == first
    assert "no practice game" in client.refused("/practice/wwm42/again")["message"]


def test_undo_goes_back_to_the_last_dice_and_no_further(client):
    before = client.get(TALLINN)["view"]
    client.post(f"{TALLINN}/order", order=a_move(client)["order"])
    view = client.post(f"{TALLINN}/undo")["view"]
    assert places(view) == places(before)
    while view["orders"]:
        view = client.post(f"{TALLINN}/undo")["view"]
    assert "no order to take back" in client.refused(f"{TALLINN}/undo")["message"]


def test_a_hex_out_of_reach_says_why_with_the_rule_and_one_in_reach_is_offered(client):
    move = a_move(client)
    near = client.post(f"{TALLINN}/offers", units=move["units"], place=move["path"][-1])
    assert (near["offers"][0]["path"], near["refusal"]) == (move["path"], None)
    far = client.post(f"{TALLINN}/offers", units=move["units"], place="B1804")
    assert far["offers"] == []
    assert far["refusal"]["rule"] and far["refusal"]["summary"] and "B1804" in far["refusal"]["why"]


def test_a_path_of_ones_own_is_offered_unless_it_is_too_long(client):
    units = a_move(client)["units"]
    moves = [it for it in client.post(f"{TALLINN}/offers", units=units)["offers"] if it["verb"] == "move"]
    start, via, *_, end = next(it["path"] for it in moves if len(it["path"]) > 2)
    (offer,) = client.post(f"{TALLINN}/offers", units=units, via=[via], place=end)["offers"]
    assert offer["path"] == [start, via, end]
    assert client.post(f"{TALLINN}/offers", units=units, via=[via, start] * 20, place=end)["refusal"]["rule"]


def test_asking_changes_nothing(client):
    before = client.get(TALLINN)["view"]
    assert "End turn" in [offer["label"] for offer in before["offers"]]  # It was found by trying it.
    client.post(f"{TALLINN}/offers", units=a_move(client)["units"], place="B1804")
    client.get(f"{TALLINN}/replay/0")
    assert client.get(TALLINN)["view"] == before


def test_the_chapters_replay_to_the_position(client):
    view = client.post(f"{TALLINN}/order", order="end turn")["view"]
    shown = None
    for chapter in range(len(view["chapters"])):
        first, *frames = client.get(f"{TALLINN}/replay/{chapter}")["frames"]
        start = {token["key"]: token for token in first["changed"]}
        assert shown in (None, start)
        shown = start
        for frame in frames:
            shown = {key: token for key, token in shown.items() if key not in frame["gone"]}
            shown |= {token["key"]: token for token in frame["changed"]}
    assert shown == {token["key"]: token for token in view["tokens"]}
    assert client.call("GET", f"{TALLINN}/replay/{len(view['chapters'])}").status == 400


def test_the_map_comes_in_tiles_and_no_other_file_does(client):
    tile = client.get(f"{TALLINN}/setting")["layout"]["tiles"][-1]
    picture = Image.open(io.BytesIO(client.call("GET", f"{TALLINN}/map/{tile['name']}").data))
    assert list(picture.size) == tile["size"]
    client.post(f"{TALLINN}/sprites", names=[client.get(TALLINN)["view"]["tokens"][0]["sprite"]])
    assert client.call("GET", f"{TALLINN}/map/sprites.json").status == 400


def test_only_the_tiles_that_are_asked_for_are_drawn(client, newcomer):
    names = [tile["name"] for tile in client.get(f"{TALLINN}/setting")["layout"]["tiles"][1:3]]
    client.post(f"{TALLINN}/map", names=names)
    assert {path.name for path in newcomer.folder.glob("drawings/*/*.jpg")} == set(names)
    tiles = client.get(f"{TALLINN}/setting")["layout"]["tiles"]
    assert [tile["name"] for tile in tiles if tile["is_drawn"]] == names


def test_a_part_of_the_map_is_drawn_as_the_whole_has_it():
    art = Artwork(load_pack("tallinn41"))
    whole, (width, height) = art.board_image(), art.board.size
    for x, y in (512, 512), (width - 520, 0), (0, height - 520):
        difference = ImageChops.difference(
            whole.crop((x, y, x + 520, y + 520)), art.board_part((x, y), (520, 520))
        )
        assert sum(difference.convert("L").histogram()[16:]) < 100  # An edge may round the other way.


@pytest.mark.parametrize("fault", [{"game": "../starter"}, {"scenario": "9"}, {"side": "finnish"}])
def test_practice_that_cannot_begin_says_what_can_and_keeps_the_last(client, fault):
    before = client.get(TALLINN)["view"]
    error = client.refused("/practice", **{"game": "tallinn41", "scenario": "1", "side": "axis"} | fault)
    assert error["next"][0]["words"].startswith("Choose")
    assert client.get(TALLINN)["view"] == before


def test_a_unit_of_another_game_is_refused(client):
    assert "no unit" in client.refused(f"{TALLINN}/offers", units=["21HQ"])["message"]


@pytest.fixture
def at_a_match(tmp_path, serve):
    host, guest = begin(tmp_path, "tallinn41", "1", "soviet")
    return host, guest, serve(host), f"/matches/{quote(host.match.name)}"


def test_ideas_tried_on_a_copy_leave_the_match_alone(at_a_match):
    host, _, client, match = at_a_match
    before = host.status
    copy = f"/practice/{client.post(f'{match}/copy')['name']}/board"
    assert places(client.get(copy)["view"]) == places(client.get(f"{match}/board")["view"])
    tried = client.post(f"{copy}/order", order="auto")["view"]
    assert places(tried) != places(client.get(f"{match}/board")["view"])
    assert host.status == before


def test_an_order_is_refused_if_a_command_has_changed_the_match(at_a_match):
    host, _, client, match = at_a_match
    seen = client.get(f"{match}/board")["version"]
    host.play("auto")
    assert client.refused(f"{match}/board/order?seen={seen}", order="end")["reason"] == "changed"
    seen = client.get(f"{match}/board")["version"]
    assert client.post(f"{match}/board/order?seen={seen}", order="end")["view"]["waiting"] == "send"


def test_a_received_turn_is_replayed_with_its_remark_and_what_was_verified(at_a_match, serve):
    host, guest, _, _ = at_a_match
    host.play("auto", "end")
    host.send_to(guest, "--comment", "Come and get it")
    client, board = serve(guest), f"/matches/{quote(guest.match.name)}/board"
    view = client.get(board)["view"]
    last = len(view["chapters"]) - 1
    assert view["first_news"] <= last
    assert view["chapters"][last]["comment"] == "Come and get it"
    assert client.get(f"{board}/replay/{last}")["verified"].startswith("Verified: the signature")
