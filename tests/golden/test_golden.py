"""Whole matches that earlier releases played. Every later release must replay them in full."""

from collections import defaultdict
from pathlib import Path

import pytest

from pbem.match.audit import audit
from pbem.protocol.messages import Turn
from pbem.protocol.signed import Signed
from pbem.rules import rules_system
from tests.golden.matches import GOLDEN, name_of, read_golden

SETS = defaultdict(list)
for golden in GOLDEN:
    SETS[f"{golden.parent.name}/{golden.name.partition('-')[0]}"].append(golden)


@pytest.mark.parametrize("path", GOLDEN, ids=name_of)
def test_a_golden_match_replays_with_every_order_checked(path):
    golden = read_golden(path)
    report = audit(golden.record)
    assert report.passed, report.failure
    assert {chapter.verdict for chapter in report.chapters} <= {"checked", "declared", "agreed"}
    assert (report.ledger.position_hash, report.result.winner) == (golden.position_hash, golden.winner)


@pytest.mark.parametrize("name", SETS)
def test_between_them_they_use_every_verb_and_option(name):
    """`GAME.unused` names what they cannot use, one to a line, with the reason after a colon."""
    used = set()
    for path in SETS[name]:
        record = read_golden(path).record
        terms = Signed(record.invitation).message.terms
        used |= {f"{option}={value}" for option, value in terms.options.items()}
        turns = [turn for data in record.chain if isinstance(turn := Signed(data).message, Turn)]
        used |= {step.order.split()[0] for turn in turns for step in turn.steps}
    system = rules_system(name.partition("/")[2])
    offered = {verb.name for verb in system.all_verbs() if verb.since <= terms.revision}
    choices = [choice for choice in system.choices if choice.since <= terms.revision]
    offered |= {f"{choice.name}={value}" for choice in choices for value in choice.values}
    excuses = Path(__file__).parent / f"{name}.unused"
    lines = excuses.read_text().splitlines() if excuses.exists() else []
    assert offered - used == {line.partition(":")[0] for line in lines}
