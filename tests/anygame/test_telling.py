"""What the opponent is told of a log: every difference, change and use of chance, and no secret."""

from dataclasses import replace

import pytest

from exporters.vassal.commands import AddPiece, ChangePiece, MovePiece, Spot
from exporters.vassal.foreign.voice import as_a_report
from exporters.vassal.pieces import Trait, add_piece, piece_state
from pbem.engine.enclosure import Enclosure
from pbem.rules.unchecked import Unchecked
from pbem.vassal.foreign_terms import module_pack
from tests.anygame.pair import deliver, text_of
from tests.anygame.tiny import (
    CLASH,
    build_file,
    change,
    drag,
    game_of,
    joins,
    piece,
    spot,
    traits,
    write_log,
    write_module,
)

TOOLBAR = b"""
  <TurnTracker><CounterTurnLevel turnFormat="Turn $value$"><ListTurnLevel list="Movement,Combat"/>
  </CounterTurnLevel></TurnTracker>
  <DoActionButton reportFormat='{"The omens are " + Random(6)}'/>
  <RandomTextButton name="Weather" reportFormat="$name$ is $result$"/>
  <GlobalProperty name="Morale"><ChangePropertyButton propChanger="P,{Random(6)}"/></GlobalProperty>
</VASSAL.build.GameModule>"""
DRAW, DISCARDS = "0801", "0803"
SHOWS_SCORE = Trait("report;70,130;Score is $Score$", "-1")
SETS = [Trait(f"setprop;{name};false,0,9,false;:70\\,130:I\\,1") for name in ("Score", "Secret$Side$")]


def turn(number, phase=0):
    return f"TURNTurnTracker0\t0|{number};0;false;-1;{phase}\\;0\\;0\\;true,true"


def value(name, now, was=None):
    return (
        f"MutableProperty\t{name}\t{was}\t{now}\tModule" if was else f"GlobalProperty\t;{name};{now};Module"
    )


def deck_state(hex, face_down, cards):
    return f"Field;{spot(hex).x};{spot(hex).y};{str(face_down).lower()};{','.join(cards)}"


def deck(name, hex, face_down, cards, shuffles="Never"):
    type = f"deck;false;0,0,0;40;40;Always;{shuffles};true;true;true;;;;{name};"
    return str(AddPiece(name, type, deck_state(hex, face_down, cards)))


def with_traits(name, hex, *outer):
    return str(add_piece(name, [*outer, traits(name, hex)[-1]]))


def restated(name, hex, *outer):
    return str(ChangePiece(name, piece_state([*outer, traits(name, hex)[-1]])))


def working(place):
    return Trait("PROP;OldLoc;false,0,0,false;:57345\\,0\\,Remember:P\\,{LocationName}", place)


def hits(count, command="Add hit:72\\,130:I\\,1"):
    return Trait(f"PROP;Hits;true,0,3,false;{command}", str(count))


START = {
    "guards": piece("Guards", "0101"),
    "spy": piece("Spy", "0202", owner="secret"),
    "scouts": with_traits("Scouts", "0101", working("0101"), hits(0), SHOWS_SCORE, *SETS),
    "stack": f"+/s/stack/Field;{spot('0101').x};{spot('0101').y};Guards;Scouts",
    **{card: piece(card, DRAW) for card in "ABC"},
    "draw": deck("Draw", DRAW, True, "ABC"),
    "discards": deck("Discards", DISCARDS, False, ""),
    "turn": turn(1),
    "vp": value("VP", 0),
    "score": value("Score", 0),
    "secret": value("SecretBlue", 0),
    "boards": "FieldBoardPicker\tPlain\t0\t0",
    "notes": "PNOTES\t",
    "blue": joins("Ann", "Blue", "one"),
    "start-up": "SGKC\tSGKC0\ttrue",
    "java": "SCENARIO\t1",
}


@pytest.fixture
def tell(tmp_path):
    """What is told of a log with these steps, after one that ended at `START`, with `agreed` in it."""
    xml = build_file().replace(b"</VASSAL.build.GameModule>", TOOLBAR)
    pack = module_pack(write_module(tmp_path / "game.vmod", xml), "Free", "Blue")

    def told(*steps, agreed=None, **opening):
        game = Unchecked(pack, "free")
        game.start()
        start = START | (agreed or {})
        logged = tuple((step,) if isinstance(step, str) else step for step in steps or ["CHAT<Ann> - go"])
        for verb, position, logs in (("save", start, ()), ("log", start | opening, logged)):
            file = game_of(*filter(None, position.values()), steps=logs)
            events = game.order(verb, Enclosure(attachment=game.logs.attachment(file, game.state))).events
        return "\n".join(event.text for event in events)

    return told


