"""What a game's own rules may say of sealed bids for sides. `bidding.py` runs them."""

from msgspec import Struct

from pbem.engine.nodes import Menu, Verb

BID_VERBS = (
    Verb("bid", "bid POINTS", "Seal your bid for the choice of sides.", (Menu("Bid", "bid {text}"),)),
    Verb("reveal", "reveal", "Show what you sealed. This is done for you."),
)


class Bids(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """How far the bidding has come. A game with `BidTerms` keeps it in its state, as `bids`."""

    step: int = 0
    shown: dict[str, int] = {}
    forfeited: str = ""
    """The bidder who had sealed something that is no legal bid."""

    @property
    def winning(self) -> int | None:
        """The higher bid, once both are shown."""
        return max(self.shown.values()) if len(self.shown) == 2 else None


class BidTerms(Struct, frozen=True):
    prize: str
    """The side that the higher bidder plays. With none, each bid names the side that it is for."""
    least: int
    most: int
    usual: int
    """What the built-in player bids."""
    rule: str
    meaning: str
    """A sentence that says what the winning bid commits its maker to."""
