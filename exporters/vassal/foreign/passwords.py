"""Finding and replacing the VASSAL passwords in a saved game or a log.

VASSAL knows a player by their password, and writes it in clear wherever it records who did or owns something.
A command that holds none is passed on as it is, byte for byte.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from exporters.vassal.commands import AddPiece, ChangePiece, parse_command
from exporters.vassal.saves import SavedGame
from exporters.vassal.sequence import chain, join, split, unchain

Swap = Callable[[str], str]

# Where a password stands among the tab-parted fields that follow a command's first word.
_FIELDS = {"PLAYER": 0, "PYREMOVE": 0, "PNOTE": 0, "SNOTE": 1, "LOCKSPOTAB": 2}
_UNMASK = "UNMASK"
_MOVER = 9
_OWNED = ("obs", "hide", "restrict")
_NOBODY = ("null", "nobody")

# VASSAL's other traits, and these commands, hold players' own text and never a password.
_STANDARD = (
    "AreaOfEffect PROP attach basicName border button calcProp clone cmt deck delete deselect emb emb2 "
    "footprint globalhotkey globalkey hide hideCmd immob label locCommand locmsg macro mark markmoved mat "
    "matPiece menuSeparator nonRect nonRect2 obs piece pivot placemark playSound propertysheet prototype "
    "replace report restrict return rotate sendto setpieceprop setprop stack submenu table translate"
)
STANDARD_TRAITS = frozenset(_STANDARD.split())
_TEXT_COMMANDS = ("CHAT", "NOTES", "PNOTES", "GlobalProperty", "MutableProperty", "TURN", "SPP\t", "-/")


def swap_passwords(game: SavedGame, swap: Swap, known: Iterable[str] = ()) -> SavedGame:
    """Pass every password through `swap`.

    A module's own Java may store passwords in commands and traits of its own. There, any whole field that is
    one of `known` is swapped.
    """
    swapper = _Swapper(swap, list(known))
    position = tuple(map(swapper.command, game.position))
    return replace(game, position=position, steps=tuple(tuple(map(swapper.command, s)) for s in game.steps))


def find_passwords(game: SavedGame) -> list[str]:
    """Every password, in the order in which they first appear."""
    found: dict[str, str] = {}
    swap_passwords(game, lambda password: found.setdefault(password, password))
    return list(found)


def is_distinctive(password: str) -> bool:
    """Whether it can be told from the numbers and flags that every game is full of."""
    return len(password) >= 4 and not re.fullmatch(r"-?[0-9.]{1,6}|true|false|null|nobody|Module", password)


class _Swapper:
    def __init__(self, swap: Swap, known: list[str]) -> None:
        self.swap = swap
        self.known = known
        self.types: dict[str, str] = {}
        either = "|".join(map(re.escape, sorted(known, key=len, reverse=True)))
        self.whole_field = re.compile(rf"(?<![^\t;,/|:~])(?:{either})(?![^\t;,/|:~\\])") if known else None

    def command(self, text: str) -> str:
        if text.startswith("M/"):
            return self._field(text, "M/", "/", _MOVER)
        if text.startswith(("+/", "D/")):
            return self._piece(text)
        word = text.partition("\t")[0]
        if word in _FIELDS:
            return self._field(text, f"{word}\t", "\t", _FIELDS[word])
        if word == _UNMASK:
            allowed = split(text, "\t")[1:]
            return join((word, *(self._owner(password) if password else "" for password in allowed)), "\t")
        return (
            text if text.startswith(_TEXT_COMMANDS) or word.endswith("BoardPicker") else self._unknown(text)
        )

    def _field(self, text: str, prefix: str, delimiter: str, index: int) -> str:
        fields = split(text[len(prefix) :], delimiter)
        if index >= len(fields) or (prefix.startswith("LOCK") and not fields[index]):
            return text
        password, fields[index] = fields[index], self.swap(fields[index])
        return text if password == fields[index] else prefix + join(fields, delimiter)

    def _piece(self, text: str) -> str:
        command = parse_command(text)
        if isinstance(command, AddPiece):
            self.types[command.id] = command.type
            added = AddPiece(command.id, self._type(command.type), self._state(command.type, command.state))
            return text if added == command else str(added)
        assert isinstance(command, ChangePiece)
        type = self.types.get(command.id, "")
        old = None if command.old_state is None else self._state(type, command.old_state)
        changed = ChangePiece(command.id, self._state(type, command.state), old)
        return text if changed == command else str(changed)

    def _type(self, type: str) -> str:
        if not any(word in type for word in self.known):
            return type
        types = unchain(type)
        swapped = [t if t.partition(";")[0] in STANDARD_TRAITS else self._unknown(t) for t in types]
        return type if swapped == types else chain(swapped)

    def _state(self, type: str, state: str) -> str:
        if not any(f"{kind};" in type for kind in _OWNED) and not any(word in state for word in self.known):
            return state
        types, states = unchain(type), unchain(state)
        types += [""] * (len(states) - len(types))
        swapped = [self._trait(type, state) for type, state in zip(types, states, strict=False)]
        return state if swapped == states else chain(swapped)

    def _trait(self, type: str, state: str) -> str:
        kind = type.partition(";")[0]
        if kind not in _OWNED:
            return state if kind in STANDARD_TRAITS else self._unknown(state)
        if kind == "restrict":
            return self.swap(state) if state else state
        # With access by side the owner is a side's name, which stays even if it is also someone's password.
        by_side = ";side:" in type or ";sides:" in type
        if kind == "hide":
            return state if by_side else self._owner(state)
        owner, *rest = split(state, ";")
        swapped = [owner if by_side else self._owner(owner), *map(self._unmaskers, rest)]
        return state if swapped == [owner, *rest] else join(swapped, ";")

    def _owner(self, password: str) -> str:
        return password if password in _NOBODY else self.swap(password)

    def _unmaskers(self, options: str) -> str:
        """A masked piece lists, after a flag and a count, the players who let others unmask their pieces."""
        fields = split(options, "|")
        flag_and_count, players = fields[:2], fields[2:]
        return join([*flag_and_count, *map(self._owner, players)], "|") if players else options

    def _unknown(self, text: str) -> str:
        return self.whole_field.sub(lambda found: self.swap(found[0]), text) if self.whole_field else text
