"""Shuffling a deck of 110 cards, checking the shuffle, and dealing from it."""

import base64
import os
import time
from collections.abc import Callable
from typing import TypeVar

from pbem.protocol.cards.group import BASE, random_scalar, times
from pbem.protocol.cards.masks import Mask, check_shares, face_point, give_shares, read_masks
from pbem.protocol.cards.proofs import Author
from pbem.protocol.cards.shuffle import check_shuffle, shuffle

CARDS = 110
HAND = 8
RUNS = 5

T = TypeVar("T")


def run() -> None:
    author, secret = Author(os.urandom(32), os.urandom(32)), random_scalar()
    key = times(secret, BASE)
    fresh = [Mask.of(face_point(author.match, "deck", face), key) for face in range(CARDS)]
    pile = read_masks(shuffle(author, key, fresh)[0], CARDS)  # The first shuffle of a deck is the cheaper.
    print(f"{'':24}{'seconds of CPU':>16}{'KB as signed':>14}")
    masks, proof = _measure(f"shuffle {CARDS} cards", lambda: shuffle(author, key, pile))
    _measure("check that", lambda: check_shuffle(author, key, pile, masks, proof))
    hand = read_masks(masks, CARDS)[:HAND]
    shares, share_proof = _measure(f"give {HAND} shares", lambda: give_shares(author, secret, hand))
    _measure("check those", lambda: check_shares(author, key, hand, shares, share_proof))


def _measure(name: str, work: Callable[[], T]) -> T:
    seconds = []
    for _ in range(RUNS):
        start = time.process_time()
        made = work()
        seconds.append(time.process_time() - start)
    size = f"{len(base64.b64encode(b''.join(made))) / 1000:14.1f}" if isinstance(made, tuple) else ""
    print(f"{name:24}{min(seconds):16.3f}{size}")
    return made
