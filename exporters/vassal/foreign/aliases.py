"""Standing aliases in for a player's VASSAL passwords, so that their files can be passed on."""

import re
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from exporters.vassal.commands import AddPiece, Boards, Chat, Player, parse_command
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.chat import TYPED
from exporters.vassal.foreign.passwords import STANDARD_TRAITS, find_passwords, is_distinctive, swap_passwords
from exporters.vassal.pieces import markers, parse_traits
from exporters.vassal.saves import SavedGame

MOST_PASSWORDS = 100

_ALIAS = re.compile(r"alias-[0-9a-f]{12}")
_DELIMITERS = re.compile(r"[\\\t;,/|:~']")


@dataclass(slots=True)
class Aliases:
    """One player's table for one match. An alias is random, so it tells nothing of its password."""

    passwords: dict[str, str] = field(default_factory=dict, repr=False)
    """By alias."""

    def conceal(self, game: SavedGame, seen: SavedGame | None = None, *, blank_too: bool = True) -> SavedGame:
        """The game with no password in it, adding aliases as needed.

        Where VASSAL keeps a password, it is always replaced. Anywhere else, such as in the chat or in a
        command of the module's own Java, it is replaced unless it is an ordinary word: one of the module's,
        a player's name, or one in `seen`, a file that both players have already.

        A blank password is one like any other: two players who both have it would be one to VASSAL.
        """
        found = [p for p in find_passwords(game) if not is_alias(p) and (p or blank_too)]
        alias = {password: alias for alias, password in self.passwords.items()}
        alias |= {password: f"alias-{secrets.token_hex(6)}" for password in found if password not in alias}
        if len(alias) > MOST_PASSWORDS:
            raise VassalError(f"it holds more than {MOST_PASSWORDS} players' passwords")
        self.passwords = {name: password for password, name in alias.items()}
        game = swap_passwords(game, lambda password: alias.get(password, password))
        for password in sorted(filter(is_distinctive, alias), key=len, reverse=True):
            game = _scrub(game, password, alias[password], seen)
        return game

    def is_exposed(self, game: SavedGame) -> bool:
        """Whether a concealed game still has one of the passwords in it, as an ordinary word."""
        return any(
            any(map(_finder(p), game.commands())) for p in filter(is_distinctive, self.passwords.values())
        )

    def restore(self, game: SavedGame) -> SavedGame:
        """The game with this player's own passwords back, so that their side and masked pieces are theirs.

        An alias in free text stays, or the opponent could plant one there and read the password next turn.
        """
        # In a command of unknown grammar, there is no telling how a delimiter would have to be escaped.
        safe = [alias for alias, password in self.passwords.items() if not _DELIMITERS.search(password)]
        return swap_passwords(game, lambda alias: self.passwords.get(alias, alias), safe)


def is_alias(password: str) -> bool:
    return bool(_ALIAS.fullmatch(password))


def _word(password: str) -> re.Pattern[str]:
    """The password as a whole word, however deeply its delimiters are escaped."""
    escaped = "".join(
        rf"\\*{re.escape(character)}" if _DELIMITERS.match(character) else re.escape(character)
        for character in password.lstrip("\\")
    )
    return re.compile(rf"(?<!\w){escaped}(?!\w)")


def _finder(password: str) -> Callable[[str], bool]:
    word, longest = _word(password), max(_DELIMITERS.split(password), key=len)
    return lambda text: longest in text and bool(word.search(text))


def _scrub(game: SavedGame, password: str, alias: str, seen: SavedGame | None) -> SavedGame:
    word, holds = _word(password), _finder(password)
    holders = [command for command in game.commands() if holds(command)]
    if not holders or any(holds(_public_part(command)) for command in holders):
        return game
    if seen and any(map(holds, seen.commands())):
        return game
    scrubbed = {command: word.sub(alias, command) for command in holders}
    steps = tuple(tuple(scrubbed.get(command, command) for command in step) for step in game.steps)
    return replace(game, position=tuple(scrubbed.get(c, c) for c in game.position), steps=steps)


def _public_part(text: str) -> str:
    match parse_command(text):
        case AddPiece(_, type, state):
            traits = [trait for trait in parse_traits(type, state) if trait.kind in STANDARD_TRAITS]
            return "\t".join([*(trait.type for trait in traits), *markers(traits).values()])
        case Player(_, name, side):
            return f"{name}\t{side}"
        case Chat(line) if typed := TYPED.match(line):
            return typed[1]
        case Boards():
            return text
    return ""
