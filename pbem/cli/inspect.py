"""`pbem inspect`: what any VASSAL module, saved game or log holds. It never shows a password."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pbem.cli.output import count, emit, json_option, progress, say, say_table, wants_json

if TYPE_CHECKING:
    from pbem.app.inspection import ForeignPiece, GameContents, LogStep, Metadata, ModuleContents

Report = dict[str, Any]

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=_FILE)
@click.option("--module", type=_FILE, help="The game's .vmod, to name the hexes of a saved game or log.")
@json_option
def inspect_command(file: Path, module: Path | None) -> None:
    """Show what a VASSAL module, saved game or log holds."""
    from pbem.app.inspection import GameContents, ModuleContents, inspect

    with progress() as show:
        found = inspect(file, module, show)
    if isinstance(found, GameContents):
        emit(_game(found))
    elif isinstance(found, ModuleContents):
        emit(_module(found))
    else:
        say(f"The label of {_title(found)}.")
        emit({"kind": "label", "module": _about(found)})


def say_pieces(pieces: Sequence["ForeignPiece"]) -> None:
    """List the stacks of each map, without spoiling what VASSAL would conceal."""
    maps: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for piece in pieces:
        if not piece.invisible:
            maps[piece.map][piece.place].append("" if piece.concealed else piece.name)
    for map, stacks in maps.items():
        say(f"\n{map}")
        say_table(((place, _stack(stacks[place])) for place in sorted(stacks)), "  ")


def _stack(names: list[str]) -> str:
    concealed = [count(names.count(""), "concealed piece")] if "" in names else []
    return ", ".join([*filter(None, names), *concealed])


def _module(contents: "ModuleContents") -> Report:
    module, digest = contents.module, contents.sha256
    say(f"A module: {_title(module.metadata)}.", f"SHA-256: {digest}")
    say(f"Sides: {', '.join(module.sides) or 'none'}", f"Pieces that it defines: {module.slots:,}")
    say(f"Set-ups: {'; '.join(setup.full_name for setup in module.setups) or 'none'}")
    if module.extensions:
        say(f"Extensions: {'; '.join(f'{e.name} version {e.version}' for e in module.extensions)}")
    say("Maps:")
    say_table(((map.name, count(len(map.boards), "board")) for map in module.maps), "  ")
    if module.has_java:
        say("It carries Java code, which VASSAL runs and pbem does not.")
    return {
        "kind": "module",
        "module": _about(module.metadata),
        "sha256": digest,
        "sides": module.sides,
        "setups": [setup.full_name for setup in module.setups],
        "maps": [{"name": map.name, "boards": list(map.boards)} for map in module.maps],
        "extensions": [
            {"name": extension.name, "version": extension.version} for extension in module.extensions
        ],
        "piece_definitions": module.slots,
        "has_java": module.has_java,
    }


def _game(game: "GameContents") -> Report:
    steps, pieces, players = game.steps, game.pieces, game.players
    kind = "log" if steps else "saved game"
    say(f"A {kind} of {_title(game.saved_from)}: {count(len(pieces), 'piece')}, {count(len(steps), 'step')}.")
    if players:
        say(f"Players: {', '.join(f'{name} ({side})' for name, side in players)}")
    if game.named_by is None:
        say("Places are pixels. To have hexes named, add --module and the game's .vmod.")
    elif game.saved_from.name and _title(game.saved_from, False) != _title(game.named_by, False):
        say(f"The module given is {_title(game.named_by, False)}, so hex names may be wrong.")
    if not wants_json():
        if lines := [f"{n:5}  {line}" for n, step in enumerate(steps, 1) for line in step_lines(step)]:
            say("\nSteps", *lines, "\nAt the end")
        say_pieces(pieces)
    return {
        "kind": kind,
        "module": _about(game.saved_from),
        "players": [{"name": name, "side": side} for name, side in players],
        "pieces": [asdict(piece) for piece in pieces],
        "steps": [step_json(step) for step in steps] if wants_json() else [],
    }


def step_lines(step: "LogStep") -> list[str]:
    """The module's own report of a move is left out where the move itself can be told."""
    lines = [f"Undo: {change}" if step.undoes else str(change) for change in step.changes]
    for line in step.lines:
        if line.roll:
            lines.append(f"{line.text} (rolled in VASSAL: not verifiable)")
        elif line.typed or not step.changes:
            lines.append(line.text)
    return lines + [f"{chance} (VASSAL's own chance: not verifiable)" for chance in step.chances]


def step_json(step: "LogStep") -> Report:
    changes = [
        {"piece": change.piece, "from": change.origin, "to": change.destination, "details": change.details}
        for change in step.changes
    ]
    return {
        "changes": changes,
        "chat": [line.text for line in step.lines],
        "unverified_roll": step.used_chance,
    }


def _title(about: "Metadata", with_vassal: bool = True) -> str:
    title = f"{about.name} version {about.version}" if about.name else "a module that it does not name"
    return f"{title}, from VASSAL {about.vassal_version}" if about.vassal_version and with_vassal else title


def _about(about: "Metadata") -> Report:
    return {"name": about.name, "version": about.version, "vassal_version": about.vassal_version}
