"""A turn on someone else's module is a VASSAL file. It must begin where the last one ended."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from hashlib import sha256

from exporters.vassal.commands import Spot
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.changes import CONCEALED, Placed, Snapshot, changes_between
from exporters.vassal.foreign.logs import Replay, lines_of
from exporters.vassal.foreign.looks import one_line
from exporters.vassal.foreign.maps import Atlas, Map
from exporters.vassal.foreign.outline import read_outline
from exporters.vassal.saves import SavedGame, read_saved_game
from pbem.engine.nodes import Event
from pbem.engine.orders import Illegal
from pbem.instructions import MORE_CHANGES
from pbem.next_steps import Action
from pbem.rules.unchecked.state import Lying, ModuleTerms

MOST_PIECES = 20_000

_MOST_LISTED = 15
_MOST_EVENTS = 2_000


class LogReader:
    def __init__(self, module: ModuleTerms) -> None:
        self.module = module

    @cached_property
    def maps(self) -> tuple[Map, ...]:
        return read_outline("".join(self.module.outline))

    def faults(self) -> list[str]:
        try:
            _ = self.maps
        except VassalError as error:
            return [f"the module's maps cannot be read: {error}"]
        return []

    def read(
        self, data: bytes, agreed: list[Lying] | None, side: str, *, stepped: bool
    ) -> tuple[list[Lying], list[Event]]:
        """The position that a log, or else a saved game, leads to from the agreed one; and what happened."""
        try:
            game = read_saved_game(data)
            self._check_module(game)
            if stepped != bool(game.steps):
                raise Illegal("logs", "a log has steps and a saved game has none, but this file differs")
            replay = Replay(game, self.maps)
            before = replay.snapshot()
            opening = lying_in(before)
            found = differences(agreed, opening, replay.atlas) if agreed is not None else []
            if stepped and found:
                raise _broken(found)
            after = replay.finish()
            end = lying_in(after)
        except VassalError as error:
            raise Illegal("logs", f"the VASSAL file cannot be read: {error}") from None
        events = [Event("move", f"{text}.", side, declared=True) for text in found]
        if agreed is None:
            text = f"It begins with {len(before):,} pieces, which there is no set-up file to check against."
            events.append(Event("warning", text, side, declared=True))
        for change in changes_between(before, after, replay.atlas):
            path = (change.origin, change.destination)
            events.append(Event("move", f"{change}.", side, (change.piece,), path, declared=True))
        return end, _cut_short(events, side) + _cut_short(list(_chat(game, side)), side)

    def _check_module(self, game: SavedGame) -> None:
        module, used = self.module, game.module
        name, version = one_line(used.name, 100), one_line(used.version, 100)
        if name and (name, version) != (module.name, module.version):
            raise Illegal(
                "logs",
                f"the file is from {name} version {version}, and the match is on {module.title}",
                "Play the turn with the match's own version of the module.",
            )


def lying_in(pieces: Snapshot) -> list[Lying]:
    """A position without the pieces' ids, which change when counters are refreshed."""
    if len(pieces) > MOST_PIECES:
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
    look, spot = piece.look, piece.spot
    settings = json.dumps([look.image, *(setting.value for setting in look.settings)])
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


def _broken(found: list[str]) -> Illegal:
    more = f"; and {len(found) - _MOST_LISTED:,} more" if len(found) > _MOST_LISTED else ""
    return Illegal(
        "logs",
        f"the log does not begin where the game stands: {'; '.join(found[:_MOST_LISTED])}{more}",
        "In VASSAL, step to the end of the file that pbem wrote, and begin the log before you move."
        + Action.PLAY_SAVED_GAME("Or save the game as you have it and play that:")
        + "your opponent then sees what differs.",
    )


def _chat(game: SavedGame, side: str) -> Iterator[Event]:
    for step in game.steps:
        for line in lines_of(step):
            if line.roll:
                text = f"Rolled with VASSAL's own button, so NOT verifiable: {line.text}"
                yield Event("warning", text, side, declared=True)
            elif line.typed:
                yield Event("remark", f"In the chat, {line.text}", side, declared=True)


def _cut_short(events: list[Event], side: str) -> list[Event]:
    if len(events) <= _MOST_EVENTS:
        return events
    text = MORE_CHANGES.format(number=len(events) - _MOST_EVENTS)
    return [*events[:_MOST_EVENTS], Event("warning", text, side, declared=True)]
