"""What SMTP and IMAP share: checked TLS, and failures put in a player's words."""

import socket
import ssl

import truststore

from pbem.errors import PbemError, TryAgain
from pbem.mail.account import Account, Server
from pbem.next_steps import Action, Hint

TIMEOUT = 60
"""Seconds of silence after which a server is given up."""

# Why a certificate is refused: OpenSSL's codes, then those of Windows and macOS.
_OUT_OF_DATE = (9, 10, 0x800B0101, -67818, -67819)
_OTHER_NAME = (62, 64, 0x800B010F, -67602)


def tls_context(account: Account) -> ssl.SSLContext:
    """Trust what the player's other programs trust, or else the account's own certificates alone."""
    if not account.ca_file:
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        context = ssl.create_default_context(cafile=account.ca_file)
    except OSError as error:
        raise PbemError(
            f"{account.ca_file} cannot be read as a certificate.",
            Action.SET_CERTIFICATE("Give a file in PEM form."),
            reason="certificate",
        ) from error
    # From 3.13, Python wants fields that home-made certificates and those of virus scanners lack.
    context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def xoauth2(account: Account, token: str) -> str:
    return f"user={account.user}\x01auth=Bearer {token}\x01\x01"


def server_words(reply: object) -> str:
    text = reply.decode("utf-8", "replace") if isinstance(reply, bytes) else str(reply)
    if text.startswith(("b'", 'b"')):  # imaplib quotes the bytes of a refusal.
        text = text[2:-1]
    return " ".join(text.split())[:300]


def network_error(server: Server, error: Exception) -> PbemError:
    if isinstance(error, ssl.SSLCertVerificationError):
        return _untrusted(server, error)
    if isinstance(error, ssl.SSLError) and error.reason == "WRONG_VERSION_NUMBER":
        return no_tls(server)
    if isinstance(error, socket.gaierror):
        problem = f"No server called {server.host} can be found."
    elif isinstance(error, ConnectionRefusedError):
        problem = f"{server} does not take connections."
    elif isinstance(error, TimeoutError):
        problem = f"{server} did not answer in time."
    else:
        problem = f"The connection to {server} was lost ({server_words(error)})."
    hint = "Check that you are online," + Action.SYNC("then try again.") + "Nothing is lost."
    return TryAgain(problem, hint, reason="network")


def _untrusted(server: Server, error: ssl.SSLCertVerificationError) -> PbemError:
    code, words = getattr(error, "verify_code", None), getattr(error, "verify_message", None) or error
    hint: Hint
    if code in _OUT_OF_DATE:
        hint = "It has expired or is not valid yet. Check your computer's date; if that is right, try later."
    elif code in _OTHER_NAME:
        hint = (
            f"It is for another name than {server.host}. On a public network, sign in first."
            + Action.SET_SERVERS("Otherwise give the name that your provider lists.")
        )
    else:
        hint = (
            "Your system does not know who issued it. An antivirus program that scans mail puts its own in "
            "the way: exempt pbem from that scan. On a public network, sign in first."
            + Action.SET_CERTIFICATE("For a private server or such a scanner, give its certificate.")
        )
    problem = f"The certificate of {server} is not trusted ({server_words(words).rstrip('.')})"
    return PbemError(f"{problem}, so your password was not sent.", hint, reason="certificate")


def no_tls(server: Server) -> PbemError:
    return PbemError(
        f"{server} offers no encryption there, so your password was not sent.",
        Action.SET_UP_MAIL("Give the port for TLS:") + "usually 993 for IMAP, and 465 or 587 for SMTP.",
        reason="no-tls",
    )


def busy(server: Server, words: str) -> TryAgain:
    return TryAgain(
        f"{server} cannot do that now: {words}", Action.SYNC("Try again later."), reason="server-busy"
    )


def login_refused(account: Account, server: Server, words: str, secret: str) -> PbemError:
    hint: Hint
    if account.uses_token:
        hint = "Check that your token command prints a fresh OAuth access token that allows IMAP and SMTP."
    elif account.provider:
        hint = account.provider.advice
    else:
        hint = Action.SET_UP_MAIL("Give the right password.") + "Many providers want an app password."
    said = words.replace(secret, "...")
    return PbemError(f"{server} refused the login of {account.user}: {said}", hint, reason="login")
