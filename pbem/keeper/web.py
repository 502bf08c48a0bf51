"""The line to a keeper that has a URL."""

import socket
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from urllib.parse import SplitResult, urlsplit

from pbem.keeper.addresses import checked_url
from pbem.keeper.calls import LARGEST_REPLY
from pbem.keeper.client import KeeperSilent

SECONDS = 8.0


def call_by_url(url: str, call: bytes) -> Iterator[bytes]:
    """It follows no redirect, and gives up on a reply that is too long or too slow."""
    try:
        yield _post(urlsplit(checked_url(url)), call)
    except (OSError, HTTPException, UnicodeError) as error:
        why = getattr(error, "strerror", None) or f"{error!s:.100}" or type(error).__name__
        raise KeeperSilent(
            f"The dice keeper at {url} cannot be reached ({' '.join(why.split())}).", "Try again later."
        ) from error


def _post(url: SplitResult, call: bytes) -> bytes:
    kind = HTTPSConnection if url.scheme == "https" else HTTPConnection
    with closing(kind(url.hostname or "", url.port, timeout=SECONDS)) as connection:
        connection.connect()
        with _hanging_up(connection.sock):
            connection.request("POST", url.path or "/", call, {"Content-Type": "application/json"})
            response = connection.getresponse()
            if response.getheader("Content-Type") != "application/json":
                raise HTTPException(f"it is no keeper that answers, with status {response.status}")
            return response.read(LARGEST_REPLY + 1)


@contextmanager
def _hanging_up(line: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with every byte."""

    def hang_up() -> None:
        with suppress(OSError):
            line.shutdown(socket.SHUT_RDWR)

    timer = threading.Timer(SECONDS, hang_up)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
