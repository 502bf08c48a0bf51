"""Named paths: the rule by which supply is traced, used again for other units or another purpose."""

from typing import NamedTuple

from pbem.engine.hexwar.regions import Region
from pbem.rules.hex.design.forms import KINDS, PLACES, SIDE, TEXT
from pbem.rules.hex.design.places import read_places
from pbem.rules.hex.design.reading import Reader, Source
from pbem.rules.hex.design.scene import Path, Places
from pbem.rules.hex.design.switches import Supply, Zones

MOST_PATHS = 10
_TERMS = 50
"""What tracing one counts as."""


class NamedPath(NamedTuple):
    name: str
    path: Path
    side: str
    """Who traces it; with none, the side that a phrase is read for."""
    rule: str

    def as_places(self, everywhere: Region) -> Places:
        """The hexes from which it can be traced."""
        parts = self.path.sources, self.path.blocked_by
        return Places(
            self.name,
            everywhere,
            lambda scene, side: scene.traced(self.path, self.side or side),
            asks_supply=True,
            terms=_TERMS + sum(part.terms for part in parts),
            depth=1 + max(part.depth for part in parts),
        )


def read_path(reader: Reader, name: str, table: Source) -> NamedPath:
    reader.allow(table, ("sources", "length", "roads", "road_length", "blocked_by", "zones", "side", "rule"))
    nowhere = read_places("nowhere", reader.words)
    path = Path(
        reader.need(table, "sources", PLACES) or nowhere,
        reader.get(table, "length", Supply.length.form, None),
        reader.get(table, "roads", KINDS, frozenset()),
        reader.get(table, "road_length", Supply.road_length.form, None),
        reader.get(table, "blocked_by", PLACES, nowhere),
        reader.get(table, "zones", Zones.supply.form, "barred") == "barred",
    )
    side, rule = reader.get(table, "side", SIDE, ""), reader.get(table, "rule", TEXT, "")[:30]
    return NamedPath(name, path, side, rule)
