"""No sentence decides a verdict: with every label, event and result reworded, old matches still pass."""

import json
import os
import subprocess
import sys

import pytest

from tests.golden.matches import GOLDEN
from tests.golden.rewording import MARK, reword
from tests.needs import ROOT, on_demand

_AUDIT = """
import json, pathlib, sys
from pbem.match.audit import audit
from tests.golden.matches import read_golden
for path in map(pathlib.Path, sys.argv[1:]):
    report = audit(read_golden(path).record)
    print(json.dumps({
        "match": path.name,
        "failure": report.failure and report.failure.message,
        "unchecked": [c.sequence for c in report.chapters if "not re-checked" in c.verdict],
        "labels": [roll.label for roll in report.rolls],
        "events": [event.text for chapter in report.chapters for event in chapter.events],
    }))
"""


@pytest.fixture(scope="module")
def reworded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reworded")
    reword(folder)
    return folder


def audits(folder, paths):
    env = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (folder, ROOT)))}
    lines = subprocess.check_output([sys.executable, "-P", "-c", _AUDIT, *paths], env=env).splitlines()
    assert len(lines) == len(paths)
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize("game", sorted({path.name.partition("-")[0] for path in GOLDEN}))
@pytest.mark.parametrize("is_usual", [True, pytest.param(False, marks=on_demand)])
def test_rewording_changes_no_verdict(reworded, game, is_usual):
    """The usual ones are all those of format 2, and each game's first in format 1."""
    paths = [path for path in GOLDEN if path.name.startswith(game)]
    usual = [path for path in paths if path.parent.name != "revision-1" or "-first." in path.name]
    found = audits(reworded, usual if is_usual else paths)
    assert [
        (it["match"], it["failure"], it["unchecked"]) for it in found if it["failure"] or it["unchecked"]
    ] == []
    assert all(MARK in label for it in found for label in it["labels"])
    assert all(any(MARK in event for event in it["events"]) for it in found)


def test_rewording_what_format_1_signs_is_noticed(reworded):
    frozen = reworded / "pbem" / "rules" / "tallinn41" / "format1.py"
    paths = [
        path for path in GOLDEN if path.name == "tallinn41-first.json.xz" and path.parent.name == "revision-1"
    ]
    original = frozen.read_text("utf-8")
    frozen.write_text(original.replace("The Axis has", "The Axis scores"), "utf-8")
    try:
        assert "position that its orders do not give" in audits(reworded, paths)[0]["failure"]
    finally:
        frozen.write_text(original, "utf-8")
