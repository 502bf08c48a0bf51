"""Searching messages, mailboxes, archives and formatted text for turn files."""

import gzip
import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from email.message import Message
from typing import IO

from pbem.files import decode_text
from pbem.mail.bounces import Bounce, is_bounce, read_bounce
from pbem.mail.findings import LARGEST, Findings
from pbem.mail.mime import DEEPEST, TooMuch, content, is_message, parse_message, subparts, text_of
from pbem.protocol.armour import find_armour

MOST_FILES = 1000
"""The most files unpacked from one file or message."""

_ARCHIVES = (b"PK\x03\x04", b"\x1f\x8b")
_OUTLOOK = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_BROKEN_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError)
_MBOX_LINE = re.compile(rb"From (?:- ?\r?\n|\S+ +\w{3},? .*\d\d:\d\d)")
_MARKUP = re.compile(r"</?(?:br|p|div|pre|span|font|html|w:p)\b|&(?:gt|nbsp|#\d+);", re.IGNORECASE)
_LINE_TAG = re.compile(r"</?(?:br|p|div|pre|li|tr|blockquote|w:p|w:br)\b[^<>]*>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*>")
_RTF_BREAK = re.compile(r"\\(?:\r?\n|(?:par|line)\b ?)")
_RTF_CONTROL = re.compile(r"\\[a-z]+-?\d* ?|[{}]")


def unwrap(file: IO[bytes], name: str) -> Findings:
    first = file.readline(1000)
    if not _MBOX_LINE.match(first):
        return _Search().run(first + file.read(LARGEST + 1), name)
    findings = Findings()
    for number, message in enumerate(_split_mbox(file), 1):
        findings.add(_Search().run(message, f"message {number} of {name}"))
    return findings


def _split_mbox(file: IO[bytes]) -> Iterator[bytes]:
    """Messages one at a time, each cut off soon after it has proved too large."""
    message = bytearray()
    while line := file.readline(2**16):
        if _MBOX_LINE.match(line[:200]):
            yield bytes(message)
            message.clear()
        elif len(message) <= LARGEST:
            message += line
    yield bytes(message)


class _Search:
    """The search of one file or message, which has one allowance however its contents are nested."""

    def __init__(self) -> None:
        self._turns: list[str] = []
        self._bounces: list[Bounce] = []
        self._problems: dict[str, None] = {}
        self._bytes_left = LARGEST
        self._files_left = MOST_FILES

    def run(self, data: bytes, name: str) -> Findings:
        try:
            if len(data) > LARGEST:
                raise TooMuch(f"it is larger than {LARGEST // 2**20} MB")
            self._search(data, 0)
        except TooMuch as problem:
            self._problems[str(problem)] = None
        skipped = [f"Not all of {name} was searched: {problem}." for problem in self._problems]
        return Findings(list(dict.fromkeys(self._turns)), self._bounces, skipped)

    def _search(self, data: bytes, depth: int) -> None:
        if depth > DEEPEST:
            raise TooMuch("it is nested too deeply")
        if data.startswith(_ARCHIVES):
            for member in self._unpack(data):
                self._search(member, depth + 1)
        elif data.startswith(_OUTLOOK):
            self._search_outlook(data, depth + 1)
        elif _MBOX_LINE.match(data[:200]):
            for message in _split_mbox(io.BytesIO(data.partition(b"\n")[2])):
                self._spend(b"")
                self._search(message, depth + 1)
        elif is_message(text := decode_text(data)):
            before = len(self._turns), len(self._bounces)
            self._search_message(parse_message(data), depth + 1)
            # Pasted text can start like a message without being one.
            if before == (len(self._turns), len(self._bounces)):
                self._search_text(text)
        else:
            # The zeros in a binary wrapper, such as winmail.dat, make it look like UTF-16.
            self._search_text(text if "PBEM" in text or b"PBEM" not in data else data.decode("latin-1"))

    def _search_outlook(self, data: bytes, depth: int) -> None:
        from pbem.mail.outlook import OutlookMessage

        first, message = len(self._turns), OutlookMessage(data)
        if not message.is_message:
            self._search_text(data.replace(b"\0", b"").decode("latin-1"))
            return
        for part in message.contents():
            self._search(self._spend(part), depth)
        if bounce := message.bounce(tuple(dict.fromkeys(self._turns[first:]))):
            self._bounces.append(bounce)
            del self._turns[first:]
        elif message.has_unread_text and len(self._turns) == first:
            self._problems["an Outlook message has only Rich Text, so copy its text and paste that"] = None

    def _search_message(self, message: Message, depth: int) -> None:
        first = len(self._turns)
        if message.is_multipart():
            for part in subparts(message):
                self._search_message(part, depth + 1)
        elif message.get_content_maintype() == "text" and message.get_param("charset"):
            self._search(text_of(message).encode("utf-8", "replace"), depth + 1)
        else:
            self._search(content(message), depth + 1)
        if is_bounce(message):
            self._bounces.append(read_bounce(message, tuple(dict.fromkeys(self._turns[first:]))))
            del self._turns[first:]

    def _search_text(self, text: str) -> None:
        if "PBEM" in text:
            self._turns += find_armour(_without_formatting(text))

    def _unpack(self, data: bytes) -> Iterator[bytes]:
        """An archive's files. Their names and the sizes that they claim are never used."""
        try:
            if not data.startswith(b"PK"):
                yield self._spend(gzip.GzipFile(fileobj=io.BytesIO(data)).read(self._bytes_left + 1))
                return
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for entry in archive.infolist():
                    yield self._spend(self._extract(archive, entry))
        except _BROKEN_ARCHIVE:
            self._problems["an archive is damaged"] = None

    def _extract(self, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
        # zipfile cannot limit how much bzip2 or LZMA unpacks at a stroke.
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            self._problems["a zip has a password or an unusual packing, so unpack it first"] = None
            return b""
        with archive.open(entry) as file:
            return file.read(self._bytes_left + 1)

    def _spend(self, unpacked: bytes) -> bytes:
        self._bytes_left -= len(unpacked)
        self._files_left -= 1
        if self._bytes_left < 0:
            raise TooMuch(f"it unpacks to more than {LARGEST // 2**20} MB")
        if self._files_left < 0:
            raise TooMuch(f"it holds more than {MOST_FILES:,} files")
        return unpacked


def _without_formatting(text: str) -> str:
    """The plain text of HTML, or of what a word processor has saved."""
    if text.startswith("{\\rtf"):
        return _RTF_CONTROL.sub("", _RTF_BREAK.sub("\n", text))
    if _MARKUP.search(text):
        plain = _TAG.sub("", _LINE_TAG.sub("\n", text))
        return html.unescape(re.sub(r"&#\d{8,}", "", plain)).replace("\xa0", " ")
    return text
