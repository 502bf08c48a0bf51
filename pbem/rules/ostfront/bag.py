"""The bag of order dice, and the queue of sealed orders that can answer it with no person present."""

from collections.abc import Iterable, Sequence
from typing import Literal

from pbem.engine.enclosure import Enclosure
from pbem.engine.nodes import Option
from pbem.engine.orders import BadOrder, Ban, Illegal, fold
from pbem.rules.ostfront.activation import activate
from pbem.rules.ostfront.commands import ANY, VERBS, Command, parse_command
from pbem.rules.ostfront.disguises import look_closely
from pbem.rules.ostfront.legality import check_command, check_ready, unready, why_idle
from pbem.rules.ostfront.options import generate_every_command, option_of
from pbem.rules.ostfront.player import dragged, generate_commands, plan
from pbem.rules.ostfront.procedures import Procedure, Question, ask, die
from pbem.rules.ostfront.secrets import reveal, seal_next
from pbem.rules.ostfront.skirmish import Skirmish
from pbem.rules.ostfront.state import Troop
from pbem.rules.ostfront.supply import count_supplies
from pbem.rules.ostfront.victory import take_bunkers

Answer = Command | Literal["queue", "end"]


def dice_of(skirmish: Skirmish, side: str) -> list[Troop]:
    """The units whose dice are in the bag."""
    return [troop for troop in skirmish.force_of(side) if troop.is_in_play and not troop.order]


def draw(skirmish: Skirmish, _: str) -> Procedure[None]:
    """Draw one die. Its side then acts, and the next is drawn, until the bag is empty."""
    first, second = skirmish.sides
    ours, theirs = (
        sorted(dice_of(skirmish, side), key=lambda troop: troop.platoon) for side in skirmish.sides
    )
    colours = [(troop.side, troop.platoon) for troop in (*ours, *theirs)]
    if not colours:
        return
    side, platoon = colours[0]
    if len(set(colours)) > 1:
        face = yield from die(("draw", len(ours), first), "", len(colours))
        side, platoon = colours[face - 1]
        bag = f"{len(ours)} {skirmish.side_name(first)} and {len(theirs)} {skirmish.side_name(second)}"
        owner = f"{skirmish.side_name(side)}, platoon {platoon}" if platoon else skirmish.side_name(side)
        skirmish.report("draw", f"The bag holds {bag}: die {face} is {owner}.", side=side, dice=(face,))
    skirmish.state.platoon = platoon
    skirmish.state.agenda[:0] = [f"order {side}", "draw"]


def give_order(skirmish: Skirmish, side: str) -> Procedure[None]:
    command = yield from _from_queue(skirmish, side)
    writing = False
    while command is None:
        answer = yield from ask(Orders(skirmish, side, writing))
        writing = answer == "queue"
        if isinstance(answer, Command):
            command = answer
        elif answer == "end":
            command = yield from _from_queue(skirmish, side)
    troop = command.troop
    stood = troop.where, troop.at
    yield from activate(skirmish, command)
    if stood != (troop.where, troop.at):
        yield from look_closely(skirmish, troop)
    yield from count_supplies(skirmish)
    take_bunkers(skirmish)


def _from_queue(skirmish: Skirmish, side: str) -> Procedure[Command | None]:
    """The first written order that can still be obeyed. Those before it lapse."""
    queue = skirmish.state.queue.get(side, [])
    for troop in [skirmish.troop[id] for id in queue if skirmish.troop[id].platoon == skirmish.state.platoon]:
        queue.remove(troop.id)
        item, troop.note = troop.note, ""
        if troop.order or not troop.is_in_play:
            continue
        written = (yield from reveal(skirmish, side, [item], f"Reveal the order written for {troop}."))[item]
        verb, _, rest = written.partition(" ")
        try:
            command = parse_command(skirmish, side, verb, rest)
            if command.troop is not troop:
                raise Illegal("3.2", "it is for another unit")
            check_command(skirmish, command)
        except BadOrder as refusal:
            skirmish.report("order", f"The order written for {troop} lapses. {refusal.message}.", troop)
        else:
            return command
    return None


