"""`pbem standings`."""

import textwrap
from pathlib import Path

import click
import msgspec

from pbem.app.standings import files_in, standings_of
from pbem.app.standings_tables import Table, files_to_write, summary_of, tables_of, write_files
from pbem.cli.completion import PATH
from pbem.cli.homes import open_home
from pbem.cli.output import emit, json_option, progress, say, say_next, say_table, typed_text
from pbem.next_steps import Action

_WIDTH = 100


@click.command("standings")
@click.argument("folder", type=PATH)
@click.option("--title", default="", metavar="TEXT", help="The web page's heading.")
@click.option("-o", "--out", type=PATH, metavar="FOLDER", help="Where to write, if not in FOLDER.")
@json_option
def standings_command(folder: Path, title: str, out: Path | None) -> None:
    """Audit a folder of match records, and rank the players.

    It looks in subfolders too, and writes standings.csv and standings.html.
    """
    out = out or folder
    spreadsheet, page = files_to_write(out)
    with progress() as show:
        files = files_in(folder, but=(spreadsheet, page, *files_to_write(folder)))
        standings = standings_of(open_home(), files, show)
    say(summary_of(standings))
    for table in tables_of(standings):
        _say(table)
    write_files(standings, typed_text(title), out)
    emit(msgspec.to_builtins(standings) | {"csv": str(spreadsheet), "html": str(page)})
    say(f"\nWrote {spreadsheet} and {page}.")
    say_next("compare the keys with your players' own." + Action.AUDIT("See a match in full.", "RECORD..."))


def _say(table: Table) -> None:
    say(f"\n{table.title}. {table.about}")
    if table.id == "players":
        return say_table([[column.heading for column in table.columns], *table.rows], "  ")
    for *heading, sentences in table.rows:
        *players, subject = heading
        say(f"  {' against '.join(players)}: {subject}" if players else f"  {subject}")
        for sentence in sentences.splitlines():
            say(*(f"    {line}" for line in textwrap.wrap(sentence, _WIDTH, break_on_hyphens=False)))
    return None
