"""From the bytes of a `.vlog` or `.vsav` to orders in a draft."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Any

from exporters.vassal.errors import VassalError
from exporters.vassal.saves import SavedGame, read_saved_game
from pbem.engine.game import Game
from pbem.engine.position import Position
from pbem.engine.wording import counted
from pbem.errors import PbemError
from pbem.vassal.counters import TARGET_MARKER
from pbem.vassal.incoming.acts import Act, Aim, Click, Drop, Gesture, Rotate, read_gestures
from pbem.vassal.incoming.intents import gather
from pbem.vassal.incoming.opening import check_module, check_start, count_replayed
from pbem.vassal.incoming.ordering import Draft, OrderGiver, Reading
from pbem.vassal.incoming.screen import Screen
from pbem.vassal.incoming.talk import table_talk
from pbem.vassal.menus import Menus, is_end
from pbem.vassal.places import Places
from pbem.vassal.scene import STAMP, stamp
from pbem.vassal.setups import suggestion

MOST_STEPS = 10_000
MOST_COMMANDS = 200_000
_MOST_ENDS = 50


def play_file(draft: Draft, data: bytes, places: Places, earlier: Iterable[Position] = ()) -> Reading:
    """Give the file's orders, as far as they are legal. A file that does not fit the match raises instead.

    `earlier` are the positions that the draft has been through, from the latest back.
    """
    menus = Menus.of(type(draft.game))
    try:
        saved = read_saved_game(data)
        gestures = _read(saved, draft.game, Screen(places, draft.game.units()), menus, earlier)
        talk = table_talk(saved)
    except VassalError as error:
        raise PbemError(
            f"The VASSAL file cannot be read: {error}.",
            "Give the file that File > End Logfile or File > Save Game wrote.",
            reason="bad-vassal-file",
        ) from None
    remarks = list(takewhile(draft.remark, talk))
    reading = OrderGiver(draft, is_ordered=bool(saved.steps)).take(gather(gestures, menus))
    reading.remarks = remarks
    if unsaid := len(talk) - len(remarks):
        reading.notes.append(f"The turn has no room for the last {counted(unsaid, 'line')} of your chat.")
    reading.notes += sorted({note for gesture in gestures for note in gesture.ignored})
    if reading.faults and not saved.steps:
        reading.notes.append("A saved game shows only where counters ended. If the way matters, use a log.")
    return reading


def _read(
    saved: SavedGame, game: Game[Any], screen: Screen, menus: Menus, earlier: Iterable[Position]
) -> list[Gesture]:
    check_module(saved.module, game)
    if len(saved.steps) > MOST_STEPS or len(saved.position) + sum(map(len, saved.steps)) > MOST_COMMANDS:
        raise VassalError(f"it has more than {MOST_STEPS:,} steps or {MOST_COMMANDS:,} commands")
    replayed = count_replayed(saved.steps)
    screen.open(command for step in (saved.position, *saved.steps[:replayed]) for command in step)
    check_start(screen, game, earlier, is_log=bool(saved.steps))
    if not saved.steps:
        return [Gesture([*_differences(screen, game)]), *_ends(screen, game, menus)]
    units = screen.units()
    suggested = [Drop(unit, units[unit][0].place) for unit in suggestion(game) if unit in units]
    return [Gesture([*suggested, *_aim(screen)]), *read_gestures(saved.steps[replayed:], screen, menus)]


def _aim(screen: Screen) -> Iterator[Aim]:
    """The Target marker may have been laid before the log began."""
    yield from (Aim(sight.place) for sight in screen.sights.values() if sight.face.marker == TARGET_MARKER.id)


def _differences(screen: Screen, game: Game[Any]) -> Iterator[Act]:
    """A saved game, as if each counter had been dragged straight to where it lies."""
    position, units, places = game.position(), screen.units(), screen.places
    suggested = suggestion(game)
    for piece in position.pieces:
        sights = units.get(piece.unit, [])
        sight = next((s for s in sights if not places.is_at(s.spot, piece.place)), None)
        is_shown_early = bool(suggested) and piece.place in places.displays and piece.unit not in suggested
        if sight and not is_shown_early:
            yield Drop(piece.unit, sight.place)
        if sights and (places.tabletop or game.pack.facing) and sights[0].face.facing != piece.facing % 360:
            yield Rotate(piece.unit, sights[0].face.facing)


def _ends(screen: Screen, game: Game[Any], menus: Menus) -> list[Gesture]:
    """The ends of phases in a saved game. Any other order in it is refused, since its place is unknown."""
    values = screen.table.properties
    pressed = {
        menu: values[name] for name, menu in menus.buttons.items() if values.get(name, "0") not in ("", "0")
    }
    ordered = [sight.face.unit for sight in screen.sights.values() if sight.face.orders_given]
    flipped = {
        piece.unit: piece.losses for piece in game.position().pieces if piece.place not in game.pack.boxes
    }
    ordered += [
        face.unit
        for face in (sight.face for sight in screen.sights.values())
        if face.losses not in (None, flipped.get(face.unit, face.losses))
    ]
    if others := [*dict.fromkeys(ordered), *(menu.label for menu in pressed if not is_end(menu))]:
        raise PbemError(
            f"The saved game holds orders other than moves ({', '.join(others[:8])}), and their order "
            "matters: a saved game does not keep it.",
            "Play them with File > Begin Logfile, and give pbem the log.",
            reason="needs-log",
        )
    if values.get(STAMP) != stamp(game.position()):
        return []  # Some of the presses may be in the draft already.
    counts = {menu: min(int(n[:3]), _MOST_ENDS) for menu, n in pressed.items() if n.isdecimal()}
    return [Gesture([Click(menu)]) for menu, count in counts.items() for _ in range(count)]
