import base64
import gzip
import html
import io
import mailbox
import quopri
import re
import textwrap
import zipfile
from email import message_from_bytes
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail import unwrapping
from pbem.mail.compose import compose, draft
from pbem.mail.finding import find_turns, find_turns_in, nothing_found
from pbem.next_steps import Action
from tests.mail.letters import letter, numbers, turn_file
from tests.needs import SHARED, needs_shared

TURN = turn_file()
SENT = compose(letter()).as_bytes()
QUOTED = textwrap.indent(TURN, "> > ")
HTML = "<html><body><div>" + html.escape(QUOTED).replace("\n", "<br>\n").replace(" ", "&nbsp;") + "</div>"


def email(body="See the attachment.", attachment=None, name="file", **options):
    message = EmailMessage()
    message["From"] = "host@example.org"
    message.set_content(body, **options)
    if isinstance(attachment, bytes):
        message.add_attachment(attachment, "application", "octet-stream", filename=name)
    elif attachment:
        message.add_attachment(attachment)
    return message


def zipped(*files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for number, data in enumerate(files):
            archive.writestr(f"../{number}", data)
    return buffer.getvalue()


def mbox(*messages):
    return b"".join(b"From host@example.org Sat Jun 10 08:20:00 2000\n" + m + b"\n" for m in messages)


def report(action, returned, kind="message/rfc822"):
    return (
        b'From: Mail System <robot@example.org>\nContent-Type: multipart/report; boundary="b";\n'
        b" report-type=delivery-status\n\n--b\n\nAbout your message.\n--b\n"
        b"Content-Type: message/delivery-status\n\nReporting-MTA: dns; example.org\n\n"
        b"Final-Recipient: rfc822; guest@example.org\nAction: %s\n"
        b"Diagnostic-Code: smtp; 550 5.1.1 No such\n  user\n\n--b\nContent-Type: %s\n\n%s\n--b--\n"
    ) % (action.encode(), kind.encode(), returned)


SHAPES = {
    "the file": TURN.encode(),
    "UTF-16": TURN.encode("utf-16"),
    "quoted": QUOTED.encode(),
    "rewrapped": textwrap.fill(QUOTED, 37).encode(),
    "HTML": HTML.encode(),
    "HTML with tags inside lines": re.sub(r"(\w{20})", r"<span>\1</span><wbr>", TURN).encode(),
    "HTML with entities": TURN.replace("+", "&#43;").encode(),
    "RTF": ("{\\rtf1\\ansi\\f0\\fs24 " + TURN.replace("\n", "\\par\n") + "}").encode(),
    "our message": SENT,
    "our draft": draft(letter()),
    "a message with a byte-order mark": b"\xef\xbb\xbf" + SENT,
    "a message saved as UTF-16": SENT.decode().encode("utf-16"),
    "a message after empty lines": b"\r\n\r\n" + SENT,
    "Apple Mail's file": b"%d   \n%s<?xml version='1.0'?><plist/>" % (len(SENT), SENT),
    "renamed": email(attachment=TURN.encode(), name="holiday.jpg").as_bytes(),
    "quoted-printable": email(QUOTED + "ä" + "x" * 200, cte="quoted-printable").as_bytes(),
    "base64 in UTF-16": email(TURN, charset="utf-16", cte="base64").as_bytes(),
    "an unknown charset": b"Content-Type: text/plain; charset=x-odd\n\n" + TURN.encode(),
    "an HTML message": email(HTML, subtype="html", cte="quoted-printable").as_bytes(),
    "forwarded twice": email(attachment=email(attachment=compose(letter()))).as_bytes(),
    "forwarded as a file": email(attachment=SENT).as_bytes(),
    "forwarded in base64": b"Content-Type: message/rfc822\nContent-Transfer-Encoding: base64\n\n"
    + base64.encodebytes(SENT),
    "a zip that is called text": b"Content-Type: text/plain\nContent-Transfer-Encoding: base64\n\n"
    + base64.encodebytes(zipped(TURN)),
    "pasted with its headers": b"From: Host\nSent: Monday\n" + TURN.replace("\n", " ").encode(),
    "zipped": zipped("other", TURN),
    "gzipped": gzip.compress(TURN.encode()),
    "a zipped message in a message": email(attachment=zipped(SENT)).as_bytes(),
    "a zipped mbox": zipped(mbox(email().as_bytes(), SENT)),
    "both attached and quoted": email(QUOTED, TURN.encode()).as_bytes(),
    "from a player who is postmaster": SENT.replace(b"host@", b"postmaster@"),
    "in a receipt for delivery": report("delivered", SENT),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_a_turn_is_found(shape):
    found = find_turns(SHAPES[shape])
    assert (numbers(found.turns), found.bounces, found.skipped) == ([1], [], [])


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir])
def test_a_mailbox_gives_each_turn_once(kind, tmp_path):
    box = kind(tmp_path / "box")
    for number in (1, 2, 1, 3):
        box.add(compose(letter(number=number)).as_bytes())
        box.add(email("From here on, nothing."))
    box.close()
    assert sorted(numbers(find_turns_in(tmp_path / "box").turns)) == [1, 2, 3]


def test_a_maildir_is_searched_with_its_folders(tmp_path):
    mailbox.Maildir(tmp_path / "box").add_folder("Sent").add(SENT)
    assert numbers(find_turns_in(tmp_path / "box").turns) == [1]


