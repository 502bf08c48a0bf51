"""A pack whose rules are data. They are only carried here: `pbem.rules.hex` reads them."""

from pathlib import Path

from msgspec.structs import replace

from pbem.engine.pack import Marker, Pack, Scenario
from pbem.engine.packs.faults import Faults, Origin
from pbem.engine.packs.images import child
from pbem.engine.packs.settings import Settings
from pbem.engine.systems import HEX

RULES_FILE = "rules.toml"

_BOXES = {"setup": "To set up", "pool": "Reinforcements", "exited": "Exited", "eliminated": "Eliminated"}
_MARKERS = (
    Marker("disrupted", "Disrupted", "#f2d15c"),
    Marker("unsupplied", "Out of supply", "#e9a37c", "No supply"),
    Marker("attack", "Attack", "#e8685a"),
)


def with_rules_file(pack: Pack, folder: Path, faults: Faults) -> Pack:
    """A pack that has the file, and names no other system, is checked by the rules in it."""
    if child(folder, f"{RULES_FILE}.txt") and not child(folder, RULES_FILE):
        fix = f"Rename it {RULES_FILE}."
        faults.add(Origin(f"{RULES_FILE}.txt"), "an editor has added .txt to the name", fix)
    path = child(folder, RULES_FILE)
    if not path or pack.system not in ("", HEX):
        return pack
    rules = Settings(path, RULES_FILE, faults, ("data", "rules"))
    return replace(pack, system=HEX, data=pack.data | {"rules": rules.values})


def with_furniture(pack: Pack) -> Pack:
    """Add the boxes, the markers and the scenario that such rules need, where the pack has none."""
    own = {marker.id for marker in pack.markers}
    return replace(
        pack,
        boxes=_BOXES | pack.boxes,
        markers=(*pack.markers, *(marker for marker in _MARKERS if marker.id not in own)),
        scenarios=pack.scenarios or (Scenario("1", "Set-up"),),
    )
