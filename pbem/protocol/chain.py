"""The checks on a match's opening and turns that need no rules: order, links, dice and seals."""

from msgspec.structs import replace

from pbem.protocol.clock import clock_after, start_clock
from pbem.protocol.dice import Cup, is_link
from pbem.protocol.envelope import check_reader, unknown_format
from pbem.protocol.faults import ASK_AGAIN, BadFile, Foul
from pbem.protocol.formats import check_format
from pbem.protocol.keeper_draws import (
    check_keeper,
    close_keeper_draw,
    keeper_cup,
    open_keeper_draw,
    read_receipt,
)
from pbem.protocol.ledger import Appointment, Ledger, Links, OpenDraw
from pbem.protocol.messages import (
    DICE_SCHEME,
    FORMAT,
    MOST_ROLLS,
    Acceptance,
    Amendment,
    Answer,
    Asked,
    Invitation,
    KeeperAnswer,
    Player,
    Rolled,
    Sealed,
    Seat,
    Step,
    Turn,
    digest,
    other,
)
from pbem.protocol.receipts import Receipt
from pbem.protocol.rulings import check_referee
from pbem.protocol.sealed import commitment
from pbem.protocol.signed import NO_MATCH, Signed


def read_invitation(signed: Signed) -> Invitation:
    invitation = signed.message
    if signed.match != NO_MATCH or not isinstance(invitation, Invitation):
        raise BadFile("An invitation was expected, and this is none.", ASK_AGAIN, reason="malformed")
    _check_player(signed, invitation.player)
    if invitation.terms.dice != DICE_SCHEME:
        raise BadFile(
            f"The invitation has the dice scheme {invitation.terms.dice!r}; this pbem knows {DICE_SCHEME!r}.",
            "Upgrade pbem.",
            reason="unknown-format",
        )
    if not 1 <= invitation.terms.format <= FORMAT:
        raise unknown_format(invitation.terms.format)
    check_format(invitation, invitation.terms.format)
    if invitation.terms.keeper:
        check_keeper(invitation.terms.keeper, (invitation.player.keys,))
    if invitation.terms.referee:
        check_referee(invitation.terms.referee, invitation.player.keys)
    return invitation


def read_acceptance(invitation: Signed, signed: Signed) -> Acceptance:
    acceptance = signed.message
    if signed.match != invitation.hash or not isinstance(acceptance, Acceptance):
        raise BadFile("This is no acceptance of that invitation.", ASK_AGAIN, reason="other-match")
    _check_player(signed, acceptance.player)
    terms = read_invitation(invitation).terms
    check_format(acceptance, terms.format)
    if terms.keeper:
        check_keeper(terms.keeper, (acceptance.player.keys,))
    if terms.referee:
        check_referee(terms.referee, acceptance.player.keys)
    if signed.author == invitation.author:
        raise BadFile(
            "The invitation was accepted with the identity that wrote it.",
            "Send it to your opponent. To play yourself, use a second PBEM_HOME.",
            reason="own-invitation",
        )
    return acceptance


def match_id(accepted: Signed) -> bytes:
    return digest(b"match", accepted.match, accepted.hash)


def open_ledger(invited: Signed, accepted: Signed) -> Ledger:
    invitation = read_invitation(invited)
    host, guest = invitation.player, read_acceptance(invited, accepted).player
    check_card_keys(host, guest)
    clock = start_clock(invitation.time, accepted.message.time, invitation.terms.limits)
    match, keeper, referee = match_id(accepted), invitation.terms.keeper, invitation.terms.referee
    return Ledger(
        match,
        keys=(host.keys, guest.keys),
        links=(Links.begin(host.dice), Links.begin(guest.dice)),
        revision=invitation.terms.revision,
        sequence=0,
        head=match,
        standing=invitation.start,
        sealed=({}, {}),
        format=invitation.terms.format,
        appointments=(Appointment(keeper, invited.hash),) if keeper else (),
        clock=None if invitation.terms.format == 1 else clock,
        referee=referee.fingerprint if referee else "",
    )


def check_card_keys(*players: Player) -> None:
    for player in players:
        if player.cards:
            from pbem.protocol.cards.keys import check_card_key

            check_card_key(player)


def author_of(ledger: Ledger, signed: Signed) -> Seat:
    """Who wrote a message, which must be one of this match."""
    if signed.match != ledger.match:
        raise BadFile(
            "The file belongs to another match.", "Check which file you meant.", reason="other-match"
        )
    seat = ledger.seat_of(signed.author)
    if seat is None:
        raise BadFile(
            "The file names this match, but neither player signed it.",
            "Ignore it, and tell your opponent that someone may be using their address.",
            reason="forged",
        )
    check_format(signed.message, ledger.format)
    return seat


def after_turn(ledger: Ledger, signed: Signed, turn: Turn) -> Ledger:
    """The ledger after a turn, taking its word for what the rules make of it."""
    seat = author_of(ledger, signed)
    check_place(ledger, turn)
    check_holder(ledger, seat)
    if turn.link_only and (not turn.answer or turn.steps or turn.asked is not None):
        raise Foul("malformed", "A turn that only answers a draw holds something else.")
    ledger = _close_draw(ledger, seat, turn)
    sealed = (dict(ledger.sealed[0]), dict(ledger.sealed[1]))
    for number, step in enumerate(turn.steps, 1):
        _follow_seals(ledger, seat, step, number, sealed)
    if (turn.end.holder is None) != (turn.end.result is not None):
        raise Foul("false-position", "The turn must end with either a player to move or a result.")
    ledger = _open_draw(ledger, seat, signed, turn)
    if ledger.clock:
        receipt_at = Receipt.parse(turn.keeper_answer.receipt).time if turn.keeper_answer else None
        clock = clock_after(ledger.clock, seat, seat, turn, receipt_at=receipt_at)
        ledger = replace(ledger, clock=clock.passed(seat, turn.end.holder))
    return with_head(replace(ledger, sequence=turn.sequence, standing=turn.end, sealed=sealed), signed, seat)


