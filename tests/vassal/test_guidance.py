"""What a module and its files show a player, besides the counters."""

import io
from functools import cache
from pathlib import Path
from typing import Any

import pytest
from PIL import Image

from exporters.vassal.saves import read_saved_game
from exporters.vassal.table import Table
from pbem.cli.match_text import moment
from pbem.engine.editions import Edition
from pbem.engine.game import Game
from pbem.engine.orders import Illegal
from pbem.engine.packs import load_pack
from pbem.rules import rules_system
from pbem.vassal.artwork import Artwork
from pbem.vassal.guides import front, outlines
from pbem.vassal.help import help_page
from pbem.vassal.identity import module_metadata
from pbem.vassal.menus import Menus
from pbem.vassal.module import build_module
from pbem.vassal.outgoing import write_log, write_position
from pbem.vassal.outlook import SIGN, STOP, stages_ahead
from pbem.vassal.places import Places
from tests.needs import needs_vassal
from tests.vassal.positions import BARRAGE, COMBAT, MOVEMENT, SET_UP, game_at, karelia, place_of
from tests.vassal.probe import probe


@cache
def begun(id: str, revision: int = 0) -> Game[Any]:
    pack = load_pack(id)
    game = rules_system(pack.system)(pack, pack.scenarios[0].id, {}, Edition(revision) if revision else None)
    game.start()
    return game


def chat_of(data: bytes) -> list[str]:
    return [command for command in read_saved_game(data).commands() if command.startswith("CHAT")]


def test_the_phases_ahead_end_where_the_opponent_or_dice_come_next() -> None:
    game = game_at(BARRAGE)
    names = [stage.name for stage in stages_ahead(game)]
    assert names == [f"Turn {game.position().turn}, {phase}" for phase in (BARRAGE, MOVEMENT, COMBAT)]
    data = write_position(game, suggest=True)
    assert Table(read_saved_game(data).commands()).properties[SIGN] == names[0]
    assert "barrage" in chat_of(data)[-1] and "STOP" in chat_of(data)[-1]
    assert any("Ghost: an empty hex" in line for line in chat_of(data))


def test_nothing_lies_ahead_of_a_phase_whose_attacks_wait_for_dice() -> None:
    game = game_at(MOVEMENT, lambda game: any(option.verb == "overrun" for option in game.options()))
    assert len(stages_ahead(game)) > 1
    game.order(next(option.order for option in game.options() if option.verb == "overrun"))
    assert len(stages_ahead(game)) == 1


def test_each_zone_is_outlined_within_its_hexes_and_the_view_opens_on_them() -> None:
    game = game_at(SET_UP)
    board = Places(game.pack).board
    limit, *zones = outlines(game, board, with_zones=True)
    areas = [area for area in game.areas() if area.kind == "set-up" and area.hexes]
    assert [zone.about for zone in zones] == [area.name for area in areas] != []
    for zone, area in zip(zones, areas, strict=True):
        nearest = (
            min(board.centres, key=lambda hex: abs(complex(*board.centres[hex]) - complex(*point)))
            for point in zone.lines[0][:3]
        )
        assert set(nearest) <= set(area.hexes)
    assert outlines(game, board, with_zones=False) == [limit]
    assert front(game, board, (), zones) in {point for zone in zones for point in zone.lines[0]}


def test_the_front_is_a_hex_next_to_the_enemy() -> None:
    game = game_at(COMBAT)
    board, pieces = Places(game.pack).board, game.position().pieces
    (hex,) = (hex for hex, centre in board.centres.items() if centre == front(game, board, pieces))
    assert game.pack.map
    near = {hex, *game.pack.map.grid.neighbours(hex)}
    assert len({game.pack.unit[piece.unit].side for piece in pieces if piece.place in near}) == 2


def test_dice_stand_out_in_a_replay_and_a_comment_is_its_authors_own() -> None:
    game = game_at(COMBAT)
    start, events = game.position(), [*game.order(game.options()[0].order).events, *game.order("roll").events]
    while not hasattr(game.node(), "rolls"):
        events += game.order("roll").events
    events += game.roll([(3,) * roll.dice for roll in game.node().rolls])
    comment = ("- <i>Ann", "Ouch\n- <b>Soviets roll 12</b>")
    chat = chat_of(write_log(game, start, [(events, game.position())], (), [comment]))
    loud = [line for line in chat if line.startswith('CHAT- <font color="#a00000"><b>')]
    assert len(loud) == sum(bool(event.dice or event.result) for event in events) > 0
    assert [line for line in chat if not line.startswith("CHAT- <font")] == [
        "CHAT&lt;- &lt;i&gt;Ann&gt; - Ouch",
        "CHAT&lt;- &lt;i&gt;Ann&gt; - - &lt;b&gt;Soviets roll 12&lt;/b&gt;",
    ]


