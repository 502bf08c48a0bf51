"""`pbem pack`: start a game of your own, or write out a game's values; and check either."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import click

from pbem.app.packs import CheckedPack, check_pack, export_values, new_pack
from pbem.cli.completion import PATH, complete_game
from pbem.cli.output import count, emit, json_option, say, say_next, say_table, warn
from pbem.engine.packs import provenance
from pbem.engine.packs.faults import Remark, entries
from pbem.errors import WrongUsage

_MOST_LINES_SHOWN = 40
_MOST_UNDRAWABLE_SHOWN = 10

values_option = click.option(
    "--values",
    type=PATH,
    help="A spreadsheet, or a folder of them, with values from your own copy of the game.",
)


@click.group("pack")
def pack_command() -> None:
    """Make a game of your own, or enter your own values for one."""


@pack_command.command("new")
@click.argument("folder", type=PATH)
@click.option(
    "--from", "game", metavar="GAME", help="Write this game's values, to correct from your own copy."
)
@click.option("--csv", "as_csv", is_flag=True, help="With --from: CSV files instead of one workbook.")
@click.option(
    "--rules",
    metavar="GAME",
    help="Start from a copy of this game, with its rules; or with `none`, from a game that has none.",
)
@json_option
def new(folder: Path, game: str | None, as_csv: bool, rules: str | None) -> None:
    """Write a small checked game to FOLDER, to turn into your own."""
    if as_csv and not game:
        raise WrongUsage("--csv goes with --from.", "Leave it out: a new pack is in CSV already.")
    if game and rules:
        raise WrongUsage("--from and --rules do not go together.", "Give one of the two.")
    files = export_values(folder, game, as_csv=as_csv) if game else new_pack(folder, rules)
    emit({"folder": str(folder), "files": files})
    say(f"Wrote to {folder}: {', '.join(files)}")
    if game:
        say("A value that ends in * is a stand-in. Type the published one over it, without the *.")
        say_next(f"see what you changed with `pbem pack check {_typed(game)} --values {_typed(folder)}`.")
    else:
        say_next(f"edit the files, then run `pbem pack check {_typed(folder)}`.")


@pack_command.command("check")
@click.argument("game", metavar="FOLDER", shell_complete=complete_game)
@values_option
@json_option
def check(game: str, values: Path | None) -> None:
    """Report every fault in a pack, and all that was not used or guessed.

    FOLDER may also be a unit spreadsheet, or the id of a bundled game.
    """
    checked = check_pack(game, values)
    pack, changes, boxed = checked.pack, checked.changes, checked.undrawable
    sources = [tally._asdict() for tally in provenance(pack)]
    warn_of_boxes(boxed)
    report = {"id": pack.id, "title": pack.title, "faults": [], "undrawable": boxed}
    remarks = [
        {"kind": kind, "file": file, "line": line or None, "text": text, "advice": advice}
        for kind, (file, line), text, advice in checked.remarks
    ]
    emit(report | {"provenance": sources, "changes": changes, "remarks": remarks})
    but = ", but see below for what was not used or was guessed" if remarks else ""
    say(f"{pack.title}: no {'other ' if boxed else ''}faults{but}.")
    say_table(_summary(checked), "  ")
    _say_remarks(checked.remarks)
    if values:
        _say_changes(changes)
        say_next(f"add `--values {_typed(values)}` to `pbem new` to play with them.")
    else:
        say_next(f"`pbem export vassal {_typed(game)} -o {pack.id}.vmod` makes its module.")


def warn_of_boxes(undrawable: Sequence[str]) -> None:
    if not undrawable:
        return
    warn("Warning: pbem's font lacks these letters, and draws a box for each.")
    for line in undrawable[:_MOST_UNDRAWABLE_SHOWN]:
        warn(f"  {line}")
    if (more := len(undrawable) - _MOST_UNDRAWABLE_SHOWN) > 0:
        warn(f"  ... and {more:,} more, which `pbem pack check --json` lists.")
    warn("Use Latin, Greek or Cyrillic letters, or name a `font` that has these under [art] in pack.toml.")


def _summary(checked: CheckedPack) -> list[tuple[str, str]]:
    """What was understood, so that a misreading shows."""
    pack = checked.pack
    sides = (f"{side.name} {sum(unit.side == side.id for unit in pack.units)}" for side in pack.sides)
    rows = [("Units", f"{len(pack.units)} ({', '.join(sides)})")]
    if pack.map:
        grid = pack.map.grid
        cells = list(grid.cells)
        shape = "pointy" if grid.pointy else "flat"
        shifted = f"{grid.shifted} {'row is further right' if grid.pointy else 'column is lower'}"
        rows.append(
            (
                "Map",
                f"{grid.size[0]} by {grid.size[1]} {shape} hexes, {cells[0]} to {cells[-1]}; the {shifted}",
            )
        )
        rows.append(("Terrain", ", ".join(kind.name for kind in pack.terrain.values())))
        lines = Counter(pack.terrain[route.kind].name for route in pack.map.routes)
        rows.append(("Routes", ", ".join(f"{kind} {number}" for kind, number in lines.items()) or "none"))
        lines = Counter(pack.terrain[side.kind].name for side in pack.map.hexsides)
        rows.append(("Hexsides", ", ".join(f"{kind} {number}" for kind, number in lines.items()) or "none"))
    if pack.boxes:
        rows.append(("Boxes", ", ".join(pack.boxes.values())))
    rows.append(("Charts", ", ".join(chart.title for chart in pack.charts.values()) or "none"))
    rows.append(("Scenarios", ", ".join(f"{s.id} ({s.title})" for s in pack.scenarios)))
    rows.append(("Rules", pack.system if checked.rules_checked else "not checked: moves are only signed"))
    return rows


def _say_remarks(remarks: Sequence[Remark]) -> None:
    for kind, heading in (("unused", "Not used:"), ("guessed", "Guessed:")):
        if lines := entries((r.origin, r.text, r.advice) for r in remarks if r.kind == kind):
            say(f"\n{heading}")
            _say_first(lines)


def _say_first(lines: Sequence[str]) -> None:
    for line in lines[:_MOST_LINES_SHOWN]:
        say(line)
    if len(lines) > _MOST_LINES_SHOWN:
        say("  --json lists the rest.")


def _say_changes(changes: list[str]) -> None:
    say(f"\nYour values make {count(len(changes), 'change')}.")
    _say_first([f"  {change}" for change in changes])


def _typed(name: str | Path) -> str:
    """As it is typed in any system's shell."""
    return f'"{name}"' if " " in str(name) else str(name)
