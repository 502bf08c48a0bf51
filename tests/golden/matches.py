"""The golden matches, as stored."""

import json
import lzma
from pathlib import Path
from typing import NamedTuple

import msgspec

from pbem.match.record import Record

GOLDEN = sorted(Path(__file__).parent.glob("revision-*/*.json.xz"))


class Golden(NamedTuple):
    record: Record
    position_hash: str
    winner: int | None


def read_golden(path):
    stored = json.loads(lzma.decompress(path.read_bytes()))
    return Golden(msgspec.convert(stored["record"], Record), stored["position_hash"], stored["winner"])


def name_of(path):
    return f"{path.parent.name}-{path.name.removesuffix('.json.xz')}"
