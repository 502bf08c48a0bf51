"""The checks on a referee's rulings."""

from pbem.protocol.faults import BadFile
from pbem.protocol.formats import check_format
from pbem.protocol.ledger import Ledger
from pbem.protocol.messages import Amendment, Keys, Proposal, Referee, Ruling
from pbem.protocol.signed import Signed

_FIELDS = {
    "position": {"end", "sealed"},
    "void": {"end", "sealed"},
    "forfeit": {"winner"},
    "win": {"winner"},
    "draw": set(),
}


def check_referee(referee: Referee, player: Keys) -> None:
    if referee.fingerprint == player.fingerprint:
        raise BadFile(
            "The referee has a player's own keys.",
            "A referee must be a third person, with an identity of their own.",
            reason="bad-terms",
        )


def read_ruling(ledger: Ledger, signed: Signed) -> Ruling:
    """One of this match, by the referee whom its terms name."""
    ruling = signed.message
    assert isinstance(ruling, Ruling)
    if signed.match != ledger.match:
        raise BadFile("The ruling is on another match.", "Check which file you meant.", reason="other-match")
    is_own_key = ruling.keys.signing == signed.author and ledger.seat_of(signed.author) is None
    if not (is_own_key and ruling.keys.fingerprint == ledger.referee):
        raise BadFile(
            "The ruling is not signed by a referee whom this match's terms name.",
            "It binds nobody: ignore it.",
            reason="forged",
        )
    check_format(ruling, ledger.format)
    fields = {name for name in ("end", "sealed", "winner") if getattr(ruling, name) is not None}
    has_no_sequel = ruling.end and (ruling.end.holder is None) != (ruling.end.result is not None)
    if not ruling.number or fields != _FIELDS[ruling.decision] or has_no_sequel:
        raise BadFile(
            f"The ruling does not hold what the decision {ruling.decision!r} needs.",
            "Ask the referee which program wrote it.",
            reason="malformed",
        )
    return ruling


def take_back_of(ruling: Ruling, amendment: Amendment) -> Proposal:
    """What carrying out a ruling comes to: all after its head is taken back, to the position it gives."""
    place = (amendment.sequence - 1, amendment.previous)
    return Proposal(*place, "take-back", ruling.end, ruling.sealed, back_to=ruling.sequence + 1)
