"""The published sets of vectors, one for each format and one for cards."""

import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent


class VectorSet:
    def __init__(self, format, folder):
        self.format, self.folder = format, folder
        self.name = "cards" if folder.name == "cards" else f"format {format}"
        self.index = json.loads((folder / "vectors.json").read_bytes())
        self.record = json.loads((folder / "record.json").read_bytes())

    def text(self, name):
        return (self.folder / name).read_text()

    def with_count(self, bad):
        """The record, with a bad count in the place of its first."""
        return self.record | {"counts": [bad["count"], *self.record["counts"][1:]]}


FORMAT_1, FORMAT_2, CARDS = SETS = (
    VectorSet(1, HERE),
    VectorSet(2, HERE / "2"),
    VectorSet(2, HERE / "2/cards"),
)

each_set = pytest.mark.parametrize("vectors", SETS, ids=lambda vectors: vectors.name)
each_bad_count = pytest.mark.parametrize("bad", FORMAT_2.index["bad_counts"], ids=lambda bad: bad["name"])


def each_bad_file(is_wanted):
    cases = [
        pytest.param(vectors, bad, id=f"{vectors.format}-{Path(bad['file']).stem}")
        for vectors in SETS
        for bad in vectors.index["bad"]
        if is_wanted(bad)
    ]
    return pytest.mark.parametrize(("vectors", "bad"), cases)
