"""Files past the limits, each with a twin that differs in one fact and is accepted."""

import io
import json
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from exporters.vassal.archive import write_archive
from exporters.vassal.commands import BEGIN_SAVE
from exporters.vassal.saves import obscure
from pbem.engine.packs.workbook import write_workbook
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.protocol.envelope import readable_file
from pbem.protocol.keys import Secret
from pbem.protocol.signed import NO_MATCH, Signed
from tests.players import STARTER, Player

MB = 2**20
MODULE = """<GameModule name="Long" version="1">
<Map mapName="Main"><BoardPicker><Board name="B" {}>
<HexGrid x0="0" y0="0" dx="60" dy="70"><HexGridNumbering/></HexGrid>
</Board></BoardPicker></Map></GameModule>"""


class Limit(NamedTuple):
    make: Callable[[Any], bytes]
    """Makes a file from the one fact that the limit is about."""
    past: object
    within: object
    said: str
    """Words from the refusal."""


def module_of(xml: str, **members: bytes) -> bytes:
    return write_archive({"buildFile.xml": xml.encode()} | members)


def _padded(members: Mapping[str, bytes], padded: str, spaces: int) -> bytes:
    """A zip file, one of whose members ends in this many spaces."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            with archive.open(name, "w") as file:
                file.write(data)
                if name == padded:
                    file.writelines(b" " * min(MB, spaces - done) for done in range(0, spaces, MB))
    return buffer.getvalue()


def _padded_log(spaces: int) -> bytes:
    return _padded({"savedGame": obscure(BEGIN_SAVE)}, "savedGame", spaces)


def _padded_module(spaces: int) -> bytes:
    return _padded({"buildFile.xml": b"<GameModule/>"}, "buildFile.xml", spaces)


def _padded_mail(spaces: int) -> bytes:
    return _padded({"turn.pbem": _padded_invitation(0)}, "turn.pbem", spaces)


def _padded_workbook(spaces: int) -> bytes:
    with zipfile.ZipFile(io.BytesIO(write_workbook({"units": [["name"], ["A"]]}))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    return _padded(members, "xl/worksheets/sheet1.xml", spaces)


def _commands(count: int) -> bytes:
    return write_archive({"savedGame": BEGIN_SAVE.encode() + b"\x1b" * count})


def _traits(count: int) -> bytes:
    tabs = "\t" * count
    return f"{BEGIN_SAVE}\x1b+/1/{tabs}piece;;;;A/{tabs}null;0;0;1;0".encode()


def _elements(count: int) -> bytes:
    return module_of(f"<GameModule>{'<a/>' * count}</GameModule>")


def _nested_elements(depth: int) -> bytes:
    return module_of(f"<GameModule>{'<a>' * depth}{'</a>' * depth}</GameModule>")


def _entities(levels: int) -> bytes:
    if not levels:
        return module_of("<GameModule>ha</GameModule>")
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(levels))
    return module_of(f'<!DOCTYPE m [<!ENTITY e0 "ha">{laughs}]><GameModule>&e{levels};</GameModule>')


def _image(side: int) -> bytes:
    header = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", side, side)
    return module_of(MODULE.format('image="map.png"'), **{"images/map.png": header})


def _member(name: str) -> bytes:
    return module_of("<GameModule/>", **{name: b""})


def _header(header: bytes) -> bytes:
    return write_archive({"savedGame": header + obscure(BEGIN_SAVE).removeprefix(b"!VCSK")})


@cache
def _honest_invitation() -> tuple[Secret, bytes]:
    with tempfile.TemporaryDirectory() as folder:
        host = Player(Path(folder), "host", init=False)
        # It outlasts a test, so its keys must not be those that each test's players get.
        Home(host.folder).adopt(Identity.create("host", host.email, Secret()))
        host.json("new", STARTER, "--side", "blue", "--to", "guest@example.org")
        return host.match.home.secret, msgspec.json.encode(host.match.invitation.message)


def _signed(body: bytes) -> bytes:
    return readable_file(
        Signed.write_bytes(_honest_invitation()[0], NO_MATCH, zlib.compress(body, 1))
    ).encode()


def _padded_invitation(spaces: int) -> bytes:
    return _signed(_honest_invitation()[1] + b" " * spaces)


def _invitation(field: str, value: str) -> bytes:
    """A well-signed invitation whose pack has this JSON for one of its fields."""
    message = json.loads(_honest_invitation()[1])
    *parents, last = field.split(".")
    holder = message["terms"]["pack"]
    for key in parents:
        holder = holder[int(key) if key.isdigit() else key]
    holder[last] = "HERE"
    return _signed(json.dumps(message).replace('"HERE"', value).encode())


def _nested_data(depth: int) -> bytes:
    return _invitation("data", '{"a":' * depth + "0" + "}" * depth)


def _values(count: int) -> bytes:
    return _invitation("data", '{"a":[' + "{}," * count + "0]}")


def _columns(count: int) -> bytes:
    return _invitation("map.grid.sheets.0.columns", str(count))


def _picture(name: str) -> bytes:
    return _invitation("units.0.image", json.dumps(name))


def _nested_zips(depth: int) -> bytes:
    data = _padded_invitation(0)
    for _ in range(depth):
        data = write_archive({"inner.zip": data})
    return data


def _nested_mail(depth: int) -> bytes:
    headers = b"From: a@example.org\n" + b"Content-Type: message/rfc822\n\n" * depth
    return headers + b"Content-Type: text/plain\n\n" + _padded_invitation(0)


_VASSAL = {
    "zip bomb in a log": Limit(_padded_log, 100 * MB, MB, "larger than"),
    "zip bomb in a module": Limit(_padded_module, 100 * MB, MB, "larger than"),
    "millions of commands": Limit(_commands, 8 * MB, 1000, "commands"),
    "millions of elements": Limit(_elements, 3 * MB, 10, "elements"),
    "900,000 elements": Limit(_elements, 900_000, 1000, "elements"),
    "XML entities": Limit(_entities, 12, 0, "cannot be read"),
    "deep XML": Limit(_nested_elements, 50_000, 50, "damaged"),
    "deep traits": Limit(_traits, 100_000, 200, "2,000 traits"),
    "huge image": Limit(_image, 2**31, 20_000, "pixels"),
    "../ name": Limit(_member, "../../notes", "docs/notes", "leads out"),
    "unknown header": Limit(_header, b"!VOXZ", b"!VCSK", "!VOXZ"),
}
_TURNS = {
    "decompression bomb": Limit(_padded_invitation, 200 * MB, MB, "larger than"),
    "deep message": Limit(_nested_data, 500_000, 2, "cannot read"),
    "deep pack": Limit(_nested_data, 100, 10, "nested"),
    "five million values": Limit(_values, 5_000_000, 10, "larger than"),
    "a million values": Limit(_values, 1_000_000, 1000, "too large"),
    "a trillion hexes": Limit(_columns, 10**12, 20, "too large"),
    "../ picture": Limit(_picture, "../../tank.png", "images/tank.png", "inside the pack"),
    "zip bomb in mail": Limit(_padded_mail, 100 * MB, 1000, "48 MB"),
    "zips in zips": Limit(_nested_zips, 100, 10, "deep"),
    "mail in mail": Limit(_nested_mail, 100_000, 10, "deep"),
}
_SHEETS = {"zip bomb in a workbook": Limit(_padded_workbook, 100 * MB, 1000, "unpack")}

LIMITS = {
    name: (command, file, limit)
    for command, file, limits in (
        (["inspect"], "file", _VASSAL),
        (["receive"], "file", _TURNS),
        (["export", "vassal"], "units.xlsx", _SHEETS),
    )
    for name, limit in limits.items()
}
"""For each: the command that reads the file, and the file's name."""
