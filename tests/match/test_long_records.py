"""A record is read and written a message at a time."""

import json
import os
import tracemalloc

import msgspec
import pytest

from pbem.errors import PbemError
from pbem.match import long_strings, record
from pbem.match.record import Record, read_record

MESSAGES = (b"short", os.urandom(20_000), b"\xff" * 9_000, b"")
RECORD = Record(1, os.urandom(30_000), MESSAGES, MESSAGES[:2])


def contents(read):
    return read.invitation, tuple(read.chain), tuple(read.others)


def test_it_is_written_as_one_json_document_would_be():
    assert RECORD.encode() == msgspec.json.format(msgspec.json.encode(RECORD), indent=1) + b"\n"


@pytest.mark.parametrize("chunk", [1, 7, 2**20])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: json.dumps(json.loads(text), sort_keys=True).encode(),
    ],
)
def test_it_is_read_however_it_was_saved(tmp_path, monkeypatch, save, chunk):
    monkeypatch.setattr(long_strings, "_CHUNK", chunk)
    (tmp_path / "record.json").write_bytes(save(RECORD.encode().decode()))
    assert contents(read_record(tmp_path / "record.json")) == contents(RECORD)


def test_an_escaped_quote_ends_no_string(tmp_path):
    long = b'"' + b"a" * 9_000 + b'\\"' + b"b" * 9_000 + b'\\\\"'
    (tmp_path / "text.json").write_bytes(b'["\\"", ' + long + b"]")
    skeleton = long_strings.Skeleton(tmp_path / "text.json", 2**20)
    quote, stand_in = json.loads(skeleton.text)
    assert (quote, skeleton.string(msgspec.convert(stand_in, bytes))) == ('"', long)


def test_only_one_long_message_is_held_at_a_time(tmp_path, monkeypatch):
    monkeypatch.setattr(record, "MOST_HELD", 2**20)
    with (tmp_path / "record.json").open("wb") as file:
        file.writelines(Record(1, b"", [bytes(300_000)] * 100).parts())
    tracemalloc.start()
    total = sum(map(len, read_record(tmp_path / "record.json").chain))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (total, peak < 5 * 2**20) == (30_000_000, True)


@pytest.mark.parametrize("chain", [[bytes(2**20)], [bytes(1000)] * 1000])
def test_what_cannot_be_held_is_refused(tmp_path, monkeypatch, chain):
    (tmp_path / "record.json").write_bytes(Record(1, b"", chain).encode())
    assert list(read_record(tmp_path / "record.json").chain) == chain
    monkeypatch.setattr(record, "MOST_HELD", 2**20)
    with pytest.raises(PbemError, match="more than 1 MB"):
        read_record(tmp_path / "record.json")


def test_damage_within_a_long_message_is_named(tmp_path):
    (tmp_path / "record.json").write_bytes(RECORD.encode().replace(b"/" * 12_000, b"?" * 12_000))
    chain = read_record(tmp_path / "record.json").chain
    assert chain[1] == MESSAGES[1]
    with pytest.raises(PbemError, match="is damaged"):
        chain[2]
