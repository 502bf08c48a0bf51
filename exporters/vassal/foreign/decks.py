"""The decks that a module defines: each card's title, and the picture of its face."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from exporters.vassal.archive import Archive
from exporters.vassal.foreign.buildfile import Element, descendants
from exporters.vassal.foreign.module import read_module
from exporters.vassal.foreign.words import one_line, plain

_LONGEST_TITLE = 160
_LONGEST_DEFINITION = 100_000
_MOST_PROTOTYPES = 50
_LARGEST_PICTURE = 16 * 2**20
_FIELD_END = re.compile(r"[;,\t/\\]")
_PROTOTYPE = re.compile(r"prototype;((?:[^;\t/\\]|\\+[/;])+)")


@dataclass(frozen=True, slots=True)
class ModuleCard:
    title: str
    picture: str
    """The name of one of the module's images, or nothing."""


def read_decks(path: Path) -> dict[str, list[ModuleCard]]:
    """Those that begin with cards. Cards that share a title but not a picture get the picture's name."""
    root = read_module(path).xml
    with Archive(path) as archive:
        images = {name.removeprefix("images/") for name in archive.names if name.startswith("images/")}
    prototypes = {each.get("name", ""): each.text or "" for each in descendants(root, "PrototypeDefinition")}
    decks: dict[str, list[ModuleCard]] = {}
    for pile in descendants(root, "DrawPile"):
        if slots := list(descendants(pile, "CardSlot")):
            name = base = one_line(pile.get("name", ""), 50) or "Deck"
            for number in range(2, len(decks) + 2):
                name = f"{base} {number}" if name in decks else name
            decks[name] = _cards(slots, prototypes, images)
    pictures = Counter(card.title for card in {card for cards in decks.values() for card in cards})
    return {
        name: [_told_apart(card) if pictures[card.title] > 1 else card for card in cards]
        for name, cards in decks.items()
    }


def read_picture(path: Path, picture: str) -> bytes | None:
    with Archive(path) as archive:
        name = f"images/{picture}"
        return archive.read(name, _LARGEST_PICTURE) if name in archive.names else None


def _cards(slots: list[Element], prototypes: dict[str, str], images: set[str]) -> list[ModuleCard]:
    """A card's face is the image of its own that the fewest of its deck use: they all have the back."""
    used = [images_of(slot.text or "", prototypes, images) for slot in slots]
    users = Counter(image for own in used for image in own)
    cards = []
    for number, (slot, own) in enumerate(zip(slots, used, strict=True), 1):
        picture = min(own, key=users.__getitem__, default="")
        title = plain(slot.get("entryName", ""), _LONGEST_TITLE) or _stem(picture) or f"Card {number}"
        cards.append(ModuleCard(title, picture))
    return cards


def images_of(definition: str, prototypes: dict[str, str], images: set[str]) -> list[str]:
    """The basic piece's first, then those of its other traits, then those of its prototypes."""
    definitions = [definition]
    named: set[str] = set()
    for text in definitions:
        for name in _PROTOTYPE.findall(text[:_LONGEST_DEFINITION]):
            if name not in named and len(named) < _MOST_PROTOTYPES:
                named.add(name)
                definitions.append(prototypes.get(name.replace("\\", ""), ""))
    fields = (
        field for text in definitions for field in reversed(_FIELD_END.split(text[:_LONGEST_DEFINITION]))
    )
    return list(dict.fromkeys(field for field in fields if field and field in images and len(field) <= 254))


def _told_apart(card: ModuleCard) -> ModuleCard:
    return ModuleCard(f"{card.title} [{_stem(card.picture)}]", card.picture) if card.picture else card


def _stem(picture: str) -> str:
    return one_line(PurePosixPath(picture).stem, 80)
