"""Getting signed files to the opponent: by mail, by hand, or into a folder."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pbem.cli.output import say, warn
from pbem.errors import PbemError
from pbem.files import write_file
from pbem.match.match import Match, Outgoing

if TYPE_CHECKING:
    from pbem.mail.account import Account
    from pbem.mail.compose import Letter


def deliver(match: Match, files: Sequence[Outgoing], out: Path | None) -> dict[str, Any]:
    """Send files, or write them where the player can attach them. Each leaves the outbox once it is safe."""
    report: dict[str, Any] = {"to": match.address, "mailed": [], "files": [], "drafts": []}
    if not files:
        return report
    if out:
        report["files"] = [str(_write(match, file, out)) for file in files]
        _say_attach(match, report["files"])
        return report

    from pbem.mail.account import load_account

    if account := load_account(match.home.folder):
        report["mailed"] = mail(match, files, account)
        _file_copies(match, account)
    else:
        report["files"], report["drafts"] = _write_drafts(match, files)
    return report


def mail(match: Match, files: Sequence[Outgoing], account: "Account") -> list[str]:
    from pbem.mail.sending import send_letter

    for file in files:
        try:
            send_letter(match.home.folder, account, _letter(match, file, account.address))
        except PbemError as error:
            error.next_step += "The file is signed and kept: `pbem send` tries again."
            raise
        match.mark_sent(file)
        say(f"Mailed {_title(file)} to {match.address}.")
    return [file.name for file in files]


def _file_copies(match: Match, account: "Account") -> None:
    from pbem.mail.sending import file_copies, waiting_copies

    if waiting_copies(match.home.folder):
        from pbem.mail.imap import open_mailbox

        try:
            with open_mailbox(account) as mailbox:
                file_copies(match.home.folder, mailbox)
        except PbemError as error:
            warn(f"No copy is in your sent mail yet; `pbem sync` will put one there. {error.message}")


def _write(match: Match, file: Outgoing, folder: Path) -> Path:
    write_file(folder / file.name, file.text.encode())
    match.mark_sent(file)
    return folder / file.name


def _write_drafts(match: Match, files: Sequence[Outgoing]) -> tuple[list[str], list[str]]:
    from pbem.mail.compose import draft

    folder, written, drafts = Path.cwd(), [], []
    for file in files:
        email = draft(_letter(match, file, match.header.me.email))
        try:
            write_file((folder / file.name).with_suffix(".eml"), email)
        except PermissionError:
            folder = match.folder / "sent"
            write_file((folder / file.name).with_suffix(".eml"), email)
        path = _write(match, file, folder)
        written.append(str(path))
        drafts.append(str(path.with_suffix(".eml")))
    _say_attach(match, written)
    say("Or open the ready email in your mail program, and send that:")
    for name in drafts:
        say(f"  {name}")
    return written, drafts


def _say_attach(match: Match, names: Sequence[str]) -> None:
    say(f"Attach {'these files' if names[1:] else 'this file'} to an email to {match.address}:")
    for name in names:
        say(f"  {name}")


def _letter(match: Match, file: Outgoing, sender: str) -> "Letter":
    from pbem.mail.compose import Letter, Person

    header = match.header
    opponent = Person(header.opponent.name if header.opponent.fingerprint else "", match.address)
    return Letter(
        Person(header.me.name, sender),
        opponent,
        header.title,
        header.invitation[:16].hex(),
        file.name,
        file.text.encode(),
        invitation=file.kind == "invitation",
    )


def _title(file: Outgoing) -> str:
    return f"turn file {file.sequence}" if file.kind == "turn" else f"the {file.kind}"
