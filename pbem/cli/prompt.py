"""Typing orders at a prompt. Each is saved as it is given."""

from contextlib import suppress

from pbem.cli.commands import spell
from pbem.cli.games import say_orders
from pbem.cli.output import say, warn
from pbem.cli.play import undo
from pbem.cli.show import say_odds, say_options, say_position
from pbem.cli.telling import say_events, say_state
from pbem.errors import PbemError
from pbem.match.draft import check_my_move, drafting
from pbem.match.match import Match
from pbem.match.order_file import read_orders
from pbem.match.status import status_of

_HELP = "Type an order, or: options [UNIT], show [HEX or UNIT], odds ATTACK, undo, help, quit."


def run_prompt(match: Match) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401 (Gives `input` a history where the system has one.)
    check_my_move(match)
    say(_HELP)
    asked = ""
    while not (status := status_of(match)).ready_to_send:
        if status.prompt != asked:
            asked = status.prompt
            say_state(status)
        try:
            orders = read_orders(input("> ").encode("utf-8", "replace").decode())
        except (EOFError, KeyboardInterrupt):
            say()
            return
        for _, line in orders:
            if line.lower() in ("quit", "exit"):
                return
            try:
                _obey(match, line)
            except PbemError as error:
                warn(f"{error.message.rstrip('.')}. {spell(error.next_step)}")


def _obey(match: Match, line: str) -> None:
    word, _, rest = line.partition(" ")
    match word.lower():
        case "help" | "?":
            say_orders(type(match.game()))
            say(f"\n{_HELP}")
        case "options":
            say_options(match, rest)
        case "show":
            say_position(match, rest)
        case "odds":
            say_odds(match, rest)
        case "undo":
            undo(match, 1)
        case _:
            with drafting(match) as draft:
                applied = draft.order(line)
            say_events(applied.events)
