"""`python -m tests.compat.make N` stores the fixtures of format N. A released set is never rewritten."""

import json
import sys
import tempfile
import zipfile
from functools import partial
from pathlib import Path

from pbem.engine.packs import bundled_packs
from tests.anygame import tiny
from tests.anygame.pair import begin_on
from tests.keeper.club import Club
from tests.players import STARTER, Player, begin, exchange

HERE = Path(__file__).parent
PASSPHRASE = "pää sana"
FILES = 12


def half_play(folder, game):
    """Stop with a turn in the draft."""
    host, guest = begin(folder, game, "1", side=first_side(folder, game))
    for _ in range(FILES):
        exchange(host, guest)
    (host if host.status["to_move"] == "me" else guest).json("play", "--auto")
    return host, guest


def first_side(folder, game):
    return next(g["sides"][0] for g in Player(folder, "nobody", init=False).json("games") if g["id"] == game)


def half_play_unchecked(folder):
    """Stop with a sealed note, dice behind, and a turn in the draft."""
    host, guest = begin(folder)
    host.play("seal plan: go north", "move 7 to 0204", "roll 2d6: attack", "end")
    host.send_to(guest)
    guest.play("end")
    return host, guest


def half_play_on_a_module(folder):
    """Stop after a log from each, the second of which is sent as its difference from the first."""
    host, guest = begin_on(folder, tiny.write_module(folder / "tiny.vmod"), "blue", "--setup", "clash")
    log = folder / "turn.vlog"
    host.run("play", tiny.write_log(log, tiny.CLASH, tiny.drag("Guards", "0101", "0102")))
    host.send_to(guest)
    guest.run("play", tiny.write_log(log, log, tiny.drag("Rifles", "0202", "0203")))
    guest.send_to(host)
    return host, guest


def half_play_in_a_tournament(folder):
    """In words, with bids, a limit, cards, and a keeper who is also referee. Stop in mid-sitting."""
    club, host, guest = Club(folder), Player(folder, "host"), Player(folder, "guest")
    terms = ("--keeper", club.url, "--referee", club.json("identity")["fingerprint"], "--move-limit", "7d")
    host.json(
        "new", "--text", "Cold War", "--side", "bid", "--between", "West", "East", "--to", guest.email, *terms
    )
    host.send_to(guest)
    guest.send_to(host)
    for bidder, reader, side in ((guest, host, "East"), (host, guest, "West")):
        bidder.play(f"bid 1 for {side}")
        bidder.send_to(reader)
    while host.status["side"] != "west" or host.status["to_move"] != "me":
        exchange(host, guest)
    (folder / "cards.txt").write_text("\n".join(f"Card {number}" for number in range(8)))
    host.json("cards", "deck", "Events", "--from", folder / "cards.txt")
    host.json("cards", "deal", "Events", "2", "--wait")
    host.send_to(guest)
    guest.send_to(host)
    host.json("cards", "play", host.json("cards", "hand")["hand"][0]["card"])
    host.json("roll", "2d6", "a coup")
    host.send_to(guest)
    guest.json("roll", "d6", "an answer")
    club.stop()
    return host, guest


def end_by_agreement(folder):
    host, guest = half_play_unchecked(folder)
    guest.send_to(host)
    host.json("propose", "draw")
    host.send_to(guest)
    guest.json("agree")
    while not (host.status["final"] and guest.status["final"]):
        for writer, reader in ((guest, host), (host, guest)):
            if not writer.status["final"] or writer.status["outbox"]:
                writer.send_to(reader)
    return host, guest


def end_by_a_ruling(folder):
    referee = Player(folder, "referee")
    host, guest = begin(folder, STARTER, "1", "blue", "--referee", referee.json("identity")["fingerprint"])
    exchange(host, guest)
    host.json("export", "record", "-o", folder / "asked.json")
    referee.json("referee", "forfeit", "guest", folder / "asked.json", "--out", folder / "post" / "ruling")
    for player in (host, guest):
        player.json("receive", *(folder / "post" / "ruling").glob("*.pbem"))
    return host, guest


KINDS = {
    **{game: partial(half_play, game=game) for game in bundled_packs()},
    "unchecked": half_play_unchecked,
    "module": half_play_on_a_module,
    "tournament": half_play_in_a_tournament,
    "drawn": end_by_agreement,
    "ruled": end_by_a_ruling,
}


def store(path, folder, players):
    expected = {player.name: player.status for player in players}
    players[0].json("export", "record", "-o", folder / "record.json")
    with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("status.json", json.dumps(expected, indent=1))
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder)
            if file.is_file() and not {"vassal", "modules"} & set(name.parts):
                archive.write(file, f"turns/{file.name}" if name.parts[0] == "post" else name)


def main(version):
    (HERE / version).mkdir()
    for kind, play in KINDS.items():
        with tempfile.TemporaryDirectory() as name:
            store(HERE / version / f"{kind}.zip", Path(name), play(Path(name)))
    with tempfile.TemporaryDirectory() as name:
        player = Player(Path(name), "player", init=False)
        player.env["PBEM_PASSPHRASE"] = PASSPHRASE
        made = player.json("init", "--name", "Häme player", "--email", player.email)
        player.json("identity", "backup", HERE / version / "identity.json")
        (HERE / version / "fingerprint.txt").write_text(made["fingerprint"])


if __name__ == "__main__":
    main(sys.argv[1])
