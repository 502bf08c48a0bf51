"""Sealed bids that give two players their sides."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from pbem.engine.editions import Wording
from pbem.engine.enclosure import Enclosure
from pbem.engine.game import BIDDERS, Game
from pbem.engine.nodes import Chance, Decision, Dice, Menu, Node, Option, Roll, Verb
from pbem.engine.orders import Illegal, Unreadable, parse_number

HOST, GUEST = BIDDERS
ITEM = "bid"

STEPS = ((GUEST, "bid"), (HOST, "bid"), (HOST, "reveal"), (GUEST, "reveal"))
"""Both bids are sealed before either is shown, in the order that takes the fewest emails."""

BID_VERBS = (
    Verb("bid", "bid POINTS", "Seal your bid for the choice of sides.", (Menu("Bid", "bid {text}"),)),
    Verb("reveal", "reveal", "Show what you sealed. This is done for you."),
)

BID_ENDINGS: Wording = {"illegal-bid": "The {0} sealed an illegal bid, and forfeits."}


class Bids(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The part of a game's state that the bidding keeps."""

    step: int = 0
    shown: dict[str, int] = {}
    forfeited: str = ""
    """The bidder who had sealed something that is no legal bid."""

    @property
    def winning(self) -> int | None:
        """The higher bid, once both are shown."""
        return max(self.shown.values()) if len(self.shown) == len(BIDDERS) else None


class Terms(Struct, frozen=True):
    prize: str
    """The side that the higher bidder plays."""
    least: int
    most: int
    usual: int
    """What the built-in player bids."""
    rule: str
    meaning: str
    """A sentence that says what the winning bid commits its maker to."""


class Auction:
    """Runs the bidding for a game, which hands it every call while `is_open`. Make one in `Game.restored`."""

    def __init__(self, game: Game[Any], bids: Bids, terms: Terms) -> None:
        self._game, self._bids, self._terms = game, bids, terms

    @property
    def is_open(self) -> bool:
        return tuple(self._game.state.seats) == BIDDERS

    def node(self) -> Node:
        if loser := self._bids.forfeited:
            winner = HOST if loser == GUEST else GUEST
            return self._game.worded(self._game.ending(winner, "illegal-bid", loser))
        if self._bids.step == len(STEPS):
            label = f"Tied bids: on 1-3 the host plays the {self._prize} side"
            return Chance((Roll(label, key=("tied-bids", self._terms.prize)),))
        bidder, verb = STEPS[self._bids.step]
        if verb == "reveal":
            return Decision(bidder, "Reveal your bid.")
        return Decision(
            bidder, f"Bid in secret: the higher bidder plays the {self._prize} side. {self._terms.meaning}"
        )

    def obey(self, verb: str, rest: str, enclosure: Enclosure) -> str:
        bidder, wanted = STEPS[self._bids.step]
        if verb != wanted:
            raise Illegal(
                self._terms.rule, "the sides are not settled yet", f"Order: {self.options()[0].order}"
            )
        if verb == "bid":
            enclosure.seal(ITEM, str(self._points(rest)) if rest else None)
            self._game.report("bid", f"The {bidder} has sealed a bid.", bidder)
        else:
            self._reveal(bidder, enclosure.open(ITEM))
        self._bids.step += 1
        shown = self._bids.shown
        if self._bids.winning is not None and shown[HOST] != shown[GUEST]:
            self._seat(max(shown, key=shown.__getitem__))
        return verb

    def resolve(self, dice: Sequence[Dice]) -> None:
        (face,) = dice[0]
        winner = HOST if face <= 3 else GUEST
        self._game.report("bid", f"The bids are tied. A roll of {face} favours the {winner}.", dice=dice[0])
        self._seat(winner)

    def automatic(self) -> str | None:
        is_due = self._bids.step < len(STEPS) and STEPS[self._bids.step][1] == "reveal"
        return "reveal" if is_due and not self._bids.forfeited else None

    def options(self) -> list[Option]:
        if order := self.automatic():
            return [Option(order)]
        terms = self._terms
        return [Option(f"bid {terms.usual}", f"or any whole number from {terms.least} to {terms.most}")]

    def suggest(self) -> str:
        return self.options()[0].order

    @property
    def _prize(self) -> str:
        return self._game.pack.side_name(self._terms.prize)

    def _points(self, text: str) -> int:
        return parse_number(text, "a bid", self._terms.least, self._terms.most)

    def _reveal(self, bidder: str, sealed: str) -> None:
        try:
            points = self._bids.shown[bidder] = self._points(sealed)
        except Unreadable:
            self._bids.forfeited = bidder
            self._game.report("bid", f"What the {bidder} sealed is not a legal bid.", bidder)
        else:
            self._game.report("bid", f"The {bidder} bid {points}.", bidder)

    def _seat(self, winner: str) -> None:
        state, prize = self._game.state, self._terms.prize
        other = next(side.id for side in self._game.pack.sides if side.id != prize)
        sides = {bidder: prize if bidder == winner else other for bidder in BIDDERS}
        state.seats = list(sides.values())
        state.standing = {sides[bidder]: orders for bidder, orders in state.standing.items()}
        self._game.report("bid", f"The {winner} plays the {self._prize} side, for {self._bids.winning}.")
