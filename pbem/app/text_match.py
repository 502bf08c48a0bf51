"""The terms of a match that has no module: moves in words, dice and sealed notes."""

from pbem.engine.pack import Pack, Scenario, Side
from pbem.engine.packs import check_pack
from pbem.errors import WrongUsage
from pbem.files import slug

_OTHER_SIDE = "Opponent"
_LONGEST_NAME = 80


def text_pack(title: str, side: str, other_side: str = "") -> Pack:
    """The inviter's side is the first, and moves first."""
    title, side = _tidy(title, "title"), _tidy(side, "side's name")
    other_side = _tidy(
        other_side or ("Other side" if slug(side) == "opponent" else _OTHER_SIDE), "side's name"
    )
    if side.casefold() == other_side.casefold():
        raise WrongUsage(f"Both sides are called {side!r}.", "Give them different names.")
    ids = (slug(side), slug(other_side))
    first, second = ids if all(ids) and ids[0] != ids[1] else ("first", "second")
    pack = Pack(
        slug(title) or "text",
        title,
        (Side(first, side), Side(second, other_side)),
        about="Played in words, with no module. The dice and sealed notes are fair; no rule is checked.",
        scenarios=(Scenario("1", "in words", data={"first": first}),),
        data={"text": True},
    )
    if faults := check_pack(pack):
        raise WrongUsage(f"No match can be made of that: {faults[0]}", "Choose other names.")
    return pack


def _tidy(text: str, what: str) -> str:
    text = " ".join(text.split())
    if not text or len(text) > _LONGEST_NAME or not text.isprintable():
        raise WrongUsage(
            f"{text[:_LONGEST_NAME]!r} cannot be a {what}.", f"Give 1 to {_LONGEST_NAME} characters."
        )
    return text
