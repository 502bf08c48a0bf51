"""What the options of a match make of a scenario: its variants, other campaigns, and unequal struggles."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from pbem.engine.pack import Pack, Record, Scenario, Tabletop
from pbem.engine.tabletop.geometry import INCH
from pbem.rules.ostfront.scenario import Force, ScenarioRules

_VARIANT_OPTIONS = {"campaign": "scenario", "table": "scenario", "motors": "off"}
_OUTNUMBERED_POINTS = 500
_SECTIONS_IN_1000_POINTS = 2
_SPARE_WORKS = 2
"""Of each kind, for a side that picks its ground: bunkers, obstacles and minefields."""


class Campaign(Record, frozen=True):
    year: int
    calls: int = 1
    entrenched: str = ""
    """The side that may always be dug in."""


class CampaignArmy(Record, frozen=True):
    nation: str
    lists: tuple[tuple[str, ...], ...]


def variants_of(scenario: Scenario) -> dict[str, dict[str, Any]]:
    """By `option=value`, what it changes. The first release's packs keep one variant apart."""
    older = {"motti=on": scenario.data["motti"]} if "motti" in scenario.data else {}
    return older | msgspec.convert(scenario.data.get("variants", {}), dict[str, dict[str, Any]])


def rules_of(pack: Pack, scenario: Scenario, option: Mapping[str, str]) -> ScenarioRules:
    data = {key: value for key, value in scenario.data.items() if key not in ("motti", "variants")}
    variants = variants_of(scenario)
    chosen = [key for name, value in option.items() if (key := f"{name}={value}") in variants]
    for key in chosen:
        data = _merged(data, variants[key])
    rules = msgspec.convert(data, ScenarioRules)
    if f"campaign={option['campaign']}" in chosen:
        rules = _in_campaign(pack, rules, option)
    rules = replace(rules, attacker=rules.larger_side or next(iter(rules.forces)))
    if option["light"] != "scenario":
        rules = replace(rules, light=option["light"])
    if option["snow"] == "off":
        rules = replace(rules, snow=False)
    if option["larger"] != "scenario":
        rules = _unequal(rules, option["larger"])
    if option["points"] != "scenario":
        rules = replace(rules, points=int(option["points"]))
    if option["minefields"] == "agreed":
        rules = _with_agreed_mines(rules)
    return _with_handicaps(rules, option) if rules.larger_side else rules


def lacking_variants(scenario: Scenario, option: Mapping[str, str]) -> list[str]:
    """The options that ask for a variant which the scenario does not have."""
    asked = (f"{name}={option[name]}" for name, usual in _VARIANT_OPTIONS.items() if option[name] != usual)
    return [variant for variant in asked if variant not in variants_of(scenario)]


def tabletop_of(pack: Pack, tabletop: Tabletop, rules: ScenarioRules) -> Tabletop:
    """The scenario's table, stretched to the width of a variant, and thawed."""
    if rules.width:
        wanted, printed = rules.width * INCH, tabletop.width
        shapes = (
            replace(shape, points=tuple((x * wanted // printed, y) for x, y in shape.points))
            for shape in tabletop.shapes
        )
        tabletop = replace(tabletop, width=wanted, shapes=tuple(shapes))
    if not rules.snow:
        thawed = pack.data.get("thawed", {})
        shapes = (replace(shape, kind=thawed.get(shape.kind, shape.kind)) for shape in tabletop.shapes)
        tabletop = replace(tabletop, base=thawed.get(tabletop.base, tabletop.base), shapes=tuple(shapes))
    return tabletop


def _in_campaign(pack: Pack, rules: ScenarioRules, option: Mapping[str, str]) -> ScenarioRules:
    campaign = msgspec.convert(pack.data["campaigns"][option["campaign"]], Campaign)
    if rules.swapped != (option["roles"] == "swapped"):
        rules = _swapped(rules)
    for side, force in rules.forces.items():
        army = msgspec.convert(pack.data["campaign_armies"][side], CampaignArmy)
        ready, *others = army.lists
        rules = _changed(
            rules,
            side,
            nation=army.nation,
            selector="platoon",
            ready=ready,
            other_lists=tuple(others),
            dug_in="yes" if side == campaign.entrenched else force.dug_in,
        )
    return replace(rules, year=campaign.year, calls=campaign.calls)


def _swapped(rules: ScenarioRules) -> ScenarioRules:
    """Each side takes the other's part. Units that a part demands are another nation's, and are let off."""
    first, second = rules.forces
    other = {first: second, second: first}

    def part_of(force: Force) -> Force:
        return replace(force, must_deploy=(), limits=tuple(rule for rule in force.limits if not rule.least))

    return replace(
        rules,
        forces={side: part_of(rules.forces[other[side]]) for side in other},
        picker=other.get(rules.picker, rules.picker),
        first=other.get(rules.first, ""),
        defender=other.get(rules.defender, ""),
    )


def _unequal(rules: ScenarioRules, larger: str) -> ScenarioRules:
    larger_side, _, ratio = larger.rpartition("-")
    for side in rules.forces:
        rules = _changed(rules, side, times=int(ratio) if side == larger_side else 1)
    return replace(rules, points=_OUTNUMBERED_POINTS)


def _with_agreed_mines(rules: ScenarioRules) -> ScenarioRules:
    for side in rules.defenders:
        force = rules.forces[side]
        sections = rules.points * force.times // 1000 * _SECTIONS_IN_1000_POINTS
        rules = _changed(rules, side, minefields=force.minefields + sections)
    return rules


def _with_handicaps(rules: ScenarioRules, option: Mapping[str, str]) -> ScenarioRules:
    side, ratio = rules.smaller_side, rules.forces[rules.larger_side].times
    force = rules.forces[side]
    if option["bonus"] == "on":
        rules = _changed(rules, side, scores={deed: ratio * worth for deed, worth in force.scores.items()})
    if option["hurry"] == "on":
        rules = replace(rules, turns=(rules.turns + ratio - 1) // ratio)
    if option["ground"] == "on":
        rules = _changed(
            rules,
            side,
            spare_bunkers=0 if rules.contest == "bunkers" else _SPARE_WORKS,
            obstacles=force.obstacles + (len(force.areas) if force.works_by_area else _SPARE_WORKS),
            minefields=force.minefields + _SPARE_WORKS,
        )
    return rules


def _changed(rules: ScenarioRules, side: str, **changes: object) -> ScenarioRules:
    return replace(rules, forces=rules.forces | {side: replace(rules.forces[side], **changes)})


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }
