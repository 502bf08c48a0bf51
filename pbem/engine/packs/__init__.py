"""Game packs on disk: reading, checking, comparing and writing them."""

from pbem.engine.packs.check import check_pack
from pbem.engine.packs.compare import Tally, provenance
from pbem.engine.packs.faults import BadPack
from pbem.engine.packs.images import pack_image
from pbem.engine.packs.loader import (
    FIRST_GAME,
    bundled_packs,
    load_pack,
    pack_folder,
    picture_folders,
    read_pack,
)
from pbem.engine.packs.pack_differences import differences

__all__ = [
    "FIRST_GAME",
    "BadPack",
    "Tally",
    "bundled_packs",
    "check_pack",
    "differences",
    "load_pack",
    "pack_folder",
    "pack_image",
    "picture_folders",
    "provenance",
    "read_pack",
]
