"""The name and version by which VASSAL knows a pack's module."""

from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import msgspec

import exporters
from exporters.vassal.archive import Metadata
from exporters.vassal.text import plain
from pbem.engine.game import Game
from pbem.engine.pack import Pack
from pbem.engine.packs import pack_image
from pbem.engine.packs.images import image_names
from pbem.rules import rules_system
from pbem.vassal.menus import Menus


def module_name(pack: Pack) -> str:
    return plain(pack.title)


def module_metadata(pack: Pack, folders: Sequence[Path] = (), playing: Game[Any] | None = None) -> Metadata:
    """VASSAL caches a map's picture by module version, so the version hashes all that the art depends on."""
    digest = sha256(_drawing_code())
    digest.update(msgspec.json.encode(pack, order="deterministic"))
    tabletop = playing.tabletop() if playing else None
    if all(tabletop != scenario.tabletop for scenario in pack.scenarios) and tabletop:
        digest.update(msgspec.json.encode(tabletop))
    digest.update(repr(Menus.of(rules_system(pack.system).for_pack(pack), playing)).encode())
    for name in dict.fromkeys(name for _, name in image_names(pack)):
        if path := pack_image(folders, name):
            digest.update(sha256(path.read_bytes()).digest())
    about = "For play by email with pbem, or at one table"
    return Metadata(module_name(pack), f"1.0-{digest.hexdigest()[:8]}", description=about)


@cache
def _drawing_code() -> bytes:
    """A digest of the code itself, which unlike a revision number cannot be forgotten."""
    here = Path(__file__).parent
    sources = [*sorted((Path(exporters.__file__).parent / "art").glob("*.py"), key=lambda path: path.name)]
    sources += sorted(here.glob("*.py"), key=lambda path: path.name)
    return sha256(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in sources)).digest()
