"""Hostile and damaged files are refused in words, and none gives a traceback."""

from pathlib import Path

from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from exporters.vassal.archive import write_archive
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.aliases import Aliases
from exporters.vassal.foreign.logs import Replay, without_disguises
from exporters.vassal.foreign.module import read_module
from exporters.vassal.foreign.outline import read_outline, write_outline
from exporters.vassal.saves import at_end, format_commands, read_saved_game, write_saved_game
from pbem.cli.main import cli
from pbem.engine.editions import Edition
from pbem.engine.enclosure import Enclosure
from pbem.engine.orders import BadOrder
from pbem.rules.unchecked import Unchecked
from pbem.vassal.foreign_files import annotate, without_replay
from pbem.vassal.foreign_terms import module_pack
from tests.anygame.tiny import CLASH, GRID, build_file, change, drag, game_of, joins, write_module
from tests.players import Player

ZONED = f"""<ZonedGrid>{GRID}
  <Zone name="A" path="0,0;90,0;90,90" locationFormat="$gridLocation$">
  <SquareGrid dx="9" dy="9"><SquareGridNumbering hDescend="true" hType="A"/></SquareGrid>
  </Zone></ZonedGrid>"""
STEPS = (
    (
        joins("Name", "Blue", "secret"),
        drag("Guards", "0101", "0102", "secret"),
        "+/s/stack/Field;40;110;Guards",
    ),
    (
        change("Tanks", "0504", 2, "secret"),
        "CHAT** 2d6 = 7 *** &lt;Name&gt;",
        "MutableProperty\t2d6_result\t1\t7",
    ),
    (
        "+/d/deck;false/Field;9;9;true;Tanks,Rifles",
        "FieldBoardPicker\tPlain/rev\t0\t0",
        "-/s",
        "UNMASK\tsecret",
    ),
)
TEXT = format_commands(game_of(*CLASH.position[1:-1], steps=STEPS))
JUNK = st.sampled_from(
    [*"\t\x1b\\/;,|'$<>&{\"0-", "", "null", "9" * 12, "1e999", "nan", "\x00", "&#99999999;", "²"]
)

many = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])


def damaged(text: str) -> st.SearchStrategy[str]:
    def apply(edits: list[tuple[int, int, str]]) -> str:
        result = text
        for at, cut, junk in edits:
            result = result[:at] + junk + result[at + cut :]
        return result

    edit = st.tuples(st.sampled_from(range(len(text))), st.integers(0, 12), JUNK)
    return st.lists(edit, min_size=1, max_size=4).map(apply)


def test_an_entity_never_reads_a_file(tmp_path: Path) -> None:
    (tmp_path / "diary").write_text("private words")
    doctype = f'<!DOCTYPE m [<!ENTITY e SYSTEM "{(tmp_path / "diary").as_uri()}">]>'.encode()
    module = write_module(tmp_path / "game.vmod", doctype + build_file().replace(b"Solo", b"&e;"))
    host = Player(tmp_path, "host")
    new = ("new", "--module", module, "--setup", "Free", "--side", "blue", "--to", "a@example.org")
    assert "document type" in host.refused(*new)["message"]
    write_module(module, build_file())
    host.run(*new)


@many
@given(damaged(TEXT), st.booleans())
def test_a_damaged_log_is_played_or_refused_whole(tmp_path: Path, text: str, is_format_1: bool) -> None:
    pack = module_pack(write_module(tmp_path / "game.vmod", build_file(ZONED)), "Free", "Blue")
    game = Unchecked(pack, "free", edition=Edition(1, is_format_1))
    game.start()
    before = game.save()
    try:
        accepted = read_saved_game(text.encode())
        game.order("log", Enclosure(attachment=game.logs.attachment(accepted, game.state)))
    except (BadOrder, VassalError):
        assert game.save() == before
    else:
        # Whatever the receiver has accepted, they must be able to open.
        aliases, accepted = Aliases({"alias-0123456789ab": "secret"}), without_disguises(accepted)
        write_saved_game(annotate(aliases.restore(at_end(accepted)), (), (), "", ()))
        write_saved_game(annotate(aliases.restore(accepted), (), (), "", ()))


@many
@given(damaged(TEXT))
def test_a_damaged_log_is_read_or_refused(text: str) -> None:
    try:
        game = without_replay(read_saved_game(text.encode()))
        steps = list(Replay(game).steps())
        concealed = Aliases().conceal(game)
    except VassalError as error:
        assert "secret" not in str(error)
    else:
        assert len(steps) == len(concealed.steps)


@many
@given(damaged(build_file(ZONED).decode()))
def test_a_damaged_module_is_read_or_refused(text: str) -> None:
    try:
        module = read_module(write_archive({"buildFile.xml": text.encode()}))
    except VassalError:
        return
    assert read_outline(write_outline(module.xml)) == module.maps
    replay = Replay(CLASH, module.maps)
    assert all(replay.atlas.where(piece.spot) for piece in replay.snapshot().values())


@many
@given(st.data())
def test_a_damaged_zip_is_read_or_refused(tmp_path: Path, data: st.DataObject) -> None:
    whole = data.draw(st.sampled_from([write_saved_game(CLASH), write_archive({"buildFile": build_file()})]))
    at = data.draw(st.sampled_from(range(len(whole))))
    (tmp_path / "file").write_bytes(
        whole[:at] + data.draw(st.binary(min_size=4, max_size=4)) + whole[at + 4 :]
    )
    result = CliRunner().invoke(cli, ["inspect", str(tmp_path / "file")], catch_exceptions=False)
    assert result.exit_code == 0 or "cannot be read" in result.output
