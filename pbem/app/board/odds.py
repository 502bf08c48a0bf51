"""The odds of an attack, worded for a small card."""

from msgspec import Struct

from pbem.engine.odds import DASHES, Modifier, Number, Odds, Outcome, Strength, percent


class Likelihood(Struct, frozen=True):
    result: str
    percent: int
    meaning: str


class OddsCard(Struct, frozen=True):
    column: str
    caption: str
    """The strengths, or who attacks whom."""
    reasons: list[str]
    """All that changes a strength, shifts the column or modifies the dice."""
    stages: list[Likelihood]
    outcomes: list[Likelihood]
    notes: tuple[str, ...]


def odds_card(odds: Odds) -> OddsCard:
    strengths = f"{_number(odds.attack)} against {_number(odds.defence)}" if odds.defenders else ""
    if odds.base_column and odds.base_column != odds.column:
        strengths += f", from {odds.base_column}"
    reasons = [
        *(_changed(it) for it in (*odds.attackers, *odds.defenders) if it.changes or it.weapon),
        *(f"{abs(it.amount)} {'right' if it.amount > 0 else 'left'} for {it.cause}" for it in odds.shifts),
        *map(_modifier, odds.modifiers),
    ]
    stages, outcomes = ([*map(_likelihood, part)] for part in (odds.stages, odds.outcomes))
    headings = [note.removesuffix(":") for note in odds.notes if note.endswith(":")]
    notes = tuple(note for note in odds.notes if not note.endswith(":"))
    caption = ", ".join(filter(None, (*headings, strengths.lstrip(", "))))
    return OddsCard(odds.column, caption, reasons, stages, outcomes, notes)


def _changed(strength: Strength) -> str:
    name = " ".join(filter(None, (strength.unit, strength.weapon)))
    if not strength.changes:
        return f"{name}: {_number(strength.printed)}"
    causes = ", ".join(change.cause for change in strength.changes)
    return f"{name}: {_number(strength.printed)} becomes {_number(strength.value)} for {causes}"


def _modifier(modifier: Modifier) -> str:
    return f"{modifier.amount:+} on {modifier.weapon or 'the dice'} for {modifier.cause}"


def _likelihood(outcome: Outcome) -> Likelihood:
    code = "" if outcome.result in DASHES and outcome.meaning else outcome.result
    return Likelihood(code, percent(outcome.chance), outcome.meaning)


def _number(number: Number) -> str:
    return f"{float(number):.4g}"
