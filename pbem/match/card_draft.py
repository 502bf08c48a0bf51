"""The cards of the turn that is being written."""

from collections import Counter
from collections.abc import Sequence

from pbem.match.cards import own_card_secret, table_at
from pbem.match.match import Match
from pbem.protocol.cards.acts import Act, Decline, Shares, read_acts
from pbem.protocol.cards.dealing import Dealing
from pbem.protocol.cards.player import CardPlayer
from pbem.protocol.cards.table import Pile, Table
from pbem.protocol.chain import cup_of
from pbem.protocol.faults import Foul
from pbem.protocol.messages import Answer, Cards, KeeperAnswer, Step

Dice = Answer | KeeperAnswer | None


def write_replies(match: Match, dice: Dice) -> Cards | None:
    """What a turn begins with: the cards that its dice pick, and the shuffles and shares that are owed."""
    return CardPlayer(_after_picks(match, dice), own_card_secret(match)).finish()


def rewrite_replies(
    match: Match, dice: Dice, replies: Cards | None, deck: str, *, declines: bool
) -> Cards | None:
    """The same replies, but with one deck's shares declined, or given. Raises `Foul`."""
    player = CardPlayer(_after_picks(match, dice), own_card_secret(match))
    for act in _acts_of(replies):
        if not (isinstance(act, Shares | Decline) and act.deck == deck):
            player.act(act)
    if declines:
        player.act(Decline(deck))
    return player.finish()


def declined_decks(replies: Cards | None) -> list[str]:
    return [act.deck for act in _acts_of(replies) if isinstance(act, Decline)]


def table_after(match: Match, dice: Dice, replies: Cards | None, steps: Sequence[Step]) -> Table:
    dealing = _after_picks(match, dice)
    for cards in (replies, *(step.cards for step in steps)):
        for act in _acts_of(cards):
            dealing.apply(act)
    return dealing.table


def present_table(match: Match) -> Table:
    """As the player sees it: the last signed table, with the draft played on it."""
    if draft := match.draft if match.is_my_move else None:
        return table_after(match, draft.dice, draft.replies, draft.steps)
    return table_at(match, match.ledger)


def unsent_shares(match: Match, dice: Dice, replies: Cards | None) -> dict[str, Counter[Pile]]:
    """By deck, how many cards the replies unlock that were asked for from each pile."""
    dealing, unlocked = _after_picks(match, dice), {}
    for act in _acts_of(replies):
        if isinstance(act, Shares):
            deck = dealing.table.decks[act.deck]
            demands = (deck.card(slot).demand_on(match.seat) for slot in deck.shares_owed(match.seat))
            unlocked[act.deck] = Counter(demand.pile for demand in demands if demand)
        dealing.apply(act)
    return unlocked


def player_at(match: Match, table: Table) -> CardPlayer:
    return CardPlayer(Dealing(table, match.seat, is_trusted=True), own_card_secret(match))


def is_within_allowance(match: Match, dice: Dice, replies: Cards | None) -> bool:
    """Whether the replies may go with no person present."""
    dealing = Dealing(_after_picks(match, dice).table, match.seat, is_trusted=True, is_unattended=True)
    try:
        for act in _acts_of(replies):
            dealing.apply(act)
    except Foul:
        return False
    return True


def _acts_of(cards: Cards | None) -> list[Act]:
    return read_acts(cards.acts) if cards else []


def _after_picks(match: Match, dice: Dice) -> Dealing:
    ledger = match.ledger
    dealing = Dealing(table_at(match, ledger), match.seat, is_trusted=True)
    if cup := cup_of(ledger, dice):
        dealing.pick(cup)
    return dealing
