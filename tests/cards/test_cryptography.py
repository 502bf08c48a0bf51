"""Each proof passes when it is true, and fails for each way in which it could be false."""

import os

import pytest
from msgspec.structs import replace

from pbem.protocol.cards import group
from pbem.protocol.cards.group import BASE, IDENTITY, ORDER, SIZE, minus, plus, random_scalar, times
from pbem.protocol.cards.keys import card_key, card_secret, check_card_key, key_claim
from pbem.protocol.cards.masks import (
    Mask,
    check_rekey,
    check_shares,
    face_point,
    give_shares,
    read_masks,
    rekey,
    write_masks,
)
from pbem.protocol.cards.proofs import Author
from pbem.protocol.cards.shuffle import check_shuffle, prove_shuffle, shuffle
from pbem.protocol.faults import Foul
from pbem.protocol.keys import Secret
from pbem.protocol.messages import CardKey, DiceCommitment, Player

AUTHOR = Author(b"m" * 32, b"a" * 32)
OTHER_AUTHORS = [AUTHOR._replace(match=b"n" * 32), AUTHOR._replace(signing_key=b"b" * 32)]
SECRET, THEIR_SECRET = random_scalar(), random_scalar()
KEY, THEIR_KEY = times(SECRET, BASE), times(THEIR_SECRET, BASE)
FACES = [face_point(AUTHOR.match, "deck", index) for index in range(5)]
PILE = [Mask.of(face, KEY).remasked(KEY, random_scalar()) for face in FACES]

SMALL_ORDER = [
    bytes.fromhex(text)
    for text in (
        "ec" + "ff" * 30 + "7f",
        "00" * 32,
        "00" * 31 + "80",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc85",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a",
        "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac03fa",
    )
]
NOT_CANONICAL = [(2**255 - 19 + y).to_bytes(32, "little") for y in range(19)]
OFF_THE_CURVE = (2).to_bytes(32, "little")


def reason(check, *arguments):
    with pytest.raises(Foul) as caught:
        check(*arguments)
    return caught.value.reason


def opened(mask, secret=SECRET):
    return mask.without(times(secret, mask.handle)).body


def player_with(secret, nonce):
    return Player("A", "a@example.org", secret.keys, DiceCommitment(nonce, nonce), card_key(secret, nonce))


def test_scalars_are_not_clamped():
    assert times(3, BASE) == plus(BASE, BASE, BASE)
    assert times(3, KEY) == plus(KEY, KEY, KEY)
    assert plus(times(ORDER - 1, KEY), KEY) == times(0, KEY) == times(5, IDENTITY) == IDENTITY


def test_only_points_of_the_subgroup_are_read():
    assert group.read_points(KEY + BASE, 2) == [KEY, BASE]
    mixed = [plus(KEY, small) for small in SMALL_ORDER]
    for point in (IDENTITY, OFF_THE_CURVE, *SMALL_ORDER, *mixed, *NOT_CANONICAL):
        assert reason(group.read_points, KEY + point, 2) == "bad-point"
    assert reason(group.read_points, KEY + BASE, 1) == "malformed"


def test_only_reduced_scalars_are_read():
    assert group.read_scalars((ORDER - 1).to_bytes(SIZE, "little"), 1) == [ORDER - 1]
    assert reason(group.read_scalars, ORDER.to_bytes(SIZE, "little"), 1) == "malformed"


def test_a_face_depends_on_its_match_deck_and_index():
    others = [face_point(b"n" * 32, "deck", 0), face_point(AUTHOR.match, "other", 0)]
    assert len(set(group.read_points(b"".join([*FACES, *others]), 7))) == 7


def test_each_match_has_its_own_key():
    secret = Secret()
    assert card_secret(secret, b"1" * 32) == card_secret(secret, b"1" * 32) != card_secret(secret, b"2" * 32)


def test_a_key_is_bound_to_its_author_and_nonce():
    player = player_with(Secret(), os.urandom(32))
    check_card_key(player)
    assert reason(check_card_key, replace(player, keys=Secret().keys)) == "false-key"
    assert reason(check_card_key, replace(player, dice=DiceCommitment(b"x" * 32, b"x" * 32))) == "false-key"


def test_a_rogue_key_cannot_be_proved():
    player = player_with(Secret(), os.urandom(32))

    def with_key(key):
        proof = key_claim(player.keys.signing, player.dice.nonce, key).prove([SECRET])
        return replace(player, cards=CardKey(key, proof))

    check_card_key(with_key(KEY))
    assert reason(check_card_key, with_key(minus(KEY, THEIR_KEY))) == "false-key"
    assert reason(check_card_key, with_key(plus(KEY, SMALL_ORDER[0]))) == "bad-point"


def test_a_card_under_both_keys_needs_both_shares():
    mask = Mask.of(FACES[2], plus(KEY, THEIR_KEY)).remasked(plus(KEY, THEIR_KEY), random_scalar())
    assert opened(mask) not in FACES
    assert opened(mask, THEIR_SECRET) not in FACES
    assert opened(mask.without(give_shares(AUTHOR, THEIR_SECRET, [mask])[0])) == FACES[2]


