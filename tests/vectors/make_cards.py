"""Writes a set of vectors for cards, into a folder that does not exist yet.

Each bad file is the next good one with one fact changed.
"""

import sys
import tempfile
from pathlib import Path

from msgspec.structs import replace

from pbem.app import cards
from pbem.app.card_table import hand_of, table_of
from pbem.match import notes
from pbem.match.draft import Draft
from pbem.protocol.cards import acts
from pbem.protocol.cards.group import BASE, IDENTITY, SIZE, plus
from pbem.protocol.cards.table import Face
from pbem.protocol.envelope import readable_file
from pbem.protocol.signed import NO_MATCH, Signed
from tests.vectors.writer import Writer

ORDER_TWO = bytes.fromhex("ec" + "ff" * 30 + "7f")
MASK = 2 * SIZE


def faces(*titles):
    return [Face(title) for title in titles]


def shifted(data, by=BASE):
    return plus(data[:SIZE], by) + data[SIZE:]


def held(match, deck):
    if match.is_my_move:
        Draft(match).save()  # With the cards that dice have just picked.
    return [card.card for card in hand_of(match).hand if card.deck == deck]


def change_batch(writer, name, reason, step, change):
    """The waiting turn, with another batch in one of its steps, counted from 1, or with 0 as its own."""
    turn = writer.messages[-1].message
    if step:
        steps = list(turn.steps)
        steps[step - 1] = replace(steps[step - 1], cards=change(steps[step - 1].cards))
        writer.change(name, reason, steps=tuple(steps))
    else:
        writer.change(name, reason, cards=change(turn.cards))


def change_act(writer, name, reason, step, kind, change):
    """`change` gives the acts that stand in place of those of a kind."""

    def changed(batch):
        old = acts.read_acts(batch.acts)
        assert any(isinstance(act, kind) for act in old)
        new = [each for act in old for each in (change(act) if isinstance(act, kind) else [act])]
        return replace(batch, acts=acts.write_acts(new))

    change_batch(writer, name, reason, step, changed)


def change_fields(writer, name, reason, step, kind, **fields):
    """Each field has its new value, or a function of the old one."""

    def changed(act):
        values = {key: new(getattr(act, key)) if callable(new) else new for key, new in fields.items()}
        return [replace(act, **values)]

    change_act(writer, name, reason, step, kind, changed)


def opening(writer):
    for exchange in writer.self_play.opening:
        writer.keep(exchange.file)
    host = writer.matches[0]
    invitation = host.invitation.message
    own = invitation.player.cards
    for name, reason, key in (
        ("unproved-key", "false-key", shifted(own.key)),
        ("small-key", "bad-point", ORDER_TWO),
    ):
        changed = replace(invitation, player=replace(invitation.player, cards=replace(own, key=key)))
        file = readable_file(Signed.write(host.home.secret, NO_MATCH, changed), 2)
        writer.fault(name, reason, file, reader=1, after=0)


def first_deal(writer):
    blue = writer.mover
    cards.declare(blue, "Events", faces("Mud", "Mud", "War: Korea, 1950", "Truce", "Zürich", "Raid", "Snow"))
    cards.deal(blue, "Events", 2)
    cards.allow(blue, "Events", 1)
    writer.sign("wait")
    change_fields(writer, "title-of-two-lines", "illegal-card", 1, acts.Declare, faces=(Face("A\nB"),))
    change_fields(writer, "deal-from-no-deck", "illegal-card", 2, acts.Ask, deck="Other")
    change_fields(writer, "deal-of-too-many", "too-few-cards", 2, acts.Ask, count=4)
    change_fields(writer, "allowance-for-its-author", "illegal-card", 3, acts.Allow, recipient=0)
    writer.carry()

    writer.sign()
    for name, reason, change in (
        ("stacked-shuffle", "false-shuffle", lambda masks: masks[MASK:] + masks[:MASK]),
        ("duplicated-card", "false-shuffle", lambda masks: masks[:-MASK] + masks[:MASK]),
        ("card-left-out", "malformed", lambda masks: masks[:-MASK]),
        ("mask-outside-the-subgroup", "bad-point", lambda masks: shifted(masks, ORDER_TWO)),
        ("identity-in-a-mask", "bad-point", lambda masks: IDENTITY + masks[SIZE:]),
    ):
        change_fields(writer, name, reason, 0, acts.Shuffle, masks=change)
    change_fields(writer, "false-share", "false-share", 0, acts.Shares, shares=shifted)
    change_act(writer, "share-kept-back", "cards-owed", 0, acts.Shares, lambda _: [])
    ask = acts.Ask("Events", "draw", 1, 1)
    change_act(writer, "request-outside-any-order", "illegal-card", 0, acts.Shares, lambda act: [act, ask])
    writer.change("unattended-deal-with-no-allowance", "not-allowed", link_only=True)
    writer.carry()


