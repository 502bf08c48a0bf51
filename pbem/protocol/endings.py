"""How a match has ended, and whether more than one player's word stands behind that."""

from collections.abc import Callable, Iterator

from msgspec import Struct

from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Closing, Result, Ruling, Seat, other

_RULED = {
    "forfeit": "The referee ruled it a forfeit.",
    "win": "The referee awarded the match.",
    "draw": "The referee ruled it a draw.",
}


class Ending(Struct, frozen=True):
    result: Result
    claimed_by: Seat | None = None
    """Who signed a result that is not final."""

    @property
    def is_final(self) -> bool:
        return self.claimed_by is None


class LastWords(Struct):
    """The notes that bear on how a match ends."""

    resigned: set[Seat] = set()
    closings: list[tuple[Seat, Closing]] = []
    rulings: list[Ruling] = []

    @property
    def imposed(self) -> Result | None:
        """A result that outranks the chain, and so any turn that crossed it."""
        if ruling := self.deciding_ruling:
            return Result(ruling.winner, _RULED[ruling.decision])
        if len(self.resigned) == 2:
            return Result(None, "Both players resigned.")
        return next((Result(other(seat), "It ended by resignation.") for seat in self.resigned), None)

    @property
    def deciding_ruling(self) -> Ruling | None:
        return _latest([ruling for ruling in self.rulings if ruling.end is None])

    def has_closed(self, seat: Seat, ledger: Ledger) -> bool:
        return bool(self._closings_at(seat, ledger))

    def has_accepted(self, seat: Seat, ledger: Ledger) -> bool:
        """Whether they have closed the match with the result that the chain ends in."""
        result = ledger.standing.result
        return result is not None and any(
            it.winner == result.winner for it in self._closings_at(seat, ledger)
        )

    def due_ruling(self, ledger: Ledger, is_in_chain: Callable[[bytes], bool]) -> Ruling | None:
        """The last that the chain has not carried out, though it could have."""
        return _latest(
            [it for it in self.rulings if it.end and it.number > ledger.rulings and is_in_chain(it.head)]
        )

    def open_ruling(self, ledger: Ledger, is_in_chain: Callable[[bytes], bool]) -> Ruling | None:
        """The one that has yet to be carried out. Every turn after its head is void."""
        if self.imposed or self.has_accepted(ledger.next_writer, ledger):
            return None
        return self.due_ruling(ledger, is_in_chain)

    def ending(
        self, ledger: Ledger, last_author: Seat, is_in_chain: Callable[[bytes], bool]
    ) -> Ending | None:
        if result := self.imposed:
            return Ending(result)
        result = ledger.standing.result
        if result is None or self.open_ruling(ledger, is_in_chain):
            return None
        is_closed = self.has_accepted(0, ledger) and self.has_accepted(1, ledger)
        return Ending(result, None if is_closed else last_author)

    def openings(self, ledger: Ledger, seat: Seat) -> Iterator[tuple[str, str | None]]:
        """Each item still sealed in the chain that a closing note opens, and its value; None if falsely."""
        for author, note in self.closings:
            for item, opening in note.opens.items() if author == seat else ():
                from pbem.protocol.sealed import commitment

                if seal := ledger.sealed[seat].get(item):
                    is_true = seal == commitment(ledger.match, ledger.keys[seat].signing, item, opening)
                    yield item, opening.value if is_true else None

    def unopened(self, ledger: Ledger, seat: Seat | None) -> set[str]:
        """A win is provisional while its winner has any."""
        if seat is None:
            return set()
        opened = {item for item, value in self.openings(ledger, seat) if value is not None}
        return ledger.sealed[seat].keys() - opened

    def _closings_at(self, seat: Seat, ledger: Ledger) -> list[Closing]:
        place = (seat, ledger.sequence, ledger.head)
        return [note for author, note in self.closings if (author, note.sequence, note.head) == place]


def _latest(rulings: list[Ruling]) -> Ruling | None:
    """Should a referee use a number twice, every reader still picks the same one."""
    return max(rulings, key=lambda it: (it.number, it.time, it.decision, it.winner or 0), default=None)
