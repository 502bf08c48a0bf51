"""A player's key for the cards of one match."""

from pbem.protocol.cards.group import BASE, Point, hash_to_scalar, read_points, times
from pbem.protocol.cards.proofs import Author, Claim
from pbem.protocol.faults import Foul
from pbem.protocol.keys import Secret
from pbem.protocol.messages import CardKey, Player


def card_secret(secret: Secret, nonce: bytes) -> int:
    """`nonce` is that of the dice in the player's invitation or acceptance, so each match has its own."""
    return hash_to_scalar(b"card secret", secret.derive(b"cards " + nonce))


def card_key(secret: Secret, nonce: bytes) -> CardKey:
    scalar = card_secret(secret, nonce)
    key = times(scalar, BASE)
    return CardKey(key, key_claim(secret.keys.signing, nonce, key).prove([scalar]))


def check_card_key(player: Player) -> None:
    """Without the proof, the second player could pick a key that cancels the first's, and read every card."""
    assert player.cards
    (key,) = read_points(player.cards.key, 1)
    if not key_claim(player.keys.signing, player.dice.nonce, key).is_proved([key], player.cards.proof):
        raise Foul("false-key", "The key for cards comes without proof that its author knows its secret.")


def key_claim(signing_key: bytes, nonce: bytes, key: Point) -> Claim:
    """The match has no id yet, and the dice nonce stands for it."""
    return Claim(b"card key", Author(nonce, signing_key), key, [{0: BASE}])
