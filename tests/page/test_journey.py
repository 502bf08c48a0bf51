"""What a player who never opens a terminal does in a browser, apart from the board."""

import re

from tests.cards.players import dealt
from tests.keeper.club import Club, begin_in_words
from tests.match.cheat import record_file
from tests.match.director import Director
from tests.match.test_amendments import turn
from tests.needs import on_demand
from tests.page.hands import (
    choose,
    copy_message,
    drop,
    expect,
    match_screen,
    paste,
    press,
    saved,
    send_by_hand,
)
from tests.players import Player, begin, in_step

MARKUP = "<img src=x onerror=alert(1)>"


def make_keys(tab, player, name):
    tab.get_by_label("Your name").fill(name)
    tab.get_by_label("email address that you play from").fill(player.email)
    press(tab, "Make my keys")


def test_two_newcomers_play_a_match_by_hand_and_their_text_stays_text(open_page, tmp_path):
    ann, bob = (Player(tmp_path, name, init=False) for name in ("ann", "bob"))
    hers, his = open_page(ann), open_page(bob)
    make_keys(hers, ann, MARKUP)
    assert saved(hers, "Save a backup", tmp_path).read_bytes() == (ann.folder / "identity.json").read_bytes()
    hers.get_by_role("link", name="Invite an opponent").click()
    hers.get_by_label("A match in words").check()
    for label in ("The game's title", "Your side", "A word to your opponent"):
        hers.get_by_label(label).fill(MARKUP)
    hers.get_by_label("Their email address").fill(bob.email)
    press(hers, "Send the invitation")

    paste(his, copy_message(hers))
    expect(his.get_by_role("heading", level=1)).to_have_text(f"{MARKUP} invites you to {MARKUP}")
    fingerprint = ann.json("identity")["fingerprint"]
    expect(his.get_by_role("region", name="Terms")).to_contain_text(fingerprint)
    make_keys(his, bob, "bob")
    press(his, "Accept, and send my answer")
    paste(hers, copy_message(his))
    press(his, "Keys not verified")
    his.get_by_label("Type the one").fill(fingerprint)
    press(his, "Compare")
    expect(his.get_by_role("button", name="Keys not verified")).to_have_count(0)
    assert bob.status["verified"]

    hers.get_by_label("Your move in words").fill(MARKUP)
    press(hers, "Add to my turn")
    expect(hers.locator(".unsent")).to_contain_text(MARKUP)
    press(hers, "Seal a note")
    hers.get_by_label("Its name").fill("ambush")
    hers.get_by_label("Its text").fill("Guards in 1407")
    press(hers, "Seal it")
    expect(hers.get_by_role("region", name="Sealed notes")).to_contain_text("Guards in 1407")
    hers.get_by_label("What for").fill("the weather")
    press(hers, "Ask for the dice")
    expect(hers.locator(".unsent")).to_contain_text("the weather")
    hers.get_by_label("A remark").fill("Good luck")
    send_by_hand(hers, his)
    expect(his.locator(".story")).to_contain_text(re.compile(r"2d6 for the weather: \d+"))
    expect(his.locator("#notices")).to_contain_text(f"Verified: signed by {MARKUP}")
    expect(his.locator(".story blockquote").last).to_have_text("Good luck")
    expect(his.get_by_role("region", name="Sealed notes")).to_contain_text("ambush")
    assert "1407" not in his.content()
    assert his.locator("img").count() == 1

    choose(his, "Propose a change")
    his.get_by_label("Change").last.select_option("draw")
    press(his, "Send the proposal")
    paste(hers, copy_message(his))
    expect(hers.get_by_role("region", name="Proposal")).to_contain_text(
        "bob proposes to end the game as a draw"
    )
    press(hers, "Agree")
    paste(his, copy_message(hers))
    expect(his.locator(".badge")).to_have_text("Not sent yet")
    send_by_hand(his, hers)
    expect(hers.locator(".badge")).to_have_text("Not sent yet")  # Her closing note.
    send_by_hand(hers, his)
    expect(hers.locator(".badge")).to_have_text("Drawn")
    assert in_step(ann, bob)["over"]

    choose(hers, "Audit the match")
    expect(hers.get_by_role("heading", name="The audit passed")).to_be_visible()
    assert bob.json("audit", saved(hers, "Save the record", tmp_path))["passed"]


def test_a_card_is_dealt_and_played(open_page, tmp_path):
    host, guest = begin_in_words(tmp_path)
    first, second = open_page(host, match_screen(host)), open_page(guest)
    press(first, "Add a deck")
    first.get_by_label("Its name").fill("Events")
    first.get_by_label("Its cards").fill("Blockade\nMud\nSnow\nPartisans\nTruce")
    press(first, "Shuffle it")
    press(first, "Deal, and more")
    first.get_by_label("How many cards").fill("2")
    first.get_by_label("when the cards come").check()
    press(first, "Do it")
    expect(first.get_by_role("dialog")).to_have_count(0)
    send_by_hand(first, second)
    expect(second.get_by_role("region", name="Cards")).to_contain_text("Events")
    press(second, "Send")
    drop(first, saved(second, "save the file", tmp_path))
    second.keyboard.press("Escape")

    expect(first.locator(".hand .face")).to_have_count(2)
    played, kept = (held["card"] for held in host.json("cards", "hand")["hand"])
    press(first, f"Play: {played}")
    expect(first.locator(".hand .face")).to_have_text([kept])
    send_by_hand(first, second)
    expect(second.locator(".deck")).to_contain_text(f"Discards: 1 · {played}")
    expect(second.locator(".hand .face")).to_have_count(2)
    assert kept not in second.locator(".cards").inner_text()


