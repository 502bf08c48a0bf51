"""Reading JSON whose bulk is a few long strings, without holding those in memory."""

import base64
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

_CHUNK = 2**20
_LONG = 8192
_QUOTE_OR_ESCAPE = re.compile(rb'"|\\')


class TooLarge(Exception):
    """What must be held in memory is past its limit."""


class Skeleton:
    """A file's text, in which each long string has given way to a short one in base64: its stand-in."""

    def __init__(self, path: Path, limit: int) -> None:
        """`limit` bounds the text, and any one string."""
        self._path = path
        self._places: dict[bytes, tuple[int, int]] = {}
        text = bytearray()
        with path.open("rb") as file, path.open("rb") as again:
            copied = 0
            for start, end in _long_strings(file):
                if end - start > limit or len(text) + start - copied > limit:
                    raise TooLarge
                stand_in = os.urandom(18)
                self._places[stand_in] = start, end
                text += again.read(start - copied) + b'"' + base64.b64encode(stand_in) + b'"'
                copied = again.seek(end)
            if len(text) + file.tell() - copied > limit:
                raise TooLarge
            self.text = bytes(text + again.read())

    def string(self, stand_in: bytes) -> bytes | None:
        """The JSON of the string that these decoded bytes stand for, if they stand for one."""
        if stand_in not in self._places:
            return None
        start, end = self._places[stand_in]
        with self._path.open("rb") as file:
            file.seek(start)
            return file.read(end - start)


def _long_strings(file: BinaryIO) -> Iterator[tuple[int, int]]:
    """Where each begins and ends, with its quotes."""
    opened: int | None = None
    escaped = -1
    while chunk := file.read(_CHUNK):
        offset = file.tell() - len(chunk)
        for at in _marks(chunk):
            if offset + at == escaped:
                continue
            if chunk[at] != ord('"'):
                escaped = offset + at + 1
            elif opened is None:
                opened = offset + at
            else:
                if offset + at - opened > _LONG:
                    yield opened, offset + at + 1
                opened = None


def _marks(chunk: bytes) -> Iterator[int]:
    """Where it has a quote or a backslash. Base64 has neither, so a search for one byte does for most."""
    if b"\\" in chunk:
        yield from (found.start() for found in _QUOTE_OR_ESCAPE.finditer(chunk))
        return
    at = chunk.find(b'"')
    while at >= 0:
        yield at
        at = chunk.find(b'"', at + 1)
