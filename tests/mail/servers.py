"""A small mail provider on loopback: Dovecot for IMAP, and aiosmtpd delivering into its Maildirs."""

import base64
import datetime
import imaplib
import ipaddress
import itertools
import logging
import os
import re
import shutil
import socket
import ssl
import subprocess
import tempfile
import time
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from pbem.mail.account import Account, Server

HOST = "127.0.0.1"
PASSWORD = "correct horse"
PASSWORDS = {"example.org": PASSWORD, "example.net": 'pää "sala" \\ sana'}
"""By domain, so that Dovecot need not be told of each new mailbox."""
DOVECOT = shutil.which("dovecot", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")

logging.getLogger("mail.log").setLevel(logging.CRITICAL)  # aiosmtpd warns at every login.

_CONFIGURATION = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/dovecot.log
protocols = imap
listen = 127.0.0.1
default_login_user = {login_user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
ssl = required
ssl_cert = <{root}/certificate.pem
ssl_key = <{root}/key.pem
auth_mechanisms = plain login xoauth2
auth_failure_delay = 0
mail_location = maildir:{root}/mail/%u
mail_fsync = never
mail_max_userip_connections = 100
passdb {{
  driver = passwd-file
  args = username_format=%d {root}/passwords
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/mail/%u
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {imap_port}
  }}
  inet_listener imaps {{
    port = {imaps_port}
  }}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
namespace inbox {{
  inbox = yes
  mailbox Junk {{
    special_use = \\Junk
    auto = create
  }}
}}
"""


def dovecot_problem():
    """Why the tests that need Dovecot cannot run here, if they cannot."""
    if DOVECOT is None:
        return "needs Dovecot: install dovecot-imapd"
    version = subprocess.run([DOVECOT, "--version"], capture_output=True, text=True).stdout
    return None if version.startswith("2.3.") else f"needs Dovecot 2.3, not {version.strip()}"


def free_ports(count):
    sockets = [socket.create_server((HOST, 0)) for _ in range(count)]
    ports = [each.getsockname()[1] for each in sockets]
    for each in sockets:
        each.close()
    return ports


def write_certificate(folder, address=HOST):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "pbem tests")])
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    hosts = [x509.IPAddress(ipaddress.ip_address(address)), x509.DNSName("localhost")]
    certificate = (
        x509.CertificateBuilder(
            name, name, key.public_key(), x509.random_serial_number(), now - day, now + day
        )
        .add_extension(x509.SubjectAlternativeName(hosts), False)
        .add_extension(x509.BasicConstraints(ca=True, path_length=None), True)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    (folder / "certificate.pem").write_bytes(certificate.public_bytes(pem))
    (folder / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(folder / "certificate.pem", folder / "key.pem")
    return context


class Smtp:
    """An SMTP server that wants TLS and a login. `faults` says how it treats the next messages."""

    def __init__(self, context, deliver, *, starttls=True, **options):
        self.server = Server(HOST, *free_ports(1), starttls)
        self.passwords = {}
        self.login_refusal = "535 5.7.8 Authentication credentials invalid"
        self.logins = []
        self.faults = []
        self._deliver = deliver
        if starttls:
            self._options = {"tls_context": context, "require_starttls": bool(context)} | options
        else:
            self._options = {"ssl_context": context, "auth_require_tls": False} | options

    def start(self):
        self._controller = Controller(
            self, HOST, self.server.port, server_hostname="test", authenticator=self._log_in, **self._options
        )
        self._controller.start()

    def stop(self):
        self._controller.stop()

    def _log_in(self, server, session, envelope, mechanism, given):
        return self._judge(mechanism, given.login.decode(), given.password.decode())

    def _judge(self, mechanism, user, secret):
        self.logins.append(mechanism)
        if self.passwords.get(user) == secret:
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=self.login_refusal)

    async def auth_XOAUTH2(self, server, args):
        user, token, *_ = base64.b64decode(args[1]).decode().split("\x01")
        result = self._judge("XOAUTH2", user.removeprefix("user="), token.removeprefix("auth=Bearer "))
        if not result.success:
            await server.challenge_auth('{"status":"401"}')
        return result

    async def handle_RCPT(self, server, session, envelope, address, options):
        if not session.authenticated:
            return "530 5.7.0 Authentication required"
        if address not in self.passwords:
            return "550 5.1.1 No such user"
        envelope.rcpt_tos.append(address)
        if self.faults[:1] == ["cut during"]:
            self.faults.pop(0)
            _cut_after(server, 300)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        fault = self.faults.pop(0) if self.faults else ""
        if fault[:1].isdigit():
            return fault
        if fault != "lose":
            for address in envelope.rcpt_tos:
                self._deliver(address, envelope.original_content)
        if fault == "cut after":
            server.transport.abort()
        return "250 OK"


def _cut_after(server, allowed):
    receive = server.data_received

    def receive_some(data):
        nonlocal allowed
        receive(data[: max(allowed, 0)])
        allowed -= len(data)
        if allowed < 0:
            server.transport.abort()

    server.data_received = receive_some


class Provider:
    def __enter__(self):
        import grp
        import pwd

        # Dovecot will not handle mail as root, and its sockets need a short path that its users can reach.
        self.root = Path(tempfile.mkdtemp(prefix="pbem-"))
        self.root.chmod(0o755)
        self._owner = pwd.getpwnam("dovecot") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        self._numbers = itertools.count(1)
        self.imap_port, self.imaps_port = free_ports(2)
        self.ca_file = self.root / "certificate.pem"
        self.smtp = Smtp(write_certificate(self.root), self.deliver)
        self._configuration = _CONFIGURATION.format(
            root=self.root,
            user=self._owner.pw_name,
            login_user="dovenull" if os.getuid() == 0 else self._owner.pw_name,
            group=grp.getgrgid(self._owner.pw_gid).gr_name,
            imap_port=self.imap_port,
            imaps_port=self.imaps_port,
        )
        lines = (f"{domain}:{{PLAIN}}{password}\n" for domain, password in PASSWORDS.items())
        (self.root / "passwords").write_text("".join(lines), encoding="utf-8")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.root, ignore_errors=True)

    def start(self, settings=""):
        (self.root / "dovecot.conf").write_text(self._configuration + settings)
        self._dovecot = subprocess.Popen([DOVECOT, "-F", "-c", self.root / "dovecot.conf"])
        self.smtp.start()
        wait_until(self._is_listening, "Dovecot to start")

    def stop(self):
        self.smtp.stop()
        self._dovecot.terminate()
        self._dovecot.wait()

    def _is_listening(self):
        assert self._dovecot.poll() is None, "Dovecot has stopped"
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.imap_port)) == 0

    def account(self, name="player", domain="example.org"):
        """A new, empty mailbox."""
        address = f"{name}{next(self._numbers)}@{domain}"
        self.smtp.passwords[address] = PASSWORDS[domain]
        maildir = self.maildir(address)
        for folder in (maildir, maildir / "cur", maildir / "new", maildir / "tmp"):
            folder.mkdir(parents=True)
            os.chown(folder, self._owner.pw_uid, -1)
        imap = Server(HOST, self.imaps_port, starttls=False)
        return Account(address, address, imap, self.smtp.server, "environment", ca_file=str(self.ca_file))

    def maildir(self, address):
        return self.root / "mail" / address

    def deliver(self, address, message):
        name = f"{int(time.time())}.M{next(self._numbers):06}P1.test"
        partial = self.maildir(address) / "tmp" / name
        partial.write_bytes(message)
        os.chown(partial, self._owner.pw_uid, -1)
        partial.rename(self.maildir(address) / "new" / name)

    def messages(self, address, folder=""):
        box = self.maildir(address) / (f".{folder}" if folder else "")
        paths = [*box.glob("new/*"), *box.glob("cur/*")]
        return [path.read_bytes() for path in sorted(paths, key=_time_of_delivery)]

    def client(self, address):
        """The player's own mail program."""
        context = ssl.create_default_context(cafile=self.ca_file)
        client = imaplib.IMAP4_SSL(HOST, self.imaps_port, ssl_context=context)
        client.login(address, self.smtp.passwords[address])
        return client


def _time_of_delivery(path):
    """Dovecot does not pad the microseconds in a name, so the names are not in that order."""
    return tuple(map(int, re.match(r"(\d+)\.M(\d+)", path.name).groups()))


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return result
