"""An invitation's values, against those of the bundled game."""

import json
import random
import zipfile

import msgspec
import pytest
from msgspec.structs import replace

from pbem.engine.pack import Entry, Pack, Place
from pbem.engine.packs import bundled_packs, load_pack
from pbem.engine.packs.pack_differences import compare_packs
from pbem.match.home import Home
from pbem.match.opening import invite
from pbem.match.record import read_record
from pbem.match.rules import MatchRules
from pbem.match.values import values_of
from pbem.protocol.chain import read_invitation
from pbem.protocol.signed import Signed
from tests.compat.make import HERE
from tests.page.client import serve  # noqa: F401
from tests.players import STARTER, Player

pytestmark = pytest.mark.usefixtures("no_vassal_files")

TALLINN = load_pack("tallinn41")
SMALL = load_pack(STARTER)


def with_harmless_changes(pack):
    units = [replace(unit, parent=f"Corps {n}") if n < 40 else unit for n, unit in enumerate(pack.units)]
    return replace(pack, units=tuple(units))


def rigged(pack):
    """The pack with one cell of its combat table changed, and the line that tells of it."""
    chart = pack.charts["combat"]
    name, (first, *rest) = next(iter(chart.rows.items()))
    chart = replace(chart, rows=chart.rows | {name: (Entry(rest[-1].text, first.provenance), *rest)})
    line = f"Chart combat: row {name}, column {chart.columns[0]} is {rest[-1].text} instead of {first.text}."
    return replace(pack, charts=pack.charts | {"combat": chart}), line


def invited(folder, pack):
    host, guest = Player(folder, "host"), Player(folder, "guest")
    invite(Home(host.folder), pack, "1", pack.sides[0].id, guest.email)
    return host, guest, host.post()[0]


def test_harmless_changes_do_not_hide_a_rigged_table(tmp_path, serve):  # noqa: F811
    pack, line = rigged(with_harmless_changes(TALLINN))
    host, guest, file = invited(tmp_path, pack)
    brief, whole = (guest.run(command, file).stdout for command in ("receive", "verify"))
    assert "41 differences (1 in charts, 40 in units)" in brief
    assert brief.index(line) < brief.index("Corps 0")
    assert "and 28 more in units" in brief and "Corps 39" not in brief and "pbem verify" in brief
    assert line in whole and "Corps 39" in whole and "more in" not in whole
    values = guest.json("receive", file)["files"][0]["values"]
    assert (values["counts"], len(values["differences"])) == ({"charts": 1, "units": 40}, 41)
    assert values["differences"][0] == {"kind": "charts", "text": line}

    page = serve(guest)
    groups = page.get(f"/invitations/{page.get('/matches')['invitations'][0]['id']}")["differences"]
    assert [(group["heading"], len(group["lines"])) for group in groups] == [
        ("1 in charts", 1),
        ("40 in units", 40),
    ]

    guest.json("receive", "--accept", file)
    guest.send_to(host)
    audit = host.json("audit")
    assert audit["passed"] and audit["values"] == values and line in audit["findings"]
    assert "OTHER VALUES" in " ".join(audit["findings"])


def test_the_bundled_values_get_no_remark_in_an_audit(tmp_path):
    _, guest, file = invited(tmp_path, TALLINN)
    assert "the same as in your copy" in guest.run("receive", "--accept", file).stdout
    audit = guest.json("audit")
    assert audit["values"]["source"] == "bundled" and "alues" not in " ".join(audit["findings"])


@pytest.mark.parametrize("disguise", [{"text": True}, {"module": {}}])
def test_a_checked_game_cannot_pass_for_one_with_no_values(tmp_path, disguise):
    pack, line = rigged(replace(TALLINN, data=disguise, about="Values: the same as in your copy."))
    _, guest, file = invited(tmp_path, pack)
    assert line in guest.run("verify", file).stdout


@pytest.mark.parametrize("game", ["karelia44", "leningrad41", "ostfront", "tallinn41", "wwm42"])
def test_an_earlier_releases_pack_is_no_cheat_unless_it_is_altered(tmp_path, game):
    assert game in bundled_packs()
    record = zipfile.ZipFile(HERE / "1" / f"{game}.zip").extract("record.json", tmp_path)
    terms = read_invitation(Signed(read_record(tmp_path / record).invitation)).terms
    values = values_of(MatchRules(terms))
    assert (values.source, values.affect_play) == ("earlier-release", False)
    assert values.findings == ["The match used the values of an earlier release of pbem, unaltered."]
    altered = msgspec.json.encode(with_harmless_changes(MatchRules(terms).pack))
    assert values_of(MatchRules(replace(terms, pack=msgspec.Raw(altered)))).affect_play


def slots(tree):
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


def altered(value):
    if isinstance(value, dict):
        return dict(reversed(value.items()))
    if isinstance(value, list):
        return value[::-1]
    return f"{value} " if isinstance(value, str) else not value if isinstance(value, bool) else value + 1


def test_no_change_anywhere_hides_behind_another():
    text = msgspec.json.encode(replace(SMALL, credits="Someone else"))
    assert len(compare_packs(SMALL, msgspec.json.decode(text, type=Pack))) == 1
    tried = 0
    for index in random.Random(1).sample(range(len(list(slots(json.loads(text))))), 300):
        tree = json.loads(text)
        holder, key = list(slots(tree))[index]
        holder[key] = altered(holder[key])
        try:
            pack = msgspec.convert(tree, Pack)
        except msgspec.ValidationError:
            continue
        if key != "credits" and msgspec.json.encode(pack) != text:
            tried += 1
            assert len(compare_packs(SMALL, pack)) > 1, key
    assert tried > 150


@pytest.mark.parametrize(
    ("mine", "theirs", "said"),
    [
        ({"n": 1}, {"n": True}, "Rules data: n is true instead of 1."),
        ({"n": 1}, {"n": "1"}, 'Rules data: n is "1" instead of 1.'),
        ({"n": "a"}, {"n": "a\nValues: the same"}, 'Rules data: n is "a\\nValues: the same" instead of a.'),
        ({"n": "a" * 90}, {"n": "b" * 90}, f"Rules data: n is {'b' * 90} instead of {'a' * 90}."),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, "Rules data is listed in another order or form."),
        ({}, {"n": [1, 2]}, "Rules data: n is added, as 1, 2."),
    ],
)
def test_a_difference_is_one_line_that_shows_both_values(mine, theirs, said):
    (found,) = compare_packs(replace(SMALL, data=mine), replace(SMALL, data=theirs))
    assert (found.kind, found.text) == ("rules", said)


def test_what_the_rules_cannot_read_comes_last():
    hex = next(hex for hex in SMALL.map.grid.cells if hex not in SMALL.map.places)
    map = replace(SMALL.map, places=SMALL.map.places | {hex: Place(stars=9)})
    found = compare_packs(SMALL, replace(SMALL, title="Other", map=map))
    assert [(it.kind, it.affects_play) for it in found] == [("map", True), ("looks", False)]
    assert found[0].text == f"Hex {hex}: worth is 9 instead of 0."
