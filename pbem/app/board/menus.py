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


def fill(menu: Menu, about: Option, others: Sequence[str] = ()) -> Iterator[tuple[str, str]]:
    """Orders with their targets: one for each of the `others`, if the menu is aimed at a unit.

    There is none if it needs what was not pointed at.
    """
    fields = fields_of(menu)
    onward = (about.path[1:] or about.path) if about.units else about.path
    values = {"units": ", ".join(about.units), "target": about.target, "path": " ".join(onward)}
    values["place"] = about.path[-1] if about.path else ""
    for other in others if "target_unit" in fields else [""]:
        values["target_unit"] = other
        if all(values.get(field) for field in fields):
            yield menu.template.format_map(values), about.target if "target" in fields else other
