"""Packs made from VALOR's transcriptions (github.com/DrEvil-TitaniumHelix/vsav-engine, commit 04a0e9d).

The maps, tables and forces are the publishers', so they are read from that project's `games` folder and
written only to a temporary one. The rules here are ours, under the case numbers that VALOR cites.
"""

import csv
import json

from pbem.engine.grid import Grid, Sheet

WATERLOO = """
[game]
family = "waterloo"
turns = 10
first = "French"

[artillery]
blocked_by = "woods, woods road"

[zones]
exit = "barred"

[exit]
hexes = { French = "0101-1101" }

[conditions]
demoralized = "once Allied strength lost at least 40"

[[special]]
name = "demoralization"
when = "demoralized"
combat.attacking = { Allied = "1L", French = "1R" }

[[victory]]
winner = "French"
when = "Allied strength lost at least 40 and French exited at least 7"
tested = "at once"

[[victory]]
winner = "Allied"
when = "French strength lost at least 40 and not demoralized"
tested = "at once"
"""

CHICKAMAUGA = """
[game]
family = "blue-and-gray"
turns = 15
first = "Union"

[counters]
non_combat = "train [18.11]"

[movement]
roads_bridge = "no"
blockers = "train [18.22]"
only_along = { train = "road, trail [18.23]" }

[stacking]
excess = "disrupted"  # A displacement in one log leaves three units in a hex. Here that only marks them.

[reinforcements]
empty_hex = "yes [15.4]"
one_column = "anywhere"

[artillery]
hindered_by = "creek, bridge, ford, margin"

[retreat]
flees = "train [18.11]"

[exit]
hexes = "0101 0111 [16.1]"

[supply]
sources = { Union = "0101 0111 [17.32]", Confederate = "east edge [17.31]" }
roads = "road"
length = { Union = 10, Confederate = 0 }
tested = { Confederate = "supply phase" }

[zones]
supply = "allowed [17.3]"

[[special]]
name = "night"
rule = "10.0"
when = "turn 9"
combat.attackers = "none"
zones.entering = "never"

[holding]
at_start = { Union = "0211 0502 0822 1108 1115", Confederate = "1920 2311" }

[[points]]
for = "enemy strength lost"

[[points]]
side = "Union"
for = "Union strength exited"

[[points]]
side = "Confederate"
for = "Confederate strength exited"
each = 10
when = "hexes in 0101 0111 that are supplied"

[[points]]
side = "Confederate"
for = "10"
when = "not train exited"

[[points]]
side = "Confederate"
for = "unsupplied Union strength on the map"

[[points]]
for = "0822 1108 1115 held"
each = 5

[[points]]
side = "Union"
for = "1920 held"
each = 10

[[points]]
side = "Union"
for = "2311 held"
each = 20

[[points]]
side = "Confederate"
for = "0211 0502 held"
each = 20
"""

SIDES = {"Fr": "French", "Al": "Allied"}
TYPES = {"inf": "infantry", "cav": "cavalry", "arty": "artillery"}


def read(path):
    return json.loads(path.read_text("utf-8"))


def name(cell):
    return f"{cell[0]:02}{cell[1]:02}"


def write_pack(folder, corner, shifted, rules, sheets):
    (folder / "charts").mkdir(parents=True)
    settings = f'[map]\ncorners = ["0101", "{corner}"]\n[map.grid]\nshifted = "{shifted}"\n'
    (folder / "pack.toml").write_text(settings)
    (folder / "rules.toml").write_text(rules)
    for sheet, rows in sheets.items():
        with (folder / f"{sheet}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)
    return folder


def unit_rows(scenario, factors, entry):
    yield "Id", "Name", "Side", "Type", "Factors", "Hex", "Turn", "Entry"
    for unit in (*scenario["units"], *scenario["reserve"]):
        start = (name(unit["hex"]), "", "") if "hex" in unit else ("", unit["due"], entry(unit))
        side, type = SIDES.get(unit["side"], unit["side"]), TYPES.get(unit["cls"], unit["cls"])
        yield f"u{unit['id']}", unit["slot"], side, type, factors(unit), *start


def combat_rows(columns, rows):
    return [("Die", *columns), *((die, *codes) for die, codes in rows.items())]


def waterloo(games, folder):
    source = games / "napoleon-at-waterloo"
    map, table = read(source / "terrain.json"), read(source / "game.json")["combat"]["crt"]
    kinds = {hex: cell["t"] for hex, cell in map["hexes"].items()}
    roads = [("road", *pair.split("|")) for pair, side in map["sides"].items() if side.get("road")]
    sheets = {
        "units": unit_rows(
            read(source / "scenario_2nd_ed.json"),
            lambda unit: "{att}-{ma}".format(**unit["stats"]),
            lambda unit: "east edge",
        ),
        "hexes": [("Hex", "Terrain"), *((hex, kind.replace("_", "-")) for hex, kind in kinds.items())],
        "routes": [("Kind", "From", "To"), *roads],
        "charts/combat": combat_rows(table["odds_columns"], table["die_rows"]),
        "charts/terrain": [
            ("Terrain", "Move", "Combat"),
            *(("Clear", 1, "-"), ("Town", 1, "x2"), ("Woods", "P", "-")),
            *(("Woods road", "road", "x2"), ("Road", "open", "-")),
        ],
    }
    return write_pack(folder, "2722", "first", WATERLOO, sheets)


def chickamauga(games, folder):
    """Also gives the hexside records that join hexes which do not touch, and are left out."""
    source, grid = games / "blue-and-gray-chickamauga", Grid((Sheet(26, 28),))
    map, table = read(source / "terrain.json"), read(source / "game.json")["combat"]["crt"]
    sides = {tuple(pair.split("|")): side for pair, side in map["sides"].items()}
    faulty = [(a, b) for a, b in sides if b not in grid.neighbours(a)]

    def lines(*kinds):
        sound = ((pair, side) for pair, side in sides.items() if pair not in faulty)
        return [(kind, *pair) for pair, side in sound for kind in kinds if side.get(kind)]

    ground = {"forest_rough": "forest, rough", "offmap": "margin"}
    sheets = {
        "units": unit_rows(
            read(source / "scenario_chickamauga.json"),
            lambda unit: unit["str"],
            lambda unit: " ".join(name(cell) for cell in unit["entry"]),
        ),
        "hexes": [
            ("Hex", "Terrain"),
            *((hex, ground.get(cell["t"], cell["t"])) for hex, cell in map["hexes"].items()),
        ],
        "routes": [("Kind", "From", "To"), *lines("road", "trail")],
        "hexsides": [("Kind", "From", "To"), *lines("creek", "bridge", "ford")],
        "charts/combat": combat_rows(table["columns"], table["rows"]),
        "charts/terrain": [
            ("Terrain", "Move", "Combat"),
            *(("Clear", 1, "-"), ("Forest", 3, "-"), ("Rough", 3, "x2"), ("Forest + rough", 6, "x2")),
            *(("Margin", "P", "-"), ("Road", 1, "-"), ("Trail", "max 2", "-"), ("Creek", "P", "-")),
            *(("Bridge", "open", "x2"), ("Ford", "+1 open", "x2")),
        ],
    }
    return write_pack(folder, "2628", "second", CHICKAMAUGA, sheets), faulty