class Orders(Question[Answer]):
    rule = "4.1"
    verbs = (*VERBS, "queue", "end")

    def __init__(self, skirmish: Skirmish, side: str, writing: bool) -> None:
        self._skirmish, self.writing = skirmish, writing
        platoon = skirmish.state.platoon
        self._units = [troop for troop in dice_of(skirmish, side) if writing or troop.platoon == platoon]
        among = f" in platoon {platoon}" if platoon else ""
        which = "your last unit" if len(self._units) == 1 else f"one of {len(self._units)} units"
        prompt = f"Your die: give an order to {which}{among}."
        super().__init__(side, "Write orders for your units, then `end`." if writing else prompt)

    def read(self, verb: str, rest: str, enclosure: Enclosure) -> tuple[str, Answer]:
        skirmish = self._skirmish
        if verb == "end":
            if not self.writing:
                raise Illegal("3.2", "no orders are being written", "A turn ends when the bag is empty.")
            return verb, "end"
        if verb == "queue":
            if skirmish.option["queue"] == "off":
                raise Illegal("3.2", "queued orders need the match option queue=on")
            if not rest:
                return verb, "queue"
            if rest in skirmish.troop:
                return self._write(skirmish.find_own(rest, self.side, self.rule), None, enclosure)
            word, _, rest = rest.partition(" ")
            command = parse_command(skirmish, self.side, fold(word), rest)
        else:
            command = parse_command(skirmish, self.side, verb, rest)
        if verb == "queue" or self.writing:
            check_command(skirmish, command, aimed=False)
            return self._write(command.troop, str(command), enclosure)
        check_command(skirmish, command)
        if command.troop not in self._units:
            raise self._platoon_ban(command.troop).error()
        return str(command), command

    def _write(self, troop: Troop, order: str | None, enclosure: Enclosure) -> tuple[str, Answer]:
        check_ready(troop)
        troop.note = seal_next(self._skirmish, self.side, enclosure, "order", order)
        queue = self._skirmish.state.queue
        queue[self.side] = [*(id for id in queue.get(self.side, ()) if id != troop.id), troop.id]
        self._skirmish.report("queue", f"An order for {troop} is written and sealed.", troop)
        return f"queue {troop.id}", "queue"

    def standing(self) -> str | None:
        if self.writing or not all(why_idle(self._skirmish, troop) for troop in self._units):
            return None
        return f"down {self._units[0].id}"

    def options(self, about: str) -> list[Option]:
        skirmish = self._skirmish
        if about:
            units = [troop for troop in self._units if troop is skirmish.find(about, self.side)]
        else:
            units = self.unwritten()[:3] or self._units[:1]
        options = [
            option_of(skirmish, command) for troop in units for command in generate_commands(skirmish, troop)
        ]
        if self.writing:
            options.append(Option("end", "seal these orders, and obey the first"))
        elif skirmish.option["queue"] == "on" and not about:
            options.append(Option("queue", "write orders for several units"))
        return options

    def options_for(self, unit: str) -> Iterable[Option]:
        skirmish, troop = self._skirmish, self._skirmish.troop[unit]
        if troop not in self._units:
            return ()
        return (option_of(skirmish, command) for command in generate_every_command(skirmish, troop))

    def idle_ban(self, unit: str) -> Ban:
        troop = self._skirmish.troop[unit]
        return unready(troop) or self._platoon_ban(troop)

    def _platoon_ban(self, troop: Troop) -> Ban:
        return Ban("15.3", f"the die is platoon {self._skirmish.state.platoon}'s, and {troop} is not in it")

    def suggest(self, enclosure: Enclosure) -> str:
        units = self.unwritten()
        if not self.writing:
            queues = self._skirmish.option["queue"] == "on" and len(units) > 1
            return "queue" if queues else str(plan(self._skirmish, (units or self._units)[0]))
        if not units:
            return "end"
        written = (enclosure.peek(troop.note) for troop in self._units if troop.note)
        taken = [parse_command(self._skirmish, self.side, *order.split(" ", 1)) for order in written if order]
        command = plan(self._skirmish, units[0], taken)
        fires = command.verb in ("fire", "advance") and not command.lurks
        return str(command._replace(target=ANY) if fires else command)

    def drag(self, unit: str, path: Sequence[str]) -> str:
        return dragged(self._skirmish, self.side, unit, path)

    def unwritten(self) -> list[Troop]:
        return [troop for troop in self._units if not troop.note and not why_idle(self._skirmish, troop)]
