"""The checks on a match's opening and turns that need no rules: order, links, dice and seals."""

from msgspec.structs import replace

from pbem.protocol.dice import Cup, is_link
from pbem.protocol.envelope import check_reader, unknown_format
from pbem.protocol.faults import ASK_AGAIN, BadFile, Foul
from pbem.protocol.formats import check_format
from pbem.protocol.ledger import Ledger, Links, OpenDraw
from pbem.protocol.messages import (
    DICE_SCHEME,
    FORMAT,
    MOST_ROLLS,
    Acceptance,
    Amendment,
    Answer,
    Asked,
    Invitation,
    Player,
    Sealed,
    Seat,
    Step,
    Turn,
    digest,
    other,
)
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
    return invitation


def read_acceptance(invitation: Signed, signed: Signed) -> Acceptance:
    acceptance = signed.message
    if signed.match != invitation.hash or not isinstance(acceptance, Acceptance):
        raise BadFile("This is no acceptance of that invitation.", ASK_AGAIN, reason="other-match")
    _check_player(signed, acceptance.player)
    check_format(acceptance, read_invitation(invitation).terms.format)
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
    match = match_id(accepted)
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
    )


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
    ledger = _close_draw(ledger, seat, turn.answer)
    sealed = (dict(ledger.sealed[0]), dict(ledger.sealed[1]))
    for number, step in enumerate(turn.steps, 1):
        _follow_seals(ledger, seat, step, number, sealed)
    if (turn.end.holder is None) != (turn.end.result is not None):
        raise Foul("false-position", "The turn must end with either a player to move or a result.")
    if turn.draw:
        if turn.end.holder != other(seat):
            raise Foul("false-position", "The turn asks for dice, so the move must pass.")
        check_asked(turn.draw.asked)
        number = ledger.draws + 1
        ledger = show_link(ledger, seat, number, turn.draw.link)
        ledger = replace(ledger, draws=number, open=OpenDraw(number, seat, turn.draw))
    return replace(ledger, sequence=turn.sequence, head=signed.hash, standing=turn.end, sealed=sealed)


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


def _close_draw(ledger: Ledger, seat: Seat, answer: Answer | None) -> Ledger:
    draw = ledger.open
    if draw is None:
        if answer:
            raise Foul("wrong-link", "The turn answers a draw, but none is open.")
        return ledger
    if answer is None:
        raise Foul("open-draw", f"Draw {draw.number} is open, and the turn goes on without answering it.")
    ledger = show_link(ledger, seat, draw.number, answer.link)
    answered = tuple(Asked(roll.label, len(roll.shown), roll.faces) for roll in answer.rolled)
    check_asked(answered)
    if answered[: len(draw.draw.asked)] != draw.draw.asked:
        raise Foul("false-dice", f"The rolls of draw {draw.number} are not those that were asked for.")
    cup = Cup(ledger.match, draw.number, draw.links(answer.link))
    for roll in answer.rolled:
        fair = cup.roll(len(roll.shown), roll.faces)
        if fair != roll.shown:
            raise Foul(
                "false-dice",
                f"The turn gives {faces(roll.shown)} for {roll.label!r}, but the links give {faces(fair)}.",
            )
    return replace(ledger, open=None)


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
