"""The whole of what a log does, in players' words, without spoiling what VASSAL would hide."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from exporters.vassal.commands import Spot
from exporters.vassal.foreign.changes import CONCEALED, Change, Placed, change_of, is_concealed
from exporters.vassal.foreign.chat import Line
from exporters.vassal.foreign.differences import (
    Difference,
    deck_differences,
    hidden_differences,
    pair_pieces,
    record_differences,
)
from exporters.vassal.foreign.logs import Played, Replay
from exporters.vassal.foreign.maps import Atlas
from exporters.vassal.foreign.position import Moment

_MOST_STOPS = 30


@dataclass(frozen=True, slots=True)
class Opening:
    """How a file's position differs from the one that was agreed."""

    pieces: list[str]
    """What players can see: where pieces lie, and how they are flipped, marked and masked."""
    others: list[str]


@dataclass(frozen=True, slots=True)
class Account:
    changes: list[Change]
    """From the start to the end."""
    others: list[str]
    warnings: list[str]
    """What a player could profit by, and nobody would see at the end."""
    chances: list[str]
    lines: list[Line]
    end: Moment


def compare_opening(agreed: Moment, replay: Replay) -> Opening:
    found, atlas = replay.moment(), replay.atlas
    pairing = pair_pieces(agreed.pieces, found.pieces, atlas)
    others = (
        *record_differences(agreed, found, replay.controls),
        *deck_differences(agreed, found, atlas),
        *hidden_differences(agreed, found, pairing.ids, atlas),
    )
    return Opening(pairing.mismatches, [difference.as_mismatch() for difference in others])


def give_account(replay: Replay) -> Account:
    start, atlas = replay.moment(), replay.atlas
    trails = _Trails(start, atlas)
    chances: Counter[str] = Counter()
    lines: list[Line] = []
    undone = 0
    for step in replay.steps():
        trails.follow(step)
        chances.update(step.chances)
        lines += (line for line in step.lines if not _repeats_a_move(line, step))
        undone += step.undoes
    end = replay.moment()
    differences = [*record_differences(start, end, replay.controls), *deck_differences(start, end, atlas)]
    others = [*_worded(differences), *([f"Undo was pressed{_times(undone)}"] if undone else [])]
    told = [f"{chance}{_times(count)}" for chance, count in chances.items()]
    return Account(list(trails.changes(end)), others, list(trails.glimpses(end)), told, lines, end)


class _Trails:
    """What pieces did between the start and the end."""

    def __init__(self, start: Moment, atlas: Atlas) -> None:
        self._start = start.pieces
        self._atlas = atlas
        self._stops: dict[str, list[Spot]] = {}
        self._seen: dict[str, Placed] = {}
        """The pieces that were unmasked or shown at some step."""

    def follow(self, step: Played) -> None:
        for id, piece in step.touched.items():
            stops = self._stops.setdefault(id, [self._start[id].spot] if id in self._start else [])
            if piece is None or piece.look.invisible:
                continue
            if piece.spot in stops and step.undoes:
                del stops[stops.index(piece.spot) + 1 :]
            elif stops[-1:] != [piece.spot] and len(stops) < _MOST_STOPS:
                stops.append(piece.spot)
            if not (piece.look.masked or piece.face_down):
                self._seen[id] = piece

    def changes(self, end: Moment) -> Iterator[Change]:
        for id in self._start | end.pieces:
            old, new = self._start.get(id), end.pieces.get(id)
            change = change_of(old, new, self._atlas)
            stops = self._stops.get(id, [])[1:-1]
            if stops and old and new and not (old.look.invisible or new.look.invisible):
                way = f"by way of {', '.join(map(self._atlas.where, stops))}"
                change = change or self._unchanged(new)
                change = replace(change, details=(*change.details, way))
            if change:
                yield change

    def glimpses(self, end: Moment) -> Iterator[str]:
        for id, seen in self._seen.items():
            old, new = self._start.get(id), end.pieces.get(id)
            if old and new and _is_face_down(old) and _is_face_down(new):
                yield f"a concealed piece was uncovered at {self._atlas.where(seen.spot)}, and covered again"

    def _unchanged(self, piece: Placed) -> Change:
        place, look = self._atlas.where(piece.spot), piece.look
        return Change(CONCEALED if is_concealed(piece, look, self._atlas) else look.name, place, place)


def _is_face_down(piece: Placed) -> bool:
    return piece.look.masked or piece.look.invisible or piece.face_down


def _repeats_a_move(line: Line, step: Played) -> bool:
    """VASSAL's own report of a drag says no more than the change does."""
    if line.typed or line.roll or not re.search(r"\bmoves?\b", line.text):
        return False
    places = (change.destination.partition(" on ")[0] for change in step.changes[:_MOST_STOPS])
    return any(place and place in line.text for place in places)


def _worded(differences: list[Difference]) -> Iterator[str]:
    yield from (difference.as_change() for difference in differences if not difference.is_working)
    if working := sum(difference.is_working for difference in differences):
        yield f"{working:,} of the module's working properties changed"


def _times(count: int) -> str:
    return f" ({count:,} times)" if count > 1 else ""
