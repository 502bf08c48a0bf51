"""One live copy: telling the match that signed last from a copy of it.

A stale copy would sign a second turn in the same place and reuse a dice link. So after each signing a small
file is written anew, and the journal notes its inode and times, which no copy or restored backup has.
"""

from pathlib import Path

from pbem.files import write_file
from pbem.match.journal import Journal
from pbem.next_steps import Action
from pbem.stamps import file_stamp, is_original

CATCH_UP = (
    Action.RECEIVE("Take in all its sent mail,")
    + Action.SYNC("or fetch it.")
    + "Stop using any other copy,"
    + Action.CONFIRM("then make this one live.")
)

_FACT = "live"
_RENEWING = "renewing"
_TEXT = b"pbem uses this file to notice that the match was copied or restored from a backup.\n"


def is_live(journal: Journal) -> bool:
    stamp = journal.fact(_FACT, str)
    return stamp is not None and (stamp == _RENEWING or is_original(_marker(journal), stamp))


def claim(journal: Journal) -> None:
    """Make this the live copy. Should the process die before `renew`, it stays so."""
    journal.set_fact(_FACT, _RENEWING)


def retire(journal: Journal) -> None:
    journal.drop_fact(_FACT)


def renew(journal: Journal) -> None:
    if journal.fact(_FACT, str) == _RENEWING:
        with journal.changing():
            if journal.fact(_FACT, str) == _RENEWING:
                write_file(_marker(journal), _TEXT)
                journal.set_fact(_FACT, file_stamp(_marker(journal)))


def _marker(journal: Journal) -> Path:
    return journal.path.with_name("live")
