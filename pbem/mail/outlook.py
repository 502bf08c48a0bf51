"""Outlook's `.msg` files: each is a small file system, with a stream for each property of the message."""

import io
import re
import struct
from collections.abc import Iterator
from contextlib import contextmanager

import olefile

from pbem.mail.bounces import Bounce, bounce_in, is_bounce
from pbem.mail.mime import TooMuch, parse_message

MOST_ENTRIES = 20_000

_PROPERTY = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_CLASS, _SUBJECT, _HEADERS = "001A", "0037", "007D"
_BODY, _RTF, _HTML, _ATTACHMENT = "1000", "1009", "1013", "3701"
_ADDRESSES = ("39FE", "3003")
_UNICODE = "001F"
_ENTRY = 128
"""The size of one in the file's directory."""


class OutlookMessage:
    """Raises `TooMuch`, here or in any method, if the file is damaged."""

    def __init__(self, data: bytes) -> None:
        self._size = len(data)
        with _reading():
            _check_header(data)
            self._file = _BoundedFile(io.BytesIO(data))
            self._properties = [
                (name[1].upper(), path)
                for path in self._file.listdir()
                if (name := _PROPERTY.fullmatch(path[-1]))
            ]

    @property
    def is_message(self) -> bool:
        """Old Word and Excel files are of the same format."""
        return bool(self._properties)

    @property
    def has_unread_text(self) -> bool:
        own = {id for id, path in self._properties if len(path) == 1}
        return _RTF in own and not own & {_BODY, _HTML}

    def contents(self) -> Iterator[bytes]:
        """Its text and attachments, and those of messages attached to it."""
        return (self._read(path) for id, path in self._properties if id in (_BODY, _HTML, _ATTACHMENT))

    def bounce(self, turns: tuple[str, ...]) -> Bounce | None:
        """What it tells, if it is a notice of undelivered mail."""
        kind, headers = self._text(_CLASS).upper(), parse_message(self._text(_HEADERS).encode())
        if not kind.endswith((".NDR", ".DELAYED.DR")) and not is_bounce(headers):
            return None
        listed = (
            path for id in _ADDRESSES for found, path in self._properties if found == id and len(path) == 2
        )
        recipient = headers.get("X-Failed-Recipients") or next(map(self._read, listed), b"").decode("latin-1")
        text = f"{self._text(_SUBJECT)}\n{self._text(_BODY)}"
        return bounce_in(text, str(recipient), turns, delayed=kind.endswith(".DR"))

    def _text(self, id: str) -> str:
        paths = (path for found, path in self._properties if found == id and len(path) == 1)
        return next(map(self._read, paths), b"").decode("utf-8", "replace")

    def _read(self, path: list[str]) -> bytes:
        """Text comes as UTF-8."""
        with _reading():
            if max(self._file.get_size(path), self._file.root.size) > self._size:
                raise ValueError("a stream is larger than its file")
            data: bytes = self._file.openstream(path).read()
        is_text = path[-1].upper().endswith(_UNICODE)
        return data.decode("utf-16-le", "replace").rstrip("\0").encode() if is_text else data


class _BoundedFile(olefile.OleFileIO):  # type: ignore[misc]
    def loaddirectory(self, sect: int) -> None:
        """The library takes time that grows with the square of the directory's length."""
        following = sect
        for _ in range(MOST_ENTRIES * _ENTRY // self.sectorsize):
            if following >= len(self.fat):
                super().loaddirectory(sect)
                return
            following = self.fat[following]
        raise TooMuch(f"an Outlook message has more than {MOST_ENTRIES:,} parts")


def _check_header(data: bytes) -> None:
    """The library believes the header's counts of sectors, and follows a chain that loops for as many."""
    shift, small_shift = struct.unpack_from("<HH", data, 30)
    tables, small_tables, indexes = (struct.unpack_from("<I", data, at)[0] for at in (44, 64, 72))
    sectors = len(data) >> shift
    if (
        shift not in (9, 12)
        or small_shift != 6
        or max(tables, indexes) > sectors // 64 + 8
        or small_tables > sectors
    ):
        raise ValueError("the header does not fit the file")


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except TooMuch:
        raise
    except Exception as error:  # A damaged file makes olefile raise nearly any kind.
        raise TooMuch("an Outlook message is damaged") from error
