"""What the built-in player makes of the victory conditions, and of an attack's chances."""

from pbem.engine.grid import Hex
from pbem.engine.hexwar.combat import Lineup
from pbem.engine.odds import Odds
from pbem.rules.hex.design.conditions import Tally
from pbem.rules.hex.design.results import ATTACKER, DEFENDER, STRONGER, WEAKER
from pbem.rules.hex.design.switches import Zones
from pbem.rules.hex.odds import meaning_of
from pbem.rules.hex.rules import DataRules

_MOST_PRIZES = 60
_HARM = {"retreat": 0.12, "mark": 0.2}
"""As a share of the strength that suffers it."""


class Aims:
    """For the side whose phase it is, or another. Worth is counted in strength points."""

    def __init__(self, game: DataRules, side: str) -> None:
        self.game, self.side, design = game, side, game.design
        self.tallies: list[tuple[Tally, int]] = [
            *((points.tally, abs(points.each)) for points in design.points),
            *((tally, 1) for points in design.points for tally in points.when.tallies),
            *((tally, 2) for victory in design.victories for tally in victory.when.tallies),
        ]
        strengths = [game.strength(id) for id in game.forces.counters]
        self.unit = max(1.0, sum(strengths) / len(strengths))
        """The strength of an average unit."""
        weights: dict[Hex, float] = {}
        for tally, weight in self.tallies:
            hexes = (
                game.map.in_order(tally.places.find(game, side) & game.map.play_area) if tally.places else []
            )
            for hex in hexes[:: 1 + len(hexes) // _MOST_PRIZES]:
                stars = game.board.stars.get(hex, 1) if tally.kind == "stars" else 1
                weights[hex] = max(weights.get(hex, 0), weight * stars)
        top, urgency = max(weights.values(), default=1) or 1, 1 + game.state.turn / design.turns
        self.prizes = {hex: self.unit * urgency * (0.4 + 0.6 * it / top) for hex, it in weights.items()}

    def wants_out(self, id: str) -> bool:
        """Whether anything counts the unit once it has left the map."""
        counts = (tally.units for tally, _ in self.tallies if tally.kind == "exited" and tally.units)
        return any(units.has(self.game, id, self.side) for units in counts)

    def gain(self, lineup: Lineup, odds: Odds) -> float:
        """What an attack may be expected to win, less what it may lose."""
        game, strength = self.game, self.game.strength
        parties = {ATTACKER: lineup.attackers, DEFENDER: lineup.defenders}
        totals = {role: sum(map(strength, units)) for role, units in parties.items()}
        weaker = ATTACKER if totals[ATTACKER] < totals[DEFENDER] else DEFENDER
        roles = {WEAKER: weaker, STRONGER: DEFENDER if weaker == ATTACKER else ATTACKER}
        prize, gain = sum(self.prizes.get(hex, 0) for hex in lineup.hexes), 0.0
        for outcome in odds.outcomes:
            harm, is_cleared = {ATTACKER: 0.0, DEFENDER: 0.0}, False
            for effect in meaning_of(
                game, outcome.result, lineup.side, is_guns_alone=not lineup.attackers
            ).effects:
                role = roles.get(effect.who, effect.who)
                whole, steps = totals[role], sum(map(game.forces.steps, parties[role])) or 1
                is_lost = effect.kind == "eliminated" or (effect.kind == "steps" and effect.amount >= steps)
                is_lost |= effect.kind == "retreat" and role == DEFENDER and self._is_trapped(lineup)
                amounts = {"steps": whole * effect.amount / steps, "strength": effect.amount}
                amounts["match"] = 1.2 * float(effect.share) * sum(harm.values())
                loss = whole if is_lost else amounts.get(effect.kind, whole * _HARM.get(effect.kind, 0))
                harm[role] = min(whole, harm[role] + loss)
                is_cleared |= role == DEFENDER and (is_lost or effect.kind == "retreat")
            won = prize if is_cleared and lineup.attackers else 0
            gain += float(outcome.chance) * (harm[DEFENDER] - harm[ATTACKER] + won)
        return gain

    def _is_trapped(self, lineup: Lineup) -> bool:
        game, id = self.game, lineup.defenders[0]
        if game.get(Zones.retreat, id) != "barred":
            return False
        posts = [lineup.start or lineup.posts.get(it) or game.forces.place(it) for it in lineup.attackers]
        covered = {hex for post in posts for hex in (post, *game.grid.neighbours(post))}
        zone = game.enemy_zoc(game.forces.side(id)) if not lineup.posts else {}
        return all(
            hex in covered or hex in zone for hex in game.map.open_neighbours(lineup.hex, game.mover(id))
        )
