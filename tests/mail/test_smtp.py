import sys
from contextlib import contextmanager

import pytest
from msgspec.structs import replace

from pbem.errors import PbemError, TryAgain
from pbem.mail.account import Account
from pbem.mail.compose import compose
from pbem.mail.finding import find_turns
from pbem.mail.secret import VARIABLE
from pbem.mail.smtp import send_message
from tests.mail.letters import letter, numbers
from tests.mail.servers import HOST, PASSWORD, PASSWORDS, Smtp, write_certificate

ME = "host@example.org"


@pytest.fixture
def serve(tmp_path):
    @contextmanager
    def serve(*, certified=HOST, tls=True, **options):
        arrived = []
        context = write_certificate(tmp_path, certified)
        smtp = Smtp(context if tls else None, lambda _, message: arrived.append(message), **options)
        smtp.passwords = {ME: PASSWORD, "guest@example.org": ""}
        smtp.account = Account(
            ME, ME, smtp.server, smtp.server, "environment", ca_file=str(tmp_path / "certificate.pem")
        )
        smtp.arrived = lambda: [numbers(find_turns(message).turns) for message in arrived]
        smtp.start()
        try:
            yield smtp
        finally:
            smtp.stop()

    return serve


def failure(account, **changes):
    with pytest.raises(PbemError) as caught:
        send_message(account, compose(letter(**changes)))
    return caught.value


def assert_delivers(smtp, account):
    """A letter goes through, and is the first that has."""
    send_message(account, compose(letter()))
    assert smtp.arrived() == [[1]]


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
@pytest.mark.parametrize(
    ("options", "mechanism"),
    [({}, "PLAIN"), ({"starttls": False}, "PLAIN"), ({"auth_exclude_mechanism": ["PLAIN"]}, "LOGIN")],
)
def test_sending_with_any_password(serve, monkeypatch, options, mechanism):
    with serve(**options) as smtp:
        smtp.passwords[ME] = PASSWORDS["example.net"]
        monkeypatch.setenv(VARIABLE, smtp.passwords[ME])
        send_message(smtp.account, compose(letter()))
        assert (smtp.arrived(), smtp.logins) == ([[1]], [mechanism])


def test_a_token_from_a_command(serve):
    with serve() as smtp:
        account = replace(smtp.account, secret="token-command", command=f'"{sys.executable}" -c "print(42)"')
        assert "fresh OAuth" in failure(account).hint
        smtp.passwords[ME] = "42"
        send_message(account, compose(letter()))
        assert (smtp.arrived(), smtp.logins) == ([[1]], ["XOAUTH2"] * 2)


@pytest.mark.parametrize("fault", ["451 4.3.0 Try later", "cut during"])
def test_a_passing_fault_delivers_nothing_and_says_to_try_again(serve, fault):
    with serve() as smtp:
        smtp.faults = [fault]
        assert isinstance(failure(smtp.account), TryAgain)
        assert smtp.arrived() == []
        assert_delivers(smtp, smtp.account)


def test_a_lasting_refusal_is_quoted(serve):
    with serve() as smtp:
        error = failure(smtp.account, recipient="nobody@example.org")
        assert error.exit_code == 1
        assert "refused mail to nobody@example.org: 550 5.1.1 No such user" in error.message
        assert_delivers(smtp, smtp.account)


@pytest.mark.parametrize(
    ("address", "advice"),
    [(ME, "right password"), ("host@gmail.com", "google.com/apppasswords"), ("host@hotmail.com", "OAuth")],
)
def test_a_refused_login_is_tried_once_and_leads_to_the_providers_steps(serve, address, advice):
    with serve() as smtp:
        smtp.passwords[ME] = "another"
        smtp.login_refusal = f"535 5.7.8 {PASSWORD} is not accepted"
        error = failure(replace(smtp.account, address=address))
        assert (error.reason, smtp.logins) == ("login", ["PLAIN"])
        assert advice in error.hint
        assert PASSWORD not in error.message
        smtp.passwords[ME] = PASSWORD
        assert_delivers(smtp, replace(smtp.account, address=address))


@pytest.mark.filterwarnings("ignore:Requiring AUTH")
@pytest.mark.parametrize(
    ("options", "changes", "reason"),
    [
        ({}, {"ca_file": ""}, "certificate"),
        ({"starttls": False}, {"ca_file": ""}, "certificate"),
        ({"certified": "127.0.0.2"}, {}, "certificate"),
        ({"tls": False, "auth_require_tls": False}, {}, "no-tls"),
    ],
)
def test_no_password_goes_to_a_server_that_is_not_proved(serve, options, changes, reason):
    with serve(**options) as smtp:
        assert failure(replace(smtp.account, **changes)).reason == reason
        assert smtp.logins == []
    with serve(**options | {"certified": HOST, "tls": True}) as smtp:
        assert_delivers(smtp, smtp.account)


def test_a_server_that_is_down(serve):
    with serve() as smtp:
        account = smtp.account
        assert_delivers(smtp, account)
    assert "does not take connections" in failure(account).message
