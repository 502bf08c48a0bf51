"""What a player can order by pointing at units and places.

Most of it is the game's own options. The rest is its menus, filled in with what was pointed at and kept only
if a copy of the game obeys them.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from textwrap import shorten
from typing import Any

from msgspec.structs import replace

from pbem.app.board.details import Chosen, add_details
from pbem.app.board.menus import PLACES, TARGETS, fields_of, fill
from pbem.app.board.odds import odds_card
from pbem.app.board.offers import Offer, Offers, capitalised
from pbem.app.board.trial import Trial
from pbem.engine.game import AUTO, BIDDERS, Game
from pbem.engine.nodes import Decision, Menu, Option
from pbem.engine.orders import BadOrder
from pbem.engine.queries import UnitOptions
from pbem.errors import PbemError

_LONGEST_LABEL = 70
_FEW = 3
SUGGESTION = Menu("Suggested set-up", AUTO)


class Pointer:
    """Answers for one position, in which the player is to decide. `twin` is a game that it may change."""

    def __init__(self, game: Game[Any], twin: Game[Any], secrets: Mapping[str, str]) -> None:
        self._game, self._trial = game, Trial(game, twin, secrets)
        suggestion = (SUGGESTION for verb in game.verbs if verb.name == AUTO)
        is_bidding = isinstance(node := game.node(), Decision) and node.side in BIDDERS
        self._menus = [] if is_bidding else list(dict.fromkeys((*game.menus(), *suggestion)))
        self._unit_options = cache(self._all_options_of)

    @property
    def takes_outlines(self) -> bool:
        """Whether a row of places can be an order with no unit, as the corners of a piece of terrain are."""
        return any(fields_of(menu) == {"path"} for menu in self._menus)

    @cached_property
    def general(self) -> list[Offer]:
        """The orders that concern no unit, and a sample of those for each unit."""
        listed = {option.verb for option in self._options if not option.units}
        menus = (menu for menu in self._menus if not fields_of(menu) and menu.template not in listed)
        offers = list(map(self._offer, self._options))
        return offers + self._legal(_filled(menus, Option("")), offers)

    @property
    def ready(self) -> list[str]:
        """The units that are known to have something to do."""
        listed = (unit for offer in self.general for unit in offer.units)
        return list(dict.fromkeys((*listed, *self._game.unlisted_units())))

    def for_units(self, units: Sequence[str]) -> Offers:
        """All that these units can do together."""
        found = self._unit_options(tuple(units))
        listed = {option.verb for option in found.options if not option.place}
        menus = (menu for menu in self._menus if fields_of(menu) == {"units"} and _verb(menu) not in listed)
        offers = [self._offer(option, is_picked=True) for option in found.options]
        offers += self._legal(_filled(menus, Option("", units=tuple(units))), offers)
        return Offers(offers, self._trial.refusal(found.ban) if found.ban and not offers else None)

    def for_stack(self, stack: Sequence[str]) -> Offers:
        """The same for the whole stack if it can act as one, or else for as much of it as can."""
        party = list(stack)
        if not self.for_units(party).offers:
            party, ready, from_the_top = [], self.ready, stack[::-1]
            for unit in sorted(from_the_top, key=lambda unit: unit not in ready):
                larger = [it for it in stack if it == unit or it in party]
                party = larger if self.for_units(larger).offers else party
        party = party or [stack[-1]]
        return replace(self.for_units(party), units=tuple(party))

    def at(self, units: Sequence[str], place: str, others: Sequence[str] = ()) -> Offers:
        """What these units, or with none the side, can do at a place or to the `others` that are there."""
        targets = {place, *others}
        sample = self._options_about(place) if others or not units else []
        pool = self._unit_options(tuple(units)).options if units else sample
        options = [option for option in pool if option.place in targets]
        helpers = (id for option in (*options, *sample) if option.target in targets for id in option.units)
        offers, errors = (
            [self._offer(it, is_picked=it.units == tuple(units)) for it in options],
            list[BadOrder](),
        )
        aimed = [menu for menu in self._menus if "units" in fields_of(menu) and fields_of(menu) & TARGETS]
        for option in {option.verb: option for option in reversed(options) if option.target}.values():
            variants = (menu for menu in aimed if _verb(menu) == option.verb)
            offers += self._legal(_filled(variants, option, others), offers)
        if not offers or self._game.tabletop():
            offers += self._legal(self._guesses(tuple(units), place, others), offers, errors)
        return replace(self._answer(offers, errors), helpers=tuple(dict.fromkeys(helpers)))

    def along(
        self, units: Sequence[str], via: Sequence[str], place: str, others: Sequence[str] = ()
    ) -> Offers:
        """How these units can go through each place in turn, to the last or against the `others` there."""
        start = [piece.place for piece in self._game.position().pieces if piece.unit in units][:1]
        way, errors = via if others else [*via, place], list[BadOrder]()
        about = Option("", units=tuple(units), path=(*start, *way), target=place)
        menus = (
            menu
            for menu in self._menus
            if "path" in fields_of(menu)
            and ("units" in fields_of(menu)) == bool(units)
            and bool(fields_of(menu) & TARGETS) == bool(others)
        )
        drags = self._drags(about.units, way) if units and not others else ()
        guesses = (replace(it, path=about.path) for it in (*drags, *_filled(menus, about, others)))
        return self._answer(self._legal(guesses, (), errors), errors)

    def with_details(self, offers: Sequence[Offer], chosen: Chosen) -> Offers:
        found = add_details(self._game, self._trial, offers, chosen)
        return replace(found, offers=list(map(self._with_odds, found.offers)))

    def _guesses(self, units: tuple[str, ...], place: str, others: Sequence[str]) -> Iterator[Offer]:
        """No list holds every point of a tabletop. On a map, these mostly find why nothing can be done."""
        menus = [menu for menu in self._menus if ("units" in fields_of(menu)) == bool(units)]
        if others:
            aimed = (menu for menu in menus if fields_of(menu) & TARGETS)
            yield from _filled(aimed, Option("", units=units, target=place), others)
            return
        if units:
            yield from self._drags(units, [place])
        placed = (menu for menu in menus if fields_of(menu) & {*PLACES, "target"})
        yield from _filled(placed, Option("", units=units, path=(place,), target=place))

    def _drags(self, units: tuple[str, ...], path: Sequence[str]) -> Iterator[Offer]:
        """What dropping the units in each place in turn means."""
        try:
            order = self._game.drag(units, path)
        except BadOrder:
            return
        yield _guess(order, f"{order.partition(' ')[0].capitalize()} here", units, tuple(path))

    def _legal(
        self, guesses: Iterable[Offer], known: Iterable[Offer], errors: list[BadOrder] | None = None
    ) -> list[Offer]:
        legal = self._trial.legal(guesses, known, errors)
        return [replace(offer, has_details=self._has_details(offer.option)) for offer in legal]

    def _answer(self, offers: Sequence[Offer], errors: Iterable[BadOrder]) -> Offers:
        return Offers(
            list(map(self._with_odds, offers)), None if offers else self._trial.most_telling(errors)
        )

    def _offer(self, option: Option, *, is_picked: bool = False) -> Offer:
        fields = (option.verb, option.note, option.units, option.path, option.cost, option.target)
        return Offer(
            option.order, self._label(option, is_picked), *fields, has_details=self._has_details(option)
        )

    def _has_details(self, option: Option) -> bool:
        return bool(option.units) and any(self._game.details(option))

    def _label(self, option: Option, is_picked: bool) -> str:
        """A menu's, if it says all that matters; or else the order itself, which is plain words."""
        names = ", ".join(option.units)
        if is_picked and (label := self._plain_labels.get(option.order.replace(f" {names}", " {units}"))):
            return label
        for menu in () if option.units else self._menus:
            if menu.template == option.order or menu.template == option.verb == "end":
                return menu.label
        if option.target and len(option.path) > 1 and option.verb in self._verbs_that_travel:
            return f"{option.verb.capitalize()} {option.target}"
        words = option.order
        if is_picked and names and f"{words} ".startswith(f"{option.verb} {names} "):
            words = words.replace(f" {names}", "", 1)
        elif len(option.units) > _FEW:
            words = words.replace(names, f"{len(option.units)} units")
        return capitalised(
            words if len(words) <= _LONGEST_LABEL else shorten(words, _LONGEST_LABEL, placeholder=" …")
        )

    def _with_odds(self, offer: Offer) -> Offer:
        try:
            odds = self._game.work_out_odds(offer.order) if offer.target else None
        except PbemError:  # Not every order that has a target is an attack.
            return offer
        return replace(offer, odds=odds_card(odds)) if odds else offer

    @cached_property
    def _plain_labels(self) -> dict[str, str]:
        menus = (menu for verb in self._game.all_verbs() for menu in verb.menus)
        return {menu.template: menu.label for menu in menus if fields_of(menu) == {"units"}}

    @cached_property
    def _verbs_that_travel(self) -> set[str]:
        """Those whose orders spell out a path to their target, which is better shown than read."""
        return {
            _verb(menu) for menu in self._menus if "path" in fields_of(menu) and fields_of(menu) & TARGETS
        }

    @cached_property
    def _options(self) -> list[Option]:
        choice = self._game.pending_choice()
        return list(choice.options) if choice and choice.kind == "lose" else self._game.options()

    def _all_options_of(self, units: tuple[str, ...]) -> UnitOptions:
        """The general list may have an order for just these units that they lack as a stack."""
        found = self._game.unit_options(units)
        known, party = {(option.verb, option.place) for option in found.options}, set(units)
        listed = (it for it in self._options if set(it.units) == party and (it.verb, it.place) not in known)
        return replace(found, options=(*found.options, *listed))

    def _options_about(self, place: str) -> list[Option]:
        is_hex = self._game.pack.map is not None and place in self._game.pack.map.grid.cells
        return list(dict.fromkeys([*(self._game.options(place) if is_hex else ()), *self._options]))


def _verb(menu: Menu) -> str:
    return menu.template.partition(" ")[0]


def _filled(menus: Iterable[Menu], about: Option, others: Sequence[str] = ()) -> Iterator[Offer]:
    for menu in menus:
        path = about.path if fields_of(menu) & PLACES else ()
        for order, target in fill(menu, about, others):
            yield _guess(order, menu.label, about.units, path, target)


def _guess(order: str, label: str, units: tuple[str, ...], path: tuple[str, ...], target: str = "") -> Offer:
    return Offer(order, label, order.partition(" ")[0], units=units, path=path, target=target)
