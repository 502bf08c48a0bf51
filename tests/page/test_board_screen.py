"""What the board does under a player's mouse and keys."""

from contextlib import closing
from types import SimpleNamespace
from urllib.parse import quote

import pytest

from pbem.app.board.practice import copy_position
from pbem.app.keeper_line import find_keeper
from pbem.app.rolling import get_dice
from pbem.engine.packs import load_pack
from pbem.match.draft import drafting, sign_turn
from pbem.match.home import Home
from pbem.match.opening import BY_BID
from pbem.match.receiving import receive
from pbem.match.self_play import SelfPlay
from tests.keeper.club import Club
from tests.ostfront.drill import Drill
from tests.page.mouse import Mouse
from tests.players import Player

MARKUP = "<img src=x onerror=alert(1)>"


def sit_at(open_page, match):
    mouse = Mouse(open_page(match.home, f"#/match/{quote(match.name)}"), f"/matches/{quote(match.name)}")
    mouse.skip_replay()
    return mouse


def play_until(pair, phase):
    """The inviter takes the suggested set-up and passes, and the built-in player answers."""
    inviter = pair.matches[0]
    while inviter.game().position().phase != phase:
        if pair.writer is not inviter:
            pair.exchange()
            continue
        with drafting(inviter) as draft:
            if not draft.is_finished:
                is_set_up = draft.game.position().turn == "Set-up"
                draft.order(draft.game.suggest(draft.enclosure()) if is_set_up else "end")
        if draft.needs_dice:
            get_dice(inviter)
        elif draft.is_finished:
            pair.exchange()


def test_a_newcomer_moves_by_mouse_and_by_keyboard_and_is_told_why_not(tmp_path, open_page):
    tab = open_page(Player(tmp_path, "newcomer", init=False))
    tab.get_by_role("link", name="Practise").click()
    tab.get_by_role("region", name="Tallinn").get_by_role("button", name="Play Axis").click()
    mouse = Mouse(tab, "/practice/tallinn41")
    mouse.press("Suggested set-up")
    while "Movement" not in mouse.heading:
        mouse.press("End phase")
        mouse.skip_replay()
    start = max((it["path"][0] for it in mouse.view["offers"] if it["verb"] == "move"), key=mouse.stack_size)

    mouse.click(start)
    stack = mouse.picked
    moves = mouse.offers(stack)
    assert tab.locator(".map .cost").count() == len({move["path"][-1] for move in moves})
    mouse.click("B1804")
    assert "Rule" in mouse.panel.locator(".refusal").inner_text()

    mouse.click(start)
    fanned = tab.locator(".map .fan .counter")
    assert fanned.count() == len(stack) > 1
    mouse.click_on(fanned.last)
    (unit,) = mouse.picked
    end = mouse.offers([unit])[0]["path"][-1]
    mouse.drag(mouse.find(start), mouse.find(end))
    assert [mouse.place_of(id) for id in stack] == [end if id == unit else start for id in stack]
    assert tab.locator(".inspector .thumbnail").count() == mouse.stack_size(
        end
    )  # The pointer is still there.
    mouse.press("Undo")
    assert mouse.place_of(unit) == start

    orders = mouse.view["orders"]
    for arrow in ("ArrowLeft", "ArrowDown", "ArrowUp", "ArrowRight"):
        if mouse.view["orders"] == orders:
            mouse.type("Escape", "n", arrow, "Enter")
    assert mouse.view["orders"][-1].startswith("move")
    mouse.type("u")
    assert mouse.view["orders"] == orders

    mouse.type("l")
    assert not tab.locator(".map .counter").first.is_visible()
    tab.get_by_text("Show", exact=True).click()
    tab.get_by_label("Soviet zones of control").check()
    assert tab.locator(".map .area.control").count() == 1


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path)
    yield club
    club.stop()


