"""The cheating client tries G8. It signs what it likes, and the honest turn beside each is accepted."""

import pytest
from msgspec.structs import replace

from pbem.match import opening
from pbem.match.card_draft import table_after
from pbem.match.cards import own_card_secret
from pbem.match.draft import Draft
from pbem.match.receiving import receive
from pbem.protocol.cards import acts
from pbem.protocol.cards.group import BASE, SIZE, minus, plus, random_scalar, times
from pbem.protocol.cards.keys import card_key, key_claim
from pbem.protocol.cards.masks import Mask, give_shares, write_masks
from pbem.protocol.cards.proofs import Author
from pbem.protocol.cards.shuffle import prove_shuffle
from pbem.protocol.cards.table import BOTH, Face
from pbem.protocol.messages import CardFact, CardKey, Cards, Step
from tests.cards.players import TITLES, cards, check_in_step, declare, hand, refused
from tests.keeper.club import begin_in_words
from tests.match.cheat import caught, forge
from tests.players import STARTER, Player, begin

pytestmark = pytest.mark.usefixtures("no_vassal_files")

ORDER_TWO = bytes.fromhex("ec" + "ff" * 30 + "7f")


def is_accepted(victim, file):
    (received,) = receive(victim.match.home, [file], keep=False)
    return received.outcome == "applied"


def why_refused(cheat, victim, turn):
    return caught(victim.match, forge(cheat.match, turn)).reason


def with_acts(cards, *batch):
    return replace(cards, acts=acts.write_acts(list(batch)))


def author_of(player):
    ledger = player.match.ledger
    return Author(ledger.match, ledger.keys[player.match.seat].signing)


@pytest.fixture
def last_shuffler(tmp_path):
    """Red is to shuffle last, and to unlock Blue's hand."""
    blue, red = begin_in_words(tmp_path)
    declare(blue)
    cards(blue, "deal", "Events", 3, "--wait")
    blue.send_to(red)
    turn = Draft(red.match).turn()
    assert is_accepted(blue, forge(red.match, turn))
    return blue, red, turn


def test_a_stacked_duplicated_or_swapped_card_in_a_shuffle(last_shuffler):
    blue, red, turn = last_shuffler
    table, author = table_after(red.match, None, None, ()), author_of(red)
    deck, key = table.decks["Events"], table.key_of(BOTH)
    pile, order = deck.masks(list(deck.slots("stock"))), list(range(len(TITLES)))
    chosen = [Mask.of(table.point(deck, face), key).remasked(key, random_scalar()) for face in order]

    def shuffled(order, alter=lambda masks: masks):
        randomness = [random_scalar() for _ in pile]
        masks = alter([pile[old].remasked(key, randomness[old]) for old in order])
        proof = prove_shuffle(author, key, pile, masks, order, randomness)
        shares = acts.Shares("Events", *give_shares(author, own_card_secret(red.match), masks[:3]))
        shuffle = acts.Shuffle("Events", "stock", write_masks(masks), proof)
        return replace(turn, cards=with_acts(turn.cards, shuffle, shares))

    assert is_accepted(blue, forge(red.match, shuffled(order)))
    assert why_refused(red, blue, shuffled(order, lambda _: chosen)) == "false-shuffle"
    assert why_refused(red, blue, shuffled([0, *order[:-1]])) == "false-shuffle"
    assert why_refused(red, blue, shuffled(order, lambda masks: [*masks[:-1], chosen[0]])) == "false-shuffle"


def test_a_small_order_point_or_a_false_share(last_shuffler):
    blue, red, turn = last_shuffler
    shuffle, shares = acts.read_acts(turn.cards.acts)

    def spoilt(data, by):
        return plus(data[:SIZE], by) + data[SIZE:]

    def why(*batch):
        return why_refused(red, blue, replace(turn, cards=with_acts(turn.cards, *batch)))

    assert why(replace(shuffle, masks=spoilt(shuffle.masks, ORDER_TWO)), shares) == "bad-point"
    assert why(shuffle, replace(shares, shares=spoilt(shares.shares, ORDER_TWO))) == "bad-point"
    assert why(shuffle, replace(shares, shares=spoilt(shares.shares, BASE))) == "false-share"
    assert why(shuffle) == why() == "cards-owed"
    assert why(shuffle, shares, acts.Ask("Events", "draw", 1, 1)) == "illegal-card"


def test_an_unattended_answer_past_its_allowance(last_shuffler):
    blue, red, turn = last_shuffler
    assert why_refused(red, blue, replace(turn, link_only=True)) == "not-allowed"


def test_playing_a_card_that_is_not_held(players):
    blue, red = players
    title = hand(blue)[0]
    cards(blue, "play", title)
    blue.play("end")
    turn = Draft(blue.match).turn()
    step, end = turn.steps
    (move,), (fact,) = acts.read_acts(step.cards.acts), step.cards.facts

    def why(cards):
        return why_refused(blue, red, replace(turn, steps=(replace(step, cards=cards), end)))

    assert is_accepted(red, forge(blue.match, turn))
    assert why(replace(step.cards, facts=(replace(fact, titles=(hand(red)[0],)),))) == "false-card"
    assert why(with_acts(step.cards, replace(move, pile="hand1"))) == "illegal-card"
    assert why(with_acts(step.cards, replace(move, verb="take", pile="stock"))) == "not-held"
    assert why(with_acts(step.cards, replace(move, places=(3,)))) == "not-held"
    assert why(with_acts(step.cards, move, move)) == "false-share"
    assert (
        why_refused(blue, red, replace(turn, steps=(replace(step, order="say hello"), end)))
        == "illegal-order"
    )
    assert why_refused(blue, red, replace(turn, steps=(step,) * 501)) == "too-large"


