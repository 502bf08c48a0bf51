"""Carrying out a legal command."""

from collections.abc import Iterable, Sequence
from itertools import islice

from pbem.engine.hand import Hand
from pbem.engine.nodes import Option
from pbem.engine.orders import Illegal
from pbem.engine.tabletop.notation import format_point, parse_point
from pbem.rules.ostfront.aiming import best_target
from pbem.rules.ostfront.arrivals import flanks_of
from pbem.rules.ostfront.assault import assault
from pbem.rules.ostfront.battle import Battle
from pbem.rules.ostfront.commands import ANY, MOVES, Command, parse_command, target_named
from pbem.rules.ostfront.discipline import obeys, rally, roll_test
from pbem.rules.ostfront.legality import SEARCHLIGHT, check_move, generate_entries, route_of
from pbem.rules.ostfront.marching import march
from pbem.rules.ostfront.mines import clear_by_hand
from pbem.rules.ostfront.movement import approach, crowding, leave_foxholes, refuge
from pbem.rules.ostfront.options import generate_moves, option_of
from pbem.rules.ostfront.player import dragged, goal_of
from pbem.rules.ostfront.script import Question, Script, ask
from pbem.rules.ostfront.secrets import Forfeit, is_sealed, reveal
from pbem.rules.ostfront.shooting import lie_in_wait, shoot, spot
from pbem.rules.ostfront.state import ABOARD, EXITED, TABLE, Strike, Troop
from pbem.rules.ostfront.transport import embark

_SEARCHLIGHT_INCHES = 60


def activate(battle: Battle, command: Command) -> Script[None]:
    troop, verb = command.troop, command.verb
    troop.unmark("muzzle", "bellied")
    if not (yield from obeys(battle, command)):
        return
    troop.order = command.die
    if verb in MOVES:
        yield from _move(battle, command)
    elif verb == "fire":
        yield from _fire(battle, command)
    elif verb == "assault":
        yield from assault(battle, troop, battle.troop[command.target], command.corners, command.stop)
    elif verb == "board":
        vehicle = battle.troop[command.target]
        path = approach(troop, vehicle, command.corners)
        if (yield from march(battle, troop, path, "run", lookout=lie_in_wait)) and vehicle.where == TABLE:
            leave_foxholes(battle, troop)
            embark(battle, troop, vehicle)
    elif verb == "arrive":
        yield from _arrive(battle, troop)
    elif verb == "call":
        _call(battle, troop, command.target)
    elif verb == "rally":
        yield from rally(battle, troop)
    elif verb == "clear":
        yield from clear_by_hand(battle, troop)
    elif verb == "dig":
        troop.mark("to-dig")
        battle.report("order", f"{troop} goes Down to dig in.", troop)
    else:
        down = "goes Down" if troop.where == TABLE else "waits"
        battle.report("order", f"{troop} {'lies in Ambush' if verb == 'ambush' else down}.", troop)


def _move(battle: Battle, command: Command) -> Script[None]:
    troop, was = command.troop, command.troop.where
    mover, path = route_of(battle, command)
    if was == ABOARD:
        battle.report("order", f"{troop} gets off {troop.carrier}.", troop)
    elif was != TABLE:
        battle.report("order", f"{troop} comes on at {format_point(path[0])}.", troop)
    elif command.verb == "dismount":
        battle.report("order", f"{troop} leaves its horses.", troop)
    elif len(path) == 1:
        turning = "" if command.facing is None else f", and turns to face {command.facing}"
        battle.report("order", f"{troop} keeps its place{turning}.", troop)
    troop.where, troop.carrier, troop.flank = TABLE, "", ""
    troop.at, troop.facing, troop.marks = mover.at, mover.facing, mover.marks
    troop.unmark("hidden", "on-foot", "sabotaged")
    troop.ranging = None
    gait = "reverse" if command.verb == "reverse" else ""
    if not (yield from march(battle, troop, path, command.die, gait=gait, lookout=lie_in_wait)):
        if was != TABLE and troop.where == TABLE and crowding(battle, troop, troop.at):
            troop.at = refuge(battle, troop, troop.at)
        return
    troop.facing = troop.facing if command.facing is None else command.facing
    if command.verb == "exit":
        for leaver in (*battle.passengers(troop), troop):
            leaver.where, leaver.carrier, leaver.order, leaver.spotter = EXITED, "", "", None
            battle.report("order", f"{leaver} breaks through, and leaves the table.", leaver)
    elif command.lurks:
        troop.order = "ambush"
        battle.report("order", f"{troop} lies in Ambush.", troop)
    elif command.target:
        yield from _fire(battle, command)


