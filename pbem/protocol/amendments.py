"""Changes that both players have signed, or that their referee has ruled."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from pbem.protocol.chain import author_of, check_asked, check_place, show_link, with_head
from pbem.protocol.clock import clock_after
from pbem.protocol.dice import Cup, is_link
from pbem.protocol.faults import BadFile, Foul
from pbem.protocol.keeper_draws import abandon_keeper_draw, book_of, reappoint
from pbem.protocol.ledger import Ledger, Links, OpenDraw
from pbem.protocol.messages import (
    Agreement,
    Amendment,
    Change,
    DiceCommitment,
    Proposal,
    Result,
    Rolled,
    Ruling,
    Seat,
    Standing,
    Turn,
    other,
)
from pbem.protocol.receipts import Receipt, Request
from pbem.protocol.rulings import read_ruling, take_back_of
from pbem.protocol.signed import Signed

AGREED_DRAW = Result(None, "The players agreed on a draw.")

_FIELDS: dict[Change, list[set[str]]] = {
    "take-back": [{"end", "sealed", "back_to"}],
    "position": [{"end"}],
    "module": [{"end"}],
    "rules": [{"revision"}],
    "draw": [set()],
    "links": [{"dice"}],
    "void": [{"voided"}, {"requests"}, {"voided", "requests"}],
    "keeper": [{"keeper"}, set()],
    "pause": [{"until"}],
}
"""For each change, the sets of fields that its proposal may have."""


class Amended(Struct, frozen=True):
    ledger: Ledger
    proposal: Proposal
    cancelled: tuple[Rolled, ...]
    """The dice that a cancelled draw would have had."""
    asked_at: Standing | None
    """The position that asked for them."""
    receipts: tuple[Receipt, ...]
    """What the keeper said of the voided requests."""
    ruling: Ruling | None = None


def proposal_in(amendment: Amendment) -> Proposal:
    """For one that carries out a ruling, the take-back which that comes to."""
    proposal = _enclosed(amendment.proposal).message
    if isinstance(proposal, Ruling):
        return take_back_of(proposal, amendment)
    if not isinstance(proposal, Proposal):
        raise _unagreed("The amendment holds no proposal.")
    return proposal


def ruling_in(amendment: Amendment) -> Signed | None:
    enclosed = _enclosed(amendment.proposal)
    return enclosed if isinstance(enclosed.message, Ruling) else None


def base_of(proposal: Proposal) -> int:
    """The number of the last message that a proposal leaves in force. Checks start from its ledger."""
    return proposal.sequence - len(proposal.voided) - len(proposal.requests)


def voided_places(proposal: Proposal) -> tuple[tuple[int, bytes], ...]:
    """The number and hash of each turn that a proposal would void, by the turn itself or by its request."""
    try:
        unsent = [Request.parse(data).turn for data in proposal.requests]
    except BadFile:
        unsent = []
    hashes = [*(Signed(data).hash for data in proposal.voided), *unsent]
    return tuple(enumerate(hashes, base_of(proposal) + 1))


def touches_cards(ledger: Ledger, proposal: Proposal) -> bool:
    """Whether a proposal that has passed its checks would undo turns of a match with cards."""
    turns = (Signed(data).message for data in proposal.voided)
    has_cards = bool(ledger.cards) or any(isinstance(turn, Turn) and turn.has_cards for turn in turns)
    return has_cards and proposal.change in ("take-back", "void")


def check_proposal(base: Ledger, proposer: Seat, proposal: Proposal) -> Ledger:
    """Check that a proposal is whole and fits the chain. Gives `base`, moved past any voided turns."""
    fields = {name for forms in _FIELDS.values() for form in forms for name in form}
    if {name for name in fields if getattr(proposal, name)} not in _FIELDS[proposal.change]:
        raise _unagreed(f"The proposal does not hold what a {proposal.change!r} change needs.")
    if proposal.change == "links" and base.open:
        raise _unagreed("New dice links cannot be agreed while a draw is open.")
    if proposal.change == "rules" and proposal.revision <= base.revision:
        raise _unagreed("The rules can only move to a newer revision.")
    if proposal.end and (proposal.end.holder is None) != (proposal.end.result is not None):
        raise _unagreed("The proposed position has neither a player to move nor a result.")
    if base.at_keeper and proposal.change != "void":
        raise _unagreed("Nothing can be changed until the dice that were asked of the keeper are shown.")
    if proposal.change == "keeper":
        _check_appointment(base, proposal)
    if proposal.change == "void" and base.standing.holder != proposer:
        raise _unagreed("The turn to be voided was not the proposer's to write.")
    for data in proposal.voided:
        voided = _enclosed(data)
        turn = voided.message
        if author_of(base, voided) != proposer or not isinstance(turn, Turn):
            raise _unagreed("Only its own author may ask to void a turn.")
        check_place(base, turn)
        base = replace(base, sequence=base.sequence + 1, head=voided.hash)
    for request in voided_requests(base, proposal):
        if (request.seat, request.sequence) != (proposer, base.sequence + 1):
            raise _unagreed("The requests to be voided are not for the proposer's next turns.")
        base = replace(base, sequence=request.sequence, head=request.turn)
    if (proposal.sequence, proposal.head) != (base.sequence, base.head):
        raise _unagreed("The proposal was made at another point of the match.")
    return base


def voided_requests(base: Ledger, proposal: Proposal) -> list[Request]:
    try:
        requests = [Request.read(data) for data in proposal.requests]
    except BadFile as error:
        raise _unagreed("A request inside the proposal is malformed or forged.") from error
    book = book_of(base, base.appointment) if base.appointment else None
    if any(request.book != book for request in requests):
        raise _unagreed("A request to be voided was not made of this match's keeper.")
    return requests


def amender(base: Ledger, proposer: Seat, proposal: Proposal) -> Seat:
    """Who signs the amendment: whoever holds the move, so that no turn can cross with it."""
    if proposal.change == "void" or base.standing.holder is None:
        return other(proposer)
    return base.standing.holder


def cancelled_draw(base: Ledger, proposal: Proposal) -> int | None:
    """The draw whose links a change spends. Voiding leaves an earlier open draw open, so its dice stand."""
    if proposal.change == "void":
        return base.draws + 1
    if base.open and proposal.change in ("take-back", "position", "draw"):
        return base.open.number
    return None


def after_amendment(base: Ledger, signed: Signed, amendment: Amendment) -> Amended:
    seat = author_of(base, signed)
    if ruled := ruling_in(amendment):
        return _after_ruling(base, seat, signed, amendment, ruled)
    proposal = proposal_in(amendment)
    proposer = author_of(base, _enclosed(amendment.proposal))
    ledger = check_proposal(base, proposer, proposal)
    check_place(ledger, amendment)
    if seat != amender(base, proposer, proposal):
        raise Foul("out-of-turn", "The amendment's author did not hold the move.")
    consent_dice = _check_consent(base, seat, amendment) if proposer == seat else amendment.dice
    ledger, cancelled = _cancel_draw(ledger, seat, amendment, proposal)
    ledger = replace(_change(ledger, proposer, proposal, consent_dice), sequence=amendment.sequence)
    receipts = _voided_receipts(base, proposal, amendment)
    proposed = Signed(amendment.proposal).hash
    if proposal.change == "keeper":
        ledger = reappoint(ledger, proposal.keeper, proposed)
    elif base.appointment and voids_keeper_draws(proposal):
        # Whether the keeper has used their numbers may be unknown, so its count begins again.
        ledger = reappoint(ledger, base.appointment.keeper, proposed, voided_places(proposal))
    ledger = _timed(base, ledger, seat, amendment, proposal if proposal.change == "pause" else None)
    asked_at = _asked_at(base, proposal) if cancelled else None
    return Amended(with_head(ledger, signed, seat), proposal, cancelled, asked_at, receipts)


def _after_ruling(base: Ledger, seat: Seat, signed: Signed, amendment: Amendment, ruled: Signed) -> Amended:
    try:
        ruling = read_ruling(base, ruled)
    except BadFile as error:
        raise _unagreed(error.message) from error
    if ruling.end is None or ruling.sealed is None or ruling.number <= base.rulings:
        raise _unagreed(f"Ruling {ruling.number} leaves nothing to be carried out.")
    check_place(base, amendment)
    if seat != base.next_writer:
        raise Foul("out-of-turn", "The amendment's author did not hold the move.")
    take_back = take_back_of(ruling, amendment)
    ledger, cancelled = _cancel_draw(abandon_keeper_draw(base, ruled.hash), seat, amendment, take_back)
    ledger = replace(
        ledger, sequence=amendment.sequence, standing=ruling.end, sealed=ruling.sealed, rulings=ruling.number
    )
    ledger, asked_at = _timed(base, ledger, seat, amendment), base.standing if cancelled else None
    return Amended(with_head(ledger, signed, seat), take_back, cancelled, asked_at, (), ruling)


def check_ruled_head(amended: Amended, is_in_chain: Callable[[bytes], bool]) -> None:
    """A ledger does not say what came before its head, so whoever holds the chain must ask this too."""
    if amended.ruling and not is_in_chain(amended.ruling.head):
        raise _unagreed(
            f"Ruling {amended.ruling.number} was made on a record that is not this match's chain."
        )


def _timed(
    base: Ledger, after: Ledger, seat: Seat, amendment: Amendment, pause: Proposal | None = None
) -> Ledger:
    if base.clock is None:
        return after
    clock = clock_after(
        base.clock, base.standing.holder, seat, amendment, pause=pause, held_until=_held_until(amendment)
    )
    return replace(after, clock=clock.passed(base.standing.holder, after.standing.holder))


def _held_until(amendment: Amendment) -> int:
    """The author of a voided turn is charged up to their own date, and not for the dispute."""
    proposal = proposal_in(amendment)
    if proposal.change != "void":
        return amendment.time
    return Signed(proposal.voided[-1]).message.time if proposal.voided else proposal.time


def _check_appointment(base: Ledger, proposal: Proposal) -> None:
    if proposal.keeper is None and base.appointment is None:
        raise _unagreed("The match has no keeper to drop.")
    if proposal.keeper and any(proposal.keeper.keys.signing == player.signing for player in base.keys):
        raise _unagreed("A keeper must be a third identity, and this one has a player's own key.")


def voids_keeper_draws(proposal: Proposal) -> bool:
    turns = (Signed(data).message for data in proposal.voided)
    return bool(proposal.requests) or any(isinstance(turn, Turn) and turn.keeper_draw for turn in turns)


def _voided_receipts(base: Ledger, proposal: Proposal, amendment: Amendment) -> tuple[Receipt, ...]:
    keeper = base.appointment.keeper.keys.signing if base.appointment else b""
    try:
        receipts = tuple(Receipt.read(data, keeper) for data in amendment.receipts)
    except BadFile as error:
        raise Foul("wrong-receipt", "A receipt in the amendment is not the keeper's.") from error
    if any(receipt.request.data not in proposal.requests for receipt in receipts):
        raise Foul("wrong-receipt", "A receipt in the amendment is for no request that it voids.")
    return receipts


def _check_consent(base: Ledger, seat: Seat, amendment: Amendment) -> DiceCommitment | None:
    signed = _enclosed(amendment.agreement)
    agreement = signed.message
    if (
        author_of(base, signed) == seat
        or not isinstance(agreement, Agreement)
        or agreement.proposal != Signed(amendment.proposal).hash
    ):
        raise _unagreed("The other player has not agreed to this amendment.")
    return agreement.dice


def _cancel_draw(
    ledger: Ledger, seat: Seat, amendment: Amendment, proposal: Proposal
) -> tuple[Ledger, tuple[Rolled, ...]]:
    number = cancelled_draw(ledger, proposal)
    if number is None:
        return ledger, ()
    if amendment.link is None:
        raise Foul("wrong-link", f"The amendment cancels draw {number} without showing its author's link.")
    is_void = proposal.change == "void"
    draw = _voided_draw(ledger, other(seat), proposal) if is_void else ledger.open
    still_open = ledger.open if is_void else None
    shown = show_link(ledger, seat, number, amendment.link)
    cancelled: tuple[Rolled, ...] = ()
    if draw:
        cup = Cup(ledger.match, number, draw.links(amendment.link))
        cancelled = tuple(Rolled(r.label, r.faces, cup.roll(r.dice, r.faces)) for r in draw.draw.asked)
    return replace(shown, draws=max(ledger.draws, number), open=still_open), cancelled


def _asked_at(base: Ledger, proposal: Proposal) -> Standing:
    turn = Signed(proposal.voided[-1]).message if proposal.voided else None
    return turn.end if isinstance(turn, Turn) else base.standing


def _voided_draw(ledger: Ledger, author: Seat, proposal: Proposal) -> OpenDraw | None:
    """The draw that the last voided turn opened, if it did so properly."""
    turn = Signed(proposal.voided[-1]).message if proposal.voided else None
    number = ledger.draws + 1
    if not isinstance(turn, Turn) or turn.draw is None:
        return None
    try:
        check_asked(turn.draw.asked)
    except Foul:
        return None
    proper = is_link(ledger.keys[author].signing, ledger.links[author], number, turn.draw.link)
    return OpenDraw(number, author, turn.draw) if proper else None


def _change(ledger: Ledger, proposer: Seat, proposal: Proposal, dice: DiceCommitment | None) -> Ledger:
    if proposal.end:
        return replace(ledger, standing=proposal.end, sealed=proposal.sealed or ledger.sealed)
    if proposal.revision:
        return replace(ledger, revision=proposal.revision)
    if proposal.change == "draw":
        return replace(ledger, standing=Standing(ledger.standing.state, None, AGREED_DRAW))
    if proposal.dice:
        if dice is None:
            raise _unagreed("New dice links need a commitment from both players.")
        theirs, ours = Links.begin(proposal.dice, ledger.draws), Links.begin(dice, ledger.draws)
        return replace(ledger, links=(ours, theirs) if proposer else (theirs, ours))
    return ledger


def _enclosed(data: bytes) -> Signed:
    try:
        return Signed.read(data)
    except BadFile as error:
        raise _unagreed("A signature inside the message is missing or forged.") from error


def _unagreed(message: str) -> Foul:
    return Foul("unagreed", message)
