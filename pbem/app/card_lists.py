"""Where a deck's cards come from: a list of titles, or the decks of the match's module."""

from collections.abc import Sequence
from difflib import get_close_matches
from pathlib import Path

from pbem.app.card_table import HeldCard
from pbem.app.pack_cards import draw_card, pack_decks
from pbem.errors import PbemError
from pbem.files import decode_text, read_file, slug, write_file
from pbem.match.match import Match
from pbem.next_steps import Action
from pbem.protocol.cards.table import LONGEST_TITLE, MOST_CARDS, Face, is_plain_name
from pbem.rules import is_on_foreign_module
from pbem.vassal.unreadable import reading_module

_LARGEST_LIST = 2**20
_DOCUMENTS = (b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"%PDF")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg")


def read_faces(
    match: Match, file: Path | None, module_decks: Sequence[str], module: Path | None
) -> list[Face]:
    """The file's cards, then those of each deck named. `module` is the player's copy, if it has moved."""
    faces = _listed(file) if file else []
    if module_decks or not file:
        faces += _from_module(match, module_decks, module)
    if len(faces) > MOST_CARDS:
        raise PbemError(
            f"That is {len(faces):,} cards, and a deck has at most {MOST_CARDS}.",
            "Make several decks of them.",
            reason="too-large",
        )
    return faces


def leave_out(faces: Sequence[Face], titles: Sequence[str]) -> list[Face]:
    """Without one card of each title."""
    kept = list(faces)
    for title in titles:
        asked = " ".join(title.split()).casefold()
        face = next((face for face in kept if face.title.casefold() == asked), None)
        if face is None:
            near = get_close_matches(title, {face.title for face in kept}, cutoff=0.5)
            raise PbemError(
                f"There is no card {title[:80]!r} to leave out.",
                f"Did you mean: {'; '.join(near)}" if near else "Give its whole title.",
                reason="bad-deck",
            )
        kept.remove(face)
    if not kept:
        raise PbemError("That leaves no cards.", "Leave out fewer.", reason="bad-deck")
    return kept


def write_pictures(match: Match, cards: Sequence[HeldCard], folder: Path, module: Path | None) -> list[Path]:
    """Copy the cards' faces out of the module. A card with no picture there is passed over."""
    path, written = None if match.rules.pack.cards else _module_path(match, module), []
    for number, card in enumerate(cards, 1):
        suffix = "." + card.picture.rpartition(".")[2].lower()
        picture = _picture(match, path, card.picture) if suffix in _PICTURES else None
        if picture:
            written.append(folder / f"{number:02}-{slug(card.card)[:60]}{suffix}")
            write_file(written[-1], picture, private=True)
    return written


def _picture(match: Match, module: Path | None, name: str) -> bytes | None:
    from exporters.vassal.foreign.decks import read_picture

    if module is None:
        return draw_card(match, name)
    with reading_module(module):
        return read_picture(module, name)


def _listed(file: Path) -> list[Face]:
    data = read_file(file, _LARGEST_LIST)
    if data.startswith(_DOCUMENTS):
        raise PbemError(
            f"{file} is not plain text.", "Save it again as plain text (.txt).", reason="not-text"
        )
    faces = []
    for number, line in enumerate(decode_text(data).splitlines(), 1):
        title = " ".join(line.split())
        if len(title) > LONGEST_TITLE or not is_plain_name(title):
            raise PbemError(
                f"{file}, line {number}: a card's title is plain text of at most {LONGEST_TITLE} characters.",
                "Correct that line.",
                reason="bad-deck",
            )
        if title:
            faces.append(Face(title))
    if not faces:
        raise PbemError(f"{file} lists no cards.", "Write a title on each line.", reason="bad-deck")
    return faces


def _from_module(match: Match, names: Sequence[str], module: Path | None) -> list[Face]:
    if not (names or _has_module(match)):
        raise PbemError("No cards were given.", Action.LIST_CARDS("Name a list of them."), reason="bad-deck")

    decks = pack_decks(match.rules.pack) or _module_decks(_module_path(match, module))
    by_name = {name.casefold(): cards for name, cards in decks.items()}
    missing = [name for name in names if name.casefold() not in by_name]
    if missing or not names:
        raise _no_such_deck(missing, decks)
    return [face for name in names for face in by_name[name.casefold()]]


def _module_decks(path: Path) -> dict[str, list[Face]]:
    from exporters.vassal.foreign.decks import read_decks

    with reading_module(path):
        decks = read_decks(path)
    return {name: [Face(card.title, card.picture) for card in cards] for name, cards in decks.items()}


def _no_such_deck(missing: Sequence[str], decks: dict[str, list[Face]]) -> PbemError:
    problem = f"The module has no deck {missing[0][:60]!r}." if missing else "No cards were given."
    if not decks:
        return PbemError(problem, Action.LIST_CARDS("Name a list of cards."), reason="bad-deck")
    choices = "; ".join(f"{name} ({len(cards)})" for name, cards in decks.items())
    step = Action.CHOOSE_MODULE_DECK("Choose from the module's decks:") + f"{choices}."
    return PbemError(problem, step, reason="bad-deck")


def _has_module(match: Match) -> bool:
    return is_on_foreign_module(match.rules.pack) or bool(match.rules.pack.cards)


def _module_path(match: Match, module: Path | None) -> Path:
    from pbem.app.module_copies import copy_for
    from pbem.rules.unchecked.state import module_of

    terms = module_of(match.rules.pack)
    if terms is None:
        raise PbemError(
            "This match is not played on an existing VASSAL module, so it has no module's cards or pictures.",
            Action.LIST_CARDS("Cards come from a list."),
            reason="bad-deck",
        )
    return copy_for(match, module)
