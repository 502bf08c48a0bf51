"""The page can sign with the player's keys, so only the page itself may call it."""

import json
import signal
import subprocess
import sys
from queue import Queue
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest

from pbem.page.routes import LARGEST_BODY
from tests.needs import ROOT
from tests.players import Player


@pytest.fixture
def client(serve, tmp_path):
    return serve(Player(tmp_path, "ann"))


def test_it_listens_on_loopback_only(client):
    assert client.page.listener.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize("path", ["", "main.js", "api/matches", "fonts/OFL.txt"])
def test_nothing_is_served_without_the_token(client, path):
    token = client.address.path.strip("/")
    assert client.request("GET", f"/{token}/{path}").status == 200
    for wrong in ("", "/", f"/{token[:-1]}", f"/{token}x", f"/{token.swapcase()}", "/%C3%A4"):
        response = client.request("GET", f"{wrong}/{path}")
        assert response.status == 403
        assert token.encode() not in response.data


def test_each_start_has_a_fresh_token(serve, tmp_path):
    ann = Player(tmp_path, "ann")
    first, second = serve(ann), serve(ann)
    assert second.request("GET", first.address.path).status == 403
    assert second.request("GET", second.address.path).status == 200


def test_another_host_is_refused(client):
    port = client.address.port
    hosts = {f"127.0.0.1:{port}": 200, f"example.org:{port}": 403, "127.0.0.1": 403, "": 403}
    assert {h: client.request("GET", client.address.path, headers={"Host": h}).status for h in hosts} == hosts


@pytest.mark.parametrize(("method", "path", "with_none"), [("GET", "matches", 200), ("POST", "uploads", 403)])
def test_another_origin_is_refused(client, method, path, with_none):
    path = f"{client.address.path}api/{path}"
    origins = {client.origin: 200, "http://example.org": 403, "http://127.0.0.1": 403, "null": 403}
    assert {o: client.request(method, path, headers={"Origin": o}).status for o in origins} == origins
    assert client.request(method, path).status == with_none


def test_every_reply_has_the_strict_policy(client):
    for path in ("/", client.address.path, f"{client.address.path}api/matches/none"):
        response = client.request("GET", path)
        policy = response.getheader("Content-Security-Policy")
        assert "default-src 'none'" in policy
        assert "frame-ancestors 'none'" in policy
        assert not any(word in policy for word in ("unsafe", "http", "*"))
        assert response.getheader("X-Content-Type-Options") == "nosniff"
        assert response.getheader("Access-Control-Allow-Origin") is None


def test_the_browser_is_given_an_address_that_works_once(client, monkeypatch):
    opened = Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    client.page.show_in_browser()
    ticket = urlsplit(opened.get(timeout=30)).path
    assert client.address.path.strip("/") not in ticket
    assert client.request("GET", ticket).getheader("Location") == client.address.path
    assert client.request("GET", ticket).status == 403


@pytest.mark.parametrize("path", ["../server.py", "%2e%2e/server.py", "fonts/../starter/pack.toml"])
def test_no_file_outside_the_page_is_served(client, path):
    assert client.request("GET", client.address.path + path).status == 404


def test_an_error_says_what_to_do_and_names_no_command(client):
    response = client.call("GET", "/matches/nothing")
    assert response.status == 400
    assert json.loads(response.data)["error"] == {
        "reason": "no-match",
        "message": "You have no match called 'nothing'.",
        "next": [{"words": "See your matches.", "action": "STATUS", "subject": ""}],
    }


def test_a_body_past_the_limit_is_refused(client):
    assert client.call("GET", "/matches", b" " * LARGEST_BODY).status == 200
    assert b"too-large" in client.call("GET", "/matches", b" " * (LARGEST_BODY + 1)).data


def test_an_upload_cannot_choose_its_folder(client):
    uploads = client.page.window.uploads
    plain, climbing = (
        uploads.path(json.loads(client.call("POST", f"/uploads?name={name}", b"x").data))
        for name in ("turn.pbem", "../../turn.pbem")
    )
    assert climbing.name == "turn.pbem"
    assert climbing.parents[1] == plain.parents[1]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_the_command_gives_its_address_and_keeps_running(tmp_path):
    ann = Player(tmp_path, "ann", init=False)
    command = [sys.executable, "-m", "pbem", "open", "--no-browser", "--json"]
    with subprocess.Popen(command, env=ann.environment, cwd=ROOT, stdout=subprocess.PIPE) as process:
        try:
            url = json.loads(process.stdout.readline())["url"]
            with build_opener(ProxyHandler({})).open(url, timeout=60) as response:
                assert b"<title>pbem</title>" in response.read()
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
