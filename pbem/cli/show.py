"""Looking at a match: `show`, `log`, `options` and `odds`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import msgspec

from pbem.app.homes import Match
from pbem.app.plain_data import plain_data
from pbem.app.viewing import (
    ForeignView,
    HexView,
    PositionView,
    areas_of,
    log_of,
    odds_of,
    options_of,
    state_of,
    view_of,
)
from pbem.cli.event_text import events_json, say_comment, say_events
from pbem.cli.homes import open_match
from pbem.cli.inspect import say_pieces
from pbem.cli.match_text import conclude, moment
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
    write_line,
)
from pbem.engine.facing import facings
from pbem.engine.odds import Change, Strength
from pbem.engine.pack import Unit
from pbem.engine.position import Piece
from pbem.engine.queries import Area
from pbem.engine.wording import show_number
from pbem.instructions import FOREIGN_CAUTION

_MOST_OPTIONS = 60
_MOST_HEXES = 40


@click.command("show")
@click.argument("about", nargs=-1, metavar="[HEX | UNIT | SIDE]")
@click.option("--png", is_flag=False, flag_value="", metavar="[FILE]", help="Draw the position.")
@click.option("--areas", is_flag=True, help="List the set-up zones, supply, command ranges and the like.")
@click.option("--state", is_flag=True, help="Print the whole state, for `pbem propose position`.")
@match_option
@json_option
def show_command(
    about: tuple[str, ...], png: str | None, areas: bool, state: bool, match_name: str | None
) -> None:
    """Show the position, with your draft played on it."""
    match = open_match(match_name)
    if state:
        write_line(msgspec.json.format(state_of(match)))
    elif png is not None:
        from pbem.app.exporting import export_picture

        with working("Drawing the position"):
            path = export_picture(match, Path(png) if png else None)
        say(f"Drew the position in {path}")
        conclude(match, {"file": str(path)})
    elif areas:
        conclude(match, say_areas(match))
    else:
        conclude(match, say_position(match, " ".join(about)))


@click.command("log")
@click.option("--last", type=click.IntRange(min=1), metavar="N", help="Only the last N files.")
@match_option
@json_option
def log_command(last: int | None, match_name: str | None) -> None:
    """Tell what has happened, turn by turn."""
    match = open_match(match_name)
    log, turns = log_of(match, last), []
    for file in log.files:
        kind = "Turn file" if file.kind == "turn" else "Amendment"
        say(f"{kind} {file.sequence}, by {file.author}" if file.sequence else "Opening")
        say_events(file.events)
        say_comment(file.comment)
        if wants_json():
            turns.append(vars(file) | {"events": events_json(file.events)})
    if log.draft:
        say("Your draft, not yet signed")
        say_events(log.draft)
    conclude(match, {"turns": turns, "draft": events_json(log.draft)})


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
    emit(say_odds(open_match(match_name), " ".join(attack)))
    say_next("nothing was ordered. To make the attack, give it to `pbem play`.")


def say_odds(match: Match, attack: str) -> dict[str, Any]:
    view = odds_of(match, attack)
    for line in view.lines:
        say(line)
    if changed := [it for it in (*view.odds.attackers, *view.odds.defenders) if it.changes]:
        say("Strengths that are not as printed")
        say_table(map(_strength_row, changed), "  ")
    return {"odds": view.lines, **plain_data(view.odds)}


def _strength_row(strength: Strength) -> tuple[str, ...]:
    name, printed = f"{strength.unit} {strength.weapon}".rstrip(), show_number(strength.printed)
    return name, f"{printed} becomes {show_number(strength.value)}", ", ".join(map(_change, strength.changes))


def _change(change: Change) -> str:
    if change.plus:
        amount = f"+{show_number(change.plus)}" if change.plus > 0 else f"-{show_number(-change.plus)}"
        return f"{amount} for {change.cause}"
    return f"x{show_number(change.times)} for {change.cause}"


def say_options(match: Match, about: str, *, every: bool = False) -> dict[str, Any]:
    view = options_of(match, about)
    if view is None:
        say("You have nothing to decide now.")
        return {"options": [], "ban": None, "pending": None}
    options = view.options
    shown = options if every else options[:_MOST_OPTIONS]
    for option in shown:
        say(f"  {option.order}" + (f"    # {option.note}" if option.note else ""))
    if len(shown) < len(options):
        say(f"  ... and {len(options) - len(shown)} more: name a unit or a hex, or add --all.")
    if not options:
        say(f"There is no order for {about} now.")
    if view.ban:
        say(f"  {view.ban.rule}: {view.ban.why}.")
    return {name: plain_data(part) for name, part in vars(view).items()}


def say_areas(match: Match) -> dict[str, Any]:
    areas = areas_of(match)
    for area in areas:
        units = f", for {', '.join(area.units)}" if area.units else ""
        say(
            f"{area.name} ({area.rule}){units}: {_extent(area)}"
            if area.rule
            else f"{area.name}{units}: {_extent(area)}"
        )
    if not areas:
        say("These rules mark out no areas.")
    return {"areas": plain_data(areas)}


def _extent(area: Area) -> str:
    if area.centre:
        return f"within {area.radius:g} inches of {area.centre}"
    if len(area.hexes) > _MOST_HEXES:
        return f"{len(area.hexes):,} hexes, which --json lists"
    return " ".join(area.hexes or area.outline) or "nowhere"


def say_position(match: Match, about: str) -> dict[str, Any]:
    view = view_of(match, about)
    return _say_foreign(view) if isinstance(view, ForeignView) else _say_own(view, is_whole=not about)


def _say_own(view: PositionView, *, is_whole: bool) -> dict[str, Any]:
    pack, position = view.pack, view.position
    if view.hex:
        _say_hex(view.hex)
    say(f"{pack.title}, {view.scenario_title}. {moment(position.turn, position.phase)}.")
    boxes = pack.boxes if is_whole else {}
    if is_whole:
        tracks = {track.id: track.name for track in pack.tracks}
        facts = {tracks.get(id, id): box for id, box in position.tracks.items()} | position.facts
        say_table(facts.items(), "  ")
    for side in pack.sides:
        own = [(piece, unit) for piece, unit in view.pieces if unit.side == side.id]
        if own:
            say(f"\n{side.name}")
            rows = (_row(piece, unit, facings(pack)) for piece, unit in own if piece.place not in boxes)
            say_table(sorted(rows, key=lambda row: row[0]), "  ")
        for box, title in boxes.items():
            if held := [piece.unit for piece, _ in own if piece.place == box]:
                say(f"  {title} ({count(len(held), 'unit')}): {', '.join(held)}")
    names = {marker.id: marker.name for marker in pack.markers}
    if view.marks:
        say("\nMarkers: " + ", ".join(f"{names.get(m.marker, m.marker)} {m.place}" for m in view.marks))
    if view.sealed and is_whole:
        say("\nSealed by you, and hidden from your opponent")
        say_table(view.sealed.items(), "  ")
    report = {
        "turn": position.turn,
        "phase": position.phase,
        "tracks": position.tracks,
        "facts": position.facts,
        "pieces": [msgspec.structs.asdict(piece) | {"side": unit.side} for piece, unit in view.pieces],
        "marks": msgspec.to_builtins(view.marks),
        "sealed": view.sealed,
    }
    return report | ({"features": plain_data(view.hex.features)} if view.hex else {})


def _say_hex(hex: HexView) -> None:
    say(f"{f'{hex.hex} {hex.name}'.rstrip()}: {', '.join(hex.terrain)} ({hex.provenance})")
    for feature in hex.features:
        toward = f", toward {' '.join(feature.toward)}" if feature.toward else ""
        effect = f": {feature.effect}" if feature.effect else ""
        source = f" ({feature.provenance})" if feature.provenance else ""
        if feature.kind != "terrain" or effect:
            say(f"  {feature.name}{toward}{effect}{source}")


def _say_foreign(view: ForeignView) -> dict[str, Any]:
    position = view.position
    say(f"{view.module_title}: {view.scenario_title}. {position.phase}.")
    for caption, fact in position.facts.items():
        say(f"{caption}: {fact}")
    if view.pieces is None:
        say("No log has been played yet, so the pieces are as VASSAL sets them up.")
    else:
        say_pieces(view.pieces)
    say(f"\n{FOREIGN_CAUTION}")
    return {
        "turn": position.turn,
        "phase": position.phase,
        "facts": position.facts,
        "pieces": [asdict(piece) for piece in view.pieces or ()],
        "caution": FOREIGN_CAUTION,
    }


def _row(piece: Piece, unit: Unit, directions: dict[str, int]) -> tuple[str, ...]:
    factors = unit.factors(piece.losses) or unit.front
    state = [f"{piece.losses} lost"] if piece.losses else []
    state += [f"facing {name}" for name, degrees in directions.items() if degrees == piece.facing]
    state += [*piece.marks, *(f"{name} {number}" for name, number in piece.counts.items())]
    return piece.place, unit.id, factors, " ".join(filter(None, (unit.size, unit.type))), ", ".join(state)
