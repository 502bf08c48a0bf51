"""Sealed bids that give two players their sides, before any game begins."""

# `super()` here is a whole rules system, which `with_bids` supplies.
# mypy: disable-error-code="safe-super"

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from pbem.engine.bids import BID_VERBS, Bids, BidTerms
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import BIDDERS, Game
from pbem.engine.nodes import Applied, Chance, Decision, Dice, Event, Node, Option, Roll, Verb
from pbem.engine.orders import Illegal, Unreadable, fold, parse_number
from pbem.engine.position import Position
from pbem.engine.queries import PendingChoice

HOST, GUEST = BIDDERS
ITEM = "bid"
AWARD = "award"
"""The kind of the event that says who plays which side, and for how much."""

STEPS = ((GUEST, "bid"), (HOST, "bid"), (HOST, "reveal"), (GUEST, "reveal"))
"""Both bids are sealed before either is shown, in the order that takes the fewest emails."""

_ANY_GAME = BidTerms(
    "", 0, 999, 0, "", "Agree between you what a point is worth: pbem records the bid, and does not apply it."
)
_ANY_GAMES_VERBS = {"bid": replace(BID_VERBS[0], usage="bid POINTS for SIDE"), "reveal": BID_VERBS[1]}
_UNSEATED = b'{"bidding":'


