"""The keeper's server and its client, on loopback."""

import socket
import ssl
import threading
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.client import HTTPConnection

import pytest

from pbem.errors import PbemError, TryAgain
from pbem.keeper import client, server, web
from pbem.keeper.addresses import checked_url
from pbem.keeper.calls import LARGEST_CALL, LARGEST_REPLY, Card, Reply, encode, read_call
from pbem.protocol.messages import Keeper
from pbem.protocol.receipts import Count, Receipt, Request
from tests.keeper.callers import KEEPER, STRANGER, Keeping, asking, book, checking
from tests.mail.servers import write_certificate

HOST = "127.0.0.1"


@pytest.fixture
def serve(tmp_path):
    with ExitStack() as running:

        def serve(**limits):
            listener = server.listen(HOST, 0)
            running.enter_context(
                server.Server(Keeping(tmp_path / "keeper", **limits), listener).in_background()
            )
            return listener.getsockname()[1]

        yield serve


def status(port, body, method="POST", **headers):
    connection = HTTPConnection(HOST, port, timeout=30)
    connection.request(method, "/", body, {name.replace("_", "-"): v for name, v in headers.items()})
    return connection.getresponse().status


def line_to(port, scheme="http"):
    return partial(web.call_by_url, f"{scheme}://{HOST}:{port}/dice/")


def test_a_player_is_introduced_gets_a_receipt_and_checks_the_count(serve):
    line = line_to(serve())
    keeper = client.introduce("there", line)
    assert keeper == Keeper("The club", KEEPER.keys, "there")
    receipt = client.ask(keeper, line, Request.parse(asking().request), b"")
    assert client.check(keeper, line, book(), 0, b"", bytes(32)).receipts == [receipt]


def test_what_is_too_large_or_no_call_is_refused(serve):
    port, call = serve(), encode(checking())
    assert status(port, call.ljust(LARGEST_CALL)) == 200
    assert status(port, call.ljust(LARGEST_CALL + 1)) == 413
    assert status(port, call[:-1]) == status(port, b"\xff" * 100) == status(port, b"[" * 4000) == 400
    assert (status(port, call, "PUT"), status(port, None, "GET")) == (405, 200)


def test_a_flood_is_refused_and_other_callers_behind_the_proxy_are_served(serve):
    port, call = serve(burst=2, calls_a_second=0.0001), encode(checking())
    flood = [status(port, call, X_Forwarded_For=f"2001:db8::{n}") for n in range(1, 4)]
    assert flood == [200, 200, 429]
    assert status(port, call, X_Forwarded_For="2001:db8:1::1") == 200


def test_a_caller_who_says_nothing_is_hung_up_on(serve, monkeypatch):
    monkeypatch.setattr(server, "CONNECTION_SECONDS", 0.1)
    with socket.create_connection((HOST, serve()), timeout=30) as silent, suppress(ConnectionResetError):
        assert silent.recv(1) == b""


@pytest.mark.parametrize("is_trusted", [True, False])
def test_https_is_used_only_with_a_trusted_certificate(tmp_path, monkeypatch, is_trusted):
    write_certificate(tmp_path)
    (pem,) = (path for path in tmp_path.iterdir() if b"CERTIFICATE" in path.read_bytes())
    (key,) = (path for path in tmp_path.iterdir() if b"PRIVATE KEY" in path.read_bytes())
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem, key)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
    with impostor(card_of, context) as line:
        if is_trusted:
            assert client.introduce("there", line).name == "The club"
        else:
            with pytest.raises(client.KeeperSilent, match="certificate"):
                client.introduce("there", line)


def test_a_port_in_use_is_named(serve):
    port = serve()
    with pytest.raises(TryAgain, match=f"port {port}"):
        server.listen(HOST, port)


@contextmanager
def impostor(respond, tls=None):
    """A server on loopback that writes whatever `respond` yields for the call."""

    def answer():
        with suppress(OSError), listener.accept()[0] as caller:
            said = b""
            while not said.endswith(b"}"):
                said += caller.recv(9999)
            for part in respond(read_call(said.partition(b"\r\n\r\n")[2])):
                caller.sendall(part)

    plain = socket.create_server((HOST, 0))
    with tls.wrap_socket(plain, server_side=True) if tls else plain as listener:
        threading.Thread(target=answer, daemon=True).start()
        yield line_to(listener.getsockname()[1], "https" if tls else "http")


def card_of(call, padding=0):
    body = encode(Reply(card=Card.write(KEEPER, "The club", call.challenge))).ljust(padding)
    return [b"HTTP/1.0 200 OK\r\nContent-Type: application/json\r\n\r\n", body]


def test_a_reply_is_capped():
    with impostor(lambda call: card_of(call, LARGEST_REPLY)) as line:
        assert client.introduce("there", line).name == "The club"
    with impostor(lambda call: card_of(call, LARGEST_REPLY + 1)) as line, pytest.raises(client.KeeperSilent):
        client.introduce("there", line)


def test_a_redirect_is_not_followed(serve):
    moved = f"HTTP/1.0 307 Moved\r\nLocation: http://{HOST}:{serve()}/\r\n\r\n".encode()
    with impostor(lambda _: [moved]) as line, pytest.raises(client.KeeperSilent, match="status 307"):
        client.introduce("there", line)


def test_a_reply_that_never_ends_is_given_up(monkeypatch):
    def drip(_):
        yield b"HTTP/1.0 200 OK\r\nX-Slow: "
        while not threading.Event().wait(0.02):
            yield b"z"

    monkeypatch.setattr(web, "SECONDS", 0.3)
    with impostor(drip) as line, pytest.raises(client.KeeperSilent):
        client.introduce("there", line)


def test_only_what_the_keeper_signed_for_this_call_is_believed():
    keeper, request = Keeper("The club", KEEPER.keys, "there"), Request.parse(asking().request)
    receipt = Receipt.write(KEEPER, request, bytes(32), 1)

    def counted(receipts=(receipt.data,), signer=KEEPER, challenge=b"c" * 32):
        reply = Reply(count=Count.write(signer, book().id, challenge, 1, 1).data, receipts=receipts)
        return client.check(keeper, lambda _: [b"junk", encode(reply)], book(), 0, b"", b"c" * 32)

    assert counted().receipts == [receipt]
    for lie in ({"receipts": ()}, {"signer": STRANGER}, {"challenge": b"old".ljust(32)}):
        with pytest.raises(client.KeeperSilent):
            counted(**lie)


@pytest.mark.parametrize(
    "url",
    [
        "ftp://dice.example",
        "https://a@dice.example",
        "https://",
        "https://dice.example:x",
        "https://d\u0456ce.example",
    ],
)
def test_only_a_plain_url_is_an_address(url):
    assert checked_url(" https://dice.example:8443/club ") == "https://dice.example:8443/club"
    with pytest.raises(PbemError, match="not a keeper's address"):
        checked_url(url)
