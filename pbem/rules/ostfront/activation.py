"""Carrying out a legal command."""

from collections.abc import Iterable, Sequence
from itertools import islice

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront.aiming import best_target
from pbem.rules.ostfront.arrivals import flanks_of
from pbem.rules.ostfront.assault import assault
from pbem.rules.ostfront.commands import ANY, MOVES, Command, parse_command, target_named
from pbem.rules.ostfront.legality import SEARCHLIGHT, check_move, generate_entries, route_of
from pbem.rules.ostfront.marching import march
from pbem.rules.ostfront.mines import clear_by_hand
from pbem.rules.ostfront.movement import approach, crowding, leave_foxholes, nearest_room
from pbem.rules.ostfront.options import generate_moves, option_of
from pbem.rules.ostfront.order_tests import obeys, rally, roll_test
from pbem.rules.ostfront.player import dragged, goal_of
from pbem.rules.ostfront.procedures import Procedure, Question, ask
from pbem.rules.ostfront.secrets import Forfeit, is_sealed, reveal
from pbem.rules.ostfront.shooting import lie_in_wait, shoot, spot
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import ABOARD, EXITED, TABLE, Strike, Troop
from pbem.rules.ostfront.transport import embark

_SEARCHLIGHT_INCHES = 60


def activate(skirmish: Skirmish, command: Command) -> Procedure[None]:
    troop, verb = command.troop, command.verb
    troop.unmark("muzzle", "bellied")
    if not (yield from obeys(skirmish, command)):
        return
    troop.order = command.die
    if verb in MOVES:
        yield from _move(skirmish, command)
    elif verb == "fire":
        yield from _fire(skirmish, command)
    elif verb == "assault":
        yield from assault(skirmish, troop, skirmish.troop[command.target], command.corners, command.stop)
    elif verb == "board":
        vehicle = skirmish.troop[command.target]
        path = approach(troop, vehicle, command.corners)
        if (yield from march(skirmish, troop, path, "run", lookout=lie_in_wait)) and vehicle.where == TABLE:
            leave_foxholes(skirmish, troop)
            embark(skirmish, troop, vehicle)
    elif verb == "arrive":
        yield from _arrive(skirmish, troop)
    elif verb == "call":
        _call(skirmish, troop, command.target)
    elif verb == "rally":
        yield from rally(skirmish, troop)
    elif verb == "clear":
        yield from clear_by_hand(skirmish, troop)
    elif verb == "dig":
        troop.mark("to-dig")
        skirmish.report("order", f"{troop} goes Down to dig in.", troop)
    else:
        down = "goes Down" if troop.where == TABLE else "waits"
        skirmish.report("order", f"{troop} {'lies in Ambush' if verb == 'ambush' else down}.", troop)


def _move(skirmish: Skirmish, command: Command) -> Procedure[None]:
    troop, was = command.troop, command.troop.where
    mover, path = route_of(skirmish, command)
    if was == ABOARD:
        skirmish.report("order", f"{troop} gets off {troop.carrier}.", troop)
    elif was != TABLE:
        skirmish.report("order", f"{troop} comes on at {format_point(path[0])}.", troop)
    elif command.verb == "dismount":
        skirmish.report("order", f"{troop} leaves its horses.", troop)
    elif len(path) == 1:
        turning = "" if command.facing is None else f", and turns to face {command.facing}"
        skirmish.report("order", f"{troop} keeps its place{turning}.", troop)
    troop.where, troop.carrier, troop.flank = TABLE, "", ""
    troop.at, troop.facing, troop.marks = mover.at, mover.facing, mover.marks
    troop.unmark("hidden", "on-foot", "sabotaged")
    troop.ranging = None
    gait = "reverse" if command.verb == "reverse" else ""
    if not (yield from march(skirmish, troop, path, command.die, gait=gait, lookout=lie_in_wait)):
        if was != TABLE and troop.where == TABLE and crowding(skirmish, troop, troop.at):
            troop.at = nearest_room(skirmish, troop, troop.at)
        return
    troop.facing = troop.facing if command.facing is None else command.facing
    if command.verb == "exit":
        for leaver in (*skirmish.passengers(troop), troop):
            leaver.where, leaver.carrier, leaver.order, leaver.spotter = EXITED, "", "", None
            skirmish.report("order", f"{leaver} breaks through, and leaves the table.", leaver)
    elif command.lurks:
        troop.order = "ambush"
        skirmish.report("order", f"{troop} lies in Ambush.", troop)
    elif command.target:
        yield from _fire(skirmish, command)


