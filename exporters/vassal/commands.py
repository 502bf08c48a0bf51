"""The commands that a saved game or a log is made of. `str(command)` is its stored form."""

from dataclasses import dataclass, field

from exporters.vassal.errors import VassalError
from exporters.vassal.sequence import join, split

BEGIN_SAVE = "begin_save"
END_SAVE = "end_save"
UNDO_BEGINS = "UNDO\ttrue"
UNDO_ENDS = "UNDO\tfalse"


@dataclass(frozen=True, slots=True)
class AddPiece:
    """A new piece or, if `type` is `stack`, a new stack."""

    id: str
    type: str
    state: str = field(repr=False)

    def __str__(self) -> str:
        return "+/" + join((self.id, self.type, self.state), "/")


@dataclass(frozen=True, slots=True)
class RemovePiece:
    id: str

    def __str__(self) -> str:
        return f"-/{self.id}"


@dataclass(frozen=True, slots=True)
class ChangePiece:
    id: str
    state: str = field(repr=False)
    old_state: str | None = field(default=None, repr=False)

    def __str__(self) -> str:
        old = () if self.old_state is None else (self.old_state,)
        return "D/" + join((self.id, self.state, *old), "/")


@dataclass(frozen=True, slots=True)
class Spot:
    """A pixel of a map window. A piece that is on no map has None for it."""

    map: str | None
    x: int
    y: int


@dataclass(frozen=True, slots=True)
class MovePiece:
    id: str
    to: Spot
    under: str | None
    """The piece that it lands on."""
    origin: Spot
    old_under: str | None
    password: str = field(default="", repr=False)

    def __str__(self) -> str:
        ends = ((self.to, self.under), (self.origin, self.old_under))
        fields = (value for spot, under in ends for value in (spot.map, spot.x, spot.y, under))
        return "M/" + join((self.id, *("null" if f is None else f for f in fields), self.password), "/")


@dataclass(frozen=True, slots=True)
class Player:
    """An entry in the roster of who plays which side."""

    password: str = field(repr=False)
    name: str
    side: str

    def __str__(self) -> str:
        return "PLAYER\t" + join((self.password, self.name, self.side), "\t")


@dataclass(frozen=True, slots=True)
class Chat:
    """A line in the chat window. VASSAL renders it as HTML if it starts with `-` or `*!`."""

    text: str

    def __str__(self) -> str:
        return f"CHAT{self.text}"


@dataclass(frozen=True, slots=True)
class Boards:
    """The boards of a map, each as name, column and row. A name ending in `/rev` is turned about."""

    map: str
    boards: tuple[tuple[str, int, int], ...]

    def __str__(self) -> str:
        return join((f"{self.map}BoardPicker", *(value for board in self.boards for value in board)), "\t")


@dataclass(frozen=True, slots=True)
class SetProperty:
    """The value of a global property: in a position, or with `old` as a change in play."""

    name: str
    value: str
    old: str | None = None
    owner: str = "Module"

    def __str__(self) -> str:
        if self.old is None:
            return "GlobalProperty\t" + join(("", self.name, self.value, self.owner), ";")
        return "MutableProperty\t" + join((self.name, self.old, self.value, self.owner), "\t")


Command = AddPiece | RemovePiece | ChangePiece | MovePiece | Player | Chat | Boards | SetProperty


def parse_command(text: str) -> Command | None:
    """One command, or None if it is of a kind that this library does not look into."""
    try:
        return _parse(text)
    except (ValueError, IndexError):
        # The cause is dropped since it may quote the command.
        raise VassalError("a command in it is damaged") from None


def parse_spot(map: str, x: str, y: str) -> Spot:
    try:
        return Spot(_optional(map), _pixel(x), _pixel(y))
    except ValueError:
        raise VassalError("a piece's place is damaged") from None


def _parse(text: str) -> Command | None:
    if text[1:2] == "/":
        return _parse_piece_command(text[0], text[2:])
    if text.startswith("CHAT"):
        return Chat(text.removeprefix("CHAT"))
    word, _, rest = text.partition("\t")
    if word == "PLAYER":
        return Player(*[*split(rest, "\t"), "", ""][:3])
    if word == "GlobalProperty":
        _, name, value, owner = [*split(rest, ";"), "Module"][:4]
        return SetProperty(name, value, None, owner)
    if word == "MutableProperty":
        name, old, value, owner = [*split(rest, "\t"), "Module"][:4]
        return SetProperty(name, value, old, owner)
    if word.endswith("BoardPicker"):
        fields = split(rest, "\t")
        boards = ((fields[i], int(fields[i + 1]), int(fields[i + 2])) for i in range(0, len(fields) - 2, 3))
        return Boards(word.removesuffix("BoardPicker"), tuple(boards))
    return None


def _parse_piece_command(letter: str, rest: str) -> Command | None:
    if letter == "-":
        return RemovePiece(rest)
    if letter not in "+DM":
        return None
    id, *fields = split(rest, "/")
    if letter == "+":
        type, state, *_ = fields
        return AddPiece(id, type, state)
    if letter == "D":
        state, *optional = fields
        return ChangePiece(id, state, optional[0] if optional else None)
    map, x, y, under, old_map, old_x, old_y, old_under, *optional = fields
    to, origin = parse_spot(map, x, y), parse_spot(old_map, old_x, old_y)
    password = optional[0] if optional else ""
    return MovePiece(id, to, _optional(under), origin, _optional(old_under), password)


def _optional(text: str) -> str | None:
    return None if text == "null" else text


def _pixel(text: str) -> int:
    if len(text) > 11:
        raise ValueError("longer than any Java int")
    return int(text)
