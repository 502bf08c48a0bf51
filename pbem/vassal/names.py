"""The file names of a module's pictures."""

from hashlib import sha256

from pbem.engine.pack import Card, Unit
from pbem.files import slug


def picture(kind: str, id: str) -> str:
    """Safe on any system, and different for ids that differ only in odd letters."""
    return f"{kind}-{slug(id)}-{sha256(id.encode()).hexdigest()[:6]}.png"


def face_picture(unit: Unit, face: int) -> str:
    """Troops that are bought from a list share their profile's."""
    kind = {0: "unit", 1: "back"}.get(face, f"face{face + 1}")
    return picture(kind, unit.extra.get("profile", unit.id))


def card_picture(card: Card) -> str:
    return picture("card", f"{card.deck}\n{card.title}")


def card_back_picture(deck: str) -> str:
    return picture("deck", deck)
