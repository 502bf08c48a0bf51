"""Looking at a match: `show`, `log`, `options` and `odds`."""

from pathlib import Path
from typing import Any

import click
import msgspec

from pbem.cli.homes import open_match
from pbem.cli.output import (
    count,
    emit,
    json_option,
    match_option,
    say,
    say_next,
    say_table,
    wants_json,
    working,
)
from pbem.cli.telling import conclude, events_json, moment, say_events
from pbem.engine.game import Game
from pbem.engine.nodes import Decision
from pbem.engine.orders import Roster, fold
from pbem.engine.pack import Unit
from pbem.engine.position import Piece, Position
from pbem.files import write_file
from pbem.match.match import Match
from pbem.match.own_seals import own_secrets
from pbem.match.status import status_of

_MOST_OPTIONS = 60


@click.command("show")
@click.argument("about", nargs=-1, metavar="[HEX | UNIT | SIDE]")
@click.option("--png", is_flag=False, flag_value="", metavar="[FILE]", help="Draw the position.")
@click.option("--state", is_flag=True, help="Print the whole state, for `pbem propose position`.")
@match_option
@json_option
def show_command(about: tuple[str, ...], png: str | None, state: bool, match_name: str | None) -> None:
    """Show the position, with your draft played on it."""
    match = open_match(match_name)
    if state:
        click.echo(msgspec.json.format(match.standing.state))
    elif png is not None:
        from pbem.cli.export import position_png

        path = Path(png or f"{match.name}.png")
        with working("Drawing the position"):
            write_file(path, position_png(match))
        say(f"Drew the position in {path}")
        conclude(match, {"file": str(path)})
    elif "module" in match.referee.pack.data:
        from pbem.cli.unchecked import show_foreign

        conclude(match, show_foreign(match))
    else:
        conclude(match, say_position(match, " ".join(about)))


@click.command("log")
@click.option("--last", type=click.IntRange(min=1), metavar="N", help="Only the last N files.")
@match_option
@json_option
def log_command(last: int | None, match_name: str | None) -> None:
    """Tell what has happened, turn by turn."""
    match = open_match(match_name)
    header, turns = match.header, []
    for entry in match.journal.shelf("chain")[-last if last else 0 :]:
        author = (header.me if entry.seat == match.seat else header.opponent).name
        events, comment = match.events(entry), match.signed(entry.hash).message.comment
        kind = "Turn file" if entry.kind == "turn" else "Amendment"
        say(f"{kind} {entry.sequence}, by {author}" if entry.sequence else "Opening")
        say_events(events)
        for line in comment.splitlines():
            say(f"  > {line}")
        turn = {"sequence": entry.sequence, "kind": entry.kind, "author": author, "comment": comment}
        turns.append(turn | {"events": events_json(events)} if wants_json() else turn)
    draft = match.draft if match.is_accepted else None
    if draft and draft.events:
        say("Your draft, not yet signed")
        say_events(draft.events)
    conclude(match, {"turns": turns, "draft": events_json(draft.events if draft else ())})


@click.command("options")
@click.argument("about", nargs=-1, metavar="[UNIT | HEX]")
@click.option("--all", "every", is_flag=True, help=f"List more than the first {_MOST_OPTIONS}.")
@match_option
@json_option
def options_command(about: tuple[str, ...], every: bool, match_name: str | None) -> None:
    """List legal orders. Name a unit for all of its own."""
    match = open_match(match_name)
    conclude(match, say_options(match, " ".join(about), every=every))


@click.command("odds")
@click.argument("attack", nargs=-1, required=True)
@match_option
@json_option
def odds_command(attack: tuple[str, ...], match_name: str | None) -> None:
    """Give the chances of an attack, written as its order would be."""
    emit({"odds": say_odds(open_match(match_name), " ".join(attack))})
    say_next("nothing was ordered. To make the attack, give it to `pbem play`.")


