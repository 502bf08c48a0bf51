"""Each mistake in a design is named with its file, line and cure, and no design can hang or crash a game."""

import random
import re

import msgspec
import pytest

from pbem.engine.pack import Pack
from pbem.engine.packs import BadPack, check_pack, load_pack
from pbem.errors import PbemError
from pbem.rules.hex import GAME
from pbem.rules.hex.design.switches import SECTIONS
from tests.games.random_play import RandomPlay
from tests.hex.drill import COMBAT, checked, files, pack_of
from tests.needs import ROOT, on_demand

UNITS = {"a": "4-4 cavalry @0303", "r": "2-4 @0505", "hexes": "0404,woods"}


def faults(*rules, **rest):
    with pytest.raises(BadPack) as refusal:
        checked(*rules, **rest)
    return refusal.value.faults


@pytest.mark.parametrize(
    ("template", "wrong", "right", "said"),
    [
        ('[{}]; leaving = "never"', "zone", "zones", "Did you mean zones?"),
        ('[zones]; {} = "never"', "leving", "leaving", "Did you mean leaving?"),
        ("[{}]; limit = 2", "movement", "stacking", ""),
        ('zones.leaving = "{}"', "nevr", "never", "Did you mean never?"),
        ("stacking.limit = {}", "0", "2", "from 1 to 99"),
        ('game."family" = "{}"', "waterlo", "waterloo", "Did you mean waterloo?"),
        ('game.first = "{}"', "Blu", "Blue", "Did you mean blue?"),
        ('overrun.by = "{}"', "cavalery", "cavalry", "Did you mean cavalry?"),
        ('exit.hexes = "{}"', "nort edge", "north edge", "Did you mean north edge?"),
        ('exit.hexes = "{}"', "0101 0199", "0101 0109", "no hex '0199'"),
        ('zones.not_across = "{}"', "wood s", "woods", "Did you mean woods?"),
        ("{} = {{ cavalry = 2 }}", "stacking.limit", "stacking.points", "by side, but not by unit"),
        ('combat.attacking = "{}"', "+1", "die +1", "not an effect"),
        ('combat.above = "{}"', "DX", "DE", "has no meaning"),
        ('supply.sources = "{}"', "supplied", "0101", "cannot depend on supply"),
        ('places.p = "{}"', "p", "woods", "no place 'p'"),
        ('conditions.c = "{}"', "not c", "not turn 2", "is not a condition"),
        ('conditions.c = "{}"', "turns 4-2", "turns 2-4", "names no turns"),
        ('results.DR = "{}"', "defender retreets 2", "defender retreats 2", "Did you mean retreats 2?"),
        ('results.DR = "{}"', "defender retreats 9", "defender retreats 6", "Give 1 to 6"),
        ("results.DR = {}", '""', '"no effect"', "has no effects"),
        ('results.DR = "{}"', "retreats 1", "both retreat 1", "to whom"),
        ('{}; kind = "combat"', "[phases]", "[[phases]]", "double brackets"),
        ('[[phases]]; kind = "{}"', "movment", "movement", "Did you mean movement?"),
        (
            '[[special]]; when = "turn 1"; {}',
            'combat.dice = "2d6"',
            'combat.cap = "after shifts"',
            "cannot change",
        ),
        (
            '[[special]]; stacking.limit = 2; when = "{}"',
            "Combt phase",
            "Combat phase",
            "Did you mean combat?",
        ),
        ('[[points]]; for = "{}"', "Red strength", "Red strength lost", "nothing that can be counted"),
        (
            '[[victory]]; winner = "Red"; when = "{}"',
            "Red holds Prise",
            "Red holds Prize",
            "Did you mean prize?",
        ),
        ('[[declared]]; name = "x"; may = "{}"', "move, kill", "move, eliminate", "Choose from"),
    ],
)
def test_a_fault_in_the_rules_is_on_its_line(template, wrong, right, said):
    rules = template.format(wrong)
    (fault,) = faults(rules, **UNITS)
    lines = files(rules, **UNITS)["rules.toml"].splitlines()
    expected = "limit" if wrong == "movement" else wrong
    assert (fault.origin.file, expected in lines[fault.origin.line - 1]) == ("rules.toml", True)
    assert said in f"{fault.problem}. {fault.fix}"
    checked(template.format(right), **UNITS)


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "said"),
    [
        ("charts/terrain.csv", "Woods,2", "Wods,2", 1, "Did you mean Wods?"),
        ("charts/terrain.csv", "Woods,2", "Woods,two", 3, "is not a cost"),
        ("charts/terrain.csv", "Woods,2,-", "Woods,2,double it", 3, "not an effect"),
        ("charts/terrain.csv", "Woods,2,-", "Woods,2,line Forest", 3, "no line 'forest'"),
        ("charts/terrain.csv", "Move,", "Move: cavalry,", 1, "no column Move"),
        ("charts/terrain.csv", "Combat", "Fight", 1, "none that the rules read"),
        ("charts/combat.csv", "2:1,3:1", "3:1,2:1", 1, "in order"),
        ("charts/combat.csv", "4:1", "lots", 1, "is not odds"),
        ("charts/combat.csv", "5,DR", "5,DX", 6, "'DX' has no meaning"),
        ("charts/combat.csv", COMBAT.splitlines()[-1], "", 1, "the dice from 1 to 6"),
        ("units.csv", "4-4", "4-4-4-4", 2, "not the usual ones"),
        ("units.csv", "4-4", "4", 2, "no movement allowance"),
        ("units.csv", '"0303"', "", 2, "no place to start"),
        ("units.csv", '"0303",,', ",3,", 2, "nowhere to enter"),
        ("units.csv", '"0303"', "0505", 3, "with the enemy"),
        ("units.csv", '"0303"', "0109", 4, "a hex holds 1 unit"),
        ("units.csv", '"0303"', '"0303, reduced"', 2, "has one step"),
        ("hexes.csv", "0404,woods", "0303,lake", 2, "could not enter"),
        ("hexes.csv", "Prize,1", "Prize,", 0, "nothing says who wins"),
    ],
)
def test_a_fault_in_a_sheet_is_on_its_line(file, old, new, line, said):
    text = files(**UNITS)[file]
    (fault,) = faults(more={file: text.replace(old, new, 1)}, **UNITS)
    assert (fault.origin.line, said in f"{fault.problem}. {fault.fix}") == (line, True), fault
    checked(more={file: text}, **UNITS)


