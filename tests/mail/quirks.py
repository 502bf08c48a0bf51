"""An IMAP server on loopback that misbehaves to order. It stands before Dovecot, which does the rest."""

import re
import select
import socket
import ssl
import threading
from contextlib import suppress

from pbem.mail.account import Server
from tests.mail.servers import HOST

REFUSE, HANG_UP = "refuse", "hang up"


def whole_words(command):
    """As Gmail is said to search: punctuation counts for nothing."""
    return re.sub(r'(TEXT|SUBJECT) "?[.\[]?pbem\]?"?', r"\1 pbem", command)


class Quirky:
    """`quirks` says what becomes of a command that matches: `REFUSE`, `HANG_UP`, or a function's result."""

    def __init__(self, provider):
        self.quirks = {}
        self.commands = []
        self._provider = provider
        self._context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self._context.load_cert_chain(provider.ca_file, provider.root / "key.pem")
        self._listener = socket.create_server((HOST, 0))
        self.server = Server(HOST, self._listener.getsockname()[1], starttls=False)
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                threading.Thread(target=self._serve, args=self._listener.accept()[:1], daemon=True).start()

    def _serve(self, line):
        trust = ssl.create_default_context(cafile=self._provider.ca_file)
        behind = socket.create_connection((HOST, self._provider.imaps_port))
        with (
            suppress(OSError),
            self._context.wrap_socket(line, server_side=True) as client,
            trust.wrap_socket(behind, server_hostname=HOST) as dovecot,
        ):
            waiting = b""
            while True:
                for side in select.select([client, dovecot], [], [])[0]:
                    if not (data := side.recv(2**16)):
                        return
                    if side is dovecot:
                        client.sendall(data)
                        continue
                    *commands, waiting = (waiting + data).split(b"\r\n")
                    if not all(self._pass_on(c.decode("latin-1"), client, dovecot) for c in commands):
                        return

    def _pass_on(self, command, client, dovecot):
        self.commands.append(command)
        quirk = next((quirk for words, quirk in self.quirks.items() if re.search(words, command)), str)
        if quirk == REFUSE:
            client.sendall(f"{command.split()[0]} NO [SERVERBUG] Try again later\r\n".encode())
        elif quirk != HANG_UP:
            dovecot.sendall(f"{quirk(command)}\r\n".encode("latin-1"))
        return quirk != HANG_UP
