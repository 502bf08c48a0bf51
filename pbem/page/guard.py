"""Who may call the page, which can sign with the player's keys, and what the browser may do with it."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"

_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = (
    "This is not the address of a page that is open. Start pbem again, and use the address that it gives.\n"
)


class Guard:
    """Lets in only the page itself, which lives under a path that is a fresh secret.

    A cookie would go to every other port of this computer too, and so is not used.
    """

    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self._app, self._token = app, token
        self._host = f"{LOOPBACK}:{port}"
        self._ticket = ""
        self.calls = 0
        """How many it has let in."""
        self.origin = f"http://{self._host}"

    def new_ticket(self) -> str:
        """An address that leads to the page once. Other users can read a browser's command line."""
        self._ticket = secrets.token_urlsafe(24)
        return f"{self.origin}/{self._ticket}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        await self._choose(scope)(scope, receive, send_with_headers)

    def _choose(self, scope: Scope) -> ASGIApp:
        key = scope["path"].removeprefix("/").partition("/")[0]
        if self._is_from_here(scope):
            if _is_secret(key, self._token):
                self.calls += 1
                return self._app
            if self._ticket and _is_secret(key, self._ticket):
                self._ticket = ""
                return RedirectResponse(f"/{self._token}/", 303)
        return PlainTextResponse(_REFUSAL, 403)

    def _is_from_here(self, scope: Scope) -> bool:
        """Another site's page gives its own Origin or, if it has its name resolve to here, its own Host."""
        headers = Headers(scope=scope)
        origins = headers.getlist("origin")
        may_have_none = scope["method"] in ("GET", "HEAD") and not origins
        return headers.getlist("host") == [self._host] and (may_have_none or origins == [self.origin])


def _is_secret(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode("utf-8", "replace"), secret.encode())
