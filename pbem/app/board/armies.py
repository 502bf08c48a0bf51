"""What a tabletop game has besides its table: army lists to write, and the bag of order dice."""

from collections.abc import Sequence
from itertools import product
from typing import Any

from msgspec import Struct

from pbem.engine.game import Game
from pbem.engine.pack import Unit
from pbem.errors import PbemError
from pbem.rules.ostfront.army_lists import GUISES, allowance, may_buy, may_buy_mines, read_army, ready_list
from pbem.rules.ostfront.bag import dice_of
from pbem.rules.ostfront.game import Ostfront
from pbem.rules.ostfront.list_lines import Extra, extras_of, prices_of, short_id
from pbem.rules.ostfront.wording import word_fault


class Purchase(Struct, frozen=True):
    """One unit, as it is chosen from a profile."""

    profile: str
    quality: str
    men: int = 0
    extras: dict[str, int] = {}
    guise: str = ""


class Upgrade(Struct, frozen=True):
    name: str
    cost: int
    most: int
    is_for_every_man: bool


class Profile(Struct, frozen=True):
    id: str
    name: str
    type: str
    about: str
    prices: dict[str, int]
    """By quality."""
    men: tuple[int, int] | None
    """The fewest and the most, if that can be chosen."""
    upgrades: list[Upgrade]
    is_stand_in: bool
    guise: str = ""
    """`captured`, `impostor`, `disguised` or `free`."""


class Catalogue(Struct, frozen=True):
    profiles: list[Profile]
    ready: list[str]
    """The lines of the scenario's own list."""
    minefield: str
    """The line that buys a section of mines, if the side may."""


class PricedList(Struct, frozen=True):
    lines: list[tuple[str, int]]
    """Each with its cost."""
    cost: int
    allowance: int
    faults: list[str]
    order: str


def catalogue_of(game: Game[Any], side: str) -> Catalogue:
    """The units that the scenario lets a side buy."""
    charts = _ostfront(game).charts
    profiles = []
    for guise, unit in product(GUISES, charts.pack.units):
        prices = {
            it: price for it, price in prices_of(unit).items() if may_buy(charts, side, unit, it, guise)
        }
        if prices:
            profiles.append(_profile(unit, charts.scenario.year, prices, guise))
    minefield = "minefield" if may_buy_mines(charts, side) else ""
    return Catalogue(profiles, ready_list(charts, side).split("; "), minefield)


def price_list(game: Game[Any], side: str, lines: Sequence[str], added: Purchase | None = None) -> PricedList:
    """A list, with any unit added at its end, and every fault that the rules find in it."""
    charts = _ostfront(game).charts
    lines = [*lines, _line(added)] if added else lines
    army = read_army(charts, side, "; ".join(lines))
    bare = read_army(charts, side, "").cost
    costs = [(line, read_army(charts, side, line).cost - bare) for line in lines]
    faults = [word_fault(fault) for fault in army.faults]
    return PricedList(costs, army.cost, allowance(charts, side), faults, f"army {'; '.join(lines)}")


def bag_of(game: Game[Any]) -> dict[str, int]:
    """How many dice each side has in it."""
    if not (isinstance(game, Ostfront) and game.state.turn):
        return {}
    return {side: len(dice_of(game.skirmish, side)) for side in game.skirmish.sides}


def _ostfront(game: Game[Any]) -> Ostfront:
    if not isinstance(game, Ostfront):
        raise PbemError(f"{game.pack.title} has no army lists.", "Its scenarios give each side its units.")
    return game


def _profile(unit: Unit, year: int, prices: dict[str, int], guise: str) -> Profile:
    most, armour = int(unit.extra.get("most", unit.steps)), unit.extra.get("armour")
    weapons = dict.fromkeys(unit.extra.get("weapons", "").replace("+", " ").split())
    about = ", ".join(filter(None, (*weapons, armour and f"armour {armour}+", *unit.flags)))
    upgrades = [_upgrade(name, extra) for name, extra in extras_of(unit).items() if extra.year <= year]
    men = (unit.steps, most) if most > unit.steps else None
    is_stand_in = "stand-in" in unit.provenance.values()
    return Profile(short_id(unit.id), unit.name, unit.type, about, prices, men, upgrades, is_stand_in, guise)


def _upgrade(name: str, extra: Extra) -> Upgrade:
    return Upgrade(name, extra.cost, extra.most or 1, extra.most is None)


def _line(unit: Purchase) -> str:
    men = [f"{unit.men} men"] if unit.men else []
    extras = [name if count == 1 else f"{count} {name}" for name, count in unit.extras.items() if count]
    return ", ".join([f"{unit.guise} {unit.quality} {unit.profile}".lstrip(), *men, *extras])