def test_asking_for_the_share_of_a_ciphertext_that_the_file_supplies(players):
    """No act can name one, so it goes into the hand by a shuffle that is not one."""
    blue, red = players
    cards(blue, "lay", hand(blue)[0])
    blue.play("end")
    turn = Draft(blue.match).turn()
    step, end = turn.steps
    shuffle, move = acts.read_acts(step.cards.acts)
    deck = table_after(blue.match, None, None, ()).decks["Events"]
    theirs = write_masks(deck.masks(list(deck.slots("hand1"))))
    stolen = replace(step, cards=with_acts(step.cards, replace(shuffle, masks=theirs), move))
    assert is_accepted(red, forge(blue.match, turn))
    assert why_refused(blue, red, replace(turn, steps=(stolen, end))) == "false-shuffle"


def test_choosing_the_cards_that_dice_pick(tmp_path):
    blue, red = begin_in_words(tmp_path)
    declare(blue, "--own")
    cards(blue, "draw", "Events", 2)
    blue.send_to(red)
    red.play("end")
    turn = Draft(red.match).turn()
    assert is_accepted(blue, forge(red.match, turn))
    assert why_refused(red, blue, replace(turn, cards=None)) == "false-card"


@pytest.mark.parametrize("kind", ["honest", "rogue", "small-order"])
def test_a_rogue_key(tmp_path, monkeypatch, kind):
    blue, red = Player(tmp_path, "blue"), Player(tmp_path, "red")
    blue.json("new", "--text", "War", "--side", "Allies", "--to", red.email)
    theirs, known = blue.match.invitation.message.player.cards.key, random_scalar()
    key = {
        "honest": times(known, BASE),
        "rogue": minus(times(known, BASE), theirs),
        "small-order": ORDER_TWO,
    }[kind]
    with monkeypatch.context() as patch:
        patch.setattr("pbem.protocol.chain.check_card_keys", lambda *players: None)
        patch.setattr(
            "pbem.protocol.cards.keys.card_key",
            lambda secret, nonce: CardKey(key, key_claim(secret.keys.signing, nonce, key).prove([known])),
        )
        blue.send_to(red)
    taken = blue.json("receive", *red.post(), code=0 if kind == "honest" else 1)
    assert taken.get("error", {}).get("reason") == {"rogue": "false-key", "small-order": "bad-point"}.get(
        kind
    )
    assert blue.match.is_accepted == (kind == "honest")


def test_a_refused_shuffle_can_be_voided_and_made_again(last_shuffler):
    blue, red, _ = last_shuffler
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("pbem.protocol.cards.shuffle.prove_shuffle", lambda *_: b"")
        patch.setattr("pbem.protocol.cards.dealing.check_shuffle", lambda *_: None)
        red.match.journal.drop_fact("draft")
        files = red.post()
    assert blue.refused("receive", *files)["reason"] == "malformed"
    blue.send_to(red)
    red.json("propose", "void")
    red.send_to(blue)
    blue.json("agree")
    blue.send_to(red)
    red.send_to(blue)
    assert len(hand(blue)) == 3
    check_in_step(blue, red)


@pytest.mark.parametrize("format", [1, 2])
def test_a_format_1_match_refuses_every_card_field(tmp_path, monkeypatch, format):
    monkeypatch.setattr(opening, "FORMAT", format)
    blue, red = begin(tmp_path)
    blue.play("end")
    turn, nothing = Draft(blue.match).turn(), Cards(acts.write_acts([]), ())
    for carded in (
        replace(turn, cards=nothing),
        replace(turn, steps=(Step("cards x", cards=nothing), *turn.steps)),
    ):
        if format == 1:
            assert why_refused(blue, red, carded) == "malformed"
        else:
            assert is_accepted(red, forge(blue.match, carded))
    if format == 1:
        assert why_refused(blue, red, replace(turn, steps=(Step("end cards"),))) == "illegal-order"
        assert refused(blue, "hand")["reason"] == "no-cards"

    plain = opening._player
    monkeypatch.setattr(
        opening,
        "_player",
        lambda home, terms: replace(it := plain(home, terms), cards=card_key(home.secret, it.dice.nonce)),
    )
    blue.run("new", STARTER, "1", "--side", "blue", "--to", red.email, code=1 if format == 1 else 0)


def test_a_checked_game_refuses_a_deck(tmp_path):
    host, guest = begin(tmp_path, "karelia44", "1", "soviet")
    writer, reader = (host, guest) if host.status["to_move"] == "me" else (guest, host)
    writer.json("play", "--auto")
    turn = Draft(writer.match).turn()
    deck = Cards(acts.write_acts([acts.Declare("D", (Face("A"),), 0)]), (CardFact("declare", 0, "D", 1),))
    first, *rest = turn.steps
    assert is_accepted(reader, forge(writer.match, turn))
    assert (
        why_refused(writer, reader, replace(turn, steps=(replace(first, cards=deck), *rest)))
        == "illegal-card"
    )