def test_all_faults_are_reported_at_once_and_nothing_plays_until_they_are_mended():
    wrong = {"more": {"charts/terrain.csv": None, "charts/combat.csv": None}} | UNITS
    assert len(faults('zones.leaving = "x"; stacking.limit = "y"', **wrong)) == 4
    with pytest.raises(PbemError, match="cannot be read"):
        GAME(pack_of(**wrong), "1")


def test_a_set_up_with_too_little_room_is_a_fault():
    crowd = dict.fromkeys("abc", "4-4 @0101 0102")
    assert "no room left" in faults(**crowd)[0].problem
    checked("stacking.limit = 2", **crowd)


def test_names_built_on_names_cannot_multiply_without_end():
    def doubling(depth):
        return 'places.p0 = "Red"; ' + "; ".join(
            f'places.p{n + 1} = "p{n}, p{n}, p{n}, p{n}"' for n in range(depth)
        )

    assert "more than 20,000 terms" in faults(doubling(40))[0].problem
    checked(doubling(3))


def test_every_switch_is_tried_by_some_test():
    texts = "".join(path.read_text("utf-8") for path in (ROOT / "tests" / "hex").glob("test_*.py"))
    names = [f"{section}.{name}" for section, switches in SECTIONS.items() for name in switches]
    assert [name for name in names if not re.search(rf"{re.escape(name)}\b", texts)] == []


_STRAYS = [
    "",
    "none",
    "all",
    "not",
    "0",
    0,
    -1,
    99,
    10**9,
    True,
    [],
    ["a", 1],
    {},
    {"x": {}},
    [{}],
    [[]],
    "1/0",
    "x9",
]
_STRAYS += [
    "turn 1",
    "held",
    "supplied",
    "²",
    "within 99 of enemy",
    "[1]",
    "Red",
    "yes",
    "blue points",
    "9" * 1500,
]


@pytest.mark.parametrize("rounds", [40, pytest.param(1000, marks=on_demand)])
def test_rules_that_were_mangled_are_refused_or_played(rounds):
    """As an invitation could carry them, with no loader in the way."""
    chance, sound, played = random.Random(rounds), msgspec.json.encode(load_pack("amsel")), 0
    for seed in range(rounds):
        tree = msgspec.json.decode(sound)
        rules = tree["data"]["rules"]
        for _ in range(chance.randint(1, 2)):
            section = chance.choice(list(SECTIONS))
            holders = [rules, *rules.values(), tree["units"][0]["extra"]]
            holder = chance.choice([it[0] if isinstance(it, list) and it else it for it in holders])
            if chance.random() < 0.6 and isinstance(rules.setdefault(section, {}), dict):
                rules[section][chance.choice(list(SECTIONS[section]))] = chance.choice(_STRAYS)
            elif isinstance(holder, dict) and holder:
                is_text = holder is holders[-1]
                holder[chance.choice(list(holder))] = (
                    str(chance.choice(_STRAYS)) if is_text else chance.choice(_STRAYS)
                )
        pack = msgspec.convert(tree, Pack)
        if not check_pack(pack) and not GAME.pack_faults(pack):
            RandomPlay(pack, "1", seed).play(25 if rounds < 1000 else 120)
            played += 1
    assert rounds / 20 < played < rounds / 2