def _fire(skirmish: Skirmish, command: Command) -> Procedure[None]:
    troop, mode = command.troop, command.mode
    if SEARCHLIGHT in troop.mounts and (lit := skirmish.troop.get(command.target)):
        seen = yield from spot(skirmish, troop, lit, [("searchlight", _SEARCHLIGHT_INCHES)])
        troop.link = "" if seen is None else lit.id
        return
    for name, how in ((command.target, mode), (command.also, mode._replace(part="light"))):
        if not name or troop.where != TABLE:
            continue
        target = best_target(skirmish, troop, how) if name == ANY else target_named(skirmish, troop, name)
        if target:
            yield from shoot(skirmish, troop, target, how)
        else:
            skirmish.report("combat", f"{troop} has nothing to fire at.", troop)


def _call(skirmish: Skirmish, troop: Troop, target: str) -> None:
    troop.calls += 1
    if "calls-aircraft" in troop.flags:
        skirmish.state.strikes.append(Strike(troop.id, skirmish.troop[target].at, target))
        skirmish.report("support", f"{troop} calls an air strike on {skirmish.troop[target]}.", troop)
    else:
        skirmish.state.strikes.append(Strike(troop.id, parse_point(target)))
        skirmish.report("support", f"{troop} calls a barrage on {target}.", troop)


def _arrive(skirmish: Skirmish, troop: Troop) -> Procedure[None]:
    """An outflanker has passed its test. Only now is its flank shown, and its path given."""
    side, item = troop.side, troop.flank
    if is_sealed(skirmish, side, item):
        troop.flank = (yield from reveal(skirmish, side, [item], f"Reveal the flank of {troop}."))[item]
        if troop.flank not in flanks_of(skirmish, side):
            raise Forfeit("illegal-flank", side, troop.id)
        skirmish.report("order", f"{troop} has been outflanking by the {troop.flank} edge.", troop)
    troop.unmark("sabotaged")
    if skirmish.fields(skirmish.enemy(side), "sabotage"):
        passed, _ = yield from roll_test(skirmish, troop, "sabotage-test", [("sabotage", -1)])
        if not passed:
            troop.mark("sabotaged")
    command = yield from ask(_Entry(skirmish, troop))
    troop.order = command.die if command else "down"
    if command:
        yield from _move(skirmish, command)


class _Entry(Question[Command | None]):
    rule = "5.9"
    verbs = ("advance", "run", "pass")

    def __init__(self, skirmish: Skirmish, troop: Troop) -> None:
        super().__init__(troop.side, f"Bring {troop} on ({troop.flank}) with an Advance or a Run, or pass.")
        self._skirmish, self._troop = skirmish, troop

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, Command | None]:
        if verb == "pass":
            return verb, None
        command = parse_command(self._skirmish, self.side, verb, rest)
        if command.troop is not self._troop:
            raise Illegal(self.rule, f"it is {self._troop} that is coming on")
        check_move(self._skirmish, command)
        return str(command), command

    def options(self, about: str) -> list[Option]:
        entries = generate_entries(self._skirmish, self._troop, goal_of(self._skirmish, self._troop))
        return [*(option_of(self._skirmish, command) for command in islice(entries, 6)), Option("pass")]

    def options_for(self, unit: str) -> Iterable[Option]:
        moves = generate_moves(self._skirmish, self._troop) if unit == self._troop.id else ()
        return (option_of(self._skirmish, move) for move in moves)

    def drag(self, unit: str, path: Sequence[str]) -> str:
        return dragged(self._skirmish, self.side, unit, path)