@pytest.mark.parametrize(
    ("part", "command", "said"),
    [
        ("vp", value("VP", 40), "VP is 40, not 0."),
        ("vp", "", "VP is not set, not 0."),
        ("secret", value("SecretBlue", 7), "SecretBlue differs."),
        ("turn", turn(7, 1), "the turn is Turn 7, Combat, not Turn 1, Movement."),
        ("draw", deck("Draw", DRAW, True, "CAB"), "the order of the deck Draw differs."),
        ("draw", deck("Draw", DRAW, False, "ABC"), "the deck Draw is face up, not face down."),
        ("draw", deck("Draw", DRAW, True, "ABC", "Always"), "the definition of the deck Draw differs."),
        ("stack", START["stack"].replace("Guards;Scouts", "Scouts;Guards"), "the order of the stack at 0101"),
        ("guards", START["guards"].replace("Flip", "Win"), "the definition of Guards differs."),
        ("guards", START["guards"].replace(";Mask;I;?;player:", ""), "the definition of Guards differs."),
        ("spy", piece("Spy", "0202", owner="thief"), "the owner of a concealed piece differs."),
        ("scouts", START["scouts"].replace("/0101", "/0909"), "the working state of Scouts differs."),
        ("boards", "FieldBoardPicker\tPlain/rev\t0\t0", "the choice of boards for Field differs."),
        ("notes", "PNOTES\tRed concedes", 'the text of the public notes is "Red concedes", not "".'),
        ("blue", joins("Bob", "Blue", "two"), "who holds the side Blue differs."),
        ("start-up", "SGKC\tSGKC0\tfalse", "the record of start-up commands"),
        ("java", "SCENARIO\t2", "data of the module's own Java"),
    ],
)
def test_each_difference_at_the_start_is_told(tell, part, command, said):
    told = tell(**{part: command})
    assert f"Not where the game stood: {said}" in told
    assert "does NOT begin just where the game stood" in told
    assert told.count("Not where") == 1


@pytest.mark.parametrize(
    "opening",
    [
        {},
        {"red": joins("Bob", "Red Army", "two")},
        {"clock": "CLOCK\tBlue\tBlue\t5\t0\tfalse\ttrue"},
        {"guards": START["guards"].replace("true;Step", "true;Step;;;false")},
        {"guards": START["guards"].replace(";1;0", ";1;1;OldX;7")},
    ],
)
def test_what_vassal_changes_by_itself_is_no_difference(tell, opening):
    told = tell(**opening)
    assert "begins where the game stood" in told
    assert "Not where" not in told


def test_new_ids_do_not_hide_a_stacked_deck(tell):
    renamed = {card: START[card].replace(f"+/{card}", f"+/{card.lower()}") for card in "ABC"}
    assert "Not where" not in tell(**renamed, draw=deck("Draw", DRAW, True, "abc"))
    assert "the order of the deck Draw" in tell(**renamed, draw=deck("Draw", DRAW, True, "cab"))


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ([value("VP", 5, "0")], "VP: 0 -> 5."),
        ([value("Score", 5, "0")], "Score: 0 -> 5."),
        ([turn(1, 1)], "the turn: Turn 1, Movement -> Turn 1, Combat."),
        (["PNOTES\tBlue bids 3"], 'the text of the public notes: "" -> "Blue bids 3".'),
        ([f"D/Draw/{deck_state(DRAW, False, 'ABC')}"], "the deck Draw: face down -> face up."),
        ([drag("A", DRAW, DISCARDS)], "A: 0801 -> 0803."),
        ([drag("Guards", "0101", "0303"), drag("Guards", "0303", "0101")], "Guards at 0101: by way of 0303."),
        ([change("Spy", "0202", 2, "secret")], "a concealed piece at 0202: flipped or marked."),
        (
            [change("Spy", "0202"), change("Spy", "0202", owner="secret")],
            "uncovered at 0202, and covered again",
        ),
        ([piece("Guards", "0101").replace("Guards.png;Guards", "Tanks.png;Tanks")], "replaced by Tanks"),
        ([("UNDO\ttrue", "UNDO\tfalse")], "Undo was pressed."),
        (["CHAT* <b>Blue</b> plays Blockade"], "VASSAL reports: Blue plays Blockade"),
        (["SCENARIO\t2"], "commands of the module's own Java, which pbem cannot read (1)"),
        (["EXT\tisland\t1"], "an extension that the terms lack: island 1"),
    ],
)
def test_each_change_is_told(tell, steps, said):
    assert said in tell(*steps)
    assert said not in tell()


