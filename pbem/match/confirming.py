"""Making a copied or rebuilt match the live one."""

from contextlib import suppress

from pbem.errors import PbemError
from pbem.match import live
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.faults import Foul


def confirm(match: Match, *, force: bool = False) -> None:
    """`force` drops the opponent's early files, and takes it that no sitting was signed and lost."""
    with match.changing():
        for entry in match.journal.shelf("early") if force else ():
            if entry.seat != match.seat:
                match.journal.drop_unsettled(entry.hash)
        if early := match.journal.shelf("early"):
            raise PbemError(
                f"Turn {match.ledger.sequence + 1} is missing, though {early[0].sequence} is here.",
                "Find it in your sent or received mail,"
                + Action.RECEIVE("and first take it in.")
                + Action.FORCE_CONFIRM("If you are sure that you never signed it, go on regardless."),
                reason="not-caught-up",
            )
        own = match.journal.last(match.seat)
        for entry in match.journal.shelf("refused", own.sequence + 1 if own else 0):
            if entry.seat == match.seat and entry.kind in ("turn", "amendment"):
                raise PbemError(
                    f"You have signed a turn {entry.sequence} that does not follow what this copy holds.",
                    f"Move {match.folder} elsewhere,"
                    + Action.RECEIVE("then take in all its mail at one time."),
                    reason="not-caught-up",
                )
        if force and match.is_accepted:
            match.journal.drop_fact("must-check")
            match.journal.set_fact("forced", match.ledger.head)
        elif match.keeper and not match.is_live:
            match.journal.set_fact("must-check", True)
            match.journal.drop_fact("checks")
        live.claim(match.journal)


def catch_up(match: Match) -> None:
    """Sign the amendments that were agreed or ruled while the match could not."""
    with match.changing():
        if not match.is_accepted or match.must_check_keeper or match.lost_sitting:
            return
        notes = match.journal.shelf("note")
        agreements = [it for it in notes if it.kind == "agreement" and it.seat != match.seat]
        if not (agreements or match.open_ruling):
            return

        from pbem.match.notes import amend_as_agreed, carry_out_ruling

        carry_out_ruling(match)
        for entry in agreements:
            with suppress(Foul):
                amend_as_agreed(match, match.signed(entry.hash))
