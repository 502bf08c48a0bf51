"""Attacks made as the end of a move."""

from pbem.engine.grid import Hex
from pbem.engine.hexwar.overruns import Overruns
from pbem.engine.hexwar.paths import MP
from pbem.engine.orders import Ban
from pbem.rules.hex.combat import DataCombat
from pbem.rules.hex.design.switches import Overrun
from pbem.rules.hex.rules import DataRules


class DataOverruns(Overruns[DataRules]):
    cheapest_step = MP // 10

    def __init__(self, game: DataRules, combat: DataCombat) -> None:
        super().__init__(game, combat, max(1, game.get(Overrun.cost, game.phase.side)))

    def unit_ban(self, id: str, start: Hex) -> Ban | None:
        game, side = self.game, self.game.phase.side
        if not game.is_among(Overrun.by, id):
            return game.ban(Overrun.by, side, f"overruns are made by: {game.get(Overrun.by, side).text}")
        if start in game.enemy_zoc(side) and not game.get(Overrun.from_zone, side):
            return game.ban(Overrun.from_zone, side, "it starts in an enemy zone of control")
        return super().unit_ban(id, start)

    def target_ban(self, target: Hex) -> Ban | None:
        game, side = self.game, self.game.phase.side
        if not game.is_at(Overrun.into, side, target):
            return game.ban(Overrun.into, side, f"only these may be: {game.get(Overrun.into, side).text}")
        return super().target_ban(target)
