"""A match at a glance, for a front end that stays open while the match changes."""

import hashlib
from dataclasses import dataclass
from typing import Literal

import msgspec

from pbem.errors import PbemError
from pbem.match.home import Home
from pbem.match.match import JOURNAL, Match
from pbem.next_steps import Action
from pbem.rules import UNCHECKED, is_on_foreign_module
from pbem.stamps import file_stamp

Medium = Literal["checked", "module", "pack", "words"]
"""What a match is played on: checked rules, someone else's module, an unchecked pack, or words alone."""


@dataclass(frozen=True)
class Overview:
    accepted: bool
    since: int | None
    """When the last turn was signed, by its author's clock. Format 1 does not say."""
    version: str


def match_named(home: Home, name: str) -> Match:
    """The match of exactly this name, and never one that resembles it."""
    if name not in journal_stamps(home):
        raise PbemError(
            f"You have no match called {name!r}.", Action.STATUS("See your matches."), reason="no-match"
        )
    return home.match(name)


def journal_stamps(home: Home) -> dict[str, str]:
    """For each match, a value that changes whenever anything is written to it. It opens none of them."""
    journals = sorted(home.matches_folder.glob(f"[!.]*/{JOURNAL}"))
    return {journal.parent.name: file_stamp(journal) for journal in journals}


def overview_of(match: Match) -> Overview:
    last = match.journal.last()
    signed = match.signed(last.hash) if last else match.invitation
    return Overview(last is not None, signed.message.time or None, version_of(match))


def medium_of(match: Match) -> Medium:
    from pbem.rules import is_in_words

    pack = match.rules.pack
    if pack.system not in ("", UNCHECKED):
        return "checked"
    return "module" if is_on_foreign_module(pack) else "words" if is_in_words(pack) else "pack"


def version_of(match: Match) -> str:
    """It changes with all that a player might sign or answer: the chain, the notes and the draft."""
    last, draft = match.journal.last(), match.draft if match.is_accepted else None
    notes = (*match.journal.shelf("note"), *match.journal.shelf("ruling"))
    parts = [last.hash if last else b"", *(note.hash for note in notes)]
    parts.append(msgspec.json.encode(draft.steps if draft else ()))
    return hashlib.sha256(b"\n".join(parts)).hexdigest()[:16]


def check_unchanged(match: Match, seen: str) -> None:
    """A player signs only what they were shown, though a command or another window may have changed it."""
    if seen != version_of(match):
        raise PbemError(
            "The match has changed since this window showed it, so nothing was done.",
            "Look it over, and try again.",
            reason="changed",
        )
