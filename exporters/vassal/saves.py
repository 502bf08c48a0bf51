"""Saved games (`.vsav`) and logs (`.vlog`): the same file, with or without steps."""

import binascii
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from exporters.vassal.archive import LARGEST_MEMBER, Archive, Metadata, is_zip, write_archive
from exporters.vassal.commands import BEGIN_SAVE, UNDO_BEGINS, UNDO_ENDS
from exporters.vassal.errors import VassalError

MOST_COMMANDS = 1_000_000

_ESCAPE = "\x1b"
_LOGGED = "LOG\t"
_KEY = 0x5A

Step = tuple[str, ...]
"""The commands of one press of VASSAL's step-forward button."""


@dataclass(frozen=True, slots=True)
class SavedGame:
    """Commands as they are stored, in the order in which VASSAL runs them. They hold passwords."""

    position: tuple[str, ...] = field(repr=False)
    """From `begin_save` to `end_save`. In a log, this is where logging began."""
    steps: tuple[Step, ...] = field(default=(), repr=False)
    module: Metadata = field(default_factory=Metadata)

    def commands(self) -> Iterator[str]:
        yield from self.position
        for step in self.steps:
            yield from step

    def rewritten(self, rewrite: Callable[[str], str]) -> "SavedGame":
        """With each command passed through `rewrite`. Empty commands and steps are left out."""
        position, *steps = (tuple(filter(None, map(rewrite, part))) for part in (self.position, *self.steps))
        return replace(self, position=position, steps=tuple(filter(None, steps)))


def read_saved_game(data: bytes) -> SavedGame:
    """Read a `.vsav` or `.vlog` of any VASSAL version. The oldest are not zipped."""
    if not is_zip(data):
        if len(data) > LARGEST_MEMBER:
            raise VassalError(f"it is larger than {LARGEST_MEMBER // 2**20} MB, the most that is read")
        return parse_commands(reveal(data), Metadata(vassal_version=""))
    with Archive(data) as archive:
        if "savedGame" not in archive.names and archive.names & {"buildFile", "buildFile.xml"}:
            raise VassalError("it is a module, not a saved game or a log")
        return parse_commands(reveal(archive.read("savedGame")), archive.metadata())


def write_saved_game(game: SavedGame) -> bytes:
    members = {"savedGame": obscure(format_commands(game)), "savedata": game.module.xml(named=False)}
    return write_archive(members | {"moduledata": game.module.xml()})


def at_end(game: SavedGame) -> SavedGame:
    """A file that opens where this one ends."""
    return skip_steps(game, len(game.steps))


def skip_steps(game: SavedGame, count: int) -> SavedGame:
    """VASSAL runs what stands after a position as it opens the file."""
    done = (command for step in game.steps[:count] for command in step)
    kept = (c for c in done if c not in (UNDO_BEGINS, UNDO_ENDS) and not c.startswith(("CHAT", "AUDIO\t")))
    return replace(game, position=(*game.position, *kept), steps=game.steps[count:])


def parse_commands(text: str, module: Metadata) -> SavedGame:
    """Flatten the tree of commands, leaving out the empty ones.

    ESC is never data, and each level of nesting puts one more backslash before it. So one pass finds every
    command however deep the tree is, and an ESC with no backslash ends a step.
    """
    if text.count(_ESCAPE) >= MOST_COMMANDS:
        raise VassalError(f"it has more than {MOST_COMMANDS:,} commands, the most that are read")
    position: list[str] = []
    steps: list[Step] = []
    step: list[str] = []
    for item in text.split(_ESCAPE):
        command = item.rstrip("\\")
        if command.startswith(_LOGGED):
            if (logged := command[len(_LOGGED) :]) not in ("", "null"):
                step.append(logged)
        elif command not in ("", "null"):
            # Whatever is not logged runs as the file opens, even if it stands among the steps.
            position.append(command)
        if step and len(command) == len(item):
            steps.append(tuple(step))
            step = []
    if BEGIN_SAVE not in position and not steps and not step:
        raise VassalError("it holds no VASSAL game")
    return SavedGame(tuple(position), (*steps, tuple(step)) if step else tuple(steps), module)


def format_commands(game: SavedGame) -> str:
    if any(_ESCAPE in command or command.endswith("\\") for command in game.commands()):
        raise VassalError("a command holds an ESC character or ends in a backslash")
    steps = (f"\\{_ESCAPE}".join(_LOGGED + command for command in step) for step in game.steps if step)
    return _ESCAPE.join((*game.position, *steps))


def reveal(data: bytes) -> str:
    """The text of a `savedGame`, whichever header it has."""
    if data.startswith(b"!VCSK"):
        try:
            data = _unmask(binascii.a2b_hex(memoryview(data.rstrip())[5:]))
        except binascii.Error:
            raise VassalError("its saved game is damaged") from None
    elif data.startswith((b"VOBS", b"!VOBS")):
        data = _unmask(data[data.index(b"S") + 1 :])
    elif data.startswith(b"!V"):
        header = "".join(chr(byte) if 32 < byte < 127 else "?" for byte in data[:5])
        raise VassalError(f"its saved game has the header {header}, from a VASSAL newer than those known")
    return data.decode("utf-8", "replace")


def obscure(text: str) -> bytes:
    """A `savedGame` in the form that every VASSAL reads."""
    return b"!VCSK%02x" % _KEY + binascii.b2a_hex(_xor(text.encode("utf-8", "replace"), _KEY))


def _unmask(data: bytes) -> bytes:
    """The first byte is the key to the rest."""
    return _xor(data[1:], data[0]) if data else b""


def _xor(data: bytes, key: int) -> bytes:
    return data.translate(bytes(byte ^ key for byte in range(256)))
