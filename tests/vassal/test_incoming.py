"""Logs and saved games back to orders."""

import re
from dataclasses import replace
from typing import Any

import pytest

from exporters.vassal.commands import AddPiece, RemovePiece, SetProperty, Spot, parse_command
from exporters.vassal.saves import read_saved_game, write_saved_game
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.packs import load_pack
from pbem.errors import PbemError
from pbem.resources import ASSETS
from pbem.vassal.counters import STEP, status_layer
from pbem.vassal.incoming.acts import DICE_IGNORED, MARKERS_IGNORED
from pbem.vassal.menus import TARGET
from pbem.vassal.outgoing import write_log
from pbem.vassal.places import MAIN_MAP
from pbem.vassal.setups import set_up, suggestion
from tests.vassal.mouse import PASSWORD, Mouse
from tests.vassal.player import outline
from tests.vassal.positions import (
    ADVANCE,
    BARRAGE,
    COMBAT,
    MOVEMENT,
    RETREAT,
    SET_UP,
    game_at,
    mouse_at,
    orders,
    place_of,
    play,
)

FAR_AWAY = "20.25"


def a_move(game: Game[Any], hexes: int = 2, skip: int = 0) -> tuple[str, list[str]]:
    """A unit and the cheapest path of one of its legal moves."""
    movers = dict.fromkeys(o.order.split()[1] for o in game.options() if o.order.startswith("move"))
    paths = ((unit, o.order.split()[3:]) for unit in list(movers)[skip:] for o in game.options(unit))
    return next((unit, path) for unit, path in paths if len(path) == hexes and all("." in p for p in path))


def an_attack(game: Game[Any]) -> tuple[str, str, list[str]]:
    """A hex, a defender in it, and several units that may attack it."""
    attacks = (o.order.replace(",", "").split() for o in game.options() if o.order.startswith("attack"))
    _, hex, _, *units = next(words for words in attacks if words[4:] and "air" not in words)
    return hex, next(piece.unit for piece in game.position().pieces if piece.place == hex), units


def refusal(game: Game[Any], data: bytes) -> PbemError:
    before = game.save()
    with pytest.raises(PbemError) as refused:
        play(game, data)
    assert game.save() == before
    return refused.value


# Drags


def test_a_drag_takes_the_cheapest_path() -> None:
    game = game_at(MOVEMENT)
    unit, path = a_move(game, 3)
    expected = game.copy().order(f"move {unit} to {path[-1]}").order
    assert orders(play(game, mouse_at(game).drag(unit, path[-1]).log())) == [expected]


def test_a_drop_on_the_way_is_honoured_though_another_unit_moves_between() -> None:
    game = game_at(MOVEMENT)
    unit, (end,) = a_move(game, 1)
    other, path = a_move(game, 1, skip=8)
    assert game.pack.map
    near = [set(game.pack.map.grid.neighbours(hex)) for hex in (place_of(game, unit), end)]
    detour = next(o.order.split()[-1] for o in game.options(unit) if o.order.split()[-1] in near[0] & near[1])
    log = mouse_at(game).drag(unit, detour).drag(other, *path).drag(unit, end).log()
    expected = game.copy().order(f"move {unit} to {detour} {end}").order
    assert orders(play(game, log)) == [expected, f"move {other} to {path[0]}"]


def test_a_stack_moves_as_one_and_may_drop_a_unit_off() -> None:
    game = game_at(MOVEMENT)
    pieces = game.position().pieces
    unit, path = a_move(game)
    mate = next(p.unit for p in pieces if p.place == place_of(game, unit) and p.unit != unit)
    together = mouse_at(game).drag([unit, mate], path[0])
    assert orders(play(game.copy(), together.log())) == [f"move {unit}, {mate} to {path[0]}"]
    parted = together.drag(unit, path[1]).log()
    assert orders(play(game, parted)) == [f"move {unit} to {' '.join(path)}", f"move {mate} to {path[0]}"]


def test_undo_takes_back_drops_commands_and_buttons() -> None:
    game = game_at(MOVEMENT)
    unit, path = a_move(game)
    mouse = mouse_at(game).drag(unit, path[0], FAR_AWAY).click(unit, "2nd Wave").press("End phase")
    assert orders(play(game, mouse.undo().undo().undo().log())) == [f"move {unit} to {path[0]}"]


def test_a_counter_that_is_put_back_has_not_moved() -> None:
    game = game_at(MOVEMENT)
    unit, _ = a_move(game)
    mouse = mouse_at(game).drag(unit, FAR_AWAY, Spot(MAIN_MAP, 1, 1), "eliminated", place_of(game, unit))
    assert orders(play(game, mouse.log())) == []


