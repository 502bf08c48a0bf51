"""Filling a verb's menus in with what a player has pointed at."""

from collections.abc import Iterator, Sequence
from functools import cache
from string import Formatter

from pbem.engine.nodes import Menu, Option

PLACES = frozenset({"place", "path"})
TARGETS = frozenset({"target", "target_unit"})


@cache
def fields_of(menu: Menu) -> frozenset[str]:
    return frozenset(field for _, field, _, _ in Formatter().parse(menu.template) if field)


def fill(menu: Menu, about: Option, enemies: Sequence[str] = ()) -> Iterator[str]:
    """An order for each enemy, if the menu names one. None, if it needs what was not pointed at."""
    onward = about.path[1:] or about.path
    values = {"units": ", ".join(about.units), "target": about.target, "path": " ".join(onward)}
    values["place"] = about.path[-1] if about.path else ""
    for enemy in enemies if "target_unit" in fields_of(menu) else [""]:
        values["target_unit"] = enemy
        if all(values.get(field) for field in fields_of(menu)):
            yield menu.template.format_map(values)
