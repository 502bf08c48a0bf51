"""Whole matches that earlier releases played. Every later release must replay them in full."""

import pytest

from pbem.match.audit import audit
from tests.golden.matches import GOLDEN, name_of, read_golden


@pytest.mark.parametrize("path", GOLDEN, ids=name_of)
def test_a_golden_match_replays_with_every_order_checked(path):
    golden = read_golden(path)
    report = audit(golden.record)
    assert report.passed, report.failure
    assert {chapter.verdict for chapter in report.chapters} <= {"checked", "declared", "agreed"}
    assert (report.ledger.position_hash, report.result.winner) == (golden.position_hash, golden.winner)