def test_a_counter_left_in_the_margin_is_named() -> None:
    game = game_at(MOVEMENT)
    unit, path = a_move(game)
    (fault,) = play(game, mouse_at(game).drag(unit, Spot(MAIN_MAP, 1, 1)).log()).faults
    assert unit in fault.message and "off the edge" in fault.message
    assert orders(play(game, mouse_at(game).drag(unit, path[-1]).log()))


def test_an_illegal_move_names_counter_hexes_and_rule_and_the_rest_is_kept() -> None:
    game = game_at(MOVEMENT)
    (good, path), (bad, within_reach) = a_move(game), a_move(game, skip=8)
    start = place_of(game, bad)
    twin = mouse_at(game).drag(good, *path).drag(bad, within_reach[-1]).press("End phase")
    assert len(orders(play(game.copy(), twin.log()))) == 3
    reading = play(game, mouse_at(game).drag(good, *path).drag(bad, FAR_AWAY).press("End phase").log())
    (fault,) = reading.faults
    assert fault.rule and all(word in fault.message for word in (bad, start, FAR_AWAY, fault.rule))
    assert (place_of(game, good), place_of(game, bad), game.position().phase) == (path[-1], start, MOVEMENT)
    assert orders(play(game, mouse_at(game).press("End phase").log())) == ["end movement"]


def test_after_an_illegal_drag_the_orders_that_stand_are_kept_and_the_others_named() -> None:
    game = game_at(MOVEMENT)
    ahead = game.copy()
    ahead.order("end")
    hex, _, (good, bad, *_) = an_attack(ahead)
    mouse = mouse_at(game).drag(bad, FAR_AWAY).press("Advance: never").press("End phase").aim(hex)
    mouse.click(bad, "Attack the target with 1 air point").click(good, "Attack the target")
    reading = play(game, mouse.press("End phase").log())
    kept = ["standing advance never", "end movement", f"attack {hex} with {good}"]
    assert [applied.order for applied in reading.applied] == kept
    assert (len(reading.faults), reading.given_since_phase_of_fault) == (1, 2)
    attack, end = reading.left_out
    assert f"for {bad}, since it rests on the refused move" in attack and end.startswith("End phase")


def test_after_an_illegal_drag_no_phase_is_ended_for_an_order_that_fails() -> None:
    game = game_at(MOVEMENT)
    (bad, _), (other, _) = a_move(game), a_move(game, skip=8)
    mouse = mouse_at(game).drag(bad, FAR_AWAY).press("End phase").aim(FAR_AWAY)
    reading = play(game, mouse.click(other, "Attack the target").log())
    assert (reading.applied, len(reading.faults), game.position().phase) == ([], 2, MOVEMENT)


def test_refresh_counters_changes_nothing() -> None:
    game = game_at(MOVEMENT)
    unit, path = a_move(game)
    saved = read_saved_game(mouse_at(game).drag(unit, path[-1]).log())
    added = [c for c in map(parse_command, saved.position) if isinstance(c, AddPiece)]
    refresh = tuple(str(c) for p in added for c in (RemovePiece(p.id), replace(p, id=f"new-{p.id}")))
    steps = (refresh, tuple(command.replace("M/", "M/new-", 1) for command in saved.steps[0]))
    reading = play(game, write_saved_game(replace(saved, steps=steps)))
    assert (len(orders(reading)), place_of(game, unit), reading.notes) == (1, path[-1], [])


# The set-up


def test_a_set_up_is_the_suggestion_as_the_player_left_it() -> None:
    game = game_at(SET_UP)
    wanted = {unit: piece.place for unit, piece in suggestion(game).items()}
    unit, hex = next(
        (unit, o.order.split()[-1])
        for unit in wanted
        for o in game.options(unit)
        if o.order.startswith("place") and o.order.split()[-1] not in wanted.values()
    )
    phase = game.position().phase
    assert orders(play(game, mouse_at(game).drag(unit, FAR_AWAY, hex).press("End phase").log()))
    assert {unit: place_of(game, unit) for unit in wanted} == wanted | {unit: hex}
    assert game.position().phase != phase


# Commands and phases


def test_units_given_one_target_in_turn_attack_together() -> None:
    game = game_at(COMBAT)
    hex, defender, units = an_attack(game)
    mouse = mouse_at(game).click(defender, TARGET.label)
    for unit in units:
        mouse.click(unit, "Attack the target")
    assert orders(play(game, mouse.log())) == [f"attack {hex} with {', '.join(units)}"]


