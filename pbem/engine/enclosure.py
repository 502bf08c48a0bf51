"""What goes with an order, besides its words: secrets and an attachment."""

from typing import Literal

from pbem.engine.orders import Illegal

Awaited = Literal["", "dice", "opponent"]


class Enclosure:
    """The rules' only way to sealed values. This one keeps them in the open, for play at one table.

    A match gives the rules an enclosure that turns them into commitments and checks each opening. It belongs
    to the player who gives the order, and each player's items have names of their own.
    """

    def __init__(self, secrets: dict[str, str] | None = None, attachment: bytes = b"") -> None:
        self.secrets = {} if secrets is None else secrets
        self.attachment = attachment
        self.has_cards = False
        """The order carries acts with cards, which the protocol checks and the rules pass over."""
        self.cards_await: Awaited = ""
        """Like `peek`, this is empty on replay: it may shape the signed order, never the position."""

    def seal(self, item: str, value: str | None) -> None:
        """Commit to a value. The signed order omits it, so on replay `value` is None."""
        if value is not None:
            self.secrets[item] = value
        elif item not in self.secrets:
            raise Illegal("", f"the order does not say what to seal as {item}")

    def open(self, item: str) -> str:
        """Show a sealed value to both players. The rules must check that it was a legal one."""
        if item not in self.secrets:
            raise Illegal("", f"nothing is sealed as {item}")
        return self.secrets[item]

    def peek(self, item: str) -> str | None:
        """The author's own secret, and None on replay: it may shape the signed order, never the position."""
        return self.secrets.get(item)