def say_odds(match: Match, attack: str) -> list[str]:
    lines = match.game().odds(attack)
    for line in lines:
        say(line)
    return lines


def say_options(match: Match, about: str, *, every: bool = False) -> dict[str, Any]:
    status = status_of(match)
    game = match.game()
    mine = status.to_move == "me" and not status.ready_to_send and isinstance(game.node(), Decision)
    options = game.options(about) if mine else []
    shown = options if every else options[:_MOST_OPTIONS]
    for option in shown:
        say(f"  {option.order}" + (f"    # {option.note}" if option.note else ""))
    if len(shown) < len(options):
        say(f"  ... and {len(options) - len(shown)} more: name a unit or a hex, or add --all.")
    if not options:
        say(f"There is no order for {about} now." if mine else "You have nothing to decide now.")
    return {"options": msgspec.to_builtins(options)}


def say_position(match: Match, about: str) -> dict[str, Any]:
    secrets = own_secrets(match)
    game = match.game()
    position, pack, units = game.position(), game.pack, {unit.id: unit for unit in game.units()}
    pieces = _pick(game, position, about) if about else list(position.pieces)
    say(f"{pack.title}, {game.scenario.title}. {moment(position.turn, position.phase)}.")
    tracks = {track.id: track.name for track in pack.tracks}
    if not about:
        facts = {tracks.get(id, id): box for id, box in position.tracks.items()} | position.facts
        say_table(facts.items(), "  ")
    for side in pack.sides:
        own = [piece for piece in pieces if units[piece.unit].side == side.id]
        on_map = sorted((p for p in own if about or p.place not in pack.boxes), key=lambda p: p.place)
        if own:
            say(f"\n{side.name}")
            say_table((_row(piece, units[piece.unit]) for piece in on_map), "  ")
        for box, title in () if about else pack.boxes.items():
            if held := [piece.unit for piece in own if piece.place == box]:
                say(f"  {title} ({count(len(held), 'unit')}): {', '.join(held)}")
    places = {piece.place for piece in pieces} | {about}
    names = {marker.id: marker.name for marker in pack.markers}
    if marks := [mark for mark in position.marks if not about or mark.place in places]:
        say("\nMarkers: " + ", ".join(f"{names.get(m.marker, m.marker)} {m.place}" for m in marks))
    if secrets and not about:
        say("\nSealed by you, and hidden from your opponent")
        say_table(secrets.items(), "  ")
    return {
        "turn": position.turn,
        "phase": position.phase,
        "tracks": position.tracks,
        "facts": position.facts,
        "pieces": [msgspec.structs.asdict(p) | {"side": units[p.unit].side} for p in pieces],
        "marks": msgspec.to_builtins(marks),
        "sealed": secrets,
    }


def _pick(game: Game[Any], position: Position, about: str) -> list[Piece]:
    board = game.pack.map
    if board and (hex := board.grid.find(about)):
        place = board.places.get(hex)
        source = (place.provenance if place else None) or board.provenance
        name = f" {place.name}" if place and place.name else ""
        say(f"{hex}{name}: {', '.join(board.terrain(hex))} ({source})")
        return [piece for piece in position.pieces if piece.place == hex]
    if fold(about) in (side.id for side in game.pack.sides):
        ids = {unit.id for unit in game.units() if unit.side == fold(about)}
    else:
        ids = {unit.id for unit in Roster(game.units()).find_all(about)}
    return [piece for piece in position.pieces if piece.unit in ids]


def _row(piece: Piece, unit: Unit) -> tuple[str, ...]:
    factors = unit.back if piece.losses and unit.back else unit.front
    state = [f"{piece.losses} lost"] if piece.losses else []
    state += [*piece.marks, *(f"{name} {number}" for name, number in piece.counts.items())]
    return piece.place, unit.id, factors, " ".join(filter(None, (unit.size, unit.type))), ", ".join(state)