def test_a_false_share_is_refused():
    shares, proof = give_shares(AUTHOR, SECRET, PILE)
    check_shares(AUTHOR, KEY, PILE, shares, proof)
    as_another_card = plus(shares[:SIZE], minus(FACES[0], FACES[1])) + shares[SIZE:]
    assert reason(check_shares, AUTHOR, KEY, PILE, as_another_card, proof) == "false-share"
    assert reason(check_shares, AUTHOR, KEY, PILE, *give_shares(AUTHOR, THEIR_SECRET, PILE)) == "false-share"
    assert reason(check_shares, AUTHOR, KEY, PILE[::-1], shares, proof) == "false-share"
    assert reason(check_shares, AUTHOR, KEY, PILE, shares, bytes(2 * SIZE)) == "false-share"
    for author in OTHER_AUTHORS:
        assert reason(check_shares, author, KEY, PILE, shares, proof) == "false-share"


def test_a_card_goes_back_under_both_keys_as_itself():
    joint = plus(KEY, THEIR_KEY)
    masks, proof = rekey(AUTHOR, SECRET, joint, PILE)
    check_rekey(AUTHOR, KEY, joint, PILE, masks, proof)
    assert [opened(mask, SECRET + THEIR_SECRET) for mask in read_masks(masks, 5)] == FACES
    assert not {opened(mask, THEIR_SECRET) for mask in read_masks(masks, 5)} & set(FACES)
    swapped = rekey(AUTHOR, SECRET, joint, PILE[::-1])
    assert reason(check_rekey, AUTHOR, KEY, joint, PILE, *swapped) == "false-share"


@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_shuffle_keeps_the_cards_and_changes_every_mask(size):
    masks, proof = shuffle(AUTHOR, KEY, PILE[:size])
    check_shuffle(AUTHOR, KEY, PILE[:size], masks, proof)
    shuffled = read_masks(masks, size)
    assert sorted(map(opened, shuffled)) == sorted(FACES[:size])
    assert not {point for mask in shuffled for point in mask} & {point for mask in PILE for point in mask}


def test_a_shuffle_reaches_every_order():
    orders = {tuple(map(opened, read_masks(shuffle(AUTHOR, KEY, PILE[:3])[0], 3))) for _ in range(120)}
    assert len(orders) == 6  # Missing one by chance: two in a thousand million.


def proved(order, alter=lambda shuffled: shuffled):
    """A shuffle in this order, altered, with the best proof that its author can make."""
    randomness = [random_scalar() for _ in PILE]
    shuffled = alter([PILE[old].remasked(KEY, randomness[old]) for old in order])
    return write_masks(shuffled), prove_shuffle(AUTHOR, KEY, PILE, shuffled, order, randomness)


def traded(shuffled):
    """Two cards changed by opposite amounts, so that the plain sum of the pile is what it was."""
    return [shuffled[0].under(FACES[0]), shuffled[1].without(FACES[0]), *shuffled[2:]]


FALSE_SHUFFLES = {
    "stacked": lambda: proved(range(5), lambda _: [Mask.of(face, KEY) for face in FACES]),
    "duplicated": lambda: proved([0, 0, 2, 3, 4]),
    "swapped": lambda: proved(range(5), lambda pile: [Mask.of(FACES[4], KEY), *pile[1:]]),
    "reordered": lambda: proved(range(5), lambda pile: pile[::-1]),
    "traded": lambda: proved(range(5), traded),
}


@pytest.mark.parametrize("cheat", FALSE_SHUFFLES)
def test_a_false_shuffle_is_refused(cheat):
    check_shuffle(AUTHOR, KEY, PILE, *proved([3, 1, 4, 0, 2]))
    assert reason(check_shuffle, AUTHOR, KEY, PILE, *FALSE_SHUFFLES[cheat]()) == "false-shuffle"


def test_a_shuffle_is_bound_to_its_author_key_and_pile():
    masks, proof = shuffle(AUTHOR, KEY, PILE)
    for author in OTHER_AUTHORS:
        assert reason(check_shuffle, author, KEY, PILE, masks, proof) == "false-shuffle"
    assert reason(check_shuffle, AUTHOR, THEIR_KEY, PILE, masks, proof) == "false-shuffle"
    assert reason(check_shuffle, AUTHOR, KEY, PILE[::-1], masks, proof) == "false-shuffle"
    assert reason(check_shuffle, AUTHOR, KEY, PILE, masks[: -2 * SIZE], proof) == "malformed"


def test_every_part_of_a_shuffle_is_checked():
    masks, proof = shuffle(AUTHOR, KEY, PILE[:2])
    parts = [(masks + proof)[start : start + SIZE] for start in range(0, len(masks + proof), SIZE)]
    points = 8
    for index, part in enumerate(parts):
        cases = [(KEY, "false-shuffle"), (plus(part, SMALL_ORDER[3]), "bad-point")] if index < points else []
        for false, expected in cases or [(bytes(SIZE), "false-shuffle")]:
            data = b"".join([*parts[:index], false, *parts[index + 1 :]])
            assert reason(check_shuffle, AUTHOR, KEY, PILE[:2], data[:128], data[128:]) == expected
