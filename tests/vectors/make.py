"""Writes a set of vectors in the present format, into a folder that does not exist yet.

Each bad file is the next good one with one fact changed.
"""

import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from pbem.match import notes
from pbem.match.closing import close_if_due
from pbem.protocol.armour import armour, unarmour
from pbem.protocol.envelope import _BUNDLE, _encrypt, bundle_file, readable_file
from pbem.protocol.keys import Secret
from pbem.protocol.messages import Amendment, Draw, KeeperAnswer, KeeperDraw, Proposal, Rolled, Ruling, Step
from pbem.protocol.receipts import Count, Receipt
from pbem.protocol.signed import NO_MATCH, Signed
from tests.vectors.writer import Writer, altered, keeper_of, referee_of

OTHER = b"x" * 32


def opening(writer):
    for exchange in writer.self_play.opening:
        writer.keep(exchange.file)
    host = writer.matches[0]
    invitation = host.invitation.message
    for name, reason, terms in (
        ("keeper-is-the-inviter", "bad-terms", {"keeper": keeper_of(host.home.secret)}),
        ("referee-is-the-inviter", "bad-terms", {"referee": referee_of(host.home.secret)}),
        ("terms-of-format-3", "unknown-format", {"format": 3}),
    ):
        changed = replace(invitation, terms=replace(invitation.terms, **terms))
        file = readable_file(Signed.write(host.home.secret, NO_MATCH, changed), 2)
        writer.fault(name, reason, file, reader=1, after=0)


def link_draw(writer):
    blue, red = writer.matches
    writer.sign("move 7 to 0204", "seal plan: north", "roll 2d6: attack", "wait")
    (signed,), keys = writer.messages, blue.ledger.keys
    turn, length = signed.message, len(signed.data)
    reds = Signed.write(red.home.secret, signed.match, turn)
    writer.fault("format-3", "unknown-format", armour(b"pbem\x03" + unarmour(writer.waiting[1].text)[5:]))
    writer.fault("no-message", "malformed", bundle_file([], keys))
    writer.fault("two-authors", "malformed", bundle_file([signed, reds], keys))
    writer.fault("wrong-length", "malformed", _encrypt(_BUNDLE, (length + 1).to_bytes(4) + signed.data, keys))
    writer.change("no-time", "malformed", time=0)
    steps = (Step("MOVE 7 TO 0204"), *turn.steps[1:])
    writer.change("order-not-in-full", "illegal-order", steps=steps, flags=["needs_rules"])
    writer.change("both-draws", "false-position", keeper_draw=KeeperDraw(1, OTHER, turn.draw.asked))
    writer.change("unasked-receipt", "wrong-receipt", keeper_answer=KeeperAnswer(b"", ()))
    writer.carry()


def link_only_answer(writer):
    writer.sign(link_only=True)
    writer.change("link-only-with-an-order", "malformed", steps=(Step("end"),))
    writer.change("link-only-with-a-draw", "malformed", draw=Draw(OTHER, ()))
    writer.change("link-only-without-a-link", "malformed", answer=None)
    writer.carry()


def sitting(writer):
    """Two keeper's draws and the turn that passes the move, in one file."""
    blue = writer.mover
    for orders in (("reveal plan", "roll 9d6: barrage", "wait"), ("roll d100: raid", "wait")):
        request = writer.ask(*orders)
        writer.answer(blue, receipt := writer.receipt(request))
    writer.sign("end")
    first, _, last = (signed.message for signed in writer.messages)
    for name, number in (("number-skipped", 2), ("number-0", 0)):
        writer.change(name, "wrong-receipt", 0, keeper_draw=replace(first.keeper_draw, number=number))
    writer.change("keeper-draw-passes-the-move", "false-position", 0, end=replace(first.end, holder=1))

    def showing(name, reason, **changes):
        writer.change(name, reason, keeper_answer=replace(last.keeper_answer, **changes))

    writer.change("no-receipt", "open-draw", keeper_answer=None)
    (roll,) = last.keeper_answer.rolled
    showing("false-keepers-die", "false-dice", rolled=(replace(roll, shown=(roll.shown[0] % 100 + 1,)),))
    showing("own-receipt-as-a-blank", "false-dice", rolled=())
    showing(
        "strangers-receipt", "wrong-receipt", receipt=Receipt.write(Secret(), request, receipt.share, 1).data
    )
    for name, signer, changes in (
        ("strangers-request", Secret(), {}),
        ("another-book", blue.home.secret, {"book": replace(request.book, appointment=OTHER)}),
        ("another-number", blue.home.secret, {"number": 1}),
        ("another-previous", blue.home.secret, {"previous": OTHER}),
        ("another-sequence", blue.home.secret, {"sequence": 9}),
        ("another-turn", blue.home.secret, {"turn": OTHER}),
    ):
        other = Receipt.write(writer.keepers[0], altered(request, signer, **changes), receipt.share, 1)
        showing(f"receipt-for-{name}", "wrong-receipt", receipt=other.data)
    writer.carry()


