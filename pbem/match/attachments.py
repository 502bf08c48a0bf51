"""Finding the files that a match's orders carry, in its journal."""

from collections.abc import Iterator
from hashlib import sha256

from pbem.engine.attachments import Attachments
from pbem.match.journal import Journal
from pbem.match.stored import SavedDraft
from pbem.protocol.messages import Step, Turn
from pbem.protocol.signed import Signed

_SHORTCUT = "attachments-shortcut"


class JournalAttachments(Attachments):
    def __init__(self, journal: Journal) -> None:
        super().__init__()
        self._journal = journal
        self._searched: set[bytes] = set()
        self._carriers: dict[str, bytes] = {}
        """By a file's hash, that of the turn which carries it."""

    def find(self, digest: str) -> bytes | None:
        if held := super().find(digest):
            return held
        files = (step.attachment for step in self._steps(digest) if step.attachment)
        return next((data for data in files if sha256(data).hexdigest() == digest), None)

    def shortcut(self) -> bytes:
        return self._journal.fact(_SHORTCUT, bytes) or b""

    def keep_shortcut(self, data: bytes) -> None:
        if self._journal.is_changing:
            self._journal.set_fact(_SHORTCUT, data)

    def _steps(self, digest: str) -> Iterator[Step]:
        """Those that may carry the file, the latest first. No turn is searched twice in vain."""
        if digest in self._carriers:
            yield from self._steps_of(self._carriers[digest])
        if draft := self._journal.fact("draft", SavedDraft):
            yield from draft.steps
        for entry in reversed(self._journal.shelf("chain")):
            if entry.hash not in self._searched:
                self._searched.add(entry.hash)
                steps = self._steps_of(entry.hash)
                self._carriers |= {sha256(step.attachment).hexdigest(): entry.hash for step in steps}
                yield from steps

    def _steps_of(self, hash: bytes) -> tuple[Step, ...]:
        message = Signed(self._journal.signed(hash)).message
        return message.steps if isinstance(message, Turn) else ()
