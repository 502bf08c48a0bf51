"""Cards through the command line, between two homes."""

import subprocess
import sys

import msgspec
import pytest

from tests.cards.players import (
    TITLES,
    cards,
    deck_of,
    declare,
    hand,
    is_answered_unattended,
    list_of,
    rebuilt,
    refused,
    there_and_back,
    told,
)
from tests.keeper.club import begin_in_words
from tests.players import begin, in_step

pytestmark = pytest.mark.usefixtures("no_vassal_files")


def test_a_shared_deck_is_dealt_in_three_files_and_each_wait_is_named(tmp_path):
    blue, red = begin_in_words(tmp_path)
    declare(blue)
    status = cards(blue, "deal", "Events", 3, "--wait")["status"]
    assert status["cards_await"] == [
        "Events waits for a shuffle in red's next file, "
        "before your draw of 3 cards and red's draw of 3 cards."
    ]
    blue.send_to(red)
    assert red.status["cards_await"] == [
        "Your next file unlocks 3 cards of Events for blue.",
        "Events waits for blue's next file to unlock 3 cards in your hand.",
    ]
    red.send_to(blue)
    assert (len(hand(blue)), hand(red)) == (3, [])
    played = hand(blue)[0]
    cards(blue, "play", played)
    assert f'Allies plays "{played}" (Events).' in told(blue.send_to(red))
    assert in_step(blue, red)["sequence"] == 3
    assert cards(red, "hand")["hand"] == [{"deck": "Events", "card": title} for title in hand(red)]
    assert len({played, *hand(blue), *hand(red)} & set(TITLES)) == 6
    assert red.status["cards_await"] == []
    deck = deck_of(red)
    assert [deck["stock"]["size"], deck["hands"]["me"]["size"], deck["hands"]["opponent"]["size"]] == [
        4,
        3,
        2,
    ]
    assert deck["discards"] == {"size": 1, "known": [played]}


def test_two_own_decks_are_dealt_in_three_files(tmp_path):
    blue, red = begin(tmp_path)
    declare(blue, "--own", name="Blue", titles=TITLES[:5])
    declare(blue, "--theirs", name="Red", titles=TITLES[5:])
    cards(blue, "deal", "Red", 2)
    assert refused(blue, "draw", "Red")["reason"] == "illegal-card"
    cards(blue, "draw", "Blue", 2, "--wait")
    blue.send_to(red)
    assert is_answered_unattended(red)
    red.send_to(blue)
    cards(blue, "play", hand(blue)[0])
    blue.send_to(red)
    assert len(set(hand(red)) & set(TITLES[5:])) == 2
    assert in_step(blue, red)["sequence"] == 3


def test_with_a_keeper_a_draw_from_an_own_deck_takes_no_file(tmp_path, club):
    blue, red = begin_in_words(tmp_path, "--keeper", club.url)
    declare(blue, "--own")
    assert cards(blue, "draw", "Events", 2, "--queue")["hand"] == []
    drawn = cards(blue, "draw", "Events")["hand"]
    assert len(drawn) == 3
    assert refused(blue, "play", "nothing")["reason"] == "not-held"
    blue.refused("undo")
    cards(blue, "play", drawn[0]["card"])
    cards(blue, "discard-random", "Events", "--queue")
    files = blue.post()
    assert len(files) == 1
    red.json("receive", *files)
    assert len(deck_of(red)["discards"]["known"]) == 2
    assert red.json("audit")["passed"]


def test_with_a_keeper_a_shared_deck_still_waits_for_the_opponent(tmp_path, club):
    blue, red = begin_in_words(tmp_path, "--keeper", club.url)
    declare(blue)
    assert cards(blue, "draw", "Events", "--wait")["status"]["ready_to_send"]
    there_and_back(blue, red)
    assert len(hand(blue)) == 1
    assert blue.match.ledger.appointment.count == 0


def test_a_headline_is_hidden_until_it_is_revealed(players):
    blue, red = players
    first, second = hand(blue)[0], hand(red)[0]
    cards(blue, "lay", first)
    assert "Allies lays 1 card face down (Events) on the table." in told(blue.send_to(red))
    assert (hand(blue, "face_down"), deck_of(red)["tables"]["opponent"]) == (
        [first],
        {"size": 1, "known": []},
    )
    cards(red, "lay", second)
    cards(red, "reveal", "--keep")
    red.send_to(blue)
    assert deck_of(blue)["tables"]["opponent"]["known"] == [second]
    cards(blue, "reveal")
    assert refused(blue, "reveal")["reason"] == "not-held"
    blue.send_to(red)
    assert deck_of(red)["discards"]["known"] == [first]


