"""All that a saved game holds, kept up to date as commands are followed."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from exporters.vassal.commands import (
    BEGIN_SAVE,
    END_SAVE,
    Boards,
    Command,
    MovePiece,
    Player,
    SetProperty,
    Spot,
    parse_command,
)
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.changes import Snapshot, snapshot
from exporters.vassal.foreign.notes import is_private_note
from exporters.vassal.remembering import remembered
from exporters.vassal.sequence import split
from exporters.vassal.table import Table

MOST_PIECES = 50_000

_MOST_RESTACKED = 20_000_000
_PASSING = frozenset(
    (BEGIN_SAVE, END_SAVE, "UNDO", "AUDIO", "FLARE", "SHOW_RESULTS", "SEMAIL", "SPP", "UNMASK", "PLUGIN")
) | {"CLOCK", "CLOCKCONTROL", "GlobalTranslatable"}
"""Commands that leave nothing behind, or that each player's VASSAL writes in its own way."""
_SWITCHES = ("SGKC", "LOCKSPOTAB", "SETUP_STACK")
_NOTES = {"NOTES": "the scenario notes", "PNOTES": "the public notes"}


class Pile(Struct, frozen=True):
    """A stack or a deck."""

    spot: Spot
    members: tuple[str, ...]
    """The bottom one first."""
    deck: str
    """The type of a deck, and nothing for a stack."""
    face_down: bool


@dataclass(slots=True)
class Records:
    """What a saved game holds besides its pieces."""

    properties: dict[tuple[str, str], str] = field(default_factory=dict)
    """By name and owner: the module, a map or a zone."""
    turns: dict[str, str] = field(default_factory=dict)
    boards: dict[str, Boards] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    roster: dict[str, Player] = field(default_factory=dict, repr=False)
    extensions: dict[str, str] = field(default_factory=dict)
    switches: dict[tuple[str, ...], str] = field(default_factory=dict, repr=False)
    unread: dict[str, None] = field(default_factory=dict, repr=False)
    """Commands of the module's own Java."""


@dataclass(frozen=True, slots=True)
class Moment:
    """A position that no longer changes."""

    pieces: Snapshot
    piles: tuple[Pile, ...]
    records: Records


class Position:
    def __init__(self, commands: Iterable[str] = ()) -> None:
        self.table = Table()
        self.records = Records(boards=self.table.boards)
        self._restacked = 0
        self._moment: Moment | None = None
        for text in commands:
            self.follow(text, parsed(text))

    def follow(self, text: str, command: Command | None) -> None:
        self._moment = None
        self.table.apply(command)
        match command:
            case MovePiece(id, _, under):
                self._restack(id, under)
            case SetProperty(name, value, old, owner):
                # The results of dice are properties too, but are never saved.
                if old is None or (name, owner or "Module") in self.records.properties:
                    self.records.properties[name, owner or "Module"] = value
            case Player(password):
                self.records.roster[password] = command
            case None:
                self._record(text)

    def moment(self) -> Moment:
        self._moment = self._moment or self._freeze()
        return self._moment

    def _freeze(self) -> Moment:
        if len(self.table.pieces) > MOST_PIECES:
            raise VassalError(f"it has more than {MOST_PIECES:,} pieces")
        piles = tuple(
            Pile(stack.spot, tuple(stack.members), stack.type if stack.is_deck else "", stack.face_down)
            for stack in self.table.stacks.values()
            if stack.spot.map is not None and (stack.members or stack.is_deck)
        )
        records = Records(**{name: dict(getattr(self.records, name)) for name in Records.__slots__})
        return Moment(snapshot(self.table), piles, records)

    def _restack(self, id: str, under: str | None) -> None:
        """A piece that moves lands on the one named, or else at the bottom."""
        piece = self.table.pieces.get(id)
        if piece is None or piece.stack is None:
            return
        stack = self.table.stacks[piece.stack]
        self._restacked += len(stack.members)
        if self._restacked > _MOST_RESTACKED:
            raise VassalError("it moves more pieces than any game does")
        members = [member for member in stack.members if member != id]
        if under is None or under in members:
            members.insert(0 if under is None else members.index(under) + 1, id)
            stack.members = dict.fromkeys(members)

    def _record(self, text: str) -> None:
        word, _, rest = text.partition("\t")
        records = self.records
        if word in _PASSING or word.startswith("Events") or is_private_note(text):
            return
        if word in _NOTES:
            records.notes[_NOTES[word]] = rest
        elif word == "SNOTE":
            name, *fields = split(rest, "\t")
            records.notes[f"the note {name}"] = "".join(fields[2:3])
        elif word == "PYREMOVE":
            records.roster.pop(rest, None)
        elif word == "EXT":
            name, version, *_ = [*split(rest, "\t"), ""]
            records.extensions[name] = version
        elif word in _SWITCHES:
            name, _, value = rest.partition("\t")
            records.switches[word, name] = value
        elif word.startswith("TURN"):
            records.turns[word.removeprefix("TURN")] = split(rest, "\t")[0]
        else:
            records.unread[text] = None


def parsed(text: str) -> Command | None:
    """One log after another adds the same pieces, so those commands are taken apart once."""
    return _parsed_once(text) if text.startswith("+/") else parse_command(text)


_parsed_once = remembered(characters=32_000_000)(parse_command)
