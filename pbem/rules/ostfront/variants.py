"""What the options of a match make of a scenario: its variants, other campaigns, and unequal struggles."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from pbem.engine.pack import Pack, Record, Scenario, Tabletop
from pbem.engine.tabletop.geometry import INCH
from pbem.rules.ostfront.terms import Force, Terms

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


def terms_of(pack: Pack, scenario: Scenario, option: Mapping[str, str]) -> Terms:
    data = {key: value for key, value in scenario.data.items() if key not in ("motti", "variants")}
    variants = variants_of(scenario)
    chosen = [key for name, value in option.items() if (key := f"{name}={value}") in variants]
    for key in chosen:
        data = _merged(data, variants[key])
    terms = msgspec.convert(data, Terms)
    if f"campaign={option['campaign']}" in chosen:
        terms = _in_campaign(pack, terms, option)
    terms = replace(terms, attacker=terms.larger_side or next(iter(terms.forces)))
    if option["light"] != "scenario":
        terms = replace(terms, light=option["light"])
    if option["snow"] == "off":
        terms = replace(terms, snow=False)
    if option["larger"] != "scenario":
        terms = _unequal(terms, option["larger"])
    if option["points"] != "scenario":
        terms = replace(terms, points=int(option["points"]))
    if option["minefields"] == "agreed":
        terms = _with_agreed_mines(terms)
    return _with_handicaps(terms, option) if terms.larger_side else terms


def lacking_variants(scenario: Scenario, option: Mapping[str, str]) -> list[str]:
    """The options that ask for a variant which the scenario does not have."""
    asked = (f"{name}={option[name]}" for name, usual in _VARIANT_OPTIONS.items() if option[name] != usual)
    return [variant for variant in asked if variant not in variants_of(scenario)]


def tabletop_of(pack: Pack, tabletop: Tabletop, terms: Terms) -> Tabletop:
    """The scenario's table, stretched to the width of a variant, and thawed."""
    if terms.width:
        wanted, printed = terms.width * INCH, tabletop.width
        shapes = (
            replace(shape, points=tuple((x * wanted // printed, y) for x, y in shape.points))
            for shape in tabletop.shapes
        )
        tabletop = replace(tabletop, width=wanted, shapes=tuple(shapes))
    if not terms.snow:
        thawed = pack.data.get("thawed", {})
        shapes = (replace(shape, kind=thawed.get(shape.kind, shape.kind)) for shape in tabletop.shapes)
        tabletop = replace(tabletop, base=thawed.get(tabletop.base, tabletop.base), shapes=tuple(shapes))
    return tabletop


def _in_campaign(pack: Pack, terms: Terms, option: Mapping[str, str]) -> Terms:
    campaign = msgspec.convert(pack.data["campaigns"][option["campaign"]], Campaign)
    if terms.swapped != (option["roles"] == "swapped"):
        terms = _swapped(terms)
    for side, force in terms.forces.items():
        army = msgspec.convert(pack.data["campaign_armies"][side], CampaignArmy)
        ready, *others = army.lists
        terms = _changed(
            terms,
            side,
            nation=army.nation,
            selector="platoon",
            ready=ready,
            other_lists=tuple(others),
            dug_in="yes" if side == campaign.entrenched else force.dug_in,
        )
    return replace(terms, year=campaign.year, calls=campaign.calls)


def _swapped(terms: Terms) -> Terms:
    """Each side takes the other's part. Units that a part demands are another nation's, and are let off."""
    first, second = terms.forces
    other = {first: second, second: first}

    def part_of(force: Force) -> Force:
        return replace(force, must_deploy=(), limits=tuple(rule for rule in force.limits if not rule.least))

    return replace(
        terms,
        forces={side: part_of(terms.forces[other[side]]) for side in other},
        picker=other.get(terms.picker, terms.picker),
        first=other.get(terms.first, ""),
        defender=other.get(terms.defender, ""),
    )


def _unequal(terms: Terms, larger: str) -> Terms:
    larger_side, _, ratio = larger.rpartition("-")
    for side in terms.forces:
        terms = _changed(terms, side, times=int(ratio) if side == larger_side else 1)
    return replace(terms, points=_OUTNUMBERED_POINTS)


def _with_agreed_mines(terms: Terms) -> Terms:
    for side in terms.defenders:
        force = terms.forces[side]
        sections = terms.points * force.times // 1000 * _SECTIONS_IN_1000_POINTS
        terms = _changed(terms, side, minefields=force.minefields + sections)
    return terms


def _with_handicaps(terms: Terms, option: Mapping[str, str]) -> Terms:
    side, ratio = terms.smaller_side, terms.forces[terms.larger_side].times
    force = terms.forces[side]
    if option["bonus"] == "on":
        terms = _changed(terms, side, scores={deed: ratio * worth for deed, worth in force.scores.items()})
    if option["hurry"] == "on":
        terms = replace(terms, turns=(terms.turns + ratio - 1) // ratio)
    if option["ground"] == "on":
        terms = _changed(
            terms,
            side,
            spare_bunkers=0 if terms.contest == "bunkers" else _SPARE_WORKS,
            obstacles=force.obstacles + (len(force.areas) if force.works_by_area else _SPARE_WORKS),
            minefields=force.minefields + _SPARE_WORKS,
        )
    return terms


def _changed(terms: Terms, side: str, **changes: object) -> Terms:
    return replace(terms, forces=terms.forces | {side: replace(terms.forces[side], **changes)})


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    return base | {
        key: _merged(base.get(key, {}), value) if isinstance(value, dict) else value
        for key, value in changes.items()
    }
