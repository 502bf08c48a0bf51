"""The rules system that docs/architecture.md outlines is a whole game, and gets all that the others have."""

import re

from msgspec.structs import replace

from pbem.engine.packs import load_pack
from tests.games import random_play
from tests.games.test_queries import QuestionedPlay
from tests.needs import ROOT


def test_the_outline_plays_to_a_result_and_answers_a_front_end(monkeypatch):
    (source,) = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "architecture.md").read_text("utf-8"))
    outline = {}
    exec(source, outline)
    monkeypatch.setattr(random_play, "rules_system", lambda name: outline["GAME"])
    pack = load_pack("tallinn41")
    infantry = tuple(unit for unit in pack.units if unit.type == "infantry")
    play = QuestionedPlay(replace(pack, units=infantry))
    play.sense = 0.3
    assert play.play()
    assert set(play.checked) >= {"reason", "move", "place", "zone", "odds", "pending"}
