"""How two moments of a game differ, apart from what `changes` tells of each piece."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from exporters.vassal.foreign.automation import automation_of
from exporters.vassal.foreign.changes import CONCEALED, Placed, Snapshot, is_concealed
from exporters.vassal.foreign.controls import Controls
from exporters.vassal.foreign.looks import deck_type, properties_in
from exporters.vassal.foreign.maps import Atlas
from exporters.vassal.foreign.position import Moment, Pile, Records
from exporters.vassal.foreign.words import plain
from exporters.vassal.sequence import unchain

_MOST_MATCHING = 2_000_000
_MOST_NEW_FIELDS = 3
_LONGEST_NOTE = 300

K = TypeVar("K")
V = TypeVar("V")


@dataclass(frozen=True, slots=True)
class Difference:
    """Its values are left out where they would spoil a secret, or mean nothing to a player."""

    subject: str
    was: str = ""
    now: str = ""
    is_working: bool = False
    """It is in a property that only the module's own automation reads."""

    def as_change(self) -> str:
        return (
            f"{self.subject}: {self.was} -> {self.now}" if self.was != self.now else f"{self.subject} changed"
        )

    def as_mismatch(self) -> str:
        return (
            f"{self.subject} is {self.now}, not {self.was}"
            if self.was != self.now
            else f"{self.subject} differs"
        )


@dataclass(frozen=True, slots=True)
class Pairing:
    """Which piece of one moment is which of another. Their ids change when counters are refreshed."""

    ids: dict[str, str]
    """For each piece that lies and looks as it did, its earlier id."""
    mismatches: list[str]
    """A sentence for each of the others. It names no piece that VASSAL would conceal."""


def pair_pieces(old: Snapshot, new: Snapshot, atlas: Atlas) -> Pairing:
    same = {id: id for id, piece in new.items() if id in old and _is_alike(old[id], piece)}
    missing, extra = ({id: pieces[id] for id in pieces if id not in same} for pieces in (old, new))
    same |= _take_pairs(missing, extra, _as_seen)
    altered = _take_pairs(missing, extra, lambda piece: (piece.look.identity, piece.spot))
    moved = _take_pairs(missing, extra, lambda piece: piece.look.identity)

    def name(*pieces: Placed) -> str:
        return next((p.look.name for p in pieces if not is_concealed(p, p.look, atlas)), CONCEALED)

    def where(piece: Placed) -> str:
        return "a hidden place" if piece.look.invisible else atlas.where(piece.spot)

    mismatches = [
        *(f"{name(old[a], new[b])} is at {where(new[b])}, not {where(old[a])}" for b, a in moved.items()),
        *(
            f"{name(old[a], new[b])} at {where(new[b])} is flipped, marked or masked otherwise"
            for b, a in altered.items()
        ),
        *(f"{name(piece)} is missing from {where(piece)}" for piece in missing.values()),
        *(f"{name(piece)} has appeared at {where(piece)}" for piece in extra.values()),
    ]
    return Pairing(same, mismatches)


def hidden_differences(old: Moment, new: Moment, ids: dict[str, str], atlas: Atlas) -> Iterator[Difference]:
    """In pieces that look alike: their traits, owners and working states, and their order in a pile."""
    redefined: list[Placed] = []
    reowned: list[Placed] = []
    reworked: list[Placed] = []
    for id, earlier in ids.items():
        was, now = old.pieces[earlier], new.pieces[id]
        if was == now:
            continue
        if not _is_same_type(was.type, now.type):
            redefined.append(now)
        elif was.look.workings != now.look.workings:
            reworked.append(now)
        if was.look.owners != now.look.owners:
            reowned.append(now)
    for subject, pieces in (("definition", redefined), ("owner", reowned), ("working state", reworked)):
        if pieces:
            yield Difference(f"the {subject} of {name_some(pieces, atlas)}")
    yield from _reorderings(old, new, ids, atlas)


def deck_differences(old: Moment, new: Moment, atlas: Atlas) -> Iterator[Difference]:
    decks = (
        {(deck_type(pile.deck).name, pile.spot): pile for pile in m.piles if pile.deck} for m in (old, new)
    )
    for (name, spot), was, now in _unequal(*decks):
        if _facing(was) != _facing(now):
            yield Difference(f"the deck {name or atlas.where(spot)}", _facing(was), _facing(now))
        elif was and now and not _is_same_type(was.deck, now.deck):
            yield Difference(f"the definition of the deck {name or atlas.where(spot)}")


def record_differences(old: Moment, new: Moment, controls: Controls) -> Iterator[Difference]:
    before, after = old.records, new.records
    for tracker, was, now in _unequal(before.turns, after.turns):
        old_turn, new_turn = (controls.turn(tracker, state or "") or "not set" for state in (was, now))
        yield Difference("the turn", old_turn, new_turn)
    yield from _property_differences(old, new, controls)
    for map, *_ in _unequal(before.boards, after.boards):
        yield Difference(f"the choice of boards for {plain(map)}")
    for title, was, now in _unequal(before.notes, after.notes):
        if was or now:
            old_text, new_text = (f'"{plain(text or "", _LONGEST_NOTE)}"' for text in (was, now))
            yield Difference(f"the text of {plain(title)}", old_text, new_text)
    holders = _holders(after)
    for side, held in _holders(before).items():
        if holders.get(side) != held:
            yield Difference(f"who holds the side {plain(side)}")
    if any(was is not None for _, was, _ in _unequal(before.switches, after.switches)):
        yield Difference("the record of start-up commands and locked options")
    if before.unread.keys() != after.unread.keys():
        yield Difference("data of the module's own Java, which pbem cannot read,")


