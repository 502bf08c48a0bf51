"""The text form of a file, which survives being pasted, quoted and rewrapped."""

import base64
import hashlib
import re

from pbem.protocol.faults import ASK_AGAIN, BadFile

BEGIN = "-----BEGIN PBEM TURN-----"
END = "-----END PBEM TURN-----"
LARGEST_FILE = 24 * 2**20

_CHECKSUM = 8
_WIDTH = 64
# Mail programs wrap lines anywhere and turn dashes into other dashes, so only the words are looked for.
_MARKER = re.compile(r"(BEGIN|END)[\s>|]{1,80}PBEM[\s>|]{1,80}TURN")
_NOT_BASE64 = re.compile(r"[^A-Za-z0-9+/]+")


def armour(data: bytes) -> str:
    text = base64.b64encode(data + _checksum(data)).decode()
    lines = (text[start : start + _WIDTH] for start in range(0, len(text), _WIDTH))
    return "\n".join((BEGIN, *lines, END, ""))


def find_armour(text: str) -> list[str]:
    """Every block in `text`, tidied. One that was cut short is returned too, so that it can be reported."""
    markers = list(_MARKER.finditer(text))
    ends = [marker.start() for marker in markers[1:]] + [len(text)]
    return [
        f"{BEGIN}\n{_NOT_BASE64.sub('', text[marker.end() : end])}\n{END}\n"
        for marker, end in zip(markers, ends, strict=False)
        if marker[1] == "BEGIN"
    ]


def unarmour(text: str) -> bytes:
    """The bytes of the first block in `text`."""
    if len(text) > LARGEST_FILE:
        raise BadFile(
            f"The file is larger than {LARGEST_FILE // 2**20} MB, which no turn is.",
            "Check that it is the file that you meant.",
            reason="too-large",
        )
    blocks = find_armour(text)
    if not blocks:
        raise BadFile("This is not a turn file.", f"A turn file has a line {BEGIN}.", reason="not-a-turn")
    letters = blocks[0].split("\n")[1]
    data = b"" if len(letters) % 4 == 1 else base64.b64decode(letters + "==")
    data, checksum = data[:-_CHECKSUM], data[-_CHECKSUM:]
    if checksum != _checksum(data):
        raise BadFile(
            "The file was damaged or cut short on its way: its checksum does not fit.",
            "If you pasted it, copy it again from its BEGIN line to its END line. Otherwise:" + ASK_AGAIN,
            reason="damaged",
        )
    return data


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_CHECKSUM]
