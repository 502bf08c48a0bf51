"""The page's server, on a free port of the loopback interface."""

import secrets
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import sleep

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount, Route

from pbem.page import (
    arrivals,
    audit,
    board,
    cards,
    desk,
    desktop,
    disputes,
    editor,
    editor_play,
    games,
    identity,
    inviting,
    mail,
    matches,
    refereeing,
    reminding,
    sending,
    standings,
    vassal,
)
from pbem.page.guard import LOOPBACK, Guard
from pbem.page.own_files import own_files
from pbem.page.routes import take_upload
from pbem.page.window import Window

_API = (
    arrivals.routes,
    audit.routes,
    board.routes,
    cards.routes,
    desk.routes,
    desktop.routes,
    disputes.routes,
    editor.routes,
    editor_play.routes,
    games.routes,
    identity.routes,
    inviting.routes,
    mail.routes,
    matches.routes,
    refereeing.routes,
    reminding.routes,
    sending.routes,
    standings.routes,
    vassal.routes,
)
_PATIENCE = 5
"""Seconds that calls in progress get, once the server is told to stop."""
CLOSED_AFTER = 300
"""Seconds without a call that show that no tab is left. A hidden one calls about once a minute."""


class Page:
    """It listens from the moment that it is made."""

    def __init__(self, home: Path | None = None, first_file: Path | None = None) -> None:
        self.window = Window(home, first_file)
        self.listener = socket.create_server((LOOPBACK, 0))
        # Connections inherit this. Without it, an answer's body waits 40 ms for a reply to its head.
        self.listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        token = secrets.token_urlsafe(24)
        self._guard = Guard(_application(self.window, token), self.listener.getsockname()[1], token)
        self.url = f"{self._guard.origin}/{token}/"
        config = uvicorn.Config(
            self._guard,
            http="h11",
            ws="none",
            lifespan="off",
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_PATIENCE,
        )
        self._server = uvicorn.Server(config)

    def show_in_browser(self) -> None:
        """In a thread, since some browsers' commands do not return until the browser closes."""
        threading.Thread(target=webbrowser.open, args=[self._guard.new_ticket()], daemon=True).start()

    def stop_when_closed(self) -> None:
        """For a page that has no terminal to be stopped from."""

        def wait() -> None:
            seen, quiet = 0, 0
            while quiet < 10:  # Looks are counted, and not seconds, since the computer may sleep.
                sleep(CLOSED_AFTER / 10)
                seen, quiet = self._guard.calls, quiet + 1 if seen == self._guard.calls else 0
            self._server.should_exit = True

        threading.Thread(target=wait, daemon=True).start()

    def run(self) -> None:
        """Serve until interrupted."""
        with closing(self.window):
            self.window.keep_watch()
            self._server.run([self.listener])

    @contextmanager
    def in_background(self) -> Iterator["Page"]:
        thread = threading.Thread(target=self.run, daemon=True)
        thread.start()
        try:
            yield self
        finally:
            self._server.should_exit = True
            thread.join()


def _application(window: Window, token: str) -> Starlette:
    api = [Route("/uploads", take_upload, methods=["POST"]), *(route for routes in _API for route in routes)]
    parts = [Mount("/api", routes=api), own_files()]
    application = Starlette(routes=[Mount(f"/{token}", routes=parts)])
    application.state.window = window
    return application