def test_the_target_marker_serves_as_well_and_a_target_is_needed() -> None:
    game = game_at(COMBAT)
    hex, _, units = an_attack(game)
    (fault,) = play(game, mouse_at(game).click(units, "Attack the target").log()).faults
    assert TARGET.label in fault.hint
    log = mouse_at(game).aim(hex).click(units, "Attack the target").log()
    assert orders(play(game, log)) == [f"attack {hex} with {', '.join(units)}"]


def test_an_attack_with_one_unit_out_of_reach_is_refused_whole() -> None:
    game = game_at(COMBAT)
    hex, _, units = an_attack(game)
    assert game.pack.map
    grid, pieces = game.pack.map.grid, game.position().pieces
    like = game.pack.unit[units[0]]
    alike = {unit.id for unit in game.pack.units if (unit.side, unit.type) == (like.side, like.type)}
    far = next(
        p.unit
        for p in pieces
        if p.unit in alike and p.place in grid.cells and grid.distance(p.place, hex) > 2
    )
    reading = play(game, mouse_at(game).aim(hex).click([*units, far], "Attack the target").log())
    (fault,) = reading.faults
    assert reading.applied == []
    assert re.search(rf"{far}\b.*(adjacent|next to)", fault.message)
    assert len(orders(play(game, mouse_at(game).aim(hex).click(units, "Attack the target").log()))) == 1


@pytest.mark.parametrize("presses", [0, 1, 2])
def test_a_move_finds_its_phase_however_often_the_button_was_pressed(presses: int) -> None:
    game = game_at(BARRAGE)
    ahead = game.copy()
    ahead.order("end")
    unit, path = a_move(ahead)
    mouse = mouse_at(game)
    for _ in range(presses):
        mouse.press("End phase")
    reading = play(game, mouse.drag(unit, *path).log())
    assert orders(reading) == ["end barrage", f"move {unit} to {' '.join(path)}"]
    assert bool(reading.notes) == (presses == 0)


def test_what_follows_the_end_of_the_turn_is_refused() -> None:
    game = game_at(COMBAT)
    hex, _, units = an_attack(game)
    mouse = mouse_at(game).aim(hex).click(units, "Attack the target").press("End phase")
    assert len(orders(play(game.copy(), mouse.press("End phase").log()))) == 2
    reading = play(game, mouse.drag(units[0], hex).log())
    assert len(reading.applied) == 2 and "turn has ended" in reading.faults[0].message


@pytest.mark.parametrize("duty", [RETREAT, ADVANCE])
def test_a_drag_after_combat_is_a_retreat_or_an_advance(duty: str) -> None:
    game = game_at(duty, lambda game: " to " in game.options()[0].order)
    order = game.options()[0].order
    units, hexes = (part.replace(",", "").split() for part in order.partition(" ")[2].split(" to "))
    assert orders(play(game, mouse_at(game).drag(units, *hexes).log())) == [order]


def _may_hold(game: Game[Any]) -> bool:
    return any(it.verb == "hold" and it.cost == 2 and len(it.units) > 1 for it in game.options())


@pytest.mark.parametrize("way", ["hold", "drag first", "lose first"])
def test_steps_are_lost_instead_of_hexes_of_retreat(way: str) -> None:
    game = game_at(RETREAT, _may_hold)
    length = 1 if way == "hold" else 2
    option = next(it for it in game.options() if len(it.path) == length and it.cost == 3 - length)
    losers, typed, mouse = option.units[: 3 - length], game.copy(), mouse_at(game)
    typed.order(option.order)
    for unit in losers:
        if (choice := typed.pending_choice()) and choice.kind == "lose":
            typed.order(f"lose {unit}")
    if way == "drag first":
        mouse.drag(option.units, option.path[-1])
    mouse.click(losers, "Lose a step")
    if way == "lose first":
        mouse.drag(option.units, option.path[-1])
    assert orders(play(game, mouse.log()))[0] == option.order
    assert outline(game) == outline(typed)


def test_too_few_steps_do_not_buy_a_hold_and_a_standing_order_may_choose_the_losers() -> None:
    game = game_at(RETREAT, _may_hold)
    units = next(it.units for it in game.options() if it.verb == "hold")
    (fault,) = play(game, mouse_at(game).click(units[0], "Lose a step").log()).faults
    assert "holding costs 2 steps, and the log loses 1" in fault.message
    game.order("standing losses weakest")
    assert orders(play(game, mouse_at(game).click(units[:2], "Lose a step").log())) == ["hold"]


