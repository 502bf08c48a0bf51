"""Adding orders to the draft of a turn, and taking them back."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from pbem.app.played import Played, PlayedForeignLog, PlayedLog
from pbem.app.vassal_files import PLAYED_IN_VASSAL, check_has_module, is_vassal_file, module_for
from pbem.engine.nodes import Event, Option
from pbem.engine.orders import fold
from pbem.errors import PbemError, WrongUsage
from pbem.files import decode_text, read_file
from pbem.match.draft import check_my_move, drafting
from pbem.match.match import Match
from pbem.match.order_file import NumberedOrder, bare, give_order, play_orders, read_orders
from pbem.match.order_headings import orders_in_rows, split_headings
from pbem.next_steps import Action
from pbem.rules import UNCHECKED

__all__ = [
    "LARGEST_ORDERS",
    "check_my_move",
    "is_verb",
    "play_auto",
    "play_file",
    "play_order",
    "play_text",
    "read_orders",
    "reveal",
    "say",
    "seal",
    "undo",
    "usual_bids",
]

LARGEST_ORDERS = 4 * 2**20

_SPREADSHEETS = (".csv", ".tsv", ".xlsx")
_DOCUMENTS = (b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"%PDF")


def play_order(match: Match, *orders: str) -> Played:
    """Add whole orders: all of them, or none and the refusal of the first at fault."""
    with drafting(match) as draft:
        applied = [give_order(draft, order) for order in orders]
    return Played.of(applied)


def usual_bids(match: Match) -> list[Option]:
    """One for each side that the player can bid for now."""
    if not (match.is_my_move and match.is_bidding) or (match.draft and match.draft.given):
        return []
    return [option for option in match.game().options() if option.verb == "bid"]


def play_text(match: Match, text: str) -> Played:
    """Add an order from each line: all of them, or none and a refusal that lists every fault."""
    return play_lines(match, read_orders(text))


def play_file(match: Match, path: Path) -> Played | PlayedLog | PlayedForeignLog:
    """Add the orders of a text, a spreadsheet, or a log or saved game from VASSAL."""
    if path.suffix.lower() in _SPREADSHEETS:
        from pbem.engine.packs.sheets import read_sheets

        rows = [line for table in read_sheets(path) for line in table.lines]
        orders = match.game().orders_from_rows([row.cells for row in rows])
        if orders == [" ".join(filter(None, row.cells)) for row in rows]:
            return play_lines(match, orders_in_rows(rows))
        return play_lines(match, list(enumerate(orders, 1)))  # The rules read such a sheet themselves.
    if is_vassal_file(path):
        check_has_module(match)
        played = module_for(match).play(path)
        match.journal.set_fact(PLAYED_IN_VASSAL, True)
        return played
    return play_text(match, text_of(path))


def play_auto(match: Match) -> Played | None:
    """Let the built-in player go on until the turn must be sent, with a keeper's dice on the way.

    None if it is not the player's move.
    """
    if not match.is_my_move:
        return None
    orders: list[str] = []
    events: list[Event] = []
    while True:
        if not match.awaits_keeper:
            with drafting(match) as draft:
                orders_before, events_before = len(draft.orders), len(draft.events)
                draft.play_auto()
            orders += draft.orders[orders_before:]
            events += draft.events[events_before:]
            if not (draft.needs_dice and match.keeper):
                return Played(orders, events)
        from pbem.app.rolling import get_dice

        events += get_dice(match).events


def undo(match: Match, number: int | None = 1) -> list[str]:
    """Take back that many orders, or with None all of the draft's, and say which they were."""
    if number is not None and number < 1:
        raise WrongUsage(f"{number} orders cannot be taken back.", "Give a number from 1 up.")
    with drafting(match) as draft:
        undone = draft.undo(number or len(draft.orders))
    if not undone:
        raise PbemError(
            "The draft has no order to take back.",
            "Orders that were sent, or rolled for, can be taken back only by agreement."
            + Action.PROPOSE("Ask for that.", "take-back"),
        )
    return undone


def is_verb(match: Match, word: str) -> bool:
    """Whether an order of this game can begin with the word."""
    return any(fold(bare(word)) in (verb.name, *verb.aliases) for verb in match.game().all_verbs())


# Where the rules are not checked, the player has words and secrets.


def say(match: Match, words: str) -> Played:
    """A move in words, a line to each order."""
    lines = [line for line in words.splitlines() if line.strip()]
    if not lines:
        raise WrongUsage("There is nothing to say.", "Give the words of your move.")
    return play_unchecked(match, [f"say {line}" for line in lines])


def seal(match: Match, name: str, note: str) -> Played:
    if ":" in name:
        raise WrongUsage("The name of a note cannot hold a colon.", "Leave it out.")
    if not note.strip():
        raise WrongUsage("The note is empty.", Action.SEAL("Give its text."))
    return play_unchecked(match, [f"seal {name}: {note}"])


def reveal(match: Match, name: str) -> Played:
    return play_unchecked(match, [f"reveal {name}"])


def play_unchecked(match: Match, orders: Sequence[str]) -> Played:
    check_unchecked(match)
    return play_order(match, *orders)


def check_unchecked(match: Match) -> None:
    pack = match.rules.pack
    if pack.system not in ("", UNCHECKED):
        raise PbemError(
            f"pbem checks the rules of {pack.title}, and they ask for every roll and secret themselves.",
            Action.PLAY("Give your orders;") + Action.OPTIONS("list them."),
        )


def play_lines(match: Match, lines: Sequence[NumberedOrder]) -> Played:
    if not lines:
        raise PbemError("No orders were given.", "Write one on each line;" + Action.OPTIONS("see some."))
    texts = [text for _, text in lines]
    with drafting(match) as draft:
        whole = draft.game.orders_from_rows([[text] for text in texts])
        if whole != texts:  # The lines make one order, as an army list's do.
            first_line, _ = lines[0]
            lines = [(first_line, order) for order in whole]
        verbs = [name for verb in draft.game.all_verbs() for name in (verb.name, *verb.aliases)]
        orders, headings = split_headings(lines, verbs, draft.game.pack)
        applied = play_orders(draft, orders)
    return replace(Played.of(applied), headings=headings)


def text_of(path: Path) -> str:
    data = read_file(path, LARGEST_ORDERS)
    if data.startswith(_DOCUMENTS):
        raise PbemError(
            f"{path} is not plain text.", "Save it again as plain text (.txt).", reason="not-text"
        )
    text = decode_text(data)
    if "BEGIN PBEM TURN" in text:
        raise PbemError(
            f"{path} is a turn file, not orders.", Action.RECEIVE("Take it in."), reason="not-text"
        )
    return text