class _Unseated(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """All that is saved of a game with no bids of its own, until it has its sides."""

    bidding: Bids
    wanted: dict[str, str] = {}


@cache
def with_bids(system: type[Game[Any]]) -> type[Game[Any]]:
    """The same rules, which can also be started with `BIDDERS` as their seats."""
    endings = {**system.endings, "illegal-bid": _word_forfeit}
    return type(system.__name__, (Bidding, system), {"endings": endings})


def _word_forfeit(game: Game[Any], bidder: str) -> str:
    return f"{game.side_name(bidder)} sealed an illegal bid, and forfeits."


class Bidding(Game[Any]):
    """Stands in front of a rules system, and answers for it until the sides are settled."""

    _unseated: _Unseated | None = None
    """None once the sides are settled."""
    _carried: Any = None

    def start(self, seats: Sequence[str] | None = None) -> tuple[Event, ...]:
        self._unseated = None
        if tuple(seats or ()) != BIDDERS:
            return super().start(seats)
        if self.bid_terms:
            self.state = self.initial_state(list(BIDDERS))
            self.restored()
        else:
            self._show_opening(_Unseated(Bids()))
        return ()

    def initial_state(self, seats: list[str]) -> Any:
        return self._carried or super().initial_state(seats)

    def restored(self) -> None:
        super().restored()
        if self.bid_terms and tuple(self.state.seats) == BIDDERS:
            self._unseated = _Unseated(self.state.bids, dict.fromkeys(BIDDERS, self.bid_terms.prize))

    def save(self) -> bytes:
        return (
            msgspec.json.encode(self._unseated) if self._unseated and not self.bid_terms else super().save()
        )

    def restore(self, saved: bytes) -> None:
        self._unseated = None
        if saved.startswith(_UNSEATED) and not self.bid_terms:
            self._show_opening(msgspec.json.decode(saved, type=_Unseated))
        else:
            super().restore(saved)

    def node(self) -> Node:
        if not self._unseated:
            return super().node()
        bids, terms = self._unseated.bidding, self._terms
        if loser := bids.forfeited:
            return self.worded(self.ending(_rival(loser), "illegal-bid", loser))
        if bids.step == len(STEPS):
            prize = self._unseated.wanted[HOST]
            label = f"Tied bids: on 1-3 {self.side_name(HOST)} plays the {self.side_name(prize)} side"
            return Chance((Roll(label, key=("tied-bids", prize)),))
        bidder, verb = STEPS[bids.step]
        if verb == "reveal":
            return Decision(bidder, "Reveal your bid.")
        if terms.prize:
            how = f"Bid in secret: the higher bidder plays the {self.side_name(terms.prize)} side."
        else:
            how = "Bid in secret for a side. If you both want it, the higher bidder plays it."
        return Decision(bidder, f"{how} {terms.meaning}")

    def order(self, text: str, enclosure: Enclosure | None = None) -> Applied:
        return Game.order(self, text, enclosure) if self._unseated else super().order(text, enclosure)

    def roll(self, dice: Sequence[Dice]) -> tuple[Event, ...]:
        return Game.roll(self, dice) if self._unseated else super().roll(dice)

    def obey(self, side: str, verb: str, rest: str, enclosure: Enclosure) -> str:
        if not self._unseated:
            return super().obey(side, verb, rest, enclosure)
        bids = self._unseated.bidding
        has_more = bool(enclosure.attachment or enclosure.has_cards) and not self.edition.is_format_1
        if verb != STEPS[bids.step][1] or has_more:
            raise self._not_settled()
        if verb == "bid":
            enclosure.seal(ITEM, self._spell(*self._read_bid(rest)) if rest else None)
            self.report("bid", f"{self.side_name(side)} has sealed a bid.", side)
        else:
            self._reveal(self._unseated, side, enclosure.open(ITEM))
        bids.step += 1
        if bids.winning is not None:
            self._compare(self._unseated)
        return verb

    def resolve(self, dice: Sequence[Dice]) -> None:
        if not self._unseated:
            return super().resolve(dice)
        (face,) = dice[0]
        winner = HOST if face <= 3 else GUEST
        text = f"The bids are tied. A roll of {face} favours {self.side_name(winner)}."
        self.report("bid", text, dice=dice[0])
        return self._award(self._unseated, winner)

    def proceed(self) -> None:
        if not self._unseated:
            super().proceed()

    def position(self) -> Position:
        position = super().position()
        return replace(position, phase="Bidding", facts={}) if self._unseated else position

    def options(self, about: str = "") -> list[Option]:
        if not self._unseated:
            return super().options(about)
        if not isinstance(self.node(), Decision):
            return []
        if STEPS[self._unseated.bidding.step][1] == "reveal":
            return [Option("reveal")]
        terms = self._terms
        others = f"or any whole number from {terms.least} to {terms.most}"
        if terms.prize:
            return [Option(f"bid {terms.usual}", others)]
        return [
            Option(f"bid {self._spell(terms.usual, side.id)}", f"{others}, for the {side.name} side")
            for side in self.pack.sides
        ]

    def suggest(self, enclosure: Enclosure) -> str:
        return self.options()[0].order if self._unseated else super().suggest(enclosure)

    def automatic(self, enclosure: Enclosure) -> str | None:
        if not self._unseated:
            return super().automatic(enclosure)
        return next((option.order for option in self.options() if option.verb == "reveal"), None)

    def auto_orders(self, side: str, enclosure: Enclosure) -> Iterable[str]:
        if self._unseated:
            raise self._not_settled()
        return super().auto_orders(side, enclosure)

    def closing_order(self) -> str | None:
        return None if self._unseated else super().closing_order()

    def pending_choice(self) -> PendingChoice | None:
        return None if self._unseated else super().pending_choice()

    def _read_verb(self, text: str) -> tuple[Verb, str]:
        if not self._unseated or self.bid_terms:
            return super()._read_verb(text)
        first, _, rest = " ".join(text.split()).partition(" ")
        if verb := _ANY_GAMES_VERBS.get(fold(first).rstrip(":")):
            return verb, rest
        raise self._not_settled()

    @property
    def _terms(self) -> BidTerms:
        return self.bid_terms or _ANY_GAME

    def _show_opening(self, unseated: _Unseated) -> None:
        """Only to be looked at. The game begins afresh once it has its sides."""
        super().start()
        self.state.seats, self._unseated = list(BIDDERS), unseated

    def _not_settled(self) -> Illegal:
        orders = " or ".join(f"`{option.order}`" for option in self.options())
        return Illegal(self._terms.rule, "the sides are not settled yet", f"Order: {orders}")

    def _read_bid(self, text: str) -> tuple[int, str]:
        """The points, and the side that they are for."""
        terms = self._terms
        if terms.prize:
            return parse_number(text, "a bid", terms.least, terms.most), terms.prize
        points, _, rest = text.partition(" ")
        names = (fold(rest), fold(rest).removeprefix("for "))
        for side in self.pack.sides:
            if fold(side.id) in names or fold(side.name) in names:
                return parse_number(points, "a bid", terms.least, terms.most), side.id
        sides = " or ".join(side.id for side in self.pack.sides)
        raise Unreadable(f"a bid gives its points, and then its side: {sides}")

    def _spell(self, points: int, side: str) -> str:
        return str(points) if self._terms.prize else f"{points} for {side}"

    def _reveal(self, unseated: _Unseated, bidder: str, sealed: str) -> None:
        name = self.side_name(bidder)
        try:
            points, side = self._read_bid(sealed)
        except Unreadable:
            unseated.bidding.forfeited = bidder
            self.report("bid", f"What {name} sealed is not a legal bid.", bidder)
        else:
            unseated.bidding.shown[bidder], unseated.wanted[bidder] = points, side
            self.report("bid", f"{name} bid {points} for the {self.side_name(side)} side.", bidder)

    def _compare(self, unseated: _Unseated) -> None:
        """Tied bids for one side are left to a die."""
        shown, wanted = unseated.bidding.shown, unseated.wanted
        if wanted[HOST] != wanted[GUEST]:
            plays = (f"{self.side_name(it)} plays the {self.side_name(wanted[it])} side" for it in BIDDERS)
            self.report(AWARD, f"{', and '.join(plays)}, as each wished. No bid is paid.")
            self._begin_game(wanted)
        elif shown[HOST] != shown[GUEST]:
            self._award(unseated, max(shown, key=shown.__getitem__))

    def _award(self, unseated: _Unseated, winner: str) -> None:
        prize, points = unseated.wanted[winner], unseated.bidding.winning
        rest = next(side.id for side in self.pack.sides if side.id != prize)
        text = f"{self.side_name(winner)} plays the {self.side_name(prize)} side, for a bid of {points}."
        self.report(AWARD, text if self.bid_terms else f"{text} It is recorded, and not applied.")
        self._begin_game({winner: prize, _rival(winner): rest})

    def _begin_game(self, sides: dict[str, str]) -> None:
        """A game with bids of its own goes on from the state that holds them."""
        events, seats = self._events, [sides[bidder] for bidder in BIDDERS]
        if self.bid_terms:
            self.state.seats = seats
            self.state.standing = {sides[bidder]: orders for bidder, orders in self.state.standing.items()}
            self._carried = self.state
        try:
            opening = self.start(seats)
        finally:
            self._carried = None
        self._events = [*events, *opening]


def _rival(bidder: str) -> str:
    return HOST if bidder == GUEST else GUEST
