"""What came of files that arrived, as the page tells of it."""

import threading
from collections import deque
from collections.abc import Callable, Iterator

from pbem.app.invitations import id_of
from pbem.app.receiving import Incoming, by_sitting
from pbem.errors import PbemError
from pbem.page.wording import Json, error_json

_MOST_KEPT = 200


class News:
    """What happened with no tab's asking. It waits for a tab, if none is open."""

    def __init__(self) -> None:
        self._items: deque[tuple[int, Json]] = deque(maxlen=_MOST_KEPT)
        self._added = self._told = 0
        self._lock = threading.Lock()

    def add(self, *items: Json) -> None:
        with self._lock:
            for item in items:
                self._added += 1
                self._items.append((self._added, item))

    def since(self, heard: int | None) -> tuple[list[Json], int]:
        """What a tab has not heard, and how much it then has. A new tab gets what no other was told."""
        with self._lock:
            start = self._told if heard is None else heard
            self._told = self._added
            return [item for number, item in self._items if number > start], self._added


def news_of(incoming: Incoming, tidy: Callable[[str], str] = str) -> Iterator[Json]:
    for problem in incoming.skipped:
        yield {"summary": tidy(problem)}
    for file in by_sitting(incoming.files):
        yield {
            "summary": file.summary,
            "match": file.match and file.match.name,
            "invitation": id_of(file),
            "checked": file.checked,
            "comment": file.comment,
            "error": file.error and error_json(file.error, tidy),
        }
    for check in incoming.keeper_checks:
        yield from (fault_news(fault, check.match.name) for fault in check.faults)
        for warning in check.warnings:
            yield {"summary": warning, "match": check.match.name}
        if check.silence:
            unchecked = f"The keeper's count is not checked yet. {check.silence.message}"
            yield {"summary": unchecked, "match": check.match.name}


def fault_news(error: PbemError, match: str | None = None) -> Json:
    return {"summary": error.message, "match": match, "error": error_json(error)}