def _fire(battle: Battle, command: Command) -> Script[None]:
    troop, manner = command.troop, command.manner
    if SEARCHLIGHT in troop.mounts and (lit := battle.troop.get(command.target)):
        seen = yield from spot(battle, troop, lit, [("searchlight", _SEARCHLIGHT_INCHES)])
        troop.link = "" if seen is None else lit.id
        return
    for name, how in ((command.target, manner), (command.also, manner._replace(part="light"))):
        if not name or troop.where != TABLE:
            continue
        target = best_target(battle, troop, how) if name == ANY else target_named(battle, troop, name)
        if target:
            yield from shoot(battle, troop, target, how)
        else:
            battle.report("combat", f"{troop} has nothing to fire at.", troop)


def _call(battle: Battle, troop: Troop, target: str) -> None:
    troop.calls += 1
    if "calls-aircraft" in troop.flags:
        battle.state.strikes.append(Strike(troop.id, battle.troop[target].at, target))
        battle.report("support", f"{troop} calls an air strike on {battle.troop[target]}.", troop)
    else:
        battle.state.strikes.append(Strike(troop.id, parse_point(target)))
        battle.report("support", f"{troop} calls a barrage on {target}.", troop)


def _arrive(battle: Battle, troop: Troop) -> Script[None]:
    """An outflanker has passed its test. Only now is its flank shown, and its path given."""
    side, item = troop.side, troop.flank
    if is_sealed(battle, side, item):
        troop.flank = (yield from reveal(battle, side, [item], f"Reveal the flank of {troop}."))[item]
        if troop.flank not in flanks_of(battle, side):
            raise Forfeit("illegal-flank", side, troop.id)
        battle.report("order", f"{troop} has been outflanking by the {troop.flank} edge.", troop)
    troop.unmark("sabotaged")
    if battle.fields(battle.enemy(side), "sabotage"):
        passed, _ = yield from roll_test(battle, troop, "sabotage-test", [("sabotage", -1)])
        if not passed:
            troop.mark("sabotaged")
    command = yield from ask(_Entry(battle, troop))
    troop.order = command.die if command else "down"
    if command:
        yield from _move(battle, command)


class _Entry(Question[Command | None]):
    rule = "5.9"
    verbs = ("advance", "run", "pass")

    def __init__(self, battle: Battle, troop: Troop) -> None:
        super().__init__(troop.side, f"Bring {troop} on ({troop.flank}) with an Advance or a Run, or pass.")
        self._battle, self._troop = battle, troop

    def read(self, verb: str, rest: str, hand: Hand) -> tuple[str, Command | None]:
        if verb == "pass":
            return verb, None
        command = parse_command(self._battle, self.side, verb, rest)
        if command.troop is not self._troop:
            raise Illegal(self.rule, f"it is {self._troop} that is coming on")
        check_move(self._battle, command)
        return str(command), command

    def options(self, about: str) -> list[Option]:
        entries = generate_entries(self._battle, self._troop, goal_of(self._battle, self._troop))
        return [*(option_of(self._battle, command) for command in islice(entries, 6)), Option("pass")]

    def options_for(self, unit: str) -> Iterable[Option]:
        moves = generate_moves(self._battle, self._troop) if unit == self._troop.id else ()
        return (option_of(self._battle, move) for move in moves)

    def drag(self, unit: str, path: Sequence[str]) -> str:
        return dragged(self._battle, self.side, unit, path)
