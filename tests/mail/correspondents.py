"""Players with a mail account at the provider on loopback."""

import subprocess
import sys
from contextlib import contextmanager

from pbem.mail.secret import VARIABLE
from tests.mail.servers import HOST, PASSWORD
from tests.needs import ROOT
from tests.players import STARTER, Player


class Correspondent(Player):
    def __init__(self, folder, name, provider, *, email=None, init=True):
        super().__init__(folder, name, email=email or provider.account(name).address, init=init)
        self.provider = provider
        self.env[VARIABLE] = PASSWORD
        if init:
            self.set_up_mail()

    def set_up_mail(self, *, trusting=True):
        imap, smtp = f"imaps://{HOST}:{self.provider.imaps_port}", f"smtp://{self.provider.smtp.server}"
        trust = ("--ca-file", self.provider.ca_file) if trusting else ()
        self.json("mail", "setup", "--imap", imap, "--smtp", smtp, "--password-env", *trust)

    @property
    def inbox(self):
        return self.provider.messages(self.email)

    @contextmanager
    def watching(self, *flags, command=("watch",)):
        """Run `pbem watch`, and give a function that reads what it has printed."""
        log = self.folder.with_name(f"{self.name}-watch.log")
        command = [sys.executable, "-m", "pbem", *command, *flags]
        with (
            log.open("w") as file,
            subprocess.Popen(command, env=self.environment, cwd=ROOT, stdout=file, stderr=file) as process,
        ):
            try:
                yield log.read_text
                assert process.poll() is None, log.read_text()
            finally:
                process.terminate()


def begin_by_mail(folder, provider, game=STARTER, scenario="1", side="blue", *flags):
    host, guest = (Correspondent(folder, name, provider) for name in ("host", "guest"))
    host.json("new", game, scenario, "--side", side, "--to", guest.email, *flags)
    host.json("send")
    assert guest.json("sync")["files"][0]["outcome"] == "invitation"
    guest.json("receive", "--accept", *guest.folder.glob("invitations/*"))
    guest.json("send")
    host.json("sync")
    return host, guest