def test_a_plain_folder_is_searched(tmp_path):
    (tmp_path / "a.pbem").write_text(turn_file(2))
    (tmp_path / "b.eml").write_bytes(SENT)
    assert numbers(find_turns_in(tmp_path).turns) == [2, 1]


def test_a_bounce_is_not_a_turn():
    found = find_turns(report("failed", SENT))
    (bounce,) = found.bounces
    assert (found.turns, numbers(bounce.turns), bounce.ours) == ([], [1], True)
    assert bounce.message.endswith("reach guest@example.org. The mail server said: 550 5.1.1 No such user")
    assert bounce.next_step.actions == [Action.RESEND]


def test_a_delay_is_known_by_our_subject_alone():
    (bounce,) = find_turns(report("delayed", SENT.split(b"\r\n\r\n")[0], "text/rfc822-headers")).bounces
    assert (bounce.delayed, bounce.ours, bounce.turns) == (True, True, ())


def test_a_bounce_in_plain_text():
    notice = b"From: MAILER-DAEMON@example.org\n\nSorry.\n552 5.2.2 Mailbox full\n\n" + SENT
    (bounce,) = find_turns(notice).bounces
    assert (bounce.reason, bounce.ours) == ("552 5.2.2 Mailbox full", True)


def test_a_bounce_of_other_mail_is_not_ours():
    assert not find_turns(report("failed", email().as_bytes())).bounces[0].ours


def nested(wrap, data, times):
    for _ in range(times):
        data = wrap(data)
    return data


def padded(size):
    return TURN.encode().rjust(size, b"\n")


def forwarded(times):
    return b"Content-Type: message/rfc822\n\n" * times + email(TURN).as_bytes()


def in_parts(count):
    return (
        b"Content-Type: multipart/mixed; boundary=b\n\n"
        + b"--b\n\nx\n" * (count - 1)
        + b"--b\n"
        + email(TURN).as_bytes()
    )


@pytest.mark.parametrize(
    ("make", "past", "within", "problem"),
    [
        (lambda size: zipped(padded(size)), 2**20 + 1, 2**20, "unpacks to more than 1 MB"),
        (lambda zips: zipped(*[zipped(bytes(2**18))] * zips, TURN), 4, 3, "unpacks to more than 1 MB"),
        (lambda size: gzip.compress(padded(size)), 2**20 + 1, 2**20, "unpacks to more than 1 MB"),
        (lambda files: zipped(*[""] * (files - 1), TURN), 1001, 1000, "more than 1,000 files"),
        (lambda depth: nested(zipped, TURN, depth), 25, 24, "nested too deeply"),
        (forwarded, 5000, 20, "nested too deeply"),
        (in_parts, 501, 500, "too many parts"),
        (padded, 2**20 + 1, 2**20, "larger than 1 MB"),
        (lambda end: zipped(TURN)[:end], -30, None, "damaged"),
        (
            lambda method: zipped(TURN, method=method),
            zipfile.ZIP_BZIP2,
            zipfile.ZIP_STORED,
            "unpack it first",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_are_kept_and_named(make, past, within, problem, monkeypatch):
    monkeypatch.setattr(unwrapping, "LARGEST", 2**20)
    found = find_turns(make(past), "x.eml")
    assert not found.turns
    assert problem in nothing_found(found, "x.eml").message
    found = find_turns(make(within), "x.eml")
    assert (numbers(found.turns), found.skipped) == ([1], [])


def test_one_huge_message_does_not_hide_the_rest_of_an_mbox(monkeypatch):
    monkeypatch.setattr(unwrapping, "LARGEST", 2**20)
    found = find_turns(mbox(b"x" * 2**21, SENT), "Inbox")
    assert numbers(found.turns) == [1]
    assert found.skipped == ["Not all of message 1 of Inbox was searched: it is larger than 1 MB."]


@settings(max_examples=200, deadline=None, database=None)
@given(
    st.sampled_from([*SHAPES.values(), report("failed", SENT)]), st.integers(0, 2000), st.binary(max_size=6)
)
def test_damage_never_crashes_the_search(data, at, noise):
    at %= len(data)
    found = find_turns(data[:at] + noise + data[at + 3 :])
    assert all(turn.startswith("-----BEGIN PBEM TURN-----") for turn in found.turns)


def with_turn_in(part):
    """Put a turn in place of a part's content, in the part's own form."""
    text = HTML if part.get_content_type() == "text/html" else QUOTED
    data = text.encode()
    match part.get("Content-Transfer-Encoding", "").lower():
        case "base64":
            part.set_payload(base64.encodebytes(data).decode())
        case "quoted-printable":
            part.set_payload(quopri.encodestring(data).decode())
        case _:
            part.set_payload(text)


@needs_shared
def test_a_turn_in_every_part_of_real_mail():
    samples = sorted((SHARED / "samples" / "mail").glob("*.eml"))
    assert samples
    for path in samples:
        original = path.read_bytes()
        assert not find_turns(original).turns
        for index, part in enumerate(message_from_bytes(original).walk()):
            if part.is_multipart() or not part.get_payload():
                continue
            message = message_from_bytes(original)
            with_turn_in(list(message.walk())[index])
            found = find_turns(message.as_bytes())
            if path.name in ("gmail_ndn.eml", "report_422.eml"):
                assert (found.turns, numbers(found.bounces[0].turns)) == ([], [1]), (path.name, index)
            else:
                assert numbers(found.turns) == [1], (path.name, index)
