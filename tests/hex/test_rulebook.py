"""What a player reads: the rules as sentences, and the words for a result."""

import re

import pytest

from pbem.engine.packs import BadPack
from pbem.engine.packs.faults import BadValue
from pbem.rules.hex.design.settings import Setting
from pbem.rules.hex.design.switches import SECTIONS
from pbem.rules.hex.sentences import SENTENCES
from pbem.rules.hex.setting_words import word_setting
from tests.hex.drill import COMBAT, chart, checked, drill, files

SAMPLES = ("3", "x1/2", "cavalry", "woods", "2d6", "7:1", "attack-move", "strength +2", "retreat")
DUEL = {"a": "4-4 cavalry @0303", "r": "2-4 @0304"}


def test_every_value_of_every_switch_has_a_sentence_of_its_own():
    words = drill(hexes="0505,woods", **DUEL).design.words
    for switch in (it for section in SECTIONS.values() for it in section.values()):
        said = {}
        for text in (switch.default, *re.findall("`([^`]+)`", switch.form.shape), *SAMPLES):
            try:
                value = switch.form.read(text, words)
            except BadValue:
                continue
            said[text] = word_setting(switch, Setting(value, text), "units")
        assert len(set(said.values())) == len(said) > 1, SENTENCES[switch]
        assert all(re.fullmatch(r"[A-Z][^{}`]+\.", it) for it in said.values()), said


def test_rules_are_in_the_order_of_their_numbers_and_say_for_whom_and_when():
    rules = (
        'zones.entering = "never [2.10]"; stacking.limit = "3 [2.9]"; stacking.counted_in = "steps"; '
        '[[special]]; name = "mud"; rule = "10"; when = "turn 2"; units = "cavalry"; movement.allowance = 1'
    )
    assert [(it.number, it.summary) for it in drill(rules, **DUEL).rules][:3] == [
        ("2.9", "A hex may hold at most 3 steps."),
        ("2.10", "A unit may not move into an enemy zone of control."),
        ("10", "Mud (turn 2), for cavalry: a unit has 1 movement point, whatever its counter says."),
    ]


def test_a_rule_of_one_scenario_is_told_as_that():
    more = {"scenarios/1.toml": 'title = "Short"', "scenarios/2.toml": 'title = "Long"\ngame.turns = 9'}
    (sequence,) = (it.summary for it in drill(more=more, **DUEL).rules if it.number == "sequence")
    assert "3 turns (in scenario 1)." in sequence
    assert "9 turns (in scenario 2)." in sequence
    assert "Red Combat." in sequence


@pytest.mark.parametrize(
    ("code", "rule", "told"),
    [
        ("-", "", "rolls 1: no effect."),
        ("AR", "", "AR, no effect, as guns that fire from afar are not harmed."),
        (
            "DE",
            'artillery.alone_results = "DR"',
            "DE, no effect, as it does not count when guns attack alone.",
        ),
        ("DE", "", "DE, the defender is eliminated."),
    ],
)
def test_a_result_that_does_nothing_says_why(code, rule, told):
    table = chart("combat", f"Die,1:1; 1-6,{code}")
    game = drill(f'artillery.guns = "artillery"; {rule}', more=table, g="4-4 artillery @0301", r="2-4 @0303")
    assert told in game.fight("0303 with g", 1).log


def test_an_advance_lists_its_units_and_names_what_holding_declines():
    units = {"a": "4-4 @0303", "b": "4-4 @0305", "c": "4-4 @0404", "r": "2-4 @0304"}
    game = drill(more=chart("combat", "Die,1:1; 1-6,DE"), **units).fight("0304", 1)
    assert game.node().prompt == "Advance a, c or b into 0304, or hold."
    assert [it.label for it in game.menus() if it.template == "hold"] == ["Hold: no advance"]


def test_a_mistyped_kind_of_odds_is_not_blamed_on_the_table():
    table = chart("combat", COMBAT.replace("1:2,1:1,2:1,3:1,4:1", "-2,0,+2,+4,+6"))
    with pytest.raises(BadPack) as refusal:
        checked('combat.odds = "differential"', more=table)
    assert [it.problem for it in refusal.value.faults] == ["combat.odds: it cannot be 'differential'"]
    checked('combat.odds = "difference"', more=table)


@pytest.mark.parametrize(("symbols", "remarks"), [("nato", 1), ("ancient", 0)])
def test_a_type_of_another_period_is_told_which_symbols_have_it(symbols, remarks):
    settings = files()["pack.toml"] + f'[art]\nsymbols = "{symbols}"\n'
    found = checked(more={"pack.toml": settings}, a="4-4 chariot @0303").remarks
    about = [str(it) for it in found if "chariot" in str(it)]
    assert len(about) == remarks
    assert all('symbols = "ancient" has it' in it for it in about)
