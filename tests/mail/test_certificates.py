"""Certificates as a virus scanner makes them, which Python refuses by default from 3.13 on."""

import datetime
import ipaddress
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from pbem.errors import PbemError
from pbem.mail.account import Account
from pbem.mail.compose import compose
from pbem.mail.smtp import send_message
from tests.mail.letters import letter
from tests.mail.servers import HOST, PASSWORD, Smtp

ADDRESS = "host@example.org"
PEM = serialization.Encoding.PEM


def scanners_context(folder, host, days):
    """Its root is saved as root.pem. Neither certificate says which key signed it, or what a key is for."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    root, leaf = (x509.Name.from_rfc4514_string(f"CN={name}") for name in ("Mail Shield Root", "mail"))

    def sign(subject, days, extension):
        span = now - datetime.timedelta(9), now + datetime.timedelta(days)
        builder = x509.CertificateBuilder(root, subject, key.public_key(), x509.random_serial_number(), *span)
        return builder.add_extension(extension, False).sign(key, hashes.SHA256()).public_bytes(PEM)

    (folder / "root.pem").write_bytes(sign(root, 9, x509.BasicConstraints(True, None)))
    secret = key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    names = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(host))])
    (folder / "leaf.pem").write_bytes(secret + sign(leaf, days, names))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(folder / "leaf.pem")
    return context


@pytest.fixture
def send_through(tmp_path, monkeypatch):
    usual = ssl.create_default_context

    def as_from_3_13(*arguments, **options):
        context = usual(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    def send(trust, host=HOST, days=1):
        delivered = []
        smtp = Smtp(scanners_context(tmp_path, host, days), lambda *message: delivered.append(message))
        smtp.passwords[ADDRESS] = PASSWORD
        if trust == "system":
            monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "root.pem"))
        own = str(tmp_path / "root.pem") if trust == "account" else ""
        smtp.start()
        try:
            account = Account(ADDRESS, ADDRESS, smtp.server, smtp.server, "environment", ca_file=own)
            send_message(account, compose(letter(recipient=ADDRESS)))
        finally:
            smtp.stop()
        return len(delivered)

    monkeypatch.setattr(ssl, "create_default_context", as_from_3_13)
    return send


@pytest.mark.parametrize("trust", ["system", "account"])
def test_a_scanners_certificate_is_taken_where_its_root_is_trusted(send_through, trust):
    assert send_through(trust) == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trust": ""}, "antivirus"),
        ({"days": -1}, "has expired"),
        ({"host": "127.0.0.2"}, "for another name"),
    ],
)
def test_a_refused_certificate_names_its_cause(send_through, change, cause):
    with pytest.raises(PbemError, match="password was not sent") as caught:
        send_through(**{"trust": "system"} | change)
    assert cause in caught.value.hint