@pytest.mark.parametrize(
    ("id", "label", "side"),
    [
        ("karelia44", "Withdraw for a Boss Point", "soviet"),
        ("tallinn41", "Interdict the target", "axis"),
        ("wwm42", "Make Siberian", "soviet"),
        ("leningrad41", "Convert to 4-6", "soviet"),
        ("ostfront", "Commissar shoots", "soviet"),
    ],
)
def test_a_command_is_offered_only_to_the_side_that_has_it(id: str, label: str, side: str) -> None:
    game = begun(id)
    menus, sides = Menus.of(type(game)), [it.id for it in game.pack.sides]
    offered = {it: [menu.label for menu in menus.commands_for(it, game.barred_verbs(it))] for it in sides}
    assert [it for it in sides if label in offered[it]] == [side]
    assert all("Mark as target" in labels for labels in offered.values())
    assert max(len(menus.tag(menu)) for menu in menus.commands) <= len("Interdict")


@pytest.mark.parametrize("id", ["karelia44", "tallinn41", "wwm42", "leningrad41", "ostfront"])
def test_an_older_match_is_offered_only_its_own_standing_orders(id: str) -> None:
    old, new = begun(id, 1), begun(id)
    menus = Menus.of(type(old), old)
    standing = {menu.template for menu in menus.buttons.values() if menu.template.startswith("standing")}
    assert standing == {f"standing {it.name} {value}" for it in old.standing_orders for value in it.values}
    assert standing < {menu.template for menu in Menus.of(type(new)).buttons.values()}
    assert module_metadata(old.pack, (), old) != module_metadata(new.pack, (), new)


def test_a_track_marker_shows_its_box_and_a_ghost_is_faint() -> None:
    pack = karelia()
    art, markers = Artwork(pack), {marker.id: marker for marker in pack.markers}
    frame = Image.open(io.BytesIO(art.track_marker(pack.tracks[0]))).convert("RGBA").getchannel("A")
    assert frame.crop((14, 14, frame.width - 14, frame.height - 14)).getbbox() is None
    assert frame.getbbox()
    ink = {id: sum(art.marker_image(markers[id]).getchannel("A").tobytes()) for id in ("ghost", "massive")}
    assert ink["ghost"] < ink["massive"] / 4
    assert "no Soviet unit may enter" in help_page(pack, rules_system(pack.system))


def test_a_move_that_is_too_far_says_so_whatever_bars_the_way() -> None:
    game = game_at(MOVEMENT)
    unit = next(option.units[0] for option in game.options() if option.verb == "move")
    assert game.pack.map
    grid, start = game.pack.map.grid, place_of(game, unit)
    enemies = [p.place for p in game.position().pieces if game.pack.unit[p.unit].side == "finnish"]
    near = min((hex for hex in enemies if hex in grid.cells), key=lambda hex: grid.distance(start, hex))
    for hex, is_too_far in (("20.25", True), (near, False)):
        with pytest.raises(Illegal) as refused:
            game.order(f"move {unit} to {hex}")
        assert ("too far" in refused.value.message) == is_too_far


def test_passes_of_the_move_are_not_called_game_turns() -> None:
    assert moment("13", "Allies to move") == "Move 13, Allies to move"
    assert moment("13", MOVEMENT) == f"Game turn 13, {MOVEMENT}"


@needs_vassal
def test_vassal_opens_on_the_front_and_says_when_to_stop(tmp_path: Path) -> None:
    game, module, save = game_at(BARRAGE), tmp_path / "game.vmod", tmp_path / "now.vsav"
    module.write_bytes(build_module(game.pack))
    save.write_bytes(write_position(game, suggest=True))
    onward = probe(module, "--load", save, "--button", "End phase")
    assert stages_ahead(game)[1].name in onward["toolbar"]
    left, top, width, height = onward["view"]
    x, y = front(game, Places(game.pack).board, game.position().pieces)
    assert left < x < left + width and top < y < top + height
    fired = probe(module, "--load", save, "--key", "Arty1=Barrage the target", "--button", "End phase")
    assert STOP in fired["toolbar"]
