"""The second process that judges a long match's last turns for an audit."""

import os
from contextlib import closing
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from pbem import second_process
from pbem.engine.packs import load_pack
from pbem.match import second_judge
from pbem.match.audit import audit
from pbem.match.record import record_of
from pbem.match.self_play import SelfPlay
from pbem.protocol.signed import Signed

TURNS = 8


@pytest.fixture
def pair(tmp_path):
    with closing(SelfPlay(tmp_path, load_pack("amsel"), "1")) as pair:
        for _ in range(TURNS):
            pair.exchange()
        yield pair


@pytest.fixture
def judged_here(monkeypatch):
    """The turns that are left to the audit, once the second judge has said all that it will."""
    monkeypatch.setattr(second_judge, "FEWEST_MESSAGES", 1)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(
        second_judge, "Thread", lambda target, args: SimpleNamespace(start=lambda: target(*args))
    )
    numbers = []

    def judge_turn(rules, before, seat, signed):
        numbers.append(signed.message.sequence)
        return second_judge.judge_turn(rules, before, seat, signed)

    monkeypatch.setattr("pbem.match.audit.judge_turn", judge_turn)
    return numbers


def test_it_finds_what_the_audit_would(pair, judged_here):
    record = record_of(pair.matches[0])
    shared = audit(record, both_cores=True)
    assert (shared.failure, judged_here) == (None, [])
    assert shared.rolls
    assert shared.chapters == audit(record).chapters


def test_a_false_position_is_left_for_the_audit_to_find(pair, judged_here):
    record = record_of(pair.matches[0])
    last = Signed(record.chain[-1])
    author = next(home.secret for home in pair.homes if home.secret.keys.signing == last.author)
    illegal = replace(last.message, end=replace(last.message.end, state="{}"))
    forged = replace(record, chain=(*record.chain[:-1], Signed.write(author, last.match, illegal).data))
    report = audit(forged, both_cores=True)
    assert (report.failure.reason, report.sequence, judged_here[-1]) == ("false-position", TURNS - 1, TURNS)


def test_the_audit_does_without_one_that_dies(pair, judged_here, monkeypatch):
    monkeypatch.setattr(second_process, "_START", "print('[half a line', end='')")
    assert audit(record_of(pair.matches[0]), both_cores=True).passed
    assert judged_here == list(range(1, TURNS + 1))
