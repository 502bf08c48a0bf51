"""Following commands to where each piece lies, as VASSAL would. It checks nothing, and nor does VASSAL."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from exporters.vassal.commands import (
    AddPiece,
    Boards,
    ChangePiece,
    Command,
    MovePiece,
    RemovePiece,
    SetProperty,
    Spot,
    parse_command,
    parse_spot,
)
from exporters.vassal.errors import VassalError
from exporters.vassal.pieces import STACK, Trait, parse_traits, spot_in
from exporters.vassal.sequence import split

_DECK = "deck;"
_MOST_CARRIED = 5_000_000
"""How often, in all, a piece may be carried along by its stack: one short command moves them all."""


@dataclass(slots=True)
class TablePiece:
    id: str
    type: str
    state: str = field(repr=False)
    """As last set. A move does not rewrite it, so `spot` is the place to trust."""
    spot: Spot
    stack: str | None = None
    """The stack or deck that it is in, where that is known."""

    @property
    def traits(self) -> list[Trait]:
        return parse_traits(self.type, self.state)


@dataclass(slots=True)
class Stack:
    """A stack or a deck."""

    type: str
    spot: Spot
    members: dict[str, None] = field(default_factory=dict)
    """Ids, in the order in which they joined it."""
    face_down: bool = False

    @property
    def is_deck(self) -> bool:
        return self.type.startswith(_DECK)


class Table:
    """Every piece, stack, board and global property of a game."""

    def __init__(self, commands: Iterable[str] = ()) -> None:
        self.pieces: dict[str, TablePiece] = {}
        self.stacks: dict[str, Stack] = {}
        self.boards: dict[str, Boards] = {}
        self.properties: dict[str, str] = {}
        self._stack_at: dict[Spot, str] = {}
        self._carried = 0
        self.follow(commands)

    def follow(self, commands: Iterable[str]) -> None:
        for text in commands:
            self.apply(parse_command(text))

    def apply(self, command: Command | None) -> None:
        match command:
            case AddPiece(id, type, state) if type == STACK or type.startswith(_DECK):
                self.stacks.setdefault(id, Stack(type, Spot(None, 0, 0)))
                self._set_stack(id, state)
            case AddPiece(id, type, state):
                self._remove(id)
                self.pieces[id] = TablePiece(id, type, state, spot_in(state))
            case ChangePiece(id, state) if id in self.stacks:
                self._set_stack(id, state)
            case ChangePiece(id, state) if piece := self.pieces.get(id):
                piece.state = state
                if (spot := spot_in(state)) != piece.spot:
                    self._put(piece, spot, self._stack_at.get(spot))
            case MovePiece(id, to) if id in self.stacks:
                self._move_stack(id, to)
            case MovePiece(id, to, under) if piece := self.pieces.get(id):
                below = self.pieces.get(under or "")
                self._put(piece, to, below.stack if below and below.spot == to else self._stack_at.get(to))
            case RemovePiece(id):
                self._remove(id)
            case Boards(map):
                self.boards[map] = command
            case SetProperty(name, value):
                self.properties[name] = value

    def _set_stack(self, id: str, state: str) -> None:
        stack = self.stacks[id]
        fields = [*split(state, ";"), "0", "0"]
        members = fields[3:-2]
        if stack.is_deck:
            # A deck's first field says whether it lies face down, and its second lists its cards.
            stack.face_down = members[:1] == ["true"]
            members = split(members[1], ",") if len(members) > 1 else []
        for member in list(stack.members):
            self._put(self.pieces[member], stack.spot, None)
        self._move_stack(id, parse_spot(*fields[:3]))
        for member in members:
            if piece := self.pieces.get(member):
                self._put(piece, stack.spot, id)

    def _move_stack(self, id: str, to: Spot) -> None:
        stack = self.stacks[id]
        self._carried += len(stack.members)
        if self._carried > _MOST_CARRIED:
            raise VassalError("it moves more pieces than any game does")
        if self._stack_at.get(stack.spot) == id:
            del self._stack_at[stack.spot]
        stack.spot = to
        if to.map is not None:
            self._stack_at[to] = id
        for member in stack.members:
            self.pieces[member].spot = to

    def _put(self, piece: TablePiece, spot: Spot, stack: str | None) -> None:
        if piece.stack is not None:
            del self.stacks[piece.stack].members[piece.id]
        piece.spot, piece.stack = spot, stack
        if stack is not None:
            self.stacks[stack].members[piece.id] = None

    def _remove(self, id: str) -> None:
        if piece := self.pieces.get(id):
            self._put(piece, piece.spot, None)
            del self.pieces[id]
        elif stack := self.stacks.get(id):
            for member in list(stack.members):
                self._put(self.pieces[member], stack.spot, None)
            self._move_stack(id, Spot(None, 0, 0))
            del self.stacks[id]
