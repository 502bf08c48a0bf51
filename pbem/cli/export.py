"""`pbem export`: modules, counters and maps of a game; positions, records and reports of a match."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from pbem.app.exporting import (
    PAPERS,
    Exported,
    GameSource,
    Printing,
    export_cards,
    export_charts,
    export_counters,
    export_map,
    export_module,
    export_order_of_battle,
)
from pbem.cli.completion import PATH, complete_game
from pbem.cli.output import count, emit, json_option, match_option, progress, say, say_next
from pbem.cli.pack import values_option, warn_of_boxes
from pbem.errors import WrongUsage

if TYPE_CHECKING:
    from pbem.app.homes import Match

_FILE = click.Path(dir_okay=False, path_type=Path)

_game_argument = click.argument("game", shell_complete=complete_game)
_scenario_argument = click.argument("scenario", required=False)
_paper_option = click.option(
    "--paper", type=click.Choice(PAPERS, case_sensitive=False), help="The paper of a PDF.  [default: a4]"
)
_pdf_option = click.option("-o", "--out", type=_FILE, help="The .pdf to write.")
_size_option = click.option(
    "--size",
    type=click.IntRange(10, 40),
    metavar="MM",
    help="How wide a printed counter is, in millimetres.  [default: half an inch]",
)


@click.group("export")
def export_command() -> None:
    """Write a module, things to print, a position, a record or a report."""


@export_command.command("counters")
@_game_argument
@click.option("-o", "--out", type=PATH, help="A folder, a .pdf or a .png.")
@_paper_option
@_size_option
@values_option
@json_option
def counters(game: str, out: Path | None, paper: str | None, size: int | None, values: Path | None) -> None:
    """Write a game's counters: sheets to print, and a picture of each.

    GAME is a game's id, a pack's folder or a unit spreadsheet. A folder gets the pictures and a PDF for each
    size of paper; a .pdf gets only the sheets; a .png shows all the counters together.
    """
    with progress() as show:
        exported = export_counters(GameSource(game, values), out, Printing(paper, size), show)
    _finish(exported, _how_to_print(exported, "sheets", "cut"))


@export_command.command("map")
@_game_argument
@_scenario_argument
@click.option("-o", "--out", type=_FILE, help="A .png or a .pdf.")
@_paper_option
@_size_option
@values_option
@click.option("--bare", is_flag=True, help="Do not draw your data over your own picture of the map.")
@json_option
def map_(
    game: str,
    scenario: str | None,
    out: Path | None,
    paper: str | None,
    size: int | None,
    values: Path | None,
    bare: bool,
) -> None:
    """Write a game's map as one picture, or as pages to print.

    GAME is a game's id or a pack's folder. Name a SCENARIO where each has a table of its own.
    """
    with progress() as show:
        exported = export_map(
            GameSource(game, values), scenario, out, Printing(paper, size), show, is_bare=bare
        )
    _finish(exported, _how_to_print(exported, "pages", "join"))


@export_command.command("cards")
@_game_argument
@_pdf_option
@_paper_option
@values_option
@json_option
def cards(game: str, out: Path | None, paper: str | None, values: Path | None) -> None:
    """Write a game's cards as sheets to print, 63 by 88 mm each."""
    exported = export_cards(GameSource(game, values), out, Printing(paper))
    _finish(exported, _how_to_print(exported, "sheets", "cut"))


@export_command.command("charts")
@_game_argument
@_pdf_option
@_paper_option
@values_option
@json_option
def charts(game: str, out: Path | None, paper: str | None, values: Path | None) -> None:
    """Write a game's charts as pages to print."""
    _finish(export_charts(GameSource(game, values), out, Printing(paper)), "print it.")


