"""Finding turn files in whatever the player gives, and taking them in or only verifying them."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from pbem.errors import PbemError
from pbem.mail.finding import find_turns, find_turns_in, nothing_found
from pbem.mail.findings import LARGEST, Findings
from pbem.match.home import Home
from pbem.match.match import Match
from pbem.match.received import Received, by_sitting
from pbem.match.receiving import receive
from pbem.next_steps import Action
from pbem.rules import is_on_foreign_module

if TYPE_CHECKING:
    from pbem.app.keeper_checks import KeeperCheck

__all__ = [
    "LARGEST",
    "Incoming",
    "Received",
    "Source",
    "by_sitting",
    "receive_files",
    "take_in",
    "verify_files",
]

_OPENING = ("invitation", "acceptance")

Source = Path | bytes
"""A turn file, an email, a mailbox or an archive: on disk, or as it was pasted or dropped."""


class Incoming(Struct, frozen=True):
    files: Sequence[Received] = ()
    """What came of each turn file, and of each notice that mail was not delivered."""
    skipped: Sequence[str] = ()
    """What could not be searched, and why."""
    keeper_checks: "list[KeeperCheck]" = []

    @property
    def has_news_of_keepers(self) -> bool:
        return any(check.faults or check.warnings for check in self.keeper_checks)

    @property
    def errors(self) -> list[PbemError]:
        faults = (fault for check in self.keeper_checks for fault in check.faults)
        return [*(file.error for file in self.files if file.error), *faults]

    @property
    def matches(self) -> list[Match]:
        """Those that a sound file was for."""
        return list({f.match.name: f.match for f in self.files if f.match and not f.error}.values())

    def has_changed(self, match: Match) -> bool:
        return any(f.outcome == "applied" and f.match and f.match.name == match.name for f in self.files)


def receive_files(
    home: Home,
    sources: Sequence[Source],
    *,
    accept: bool = False,
    module: Path | None = None,
    only: Match | None = None,
) -> Incoming:
    """Verify and apply. To `accept` an invitation on a foreign module, give the player's copy of it once."""
    findings = _search(sources)
    if accept or module:
        _check_modules(home, findings.turns, module)
    return take_in(home, findings, accept=accept, only=only)


def verify_files(home: Home, sources: Sequence[Source], *, only: Match | None = None) -> Incoming:
    """Check as `receive_files` does, and change nothing."""
    return take_in(home, _search(sources), only=only, keep=False)


def take_in(
    home: Home, findings: Findings, *, accept: bool = False, only: Match | None = None, keep: bool = True
) -> Incoming:
    files = receive(home, findings.turns, accepting=accept, only=only, keep=keep)
    for bounce in findings.bounces:
        files.append(Received.refusing(PbemError(bounce.message, bounce.next_step, reason="bounce")))
    incoming = Incoming(files, findings.skipped)
    for match in incoming.matches if keep else ():
        is_under_way = any(f.match and f.match.name == match.name and f.kind not in _OPENING for f in files)
        if is_under_way and match.appointments:
            from pbem.app.keeper_checks import check_keepers

            if check := check_keepers(match):
                incoming.keeper_checks.append(check)
    return incoming


def _search(sources: Sequence[Source]) -> Findings:
    findings = Findings()
    names = [str(source) if isinstance(source, Path) else "the text" for source in sources]
    for source, name in zip(sources, names, strict=True):
        found = find_turns_in(source) if isinstance(source, Path) else find_turns(source)
        if found.is_empty and len(sources) > 1:
            found.skipped.append(f"There is no turn file in {name}.")
        findings.add(found)
    if not findings.is_empty:
        return findings
    if names and names[0].lower().endswith((".vlog", ".vsav")):
        raise PbemError(
            f"{names[0]} is a VASSAL file, not a turn file.",
            Action.PLAY("Play your own log.") + "Your opponent's turn comes as a .pbem file.",
            reason="no-turn",
        )
    raise nothing_found(findings, ", ".join(names[:3]) or "what was given")


def _check_modules(home: Home, turns: list[str], module: Path | None) -> None:
    from pbem.match.opening import invited_packs

    for pack, format in invited_packs(turns):
        if is_on_foreign_module(pack):
            from pbem.app.module_copies import check_module

            check_module(home, pack, module, is_format_1=format == 1)
