"""A dice keeper on loopback: one roll against `verify`, and receipts a second for 50 clients."""

import asyncio
import json
import os
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from benchmarks.karelia import patient_pack
from benchmarks.measuring import measure
from pbem.app.keeper_line import find_keeper
from pbem.app.rolling import get_dice
from pbem.keeper.calls import Ask, encode, read_reply
from pbem.match.draft import drafting, sign_turn
from pbem.match.home import Home
from pbem.match.identity import Identity
from pbem.match.receiving import receive
from pbem.match.self_play import SelfPlay
from pbem.protocol.keys import Secret
from pbem.protocol.receipts import Book, Request, receipt_hash

SITTINGS = 12
CLIENTS = 50
RECEIPTS_EACH = 60
STORED = 1_000_000


def run() -> None:
    with tempfile.TemporaryDirectory() as name:
        home = Home(Path(name) / "keeper")
        home.adopt(Identity.create("Keeper", "keeper@example.org", Secret()))
        with _serving(home) as url:
            _rolls(Path(name), url)
            _load("a new keeper", url)
        _fill(home)
        with _serving(home) as url:
            _load(f"with {STORED:,} stored", url)


@contextmanager
def _serving(home: Home) -> Iterator[str]:
    command = [sys.executable, "-m", "pbem", "keeper", "serve", "--port", "0", "--json"]
    environment = os.environ | {"PBEM_HOME": str(home.folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as keeper:
        try:
            assert keeper.stdout
            yield json.loads(keeper.stdout.readline())["url"]
        finally:
            keeper.terminate()


def _rolls(folder: Path, url: str) -> None:
    """Whole commands in a Karelia campaign: each roll of some sittings, and the check of their files."""
    rolls, checks, keeper = [], [], (find_keeper(folder, url), get_dice)
    with closing(SelfPlay(folder, patient_pack(), "1", options={"volleys": "off"}, keeper=keeper)) as players:
        while len(checks) < SITTINGS:
            writer, reader, has_rolled = players.writer, players.homes[players.reader.seat], False
            while True:
                with drafting(writer) as draft:
                    draft.play_auto()
                if not draft.needs_dice:
                    break
                rolls.append(measure("roll", home=writer.home.folder).seconds)
                has_rolled = True
            sign_turn(writer)
            (file,) = writer.outbox()
            writer.mark_sent(file)
            if has_rolled:
                (folder / file.name).write_text(file.text)
                checks.append(measure("verify", folder / file.name, home=reader.folder).seconds)
            receive(reader, [file.text])
    print(f"`roll`, median of {len(rolls)}: {median(rolls):.3f} s")
    print(
        f"`verify` of a sitting, median of {len(checks)}: {median(checks):.3f} s   aim: no less than a roll"
    )


def _load(title: str, url: str) -> None:
    async def all_clients() -> None:
        await asyncio.gather(*(_client(urlsplit(url).port or 0, number) for number in range(CLIENTS)))

    began = time.perf_counter()
    asyncio.run(all_clients())
    rate = CLIENTS * RECEIPTS_EACH / (time.perf_counter() - began)
    print(f"{title}: {rate:,.0f} receipts a second to {CLIENTS} clients   aim 300", flush=True)


async def _client(port: int, client: int) -> None:
    """One match's rolls, a connection to each, as from behind a proxy."""
    secret, last = Secret(), b""
    book = Book(os.urandom(32), secret.keys.signing, os.urandom(32))
    for number in range(1, RECEIPTS_EACH + 1):
        request = Request.write(secret, book, 0, number, number, os.urandom(32), receipt_hash(last))
        call = encode(Ask(request.data, last))
        head = (
            f"POST / HTTP/1.1\r\nHost: k\r\nX-Forwarded-For: client-{client}\r\nContent-Length: {len(call)}"
        )
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"{head}\r\n\r\n".encode() + call)
        reply = read_reply((await reader.read()).partition(b"\r\n\r\n")[2])
        writer.close()
        assert reply and not reply.refused, reply
        (last,) = reply.receipts


def _fill(home: Home) -> None:
    """Rows of a receipt's size, 200 to a book. Nobody asks for them, so they are not signed."""
    with closing(sqlite3.connect(home.folder / "keeper" / "receipts.sqlite")) as store, store:
        books = [os.urandom(32) for _ in range(STORED // 200)]
        rows = ((book, number, os.urandom(338)) for number in range(1, 201) for book in books)
        store.execute("PRAGMA cache_size = -200000")
        store.executemany("INSERT INTO receipts VALUES (?, ?, ?)", rows)
    os.sync()  # Or the keeper's writes would wait behind these.
    print(f"The store now takes {(home.folder / 'keeper' / 'receipts.sqlite').stat().st_size / 1e6:,.0f} MB.")
