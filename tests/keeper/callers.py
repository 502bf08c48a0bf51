"""Two players' keys and one book, with no match behind them."""

from pbem.keeper.calls import Ask, Check
from pbem.keeper.limits import Limits
from pbem.keeper.service import Service
from pbem.keeper.store import Store
from pbem.protocol.keys import Secret
from pbem.protocol.receipts import Book, Request, receipt_hash

KEEPER, STRANGER, *PLAYERS = (Secret(bytes([n]) * 32) for n in range(4))


def book(match=b"m"):
    return Book(match.ljust(32), *(player.keys.signing for player in PLAYERS))


def asking(number=1, last=b"", *, seat=0, turn=b"t", secret=None, within=None):
    signer = secret or PLAYERS[seat]
    request = Request.write(
        signer, within or book(), seat, number, number, turn.ljust(32), receipt_hash(last)
    )
    return Ask(request.data, last)


def checking(after=0, last=b""):
    return Check(book().id, after, b"c" * 32, last)


class Keeping(Service):
    def __init__(self, folder, **limits):
        self.store, self.troubles = Store(folder), []
        super().__init__(KEEPER, "The club", self.store, Limits(**limits), self.troubles.append)

    def __call__(self, call, caller="here"):
        return self.answer([(call, caller)])[0]

    def receipt(self, *request, **details):
        reply = self(asking(*request, **details))
        assert not reply.refused, reply
        return reply.receipts[0]
