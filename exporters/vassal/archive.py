"""The zip files that hold modules, saved games and logs, read with limits and written the same every time."""

import errno
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from lxml import etree

from exporters.vassal.errors import VassalError

OLDEST_VASSAL = "3.6.0"
"""What our files declare: VASSAL warns of any file that claims to be newer than itself."""

LARGEST_MEMBER = 96 * 2**20
MOST_MEMBERS = 100_000
MOST_ELEMENTS = 1_000_000

_LARGEST_METADATA = 2**20
_SLOW_TO_PACK = 8 * 2**20
_LEADS_OUT = re.compile(r"^[/\\]|^[A-Za-z]:[/\\]|(^|[/\\])\.\.([/\\]|$)")
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError, OverflowError)


@dataclass(frozen=True, slots=True)
class Metadata:
    """What a file says of the module that it is, or was saved from. Old files say nothing."""

    name: str = ""
    version: str = ""
    vassal_version: str = OLDEST_VASSAL
    description: str = ""

    def xml(self, *, named: bool = True) -> bytes:
        """The member `moduledata` or, without the name, `savedata`."""
        fields = {"version": self.version, "VassalVersion": self.vassal_version, "dateSaved": "0"}
        fields |= {"description": self.description} | ({"name": self.name} if named else {})
        root = etree.Element("data", version="1")
        for tag, text in fields.items():
            etree.SubElement(root, tag).text = text
        return write_xml(root)


class Archive:
    """A zip file from anyone. Nothing is ever extracted to disk."""

    def __init__(self, source: bytes | Path) -> None:
        with _damage_means("it is not a zip file, or was cut short"):
            self._zip = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
        self.names = frozenset(self._zip.namelist())
        if len(self.names) > MOST_MEMBERS:
            self._zip.close()
            raise VassalError(f"it holds more than {MOST_MEMBERS:,} files")
        if any(map(_LEADS_OUT.search, self.names)):
            self._zip.close()
            raise VassalError("a file in it has a name that leads out of the archive")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._zip.close()

    def read(self, name: str, limit: int = LARGEST_MEMBER) -> bytes:
        """A member of at most `limit` bytes."""
        data = self.head(name, limit + 1)
        if len(data) > limit:
            raise VassalError(f"its {name} is larger than {limit // 2**20} MB, the most that is read")
        return data

    def head(self, name: str, size: int) -> bytes:
        """The first bytes of a member: enough to measure an image, say."""
        if name not in self.names:
            raise VassalError(f"it holds no {name}")
        # Other methods are unpacked without regard to `size`, and VASSAL cannot read them either.
        if self._zip.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise VassalError(f"its {name} is compressed in a way that VASSAL does not use")
        with _damage_means(f"its {name} is damaged"), self._zip.open(name) as member:
            return member.read(size)

    def metadata(self) -> Metadata:
        if "moduledata" not in self.names:
            return Metadata(vassal_version="")
        root = read_xml(self.read("moduledata", _LARGEST_METADATA), "moduledata")
        tags = ("name", "version", "VassalVersion", "description")
        return Metadata(*(root.findtext(tag) or "" for tag in tags))


def is_zip(data: bytes) -> bool:
    return data.startswith(b"PK")


def write_archive(members: Mapping[str, bytes] | Iterable[tuple[str, bytes]]) -> bytes:
    """A zip file whose bytes depend on nothing but its members."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items() if isinstance(members, Mapping) else members:
            entry = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            entry.create_system = 3
            entry.external_attr = 0o644 << 16
            packed = name.endswith((".png", ".jpg", ".vsav"))
            level = zlib.Z_BEST_SPEED if len(data) > _SLOW_TO_PACK else None
            archive.writestr(entry, data, zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED, level)
    return buffer.getvalue()


def read_xml(data: bytes, name: str) -> etree._Element:
    """Parse a member, fetching and expanding nothing. The parser itself caps the nesting."""
    if data.count(b"<") > 2 * MOST_ELEMENTS:
        raise VassalError(f"its {name} has more than {MOST_ELEMENTS:,} elements")
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise VassalError(f"its {name} is damaged at line {error.lineno}") from None


def write_xml(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


@contextmanager
def _damage_means(problem: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE:
        raise VassalError(problem) from None
    except OSError as error:
        if error.errno != errno.EINVAL:  # That is a seek to a damaged offset; any other is the disk's fault.
            raise
        raise VassalError(problem) from None
