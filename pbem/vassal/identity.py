"""The name and version by which VASSAL knows a pack's module."""

from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path

import msgspec

import exporters
from exporters.vassal.archive import Metadata
from exporters.vassal.text import plain
from pbem.engine.pack import Pack, Tabletop
from pbem.engine.packs import pack_image
from pbem.rules import rules_system
from pbem.vassal.menus import Menus


def module_name(pack: Pack) -> str:
    return plain(pack.title)


def module_metadata(pack: Pack, folders: Sequence[Path] = (), tabletop: Tabletop | None = None) -> Metadata:
    """VASSAL caches a map's picture by module version, so the version hashes all that the art depends on."""
    digest = sha256(_drawing_code())
    digest.update(msgspec.json.encode(pack, order="deterministic"))
    if all(tabletop != scenario.tabletop for scenario in pack.scenarios) and tabletop:
        digest.update(msgspec.json.encode(tabletop))
    digest.update(repr(Menus.of(rules_system(pack.system))).encode())
    for name in own_pictures(pack):
        if path := pack_image(folders, name):
            digest.update(sha256(path.read_bytes()).digest())
    about = "For play by email with pbem, or at one table"
    return Metadata(module_name(pack), f"1.0-{digest.hexdigest()[:8]}", description=about)


def own_pictures(pack: Pack) -> Iterator[str]:
    yield from (name for unit in pack.units for name in (unit.image, unit.back_image) if name)
    yield from (marker.image for marker in pack.markers if marker.image)
    if pack.map and pack.map.picture:
        yield pack.map.picture.file


@cache
def _drawing_code() -> bytes:
    """A digest of the code itself, which unlike a revision number cannot be forgotten."""
    here = Path(__file__).parent
    sources = [*sorted((Path(exporters.__file__).parent / "art").glob("*.py"))]
    sources += [here / f"{name}.py" for name in ("artwork", "board", "counters", "legend", "places", "scans")]
    return sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in sources)).digest()
