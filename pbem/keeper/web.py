"""The line to a keeper that has a URL.

It speaks HTTP/1.0, whose reply is all that comes before the line closes. Loading an HTTP library would
add a twentieth to every roll, and nothing in a reply is believed but what the keeper has signed.
"""

import re
import socket
import time
from collections.abc import Iterator
from urllib.parse import SplitResult, urlsplit

from pbem.keeper.addresses import checked_url
from pbem.keeper.calls import LARGEST_REPLY
from pbem.keeper.client import KeeperSilent

SECONDS = 8.0

_LARGEST_HEAD = 2**16


def call_by_url(url: str, call: bytes) -> Iterator[bytes]:
    """It follows no redirect, and gives up on a reply that is too long or too slow."""
    try:
        yield _post(urlsplit(checked_url(url)), call)
    except (OSError, UnicodeError) as error:
        why = getattr(error, "strerror", None) or f"{error!s:.100}" or type(error).__name__
        raise KeeperSilent(
            f"The dice keeper at {url} cannot be reached ({' '.join(why.split())}).", "Try again later."
        ) from error


def _post(url: SplitResult, call: bytes) -> bytes:
    request = (
        f"POST {url.path or '/'} HTTP/1.0\r\nHost: {url.netloc}\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(call)}\r\n\r\n"
    )
    with _connect(url) as line:
        line.sendall(request.encode() + call)
        head, _, body = _reply(line).partition(b"\r\n\r\n")
    if b"\r\ncontent-type:application/json" not in head.lower().replace(b" ", b""):
        status = re.match(rb"HTTP/\S+ (\d{3})", head)
        how = f", with status {status[1].decode()}" if status else ""
        raise ConnectionError(f"it is no keeper that answers{how}" if head else "it hung up")
    return body


def _connect(url: SplitResult) -> socket.socket:
    is_secure, host = url.scheme == "https", url.hostname or ""
    line = socket.create_connection((host, url.port or (443 if is_secure else 80)), SECONDS)
    if not is_secure:
        return line

    import ssl

    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT).wrap_socket(line, server_hostname=host)


def _reply(line: socket.socket) -> bytes:
    """A socket's own timeout would start again with every byte."""
    deadline, reply = time.monotonic() + SECONDS, b""
    while len(reply) <= _LARGEST_HEAD + LARGEST_REPLY:
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError("timed out")
        line.settimeout(left)
        if not (part := line.recv(2**16)):
            break
        reply += part
    return reply
