"""How pieces change from one moment to another, in players' words."""

from dataclasses import dataclass

from msgspec import Struct

from exporters.vassal.commands import Spot
from exporters.vassal.foreign.looks import Look, look_at
from exporters.vassal.foreign.maps import Atlas
from exporters.vassal.table import Table

CONCEALED = "a concealed piece"


class Placed(Struct, frozen=True):
    """A piece at one moment."""

    type: str
    state: str
    spot: Spot
    deck: str = ""
    """The type of the deck that it is in."""
    face_down: bool = False

    def __repr__(self) -> str:
        """Without its state, which may hold a password."""
        return f"Placed({self.type!r}, {self.spot!r})"

    @property
    def in_deck(self) -> bool:
        return bool(self.deck)

    @property
    def look(self) -> Look:
        return look_at(self.type, self.state)


Snapshot = dict[str, Placed]


@dataclass(frozen=True, slots=True)
class Change:
    """One piece's difference. A place is empty where the piece was not in play."""

    piece: str
    origin: str
    destination: str
    details: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.origin:
            return f"{self.piece}: added at {self.destination}"
        if not self.destination:
            return f"{self.piece}: removed from {self.origin}"
        if self.origin == self.destination:
            return f"{self.piece} at {self.origin}: {'; '.join(self.details) or 'shifted'}"
        return "; ".join((f"{self.piece}: {self.origin} -> {self.destination}", *self.details))


def placed(table: Table, id: str) -> Placed | None:
    """None for a piece that is on no map, since no player can see it."""
    piece = table.pieces.get(id)
    if piece is None or piece.spot.map is None:
        return None
    stack = None if piece.stack is None else table.stacks[piece.stack]
    if stack and stack.is_deck:
        return Placed(piece.type, piece.state, piece.spot, stack.type, stack.face_down)
    return Placed(piece.type, piece.state, piece.spot)


def snapshot(table: Table) -> Snapshot:
    return {id: found for id in table.pieces if (found := placed(table, id))}


def change_of(before: Placed | None, after: Placed | None, atlas: Atlas) -> Change | None:
    """None if a player would see no difference.

    It keeps back what VASSAL would: the name of a piece that stays concealed, and all of one that stays
    invisible.
    """
    if before == after:
        return None
    ends = [(piece, piece.look) for piece in (before, after) if piece]
    (_, old), (_, new) = ends[0], ends[-1]
    if old.invisible and new.invisible:
        return None
    origin, destination = (atlas.where(piece.spot) if piece else "" for piece in (before, after))
    if old.invisible != new.invisible:
        origin = destination = destination if old.invisible else origin
    shown = [look for piece, look in ends if not is_concealed(piece, look, atlas)]
    details = _hiding(old, new)
    if len(shown) == 2:
        details += _resettings(old, new)
    elif old.settings != new.settings:
        details.append("flipped or marked")
    if old.identity != new.identity:
        details.append(f"replaced by {new.name}" if len(shown) == 2 else "replaced")
    elif before and after and before.type != after.type:
        details.append("defined anew")
    if old.owners != new.owners and not _hiding(old, new):
        details.append("has another owner")
    if before and after and before.spot == after.spot and not details:
        return None
    return Change(shown[0].name if shown else CONCEALED, origin, destination, tuple(details))


def is_concealed(piece: Placed, look: Look, atlas: Atlas) -> bool:
    return look.masked or look.invisible or piece.face_down or atlas.is_private(piece.spot)


def _hiding(old: Look, new: Look) -> list[str]:
    masking = ["masked" if new.masked else "unmasked"] if old.masked != new.masked else []
    return masking + (["hidden" if new.invisible else "shown"] if old.invisible != new.invisible else [])


def _resettings(old: Look, new: Look) -> list[str]:
    if old.settings == new.settings:
        return []
    pairs = zip(old.settings, new.settings, strict=False)
    return [f"{now.caption} {was} -> {now}" for was, now in pairs if was.value != now.value]
