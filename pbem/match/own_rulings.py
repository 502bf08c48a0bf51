"""The rulings that a referee has signed on this computer. A player's record can leave one out."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from pbem.errors import TryAgain
from pbem.match.profile import Profile
from pbem.match.record import Record
from pbem.protocol.chain import match_id
from pbem.protocol.faults import BadFile
from pbem.protocol.messages import Ruling
from pbem.protocol.signed import Signed


@dataclass(frozen=True)
class OwnRulings:
    folder: Path

    @classmethod
    def of(cls, referee: Profile) -> Self:
        return cls(referee.folder / "rulings")

    def on(self, match: bytes) -> dict[bytes, Ruling]:
        """By their signed bytes. One that a crash cut short was never given out."""
        rulings = {}
        for path in self._files(match):
            with suppress(BadFile):
                signed = Signed.read(path.read_bytes())
                if isinstance(signed.message, Ruling):
                    rulings[signed.data] = signed.message
        return rulings

    def added_to(self, record: Record) -> Record:
        own = self.on(match_id(Signed(record.chain[0])))
        return replace(record, others=tuple(dict.fromkeys((*own, *record.others)))) if own else record

    def last_number(self, match: bytes) -> int:
        return max((int(path.stem) for path in self._files(match)), default=0)

    def keep(self, signed: Signed, number: int) -> None:
        """No number is used twice."""
        folder = self.folder / signed.match.hex()
        folder.mkdir(0o700, parents=True, exist_ok=True)
        try:
            with (folder / f"{number}.signed").open("xb") as file:
                file.write(signed.data)
        except FileExistsError as error:
            raise TryAgain("Another command has just ruled on this match.", "Look again.") from error

    def _files(self, match: bytes) -> Iterator[Path]:
        paths = sorted((self.folder / match.hex()).glob("*.signed"))
        return (path for path in paths if path.stem.isdecimal())
