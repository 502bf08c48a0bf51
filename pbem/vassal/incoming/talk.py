"""What the player typed in VASSAL's chat window while logging."""

from exporters.vassal.commands import Player, parse_command
from exporters.vassal.foreign.chat import TYPED
from exporters.vassal.saves import SavedGame
from pbem.vassal.incoming.opening import is_replayed

_SHORTEST_SECRET = 4


def table_talk(saved: SavedGame) -> list[str]:
    """Each line without its speaker's name, which anyone can choose, and without any password."""
    own = (command for step in saved.steps if not is_replayed(step) for command in step)
    typed = (TYPED.match(command, len("CHAT")) for command in own if command.startswith("CHAT"))
    talk = "\n".join(" ".join(found[2].split()) for found in typed if found)
    for password in _passwords(saved):
        talk = talk.replace(password, "***")
    return [line for line in talk.splitlines() if line]


def _passwords(saved: SavedGame) -> list[str]:
    """The longest first. One that is the player's name, or very short, is only a word."""
    entries = (parse_command(command) for command in saved.commands() if command.startswith("PLAYER\t"))
    found = {it.password for it in entries if isinstance(it, Player) and it.password != it.name}
    return sorted((word for word in found if len(word) >= _SHORTEST_SECRET), key=len, reverse=True)[:10]