def with_head(ledger: Ledger, signed: Signed, seat: Seat) -> Ledger:
    return replace(ledger, head=signed.hash, writer=seat if ledger.referee else None)


def cup_of(ledger: Ledger, answer: Answer | KeeperAnswer | None) -> Cup | None:
    """The dice that an answer to the ledger's open draw gives. This does not check the answer."""
    if isinstance(answer, KeeperAnswer):
        return keeper_cup(ledger, Receipt.parse(answer.receipt))
    if answer and ledger.open:
        return Cup(ledger.match, ledger.open.number, ledger.open.links(answer.link))
    return None


def check_place(ledger: Ledger, message: Turn | Amendment) -> None:
    if (message.sequence, message.previous) != (ledger.sequence + 1, ledger.head):
        raise Foul(
            "broken-chain", f"Turn {message.sequence} does not follow the match's turn {ledger.sequence}."
        )


def check_holder(ledger: Ledger, seat: Seat) -> None:
    if ledger.standing.holder != seat:
        why = "the game was over" if ledger.standing.result else "its author did not hold the move"
        raise Foul("out-of-turn", f"Turn {ledger.sequence + 1} was written when {why}.")


def check_asked(asked: tuple[Asked, ...]) -> None:
    if sum(roll.dice for roll in asked) > MOST_ROLLS:
        raise Foul("too-large", f"The draw has more than {MOST_ROLLS:,} dice.")


def show_link(ledger: Ledger, seat: Seat, draw: int, link: bytes) -> Ledger:
    if not is_link(ledger.keys[seat].signing, ledger.links[seat], draw, link):
        raise Foul(
            "wrong-link", f"The dice link for draw {draw} is not the one that its author committed to."
        )
    shown = replace(ledger.links[seat], shown=draw, link=link)
    return replace(ledger, links=(ledger.links[0], shown) if seat else (shown, ledger.links[1]))


def _check_player(signed: Signed, player: Player) -> None:
    if player.keys.signing != signed.author:
        raise BadFile("The file is signed with another key than it gives.", ASK_AGAIN, reason="forged")
    check_reader(player.keys)


def _open_draw(ledger: Ledger, seat: Seat, signed: Signed, turn: Turn) -> Ledger:
    check_asked(turn.asked or ())
    if turn.draw:
        if turn.keeper_draw or turn.end.holder != other(seat):
            raise Foul("false-position", "The turn asks the opponent for dice, so the move must pass.")
        number = ledger.draws + 1
        ledger = show_link(ledger, seat, number, turn.draw.link)
        return replace(ledger, draws=number, open=OpenDraw(number, seat, turn.draw))
    if turn.keeper_draw:
        if turn.end.holder != seat:
            raise Foul("false-position", "The turn asks the keeper for dice, so its author keeps the move.")
        return open_keeper_draw(ledger, seat, turn.sequence, signed.hash, turn.keeper_draw)
    return ledger


def _close_draw(ledger: Ledger, seat: Seat, turn: Turn) -> Ledger:
    if turn.answer and not ledger.open:
        raise Foul("wrong-link", "The turn answers a draw, but none is open.")
    if turn.keeper_answer and not ledger.at_keeper:
        raise Foul("wrong-receipt", "The turn shows a receipt, but no dice were asked of the keeper.")
    if ledger.open and turn.answer:
        after = replace(show_link(ledger, seat, ledger.open.number, turn.answer.link), open=None)
        _check_dice(cup_of(ledger, turn.answer), ledger.open.draw.asked, turn.rolled)
        return after
    if ledger.at_keeper and turn.keeper_answer:
        receipt = read_receipt(ledger, turn.keeper_answer.receipt)
        _check_dice(keeper_cup(ledger, receipt), ledger.at_keeper.draw.asked, turn.rolled)
        return close_keeper_draw(ledger, receipt)
    if ledger.open or ledger.at_keeper:
        raise Foul("open-draw", "Dice have been asked for, and the turn goes on without them.")
    return ledger


def _check_dice(cup: Cup | None, asked: tuple[Asked, ...], rolled: tuple[Rolled, ...]) -> None:
    if cup is None:
        if rolled:
            raise Foul("false-dice", "The turn has dice from a receipt that gave it none.")
        return
    answered = tuple(Asked(roll.label, len(roll.shown), roll.faces) for roll in rolled)
    check_asked(answered)
    if answered[: len(asked)] != asked:
        raise Foul("false-dice", "The turn's rolls are not those that were asked for.")
    for roll in rolled:
        fair = cup.roll(len(roll.shown), roll.faces)
        if fair != roll.shown:
            raise Foul(
                "false-dice",
                f"The turn gives {faces(roll.shown)} for {roll.label!r}, but the draw gives {faces(fair)}.",
            )


def faces(shown: tuple[int, ...]) -> str:
    return "+".join(map(str, shown))


def _follow_seals(ledger: Ledger, seat: Seat, step: Step, number: int, sealed: Sealed) -> None:
    for item, opening in step.opens.items():
        if sealed[seat].pop(item, None) != commitment(ledger.match, ledger.keys[seat].signing, item, opening):
            raise Foul(
                "false-opening", f"Order {number} opens {item!r} as other than was sealed.", step=number
            )
    for item, seal in step.seals.items():
        if item in sealed[seat]:
            raise Foul("false-opening", f"Order {number} seals {item!r} a second time.", step=number)
        sealed[seat][item] = seal
