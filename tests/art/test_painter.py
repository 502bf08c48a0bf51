"""The second process that draws some of a module's pictures."""

import os
import sys

import pytest

from pbem import second_process
from pbem.engine.packs import load_pack
from pbem.resources import ASSETS
from pbem.vassal import painter
from pbem.vassal.module import build_module

STARTER = load_pack(ASSETS / "starter")


@pytest.fixture(autouse=True)
def worth_it(monkeypatch):
    monkeypatch.setattr(painter, "_FEWEST_UNITS", 0)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def test_it_draws_the_same_and_imports_nothing_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "msgspec.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    job = painter.Job(STARTER, [os.fsencode(tmp_path)], {"map.png": None}, with_pieces=True)
    here = painter.paint(job)
    monkeypatch.delattr(painter, "paint")
    with painter.Painter() as other:
        other.begin(job)
        assert other.finish() == here != {}


def test_the_module_is_the_same_if_it_cannot_start_or_dies(tmp_path, monkeypatch):
    with_it = build_module(STARTER)
    monkeypatch.setattr(second_process, "_START", "raise SystemExit(1)")
    assert build_module(STARTER) == with_it
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert build_module(STARTER) == with_it
