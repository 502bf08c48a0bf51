"""A battle as the displays see it."""

from collections.abc import Iterator, Mapping

from pbem.engine.position import Mark, Piece, Position
from pbem.engine.tabletop.geometry import INCH, Point
from pbem.engine.tabletop.notation import format_point
from pbem.rules.ostfront.bag import dice_of
from pbem.rules.ostfront.mines import BadMines, read_sealed
from pbem.rules.ostfront.secrets import is_sealed
from pbem.rules.ostfront.skirmish import Skirmish, names
from pbem.rules.ostfront.state import ABOARD, TABLE, Troop
from pbem.rules.ostfront.victory import score


def position_of(skirmish: Skirmish, phase: str) -> Position:
    state = skirmish.state
    troops = sorted(state.troops, key=lambda troop: troop.where == ABOARD)
    return Position(
        str(state.turn) if state.turn else "Set-up",
        phase,
        tuple(_piece(skirmish, troop) for troop in troops),
        (*_generate_terrain(skirmish), *(Mark(it, format_point(at)) for it, at in _generate_marks(skirmish))),
        facts=_facts(skirmish),
    )


def generate_secret_mines(skirmish: Skirmish, side: str, sealed: Mapping[str, str]) -> Iterator[Mark]:
    """A side's minefields whose place or kind is still sealed."""
    for field in skirmish.state.minefields:
        if field.id not in sealed or not is_sealed(skirmish, side, field.id) or field.cleared:
            continue
        try:
            kind, at = read_sealed(sealed[field.id], field.at)
        except BadMines:  # A bluff lies nowhere.
            continue
        if kind == "dummy":
            yield Mark("minefield", format_point(at), f"{field.id}, a dummy")
        else:
            yield Mark(f"minefield-{kind}", format_point(at), field.id)


def _piece(skirmish: Skirmish, troop: Troop) -> Piece:
    bearer, (x, y) = skirmish.bearer(troop), skirmish.bearer(troop).at
    if bearer is not troop:  # A little to one side, so that both can be picked up.
        aside = INCH * (1 + skirmish.passengers(bearer).index(troop))
        x += aside if x < skirmish.table.centre[0] else -aside
    marks = [troop.order, *troop.marks]
    if bearer is not troop:
        marks.append("aboard")
    if troop.note and not troop.order:
        marks.append("queued")
    return Piece(
        troop.id,
        format_point((x, y)) if bearer.where == TABLE else bearer.where,
        troop.full - len(troop.men) if troop.is_in_play else 0,
        tuple(
            marker.id for marker in skirmish.charts.pack.markers if marker.id in marks and troop.is_in_play
        ),
        {name: count for name, count in (("pins", troop.pins), ("supply", troop.supply)) if count},
        bearer.facing if bearer.where == TABLE else 0,
    )


def _generate_terrain(skirmish: Skirmish) -> Iterator[Mark]:
    state = skirmish.state
    yield from (Mark(work.marker, format_point(work.at), work.name) for work in state.works)
    for field in state.minefields:
        if field.at:
            kind = "cleared" if field.cleared or field.kind == "dummy" else field.kind
            yield Mark(f"minefield-{kind}" if kind else "minefield", format_point(field.at), field.id)


def _generate_marks(skirmish: Skirmish) -> Iterator[tuple[str, Point]]:
    state = skirmish.state
    yield from ((f"{o.holder}-held" if o.holder else "objective", o.at) for o in state.objectives)
    for marker, buildings in (("ruin", state.ruins), ("blaze", state.blazes)):
        yield from ((marker, found.centre) for name in buildings if (found := skirmish.table.named(name)))
    yield from (("blaze", wreck) for wreck in state.wrecks)
    yield from (("barrage", strike.at) for strike in state.strikes)
    yield from (("spotter", troop.spotter) for troop in state.troops if troop.spotter)


def _facts(skirmish: Skirmish) -> dict[str, str]:
    state = skirmish.state

    def by_side(values: list[object]) -> str:
        return ", ".join(
            f"{skirmish.side_name(s)} {value}" for s, value in zip(skirmish.sides, values, strict=True)
        )

    facts = {"Edges": by_side([state.edges[side] for side in skirmish.sides])}
    if state.turn:
        more = (
            ", and one more on 4+" if state.last_turn == skirmish.scenario.turns and not state.result else ""
        )
        facts["Last turn"] = f"{state.last_turn}{more}"
        facts["Units without an order"] = by_side([len(dice_of(skirmish, side)) for side in skirmish.sides])
        facts["Light"] = "dark" if state.dark else "normal"
        if skirmish.scenario.contest == "points":
            facts["Victory points"] = by_side([score(skirmish, side) for side in skirmish.sides])
    platoons = sorted({troop.platoon for troop in state.troops if troop.platoon})
    for number in platoons:
        facts[f"Platoon {number}"] = names(troop for troop in state.troops if troop.platoon == number)
    if marked := [f"{field.id} at {format_point(field.at)}" for field in state.minefields if field.at]:
        facts["Minefields"] = "; ".join(marked)
    return facts
