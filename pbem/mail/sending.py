"""Sending a turn file, and keeping a copy among the account's sent mail."""

from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from pbem.files import write_file
from pbem.mail.account import Account, mail_folder
from pbem.mail.compose import Letter, compose
from pbem.mail.lock import sending_alone
from pbem.mail.smtp import send_message

if TYPE_CHECKING:
    from pbem.mail.imap import Mailbox


def send_letter(home: Path, account: Account, letter: Letter) -> None:
    """Mail a letter or raise. Its copy waits in the home folder until `file_copies` is next called."""
    message = compose(letter)
    send_message(account, message)
    if not (account.provider and account.provider.keeps_sent):
        write_file(_copies(home) / f"{sha256(letter.data).hexdigest()[:32]}.eml", message.as_bytes())


def waiting_copies(home: Path) -> list[Path]:
    return sorted(_copies(home).glob("*.eml"))


def file_copies(home: Path, mailbox: "Mailbox") -> None:
    for path in waiting_copies(home):
        with sending_alone(home):
            if path.exists():  # Unless another pbem has just filed it.
                mailbox.keep_sent(path.read_bytes())
                path.unlink()


def _copies(home: Path) -> Path:
    return mail_folder(home) / "sent"
