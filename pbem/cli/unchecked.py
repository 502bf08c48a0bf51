"""Matches whose rules are not checked: fair dice, sealed notes, and turns on someone else's VASSAL module."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import click

from exporters.vassal.archive import LARGEST_MEMBER
from exporters.vassal.errors import VassalError
from exporters.vassal.foreign.aliases import Aliases, is_alias
from exporters.vassal.foreign.logs import Replay
from exporters.vassal.saves import SavedGame, read_saved_game, write_saved_game
from pbem.cli.homes import can_ask, open_match
from pbem.cli.inspect import pieces_json, say_pieces
from pbem.cli.output import json_option, match_option, say, warn
from pbem.cli.telling import conclude, events_json, say_events
from pbem.engine.nodes import Event
from pbem.engine.pack import Pack
from pbem.errors import PbemError, WrongUsage
from pbem.files import decode_text, read_file, write_file
from pbem.instructions import FOREIGN_CAUTION
from pbem.match.draft import drafting
from pbem.match.home import Home
from pbem.match.match import Match
from pbem.protocol.messages import Step, Turn
from pbem.rules import UNCHECKED
from pbem.rules.unchecked.game import LOG, SAVE, Unchecked
from pbem.rules.unchecked.state import module_of
from pbem.vassal.foreign_files import annotate, at_end, holder_of, without_replay
from pbem.vassal.foreign_terms import check_copy
from pbem.vassal.foreign_terms import module_pack as module_pack

_PASSWORDS = "vassal-passwords"
_LARGEST_NOTE = 2**20


@click.command()
@click.argument("dice")
@click.argument("purpose", nargs=-1, required=True)
@click.option("--from", "cup", metavar="A,B,C", help="Draw blind from this list. DICE is then how many.")
@click.option("--wait", is_flag=True, help="Keep the move: go on with your turn when the dice come back.")
@match_option
@json_option
def roll_command(
    dice: str, purpose: tuple[str, ...], cup: str | None, wait: bool, match_name: str | None
) -> None:
    """Ask for fair dice, in a game whose rules are not checked.

    The dice are fixed by both players together, after PURPOSE and your moves are signed.
    Ask for as many as you like before you send: they all come back in one reply.

    \b
      pbem roll 2d6 "attack on 2204 at 3:1"
      pbem roll 3d6+1 "barrage" --wait
      pbem roll 2 "activation" --from "I Corps, II Corps, Guard"
    """
    if ":" in dice + (cup or ""):
        raise WrongUsage("The dice and the list to draw from cannot hold a colon.", "Leave it out.")
    asked = f"roll {dice}" if cup is None else f"draw {dice} from {cup}"
    _give(open_match(match_name), f"{asked}: {' '.join(purpose)}", *["wait"] * wait)


@click.command()
@click.argument("name")
@click.argument("text", nargs=-1)
@click.option("--file", type=click.Path(dir_okay=False, path_type=Path), help="Seal the text of this file.")
@match_option
@json_option
def seal_command(name: str, text: tuple[str, ...], file: Path | None, match_name: str | None) -> None:
    """Seal a note, such as a bid, a plotted move or a hidden unit.

    Your opponent sees NAME at once, and TEXT when you reveal it. You cannot change it in between.

    \b
      pbem seal ambush "2nd Guards in 1407"
    """
    if ":" in name or (text and file):
        raise WrongUsage("Give a name with no colon, then either the text or --file.", "See `pbem seal -h`.")
    note = decode_text(read_file(file, _LARGEST_NOTE)) if file else " ".join(text)
    if not (text or file):
        note = click.prompt("Note") if can_ask() else decode_text(sys.stdin.buffer.read(_LARGEST_NOTE))
    if not note.strip():
        raise WrongUsage("The note is empty.", 'Give its text: pbem seal NAME "TEXT".')
    _give(open_match(match_name), f"seal {name}: {note}")


@click.command()
@click.argument("name", nargs=-1, required=True)
@match_option
@json_option
def reveal_command(name: tuple[str, ...], match_name: str | None) -> None:
    """Open one of your sealed notes to your opponent."""
    _give(open_match(match_name), f"reveal {' '.join(name)}")


def _give(match: Match, *orders: str) -> None:
    pack = match.referee.pack
    if pack.system not in ("", UNCHECKED):
        raise PbemError(
            f"pbem checks the rules of {pack.title}, and they ask for every roll and secret themselves.",
            "Give your orders with `pbem play`; `pbem options` lists them.",
        )
    with drafting(match) as draft:
        events = [event for order in orders for event in draft.order(order).events]
    say_events(events)
    if any(event.kind == "request" for event in events):
        say("The result comes with your opponent's reply.")
    conclude(match, {"events": events_json(events)})


@dataclass
class _Reel:
    """A file for the player to step through, and what happened around it."""

    game: SavedGame
    before: list[Event] = field(default_factory=list)
    after: list[Event] = field(default_factory=list)


def check_module(home: Home, pack: Pack, path: Path | None) -> None:
    """Check the player's copy of the match's module. One that was given before need not be given again."""
    module = module_of(pack)
    if module is None:
        return
    note = home.folder / "modules" / module.sha256
    if path is None and note.exists():
        path = Path(note.read_text("utf-8", "surrogateescape"))
        path = path if path.exists() else None
    if path is None:
        raise PbemError(
            f"The match is on the VASSAL module {module.title}, and needs your own copy of it.",
            "Run the command again with --module and the .vmod file.",
            reason="needs-module",
        )
    check_copy(pack, path)
    write_file(note, str(path.absolute()).encode("utf-8", "surrogateescape"))


def play_foreign_file(match: Match, path: Path) -> dict[str, Any]:
    """Add a `.vlog` or a `.vsav` to the draft, without the player's password."""
    data = read_file(path, LARGEST_MEMBER)
    with drafting(match) as draft, _reading(path):
        aliases = _aliases(match)
        game = read_saved_game(data)
        own = without_replay(game)
        if game.steps and not own.steps:
            raise PbemError(
                f"{path} holds no move of yours: it only replays what pbem wrote.",
                "Step to its end in VASSAL, begin a new log, move, end the log, and give that file.",
            )
        concealed = aliases.conceal(own, _latest(match))
        events = draft.order(LOG if own.steps else SAVE, write_saved_game(concealed)).events
        match.journal.set_fact(_PASSWORDS, aliases.passwords)
    say_events(events)
    if aliases.is_exposed(concealed):
        warn(
            "Your VASSAL password is also an ordinary word in this game, such as your name. That word stays."
        )
    say("An alias stands in for your VASSAL password.")
    say("`pbem roll` asks for fair dice, and `pbem send` ends your turn.")
    return {"events": events_json(events), "caution": FOREIGN_CAUTION}