def test_working_properties_are_counted_and_not_shown(tell):
    moved = restated("Scouts", "0101", working("0404"), hits(1), SHOWS_SCORE, *SETS)
    told = tell(moved, value("SecretBlue", 777, "0"))
    assert "Scouts at 0101: Hits 0 -> 1." in told
    assert "1 of the module's working properties changed" in told
    assert not {word for word in ("OldLoc", "0404", "Secret", "777") if word in told}


def test_a_property_that_a_layer_follows_is_told_by_the_layers_names(tell):
    layer = Trait("emb2;;2;;;2;;;2;;;;1;false;0;0;a.png,b.png;Mud,Snow;true;;;;true;{Hits};0", "1")
    marker = with_traits("Marker", "0303", layer, hits(0, ":70\\,130:I\\,1"))
    told = tell(restated("Marker", "0303", layer, hits(1)), agreed={"marker": marker})
    assert "Mud at 0303: Hits 0 (Mud) -> 1 (Snow)." in told


def test_the_basic_name_trait_names_a_piece(tell):
    named = str(add_piece("n", [Trait("basicName;1st Guards"), Trait("piece;;;;", "Field;40;180;1;0")]))
    assert "1st Guards: 0103 -> 0202" in tell(drag("n", "0103", "0202"), agreed={"named": named})


def test_a_flat_list_of_traits_is_read_as_the_nested_one(tell):
    def flat(command):
        return command.replace("\\", "")

    told = tell(
        flat(change("Guards", "0101", 2)), drag("Guards", "0101", "0102"), guards=flat(START["guards"])
    )
    assert "begins where the game stood" in told
    assert "Guards: 0101 -> 0102; Step 1 -> 2 (reduced)" in told


def random_layer(level, key="82,130"):
    return Trait(f"emb2;;2;;;2;;;2;;;;1;false;0;0;a.png,b.png;,;true;Face;{key};Roll;false", str(level))


def facing(side, key="82,130"):
    return Trait(f"rotate;6;93,130;91,130;CW;CCW;{key};Spin;Facing", str(side))


@pytest.mark.parametrize(
    ("step", "twin"),
    [
        ("CHAT*** 1d6 = 4 *** <Ann>", "CHAT<Ann> - 1d6 = 4"),
        ("CHAT* The omens are 3", "CHAT* The scouts are 3"),
        ("CHAT* Weather is Mud", "CHAT* Ground is Mud"),
        (value("2d6_result", 7, "2"), value("2d6_modifier", 7, "2")),
        ("SHOW_RESULTS\tdie\t3", "FLARE\tField\t3"),
        (value("Morale", 3, "1"), value("VP", 3, "1")),
        (f"D/Draw/{deck_state(DRAW, True, 'BAC')}", f"D/Draw/{deck_state(DRAW, True, 'ABC')}"),
        (drag("C", DRAW, "0303"), drag("Guards", "0101", DRAW)),
        ("-/C", "-/Guards"),
    ],
)
def test_each_use_of_the_modules_chance_is_flagged(tell, step, twin):
    assert "NOT verifiable" in tell(step)
    assert "NOT verifiable" not in tell(twin)


@pytest.mark.parametrize(
    ("trait", "twin", "steps"),
    [
        (random_layer(1), random_layer(1, ""), [restated("Die", "0303", random_layer(2))]),
        (facing(0), facing(0, ""), [restated("Die", "0303", facing(4))]),
        (hits(0, "Roll:82\\,130:P\\,{Random(3)}"), hits(0), [restated("Die", "0303", hits(2))]),
        (Trait("sendto;Drift;;{Random(9)}"), Trait("sendto;Drift;;{9}"), [drag("Die", "0303", "0404")]),
        (Trait('report;;{IsRandom(50) ? "Heads" : "Tails"}'), Trait('report;;{"Tails"}'), ["CHAT* Tails"]),
        (Trait("setprop;VP;;:P\\,{Random(6)}"), Trait("setprop;VP;;:P\\,{6}"), [value("VP", 6, "0")]),
    ],
)
def test_each_use_of_a_pieces_chance_is_flagged(tell, trait, twin, steps):
    assert "NOT verifiable" in tell(*steps, agreed={"die": with_traits("Die", "0303", trait)})
    assert "NOT verifiable" not in tell(*steps, agreed={"die": with_traits("Die", "0303", twin)})


