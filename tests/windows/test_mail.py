"""A mail account under Wine: Windows' keyring and store of certificates, and the notice of a move."""

import pytest

from tests.mail.correspondents import Correspondent
from tests.mail.servers import PASSWORD, Provider, dovecot_problem, wait_until
from tests.needs import on_demand
from tests.players import STARTER, in_step
from tests.windows.wine import WindowsPlayer, needs_wine, windows_path

pytestmark = [on_demand, needs_wine]

SET_UP_AS_THE_PAGE_DOES = """
import pathlib, sys
from pbem.app import accounts
from pbem.match.home import Home
folder, imap, smtp, password = sys.argv[1:]
home = Home(pathlib.Path(folder))
accounts.keep_account(home, accounts.plan_account(home, imap=imap, smtp=smtp), password)
"""
TRUST = """
import ctypes, pathlib, ssl, sys
crypt, data = ctypes.WinDLL("crypt32"), ssl.PEM_cert_to_DER_cert(pathlib.Path(sys.argv[1]).read_text())
assert crypt.CertAddEncodedCertificateToSystemStoreW("ROOT", data, len(data))
"""
AWAIT_A_NOTICE = """
import ctypes, time
user = ctypes.WinDLL("user32")
while not user.IsWindowVisible(user.FindWindowW("tooltips_class32", None)):
    time.sleep(0.1)
"""


@pytest.fixture
def provider(wine):
    if problem := dovecot_problem():
        pytest.skip(problem)
    with Provider() as provider, wine.reaching(provider.imaps_port), wine.reaching(provider.smtp.server.port):
        yield provider


def test_turns_go_by_mail_and_a_notice_tells_of_one(wine, provider, tmp_path):
    linux = Correspondent(tmp_path, "linux", provider)
    windows = WindowsPlayer(wine, tmp_path, "windows", email=provider.account().address)
    home = windows_path(windows.folder)
    # By name, since Wine does not read an address in a certificate.
    servers = f"imaps://localhost:{provider.imaps_port}", f"smtp://localhost:{provider.smtp.server.port}"
    wine.python(SET_UP_AS_THE_PAGE_DOES, home, *servers, PASSWORD)
    assert windows.refused("mail", "check")["reason"] == "certificate"
    wine.python(TRUST, windows_path(provider.ca_file))
    assert windows.json("mail", "check")["steps"]

    windows.json("new", STARTER, "1", "--side", "blue", "--to", linux.email)
    windows.json("send")
    linux.json("sync")
    linux.json("receive", "--accept", *linux.folder.glob("invitations/*"))
    linux.json("send")
    windows.json("sync")
    windows.json("play", "end")
    windows.json("send")
    linux.json("sync")

    with (
        wine.running("pythonw.exe", "-m", "pbem", "watch", "--desktop", home),
        wine.running("python.exe", "-c", AWAIT_A_NOTICE) as waiter,
    ):
        linux.json("roll", "2d6", "ambush", "--wait")
        linux.json("send")
        wait_until(lambda: linux.json("sync")["files"], "the dice", 180)
        assert waiter.poll() is None
        linux.play("end")
        linux.json("send")
        assert waiter.wait(180) == 0
    assert in_step(windows, linux)["to_move"] == "me"
