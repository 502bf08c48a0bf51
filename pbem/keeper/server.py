"""A keeper on HTTP."""

import asyncio
import ipaddress
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from uvicorn.protocols.http.h11_impl import H11Protocol

from pbem.errors import TryAgain
from pbem.keeper.calls import LARGEST_CALL, Call, Reason, Reply, encode, read_call
from pbem.keeper.service import TOO_OFTEN, Service

MOST_CONNECTIONS = 500
CONNECTION_SECONDS = 10.0

_STATUS: dict[Reason | None, int] = {
    None: 200,
    "malformed": 400,
    "forged": 403,
    "out-of-order": 409,
    "taken": 409,
    "too-large": 413,
    "busy": 429,
    "stopped": 503,
    "full": 507,
}
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff", "Connection": "close"}


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=MOST_CONNECTIONS)
    except (OSError, UnicodeError, TypeError) as error:
        raise TryAgain(
            f"Cannot listen on {host!r}, port {port}: {getattr(error, 'strerror', None) or error}.",
            "Check the host, choose another port, or stop the program that has this one.",
        ) from error


class Server:
    def __init__(self, service: Service, listener: socket.socket) -> None:
        self._service, self._listener = service, listener
        self._waiting: list[tuple[Call, str, asyncio.Future[Reply]]] = []
        self._writing = asyncio.Lock()
        routes = [Route("/{path:path}", self._about), Route("/{path:path}", self._call, methods=["POST"])]
        config = uvicorn.Config(
            Starlette(routes=routes),
            http=_BriefConnection,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            limit_concurrency=MOST_CONNECTIONS,
            backlog=MOST_CONNECTIONS,
            h11_max_incomplete_event_size=2 * LARGEST_CALL,
            # Only a proxy on this computer is believed about who is calling.
            forwarded_allow_ips=["127.0.0.1", "::1"],
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Serve until interrupted."""
        self._server.run([self._listener])

    @contextmanager
    def in_background(self) -> Iterator[None]:
        thread = threading.Thread(target=self.run, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._server.should_exit = True
            thread.join()

    async def _about(self, _: Request) -> Response:
        name, keys = self._service.name, self._service.keys
        text = f"This is the pbem dice keeper of {name}.\nIts fingerprint is {keys.fingerprint}.\n"
        return PlainTextResponse(text, headers=_HEADERS)

    async def _call(self, request: Request) -> Response:
        caller = _caller(request)
        call = read_call(await _body(request)) if self._service.admits(caller) else TOO_OFTEN
        reply = call if isinstance(call, Reply) else await self._answer(call, caller)
        return Response(encode(reply), _STATUS[reply.refused], _HEADERS, "application/json")

    async def _answer(self, call: Call, caller: str) -> Reply:
        """The calls that come while the disk is busy are answered together, for one write."""
        reply: asyncio.Future[Reply] = asyncio.get_running_loop().create_future()
        self._waiting.append((call, caller, reply))
        async with self._writing:
            if not reply.done():
                batch, self._waiting = self._waiting, []
                replies = await asyncio.to_thread(self._service.answer, [entry[:2] for entry in batch])
                for (_, _, future), answer in zip(batch, replies, strict=True):
                    future.set_result(answer)
        return reply.result()


class _BriefConnection(H11Protocol):
    """Hangs up on a caller who is slow, and so holds a place that others need."""

    def connection_made(self, transport: Any) -> None:
        super().connection_made(transport)
        self._deadline = self.loop.call_later(CONNECTION_SECONDS, transport.abort)

    def connection_lost(self, exc: Exception | None) -> None:
        self._deadline.cancel()
        super().connection_lost(exc)


async def _body(request: Request) -> bytes:
    """Up to just past the largest call."""
    body = b""
    with suppress(ClientDisconnect):
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_CALL:
                break
    return body


def _caller(request: Request) -> str:
    """One IPv6 subscriber has a whole /64."""
    host = request.client.host if request.client else ""
    try:
        address = ipaddress.IPv6Address(host)
    except ValueError:
        return host[:64]
    return str(address.ipv4_mapped or address.packed[:8].hex())
