"""The module's help page, in the plain HTML that Java can show."""

from collections.abc import Iterable, Iterator
from html import escape
from typing import Any

from pbem.engine.game import Game
from pbem.engine.pack import Pack
from pbem.instructions import MODULE_HELP
from pbem.vassal.menus import is_about_a_counter, offered_menus, offered_policies


def help_page(pack: Pack, rules: type[Game[Any]], playing: Game[Any] | None = None) -> str:
    parts = [f"<html><body><h1>{escape(pack.title)}</h1>", f"<p>{escape(pack.about)}</p>", MODULE_HELP]
    parts += _table("Commands", ("Command", "Where", "What it does"), _commands(rules, playing))
    reminders = ((it.name, rules.reminders[it.id]) for it in pack.markers if it.id in rules.reminders)
    parts += _table("Faint markers", ("Marker", "What it shows"), reminders)
    parts += _table("Scenarios", ("", "Title", ""), ((s.id, s.title, s.about) for s in pack.scenarios))
    checks = ((rule.number, rule.summary, rule.status) for rule in rules.rules)
    parts += _table("Rules", ("Rule", "Summary", "In a match"), checks)
    return "\n".join((*parts, f"<p>{escape(pack.credits)}</p></body></html>"))


def _commands(rules: type[Game[Any]], playing: Game[Any] | None) -> Iterator[tuple[str, ...]]:
    for verb, menu in offered_menus(rules, playing):
        yield menu.label, "right-click" if is_about_a_counter(menu) else "toolbar", verb.help.replace("`", "")
    for policy in offered_policies(rules, playing):
        yield policy.name.capitalize(), "Standing orders", policy.help


def _table(title: str, headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> list[str]:
    lines = [
        "<tr>" + "".join(f'<td valign="top">{escape(cell)}</td>' for cell in row) + "</tr>" for row in rows
    ]
    head = "".join(f'<th align="left">{heading}</th>' for heading in headings)
    return [f'<h2>{title}</h2><table cellpadding="3"><tr>{head}</tr>', *lines, "</table>"] if lines else []