@pytest.mark.usefixtures("same_dice")
def test_an_attack_is_built_by_clicking_rolled_by_a_keeper_and_replayed(tmp_path, open_page, club):
    keeper = find_keeper(tmp_path, club.url), get_dice
    with closing(SelfPlay(tmp_path, load_pack("karelia44"), "2", "soviet", keeper=keeper)) as pair:
        soviet, finnish = pair.matches
        play_until(pair, "Soviet Combat Phase")
        mouse = sit_at(open_page, soviet)
        attack = max(
            (it for it in mouse.view["offers"] if it["verb"] == "attack"), key=lambda it: len(it["units"])
        )
        mouse.click(attack["target"])
        assert mouse.picked == attack["units"]
        mouse.click_on(mouse.panel.locator("[data-unit]").first)
        _, *others = attack["units"]
        odds = soviet.game().work_out_odds(f"{attack['target']} with {', '.join(others)}")
        assert mouse.panel.locator(".odds strong").inner_text() == odds.column
        assert mouse.panel.locator(".odds tr").count() == len(odds.outcomes)
        mouse.press("Attack the target with 1 air point")
        assert mouse.view["orders"][-1] == f"attack {attack['target']} with {', '.join(others)} air 1"

        mouse.press("Try ideas")
        mouse.tab.get_by_text("This is a copy").wait_for()
        mouse.press("Roll now")
        assert mouse.view["orders"][-1].startswith("attack")
        mouse.press("Back to the match")
        mouse.tab.get_by_role("button", name="Try ideas").wait_for()

        mouse.press("Roll now")
        mouse.press("Roll the dice")
        (combat,) = (event for event in soviet.draft.events if event.kind == "combat")
        mouse.tab.locator(".throw", has_text=combat.result).wait_for()
        mouse.skip_replay()
        assert mouse.panel.get_by_role("button", name="Undo").is_disabled()

        sign_turn(soviet, MARKUP, unfinished=True)
        assert not any(it.error for it in receive(finnish.home, [soviet.outbox()[-1].text], only=finnish))
        mouse = sit_at(open_page, finnish)
        mouse.press("Replay")
        mouse.panel.get_by_role("slider").press("End")
        mouse.settle()
        assert mouse.panel.locator("blockquote").inner_text() == MARKUP
        assert "Verified: the signature, the dice, and every order" in mouse.panel.inner_text()
        mouse.press("Step on")
        shown = mouse.tab.locator(".throw :is(strong, .dice span)").all_inner_texts()
        assert shown == [combat.column, *map(str, combat.dice), combat.result]


def test_an_army_is_built_from_profiles_with_a_running_total(tmp_path, open_page):
    with closing(SelfPlay(tmp_path, load_pack("ostfront"), "1")) as pair:
        mouse = sit_at(open_page, pair.writer)
        mouse.press("Build an army")
        builder = mouse.tab.get_by_role("dialog")
        seal, total = builder.get_by_role("button", name="Seal"), builder.get_by_role("status")
        ready = int(total.inner_text().split()[0])
        add = builder.get_by_role("button", name="Add for")
        price = int(add.inner_text().split()[2])
        add.click()
        builder.get_by_text(f"{ready + price} of 600 points").wait_for()
        assert seal.is_disabled()
        builder.get_by_role("button", name="Remove").last.click()
        builder.get_by_text(f"{ready} of 600 points").wait_for()
        mouse.click_on(seal)
        assert mouse.view["sealed"]["army"].startswith("regular lieutenant")


def test_a_unit_advances_turns_and_fires_one_weapon_by_pointing(tmp_path, open_page):
    drill = Drill().axis("regular heer-squad, panzerfaust", "30,24").axis(at="10,10").soviet("regular t-34")
    game, player = drill.stage("order axis", "order axis").game, Player(tmp_path, "newcomer", init=False)
    board = SimpleNamespace(game=lambda: game, side=lambda: "axis", secrets=dict, picture_folders=())
    name = copy_position(Home(player.folder), "drill", board)
    mouse = Mouse(open_page(player, f"#/practice/{name}"), f"/practice/{name}")
    mouse.click("30,24")
    assert mouse.tab.locator(".map .sight").count() == 1
    mouse.click("34,24")
    mouse.press("Point")
    mouse.click("34,34")
    mouse.click("40,24")
    mouse.click_on(
        mouse.panel.get_by_role("group", name="Only with").get_by_role("button", name="panzerfaust")
    )
    assert "panzerfaust" in mouse.panel.locator(".odds").inner_text()
    with mouse.tab.expect_request("**/order*") as sent:
        mouse.type("p")
        mouse.tab.keyboard.press("Enter")
    assert sent.value.post_data_json == {"order": "advance A1 to 34,24 facing 180 at S1 with panzerfaust"}
    mouse.settle()


def test_a_bid_is_sealed(tmp_path, open_page):
    with closing(SelfPlay(tmp_path, load_pack("leningrad41"), "1", BY_BID)) as pair:
        mouse = sit_at(open_page, pair.writer)
        mouse.panel.get_by_label("Your bid").fill("37")
        mouse.press("Seal this bid")
        assert list(mouse.view["sealed"].values()) == ["37"]
