"""The orders that a player can give by pointing and pressing.

Most are the game's own options. The rest are its verbs' menus, filled in with what was pointed at and kept
only if a copy of the game obeys them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from string import Formatter
from textwrap import shorten
from typing import Any

from msgspec import Struct

from pbem.app.board.odds import OddsCard, odds_card
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import Game
from pbem.engine.nodes import Menu, Option
from pbem.engine.orders import BadOrder, Ban
from pbem.errors import PbemError

_LONGEST_LABEL = 70


class Offer(Struct, frozen=True):
    """An order that is legal now, as `Option` has it, with a name for its button."""

    order: str
    label: str
    verb: str
    note: str = ""
    units: tuple[str, ...] = ()
    path: tuple[str, ...] = ()
    cost: float | None = None
    target: str = ""
    odds: OddsCard | None = None


class Refusal(Struct, frozen=True):
    why: str
    rule: str = ""
    summary: str = ""
    """Of the rule."""


class Offers(Struct, frozen=True):
    offers: list[Offer]
    refusal: Refusal | None = None
    """Why there are none."""
    helpers: tuple[str, ...] = ()
    """Every unit that could take part in an order against the target."""


class Pointer:
    """Answers for one position, in which the player is to decide. `trial` is a game that it may change."""

    def __init__(self, game: Game[Any], trial: Game[Any], secrets: Mapping[str, str]) -> None:
        self._game, self._trial, self._secrets = game, trial, secrets
        self._is_trial_fresh = False
        verbs = (verb for verb in game.all_verbs() if verb.since <= game.edition.revision)
        self._menus = {verb.name: verb.menus for verb in verbs}

    def general(self) -> list[Offer]:
        """The orders that concern no unit, and a sample of those for each unit."""
        options = self._game.options()
        listed = {option.verb for option in options if not option.units}
        unlisted = [menu for menu in self._menus_with() if menu.template not in listed]
        return self._offers(options, self._legal(unlisted, Option(""), options))

    def for_units(self, units: Sequence[str]) -> Offers:
        """All that these units can do together."""
        found = self._game.unit_options(units)
        listed = {option.verb for option in found.options}
        menus = [menu for menu in self._menus_with("units") if _verb(menu) not in listed]
        extras = self._legal(menus, Option("", units=tuple(units)), found.options)
        offers = self._offers(found.options, extras)
        return Offers(offers, self._refusal(found.ban) if found.ban and not offers else None)

    def at(self, units: Sequence[str], place: str, enemies: Sequence[str] = ()) -> Offers:
        """What these units, or with none the side, can do at a place or to the enemy units there."""
        targets = {place, *enemies}
        pool = self._game.unit_options(units).options if units else self._options_about(place)
        options = [option for option in pool if option.place in targets]
        helpers = [
            id
            for option in (*options, *(self._options_about(place) if units and enemies else ()))
            if option.target in targets
            for id in option.units
        ]
        extras: list[Offer] = []
        for option in {option.verb: option for option in reversed(options)}.values():
            if option.target:
                menus = [menu for menu in self._menus.get(option.verb, ()) if "units" in _fields(menu)]
                extras += self._legal(menus, option, options, enemies)
        refusal = None
        if not options or self._game.tabletop():
            unlisted, refusal = self._unlisted(units, place, enemies, [*options, *extras])
            extras += unlisted
        offers = [self._with_odds(offer) for offer in self._offers(options, extras)]
        return Offers(offers, None if offers else refusal, tuple(dict.fromkeys(helpers)))

    def _unlisted(
        self, units: Sequence[str], place: str, enemies: Sequence[str], known: Sequence[Option | Offer]
    ) -> tuple[list[Offer], Refusal | None]:
        """No list holds every point of a tabletop. On a map, this mostly finds why nothing can be done."""
        is_aimed = bool(enemies) or not units
        wanted = {"target", "target_unit"} if is_aimed else {"place", "path", "target"}
        menus = [
            menu
            for menus in self._menus.values()
            for menu in menus
            if _fields(menu) & wanted and ("units" in _fields(menu)) == bool(units)
        ]
        pointed = Option("", units=tuple(units), path=() if is_aimed else (place,), target=place)
        refusals: list[BadOrder] = []
        if not is_aimed:
            try:
                dragged = self._game.drag(units, [place])
                label = f"{dragged.partition(' ')[0].capitalize()} here"
                menus.insert(0, Menu(label, dragged.replace("{", "{{").replace("}", "}}")))
            except BadOrder as error:
                refusals.append(error)
        offers = self._legal(menus, pointed, known, enemies, refusals)
        telling = (it for it in refusals if it.rule and it.rule != self._game.cite("sequence"))
        refused = next(telling, refusals[0] if refusals and not is_aimed else None)
        if refused is None:
            return offers, Refusal("Nothing can be ordered there now.")
        why = refused.message.removeprefix(f"{refused.rule}: ")
        return offers, self._refusal(Ban(refused.rule, why))

    def _legal(
        self,
        menus: Iterable[Menu],
        about: Option,
        known: Iterable[Option | Offer],
        enemies: Sequence[str] = (),
        refusals: list[BadOrder] | None = None,
    ) -> list[Offer]:
        """The menus that make a legal order of `about`, and another one than those `known`."""
        seen, offers = {it.order for it in known}, []
        for menu in menus:
            for order in _fill(menu, about, enemies):
                if order in seen:
                    continue
                try:
                    signed = self._try(order)
                except BadOrder as error:
                    if refusals is not None:
                        refusals.append(error)
                    continue
                if signed not in seen:
                    target = about.target if _fields(menu) & {"target", "target_unit"} else ""
                    verb = order.partition(" ")[0]
                    offers.append(Offer(order, menu.label, verb, "", about.units, about.path, None, target))
                seen |= {order, signed}
        return offers

    def _try(self, order: str) -> str:
        """The order as it would be signed. One that is refused changes nothing."""
        if not self._is_trial_fresh:
            self._trial.restore(self._game.save())
            self._is_trial_fresh = True
        signed = self._trial.order(order, Enclosure(dict(self._secrets))).order
        self._is_trial_fresh = False
        return signed

    def _offers(self, options: Iterable[Option], extras: Iterable[Offer]) -> list[Offer]:
        listed = (
            Offer(it.order, self._label(it), it.verb, it.note, it.units, it.path, it.cost, it.target)
            for it in options
        )
        return [*listed, *extras]

    def _label(self, option: Option) -> str:
        """A menu's, if it says all that matters; or else the order itself, which is plain words."""
        if not option.units:
            for menu in self._menus.get(option.verb, ()):
                if menu.template == option.order or menu.template == option.verb == "end":
                    return menu.label
        order = option.order
        words = order if len(order) <= _LONGEST_LABEL else shorten(order, _LONGEST_LABEL, placeholder=" …")
        return words[:1].upper() + words[1:]

    def _with_odds(self, offer: Offer) -> Offer:
        if not offer.target:
            return offer
        try:
            odds = self._game.work_out_odds(offer.order)
        except PbemError:  # Not every order that has a target is an attack.
            return offer
        parts = (offer.note, offer.units, offer.path, offer.cost, offer.target)
        return Offer(offer.order, offer.label, offer.verb, *parts, odds_card(odds))

    def _options_about(self, place: str) -> list[Option]:
        try:
            about = self._game.options(place)
        except BadOrder:
            about = []
        return list(dict.fromkeys([*about, *self._game.options()]))

    def _menus_with(self, *fields: str) -> list[Menu]:
        return [menu for menus in self._menus.values() for menu in menus if _fields(menu) == set(fields)]

    def _refusal(self, ban: Ban) -> Refusal:
        summary = next((rule.summary for rule in self._game.rules if rule.number == ban.rule), "")
        return Refusal(f"{ban.why[:1].upper()}{ban.why[1:].rstrip('.')}.", ban.rule, summary)


def _verb(menu: Menu) -> str:
    return menu.template.partition(" ")[0]


def _fields(menu: Menu) -> set[str]:
    return {field for _, field, _, _ in Formatter().parse(menu.template) if field}


def _fill(menu: Menu, about: Option, enemies: Sequence[str]) -> Iterator[str]:
    """An order for each enemy, if the menu names one. None, if it needs what was not pointed at."""
    onward = about.path[1:] or about.path
    values = {"units": ", ".join(about.units), "target": about.target, "path": " ".join(onward)}
    values["place"] = about.path[-1] if about.path else ""
    for enemy in enemies if "target_unit" in _fields(menu) else [""]:
        values["target_unit"] = enemy
        if all(values.get(field) for field in _fields(menu)):
            yield menu.template.format_map(values)
