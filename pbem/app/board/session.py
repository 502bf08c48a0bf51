"""All that a front end asks of a board, as records that can go out as JSON."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

from msgspec import Struct

from pbem.app.board.armies import bag_of
from pbem.app.board.board import Board, Chapter, Waiting
from pbem.app.board.details import Chosen
from pbem.app.board.offers import Offer, Offers, Refusal
from pbem.app.board.pictures import Layout, Pictures, Token
from pbem.app.board.pointer import SUGGESTION, Pointer
from pbem.engine.game import AUTO, BIDDERS, Game
from pbem.engine.nodes import Decision, Event, Rule
from pbem.engine.pack import Chart
from pbem.engine.packs import bundled_packs
from pbem.engine.queries import Area, Feature, PendingChoice, Sight
from pbem.errors import PbemError
from pbem.vassal.snapshot import heading


class Setting(Struct, frozen=True):
    """What does not change in play."""

    title: str
    game: str
    """Its id, if it is a bundled one."""
    about: str
    """The scenario."""
    layout: Layout
    boxes: dict[str, str]
    sides: dict[str, str]
    charts: list[Chart]
    help: dict[str, str]
    """By verb."""
    remark_verbs: list[str]
    """Their orders can be given with a remark."""
    rules: Sequence[Rule]


class StandingOrder(Struct, frozen=True):
    name: str
    help: str
    value: str
    orders: dict[str, str]
    """By the value that each sets."""


class View(Struct, frozen=True):
    """The position, and what the player can do in it."""

    layout_key: str
    side: str
    heading: str
    waiting: Waiting
    prompt: str
    """Backquotes enclose the names of orders."""
    tokens: list[Token]
    facts: dict[str, str]
    bag: dict[str, int]
    sealed: dict[str, str]
    offers: list[Offer]
    ready: list[str]
    takes_outlines: bool
    """A row of places can be an order by itself."""
    choice: PendingChoice | None
    standing: list[StandingOrder]
    orders: list[str]
    """Those that can be taken back."""
    recent: Sequence[Event]
    """What they have done in this phase."""
    chapters: list[Chapter]
    first_news: int


class Frame(Struct, frozen=True):
    """What came of one order or set of dice."""

    heading: str
    events: Sequence[Event]
    changed: list[Token]
    gone: list[str]


class Replay(Struct, frozen=True):
    frames: list[Frame]
    """The first has every token, and no event."""
    verified: str


class Session:
    """A board, with what is costly to make again. Hold its `lock` for all but the map's tiles."""

    def __init__(self, board: Board, cache: Path) -> None:
        self.board = board
        self.lock = Lock()
        self._cache = cache
        self._pointer: tuple[object, Pointer] | None = None
        self.pictures = Pictures(board.game(), board.picture_folders, cache)

    def setting(self) -> Setting:
        game = self._game()
        pack = game.pack
        return Setting(
            pack.title if game.scenario.title in pack.title else f"{pack.title} · {game.scenario.title}",
            pack.id if pack.id in bundled_packs() else "",
            game.scenario.about,
            self.pictures.layout(),
            pack.boxes,
            {side.id: side.name for side in pack.sides},
            list(pack.charts.values()),
            {verb.name: verb.help for verb in game.all_verbs()},
            [verb.name for verb in game.all_verbs() if verb.takes_remark],
            game.rules,
        )

    def view(self) -> View:
        board = self.board
        (waiting, prompt), side, sealed = board.waiting(), board.side(), board.secrets()
        game = self._game()
        position, node = game.position(), game.node()
        pointer = self._pointer_for(game) if waiting == "orders" else None
        tracks = {it.name: position.tracks[it.id] for it in game.pack.tracks if it.id in position.tracks}
        return View(
            layout_key=self.pictures.key,
            side=side,
            heading=heading(position),
            waiting=waiting,
            prompt=_worded(game, node.prompt) if pointer and isinstance(node, Decision) else prompt,
            tokens=self.pictures.tokens(game, position, list(game.secret_marks(side, sealed))),
            facts=tracks | position.facts,
            bag=bag_of(game),
            sealed=sealed,
            offers=pointer.general if pointer else [],
            ready=pointer.ready if pointer else [],
            takes_outlines=bool(pointer and pointer.takes_outlines),
            choice=game.pending_choice() if pointer else None,
            standing=[] if side in BIDDERS else _standing_orders(game, side),
            orders=board.orders(),
            recent=_since_phase_began(board.recent()),
            chapters=board.chapters(),
            first_news=board.first_news(),
        )

    def order(self, text: str, remark: str = "") -> Sequence[Event]:
        return self.board.order(f"{text}: {remark}" if remark.strip() else text)

    def offers(
        self, units: Sequence[str], place: str = "", others: Sequence[str] = (), via: Sequence[str] = ()
    ) -> Offers:
        """All that these units can do; or what they, or with none the side, can do at a place."""
        if via:
            return self._ask([*units, *others], lambda pointer: pointer.along(units, via, place, others))
        if place:
            return self._ask([*units, *others], lambda pointer: pointer.at(units, place, others))
        return self._ask(units or [""], lambda pointer: pointer.for_units(units))

    def stack_offers(self, stack: Sequence[str]) -> Offers:
        return self._ask(stack or [""], lambda pointer: pointer.for_stack(stack))

    def with_details(self, offers: Sequence[Offer], chosen: Chosen) -> Offers:
        """Offers that were given out, with what is chosen added to them."""
        units = [unit for offer in offers for unit in offer.units]
        return self._ask(units, lambda pointer: pointer.with_details(offers, chosen))

    def sights(self, unit: str, place: str = "") -> list[Sight]:
        game = self._game()
        _check_units(game, [unit])
        return game.sights(unit, place)

    def areas(self) -> list[Area]:
        return self._game().areas()

    def features(self, place: str) -> list[Feature]:
        return self._game().features(place)

    def replay(self, chapter: int) -> Replay:
        if not 0 <= chapter < len(self.board.chapters()):
            raise PbemError("The game has no such turn.", "Load the page again.")
        frames: list[Frame] = []
        before: dict[str, Token] = {}
        side, sealed = self.board.side(), self.board.secrets()

        def watch(events: Sequence[Event], game: Game[Any]) -> None:
            nonlocal before
            position = game.position()
            tokens = self.pictures.tokens(game, position, list(game.secret_marks(side, sealed)))
            now = {token.key: token for token in tokens}
            changed = [token for key, token in now.items() if before.get(key) != token]
            frames.append(Frame(heading(position), events, changed, list(before.keys() - now.keys())))
            before = now

        return Replay(frames, self.board.replay(chapter, watch))

    @cached_property
    def _twin(self) -> Game[Any]:
        return self.board.game().copy()

    def _ask(self, units: Sequence[str], question: Callable[[Pointer], Offers]) -> Offers:
        waiting, why = self.board.waiting()
        if waiting != "orders":
            return Offers([], Refusal(why))
        game = self._game()
        _check_units(game, units)
        return question(self._pointer_for(game))

    def _pointer_for(self, game: Game[Any]) -> Pointer:
        sealed = self.board.secrets()
        position = (game, game.save(), sealed)
        if self._pointer is None or self._pointer[0] != position:
            self._pointer = position, Pointer(game, self._twin, sealed)
        return self._pointer[1]

    def _game(self) -> Game[Any]:
        game = self.board.game()
        if not self.pictures.fits(game):
            self.pictures = Pictures(game, self.board.picture_folders, self._cache)
        if self._twin.edition != game.edition:
            del self._twin
        return game


def _check_units(game: Game[Any], units: Sequence[str]) -> None:
    if not {unit.id for unit in game.units()}.issuperset(units):
        raise PbemError("That is no unit or place of this game.", "Load the page again.")


def _since_phase_began(events: Sequence[Event]) -> Sequence[Event]:
    starts = [index + 1 for index, event in enumerate(events) if event.kind == "phase"]
    return events[max(starts, default=0) :]


def _worded(game: Game[Any], prompt: str) -> str:
    """A prompt that calls each order by the name of its button, if it has one."""
    menus = (*(menu for verb in game.all_verbs() for menu in verb.menus), *game.menus())
    labels = {menu.template: menu.label.partition(",")[0] for menu in menus}
    labels[AUTO] = SUGGESTION.label
    return re.sub(r"`([^`]+)`", lambda word: f"`{labels.get(word[1], word[1])}`", prompt)


def _standing_orders(game: Game[Any], side: str) -> list[StandingOrder]:
    return [
        StandingOrder(
            it.name,
            it.help,
            game.policy(side, it.name),
            {value: f"standing {it.name} {value}" for value in it.values},
        )
        for it in game.standing_orders
    ]