def report_foreign_turn(match: Match) -> list[str]:
    """Write what has happened since the player's last log as files for VASSAL, and say what to do."""
    reels = _reels(match)
    if not reels:
        game = _game(match)
        start = (
            f"open {game.logs.module.title}, start from {game.scenario.title!r} and join as {_side(match)}"
        )
        return [
            f"In VASSAL, {start}. Begin a log, move, end the log, and give it to `pbem play`.",
            FOREIGN_CAUTION,
        ]
    waiting = match.result or (match.draft and match.draft.end.holder != match.seat)
    advice = "There is nothing for you to move." if waiting else "Begin a new log before you move."
    lines: list[str] = []
    for number, reel in enumerate(reels, 1):
        last = number == len(reels)
        closing = advice if last else "Open the next one."
        path = (
            match.folder
            / "vassal"
            / f"{match.name}-{match.ledger.sequence:04}{f'-{number}' * (not last)}.vlog"
        )
        with _reading(path):
            told = annotate(_aliases(match).restore(reel.game), reel.before, reel.after, closing)
            write_file(path, write_saved_game(told), private=True)
        lines.append(f"{'Then open' if lines else 'Open in VASSAL'}: {path}")
    holder = holder_of(_side(match), told)
    if holder and is_alias(holder):
        lines.append(f"Your side is held under the password {holder}. Set that in VASSAL's preferences.")
    return [*lines, FOREIGN_CAUTION]


def show_foreign(match: Match) -> dict[str, Any]:
    latest, game = _latest(match), _game(match)
    position = game.position()
    say(f"{game.logs.module.title}: {game.scenario.title}. {position.phase}.")
    for caption, fact in position.facts.items():
        say(f"{caption}: {fact}")
    pieces = []
    if latest:
        replay = Replay(at_end(latest), game.logs.maps)
        pieces = pieces_json(replay)
        say_pieces(pieces)
    else:
        say("No log has been played yet, so the pieces are as VASSAL sets them up.")
    say(f"\n{FOREIGN_CAUTION}")
    about = {"turn": position.turn, "phase": position.phase, "facts": position.facts}
    return about | {"pieces": pieces, "caution": FOREIGN_CAUTION}


def foreign_position(match: Match) -> bytes:
    """A `.vsav` of the game as it stands, with the player's own password in it."""
    latest = _latest(match)
    if latest is None:
        raise PbemError("No log has been played yet.", "Start the set-up in VASSAL itself.")
    return write_saved_game(_aliases(match).restore(at_end(latest)))


def _reels(match: Match) -> list[_Reel]:
    """The opponent's files since the player's last or, if there are none, the position as it stands."""
    reels: list[_Reel] = []
    loose: list[Event] = []
    for event, file in _recent(match):
        if file:
            reels.append(_Reel(read_saved_game(file), [] if reels else loose))
        else:
            (reels[-1].after if reels else loose).append(event)
    if not reels and (latest := _latest(match)):
        return [_Reel(at_end(latest), after=loose)]
    return reels


def _recent(match: Match) -> list[tuple[Event, bytes]]:
    """The events since the player's last file or an amendment, each with the file that it announces."""
    draft = match.draft
    told = _with_files(draft.events, draft.steps) if draft else []
    mine = [n for n, (_, file) in enumerate(told, 1) if file]
    if mine:
        return told[mine[-1] :]
    for entry in reversed(match.journal.shelf("chain")):
        turn = match.signed(entry.hash).message
        earlier = _with_files(match.events(entry), turn.steps if isinstance(turn, Turn) else ())
        mine = [n for n, (_, file) in enumerate(earlier, 1) if file and entry.seat == match.seat]
        told = earlier[mine[-1] if mine else 0 :] + told
        if mine or not isinstance(turn, Turn):
            break
    return told


def _with_files(events: tuple[Event, ...], steps: tuple[Step, ...]) -> list[tuple[Event, bytes]]:
    files = (step.attachment for step in steps if step.attachment)
    return [(event, next(files) if event.kind == LOG else b"") for event in events]


def _latest(match: Match) -> SavedGame | None:
    last = _game(match).state.last_log
    data = match.attachment(last) if last else None
    return read_saved_game(data) if data else None


def _game(match: Match) -> Unchecked:
    game = match.game()
    assert isinstance(game, Unchecked)
    return game


def _side(match: Match) -> str:
    return match.referee.pack.side_name(match.scene.seats[match.seat])


def _aliases(match: Match) -> Aliases:
    return Aliases(match.journal.fact(_PASSWORDS, dict[str, str]) or {})


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except VassalError as error:
        raise PbemError(
            f"{path} cannot be used: {error}.", "Give a .vlog or .vsav as VASSAL wrote it.", reason="bad-log"
        ) from None
