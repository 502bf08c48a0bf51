"""VASSAL's sequences, commands and containers."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from exporters.vassal.archive import Archive, Metadata, read_xml, write_archive
from exporters.vassal.commands import (
    AddPiece,
    Boards,
    ChangePiece,
    Chat,
    Command,
    MovePiece,
    Player,
    RemovePiece,
    SetProperty,
    Spot,
    parse_command,
)
from exporters.vassal.errors import VassalError
from exporters.vassal.pieces import basic_name
from exporters.vassal.saves import (
    MOST_COMMANDS,
    SavedGame,
    obscure,
    read_saved_game,
    reveal,
    write_saved_game,
)
from exporters.vassal.sequence import chain, join, nested, split, unchain
from exporters.vassal.table import Table
from exporters.vassal.text import chat_line, literal, plain
from tests.needs import SHARED, needs_shared

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
awkward = st.text("ab\\;/,\t'\x1b<{$ä0-", max_size=12)


@seeded
@given(st.lists(awkward.map(plain), min_size=1, max_size=5), st.sampled_from(";/,\t"))
def test_plain_text_survives_a_sequence(items: list[str], delimiter: str) -> None:
    assert split(join(items, delimiter), delimiter) == items


@seeded
@given(st.lists(st.lists(awkward.map(plain), min_size=1, max_size=3), min_size=1, max_size=6))
def test_plain_text_survives_the_nesting_of_a_piece(traits: list[list[str]]) -> None:
    command = parse_command(str(AddPiece("1", chain([join(fields, ";") for fields in traits]), "")))
    assert isinstance(command, AddPiece)
    assert [split(trait, ";") for trait in unchain(command.type)] == traits


@given(st.lists(st.text("ab\t;'", max_size=4), max_size=6), st.integers(2, 7))
def test_traits_are_read_nested_flat_or_as_a_mixture(outer: list[str], flat: int) -> None:
    traits = [*outer, "piece"]
    mixed = (
        join([*traits[: flat - 1], chain(traits[flat - 1 :])], "\t") if len(traits) > flat else chain(traits)
    )
    assert unchain(chain(traits)) == unchain(mixed) == traits
    assert nested(mixed) == chain(traits)


@given(st.lists(st.text("a\t\\'", max_size=3), min_size=2, max_size=5))
def test_a_chain_is_its_first_trait_joined_to_the_chain_of_the_rest(traits: list[str]) -> None:
    assert chain(traits) == join((traits[0], chain(traits[1:])), "\t")


def test_each_level_of_nesting_adds_a_backslash() -> None:
    assert chain(["a", "b", "c", "d"]) == "a\tb\\\tc\\\\\td"


@pytest.mark.parametrize(
    "command",
    [
        AddPiece("7", "piece;;;a.png;1/2 Inf", "Map;1;2;3;0"),
        RemovePiece("7"),
        ChangePiece("7", "new/state", "old"),
        MovePiece("7", Spot("Map", 1, -2), "8", Spot(None, 0, 0), None, "pass/word"),
        Player("secret", "Soviet player", "Soviet"),
        Chat("- text"),
        Boards("Map", (("North", 0, 0), ("South/rev", 0, 1))),
        SetProperty("Weather", "mud; rain"),
        SetProperty("Weather", "mud", "clear"),
    ],
)
def test_commands_read_back(command: Command) -> None:
    assert parse_command(str(command)) == command


def test_a_password_is_in_no_repr() -> None:
    move = MovePiece("7", Spot("Map", 1, 2), None, Spot("Map", 3, 4), None, "secret")
    assert "secret" not in repr((move, Player("secret", "A", "B"), SavedGame((str(move),), ((str(move),),))))


@seeded
@given(
    st.lists(
        st.sampled_from(
            [
                "+/",
                "D/",
                "M/",
                "-/",
                "PLAYER\t",
                "MapBoardPicker\t",
                "stack",
                "deck;",
                "1",
                "null",
                "/",
                ";",
                "\t",
                "\\",
                ",",
            ]
        ),
        max_size=30,
    )
    .map("".join)
    .map(lambda text: text.split(",,"))
)
def test_any_commands_are_followed_or_refused(commands: list[str]) -> None:
    try:
        table = Table(commands)
    except VassalError:
        return
    assert all(id in table.pieces for stack in table.stacks.values() for id in stack.members)


def test_a_log_reads_back_and_is_the_same_every_time() -> None:
    game = SavedGame(("begin_save", "CHAT- Häme", "end_save"), (("-/1", "-/2"), ("-/3",)), Metadata("M", "1"))
    assert read_saved_game(write_saved_game(game)) == game
    assert write_saved_game(game) == write_saved_game(game)


def test_every_known_header_is_read() -> None:
    masked = bytes([7, *(byte ^ 7 for byte in b"text")])
    assert {reveal(data) for data in (obscure("text"), b"text", b"VOBS" + masked, b"!VOBS" + masked)} == {
        "text"
    }
    with pytest.raises(VassalError, match="!VOXZ"):
        reveal(b"!VOXZ" + masked)


@needs_shared
def test_a_log_by_vassal_ends_at_its_saved_game() -> None:
    log, save = (
        read_saved_game((SHARED / "vassal/samples" / n).read_bytes()) for n in ("turn.vlog", "turn.vsav")
    )
    ends = [
        {(basic_name(p.traits), p.spot) for p in Table(g.commands()).pieces.values()} for g in (log, save)
    ]
    assert len(log.steps) == 14
    assert ends[0] == ends[1] != {(basic_name(p.traits), p.spot) for p in Table(log.position).pieces.values()}


@pytest.mark.parametrize("text", ["<html><b>x", " {1+1}", "a\tb\x1b", "end\\", "'quoted'"])
def test_plain_text_has_nothing_that_vassal_acts_on(text: str) -> None:
    safe = plain(text)
    assert not safe.lstrip().startswith(("<", "{", "'"))
    assert not safe.endswith("\\")
    assert not {"\t", "\x1b"} & set(safe)


def test_formats_and_chat_are_escaped() -> None:
    assert literal("$x$") == "\\$x\\$"
    assert chat_line("a <b> & c") == "- a &lt;b&gt; &amp; c"


def test_a_member_is_read_up_to_its_limit() -> None:
    with Archive(write_archive({"savedGame": bytes(2**20 + 1)})) as archive:
        assert len(archive.read("savedGame", 2**20 + 1)) == 2**20 + 1
        with pytest.raises(VassalError, match="larger than 1 MB"):
            archive.read("savedGame", 2**20)


def saved(game: bytes = b"begin_save", **members: bytes) -> bytes:
    return write_archive({"savedGame": game} | members)


@pytest.mark.parametrize(
    ("bad", "sound", "problem"),
    [
        (saved()[:-30], saved(), "not a zip"),
        (write_archive({"buildFile": b"<a/>"}), saved(buildFile=b"<a/>"), "a module, not"),
        (saved(obscure("begin_save") + b"zz"), saved(obscure("begin_save")), "saved game is damaged"),
        (saved(moduledata=b"<data>"), saved(moduledata=b"<data/>"), "damaged at line"),
        (b"begin_save" + b"\x1b" * MOST_COMMANDS, b"begin_save" + b"\x1b" * (MOST_COMMANDS - 1), "commands"),
        (b"Dear opponent,", b"begin_save", "no VASSAL game"),
    ],
    ids=["cut", "module", "key", "metadata", "commands", "text"],
)
def test_bad_files_are_refused_by_cause(bad: bytes, sound: bytes, problem: str) -> None:
    with pytest.raises(VassalError, match=problem):
        read_saved_game(bad)
    assert read_saved_game(sound).position == ("begin_save",)


@pytest.mark.parametrize(
    ("name", "twin"),
    [
        ("../x", "..x"),
        ("a/../../x", "a/b/c/x"),
        ("/etc/x", "etc/x"),
        ("C:\\x", "C\\x"),
        ("a\\..\\x", "a\\b..\\x"),
    ],
)
def test_names_that_lead_out_of_an_archive_are_refused(name: str, twin: str) -> None:
    with pytest.raises(VassalError, match="leads out"):
        Archive(write_archive({name: b""}))
    with Archive(write_archive({twin: b""})) as archive:
        assert len(archive.names) == 1


def test_xml_entities_are_not_expanded() -> None:
    assert read_xml(b'<!DOCTYPE a [<!ENTITY e "boom">]><a>&e;</a>', "moduledata").text is None
    assert read_xml(b'<!DOCTYPE a [<!ENTITY e "boom">]><a>boom</a>', "moduledata").text == "boom"


def test_a_damaged_offset_is_not_blamed_on_the_disk(tmp_path: Path) -> None:
    whole = write_archive({"savedGame": b"begin_save"})
    (tmp_path / "a.vsav").write_bytes(whole[:-6] + b"\xff\xff\x00\x00" + whole[-2:])
    with pytest.raises(VassalError, match=r"damaged|not a zip"), Archive(tmp_path / "a.vsav") as archive:
        archive.read("savedGame")
    (tmp_path / "a.vsav").write_bytes(whole)
    with Archive(tmp_path / "a.vsav") as archive:
        assert archive.read("savedGame") == b"begin_save"