def blanks(writer):
    """Blue has taken and cancelled red's number, which red skips. Red's next request is cancelled too."""
    blue, red = writer.matches
    taken = altered(writer.ask("roll d6: weather", "wait"), blue.home.secret, seat=0, turn=OTHER)
    writer.answer(red, writer.receipt(taken, cancelled=True))
    writer.answer(red, writer.receipt(writer.ask(), cancelled=True))
    writer.answer(red, writer.receipt(writer.ask()))
    writer.sign("end")
    _, skipping, cancelled, _ = (signed.message for signed in writer.messages)
    dice = (Rolled(skipping.keeper_draw.asked[0].label, 6, (6,)),)
    for name, at, turn in (
        ("dice-from-a-skipped-number", 1, skipping),
        ("dice-from-a-cancellation", 2, cancelled),
    ):
        writer.change(name, "false-dice", at, keeper_answer=replace(turn.keeper_answer, rolled=dice))
    with_share = KeeperAnswer(writer.receipt(taken).data, ())
    writer.change("skipped-number-had-dice", "dropped-roll", 1, keeper_answer=with_share, flags=["proof"])
    writer.carry()


def proposing(writer, name, **changes):
    """The waiting amendment, on a proposal that its proposer has changed and signed."""
    signed = writer.messages[0]
    proposed = Signed(signed.message.proposal)
    proposer = next(match for match in writer.matches if match.home.secret.keys.signing == proposed.author)
    proposal = Signed.write(proposer.home.secret, signed.match, replace(proposed.message, **changes))
    writer.change(name, "unagreed", 0, proposal=proposal.data)


def void_by_request(writer):
    """Blue's second draw gets no reply, though the keeper has given dice. Gives that receipt."""
    blue, red = writer.matches
    writer.answer(blue, writer.receipt(writer.ask("roll d6: supply", "wait")))
    request = writer.ask("roll 3d6: assault", "wait")
    receipt = writer.receipt(request)
    writer.agree(0, "void", [receipt.data])
    for name, signer, changes in (
        ("forged-request", Secret(), {}),
        ("opponents-request", red.home.secret, {"seat": 1}),
        ("request-of-another-book", blue.home.secret, {"book": replace(request.book, appointment=OTHER)}),
        ("request-out-of-sequence", blue.home.secret, {"sequence": request.sequence + 1}),
    ):
        proposing(writer, f"void-of-{name}", requests=(altered(request, signer, **changes).data,))
    strangers = writer.receipt(request, keeper=Secret())
    unrelated = writer.receipt(altered(request, blue.home.secret, turn=OTHER))
    writer.change("void-with-a-strangers-receipt", "wrong-receipt", receipts=(strangers.data,))
    writer.change("void-with-another-receipt", "wrong-receipt", receipts=(unrelated.data,))
    writer.carry()
    refuse_changes_at_the_keeper(writer)
    writer.answer(blue, writer.receipt(writer.ask()))
    writer.sign("end")
    writer.carry()
    return receipt


def refuse_changes_at_the_keeper(writer):
    """The void has left the first draw waiting. Elsewhere the same amendment ends the match."""
    blue, red = writer.matches
    ledger = blue.ledger
    assert ledger.at_keeper
    proposal = Signed.write(
        red.home.secret, ledger.match, Proposal(ledger.sequence, ledger.head, "draw", time=1)
    )
    amendment = Amendment(ledger.sequence + 1, ledger.head, proposal.data, time=1)
    file = bundle_file([Signed.write(blue.home.secret, ledger.match, amendment)], ledger.keys)
    writer.fault("change-while-dice-are-unshown", "unagreed", file, reader=1)


def changes_of_keeper(writer):
    blue, red = writer.matches
    writer.keepers.append(Secret())
    writer.agree(0, "keeper", keeper=keeper_of(writer.keepers[-1]))
    proposing(writer, "keeper-is-a-player", keeper=keeper_of(blue.home.secret))
    writer.carry()
    writer.answer(red, writer.receipt(writer.ask("roll 2d10: morale", "wait")))
    writer.sign("end")
    writer.carry()
    writer.agree(0, "keeper")
    writer.carry()
    writer.sign("roll d6: night", "end")
    turn = writer.messages[-1].message
    by_keeper = {"draw": None, "keeper_draw": KeeperDraw(2, OTHER, turn.draw.asked)}
    writer.change("draw-with-no-keeper", "wrong-receipt", end=replace(turn.end, holder=0), **by_keeper)
    writer.carry()
    writer.sign("end")
    writer.carry()