def name_some(pieces: list[Placed], atlas: Atlas) -> str:
    names = [CONCEALED if is_concealed(p, p.look, atlas) else p.look.name for p in pieces[:3]]
    more = f" and {len(pieces) - len(names):,} more" if len(pieces) > len(names) else ""
    return ", ".join(names) + more


def is_named_by(name: str, format: str) -> bool:
    """Whether a trait that sets the property called `format` may set this one."""
    if format.lstrip().startswith("{"):
        return True
    first, *rest = re.split(r"\$[^$]*\$", format)
    return name.startswith(first) and name.endswith(rest[-1]) if rest else name == format


def _property_differences(old: Moment, new: Moment, controls: Controls) -> Iterator[Difference]:
    """A property is a working one if pieces set it, and nothing shows it. It may then give away a secret."""
    changed = list(_unequal(old.records.properties, new.records.properties))
    if not changed:
        return
    automations = [automation_of(type) for type in {piece.type for piece in new.pieces.values()}]
    labelled = (piece.look for piece in new.pieces.values() if automation_of(piece.type).has_label)
    labels = {setting.value for look in labelled for setting in look.settings if setting.caption == "label"}
    shown = controls.by_hand.union(*(each.shows for each in automations), *map(properties_in, labels))
    targets = frozenset[str]().union(*(each.sets for each in automations))
    formats = [target for target in targets if "$" in target or "{" in target]
    if len(formats) * len(changed) > _MOST_MATCHING:
        targets, formats = targets | {name for (name, _), *_ in changed}, []
    for (name, owner), was, now in changed:
        subject = plain(name if owner == "Module" else f"{name} of {owner}")
        if name in shown or not (name in targets or any(is_named_by(name, format) for format in formats)):
            yield Difference(subject, _value(was), _value(now))
        else:
            yield Difference(subject, is_working=True)


def _reorderings(old: Moment, new: Moment, ids: dict[str, str], atlas: Atlas) -> Iterator[Difference]:
    orders = {frozenset(pile.members): pile.members for pile in old.piles}
    for pile in new.piles:
        members = tuple(ids.get(member, "") for member in pile.members)
        if orders.get(frozenset(members), members) == members:
            continue
        # Pieces that look alike may have been paired either way round.
        order = [_as_seen(old.pieces[member]) for member in orders[frozenset(members)]]
        seen = [new.pieces[member] for member in pile.members]
        if order != list(map(_as_seen, seen)) and not any(piece.look.invisible for piece in seen):
            stack = f"the stack at {atlas.where(pile.spot)}"
            name = f"the deck {deck_type(pile.deck).name}" if pile.deck else stack
            yield Difference(f"the order of {name}")


def _is_alike(old: Placed, new: Placed) -> bool:
    return old == new or _as_seen(old) == _as_seen(new)


def _as_seen(piece: Placed) -> Hashable:
    look = piece.look
    values = tuple(setting.value for setting in look.settings)
    return piece.spot, look.identity, values, look.masked, look.invisible, piece.in_deck


def _take_pairs(old: Snapshot, new: Snapshot, key: Callable[[Placed], Hashable]) -> dict[str, str]:
    """Remove the pieces that share a key from both, and give each one's old id by its new."""
    waiting: dict[Hashable, list[str]] = defaultdict(list)
    for id in reversed(old):
        waiting[key(old[id])].append(id)
    pairs = {id: twins.pop() for id, piece in new.items() if (twins := waiting.get(key(piece)))}
    for id, earlier in pairs.items():
        del new[id], old[earlier]
    return pairs


def _is_same_type(old: str, new: str) -> bool:
    """Each version of VASSAL writes a few more fields at the end of a trait."""
    if old == new:
        return True
    was, now = unchain(old), unchain(new)
    pairs = (sorted((a, b), key=len) for a, b in zip(was, now, strict=False) if a != b)
    return len(was) == len(now) and all(
        longer.startswith(f"{shorter};") and longer.count(";", len(shorter)) <= _MOST_NEW_FIELDS
        for shorter, longer in pairs
    )


def _unequal(old: dict[K, V], new: dict[K, V]) -> Iterable[tuple[K, V | None, V | None]]:
    return ((key, old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key))


def _holders(records: Records) -> dict[str, set[str]]:
    holders = defaultdict(set)
    for password, player in records.roster.items():
        if player.side != "<observer>":
            holders[player.side].add(password)
    return holders


def _value(value: str | None) -> str:
    return "not set" if value is None else plain(value) or "empty"


def _facing(pile: Pile | None) -> str:
    return "absent" if pile is None else "face down" if pile.face_down else "face up"
