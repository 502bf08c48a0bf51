"""The hand of cards, and the decks."""

import mimetypes
from typing import Literal

from msgspec import Struct

from pbem.app import card_lists, card_table, cards
from pbem.app.module_cards import card_picture, module_decks
from pbem.errors import PbemError
from pbem.page.routes import Call, File, Routes
from pbem.page.wording import Json

routes = Routes()


class NewCards(Struct):
    """For a new deck or one that there is: an uploaded list of `titles`, or a deck of the module's."""

    deck: str
    titles: str = ""
    module_deck: str = ""
    owner: card_table.Who | None = None


class DeckAct(Struct):
    deck: str
    act: Literal["deal", "reshuffle", "allow", "decline", "unlock", "show-hand"] | cards.Want
    count: int = 1
    wait: bool = True


class CardAct(Struct):
    deck: str
    card: str
    act: cards.Verb
    place: cards.Place | None = None
    face_down: bool = False


@routes.get("/matches/{match}/cards")
def show(call: Call) -> Json | None:
    """None for a match that can have no cards."""
    try:
        hand = card_table.hand_of(call.match)
    except PbemError as error:
        if error.reason in ("no-cards", "not-accepted"):
            return None
        raise
    waits = card_table.waits_of(call.match)
    return {"held": hand, "decks": card_table.decks_of(call.match), "waits": waits}


@routes.get("/matches/{match}/cards/module")
def decks_in_module(call: Call) -> dict[str, int]:
    return module_decks(call.match)


@routes.get("/matches/{match}/cards/picture")
def picture(call: Call) -> File:
    name = call.query.get("name", "")
    media_type = mimetypes.guess_type(f"picture.{name.rpartition('.')[2]}")[0] or ""
    data = card_picture(call.match, name) if media_type.startswith("image/") else None
    if data is None:
        raise PbemError(
            "The module has no such picture.", "The card's title stands for it.", reason="no-such-file"
        )
    return File(data, media_type)


@routes.post("/matches/{match}/cards/new")
def new_cards(call: Call) -> None:
    new, match = call.body(NewCards), call.match
    titles = call.upload(new.titles) if new.titles else None
    faces = card_lists.read_faces(match, titles, [new.module_deck] if new.module_deck else [], None)
    if new.deck in (deck.name for deck in card_table.decks_of(match)):
        cards.add(match, new.deck, faces)
    else:
        cards.declare(match, new.deck, faces, new.owner)


@routes.post("/matches/{match}/cards/deck")
def act_on_deck(call: Call) -> None:
    asked = call.body(DeckAct)
    match asked.act:
        case "reshuffle":
            cards.reshuffle(call.match, asked.deck)
        case "allow":
            cards.allow(call.match, asked.deck, asked.count)
        case "decline" | "unlock":
            cards.decline(call.match, asked.deck, undo=asked.act == "unlock")
        case "show-hand":
            cards.show_hand(call.match, asked.deck)
        case "deal":
            cards.deal(call.match, asked.deck, asked.count)
            cards.collect(call.match, wait=asked.wait)
        case want:
            cards.ask(call.match, want, asked.deck, asked.count)
            cards.collect(call.match, wait=asked.wait)


@routes.post("/matches/{match}/cards/card")
def act_on_card(call: Call) -> None:
    asked = call.body(CardAct)
    cards.move(
        call.match, asked.act, asked.card, deck=asked.deck, place=asked.place, face_down=asked.face_down
    )


@routes.post("/matches/{match}/cards/wait")
def wait(call: Call) -> None:
    cards.collect(call.match, wait=True)