def test_cards_pass_between_hands_and_piles(players):
    blue, red = players
    given, removed, discarded = hand(blue)
    cards(blue, "give", given)
    cards(blue, "remove", removed)
    cards(blue, "discard", discarded)
    chosen = hand(red)[0]
    assert refused(blue, "take", chosen)["reason"] == "not-held"
    blue.send_to(red)
    cards(red, "take", discarded)
    cards(red, "show", "--hand")
    red.send_to(blue)
    assert sorted(deck_of(blue)["hands"]["opponent"]["known"]) == sorted(hand(red))
    cards(blue, "take", chosen)
    cards(blue, "take-random", "Events", 2, "--wait")
    there_and_back(blue, red)
    assert (len(hand(blue)), len(hand(red)), deck_of(red)["removed"]["known"]) == (3, 2, [removed])
    assert chosen in hand(blue)
    assert {given, discarded} <= {*hand(blue), *hand(red)}


def test_the_top_is_looked_at_and_turned_up(players):
    blue, red = players
    cards(blue, "look", "Events", 2, "--wait")
    there_and_back(blue, red)
    first, second = hand(blue, "top")
    assert hand(red, "top") == []
    cards(blue, "flip", "Events")
    assert deck_of(blue)["discards"]["known"] == [first]
    cards(blue, "take", second)
    assert second not in told(blue.send_to(red))
    assert hand(blue)[-1] == second


def test_new_cards_and_discards_are_shuffled_in_and_dealt_in_three_files(players):
    blue, red = players
    cards(blue, "discard", hand(blue)[0], "--face-down")
    blue.send_to(red)
    cards(red, "discard", hand(red)[0], "--face-down")
    cards(red, "play", hand(red)[0])
    assert refused(red, "deal", "Events", 3)["reason"] == "too-few-cards"
    cards(red, "add", "Events", "--from", list_of(red, ["Truman", "Truman"]), "--with-discards")
    cards(red, "return", hand(red)[0])
    cards(red, "deal", "Events", 5, "--wait")
    there_and_back(red, blue)
    red.send_to(blue, "--now")
    assert sorted(hand(blue) + hand(red)) == sorted([*TITLES, "Truman", "Truman"])
    assert "is proved" in " ".join(blue.json("audit")["findings"])


def test_undo_takes_back_an_act_and_keeps_what_was_owed(tmp_path):
    blue, red = begin_in_words(tmp_path)
    declare(blue)
    cards(blue, "deal", "Events", 2)
    blue.send_to(red)
    cards(red, "discard-random", "Events")
    cards(red, "allow", "Events", 1)
    assert red.json("undo", "2")["undone"] == ["cards discard-random", "cards allow"]
    cards(red, "wait")
    red.send_to(blue)
    before = hand(blue)
    blue.send_to(red)
    held = hand(red)
    cards(red, "lay", held[0])
    cards(red, "play", held[1])
    red.json("undo")
    assert (hand(red), hand(red, "face_down")) == ([held[1]], [held[0]])
    red.send_to(blue)
    assert hand(blue) == before


def test_nothing_of_a_hand_reaches_the_other_player(players, tmp_path):
    blue, red = players
    secret, _, laid = held = hand(blue)
    cards(blue, "discard", secret, "--face-down")
    cards(blue, "lay", laid)
    said = [red.run("receive", *blue.post()).output]
    for command in (["status"], ["show"], ["log"], ["audit"], ["cards", "journal"], ["cards", "hand"]):
        said += [red.run(*command).output, red.run(*command, "--json").output]
    red.json("export", "report", "-o", tmp_path / "report.html")
    said += [red.run("cards", "table").output, (tmp_path / "report.html").read_text("utf-8")]
    assert "shuffles Events" in said[-1]
    assert not [title for title in held if title[:7] in "\n".join(said)]
    assert hand(red)[0] in "\n".join(said)
    # The deck's list names every card once, so a held card must be named no more often than an undealt one.
    match, files = red.match, (path for path in red.folder.rglob("*") if path.is_file())
    messages = (repr(match.signed(entry.hash).message) for entry in match.journal.shelf("chain"))
    stored = "\n".join([*messages, *(path.read_bytes().decode("latin-1") for path in files)])
    assert len({stored.count(title) for title in TITLES if title.isascii()}) == 1
    assert TITLES[0] in stored


@pytest.mark.parametrize(("allowed", "is_answered"), [(2, True), (1, False), (0, False)])
def test_watch_deals_only_within_an_allowance(players, allowed, is_answered):
    blue, red = players
    cards(blue, "allow", "Events", allowed)
    blue.send_to(red)
    cards(red, "draw", "Events", 2, "--wait")
    red.send_to(blue)
    assert is_answered_unattended(blue) == is_answered
    blue.send_to(red)
    assert len(hand(red)) == 5
    assert deck_of(red)["allowances"]["opponent"] == (0 if is_answered else allowed)


