"""Typing orders at a prompt. Each is saved as it is given."""

from contextlib import suppress

from pbem.app.homes import Match
from pbem.app.playing import check_my_move, play_order, read_orders, undo
from pbem.app.status import status_of
from pbem.app.viewing import game_of
from pbem.cli.commands import spell
from pbem.cli.event_text import say_events
from pbem.cli.games import say_orders
from pbem.cli.match_text import say_state, say_undone
from pbem.cli.output import say, typed_text, warn
from pbem.cli.show import say_odds, say_options, say_position
from pbem.errors import PbemError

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
            orders = read_orders(typed_text(input("> ")))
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
            say_orders(type(game_of(match)))
            say(f"\n{_HELP}")
        case "options":
            say_options(match, rest)
        case "show":
            say_position(match, rest)
        case "odds":
            say_odds(match, rest)
        case "undo":
            say_undone(undo(match))
        case _:
            say_events(play_order(match, line).events)
