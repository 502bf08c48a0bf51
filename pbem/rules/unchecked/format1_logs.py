"""Format 1's VASSAL files, which travel whole. Its state lists every piece: `lying_in` is frozen."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable
from hashlib import sha256

from exporters.vassal.commands import Spot
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.account import compare_opening, give_account
from exporters.vassal.foreign.changes import CONCEALED, Placed, snapshot
from exporters.vassal.foreign.maps import Atlas
from exporters.vassal.foreign.position import MOST_PIECES as MOST_ON_THE_TABLE
from exporters.vassal.foreign.position import Moment
from exporters.vassal.foreign.words import one_line
from exporters.vassal.saves import SavedGame, read_saved_game, write_saved_game
from exporters.vassal.table import Table
from pbem.engine.nodes import Event
from pbem.rules.unchecked.format1_looks import follow, look_at
from pbem.rules.unchecked.log_events import begins_elsewhere, mismatch_events, told
from pbem.rules.unchecked.logs import MOST_PIECES, LogReader, Reading, readable, unchecked_start
from pbem.rules.unchecked.state import Lying, UncheckedState


class WholeReader(LogReader):
    def attachment(self, game: SavedGame, state: UncheckedState) -> bytes:
        return write_saved_game(game)

    def file(self, digest: str) -> SavedGame | None:
        data = self._attachments.find(digest) if digest else None
        return read_saved_game(data) if data else None

    def read(self, attachment: bytes, state: UncheckedState, side: str, *, stepped: bool) -> Reading:
        with readable():
            game = read_saved_game(attachment)
            self._check_kind(game, stepped=stepped)
            table = Table()
            follow(table, game.position)
            opening, atlas = lying_in(table), Atlas(self.maps, table)
            mismatches = [] if state.pieces is None else differences(state.pieces, opening, atlas)
            if stepped and mismatches:
                raise begins_elsewhere(mismatches)
            for step in game.steps:
                follow(table, step)
            pieces = lying_in(table)
        others, events, end = self._tell(game, state, side)
        has_start = state.pieces is not None
        state.pieces, state.last_log = pieces, sha256(attachment).hexdigest()
        if end:
            self._hold_end(state, end)
        if not has_start:
            return Reading("unknown", unchecked_start(len(opening), side) + events)
        if differing := mismatch_events([*mismatches, *(others or ())], side):
            return Reading("differs", differing + events)
        return Reading("pieces only" if others is None else "exact", events)

    def _tell(
        self, game: SavedGame, state: UncheckedState, side: str
    ) -> tuple[list[str] | None, list[Event], Moment | None]:
        """What differs besides the pieces, if the last file is at hand; what happens; and where it ends.

        No verdict may rest on this, since an earlier pbem must reach the same one.
        """
        try:
            replay, agreed = self.replay(game), self._agreed(state)
            others = compare_opening(agreed, replay).others if agreed else None
            account = give_account(replay)
            return others, self._events(game, account, side), account.end
        except VassalError as error:
            return None, told("warning", [f"What happens in the file cannot be told: {error}."], side), None


def end_of(game: SavedGame) -> list[Lying]:
    table = Table()
    follow(table, game.commands())
    return lying_in(table)


def lying_in(table: Table) -> list[Lying]:
    """A position without the pieces' ids, which change when counters are refreshed."""
    if len(table.pieces) > MOST_ON_THE_TABLE or len(pieces := snapshot(table)) > MOST_PIECES:
        raise VassalError(f"it has more than {MOST_PIECES:,} pieces")
    return sorted(map(_lying, pieces.values()))


def differences(agreed: list[Lying], found: list[Lying], atlas: Atlas) -> list[str]:
    """A sentence for each piece that is not as agreed. It names no piece that VASSAL would conceal."""
    missing, extra = list((Counter(agreed) - Counter(found)).elements()), Counter(found) - Counter(agreed)
    changed, missing, left = _pair(missing, list(extra.elements()), lambda p: (p.name, p.map, p.x, p.y))
    moved, missing, left = _pair(missing, left, lambda p: p.name)

    def name(*pieces: Lying) -> str:
        shown = any(not piece.hiding and not atlas.is_private(_spot(piece)) for piece in pieces)
        return pieces[0].name if shown else CONCEALED

    def where(piece: Lying) -> str:
        return "a hidden place" if piece.hiding == "invisible" else atlas.where(_spot(piece))

    return [
        *(f"{name(old, new)} is at {where(new)}, not {where(old)}" for old, new in moved),
        *(f"{name(old, new)} at {where(new)} is flipped, marked or masked otherwise" for old, new in changed),
        *(f"{name(old)} is missing from {where(old)}" for old in missing),
        *(f"{name(new)} has appeared at {where(new)}" for new in left),
    ]


def _lying(piece: Placed) -> Lying:
    look, spot = look_at(piece.type, piece.state), piece.spot
    settings = json.dumps([look.image, *look.values])
    hiding = "deck" if piece.in_deck else "invisible" if look.invisible else "masked" if look.masked else ""
    digest = sha256(settings.encode()).hexdigest()[:16]
    return Lying(one_line(spot.map or "", 200), spot.x, spot.y, look.name, digest, hiding)


def _spot(piece: Lying) -> Spot:
    return Spot(piece.map, piece.x, piece.y)


def _pair(
    old: list[Lying], new: list[Lying], key: Callable[[Lying], object]
) -> tuple[list[tuple[Lying, Lying]], list[Lying], list[Lying]]:
    """The pairs that share a key, and what is left of each list."""
    waiting: dict[object, list[Lying]] = defaultdict(list)
    for piece in reversed(old):
        waiting[key(piece)].append(piece)
    pairs, unpaired = [], []
    for piece in new:
        if twins := waiting.get(key(piece)):
            pairs.append((twins.pop(), piece))
        else:
            unpaired.append(piece)
    return pairs, sorted(piece for pieces in waiting.values() for piece in pieces), unpaired