def test_dice_flips_and_markers_are_ignored_with_a_note() -> None:
    game = game_at(MOVEMENT)
    unit, _ = a_move(game)
    mouse = mouse_at(game).set(unit, {STEP: "2", status_layer(game.pack.markers[0]): "2"})
    mouse.steps.append((str(SetProperty("2d6_result", "12", "0")),))
    reading = play(game, mouse.log())
    assert (orders(reading), set(reading.notes)) == ([], {DICE_IGNORED, MARKERS_IGNORED})


def test_with_no_rules_the_markers_are_the_players() -> None:
    game = set_up(load_pack(ASSETS / "starter"), "1")
    mouse = mouse_at(game).set("7", {status_layer(game.pack.markers[0]): "2"})
    log = mouse.click("7", "Lose a step").press("Fair roll", "2d6: attack").press("End turn").log()
    assert orders(play(game, log)) == ["mark disrupted on 7", "lose 7", "roll 2d6: attack", "end"]


# Saved games


def test_a_saved_game_gives_its_moves() -> None:
    game = game_at(MOVEMENT)
    moves = [a_move(game), a_move(game, skip=8)]
    mouse, typed = mouse_at(game), game.copy()
    for unit, path in moves:
        mouse.drag(unit, *path)
        typed.order(f"move {unit} to {path[-1]}")
    typed.order("end")
    assert len(orders(play(game, mouse.press("End phase").save()))) == 3
    assert outline(game) == outline(typed)


def test_a_saved_game_with_an_attack_asks_for_a_log() -> None:
    game = game_at(COMBAT)
    hex, _, units = an_attack(game)
    mouse = mouse_at(game).aim(hex).click(units, "Attack the target")
    error = refusal(game, mouse.save())
    assert error.reason == "needs-log" and "order matters" in error.message
    assert orders(play(game, mouse.log())) == [f"attack {hex} with {', '.join(units)}"]


# The wrong start


def test_a_log_begun_after_a_move_is_refused_with_the_difference() -> None:
    game = game_at(MOVEMENT)
    unit, path = a_move(game)
    moved = mouse_at(game).drag(unit, *path).save()
    error = refusal(game, Mouse(game, moved).press("End phase").log())
    assert f"{unit} is in {path[-1]}, and should be in {place_of(game, unit)}." in error.message
    assert PASSWORD not in f"{error.message} {error.hint}"
    begun_in_time = mouse_at(game).drag(unit, *path).press("End phase").log()
    assert orders(play(game, begun_in_time)) == [f"move {unit} to {' '.join(path)}", "end movement"]


@pytest.mark.parametrize("kind", ["log", "save"])
def test_a_file_of_another_phase_is_refused_though_no_counter_differs(kind: str) -> None:
    game = game_at(BARRAGE)
    file = getattr(mouse_at(game).press("End phase"), kind)()
    assert orders(play(game, file)) == ["end barrage"]
    assert f"{BARRAGE}, not Turn {game.position().turn}, {MOVEMENT}" in refusal(game, file).message


def test_a_file_of_another_module_is_refused_by_name() -> None:
    game = game_at(MOVEMENT)
    saved = read_saved_game(mouse_at(game).press("End phase").log())
    error = refusal(game, write_saved_game(replace(saved, module=replace(saved.module, name="Chess"))))
    assert error.reason == "other-module" and "Chess" in error.message
    assert orders(play(game, write_saved_game(saved))) == ["end movement"]


def test_a_log_may_be_begun_before_the_opponents_turn_is_stepped_through() -> None:
    game = game_at(MOVEMENT)
    start = game.position()
    happenings = [(game.order(game.suggest(Enclosure())).events, game.position()) for _ in range(3)]
    theirs = write_log(game, start, happenings)
    unit, path = a_move(game)
    steps = Mouse(game, theirs).drag(unit, *path).steps
    replayed = read_saved_game(theirs)
    early = replace(replayed, steps=(*replayed.steps[:1], *steps))
    assert "before the last step" in refusal(game, write_saved_game(early)).message
    whole = replace(replayed, steps=(*replayed.steps, *steps))
    assert orders(play(game, write_saved_game(whole))) == [f"move {unit} to {' '.join(path)}"]


def test_units_dragged_onto_an_enemy_one_by_one_overrun_it_together() -> None:
    game = game_at(MOVEMENT)
    stack, target = ["30GdTk", "98Tk"], "42.04"
    one_by_one = mouse_at(game).drag(stack[0], target).drag(stack[1], target)
    together = orders(play(game.copy(), mouse_at(game).drag(stack, target).log()))
    assert [order.split()[0] for order in together] == ["overrun"]
    assert orders(play(game, one_by_one.log())) == together
