"""The cards of a match record, checked by docs/protocol-cards.md alone. check_record.py reads this file.

Its arithmetic is plain Python, and owes nothing to the library that pbem uses.
"""

import re
from base64 import b64decode
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, reduce
from hashlib import sha256, sha512
from itertools import count
from math import prod
from typing import Any, NamedTuple

Json = dict[str, Any]


def need(condition: object, reason: str = "illegal-card") -> None:
    if not condition:
        raise AssertionError(reason)


def u32(number: int) -> bytes:
    return number.to_bytes(4)


def digest(label: str, *parts: bytes) -> bytes:
    return sha256(f"pbem v1 {label}\0".encode() + b"".join(parts)).digest()


# The group. A point is its 32 bytes, and is worked on in extended coordinates.

FIELD = 2**255 - 19
ORDER = 2**252 + 27742317777372353535851937790883648493
D = -121665 * pow(121666, -1, FIELD) % FIELD
G = bytes.fromhex("58" + "66" * 31)
IDENTITY = (1).to_bytes(32, "little")

Extended = tuple[int, int, int, int]
Mask = tuple[bytes, bytes]
Equation = tuple[bytes, list[tuple[int, bytes]]]
"""A total, and the terms of its sum: each the index of a secret, and a point."""


@cache
def decode(point: bytes) -> Extended | None:
    y, sign = int.from_bytes(point, "little") % 2**255, point[31] >> 7
    square = (y * y - 1) * pow(D * y * y + 1, -1, FIELD) % FIELD
    root = pow(square, (FIELD + 3) // 8, FIELD)
    for x in (root, root * pow(2, (FIELD - 1) // 4, FIELD) % FIELD):
        if x * x % FIELD == square:
            x = x if x % 2 == sign else FIELD - x
            return x, y, 1, x * y % FIELD
    return None


def add(first: Extended, second: Extended) -> Extended:
    (x1, y1, z1, t1), (x2, y2, z2, t2) = first, second
    a, b, c, d = (y1 - x1) * (y2 - x2), (y1 + x1) * (y2 + x2), 2 * D * (t1 * t2 % FIELD), 2 * z1 * z2
    e, f, g, h = (b - a) % FIELD, (d - c) % FIELD, (d + c) % FIELD, (b + a) % FIELD
    return e * f % FIELD, g * h % FIELD, f * g % FIELD, e * h % FIELD


@cache
def total(*terms: tuple[int, bytes]) -> bytes:
    """The sum of scalars times points. `ORDER` is not reduced, so that it can test a point."""
    bases = [(k % ORDER if k < 0 else k, base) for k, point in terms if (base := decode(point))]
    point: Extended = (0, 1, 1, 0)
    for bit in reversed(range(max(k for k, _ in bases).bit_length())):
        point = reduce(add, (base for k, base in bases if k >> bit & 1), add(point, point))
    x, y = (coordinate * pow(point[2], -1, FIELD) % FIELD for coordinate in point[:2])
    return (y + (x % 2 << 255)).to_bytes(32, "little")


def plus(*points: bytes) -> bytes:
    return total(*((1, point) for point in points))


def negative(point: bytes) -> bytes:
    return point[:31] + bytes([point[31] ^ 0x80])


def pieces(data: bytes, number: int) -> list[bytes]:
    need(len(data) == 32 * number, "malformed")
    return [data[start : start + 32] for start in range(0, len(data), 32)]


def read_points(data: bytes, number: int) -> list[bytes]:
    points = pieces(data, number)
    for point in points:
        is_canonical = decode(point) and total((1, point)) == point
        need(is_canonical and point != IDENTITY and total((ORDER, point)) == IDENTITY, "bad-point")
    return points


def read_masks(data: bytes, number: int) -> list[Mask]:
    points = read_points(data, 2 * number)
    return list(zip(points[::2], points[1::2], strict=True))


def joined(masks: Iterable[Mask]) -> bytes:
    return b"".join(a + b for a, b in masks)


def to_scalar(label: str, *parts: bytes) -> int:
    framed = b"".join(u32(len(part)) + part for part in parts)
    return int.from_bytes(sha512(f"pbem v1 {label}\0".encode() + framed).digest(), "little") % ORDER


@cache
def to_point(label: str, data: bytes) -> bytes:
    return total((8, next(filter(decode, (digest(label, u32(a), data) for a in count())))))


# Proofs


class Prover(NamedTuple):
    match: bytes
    author: bytes
    key: bytes

    def proves(self, purpose: str, statement: bytes, proof: bytes, equations: list[Equation]) -> bool:
        secrets = 1 + max(index for _, terms in equations for index, _ in terms)
        c, *s = scalars = [int.from_bytes(piece, "little") for piece in pieces(proof, 1 + secrets)]
        need(max(scalars) < ORDER, "malformed")
        sums = (total((c, t), *((s[index], base) for index, base in terms)) for t, terms in equations)
        return c == to_scalar(purpose, self.match, self.author, statement, b"".join(sums))

    def check_key(self, proof: bytes) -> None:
        read_points(self.key, 1)
        need(self.proves("card key", self.key, proof, [(self.key, [(0, G)])]), "false-key")

    def shares(self, masks: list[Mask], data: bytes, proof: bytes) -> list[bytes]:
        shares = read_points(data, len(masks))
        equations = [(self.key, [(0, G)])]
        equations += [(share, [(0, a)]) for share, (a, _) in zip(shares, masks, strict=True)]
        need(self.proves("card shares", self.key + joined(masks) + data, proof, equations), "false-share")
        return shares

    def rekeyed(self, key: bytes, old: list[Mask], data: bytes, proof: bytes) -> list[Mask]:
        new, equations = read_masks(data, len(old)), [(self.key, [(0, G)])]
        for r, ((a, b), (new_a, new_b)) in enumerate(zip(old, new, strict=True), 1):
            equations += [(new_a, [(r, G)]), (plus(new_b, negative(b)), [(r, key), (0, negative(a))])]
        need(self.proves("card rekey", self.key + key + joined(old) + data, proof, equations), "false-share")
        return new

    def shuffled(self, key: bytes, old: list[Mask], data: bytes, proof: bytes) -> list[Mask]:
        n = len(old)
        new, points = read_masks(data, n), read_points(proof[: 64 * n], 2 * n)
        first, *generators = (to_point("card generator", u32(i)) for i in range(n + 1))
        commitments, chain = points[:n], [first, *points[n:]]
        s = key + joined(old) + data + b"".join(commitments)
        seed = to_scalar("card weights", self.match, self.author, s).to_bytes(32, "little")
        u = [to_scalar("card weight", seed, u32(j)) for j in range(n)]

        def weighed(before: Iterable[bytes], blind: tuple[int, bytes], after: Iterable[bytes]) -> Equation:
            return total(*zip(u, before, strict=True)), [blind, *enumerate(after, 4)]

        equations = [
            (plus(*commitments, *map(negative, generators)), [(0, G)]),
            (total((1, chain[n]), (-prod(u), first)), [(1, G)]),
            weighed(commitments, (2, G), generators),
            weighed((a for a, _ in old), (3, negative(G)), (a for a, _ in new)),
            weighed((b for _, b in old), (3, negative(key)), (b for _, b in new)),
            *((chain[i + 1], [(4 + n + i, G), (4 + i, chain[i])]) for i in range(n)),
        ]
        need(
            self.proves("card shuffle", s + b"".join(chain[1:]), proof[64 * n :], equations), "false-shuffle"
        )
        return new


# The table

PILES = ("stock", "discards", "removed", "hand0", "hand1", "table0", "table1")
REPLIES = {"relock", "rekey", "shuffle", "shares", "decline"}
MOVES = {  # From, to, and whether it may be face down.
    "play": (("hand", "table"), "discards", False),
    "lay": (("hand",), "table", True),
    "discard": (("hand", "table", "stock"), "discards", True),
    "remove": (("hand", "table", "discards"), "removed", True),
    "show": (("hand", "table", "discards", "removed"), "", False),
    "give": (("hand",), "other hand", False),
    "take": (("other hand", "table", "discards", "removed", "stock"), "hand", True),
    "return": (("hand", "table", "discards", "removed"), "stock", True),
}
WANTS = {  # From, to, and whether both become readers.
    "draw": ("stock", "hand", False),
    "look": ("stock", "stock", False),
    "flip": ("stock", "discards", True),
    "take-random": ("other hand", "hand", True),
    "discard-random": ("hand", "discards", True),
}
BOTH: frozenset[int] = frozenset((0, 1))
NOBODY: frozenset[int] = frozenset()

Die = Callable[[int, int], int]
"""From a die's number and its faces, what it shows."""
Slot = tuple[str, int]


def pile_of(word: str, seat: int) -> str:
    return {"hand": f"hand{seat}", "table": f"table{seat}", "other hand": f"hand{1 - seat}"}.get(word, word)


@dataclass(frozen=True)
class Card:
    face: int | None = None
    mask: Mask = (b"", b"")
    locks: frozenset[int] = NOBODY
    readers: frozenset[int] = NOBODY
    demands: dict[int, tuple[str, int]] = field(default_factory=dict)
    """For each seat that owes a share of it, a pile and a height."""

    def read_by(self, readers: Iterable[int], pile: str, height: int = 0) -> "Card":
        readers = frozenset(readers)
        debtors = (seat for seat in self.locks if 1 - seat in readers)
        demands = {seat: self.demands.get(seat, (pile, height)) for seat in debtors}
        return replace(self, readers=readers, demands=demands) if self.locks else self


class Request(NamedTuple):
    want: str
    seat: int
    cards: int
    rolling: bool = False

    @property
    def source(self) -> str:
        return pile_of(WANTS[self.want][0], self.seat)


@dataclass
class Deck:
    name: str
    owner: int | None
    titles: tuple[str, ...] = ()
    piles: dict[str, list[Card]] = field(default_factory=lambda: {pile: [] for pile in PILES})
    unshuffled: frozenset[int] = NOBODY
    requests: tuple[Request, ...] = ()
    pinned: int = 0

    def __getitem__(self, slot: Slot) -> Card:
        return self.piles[slot[0]][slot[1]]

    def __setitem__(self, slot: Slot, card: Card) -> None:
        self.piles[slot[0]][slot[1]] = card

    @property
    def holders(self) -> frozenset[int]:
        return BOTH if self.owner is None else frozenset((self.owner,))

    def copy(self) -> "Deck":
        return replace(self, piles={pile: list(cards) for pile, cards in self.piles.items()})

    def slots(self, piles: Sequence[str] = PILES) -> list[Slot]:
        return [(pile, place) for pile in piles for place in range(len(self.piles[pile]))]

    def owed_by(self, seat: int) -> list[Slot]:
        return [slot for slot in self.slots() if seat in self[slot].demands]

    def owes_shuffle(self, seat: int) -> bool:
        is_readable = all(1 - seat not in card.locks for card in self.piles["stock"])
        return seat in self.unshuffled and (self.owner is None or is_readable)

    def take_out(self, slots: Sequence[Slot]) -> list[Card]:
        cards = [self[slot] for slot in slots]
        for pile, place in sorted(slots, reverse=True):
            del self.piles[pile][place]
        return cards

    def pin(self, number: int) -> None:
        if self.owner is not None and not self.unshuffled:
            self.pinned = max(self.pinned + number, 0)

    def check_still(self, pile: str) -> None:
        need(all(request.source != pile for request in self.requests))


class Sighting(NamedTuple):
    deck: str
    mask: Mask
    pile: str
    card: Card


class Moment(NamedTuple):
    sequence: int
    decks: dict[str, Deck]
    sightings: Sequence[Sighting] = ()


class Turn:
    """One player's acts, on a copy of the table."""

    def __init__(self, table: "Table", seat: int, body: Json) -> None:
        self.table, self.seat, self.body, self.prover = table, seat, body, table.provers[seat]
        self.decks = {name: deck.copy() for name, deck in table.decks.items()}
        self.allowances = dict(table.allowances)
        self.facts: list[Json] = []
        self.sightings: list[Sighting] = []
        self.moments: list[Moment] = []

    def batch(self, batch: Json | None, *, is_own: bool) -> None:
        acts, facts = (batch["acts"], batch["facts"]) if batch else ([], [])
        words = [act["act"] for act in acts]
        need(not is_own or set(words) <= REPLIES)
        for index, act in enumerate(acts):
            if is_own and act["act"] == "decline" and "decline" not in words[:index]:
                self.keep_moment()
            need((act["deck"] in self.decks) != (act["act"] == "declare"))
            deck = self.decks.setdefault(act["deck"], Deck(act["deck"], act.get("owner")))
            getattr(self, f"act_{act['act']}")(deck, act)
            self.serve(deck)
        owes = (deck.owes_shuffle(self.seat) or deck.owed_by(self.seat) for deck in self.decks.values())
        need(not any(owes), "cards-owed")
        need(self.facts == [{"count": 0, "pile": "", "titles": []} | fact for fact in facts], "false-card")
        self.facts = []
        self.keep_moment()

    def keep_moment(self) -> None:
        decks = {name: deck.copy() for name, deck in self.decks.items()}
        self.moments.append(Moment(self.body["sequence"], decks, self.sightings))
        self.sightings = []

    def tell(self, kind: str, deck: Deck, number: int, pile: str = "", **more: object) -> None:
        fact = {"kind": kind, "seat": self.seat, "deck": deck.name, "count": number, "pile": pile}
        self.facts.append(fact | {"titles": []} | more)

    # Decks

    def act_declare(self, deck: Deck, act: Json) -> None:
        need(all(prover.key for prover in self.table.provers) and deck.owner in (None, 0, 1))
        need(len({name.casefold() for name in self.decks}) == len(self.decks) <= 40)
        self.new_cards(deck, act)
        self.tell("declare", deck, len(act["faces"]), "" if deck.owner is None else f"hand{deck.owner}")

    def act_add(self, deck: Deck, act: Json) -> None:
        self.tell("add", deck, len(act["faces"]), titles=self.new_cards(deck, act))

    def new_cards(self, deck: Deck, act: Json) -> list[str]:
        first, titles = len(deck.titles), [face["title"] for face in act["faces"]]
        for name in (deck.name, *titles):
            need(name == " ".join(name.split()) and not re.search(r"[\x00-\x1f\x7f-\x9f]", name))
        deck.titles += tuple(titles)
        need(len(deck.titles) <= 500 and sum(len(each.titles) for each in self.decks.values()) <= 2000)
        self.restock(deck, [Card(face) for face in range(first, len(deck.titles))], "stock")
        return titles

    def act_reshuffle(self, deck: Deck, act: Json) -> None:
        cards = deck.take_out(deck.slots(["discards"] if act["with_discards"] else []))
        self.restock(deck, cards, "discards")
        need(deck.piles["stock"])
        self.tell("reshuffle", deck, len(cards))

    def restock(self, deck: Deck, cards: list[Card], source: str) -> None:
        deck.check_still("stock")
        stock, readers = deck.piles["stock"] + cards, NOBODY if deck.owner is None else deck.holders
        need(all(1 - self.seat not in card.demands for card in stock))
        deck.piles["stock"] = [card.read_by(readers, source) for card in stock]
        deck.unshuffled, deck.pinned = deck.holders, 0

    def act_allow(self, deck: Deck, act: Json) -> None:
        need(deck.owner is None and act["recipient"] == 1 - self.seat)
        self.allowances[self.seat, deck.name] = act["count"]
        self.tell("allow", deck, act["count"])

    # Requests

    def act_ask(self, deck: Deck, act: Json) -> None:
        request = Request(act["want"], act["seat"], act["count"])
        need(request.cards > 0 and request.seat in BOTH, "malformed")
        need(request.seat == self.seat or request.want == "draw")
        need(request.source != "stock" or request.seat in deck.holders)
        earlier = (each for each in deck.requests if each.source == request.source and each.want != "look")
        left = len(deck.piles[request.source]) - sum(each.cards for each in earlier)
        need(request.cards <= left, "too-few-cards")
        deck.requests += (request,)
        self.tell(f"ask-{request.want}", deck, request.cards, seat=request.seat)

    def pick(self, die: Die) -> None:
        numbers = count()
        for deck in self.decks.values():
            self.serve(deck, lambda faces: die(next(numbers), faces))

    def serve(self, deck: Deck, roll: Callable[[int], int] | None = None) -> None:
        while deck.requests and not deck.unshuffled:
            request = deck.requests[0]
            left = deck.slots([request.source])
            fixed = 0 if request.source != "stock" else len(left) if deck.owner is None else deck.pinned
            if request.cards == len(left) and request.want not in ("look", "flip"):
                fixed = len(left)
            if request.cards > fixed and not (roll and request.rolling):
                return
            taken = [left.pop(0) for _ in range(min(fixed, request.cards))]
            while roll and len(taken) < request.cards:
                taken.append(left.pop(roll(len(left)) - 1))
            deck.requests = deck.requests[1:]
            self.deliver(deck, request, taken)

    def deliver(self, deck: Deck, request: Request, slots: list[Slot]) -> None:
        (_, to, is_for_both), size = WANTS[request.want], len(deck.piles[request.source])
        target, readers = pile_of(to, request.seat), BOTH if is_for_both else {request.seat}
        cards = [
            card.read_by(card.readers | readers, request.source, size - before)
            for before, card in enumerate(deck.take_out(slots))
        ]
        deck.piles[target] = cards + deck.piles[target] if target == "stock" else deck.piles[target] + cards
        if request.source == "stock" and deck.owner is not None:
            deck.pin(max(len(cards) - deck.pinned, 0) if target == "stock" else -len(cards))
            self.sightings += (Sighting(deck.name, card.mask, target, card) for card in cards if card.locks)
        self.tell(request.want, deck, len(cards), seat=request.seat)

    def act_decline(self, deck: Deck, _: Json) -> None:
        demands = {slot: deck[slot].demands[self.seat] for slot in deck.owed_by(self.seat)}
        need(demands or deck.requests)
        counts = [("decline", sum(home == pile for home, _ in demands.values()), pile) for pile in PILES]
        counts.append(("decline-knowing", sum(1 - self.seat not in deck[s].locks for s in demands), ""))
        counts.append(("decline-waiting", sum(request.cards for request in deck.requests), ""))
        for kind, number, pile in counts:
            if number:
                self.tell(kind, deck, number, pile)
        deck.requests = ()
        for slot in demands:
            deck[slot] = deck[slot].read_by(deck[slot].readers - {1 - self.seat}, slot[0])
        away = sorted((s for s in demands if demands[s][0] != s[0]), key=lambda slot: -demands[slot][1])
        on_top: list[Card] = []
        for slot, card in zip(away, deck.take_out(away), strict=True):
            (on_top if demands[slot][0] == "stock" else deck.piles[demands[slot][0]]).append(card)
        deck.piles["stock"][:0] = on_top
        deck.pin(len(on_top))

    # Moves, shares and shuffles

    def act_move(self, deck: Deck, act: Json) -> None:
        (sources, to, may_be_face_down), pile, seat = MOVES[act["verb"]], act["pile"], self.seat
        need(pile in (pile_of(source, seat) for source in sources))
        need(may_be_face_down or not act.get("face_down"))
        slots = [(pile, place) for place in act["places"]]
        need(len(set(slots)) == len(slots) and set(slots) <= set(deck.slots()), "not-held")
        need(all(1 - seat not in deck[slot].locks for slot in slots), "not-held")
        if pile == "stock":
            is_pinned = deck.owner == seat and max(act["places"]) < deck.pinned
            need(not deck.unshuffled and (deck.owner is None or is_pinned), "not-held")
        if hidden := [slot for slot in slots if deck[slot].locks and not act.get("face_down")]:
            self.unlock(deck, hidden, act)
        else:
            need(not (act.get("shares") or act.get("proof")), "malformed")
        self.tell(act["verb"], deck, len(slots), pile, titles=self.known(deck, slots))
        if target := pile_of(to, seat):
            deck.check_still(pile)
            deck.check_still(target)
            deck.pin(-len(slots) if pile == "stock" else 0)
            if target == "stock":
                self.restock(deck, deck.take_out(slots), pile)
            else:
                deck.piles[target] += deck.take_out(slots)

    def act_shares(self, deck: Deck, act: Json) -> None:
        need(slots := deck.owed_by(self.seat))
        if self.body.get("link_only"):
            other, left = 1 - self.seat, self.allowances.get((self.seat, deck.name), 0) - len(slots)
            are_dealt = all(slot[0] == f"hand{other}" and deck[slot].readers == {other} for slot in slots)
            need(are_dealt and left >= 0, "not-allowed")
            self.allowances[self.seat, deck.name] = left
        unseen = {slot: deck[slot].mask for slot in slots if deck[slot].locks == BOTH}
        self.unlock(deck, slots, act)
        self.sightings += (Sighting(deck.name, mask, slot[0], deck[slot]) for slot, mask in unseen.items())
        self.tell("shares", deck, len(slots))
        for pile in PILES:
            if titles := self.known(deck, [slot for slot in slots if slot[0] == pile]):
                self.tell("turn-up", deck, len(titles), pile, titles=titles)

    def unlock(self, deck: Deck, slots: list[Slot], act: Json) -> None:
        for slot, share in self.shares(deck, slots, act):
            card = deck[slot]
            bare = card.mask[0], plus(card.mask[1], negative(share))
            if locks := card.locks - {self.seat}:
                deck[slot] = replace(card, mask=bare, locks=locks).read_by(card.readers, slot[0])
            else:
                deck[slot] = Card([self.point(deck, i) for i in range(len(deck.titles))].index(bare[1]))

    def act_relock(self, deck: Deck, act: Json) -> None:
        for slot, share in self.shares(deck, self.half_locked(deck, 1 - self.seat), act):
            deck[slot] = Card(None, (deck[slot].mask[0], plus(deck[slot].mask[1], share)), BOTH)

    def act_rekey(self, deck: Deck, act: Json) -> None:
        slots = self.half_locked(deck, self.seat)
        old = [deck[slot].mask for slot in slots]
        new = self.prover.rekeyed(self.key_of(BOTH), old, b64decode(act["masks"]), b64decode(act["proof"]))
        for slot, mask in zip(slots, new, strict=True):
            deck[slot] = Card(None, mask, BOTH)

    def act_shuffle(self, deck: Deck, act: Json) -> None:
        seat, pile = self.seat, act["pile"]
        if pile == "stock":
            slots, locks = deck.slots([pile]), deck.holders
            need(deck.owes_shuffle(seat) and all(deck[slot].locks in (locks, NOBODY) for slot in slots))
            deck.unshuffled -= {seat}
        else:
            slots = [slot for slot in deck.slots([pile]) if 1 - seat not in deck[slot].locks]
            need(pile == f"hand{seat}" and slots and all(seat not in deck[slot].demands for slot in slots))
            deck.check_still(pile)
            locks = frozenset((seat,))
        key, cards = self.key_of(locks), [deck[slot] for slot in slots]
        old = [
            card.mask if card.face is None else (G, plus(self.point(deck, card.face), key)) for card in cards
        ]
        new = self.prover.shuffled(key, old, b64decode(act["masks"]), b64decode(act["proof"]))
        for slot, mask in zip(slots, new, strict=True):
            deck[slot] = Card(None, mask, locks, NOBODY if locks == BOTH else locks)
        self.tell("shuffle", deck, len(slots), pile)

    def half_locked(self, deck: Deck, seat: int) -> list[Slot]:
        slots = [slot for slot in deck.slots(["stock"]) if deck[slot].locks == {seat}]
        need(slots and deck.owner is None and deck.owes_shuffle(self.seat))
        return slots

    def shares(self, deck: Deck, slots: list[Slot], act: Json) -> Iterator[tuple[Slot, bytes]]:
        data, proof = (b64decode(act.get(name, "")) for name in ("shares", "proof"))
        return zip(slots, self.prover.shares([deck[slot].mask for slot in slots], data, proof), strict=True)

    def known(self, deck: Deck, slots: list[Slot]) -> list[str]:
        return [deck.titles[face] for slot in slots if (face := deck[slot].face) is not None]

    def point(self, deck: Deck, face: int) -> bytes:
        return to_point("card", self.prover.match + digest("deck", deck.name.encode()) + u32(face))

    def key_of(self, seats: Iterable[int]) -> bytes:
        return plus(*(self.table.provers[seat].key for seat in seats))


class Table:
    def __init__(self, match: bytes, players: list[Json]) -> None:
        self.provers: list[Prover] = []
        for player in players:
            author, cards = b64decode(player["keys"]["signing"]), player.get("cards")
            self.provers.append(prover := Prover(match, author, b64decode(cards["key"]) if cards else b""))
            if cards:
                prover._replace(match=b64decode(player["dice"]["nonce"])).check_key(b64decode(cards["proof"]))
        self.decks: dict[str, Deck] = {}
        self.allowances: dict[tuple[int, str], int] = {}
        self.moments: list[Moment] = []

    def turn(self, seat: int, body: Json, die: Die | None) -> None:
        """A turn that fails changes nothing."""
        batches = [body.get("cards"), *(step["cards"] for step in body.get("steps", []) if step.get("cards"))]
        acts = [act for batch in batches if batch for act in batch["acts"]]
        shuffled = sum(len(b64decode(act["masks"])) // 64 for act in acts if act["act"] == "shuffle")
        need(len(batches) <= 500 and len(acts) <= 2000 and shuffled <= 6000, "too-large")
        turn = Turn(self, seat, body)
        if die:
            turn.pick(die)
        for index, batch in enumerate(batches):
            turn.batch(batch, is_own=index == 0)
        self.decks, self.allowances = turn.decks, turn.allowances
        self.moments += turn.moments
        self.set_rolling(bool(body.get("draw") or body.get("keeper_draw")))

    def set_rolling(self, has_draw: bool) -> None:
        for deck in self.decks.values():
            rolling = has_draw and not deck.unshuffled
            deck.requests = tuple(request._replace(rolling=rolling) for request in deck.requests)

    def undo(self, first: int, amendment: int) -> None:
        """Both are numbers of messages."""
        if moments := [moment for moment in self.moments if moment.sequence >= first]:
            self.decks = {name: deck for name in self.decks if (deck := undone(name, moments))}
            self.allowances = {key: left for key, left in self.allowances.items() if key[1] in self.decks}
            self.set_rolling(False)
        self.moments.append(Moment(amendment, {name: deck.copy() for name, deck in self.decks.items()}))

    def report(self) -> Iterator[str]:
        for name, deck in self.decks.items():
            sizes = ", ".join(f"{pile} {len(cards)}" for pile, cards in deck.piles.items() if cards)
            yield f"Deck {name!a}, proved: {sizes}."


def undone(name: str, moments: list[Moment]) -> Deck | None:
    index = len(moments) - 1
    sightings: list[Sighting] = []
    while index:
        since = [sighting for sighting in moments[index].sightings if sighting.deck == name] + sightings
        before = moments[index - 1].decks.get(name, Deck(name, None))
        held = {before[slot].mask for slot in before.slots() if slot[0] != "stock" or not before.unshuffled}
        if any(sighting.mask not in held for sighting in since):
            break
        index, sightings = index - 1, since
    if name not in moments[index].decks:
        return None
    deck = moments[index].decks[name].copy()
    for sighting in sightings:
        deck.requests = ()
        for pile, place in [slot for slot in deck.slots() if deck[slot].mask == sighting.mask]:
            is_own_stock = pile == "stock" and deck.owner is not None
            if pile == sighting.pile and not (is_own_stock and place >= deck.pinned):
                deck[pile, place] = sighting.card
                continue
            deck.take_out([(pile, place)])
            deck.pin(-1 if is_own_stock and place < deck.pinned else 0)
            if sighting.pile == "stock":
                deck.piles["stock"].insert(deck.pinned, sighting.card)
                deck.pin(1)
            else:
                deck.piles[sighting.pile].append(sighting.card)
    return deck
