"""Printing: plain words for people, JSON for programs, and never a control character from a file."""

import errno
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import click

from pbem.app.comments import LONGEST_COMMENT
from pbem.cli.arguments import mend_text
from pbem.cli.commands import spell
from pbem.cli.completion import complete_match
from pbem.errors import PbemError, WrongUsage
from pbem.next_steps import Hint

F = TypeVar("F", bound=Callable[..., Any])

_CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_INNER_BREAKS = r"(?<=[^\n])\n+(?=[^\n])|\t"
_JSON = "pbem.json"
_READER_LEFT = "pbem.reader-left"


def _remember_json(context: click.Context, _: click.Parameter, value: bool) -> None:
    if value:
        context.meta[_JSON] = True


def json_option(command: F) -> F:
    """Give a command `--json`, which silences `say` and turns on `emit`."""
    return click.option(
        "--json",
        is_flag=True,
        expose_value=False,
        is_eager=True,
        callback=_remember_json,
        help="Report as JSON.",
    )(command)


def match_option(command: F) -> F:
    """Give a command `-m`, which reaches it as `match_name`."""
    return click.option(
        "-m",
        "--match",
        "match_name",
        metavar="MATCH",
        shell_complete=complete_match,
        help="Which match, if you have several.",
    )(command)


def wants_json() -> bool:
    context = click.get_current_context(silent=True)
    return context is not None and bool(context.meta.get(_JSON))


def printable(text: str) -> str:
    """One line, with any blank ones around it. No text from a file can then begin a line of its own."""
    if text.strip("\n").isprintable():  # As is usual, and the pattern is slow to compile.
        return text
    return re.sub(_CONTROLS, "\ufffd", re.sub(_INNER_BREAKS, " ", text))


def write_line(text: str, *, err: bool = False) -> None:
    """A reader who stops early, as `head` does, does not stop the command or change its exit code."""
    try:
        click.echo(text, err=err)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows gives the second.
            raise
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, (sys.stderr if err else sys.stdout).fileno())
        os.close(nowhere)
        click.get_current_context().meta[_READER_LEFT] = True


def has_reader_left() -> bool:
    """For a command that would otherwise go on for ever."""
    return bool(click.get_current_context().meta.get(_READER_LEFT))


def say(*lines: str) -> None:
    if not wants_json():
        write_line("\n".join(map(printable, lines)))


def warn(*lines: str) -> None:
    write_line("\n".join(map(printable, lines)), err=True)


def say_next(step: Hint) -> None:
    """End a command by saying what to do next."""
    say(f"\nNext: {spell(step)}")


def say_table(rows: Iterable[Sequence[str]], indent: str = "") -> None:
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        say(indent + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())


def emit(report: object, indent: int | None = 2) -> None:
    """Print the command's one JSON document, if JSON was asked for."""
    if wants_json():
        import json

        write_line(json.dumps(report, indent=indent, default=spell))


@contextmanager
def progress() -> Iterator[Callable[[str], None]]:
    """One line on a terminal that says how far long work has come, and is wiped at the end."""
    shown = sys.stderr.isatty()

    def show(text: str) -> None:
        if shown:
            click.echo(f"\r{printable(text)[:78]:78}\r", nl=False, err=True)

    try:
        yield show
    finally:
        show("")


@contextmanager
def working(text: str) -> Iterator[None]:
    """Say on a terminal what is being done, for as long as it takes."""
    with progress() as show:
        show(text)
        yield


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def typed_text(*words: str) -> str:
    """Words from the command line as one text, whatever the terminal's encoding."""
    return mend_text(" ".join(words))


def _read_comment(_: click.Context, __: click.Parameter, text: str) -> str:
    if len(text) > LONGEST_COMMENT:
        raise click.BadParameter(f"it has more than {LONGEST_COMMENT:,} characters.")
    return text


def comment_option(command: F) -> F:
    """Give a command `--comment`."""
    return click.option(
        "--comment", default="", metavar="TEXT", callback=_read_comment, help="A word to your opponent."
    )(command)


def one_address(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    """Refuse a second one, where click would drop the first. The option must be `multiple`."""
    if len(given) > 1:
        raise WrongUsage(
            f"A match has one opponent, but {option.opts[0]} is given {len(given)} times.", "Give it once."
        )
    return given[0] if given else None


def error_json(error: PbemError) -> dict[str, object]:
    return {
        "reason": error.reason,
        "message": error.describe(spell),
        "next": spell(error.next_step),
        **error.details,
    }
