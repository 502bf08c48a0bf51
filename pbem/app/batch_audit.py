"""Auditing many records: each match's together, and on every core."""

import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from pbem.app.progress import Progress
from pbem.errors import PbemError, from_os_error
from pbem.match.forks import audit_together
from pbem.match.own_rulings import OwnRulings
from pbem.match.quoting import one_line
from pbem.match.record import read_record
from pbem.match.summary import Summary, summarise
from pbem.protocol.chain import read_acceptance
from pbem.protocol.signed import Signed

MATCHES_FOR_A_WORKER = 6
"""With fewer, starting another process costs more than it saves."""
_MOST_WORKERS = 8

Files = Mapping[str, Path]
"""By the names that a person knows them by."""


class Skipped(Struct, frozen=True):
    file: str
    problem: str


def audit_files(files: Files, own: OwnRulings, progress: Progress) -> tuple[list[Summary], list[Skipped]]:
    """No file's fault stops the rest."""
    matches: dict[bytes, dict[str, Path]] = {}
    summaries, skipped = [], []
    for name, path in files.items():
        try:
            matches.setdefault(_pairing(path), {})[name] = path
        except (PbemError, OSError) as error:
            skipped += _skipping({name: path}, error)
    for number, outcome in enumerate(_outcomes(list(matches.values()), own), 1):
        progress(f"Checked {number} of {len(matches)} matches")
        if isinstance(outcome, Summary):
            summaries.append(outcome)
        else:
            skipped += outcome
    return summaries, skipped


def _pairing(path: Path) -> bytes:
    """The invitation and who accepted it. Anyone can accept one, and that must not spoil the real match."""
    record = read_record(path)
    invited, accepted = Signed.read(record.invitation), Signed.read(record.chain[0])
    read_acceptance(invited, accepted)
    return invited.hash + accepted.author


def _outcomes(matches: Sequence[Files], own: OwnRulings) -> Iterator[Summary | list[Skipped]]:
    """In order. What other processes cannot be had for, or do not finish, is done in this one."""
    workers, done = min(os.cpu_count() or 1, len(matches) // MATCHES_FOR_A_WORKER, _MOST_WORKERS), 0
    if workers > 1:
        with suppress(BrokenExecutor, OSError, NotImplementedError):
            # Windows can only spawn, and a fork is unsafe beside the page's threads.
            pool = ProcessPoolExecutor(workers, get_context("spawn"), _leave_interrupts_to_the_parent)
            try:
                for outcome in pool.map(partial(_audit, own), matches):
                    done += 1
                    yield outcome
            finally:
                pool.shutdown(cancel_futures=True)
    yield from map(partial(_audit, own), matches[done:])


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _audit(own: OwnRulings, files: Files) -> Summary | list[Skipped]:
    try:
        records = {name: read_record(path) for name, path in files.items()}
        invitation = next(iter(records.values())).invitation  # Its author could give one two signatures.
        records = {name: replace(it, invitation=invitation) for name, it in records.items()}
        return summarise(audit_together(records, own=own))
    except (PbemError, OSError) as error:
        return _skipping(files, error)


def _skipping(files: Files, error: PbemError | OSError) -> list[Skipped]:
    problem = (from_os_error(error) if isinstance(error, OSError) else error).message
    return [Skipped(name, one_line(problem.replace(str(path), "It"))) for name, path in files.items()]
