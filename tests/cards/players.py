"""Players of a match in words that has a deck."""

from pbem.match.unattended import answer_unattended
from tests.keeper.club import begin_in_words
from tests.players import Player

TITLES = [
    "Blockade",
    "War: Korea, 1950",
    "Zürich <b>Talks</b>",
    "Fidelista",
    "Nasserite",
    "Comecon",
    "Defectors",
    "Olympiad",
    "Marshall",
    "Suez Crisis",
]


def cards(player, *arguments):
    return player.json("cards", *arguments)


def refused(player, *arguments, code=1):
    return player.refused("cards", *arguments, code=code)


def hand(player, part="hand"):
    return [held["card"] for held in cards(player, "hand")[part]]


def deck_of(player):
    """The first deck, as both see it."""
    return cards(player, "table")["decks"][0]


def list_of(player, titles):
    path = player.folder.parent / "list.txt"
    path.write_text("\n".join(titles), "utf-8")
    return path


def declare(player, *flags, name="Events", titles=TITLES):
    return cards(player, "deck", name, "--from", list_of(player, titles), *flags)


def told(taken):
    """All that the files of a `receive` say."""
    lines = (
        line for file in taken["files"] for line in (*file["details"], *(e["text"] for e in file["events"]))
    )
    return "\n".join(lines)


def there_and_back(player, opponent):
    """The player keeps the move, and the opponent answers in person."""
    player.send_to(opponent)
    return opponent.send_to(player)


def is_answered_unattended(player):
    return answer_unattended(player.match)


def dealt(folder, *flags, count=3):
    """Both have seen their hands of a shared deck, and Blue has the move."""
    blue, red = begin_in_words(folder, *flags)
    declare(blue)
    cards(blue, "deal", "Events", count, "--wait")
    there_and_back(blue, red)
    blue.send_to(red, "--now")
    return blue, red


def rebuilt(player, name, code=0):
    """A second home with the player's identity and all the match's mail."""
    copy = Player(player.folder.parent, name, email=player.email, init=False)
    copy.folder.mkdir()
    (copy.folder / player.match.home.identity_file.name).write_bytes(
        player.match.home.identity_file.read_bytes()
    )
    copy.json("receive", *sorted((player.folder.parent / "post").rglob("*.pbem")), code=code)
    copy.json("confirm")
    return copy


def check_in_step(*players):
    assert len({player.match.ledger.cards for player in players}) == 1
    for player in players:
        assert player.json("audit")["passed"]
