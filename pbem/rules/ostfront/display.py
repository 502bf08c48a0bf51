"""A battle as the displays see it."""

from collections.abc import Iterator

from pbem.engine.position import Mark, Piece, Position
from pbem.engine.tabletop.geometry import INCH, Point
from pbem.engine.tabletop.notation import format_point
from pbem.rules.ostfront.bag import dice_of
from pbem.rules.ostfront.battle import Battle, names
from pbem.rules.ostfront.state import ABOARD, TABLE, Troop
from pbem.rules.ostfront.victory import score


def position_of(battle: Battle, phase: str) -> Position:
    state = battle.state
    troops = sorted(state.troops, key=lambda troop: troop.where == ABOARD)
    return Position(
        str(state.turn) if state.turn else "Set-up",
        phase,
        tuple(_piece(battle, troop) for troop in troops),
        tuple(Mark(marker, format_point(at)) for marker, at in _generate_marks(battle)),
        facts=_facts(battle),
    )


def _piece(battle: Battle, troop: Troop) -> Piece:
    bearer, (x, y) = battle.bearer(troop), battle.bearer(troop).at
    if bearer is not troop:  # A little to one side, so that both can be picked up.
        aside = INCH * (1 + battle.passengers(bearer).index(troop))
        x += aside if x < battle.table.centre[0] else -aside
    marks = [troop.order, *troop.marks]
    if bearer is not troop:
        marks.append("aboard")
    if troop.note and not troop.order:
        marks.append("queued")
    return Piece(
        troop.id,
        format_point((x, y)) if bearer.where == TABLE else bearer.where,
        troop.full - len(troop.men) if troop.is_in_play else 0,
        tuple(marker.id for marker in battle.book.pack.markers if marker.id in marks and troop.is_in_play),
        {name: count for name, count in (("pins", troop.pins), ("supply", troop.supply)) if count},
        bearer.facing if bearer.where == TABLE else 0,
    )


def _generate_marks(battle: Battle) -> Iterator[tuple[str, Point]]:
    state = battle.state
    yield from ((work.marker, work.at) for work in state.works)
    for field in state.minefields:
        if field.at:
            kind = "cleared" if field.cleared or field.kind == "dummy" else field.kind
            yield f"minefield-{kind}" if kind else "minefield", field.at
    yield from ((f"{o.holder}-held" if o.holder else "objective", o.at) for o in state.objectives)
    for marker, buildings in (("ruin", state.ruins), ("blaze", state.blazes)):
        yield from ((marker, found.centre) for name in buildings if (found := battle.table.named(name)))
    yield from (("blaze", wreck) for wreck in state.wrecks)
    yield from (("barrage", strike.at) for strike in state.strikes)
    yield from (("spotter", troop.spotter) for troop in state.troops if troop.spotter)


def _facts(battle: Battle) -> dict[str, str]:
    state = battle.state

    def by_side(values: list[object]) -> str:
        return ", ".join(
            f"{battle.side_name(s)} {value}" for s, value in zip(battle.sides, values, strict=True)
        )

    facts = {"Edges": by_side([state.edges[side] for side in battle.sides])}
    if state.turn:
        more = ", and one more on 4+" if state.last_turn == battle.terms.turns and not state.result else ""
        facts["Last turn"] = f"{state.last_turn}{more}"
        facts["Units without an order"] = by_side([len(dice_of(battle, side)) for side in battle.sides])
        facts["Light"] = "dark" if state.dark else "normal"
        if battle.terms.contest == "points":
            facts["Victory points"] = by_side([score(battle, side) for side in battle.sides])
    platoons = sorted({troop.platoon for troop in state.troops if troop.platoon})
    for number in platoons:
        facts[f"Platoon {number}"] = names(troop for troop in state.troops if troop.platoon == number)
    if marked := [f"{field.id} at {format_point(field.at)}" for field in state.minefields if field.at]:
        facts["Minefields"] = "; ".join(marked)
    return facts
