"""A match record: every signed message, decrypted, so that anyone can check it with no key."""

from pathlib import Path

import msgspec
from msgspec import UNSET, Struct, UnsetType

from pbem.errors import PbemError
from pbem.files import decode_text, read_file
from pbem.match.journal import Shelf
from pbem.match.match import Match
from pbem.match.stored import KeptCount
from pbem.next_steps import Action
from pbem.protocol.messages import FORMAT

LARGEST_RECORD = 128 * 2**20


class _Version(Struct):
    pbem_record: int


class Record(Struct, frozen=True, forbid_unknown_fields=True):
    pbem_record: int
    invitation: bytes
    chain: tuple[bytes, ...]
    """The acceptance, then every turn and amendment in force."""
    others: tuple[bytes, ...] = ()
    """Notes, and messages that were refused or signed twice."""
    counts: tuple[KeptCount, ...] | UnsetType = UNSET
    """The last of each keeper. Format 1 has no such field."""

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def record_of(match: Match) -> Record:
    journal = match.journal

    def shelved(*shelves: Shelf) -> tuple[bytes, ...]:
        return tuple(journal.signed(entry.hash) for shelf in shelves for entry in journal.shelf(shelf))

    with match.changing(keep=False):
        format = match.ledger.format
        doubled = {(entry.seat, entry.sequence) for entry in journal.shelf("double")}
        twins = (entry for entry in journal.shelf("early") if (entry.seat, entry.sequence) in doubled)
        others = (*shelved("note", "refused", "double"), *(journal.signed(entry.hash) for entry in twins))
        return Record(
            format, match.invitation.data, shelved("chain"), others, tuple(match.counts.values()) or UNSET
        )


def read_record(path: Path) -> Record:
    text = decode_text(read_file(path, LARGEST_RECORD))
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
        raise PbemError(
            f"{path} is not a match record, or is damaged ({error!s:.100}).",
            Action.EXPORT_RECORD("A player can write one.") + Action.VERIFY("Check a single turn file."),
            reason="malformed",
        ) from error
    return record
