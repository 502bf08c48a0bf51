"""Plays one of VALOR's logs through our rules with its dice, and notes wherever the two differ."""

import json
from collections import Counter
from typing import NamedTuple

from pbem.engine.hexwar.paths import MP, reach
from pbem.engine.hexwar.state import ELIMINATED
from pbem.engine.nodes import Over
from pbem.engine.orders import BadOrder
from pbem.rules.hex import GAME
from tests.hex.outside import SIDES, name

AFTERMATH = ("retreat", "exchange_loss", "advance")


class Disagreement(NamedTuple):
    line: int
    action: str
    what: str


class Replay:
    """What we refuse is then put as the log has it, so that the rest can be compared."""

    def __init__(self, pack, path):
        self.game = GAME(pack, "1", {"standing": "off"})
        self.game.start()
        _, *self.lines = (json.loads(line) for line in path.read_text("utf-8").splitlines())
        self.ids = {unit.name: unit.id for unit in pack.units}
        self.is_forced = False
        self.agreed = Counter()
        self.disagreements = []

    def run(self):
        for line in self.lines:
            self.line = line
            action, before = self.line["action"], len(self.disagreements)
            if action["type"] in AFTERMATH and self.is_forced:
                self.force(self.line)
                continue
            self.is_forced = False
            try:
                self.catch_up(self.line)
                if self.line["verdict"]["legal"]:
                    getattr(self, action["type"])(action, next(iter(self.line["result"]), {}))
                else:
                    self.refused(action)
            except BadOrder as refusal:
                self.differ(refusal.message)
                self.recover(action)
            self.agreed[action["type"]] += len(self.disagreements) == before
        return self

    def recover(self, action):
        if action["type"] in AFTERMATH:
            self.follow_log()
        elif action["type"] == "reinforce":
            self.game.place([f"u{action['unit']}"], name(action["hex"]))
        else:
            assert action["type"] == "move", self.disagreements[-1]
            self.carry(action)

    def follow_log(self):
        """Go back to before the last dice, and do what the log did from there."""
        saved, battle = self.before_dice
        self.game.restore(saved)
        self.game.state.attacks.clear()
        for line in self.lines[self.lines.index(battle) : self.lines.index(self.line) + 1]:
            self.force(line)
        self.is_forced = True

    def force(self, line):
        game = self.game
        for result in line["result"]:
            if "eliminated" in result:
                game.eliminate(self.ids[result["eliminated"]])
            for kind in ("retreat", "advance") if "to" in result else ():
                if id := self.ids.get(result.get(kind)):
                    game.relocate(kind, [id], [game.forces.place(id), name(result["to"])])
                    (game.state.retreated if kind == "retreat" else game.state.advanced).append(id)
        game.forget()

    @property
    def winner(self):
        node = self.game.node()
        return (node.winner or "draw") if isinstance(node, Over) else None

    def differ(self, what):
        self.disagreements.append(Disagreement(self.line["n"], self.line["action"]["type"], what))

    def is_in_phase(self):
        game, line = self.game, self.line
        return not game.state.outcome and (game.state.turn, game.step.kind) == (line["turn"], line["phase"])

    def catch_up(self, line):
        """VALOR does not ask whether guns that fired from afar retreat, in Chickamauga."""
        while (asked := self.game.results.asked) and asked.role == "withdraw":
            if line["action"]["type"] == "retreat" and f"u{line['action'].get('unit')}" in (
                *asked.units,
                "uNone",
            ):
                return
            self.game.order("hold")

    def expect(self, what, ours, theirs):
        if ours != theirs:
            self.differ(f"{what} is {ours}, and not {theirs}")

    def refused(self, action):
        trial = self.game.copy()
        try:
            trial.order(self.placing(action) if action["type"] == "reinforce" else self.attack(action))
        except BadOrder:
            return
        self.differ(f"we allow what VALOR refuses: {self.line['verdict']['reasons'][0]}")

    # VALOR's actions

    def move(self, action, result):
        game, id, hex = self.game, f"u{action['unit']}", name(action["dest"])
        found = reach(game.grid, game.forces.place(id), game.step_cost(id), None, hex)
        game.order(f"move {id} to {' '.join(found.path(hex)[1:]) if hex in found.cost else hex}")
        self.expect(f"the cost of {' '.join(found.path(hex))}", found.cost[hex] / MP, result["mp"])

    def carry(self, action):
        id, hex = f"u{action['unit']}", name(action["dest"])
        self.game.state.moved.append(id)
        self.game.relocate("move", [id], [self.game.forces.place(id), hex])

    def placing(self, action):
        return f"place u{action['unit']} at {name(action['hex'])}"

    def reinforce(self, action, result):
        self.game.order(self.placing(action))
        spent = self.game.state.spent.get(f"u{action['unit']}", 0) / MP
        if self.is_in_phase():
            self.expect("the cost of entry", spent, result.get("mp") or result["column_mp"])

    def exit(self, action, result):
        id = f"u{action['unit']}"
        ways = (it for it in self.game.unit_options([id]).options if it.verb == "exit")
        via = name(action["via"]) if "via" in action else self.game.forces.place(id)
        self.game.order(next((it.order for it in ways if it.path[-1] == via), f"exit {id} via {via}"))

    def end_movement(self, action, result):
        """We skip a phase in which there is nothing to do."""
        side = SIDES.get(self.line["side"], self.line["side"]).lower()
        if self.is_in_phase() and self.game.phase.side == side:
            self.game.order("end")

    end_phase = end_movement

    def attack(self, action):
        hexes = dict.fromkeys(self.game.forces.place(f"u{id}") for id in action["defenders"])
        return f"attack {' '.join(hexes)} with {', '.join(f'u{id}' for id in action['attackers'])}"

    def battle(self, action, result):
        (declared, *_) = self.game.order(self.attack(action)).events
        self.before_dice = self.game.save(), self.line
        (event,) = [event for event in self.game.roll([(result["die"],)]) if event.kind == "combat"]
        self.expect(f"the column of {declared.text.rpartition(': ')[2]!r}", event.column, result["column"])
        if event.column == result["column"]:
            self.expect("the result", event.result, result["result"])
        else:
            self.follow_log()

    def retreat(self, action, result):
        if action.get("decline"):
            self.game.order("hold")
            return
        id = f"u{action['unit']}"
        cell = action["path"][0] if "path" in action else action.get("dest")
        hex = name(cell) if cell else ELIMINATED
        if self.game.forces.place(id) != hex:  # We take the only way without asking.
            self.game.order(f"retreat {id} to {hex}")

    def exchange_loss(self, action, result):
        units = [f"u{id}" for id in action["units"] if self.game.forces.place(f"u{id}") != ELIMINATED]
        if units:  # We take the only choice without asking.
            self.game.order(f"lose {', '.join(units)}")

    def advance(self, action, result):
        if "unit" in action:
            self.game.order(f"advance u{action['unit']} to {name(action.get('hex') or action['dest'])}")
        elif (asked := self.game.results.asked) and asked.kind == "advance":
            self.game.order("hold")
