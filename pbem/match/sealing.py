"""How the rules reach sealed values in a match, where each is a commitment."""

from pbem.engine.enclosure import Enclosure
from pbem.engine.orders import Illegal
from pbem.protocol.messages import Cards, Opening, Step
from pbem.protocol.sealed import commitment, fresh_opening


class SealWriter(Enclosure):
    """For the author of one order. It notes what the order seals and opens."""

    def __init__(
        self, match: bytes, author: bytes, sealed: dict[str, Opening], attachment: bytes = b""
    ) -> None:
        super().__init__({item: opening.value for item, opening in sealed.items()}, attachment)
        self._owner = (match, author)
        self._sealed = sealed
        self.seals: dict[str, Opening] = {}
        self.opens: dict[str, Opening] = {}

    def seal(self, item: str, value: str | None) -> None:
        if value is None:
            raise Illegal("", f"the order does not say what to seal as {item}")
        if item in self._sealed and item not in self.opens:
            raise Illegal("", f"{item} is sealed already")
        super().seal(item, value)
        self.seals[item] = fresh_opening(value)

    def open(self, item: str) -> str:
        if item not in self._sealed:
            raise Illegal("", f"nothing is sealed as {item}")
        self.opens[item] = self._sealed[item]
        return self.opens[item].value

    def step(self, order: str, cards: Cards | None = None) -> Step:
        seals = {item: commitment(*self._owner, item, opening) for item, opening in self.seals.items()}
        return Step(order, seals, self.opens, self.attachment, cards)


class SealReader(Enclosure):
    """For replaying a signed step, whose openings the protocol has already checked."""

    def __init__(self, step: Step) -> None:
        super().__init__(attachment=step.attachment)
        self.has_cards = step.cards is not None
        self._step = step
        self._sealed: set[str] = set()
        self._opened: set[str] = set()

    def seal(self, item: str, value: str | None) -> None:
        if item not in self._step.seals or value is not None:
            raise Illegal("", f"the order must seal {item}, and does not")
        self._sealed.add(item)

    def open(self, item: str) -> str:
        if item not in self._step.opens:
            raise Illegal("", f"the order must open {item}, and does not")
        self._opened.add(item)
        return self._step.opens[item].value

    def check_all_used(self) -> None:
        if self._sealed != self._step.seals.keys() or self._opened != self._step.opens.keys():
            raise Illegal("", "the order seals or opens something that the rules do not ask for")
