"""Reinforcements and replacements (S10), Lend Lease (33.66) and Leningrad's own total (33.68)."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from pbem.engine.grid import Hex
from pbem.engine.hexwar import placing
from pbem.engine.hexwar.rules import Zone
from pbem.engine.hexwar.state import ELIMINATED, POOL
from pbem.engine.orders import Ban
from pbem.engine.wording import listed
from pbem.rules.wwm42 import air, navy
from pbem.rules.wwm42.errata import COSTLY_REBUILDING
from pbem.rules.wwm42.kinds import GROUND, MOTOR, PARTISAN, SHIPS, WINGS
from pbem.rules.wwm42.rules import WarRules
from pbem.rules.wwm42.scenario import LEND_LEASE
from pbem.rules.wwm42.state import AMPHIBIOUS, ARMS, AXIS, LENINGRAD, OUT_OF_SUPPLY, SOVIET, Account
from pbem.rules.wwm42.supply import supply_test

RULE = "S10"
U_BOAT_HITS = (5, 6)


class Charge(NamedTuple):
    """One point that a unit needs, and where it is to be spent."""

    unit: str
    arm: str
    hex: Hex
    is_supplied: bool


def severed_routes(game: WarRules) -> list[str]:
    """The Lend Lease routes all of whose places the Axis holds."""
    routes = game.situation.lend_lease.items()
    return [name for name, spots in routes if all(game.holder(game.map.hex(s)) == AXIS for s in spots)]


def is_new_month(game: WarRules) -> bool:
    return game.state.turn % 2 == 1


def needs_u_boat_roll(game: WarRules) -> bool:
    return is_new_month(game) and game.state.turn > 1 and "northern" not in severed_routes(game)


def receive(game: WarRules, side: str) -> None:
    """Take what a side is due as its Reinforcement Phase begins, but for Lend Lease."""
    name = game.pack.side_name(side)
    if units := [
        id for id in game.situation.arrivals.get(game.turn_name(), ()) if game.forces.side(id) == side
    ]:
        for id in units:
            game.forces.put(id, POOL)
        game.report("reinforcement", f"{name} reinforcements: {listed(units)}.", side, units=units)
    if game.situation.amphibious_points.get(side) == game.turn_name():
        game.add_points(Account(side, AMPHIBIOUS), 1)
        game.report("reinforcement", f"The {name} side receives an amphibious point.", side)
    if is_new_month(game):
        accounts = [Account(side, arm) for arm in ARMS]
        if game.holder(game.map.hex("Leningrad")) == side == SOVIET:
            accounts.append(LENINGRAD)
        points = {account: _allotment(game, game.account_name(account)) for account in accounts}
        _credit(game, side, "Replacement points", points)


def receive_lend_lease(game: WarRules, u_boat_roll: int = 0) -> None:
    points, severed = {arm: _allotment(game, f"{LEND_LEASE} {arm}") for arm in ARMS}, severed_routes(game)
    if len(severed) == len(game.situation.lend_lease):
        game.report("reinforcement", "Both Lend Lease routes are severed, and nothing arrives.", SOVIET)
        return
    for arm in ("armour", "air") if severed else ():
        points[arm] -= points[arm] // 2
    if u_boat_roll:
        is_hit = u_boat_roll in U_BOAT_HITS
        points["armour"] = max(0, points["armour"] - is_hit)
        fate = "sink one Lend Lease armour point" if is_hit else "sink nothing"
        game.report("u-boats", f"The U-boats roll {u_boat_roll}, and {fate}.", AXIS, dice=(u_boat_roll,))
    title = f"Lend Lease, with the {severed[0]} route severed" if severed else "Lend Lease"
    _credit(game, SOVIET, title, {Account(SOVIET, arm): n for arm, n in points.items()})


def salvage(game: WarRules, id: str) -> None:
    """A corps is about to be eliminated: its survivors are a special replacement point, if they get away."""
    forces, side = game.forces, game.forces.side(id)
    if not forces.is_corps(id):
        return
    if side == SOVIET and forces.place(id) in game.situation.pocket:
        game.add_points(LENINGRAD, 1)
    elif not forces.has(id, OUT_OF_SUPPLY):
        game.add_points(Account(side, "infantry"), 1)


def waiting(game: WarRules) -> list[str]:
    """The counters that the phasing side could bring on: reinforcements first, and then the eliminated."""
    forces, side = game.forces, game.phase.side
    units = (*forces.friends_at(POOL, side), *forces.friends_at(ELIMINATED, side))
    return [id for id in units if forces.kind[id] != PARTISAN]


def entry_zone(game: WarRules, id: str) -> Zone | Ban:
    forces, side, kind = game.forces, game.forces.side(id), game.forces.kind[id]
    if id not in waiting(game):
        return Ban(RULE, f"{id} is neither a reinforcement that has arrived nor an eliminated unit")
    is_lost = forces.place(id) == ELIMINATED
    if kind in SHIPS:
        sunk = Ban(RULE, "a ship that is sunk stays sunk")
        return (
            sunk
            if is_lost
            else Zone(navy.ports(game, side, navy.home_sea(game, id)), "in a port of its sea", RULE)
        )
    is_supplied = supply_test(game, side)
    hexes = list(filter(is_supplied, air.bases(game, side) if kind in WINGS else game.board.stars))
    if side == SOVIET and _arm(game, id) == "infantry" and is_lost and game.points(LENINGRAD):
        hexes += game.held_by(side, [game.map.hex("Leningrad")])
    hexes = list(dict.fromkeys(hexes))
    if is_lost:
        hexes = [
            h for h in hexes if not isinstance(_payers(game, _rebuilding(game, id, h, is_supplied(h))), Ban)
        ]
    if is_lost and not hexes:
        cost = listed([f"{n} {arm}" for arm, n in Counter(_rebuilding_arms(game, id)).items()])
        return Ban(RULE, f"there are too few replacement points to rebuild {id}, which takes {cost}")
    return Zone(hexes, f"in a friendly {'base' if kind in WINGS else 'city'} that is in supply", RULE)


def bring_on(game: WarRules, units: Sequence[str], hex: Hex) -> None:
    """Place units whose zones hold the hex. An eliminated one costs points, and returns with one step."""
    lost = [id for id in units if game.forces.place(id) == ELIMINATED]
    is_supplied = supply_test(game, game.phase.side)(hex)
    _pay(game, [charge for id in lost for charge in _rebuilding(game, id, hex, is_supplied)])
    for id in lost:
        game.forces.set_losses(id, game.forces.unit[id].steps - 1)
        game.report("replacement", f"{id} is rebuilt with one step.", game.phase.side, units=[id], path=[hex])
    placing.place(game, units, hex)


def replacing_ban(game: WarRules, id: str) -> Ban | None:
    forces = game.forces
    if forces.kind[id] not in (*GROUND, *WINGS) or not forces.counters[id].losses:
        return Ban(RULE, "it is not a reduced ground unit or wing")
    if _payer(game, _restoring(game, id)):
        return None
    if not _is_supplied(game, id):
        return Ban(RULE, "it is out of supply, where only Leningrad's own points reach the pocket's infantry")
    return Ban(RULE, f"there is no {_arm(game, id)} replacement point left")


def replace(game: WarRules, units: Sequence[str]) -> str:
    for id in units:
        if ban := replacing_ban(game, id):
            raise ban.error(f"{id} cannot take a replacement")
    _pay(game, [_restoring(game, id) for id in units])
    for id in units:
        hex = game.forces.place(id)
        game.forces.set_losses(id, game.forces.counters[id].losses - 1)
        game.report("replacement", f"{id} in {hex} regains a step.", game.phase.side, units=[id], path=[hex])
    return f"replace {', '.join(units)}"


def _is_supplied(game: WarRules, id: str) -> bool:
    if game.forces.kind[id] in WINGS:
        return supply_test(game, game.phase.side)(game.forces.place(id))
    return not game.forces.has(id, OUT_OF_SUPPLY)


def _arm(game: WarRules, id: str) -> str:
    kind = game.forces.kind[id]
    return "air" if kind in WINGS else "armour" if kind in MOTOR else "infantry"


def _restoring(game: WarRules, id: str) -> Charge:
    return Charge(id, _arm(game, id), game.forces.place(id), _is_supplied(game, id))


def _rebuilding_arms(game: WarRules, id: str) -> list[str]:
    """A corps takes back the infantry point that its survivors were, so that no step is lost for nothing."""
    if game.forces.is_corps(id) and game.corrects(COSTLY_REBUILDING):
        return [_arm(game, id), "infantry"]
    return [_arm(game, id)]


def _rebuilding(game: WarRules, id: str, hex: Hex, is_supplied: bool) -> list[Charge]:
    return [Charge(id, arm, hex, is_supplied) for arm in _rebuilding_arms(game, id)]


def _payer(game: WarRules, charge: Charge, spent: Sequence[Account] = ()) -> Account | None:
    """The account that pays. In the pocket, Leningrad's own is spent first."""
    side = game.forces.side(charge.unit)
    accounts = [Account(side, charge.arm)] if charge.is_supplied else []
    if side == SOVIET and charge.arm == LENINGRAD.kind and charge.hex in game.situation.pocket:
        accounts.insert(0, LENINGRAD)
    return next((account for account in accounts if game.points(account) > spent.count(account)), None)


def _payers(game: WarRules, charges: Sequence[Charge]) -> list[Account] | Ban:
    spent: list[Account] = []
    for charge in charges:
        if not (account := _payer(game, charge, spent)):
            return Ban(
                RULE, f"the {charge.arm} replacement points run out at {charge.unit}", "Name fewer units."
            )
        spent.append(account)
    return spent


def _pay(game: WarRules, charges: Sequence[Charge]) -> None:
    """Pay all of these, or refuse and pay none."""
    payers = _payers(game, charges)
    if isinstance(payers, Ban):
        raise payers.error()
    for account in payers:
        game.add_points(account, -1)


def _allotment(game: WarRules, column: str) -> int:
    return int(game.pack.charts["replacements"].cell(game.turn_name().split()[0], column))


def _credit(game: WarRules, side: str, title: str, points: dict[Account, int]) -> None:
    for account, number in points.items():
        game.add_points(account, number)
    amounts = (f"{number} {game.account_name(account)}" for account, number in points.items())
    game.report("reinforcement", f"{title}: {listed(amounts)}.", side)
