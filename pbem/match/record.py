"""A match record: every signed message, decrypted, so that anyone can check it with no key."""

import codecs
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import overload

import msgspec
from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from pbem.errors import PbemError
from pbem.files import decode_text, read_file
from pbem.match.journal import Shelf
from pbem.match.long_strings import Skeleton, TooLarge
from pbem.match.match import Match
from pbem.match.stored import KeptCount
from pbem.next_steps import Action
from pbem.protocol.messages import FORMAT

LARGEST_RECORD = 16 * 2**30
MOST_HELD = 128 * 2**20
"""Of a record, in memory at once: any one message, or all those of less than 6 KB."""

_CHAIN = b'"chain": ['


class _Unread(Sequence[bytes]):
    """Messages that are fetched one at a time, since a long match on a large module fits in no memory."""

    def __init__(self, keys: Sequence[bytes], fetch: Callable[[bytes], bytes]) -> None:
        self._keys = keys
        self._fetch = fetch

    def __len__(self) -> int:
        return len(self._keys)

    @overload
    def __getitem__(self, index: int) -> bytes: ...
    @overload
    def __getitem__(self, index: slice) -> tuple[bytes, ...]: ...
    def __getitem__(self, index: int | slice) -> bytes | tuple[bytes, ...]:
        if isinstance(index, slice):
            return tuple(map(self._fetch, self._keys[index]))
        return self._fetch(self._keys[index])


class _Version(Struct):
    pbem_record: int


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    pbem_record: int
    invitation: bytes
    chain: Sequence[bytes]
    """The acceptance, then every turn and amendment in force."""
    others: Sequence[bytes] = ()
    """Notes, rulings, and messages that were refused or signed twice."""
    counts: tuple[KeptCount, ...] | UnsetType = UNSET
    """The last of each keeper. Format 1 has no such field."""

    def encode(self) -> bytes:
        return b"".join(self.parts())

    def parts(self) -> Iterator[bytes]:
        """Its JSON, a message at a time."""
        rest = msgspec.json.encode(replace(self, chain=(), others=tuple(self.others)))
        head, _, tail = msgspec.json.format(rest, indent=1).partition(_CHAIN)
        yield head + _CHAIN
        for number, message in enumerate(self.chain):
            yield (b",\n  " if number else b"\n  ") + msgspec.json.encode(message)
        yield b"\n " + tail + b"\n"


def record_of(match: Match, *, streamed: bool = False) -> Record:
    """A streamed one reads its chain from the journal, which must stay open."""
    journal = match.journal

    def shelved(*shelves: Shelf) -> tuple[bytes, ...]:
        return tuple(journal.signed(entry.hash) for shelf in shelves for entry in journal.shelf(shelf))

    with match.changing(keep=False):
        format = match.ledger.format
        doubled = {(entry.seat, entry.sequence) for entry in journal.shelf("double")}
        twins = (entry for entry in journal.shelf("early") if (entry.seat, entry.sequence) in doubled)
        others = (
            *shelved("note", "ruling", "refused", "double"),
            *(journal.signed(entry.hash) for entry in twins),
        )
        hashes = [entry.hash for entry in journal.shelf("chain")]
        chain = _Unread(hashes, journal.signed) if streamed else shelved("chain")
        return Record(format, match.invitation.data, chain, others, tuple(match.counts.values()) or UNSET)


def read_record(path: Path) -> Record:
    """Its long messages stay in the file until they are asked for."""
    if not _is_utf_8_file(path):
        return _decode(path, decode_text(read_file(path, MOST_HELD)).encode())
    if path.stat().st_size > LARGEST_RECORD:
        raise _too_large(f"{path} is larger than {LARGEST_RECORD // 2**30} GB, the most that is read.")
    try:
        skeleton = Skeleton(path, MOST_HELD)
    except TooLarge:
        raise _too_large(f"{path} holds more than {MOST_HELD // 2**20} MB that is no long message.") from None
    record = _decode(path, skeleton.text.removeprefix(codecs.BOM_UTF8))

    def fetch(message: bytes) -> bytes:
        text = skeleton.string(message)
        try:
            return message if text is None else msgspec.json.decode(text, type=bytes)
        except ValueError as error:
            raise _damaged(path, error) from error

    chain, others = _Unread(record.chain, fetch), _Unread(record.others, fetch)
    return replace(record, invitation=fetch(record.invitation), chain=chain, others=others)


def _is_utf_8_file(path: Path) -> bool:
    """A pipe cannot be read twice, and Windows may have saved the text as UTF-16."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b"\0" not in file.read(8)


def _decode(path: Path, text: bytes) -> Record:
    try:
        version = msgspec.json.decode(text, type=_Version).pbem_record
        if not 1 <= version <= FORMAT:
            raise PbemError(
                f"{path} is a record in format {version}.", "Upgrade pbem.", reason="unknown-format"
            )
        record = msgspec.json.decode(text, type=Record)
        if not record.chain:
            raise ValueError("it has no acceptance")
    except (ValueError, RecursionError) as error:
        raise _damaged(path, error) from error
    return record


def _damaged(path: Path, error: Exception) -> PbemError:
    return PbemError(
        f"{path} is not a match record, or is damaged ({error!s:.100}).",
        Action.EXPORT_RECORD("A player can write one.") + Action.VERIFY("Check a single turn file."),
        reason="malformed",
    )


def _too_large(problem: str) -> PbemError:
    return PbemError(problem, "Check that it is the file that you meant.", reason="too-large")
