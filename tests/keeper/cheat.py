"""What a cheating client does with a keeper, and what its victim then sees."""

from msgspec.structs import replace

from pbem.app.keeper_line import line_to
from pbem.keeper import client
from pbem.match.draft import Draft, sign_turn
from pbem.match.receiving import receive
from pbem.match.rules import run_draw, standing_of
from pbem.protocol.chain import after_turn
from pbem.protocol.envelope import bundle_file
from pbem.protocol.formats import stamped
from pbem.protocol.keeper_draws import book_of
from pbem.protocol.messages import KeeperAnswer, Proposal, Turn
from pbem.protocol.receipts import Request, receipt_hash
from pbem.protocol.signed import Signed


def sign(match, message):
    return Signed.write(match.home.secret, match.header.match, stamped(message, 2))


def request(match, number, sequence, turn, last=b""):
    book = book_of(match.ledger, match.ledger.appointment)
    return Request.write(match.home.secret, book, match.seat, number, sequence, turn, receipt_hash(last))


def call(match, club, number, sequence, turn, last=b"", *, cancel=False):
    """Ask the keeper for whatever the cheat likes."""
    asked = request(match, number, sequence, turn, last)
    cancellation = asked.cancellation(match.home.secret) if cancel else b""
    return client.ask(club.keeper, line_to(match.home.folder, club.url), asked, last, cancellation)


def voiding(*requests):
    """A proposal to void whatever turns these name."""
    last = requests[-1]
    return Proposal(last.sequence, last.turn, "void", requests=tuple(it.data for it in requests))


def end_turn(player):
    """Sign and post a turn with no draw, without a word to the keeper."""
    player.play("end")
    sign_turn(player.match)
    return player.post()


def asking_turn(player, **changes):
    """A signed turn that ends in a keeper's draw, which the player's journal knows nothing of."""
    player.play("roll 9d6: attack", "wait")
    turn = Draft(player.match).turn(by_keeper=True)
    player.json("undo", "--all")
    return sign(player.match, replace(turn, keeper_draw=replace(turn.keeper_draw, **changes)))


def showing(match, asking, receipt):
    """The file of both turns: the one that asks, and the one that shows the receipt's dice."""
    ledger = after_turn(match.ledger, asking, asking.message)
    game = match.rules.game_at(ledger.standing, ledger.revision)
    answer = KeeperAnswer(receipt.data, ())
    rolled = tuple(rolled for beat in run_draw(game, ledger, answer) for _, rolled in beat.rolls)
    turn = Turn(2, asking.hash, standing_of(game, match.seat), keeper_answer=replace(answer, rolled=rolled))
    return bundle_file([asking, sign(match, turn)], ledger.keys)


def reasons(victim, file):
    return [it.error.reason for it in receive(victim.match.home, [file]) if it.error]


def dropped(player):
    return [
        (it["seat"], it["number"]) for keeper in player.json("audit")["keepers"] for it in keeper["dropped"]
    ]
