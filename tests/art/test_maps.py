"""Boards, and pictures of positions."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops

from exporters.art.areas import AREA_COLOURS, WORKS
from exporters.art.colours import RED, channels
from exporters.art.lines import LINE_COLOURS
from pbem.engine.pack import Place
from pbem.engine.packs import bundled_packs, load_pack
from pbem.errors import PbemError
from pbem.resources import ASSETS
from pbem.rules import rules_system
from pbem.vassal.artwork import Artwork
from pbem.vassal.legend import kinds_of, kinds_on
from pbem.vassal.setups import set_up
from pbem.vassal.snapshot import marker_of, position_png

STARTER = load_pack(ASSETS / "starter")
HEX_GAMES = [game for game in bundled_packs() if game != "ostfront"]


@pytest.mark.parametrize("game", bundled_packs())
def test_every_bundled_terrain_has_a_pattern(game: str) -> None:
    pack = load_pack(game)
    boards = filter(None, (pack.map, *(scenario.tabletop for scenario in pack.scenarios)))
    used = {id for board in boards for id in kinds_on(board)}
    patterns = {kind.pattern for id, kind in kinds_of(pack, used).items() if id in used}
    assert patterns
    assert patterns <= {*AREA_COLOURS, *LINE_COLOURS, "land", "label"}


@pytest.mark.parametrize("game", HEX_GAMES)
def test_a_hex_looks_wet_only_if_the_rules_say_so(game: str) -> None:
    pack = load_pack(game)
    assert pack.map
    art, kinds = Artwork(pack), kinds_of(pack, kinds_on(pack.map))
    picture, wrong = art.board_image(0.25), []
    named = [shape.points[0] for shape in pack.map.shapes if len(shape.points) == 1]
    busy = {hex for route in pack.map.routes for hex in route.hexes}
    for hex, (x, y) in art.board.centres.items():
        patterns = {kinds[id].pattern for id in pack.map.terrain(hex)}
        if hex not in busy and not patterns & {*WORKS, "ice", "snow"}:
            red, green, blue = (
                picture.crop((x // 4 - 4, y // 4 - 4, x // 4 + 4, y // 4 + 4)).reduce(8).tobytes()
            )
            if (blue > green > red + 12) != ("water" in patterns):
                wrong.append(hex)
    assert len(wrong) <= len(named), wrong  # The name of a sea is blue wherever it lies.


def test_a_stand_in_map_says_so_and_an_owners_does_not() -> None:
    assert STARTER.map
    stand_in = replace(STARTER, map=replace(STARTER.map, provenance="stand-in"))
    for pack, says in ((stand_in, True), (STARTER, False)):
        heading = Artwork(pack).board_image().crop((0, 0, 800, 40))
        assert (channels(RED) in [colour for _, colour in heading.getcolors(9999) or []]) == says


def test_the_same_pack_gives_the_same_bytes_in_another_process() -> None:
    script = (
        "import sys; from pathlib import Path; from pbem.engine.packs import load_pack;"
        "from pbem.vassal.artwork import Artwork;"
        "sys.stdout.buffer.write(Artwork(load_pack(Path(sys.argv[1]))).board_png())"
    )
    command = [sys.executable, "-c", script, str(ASSETS / "starter")]
    other = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert other.stdout == Artwork(STARTER).board_png()


def test_the_picture_of_a_position_changes_only_where_a_unit_moved() -> None:
    game = rules_system("")(STARTER, "1")
    game.start()
    before = Image.open(io.BytesIO(position_png(game)))
    game.order("move Guards to 0905")
    changed = ImageChops.difference(before, Image.open(io.BytesIO(position_png(game)))).getbbox()
    assert changed
    assert (changed[2] - changed[0], changed[3] - changed[1]) == pytest.approx((72, 72 + 90), abs=5)


def test_a_game_with_no_map_has_no_picture_of_its_position(tmp_path: Path) -> None:
    def picture() -> bytes:
        game = rules_system("")(load_pack(tmp_path), "1")
        game.start()
        return position_png(game)

    (tmp_path / "units.csv").write_text("name\nA\n")
    with pytest.raises(PbemError, match="no map"):
        picture()
    (tmp_path / "pack.toml").write_text('[map]\ncorners = ["0101", "0303"]\n')
    assert picture().startswith(b"\x89PNG")


@pytest.mark.parametrize("side", ["", "E", "nw"])
def test_a_name_with_a_side_lies_clear_of_a_counter_in_its_hex(side: str) -> None:
    def board(name: str) -> Artwork:
        place = Place(("town",), name, extra={"name_side": side})
        return Artwork(replace(STARTER, map=replace(STARTER.map, places={"0505": place})))

    art = board("Lutzen")
    x, y = art.board.centres["0505"]
    change = ImageChops.difference(art.board_image(), board("Leipzig").board_image())
    assert change.getbbox()
    assert bool(change.crop((x - 36, y - 36, x + 36, y + 36)).getbbox()) == (not side)


def test_a_name_may_stand_in_another_hex_with_a_line_to_its_place() -> None:
    def board(name: str) -> Artwork:
        place = Place(("town",), name, extra={"name_side": "0503"})
        return Artwork(replace(STARTER, map=replace(STARTER.map, places={"0505": place})))

    art = board("Lutzen")
    (x, place), (_, name) = art.board.centres["0505"], art.board.centres["0503"]
    left, top, right, bottom = ImageChops.difference(art.board_image(), board("").board_image()).getbbox()
    assert left < x - 15 and right > x + 15
    assert name - 20 < top < name and place - 45 < bottom < place


def test_no_counter_without_strength_tops_a_stack_in_leningrad() -> None:
    game = set_up(load_pack("leningrad41"), "1")
    stacks: dict[str, list[str]] = {}
    for piece in game.position().pieces:
        stacks.setdefault(piece.place, []).append(game.pack.unit[piece.unit].front)
    mixed = [stack for stack in stacks.values() if "0-0" in stack and set(stack) != {"0-0"}]
    assert mixed
    assert all(stack[-1] != "0-0" for stack in mixed)


def test_each_minefield_shows_the_name_that_orders_call_it() -> None:
    game = set_up(load_pack("ostfront"), "3")
    art, position = Artwork(game.pack, (), game.tabletop()), game.position()
    fields = [marker_of(game.pack, mark) for mark in position.marks if mark.marker == "minefield"]
    assert [field.name for field in fields] == ["Minefield M1", "Minefield M2"]
    assert art.marker_image(fields[0]) != art.marker_image(fields[1])
