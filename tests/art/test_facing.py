"""Counters that face a hexside or a corner."""

import io

import pytest
from PIL import Image, ImageChops

from pbem.engine.orders import BadOrder
from pbem.engine.packs import BadPack, load_pack
from pbem.vassal.module import build_module
from pbem.vassal.setups import set_up, setup_title
from pbem.vassal.snapshot import position_png
from tests.needs import needs_vassal
from tests.packs.helpers import write
from tests.vassal.positions import orders, play
from tests.vassal.probe import probe, units_in

WAYS = [("hexside", "false", "S", 180), ("corner", "false", "E", 90), ("hexside", "true", "W", 270)]


def game_of(folder, facing="hexside", pointy="false", first=""):
    write(folder / "units.csv", f"name,front,back,face 3,hex,facing\nGuard,6-4,4-4,2-4,0202,{first}\n")
    settings = f'[map]\ncorners = ["0101", "0303"]\ngrid.pointy = {pointy}\n'
    write(folder / "pack.toml", f'facing = "{facing}"\n{settings}' if facing else settings)
    return set_up(load_pack(folder), "1")


def facing_of(game):
    return game.position().pieces[0].facing


@pytest.mark.parametrize(("facing", "pointy", "direction", "degrees"), WAYS)
def test_a_counter_faces_only_the_six_ways_that_its_map_has(tmp_path, facing, pointy, direction, degrees):
    game = game_of(tmp_path, facing, pointy)
    assert game.order(f"face guard {degrees}").order == f"face Guard {direction}"
    assert facing_of(game) == degrees
    with pytest.raises(BadOrder, match="cannot face"):
        game.order(f"face Guard {degrees + 30}")


def test_a_first_facing_is_read_and_drawn(tmp_path):
    upright, turned = game_of(tmp_path), game_of(tmp_path, first="south-west")
    assert (facing_of(upright), facing_of(turned)) == (0, 240)
    left, _, right, _ = ImageChops.difference(
        *(Image.open(io.BytesIO(position_png(g))) for g in (upright, turned))
    ).getbbox()
    assert right - left > 90
    with pytest.raises(BadPack, match="cannot face"):
        game_of(tmp_path, first="east")


def test_a_game_without_facing_has_no_such_order(tmp_path):
    with pytest.raises(BadOrder, match="no facing"):
        game_of(tmp_path, facing="").order("face Guard S")
    with pytest.raises(BadPack, match="facing cannot be"):
        game_of(tmp_path, facing="vertex")


@needs_vassal
@pytest.mark.parametrize(("facing", "direction"), [("hexside", "SE"), ("corner", "SE")])
def test_turns_and_losses_in_vassal_come_back_as_orders(tmp_path, facing, direction):
    game = game_of(tmp_path, facing)
    (module := tmp_path / "game.vmod").write_bytes(build_module(game.pack))
    commands = ("Turn right", "Turn right", "Turn left", "Turn right", "Lose a step", "Lose a step")
    keys = [part for command in commands for part in ("--key", f"Guard={command}")]
    report = probe(
        module,
        "--setup",
        setup_title(game),
        "--side",
        "Blue",
        *keys,
        "--log",
        tmp_path / "a.vlog",
    )
    assert units_in(report)["Guard"]["properties"]["Step_Image"].startswith("face3")
    given = orders(play(game, (tmp_path / "a.vlog").read_bytes()))
    assert given == [f"face Guard {direction}", "lose Guard", "lose Guard"]
