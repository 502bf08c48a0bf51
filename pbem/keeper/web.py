"""The line to a keeper that has a URL. It speaks through h11, which loads far sooner than `http.client`."""

import socket
import time
from collections.abc import Iterator
from urllib.parse import SplitResult, urlsplit

import h11

from pbem.keeper.addresses import checked_url
from pbem.keeper.calls import LARGEST_REPLY
from pbem.keeper.client import KeeperSilent

SECONDS = 8.0

_JSON = b"application/json"


def call_by_url(url: str, call: bytes) -> Iterator[bytes]:
    """It follows no redirect, and gives up on a reply that is too long or too slow."""
    try:
        yield _post(urlsplit(checked_url(url)), call)
    except (OSError, h11.ProtocolError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or f"{error!s:.100}" or type(error).__name__
        raise KeeperSilent(
            f"The dice keeper at {url} cannot be reached ({' '.join(why.split())}).", "Try again later."
        ) from error


def _post(url: SplitResult, call: bytes) -> bytes:
    http, body = h11.Connection(h11.CLIENT), b""
    headers = [
        (b"Host", url.netloc.encode()),
        (b"Content-Type", _JSON),
        (b"Content-Length", b"%d" % len(call)),
    ]
    request = h11.Request(method="POST", target=url.path or "/", headers=headers)
    with _connect(url) as line:
        line.sendall(http.send(request) + http.send(h11.Data(call)))
        for event in _events(http, line):
            if isinstance(event, h11.Response) and dict(event.headers).get(b"content-type") != _JSON:
                raise ConnectionError(f"it is no keeper that answers, with status {event.status_code}")
            if isinstance(event, h11.Data):
                body += event.data
            if len(body) > LARGEST_REPLY:
                break
    return body


def _connect(url: SplitResult) -> socket.socket:
    is_secure = url.scheme == "https"
    line = socket.create_connection((url.hostname, url.port or (443 if is_secure else 80)), SECONDS)
    if not is_secure:
        return line

    import ssl

    return ssl.create_default_context().wrap_socket(line, server_hostname=url.hostname)


def _events(http: h11.Connection, line: socket.socket) -> Iterator[object]:
    """Those of one reply. A socket's own timeout would start again with every byte."""
    deadline = time.monotonic() + SECONDS
    while not isinstance(event := http.next_event(), h11.EndOfMessage | h11.ConnectionClosed):
        if event is not h11.NEED_DATA:
            yield event
        elif (left := deadline - time.monotonic()) > 0:
            line.settimeout(left)
            http.receive_data(line.recv(2**16))
        else:
            raise TimeoutError("timed out")
