"""What each code of a combat table does: `defender loses 1 step; attacker matches; defender retreats 2`."""

import re
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from pbem.engine.hexwar.results import Fate, parse_result
from pbem.engine.packs.faults import BadValue, choose, quote
from pbem.engine.wording import counted
from pbem.rules.hex.design.forms import BLANKS, Form, split_rule
from pbem.rules.hex.design.reading import Reader, Source, as_text
from pbem.rules.hex.design.switches import LONGEST_RETREAT
from pbem.rules.hex.design.terrain import find_chart
from pbem.rules.hex.design.words import Words, key, look_up, plain

ATTACKER, DEFENDER, WEAKER, STRONGER = "attacker", "defender", "weaker", "stronger"

_NAMES = ("results", "result codes")
_SUBJECT = re.compile(rf"(?:the )?({ATTACKER}|{DEFENDER}|{WEAKER}|{STRONGER}|both)(?:s| sides?)? (.+)")
_MOST_EFFECTS = 12
_FORMS = "is eliminated, loses 1 step, loses 4 strength, retreats 2, matches, matches half or is disrupted"


class Consequence(NamedTuple):
    """One thing that a result does to one side."""

    who: str
    kind: str
    """`eliminated`, `steps`, `strength`, `retreat`, `match` or `mark`."""
    amount: int = 0
    share: Fraction = Fraction(1)
    marker: str = ""

    def __str__(self) -> str:
        return {
            "eliminated": "is eliminated",
            "steps": f"loses {counted(self.amount, 'step')}",
            "strength": f"loses {self.amount} strength",
            "retreat": f"retreats {counted(self.amount, 'hex', 'hexes')}",
            "match": "loses at least as much" if self.share == 1 else "loses at least half as much",
            "mark": f"is {self.marker}",
        }[self.kind]


class Meaning(NamedTuple):
    effects: tuple[Consequence, ...] = ()
    rule: str = ""

    def __str__(self) -> str:
        parts: list[str] = []
        for before, effect in zip((None, *self.effects), self.effects, strict=False):
            if before and before.who == effect.who:
                parts[-1] += f" and {effect}"
            else:
                parts.append(
                    f"the {effect.who}{' side' if effect.who in (WEAKER, STRONGER) else ''} {effect}"
                )
        return "; ".join(parts) or "no effect"


def read_effects(text: str, words: Words) -> tuple[Consequence, ...]:
    """A clause with no subject has that of the one before."""
    if not text:
        raise BadValue("it has no effects", "Say what it does, or write: no effect.")
    effects: list[Consequence] = []
    who = ""
    for clause in filter(None, map(str.strip, re.split(r"[;,.]| and | then ", f" {plain(text)}"))):
        if clause in (*BLANKS, "nothing"):
            continue
        if subject := _SUBJECT.fullmatch(clause):
            who, clause = subject.groups()
        if not who:
            fix = "Begin with attacker, defender, both, weaker or stronger."
            raise BadValue(f"{quote(clause)} does not say to whom it happens", fix)
        effects += [
            _effect(each, clause, words) for each in ((DEFENDER, ATTACKER) if who == "both" else (who,))
        ]
    if len(effects) > _MOST_EFFECTS:
        raise BadValue(f"a result has more than {_MOST_EFFECTS} effects", "Use fewer.")
    return tuple(effects)


def _effect(who: str, text: str, words: Words) -> Consequence:
    state = re.sub("^(is|are|becomes?) ", "", text)
    if state == "eliminated":
        return Consequence(who, "eliminated")
    if found := re.fullmatch("loses? (a|one|[1-9][0-9]?) (step|strength)s?", text):
        count = int(found[1]) if found[1].isdigit() else 1
        return Consequence(who, "steps" if found[2] == "step" else "strength", count)
    if found := re.fullmatch("retreats?(?: ([0-9]{1,3})(?: hex| hexes)?)?", text):
        if not 1 <= int(found[1] or 1) <= LONGEST_RETREAT:
            raise BadValue(f"a retreat cannot be {found[1]} hexes", f"Give 1 to {LONGEST_RETREAT}.")
        return Consequence(who, "retreat", int(found[1] or 1))
    if found := re.fullmatch("match(?:es)?( half)?", text):
        return Consequence(who, "match", share=Fraction(1, 2 if found[1] else 1))
    if marker := look_up(words.markers, state):
        return Consequence(who, "mark", marker=marker)
    near = choose(text, (*_FORMS.replace(" or ", ", ").split(", "), *(f"is {it}" for it in words.markers)))
    raise BadValue(f"{quote(text)} is not an effect", near if near.startswith("Did") else f"Write {_FORMS}.")


class Results:
    """Codes are matched as they are written, and failing that in any letter case."""

    def __init__(self, reader: Reader, sources: list[Source], *, knows_steps: bool) -> None:
        self._knows_steps = knows_steps
        self.meanings: dict[str, Meaning] = {}
        self._folded: dict[str, Meaning] = {}
        for source in sources:
            table = reader.table(source, "results")
            for code in table.values:
                effects, _, rule = reader.ruled(table, code, Form("", read_effects)) or ((), "", "")
                self._define(code, Meaning(effects, rule), is_family=source.is_family)
        if sheet := find_chart(reader.words.pack, _NAMES):
            part, chart = sheet
            headings = {key(heading): heading for heading in chart.columns}
            column = headings.get("effects") or headings.get("effect") or chart.columns[0]
            for code in chart.rows:
                self._define(code, Meaning())  # So that a fault here is not one in the table too.
                with reader.at((*part, "rows", code), quote(code)[1:-1]):
                    text, rule = split_rule(as_text(chart.cell(code, column)))
                    rule = chart.cell(code, headings["rule"])[:30] if "rule" in headings else rule
                    self._define(code, Meaning(read_effects(text, reader.words), rule))

    def _define(self, code: str, meaning: Meaning, *, is_family: bool = False) -> None:
        """A designer's `EX` replaces a family's `Ex`; but his own `DR` and `Dr` may differ."""
        self._folded[plain(code)] = meaning
        if not is_family:
            self.meanings[code] = meaning

    def find(self, code: str) -> Meaning | None:
        if code in self.meanings or plain(code) in self._folded:
            return self.meanings.get(code) or self._folded[plain(code)]
        if plain(code) in BLANKS:
            return Meaning()
        result = parse_result(code) if self._knows_steps else None
        if result is None:
            return None
        return Meaning((*_spell(DEFENDER, result.defender), *_spell(ATTACKER, result.attacker)))

    @property
    def codes(self) -> list[str]:
        return [*self._folded, *self.meanings]

    def __getitem__(self, code: str) -> Meaning:
        return self.find(code) or Meaning()


def _spell(who: str, fate: Fate) -> Iterator[Consequence]:
    if fate.is_eliminated:
        yield Consequence(who, "eliminated")
    if fate.losses:
        yield Consequence(who, "steps", fate.losses)
    if fate.retreat:
        yield Consequence(who, "retreat", fate.retreat)
