"""Looking at a match, with the draft played on it. Nothing here changes it."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from pbem.app.status import status_of
from pbem.app.vassal_files import module_for
from pbem.engine.game import Game
from pbem.engine.nodes import Decision, Event, Option
from pbem.engine.odds import Odds
from pbem.engine.orders import BadOrder, Ban, Roster, fold
from pbem.engine.pack import Pack, Unit
from pbem.engine.position import Mark, Piece, Position
from pbem.engine.queries import Area, Feature, PendingChoice
from pbem.match.match import Match
from pbem.match.own_seals import own_secrets

if TYPE_CHECKING:
    from pbem.app.inspection import ForeignPiece


_POINT = re.compile(r"[0-9]{1,3}(\.[0-9]{1,2})?,[0-9]{1,3}(\.[0-9]{1,2})?")


@dataclass(frozen=True)
class HexView:
    """A hex, or a point of a tabletop."""

    hex: str
    name: str
    terrain: tuple[str, ...]
    provenance: str
    features: list[Feature]
    """All that the rules use there."""


@dataclass(frozen=True)
class PositionView:
    pack: Pack
    scenario_title: str
    position: Position
    pieces: list[tuple[Piece, Unit]]
    """Those that were asked about, or else all."""
    marks: list[Mark]
    hex: HexView | None
    """If one was asked about."""
    sealed: dict[str, str]
    """The player's own secrets."""


@dataclass(frozen=True)
class ForeignView:
    module_title: str
    scenario_title: str
    position: Position
    pieces: "list[ForeignPiece] | None"
    """None until a log has been played."""


@dataclass(frozen=True)
class OptionsView:
    options: list[Option]
    ban: Ban | None
    """Why there are none, if units were asked about."""
    pending: PendingChoice | None
    """The loss, retreat or advance that they are about."""


@dataclass(frozen=True)
class OddsView:
    lines: list[str]
    odds: Odds


@dataclass(frozen=True)
class LoggedFile:
    sequence: int
    kind: str
    author: str
    comment: str
    events: tuple[Event, ...]


@dataclass(frozen=True)
class Log:
    files: list[LoggedFile]
    draft: tuple[Event, ...]


def game_of(match: Match) -> Game[Any]:
    """The game as the player sees it, for questions that need no more. Ask it, and give it no order."""
    return match.game()


def state_of(match: Match) -> str:
    """The last signed state as JSON, from which a corrected position is made."""
    return match.standing.state


def options_of(match: Match, about: str = "") -> OptionsView | None:
    """The legal orders, or all those of some units or a hex. None if the player has nothing to decide."""
    status, game = status_of(match), match.game()
    node = game.node()
    if status.to_move != "me" or status.ready_to_send or not isinstance(node, Decision):
        return None
    options, ban = game.options(about), None
    if units := _units_asked_about(game, about, node.side):
        together = game.unit_options(units)
        options = list({option.order: option for option in (*options, *together.options)}.values())
        ban = None if options else together.ban
    return OptionsView(options, ban, game.pending_choice())


def odds_of(match: Match, attack: str) -> OddsView:
    """The odds of an attack, written as its order would be."""
    game = match.game()
    odds = game.work_out_odds(attack)
    return OddsView(game.word_odds(odds), odds)


def areas_of(match: Match) -> list[Area]:
    return match.game().areas()


def view_of(match: Match, about: str = "") -> PositionView | ForeignView:
    """The position, or its part that is `about` a hex, a unit or a side."""
    module = module_for(match)
    if module.is_foreign:
        game = match.game()
        return ForeignView(module.title, game.scenario.title, game.position(), module.pieces())
    sealed = own_secrets(match)
    game = match.game()
    position, units, hex = game.position(), {unit.id: unit for unit in game.units()}, _find_hex(game, about)
    pieces, marks = list(position.pieces), list(position.marks)
    if about:
        named = set() if hex else _find_units(game, about)
        pieces = [piece for piece in pieces if piece.unit in named or (hex and piece.place == hex.hex)]
        places = {piece.place for piece in pieces} | {hex.hex if hex else about}
        marks = [mark for mark in marks if mark.place in places]
    with_units = [(piece, units[piece.unit]) for piece in pieces]
    return PositionView(game.pack, game.scenario.title, position, with_units, marks, hex, sealed)


def log_of(match: Match, last: int | None = None) -> Log:
    """What has happened in each file, or in the `last` few, and in the draft."""
    header, entries = match.header, match.journal.shelf("chain")
    files = [
        LoggedFile(
            entry.sequence,
            entry.kind,
            (header.me if entry.seat == match.seat else header.opponent).name,
            match.signed(entry.hash).message.comment,
            match.events(entry),
        )
        for entry in (entries[-last:] if last else entries)
    ]
    draft = match.draft if match.is_accepted else None
    return Log(files, draft.events if draft else ())


def _find_hex(game: Game[Any], about: str) -> HexView | None:
    board, table = game.pack.map, game.tabletop()
    if table and _POINT.fullmatch(point := about.replace(" ", "")):
        return HexView(point, "", ("the table",), table.provenance, game.features(point))
    hex = board.grid.find(about) if board and about else None
    if not (board and hex):
        return None
    place = board.places.get(hex)
    source = (place.provenance if place else None) or board.provenance
    return HexView(hex, place.name if place else "", tuple(board.terrain(hex)), source, game.features(hex))


def _units_asked_about(game: Game[Any], about: str, side: str) -> list[str]:
    """Those named, or the side's own in the hex named. A game may know of other things to be asked about."""
    if game.pack.map and (hex := game.pack.map.grid.find(about)):
        own = {unit.id for unit in game.units() if unit.side == side}
        return [piece.unit for piece in game.position().pieces if piece.place == hex and piece.unit in own]
    try:
        return [unit.id for unit in Roster(game.units()).find_all(about, side)] if about else []
    except BadOrder:
        return []


def _find_units(game: Game[Any], about: str) -> set[str]:
    if fold(about) in (side.id for side in game.pack.sides):
        return {unit.id for unit in game.units() if unit.side == fold(about)}
    return {unit.id for unit in Roster(game.units()).find_all(about)}