def plays(writer):
    blue = writer.mover
    cards.move(blue, "play", held(blue, "Events")[0])
    cards.move(blue, "discard", held(blue, "Events")[0], face_down=True)
    writer.sign("end")
    change_fields(writer, "card-not-held", "not-held", 1, acts.Move, places=(2,))
    change_fields(
        writer, "share-of-another-card", "false-share", 1, acts.Move, places=lambda old: (1 - old[0],)
    )
    change_fields(writer, "play-from-the-other-hand", "illegal-card", 1, acts.Move, pile="hand1")
    change_fields(writer, "take-of-an-unseen-card", "not-held", 1, acts.Move, verb="take", pile="stock")

    def retitled(batch):
        return replace(batch, facts=(replace(batch.facts[0], titles=("Victory",)),))

    change_batch(writer, "false-title", "false-card", 1, retitled)
    writer.carry()


def unattended_deal(writer):
    red = writer.mover
    cards.ask(red, "draw", "Events", 1)
    writer.sign("wait")
    writer.carry()
    writer.sign(link_only=True)
    writer.carry()
    cards.move(red, "lay", held(red, "Events")[0], face_down=True)
    cards.move(red, "return", hand_of(red).face_down[0].card, place="table", face_down=True)
    cards.reshuffle(red, "Events")
    cards.deal(red, "Events", 1)
    writer.sign("end")
    change_fields(writer, "swapped-card-in-a-rekey", "false-share", 2, acts.Rekey, masks=shifted)
    change_fields(writer, "false-relock", "false-share", 3, acts.Relock, shares=shifted)
    change_act(writer, "shuffle-without-a-relock", "illegal-card", 3, acts.Relock, lambda _: [])
    writer.carry()


def own_deck(writer):
    """A keeper's dice pick, and a take-back leaves what they picked. Then links pick."""
    blue = writer.mover
    cards.declare(blue, "Chits", faces("I", "II", "III"), "me")
    cards.add(blue, "Chits", faces("IV", "V"))
    writer.sign("end")
    writer.carry()
    writer.sign("end")
    writer.carry()
    back_to = blue.ledger.sequence + 1
    cards.ask(blue, "look", "Chits", 2)
    cards.ask(blue, "draw", "Chits", 1)
    writer.answer(blue, writer.receipt(writer.ask("wait")))
    cards.move(blue, "remove", held(blue, "Chits")[0])
    writer.sign("end")
    writer.change("picks-left-untold", "false-card", cards=None)
    writer.carry()
    writer.agree(0, "take-back", back_to=back_to)
    writer.carry()
    cards.move(blue, "take", hand_of(blue).top[0].card, place="top", face_down=True)
    cards.move(blue, "give", held(blue, "Chits")[0])
    cards.ask(blue, "flip", "Chits", 2)
    writer.sign("wait")
    writer.carry()
    writer.sign()
    writer.carry()


def claims(writer):
    """Red declines Blue's claim on their hand. Blue's second claim is voided, around a deal that stands."""
    blue, red = writer.matches
    cards.ask(blue, "take-random", "Events", 1)
    cards.ask(blue, "flip", "Events", 1)
    writer.sign("wait")
    writer.carry()
    cards.decline(red, "Events")
    writer.sign()
    change_act(writer, "two-declines", "illegal-card", 0, acts.Decline, lambda act: [act, act])
    change_batch(
        writer, "decline-left-untold", "false-card", 0, lambda batch: replace(batch, facts=batch.facts[:2])
    )
    writer.carry()
    cards.ask(blue, "take-random", "Events", len(held(red, "Events")))
    cards.ask(blue, "draw", "Events", 1)
    cards.deal(blue, "Events", 1, "opponent")
    writer.sign("end")
    writer.carry()
    notes.refuse(red, "That is against the rules.")
    writer.carry()
    writer.agree(0, "void")
    writer.carry()
    cards.ask(blue, "draw", "Events", 1)
    writer.sign("end")
    writer.carry()
    cards.show_hand(red)
    cards.ask(red, "discard-random", "Events", 1)
    writer.sign("end")
    writer.carry()
    writer.sign("end")
    writer.carry()


def make_cards(out):
    out.mkdir()
    with tempfile.TemporaryDirectory() as homes:
        writer = Writer(out, Path(homes))
        for part in (opening, first_deal, plays, unattended_deal, own_deck, claims):
            part(writer)
        writer.agree(0, "draw")
        writer.carry()
        blue = writer.matches[0]
        writer.finish(
            tuple(map(writer.count, blue.ledger.appointments)),
            decks={
                name: {pile: len(cards) for pile, cards in deck.piles.items() if cards}
                for name, deck in table_of(blue).decks.items()
            },
            hands=[[card.card for card in hand_of(match).hand] for match in writer.matches],
        )


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Usage: python -m tests.vectors.make_cards NEW_FOLDER")
    make_cards(Path(sys.argv[1]))
