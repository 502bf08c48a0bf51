"""The fuzz targets, on seeded damage."""

from random import Random

import pytest

from tests.fuzz.targets import TARGETS

SCRAPS = [*(bytes([c]) for c in b"\0\t\n\x1b\\/;,\"'{}[]<>&-09 \xff"), b"", b"9" * 30, b"null", "²".encode()]


@pytest.mark.parametrize("name", TARGETS)
def test_damage_gives_a_refusal_and_never_a_traceback(name):
    function, make_seeds = TARGETS[name]
    seeds, chance = make_seeds(), Random(name)
    assert seeds
    for _ in range({"vassal_turn": 30, "orders": 100, "pack": 100}.get(name, 300)):
        data = chance.choice(seeds)
        for _ in range(chance.randrange(4)):
            at = chance.randrange(len(data) + 1)
            data = data[:at] + chance.choice(SCRAPS) + data[at + chance.choice((0, 1, 3, 20)) :]
        function(data)
