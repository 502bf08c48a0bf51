"""Getting dice from the match's keeper, at once."""

from msgspec import Struct

from pbem.app.keeper_checks import check_keepers
from pbem.app.keeper_line import line_to
from pbem.engine.nodes import Event
from pbem.errors import PbemError
from pbem.keeper import client
from pbem.keeper.addresses import is_url
from pbem.match import sitting
from pbem.match.draft import Draft, check_my_move, drafting, ends_at_dice, sign_turn
from pbem.match.match import Match
from pbem.match.pending import pending_notes
from pbem.next_steps import Action
from pbem.protocol.chain import cup_of
from pbem.protocol.faults import Foul

_MOST_TRIES = 5


class RolledDice(Struct, frozen=True):
    label: str
    faces: int
    shown: tuple[int, ...]


class Rolls(Struct):
    """What came of a draw. The orders before it are signed, and final."""

    dice: list[RolledDice] = []
    events: list[Event] = []


def get_dice(match: Match, *, now: bool = False) -> Rolls:
    """Sign the draft and get the dice that it needs, or get those that a signed turn still waits for.

    `now` signs it even if that ends an open proposal.
    """
    check_my_move(match)
    for _ in range(_MOST_TRIES):
        if not match.awaits_keeper:
            _sign(match, now=now)
        rolls = _fetch(match)
        if rolls is not None:
            return rolls
    raise PbemError(
        "Your opponent keeps taking the keeper's numbers, which no unmodified pbem does.",
        Action.SEND_BY_LINKS("Ask them for the dice instead."),
        reason="dropped-roll",
    )


def roll_unattended(match: Match) -> None:
    """Get the dice that no order of the player's has to come before."""
    from pbem.match.unattended import needs_no_person

    while match.is_my_move and match.is_live and not pending_notes(match).any:
        if not match.awaits_keeper and not (needs_no_person(match) and ends_at_dice(match)):
            return
        get_dice(match)


def _sign(match: Match, *, now: bool) -> None:
    keeper = match.keeper
    if keeper is None:
        raise PbemError(
            "This match has no dice keeper, so its dice come with your opponent's reply.",
            Action.SEND("Send your turn,") + Action.PROPOSE("or ask to appoint one.", "keeper ADDRESS"),
            reason="no-keeper",
        )
    if not ends_at_dice(match, now=now):
        raise PbemError("No dice are needed now.", Action.STATUS("See what is."), reason="no-dice")
    has_url = is_url(keeper.address)
    if check := check_keepers(match, afresh=has_url, wait=match.must_check_keeper):
        check.stop_for_news()
        if check.silence and (has_url or Action.SET_UP_MAIL in check.silence.next_step.actions):
            check.silence.next_step = (
                "Nothing was signed."
                + Action.ROLL("Try again later,")
                + Action.SEND_BY_LINKS("or have your opponent answer these dice.")
            )
            raise check.silence
    with match.changing():
        if not match.awaits_keeper and ends_at_dice(
            match, now=True
        ):  # Another command may have been quicker.
            sign_turn(match, by_keeper=True)


def _fetch(match: Match) -> Rolls | None:
    """None if the number is used up with no dice, so that they must be asked for again."""
    ledger = match.ledger
    if ledger.at_keeper is None:
        return None
    appointment = ledger.appointments[ledger.at_keeper.appointment]
    keeper, request = appointment.keeper, sitting.request_for(match)
    try:
        receipt = client.ask(keeper, line_to(match.home.folder, keeper.address), request, appointment.receipt)
        with match.changing():
            if match.ledger.head == ledger.head:
                sitting.keep_receipt(match, receipt.data)
                with drafting(match) as draft:
                    return _rolls_of(match, draft)
    except (client.KeeperSilent, Foul) as error:
        raise client.KeeperSilent(
            f"{error.message} Your orders are signed, and wait for their dice.",
            Action.ROLL("Try again later.")
            + Action.PROPOSE("If the keeper is gone for good, ask your opponent to cancel the roll.", "void"),
        ) from error
    return None


def _rolls_of(match: Match, draft: Draft) -> Rolls | None:
    if cup_of(match.ledger, draft.dice) is None:
        return None
    rolled = draft.dice.rolled if draft.dice else ()
    dice = [RolledDice(draft.labels.get(it.label, it.label), it.faces, it.shown) for it in rolled]
    return Rolls(dice, list(draft.events))
