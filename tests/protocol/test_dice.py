from collections import Counter
from hashlib import sha256
from math import sqrt

import pytest

from pbem.protocol.dice import Cup, commit, is_link, link_by_shortcut, make_shortcut, own_link
from pbem.protocol.keys import Secret
from pbem.protocol.ledger import LINKS, Links
from pbem.protocol.messages import Opening
from pbem.protocol.sealed import commitment, read_memo, write_memo
from tests.needs import on_demand

SECRET = Secret(bytes(32))
AUTHOR = SECRET.keys.signing
CHAIN = Links.begin(commit(SECRET))


def seed(text):
    return sha256(text.encode()).digest()


@pytest.mark.parametrize("draw", [1, 2, 255, 256, 257, LINKS])
def test_a_link_fits_its_own_draw_and_author_only(draw):
    link = own_link(SECRET, CHAIN, draw)
    assert is_link(AUTHOR, CHAIN, draw, link)
    assert not is_link(AUTHOR, CHAIN, draw + 1, link)
    assert not is_link(AUTHOR, CHAIN, draw - 1, link)
    assert not is_link(seed("another author"), CHAIN, draw, link)


def test_each_match_has_a_chain_of_its_own():
    assert commit(SECRET).anchor != commit(SECRET).anchor


def test_a_roll_depends_on_the_match_the_draw_and_both_links():
    match, a, b, c = map(seed, "mabc")
    cups = [(match, 1, (a, b)), (c, 1, (a, b)), (match, 2, (a, b))]
    cups += [(match, 1, (c, b)), (match, 1, (a, c)), (match, 1, (b, a))]
    assert len({Cup(*cup).roll(20, 6) for cup in cups}) == len(cups)
    assert Cup(*cups[0]).roll(20, 6) == Cup(*cups[0]).roll(20, 6)


def chi_squared_limits(freedom):
    """The 0.1% and 99.9% points, by Wilson and Hilferty's approximation."""
    spread = 2 / (9 * freedom)
    return tuple(freedom * (1 - spread + z * sqrt(spread)) ** 3 for z in (-3.09, 3.09))


def chi_squared(counts, cells):
    expected = sum(counts.values()) / cells
    assert len(counts) == cells
    return sum((seen - expected) ** 2 / expected for seen in counts.values())


@pytest.mark.parametrize(
    ("kind", "faces", "thousands"),
    [
        ("d6", 6, 100),
        *(pytest.param(*it, 1000, marks=on_demand) for it in (("d6", 6), ("d10", 10), ("a bag of 23", 23))),
    ],
)
def test_many_rolls_are_fair_and_independent(kind, faces, thousands):
    singles, pairs = Counter(), Counter()
    for draw in range(1, thousands + 1):
        dice = Cup(seed(kind), draw, (seed(f"host {draw}"), seed(f"guest {draw}"))).roll(1000, faces)
        singles.update(dice)
        pairs.update(zip(dice[::2], dice[1::2], strict=True))
    assert sorted(singles) == list(range(1, faces + 1))
    for counts, cells in ((singles, faces), (pairs, faces**2)):
        low, high = chi_squared_limits(cells - 1)
        assert low < chi_squared(counts, cells) < high


def test_the_test_would_notice_a_die_made_from_one_byte():
    loaded = Counter(byte % 6 for byte in list(range(256)) * 3906)
    assert chi_squared(loaded, 6) > chi_squared_limits(5)[1]


def test_a_commitment_binds_match_author_item_salt_and_value():
    match, author, other = map(seed, "mao")
    opening = Opening("7", seed("salt"))
    variants = [
        (match, author, "bid", opening),
        (other, author, "bid", opening),
        (match, other, "bid", opening),
        (match, author, "bid2", opening),
        (match, author, "bid", Opening("8", opening.salt)),
        (match, author, "bid", Opening("7", other)),
    ]
    assert len({commitment(*variant) for variant in variants}) == len(variants)


def test_a_memo_opens_for_its_author_only_and_hides_the_length():
    short, long = ({"id": Opening(value, seed("salt"))} for value in ("dummy", "anti-personnel"))
    assert read_memo(SECRET, write_memo(SECRET, short)) == short
    assert read_memo(Secret(), write_memo(SECRET, short)) == {}
    assert len(write_memo(SECRET, short)) == len(write_memo(SECRET, long))


def test_a_shortcut_gives_the_same_links_as_far_as_it_reaches_and_shows_none():
    shortcut = make_shortcut(SECRET, CHAIN, 1)
    for draw in (1, 257):
        assert link_by_shortcut(SECRET, CHAIN, draw, shortcut) == own_link(SECRET, CHAIN, draw)
    assert own_link(SECRET, CHAIN, 257) not in shortcut
    assert link_by_shortcut(SECRET, CHAIN, 258, shortcut) is None
    assert link_by_shortcut(SECRET, Links.begin(commit(SECRET)), 1, shortcut) is None
    assert link_by_shortcut(SECRET, CHAIN, 1, b"") is None
