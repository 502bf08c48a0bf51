"""A saved game or a log as its differences from an earlier one. Nothing is lost: the same commands come back.

The form is JSON, compressed with XZ. Its `parts` give the commands in order, and may refer by number to those
of the earlier file and then to those already given. A part is one of:

- a string: that command;
- `[start, count]`: that many commands, copied;
- `[source, edits]`: a command that differs in some of its tab-parted fields. An edit is
  `[fields passed over, characters kept at the start, characters kept at the end, what stands between]`.
"""

import lzma
import re
from bisect import bisect
from collections.abc import Iterator
from dataclasses import astuple
from itertools import islice
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from exporters.vassal.archive import LARGEST_MEMBER, Metadata
from exporters.vassal.errors import VassalError
from exporters.vassal.saves import MOST_COMMANDS, SavedGame

NOTHING = SavedGame(())
"""What the first file of a game differs from."""

_LARGEST_JSON = 24 * 2**20
_MOST_MEMORY = 64 * 2**20
_FILTERS = [{"id": lzma.FILTER_LZMA2, "preset": 6, "dict_size": 2**21}]
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_EDIT_COST = 12

_Number = Annotated[int, Meta(ge=0, lt=2**31)]
_Edit = tuple[_Number, _Number, _Number, str]
_Part = str | tuple[_Number, _Number | list[_Edit]]


class _Delta(Struct, forbid_unknown_fields=True):
    module: tuple[str, str, str, str]
    """Its name, its version, VASSAL's version and its description."""
    steps: list[Annotated[int, Meta(ge=1, le=MOST_COMMANDS)]]
    """How many commands each has. Those that come before the steps are the position."""
    parts: list[_Part]


def write_delta(game: SavedGame, earlier: SavedGame = NOTHING) -> bytes:
    delta = _Delta(astuple(game.module), [len(step) for step in game.steps], _parts(game, earlier))
    text = msgspec.json.encode(delta)
    if len(text) > _LARGEST_JSON:
        raise VassalError(f"more than {_LARGEST_JSON // 2**20} MB of it is new")
    return lzma.compress(text, check=lzma.CHECK_NONE, filters=_FILTERS)


def read_delta(data: bytes, earlier: SavedGame = NOTHING) -> SavedGame:
    try:
        unpacker = lzma.LZMADecompressor(lzma.FORMAT_XZ, _MOST_MEMORY)
        text = unpacker.decompress(data, _LARGEST_JSON + 1)
        if len(text) > _LARGEST_JSON:
            raise VassalError(f"more than {_LARGEST_JSON // 2**20} MB of it is new")
        if not unpacker.eof or unpacker.unused_data:
            raise _damaged()
        delta = msgspec.json.decode(text, type=_Delta)
        commands = _commands(delta.parts, earlier)
    except (lzma.LZMAError, msgspec.DecodeError, UnicodeError, IndexError):
        raise _damaged() from None
    if sum(delta.steps) > len(commands) or _NOT_IN_XML.search("".join(delta.module)):
        raise _damaged()
    left = iter(commands)
    position = tuple(islice(left, len(commands) - sum(delta.steps)))
    return SavedGame(position, tuple(tuple(islice(left, n)) for n in delta.steps), Metadata(*delta.module))


class _Pool:
    """The commands that a part may refer to."""

    def __init__(self, earlier: SavedGame) -> None:
        self.commands: list[str] = []
        self.numbers: dict[str, int] = {}
        self._alike: dict[object, int] = {}
        for command in earlier.commands():
            self.add(command)

    def add(self, command: str) -> None:
        number = len(self.commands)
        self.commands.append(command)
        if self.numbers.setdefault(command, number) == number:
            self._alike |= dict.fromkeys(_likenesses(command), number)

    def edit(self, command: str) -> _Part:
        """The command as edits to one like it, or whole if that is no longer."""
        source = next((self._alike[key] for key in _likenesses(command) if key in self._alike), None)
        if source is None:
            return command
        edits = list(_edits(self.commands[source], command))
        cost = sum(_EDIT_COST + len(between) for *_, between in edits)
        return (source, edits) if cost < len(command) // 2 else command


def _likenesses(command: str) -> list[object]:
    """What it may share with another of as many fields: the same piece or else the same kind of command."""
    fields = command.count("\t")
    return [(fields, command[: command.find("/", 2)]), (fields, command[:2])] if fields > 1 else []


def _parts(game: SavedGame, earlier: SavedGame) -> list[_Part]:
    pool = _Pool(earlier)
    parts: list[_Part] = []
    start = count = 0
    for command in game.commands():
        if count and pool.commands[start + count] == command:
            count += 1
            parts[-1] = (start, count)
        elif command in pool.numbers:
            start, count = pool.numbers[command], 1
            parts.append((start, count))
        else:
            count = 0
            parts.append(pool.edit(command))
        pool.add(command)
    return parts


def _edits(source: str, command: str) -> Iterator[_Edit]:
    passed = 0
    for old, new in zip(source.split("\t"), command.split("\t"), strict=True):
        if old == new:
            passed += 1
            continue
        start = _alike_for(old, new)
        end = _alike_for(old[start:][::-1], new[start:][::-1])
        yield passed, start, end, new[start : len(new) - end]
        passed = 0


def _alike_for(old: str, new: str) -> int:
    """How many characters they begin with in common."""
    shorter = min(len(old), len(new))
    return bisect(range(1, shorter + 1), False, key=lambda length: old[:length] != new[:length])


def _commands(parts: list[_Part], earlier: SavedGame) -> list[str]:
    pool = list(earlier.commands())
    first, characters = len(pool), 0
    for part in parts:
        match part:
            case str():
                added = [_checked(part)]
            case (start, int(count)):
                added = _copied(pool, start, min(count, MOST_COMMANDS + 1))
            case (source, list(edits)):
                added = [_checked(_edited(pool[source], edits))]
                characters += max(len(pool[source]) - len(added[0]), 0)
        pool += added
        characters += sum(map(len, added))
        if len(pool) - first > MOST_COMMANDS or characters > LARGEST_MEMBER:
            raise VassalError("it is larger than any saved game that is read")
    return pool[first:]


def _copied(pool: list[str], start: int, count: int) -> list[str]:
    """A run may go on into the commands that it adds."""
    copied = pool[start : start + count]
    if not copied:
        raise _damaged()
    for index in range(count - len(copied)):
        copied.append(copied[index])
    return copied


def _edited(source: str, edits: list[_Edit]) -> str:
    fields, index = source.split("\t"), 0
    for passed, start, end, between in edits:
        index += passed
        old = fields[index]
        if start + end > len(old):
            raise _damaged()
        fields[index] = old[:start] + between + old[len(old) - end :]
        index += 1
    return "\t".join(fields)


def _checked(command: str) -> str:
    """A command that can be written to a file and read back."""
    if command in ("", "null") or "\x1b" in command or command.endswith("\\"):
        raise _damaged()
    return command


def _damaged() -> VassalError:
    return VassalError("its list of changes is damaged")
