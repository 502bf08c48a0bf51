"""How a module adds to the page's API.

    routes = Routes()

    @routes.post("/matches/{match}/undo")
    def undo(call: Call) -> object:
        return {"undone": playing.undo(call.match, call.body(Undo).number)}

A handler runs in a thread of its own. It gives a `File`, or anything that msgspec can write as JSON, and
a `PbemError` that it raises becomes the standard error reply. `server.py` lists every module's routes.
"""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar
from urllib.parse import quote

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbem.app.homes import Home, Match
from pbem.app.kept_files import keep_module
from pbem.app.overview import check_unchanged, match_named
from pbem.errors import PbemError, TryAgain, WrongUsage
from pbem.page.window import Window
from pbem.page.wording import error_json, explained

T = TypeVar("T")

LARGEST_BODY = 8 * 2**20


@dataclass(frozen=True)
class File:
    """A picture, or with a `name` a download."""

    data: bytes
    media_type: str = "application/octet-stream"
    name: str = ""
    lasting: bool = False
    """Its address will never give other bytes, so the browser may keep it."""

    @classmethod
    def written_by(cls, write: Callable[[Path], Path]) -> "File":
        """The download of what a function writes into a folder."""
        with tempfile.TemporaryDirectory(prefix="pbem-") as folder:
            path = write(Path(folder))
            return cls(path.read_bytes(), name=path.name)


@dataclass
class Call:
    window: Window
    params: Mapping[str, str]
    """What stands for each `{name}` of the route's path."""
    query: Mapping[str, str]
    data: bytes

    @property
    def home(self) -> Home:
        return self.window.home

    @cached_property
    def match(self) -> Match:
        """The path's `{match}`. With `?seen=VERSION`, it is refused if it has changed since."""
        found = match_named(self.home, self.params["match"])
        if "seen" in self.query:
            check_unchanged(found, self.query["seen"])
        return found

    def upload(self, id: str) -> Path:
        return self.window.uploads.path(id)

    def uploads(self, ids: str) -> list[Path]:
        """Those of one field, which must have at least one."""
        return [self.upload(id) for id in ids.split() or [""]]

    def module(self, id: str, extensions: str) -> Path:
        """An uploaded module, kept in the home with its extensions where VASSAL looks for them."""
        return keep_module(self.home, self.upload(id), self.window.uploads.named(extensions))

    def body(self, type: type[T]) -> T:
        try:
            return msgspec.json.decode(self.data or b"{}", type=type)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            raise WrongUsage(f"The request cannot be read: {error}.", "Reload the page.") from None


Handler = Callable[[Call], object]
H = TypeVar("H", bound=Handler)


class Routes(list[Route]):
    def get(self, path: str) -> Callable[[H], H]:
        """For a call that changes nothing."""
        return self._adding(path, "GET")

    def post(self, path: str) -> Callable[[H], H]:
        return self._adding(path, "POST")

    def _adding(self, path: str, method: str) -> Callable[[H], H]:
        def add(handler: H) -> H:
            async def endpoint(request: Request) -> Response:
                window: Window = request.app.state.window
                try:
                    call = Call(window, request.path_params, request.query_params, await _body(request))
                    return await run_in_threadpool(lambda: _reply(handler(call)))
                except Exception as error:
                    return _refusal(window, error)

            self.append(Route(path, endpoint, methods=[method]))
            return handler

        return add


async def take_upload(request: Request) -> Response:
    """The one call whose body is a file, and may be too large to hold in memory."""
    window: Window = request.app.state.window
    try:
        return _reply(await window.uploads.add(request.query_params.get("name", ""), request.stream()))
    except Exception as error:
        return _refusal(window, error)


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_BODY:
            problem = f"That is more than {LARGEST_BODY // 2**20} MB of text."
            raise PbemError(problem, "Shorten it.", reason="too-large")
    return bytes(body)


def _reply(answer: object, status: int = 200) -> Response:
    if not isinstance(answer, File):
        return Response(msgspec.json.encode(answer), status, media_type="application/json")
    headers = {"Cache-Control": "private, max-age=86400, immutable"} if answer.lasting else {}
    if answer.name:
        headers["Content-Disposition"] = f"attachment; filename*=UTF-8''{quote(answer.name, safe='')}"
    return Response(answer.data, status, headers, answer.media_type)


def _refusal(window: Window, raised: Exception) -> Response:
    error = explained(raised)
    status = 500 if error.reason == "internal" else 503 if isinstance(error, TryAgain) else 400
    return _reply({"error": error_json(error, window.uploads.without_folders)}, status)