def ruling(writer):
    """The referee corrects a position, and a turn that asks for dice crosses that."""
    ledger, referee, writes = writer.mover.ledger, writer.referee, writer.mover
    good = Ruling(
        ledger.sequence, ledger.head, 1, referee.keys, "position", ledger.standing, ledger.sealed, time=1
    )
    writer.sign("roll d6: crossing", "end")
    writer.carry()
    stranger = Secret()
    for name, reason, signer, changes in (
        ("strangers-ruling", "forged", stranger, {"keys": stranger.keys}),
        ("ruling-under-the-referees-keys", "forged", writes.home.secret, {}),
        ("ruling-0", "malformed", referee, {"number": 0}),
        ("ruling-with-a-position-and-a-winner", "malformed", referee, {"winner": 0}),
    ):
        writer.fault(name, reason, writer.file(signer, replace(good, **changes)), reader=0)
    writer.rule(good)
    for name, signer, changes in (
        ("a-strangers-ruling", stranger, {"keys": stranger.keys}),
        ("a-ruling-on-another-head", referee, {"head": OTHER}),
    ):
        ruled = Signed.write(signer, ledger.match, replace(good, **changes))
        writer.change(f"carrying-out-{name}", "unagreed", proposal=ruled.data)
    writer.change("carrying-out-without-a-link", "wrong-link", link=None)
    amendment = writer.messages[0].message
    writer.fault(
        "carrying-out-out-of-turn",
        "out-of-turn",
        writer.file(writes.home.secret, amendment),
        reader=1 - writes.seat,
    )
    writer.carry()


def ending(writer):
    """A draw is declined, and then agreed. The amendment takes its author's closing note along."""
    holder, proposer = writer.mover, writer.matches[1 - writer.mover.seat]
    notes.propose(proposer, "draw", "Shall we stop?")
    (declined,) = writer.messages
    writer.carry()
    notes.refuse(holder, "Not yet.")
    writer.carry()
    ledger = holder.ledger
    consent = Amendment(ledger.sequence + 1, ledger.head, declined.data, time=1)
    writer.fault(
        "consent-after-a-refusal",
        "double-signed",
        writer.file(holder.home.secret, consent),
        reader=proposer.seat,
    )
    writer.agree(proposer.seat, "draw")
    proposing(writer, "no-keeper-to-drop", change="keeper")
    writer.carry()
    end = holder.ledger
    reopening = Proposal(end.sequence, end.head, "position", ledger.standing, time=1)
    proposed = Signed.write(proposer.home.secret, end.match, reopening)
    amendment = Amendment(end.sequence + 1, end.head, proposed.data, time=1)
    writer.fault(
        "amendment-after-closing",
        "double-signed",
        writer.file(holder.home.secret, amendment),
        reader=proposer.seat,
    )
    close_if_due(proposer)
    writer.carry()


def counts(writer, voided):
    first, *others = writer.matches[0].ledger.appointments
    secret, good = writer.matches[0].home.secret, writer.count(first, [voided])
    count = Count.read(good.count, first.keeper.keys.signing)

    def signed(keeper, book):
        return replace(
            good, count=Count.write(keeper, book, count.challenge, count.receipts, count.time).data
        )

    def holding(keeper=writer.keepers[0], **changes):
        return replace(
            good, receipts=(writer.receipt(altered(voided.request, secret, **changes), keeper=keeper).data,)
        )

    writer.count_fault("strangers-count", "forged", signed(Secret(), count.book))
    writer.count_fault("count-of-another-book", "wrong-receipt", signed(writer.keepers[0], OTHER))
    writer.count_fault("count-cut-short", "malformed", replace(good, count=good.count[:-1]))
    writer.count_fault("another-salt", "wrong-receipt", replace(good, salt=OTHER))
    writer.count_fault("another-head", "wrong-receipt", replace(good, head=OTHER))
    writer.count_fault("strangers-receipt", "forged", holding(Secret()))
    writer.count_fault(
        "receipt-of-another-book",
        "wrong-receipt",
        holding(book=replace(voided.request.book, appointment=OTHER)),
    )
    writer.count_fault("dice-for-another-turn", "dropped-roll", holding(turn=OTHER))
    writer.count_fault("dice-for-another-sequence", "dropped-roll", holding(sequence=1))
    return (good, *map(writer.count, others))


def make(out):
    out.mkdir()
    with tempfile.TemporaryDirectory() as homes:
        writer = Writer(out, Path(homes))
        for part in (opening, link_draw, link_only_answer, sitting, blanks):
            part(writer)
        voided = void_by_request(writer)
        for part in (changes_of_keeper, ruling, ending):
            part(writer)
        writer.finish(counts(writer, voided))


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Usage: python -m tests.vectors.make NEW_FOLDER")
    make(Path(sys.argv[1]))