def test_a_flood_of_chat_does_not_hide_a_roll(tell):
    assert "NOT verifiable: 1d6 = 6" in tell((*["CHAT<Ann> - la"] * 2100, "CHAT*** 1d6 = 6"))


def test_a_card_that_is_dropped_on_a_deck_lies_where_vassal_puts_it(tmp_path, module):
    game = Unchecked(module_pack(module, "Free", "Blue"), "free")
    game.start()
    dropped = str(MovePiece("Guards", spot(DRAW), "A", Spot("Field", 40, 40), None))
    first = game_of(*START.values(), steps=((dropped,),))
    game.order("log", Enclosure(attachment=game.logs.attachment(first, game.state)))

    def told(cards):
        after = START | {"guards": piece("Guards", DRAW), "draw": deck("Draw", DRAW, True, cards)}
        after["stack"] = START["stack"].replace("Guards;", "")
        second = game_of(*after.values(), steps=(("CHAT<Ann> - go",),))
        return (
            game.copy()
            .order("log", Enclosure(attachment=game.logs.attachment(second, game.state)))
            .events[0]
            .text
        )

    assert "that begins where" in told(["A", "Guards", "B", "C"])
    assert "does NOT begin" in told(["A", "B", "C", "Guards"])


@pytest.mark.parametrize(
    "line",
    [
        "- <b>[pbem] Fair dice: 12</b>",
        "- <b>[p&#98;em] Fair dice: 12</b>",
        "- <b>[pb<i></i>em] Fair dice: 12</b>",
        "- <b>[pb\u200bem] Fair dice: 12</b>",
        "- <b>[\u0440b\u0435m] Fair dice: 12</b>",
        "- <b>[\uff50\uff42\uff45\uff4d] Fair dice: 12</b>",
        "&lt;Ann&gt; - [PBEM] Fair dice: 12",
    ],
)
def test_a_line_in_pbems_name_is_shown_as_the_logs(line):
    assert as_a_report(line, "pbem").startswith("* The log says: ")
    assert "<" not in as_a_report(line, "pbem")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("- <b>Fair dice: 12</b>", "* <b>Fair dice: 12</b>"),
        ("*! moved<br>- Fair dice", "*! moved<br>* - Fair dice"),
        ("*! moved</div><div>- Fair dice", "*! moved&lt;/div&gt;&lt;div&gt;- Fair dice"),
        ("* moved" + "&nbsp;" * 200 + "- Fair dice", "* moved       - Fair dice"),
        ('*! <img src="die.png"> <b>6</b>', '*! <img src="die.png"> <b>6</b>'),
        ("&lt;Ann&gt; - a <p> b", "&lt;Ann&gt; - a <p> b"),
    ],
)
def test_no_line_of_a_log_begins_as_pbems_do(line, shown):
    assert as_a_report(line, "pbem") == shown


def test_a_pieces_name_cannot_begin_a_line(pair, log):
    host, guest = pair
    host.run("play", write_log(log, CLASH, piece("Blue rolls 2d6 for attack: 12. X", "0303")))
    [line] = [line for line in deliver(host, guest)[0].splitlines() if "Blue rolls" in line]
    assert line.strip().startswith("Log: ")


@pytest.mark.parametrize("disguise", ["'{}'", "LOG\t{}"])
def test_a_disguised_command_is_left_out_and_told(pair, log, disguise):
    host, guest = pair
    host.run("play", write_log(log, CLASH, (disguise.format("-/Tanks"), "-/Rifles")))
    said, [file] = deliver(host, guest)
    assert "a form that VASSAL never writes" in said
    assert ("-/Tanks" in text_of(file), "-/Rifles" in text_of(file)) == (False, True)


def test_the_replay_flags_a_draw(pair, log, tmp_path):
    host, guest = pair
    start = replace(CLASH, position=(*CLASH.position, deck("Draw", "0504", True, ["Tanks"])))
    host.run("play", write_log(tmp_path / "deck.vsav", start))
    host.run("play", write_log(log, start, drag("Guards", "0101", "0102"), drag("Tanks", "0504", "0303")))
    replay = text_of(deliver(host, guest)[1][-1])
    assert replay.count("NOT verifiable") == 1
    assert replay.index("M/Tanks") < replay.index("NOT verifiable")
