"""Writing an Outlook `.msg`: a compound file of 512-byte sectors, with small streams in 64-byte ones."""

import struct

END, FREE, TABLE = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD


def text(id, words):
    return {f"__substg1.0_{id}001F": words.encode("utf-16-le")}


def attachment(data):
    """Bytes, or the properties of a message."""
    kind = "000D" if isinstance(data, dict) else "0102"
    return {"__attach_version1.0_#00000000": {f"__substg1.0_3701{kind}": data}}


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.table = size, bytearray(), []

    def add(self, data):
        first, count = len(self.table), -(-len(data) // self.size)
        self.data += data.ljust(count * self.size, b"\0")
        self.table += [*range(first + 1, first + count), END] if count else []
        return first if count else END

    def packed_table(self, least=0):
        return struct.pack(f"<{len(self.table)}I", *self.table).ljust(least, b"\xff")


def compound_file(tree):
    large, small, entries = _Sectors(512), _Sectors(64), [["Root Entry", 5, FREE, FREE, END, 0]]

    def add(parent, children):
        before = None
        for name, value in sorted(children.items(), key=lambda child: (len(child[0]), child[0].upper())):
            entry = [name, 1 if isinstance(value, dict) else 2, FREE, FREE, 0, 0]
            (before or parent)[2 if before else 3] = len(entries)
            entries.append(before := entry)
            if isinstance(value, dict):
                add(entry, value)
            else:
                entry[4:] = (small if len(value) < 4096 else large).add(value), len(value)

    add(entries[0], tree)
    entries[0][4:] = large.add(bytes(small.data)), len(small.data)
    small_tables = -(-len(small.table) // 128)
    small_table = large.add(small.packed_table(512 * small_tables))
    directory = large.add(b"".join(_entry(*entry) for entry in entries))
    tables = range(len(large.table), len(large.table) + len(large.table) // 127 + 1)
    large.table += [TABLE] * len(tables)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack(
        "<16x5H10x8I", 62, 3, 0xFFFE, 9, 6, len(tables), directory, 0, 4096, small_table, small_tables, END, 0
    )
    header += struct.pack(f"<{len(tables)}I", *tables)
    return header.ljust(512, b"\xff") + large.data + large.packed_table(512 * len(tables))


def _entry(name, kind, sibling, child, start, size):
    encoded = name.encode("utf-16-le")
    return struct.pack(
        "<64sH2B3I36xIQ", encoded, len(encoded) + 2, kind, 1, FREE, sibling, child, start, size
    )
