"""What a player at the table can say by pointing, beyond the orders that are listed."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from pbem.engine.nodes import Menu, Option
from pbem.engine.queries import Detail, Sight
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront.commands import ANY
from pbem.rules.ostfront.deployment import Deployment
from pbem.rules.ostfront.fortifications import WORKS
from pbem.rules.ostfront.interruptions import Interruption
from pbem.rules.ostfront.mines import HALVES, sections_of
from pbem.rules.ostfront.preparation import Muster, terrain_kinds
from pbem.rules.ostfront.procedures import Pick, Question
from pbem.rules.ostfront.skirmish import Skirmish, measure
from pbem.rules.ostfront.state import TABLE, Troop

_FOR_ANY_QUESTION = (
    Menu("Take the ready army", "army ready"),
    Menu("Agree to the terrain", "agree"),
    Menu("Pass", "pass"),
    Menu("End", "end"),
    Menu("Queue orders", "queue"),
    Menu("Put the hill here", "hill at {place}"),
    Menu("Put the objective here", "objective at {place}"),
    Menu("Post its spotter here", "spotter {units} at {target}"),
    Menu("Keep its order", "keep {units}"),
)
_WITH_A_DIE = (
    Menu("Advance here", "advance {units} to {path}"),
    Menu("Run here", "run {units} to {path}"),
    Menu("Reverse here", "reverse {units} to {place}"),
    Menu("Leave the horses, and Advance here", "dismount {units} to {path}"),
    Menu("Run off the table this way", "exit {units} by {path}"),
    Menu("Turn on the spot", "advance {units}"),
    Menu("Fire at the best target", "fire {units} at any"),
    Menu("Fire", "fire {units} at {target_unit}"),
    Menu("Fire at this", "fire {units} at {target}"),
    Menu("Assault", "assault {units} at {target_unit}"),
    Menu("Assault this way", "assault {units} at {target_unit} by {path}"),
    Menu("Board this way", "board {units} on {target_unit} by {path}"),
    Menu("Call a strike on it", "call {units} at {target_unit}"),
    Menu("Call a barrage here", "call {units} at {target}"),
)
_FACING = Detail("Facing", " facing {}", kind="facing")


def generate_menus(skirmish: Skirmish, question: Question[Any]) -> Iterator[Menu]:
    is_free = not isinstance(question, Pick | Deployment)
    menus = (*_FOR_ANY_QUESTION, *(_WITH_A_DIE if is_free else ()))
    yield from (menu for menu in menus if menu.template.split()[0] in question.verbs)
    if isinstance(question, Muster):
        yield Menu("Remove the terrain here", "terrain remove {place}")
        names = skirmish.charts.pack.terrain
        yield from (Menu(names[kind].name, f"terrain {kind} {{path}}") for kind in terrain_kinds(skirmish))
    elif isinstance(question, Deployment):
        yield from _generate_works(skirmish, question.side)
    elif isinstance(question, Interruption):
        yield Menu("Attack as it passes here", f"{question.stem} {{place}}")


def _generate_works(skirmish: Skirmish, side: str) -> Iterator[Menu]:
    force = skirmish.scenario.forces[side]
    if force.bunkers or force.spare_bunkers or force.obstacles:
        names = {marker.id: marker.name for marker in skirmish.charts.pack.markers}
        yield from (Menu(names.get(work, work), f"build {work} at {{place}}") for work in WORKS)
    if sections_of(skirmish, side):
        yield from (Menu(f"Marked {kind} mines", f"mines {kind} at {{place}}") for kind in HALVES)
        yield from (Menu(f"Concealed {kind} mines", f"conceal {kind} at {{place}}") for kind in HALVES)
        yield Menu("Conceal no mines, as a bluff", "conceal nothing")


def generate_details(skirmish: Skirmish, question: Question[Any], option: Option) -> Iterator[Detail]:
    troop, verb = skirmish.troop[option.units[0]], option.verb
    if isinstance(question, Pick):
        return
    if verb == "keep":
        others = (friend.id for friend in skirmish.force_of(troop.side) if friend.id not in option.units)
        yield Detail("And these too", ", {}", tuple(others), separator=", ")
    if verb in ("place", "advance", "run", "dismount"):
        yield _FACING
    if verb == "assault" and troop.is_armoured and "dug-in" in skirmish.troop[option.target].marks:
        yield Detail("Stop at", " to {}", kind="place")
    if verb in ("advance", "reverse", "dismount"):
        buildings = (piece.name for piece in skirmish.table.terrain if piece.kind == "building")
        yield Detail("Then fire at", " at {}", (*_foes(skirmish, troop), ANY, *buildings), "target")
    if verb == "advance" and "stalks" in troop.flags:
        yield Detail("End in", " then {}", ("ambush",))
    if verb in ("fire", "advance", "reverse", "dismount"):
        yield from _generate_choices_of_weapon(skirmish, troop, may_lob=verb == "fire")


def _foes(skirmish: Skirmish, troop: Troop) -> tuple[str, ...]:
    return tuple(foe.id for foe in skirmish.foes(troop))


def _generate_choices_of_weapon(skirmish: Skirmish, troop: Troop, *, may_lob: bool) -> Iterator[Detail]:
    known = skirmish.charts.weapons
    weapons = [known[name] for name in dict.fromkeys(troop.kit) if name in known and known[name].shots]
    if {weapon.is_heavy for weapon in weapons} == {True, False}:
        yield Detail("Small arms at", " also {}", _foes(skirmish, troop))
    if len(weapons) > 1:
        yield Detail("Only with", " with {}", tuple(weapon.name for weapon in weapons), separator=", ")
    if may_lob and any({"direct", "indirect"} <= weapon.rules for weapon in weapons):
        yield Detail("Manner", " {}", ("indirect",))


def generate_sights(skirmish: Skirmish, troop: Troop, place: str) -> Iterator[Sight]:
    if not place and troop.where != TABLE:
        return
    viewer = replace(troop, at=parse_point(place)) if place else troop
    for foe in skirmish.foes(troop):
        cover = skirmish.table.cover(viewer.footprint, foe.footprint)
        shelter = "out of sight" if cover is None else f"cover -{cover}" if cover else "in the open"
        ends = format_point(viewer.at), format_point(foe.at)
        yield Sight(*ends, is_clear=cover is not None, note=f"{measure(viewer.gap(foe))}, {shelter}")
