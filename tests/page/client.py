"""Calling the page's API as its scripts do, with no browser."""

import json
from contextlib import ExitStack, closing
from http.client import HTTPConnection
from urllib.parse import quote, urlsplit

import pytest

from pbem.page.server import Page


class Client:
    def __init__(self, page):
        self.page, self.address = page, urlsplit(page.url)
        self.origin = f"http://{self.address.netloc}"

    def request(self, method, path, body=None, headers=None):
        """`path` is the whole of it, with any token. The response has its bytes as `data`."""
        with closing(HTTPConnection(self.address.netloc, timeout=60)) as connection:
            connection.request(method, path, body, headers or {})
            response = connection.getresponse()
            response.data = response.read()
        return response

    def call(self, method, path, body=None):
        return self.request(method, f"{self.address.path}api{path}", body, {"Origin": self.origin})

    def get(self, path):
        return _answer(self.call("GET", path))

    def post(self, path, /, **body):
        return _answer(self.call("POST", path, json.dumps(body)))

    def refused(self, path, /, **body):
        """The error of a POST that must fail."""
        response = self.call("POST", path, json.dumps(body))
        assert response.status in (400, 503), response.data
        return json.loads(response.data)["error"]

    def upload(self, file):
        return _answer(self.call("POST", f"/uploads?name={quote(file.name)}", file.read_bytes()))


def _answer(response):
    assert response.status == 200, response.data
    return json.loads(response.data)


@pytest.fixture
def serve():
    """`serve(player)` serves that player's home until the test ends, and gives a `Client`."""
    with ExitStack() as stack:
        yield lambda player, **options: Client(
            stack.enter_context(Page(player.folder, **options).in_background())
        )