@export_command.command("order-of-battle")
@_game_argument
@_scenario_argument
@_pdf_option
@_paper_option
@_size_option
@values_option
@json_option
def order_of_battle(
    game: str,
    scenario: str | None,
    out: Path | None,
    paper: str | None,
    size: int | None,
    values: Path | None,
) -> None:
    """Write pages of each side's units, and where or when they start.

    Without a SCENARIO, it has them all.
    """
    exported = export_order_of_battle(GameSource(game, values), scenario, out, Printing(paper, size))
    _finish(exported, "print at actual size (100%), and sort the counters onto it.")


@export_command.command("report")
@click.argument("record", type=_FILE, required=False)
@click.option("-o", "--out", type=_FILE, help="The .html to write.")
@match_option
@json_option
def report(record: Path | None, out: Path | None, match_name: str | None) -> None:
    """Write a web page of a match: its map, its rolls and the verdict.

    RECORD is a file from `pbem export record`, if the match is not one of yours.
    """
    from pbem.app.auditing import export_report, findings_of

    with progress() as show:
        path, checked = export_report(record or _open_match(match_name), out, show)
    say(findings_of(checked)[0])
    _finish(Exported([path]), "open it in a browser; it needs no other file.")


@export_command.command("vassal")
@click.argument("game", required=False, shell_complete=complete_game)
@click.option("-o", "--out", type=_FILE, help="The .vmod to write.")
@values_option
@match_option
@json_option
def vassal(game: str | None, out: Path | None, values: Path | None, match_name: str | None) -> None:
    """Write a VASSAL module, with a set-up for each scenario.

    GAME is a game's id, a pack's folder or a unit spreadsheet. Without it, the module is that of your match,
    with the values that the match is played by.
    """
    if not game and (values or not (match_name or _has_matches())):
        raise WrongUsage("Name the game.", "`pbem games` lists them: `pbem export vassal karelia44`, say.")
    with progress() as show:
        exported = export_module(GameSource(game, values) if game else _open_match(match_name), out, show)
    _finish(exported, "in VASSAL 3.6 or later, choose File > Open Module.")


@export_command.command("position")
@click.option("-o", "--out", type=_FILE, help="The .vsav to write; a .vlog shows the last turn step by step.")
@match_option
@json_option
def position(out: Path | None, match_name: str | None) -> None:
    """Write a match's position for VASSAL, with any orders of your draft."""
    from pbem.app.vassal_files import export_position

    path = export_position(_open_match(match_name), out)
    _finish(Exported([path]), "open the game's module in VASSAL, and choose File > Load Game or Log.")


@export_command.command("record")
@click.option("-o", "--out", type=PATH, metavar="FILE", help="The file to write.")
@match_option
@json_option
def record(out: Path | None, match_name: str | None) -> None:
    """Write the match's signed messages, for anyone to audit."""
    from pbem.app.auditing import export_record

    path = export_record(_open_match(match_name), out)
    emit({"file": str(path)})
    say(f"Wrote {path}. It is not encrypted: it shows every turn and comment, but no value still sealed.")
    say_next("anyone can check it with `pbem audit FILE`.")


def _open_match(name: str | None) -> "Match":
    """What reads a match takes long to import, and exporting a game needs none of it."""
    from pbem.cli.homes import open_match

    return open_match(name)


def _has_matches() -> bool:
    from pbem.cli.homes import open_home

    return bool(open_home().matches())


def _how_to_print(exported: Exported, pages: str, assemble: str) -> str:
    if exported.files[0].suffix.lower() == ".png":
        return f"for {pages} to print, give a name that ends in .pdf."
    return f"print at actual size (100%); the foot of each page says how to {assemble} it."


def _finish(exported: Exported, next_step: str) -> None:
    warn_of_boxes(exported.undrawable)
    for path in exported.files:
        say(f"Wrote {path}")
    if exported.pictures:
        say(f"Wrote {count(len(exported.pictures), 'picture')} to {exported.files[0].parent}")
    if exported.left_out:
        say(f"Left off the sheets, as larger than the paper: {', '.join(exported.left_out)}")
    emit({"files": [str(path) for path in (*exported.files, *exported.pictures)]})
    say_next(next_step)
