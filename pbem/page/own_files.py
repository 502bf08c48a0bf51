"""The page's own scripts, styles and fonts."""

from importlib.resources import files
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pbem.resources import ASSETS

_FOLDERS = {
    "": Path(__file__).with_name("static"),
    "fonts": ASSETS / "fonts",
    "mapview": Path(str(files("exporters.mapview"))),
}
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".ttf": "font/ttf",
    ".txt": "text/plain",
}
"""The system is not asked: Windows' registry may give a type that the browser would refuse."""


def own_files() -> Route:
    """An address is looked up in a list, and never made into a path."""
    listed = {
        Path(prefix, path.relative_to(folder)).as_posix(): path
        for prefix, folder in _FOLDERS.items()
        for path in folder.rglob("*")
        if path.suffix in _TYPES
    }

    async def send(request: Request) -> Response:
        path = listed.get(request.path_params["name"] or "index.html")
        if path is None:
            raise HTTPException(404)
        return Response(path.read_bytes(), media_type=_TYPES[path.suffix])  # Quicker than a thread would be.

    return Route("/{name:path}", send)