def test_a_claim_on_a_hand_is_declined(open_page, tmp_path):
    host, guest = dealt(tmp_path)
    host.json("cards", "take-random", "Events", 3, "--wait")
    host.send_to(guest)
    tab = open_page(guest, match_screen(guest))
    expect(tab.locator(".cards")).to_contain_text("3 of them from your hand")
    press(tab, "Decline: Events")
    expect(tab.locator(".hand .face")).to_have_count(3)
    press(tab, "Unlock after all: Events")
    expect(tab.locator(".hand .face")).to_have_count(0)


def test_a_checked_game_can_be_moved_to_the_desk_beside_vassal(open_page, tmp_path):
    host, _ = begin(tmp_path, "tallinn41", "1", "soviet")
    tab = open_page(host, match_screen(host))
    choose(tab, "Play in VASSAL")
    expect(tab.get_by_role("button", name="Open in VASSAL")).to_be_visible()
    expect(tab.get_by_role("region", name="Dice")).to_have_count(0)
    choose(tab, "Play on the map here")
    expect(tab.get_by_role("button", name="Whole map")).to_be_visible()


def test_a_tab_follows_a_command_and_says_when_pbem_has_stopped(open_page, tmp_path):
    blue, _ = begin_in_words(tmp_path)
    tab = open_page(blue, match_screen(blue))
    tab.get_by_label("Your move in words").fill("half a thought")
    blue.run("say", "Hood sails")
    expect(tab.locator(".unsent")).to_contain_text("Hood sails")
    expect(tab.get_by_label("Your move in words")).to_have_value("half a thought")
    tab.route("**/api/**", lambda route: route.abort())
    expect(tab.get_by_role("dialog", name="pbem has stopped")).to_contain_text("orders are saved")


def test_a_referee_is_named_and_obeyed_and_a_draw_is_closed(open_page, tmp_path):
    ann, bob, director = Player(tmp_path, "ann"), Player(tmp_path, "bob"), Director(tmp_path, "director")
    tab = open_page(ann, "#/invite")
    tab.get_by_label("A match in words").check()
    for label, text in (
        ("The game's title", "War at Sea"),
        ("Your side", "Allies"),
        ("Their email", bob.email),
    ):
        tab.get_by_label(label).fill(text)
    tab.get_by_label("Referee").fill(director.flags[1])
    press(tab, "Send the invitation")
    bob.json("receive", "--accept", "-", input=copy_message(tab))
    bob.send_to(ann)
    turn(ann, bob, "roll 2d6: attack", "end")
    turn(bob, ann, "end")
    referees = open_page(director, "#/audit")
    referees.get_by_label("The record of one player").set_input_files(record_file(bob))
    press(referees, "Audit")
    referees.get_by_label("Your ruling").select_option("void")
    referees.get_by_label("From turn file").fill("1")
    referees.get_by_label("The reason").fill(MARKUP)
    press(referees, "See what it would do")
    expect(referees.get_by_role("dialog")).to_contain_text("A roll is undone")
    press(referees, "Sign it")
    drop(tab, saved(referees, "Save ruling 1", tmp_path))
    ruling = tab.get_by_role("region", name="Ruling")
    expect(ruling).to_contain_text("A roll is undone")
    expect(ruling).to_contain_text(MARKUP)
    ann.send_to(bob)

    bob.json("propose", "draw")
    bob.send_to(ann)
    expect(tab.get_by_role("region", name="Proposal")).to_contain_text("NEITHER player wins")
    press(tab, "Agree")
    bob.json("receive", "-", input=copy_message(tab))
    expect(tab.get_by_text("Claimed by you, and not final.")).to_be_visible()
    his = open_page(bob, match_screen(bob))
    expect(his.get_by_text("Claimed by ann")).to_be_visible()
    send_by_hand(his, tab)
    expect(tab.get_by_text("The result is final.")).to_be_visible()


@on_demand
def test_a_providers_advice_leads_to_the_password_and_keeps_the_address(open_page, tmp_path):
    tab = open_page(Player(tmp_path, "ann"), "#/mail")
    address = tab.get_by_label("Address", exact=True)
    address.fill("ann@gmail.com")
    address.blur()
    tab.locator(".advice").get_by_role("button").click()
    expect(tab.get_by_label("Password", exact=True)).to_be_focused()
    expect(address).to_have_value("ann@gmail.com")


@on_demand
def test_the_desk_follows_a_change_of_keeper(open_page, tmp_path, request):
    club = Club(tmp_path)
    request.addfinalizer(club.stop)
    blue, red = begin_in_words(tmp_path)
    tab = open_page(blue, match_screen(blue))
    dice = tab.get_by_role("region", name="Dice")
    expect(dice.get_by_role("button", name="Ask for the dice")).to_be_visible()
    press(tab, "get dice,")
    expect(dice.get_by_label("What for")).to_be_focused()
    red.json("propose", "keeper", club.url)
    red.send_to(blue)
    blue.json("agree")
    expect(dice.get_by_role("button", name="Roll now")).to_be_visible()
