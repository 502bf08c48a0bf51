"""What a file or an order brought, in words and as JSON: events, comments and changed values."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import TYPE_CHECKING, Any

import msgspec

from pbem.cli.output import count, say
from pbem.engine.nodes import Event

if TYPE_CHECKING:
    from pbem.app.auditing import Values

_FOLDED = {"place": "placement", "move": "move"}
_COMMENT_WIDTH = 74
_LONGEST_RUN = 12


def say_events(events: Iterable[Event], *, brief: bool = False) -> None:
    if lines := [f"  {line}" for line in event_lines(events, brief=brief)]:
        say(*lines)


def event_lines(events: Iterable[Event], *, brief: bool = False) -> Iterator[str]:
    """A line for each event. In brief, a long run of moves is counted, and dice are told of only once."""
    runs = [(kind, list(group)) for kind, group in groupby(events, lambda event: event.kind)]
    for (kind, run), (next_kind, _) in pairwise([*runs, ("", [])]):
        if brief and (kind, next_kind) == ("request", "roll"):
            continue
        if brief and kind in _FOLDED and len(run) > _LONGEST_RUN and not any(e.declared for e in run):
            yield f"{count(len(run), _FOLDED[kind])}, which `pbem log` lists."
            continue
        for event in run:
            line = " ".join(event.text.split())
            yield f"{line} (declared, not checked)" if event.declared else line


def say_comment(comment: str) -> None:
    """Someone else's words. Every line is marked, and is too short for a terminal to wrap."""
    for paragraph in comment.splitlines():
        for line in textwrap.wrap(paragraph, _COMMENT_WIDTH) or [""]:
            say(f"  > {line}")


def events_json(events: Sequence[Event]) -> list[dict[str, Any]]:
    return [msgspec.structs.asdict(event) for event in events]


def values_json(values: "Values") -> dict[str, Any]:
    return {
        "source": values.source,
        "affect_play": values.affect_play,
        "counts": values.counts,
        "differences": msgspec.to_builtins(values.differences),
    }
