"""Two players of a match on someone else's module."""

import re
from hashlib import sha256
from pathlib import Path

from exporters.vassal.saves import read_saved_game
from pbem.protocol.messages import Turn
from tests.players import Player


def begin_on(folder: Path, module: Path, side: str, *flags: object) -> tuple[Player, Player]:
    host, guest = Player(folder, "host"), Player(folder, "guest")
    host.run("new", "--module", module, "--side", side, "--to", guest.email, *flags)
    guest.run("receive", "--accept", "--module", module, *host.post())
    guest.send_to(host)
    return host, guest


def deliver(sender: Player, receiver: Player) -> tuple[str, list[Path]]:
    """What the receiver is told, and the files that they are to open."""
    said: str = receiver.run("receive", *sender.post()).output
    return said, [
        Path(name) for name in re.findall(r"^(?:Open in VASSAL|Then open): (.*)$", said, re.MULTILINE)
    ]


def text_of(file: Path | bytes) -> str:
    """All the commands in a VASSAL file, without the backslashes that nesting adds."""
    game = read_saved_game(file.read_bytes() if isinstance(file, Path) else file)
    return "\n".join(game.commands()).replace("\\", "")


def all_held_by(player: Player) -> str:
    """Every file in a player's home, and every message in their match, opened up."""
    files = [path for path in player.folder.rglob("*") if path.is_file()]
    texts = [text_of(f) if f.suffix == ".vlog" else f.read_bytes().decode("latin-1") for f in files]
    match = player.match
    logs = match.game().logs
    if start := logs.file(""):
        texts += start.commands()
    for entry in match.journal.shelf("chain"):
        message = match.signed(entry.hash).message
        texts.append(repr(message))
        if isinstance(message, Turn):
            digests = (sha256(step.attachment).hexdigest() for step in message.steps if step.attachment)
            texts += ["\n".join(logs.file(digest).commands()).replace("\\", "") for digest in digests]
    return "\n".join(texts)
