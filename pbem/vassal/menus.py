"""A game's orders as VASSAL offers them: right-click commands and toolbar buttons."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from exporters.vassal import traits
from exporters.vassal.module import UNMARK_MOVED, Button
from exporters.vassal.text import literal, plain
from pbem.engine.game import Game
from pbem.engine.nodes import Choice, Menu, Verb
from pbem.files import slug
from pbem.vassal.outlook import FIGHT, HALT, NEXT_PHASE

TARGET = Menu("Mark as target", "")
LOSE = "lose {units}"
RESTORE = "restore {units}"
ELIMINATE = "eliminate {units}"
"""The orders that also change the counter on the screen."""

MARK = Menu("Adding a marker", "mark {text} on {units}")
UNMARK = Menu("Removing a marker", "unmark {text} on {units}")
MARK_PLACE = Menu("Laying a marker", "mark {text}")
UNMARK_PLACE = Menu("Lifting a marker", "unmark {text}")
"""Where the rules have the first two, the module's own markers give all four, and nothing is typed."""

BUTTON = "Order_"
"""Starts the name of the global property that a button changes."""

_UNLISTED = ("auto", MARK.template, UNMARK.template)
"""Ending the set-up takes the suggestion for whatever is left, so `auto` needs no button."""
_ORDERS = "Orders"
_STANDING = "Standing orders"
_ABOUT_A_COUNTER = ("{units}", "{place}", "{path}", "{drag}", "{facing}")
_SHORTCUTS = {TARGET.template: traits.ctrl("T"), LOSE: traits.ctrl("F"), RESTORE: traits.ctrl_shift("F")}


@dataclass(frozen=True)
class Menus:
    commands: tuple[Menu, ...]
    """On every unit's right-click menu."""
    after_drag: dict[str, Menu]
    """By label, what a command means on a unit that has just been dragged, where that is another order."""
    submenus: dict[str, list[str]]
    """The labels in each. An order with many forms has only its first on the menu itself."""
    buttons: dict[str, Menu]
    """By the global property that each one changes."""
    rotation: Menu | None
    """The order that turning a piece stands for."""
    toolbar: tuple[Button, ...]
    free_markers: bool
    """Whether the players lay the markers, rather than the rules."""
    verbs: dict[str, str]
    """By label, the verb of each command."""
    dice_verbs: tuple[str, ...]

    @classmethod
    def of(cls, rules: type[Game[Any]], playing: Game[Any] | None = None) -> "Menus":
        """Those of the latest revision, or of the one that is being played."""
        offered = offered_menus(rules, playing)
        menus = [menu for _, menu in offered]
        rotation = next((menu for menu in menus if _is_rotation(menu)), None)
        on_counters = [menu for menu in menus if is_about_a_counter(menu) and menu is not rotation]
        commands = [menu for menu in on_counters if not _is_variant(menu, on_counters)]
        after_drag = {menu.label: menu for menu in on_counters if menu not in commands}
        if any("{target" in menu.template for menu in menus):
            commands.insert(0, TARGET)
        forms = {verb.name: [menu.label for menu in verb.menus if menu in commands] for verb in rules.verbs}
        submenus = {
            f"{verb.capitalize()}: more": labels[1:] for verb, labels in forms.items() if len(labels) > 2
        }
        buttons = [
            (menu, _button(menu, verb.help, () if is_end(menu) else (_ORDERS,), _signals(rules, verb, menu)))
            for verb, menu in sorted(offered, key=lambda pair: pair[0].name != "end")
            if not is_about_a_counter(menu)
        ]
        buttons += _standing_orders(offered_policies(rules, playing))
        by_property = {button.property: menu for menu, button in buttons}
        free_markers = any(menu.template == MARK.template for verb in rules.verbs for menu in verb.menus)
        toolbar = tuple(button for _, button in buttons)
        verbs = {menu.label: verb.name for verb, menu in offered if menu in commands}
        parts = (tuple(commands), after_drag, submenus, by_property, rotation, toolbar, free_markers)
        return cls(*parts, verbs, rules.dice_verbs)

    def commands_for(self, side: str, barred_verbs: Container[str]) -> list[Menu]:
        """Those that a unit of this side has a use for."""
        allowed = (menu for menu in self.commands if self.verbs.get(menu.label, "") not in barred_verbs)
        return [menu for menu in allowed if menu.side in ("", side)]

    def tag(self, menu: Menu) -> str:
        """One word for a command, short enough to stand over a counter among others."""
        return self.verbs.get(menu.label, "target").capitalize()

    def command(self, label: str) -> Menu | None:
        return next((menu for menu in self.commands if plain(menu.label) == label), None)

    def has(self, template: str) -> bool:
        return any(menu.template == template for menu in self.commands)


def offered_menus(rules: type[Game[Any]], playing: Game[Any] | None = None) -> list[tuple[Verb, Menu]]:
    verbs = (verb for verb in rules.verbs if not playing or verb.since <= playing.edition.revision)
    return [(verb, menu) for verb in verbs for menu in verb.menus if menu.template not in _UNLISTED]


def offered_policies(rules: type[Game[Any]], playing: Game[Any] | None = None) -> tuple[Choice, ...]:
    return playing.standing_orders if playing else rules.policies


def is_end(menu: Menu) -> bool:
    return menu.template.partition(" ")[0] == "end"


def is_about_a_counter(menu: Menu) -> bool:
    return any(field in menu.template for field in _ABOUT_A_COUNTER)


@cache
def key_for(template: str) -> traits.Key:
    return _SHORTCUTS.get(template) or traits.named(_word(template))


def takes_drag(menu: Menu) -> bool:
    """Whether the order includes the counter's drag, which is then no move of its own."""
    return any(field in menu.template for field in ("{place}", "{path}", "{drag}"))


def _is_variant(menu: Menu, menus: Sequence[Menu]) -> bool:
    return takes_drag(menu) and any(other.label == menu.label and not takes_drag(other) for other in menus)


def _is_rotation(menu: Menu) -> bool:
    return set(re.findall(r"\{\w+\}", menu.template)) in ({"{units}", "{facing}"}, {"{drag}", "{facing}"})


def _signals(rules: type[Game[Any]], verb: Verb, menu: Menu) -> tuple[traits.Key, ...]:
    """What a button does besides giving its order."""
    if is_end(menu):
        return UNMARK_MOVED, NEXT_PHASE if menu.template == "end" else HALT
    if menu.template == "roll":
        return (HALT,)
    return (FIGHT,) if verb.name in rules.dice_verbs else ()


def _button(menu: Menu, tooltip: str, within: tuple[str, ...], also: tuple[traits.Key, ...] = ()) -> Button:
    asks = "{text}" in menu.template
    return Button(
        plain(menu.label),
        plain(tooltip.replace("`", "'")),
        BUTTON + _word(menu.template),
        traits.ask(plain(tooltip)) if asks else traits.add(1),
        f"Order: {literal(menu.label)}" + (" $newValue$" if asks else ""),
        within,
        also,
    )


def _standing_orders(policies: Sequence[Choice]) -> Iterator[tuple[Menu, Button]]:
    for policy in policies:
        for value in policy.values:
            menu = Menu(f"{policy.name.capitalize()}: {value}", f"standing {policy.name} {value}")
            yield menu, _button(menu, policy.help, (_STANDING,))


def _word(template: str) -> str:
    """A name for an order that stays the same for as long as the order does."""
    return "_".join(slug(word).replace("-", "_") for word in template.replace("-", " minus ").split())
