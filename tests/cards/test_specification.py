"""A shuffle and a share, checked by docs/protocol-cards.md alone, with arithmetic that is not libsodium's."""

from functools import reduce
from hashlib import sha256, sha512
from itertools import count
from math import prod

from pbem.protocol.cards import acts
from pbem.protocol.cards.table import Face
from tests.cards.table import Pair

FIELD = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, FIELD) % FIELD


def decode(data):
    y, sign = int.from_bytes(data, "little") % 2**255, data[31] >> 7
    square = (y * y - 1) * pow(D * y * y + 1, -1, FIELD) % FIELD
    root = pow(square, (FIELD + 3) // 8, FIELD)
    for x in (root, root * pow(2, (FIELD - 1) // 4, FIELD) % FIELD):
        if x * x % FIELD == square:
            return (x if x % 2 == sign else FIELD - x), y
    return None


def encode(*points):
    return b"".join((y + (x % 2 << 255)).to_bytes(32, "little") for x, y in points)


def add(first, second):
    (x, y), (u, v) = first, second
    cross = D * x * u * y * v
    return (x * v + u * y) * pow(1 + cross, -1, FIELD) % FIELD, (y * v + x * u) * pow(
        1 - cross, -1, FIELD
    ) % FIELD


def total(terms):
    """The sum of scalars times points."""
    terms, point = [(scalar % ORDER, base) for scalar, base in terms], (0, 1)
    for bit in reversed(range(max(scalar for scalar, _ in terms).bit_length())):
        point = reduce(add, (base for scalar, base in terms if scalar >> bit & 1), add(point, point))
    return point


def u32(number):
    return number.to_bytes(4, "big")


def H(label, *parts):
    return sha256(f"pbem v1 {label}\0".encode() + b"".join(parts)).digest()


def S(label, *parts):
    framed = b"".join(u32(len(part)) + part for part in parts)
    return int.from_bytes(sha512(f"pbem v1 {label}\0".encode() + framed).digest(), "little") % ORDER


def P(label, data):
    return total([(8, next(filter(None, (decode(H(label, u32(a), data)) for a in count()))))])


def pieces(data):
    return [data[start : start + 32] for start in range(0, len(data), 32)]


def is_right(purpose, author, statement, proof, equations):
    """Each equation is its total, and the terms of its sum by the index of their secret."""
    c, *s = (int.from_bytes(piece, "little") for piece in pieces(proof))
    R = [total([(c, T), *((s[i], B) for i, B in terms)]) for T, terms in equations]
    return c == S(purpose, *author, statement, encode(*R))


G = decode(bytes.fromhex("58" + "66" * 31))


def test_the_first_shuffle_of_a_deck():
    pair = Pair()
    player, author = pair.player(0), (pair.table.match, pair.table.signing_keys[0])
    player.act(acts.Declare("Two", (Face("A"), Face("B"))))
    _, shuffle = acts.read_acts(player.finish().acts)

    K = add(*map(decode, pair.table.keys))
    B = [add(P("card", pair.table.match + H("deck", b"Two") + u32(i)), K) for i in range(2)]
    new = list(map(decode, pieces(shuffle.masks)))
    C1, C2, *chain = map(decode, pieces(shuffle.proof[:128]))
    H0, H1, H2 = (P("card generator", u32(i)) for i in range(3))
    s = encode(K, G, B[0], G, B[1], *new, C1, C2)
    u = [S("card weight", S("card weights", *author, s).to_bytes(32, "little"), u32(j)) for j in range(2)]
    equations = [
        (total([(1, C1), (1, C2), (-1, H1), (-1, H2)]), [(0, G)]),
        (total([(1, chain[1]), (-prod(u), H0)]), [(1, G)]),
        (total(zip(u, (C1, C2), strict=True)), [(2, G), (4, H1), (5, H2)]),
        (total([(sum(u), G)]), [(3, total([(-1, G)])), (4, new[0]), (5, new[2])]),
        (total(zip(u, B, strict=True)), [(3, total([(-1, K)])), (4, new[1]), (5, new[3])]),
        (chain[0], [(6, G), (4, H0)]),
        (chain[1], [(7, G), (5, chain[0])]),
    ]
    assert is_right("card shuffle", author, s + encode(*chain), shuffle.proof[128:], equations)


def test_the_share_that_plays_a_card():
    pair = Pair(hand=1)
    player, author = pair.player(1), (pair.table.match, pair.table.signing_keys[1])
    (A, B), X = map(decode, pair.deck.piles["hand1"][0].mask), decode(pair.table.keys[1])
    player.move(player.table.decks["D"], "play", "hand1", [0])
    (move,), face = player.acts, player.table.decks["D"].piles["discards"][0].face

    share = decode(move.shares)
    assert is_right(
        "card shares", author, encode(X, A, B, share), move.proof, [(X, [(0, G)]), (share, [(0, A)])]
    )
    assert add(P("card", pair.table.match + H("deck", b"D") + u32(face)), share) == B