@pytest.mark.parametrize("act", ["draw", "look", "flip", "take-random"])
def test_watch_opens_nothing_but_a_draw(players, act):
    blue, red = players
    cards(blue, "allow", "Events", 9)
    blue.send_to(red)
    cards(red, act, "Events", "--wait")
    red.send_to(blue)
    assert is_answered_unattended(blue) == (act == "draw")


def test_a_rebuilt_match_has_its_hand_and_its_allowance_is_still_spent(players):
    blue, red = players
    cards(blue, "allow", "Events", 1)
    cards(blue, "lay", hand(blue)[0])
    blue.send_to(red)
    for is_answered in (True, False):
        cards(red, "draw", "Events", "--wait")
        red.send_to(blue)
        again = rebuilt(blue, f"again-{is_answered}")
        assert cards(again, "hand") == cards(blue, "hand")
        assert is_answered_unattended(again) == is_answered
        blue = again
        blue.send_to(red)


def test_the_ledger_does_not_grow_with_the_deck(tmp_path):
    blue, red = begin_in_words(tmp_path)
    before = len(msgspec.json.encode(blue.match.ledger))
    declare(blue)
    blue.send_to(red)
    assert len(msgspec.json.encode(red.match.ledger)) < before + 100


def test_a_lost_table_is_worked_out_again(players):
    blue, _ = players
    held = hand(blue)
    blue.match.journal.drop_fact("cards")
    assert hand(blue) == held


def test_a_card_is_found_by_enough_of_its_title(tmp_path):
    blue, _ = begin_in_words(tmp_path)
    declare(blue, "--own", titles=["War", "War", "Warsaw Pact", "Warsaw Ghetto"])
    declare(blue, "--own", name="Other", titles=["War"])
    cards(blue, "draw", "events", 4)
    cards(blue, "draw", "oth")
    assert refused(blue, "play", "warsaw")["reason"] == "which-card"
    assert refused(blue, "play", "War")["reason"] == "which-card"
    assert refused(blue, "play", "")["reason"] == "not-held"
    assert refused(blue, "draw", "e")["reason"] == "no-such-deck"
    cards(blue, "play", "warsaw", "p")
    cards(blue, "play", "war", "--deck", "Events")
    assert sorted(hand(blue)) == ["War", "War", "Warsaw Ghetto"]


@pytest.mark.parametrize(
    ("titles", "reason"),
    [([], "bad-deck"), (["x" * 255], "bad-deck"), (["a\x1bb"], "bad-deck"), ("a" * 501, "too-large")],
)
def test_a_bad_list_is_refused(tmp_path, titles, reason):
    blue, _ = begin_in_words(tmp_path)
    assert refused(blue, "deck", "D", "--from", list_of(blue, titles))["reason"] == reason
    declare(blue, name="D", titles=["x" * 254, "", " a  b "])
    assert deck_of(blue)["cards"] == ["x" * 254, "a b"]


def test_a_card_can_begin_in_a_hand_and_others_be_left_out(tmp_path):
    blue, _ = begin_in_words(tmp_path)
    declare(blue, "--own", titles=["Guns"])
    assert cards(blue, "draw", "Events")["hand"] == [{"deck": "Events", "card": "Guns"}]
    rest = ("add", "Events", "--from", list_of(blue, ["Guns", "Gas", "Gas"]), "--without")
    assert refused(blue, *rest, "Gun")["next"].startswith("Did you mean: Guns")
    cards(blue, *rest, "guns", "--without", "Gas")
    assert deck_of(blue)["cards"] == ["Guns", "Gas"]


def test_an_act_is_no_typed_order_and_waits_for_the_move(players):
    blue, red = players
    assert "pbem cards" in blue.refused("play", "cards", "draw")["next"]
    assert refused(red, "draw", "Events")["reason"] == "not-your-move"
    cards(blue, "draw", "Events", "--wait")
    assert "waits for cards" in refused(blue, "draw", "Events")["message"]


def test_a_checked_game_has_no_cards(tmp_path):
    host, _ = begin(tmp_path, "karelia44", "1", "soviet")
    assert refused(host, "hand")["reason"] == "no-cards"


def test_only_a_match_with_cards_loads_them(tmp_path):
    blue, _ = begin_in_words(tmp_path)
    script = (
        "import sys\nfrom pbem.cli.main import cli\n"
        "for words in (['--help'], ['say', 'hello'], ['status']):\n    cli(words, standalone_mode=False)\n"
        "print('loaded', [name for name in sys.modules if name.startswith(('nacl', 'pbem.protocol.cards'))])"
    )

    def loads_cards():
        ran = subprocess.run(
            [sys.executable, "-c", script], env=blue.environment, capture_output=True, check=True
        )
        return b"loaded []" not in ran.stdout

    assert not loads_cards()
    declare(blue)
    assert loads_cards()
