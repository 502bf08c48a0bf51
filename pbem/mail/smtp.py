"""Handing messages to the account's SMTP server."""

import smtplib
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.message import EmailMessage

from pbem.errors import PbemError
from pbem.mail.account import Account
from pbem.mail.connection import (
    TIMEOUT,
    busy,
    login_refused,
    network_error,
    no_tls,
    server_words,
    tls_context,
    xoauth2,
)
from pbem.mail.secret import fetch_secret
from pbem.next_steps import Action

_OUR_NAME = "[127.0.0.1]"
"""Said in place of the computer's name, which would be shown to the recipient and can be slow to look up."""


def send_message(account: Account, message: EmailMessage) -> None:
    """Return only once the server has taken responsibility for the message."""
    recipient = message["To"].addresses[0].addr_spec
    with _session(account) as smtp:
        try:
            smtp.sendmail(account.address, [recipient], message.as_bytes())
        except smtplib.SMTPRecipientsRefused as error:
            raise _refusal(account, f"mail to {recipient}", *error.recipients[recipient]) from error


@contextmanager
def _session(account: Account) -> Iterator[smtplib.SMTP]:
    server, context, secret = account.smtp, tls_context(account), fetch_secret(account)
    try:
        if server.starttls:
            smtp = smtplib.SMTP(server.host, server.port, _OUR_NAME, TIMEOUT)
        else:
            smtp = smtplib.SMTP_SSL(server.host, server.port, _OUR_NAME, timeout=TIMEOUT, context=context)
        with closing(smtp):
            if server.starttls:
                smtp.starttls(context=context)
            _log_in(smtp, account, secret)
            yield smtp
            with suppress(OSError):  # The message has gone, however the goodbye goes.
                smtp.quit()
    except smtplib.SMTPNotSupportedError as error:
        raise no_tls(server) from error
    except smtplib.SMTPResponseException as error:
        raise _refusal(account, "the message", error.smtp_code, error.smtp_error) from error
    except OSError as error:
        raise network_error(server, error) from error


def _log_in(smtp: smtplib.SMTP, account: Account, secret: str) -> None:
    """Try one mechanism once. `SMTP.login` tries each in turn, and takes no password outside ASCII."""
    smtp.ehlo_or_helo_if_needed()
    if account.uses_token:
        # A refused token is answered with a challenge, which wants an empty line.
        mechanism, answers = f"XOAUTH2 {_base64(xoauth2(account, secret))}", [""]
    elif "PLAIN" in smtp.esmtp_features.get("auth", "").upper().split():
        mechanism, answers = "PLAIN " + _base64(f"\0{account.user}\0{secret}"), []
    else:
        mechanism, answers = "LOGIN", [account.user, secret]
    code, reply = smtp.docmd("AUTH", mechanism)
    while code == 334 and answers:
        code, reply = smtp.docmd(_base64(answers.pop(0)))
    if 400 <= code < 500:
        raise busy(account.smtp, server_words(reply))
    if code != 235:
        raise login_refused(account, account.smtp, f"{code} {server_words(reply)}", secret)


def _refusal(account: Account, what: str, code: int, reply: bytes | str) -> PbemError:
    words = f"{code} {server_words(reply)}"
    if not 500 <= code < 600:
        return busy(account.smtp, words)
    return PbemError(
        f"{account.smtp} refused {what}: {words}",
        "Check the address," + Action.SEND_BY_HAND("or write the file out") + "and send it another way.",
        reason="mail-refused",
    )


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()
