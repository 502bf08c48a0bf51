"""The orders that a player can give by pointing and pressing, as a front end gets them."""

from msgspec import Struct

from pbem.app.board.odds import OddsCard
from pbem.engine.nodes import Option
from pbem.engine.queries import Detail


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
    has_details: bool = False

    @property
    def option(self) -> Option:
        return Option(self.order, units=self.units, path=self.path, target=self.target)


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
    units: tuple[str, ...] = ()
    """Those of a stack that they are for."""
    details: tuple[Detail, ...] = ()
    """What can be added to them, each with the values that are chosen or could be."""


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
