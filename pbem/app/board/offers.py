"""The orders that a player can give by pointing and pressing.

Most are the game's own options. The rest are its verbs' menus, filled in with what was pointed at and kept
only if a copy of the game obeys them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from textwrap import shorten
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from pbem.app.board.menus import PLACES, TARGETS, fields_of, fill
from pbem.app.board.odds import OddsCard, odds_card
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import AUTO, Game
from pbem.engine.nodes import Menu, Option
from pbem.engine.orders import BadOrder, Ban, Illegal
from pbem.engine.queries import UnitOptions
from pbem.errors import PbemError

_LONGEST_LABEL = 70
_FEW = 3
_SUGGESTION = Menu("Suggested set-up", AUTO)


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
        self._menus = [(verb.name, menu) for verb in verbs for menu in verb.menus]
        if (AUTO, _SUGGESTION) not in self._menus and any(verb.name == AUTO for verb in game.verbs):
            self._menus.append((AUTO, _SUGGESTION))
        self._unit_options = cache(self._all_options_of)

    def general(self) -> list[Offer]:
        """The orders that concern no unit, and a sample of those for each unit."""
        listed = {option.verb for option in self._options if not option.units}
        menus = (menu for _, menu in self._menus if not fields_of(menu) and menu.template not in listed)
        offers = list(map(self._offer, self._options))
        return offers + self._legal(_filled(menus, Option("")), offers)

    def for_units(self, units: Sequence[str]) -> Offers:
        """All that these units can do together."""
        found = self._unit_options(tuple(units))
        listed = {option.verb for option in found.options}
        menus = (menu for verb, menu in self._menus if fields_of(menu) == {"units"} and verb not in listed)
        offers = list(map(self._offer, found.options))
        offers += self._legal(_filled(menus, Option("", units=tuple(units))), offers)
        return Offers(offers, self._refusal(found.ban) if found.ban and not offers else None)

    def at(self, units: Sequence[str], place: str, enemies: Sequence[str] = ()) -> Offers:
        """What these units, or with none the side, can do at a place or to the enemy units there."""
        targets = {place, *enemies}
        others = self._options_about(place) if enemies or not units else []
        pool = self._unit_options(tuple(units)).options if units else others
        options = [option for option in pool if option.place in targets]
        helpers = (id for option in (*options, *others) if option.target in targets for id in option.units)
        offers, refusals = list(map(self._offer, options)), list[BadOrder]()
        for option in {option.verb: option for option in reversed(options) if option.target}.values():
            menus = (menu for verb, menu in self._menus if verb == option.verb and "units" in fields_of(menu))
            offers += self._legal(_filled(menus, option, enemies), offers)
        if not offers or self._game.tabletop():
            offers += self._legal(self._guesses(tuple(units), place, enemies, pool), offers, refusals)
        refusal = None if offers else self._most_telling(refusals)
        return Offers(list(map(self._with_odds, offers)), refusal, tuple(dict.fromkeys(helpers)))

    def along(self, units: Sequence[str], path: Sequence[str]) -> Offers:
        """How these units can go through each of these places in turn."""
        start = next((it.place for it in self._game.position().pieces if it.unit == units[0]), "")
        about, refusals = Option("", units=tuple(units), path=(start, *path)), list[BadOrder]()
        menus = (menu for _, menu in self._menus if fields_of(menu) == {"units", "path"})
        guesses = [*self._drags(about.units, path), *_filled(menus, about)]
        offers = self._legal((replace(it, path=about.path) for it in guesses), (), refusals)
        return Offers(list(map(self._with_odds, offers)), None if offers else self._most_telling(refusals))

    def _guesses(
        self, units: tuple[str, ...], place: str, enemies: Sequence[str], listed: Iterable[Option]
    ) -> Iterator[Offer]:
        """No list holds every point of a tabletop. On a map, these mostly find why nothing can be done."""
        menus = [menu for _, menu in self._menus if ("units" in fields_of(menu)) == bool(units)]
        if enemies:
            aimed = (menu for menu in menus if fields_of(menu) & TARGETS)
            yield from _filled(aimed, Option("", units=units, target=place), enemies)
            return
        if units:
            yield from self._drags(units, [place])
        if self._game.tabletop():
            yield from _moved_to(place, (option for option in listed if option.units == units))
        placed = (menu for menu in menus if fields_of(menu) & {*PLACES, "target"})
        yield from _filled(placed, Option("", units=units, path=(place,), target=place))

    def _drags(self, units: tuple[str, ...], path: Sequence[str]) -> Iterator[Offer]:
        """What dropping the units in each place in turn means, and each shot that could follow."""
        try:
            order = self._game.drag(units, path)
        except BadOrder:
            return
        drag = _guess(order, f"{order.partition(' ')[0].capitalize()} here", units, tuple(path))
        yield drag
        sides = {unit.id: unit.side for unit in self._game.units()}
        for _, menu in self._menus:
            if fields_of(menu) == {"drag", "target_unit"}:
                for foe in (id for id, side in sides.items() if side != sides[units[0]]):
                    label = f"{drag.label}, and {menu.label.lower()} at {foe}"
                    shot = menu.template.format(drag=order, target_unit=foe)
                    yield replace(drag, order=shot, label=label, target=foe)

    def _legal(
        self, guesses: Iterable[Offer], known: Iterable[Offer], refusals: list[BadOrder] | None = None
    ) -> list[Offer]:
        """Those that the rules obey, and that are other orders than the `known` ones."""
        seen, offers = {offer.order for offer in known}, []
        for guess in (guess for guess in guesses if guess.order not in seen):
            seen.add(guess.order)
            try:
                signed = self._try(guess.order)
            except BadOrder as error:
                if refusals is not None:
                    refusals.append(error)
                continue
            if signed == guess.order or signed not in seen:
                offers.append(guess)
            seen.add(signed)
        return offers

    def _try(self, order: str) -> str:
        """The order as it would be signed, unless that leaves out a secret. A refusal changes nothing."""
        if not self._is_trial_fresh:
            self._trial.restore(self._game.save())
            self._is_trial_fresh = True
        secrets = dict(self._secrets)
        applied = self._trial.order(order, Enclosure(secrets))
        self._is_trial_fresh = False
        if applied.order.startswith(AUTO) and not applied.events:
            raise Illegal("", "there is nothing left to suggest")
        return applied.order if secrets == self._secrets else order

    def _offer(self, option: Option) -> Offer:
        fields = (option.verb, option.note, option.units, option.path, option.cost, option.target)
        return Offer(option.order, self._label(option), *fields)

    def _label(self, option: Option) -> str:
        """A menu's, if it says all that matters; or else the order itself, which is plain words."""
        for verb, menu in () if option.units else self._menus:
            if menu.template == option.order or menu.template == verb == option.verb == "end":
                return menu.label
        if option.target and len(option.path) > 1:
            return f"{option.verb.capitalize()} {option.target}"
        units = ", ".join(option.units)
        words = (
            option.order.replace(units, f"{len(option.units)} units")
            if len(option.units) > _FEW
            else option.order
        )
        return _capitalised(shorten(words, _LONGEST_LABEL, placeholder=" …"))

    def _with_odds(self, offer: Offer) -> Offer:
        try:
            odds = self._game.work_out_odds(offer.order) if offer.target else None
        except PbemError:  # Not every order that has a target is an attack.
            return offer
        return replace(offer, odds=odds_card(odds)) if odds else offer

    @cached_property
    def _options(self) -> list[Option]:
        return self._game.options()

    def _all_options_of(self, units: tuple[str, ...]) -> UnitOptions:
        """The general list may have an order for just these units that they lack as a stack."""
        found = self._game.unit_options(units)
        known = {(option.verb, option.place) for option in found.options}
        listed = (
            it for it in self._options if set(it.units) == set(units) and (it.verb, it.place) not in known
        )
        return replace(found, options=(*found.options, *listed))

    def _options_about(self, place: str) -> list[Option]:
        is_hex = self._game.pack.map is not None and place in self._game.pack.map.grid.cells
        return list(dict.fromkeys([*(self._game.options(place) if is_hex else ()), *self._options]))

    def _most_telling(self, refusals: Iterable[BadOrder]) -> Refusal:
        """That an order belongs to another phase tells nothing about the place."""
        for error in refusals:
            if error.rule and error.rule != self._game.cite("sequence"):
                return self._refusal(Ban(error.rule, error.message.removeprefix(f"{error.rule}: ")))
        return Refusal("That cannot be reached or acted on now.")

    def _refusal(self, ban: Ban) -> Refusal:
        summary = next((rule.summary for rule in self._game.rules if rule.number == ban.rule), "")
        return Refusal(f"{_capitalised(ban.why).rstrip('.')}.", ban.rule, summary)


def _filled(menus: Iterable[Menu], about: Option, enemies: Sequence[str] = ()) -> Iterator[Offer]:
    for menu in menus:
        target = about.target if fields_of(menu) & TARGETS else ""
        path = about.path if fields_of(menu) & PLACES else ()
        for order in fill(menu, about, enemies):
            yield _guess(order, menu.label, about.units, path, target)


def _moved_to(place: str, options: Iterable[Option]) -> Iterator[Offer]:
    """Each kind of order that ends in a point, with this point in its stead."""
    for option in options:
        head = option.order.removesuffix(f" {option.place}")
        if "," in option.place and "," not in head:
            words = [word for word in head.split()[:-1] if word not in option.units]
            yield _guess(f"{head} {place}", _capitalised(" ".join([*words, "here"])), option.units, (place,))


def _guess(order: str, label: str, units: tuple[str, ...], path: tuple[str, ...], target: str = "") -> Offer:
    return Offer(order, label, order.partition(" ")[0], units=units, path=path, target=target)


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
